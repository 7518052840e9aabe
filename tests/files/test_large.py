"""Large inputs: databases that workers share, and files that hold no actor."""

import json
import random

import pytest
from watchdog.events import FileModifiedEvent

from gambeson.config.settings import Settings
from gambeson.files import processing
from gambeson.files.discovery import discover
from gambeson.files.watch.folder_events import Handler
from tests.support.actors import case, pf1, save
from tests.support.packs import keyed, pack


def bestiary():
    """Actor n has natural armor n. Their prose does not compress, so a pack of them is large."""
    noise = random.Random(1)
    for number in range(330):
        actor = pf1(natural=number, size="vast" if number == 200 else "med")
        prose = {"name": f"Beast {number}", "img": noise.randbytes(50_000).hex()}
        yield keyed(actor | prose, f"actor{number:011}")


@pytest.mark.parametrize("form", ["leveldb", "nedb"])
def test_a_large_database_keeps_its_order(cli, tmp_path, form):
    """With its one bad actor named, between the files before it and after it."""
    folder = tmp_path / "all"
    for name in ("a", "z"):
        save(folder / f"{name}.json", case("knight"))
    if form == "nedb":
        (folder / "m.db").write_text("\n".join(map(json.dumps, bestiary())))
    else:
        for actor in bestiary():
            save(tmp_path / "sources" / f"{actor['_id']}.json", actor)
        pack(tmp_path / "sources", folder / "m")
    done = cli.as_a_process("show", "all", "--json")
    first, *beasts, last = done.rows
    assert (first["path"][-6:], last["path"][-6:]) == ("a.json", "z.json")
    assert [row["standard"]["ac"] for row in beasts] == [10 + n for n in range(330) if n != 200]
    assert (done.code, "Beast 200: system.traits.size" in done.err) == (2, True)
    assert "331 actors, 0 skipped, 1 failed" in done.err


@pytest.mark.parametrize("name", ["series.json", "series.yaml"])
@pytest.mark.parametrize("entry", [7, "text", [1, 2], {"type": "Point"}])
def test_a_long_list_of_something_else_is_one_skipped_file(tmp_path, name, entry):
    """And not a result for each entry."""
    (tmp_path / name).write_text(json.dumps([entry] * 200_000))
    [source] = discover([tmp_path])
    [result] = processing.process(source, processing.Instructions(Settings()))
    assert (result.status, result.message) == ("skipped", "not an actor")


def test_a_quick_look_hides_neither_an_actor_nor_damage(cli, tmp_path):
    """An actor among numbers is found. A list that is cut off, and zeros, are reported."""
    save(tmp_path / "mixed.json", [1, "a", case("knight"), None])
    (tmp_path / "cut.json").write_text("[1, 2, ")
    (tmp_path / "zeros.yaml").write_bytes(b"name: x\n" + bytes(100_000))
    assert "1 actor, 3 skipped, 2 failed" in cli("show", ".").err


@pytest.mark.parametrize("name", ["20270102.log", "LOG", "LOCK"])
def test_a_log_counts_only_in_a_database(tmp_path, name):
    """Elsewhere, each line that is added to it would have its whole folder read."""
    hints = []
    handler, event = Handler(tmp_path, None, hints.append), FileModifiedEvent(str(tmp_path / name))
    handler.dispatch(event)
    assert hints == []
    (tmp_path / "CURRENT").touch()
    handler.dispatch(event)
    assert hints == [tmp_path]
