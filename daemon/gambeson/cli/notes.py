"""`show` in the forms that go into a GM's notes: a stat line, and a table for Excel."""

import csv
import io
import re
from itertools import pairwise
from typing import Any

from gambeson.cli.terminal import shown
from gambeson.cli.views import Note
from gambeson.escaping import printable
from gambeson.files.processing import AssessedActor
from gambeson.variants.standard import LABELS

_HEAD = ("name", "path", "system", "variant")
_FIXED_COLUMNS = frozenset({*_HEAD, *(f"standard_{key}" for key in LABELS)})
# Excel would run these as a formula, or make a number, a date or a truth value of them.
_NOT_TEXT = re.compile(
    r"\s*(?:[-=+@#]|[\d\s.,:/%$\u20ac\u00a3()e-]+(?:[ap]m?)?$|(?:true|false)$"
    r"|[\d\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d[\d\s,./-]*$"
    r"|\d+[\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*$)",
    re.IGNORECASE,
)


def stat_line(assessed: AssessedActor) -> Note:
    """Plain numbers are joined by commas, and all else by semicolons, as in a stat block."""
    figures = assessed.assessment.defenses.figures()
    line = f"{figures[0].label} {figures[0].text}"
    for before, (label, text) in ((a.text, (b.label, b.text)) for a, b in pairwise(figures)):
        line += ", " if (before + text).replace("-", "").isdecimal() else "; "
        line += f"{label.lower() if label[1:].islower() else label} {text}"
    name = assessed.assessment.document.title
    return Note(name, printable(f"{name}: {line}"))


def csv_row(assessed: AssessedActor) -> Note:
    assessment = assessed.assessment
    name, defenses = assessment.document.title, assessment.defenses
    head = (name, str(assessed.path), assessment.creature.system, defenses.variant.name)
    row = {
        **dict(zip(_HEAD, head, strict=True)),
        **{f"standard_{key}": value for key, value in assessment.standard.items()},
        **{_column(key): value for key, value in defenses.values.items()},
    }
    return Note(name, {key: _cell(value) for key, value in row.items()})


def _column(key: str) -> str:
    """An own value may be named like a fixed column. No key has a dot, so this heading is free."""
    return f"values.{key}" if key.lower() in _FIXED_COLUMNS else key


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def objection(existing: bytes) -> str | None:
    """A table may since have been edited in Excel, and nothing tells, so none is replaced."""
    return "exists, so it is left alone; delete it, or choose another name"


def _cell(value: object) -> object:
    if isinstance(value, int | float) or value is None:
        return value
    text = printable(shown(value)) if value else ""
    return f"'{text}" if _NOT_TEXT.match(text) else text
