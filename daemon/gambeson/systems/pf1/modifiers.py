"""The sheet's changes as the variants' modifiers: by the rulebook, without the sheet's quirks."""

from gambeson.model.modifier import Gear, Modifier
from gambeson.systems.overrides import extra_modifiers
from gambeson.systems.pf1.items import Item
from gambeson.systems.pf1.recognition import gear_of
from gambeson.systems.pf1.sheet import RULEBOOK_TYPES, Sheet

_COMPONENTS = {
    "ac": "general", "aac": "armor", "sac": "shield", "nac": "natural", "cmd": "cmd",
    "tac": "general", "ffac": "general",
}  # fmt: skip
_SHEET_ONLY = {"tac": "it is for touch AC alone", "ffac": "it is for flat-footed AC alone"}
_TYPES = RULEBOOK_TYPES | {"enhancement": "enhancement"}
_ARMOR_TYPES = ("untyped", "base", "enhancement", "")
_CONVERSION_BUFF = "sbc | conversion buff"


def read_modifiers(sheet: Sheet, notes: list[str]) -> list[Modifier]:
    actor = sheet.actor
    gear: dict[Item, Gear] = {}

    def gear_for(item: Item) -> Gear:
        if item not in gear:
            gear[item] = gear_of(actor, item, sheet.changed("acpS"))
        return gear[item]

    modifiers: list[Modifier] = []
    imported: list[Modifier] = []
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
            if kind == "enhancement" and _is_stray_enhancement(sheet, item, change.amount):
                modifier.void = "only armor and shields have an enhancement bonus to AC"
        if change.sets and not modifier.void:
            _overwrite(modifiers, modifier)
        modifiers.append(modifier)
        if item and item.true_name.strip().lower() == _CONVERSION_BUFF:
            imported.append(modifier)

    if imported:
        _convert_import(imported, modifiers, notes)
    modifiers += extra_modifiers(actor.overrides)
    for item in actor.overridden:
        modifiers += extra_modifiers(item.overrides, gear_for(item))
    return modifiers


def _is_stray_enhancement(sheet: Sheet, item: Item, amount: object) -> bool:
    """The armor enhancement field of a ring or the like, which gives no armor bonus itself."""
    if item.subtype in ("armor", "shield", "clothing"):
        return False
    return any(
        worn.item is item and not worn.armor.value and amount == worn.armor.enh
        for worn in sheet.actor.equipped
    )


def _overwrite(earlier: list[Modifier], modifier: Modifier) -> None:
    for each in earlier:
        if each.component == modifier.component:
            each.void = each.void or f"{modifier.source} sets the total"
    modifier.type = "untyped"
    if modifier.component == "general":
        modifier.value -= 10  # It replaces the base as well.


def _convert_import(imported: list[Modifier], modifiers: list[Modifier], notes: list[str]) -> None:
    """The stat block importer puts whatever AC it cannot account for into one armor change."""
    for each in imported:
        # Later importers aim deflection, dodge and the like at armor too, under their own type.
        if each.component == "armor" and each.value > 0 and each.type not in _ARMOR_TYPES:
            each.component = "general"
    bonuses = [each for each in imported if each.component == "general" and each.value > 0]
    bonuses.sort(key=lambda each: each.type.lower() != "dodge")
    for armor in imported:
        if armor.component != "armor" or not armor.gear:
            continue
        if armor.value > 0:
            # Beside a real suit it is what the stat block has beyond that suit, so it adds.
            if not any(m.component == "armor" and m.gear and m.gear.worn for m in modifiers):
                armor.type, armor.gear.worn = "base", True
            armor.gear.magical = False
            notes.append(f"{armor.source}: its armor bonus counts as worn, nonmagical armor")
            continue
        for bonus in bonuses:
            if cancelled := min(bonus.value, -armor.value):
                bonus.value -= cancelled
                armor.value += cancelled
                notes.append(
                    f"{armor.source}: its armor penalty cancels {cancelled:g} of its own "
                    f"{bonus.type} bonus, which the importer counted twice"
                )
