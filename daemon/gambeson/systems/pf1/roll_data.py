"""The values of `@paths`, as far as the sheet has got."""

from typing import Any

from gambeson.decoding import decode, number, reach
from gambeson.errors import FormulaError
from gambeson.formula import evaluate
from gambeson.systems.document import Stored
from gambeson.systems.pf1.classes import class_tag, tag_from_name
from gambeson.systems.pf1.conditions import OLD_IDS
from gambeson.systems.pf1.items import Item
from gambeson.systems.pf1.sheet import Sheet
from gambeson.systems.pf1.tables import ABILITIES, ARMOR_TYPES, SHIELD_TYPES, V10

_BUCKETS = {"normal": "aac", "shield": "sac", "natural": "nac"}
_BUCKET_PARTS = {"base": "base", "enhancement": "enh"}
_RUNNING_AC = {"normal": "ac", "touch": "touch", "flatFooted": "flat_footed"}


class RollData:
    """What the formulas of one item can read. A path that leads nowhere is 0."""

    __slots__ = ("_item", "_sheet")

    def __init__(self, sheet: Sheet, item: Item) -> None:
        self._sheet = sheet
        self._item = item

    def __call__(self, path: str) -> float:
        root, *rest = path.split(".")
        computed = _ROOTS.get(root)
        value = computed(self, rest) if computed else None
        if value is None:
            value = reach(self._sheet.actor.all_fields, path)
        try:
            return float(value or 0)
        except (TypeError, ValueError):
            raise FormulaError(f"@{path} is not a number") from None

    def _abilities(self, path: list[str]) -> Any:
        sheet = self._sheet
        if len(path) != 2 or path[0] not in ABILITIES:
            return None
        ability, field = path
        match field:
            case "mod":
                return sheet.modifier(ability)
            case "total":
                return sheet.total(ability) or 0
            case "undrained":
                return (sheet.total(ability) or 0) + abs(number(sheet.score(ability).drain))
            case "base":
                return sheet.base(ability)
            case "baseMod":
                return (sheet.base(ability) - 10) // 2
            case "value":
                return number(sheet.score(ability).value)
            case "maxBonus":
                cap, modifier = sheet.max_dex, sheet.modifier(ability)
                return min(modifier, cap.value) if cap else modifier
        return None

    def _attributes(self, path: list[str]) -> Any:
        sheet = self._sheet
        match path:
            case ["hd", "total"]:
                return sheet.hit_dice
            case ["bab", "total"]:
                return sheet.base_attack_bonus
            case ["encumbrance", "level"]:
                return sheet.load
            case ["maxDexBonus"]:
                return cap.value if (cap := sheet.max_dex) else 0
            case ["conditions", _]:
                return self._conditions(path[1:])
            case ["speed", kind, "total"]:  # Speed changes come after every defense.
                return reach(sheet.actor.all_fields, f"attributes.speed.{kind}.base") or 0
            # Totals that old files still hold are stale, so they are never read.
            case ["ac", kind, "total"]:
                return sheet.changed(_RUNNING_AC.get(kind, ""))
            case ["cmd", "total"]:
                return sheet.changed("cmd")
        return None

    def _details(self, path: list[str]) -> Any:
        sheet = self._sheet
        match path:
            case ["level", "value"]:
                apart = ("mythic", "racial") if sheet.actor.version >= V10 else ("mythic",)
                return sum(each.level for each in sheet.classes if each.item.subtype not in apart)
            case ["mythicTier"]:
                return sum(each.level for each in sheet.classes if each.item.subtype == "mythic")
            case ["cr", "total"]:
                return reach(sheet.actor.all_fields, "details.cr.base") or 0
        return None

    def _classes(self, path: list[str]) -> Any:
        actor = self._sheet.actor
        tag, field = (path or [""])[0], ".".join(path[1:])
        for entry in reversed(self._sheet.classes):
            if class_tag(entry, actor.version) == tag:
                drains = actor.version >= V10 and entry.item.subtype != "mythic"
                drain = abs(number(actor.attributes.energy_drain)) if drains else 0
                fields = {
                    "level": max(0, entry.level - drain),
                    "unlevel": entry.level,
                    "hitDice": entry.hit_dice,
                    "hd": number(entry.data.hd, 8),
                }
                return fields.get(field, 0) if field else fields
        return 0

    def _class(self, path: list[str]) -> Any:
        tag = self._item.data.class_tag
        return self._classes([tag, *path]) if tag and isinstance(tag, str) else 0

    def _own_item(self, path: list[str]) -> Any:
        if path[:1] == ["dFlags"]:
            return _dictionary(self._item.stored).get(".".join(path[1:]), 0)
        value = reach(_fields(self._item.stored), ".".join(path))
        if value is None and path == ["level"] and self._item.stored.type == "class":
            return 1
        return value or 0

    def _worn(self, subtype: str, types: dict[str, int], path: list[str]) -> Any:
        default = "lightArmor" if subtype == "armor" else "other"
        kind, base, enhancement = max(
            (
                (
                    types.get(worn.data.equipment_subtype or default, 0),
                    number(worn.armor.value),
                    number(worn.armor.enh),
                )
                for worn in self._sheet.actor.equipped
                if worn.item.active and worn.item.subtype == subtype
            ),
            default=(0, 0, 0),
        )
        fields = {"type": kind, "ac": base, "enh": enhancement, "total": base + enhancement}
        return fields.get(".".join(path), 0)

    def _ac(self, path: list[str]) -> Any:
        if len(path) != 2 or path[0] not in _BUCKETS:
            return 0
        counted = self._sheet.stacks[_BUCKETS[path[0]]].counted
        wanted = path[1]
        return sum(
            m.value for m in counted if wanted in ("total", _BUCKET_PARTS.get(m.type, "misc"))
        )

    def _conditions(self, path: list[str]) -> Any:
        name = ".".join(path)
        if name == "loseDexToAC":
            return self._sheet.loses_dex
        return OLD_IDS.get(name, name) in self._sheet.actor.conditions

    def _age(self, path: list[str]) -> Any:
        side = ".".join(path)
        return self._sheet.age(side.title() if side in ("physical", "mental") else "")

    def _tagged(self, tag: str, candidates: list[Stored]) -> list[Stored]:
        version = self._sheet.actor.version
        return [
            stored
            for stored in candidates
            if tag == (_fields(stored).get("tag") or tag_from_name(stored.title, version))
        ]

    def _dictionary_flags(self, path: list[str]) -> Any:
        active = [item.stored for item in self._sheet.actor.active_items]
        flags = [_dictionary(stored) for stored in self._tagged("".join(path[:1]), active)]
        return next((each[key] for each in flags if (key := ".".join(path[1:])) in each), 0)

    def _boolean_flags(self, path: list[str]) -> Any:
        name = ".".join(path)
        for item in self._sheet.actor.active_items:
            flags = reach(_fields(item.stored), "flags.boolean")
            if isinstance(flags, dict | list) and name in flags:
                return 1
        return 0

    def _resources(self, path: list[str]) -> Any:
        everything = [stored for _, stored in self._sheet.actor.document.embedded_items()]
        for stored in self._tagged("".join(path[:1]), everything):
            uses = _fields(stored).get("uses")
            if reach(uses, "per") and path[1:] == ["value"]:
                return reach(uses, "value") or 0
            if reach(uses, "per") and path[1:] == ["max"]:
                return self._most_uses(stored, str(reach(uses, "maxFormula") or ""))
        return 0

    def _most_uses(self, stored: Stored, formula: str) -> float:
        owner = next((i for i in self._sheet.actor.items if i.stored is stored), self._item)
        data = RollData(self._sheet, owner)
        # One resource may not read another, so none can read itself.
        return evaluate(formula, lambda path: 0 if path.startswith("resources") else data(path))


_ROOTS: dict[str, Any] = {
    "abilities": RollData._abilities,
    "ac": RollData._ac,
    "ageCategory": RollData._age,
    "armor": lambda data, path: data._worn("armor", ARMOR_TYPES, path),
    "attributes": RollData._attributes,
    "bFlags": RollData._boolean_flags,
    "class": RollData._class,
    "classes": RollData._classes,
    "conditions": RollData._conditions,
    "details": RollData._details,
    "dFlags": RollData._dictionary_flags,
    "item": RollData._own_item,
    "resources": RollData._resources,
    "shield": lambda data, path: data._worn("shield", SHIELD_TYPES, path),
    "size": lambda data, _: data._sheet.size,
}


def _fields(stored: Stored) -> dict[str, Any]:
    return decode(stored.body, dict[str, Any], stored.title)


def _dictionary(stored: Stored) -> dict[str, Any]:
    """An item's dictionary flags. Before 9 they are a list of pairs."""
    flags = reach(_fields(stored), "flags.dictionary")
    if isinstance(flags, list):
        return {str(pair[0]): pair[1] for pair in flags if isinstance(pair, list) and len(pair) > 1}
    return flags if isinstance(flags, dict) else {}
