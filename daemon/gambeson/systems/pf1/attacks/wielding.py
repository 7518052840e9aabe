"""Finds out how a pf1 action's attack is made, and which tactics its figures hold already."""

from collections.abc import Iterator

from gambeson.decoding import number, value_at
from gambeson.model.tactics import Feat, WeaponKind, Wielding
from gambeson.systems import attack_names
from gambeson.systems.pf1.attacks.action_damage import as_stored_part, part_as_typed
from gambeson.systems.pf1.attacks.actions import ItemAction, as_list
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.sheet_attack import reader_for
from gambeson.systems.pf1.attacks.supplies import stock_of
from gambeson.systems.pf1.stored.shapes import list_entries

# These are ids in pf1's compendium, which still tell a limb that was renamed or translated.
_LIMBS_BY_SOURCE = {
    "szjeStouwI3F3WdP": "bite", "MZnbCVzqpvPsMvfT": "claw", "3xwmfkQBA3R0Cozz": "gore",
    "pX3qRL8U1wfBcH80": "hoof", "iMix2jm1eh8V6cCN": "pincer", "GrbQIXcmp5VXxYA7": "slam",
    "cuOCNj2vlx0Q1X3J": "sting", "ogIJ8XWiWFlJIF6S": "tail slap", "PfmCJRQ9qOgwcUxb": "talon",
    "5gG3V7rB4Q7LoBFT": "tentacle", "h9ogVoyFP7qMBJhg": "wing",
}  # fmt: skip
_KINDS: dict[str, WeaponKind] = {"light": "light", "1h": "one-handed", "2h": "two-handed"}
_TWO_WEAPON_PENALTIES = ("-2", "-4")


def wielding_of(attacker: AttackingActor, action: ItemAction) -> Wielding:
    item, kind = action.item, _kind(action)
    limb = None
    if kind == "natural":
        limb = attack_names.limb_named(item.name, _LIMBS_BY_SOURCE.get(item.stored.compendium_id))
    stock = None if limb else stock_of(attacker.actor, action)
    part, ability = action.first_part, attacker.ability_modifier(action.abilities.damage)
    is_off_hand = (action.data.held or action.item_data.held) == "oh"
    is_off_hand |= bool(attack_names.OFF_HAND.search(f"{item.true_name} {action.data.name}"))
    return Wielding(
        kind=kind,
        limb=limb,
        weapon=stock.first.true_name if stock else attack_names.bare_name(item.true_name),
        quantity=stock.amount if stock else attacker.attack_items[item.true_name],
        weapon_dice=part_as_typed(part, reader_for(attacker, action)).dice if part else (),
        ability_modifier=min(ability, number(action.abilities.max, ability)),
        ability_multiplier=action.ability_multiplier,
        is_secondary=bool(action.secondary) if limb else is_off_hand,
        reloads_freely_with=_feats_for_reloading(action, kind),
        is_shield=bool(attack_names.SHIELD_BASH.search(item.true_name)),
        counted=_counted(attacker, action),
    )


def _kind(action: ItemAction) -> WeaponKind:
    data, name = action.item_data, action.item.true_name
    if action.is_ranged:
        groups = list_entries(data.weapon_groups)
        if "firearms" in groups or action.ammunition_type == "gunBullet":
            return "firearm"
        if "bows" in groups or action.ammunition_type == "arrow" or attack_names.BOW.search(name):
            return "bow"
        return "firearm" if attack_names.FIREARM.search(name) else "other ranged"
    if action.is_natural and action.rolls_to_hit:
        return "natural"
    is_flurry = "flurry" in str(action.data.extra_attacks and action.data.extra_attacks.type)
    if is_flurry or not action.rolls_to_hit:
        return "other melee"
    named = attack_names.melee_weapon_named(" ".join([name, *list_entries(data.base_types)]))
    if value_at(data.properties, "dbl") or "double" in list_entries(data.weapon_groups):
        return "double"
    stored = _KINDS.get(str(data.weapon_subtype or value_at(data.weapon, "type")))
    is_weapon = action.item.stored.type == "weapon" or action.item.subtype == "weapon"
    return stored or named or ("one-handed" if is_weapon else "other melee")


def _feats_for_reloading(action: ItemAction, kind: WeaponKind) -> tuple[Feat, ...]:
    """With Rapid Reload, a firearm is taken to have the cartridges that make loading free."""
    name = " ".join([action.item.true_name, *list_entries(action.item_data.base_types)])
    if not action.is_ranged or attack_names.SEVERAL_SHOTS.search(name):
        return ()
    if kind == "firearm":
        return ("Rapid Reload",)
    if action.ammunition_type != "bolt" and not attack_names.CROSSBOW.search(name):
        return ()
    if attack_names.HEAVY.search(name):
        return ("Crossbow Mastery",)
    return "Rapid Reload", "Crossbow Mastery"


def _counted(attacker: AttackingActor, action: ItemAction) -> frozenset[Feat]:
    """Players build tactics into an action or a buff, and its labels are all that shows it."""
    counted = attack_names.feats_mentioned(" ; ".join(map(str, _labels(action))))
    if str(action.data.attack_bonus).strip() in _TWO_WEAPON_PENALTIES:
        counted |= {"Two-Weapon Fighting"}
    return counted | attacker.tactics_switched_on


def _labels(action: ItemAction) -> Iterator[object]:
    data = action.data
    yield from (action.item.true_name, data.name, data.attack_bonus)
    yield from (each.name for each in as_list(data.conditionals) if each.default)
    yield from (pair[1:] for pair in data.attack_parts or ())
    yield from (each.name for each in (data.extra_attacks and data.extra_attacks.manual) or ())
    if damage := data.damage:
        parts = filter(None, (damage.parts or []) + (damage.non_crit_parts or []))
        yield from (as_stored_part(each).formula for each in parts)
