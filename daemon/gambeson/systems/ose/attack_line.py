"""Reads the attack line of a stat block that was pasted into an old-school monster's notes.

In the book's `[2 x claw (1d4), 1 x bite (2d4)] or 6 x tail spike (1d6)`, a comma joins attacks, and
`or` offers a choice between its two neighbours, each of which may be a group in square brackets.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, product
from typing import NamedTuple

_MOST_ROUTINES = 32  # Each choice doubles their number, and no line in the book has more than 3.
_COUNT = r"(?P<count>[0-9]{1,3})(?P<up_to> (?:to|or) [0-9]{1,3})? ?[\u00d7x] ?"
_LINE = re.compile(rf"\b(?:Attacks|Att):?\s(?=\[?{_COUNT})(?P<line>.{{1,400}})")
_NEXT_STATISTIC = re.compile(r"\b(?:THAC0|MV)\b|\. ")
_NAME = r"(?P<name>(?:(?! (?:or|and) [0-9\[])[^()\[\],;])+)"
_TOKEN = re.compile(rf"{_COUNT}{_NAME}(?:\((?P<effect>[^()]*)\))?|[\[\],;+]|\band\b")
_DICE = re.compile(r"[0-9]+d[0-9]+")


class PrintedAttack(NamedTuple):
    name: str
    times: int | None
    """How often it is made, or None if the line gives a range, as for a hydra's heads."""
    dice: str
    """The first dice of its damage, such as "2d4", or nothing if it rolls none."""


PrintedRoutine = tuple[PrintedAttack, ...]


def printed_routines(notes: str) -> list[PrintedRoutine]:
    """Returns the routines of the attack line, or none unless the notes have exactly one line."""
    lines = [found["line"] for found in islice(_LINE.finditer(notes), 2)]
    if len(lines) != 1:
        return []
    return _routines(_TOKEN.finditer(_NEXT_STATISTIC.split(lines[0])[0]))


def first_dice(text: str) -> str:
    """Returns the "2d4" of "2d4 + poison", or nothing if the text has no dice."""
    found = _DICE.search(text)
    return found[0] if found else ""


def _routines(tokens: Iterator[re.Match[str]]) -> list[PrintedRoutine]:
    """Reads up to a closing bracket, and returns each way to take one option of every choice."""
    choices: list[list[PrintedRoutine]] = [[]]
    for token in tokens:
        if token[0] == "]":
            break
        if token[0] == "[":
            choices[-1] += _routines(tokens)
        elif token["name"]:
            choices[-1].append((_attack(token),))
        else:
            choices.append([])
    ways = islice(product(*filter(None, choices)), _MOST_ROUTINES)
    return [tuple(chain(*options)) for options in ways]


def _attack(token: re.Match[str]) -> PrintedAttack:
    times = None if token["up_to"] else int(token["count"])
    return PrintedAttack(token["name"].strip(" ."), times, first_dice(token["effect"] or ""))
