"""Hit Dice and base attack bonus, from class items."""

import math
import re
import unicodedata
from dataclasses import dataclass

from gambeson.decoding import number
from gambeson.formula import Lookup
from gambeson.systems.pf1.actor import Actor
from gambeson.systems.pf1.formulas import Field, work_out
from gambeson.systems.pf1.items import Item
from gambeson.systems.pf1.shapes import ClassData
from gambeson.systems.pf1.tables import V10, Version

_PROGRESSIONS = {"low": 0.5, "med": 0.75, "high": 1}


@dataclass(slots=True)
class Class:
    item: Item
    data: ClassData
    level: float
    hit_dice: float
    base_attack_bonus: float


def read_classes(actor: Actor, warnings: list[str]) -> list[Class]:
    return [
        _read_class(actor, item, item.data, warnings)
        for item in actor.not_feats
        if isinstance(item.data, ClassData)
    ]


def _read_class(actor: Actor, item: Item, data: ClassData, warnings: list[str]) -> Class:
    level = hit_dice = number(data.level)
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
