"""The real daemon on real folders, with events and with polling."""

import json
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from watchdog.events import EventsLostEvent

from gambeson.files.watch.folder_events import Handler
from tests.support.actors import case, pf1, save, stored_flag
from tests.support.daemon import wait_for
from tests.support.packs import snapshot
from tests.support.processes import WINDOWS

posix = pytest.mark.skipif(os.name != "posix", reason="Windows needs a privilege to make links")


def flag_of(path):
    with suppress(OSError, ValueError):
        return stored_flag(path)
    return None


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports"


@pytest.fixture(params=[[], ["--poll"]], ids=["events", "polling"])
def watch(request, folder, start_daemon):
    def start(*args, **more):
        daemon = start_daemon("--watch", folder, *request.param, *args, **more)
        wait_for(lambda: "watching" in daemon.log())
        return daemon

    return start


def writes(daemon, folder):
    """How many there were, once a later file has been through the watcher too."""
    for name in ("zz-1", "zz-2"):
        save(folder / f"{name}.json", pf1() | {"name": name})
        wait_for(lambda name=name: f"actor={name}" in daemon.log())
    return daemon.log().count("] wrote ") - 2


def test_files_present_and_dropped(watch, folder):
    """Each gets its flag once; our own write starts nothing."""
    present = save(folder / "deep" / "monk.json", case("monk"))
    daemon = watch()
    dropped = save(folder / "new" / "deeper" / "fvtt-Actor-knight (1).JSON", case("knight"))
    assert wait_for(lambda: flag_of(dropped))["values"]["dr_armor"] == 15
    assert wait_for(lambda: flag_of(present))["values"]["dr_armor"] == 4
    written = snapshot(dropped.parent)
    assert writes(daemon, folder) == 2
    assert snapshot(dropped.parent) == written


def test_downloads_and_atomic_saves(watch, folder):
    """A temporary name is never read, and its rename is processed once."""
    daemon = watch()
    for suffix in (".part", ".crdownload", ".tmp"):
        final = folder / f"{suffix[1:]}.json"
        final.touch()
        partial = folder / (final.name + suffix)
        partial.write_text('{"name": "half')
        time.sleep(0.3)
        save(partial, case("monk")).replace(final)
        wait_for(lambda final=final: flag_of(final))
    save(folder / "swap.tmp", pf1(natural=9)).replace(final)
    wait_for(lambda: (flag_of(final) or {}).get("values", {}).get("dr_armor") == 9)
    assert writes(daemon, folder) == 4
    assert "error" not in daemon.log()


def test_a_slow_writer(watch, folder):
    """Three slow pieces, starting empty, give one result and no overwriting midway."""
    daemon = watch()
    text, path = json.dumps(case("knight")).encode(), folder / "slow.json"
    with path.open("wb", buffering=0) as file:
        for piece in (text[:500], text[500:2000], text[2000:]):
            time.sleep(0.6)
            assert text.startswith(path.read_bytes())
            file.write(piece)
    wait_for(lambda: flag_of(path))
    assert writes(daemon, folder) == 1
    assert "error" not in daemon.log()


def test_a_file_that_stays_broken_is_reported(watch, folder):
    """Once, and it is picked up when it is mended."""
    daemon = watch()
    (path := folder / "cut.json").write_text('{"name": ')
    wait_for(lambda: "cut off" in daemon.log())
    wait_for(lambda: flag_of(save(path, case("monk")) if path.stat().st_size < 20 else path))
    assert daemon.log().count("cut off") == 1


def delete(folder):
    shutil.rmtree(folder)
    if WINDOWS and folder.exists():
        pytest.skip("Wine keeps a deleted folder for as long as it is watched, and does not tell")


def move_away(folder):
    folder.rename(folder.with_name(os.urandom(4).hex()))


