"""The window of `start`: how things stand now, drawn afresh when that changes."""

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
from gambeson.cli.serve import how_to_connect
from gambeson.cli.terminal import fitted, say, styled, width
from gambeson.config.toml_file import is_in_the_download, user_folder
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.server import pairing
from gambeson.server.status import Status

INTERVAL = 0.25
_MOST_CONCERNS = 6
_LONGEST_CONCERN = 400


class Module(NamedTuple):
    """What became of the module at this start."""

    state: str
    steps: Sequence[str] = ()
    """What the GM must do to get it into Foundry."""
    concerns: Sequence[str] = ()


class Window:
    """Only ever on a terminal, because it may hold the token."""

    def __init__(
        self,
        status: Callable[[], Status],
        module: Module,
        log: Path,
        moved: str | None,
        *,
        dry_run: bool,
    ) -> None:
        self._status = status
        self._module = module
        self._log = log
        self._moved = moved
        self._dry_run = dry_run
        self._had_paired = False
        self._times_asked = 0
        self._frames: SimpleQueue[list[str]] = SimpleQueue()

    async def run(self) -> None:
        # On Windows, output waits for as long as text is selected, and the bridge must not.
        for job in (self._draw, self._hear_enter):
            threading.Thread(target=job, daemon=True).start()
        shown = None
        while True:
            lines = list(self._lines(self._status()))
            if (frame := (lines, self._times_asked, shutil.get_terminal_size())) != shown:
                self._frames.put(lines)
                shown = frame
            await asyncio.sleep(INTERVAL)

    def _draw(self) -> None:
        while lines := self._frames.get():
            if self._frames.empty():
                click.clear()
                say(lines)

    def _hear_enter(self) -> None:
        # Unbuffered, because Python cannot exit while a thread holds the buffer's lock.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as keyboard:
            while keyboard.isatty() and keyboard.readline():
                self._times_asked += 1

    def _lines(self, status: Status) -> Iterator[str]:
        settings, concerns = status.settings, [*self._module.concerns]
        yield styled(
            f"Gambeson {__version__} is running. Keep this window open while you play.", bold=True
        )
        yield from ["Dry run: nothing is written."] * self._dry_run
        yield ""
        worlds = [f"{each.id} ({each.system}): {status.rules_of(each)}" for each in status.worlds]
        yield from _section("Worlds", worlds or ["None is connected. Open yours as its GM."])
        yield from _section("Rules", [] if worlds else [status.usual_rules])
        yield from _section("Watching", [str(folder) for folder in settings.config.watch])
        yield from _section("Module", [self._module.state])
        yield from _section("Config", [str(settings.source.absolute())] if settings.source else [])
        yield from _section(
            "", textwrap.wrap(self._moved or "", width() - 10, break_long_words=False)
        )
        yield from _section("Log", [str(self._log)])
        yield ""
        if settings.source and is_in_the_download(settings.source):
            concerns.append(f"A new download will not have your config. Move it to {user_folder()}")
        try:
            token = pairing.current_token() if self._shows_token() else None
        except ConfigError as error:
            token, concerns = None, [str(error), *concerns]
        yield from _concerns([*concerns, *status.concerns])
        yield ""
        if token:
            yield from how_to_connect(settings.config, self._module.steps, token)
            yield ""
        yield styled("Enter shows or hides how to pair a browser. Ctrl-C stops Gambeson.", dim=True)

    def _shows_token(self) -> bool:
        """Until a browser has paired. Enter turns that around."""
        has_paired = pairing.has_paired()
        if has_paired != self._had_paired:
            self._had_paired, self._times_asked = has_paired, 0
        is_turned = self._times_asked % 2 == 1
        return has_paired == is_turned


def _section(title: str, lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield printable(f"{'' if number else title:<10}{line}")


def _concerns(concerns: list[str]) -> Iterator[str]:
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
