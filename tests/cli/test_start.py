"""`gambeson start`, on a terminal and off it."""

import json
import socket
import subprocess
import zipfile
from types import SimpleNamespace

import pytest

from tests.bridge.test_bridge import Client, scenario
from tests.support.actors import ROOT, buff, case, pf1, save
from tests.support.commands import COMMAND
from tests.support.daemon import environment, free_port, measured, wait_for
from tests.support.packs import snapshot
from tests.support.terminal import Terminal, needs_a_terminal


@pytest.fixture
def night(cli, tmp_path):
    """A computer with Foundry on it, and ways to start Gambeson there."""
    data = tmp_path / "Foundry données"
    (data / "Data" / "worlds").mkdir(parents=True)
    port, closers = free_port(), []

    def how(arguments, variables):
        env = environment(cli.home, **measured(), FOUNDRY_VTT_DATA_PATH=data) | variables
        return [*COMMAND, "start", "--port", str(port), *arguments], {"cwd": tmp_path, "env": env}

    def in_a_window(*arguments, **variables):
        command, options = how(arguments, variables)
        closers.append((window := Terminal(command, **options)).close)
        return window

    def logged(*arguments, **variables):
        """What it has printed by the time it is ready."""
        command, options = how(arguments, variables)
        with (log := cli.home / "output").open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        closers.append(lambda: (process.kill(), process.wait()))
        wait_for(lambda: b"pairing token" in log.read_bytes() or process.poll() is not None)
        return log.read_text(encoding="utf-8")

    def close():
        while closers:
            closers.pop()()

    yield SimpleNamespace(
        module=data / "Data" / "modules" / "gambeson",
        port=port,
        url=f"http://127.0.0.1:{port}",
        token=cli("pair").out.strip(),
        in_a_window=in_a_window,
        logged=logged,
        close=close,
    )
    close()


def contents(folder):
    """Returns the module's files, without the record that installing adds."""
    files = (p for p in folder.rglob("*") if p.is_file() and p.name != "gambeson-files.json")
    return {p.relative_to(folder): p.read_bytes() for p in files}


def test_it_installs_the_module_and_keeps_it_up_to_date(night):
    """Also where the version is the same; and a log never holds the token."""
    output = night.logged()
    assert ("Installed in" in output, night.token in output) == (True, False)
    assert contents(night.module) == contents(ROOT / "foundry-module")
    night.close()
    assert "Up to date in" in night.logged()
    night.close()
    with zipfile.ZipFile(ROOT / "tests/cases/modules/1ed0955.zip") as earlier:
        earlier.extractall(night.module)
    assert "Updated in" in night.logged()
    assert contents(night.module) == contents(ROOT / "foundry-module")


def test_a_dry_run_installs_nothing(night, tmp_path):
    """It says what it would do."""
    assert "Would be installed" in night.logged("--dry-run")
    assert not night.module.parent.exists()


def test_a_module_that_cannot_be_replaced_does_not_spoil_the_night(night):
    """The user's file stays and is named, and the daemon runs."""
    save(night.module / "module.json", {"id": "gambeson", "version": "0.0.1"})
    save(night.module / "notes.json", {})
    before = snapshot(night.module)
    output = night.logged()
    assert "notes.json is not part of this module" in output
    assert ("is listening" in output, snapshot(night.module)) == (True, before)


def test_a_hosted_world_gets_an_archive(night, cli):
    """With no data folder it packs the module, and says where that goes."""
    output = night.logged(FOUNDRY_VTT_DATA_PATH="")
    [archive] = cli.home.rglob("gambeson-module.zip")
    assert f"unpack it into Data/modules: {archive}" in output
    assert "has changed" not in output
    night.close()
    with zipfile.ZipFile(archive, "a") as earlier:
        assert json.loads(earlier.read("gambeson/module.json"))["id"] == "gambeson"
        earlier.writestr("gambeson/old.js", "")
    assert "The module has changed. Upload" in night.logged(FOUNDRY_VTT_DATA_PATH="")


def test_a_wrong_data_folder_is_an_error(night, cli):
    """It is not taken for a hosted world."""
    refused = cli.as_a_process("start", "--port", night.port, FOUNDRY_VTT_DATA_PATH="nowhere")
    assert (refused.code, "nowhere has no Data folder" in refused.err) == (2, True)


def test_it_says_who_has_the_port(night, cli):
    """A second Gambeson is told from another program."""
    night.logged()
    second = cli.as_a_process("start", "--port", night.port)
    assert (second.code, "Gambeson is already running" in second.err) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = cli.as_a_process("start", "--port", other.getsockname()[1])
    assert (taken.code, "another program" in taken.err) == (2, True)


