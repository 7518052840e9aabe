"""Matches the keys of values as people type them."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from gambeson.model.spelling import nearest

# One letter more makes another abbreviation, as with ac and acp.
_LONGEST_ABBREVIATION = 3
_ALIKE = 0.8


def plain(key: str) -> str:
    """Returns the key without case and underscores, neither of which tells two keys apart."""
    return key.lower().replace("_", "")


def matching(typed: str, keys: Iterable[str]) -> str | None:
    return next((key for key in keys if plain(key) == plain(typed)), None)


def nearly_matching(typed: str, keys: Iterable[str]) -> str | None:
    """Returns the key of which this looks like a misspelling, if any."""
    likeness = {key: _likeness(plain(typed), plain(key)) for key in keys}
    alike = (key for key in likeness if likeness[key] >= _ALIKE)
    return max(alike, key=likeness.__getitem__, default=None)


def advice(typed: str, known: Iterable[str], otherwise: str) -> str:
    """Suggests the known name that is nearest to the typed one, if any is near."""
    meant = nearest(typed, known)
    return f"did you mean {meant}?" if meant else otherwise


def _likeness(typed: str, key: str) -> float:
    if set(typed) == set(key):  # Letters or words are swapped or doubled, as in armor_dr.
        return 1
    return SequenceMatcher(None, typed, key).ratio() if len(key) > _LONGEST_ABBREVIATION else 0
