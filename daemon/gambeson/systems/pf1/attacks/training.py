"""Finds the feats and features of a pf1 actor that tactics depend on."""

import math
import re
from collections import defaultdict
from itertools import chain
from typing import Any

from gambeson.decoding import decode, value_at
from gambeson.model.roll import Dice
from gambeson.model.tactics import Feat, Rend, Training
from gambeson.systems.attack_names import ROGUE, feats_named, limb_named
from gambeson.systems.document import Document
from gambeson.systems.pf1.attacks.action_damage import action_damage, as_stored_part, part_as_typed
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
        by_source = _BY_SOURCE.get(stored.compendium_id)
        for feat in (by_source,) if by_source else feats_named(stored.title):
            # Haste is a buff. Any other buff of such a name only switches a feat's modifiers on.
            if (feat == "Haste") == (stored.type == "buff"):
                item = actor.item_of(stored)
                if (not item or item.active) and len(features[feat]) < _MOST_FEATURES_READ:
                    features[feat].append(stored)
    return features


def _sneak_attack(attacker: AttackingActor, features: list[Document]) -> Dice:
    """The dice of several classes add up, but a feature that is listed twice counts once."""
    by_class: dict[object, tuple[bool, Dice]] = {}
    for feature in features:
        tags = _classes_that_give(attacker, feature)
        dice = _stated_dice(attacker, feature)
        found = (True, dice) if dice else (False, _dice_by_level(attacker, feature, tags))
        by_class[tags] = max(by_class.get(tags, found), found)
    # Dice that a feature states are the sum of all, unless each class has a feature of its own.
    stated = [dice for is_stated, dice in by_class.values() if is_stated]
    return tuple(chain(*(stated or [dice for _, dice in by_class.values()])))


def _classes_that_give(attacker: AttackingActor, feature: Document) -> tuple[str, ...]:
    """Returns their tags. A feature that was dragged from the compendium is linked to no class."""
    classes, item = attacker.sheet.classes.by_tag, attacker.actor.item_of(feature)
    if item and (linked := str(item.data.class_tag)) in classes:
        return (linked,)
    listed = value_at(decode(feature.body, dict[str, Any], feature.root), "associations.classes")
    words = re.findall(r"\w+", str(listed).casefold())
    associated = [tag for tag in classes if tag.casefold() in words]
    rogues = [tag for tag, each in classes.items() if ROGUE.search(f"{tag} {each.item.true_name}")]
    return tuple(associated or rogues)


def _stated_dice(attacker: AttackingActor, feature: Document) -> Dice:
    """Returns the dice that the feature's action rolls, or else those in its name."""
    if action := _action_with_damage(attacker, feature):
        formulas = attacker.formula_reader(action.item, {})
        if dice := part_as_typed(action.first_part or [""], formulas).dice:
            return dice
    named = _DICE.search(feature.title)
    return ((int(named[1]), int(named[2])),) if named else ()


def _dice_by_level(attacker: AttackingActor, feature: Document, tags: tuple[str, ...]) -> Dice:
    """Returns the dice for the level of those classes, or else of the creature's highest class."""
    classes = attacker.sheet.classes
    trained = [each.level for each in classes if each.item.subtype not in ("racial", "mythic")]
    level = sum(classes.by_tag[tag].level for tag in tags) or max(trained, default=classes.hit_dice)
    action = _action_with_damage(attacker, feature)
    if action and "@class.level" in str(as_stored_part(action.first_part or [""]).formula):
        formulas = attacker.formula_reader(action.item, {"class.level": level})
        return part_as_typed(action.first_part or [""], formulas).dice
    return ((min(math.ceil(level / 2), 99) or 1, 6),)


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
