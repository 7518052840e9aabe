"""What a formula reads for totals that pf1 works out and Gambeson does not, such as saves.

Most changes to them come after those to defenses. Until the first one, a total has its
starting value, which is known.
"""

import re
from typing import Any, NamedTuple

from gambeson.decoding import number, value_at
from gambeson.systems.pf1.sheet.changes import TARGET_ORDER, stored_changes
from gambeson.systems.pf1.sheet.totals import Change
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor


class NotComputedError(Exception):
    """pf1 has a value for this path, and Gambeson does not know it."""


class _Total(NamedTuple):
    path: str
    """A pattern for the `@path` by which a formula reads the total."""
    targets: str
    """A pattern for the targets of the changes to it."""
    before: str | None
    """The first of our targets that pf1 applies after those targets, at equal priority."""
    start: str | None = None
    """The stored field beside it that it starts from, or None if it starts at 0."""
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


def other_value(actor: Actor, path: str, change: Change | None) -> Any:
    """Returns a stored field or one of these totals, as the formula of `change` would read it."""
    if re.fullmatch(_NEVER_KNOWN, path):
        raise NotComputedError
    # What old files hold for these totals is stale, so it is never read.
    if total := next((each for each in _TOTALS if re.fullmatch(each.path, path)), None):
        if change and _is_changed_before(actor, total, change):
            raise NotComputedError
        if not total.start:
            return 0
        path = f"{path.rpartition('.')[0]}.{total.start}"
    value = value_at(actor.all_fields, path)
    return _DEFAULTS.get(path) if value is None else value


def _is_changed_before(actor: Actor, total: _Total, change: Change) -> bool:
    priority = _first_priority(actor, total)
    if priority != change.priority:
        return priority is not None and priority > change.priority
    return total.before is not None and TARGET_ORDER[total.before] <= TARGET_ORDER[change.target]


@once_per_actor
def _first_priority(actor: Actor, total: _Total) -> float | None:
    """Returns the priority of the first change to the total, or None if nothing changes it."""
    priorities = [] if total.built_in is None else [total.built_in]
    for _, stored in stored_changes(actor):
        target = stored.sub_target or stored.target
        if target and re.fullmatch(total.targets, target):
            priorities.append(number(stored.priority))
    return max(priorities, default=None)
