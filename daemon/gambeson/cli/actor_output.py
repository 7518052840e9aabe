"""Formats one actor for `show`, `diff` and `explain`, in the worker that read it."""

import json
from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise

import msgspec

from gambeson import flag
from gambeson.cli.terminal import display_width, fitted, format_value, styled, width, wrapped
from gambeson.escaping import printable
from gambeson.files.processing import AssessedActor
from gambeson.model.derived import Entry
from gambeson.variants.standard import LABELS, STANDARD_RULES

_SHORT_LABELS = LABELS | {"flat_footed": "Flat", "aac": "AAC"}
_LABEL_WIDTH = 15
_WIDEST_CELL = 24


def show_json(assessed: AssessedActor, **more_fields: object) -> str:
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
    return json.dumps(fields | more_fields)


def diff_json(assessed: AssessedActor) -> str:
    return show_json(assessed, changes=assessed.changes)


def explain_json(assessed: AssessedActor) -> str:
    derived = assessed.assessment.derived()
    notes = derived.notes + (derived.gm_notes or [])
    return show_json(assessed, breakdown=msgspec.to_builtins(derived.breakdown), notes=notes)


def stat_line(assessed: AssessedActor) -> str:
    """Plain numbers are joined by commas, and all else by semicolons, as in a stat block."""
    name, figures = assessed.assessment.document.title, assessed.assessment.defenses.figures()
    line = f"{name}: {figures[0].label} {figures[0].text}"
    for previous, figure in pairwise(figures):
        line += ", " if (previous.text + figure.text).replace("-", "").isdecimal() else "; "
        label = figure.label.lower() if figure.label[1:].islower() else figure.label
        line += f"{label} {figure.text}"
    return printable(line)


def table_row(assessed: AssessedActor) -> tuple[Hashable, list[str]]:
    """Returns the groups of columns that the actor's table needs, and its cells."""
    standard, defenses = assessed.assessment.standard, assessed.assessment.defenses
    groups = [("standard", tuple(_SHORT_LABELS[key] for key in standard))]
    columns = [(title, defenses.values[key]) for key, title in defenses.variant.columns.items()]
    for entry in (each for each in defenses.entries if each.varies):
        is_taken = entry.label in defenses.variant.columns.values()
        title = f"{entry.label} by hit" if is_taken else entry.label
        columns.append((title, fitted(str(entry.value), _WIDEST_CELL)))
    if columns:
        groups.append((defenses.variant.name, tuple(title for title, _ in columns)))
    values = [*standard.values(), *(value for _, value in columns)]
    return tuple(groups), [assessed.assessment.document.title, *map(format_value, values)]


def heading_of(assessed: AssessedActor) -> str:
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


def bullets(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrapped("  - ", text.split())]


def diff_text(assessed: AssessedActor) -> list[str]:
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
    lines = [heading_of(assessed), *_standard_lines(assessed, arrows)]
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
    return [*lines, *_labelled(defenses.variant.name, values), ""]


def explain_text(assessed: AssessedActor) -> list[str]:
    assessment, variant = assessed.assessment, assessed.assessment.defenses.variant
    lines = [heading_of(assessed)]
    if variant is not STANDARD_RULES:
        lines += _standard_lines(assessed)
    lines += ["", f"Under {variant.name}. A number in [brackets] does not count."]
    for entry in assessment.breakdown:
        lines += ["", *_entry_lines(entry)]
    notes = assessment.notes + assessment.gm_notes
    for heading, texts in (("Notes", notes), ("Warnings", assessment.warnings)):
        if texts:
            lines += ["", styled(heading, bold=True), *bullets(texts)]
    return [*lines, ""]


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
