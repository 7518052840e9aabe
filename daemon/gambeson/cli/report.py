"""The `report` command, which writes the comparison page."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.assessment import Assessment
from gambeson.cli import options
from gambeson.cli.sides import SidesInFiles, Wanted
from gambeson.cli.terminal import print_message, print_problem
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor
from gambeson.files.saving import require_room, save_own

Row = TypeVar("Row")


@click.command(cls=options.TakesAgainst)
@options.paths
@options.sides
@options.rules
@options.include
@options.plain
@click.option(
    "--out", type=options.PATH, default="report.html", metavar="FILE", help="The page to write."
)
def report(
    paths: Sequence[Path],
    actor: Sequence[str],
    against: Sequence[Path],
    against_actor: Sequence[str],
    settings: Settings,
    include: Sequence[str],
    plain: bool,
    out: Path,
) -> None:
    """A web page that shows whom each variant helps and hurts.

    The page is one file and works offline. It compares the built-in variants, your own, and those
    that you name; --variant chooses the one that it opens on. With --against, it starts with the
    verdict on the fight.
    """
    from gambeson.analysis.report.building import build
    from gambeson.analysis.report.page import objection

    if os.path.isdir(out):  # noqa: PTH112  # Path.is_dir may raise.
        raise ConfigError(f"--out {out} is not a file; give a name such as report.html")
    require_room(out, objection)
    if against_actor and not against:
        raise click.UsageError("--against-actor needs --against PATH")
    wanted = Wanted(paths, actor), Wanted(against, against_actor)
    sides = SidesInFiles(*wanted, for_comparing(settings))
    if page := build(
        settings,
        _ForThePage(sides),
        is_plain=plain,
        included=include,
        warn=partial(print_problem, "warning"),
    ):
        try:
            save_own(out, page, objection)
        except OSError as error:
            raise ConfigError(f"--out {out}: {error.strerror}") from None
        print_message(f"Wrote {out}. Open it in a web browser.")
    sides.finish()


@dataclass
class _ForThePage:
    """The actors in files, as the report's `Sides`."""

    files: SidesInFiles
    is_one_fight: bool = False

    @property
    def has_opponents(self) -> bool:
        return bool(self.files.against.paths)

    @property
    def failed(self) -> list[str]:
        return self.files.failed

    @property
    def skipped(self) -> list[str]:
        return self.files.skipped

    def party(self, present: Callable[[Assessment, str], Row]) -> Iterable[tuple[Row, int]]:
        return self.files.read_party(partial(_present, present))

    def opponents(self, present: Callable[[Assessment, str], Row]) -> Iterable[tuple[Row, int]]:
        return self.files.read_opponents(partial(_present, present))


def _present(present: Callable[[Assessment, str], Row], assessed: AssessedActor) -> Row:
    return present(assessed.assessment, assessed.path.name)
