"""One actor as each command shows it. These run in the worker that read the actor."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from gambeson import flag
from gambeson.cli.terminal import cells, fitted, shown, styled, width, wrapped
from gambeson.files.processing import AssessedActor
from gambeson.model.derived import Entry
from gambeson.variants.standard import LABELS, STANDARD_RULES

_STANDARD_COLUMNS = {
    "ac": "AC",
    "touch": "Touch",
    "flat_footed": "Flat",
    "cmd": "CMD",
    "aac": "AAC",
}
_LEAD = 15


class TableRow(NamedTuple):
    name: str
    groups: tuple[tuple[str, tuple[str, ...]], ...]
    cells: list[str]


class Note(NamedTuple):
    name: str
    content: Any


class Explanation(NamedTuple):
    name: str
    lines: list[str]


def _fields(assessed: AssessedActor) -> dict[str, Any]:
    assessment = assessed.assessment
    return {
        "path": str(assessed.path),
        "id": assessment.document.id,
        "name": assessment.document.title,
        "system": assessment.creature.system,
        "variant": assessment.defenses.variant.name,
        "standard": assessment.standard,
        "values": assessment.defenses.values,
        "warnings": assessment.warnings,
    }


# JSON output is pure ASCII, which no console or PowerShell pipe can damage.
def show_json(assessed: AssessedActor) -> Note:
    return Note(assessed.assessment.document.title, json.dumps(_fields(assessed)))


def diff_json(assessed: AssessedActor) -> str:
    return json.dumps(_fields(assessed) | {"changes": assessed.changes})


def explain_json(assessed: AssessedActor) -> Explanation:
    derived = assessed.assessment.derived()
    more = {
        "breakdown": msgspec.to_builtins(derived.breakdown),
        "notes": derived.notes + (derived.gm_notes or []),
    }
    return Explanation(assessed.assessment.document.title, [json.dumps(_fields(assessed) | more)])


def table_row(assessed: AssessedActor) -> TableRow:
    standard, defenses = assessed.assessment.standard, assessed.assessment.defenses
    groups = [("standard", tuple(_STANDARD_COLUMNS[key] for key in standard))]
    if defenses.variant.columns:
        groups.append((defenses.variant.name, tuple(defenses.variant.columns.values())))
    values = [*standard.values(), *(defenses.values[key] for key in defenses.variant.columns)]
    name = assessed.assessment.document.title
    return TableRow(name, tuple(groups), [name, *map(shown, values)])


def title(assessed: AssessedActor) -> str:
    name = fitted(assessed.assessment.document.title, width() - 30)
    path = fitted(str(assessed.path), width() - cells(name) - 2, keep_end=True)
    return f"{styled(name, bold=True)}  {styled(path, dim=True)}"


def _standard(assessed: AssessedActor, before: Mapping[str, str] = {}) -> list[str]:
    numbers = [
        f"{LABELS[key]} {before.get(LABELS[key], '')}{shown(number)}"
        for key, number in assessed.assessment.standard.items()
    ]
    return wrapped("  standard".ljust(_LEAD), numbers, ", ")


def diff_text(assessed: AssessedActor) -> list[str]:
    defenses = assessed.assessment.defenses
    labels = {entry.key: entry.label for entry in defenses.entries}
    old = {change["key"]: change["old"] for change in assessed.changes}
    is_new = assessed.assessment.document.stored_result is None
    parts = []
    for key, value in defenses.values.items():
        was = f"{shown(old[key])} -> " if key in old and not is_new and "variant" not in old else ""
        if was or value not in (None, []):
            parts.append(f"{labels.get(key, key.capitalize())} {was}{shown(value)}")

    moved = flag.moved(assessed.assessment)
    arrows = {label: f"{shown(was)} -> " for label, (was, _) in moved.items()}
    lines = [title(assessed), *_standard(assessed, arrows)]
    lead = "  stored".ljust(_LEAD)
    if is_new:
        lines.append(f"{lead}nothing yet")
    elif "variant" in old:
        before = [
            f"{key.replace('_', ' ')} {shown(was)}" for key, was in old.items() if was is not None
        ]
        lines += wrapped(lead, before, ", ")
    elif not old:
        lines.append(lead + styled("current", fg="green"))
    elif old.keys().isdisjoint(defenses.values):
        outdated = [f"{label} {arrows[label]}{shown(new)}" for label, (_, new) in moved.items()]
        lines += wrapped(lead, outdated or ["the same numbers, with an outdated breakdown"], ", ")
    return [*lines, *wrapped(f"  {defenses.variant.name}".ljust(_LEAD), parts, ", "), ""]


def explain_text(assessed: AssessedActor) -> Explanation:
    assessment = assessed.assessment
    lines = [title(assessed)]
    if assessment.defenses.variant is not STANDARD_RULES:
        lines += _standard(assessed)
    lines += [
        "",
        f"Under {assessment.defenses.variant.name}. A number in [brackets] does not count.",
    ]
    for entry in assessment.breakdown:
        lines += _entry(entry)
    notes = assessment.notes + assessment.gm_notes
    for heading, texts in (("Notes", notes), ("Warnings", assessment.warnings)):
        if texts:
            lines += ["", styled(heading, bold=True)]
            lines += [line for text in texts for line in wrapped("  - ", text.split())]
    return Explanation(assessment.document.title, [*lines, ""])


def _entry(entry: Entry) -> list[str]:
    lines = [
        "",
        *(
            styled(line, bold=True)
            for line in wrapped(f"{entry.label}: ", shown(entry.value).split())
        ),
    ]
    if entry.note:
        lines += wrapped(" " * 8, entry.note.split())
    for line in entry.lines:
        kind = f" ({line.type})" if line.type and line.type != line.label.lower() else ""
        lines += wrapped(f"{line.value:+6g}  ", (line.label + kind).split())
    for lost in entry.ignored:
        text = f"{lost.label}: {lost.reason}"
        lead = f"[{lost.value:+g}]".rjust(7) + " "
        lines += [styled(line, dim=True) for line in wrapped(lead, text.split())]
    return lines
