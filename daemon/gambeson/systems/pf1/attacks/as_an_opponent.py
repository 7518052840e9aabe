"""Reads what a whole fight needs to know of a pf1 actor, besides its attacks and hit points."""

from contextlib import suppress
from typing import Any

from gambeson.decoding import Shape, decode, value_at
from gambeson.errors import ActorError
from gambeson.model.challenge import LOWEST_STEP, step_of
from gambeson.model.healing import Healing
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor

_HIGHEST_RATING = 100
_MOST_HIT_DICE_AT_CR_1 = 5


class _Details(Shape):
    cr: Any = None


class _Traits(Shape):
    regen: Any = None
    fast_healing: Any = None


class _Fields(Shape):
    details: _Details | None = None
    traits: _Traits | None = None


class _Offset(Shape):
    cr_offset: str | float | None = None


def healing_of(attacker: AttackingActor) -> tuple[Healing, ...]:
    traits = _fields(attacker).traits or _Traits()
    regeneration, fast = (Healing.from_text(str(x)) for x in (traits.regen, traits.fast_healing))
    return tuple(filter(None, (regeneration, fast and Healing(fast.amount))))


def challenge_of(attacker: AttackingActor) -> int | None:
    """Returns the step of its CR, with what templates and classes add. A character has none."""
    actor, stored = attacker.actor, (_fields(attacker).details or _Details()).cr or {}
    if actor.document.type == "character":
        return None
    # Packs leave out CR 1, as that is the default.
    base = (
        value_at(stored, "base") if isinstance(stored, dict) and "base" in stored else stored or 1
    )
    if not isinstance(base, int | float) or not 0 < base <= _HIGHEST_RATING:
        return None
    if base == 1 and attacker.sheet.hit_dice > _MOST_HIT_DICE_AT_CR_1:  # It was never filled in.
        return None
    step = step_of(base)
    for item in actor.active_items:
        if item.subtype == "template" or item.stored.type == "class":
            with suppress(ActorError):
                offset = decode(item.stored.body, _Offset, item.stored.root).cr_offset
                step += attacker.formula_reader(item, {}).number(offset, "CR offset")
    return min(max(step, LOWEST_STEP), _HIGHEST_RATING)


def _fields(attacker: AttackingActor) -> _Fields:
    with suppress(ActorError):
        return decode(attacker.actor.body, _Fields, attacker.actor.document.root)
    return _Fields()
