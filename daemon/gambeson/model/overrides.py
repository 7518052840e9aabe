"""What a user may put in `flags.gambeson.overrides`, on an actor or on an item."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.modifier import BonusType, Placement
from gambeson.model.words import CreatureTrait, Energy


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class ExtraModifier(_Strict):
    """A bonus or penalty to AC that the game system does not know of."""

    value: int = Field(ge=-1000, le=1000)
    component: Placement = "general"
    """Beyond armor, shield and natural, only the `components` variant tells these apart."""
    type: BonusType | None = None
    """If left out: deflection, dodge (for dex too), luck or size by component, else untyped."""
    label: str = Field("Extra modifier", min_length=1, max_length=80)


class _Shared(_Strict):
    proficient: bool | None = None
    """On an actor, for all that it wears; on an item, for that item."""
    fortification: Literal[0, 25, 50, 75] | None = None
    greater_resistance: list[Energy] | None = None
    greater_immunity: list[Energy] | None = None
    add_traits: list[CreatureTrait] | None = None
    remove_traits: list[CreatureTrait] | None = None
    """The actor's lists count after its items', and removing counts after adding."""
    modifiers: list[ExtraModifier] | None = Field(None, max_length=100)


class ActorOverrides(_Shared):
    """`flags.gambeson.overrides` on an actor. Null means not set."""

    variant: str | None = Field(None, max_length=80)


class ItemOverrides(_Shared):
    """`flags.gambeson.overrides` on an item. They count while it is active. Null means not set."""

    material: str | None = Field(None, max_length=80)
    """Only `adamantine` changes a number."""
    force: bool | None = None
    ghost_touch: bool | None = None
