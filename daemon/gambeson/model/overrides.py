"""What a user may put in `flags.gambeson.overrides`, on an actor or on an item."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.modifier import BonusType, Placement
from gambeson.model.terms import CreatureTrait, Energy


class _Strict(BaseModel):
    """The titles and descriptions are what a GM reads in the Overrides form."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        field_title_generator=lambda name, _: name.replace("_", " ").capitalize(),
    )


class ExtraModifier(_Strict):
    """A bonus or penalty to AC that the game system does not know of."""

    label: str = Field("Extra modifier", min_length=1, max_length=80, title="Name")
    value: int = Field(ge=-1000, le=1000)
    component: Placement = Field("general", title="Adds to")
    type: BonusType | None = Field(None, title="Bonus type")


class _Shared(_Strict):
    proficient: bool | None = None
    """On an actor, with all that it wears. On an item, with that item."""
    fortification: Literal[0, 25, 50, 75] | None = Field(None, title="Fortification %")
    """Light is 25, moderate 50 and heavy 75. The actor's replaces all of its items'."""
    greater_resistance: list[Energy] | None = None
    """The higher grade of resistance in Dodge and Parry."""
    greater_immunity: list[Energy] | None = None
    """The highest grade in Dodge and Parry, and plain immunity in the other variants."""
    add_traits: list[CreatureTrait] | None = None
    """What the creature is, where that changes damage. Energies and alignments are subtypes."""
    remove_traits: list[CreatureTrait] | None = None
    """Removing beats adding, and the actor's lists beat its items'."""
    modifiers: list[ExtraModifier] | None = Field(None, max_length=100, title="Extra modifiers")
    """Bonuses and penalties to AC. Beyond armor, shield and natural, only the AC components
    variant goes by what one adds to; the others go by its type. With no type, it is deflection,
    dodge (for Dex too), luck or size if it adds to that, and else untyped."""


class ActorOverrides(_Shared):
    """`flags.gambeson.overrides` on an actor. Null means not set."""

    variant: str | None = Field(None, max_length=80)
    """Rules for this actor alone."""


class ItemOverrides(_Shared):
    """`flags.gambeson.overrides` on an item. They count while it is active. Null means not set."""

    material: str | None = Field(None, max_length=80)
    """What a weapon or ammunition strikes as, such as cold iron. For armor, only adamantine."""
    force: bool | None = Field(None, title="Force effect")
    """Armor made of force stops incorporeal attackers."""
    ghost_touch: bool | None = None
    """Such armor stops incorporeal attackers, and such a weapon hurts incorporeal targets."""
