import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.actors import CASES, EXAMPLES, buff, case, pf1, save, stored_flag
from tests.support.commands import COMMAND
from tests.support.daemon import environment
from tests.support.packs import snapshot
from tests.support.processes import OWN_TERMINAL, press_ctrl_c


@pytest.fixture
def party(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "examples")


def test_diff_writes_nothing_and_derive_settles_it(cli, party):
    """The exit code and `changes` say whether the stored flag is current."""
    before = snapshot(party)
    assert (cli("diff", party).code, cli("diff", party, "--exit-code").code) == (0, 1)
    assert snapshot(party) == before
    assert "9 changed, 0 current" in cli("derive", party).err
    settled = cli("diff", party, "--json", "--exit-code")
    assert (settled.code, [row["changes"] for row in settled.rows]) == (0, [[]] * 9)
    assert list(settled.rows[0]) == [
        "path",
        "id",
        "name",
        "system",
        "variant",
        "standard",
        "values",
        "warnings",
        "changes",
    ]


def test_diff_shows_stored_and_new_values(cli, tmp_path):
    """A new number, and a new explanation of the same numbers, are both changes."""
    path = save(tmp_path / "a.json", pf1(buff("Charm", "ac", 1)))
    cli("derive", path)
    path.write_text(path.read_text().replace('"formula": "1"', '"formula": "3"'))
    assert "Defense 11 -> 13" in cli("diff", path).out
    assert cli("diff", path, "--json").rows[0]["changes"][0] == {
        "key": "defense",
        "old": 11,
        "new": 13,
    }
    cli("derive", path)
    path.write_text(path.read_text().replace('"name": "Charm"', '"name": "Ward"'))
    assert "outdated breakdown" in cli("diff", path).out


def test_changing_the_variant_leaves_no_old_key(cli, tmp_path):
    """The flag is the one that a first run would give."""
    switched, fresh = (save(tmp_path / name, case("werewolf")) for name in ("a.json", "b.json"))
    cli("derive", switched)
    cli("derive", ".", "--variant", "components")
    assert stored_flag(switched) == stored_flag(fresh)
    assert "dr_armor" not in switched.read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["diff", "show", "explain"])
