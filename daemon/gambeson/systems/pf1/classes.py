"""Hit Dice and base attack bonus, from class items."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from gambeson.decoding import number
from gambeson.formula import Lookup
from gambeson.systems.pf1.actor import Actor
from gambeson.systems.pf1.items import Item
from gambeson.systems.pf1.shapes import ClassData
from gambeson.systems.pf1.tables import V10, Version

Evaluate = Callable[[str, Item, Lookup], float]

_PROGRESSIONS = {"low": 0.5, "med": 0.75, "high": 1}


@dataclass(slots=True)
class Class:
    item: Item
    data: ClassData
    level: float
    hit_dice: float
    base_attack_bonus: float


def read_classes(actor: Actor, evaluate: Evaluate) -> list[Class]:
    return [
        _read_class(actor, item, item.data, evaluate)
        for item in actor.not_feats
        if isinstance(item.data, ClassData)
    ]


def _read_class(actor: Actor, item: Item, data: ClassData, evaluate: Evaluate) -> Class:
    level = hit_dice = number(data.level)
    if item.subtype == "mythic":
        return Class(item, data, level, 0, 0)
    if data.custom_hd:
        hit_dice = evaluate(str(data.custom_hd), item, _only({"item.level": level}))
    if data.bab == "custom":
        known = _only({"level": level, "hitDice": hit_dice})
        bonus = evaluate(str(data.bab_formula or ""), item, known)
    elif share := _PROGRESSIONS.get(data.bab or "low"):
        bonus = hit_dice * share
    else:
        bonus = 0
        actor.warnings.append(
            f"{item.name}: bab is {str(data.bab)[:40]!r}, not low, med or high, so it counts as 0"
        )
    fractional = actor.settings.fractional_base_bonuses
    return Class(item, data, level, hit_dice, bonus if fractional else math.floor(bonus))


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
