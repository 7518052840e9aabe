"""We replace only the very actor that we read, or our own earlier work."""

import json
import os
import random
import re
import shutil
import sys
import zipfile

import pytest
import yaml

from tests.support.actors import case, pf1, save, stored_flag
from tests.support.daemon import wait_for
from tests.support.packs import keyed, pack, snapshot


def hero(natural=1, **fields):
    return pf1(natural=natural) | {"name": "Hero"} | fields


@pytest.mark.parametrize(
    "content", [json.dumps(hero()), "<!doctype html><title>My notes on the Gambeson report</title>"]
)
def test_a_report_replaces_no_other_file(cli, tmp_path, content):
    """As when the name after --out is forgotten, and the shell gives the first character."""
    (tmp_path / "a.json").write_text(content)
    save(tmp_path / "b.json", hero())
    before = snapshot(tmp_path)
    done = cli("report", "--out", "a.json", "b.json")
    assert (done.code, "not an earlier report" in done.err) == (2, True)
    assert snapshot(tmp_path) == before


def test_the_module_zip_replaces_no_other_archive(cli, tmp_path):
    """Its own earlier one it does."""
    with zipfile.ZipFile(tmp_path / "maps.zip", "w") as archive:
        archive.writestr("map.txt", "X")
    before = snapshot(tmp_path)
    assert cli("module", "zip", "--out", "maps.zip").code == 2
    assert snapshot(tmp_path) == before
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.writestr("gambeson/module.json", '{"id": "gambeson"}')
    assert cli("module", "zip", "--out", "old.zip").code == 0


@pytest.mark.parametrize("out", ["mine", "new/old"])
@pytest.mark.parametrize("theirs", ["the word", "our flag", "an edited copy", "another's copy"])
def test_a_copy_replaces_no_other_file(cli, tmp_path, out, theirs):
    """Not even an older export of the same actor."""
    path = tmp_path / out / "hero.json"
    if theirs == "the word":
        save(path, hero(name="Hero in a gambeson"))
    elif theirs == "our flag":
        cli("derive", save(path, hero(5)))
    else:
        earlier = hero() if theirs == "an edited copy" else hero(name="Villain")
        cli("derive", save(tmp_path / "hero.json", earlier), "--out", out)
        if theirs == "an edited copy":
            path.write_text(path.read_text().replace('"naturalAC": 1', '"naturalAC": 7'))
    save(tmp_path / "new" / "hero.json", hero())
    before = snapshot(tmp_path)
    done = cli("derive", "new", "--out", out)
    assert (done.code, "left alone" in done.err) == (2, True)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.json", lambda actor: json.dumps(actor).encode()),
        ("a.json", lambda actor: json.dumps([actor, 3]).encode("utf-16")),
        ("a.yml", lambda actor: yaml.safe_dump(actor).encode()),
    ],
)
def test_a_copy_follows_its_actor(cli, tmp_path, name, write):
    """Through edits and a new name, and after the copy itself was derived in place."""
    for natural, title in ((1, "Hero"), (2, "Hero"), (3, "Old Hero")):
        (tmp_path / name).write_bytes(write(hero(natural, _id="x" * 16, name=title)))
        assert "1 changed" in cli("derive", name, "--out", "out").err
        assert cli("diff", "out", "--json").rows[0]["values"]["dr_armor"] == natural
        assert cli("diff", "out", "--exit-code").code == 0
        cli("derive", "out", "--variant", "components")


def test_a_copy_without_a_seal_is_known_by_its_content(cli, tmp_path):
    """Release 0.1.0 wrote such copies."""
    source = save(tmp_path / "a.json", hero())
    cli("derive", save(tmp_path / "out" / "a.json", hero()))
    assert cli("derive", source, "--out", "out", "--variant", "components").code == 0
    assert stored_flag(tmp_path / "out" / "a.json")["variant"] == "components"


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("database")
    save(folder / "src" / "a.json", keyed(hero(), "a" * 16))
    return pack(folder / "src", folder / "pack")


def test_nothing_is_written_into_a_database(cli, tmp_path, database):
    """Whether or not it is among the inputs."""
    shutil.copytree(database, tmp_path / "c" / "pack")
    save(tmp_path / "hero.json", hero())
    before = snapshot(tmp_path)
    for command in (
        "derive c --out c",
        "derive hero.json --out c/pack/x",
        "report c --out c/pack/r",
    ):
        done = cli(*command.split())
        assert (done.code, "inside the database" in done.err) == (2, True)
    assert snapshot(tmp_path) == before


def test_read_only_files_stay(cli, tmp_path):
    """An original, a copy and a report; a read-only original can still be copied."""
    source = save(tmp_path / "a.json", hero())
    source.chmod(0o444)
    assert cli("derive", source, "--out", "out").code == cli("report", source).code == 0
    for path in (tmp_path / "out" / "a.json", tmp_path / "report.html"):
        path.chmod(0o444)
    before = snapshot(tmp_path)
    for command in ("derive a.json", "derive a.json --out out", "report a.json"):
        done = cli(*command.split(), "--variant", "components")
        assert (done.code, "read-only" in done.err) == (2, True)
    assert snapshot(tmp_path) == before


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not tell")
def test_a_file_that_is_still_open_is_not_replaced(cli, tmp_path):
    """What its writer adds later would be lost."""
    with (tmp_path / "a.yml").open("w") as file:
        print(yaml.safe_dump(hero()), file=file, flush=True)
        assert "another program has it open" in cli.as_a_process("derive", "a.yml").err
        print("sort: 7", file=file)
    assert yaml.safe_load((tmp_path / "a.yml").read_text()) == hero(sort=7)


