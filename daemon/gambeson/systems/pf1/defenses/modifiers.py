"""The sheet's changes as the variants' modifiers: by the rulebook, without the sheet's quirks."""

from collections import defaultdict
from collections.abc import Callable

from gambeson.model.creature import Override
from gambeson.model.modifier import Gear, Modifier
from gambeson.systems.overrides import extra_modifiers
from gambeson.systems.pf1.defenses.recognition import gear_of
from gambeson.systems.pf1.importer.conversion_buff import Conversion, conversion_buff
from gambeson.systems.pf1.importer.printed import as_imported, ignored_lite_figures, printed_figures
from gambeson.systems.pf1.sheet.totals import RULEBOOK_TYPES, Sheet
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import PhysicalData

_COMPONENTS = {
    "ac": "general", "aac": "armor", "sac": "shield", "nac": "natural", "cmd": "cmd",
    "tac": "general", "ffac": "general",
}  # fmt: skip
_SHEET_ONLY = {"tac": "it is for touch AC alone", "ffac": "it is for flat-footed AC alone"}
_TYPES = RULEBOOK_TYPES | {"enhancement": "enhancement"}


def read_modifiers(
    sheet: Sheet, notes: list[str], warnings: list[str], given: list[Override]
) -> list[Modifier]:
    actor = sheet.actor
    gear: dict[Item, Gear] = {}

    def gear_for(item: Item) -> Gear:
        if item not in gear:
            gear[item] = gear_of(actor, item, sheet.changed("acpS"))
        return gear[item]

    modifiers = _from_changes(sheet, gear_for)
    if buff := conversion_buff(actor):
        printed = printed_figures(actor)
        original = as_imported(sheet, buff, printed) if printed else sheet
        split = Conversion(buff, original, _from_changes(original, gear_for)).settle(printed)
        Conversion(buff, sheet, modifiers).apply(split, notes)
        warnings += [split.warning] if split.warning else []
    warnings += ignored_lite_figures(sheet)

    modifiers += extra_modifiers(actor.overrides, given)
    for item in actor.overridden:
        modifiers += extra_modifiers(item.overrides, given, item.name, gear_for(item))
    return modifiers


def _from_changes(sheet: Sheet, gear_for: Callable[[Item], Gear]) -> list[Modifier]:
    modifiers: list[Modifier] = []
    standing: dict[str, list[Modifier]] = defaultdict(list)
    for change, value in sheet.applied:
        component, item = _COMPONENTS.get(change.target), change.item
        if component is None:
            continue
        kind = _TYPES.get(change.type, change.type)
        modifier = Modifier(
            value, component, kind, change.source, void=_SHEET_ONLY.get(change.target)
        )
        if item and component in ("armor", "shield"):
            modifier.gear = gear_for(item)
            if kind == "enhancement" and _is_stray_enhancement(item, change.amount):
                modifier.void = "only armor and shields have an enhancement bonus to AC"
        if change.sets and not modifier.void:
            _overwrite(standing.pop(component, []), modifier)
        standing[component].append(modifier)
        modifiers.append(modifier)
    return modifiers


def _is_stray_enhancement(item: Item, amount: object) -> bool:
    """The armor enhancement field of a ring or the like, which gives no armor bonus itself."""
    if item.stored.type != "equipment" or item.subtype in ("armor", "shield", "clothing"):
        return False
    armor = item.data.armor if isinstance(item.data, PhysicalData) else None
    return armor is not None and not armor.value and amount == armor.enh


def _overwrite(earlier: list[Modifier], modifier: Modifier) -> None:
    for each in earlier:
        each.void = each.void or f"{modifier.source} sets the total"
    modifier.type = "untyped"
    if modifier.component == "general":
        modifier.value -= 10  # It replaces the base as well.
