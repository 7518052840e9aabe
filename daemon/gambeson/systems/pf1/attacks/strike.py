"""What an attack of a pf1 card strikes as, from its item, its action and its ammunition."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from gambeson.model.overrides import ItemOverrides
from gambeson.model.terms import ALIGNMENTS, as_term
from gambeson.systems.budget import Budget
from gambeson.systems.overrides import Overrides
from gambeson.systems.pf1.defenses.recognition import GHOST_TOUCH

_RANGED = ("rwak", "twak", "rsak")
_MAGIC_ITEMS = ("potion", "rod", "scroll", "staff", "wand", "wondrous")
_SUPERNATURAL = "supernatural"

_BRILLIANT_ENERGY = re.compile(r"brilliant[- ]?energy")
# pf1's sheet for ammunition has no such fields, so people write these into its name.
_PLUS = re.compile(r"(?<!\w)\+([1-9])\b")
_MATERIAL = re.compile(r"\b(?:adamantine|adamantium|cold[- ]?iron|mithral|silver|silvered)\b")
_ALIGNED = re.compile(r"\b(?:holy|unholy|axiomatic|anarchic)\b")

_Small = Annotated[float, Field(ge=-100, le=100)]


class _Facts(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class CardItem(_Facts):
    type: str
    name: str = ""
    sub_type: str | None = None
    weapon_subtype: str | None = None
    ability_type: str | None = None
    """Of a feature: `ex`, `su` or `sp`."""
    enhancement: _Small | None = None
    material: str | None = None
    """This and `enhancement` count for ammunition. A weapon's come with its action."""
    alignments: dict[str, bool | None] = {}
    overrides: dict[str, Any] | None = None
    """Its `flags.gambeson.overrides`, as stored."""


class CardMaterial(_Facts):
    id: str
    treated_as: str | None = None


class CardAction(_Facts):
    type: str | None = None
    """pf1's `actionType`, such as `mwak`."""
    touch: bool = False
    splash: bool = False
    enhancement: _Small | None = None
    multiplier: _Small | None = None
    materials: list[CardMaterial] = []
    alignments: dict[str, bool | None] = {}
    """Null defers to the item."""
    save_description: str = ""
    """Such as "Reflex half"."""


def enhancement(action: CardAction, ammunition: CardItem | None) -> int:
    """Against DR. A launcher's own makes its ammunition magic, and no more than that."""
    own = max(0, int(action.enhancement or 0))
    if not ammunition:
        return own
    named = _PLUS.search(ammunition.name)
    return max(min(own, 1), int(ammunition.enhancement or (named[1] if named else 0)))


def traits(item: CardItem | None, action: CardAction, ammunition: CardItem | None) -> Iterator[str]:
    """A launcher passes on its alignment and its abilities, but not what it is made of."""
    if ammunition:
        yield from _of_ammunition(ammunition)
    if not item:
        return
    if not ammunition:
        yield from _materials(item, action)
    yield from _abilities(item, action)
    if item.sub_type == "natural":
        yield "natural"
    if item.type == "spell":
        yield "spell"
    if item.ability_type in ("su", "sp") or item.sub_type in _MAGIC_ITEMS:
        yield _SUPERNATURAL
    if action.splash or item.weapon_subtype == "splash":
        yield "splash"


def fills_its_template(action: CardAction, *, rolls_to_hit: bool) -> bool:
    """A blow or a maneuver strikes one creature. Its template only measures reach or a push."""
    return not rolls_to_hit or action.type in _RANGED


def _materials(item: CardItem, action: CardAction) -> Iterator[str]:
    if material := _overrides(item).material:
        yield as_term(material)
        return
    yield from (material.id for material in action.materials)
    yield from (material.treated_as for material in action.materials if material.treated_as)


def _of_ammunition(ammunition: CardItem) -> Iterator[str]:
    name = ammunition.name.lower()
    material = _overrides(ammunition).material or ammunition.material
    yield from map(as_term, [material] if material else _MATERIAL.findall(name))
    yield from _ALIGNED.findall(name)
    yield from _abilities(ammunition, CardAction())


def _abilities(item: CardItem, action: CardAction) -> Iterator[str]:
    for alignment in sorted(ALIGNMENTS):
        own = action.alignments.get(alignment)
        if item.alignments.get(alignment) if own is None else own:
            yield alignment
    name, ghost_touch = item.name.lower(), _overrides(item).ghost_touch
    if GHOST_TOUCH.search(name) if ghost_touch is None else ghost_touch:
        yield "ghost touch"
    if _BRILLIANT_ENERGY.search(name):
        yield "brilliant energy"


def _overrides(item: CardItem) -> ItemOverrides:
    """An invalid one is left out. Warning of it is the job of its owner's sheet."""
    found = Overrides([], [], Budget()).of_item(item.overrides, item.name)
    return found or ItemOverrides.model_validate({})
