"""Finds the feats and features of a pf1 actor that tactics depend on."""

import math
import re
from collections import defaultdict

from gambeson.model.roll import Dice
from gambeson.model.tactics import Feat, Rend, Training
from gambeson.systems.attack_names import feat_named, limb_named
from gambeson.systems.document import Document
from gambeson.systems.pf1.attacks.action_damage import action_damage, part_as_typed
from gambeson.systems.pf1.attacks.actions import ItemAction, actions_of
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.importer.attack_lines import printed_damage
from gambeson.systems.pf1.stored.actor import Actor

# These are ids in pf1's compendiums, which still tell an item that was renamed or translated.
_BY_SOURCE: dict[str, Feat] = {
    "FUW5mIXHNBBIQ1Sq": "Power Attack",
    "K4FEFu94JKOP2l51": "Deadly Aim",
    "NABgOSBRECIREaha": "Rapid Shot",
    "w23dO02t0poRrno0": "Manyshot",
    "26k1Gi7t5BoqxhIj": "Vital Strike",
    "DorPGQ2mifJbMKH8": "Improved Vital Strike",
    "zKNk7a4XxXsygJ67": "Greater Vital Strike",
    "Ee7JHADKEK37tTHs": "Two-Weapon Fighting",
    "3fNdl7eIUJ5d5fwg": "Improved Two-Weapon Fighting",
    "ieltigobtFrlTXIt": "Greater Two-Weapon Fighting",
    "VK8TgwfjeomMwGjd": "Double Slice",
    "tGDNVHHZnNFPPgiY": "Two-Weapon Rend",
    "RmhtvELGu73iR8yh": "Multiattack",
    "NWImcWGTjCtw1Zf0": "Haste",
    **dict.fromkeys(("6pjr8jMFSKqXkBKk", "rg0FL5INDBUt2oSK"), "Sneak Attack"),
    **dict.fromkeys(("Wl3FUflcmvQP0PaQ", "V6gex88vDD4IQqog"), "Sneak Attack"),
    **dict.fromkeys(("IMY1ZyGGGjLo1sJL", "Lz4aSd81Binzg0zD"), "Rend"),
}
_DICE = re.compile(r"\b([1-9]\d?)d([1-9]\d?)\b")
_LIMBS_OF_A_REND = re.compile(r"(?i)\((?:([1-9]) )?(?!pts)([^\W\d][^\d,;+()]*)")
_MOST_FEATURES_READ = 20


def training_of(attacker: AttackingActor) -> Training:
    sheet, actor = attacker.sheet, attacker.actor
    features = _features(actor)
    feats = set(features)
    if feats & {"Multiweapon Fighting", "Multiweapon Mastery"}:
        feats.add("Two-Weapon Fighting")
    shields = (each for each in actor.equipped if each.item.subtype == "shield")
    return Training(
        feats=frozenset(feats),
        base_attack_bonus=sheet.base_attack_bonus,
        strength=sheet.modifier("str"),
        has_shield=any(
            each.data.equipment_subtype != "other" and "buckler" not in each.item.true_name.lower()
            for each in shields
        ),
        sneak_attack=_sneak_attack(attacker, features.get("Sneak Attack", [])),
        rend=_rend(attacker, features.get("Rend", [])),
    )


def _features(actor: Actor) -> dict[Feat, list[Document]]:
    """Returns the items behind each feat. The importer makes attack items of special attacks."""
    features: dict[Feat, list[Document]] = defaultdict(list)
    for _, stored in actor.document.embedded_items():
        if stored.type not in ("feat", "attack", "buff"):
            continue
        feat = _BY_SOURCE.get(stored.compendium_id) or feat_named(stored.title)
        # Haste is a buff. Any other buff of such a name only switches a feat's modifiers on.
        if feat and (feat == "Haste") == (stored.type == "buff"):
            item = actor.item_of(stored)
            if (not item or item.active) and len(features[feat]) < _MOST_FEATURES_READ:
                features[feat].append(stored)
    return features


def _sneak_attack(attacker: AttackingActor, features: list[Document]) -> Dice:
    """The dice of several classes add up, but a feature that is listed twice counts once."""
    by_class: dict[str, Dice] = {}
    for stored in features:
        item = attacker.actor.item_of(stored)
        tag = str(item.data.class_tag or "") if item else ""
        by_class[tag] = max(by_class.get(tag, ()), _dice_of(attacker, stored))
    if not features or any(by_class.values()):
        return tuple(each for dice in by_class.values() for each in dice)
    classes = attacker.sheet.classes
    own = [classes.by_tag[tag] for tag in by_class if tag in classes.by_tag]
    rogues = [each for each in classes if re.search("(?i)rogue|ninja", each.item.true_name)]
    trained = [each for each in classes if each.item.subtype not in ("racial", "mythic")]
    levels = [each.level for each in own or rogues] or [
        max((each.level for each in trained), default=classes.hit_dice)
    ]
    return ((min(sum(math.ceil(level / 2) for level in levels), 99) or 1, 6),)


def _dice_of(attacker: AttackingActor, feature: Document) -> Dice:
    """Returns the dice that the feature's action rolls, or else those in its name."""
    if action := _action_with_damage(attacker, feature):
        formulas = attacker.formula_reader(action.item, {})
        if dice := part_as_typed(action.first_part or [""], formulas).dice:
            return dice
    named = _DICE.search(feature.title)
    return ((int(named[1]), int(named[2])),) if named else ()


def _rend(attacker: AttackingActor, features: list[Document]) -> Rend | None:
    """Reads a name such as "Rend (2 claws, 1d6+7)". An action may give the damage in its place."""
    rends = []
    for stored in features:
        limbs = _LIMBS_OF_A_REND.search(stored.title)
        dice = _DICE.search(stored.title)
        damage = printed_damage(stored.title[dice.start() :]).rolls if dice else ()
        if not damage and (action := _action_with_damage(attacker, stored)):
            damage = action_damage(attacker, action, {}, 1, 0)[0].hit
        limb = limb_named(limbs[2].strip()).name if limbs else ""
        rends.append(Rend(limb, int(limbs[1] or 2) if limbs else 2, damage))
    return max(rends, key=lambda rend: bool(rend.damage), default=None)


def _action_with_damage(attacker: AttackingActor, feature: Document) -> ItemAction | None:
    actions = actions_of(attacker.actor, feature, attacker.warnings)
    return next((each for each in actions if each.first_part), None)
