"""What a pf1 attack counts as against DR and the like, from its item, action and ammunition.

The module sends these facts with a chat card, and `stored_facts.py` builds them from an actor.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.overrides import ItemOverrides
from gambeson.model.terms import ALIGNMENTS, as_term
from gambeson.systems.attack_names import ALIGNED, BRILLIANT_ENERGY, MATERIAL
from gambeson.systems.budget import Budget
from gambeson.systems.overrides import OverrideReader
from gambeson.systems.pf1.defenses.recognition import GHOST_TOUCH

_RANGED = ("rwak", "twak", "rsak")
RANGED_ACTIONS = (*_RANGED, "rcman")
_MAGIC_ITEMS = ("potion", "rod", "scroll", "staff", "wand", "wondrous")
_PLUS_IN_NAME = re.compile(r"(?<!\w)\+([1-9])\b")

_Small = Annotated[float, Field(ge=-100, le=100)]


class Facts(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class ItemFacts(Facts):
    """The facts of the item that attacks, or of its ammunition."""

    type: str
    name: str = ""
    sub_type: str | None = None
    weapon_subtype: str | None = None
    ability_type: str | None = None
    """The kind of a feature: `ex`, `su` or `sp`."""
    enhancement: _Small | None = None
    material: str | None = None
    """This and `enhancement` count only for ammunition. A weapon's come with its action."""
    alignments: dict[str, bool | None] = {}
    overrides: dict[str, Any] | None = None
    """The item's `flags.gambeson.overrides`, as stored."""


class MaterialFacts(Facts):
    id: str
    treated_as: str | None = None


class ActionFacts(Facts):
    """The facts of the action that attacks, with what it inherits from its item."""

    type: str | None = None
    """pf1's `actionType`, such as `mwak`."""
    touch: bool = False
    splash: bool = False
    enhancement: _Small | None = None
    multiplier: _Small | None = None
    materials: list[MaterialFacts] = []
    alignments: dict[str, bool | None] = {}
    """The action's own alignments. Where one is null, the item's counts."""
    save_description: str = ""
    """The text of its saving throw, such as "Reflex half"."""

    def fills_its_template(self, *, rolls_to_hit: bool) -> bool:
        """Tells whether its template is an area. In melee one only measures reach or a push."""
        return not rolls_to_hit or self.type in _RANGED


class WeaponTraits(NamedTuple):
    enhancement: int
    traits: list[str]


def weapon_traits(
    item: ItemFacts | None, action: ActionFacts, ammunition: ItemFacts | None
) -> WeaponTraits:
    """Returns the enhancement bonus that counts against DR, and the attack's traits.

    A launcher makes its ammunition magic and passes on its alignment and its special abilities,
    but neither its material nor a higher bonus.
    """
    enhancement = max(0, int(action.enhancement or 0))
    traits: list[str] = []
    if ammunition:
        # pf1's sheet for ammunition has none of these fields, so people write them into its name.
        name = ammunition.name.lower()
        plus = _PLUS_IN_NAME.search(name)
        own_bonus = ammunition.enhancement or (plus[1] if plus else 0)
        enhancement = max(min(enhancement, 1), int(own_bonus))
        material = _overrides(ammunition).material or ammunition.material
        traits += map(as_term, [material] if material else MATERIAL.findall(name))
        traits += [*ALIGNED.findall(name), *_special_abilities(ammunition, ActionFacts())]
    elif item:
        traits += _materials(item, action)
    if item:
        traits += [*_special_abilities(item, action), *_kind_of_attack(item, action)]
    return WeaponTraits(enhancement, traits)


def _materials(item: ItemFacts, action: ActionFacts) -> list[str]:
    if override := _overrides(item).material:
        return [as_term(override)]
    equivalents = [material.treated_as for material in action.materials if material.treated_as]
    return [material.id for material in action.materials] + equivalents


def _special_abilities(item: ItemFacts, action: ActionFacts) -> Iterator[str]:
    for alignment in sorted(ALIGNMENTS):
        of_action = action.alignments.get(alignment)
        if of_action or (of_action is None and item.alignments.get(alignment)):
            yield alignment
    override = _overrides(item).ghost_touch
    if override or (override is None and GHOST_TOUCH.search(item.name.lower())):
        yield "ghost touch"
    if BRILLIANT_ENERGY.search(item.name):
        yield "brilliant energy"


def _kind_of_attack(item: ItemFacts, action: ActionFacts) -> Iterator[str]:
    if item.sub_type == "natural":
        yield "natural"
    if item.type == "spell":
        yield "spell"
    if item.ability_type in ("su", "sp") or item.sub_type in _MAGIC_ITEMS:
        yield "supernatural"
    if action.splash or item.weapon_subtype == "splash":
        yield "splash"


def _overrides(item: ItemFacts) -> ItemOverrides:
    """Returns the item's valid overrides. Its owner's sheet warns of the others."""
    valid = OverrideReader([], [], Budget()).of_item(item.overrides, item.name)
    return valid or ItemOverrides.model_validate({})
