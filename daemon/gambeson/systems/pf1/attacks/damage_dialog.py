"""The arithmetic of pf1's damage dialog, by which the GM's changes in it can be told apart."""

from dataclasses import replace

from gambeson.model.attack import Attack, Damage
from gambeson.model.creature import Creature
from gambeson.model.terms import ENERGIES, PHYSICAL, as_term
from gambeson.rules.resolver import resolve
from gambeson.systems.pf1.attacks.card_entry import CardEntry
from gambeson.variants.standard import STANDARD_RULES

# The dialog lets positive energy through, whereas the rules would have it heal.
_REDUCED_TYPES = PHYSICAL | ENERGIES - {"positive"}


def unedited_dialog_total(entry: CardEntry, target: Creature) -> int:
    """Returns the damage that pf1's dialog shows if the user changes nothing but its ratio.

    The dialog knows DR, resistances, immunities and hardness. It does not know the variant, the
    save or the target's creature type, and it reduces only physical and energy damage.
    """
    attack = entry.attack
    rolled = attack.damage
    if entry.choices.pressed == "critical":
        rolled += attack.critical_extra or ()
    reducible = tuple(filter(_is_reducible, rolled))
    other_damage = sum(part.amount for part in rolled if not _is_reducible(part))
    hit = Attack(
        damage=reducible, enhancement=attack.enhancement, traits=attack.traits, half=attack.half
    )
    defenses = STANDARD_RULES.defenses(replace(target, traits={}), None)
    reduced = resolve(defenses, hit).outcome.damage or 0
    return reduced + (other_damage // 2 if attack.half else other_damage)


def _is_reducible(part: Damage) -> bool:
    return any(as_term(name) in _REDUCED_TYPES for name in part.types)