@pytest.mark.parametrize("variant", ["armor-as-dr", "dodge-parry", "components"])
def test_output_fits_80_columns_and_names_stay_text(cli, party, command, variant):
    """Long names give way; markup and control characters do nothing."""
    name = "[red]x[/] \x1b[2J\u202e\n" + "Very long name " * 9
    save(
        party / ("deep/" * 15 + "a.json"),
        pf1(buff("W" * 200, "ac", 1), dr="5/" + "word " * 30) | {"name": name},
    )
    out = cli(command, party, "--variant", variant).out
    assert max(map(len, out.splitlines())) < 80
    assert r"[red]x[/] \x1b" in out
    assert not {"\x1b", "\u202e"} & set(out)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("show examples", 0),
        ("diff examples --exit-code", 1),
        ("explain examples/party", 0),
        ("check examples", 0),
        ("derive examples --remove", 0),
        ("weapons examples/party/human-knight.json", 0),
        ("attack examples/party/human-knight.json --roll 19 --bonus 9 --damage 20", 0),
        ("encounter examples/party --against examples/monsters", 0),
        ("report examples/party", 0),
        ("config", 0),
        ("module zip", 0),
        ("show nowhere", 2),
    ],
)
def test_a_process_of_its_own_says_the_same(cli, tmp_path, command, code):
    """Other tests run commands in process, where a late import or a cache could hide a fault."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    apart = cli.as_a_process(*command.split())
    assert (apart.code, apart) == (code, cli(*command.split()))


def test_a_legacy_console(cli, tmp_path):
    """Letters that it lacks do not stop the output, and JSON loses none."""
    save(tmp_path / "騎士.json", pf1() | {"name": "Рыцарь"})
    legacy = {"PYTHONIOENCODING": "cp437", "PYTHONUTF8": "0"}
    for command in ("show", "explain"):
        assert cli.as_a_process(command, ".", **legacy).code == 0
    [row] = cli.as_a_process("show", ".", "--json", **legacy).rows
    assert (row["name"], row["path"]) == ("Рыцарь", "騎士.json")


def test_variant_applies_to_the_actors_that_it_fits(cli, party):
    """It is an error only if it fits none, and then nothing is written."""
    mixed = cli("show", party, "--variant", "dodge-parry", "--json")
    assert {(row["system"], row["variant"]) for row in mixed.rows} == {
        ("pf1", "dodge-parry"),
        ("ose", "ascending-ac"),
    }
    before = snapshot(party)
    wrong = cli("derive", party / "party", "--variant", "ascending-ac")
    assert (wrong.code, "is for descending-AC systems" in wrong.err) == (2, True)
    assert snapshot(party) == before


def test_skipped_files(cli, tmp_path):
    """In a folder they are counted; one that was named gets its own message."""
    save(tmp_path / "item.json", buff("Haste", "ac", 1))
    (tmp_path / "notes.txt").write_text("hello")
    save(tmp_path / "monk.json", case("monk"))
    assert cli("show", ".").err == "1 actor, 2 skipped, 0 failed\n"
    named = cli("show", "item.json", "notes.txt", "monk.json", "monk.json")
    assert (named.code, named.err.count("skipped: "), "1 actor," in named.err) == (0, 2, True)
    assert cli("show", "item.json").code == cli("show", "monk.json", "missing.json").code == 2


def test_out_keeps_folders_apart(cli, tmp_path):
    """Files of one name never overwrite each other, and originals stay as they are."""
    sources = [
        save(tmp_path / folder / "actor.json", case(name))
        for folder, name in (("a/x", "monk"), ("b/x", "titan"))
    ]
    cli("derive", *sources, "--out", "files")
    cli("derive", "a/x", "b/x", "--out", "folders")
    for out in ("files", "folders"):
        assert sorted(
            stored_flag(p)["values"]["dr_armor"] for p in (tmp_path / out).rglob("*.json")
        ) == [4, 30]
    assert not any(map(stored_flag, sources))
    for _ in range(2):
        cli("derive", "a", "--out", "a/out")
    assert len(list((tmp_path / "a").rglob("*.json"))) == 2


def test_out_never_replaces_someone_elses_file(cli, tmp_path):
    """Neither a file that is in the way, nor another input. Our own earlier copy it does."""
    ours, theirs = (save(tmp_path / folder / "actor.json", case("monk")) for folder in "ab")
    before = snapshot(tmp_path)
    assert "not a copy of ours" in cli("derive", ours, "--out", "b").err
    assert snapshot(tmp_path) == before
    cli("derive", theirs)
    before = snapshot(tmp_path)
    assert "would put" in cli("derive", ours, theirs, "--out", "b").err
    assert snapshot(tmp_path) == before
    for variant in ("components", "standard"):
        cli("derive", ours, "--out", "c", "--variant", variant)
    assert stored_flag(tmp_path / "c" / "actor.json")["variant"] == "standard"


def test_a_large_batch_keeps_its_order(cli, tmp_path):
    """Worker processes give the results that one process gives."""
    actors = sorted(CASES.iterdir())
    alone = cli("show", *actors, "--json").rows
    for number in range(700):
        shutil.copyfile(actors[number % len(actors)], tmp_path / f"{number:03}.json")
    (tmp_path / "350.json").write_text("{")
    batch = cli.as_a_process("show", ".", "--json")
    expected = [alone[n % len(actors)] | {"path": f"{n:03}.json"} for n in range(700) if n != 350]
    assert (batch.code, batch.rows) == (2, expected)


@pytest.mark.skipif(os.name != "posix", reason="Python has no pseudo-terminals on Windows")
def test_a_long_batch_shows_progress_on_a_terminal(tmp_path):
    """And ends with the counts."""
    import pty

    for number in range(120):
        save(tmp_path / "actors" / f"{number}.json", case("monk"))
    ours, theirs = pty.openpty()
    env = environment(tmp_path, TERM="xterm")
    with subprocess.Popen([*COMMAND, "derive", "actors"], cwd=tmp_path, env=env, stderr=theirs):
        shown = b""
        while b"failed" not in shown:
            shown += os.read(ours, 65536)
    assert b"/120" in shown
    assert b"120 changed, 0 current, 0 skipped, 0 failed" in shown


@pytest.mark.parametrize(("how", "code"), [("Ctrl-C", 130), ("closed pipe", 141)])
def test_stopping_a_large_batch(tmp_path, how, code):
    """It ends quietly however often Ctrl-C is pressed, and never with diff's exit code."""
    for number in range(3000):
        shutil.copyfile(CASES / "knight.json", tmp_path / f"{number}.json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **OWN_TERMINAL}
    with subprocess.Popen(
        [*COMMAND, "diff", "."], cwd=tmp_path, env=environment(tmp_path), **pipes
    ) as batch:
        batch.stdout.read(100_000)
        if how == "Ctrl-C":
            press_ctrl_c(batch, times=3)
            batch.stdout.read()
        batch.stdout.close()
        assert batch.wait(30) == code
        assert b"Traceback" not in batch.stderr.read()


def test_explain(cli):
    """It gives each line, what did not count and why, the cap on Dex, and departures."""
    out = " ".join(cli("explain", CASES, "--actor", "lucky").out.split())
    assert "+3 Shield of Faith (deflection)" in out
    assert "Ring of Protection +1: Shield of Faith is higher" in out
    assert "Leather caps the Dex bonus at +6" in out
    assert "stays with its item" in " ".join(
        cli("explain", CASES / "bracers-over-chain.json").out.split()
    )
    assert [row["name"] for row in cli("explain", CASES, "--actor", "knight", "--json").rows] == [
        "Knight"
    ]
    assert cli("explain", CASES, "--actor", "nobody").code == 2


def test_attack_explains_each_step(cli):
    """The roll that the target needs, fortification, and both amounts of damage."""
    out = cli(
        "attack",
        CASES / "knight.json",
        "--roll",
        20,
        "--damage",
        "30 Slashing",
        "--attacker",
        CASES / "titan.json",
    ).out
    out = " ".join(out.split())
    assert "d20+28 against DC 39 (die 20 + attacker 15 + size 4); it needs 11 or more" in out
    assert "1 to 50 of d100" in out
    assert "a Colossal or larger attacker bypasses it" in out
    assert out.endswith("27 damage, or 57 if the critical stands.")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--damage", "12 slahsing"], "did you mean slashing?"),
        (["--damage", "slashing"], "the amount and its type"),
        (["--damage", "9 slashing + 3 fire"], "of its own"),
        (["--threat", "21"], "--threat"),
        (["--trait", "adamantin"], "did you mean adamantine?"),
        (["--roll", "21"], "--roll"),
        (["--attacker", CASES], "holds 33 actors"),
    ],
)
def test_attack_refuses_what_it_cannot_read(cli, args, message):
    """A misspelt word would otherwise give a wrong number."""
    refused = cli("attack", CASES / "knight.json", *args)
    assert (refused.code, refused.out, message in refused.err) == (2, "", True)


