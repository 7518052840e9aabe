"""pf1's roll data: the values that a formula reads as `@paths`, after the changes so far."""

import math
from typing import Any

from gambeson.decoding import number, value_at
from gambeson.errors import FormulaError
from gambeson.formula import evaluate
from gambeson.model.stacking import Stack
from gambeson.systems.document import Document
from gambeson.systems.pf1.sheet import item_data, load
from gambeson.systems.pf1.sheet.classes import Class
from gambeson.systems.pf1.sheet.formulas import FormulaField
from gambeson.systems.pf1.sheet.other_totals import NotComputedError, other_value
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.tables import ABILITIES, LIMIT_AN_ABILITY, OLD_CONDITION_IDS, V10

AFTER_ALL_CHANGES = Change("ffcmd", "untyped", 0, "", priority=-math.inf)
"""A change that sorts after every other. It stands in for formulas that read final totals."""

# These turn the parts of an `@path` into the names that `Sheet` has for its totals.
_ARMOR_TARGETS = {"normal": "aac", "shield": "sac", "natural": "nac"}
_ARMOR_PARTS = {"base": "base", "enhancement": "enh"}
_AC_TOTALS = {"normal": "ac", "touch": "touch", "flatFooted": "flat_footed"}
_CMD_TOTALS = {"total": "cmd", "flatFootedTotal": "cmd_flat_footed"}


