"""Every form in which people keep actors, and what happens when one is damaged."""

import html
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gambeson import GambesonError, derive
from tests.support.actors import ROOT, buff, case, pf1, save, stored_flag
from tests.support.commands import COMMAND
from tests.support.daemon import environment
from tests.support.packs import keyed, pack, snapshot, unpack


def names(finished):
    return [row["name"] for row in finished.rows]


@pytest.fixture(scope="module")
def built_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    trapped = pf1(buff("Web", "ac", 0) | {"effects": [{"statuses": ["squeezing"]}]})
    actors = [
        case("knight-grappled"),
        trapped | {"name": "CON"},
        pf1() | {"name": "../con: ?"},
        pf1(kind="trap"),
    ]
    for number, actor in enumerate(actors):
        save(folder / "src" / f"{number}.json", keyed(actor, f"{number:016}"))
    save(
        folder / "src" / "folder.json",
        {"_id": "f" * 16, "_key": "!folders!" + "f" * 16, "type": "Actor"},
    )
    return pack(folder / "src", folder / "actors")


@pytest.fixture
def world(tmp_path, built_pack):
    shutil.copytree(built_pack, tmp_path / "world" / "data" / "actors")
    save(tmp_path / "world" / "world.json", {"id": "mine", "title": "Mine", "system": "pf1"})
    return tmp_path / "world"


def test_a_world_is_read_while_foundry_holds_it(cli, world):
    """Items and effects are assembled, no file changes, and the world's own section applies."""
    script = (
        "const {ClassicLevel} = require('classic-level');"
        "const db = new ClassicLevel(process.argv[1]);"
        "db.open().then(() => db.del('!actors!0000000000000002', {sync: true}))"
        ".then(() => console.log('open'));"
        "process.stdin.resume()"
    )
    (world / "data" / "actors.db").write_text(json.dumps(case("monk")))
    (world.parent / "config.toml").write_text('[worlds.mine]\nvariant = "components"')
    command = [shutil.which("node"), "-e", script, world / "data" / "actors"]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as foundry:
        assert foundry.stdout.readline().strip() == b"open"
        before = snapshot(world / "data")
        shown = cli("show", "world", "--json")
        assert snapshot(world / "data") == before
    assert [(row["name"], row["values"]["ac"]) for row in shown.rows] == [
        ("Grappled Knight", 32),
        ("CON", 6),
    ]
    assert "2 actors, 4 skipped, 0 failed" in shown.err


def test_a_database_needs_out(cli, world):
    """It then gives one importable file per actor, safely named, and says what importing does."""
    before = snapshot(world)
    refused = cli("derive", "world")
    assert (refused.code, "--out" in refused.err) == (2, True)
    done = cli("derive", "world/data/actors", "--out", "out")
    assert "hit points included" in done.err
    files = sorted((world.parent / "out").iterdir())
    assert [path.name for path in files] == [
        "fvtt-Actor-con-0000000000000001.json",
        "fvtt-Actor-con-0000000000000002.json",
        "fvtt-Actor-grappled-knight-0000000000000000.json",
    ]
    assert len(json.loads(files[2].read_bytes())["items"]) == len(case("knight")["items"])
    assert stored_flag(files[2])["values"]["dr_armor"] == 7
    assert "0 changed, 3 current" in cli("derive", "world/data/actors", "--out", "out").err
    assert cli("derive", "world", "--out", "world/data/actors/x").code == 2
    assert snapshot(world) == before


@pytest.mark.parametrize("damage", ["overwrite", "cut", "remove table", "remove CURRENT"])
def test_a_damaged_database(cli, world, damage):
    """It gets one line, and the batch goes on."""
    folder = world / "data" / "actors"
    table = max(folder.glob("*.ldb"), key=lambda path: path.stat().st_size)
    content = table.read_bytes()
    if damage.startswith("remove"):
        (table if "table" in damage else folder / "CURRENT").unlink()
    else:
        table.write_bytes(
            content[:100] + (b"\xff" * 200 + content[300:] if damage == "overwrite" else b"")
        )
    shown = cli("show", "world", save(world.parent / "monk.json", case("monk")), "--json")
    assert (shown.code, names(shown)) == (2, ["Monk"])
    assert "actors: the database is damaged" in shown.err


def test_nedb(cli, tmp_path):
    """The last line for an id wins, deleted actors are gone, and a cut line is named."""
    lines = [
        pf1(natural=1) | {"_id": "a"},
        pf1() | {"_id": "b"},
        pf1(natural=5) | {"_id": "a"},
        {"_id": "b", "$$deleted": True},
    ]
    (tmp_path / "pack.db").write_text("\r\n".join(map(json.dumps, lines)) + '\r\n{"_id": "c", "na')
    (tmp_path / "Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0" * 9)
    shown = cli("show", ".", "--json")
    assert [row["values"]["dr_armor"] for row in shown.rows] == [5]
    assert "pack.db: line 5 is damaged: the JSON is cut off" in shown.err
    assert "1 actor, 1 skipped, 1 failed" in shown.err


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_nedb_damaged_at_its_start(cli, tmp_path, newline):
    """It is reported, not passed over as some other program's file."""
    (tmp_path / "pack.db").write_text("x" * 99 + "}\n" + json.dumps(pf1()), newline=newline)
    assert "line 1 is damaged" in cli("show", ".").err


