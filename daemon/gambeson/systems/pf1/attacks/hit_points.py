"""Maximum hit points."""

import math

from gambeson.decoding import decode, number
from gambeson.errors import ActorError
from gambeson.systems.pf1.attacks.action_shapes import ClassHealth
from gambeson.systems.pf1.attacks.fighter import Fighter
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.items import Item

_PER_NEGATIVE_LEVEL = 5


def hit_points(fighter: Fighter) -> int:
    sheet, attributes = fighter.sheet, fighter.attributes
    of_classes = sum(_of_class(each.item, fighter.warnings) for each in sheet.classes)
    of_ability = fighter.modifier(attributes.hp_ability) * sheet.hit_dice
    own = of_classes + of_ability - _PER_NEGATIVE_LEVEL * fighter.negative_levels
    changes = [(Change("mhp", "untyped", own, "Hit Dice"), own)]
    changes += [(change, value.mean) for change, value in fighter.changes if change.target == "mhp"]
    health = Sheet(fighter.actor)  # The actor's own is finished, and stays as it is.
    for change, value in sorted(changes, key=lambda pair: -pair[0].priority):
        health.apply(change, value)
    return math.ceil(health.changed("mhp", number(attributes.hp.base if attributes.hp else 0)))


def _of_class(item: Item, warnings: list[str]) -> float:
    try:
        data = decode(item.stored.body, ClassHealth, item.stored.root)
    except ActorError as error:
        warnings.append(f"{item.name} gives no hit points, as they cannot be read: {error}")
        return 0
    favored = (
        data.favored.hp if data.favored and item.subtype in ("base", "prestige", "npc") else None
    )
    return number(data.hp) + number(favored.value if favored else 0)
