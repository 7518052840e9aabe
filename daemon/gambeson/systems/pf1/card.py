"""The plain facts of a pf1 attack card, and the attacks that they come to."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.attack import Attack, Damage, Verdict
from gambeson.systems.pf1 import strike
from gambeson.systems.pf1.strike import CardAction, CardItem

ENTRY_LIMIT = 100

_MANEUVERS = ("mcman", "rcman")
_FOLLOWS: dict[Verdict | None, Verdict] = {"miss": "miss", "hit": "hit", "critical": "hit"}
"""Manyshot's second arrow, after the GM's word on the first."""

_Total = Annotated[float, Field(ge=-10_000, le=10_000)]
_Face = Annotated[int, Field(ge=1, le=20)]
_Amount = Annotated[int, Field(ge=0, le=1_000_000)]

Seal = Annotated[str, Field(max_length=100_000)]


class _Facts(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class AttackRoll(_Facts):
    natural: _Total
    total: _Total
    critical: _Total | None = None
    """The lowest face that threatens."""
    misfire: bool = False


class ConfirmationRoll(_Facts):
    natural: _Total | None = None
    """Null with pf1's confirmation setting off: then no die is rolled."""
    total: _Total


class DamageRoll(_Facts):
    total: float = Field(ge=-1_000_000, le=1_000_000)
    types: list[str] = []


class Choices(_Facts):
    """What was set or rolled at the table for one entry and target."""

    defense_modifier: int = Field(default=0, ge=-1000, le=1000)
    flat_footed: bool = False
    half: bool = False
    confirmation_roll: _Face | None = None
    defense_roll: _Face | None = None
    fortification_roll: int | None = Field(default=None, ge=1, le=100)
    ignores_dr: bool = False
    verdict: Verdict | None = None
    amount: _Amount | None = None
    """The damage that the GM wants taken."""
    pressed: Literal["hit", "critical"] | None = None
    """Which of pf1's own buttons applies it."""
    dialog: _Amount | None = None
    """What pf1's dialog came to, with the reductions that it knows of."""
    kept: Seal | None = None
    """From an earlier reply for this row."""
    is_applied: bool = False


class EntryFacts(_Facts):
    """One attack or damage roll of a card."""

    attack: AttackRoll | None = None
    confirmation: ConfirmationRoll | None = None
    damage: list[DamageRoll] = []
    critical_damage: list[DamageRoll] = []
    """Only what a critical adds."""
    ammunition: CardItem | None = None
    """Without a name once it is deleted."""
    tags: list[str] = []
    """The `data-tags` of its apply buttons."""
    choices: Choices = Choices()


class CardFacts(_Facts):
    """A pf1 attack card. Its item and action are null once deleted, or if never saved."""

    item: CardItem | None = None
    action: CardAction | None = None
    nonlethal: bool = False
    """The message's `config.nonlethal`."""
    has_template: bool = False
    """Whether its action has one, or one was placed."""
    has_spell_level: bool = False
    """Which tells of a spell that has since been deleted."""
    shows_cmd: bool = False
    """Whether it lists its targets' CMD."""
    entries: list[EntryFacts] = Field(max_length=ENTRY_LIMIT)


class Ruling(_Facts):
    """What showing and applying an entry takes, beyond its outcome."""

    misfire: bool
    multiplier: int


def read_card(card: CardFacts) -> Iterator[tuple[Attack, Ruling]]:
    """One pair for each entry."""
    aimed = EntryFacts()
    for entry in card.entries:
        # Manyshot's second arrow has no roll of its own: it hits with the attack before it.
        aimed = entry if entry.attack else aimed
        attack = _with_threat(_attack(card, entry, aimed), entry, card.action)
        ruling = Ruling(
            misfire=bool(aimed.attack and aimed.attack.misfire),
            multiplier=attack.multiplier,
        )
        yield attack, ruling


def _attack(card: CardFacts, entry: EntryFacts, aimed: EntryFacts) -> Attack:
    action = card.action or CardAction()
    roll, bonus = _to_hit(aimed.attack)
    ammunition = entry.ammunition or aimed.ammunition
    traits = _traits(card, ammunition, rolls_to_hit=roll is not None)
    verdict = entry.choices.verdict or _FOLLOWS.get(aimed.choices.verdict)
    is_forced = verdict == "critical"
    return Attack(
        roll=roll,
        bonus=bonus,
        multiplier=_multiplier(card.action) if is_forced else 1,
        damage=_parts(entry.damage),
        critical_extra=_parts(entry.critical_damage) or None,
        enhancement=strike.enhancement(action, ammunition),
        traits=(*traits, *["nonlethal"] * _is_nonlethal(card, entry)),
        maneuver=action.type in _MANEUVERS if action.type else card.shows_cmd,
        touch=action.touch,
        flat_footed=aimed.choices.flat_footed,
        defense_modifier=aimed.choices.defense_modifier,
        half=entry.choices.half,
        ignores_dr=entry.choices.ignores_dr,
        verdict=verdict,
        confirmation_roll=entry.choices.confirmation_roll,
        defense_roll=entry.choices.defense_roll,
        fortification_roll=entry.choices.fortification_roll,
    )


def _multiplier(action: CardAction | None) -> int:
    return max(2, int((action and action.multiplier) or 2))


def _to_hit(roll: AttackRoll | None) -> tuple[int | None, int]:
    if roll is None:
        return None, 0
    # A misfire misses whatever its total, as a natural 1 does.
    face = 1 if roll.misfire else _face(roll.natural)
    return face, math.floor(roll.total) - face


def _with_threat(attack: Attack, entry: EntryFacts, action: CardAction | None) -> Attack:
    """A maneuver can reach its threat range too. Only an entry with a confirmation threatens."""
    rolled, confirmation = entry.attack, entry.confirmation
    if not rolled or not confirmation:
        return attack
    lowest = 20 if rolled.critical is None else rolled.critical
    threat = _face(min(lowest, rolled.natural))
    attack = replace(attack, threat=threat, multiplier=_multiplier(action))
    if confirmation.natural is None:
        return attack
    face = _face(confirmation.natural)
    bonus = math.floor(confirmation.total) - face
    return replace(attack, confirmation_roll=face, confirmation_bonus=bonus)


def _traits(card: CardFacts, ammunition: CardItem | None, *, rolls_to_hit: bool) -> Iterator[str]:
    action = card.action or CardAction()
    yield from strike.traits(card.item, action, ammunition)
    if not card.item and card.has_spell_level:
        yield "spell"
    if card.has_template and strike.fills_its_template(action, rolls_to_hit=rolls_to_hit):
        yield "area"


def _parts(rolls: list[DamageRoll]) -> tuple[Damage, ...]:
    return tuple(Damage(math.floor(roll.total), tuple(roll.types)) for roll in rolls)


def _is_nonlethal(card: CardFacts, entry: EntryFacts) -> bool:
    """pf1 tags the buttons of a nonlethal weapon, but also those of a roll below 1."""
    is_tagged = "nonlethal" in entry.tags and sum(part.total for part in entry.damage) >= 1
    return card.nonlethal or is_tagged


def _face(natural: float) -> int:
    """pf1 lets a user put any formula in place of the d20."""
    return min(20, max(1, math.floor(natural)))