def test_reading_one_actor_imports_little(tmp_path):
    """Start-up stays fast only while the heavy libraries are imported late."""
    script = (
        "import atexit, json, sys; from gambeson.cli import main;"
        "atexit.register(lambda: print(json.dumps(list(sys.modules)))); main()"
    )
    command = [sys.executable, "-c", script, "show", CASES / "dragon.json"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True)
    heavy = {
        "pydantic",
        "lark",
        "aiohttp",
        "structlog",
        "yaml",
        "rocksdict",
        "jinja2",
        "rich",
    }
    loaded = set(json.loads(done.stdout.splitlines()[-1]))
    assert "gambeson" in loaded
    assert not heavy & loaded


@pytest.mark.parametrize(
    ("edit", "shown"),
    [
        ({"str": 16}, "CMD 10 -> 13"),
        ({"str": 16, "natural": 2}, "CMD 10 -> 13"),
        ({"dr": "5/silver", "overrides": {"variant": "standard"}}, "Reduction - -> DR 5/silver"),
    ],
)
def test_diff_shows_every_number_that_moves(cli, tmp_path, edit, shown):
    """Also those of the sheet and the card, which are not among the variant's values."""
    path = save(tmp_path / "a.json", pf1(overrides=edit.get("overrides")))
    cli("derive", path)
    save(path, pf1(**edit) | {"flags": json.loads(path.read_bytes())["flags"]})
    out = cli("diff", path).out
    assert shown in out
    assert "the same numbers" not in out
