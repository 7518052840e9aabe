import shlex
from pathlib import Path

import pytest

from gambeson.cli.batch_run import Run
from gambeson.config.settings import Settings
from gambeson.files.processing import Instructions
from tests.support.actors import ose, save


def save_ogres(folder, count):
    """Each ogre has one warning, because its AC looks like a typing slip."""
    for number in range(count):
        save(folder / f"ogre-{number:02}.json", ose(kind="monster", ac=52) | {"name": "Ogre"})


def warnings_in(err):
    return [line for line in err.splitlines() if line.startswith("warning:")]


@pytest.mark.parametrize("command", ["show", "diff", "derive", "report"])
def test_a_batch_stops_at_a_screenful(cli, tmp_path, command):
    """It prints the first 20 warnings, and then says how many more there are."""
    save_ogres(tmp_path / "lair", 25)
    done = cli(command, "lair")
    assert done.code == 0
    assert len(warnings_in(done.err)) == 20
    assert "ogre-19.json" in warnings_in(done.err)[-1]
    advice = "5 more warnings. To list each actor's warnings, run: gambeson check lair"
    assert done.err.splitlines()[-2] == advice


def test_a_screenful_needs_no_advice(cli, tmp_path):
    """Exactly 20 warnings are all printed."""
    save_ogres(tmp_path / "lair", 20)
    done = cli("show", "lair")
    assert len(warnings_in(done.err)) == 20
    assert "gambeson check" not in done.err


def test_the_advised_command_lists_them_all(cli, tmp_path):
    """It names the same paths and rules, and can be typed as it stands."""
    save_ogres(tmp_path / "dark lair", 21)
    done = cli("show", "dark lair", "--variant", "ascending-ac", "--system", "ose")
    count, _, command = done.err.splitlines()[-2].partition(", run: ")
    assert count.startswith("1 more warning. ")
    assert command == 'gambeson check "dark lair" --variant ascending-ac --system ose'
    checked = cli(*shlex.split(command)[1:])
    assert checked.out.count("AC 52") == 21
    assert "more warning" not in checked.err


def test_json_rows_keep_every_warning(cli, tmp_path):
    """The limit is only for what people read on the terminal."""
    save_ogres(tmp_path / "lair", 25)
    done = cli("show", "lair", "--json")
    assert [len(row["warnings"]) for row in done.rows] == [1] * 25
    assert "warning" not in done.err


def test_errors_and_skipped_files_are_always_named(cli, tmp_path):
    """They are named even when they come after the screenful."""
    save_ogres(tmp_path / "lair", 25)
    save(tmp_path / "lair" / "y-broken.json", ose(kind="monster", ac=[]))
    save(tmp_path / "lair" / "z-misnamed.json.txt", ose(kind="monster", ac=5))
    done = cli("show", "lair")
    assert done.code == 2
    assert f"error: {Path('lair', 'y-broken.json')}" in done.err
    assert f"skipped: {Path('lair', 'z-misnamed.json.txt')}" in done.err
    assert "5 more warnings" in done.err


def test_two_sides_share_one_screenful(cli, tmp_path):
    """The advice comes once, and names both sides."""
    save_ogres(tmp_path / "party", 12)
    save_ogres(tmp_path / "lair", 12)
    done = cli("report", "party", "--against", "lair")
    assert len(warnings_in(done.err)) == 20
    assert done.err.count("more warnings") == 1
    assert "4 more warnings. " in done.err
    assert "gambeson check party lair\n" in done.err


def test_a_commands_own_warnings_count_too(tmp_path, capsys):
    """Those given to `Run.warn` share the limit, and a long list of paths is not repeated."""
    save_ogres(tmp_path, 18)
    run = Run(sorted(tmp_path.iterdir()), Instructions(Settings()))
    assert len(list(run)) == 18
    for text in ("first", "second", "third"):
        run.warn(text)
    run.finish(quietly=True)
    assert capsys.readouterr().err.splitlines()[18:] == [
        "warning: first",
        "warning: second",
        "1 more warning. To list each actor's warnings, run: gambeson check THE-SAME-FILES",
    ]