@needs_a_terminal
@scenario
async def test_the_token_shows_until_a_browser_has_paired(night, cli):
    """Then only on request, at later starts too, until it is renewed. The log never has it."""
    window = night.in_a_window()
    window.shows(night.token)
    async with Client(night, token="wrong"):
        assert night.token in window.shows("A browser was refused: wrong pairing token")
    async with Client(night):
        assert "refused" not in window.shows("cases (pf1)", without=night.token)
    assert window.interrupt() == 0
    [log] = cli.home.rglob("gambeson.log")
    assert ("connected" in log.read_text(), night.token in log.read_text()) == (True, False)

    window = night.in_a_window()
    window.shows("None is connected")
    assert night.token not in window.raw
    window.type("\n")
    window.shows(night.token)
    window.type("\n")
    window.shows("None is connected", without=night.token)
    window.shows(cli.as_a_process("pair", "--renew").out.strip())


@needs_a_terminal
@scenario
async def test_the_window_names_each_worlds_rules(night, tmp_path):
    """It follows the config, and a world that leaves."""
    config = tmp_path / "config.toml"
    config.write_text('[worlds.second]\nvariant = "dodge-parry"\nscope = "pcs"')
    window = night.in_a_window()
    window.shows(str(config))
    async with Client(night), Client(night, world="second"), Client(night, world="o", system="ose"):
        screen = window.shows("o (ose): Ascending AC")
        assert "cases (pf1): Armor as DR\n" in screen
        assert "second (pf1): Dodge and Parry, for player characters only" in screen
        config.write_text('variant = "nonsense"')
        window.shows("The last good settings still apply")
        config.write_text('variant = "standard"\npoll = true')
        screen = window.shows("cases (pf1): Standard", without="last good")
        assert "poll has changed, which takes a restart" in screen
    window.shows("None is connected")


@needs_a_terminal
@scenario
async def test_what_needs_a_look_goes_once_it_is_mended(night, tmp_path):
    """For a live actor, a watched file and a watched folder. A name stays text."""
    window = night.in_a_window("--watch", "inbox")
    window.shows("inbox is missing")
    broken = save(tmp_path / "inbox" / "broken.json", pf1() | {"items": 3})
    window.shows("broken.json: ", without="is missing")
    broken.unlink()
    window.shows("Nothing needs a look")
    async with Client(night) as client:
        await client.derive(pf1(buff("Odd", "ac", "1 +* 2")) | {"name": "Imp\x1b]0;x\x07"})
        window.shows("cases: Imp")
        await client.derive(case("knight") | {"flags": {"gambeson": {"derived": {"format": 2}}}})
        window.shows("was not updated: its flag has format 2", without="Imp")
        await client.derive(case("knight"))
        window.shows("Nothing needs a look")
    assert "\x1b]0;x" not in window.raw


@needs_a_terminal
def test_a_config_is_moved_out_of_the_download(night, cli, tmp_path):
    """At the start, and the window says so. The daemon then follows the file in its new place."""
    (tmp_path / "Start Gambeson.cmd").touch()
    (tmp_path / "config.toml").write_text('variant = "dodge-parry"')
    window = night.in_a_window()
    shown = window.shows("Nothing needs a look")
    assert "pf1: Dodge and Parry; ose: Ascending AC" in shown
    assert "Your config is now" in shown
    assert "\nvariant" not in (tmp_path / "config.toml").read_text(encoding="utf-8")
    moved = next(cli.home.rglob("token")).with_name("config.toml")
    moved.write_text('variant = "standard"')
    window.shows("pf1: Standard")
    (tmp_path / "config.toml").write_text('ose_variant = "standard"')
    window.shows("pf1: Standard; ose: Standard")


def test_a_config_is_followed_out_of_the_download(night, cli, tmp_path):
    """For one that is made there later, the window asks for the move until it is made."""
    (tmp_path / "Start Gambeson.cmd").touch()
    window = night.in_a_window()
    window.shows("Nothing needs a look")
    (tmp_path / "config.toml").write_text('variant = "dodge-parry"')
    assert "pf1: Dodge and Parry; ose: Ascending AC" in window.shows("will not have your config")
    moved = next(cli.home.rglob("token")).with_name("config.toml")
    (tmp_path / "config.toml").rename(moved)
    window.shows(str(moved))
    moved.write_text('variant = "standard"')
    window.shows("pf1: Standard")


def test_the_downloads_example_config_hides_nothing(cli, tmp_path):
    """The user's own applies, until the example is given a setting."""
    (tmp_path / "Start Gambeson.cmd").touch()
    (tmp_path / "config.toml").write_bytes((ROOT / "config.toml").read_bytes())
    cli("pair")
    next(cli.home.rglob("token")).with_name("config.toml").write_text('variant = "components"')
    knight = save(tmp_path / "knight.json", case("knight"))
    assert cli("show", knight, "--json").rows[0]["variant"] == "components"
    (tmp_path / "config.toml").write_text('variant = "dodge-parry"')
    assert cli("show", knight, "--json").rows[0]["variant"] == "dodge-parry"