def test_a_manifest_tells_the_system(cli, tmp_path):
    """Pack by pack, also when the path named lies inside the module."""
    bare = {"name": "Bare", "type": "npc", "system": {}}
    packs = [
        {"name": "ours", "path": "packs/ours.db", "system": "pf1"},
        {"name": "theirs", "system": "D35E"},
    ]
    save(tmp_path / "mod" / "module.json", {"id": "mod", "packs": packs})
    save(tmp_path / "mod" / "src" / "ours" / "a.json", bare)
    save(
        tmp_path / "mod" / "src" / "theirs" / "b.json",
        {k: v for k, v in pf1().items() if k != "_stats"},
    )
    assert (
        names(cli("show", "mod", "--json"))
        == names(cli("show", "mod/src/ours/a.json", "--json"))
        == ["Bare"]
    )
    save(tmp_path / "loose" / "a.json", bare)
    assert "--system" in cli("show", "loose").err
    assert names(cli("show", "loose", "--system", "pf1", "--json")) == ["Bare"]


@pytest.mark.parametrize("is_yaml", [False, True])
def test_pack_sources_still_pack(cli, tmp_path, is_yaml):
    """The official tool loses no record of what we wrote, and only our flag differs."""
    (tmp_path / "src").mkdir()
    actors = [
        keyed(case(name), f"{n:016}")
        for n, name in enumerate(["knight-grappled", "werewolf", "ose-plate"])
    ]
    for actor in actors:
        text = yaml.safe_dump(actor) if is_yaml else json.dumps(actor, indent=2) + "\n"
        (tmp_path / "src" / f"{actor['_id']}.{'yml' if is_yaml else 'json'}").write_text(text)
    before = unpack(pack(tmp_path / "src", tmp_path / "a", yaml=is_yaml), tmp_path / "before")
    assert cli("derive", "src", "--variant", "dodge-parry").code == 0
    after = unpack(pack(tmp_path / "src", tmp_path / "b", yaml=is_yaml), tmp_path / "after")
    assert all(actor["flags"].pop("gambeson")["derived"]["values"] for actor in after.values())
    assert after == before
    assert len(after) == 3
    assert cli("diff", "b", "--variant", "dodge-parry", "--exit-code").code == 0


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.json", json.dumps(pf1())[:50], "the JSON is cut off"),
        ("empty.json", "", "the file is empty"),
        ("comma.json", '{\n"a": 1,\n}', "trailing comma in object on line 3"),
        ("types.json", json.dumps(pf1() | {"items": 5}), "items: expected a list, got a number"),
        (
            "latin.json",
            json.dumps(pf1() | {"name": "é"}, ensure_ascii=False).encode("cp1252"),
            "save the file as UTF-8",
        ),
        ("deep.json", '{"a":' * 200_000, "nested too deeply"),
        ("deep.yml", "items:\n" + "- " * 200_000, "nested more than 64"),
        ("flow.yml", "items: " + "[" * 200_000, "nest"),
        ("bomb.yml", BOMB, "aliases expand past the limit"),
        ("loop.yml", "a: &a [*a]", "no finished anchor"),
        ("code.yml", "a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("tab.yml", "a:\n\t- b", "on line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_bad_input(cli, tmp_path, name, content, message):
    """One line names the file and the cause, the file stays, and the rest is done."""
    content = content if isinstance(content, bytes) else content.encode()
    (tmp_path / name).write_bytes(content)
    good = save(tmp_path / "z.json", case("monk"))
    done = cli("derive", ".")
    error, summary = done.err.splitlines()
    assert error.startswith(f"error: {name}: ")
    assert message in error
    assert (done.code, summary) == (2, "1 changed, 0 current, 0 skipped, 1 failed")
    assert stored_flag(good)
    assert (tmp_path / name).read_bytes() == content


def test_past_the_size_limit(cli, tmp_path):
    """The file is refused by its size."""
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(129 * 2**20)
    assert "129 MB is past the limit of 128 MB" in cli("show", "huge.json").err


def test_numbers_as_text_and_nulls_change_nothing():
    """Every number as a string, and null for every empty value, read like the clean file."""

    def loosened(value):
        if isinstance(value, dict):
            return {key: loosened(each) for key, each in value.items()} or None
        if isinstance(value, list):
            return [loosened(each) for each in value] or None
        return str(value) if type(value) is int else value

    for name in ("knight-grappled", "lucky-halfling", "werewolf", "porter", "ose-plate"):
        assert derive(loosened(case(name))) == derive(case(name))


ODD = [
    None,
    "",
    "x",
    "+3",
    -1,
    1e9,
    -1e9,
    1e300,
    0.5,
    True,
    [],
    [None],
    [[1]],
    ["x"],
    {},
    {"value": {}},
    "@item",
    "\x1b",
]


def mutate(actor, rng):
    holder = actor
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        child = holder[key]
        if not (child and isinstance(child, dict | list)) or rng.random() < 0.12:
            break
        holder = child
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(rng.choice(ODD)))


