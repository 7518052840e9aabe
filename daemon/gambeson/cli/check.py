"""check: the actors whose numbers deserve a look."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from gambeson.cli import options, views
from gambeson.cli.running import Run
from gambeson.cli.terminal import say, tell, wrapped
from gambeson.config.settings import Settings
from gambeson.files.processing import AssessedActor, Instructions


@click.command()
@options.paths
@options.rules
@options.as_json
def check(paths: Sequence[Path], settings: Settings, as_json: bool) -> None:
    """Which actors deserve a look, why, and what to do."""
    instructions = Instructions(settings, "read", views.show_json if as_json else _reasons)
    run = Run(paths, instructions, warn=False)
    # Held back until the end, as so few lines would be no sign of progress.
    listed = [result.row for result in run if result.warnings]
    for row in listed:
        if as_json:
            sys.stdout.write(f"{row.content}\n")
        else:
            say(row)
    counts = run.counts
    if actors := counts["read"]:
        tell(
            f"{len(listed)} of {actors} actor{'' if actors == 1 else 's'} "
            f"need{'s' if 1 in (len(listed), actors) else ''} a look, "
            f"{counts['skipped']} skipped, {counts['failed']} failed"
        )
    run.finish(quietly=True)


def _reasons(assessed: AssessedActor) -> list[str]:
    assessment = assessed.assessment
    reasons = (each.removeprefix(f"{assessment.document.title}: ") for each in assessment.warnings)
    lines = [line for reason in reasons for line in wrapped("  - ", reason.split())]
    return [views.title(assessed), *lines, ""]
