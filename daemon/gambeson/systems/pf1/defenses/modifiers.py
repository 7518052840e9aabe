"""Turns the sheet's changes into modifiers, which the variants then stack by the rulebook."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

from gambeson.model.creature import Override
from gambeson.model.modifier import Gear, Modifier
from gambeson.systems.overrides import extra_modifiers
from gambeson.systems.pf1.defenses.recognition import gear_of
from gambeson.systems.pf1.importer.conversion_buff import with_buff_shared_out
from gambeson.systems.pf1.importer.printed import lite_sheet_warnings
from gambeson.systems.pf1.sheet.totals import RULEBOOK_TYPES, Sheet
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import PhysicalData

_COMPONENTS = {
    "ac": "general", "aac": "armor", "sac": "shield", "nac": "natural", "cmd": "cmd",
    "tac": "general", "ffac": "general",
}  # fmt: skip
_VOID_REASONS = {"tac": "it is for touch AC alone", "ffac": "it is for flat-footed AC alone"}


def read_modifiers(
    sheet: Sheet, notes: list[str], warnings: list[str], given: list[Override]
) -> list[Modifier]:
    """Returns all modifiers to AC and CMD. Those from overrides are also added to `given`."""
    actor = sheet.actor

    @cache
    def gear_for(item: Item) -> Gear:
        """Returns the same object for each of an item's modifiers, which ties them together."""
        return gear_of(actor, item, sheet.changed("acpS"))

    modifiers = with_buff_shared_out(sheet, partial(_from_changes, gear_for), notes, warnings)
    warnings += lite_sheet_warnings(sheet)
    modifiers += extra_modifiers(actor.overrides, given)
    for item in actor.items_with_overrides:
        modifiers += extra_modifiers(item.overrides, given, item.name, gear_for(item))
    return modifiers


def _from_changes(gear_for: Callable[[Item], Gear], sheet: Sheet) -> list[Modifier]:
    modifiers: list[Modifier] = []
    by_component: dict[str, list[Modifier]] = defaultdict(list)
    for change, value in sheet.applied:
        component, item = _COMPONENTS.get(change.target), change.item
        if component is None:
            continue
        kind, void = RULEBOOK_TYPES.get(change.type, change.type), _VOID_REASONS.get(change.target)
        modifier = Modifier(value, component, kind, change.source, void=void)
        if item and component in ("armor", "shield"):
            modifier.gear = gear_for(item)
            if kind == "enhancement" and _is_stray_enhancement(item, change.amount):
                modifier.void = "only armor and shields have an enhancement bonus to AC"
        if change.sets and not modifier.void:
            _overwrite(by_component.pop(component, []), modifier)
        by_component[component].append(modifier)
        modifiers.append(modifier)
    return modifiers


def _is_stray_enhancement(item: Item, amount: object) -> bool:
    """Returns whether this is the enhancement of a ring or the like, with no armor to enhance."""
    if item.stored.type != "equipment" or item.subtype in ("armor", "shield", "clothing"):
        return False
    armor = item.data.armor if isinstance(item.data, PhysicalData) else None
    return armor is not None and not armor.value and amount == armor.enh


def _overwrite(earlier: list[Modifier], modifier: Modifier) -> None:
    """Turns a change that sets a total into a plain bonus, by voiding the modifiers before it."""
    for each in earlier:
        each.void = each.void or f"{modifier.source} sets the total"
    modifier.type = "untyped"
    if modifier.component == "general":
        modifier.value -= 10  # It replaces the base of 10 as well.
