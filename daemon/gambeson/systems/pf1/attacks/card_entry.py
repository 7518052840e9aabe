"""Turns one attack or damage roll of a pf1 card, on one target, into an `Attack`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from gambeson.model.attack import Attack, Damage, Save, SaveEffect, SavingThrow
from gambeson.model.save_text import effect_of_save, saves_named
from gambeson.systems.pf1.attacks.card import AttackRoll, CardFacts, Choices, DamageRoll, EntryFacts
from gambeson.systems.pf1.attacks.weapon_traits import RANGED_ACTIONS, ActionFacts, weapon_traits

_MANEUVERS = ("mcman", "rcman")
_NO_ACTION = ActionFacts()


@dataclass(frozen=True)
class CardEntry:
    card: CardFacts
    index: int
    facts: EntryFacts
    choices: Choices
    first_arrow: EntryFacts | None
    """For Manyshot's second arrow, which has no attack roll, the entry whose roll it uses."""
    is_overruled_by_a_button: bool = False
    """Its verdict comes from one of pf1's buttons, and not from the GM's own choice."""

    def with_choices(self, **choices: object) -> Self:
        return replace(self, choices=self.choices.model_copy(update=choices))

    def with_more_damage(self, amount: int) -> Self:
        """Returns this entry as if its first part had rolled that much higher."""
        added = [part.model_copy(update={"total": amount}) for part in self.facts.damage[:1]]
        facts = self.facts.model_copy(update={"damage": self.facts.damage + added})
        return replace(self, facts=facts)

    @property
    def key(self) -> str:
        return f"{self.card.id}.{self.index}"

    @property
    def attack_roll(self) -> AttackRoll | None:
        return (self.first_arrow or self.facts).attack

    @property
    def multiplier(self) -> int:
        return max(2, int(self._action.multiplier or 2))

    @cached_property
    def attack(self) -> Attack:
        card, facts, choices, action = self.card, self.facts, self.choices, self._action
        aim = self.first_arrow.choices if self.first_arrow else choices
        roll, bonus = _die_and_bonus(self.attack_roll)
        ammunition = facts.ammunition or (self.first_arrow or facts).ammunition
        weapon = weapon_traits(card.item, action, ammunition)
        # A second arrow hits or misses with the first, but does not share its critical hit.
        verdict = choices.verdict or ("hit" if aim.verdict == "critical" else aim.verdict)
        attack = Attack(
            roll=roll,
            bonus=bonus,
            multiplier=self.multiplier if verdict == "critical" else 1,
            damage=_parts(facts.damage),
            critical_extra=_parts(facts.critical_damage) or None,
            enhancement=weapon.enhancement,
            traits=(*weapon.traits, *self._traits()),
            maneuver=action.type in _MANEUVERS if action.type else card.shows_cmd,
            touch=action.touch,
            ranged=action.type in RANGED_ACTIONS,
            flat_footed=aim.flat_footed,
            defense_modifier=aim.defense_modifier,
            half=choices.half,
            ignores_dr=choices.ignores_dr,
            verdict=verdict,
            confirmation_roll=choices.confirmation_roll,
            defense_roll=choices.defense_roll,
            fortification_roll=choices.fortification_roll,
            save=self._saving_throw(),
        )
        return self._with_threat(attack)

    @property
    def defender_roll(self) -> int | None:
        return (self.first_arrow or self).choices.defender_roll

    def attack_on_a_rolling_target(self, confirmation_bonus: int) -> Attack:
        """Returns the attack without what pf1 has made of its own d20: a misfire, or no threat.

        `confirmation_bonus` is the attacker's, which pf1 counts only where it has seen a threat.
        """
        if not (rolled := self.attack_roll):
            return self.attack
        bonus = math.floor(rolled.total - rolled.natural)
        attack = replace(self.attack, bonus=bonus, defender_roll=self.defender_roll)
        if self.first_arrow:
            # pf1's button can apply the first arrow as a hit, and then nobody rolls against it.
            has_hit = self.first_arrow.choices.is_applied and not self.defender_roll
            return replace(attack, verdict=attack.verdict or "hit") if has_hit else attack
        if (self._action.multiplier or 2) < 2:
            return attack
        if attack.confirmation_bonus is None:
            attack = replace(attack, confirmation_bonus=bonus + confirmation_bonus)
        return replace(attack, threat=_face(rolled.critical or 20), multiplier=self.multiplier)

    @property
    def saved(self) -> bool | None:
        """Whether the target has made its save so far, or None if no save affects the damage."""
        save, choices = self.card.save, self.choices
        if not save or not self.facts.damage or not self._is_save_against_damage():
            return None
        if choices.saved is not None:
            return choices.saved
        if not (roll := choices.save_roll):
            # Half is how a GM says that a save was made with real dice.
            return choices.half and self.save_effect == "half"
        return roll.natural == 20 or (roll.natural != 1 and roll.total >= save.dc)

    @property
    def save_effect(self) -> SaveEffect | None:
        """What a successful save does, or None if the action does not say so plainly."""
        save = self._save
        return effect_of_save(self._action.save_description, save) if save else None

    @property
    def _action(self) -> ActionFacts:
        return self.card.action or _NO_ACTION

    @property
    def _save(self) -> Save | None:
        return next(iter(saves_named(self.card.save.type)), None) if self.card.save else None

    @property
    def _is_spell(self) -> bool:
        return self.card.item.type == "spell" if self.card.item else self.card.has_spell_level

    def _is_save_against_damage(self) -> bool:
        """Rules out a weapon's save, which is against poison or the like, and a bomb's splash."""
        if not self.attack_roll or self._is_spell:
            return True
        is_splash = self._action.splash or "splash" in self._action.save_description.lower()
        return self.save_effect == "half" and not is_splash

    def _saving_throw(self) -> SavingThrow | None:
        save, effect, saved = self._save, self.save_effect, self.saved
        return SavingThrow(save, effect, saved) if save and effect and saved is not None else None

    def _with_threat(self, attack: Attack) -> Attack:
        """Adds a threat only if pf1 made a confirmation, as maneuvers have a threat range too."""
        rolled, confirmation = self.facts.attack, self.facts.confirmation
        if not rolled or not confirmation:
            return attack
        lowest = 20 if rolled.critical is None else rolled.critical
        threat = _face(min(lowest, rolled.natural))
        attack = replace(attack, threat=threat, multiplier=self.multiplier)
        if confirmation.natural is None:
            return attack
        face = _face(confirmation.natural)
        bonus = math.floor(confirmation.total) - face
        return replace(attack, confirmation_roll=face, confirmation_bonus=bonus)

    def _traits(self) -> Iterator[str]:
        card, action = self.card, self._action
        if self._is_spell and not card.item:
            yield "spell"
        rolls_to_hit = self.attack_roll is not None
        if card.has_template and action.fills_its_template(rolls_to_hit=rolls_to_hit):
            yield "area"
        if self._is_nonlethal():
            yield "nonlethal"

    def _is_nonlethal(self) -> bool:
        """Returns whether the damage is nonlethal. pf1 also gives that tag to any roll below 1."""
        if self.choices.as_nonlethal is not None:
            return self.choices.as_nonlethal
        rolled = sum(part.total for part in self.facts.damage)
        return self.card.nonlethal or ("nonlethal" in self.facts.tags and rolled >= 1)


def read_card(card: CardFacts) -> list[CardEntry]:
    entries = []
    last_attack: EntryFacts | None = None
    for index, facts in enumerate(card.entries):
        first_arrow = None if facts.attack else last_attack
        entries.append(CardEntry(card, index, facts, facts.choices, first_arrow))
        if facts.attack:
            last_attack = facts
    return entries


def _die_and_bonus(roll: AttackRoll | None) -> tuple[int | None, int]:
    if roll is None:
        return None, 0
    # A misfire misses whatever its total, as a natural 1 does.
    face = 1 if roll.misfire else _face(roll.natural)
    return face, math.floor(roll.total) - face


def _parts(rolls: list[DamageRoll]) -> tuple[Damage, ...]:
    return tuple(Damage(math.floor(roll.total), tuple(roll.types)) for roll in rolls)


def _face(natural: float) -> int:
    """Returns the nearest face of a d20, because pf1 lets any formula replace the die."""
    return min(20, max(1, math.floor(natural)))
