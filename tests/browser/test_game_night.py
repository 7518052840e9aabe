"""From a fresh download to numbers on a sheet, with the launcher alone."""

import os
import re
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.table import Table, open_panel
from tests.support.actors import case
from tests.support.daemon import free_port, wait_for
from tests.support.download import OTHERS, WINDOWS, PythonServer, unpack, without_python
from tests.support.terminal import Terminal, needs_a_terminal

pytestmark = needs_a_terminal


def on_this_system(home, download, server, port):
    server.offer_link_to(sys.executable)
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return [download / OTHERS, "--port", port], without_python(home), home / usual


def under_wine(home, download, server, port):
    if "GAMBESON_WINE" not in os.environ or "WINEPREFIX" not in os.environ:
        pytest.skip("it needs `scripts/wine.py --run`")
    server.offer_windows_python(Path(os.environ["GAMBESON_WINE"], "python"))
    # Wine sets LOCALAPPDATA itself, so it can be moved only from inside.
    (home / "double-click.cmd").write_text(
        '@set "LOCALAPPDATA=%~dp0Local"\n'
        '@set "WIN_PD_OVERRIDE_LOCAL_APPDATA=%LOCALAPPDATA%"\n'
        f'@"{WINDOWS}" --port {port}\n',
        newline="\r\n",
    )
    env = {key: value for key, value in os.environ.items() if key not in ("WINEPATH", "PYTHONPATH")}
    env = {key: value for key, value in env.items() if not key.startswith("GAMBESON_")}
    return ["wine", "cmd", "/c", r"..\double-click.cmd"], env, home / "Local"


@pytest.mark.long
@pytest.mark.parametrize("computer", [on_this_system, under_wine])
def test_the_launcher_alone(browser, tmp_path, computer):
    """The page loads the module that it installed, and is paired with the token in its window."""
    home, port = tmp_path / "Soirée jeu", free_port()
    home.mkdir()
    download = unpack(home / "gambeson-main (1)")
    with ExitStack() as opened:
        server = opened.enter_context(closing(PythonServer(tmp_path / "site")))
        command, env, usual = computer(home, download, server, str(port))
        server.name_in(download)
        data = usual / "FoundryVTT" / "Data"
        (data / "worlds").mkdir(parents=True)
        window = opened.enter_context(closing(Terminal(command, cwd=download, env=env)))
        waits = re.compile("Ctrl-C stops|Press (Enter|any)")
        wait_for(lambda: waits.search(window.screen) or window.process.poll() is not None, 600)
        [token] = set(re.findall("[0-9a-f]{32}", window.shows("Paste this").rpartition("Paste")[2]))

        daemon = SimpleNamespace(port=port, token="")
        table = Table(browser, daemon, "pf1", module=data / "modules" / "gambeson")
        opened.enter_context(closing(table))
        knight = table.add_actor(case("knight"))
        gm = table.join()
        gm.get_by_label("Paste the pairing token").fill(token)
        expect(gm.locator(".window")).to_contain_text("Paired")
        expect(open_panel(gm, knight)).to_contain_text(re.compile(r"Defense\s*24"))
        window.shows("(pf1): Armor as DR")
        assert table.errors == []