@pytest.mark.parametrize("name", ["knight-grappled", "monk", "werewolf", "porter", "ose-plate"])
def test_mutations_give_a_result_or_a_clear_error(name):
    """Never another exception, and never a result that is not valid JSON."""
    rng, outcomes = random.Random(name), set()
    for _ in range(1000):
        actor = case(name)
        actor = {key: actor[key] for key in ("type", "system", "items", "effects", "_stats")}
        for _ in range(rng.randint(1, 3)):
            mutate(actor, rng)
        variant = (
            None if "ose" in name else rng.choice(["armor-as-dr", "dodge-parry", "components"])
        )
        try:
            json.dumps(derive(actor, variant).values, allow_nan=False)
            outcomes.add("result")
        except GambesonError:
            outcomes.add("error")
    assert outcomes == {"result", "error"}


def test_a_name_like_a_databases_part(cli, tmp_path):
    """It does not make its folder a database."""
    for name in ("MANIFEST-0042.pdf", "CURRENT", "session.log"):
        (tmp_path / name).write_text("notes")
    save(tmp_path / "monk.json", case("monk"))
    assert cli("show", ".").err == "1 actor, 3 skipped, 0 failed\n"


def test_actors_that_lie_in_a_databases_folder(cli, world):
    """They are read too."""
    save(world / "data" / "actors" / "monk.json", case("monk"))
    assert "Monk" in names(cli("show", "world", "--json"))


@pytest.mark.parametrize(
    ("name", "document", "reason"),
    [
        (
            "a.json",
            pf1() | {"_stats": {"systemId": "D35E"}},
            "a D35E actor; Gambeson reads pf1 and",
        ),
        ("a.json", pf1(kind="familiar") | {"_stats": {"systemId": "pf2e"}}, "a pf2e actor"),
        ("a.json", pf1(kind="vehicle"), "its type is 'vehicle'"),
        ("a.json", {"type": "npc", "system": {}}, "its game system is unknown"),
        ("a.json", {"name": "Keep", "actors": [pf1()], "items": []}, "an Adventure"),
        ("a.json.txt", pf1(), "its name does not end in .json"),
    ],
    ids=range(6),
)
def test_a_skipped_actor_is_named(cli, tmp_path, name, document, reason):
    """With its reason, in the terminal and on the page. An item is not."""
    save(tmp_path / name, document)
    save(tmp_path / "item.json", buff("Haste", "ac", 1))
    save(tmp_path / "monk.json", case("monk"))
    done = cli("report", ".")
    assert (done.code, done.err.count("skipped: ")) == (0, 1)
    assert f"skipped: {name}: {reason}" in done.err
    assert f"{name}: {reason}" in html.unescape((tmp_path / "report.html").read_text("utf-8"))


def test_a_leftover_export_stamp(cli, tmp_path):
    """Foundry's own stamp is newer, and a world knows the system of the actors in its database."""
    leftover = {"flags": {"exportSource": {"system": "D35E", "systemVersion": "0.1"}}}
    assert derive(pf1(natural=3) | leftover).values["dr_armor"] == 3
    save(tmp_path / "world.json", {"id": "mine", "system": "pf1"})
    save(tmp_path / "theirs.json", pf1() | leftover | {"_stats": None})
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "actors.db").write_text(json.dumps(pf1() | leftover | {"_stats": None}))
    assert [Path(row["path"]).name for row in cli("show", ".", "--json").rows] == ["actors.db"]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no pipes among its files")
def test_links_and_pipes_stop_no_batch(cli, tmp_path):
    """Each gets its line, whether it is found or named."""
    (tmp_path / "loop.json").symlink_to("loop.json")
    (tmp_path / "gone.json").symlink_to("nowhere")
    os.mkfifo(tmp_path / "x.db")
    save(tmp_path / "z.json", case("monk"))
    for paths, failed in ((["."], 2), (["loop.json", "gone.json", "x.db", "z.json"], 3)):
        done = cli("derive", *paths, "--out", f"out-{failed}")
        assert (done.code, done.err.count("error: "), "1 changed" in done.err) == (2, failed, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs file modes")
def test_a_link_into_a_closed_folder(tmp_path):
    """It gets its line, and the batch goes on."""
    save(tmp_path / "closed" / "a.json", case("monk"))
    save(tmp_path / "actors" / "z.json", case("monk"))
    (tmp_path / "actors" / "a.json").symlink_to(tmp_path / "closed" / "a.json")
    (tmp_path / "closed").chmod(0)
    # Without these rights, even root is refused.
    humble = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    for paths in (["actors"], ["actors/a.json", "actors/z.json"]):
        command = [*humble, *COMMAND, "show", *paths]
        done = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True)
        assert b"a.json: Permission denied\n1 actor, 0 skipped, 1 failed" in done.stderr
    (tmp_path / "closed").chmod(0o700)
