"""The `check` command, which says what on the actors' sheets needs a look, and what to do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from gambeson.cli import options
from gambeson.cli.actor_output import bullets, heading_of, show_json
from gambeson.cli.batch_run import Run, print_counts
from gambeson.cli.terminal import hanging, print_lines, print_rows, styled, wrapped
from gambeson.config.settings import Settings
from gambeson.errors import ActorError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.model.combat_stats import SheetFix

_HOW_TO_FIX = (
    "pf1 rolls these attacks otherwise than their stat block prints them. Encounters go by the "
    "printed line. To correct a sheet, open the item and its action, and set the fields as listed. "
    "To keep figures of your own, delete the printed line from its attack notes."
)


class _Findings(NamedTuple):
    name: str
    row: str | list[str]
    """The actor's line of JSON, or its warnings as text. It is empty if there is nothing to say."""
    fixes: list[SheetFix]


@click.command()
@options.paths
@options.rules
@options.actor
@options.as_json
def check(paths: Sequence[Path], settings: Settings, actor: str | None, as_json: bool) -> None:
    """Which actors deserve a look, why, and what to do."""
    present = _as_json if as_json else _as_text
    run = Run(paths, Instructions(settings, "read", present, only=actor), warn=False)
    # These are held back until the end, since so few lines would be no sign of progress.
    read: list[_Findings] = list(run.rows())
    listed = [each for each in read if each.row or each.fixes]
    print_rows(each.row for each in listed if each.row)
    if not as_json and any(each.fixes for each in listed):
        print_lines(_fixes_by_cause(listed))
    if read:
        noun = "actor" if len(read) == 1 else "actors"
        verb = "needs" if 1 in (len(listed), len(read)) else "need"
        print_counts(f"{len(listed)} of {len(read)} {noun} {verb} a look", run.counts)
    run.finish(quietly=True)


def _warnings_and_fixes(assessed: AssessedActor) -> tuple[list[str], list[SheetFix]]:
    assessment = assessed.assessment
    try:
        stats = assessment.combat_stats()
    except ActorError as error:  # Its defenses are sound, so it has not failed.
        problem = f"{assessment.document.title}: Its attacks cannot be worked out: {error}"
        return [*assessment.warnings, problem], []
    return assessment.warnings + stats.warnings, stats.fixes


def _as_json(assessed: AssessedActor) -> _Findings:
    name, (warnings, fixes) = assessed.assessment.document.title, _warnings_and_fixes(assessed)
    warnings += [f"{name}: {x.item}: {x.cause}. {'; '.join(x.steps)}" for x in fixes]
    row = show_json(assessed, warnings=warnings, fixes=[each._asdict() for each in fixes])
    return _Findings(name, row if warnings else "", fixes)


def _as_text(assessed: AssessedActor) -> _Findings:
    name, (warnings, fixes) = assessed.assessment.document.title, _warnings_and_fixes(assessed)
    reasons = bullets(warning.removeprefix(f"{name}: ") for warning in warnings)
    return _Findings(name, [heading_of(assessed), *reasons, ""] if warnings else [], fixes)


def _fixes_by_cause(actors: list[_Findings]) -> Iterator[str]:
    """Yields each cause once, the commonest first, with a line for each attack that has it."""
    by_cause: dict[str, list[tuple[str, SheetFix]]] = defaultdict(list)
    for actor in actors:
        for fix in actor.fixes:
            by_cause[fix.cause].append((actor.name, fix))
    causes = sorted(by_cause, key=lambda cause: -len(by_cause[cause]))
    counts = [f"{cause} ({len(by_cause[cause]):,})" for cause in causes]
    yield from wrapped("", _HOW_TO_FIX.split())
    for cause, heading in zip(causes, counts, strict=True):
        yield from ("", styled(heading, bold=True))
        for name, fix in by_cause[cause]:
            yield from hanging([f"{name}, {fix.item}", *fix.steps], " | ")
    if len(causes) > 1:  # The end of a long list is what stays on the screen.
        yield from ("", styled("Attacks by cause", bold=True), *bullets(counts))
    yield ""
