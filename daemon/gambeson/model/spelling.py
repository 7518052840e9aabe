"""Finds the word that a mistyped one was meant to be, for the hint in an error."""

from collections.abc import Iterable
from difflib import SequenceMatcher

_ALIKE = 0.75
_SAME_BUT_FOR_ITS_GROUP = 0.99
_LONGEST_WORD = 60


def nearest(typed: str, known: Iterable[str]) -> str | None:
    """Returns None unless a word is so near that it was surely meant."""
    word = typed[:_LONGEST_WORD].lower()
    likeness = {each: _likeness(word, each.lower()) for each in sorted(known)}
    alike = (each for each in likeness if likeness[each] >= _ALIKE)
    return max(alike, key=likeness.__getitem__, default=None)


def _likeness(typed: str, known: str) -> float:
    """What stands before a dot is compared by itself, or all names with it would look alike."""
    (group, _, word), (known_group, _, known_word) = typed.rpartition("."), known.rpartition(".")
    if group and _likeness(group, known_group) < _ALIKE:
        return 0
    if word == known_word:
        return 1 if group == known_group else _SAME_BUT_FOR_ITS_GROUP
    is_shuffled = sorted(word) == sorted(known_word)
    is_part = known_word in _words(word) or any(x.startswith(word) for x in _words(known_word))
    least = _ALIKE if is_shuffled or (is_part and len(word) > 3) else 0
    return max(least, SequenceMatcher(None, word, known_word).ratio())


def _words(name: str) -> list[str]:
    return name.replace("-", "_").split("_")
