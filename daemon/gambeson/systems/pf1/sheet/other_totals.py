"""Totals that pf1 works out and Gambeson does not, such as saves, as a formula finds them.

Most changes to them come after those to defenses. Until the first one, a total has its
starting value, which is known.
"""

import re
from typing import Any, NamedTuple

from gambeson.decoding import value_at
from gambeson.systems.pf1.sheet.changes import comes_first, targets_of_items
from gambeson.systems.pf1.sheet.totals import Change
from gambeson.systems.pf1.stored.actor import Actor, once


class NotComputedError(Exception):
    """pf1 has a value for this path, and Gambeson does not know it."""


class _Total(NamedTuple):
    path: str
    targets: str
    """A pattern for the targets of the changes to it."""
    before: str | None
    """Our first target that comes after those at the same priority, if any does."""
    start: str | None = None
    """The stored field beside it that it starts from. None: it starts at 0."""
    built_in: float | None = None
    """The priority of the first change that the system or a condition makes to it."""


_BOOK = r"attributes\.spells\.spellbooks\.\w+"
_SAVES = "allSavingThrows|fort|ref|will"
_HEALTH = "mhp|vigor|wounds|woundThreshold"
_TOTALS = (
    _Total(r"abilities\.\w+\.checkMod", r"\w+Checks", "ac", built_in=0),
    _Total(r"attributes\.speed\.\w+\.total", r"\w+Speeds?", "ac", "base"),
    _Total(r"attributes\.attack\.(?!\w+Ability)\w+", r"\w?attack|critConfirm", "bab", built_in=0),
    _Total(r"attributes\.damage\.\w+", r"\w*damage", "cmd", built_in=0),
    _Total(r"attributes\.savingThrows\.\w+\.total", _SAVES, "cmd", "base", 0),
    _Total(r"attributes\.cmb\.\w+", "cmb", "cmd"),
    _Total(r"attributes\.init\.total", r"init|\w+Checks", "ac", "value", 0),
    _Total(r"attributes\.(hp|vigor|wounds)\.(max|threshold)", _HEALTH, None, "base", 0),
    _Total(r"attributes\.sr\.total", "spellResist", None, built_in=1000),
    _Total(r"attributes\.woundThresholds\.\w+", "", None),
    _Total(rf"{_BOOK}\.(cl|concentration)\.total", r"cl(\..+)?|concn\..+|concentration", None),
    _Total(r"details\.(feats|skills)\.bonus", "bonusFeats|bonusSkillRanks", None, built_in=0),
)  # fmt: skip
_NEVER_KNOWN = (
    r"skills\..+\.(mod|cs)|combat\..+|range\..+|traits\.(reach\..+|humanoid)"
    r"|attributes\.(acp\.attackPenalty|(hp|vigor|wounds)\.(value|effective|ratio))"
)
_DEFAULTS = {"attributes.speed.land.base": 30, "details.carryCapacity.multiplier.base": 1}


def other_value(actor: Actor, path: str, turn: Change | None) -> Any:
    """A stored field, or one of these totals when `turn` is applied. None is before any change."""
    if re.fullmatch(_NEVER_KNOWN, path):
        raise NotComputedError
    # What old files hold for these totals is stale, so it is never read.
    if total := next((each for each in _TOTALS if re.fullmatch(each.path, path)), None):
        first = _first_priority(actor, total)
        if turn and first is not None and comes_first(first, total.before, turn):
            raise NotComputedError
        if not total.start:
            return 0
        path = f"{path.rpartition('.')[0]}.{total.start}"
    value = value_at(actor.all_fields, path)
    return _DEFAULTS.get(path) if value is None else value


@once
def _first_priority(actor: Actor, total: _Total) -> float | None:
    """Of the changes to it. None if there is none."""
    found = [
        priority
        for target, priority in targets_of_items(actor)
        if target and re.fullmatch(total.targets, target)
    ]
    return max(found if total.built_in is None else [*found, total.built_in], default=None)
