"""Writes `show --format csv`: a table that Excel opens without changing any value."""

import csv
import io
import re
import sys
from pathlib import Path
from typing import Any

from gambeson.cli.terminal import format_value, print_message
from gambeson.escaping import printable
from gambeson.files.processing import AssessedActor
from gambeson.files.saving import save_own
from gambeson.variants.standard import LABELS

_FIRST_COLUMNS = ("name", "path", "system", "variant")
_FIXED_COLUMNS = frozenset({*_FIRST_COLUMNS, *(f"standard_{key}" for key in LABELS)})
# Excel would run these as a formula, or make a number, a date or a truth value of them.
_NOT_TEXT = re.compile(
    r"\s*(?:[-=+@#]|[\d\s.,:/%$\u20ac\u00a3()e-]+(?:[ap]m?)?$|(?:true|false)$"
    r"|[\d\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d[\d\s,./-]*$"
    r"|\d+[\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*$)",
    re.IGNORECASE,
)


def csv_row(assessed: AssessedActor) -> dict[str, object]:
    assessment = assessed.assessment
    name, defenses = assessment.document.title, assessment.defenses
    first = (name, str(assessed.path), assessment.creature.system, defenses.variant.name)
    row = {
        **dict(zip(_FIRST_COLUMNS, first, strict=True)),
        **{f"standard_{key}": value for key, value in assessment.standard.items()},
        **{_column_title(key): value for key, value in defenses.values.items()},
    }
    return {key: _cell(value) for key, value in row.items()}


def _column_title(key: str) -> str:
    """An own value may be named like a fixed column. No key has a dot, so this heading is free."""
    return f"values.{key}" if key.lower() in _FIXED_COLUMNS else key


def write_csv(rows: list[dict[str, Any]], out: Path | None) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    content = text.getvalue().encode("utf-8-sig")  # Excel knows UTF-8 by the byte order mark.
    if out:
        # An earlier table may have been edited in Excel, and nothing tells, so none is replaced.
        refusal = "exists, so it is left alone; delete it, or choose another name"
        save_own(out, content, lambda _: refusal)
        print_message(f"Wrote {out}.")
    else:
        sys.stdout.buffer.write(content)


def _cell(value: object) -> object:
    if isinstance(value, int | float) or value is None:
        return value
    text = printable(format_value(value)) if value else ""
    return f"'{text}" if _NOT_TEXT.match(text) else text