@pytest.mark.parametrize("remove", [delete, move_away])
def test_a_folder_that_disappears_and_returns(watch, folder, remove):
    """Slowly, or replaced at once."""
    daemon = watch()
    remove(folder)
    wait_for(lambda: "waiting for this folder" in daemon.log())
    monk = save(folder / "monk.json", case("monk"))
    wait_for(lambda: flag_of(monk))
    remove(folder)
    knight = save(folder / "knight.json", case("knight"))
    wait_for(lambda: flag_of(knight))


def test_lost_events_cause_a_rescan():
    """The system's queue overflowed, so the whole folder is looked at."""
    hints = []
    Handler(Path("root"), None, hints.append).dispatch(EventsLostEvent("root"))
    assert hints == [Path("root")]


def test_a_flood_of_files(watch, folder):
    """All are derived, by the worker process, while more keep arriving."""
    daemon = watch()
    paths = [folder / f"{n // 100}" / f"{n}.json" for n in range(400)]
    flood = threading.Thread(target=lambda: [save(path, case("monk")) for path in paths])
    flood.start()
    flood.join()
    wait_for(lambda: daemon.log().count("] wrote ") >= 400, timeout=120)
    assert writes(daemon, folder) == 400
    assert all(map(flag_of, paths))


def test_out_inside_the_watched_folder(watch, folder):
    """The original stays as it is, and the copies are not copied again."""
    daemon = watch("--out", folder / "out")
    original = save(folder / "party" / "monk.json", case("monk"))
    wait_for(lambda: flag_of(folder / "out" / "party" / "monk.json"))
    assert writes(daemon, folder) == 1
    assert stored_flag(original) is None


def test_out_keeps_two_watched_folders_apart(watch, folder, tmp_path):
    """Even if they have one name."""
    for each, name in ((folder, "monk"), (tmp_path / "other" / folder.name, "titan")):
        save(each / "actor.json", case(name))
    watch("--watch", each, "--out", tmp_path / "out")
    wait_for(lambda: len(list((tmp_path / "out").rglob("*.json"))) == 2)


def test_dry_run(watch, folder):
    """It logs what it would write, and writes nothing."""
    save(folder / "monk.json", case("monk"))
    before = snapshot(folder)
    daemon = watch("--dry-run")
    wait_for(lambda: "would write actor=Monk" in daemon.log())
    assert snapshot(folder) == before


def test_editing_the_config(watch, folder):
    """Everything is derived again; a broken edit, or no file, keeps the last good settings."""
    path = save(folder / "monk.json", case("monk"))
    daemon = watch()
    wait_for(lambda: flag_of(path))
    daemon.config.write_text('variant = "dodge-parry"')
    wait_for(lambda: flag_of(path)["variant"] == "dodge-parry")
    daemon.config.write_text('variant = "dodge-pary"')
    wait_for(lambda: "keeping the last good settings" in daemon.log())
    daemon.config.unlink()
    wait_for(lambda: "is gone" in daemon.log())
    later = save(folder / "knight.json", case("knight"))
    assert wait_for(lambda: flag_of(later))["variant"] == "dodge-parry"


def test_yaml_is_never_cut_short(watch, folder):
    """However long its writer pauses. The log says what to do instead."""
    daemon = watch()
    text = yaml.safe_dump(case("knight"), sort_keys=False)
    half = text.index("- ", text.index("items:") + 20)
    half = text.rindex("\n", 0, half) + 1
    (path := folder / "knight.yml").write_text("_stats: {systemId: pf1}\n" + text[:half])
    before = path.read_bytes()
    wait_for(lambda: "knight.yml" in daemon.log())
    assert path.read_bytes() == before
    assert "gambeson derive" in daemon.log()


