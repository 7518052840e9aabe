"""Compares a stored `flags.gambeson.derived` with a fresh result."""

from typing import Any, TypedDict

import msgspec

from gambeson.assessment import Assessment
from gambeson.errors import NewerFormatError
from gambeson.model.derived import FORMAT


class Change(TypedDict):
    key: str
    old: Any
    new: Any


def to_flag(assessment: Assessment) -> dict[str, Any]:
    flag: dict[str, Any] = _without_nulls(msgspec.to_builtins(assessment.derived()))
    flag["values"] = assessment.defender.values  # Scripts find every key of the variant here.
    return flag


def refuse_newer(stored: Any) -> None:
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise NewerFormatError(
            f"its flag has format {version}, from a newer Gambeson, so it is left alone; "
            "update Gambeson to use it"
        )


def changes(assessment: Assessment) -> list[Change]:
    """Empty exactly when the stored flag is current. `seen` is a live matter, and left out."""
    stored = assessment.document.stored_result
    refuse_newer(stored)
    stored = _without_nulls(stored) if isinstance(stored, dict) else {}
    old, new = stored.get("values"), assessment.defender.values
    old = old if isinstance(old, dict) else {}
    found = [
        Change(key=key, old=old.get(key), new=new.get(key))
        for key in new | old
        if old.get(key) != new.get(key)
    ]
    variant = assessment.defender.name
    if stored and stored.get("variant") != variant:
        found.insert(0, Change(key="variant", old=stored.get("variant"), new=variant))
    if found:
        return found
    # The numbers are the same, but their explanation may not be.
    fresh = to_flag(assessment)
    return [
        Change(key=key, old=stored.get(key), new=fresh.get(key))
        for key in fresh | stored
        if key not in ("seen", "values") and stored.get(key) != fresh.get(key)
    ]


def _without_nulls(value: Any, depth: int = 0) -> Any:
    if depth > 10:  # Deeper than any flag of ours, so it will differ anyway.
        return "..."
    if isinstance(value, dict):
        return {k: _without_nulls(v, depth + 1) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [_without_nulls(each, depth + 1) for each in value]
    return value


def describe(found: list[Change]) -> str:
    """The changes in one line, for a log."""
    return ", ".join(
        each["key"]
        if isinstance(each["new"] or each["old"], list | dict)
        else f"{each['key']} {'-' if each['old'] is None else each['old']} -> {each['new']}"
        for each in found
    )
