"""Builds from a stored actor the facts that the module's `cards/facts.js` sends with a card."""

from typing import Any

from gambeson.decoding import number, value_at
from gambeson.model.terms import as_term
from gambeson.systems.pf1.attacks.action_shapes import WeaponData
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.weapon_traits import (
    ActionFacts,
    ItemFacts,
    MaterialFacts,
    weapon_traits,
)
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import list_entries

# These follow pf1's registry of materials, and its migration to 10.5.
_TREATED_AS = dict.fromkeys(("mithral", "silversheen", "sunsilver"), "alchemicalSilver")
_TREATED_AS["nexavaranSteel"] = "coldIron"
_RENAMED = {"alchemicalsilver": "alchemicalSilver", "nexavarianSteel": "nexavaranSteel"}


def stored_weapon_traits(
    action: ItemAction, ammunition: ItemFacts | None
) -> tuple[int, tuple[str, ...]]:
    """Returns the enhancement and the traits that the action's chat card would have."""
    item, facts = item_facts(action.item, action.item_data), _action_facts(action)
    enhancement, traits = weapon_traits(item, facts, ammunition)
    has_template = value_at(action.data.measure_template, "type")
    if has_template and facts.fills_its_template(rolls_to_hit=action.rolls_to_hit):
        traits.append("area")
    if action.data.nonlethal or value_at(action.item_data.properties, "nnl"):
        traits.append("nonlethal")
    if action.is_swarm_attack:
        traits.append("swarm")
    return enhancement, tuple(dict.fromkeys(map(as_term, traits)))


def is_special(ammunition: ItemFacts) -> bool:
    """Returns whether it counts as more against DR than plain ammunition does."""
    enhancement, traits = weapon_traits(None, ActionFacts(), ammunition)
    return bool(enhancement or set(traits) - {"steel", "wood"})


def item_facts(item: Item, data: WeaponData) -> ItemFacts:
    """Returns the facts of a weapon or of ammunition, which count even while it is unidentified."""
    overrides = item.stored.overrides
    return ItemFacts(
        type=item.stored.type or "",
        name=item.true_name,
        sub_type=item.subtype,
        weapon_subtype=data.weapon_subtype,
        ability_type=data.ability_type,
        enhancement=min(max(number(data.enh), 0), 100),
        material=next(iter(_material(data.material, "normal")), None),
        alignments=data.alignments or {},
        overrides=overrides if isinstance(overrides, dict) else None,
    )


def _action_facts(action: ItemAction) -> ActionFacts:
    own, of_item = action.data.material, action.item_data.material
    normal = _material(own, "normal") or _material(of_item, "normal") or _material(of_item, "base")
    materials = [_RENAMED.get(name, name) for name in normal + (_addons(own) or _addons(of_item))]
    return ActionFacts(
        type=action.data.action_type,
        splash=bool(action.data.splash),
        enhancement=min(max(action.enhancement, 0), 100),
        materials=[MaterialFacts(id=name, treated_as=_TREATED_AS.get(name)) for name in materials],
        alignments=action.data.alignments or {},
    )


def _material(stored: Any, field: str) -> list[str]:
    return list_entries(value_at(stored, f"{field}.value"))


def _addons(stored: Any) -> list[str]:
    """Returns materials that coat the normal one. Early pf1 10 has them as a table of ticks."""
    addons = value_at(stored, "addon")
    if isinstance(addons, dict):
        return [name for name, is_ticked in addons.items() if is_ticked]
    return list_entries(addons)