class RollData:
    """Looks up the `@paths` of one formula. A path that leads nowhere is 0, as it is in pf1.

    `change` is the change that has the formula, or None if pf1 works it out before all changes.
    The first word of a path chooses a method from `_ROOTS`, which gets the other words. If that
    method returns None, the path is looked for in the stored data.
    """

    def __init__(
        self, sheet: Sheet, item: Item | None, field: FormulaField, change: Change | None
    ) -> None:
        self._sheet = sheet
        self._actor = sheet.actor
        self._item = item
        self._field = field
        self._change = change
        self._cache: dict[str, float] = {}

    def __call__(self, path: str) -> float:
        if path not in self._cache:
            self._cache[path] = self._number(path)
        return self._cache[path]

    def _number(self, path: str) -> float:
        try:
            value = self._value(path)
        except NotComputedError:
            problem = f"uses @{path}, which Gambeson does not work out, so 0 is used for that"
            self._field.warn(problem)
            return 0
        try:
            return float(value or 0)
        except (TypeError, ValueError):
            raise FormulaError(f"@{path} is not a number") from None

    def _value(self, path: str) -> Any:
        root, *rest = path.split(".")
        value = _ROOTS[root](self, rest) if root in _ROOTS else None
        return other_value(self._actor, path, self._change) if value is None else value

    def _stored(self, path: str) -> Any:
        return value_at(self._actor.all_fields, path)

    def _abilities(self, path: list[str]) -> Any:
        sheet = self._sheet
        if len(path) != 2 or path[0] not in ABILITIES:
            return None
        ability, field = path
        match field:
            case "mod":
                return sheet.modifier(ability)
            case "total":
                return sheet.score(ability) or 0
            case "undrained":
                return sheet.undrained_score(ability)
            case "base":
                return sheet.base_score(ability)
            case "baseMod":  # pf1 works this out only after the last change.
                is_known = self._change is AFTER_ALL_CHANGES and sheet.score(ability) is not None
                return (sheet.base_score(ability) - 10) // 2 if is_known else 0
            case "penalty":
                return sheet.penalty(ability)
            case "value":
                return self._actor.scores[ability].value or 0
            case "maxBonus" if ability == "dex":
                cap, modifier = sheet.dex_cap, sheet.modifier(ability)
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
                return item_data.check_penalties(sheet).get(name)
            case ["mDex", "armorBonus" | "shieldBonus" as name]:
                return sheet.changed("mDexA" if name == "armorBonus" else "mDexS")
            case ["hpAbility", name] if self._actor.version >= V10:
                ability = self._stored("attributes.hpAbility")
                return self._value(f"abilities.{'con' if ability is None else ability}.{name}") or 0
            case ["maxDexBonus"]:
                return cap.value if (cap := sheet.dex_cap) else 0
            case ["conditions", _]:
                return self._conditions(path[1:])
            # Totals that old files still hold are stale, so they are never read.
            case ["ac", kind, "total"]:
                return sheet.changed(_AC_TOTALS.get(kind, ""))
            case ["cmd", name] if name in _CMD_TOTALS:
                return sheet.changed(_CMD_TOTALS[name])
        return None

    def _encumbrance(self, path: list[str]) -> Any:
        match path:
            case ["level"]:
                return self._sheet.load
            case ["levels", name]:
                return self._sheet.load_limits.get(name, 0)
            case ["carriedWeight"]:
                return round(load.carried_weight(self._actor, self._sheet.size), 1)
        return 0

    def _details(self, path: list[str]) -> Any:
        sheet = self._sheet
        match path:
            case ["level", "value"]:
                not_levels = ("mythic", "racial") if self._actor.version >= V10 else ("mythic",)
                levels = sheet.classes.levels
                return sum(levels.values()) - sum(levels.get(each, 0) for each in not_levels)
            case ["mythicTier"]:
                return sheet.classes.levels.get("mythic", 0)
            case ["cr", "total"]:
                return self._challenge_rating() if self._actor.document.type == "npc" else 0
            case ["carryCapacity", "bonus" | "multiplier" as name, "total"]:
                return sheet.changed("carryStr" if name == "bonus" else "carryMult")
        return None

    def _challenge_rating(self) -> float:
        return self("details.cr.base") + sum(
            self._before_changes(item_data.fields(self._actor, item.stored).get("crOffset"), item)
            for item in item_data.templates(self._actor)
        )

    def _before_changes(self, formula: object, item: Item | None) -> float:
        """Evaluates a formula that pf1 works out before all changes."""
        if self._change is None:  # One such formula may not read another, and so not itself.
            raise NotComputedError
        sheet, text = _blank_sheet(self._actor), str(formula or "")
        self._actor.budget.spend(1 + len(text))
        return evaluate(text, RollData(sheet, item, self._field, None))

    def _classes(self, path: list[str]) -> Any:
        entry = self._sheet.classes.by_tag.get(path[0]) if path else None
        return self._class_field(entry, path[1:]) if entry else 0

    def _class_field(self, entry: Class, path: list[str]) -> Any:
        mythic = entry.item.subtype == "mythic"
        can_be_drained = self._actor.version >= V10 and not mythic
        drain = self._actor.negative_levels if can_be_drained else 0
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

    def _own_class(self, path: list[str]) -> Any:
        tag = self._item and self._item.data.class_tag
        return self._classes([tag, *path]) if tag and isinstance(tag, str) else 0

    def _own_item(self, path: list[str]) -> Any:
        if not (item := self._item):
            return 0
        entry = self._sheet.classes.by_item.get(item)
        match path:
            case ["uses", "max"]:
                return self._max_uses(item.stored)
            case ["hitDice" | "mythicTier"] if entry:
                return self._class_field(entry, path)
            case ["babBase"] if entry:
                return entry.base_attack_bonus
        return item_data.own_value(self._actor, item, path, self._sheet.size)

    def _worn(self, subtype: str, path: list[str]) -> Any:
        return item_data.worn_values(self._actor, subtype).get(".".join(path), 0)

    def _alignment(self, path: list[str]) -> Any:
        letters = str(self._stored("details.alignment") or "tn")
        if path == ["neutral"] and letters == "tn":  # True neutral is neutral on both axes.
            return 2
        name = ".".join(path)
        return name in ("lawful", "chaotic", "good", "evil", "neutral") and name[0] in letters

    def _spells(self, path: list[str]) -> Any:
        """Reads a spellbook, which goes by its own id and by its class's tag."""
        books = self._stored("attributes.spells.spellbooks")
        if not path or not isinstance(books, dict):
            return 0
        self._actor.budget.spend(len(books))
        name, *rest = path
        if name not in books:
            name = next((key for key, book in books.items() if value_at(book, "class") == name), "")
        book = f"attributes.spells.spellbooks.{name}"
        if rest == ["abilityMod"]:
            ability = self._stored(f"{book}.ability")
            return self._abilities(["int" if ability is None else ability, "mod"]) or 0
        return self._value(".".join([book, *rest])) or 0

    def _ac(self, path: list[str]) -> Any:
        if len(path) != 2 or path[0] not in _ARMOR_TARGETS:
            return 0
        target, part = _ARMOR_TARGETS[path[0]], path[1]
        stack = self._visible_stack(target)
        if part == "total":
            return stack.total
        self._actor.budget.spend(len(stack.counted))
        return sum(m.value for m in stack.counted if _ARMOR_PARTS.get(m.type, "misc") == part)

    def _visible_stack(self, target: str) -> Stack:
        """Returns the modifiers to `target` that this formula can see.

        In pf1 10, a change that reads its own target misses the other changes of its priority, so
        "raise natural armor to 10" leaves an amulet's bonus on top. The exception is an actor with
        a condition that limits an ability, whose roll data pf1 renews after every change.
        """
        sheet, own = self._sheet, self._change
        is_stale = self._actor.version.major == 10 and not self._actor.conditions & LIMIT_AN_ABILITY
        if not is_stale or own is None or own.target != target:
            return sheet.stacks[target]
        self._actor.budget.spend(len(sheet.applied))
        earlier = Sheet(self._actor)
        for change, value in sheet.applied:
            if change.target == target and change.priority > own.priority:
                earlier.apply(change, value)
        return earlier.stacks[target]

    def _conditions(self, path: list[str]) -> Any:
        name = ".".join(path)
        if name == "loseDexToAC":
            return self._sheet.loses_dex
        return OLD_CONDITION_IDS.get(name, name) in self._actor.conditions

    def _age(self, path: list[str]) -> Any:
        aspect = ".".join(path)
        return self._sheet.age(aspect.title() if aspect in ("physical", "mental") else "")

    def _dictionary_flag(self, path: list[str]) -> Any:
        tag, _, name = ".".join(path).partition(".")
        return item_data.dictionary_flags(self._actor).get((tag, name)) or 0

    def _resources(self, path: list[str]) -> Any:
        tag, _, field = ".".join(path).partition(".")
        stored = item_data.resources(self._actor).get(tag)
        if stored and field == "max":
            return self._max_uses(stored)
        if stored and field == "value":
            return value_at(item_data.fields(self._actor, stored), "uses.value") or 0
        return 0

    def _max_uses(self, stored: Document) -> float:
        formula = value_at(item_data.fields(self._actor, stored), "uses.maxFormula")
        return self._before_changes(formula, self._actor.item_of(stored))


@once_per_actor
def _blank_sheet(actor: Actor) -> Sheet:
    return Sheet(actor)


_ROOTS: dict[str, Any] = {
    "abilities": RollData._abilities,
    "ac": RollData._ac,
    "ageCategory": RollData._age,
    "alignment": RollData._alignment,
    "armor": lambda data, path: data._worn("armor", path),
    "attributes": RollData._attributes,
    "bFlags": lambda data, path: ".".join(path) in item_data.boolean_flags(data._actor),
    "class": RollData._own_class,
    "classes": RollData._classes,
    "conditions": RollData._conditions,
    "details": RollData._details,
    "dFlags": RollData._dictionary_flag,
    "item": RollData._own_item,
    "resources": RollData._resources,
    "shield": lambda data, path: data._worn("shield", path),
    "size": lambda data, _: data._sheet.size,
    "spells": RollData._spells,
    "step": lambda *_: 5,  # This is the length of a step in feet.
}
