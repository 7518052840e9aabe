"""What only Windows does to files: it lets one program keep others out, and has junctions."""

import json
import sys
import tempfile
from contextlib import contextmanager

import pytest

from gambeson.files.formats.leveldb import read_leveldb
from tests.support.actors import case, pf1, save, stored_flag
from tests.support.daemon import wait_for
from tests.support.packs import keyed, pack, snapshot

if sys.platform != "win32":
    pytest.skip("these are about Windows; scripts/wine.py runs them", allow_module_level=True)

import _winapi as api


@contextmanager
def held(path):
    """As Explorer holds a file that it is copying: nobody else can open it."""
    handle = api.CreateFile(str(path), api.GENERIC_READ, 0, 0, api.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        api.CloseHandle(handle)


@pytest.mark.parametrize("name", ["a.json", "a.db", "out/a.json"])
def test_a_held_file_is_said_to_be_open(cli, tmp_path, name):
    """An actor, a database or our copy: it is not put down to rights, and nothing changes."""
    source = tmp_path / name.removeprefix("out/")
    source.write_text(json.dumps(pf1()))
    assert cli("derive", source, "--out", "out").code == 0
    before = snapshot(tmp_path)
    with held(tmp_path / name):
        done = cli("derive", source, "--out", "out", "--variant", "components")
    assert (done.code, "another program has it open" in done.err) == (2, True)
    assert snapshot(tmp_path) == before


def test_the_watcher_comes_back_to_a_held_file(start_daemon, tmp_path):
    """Letting go of it raises no event."""
    path = save(tmp_path / "exports" / "monk.json", case("monk"))
    with held(path):
        daemon = start_daemon("--watch", path.parent)
        wait_for(lambda: "monk.json" in daemon.log())
    wait_for(lambda: "] wrote " in daemon.log())
    assert stored_flag(path)["values"]["dr_armor"] == 4


def test_a_scanner_in_our_copy_of_a_database(tmp_path, monkeypatch):
    """The copy cannot be deleted then, and the database is read all the same."""
    save(tmp_path / "src" / "a.json", keyed(case("monk"), "a" * 16))
    database = pack(tmp_path / "src", tmp_path / "pack")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    actors = read_leveldb(database)
    assert json.loads(next(actors))["name"] == "Monk"
    with next(scratch.glob("*/CURRENT")).open("rb"):
        assert list(actors) == []


def test_a_junction_that_leads_back_up(cli, tmp_path):
    """Each actor counts once."""
    folder = save(tmp_path / "actors" / "monk.json", case("monk")).parent
    try:
        api.CreateJunction(str(folder), str(folder / "up"))
    except OSError:
        pytest.skip("Wine 8 cannot make junctions")
    assert [row["name"] for row in cli("show", "actors", "--json").rows] == ["Monk"]
