"""Works out the maximum hit points that pf1's sheet shows, which an export does not hold."""

import math

from gambeson.decoding import decode, number, number_in
from gambeson.errors import ActorError
from gambeson.systems.pf1.attacks.action_shapes import ClassHealth
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.items import Item

_LOST_PER_NEGATIVE_LEVEL = 5


def hit_points_of(attacker: AttackingActor) -> int:
    sheet, attributes = attacker.sheet, attacker.attributes
    from_classes = sum(_class_hit_points(entry.item, attacker.warnings) for entry in sheet.classes)
    from_ability = attacker.ability_modifier(attributes.hp_ability) * sheet.hit_dice
    own = from_classes + from_ability - _LOST_PER_NEGATIVE_LEVEL * sheet.actor.negative_levels
    changes = [(Change("mhp", "untyped", own, "Hit Dice"), own)]
    changes += [(change, dice.mean) for change, dice in attacker.changes if change.target == "mhp"]
    scratch = Sheet(sheet.actor)  # The actor's own sheet is finished, and must stay as it is.
    for change, value in sorted(changes, key=lambda pair: -pair[0].priority):
        scratch.apply(change, value)
    return math.ceil(scratch.changed("mhp", number(attributes.hp.base if attributes.hp else 0)))


def _class_hit_points(item: Item, warnings: list[str]) -> float:
    try:
        data = decode(item.stored.body, ClassHealth, item.stored.root)
    except ActorError as error:
        warnings.append(f"{item.name} gives no hit points, as they cannot be read: {error}")
        return 0
    if data.favored and item.subtype in ("base", "prestige", "npc"):
        return number(data.hp) + number_in(data.favored.hp)
    return number(data.hp)
