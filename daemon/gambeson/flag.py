"""Compares a stored `flags.gambeson.derived` with a fresh result."""

from dataclasses import fields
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


class Change(TypedDict):
    key: str
    old: Any
    new: Any


def to_flag(assessment: Assessment) -> dict[str, Any]:
    flag: dict[str, Any] = without_nulls(msgspec.to_builtins(assessment.derived()))
    flag["values"] = assessment.defenses.values  # Scripts find every key of the variant here.
    return flag


def refuse_newer(stored: Any) -> None:
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise NewerFormatError(
            f"its flag has format {version}, from a newer Gambeson, so it is left alone; "
            "update Gambeson to use it"
        )


def changes(assessment: Assessment) -> list[Change]:
    """Empty exactly when the stored flag is current. What only a live world has is left out."""
    stored = assessment.document.stored_result
    refuse_newer(stored)
    stored = stored if isinstance(stored, dict) else {}
    old, new = without_nulls(stored.get("values")), assessment.defenses.values
    old = old if isinstance(old, dict) else {}
    found = [
        Change(key=key, old=old.get(key), new=new.get(key))
        for key in new | old
        if old.get(key) != new.get(key)
    ]
    variant = assessment.defenses.variant.name
    if stored and stored.get("variant") != variant:
        found.insert(0, Change(key="variant", old=stored.get("variant"), new=variant))
    return found or _explanation_changes(stored, assessment.derived())


def _explanation_changes(stored: dict[str, Any], fresh: Derived) -> list[Change]:
    """The numbers may be the same while the lines behind them are not."""
    found = []
    for part in fields(Derived):
        old, new = stored.get(part.name), getattr(fresh, part.name)
        if part.name not in ("seen", "at_the_table", "values") and not _is_same(
            old, new, part.type
        ):
            # An own variant may have a value of the same name.
            key = f"derived.{part.name}" if part.name in fresh.values else part.name
            found.append(Change(key=key, old=old, new=msgspec.to_builtins(new)))
    return found


def _is_same(stored: Any, fresh: object, kind: Any) -> bool:
    try:
        return bool(msgspec.convert(stored, kind) == fresh)
    except msgspec.ValidationError:
        return False


def moved(assessment: Assessment) -> dict[str, tuple[Any, Any]]:
    """The sheet's and the card's figures that differ from the stored ones, old and new."""
    stored = assessment.document.stored_result
    found = {}
    for part, fresh, labels in (
        ("standard", assessment.standard, LABELS),
        ("card", msgspec.to_builtins(assessment.defenses.card()), _CARD_LABELS),
    ):
        for key, new in fresh.items():
            old = value_at(stored, f"{part}.{key}")
            if old is not None and old != new:
                found[labels[key]] = old, new
        if found:  # The card would only repeat them.
            break
    return found


def describe(assessment: Assessment, found: list[Change]) -> str:
    """What is new, in a few words for a log."""
    defenses = assessment.defenses
    old = {change["key"]: change["old"] for change in found}
    if assessment.document.stored_result is None or "variant" in old:
        main = defenses.variant.columns or {"ac": "AC"}
        values = [(title, defenses.values[key]) for key, title in main.items()]
        numbers = (f"{title} {value}" for title, value in values if value is not None)
        return f"{defenses.variant.name}: {', '.join(numbers)}"
    changed = [
        f"{entry.label} {old[entry.key]} -> {entry.value}".replace("None", "none")
        for entry in defenses.entries
        if entry.key in old and not isinstance(old[entry.key], list)
    ]
    changed = changed or [f"{label} {a} -> {b}" for label, (a, b) in moved(assessment).items()]
    return ", ".join(changed) or ("the breakdown" if found else "none")
