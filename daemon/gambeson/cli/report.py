"""The report command."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.assessment import Assessment
from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import complain, tell
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.files.saving import require_room, save_own

Row = TypeVar("Row")


@click.command(cls=options.TakesAgainst)
@options.paths
@options.against
@options.rules
@click.option(
    "--out", type=options.PATH, default="report.html", metavar="FILE", help="The page to write."
)
def report(paths: Sequence[Path], against: Sequence[Path], settings: Settings, out: Path) -> None:
    """A web page that shows whom each variant helps and hurts.

    The page is one file and works offline. It compares every variant that fits; --variant chooses
    the one that it opens on. With --against, it starts with what the two sides do to each other.
    """
    from gambeson.analysis.report.building import build
    from gambeson.analysis.report.page import objection

    if os.path.isdir(out):  # noqa: PTH112  # Path.is_dir raises where this says no.
        raise ConfigError(f"--out {out} is not a file; give a name such as report.html")
    require_room(out, objection)
    sides = [_Files(each, for_comparing(settings)) for each in (paths, against) if each]
    if page := build(settings, *sides, warn=partial(complain, "warning")):
        try:
            save_own(out, page, objection)
        except OSError as error:
            raise ConfigError(f"--out {out}: {error.strerror}") from None
        tell(f"Wrote {out}. Open it in a web browser.")
    # A side that fails ends the command, so it goes last.
    for run in sorted((side.run for side in sides if side.run), key=_has_failed):
        run.finish()


class _Files:
    def __init__(self, paths: Sequence[Path], settings: Settings) -> None:
        self.run: Run | None = None
        self.failed = 0
        self.skipped: list[str] = []
        self._paths, self._settings = paths, settings

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        self.run = Run(self._paths, Instructions(self._settings, "read", partial(_row, present)))
        rows = [result.row for result in self.run]
        self.failed = self.run.counts["failed"]
        self.skipped = [f"{Path(each.path).name}: {each.message}" for each in self.run.missed]
        return rows


def _row(present: Callable[[Assessment, str], Row], found: AssessedActor) -> Row:
    return present(found.assessment, found.path.name)


def _has_failed(run: Run) -> bool:
    return bool(run.counts["failed"] or not run.counts["read"])
