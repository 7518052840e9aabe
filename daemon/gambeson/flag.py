"""Compares a stored `flags.gambeson.derived` with a fresh result."""

from dataclasses import asdict, fields
from typing import Any, TypedDict

import msgspec

from gambeson.assessment import Assessment
from gambeson.decoding import value_at, without_nulls
from gambeson.errors import NewerFormatError
from gambeson.model.derived import FORMAT, Derived
from gambeson.variants.standard import LABELS

_CARD_LABELS = {
    "normal": "To hit",
    "touch": "To touch",
    "flat_footed": "To hit flat-footed",
    "maneuver": "Against maneuvers",
    "maneuver_flat_footed": "Flat-footed against maneuvers",
    "reduction": "Reduction",
}
# `values` is compared key by key, and only a live world has the other two.
_NOT_COMPARED = ("values", "seen", "at_the_table")


class Difference(TypedDict):
    """One value that differs between the stored flag and the fresh result."""

    key: str
    old: Any
    new: Any


def to_flag(assessment: Assessment) -> dict[str, Any]:
    """Returns the result as the plain data that is stored."""
    flag: dict[str, Any] = without_nulls(msgspec.to_builtins(assessment.derived()))
    flag["values"] = assessment.defenses.values  # Nulls stay here, so scripts find every key.
    return flag


def refuse_newer(stored: Any) -> None:
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise NewerFormatError(
            f"its flag has format {version}, from a newer Gambeson, so it is left alone; "
            "update Gambeson to use it"
        )


def changes(assessment: Assessment) -> list[Difference]:
    """Returns how the fresh result differs. The list is empty exactly when the flag is current."""
    stored = assessment.document.stored_result
    refuse_newer(stored)
    stored = stored if isinstance(stored, dict) else {}
    old, new = without_nulls(stored.get("values")), assessment.defenses.values
    old = old if isinstance(old, dict) else {}
    differences: list[Difference] = [
        {"key": key, "old": old.get(key), "new": new.get(key)}
        for key in new | old
        if old.get(key) != new.get(key)
    ]
    variant = assessment.defenses.variant.name
    if stored and stored.get("variant") != variant:
        differences.insert(0, Difference(key="variant", old=stored.get("variant"), new=variant))
    return differences or _changes_behind_values(stored, assessment.derived())


def _changes_behind_values(stored: dict[str, Any], fresh: Derived) -> list[Difference]:
    """Compares the rest of the flag, as a breakdown may change while its numbers stay."""
    differences = []
    for field in fields(Derived):
        old, new = stored.get(field.name), getattr(fresh, field.name)
        if field.name not in _NOT_COMPARED and not _is_same(old, new, field.type):
            # An own variant may have a value of the same name.
            key = f"derived.{field.name}" if field.name in fresh.values else field.name
            differences.append(Difference(key=key, old=old, new=msgspec.to_builtins(new)))
    return differences


def _is_same(stored: Any, fresh: object, fresh_type: Any) -> bool:
    try:
        return bool(msgspec.convert(stored, fresh_type) == fresh)
    except msgspec.ValidationError:
        return False


def changed_figures(assessment: Assessment) -> dict[str, tuple[Any, Any]]:
    """Returns the old and new value, by label, of each of the sheet's figures that has changed.

    If none has, it returns those of the attack card, which would otherwise only repeat them.
    """
    stored = assessment.document.stored_result

    def compare(part: str, fresh: dict[str, Any], labels: dict[str, str]) -> dict[str, Any]:
        figures = ((key, value_at(stored, f"{part}.{key}"), new) for key, new in fresh.items())
        return {labels[key]: (old, new) for key, old, new in figures if old not in (None, new)}

    on_sheet = compare("standard", assessment.standard, LABELS)
    return on_sheet or compare("card", asdict(assessment.defenses.card()), _CARD_LABELS)


def describe(assessment: Assessment, differences: list[Difference]) -> str:
    """Returns what is new, in a few words for a log."""
    defenses = assessment.defenses
    old = {change["key"]: change["old"] for change in differences}
    if assessment.document.stored_result is None or "variant" in old:
        columns = defenses.variant.columns or {"ac": "AC"}
        values = [(title, defenses.values[key]) for key, title in columns.items()]
        numbers = (f"{title} {value}" for title, value in values if value is not None)
        return f"{defenses.variant.name}: {', '.join(numbers)}"
    changed = [
        f"{entry.label} {old[entry.key]} -> {entry.value}".replace("None", "none")
        for entry in defenses.entries
        if entry.key in old and not isinstance(old[entry.key], list)
    ]
    if not changed:
        figures = changed_figures(assessment)
        changed = [f"{label} {was} -> {now}" for label, (was, now) in figures.items()]
    return ", ".join(changed) or ("the breakdown" if differences else "none")