def test_yaml_is_copied_once_it_is_at_rest(watch, folder, tmp_path):
    """A short pause gives no copy of half an actor."""
    daemon = watch("--out", tmp_path / "out")
    (path := folder / "a.yml").write_text(yaml.safe_dump(pf1()))
    time.sleep(1.2)
    with path.open("a") as file:
        file.write("sort: 7\n")
    wait_for(lambda: "wrote" in daemon.log())
    assert yaml.safe_load((tmp_path / "out" / "a.yml").read_text())["sort"] == 7
    assert writes(daemon, folder) == 1


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not tell")
def test_json_waits_for_its_writer(watch, folder):
    """Even if it is whole but for its last line break, and closing it raises no event."""
    daemon = watch()
    with (path := folder / "a.json").open("w") as file:
        print(json.dumps(case("monk")), file=file, end="", flush=True)
        wait_for(lambda: "a.json" in daemon.log())
        assert flag_of(path) is None
    wait_for(lambda: flag_of(path))
    assert daemon.log().count("has it open") == 1


@pytest.mark.parametrize("for_a_moment", ["", "# Gambeson's settings\n"])
def test_a_half_saved_config_keeps_out(watch, folder, tmp_path, for_a_moment):
    """The originals are not rewritten."""
    original = save(folder / "monk.json", case("monk"))
    daemon = watch(config=f"out = '{tmp_path / 'out'}'")
    wait_for(lambda: flag_of(tmp_path / "out" / "monk.json"))
    daemon.config.write_text(for_a_moment)
    wait_for(lambda: "restart" in daemon.log())
    assert writes(daemon, folder) == 1
    assert stored_flag(original) is None


def test_out_above_the_watched_folder(watch, folder, tmp_path, cli):
    """A user's own file there stays, though it has our flag."""
    cli("derive", theirs := save(tmp_path / "hero.json", pf1(natural=5)))
    before = theirs.read_bytes()
    save(folder / "hero.json", pf1())
    daemon = watch("--out", tmp_path)
    wait_for(lambda: "hero.json" in daemon.log())
    assert theirs.read_bytes() == before


def test_a_watched_out_folder(watch, folder, tmp_path):
    """Copies are not copied again."""
    (out := tmp_path / "out").mkdir()
    save(folder / "monk.json", case("monk"))
    daemon = watch("--watch", out, "--out", out)
    wait_for(lambda: "not copied again" in daemon.log(), timeout=10)
    assert list(out.rglob("*.json")) == [out / "exports" / "monk.json"]


def test_two_daemons_with_different_rules(watch, folder):
    """One stops, and says why."""
    daemons = [watch("--variant", variant) for variant in ("components", "dodge-parry")]
    save(folder / "monk.json", case("monk"))
    wait_for(lambda: any("another Gambeson" in each.log() for each in daemons), timeout=20)
    time.sleep(1.5)
    assert sum(each.log().count("] wrote ") for each in daemons) <= 8


def test_copying_a_file_in_again_and_again(watch, folder, tmp_path, cli):
    """That is not taken for another daemon."""
    cli("derive", export := save(tmp_path / "a.json", pf1()), "--variant", "components")
    daemon = watch()
    for count in range(1, 6):
        shutil.copyfile(export, folder / "a.json")
        wait_for(lambda count=count: daemon.log().count("] wrote ") == count)


@pytest.mark.parametrize("where", ["exports", "."])
def test_a_manifest_that_arrives_later(watch, folder, tmp_path, where):
    """In the watched folder or above it. Until then the log names the actor that it skips."""
    path = save(folder / "deep" / "a.json", {"name": "Bare", "type": "npc", "system": {}})
    daemon = watch(config='[worlds.mine]\nvariant = "components"')
    wait_for(lambda: "its game system is unknown" in daemon.log(), timeout=10)
    save(tmp_path / where / "world.json", {"id": "mine", "system": "pf1"})
    assert wait_for(lambda: flag_of(path))["variant"] == "components"


@posix
def test_edits_behind_links(watch, folder, tmp_path):
    """A linked file, a linked folder, and a file that is new in that folder."""
    targets = [save(tmp_path / "far" / name, pf1()) for name in ("a.json", "sub/b.json")]
    (folder / "a.json").symlink_to(targets[0])
    watch()
    (folder / "sub").symlink_to(targets[1].parent)
    wait_for(lambda: all(map(flag_of, targets)), timeout=10)
    for path in (*targets, tmp_path / "far" / "sub" / "new" / "c.json"):
        save(path, pf1(natural=6))
        assert wait_for(lambda path=path: flag_of(path), timeout=10)["values"]["dr_armor"] == 6


