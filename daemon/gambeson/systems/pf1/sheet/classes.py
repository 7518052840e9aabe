"""Hit Dice and base attack bonus, from class items."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from gambeson.decoding import number
from gambeson.systems.pf1.sheet.formulas import FormulaField
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import ClassData
from gambeson.systems.pf1.stored.tables import V10, Version

_PROGRESSIONS = {"low": 0.5, "med": 0.75, "high": 1}


class Class(Struct):
    """One class item, with the Hit Dice and base attack bonus that it gives."""

    item: Item
    data: ClassData
    level: float
    hit_dice: float
    base_attack_bonus: float


class Classes:
    """An actor's classes, and their sums."""

    def __init__(self, actor: Actor) -> None:
        self._version = actor.version
        self.warnings: list[str] = []
        self.by_item: dict[Item, Class] = {}
        self.levels: dict[str, float] = defaultdict(int)
        """The number of levels in each subtype of class, such as `racial`."""
        self.hit_dice: float = 0
        self.base_attack_bonus: float = 0
        for item in actor.not_feats:
            if type(item.data) is ClassData:
                entry = self.by_item[item] = _read_class(actor, item, item.data, self.warnings)
                self.levels[item.subtype] += entry.level
                self.hit_dice += entry.hit_dice
                self.base_attack_bonus += entry.base_attack_bonus

    def __iter__(self) -> Iterator[Class]:
        return iter(self.by_item.values())

    @cached_property
    def by_tag(self) -> dict[str, Class]:
        """The classes by their names in formulas. Of those that share a tag, the last counts."""
        return {self._tag(entry): entry for entry in self}

    def _tag(self, entry: Class) -> str:
        if entry.data.tag and (entry.data.use_custom_tag or self._version >= V10):
            return entry.data.tag
        return tag_from_name(entry.item.true_name, self._version)


classes_of = once_per_actor(Classes)


def _read_class(actor: Actor, item: Item, data: ClassData, warnings: list[str]) -> Class:
    level = hit_dice = number(data.level)
    actor.budget.spend(len(f"{data.custom_hd or ''}{data.bab_formula or ''}"))
    if item.subtype == "mythic":
        hit_dice = 0
    elif data.custom_hd:
        field = FormulaField(f"{item.name}: its Hit Dice formula", warnings)
        hit_dice = field.evaluate(str(data.custom_hd), lambda x: level if x == "item.level" else 0)
    bonus: float = 0
    if data.bab == "custom":  # Only the sum of all classes is rounded.
        known = {"level": level, "hitDice": hit_dice}
        field = FormulaField(f"{item.name}: its base attack formula", warnings)
        bonus = field.evaluate(str(data.bab_formula or ""), lambda path: known.get(path, 0))
    elif per_hit_die := _PROGRESSIONS.get(data.bab or "low"):
        bonus = hit_dice * per_hit_die
        bonus = bonus if actor.settings.fractional_base_bonuses else math.floor(bonus)
    elif hit_dice:
        warnings.append(
            f'{item.name}: "{str(data.bab)[:40]}" is not a base attack progression, so the class '
            "adds nothing to CMD. In Foundry, open the class and choose Low, Medium or High."
        )
    return Class(item, data, level, hit_dice, bonus)


def tag_from_name(name: str, version: Version) -> str:
    """Returns the tag that pf1 makes of a name, such as `monkUnchained` of `Monk (Unchained)`."""
    if version >= V10:
        plain = re.sub(r"[^\w\s]", "", unicodedata.normalize("NFD", name))
    else:
        plain = re.sub(r"[^a-zA-Z0-9\s]", "", name)
    first, *rest = plain.lower().split() or [""]
    tag = first + "".join(part.capitalize() for part in rest)
    return re.sub(r"^\d", "", tag) if version >= V10 else tag
