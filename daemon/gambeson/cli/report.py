"""The `report` command, which writes the comparison page."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.assessment import Assessment
from gambeson.cli import options
from gambeson.cli.batch_run import Run
from gambeson.cli.terminal import print_message, print_problem
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.files.saving import require_room, save_own

Row = TypeVar("Row")


@click.command(cls=options.TakesAgainst)
@options.paths
@options.against
@options.rules
@options.plain
@click.option(
    "--out", type=options.PATH, default="report.html", metavar="FILE", help="The page to write."
)
def report(
    paths: Sequence[Path], against: Sequence[Path], settings: Settings, plain: bool, out: Path
) -> None:
    """A web page that shows whom each variant helps and hurts.

    The page is one file and works offline. It compares every variant that fits; --variant chooses
    the one that it opens on. With --against, it starts with what the two sides do to each other.
    """
    from gambeson.analysis.report.building import build
    from gambeson.analysis.report.page import objection

    if os.path.isdir(out):  # noqa: PTH112  # Path.is_dir may raise.
        raise ConfigError(f"--out {out} is not a file; give a name such as report.html")
    require_room(out, objection)
    runs: list[Run] = []
    sides = [_SideInFiles(side, for_comparing(settings), runs) for side in (paths, against) if side]
    if page := build(settings, *sides, is_plain=plain, warn=partial(print_problem, "warning")):
        try:
            save_own(out, page, objection)
        except OSError as error:
            raise ConfigError(f"--out {out}: {error.strerror}") from None
        print_message(f"Wrote {out}. Open it in a web browser.")
    # Finishing a run that failed ends the command, so such a run goes last.
    for run in sorted(runs, key=lambda run: run.counts["failed"] > 0 or not run.counts["read"]):
        run.finish()


@dataclass
class _SideInFiles:
    """The actors under some paths, as a `Side` of the report. Reading adds its run to `runs`."""

    paths: Sequence[Path]
    settings: Settings
    runs: list[Run]
    failed: int = 0
    skipped: list[str] = field(default_factory=list)

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        instructions = Instructions(self.settings, "read", partial(_present, present))
        run = Run(self.paths, instructions, after=self.runs[-1] if self.runs else None)
        self.runs.append(run)
        rows = list(run.rows())
        self.failed = run.counts["failed"]
        self.skipped = [f"{Path(result.path).name}: {result.message}" for result in run.missed]
        return rows


def _present(present: Callable[[Assessment, str], Row], assessed: AssessedActor) -> Row:
    return present(assessed.assessment, assessed.path.name)
