"""The plain facts of a pf1 attack card, as the module sends them."""

from typing import Annotated, Literal

from pydantic import Field

from gambeson.model.attack import MOST_ON_ARMOR_DICE, Attacker, Verdict
from gambeson.systems.pf1.attacks.weapon_traits import ActionFacts, Facts, ItemFacts

Button = Literal["hit", "critical"]
"""pf1's own damage buttons, named after the verdict that each applies."""

_Total = Annotated[float, Field(ge=-10_000, le=10_000)]
_Face = Annotated[int, Field(ge=1, le=20)]
_ArmorRoll = Annotated[int, Field(ge=1, le=MOST_ON_ARMOR_DICE)]
_Amount = Annotated[int, Field(ge=0, le=1_000_000)]


class AttackRoll(Facts):
    natural: _Total
    total: _Total
    critical: _Total | None = None
    """The lowest face of the die that threatens a critical hit."""
    misfire: bool = False


class ConfirmationRoll(Facts):
    natural: _Total | None = None
    """The die's face. It is null if pf1's setting for confirmation rolls is off."""
    total: _Total


class DamageRoll(Facts):
    total: float = Field(ge=-1_000_000, le=1_000_000)
    types: list[str] = Field(default=[])


class CardSave(Facts):
    type: str
    """The kind of save: `fort`, `ref` or `will`."""
    dc: _Total


class SaveRoll(Facts):
    total: _Total
    natural: _Total | None = None
    """The die's face. It is null once the save's own chat message is deleted."""


class Choices(Facts):
    """What was set or rolled at the table for one entry and target."""

    defense_modifier: int = Field(default=0, ge=-1000, le=1000)
    flat_footed: bool = False
    half: bool = False
    defender_roll: _Face | None = None
    confirmation_roll: _Face | None = None
    defense_roll: _Face | None = None
    fortification_roll: int | None = Field(default=None, ge=1, le=100)
    armor_rolls: dict[str, _ArmorRoll] = Field(default={}, max_length=100)
    """Each sum under its dice, such as "1d6", since a changed row may call for other dice."""
    ignores_dr: bool = False
    verdict: Verdict | None = None
    amount: _Amount | None = None
    """The damage that the GM wants taken."""
    save_roll: SaveRoll | None = None
    saved: bool | None = None
    """The GM's word on whether the save was made, which beats `save_roll`."""
    later_save_roll: SaveRoll | None = None
    """For an applied row, the target's latest save, which may have been rolled since."""
    pressed: Button | None = None
    """Which of pf1's own damage buttons was clicked to apply the row."""
    dialog: _Amount | None = None
    """The total of pf1's damage dialog, after the reductions that the dialog knows of."""
    as_nonlethal: bool | None = None
    """The dialog's Nonlethal box, if the user changed it."""
    kept: str | None = Field(default=None, max_length=100_000)
    """The sealed ruling that an earlier reply gave for this row."""
    is_applied: bool = False
    is_spent: bool = False
    """Whether this attack was applied to another of the card's targets."""


class EntryFacts(Facts):
    """One attack or damage roll of a card."""

    attack: AttackRoll | None = None
    confirmation: ConfirmationRoll | None = None
    damage: list[DamageRoll] = Field(default=[])
    critical_damage: list[DamageRoll] = Field(default=[])
    """The damage that a critical hit adds to `damage`."""
    ammunition: ItemFacts | None = None
    """The arrow or bullet that was used. It has no name if the item has been deleted."""
    tags: list[str] = Field(default=[])
    """The `data-tags` of the entry's damage buttons, such as `nonlethal`."""
    choices: Choices = Choices()


class CardFacts(Facts):
    """A pf1 attack card. Its item and action are null if they were deleted or never saved."""

    id: str = Field(default="", max_length=200)
    """The id of the chat message, by which a sneak attack remembers its hit."""
    item: ItemFacts | None = None
    action: ActionFacts | None = None
    attacker: Attacker | None = None
    """The attacker at the time of the roll. It takes the place of the request's `attacker`."""
    save: CardSave | None = None
    nonlethal: bool = False
    """The message's `config.nonlethal`."""
    has_template: bool = False
    """Whether the action has a measured template, or one was placed."""
    has_spell_level: bool = False
    """Whether the message has a spell level, which marks a spell even after its item is deleted."""
    shows_cmd: bool = False
    """Whether the card lists its targets' CMD, which marks a maneuver."""
    entries: list[EntryFacts] = Field(max_length=100)
