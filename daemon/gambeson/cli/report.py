"""The report command."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import tell
from gambeson.errors import ConfigError
from gambeson.files.discovery import form_of
from gambeson.files.processing import Found, Task
from gambeson.files.writing import write_copy
from gambeson.model.settings import Settings

if TYPE_CHECKING:
    from gambeson.report.profile import Profile
    from gambeson.report.weapons import Weapon


@click.command()
@options.paths
@options.rules
@click.option(
    "--out", type=options.PATH, default="report.html", metavar="FILE", help="The page to write."
)
def report(paths: tuple[Path, ...], settings: Settings, out: Path) -> None:
    """A web page that shows whom each variant helps and hurts.

    The page is one file and works offline. It compares every variant that fits; --variant chooses
    the one that it opens on.
    """
    from gambeson.report.page import render
    from gambeson.report.weapons import weapons_for

    weapons = weapons_for(settings.config.attacks)
    run = Run(paths, Task(settings, "read", partial(_profile, weapons)))
    if out.exists() and not out.is_file():
        raise ConfigError(f"--out {out} is not a file; give a name such as report.html")
    # An earlier report among the actors is no input, and may be replaced.
    inputs = [s.path for s in run.sources if s.is_database or form_of(s.path.name) != "other"]
    _require_apart(out, [*inputs, *filter(None, [settings.source])])
    results = list(run)
    _require_apart(out, {Path(result.path) for result in results}.difference(inputs))
    if results:
        page = render([result.row for result in results], weapons, failed=run.counts["failed"])
        try:
            write_copy(out, page)
        except OSError as error:
            raise ConfigError(f"--out {out}: {error.strerror}") from None
        tell(f"Wrote {out}. Open it in a web browser.")
    run.finish()


def _profile(weapons: "tuple[Weapon, ...]", found: Found) -> "Profile":
    from gambeson.report.profile import profile

    return profile(found.assessment, found.path.name, weapons)


def _require_apart(out: Path, inputs: Iterable[Path]) -> None:
    """The page may neither replace an input nor land inside a database's folder."""
    places = [place for place in (out, out.parent) if place.exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, places)):
            raise ConfigError(f"--out {out} would change {path}, an input; choose another name")