@posix
def test_looping_links(watch, folder, tmp_path):
    """They stop nothing, and make no further copies."""
    (folder / "self.json").symlink_to("self.json")
    (folder / "up").symlink_to(".")
    daemon = watch("--out", tmp_path / "out")
    (folder / "later").symlink_to("later")
    wait_for(lambda: "self.json" in daemon.log())
    assert writes(daemon, folder) == 0
    assert len(list((tmp_path / "out").rglob("*.json"))) == 2


def test_out_that_is_the_watched_folder(watch, folder):
    """The originals stay as they are, and the log says why."""
    save(folder / "monk.json", case("monk"))
    before = snapshot(folder)
    daemon = watch("--out", folder)
    wait_for(lambda: "monk.json" in daemon.log())
    assert ("over itself" in daemon.log(), snapshot(folder)) == (True, before)


@pytest.mark.parametrize("blocker", ["party/monk.json", "party"])
def test_a_blocked_copy_is_made_once_the_way_is_free(watch, folder, tmp_path, blocker):
    """Until then the actor is not tried again, so it is reported once."""
    theirs = save(tmp_path / "out" / blocker, {"mine": True})
    save(folder / "party" / "monk.json", case("monk"))
    daemon = watch("--out", tmp_path / "out")
    wait_for(lambda: "monk.json" in daemon.log())
    time.sleep(1.5)
    assert daemon.log().count("[error") == 1
    theirs.unlink()
    wait_for(lambda: flag_of(tmp_path / "out" / "party" / "monk.json"), timeout=10)


def test_a_file_that_is_made_writable(watch, folder):
    """It is derived without being saved again."""
    (path := save(folder / "monk.json", case("monk"))).chmod(0o444)
    daemon = watch()
    wait_for(lambda: "read-only" in daemon.log())
    path.chmod(0o644)
    assert wait_for(lambda: flag_of(path), timeout=10)["values"]["dr_armor"] == 4


def test_a_copy_that_is_made_writable(watch, folder, tmp_path, cli):
    """It catches up with the rules."""
    save(folder / "monk.json", case("monk"))
    cli("derive", folder, "--out", "out", "--variant", "components")
    (copy := tmp_path / "out" / "monk.json").chmod(0o444)
    daemon = watch("--out", copy.parent)
    wait_for(lambda: "read-only" in daemon.log())
    copy.chmod(0o644)
    wait_for(lambda: (flag_of(copy) or {}).get("variant") == "armor-as-dr", timeout=10)


@pytest.mark.parametrize("name", ["monk.json", "actors.db"])
def test_a_deleted_copy_is_made_again(watch, folder, tmp_path, name):
    """So is a whole deleted folder of copies, and then the watcher rests."""
    (folder / name).write_text(json.dumps(case("monk") | {"_id": "a" * 16}) + "\n")
    daemon = watch("--out", out := tmp_path / "out")
    wait_for(lambda: "] wrote " in daemon.log())
    [copy] = out.rglob("*.json")
    written = copy.read_bytes()
    for count, remove in enumerate((copy.unlink, lambda: shutil.rmtree(out)), 2):
        remove()
        wait_for(lambda count=count: daemon.log().count("] wrote ") == count)
        assert copy.read_bytes() == written
    assert writes(daemon, folder) == 3


def test_a_dry_run_misses_no_copy(watch, folder, tmp_path):
    """It has made none, so it does not go over the actor again."""
    save(folder / "monk.json", case("monk"))
    daemon = watch("--dry-run", "--out", tmp_path / "out")
    wait_for(lambda: "would write" in daemon.log())
    time.sleep(1.5)
    assert daemon.log().count("would write") == 1
