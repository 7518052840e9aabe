"""The values of `@paths`, as far as the sheet has got."""

import math
from typing import Any

from gambeson.decoding import number, value_at
from gambeson.errors import FormulaError
from gambeson.formula import evaluate
from gambeson.systems.document import Stored
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.sheet.check_penalty import check_penalties
from gambeson.systems.pf1.sheet.classes import Class
from gambeson.systems.pf1.sheet.formulas import Field
from gambeson.systems.pf1.sheet.other_totals import NotComputedError, other_value
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.conditions import CONTINUOUS, OLD_IDS
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.tables import ABILITIES, V10

AFTER_ALL = Change("ffcmd", "untyped", 0, "", priority=-math.inf)
"""The turn of a formula that sees final totals."""

_BUCKETS = {"normal": "aac", "shield": "sac", "natural": "nac"}
_BUCKET_PARTS = {"base": "base", "enhancement": "enh"}
_RUNNING_AC = {"normal": "ac", "touch": "touch", "flatFooted": "flat_footed"}
_RUNNING_CMD = {"total": "cmd", "flatFootedTotal": "cmd_flat_footed"}


class RollData:
    """What one formula can read. A path that leads nowhere is 0, as it is in pf1.

    `turn` is the change that has the formula, or None for one that comes before all changes.
    """

    __slots__ = ("_field", "_item", "_read", "_sheet", "_turn", "_warnings")

    def __init__(
        self,
        sheet: Sheet,
        item: Item | None,
        field: Field,
        turn: Change | None,
        warnings: list[str] | None = None,
    ) -> None:
        self._sheet = sheet
        self._item = item
        self._field = field
        self._turn = turn
        self._read: dict[str, float] = {}
        self._warnings = sheet.warnings if warnings is None else warnings

    def __call__(self, path: str) -> float:
        if path not in self._read:
            self._read[path] = self._number(path)
        return self._read[path]

    def _number(self, path: str) -> float:
        try:
            value = self._value(path)
        except NotComputedError:
            problem = f"uses @{path}, which Gambeson does not work out, so 0 is used for that"
            self._warnings.append(self._field.warning(problem))
            return 0
        try:
            return float(value or 0)
        except (TypeError, ValueError):
            raise FormulaError(f"@{path} is not a number") from None

    def _value(self, path: str) -> Any:
        root, *rest = path.split(".")
        computed = _ROOTS.get(root)
        value = computed(self, rest) if computed else None
        return other_value(self._sheet.actor, path, self._turn) if value is None else value

    def _stored(self, path: str) -> Any:
        return value_at(self._sheet.actor.all_fields, path)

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
                return sheet.undrained(ability)
            case "base":
                return sheet.base(ability)
            case "baseMod":  # It is worked out after the last change.
                is_known = self._turn is AFTER_ALL and sheet.total(ability) is not None
                return (sheet.base(ability) - 10) // 2 if is_known else 0
            case "penalty":
                return sheet.penalty(ability)
            case "value":
                return number(sheet.score(ability).value)
            case "maxBonus" if ability == "dex":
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
            case ["encumbrance", *rest]:
                return self._encumbrance(rest)
            case ["acp", name]:
                return check_penalties(sheet).get(name)
            case ["mDex", "armorBonus" | "shieldBonus" as name]:
                return sheet.changed("mDexA" if name == "armorBonus" else "mDexS")
            case ["hpAbility", name] if sheet.actor.version >= V10:
                ability = self._stored("attributes.hpAbility")
                return self._value(f"abilities.{'con' if ability is None else ability}.{name}") or 0
            case ["maxDexBonus"]:
                return cap.value if (cap := sheet.max_dex) else 0
            case ["conditions", _]:
                return self._conditions(path[1:])
            # Totals that old files still hold are stale, so they are never read.
            case ["ac", kind, "total"]:
                return sheet.changed(_RUNNING_AC.get(kind, ""))
            case ["cmd", name] if name in _RUNNING_CMD:
                return sheet.changed(_RUNNING_CMD[name])
        return None

    def _encumbrance(self, path: list[str]) -> Any:
        match path:
            case ["level"]:
                return self._sheet.load
            case ["levels", name]:
                return self._sheet.load_limits.get(name, 0)
            case ["carriedWeight"]:
                return round(self._sheet.carried_weight, 1)
        return 0

    def _details(self, path: list[str]) -> Any:
        sheet = self._sheet
        match path:
            case ["level", "value"]:
                apart = ("mythic", "racial") if sheet.actor.version >= V10 else ("mythic",)
                levels = sheet.classes.levels
                return sum(levels.values()) - sum(levels.get(each, 0) for each in apart)
            case ["mythicTier"]:
                return sheet.classes.levels.get("mythic", 0)
            case ["cr", "total"]:
                return self._challenge_rating() if sheet.actor.document.type == "npc" else 0
            case ["carryCapacity", "bonus" | "multiplier" as name, "total"]:
                return sheet.changed("carryStr" if name == "bonus" else "carryMult")
        return None

    def _challenge_rating(self) -> float:
        actor = self._sheet.actor
        return self("details.cr.base") + sum(
            self._before_changes(item_data.fields(actor, item.stored).get("crOffset"), item)
            for item in item_data.templates(actor)
        )

    def _before_changes(self, formula: object, item: Item | None) -> float:
        """A formula that pf1 works out first. It may not read another such, and so not itself."""
        if self._turn is None:
            raise NotComputedError
        sheet, text = _blank_sheet(self._sheet.actor), str(formula or "")
        sheet.actor.budget.spend(1 + len(text))
        return evaluate(text, RollData(sheet, item, self._field, None, self._warnings))

    def _classes(self, path: list[str]) -> Any:
        entry = self._sheet.classes.by_tag.get(path[0]) if path else None
        return self._of_class(entry, path[1:]) if entry else 0

    def _of_class(self, entry: Class, path: list[str]) -> Any:
        actor, mythic = self._sheet.actor, entry.item.subtype == "mythic"
        drains = actor.version >= V10 and not mythic
        drain = abs(number(actor.attributes.energy_drain)) if drains else 0
        if path[:1] in (["savingThrows"], ["fc"], ["hp"]):
            raise NotComputedError
        fields = {
            "level": max(0, entry.level - drain),
            "unlevel": entry.level,
            "hitDice": entry.hit_dice,
            "hd": number(entry.data.hd, 8),
            "mythicTier": entry.level if mythic else 0,
            "isMythic": mythic,
            "isBase": entry.item.subtype == "base",
        }
        return fields.get(".".join(path), 0) if path else fields

    def _class(self, path: list[str]) -> Any:
        tag = self._item and self._item.data.class_tag
        return self._classes([tag, *path]) if tag and isinstance(tag, str) else 0

    def _own_item(self, path: list[str]) -> Any:
        if not (item := self._item):
            return 0
        entry = self._sheet.classes.by_item.get(item)
        match path:
            case ["uses", "max"]:
                return self._most_uses(item.stored)
            case ["hitDice" | "mythicTier"] if entry:
                return self._of_class(entry, path)
            case ["babBase"] if entry:
                return entry.base_attack_bonus
        return item_data.own_value(self._sheet.actor, item, path, self._sheet.size)

    def _worn(self, subtype: str, path: list[str]) -> Any:
        return item_data.worn_values(self._sheet.actor)[subtype].get(".".join(path), 0)

    def _alignment(self, path: list[str]) -> Any:
        letters = str(self._stored("details.alignment") or "tn")
        if path == ["neutral"] and letters == "tn":
            return 2
        side = ".".join(path)
        return side in ("lawful", "chaotic", "good", "evil", "neutral") and side[0] in letters

    def _spells(self, path: list[str]) -> Any:
        """A spellbook goes by its own id and by its class's tag."""
        books = self._stored("attributes.spells.spellbooks")
        if not path or not isinstance(books, dict):
            return 0
        self._sheet.actor.budget.spend(len(books))
        of_class = (key for key, book in books.items() if value_at(book, "class") == path[0])
        book = f"attributes.spells.spellbooks.{path[0] if path[0] in books else next(of_class, '')}"
        if path[1:] == ["abilityMod"]:
            ability = self._stored(f"{book}.ability")
            return self._abilities(["int" if ability is None else ability, "mod"]) or 0
        return self._value(".".join([book, *path[1:]])) or 0

    def _ac(self, path: list[str]) -> Any:
        if len(path) != 2 or path[0] not in _BUCKETS:
            return 0
        target, part = _BUCKETS[path[0]], path[1]
        stack = self._as_seen(target).stacks[target]
        if part == "total":
            return stack.total
        self._sheet.actor.budget.spend(len(stack.counted))
        return sum(m.value for m in stack.counted if _BUCKET_PARTS.get(m.type, "misc") == part)

    def _as_seen(self, target: str) -> Sheet:
        """In pf1 10 a change that reads its own total misses the others of its priority.

        So "raise natural armor to 10" leaves an amulet's bonus on top. A condition that holds
        an ability down makes pf1 look again after every change.
        """
        sheet, turn = self._sheet, self._turn
        looks_again = sheet.actor.version.major != V10.major or sheet.actor.conditions & CONTINUOUS
        if looks_again or turn is None or turn.target != target:
            return sheet
        sheet.actor.budget.spend(len(sheet.applied))
        earlier = Sheet(sheet.actor)
        for change, value in sheet.applied:
            if change.target == target and change.priority > turn.priority:
                earlier.apply(change, value)
        return earlier

    def _conditions(self, path: list[str]) -> Any:
        name = ".".join(path)
        if name == "loseDexToAC":
            return self._sheet.loses_dex
        return OLD_IDS.get(name, name) in self._sheet.actor.conditions

    def _age(self, path: list[str]) -> Any:
        side = ".".join(path)
        return self._sheet.age(side.title() if side in ("physical", "mental") else "")

    def _dictionary_flag(self, path: list[str]) -> Any:
        flags = item_data.dictionary_flags(self._sheet.actor)
        return flags.get(("".join(path[:1]), ".".join(path[1:]))) or 0

    def _resources(self, path: list[str]) -> Any:
        actor = self._sheet.actor
        if not (stored := item_data.resources(actor).get("".join(path[:1]))):
            return 0
        if path[1:] == ["max"]:
            return self._most_uses(stored)
        return (
            path[1:] == ["value"] and value_at(item_data.fields(actor, stored), "uses.value")
        ) or 0

    def _most_uses(self, stored: Stored) -> float:
        actor = self._sheet.actor
        formula = value_at(item_data.fields(actor, stored), "uses.maxFormula")
        return self._before_changes(formula, actor.item_of(stored))


@once
def _blank_sheet(actor: Actor) -> Sheet:
    return Sheet(actor)


_ROOTS: dict[str, Any] = {
    "abilities": RollData._abilities,
    "ac": RollData._ac,
    "ageCategory": RollData._age,
    "alignment": RollData._alignment,
    "armor": lambda data, path: data._worn("armor", path),
    "attributes": RollData._attributes,
    "bFlags": lambda data, path: ".".join(path) in item_data.boolean_flags(data._sheet.actor),
    "class": RollData._class,
    "classes": RollData._classes,
    "conditions": RollData._conditions,
    "details": RollData._details,
    "dFlags": RollData._dictionary_flag,
    "item": RollData._own_item,
    "resources": RollData._resources,
    "shield": lambda data, path: data._worn("shield", path),
    "size": lambda data, _: data._sheet.size,
    "spells": RollData._spells,
    "step": lambda *_: 5,
}
