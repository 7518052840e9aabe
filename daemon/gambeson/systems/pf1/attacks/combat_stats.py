"""From a finished sheet to the actor's attacks and hit points."""

import math
from typing import Any

from gambeson.decoding import number, value_at
from gambeson.model.combat_stats import ActorAttack, CombatStats, OnTheSheet
from gambeson.model.creature import SIZE_MODIFIER
from gambeson.model.terms import as_term
from gambeson.systems.budget import PART
from gambeson.systems.pf1.attacks import full_attack, strike
from gambeson.systems.pf1.attacks.action_damage import damage
from gambeson.systems.pf1.attacks.action_shapes import UsedAbilities
from gambeson.systems.pf1.attacks.actions import Use, uses_of
from gambeson.systems.pf1.attacks.fighter import Fighter
from gambeson.systems.pf1.attacks.hit_points import hit_points
from gambeson.systems.pf1.attacks.supplies import supply_of
from gambeson.systems.pf1.importer.stray_attacks import stray_attacks
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import listed
from gambeson.systems.rolling import MOST_MULTIPLIER, Roller


def combat_stats_of(sheet: Sheet, *, is_swarm: bool) -> CombatStats:
    budget = sheet.actor.budget
    spent = budget.spent
    try:
        return _combat_stats_of(sheet, is_swarm=is_swarm)
    finally:
        budget.spent = spent  # To be asked twice is no reason to refuse an actor.


def _combat_stats_of(sheet: Sheet, *, is_swarm: bool) -> CombatStats:
    fighter = Fighter(sheet)
    uses = uses_of(sheet.actor, fighter.warnings, is_swarm=is_swarm)
    strays = stray_attacks(sheet.actor.document)
    if strays:
        names = ", ".join(each.title for each in strays)
        fighter.warnings.append(
            f"It holds the attacks of more than one stat block. These fit its Strength least, "
            f"so encounters leave them out: {names}. Delete the ones that are not its own"
        )
    left_out = set(map(id, strays))
    found = (_attack(fighter, use, id(use.item.stored) in left_out) for use in uses)
    attacks = [attack for attack in found if attack]
    return CombatStats(hit_points(fighter), attacks, list(dict.fromkeys(fighter.warnings)))


def _attack(fighter: Fighter, use: Use, is_stray: bool) -> ActorAttack | None:
    sheet, action = fighter.sheet, use.action
    paths: dict[str, float] = {
        "fullAttack": 1,
        "critMult": 1,
        "sizeBonus": SIZE_MODIFIER[sheet.size],
    }
    roller = fighter.roller(use.item, paths)
    base = roller.number(action.bab, "base attack bonus") if action.bab else sheet.base_attack_bonus
    paths["bab"] = paths["attributes.bab.total"] = base
    paths["size"] = sheet.size + _conditional(use, "size", roller)

    threat, multiplier = _critical(use, roller)
    bonuses = full_attack.bonuses(fighter, use, roller, paths) if use.rolls_to_hit else ()
    varies = any(each.sub_target != "allDamage" for each in use.conditionals("damage"))
    dealt, *later = (
        damage(fighter, use, paths, multiplier, index)
        for index in range(max(1, len(bonuses) * varies))
    )
    item, facts, ammunition = _card_item(use), _card_action(use), _ammunition(fighter, use)
    traits = [*map(as_term, strike.traits(item, facts, ammunition))]
    traits += ["nonlethal"] * bool(action.nonlethal or value_at(use.data.properties, "nnl"))
    attack = ActorAttack(
        item=use.item.name,
        action=action.name or "Attack",
        bonuses=bonuses,
        threat=threat,
        multiplier=multiplier,
        damage=dealt.hit,
        critical_extra=dealt.critical_extra,
        enhancement=strike.enhancement(facts, ammunition),
        traits=tuple(dict.fromkeys(traits + ["swarm"] * use.is_swarm)),
        touch=bool(action.touch),
        later_damage=tuple((each.hit, each.critical_extra) for each in later),
        on_the_sheet=OnTheSheet(dealt.type_ids, use.enhancement),
        supply=supply_of(sheet.actor, use),
        aside="of another stat block" * is_stray,
    )
    return attack if roller.is_within_limits(attack) else None


def _conditional(use: Use, target: str, roller: Roller) -> int:
    return sum(roller.number(m.formula, "conditional modifier") for m in use.conditionals(target))


def _critical(use: Use, roller: Roller) -> tuple[int, int]:
    """The threat and the multiplier."""
    if not use.rolls_to_hit:
        return 20, 1
    used = use.action.ability or UsedAbilities()
    threat, multiplier = int(number(used.crit_range) or 20), int(number(used.crit_mult, 2))
    if use.item.broken:
        threat, multiplier = 20, 2
    multiplier += _conditional(use, "critMult", roller)
    multiplier = roller.at_most(multiplier, MOST_MULTIPLIER, "critical multiplier")
    return min(max(threat, 1), 20), max(multiplier, 1)


def _card_item(use: Use) -> strike.CardItem:
    data, overrides = use.data, use.item.stored.overrides
    return strike.CardItem(
        type=use.item.stored.type or "",
        name=use.item.true_name,
        sub_type=use.item.subtype,
        weapon_subtype=data.weapon_subtype,
        ability_type=data.ability_type,
        alignments=data.alignments or {},
        overrides=overrides if isinstance(overrides, dict) else None,
    )


def _card_action(use: Use) -> strike.CardAction:
    own, items = use.action.material, use.data.material
    normal = _material(own, "normal") or _material(items, "normal") or _material(items, "base")
    addons = listed(value_at(own, "addon")) or listed(value_at(items, "addon"))
    return strike.CardAction(
        type=use.action.action_type,
        splash=bool(use.action.splash),
        enhancement=min(max(use.enhancement, 0), 100),
        materials=[strike.CardMaterial(id=each) for each in normal + addons],
        alignments=use.action.alignments or {},
    )


def _material(stored: Any, which: str) -> list[str]:
    return listed(value_at(stored, f"{which}.value"))


def _ammunition(fighter: Fighter, use: Use) -> strike.CardItem | None:
    """The cheapest that fits, as pf1 would choose. With none, plain arrows."""
    kind = use.ammunition
    if kind is None or kind == "none":
        return None
    if not (item := _cheapest_ammunition(fighter.actor).get(kind)):
        return strike.CardItem(type="loot")
    overrides = item.stored.overrides
    fighter.actor.budget.spend(len(str(overrides)) // PART)
    return strike.CardItem(
        type="loot", name=item.name, overrides=overrides if isinstance(overrides, dict) else None
    )


@once
def _cheapest_ammunition(actor: Actor) -> dict[str, Item]:
    """Of each kind."""
    found: dict[str, list[tuple[float, Item]]] = {}
    for item in actor.not_feats:
        if item.subtype == "ammo" and item.active and not item.is_unidentified:
            fields = item_data.fields(actor, item.stored)
            if isinstance(kind := fields.get("extraType"), str):
                price = fields.get("price")
                offer = (price if isinstance(price, int | float) else math.inf, item)
                found.setdefault(kind, []).append(offer)
    return {kind: min(offers, key=lambda pair: pair[0])[1] for kind, offers in found.items()}
