"""The plain facts of a pf1 attack card, as the module sends them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.attack import Attacker, Verdict
from gambeson.systems.pf1.attacks.strike import CardAction, CardItem

ENTRY_LIMIT = 100

Button = Literal["hit", "critical"]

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


class CardSave(_Facts):
    type: str
    """`fort`, `ref` or `will`."""
    dc: _Total


class SaveRoll(_Facts):
    total: _Total
    natural: _Total | None = None
    """Null once the save's own message is gone."""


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
    save_roll: SaveRoll | None = None
    saved: bool | None = None
    """The table's word on the save, whatever was rolled."""
    later_save_roll: SaveRoll | None = None
    """For an applied row, the save as it stands now."""
    pressed: Button | None = None
    """Which of pf1's own buttons applies it."""
    dialog: _Amount | None = None
    """What pf1's dialog came to, with the reductions that it knows of."""
    as_nonlethal: bool | None = None
    """The dialog's Nonlethal box, if the user changed it."""
    kept: Seal | None = None
    """From an earlier reply for this row."""
    is_applied: bool = False
    is_spent: bool = False
    """This attack was applied to another of the card's targets."""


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

    id: str = Field(default="", max_length=200)
    """Its message's, by which a sneak attack remembers the hit that it is part of."""
    item: CardItem | None = None
    action: CardAction | None = None
    attacker: Attacker | None = None
    """As it was when the card was rolled. It takes the place of the request's `attacker`."""
    save: CardSave | None = None
    nonlethal: bool = False
    """The message's `config.nonlethal`."""
    has_template: bool = False
    """Whether its action has one, or one was placed."""
    has_spell_level: bool = False
    """Which tells of a spell that has since been deleted."""
    shows_cmd: bool = False
    """Whether it lists its targets' CMD."""
    entries: list[EntryFacts] = Field(max_length=ENTRY_LIMIT)
