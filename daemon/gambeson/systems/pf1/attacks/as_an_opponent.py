"""Reads what a whole fight needs to know of a pf1 actor, besides its attacks and hit points."""

from gambeson.decoding import value_at
from gambeson.model.challenge import LOWEST_STEP, step_of
from gambeson.model.healing import Healing
from gambeson.systems.pf1.attacks.action_shapes import CombatDetails, CombatTraits
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.sheet import item_data

_HIGHEST_RATING = 100
_MOST_HIT_DICE_AT_CR_1 = 5


def healing_of(attacker: AttackingActor) -> tuple[Healing, ...]:
    traits = attacker.data.traits or CombatTraits()
    regeneration, fast = (Healing.from_text(str(x)) for x in (traits.regen, traits.fast_healing))
    return tuple(filter(None, (regeneration, fast and Healing(fast.amount))))


def challenge_of(attacker: AttackingActor) -> int | None:
    """Returns the step of its CR, with what templates and classes add. A character has none."""
    actor, stored = attacker.actor, (attacker.data.details or CombatDetails()).cr or {}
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
    for template in item_data.templates(actor):
        offset = item_data.fields(actor, template.stored).get("crOffset")
        step += attacker.formula_reader(template, {}).number(offset, "CR offset")
    return min(max(step, LOWEST_STEP), _HIGHEST_RATING)
