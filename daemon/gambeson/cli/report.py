"""The report command."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import tell
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.files.saving import require_room, save_own
from gambeson.settings import Settings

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
    from gambeson.report.page import objection, render
    from gambeson.report.weapons import weapons_for

    weapons = weapons_for(settings.config.attacks)
    if os.path.isdir(out):  # noqa: PTH112  # Path.is_dir raises where this says no.
        raise ConfigError(f"--out {out} is not a file; give a name such as report.html")
    require_room(out, objection)
    run = Run(paths, Instructions(settings, "read", partial(_profile, weapons, settings)))
    if profiles := [result.row for result in run]:
        skipped = [f"{Path(each.path).name}: {each.message}" for each in run.missed]
        page = render(
            profiles, weapons, settings.variants, failed=run.counts["failed"], skipped=skipped
        )
        try:
            save_own(out, page, objection)
        except OSError as error:
            raise ConfigError(f"--out {out}: {error.strerror}") from None
        tell(f"Wrote {out}. Open it in a web browser.")
    run.finish()


def _profile(weapons: "tuple[Weapon, ...]", settings: Settings, found: AssessedActor) -> "Profile":
    from gambeson.report.profile import profile

    return profile(found.assessment, found.path.name, weapons, settings.variants.values())