# The rest is a property: whatever the layout, nothing but our flag and our copies changes.

FOLDERS = ["a", "a/b", "a/b/a", "b", "b/a", "a/pack"]
NAMES = ["hero.json", "Hero.json", "x.json", "x.yml", "report.html"]


def litter(rng, root, database):
    """Users' files, many of which look like ours."""
    shutil.copytree(database, root / "a" / "pack")
    for number in range(14):
        path = root / rng.choice(FOLDERS[:-1]) / rng.choice(NAMES)
        actor = rng.choice([case("monk"), hero(number), hero(number, name="gambeson")])
        if rng.random() < 0.5:
            actor["flags"] = {"gambeson": {"derived": {"format": 1, "copy": "gambeson-copy-1"}}}
        text = yaml.safe_dump(actor) if path.suffix == ".yml" else json.dumps(actor, indent=2)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(rng.choice([text] * 5 + ["gambeson", ""]))
        if rng.random() < 0.1:
            path.chmod(0o444)
    if os.name == "posix":
        (root / "a" / "link").symlink_to(root / rng.choice(FOLDERS))
        (root / "a" / "b").mkdir(exist_ok=True)
        (root / "a" / "b" / "linked.json").symlink_to(root / "b" / "hero.json")


def contents(root):
    return {p: p.read_bytes() for p in root.rglob("*") if p.is_file() and not p.is_symlink()}


def without_our_flag(path, content):
    actor = yaml.safe_load(content) if path.suffix == ".yml" else json.loads(content)
    actor.setdefault("flags", {}).pop("gambeson", None)
    return actor


def assert_unharmed(root, before):
    after = contents(root)
    for path, content in before.items():
        if after[path] != content:
            assert path.stat().st_mode & 0o200
            assert without_our_flag(path, after[path]) == without_our_flag(path, content)
            # Every line but those of the flag is still there, in its order.
            kept = iter(line.rstrip(b",") for line in after[path].splitlines())
            ours = re.compile(rb"flags|format|copy")
            assert all(x.rstrip(b",") in kept for x in content.splitlines() if not ours.search(x))
    for path in after.keys() - before.keys():
        assert root / "a" / "pack" not in path.parents
        assert b"gambeson-copy-" in after[path] or b"Gambeson report" in after[path]


@pytest.mark.parametrize("seed", range(8))
def test_no_batch_harms_a_users_file(cli, tmp_path, database, seed):
    """Random files, inputs and --out."""
    rng = random.Random(seed)
    litter(rng, tmp_path, database)
    theirs = contents(tmp_path)
    for _ in range(5):
        inputs = rng.sample([*FOLDERS, "a/hero.json", "b/x.yml"], rng.choice([1, 1, 2]))
        out = rng.choice([None, *FOLDERS, ".", "new"])
        variant = ["--variant", rng.choice(["components", "dodge-parry"])]
        if out and rng.random() < 0.25:
            cli("report", *inputs, "--out", f"{out}/{rng.choice(NAMES)}")
        else:
            cli("derive", *inputs, *variant, *["--out", out] * bool(out))
        assert_unharmed(tmp_path, theirs)


@pytest.mark.parametrize("seed", range(8))
def test_no_watcher_harms_a_users_file(start_daemon, tmp_path, database, seed):
    """Random files, --watch and --out; and the writing comes to an end."""
    rng, root = random.Random(seed), tmp_path / "files"
    litter(rng, root, database)
    theirs = contents(root)
    watched = [root / each for each in rng.sample(FOLDERS[:-1], rng.choice([1, 2, 2]))]
    out = rng.choice([None, root, root / "a", root / "a" / "b", root / "b", *watched])
    options = [word for folder in watched for word in ("--watch", folder)]
    daemon = start_daemon(*options, *["--out", out] * bool(out), *["--poll"] * (seed % 2))
    # YAML takes longest, so whatever the others set off has happened when this one is through.
    watched[0].mkdir(parents=True, exist_ok=True)
    (last := watched[0] / "last.yml").write_text(yaml.safe_dump(hero()))
    theirs[last] = last.read_bytes()
    wait_for(lambda: "last.yml" in daemon.log())
    daemon.stop()
    assert_unharmed(root, theirs)
    assert len(contents(root)) <= 3 * len(theirs)


@pytest.mark.parametrize(
    "arguments",
    [
        ["in", "--out", "in"],
        ["in/hero.json", "--out", "in"],
        ["in/hero.json", "--out", "in/../in"],
        ["other.json", "in/hero.json", "--out", "in"],
        ["in", "--out", "second-name"],
        ["in", "--config", "copies.toml"],
    ],
)
def test_out_never_rewrites_a_source(cli, tmp_path, arguments):
    """Nothing is written, under whichever name the copy would reach its source."""
    cli("derive", source := save(tmp_path / "in" / "hero.json", hero()), "--variant", "components")
    save(tmp_path / "other.json", hero())
    (tmp_path / "copies.toml").write_text('out = "in"')
    (tmp_path / "second-name").mkdir()
    os.link(source, tmp_path / "second-name" / "hero.json")
    before = snapshot(tmp_path)
    done = cli("derive", *arguments)
    assert (done.code, "over itself" in done.err, "copies are in" in done.err) == (2, True, False)
    assert snapshot(tmp_path) == before
