"""The terminal window of `start`, which shows the status and is redrawn when that changes."""

import asyncio
import shutil
import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

import click

from gambeson import __version__
from gambeson.cli.serve import Daemon, how_to_connect
from gambeson.cli.terminal import fitted, print_lines, styled, width
from gambeson.config.toml_file import is_in_the_download, user_folder
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.server import pairing
from gambeson.server.status import Status

_REDRAW_INTERVAL = 0.25
_MOST_CONCERNS = 6
_LONGEST_CONCERN = 400


class ModuleStatus(NamedTuple):
    """The state of the Foundry module after this start has tried to install it."""

    state: str
    steps: Sequence[str] = ()
    """The steps that the GM must still take to get the module into Foundry."""
    concerns: Sequence[str] = ()


class Window:
    """Draws the status. It is used only on a terminal, because it may show the token."""

    def __init__(
        self, status: Callable[[], Status], daemon: Daemon, module: ModuleStatus, log: Path
    ) -> None:
        self._status = status
        self._daemon = daemon
        self._module = module
        self._log = log
        self._had_paired = False
        self._enter_presses = 0
        self._frames: SimpleQueue[list[str]] = SimpleQueue()

    async def run(self) -> None:
        # On Windows, output waits for as long as text is selected, and the bridge must not.
        for job in (self._draw, self._count_enter_presses):
            threading.Thread(target=job, daemon=True).start()
        shown = None
        while True:
            lines = list(self._lines(self._status()))
            if (frame := (lines, self._enter_presses, shutil.get_terminal_size())) != shown:
                self._frames.put(lines)
                shown = frame
            await asyncio.sleep(_REDRAW_INTERVAL)

    def _draw(self) -> None:
        while lines := self._frames.get():
            if self._frames.empty():
                click.clear()
                print_lines(lines)

    def _count_enter_presses(self) -> None:
        # This is unbuffered, because Python cannot exit while a thread holds the buffer's lock.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as keyboard:
            while keyboard.isatty() and keyboard.readline():
                self._enter_presses += 1

    def _lines(self, status: Status) -> Iterator[str]:
        settings, concerns = status.settings, [*self._module.concerns]
        heading = f"Gambeson {__version__} is running. Keep this window open while you play."
        yield styled(heading, bold=True)
        if self._daemon.dry_run:
            yield "Dry run: nothing is written."
        yield ""
        worlds = [f"{each.id} ({each.system}): {status.rules_of(each)}" for each in status.worlds]
        yield from _section("Worlds", worlds or ["None is connected. Open yours as its GM."])
        yield from _section("Rules", [] if worlds else [status.usual_rules])
        yield from _section("Watching", [str(folder) for folder in settings.config.watch])
        yield from _section("Module", [self._module.state])
        yield from _section("Config", [str(settings.source.absolute())] if settings.source else [])
        if message := self._daemon.move_message:
            yield from _section("", textwrap.wrap(message, width() - 10, break_long_words=False))
        yield from _section("Log", [str(self._log)])
        yield ""
        if settings.source and is_in_the_download(settings.source):
            concerns.append(f"A new download will not have your config. Move it to {user_folder()}")
        try:
            token = pairing.current_token() if self._shows_token() else None
        except ConfigError as error:
            token, concerns = None, [str(error), *concerns]
        yield from _concern_lines([*concerns, *status.concerns])
        yield ""
        if token:
            yield from how_to_connect(settings.config, self._module.steps, token)
            yield ""
        yield styled("Enter shows or hides how to pair a browser. Ctrl-C stops Gambeson.", dim=True)

    def _shows_token(self) -> bool:
        """The token shows until a browser has paired. Each press of Enter shows or hides it."""
        has_paired = pairing.has_paired()
        if has_paired != self._had_paired:
            self._had_paired, self._enter_presses = has_paired, 0
        is_toggled = self._enter_presses % 2 == 1
        return has_paired == is_toggled


def _section(title: str, lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield printable(f"{'' if number else title:<10}{line}")


def _concern_lines(concerns: list[str]) -> Iterator[str]:
    if not concerns:
        yield styled("Nothing needs a look.", fg="green")
        return
    yield styled("Needs a look:", fg="yellow", bold=True)
    for concern in concerns[:_MOST_CONCERNS]:
        yield from textwrap.wrap(
            fitted(concern, _LONGEST_CONCERN),
            width(),
            initial_indent="  - ",
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    if (more := len(concerns) - _MOST_CONCERNS) > 0:
        yield f"  and {more} more. Each actor's sheet shows its own."
