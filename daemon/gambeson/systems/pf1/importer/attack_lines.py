"""Reads the stat block's line that the importer keeps in an attack's notes.

A line is such as `2 wings +12 (1d6+3)` or `+1 flaming whip +1/+10/+5 (1d4+7 plus 1d6 fire)`.
"""

import re
from typing import NamedTuple

from gambeson.decoding import value_at
from gambeson.model.roll import Roll
from gambeson.model.terms import ENERGIES, PHYSICAL, as_term
from gambeson.systems import attack_names
from gambeson.systems.pf1.attacks.action_damage import as_stored_part
from gambeson.systems.pf1.attacks.actions import ItemAction

_HIGHEST_PLUS = 5
_LONGEST_LINE = 300
_LINE = re.compile(
    r"(?:(?P<limbs>[1-9]\d?) )?(?:\+(?P<plus>\d\d?) )?(?P<name>[^\W\d][^()+:@\[]*?)"
    r" ?(?P<bonuses>(?<= )[+-]\d\d?(?:/[+-]\d\d?){0,9})?(?: [a-z ]*touch)? \((?P<damage>[^()]*)"
)
_DASHES = re.compile(r"[\u2010-\u2015\u2212]")
_CRITICAL = re.compile(r"/ ?(?:\d\d?-20|[x\u00d7]\d+)")
_BETWEEN_PARTS = re.compile(r"(?i)\b(?:plus|and)\b|[,;]")
_ALTERNATIVE = re.compile(r"(?i)\bor \d.*")
_AMOUNT = re.compile(r"\b([1-9]\d?)d([1-9]\d?)\b(?: ?([+-]) ?(\d{1,3})\b(?!d))?|^([1-9]\d?)\b(?!-)")
_DAMAGE_TYPES = ENERGIES | PHYSICAL | {"nonlethal", "energy"}


class PrintedDamage(NamedTuple):
    rolls: tuple[Roll, ...]
    """The parts that are hit points. Those of the first have no types unless the line gives any."""
    effect: str
    """The first part that is not hit points, such as "Strength damage"."""


class PrintedAttack(NamedTuple):
    limbs: int
    plus: int
    """What stands before the name, which is meant to be the weapon's enhancement bonus."""
    bonus: int | None
    """The bonus of the first attack. The line's later bonuses are garbled."""
    attacks: int
    """The number of bonuses that the line has."""
    damage: tuple[Roll, ...]
    effect: str
    is_touch: bool
    is_troop: bool
    is_weapon: bool
    """The notes show that it is a manufactured weapon, whatever its name."""
    has_false_plus: bool
    """The importer has taken the attack bonus for the enhancement, as in `+10 sting +10`."""

    @property
    def has_lost_its_bonus(self) -> bool:
        """The importer has taken the enhancement for the attack bonus, as in `+1 falchion +1`."""
        return self.plus > 0 and self.bonus == self.plus and not self.has_false_plus

    @property
    def is_area(self) -> bool:
        return self.bonus is None and not self.is_troop and self.attacks > 0


def printed_attack(action: ItemAction) -> PrintedAttack | None:
    """Returns the line, from wherever a version of pf1 keeps the notes, if there is one."""
    data = action.data
    stored = data.attack_notes or value_at(data.notes, "footer") or action.item_data.attack_notes
    if not stored:
        return None
    text = "\n".join(map(str, stored)) if isinstance(stored, list) else str(stored)
    notes = [" ".join(each.split()) for each in _DASHES.sub("-", text[:2000]).splitlines()]
    line = next(filter(None, (_LINE.match(each[:_LONGEST_LINE]) for each in notes)), None)
    if not line or not _AMOUNT.match(line["damage"]):
        return None
    damage, plus = printed_damage(line["damage"]), int(line["plus"] or 0)
    bonuses = line["bonuses"].split("/") if line["bonuses"] else []
    is_troop = bool(attack_names.TROOP.fullmatch(line["name"]))
    # Any note may end in dice, as "plus bleed (1d6)" does. An attack's own line has its name.
    if not bonuses and line["name"].casefold() != action.item.true_name.casefold():
        return None
    # Few limbs are magic. Where one is not, the importer has had to take the plus off its damage.
    formula = str(as_stored_part(action.first_part or [""]).formula)
    is_plain = not action.enhancement or formula.endswith(f"-{plus}")
    has_false_plus = plus > _HIGHEST_PLUS or (plus > 0 and action.is_natural and is_plain)
    return PrintedAttack(
        limbs=int(line["limbs"] or 1),
        plus=plus,
        bonus=int(bonuses[0]) if bonuses else None,
        attacks=max(len(bonuses), 1) if action.rolls_to_hit else 0,
        damage=damage.rolls,
        effect=damage.effect,
        is_touch=any(attack_names.TOUCH.search(each.partition("(")[0]) for each in notes),
        is_troop=is_troop,
        is_weapon=(
            len(bonuses) > 1
            or (plus > 0 and not has_false_plus)
            or any(map(attack_names.MADE_BY_A_SMITH.search, notes))
        ),
        has_false_plus=has_false_plus,
    )


def printed_damage(text: str) -> PrintedDamage:
    """Reads a text such as "1d6+4/19-20 plus 1d6 fire and 1d4 Con damage"."""
    rolls: list[Roll] = []
    effect = ""
    parts = _BETWEEN_PARTS.split(_CRITICAL.sub(" ", _ALTERNATIVE.sub("", text)))
    for place, part in enumerate(map(str.strip, parts)):
        if not (amount := _AMOUNT.search(part)):
            continue
        words = " ".join(f"{part[: amount.start()]} {part[amount.end() :]}".strip(" )").split())
        count, faces, sign, bonus, flat = amount.groups()
        added = int(sign + bonus) if bonus else 0
        # Only the first counts, because "negative energy" is one type and not two.
        types = tuple(x for x in map(as_term, words.lower().split()) if x in _DAMAGE_TYPES)[:1]
        if attack_names.NOT_HIT_POINTS.search(words) or attack_names.ONLY_SOMETIMES.search(words):
            effect = effect or words
        elif not flat and faces != "1":
            rolls.append(Roll(((int(count), int(faces)),), added, types))
        elif types or place == 0:  # Any other number is a DC or the like.
            rolls.append(Roll((), int(flat or count) + added, types))
    return PrintedDamage(tuple(rolls), effect)
