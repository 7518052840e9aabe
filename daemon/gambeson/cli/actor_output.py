"""Formats one actor for `show`, `diff`, `explain` and `check`, in the worker that read it."""

import json
import sys
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from gambeson import flag
from gambeson.cli.terminal import (
    display_width,
    fitted,
    format_value,
    print_lines,
    styled,
    width,
    wrapped,
)
from gambeson.escaping import printable
from gambeson.files.processing import AssessedActor
from gambeson.model.derived import Entry
from gambeson.variants.standard import LABELS, STANDARD_RULES

_SHORT_LABELS = LABELS | {"flat_footed": "Flat", "aac": "AAC"}
_LABEL_WIDTH = 15


class ActorOutput(NamedTuple):
    """One actor as a command shows it. `--actor` picks among these by their names."""

    name: str
    content: Any


def print_outputs(outputs: Iterable[ActorOutput]) -> None:
    """Prints contents that are one line each, or lists of lines that may be styled."""
    for _, content in outputs:
        if isinstance(content, str):
            sys.stdout.write(f"{content}\n")
        else:
            print_lines(content)


def show_json(assessed: AssessedActor, **more_fields: object) -> ActorOutput:
    """Returns a line of JSON in pure ASCII, which no console or PowerShell pipe can damage."""
    assessment = assessed.assessment
    fields = {
        "path": str(assessed.path),
        "id": assessment.document.id,
        "name": assessment.document.title,
        "system": assessment.creature.system,
        "variant": assessment.defenses.variant.name,
        "standard": assessment.standard,
        "values": assessment.defenses.values,
        "warnings": assessment.warnings,
    }
    return ActorOutput(assessment.document.title, json.dumps(fields | more_fields))


def diff_json(assessed: AssessedActor) -> ActorOutput:
    return show_json(assessed, changes=assessed.changes)


def explain_json(assessed: AssessedActor) -> ActorOutput:
    derived = assessed.assessment.derived()
    notes = derived.notes + (derived.gm_notes or [])
    return show_json(assessed, breakdown=msgspec.to_builtins(derived.breakdown), notes=notes)


def stat_line(assessed: AssessedActor) -> ActorOutput:
    """Plain numbers are joined by commas, and all else by semicolons, as in a stat block."""
    name, figures = assessed.assessment.document.title, assessed.assessment.defenses.figures()
    line = f"{name}: {figures[0].label} {figures[0].text}"
    for previous, figure in pairwise(figures):
        line += ", " if (previous.text + figure.text).replace("-", "").isdecimal() else "; "
        label = figure.label.lower() if figure.label[1:].islower() else figure.label
        line += f"{label} {figure.text}"
    return ActorOutput(name, printable(line))


def table_row(assessed: AssessedActor) -> ActorOutput:
    """Returns the groups of columns that the actor's table needs, and its cells."""
    standard, defenses = assessed.assessment.standard, assessed.assessment.defenses
    groups = [("standard", tuple(_SHORT_LABELS[key] for key in standard))]
    if defenses.variant.columns:
        groups.append((defenses.variant.name, tuple(defenses.variant.columns.values())))
    values = [*standard.values(), *(defenses.values[key] for key in defenses.variant.columns)]
    name = assessed.assessment.document.title
    return ActorOutput(name, (tuple(groups), [name, *map(format_value, values)]))


def _heading(assessed: AssessedActor) -> str:
    name = fitted(assessed.assessment.document.title, width() - 30)
    path = fitted(str(assessed.path), width() - display_width(name) - 2, keep_end=True)
    return f"{styled(name, bold=True)}  {styled(path, dim=True)}"


def _standard_lines(assessed: AssessedActor, arrows: Mapping[str, str] = {}) -> list[str]:
    numbers = [
        f"{LABELS[key]} {arrows.get(LABELS[key], '')}{format_value(number)}"
        for key, number in assessed.assessment.standard.items()
    ]
    return _labelled("standard", numbers)


def _labelled(label: str, parts: Iterable[str]) -> list[str]:
    return wrapped(f"  {label}".ljust(_LABEL_WIDTH), parts, ", ")


def _bullets(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrapped("  - ", text.split())]


def diff_text(assessed: AssessedActor) -> ActorOutput:
    """Returns the standard numbers, what is stored, and the variant's, each as `old -> new`."""
    document, defenses = assessed.assessment.document, assessed.assessment.defenses
    labels = {entry.key: entry.label for entry in defenses.entries}
    old = {change["key"]: change["old"] for change in assessed.changes}
    is_comparable = document.stored_result is not None and "variant" not in old
    values = []
    for key, value in defenses.values.items():
        arrow = f"{format_value(old[key])} -> " if key in old and is_comparable else ""
        if arrow or value not in (None, []):
            values.append(f"{labels.get(key, key.capitalize())} {arrow}{format_value(value)}")

    moved = flag.changed_figures(assessed.assessment)
    arrows = {label: f"{format_value(was)} -> " for label, (was, _) in moved.items()}
    lines = [_heading(assessed), *_standard_lines(assessed, arrows)]
    if document.stored_result is None:
        lines += _labelled("stored", ["nothing yet"])
    elif "variant" in old:
        stored = {key.replace("_", " "): was for key, was in old.items() if was is not None}
        lines += _labelled("stored", (f"{key} {format_value(was)}" for key, was in stored.items()))
    elif not old:
        lines.append("  stored".ljust(_LABEL_WIDTH) + styled("current", fg="green"))
    elif old.keys().isdisjoint(defenses.values):
        outdated = [f"{key} {arrows[key]}{format_value(new)}" for key, (_, new) in moved.items()]
        lines += _labelled("stored", outdated or ["the same numbers, with an outdated breakdown"])
    return ActorOutput(document.title, [*lines, *_labelled(defenses.variant.name, values), ""])


def check_text(assessed: AssessedActor) -> ActorOutput:
    name = assessed.assessment.document.title
    reasons = (warning.removeprefix(f"{name}: ") for warning in assessed.assessment.warnings)
    return ActorOutput(name, [_heading(assessed), *_bullets(reasons), ""])


def explain_text(assessed: AssessedActor) -> ActorOutput:
    assessment, variant = assessed.assessment, assessed.assessment.defenses.variant
    lines = [_heading(assessed)]
    if variant is not STANDARD_RULES:
        lines += _standard_lines(assessed)
    lines += ["", f"Under {variant.name}. A number in [brackets] does not count."]
    for entry in assessment.breakdown:
        lines += ["", *_entry_lines(entry)]
    notes = assessment.notes + assessment.gm_notes
    for heading, texts in (("Notes", notes), ("Warnings", assessment.warnings)):
        if texts:
            lines += ["", styled(heading, bold=True), *_bullets(texts)]
    return ActorOutput(assessment.document.title, [*lines, ""])


def _entry_lines(entry: Entry) -> list[str]:
    total = wrapped(f"{entry.label}: ", format_value(entry.value).split())
    lines = [styled(line, bold=True) for line in total]
    if entry.note:
        lines += wrapped(" " * 8, entry.note.split())
    for line in entry.lines:
        kind = f" ({line.type})" if line.type and line.type != line.label.lower() else ""
        lines += wrapped(f"{line.value:+6g}  ", (line.label + kind).split())
    for ignored in entry.ignored:
        text = f"{ignored.label}: {ignored.reason}"
        lead = f"[{ignored.value:+g}]".rjust(7) + " "
        lines += [styled(line, dim=True) for line in wrapped(lead, text.split())]
    return lines
