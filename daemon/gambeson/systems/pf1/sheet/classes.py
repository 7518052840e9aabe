"""Hit Dice and base attack bonus, from class items."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from gambeson.decoding import number
from gambeson.formula import Lookup
from gambeson.systems.pf1.sheet.formulas import Field, work_out
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import ClassData
from gambeson.systems.pf1.stored.tables import V10, Version

_PROGRESSIONS = {"low": 0.5, "med": 0.75, "high": 1}


class Class(Struct):
    item: Item
    data: ClassData
    level: float
    hit_dice: float
    base_attack_bonus: float


class Classes:
    """An actor's classes, and their sums."""

    def __init__(self, actor: Actor) -> None:
        self.warnings: list[str] = []
        self.by_item = {
            item: _read_class(actor, item, item.data, self.warnings)
            for item in actor.not_feats
            if type(item.data) is ClassData
        }
        self._version = actor.version
        self.levels: dict[str, float] = defaultdict(int)
        """By subtype, such as `racial`."""
        self.hit_dice: float = 0
        self.base_attack_bonus: float = 0
        for entry in self:
            self.levels[entry.item.subtype] += entry.level
            self.hit_dice += entry.hit_dice
            self.base_attack_bonus += entry.base_attack_bonus

    def __iter__(self) -> Iterator[Class]:
        return iter(self.by_item.values())

    @cached_property
    def by_tag(self) -> dict[str, Class]:
        """Of those that share one, the last counts."""
        return {class_tag(entry, self._version): entry for entry in self}


@once
def classes_of(actor: Actor) -> Classes:
    return Classes(actor)


def _read_class(actor: Actor, item: Item, data: ClassData, warnings: list[str]) -> Class:
    level = hit_dice = number(data.level)
    actor.budget.spend(len(f"{data.custom_hd or ''}{data.bab_formula or ''}"))
    if item.subtype == "mythic":
        hit_dice = 0
    elif data.custom_hd:
        field = Field.of(item, "Hit Dice formula")
        hit_dice = work_out(str(data.custom_hd), _only({"item.level": level}), field, warnings)
    bonus: float = 0
    if data.bab == "custom":  # Only the sum of all classes is rounded.
        known = _only({"level": level, "hitDice": hit_dice})
        field = Field.of(item, "base attack formula")
        bonus = work_out(str(data.bab_formula or ""), known, field, warnings)
    elif share := _PROGRESSIONS.get(data.bab or "low"):
        bonus = hit_dice * share
        bonus = bonus if actor.settings.fractional_base_bonuses else math.floor(bonus)
    elif hit_dice:
        warnings.append(
            f'{item.name}: "{str(data.bab)[:40]}" is not a base attack progression, so the class '
            "adds nothing to CMD. In Foundry, open the class and choose Low, Medium or High."
        )
    return Class(item, data, level, hit_dice, bonus)


def _only(values: dict[str, float]) -> Lookup:
    return lambda path: values.get(path, 0)


def class_tag(entry: Class, version: Version) -> str:
    data = entry.data
    if data.tag and (data.use_custom_tag or version >= V10):
        return data.tag
    return tag_from_name(entry.item.true_name, version)


def tag_from_name(name: str, version: Version) -> str:
    """`Monk (Unchained)` gives `monkUnchained`."""
    if version >= V10:
        plain = re.sub(r"[^\w\s]", "", unicodedata.normalize("NFD", name))
    else:
        plain = re.sub(r"[^a-zA-Z0-9\s]", "", name)
    first, *rest = plain.lower().split() or [""]
    tag = first + "".join(part.capitalize() for part in rest)
    return re.sub(r"^\d", "", tag) if version >= V10 else tag
