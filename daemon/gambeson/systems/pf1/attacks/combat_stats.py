"""Turns a pf1 actor with a finished sheet into its attacks, its feats and its hit points."""

from dataclasses import replace

from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.creature import Creature
from gambeson.systems.attack_names import NOT_HIT_POINTS, bare_name, feats_named
from gambeson.systems.beyond_weapons import has_more_than_weapons
from gambeson.systems.pf1.attacks.actions import ItemAction, attack_actions
from gambeson.systems.pf1.attacks.as_an_opponent import challenge_of, healing_of
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.hit_points import hit_points_of
from gambeson.systems.pf1.attacks.sheet_attack import sheet_attack
from gambeson.systems.pf1.attacks.stored_facts import is_special, stored_weapon_traits
from gambeson.systems.pf1.attacks.supplies import loads_of
from gambeson.systems.pf1.attacks.training import training_of
from gambeson.systems.pf1.attacks.wielding import wielding_of
from gambeson.systems.pf1.importer.attack_lines import PrintedAttack, printed_attack
from gambeson.systems.pf1.importer.hit_points import correct_hit_points
from gambeson.systems.pf1.importer.mending import mend
from gambeson.systems.pf1.importer.printed import before_play
from gambeson.systems.pf1.importer.printed_wielding import PrintedRoutine
from gambeson.systems.pf1.importer.stray_attacks import stray_attacks
from gambeson.systems.pf1.sheet.totals import Sheet


def combat_stats_of(sheet: Sheet, creature: Creature) -> CombatStats:
    budget = sheet.actor.budget
    spent_before = budget.spent
    try:
        return _StatsReader(sheet, creature).read()
    finally:
        budget.spent = spent_before  # To be asked twice is no reason to refuse an actor.


class _StatsReader:
    """Reads each attack from the sheet, and again by the book where a stat block's line differs."""

    def __init__(self, sheet: Sheet, creature: Creature) -> None:
        self._creature = creature
        self._attacker = attacker = AttackingActor(sheet)
        is_swarm = "swarm" in creature.traits
        actions = attack_actions(sheet.actor, attacker.warnings, is_swarm=is_swarm)
        self._lines = [(action, printed_attack(action)) for action in actions]
        self._stats = CombatStats(hit_points_of(attacker), [], attacker.warnings)
        self._stats.training = training_of(attacker)
        self._stats.has_more_than_weapons = has_more_than_weapons(sheet.actor.document)
        self._stats.challenge, self._stats.healing = challenge_of(attacker), healing_of(attacker)
        self._printed = {bare_name(each.item.true_name) for each, line in self._lines if line}
        past = before_play(sheet, has_printed_lines=bool(self._printed))
        self._imported = attacker if past is sheet else AttackingActor(past)
        self._routine = PrintedRoutine(self._imported, self._stats.training.feats, self._lines)
        self._strays = dict.fromkeys(stray_attacks(sheet.actor.document))

    def read(self) -> CombatStats:
        stats = self._stats
        if self._strays:
            names = ", ".join(stray.title for stray in self._strays)
            stats.warnings.append(
                f"It holds the attacks of more than one stat block. These fit its Strength least, "
                f"so encounters leave them out: {names}. Delete the ones that are not its own"
            )
        stats.attacks = list(filter(None, (self._attack(*each) for each in self._lines)))
        correct_hit_points(stats, self._imported, self._creature)
        return replace(stats, warnings=list(dict.fromkeys(stats.warnings)))

    def _why_left_out(self, action: ItemAction, line: PrintedAttack | None) -> str:
        name = action.item.true_name
        if action.item.stored in self._strays:
            return "of another stat block"
        if "Rend" in feats_named(name):
            return "only after other hits"
        if line:
            return "area attack" if line.is_area else ""
        is_gear = action.item.stored.type == "weapon"
        return "its printed attack counts" if is_gear and bare_name(name) in self._printed else ""

    def _attack(self, action: ItemAction, line: PrintedAttack | None) -> ActorAttack | None:
        attacker = self._attacker
        if not (on_sheet := sheet_attack(attacker, action)):
            return None
        why_left_out = self._why_left_out(action, line)

        attack = on_sheet
        if line and not line.is_area:
            known = on_sheet if self._imported is attacker else None
            mended, fix = mend(self._imported, action, line, self._stats.training.feats, known)
            if fix:
                self._stats.fixes += [] if why_left_out else [fix]
                action, attack = mended, sheet_attack(attacker, mended) or on_sheet
        wielding = wielding_of(attacker, action)
        if line:
            wielding = self._routine.wielding(wielding, action, line)
        attack = _only_hit_points(attack)
        if wielding.kind == "firearm" and not attack.touch:
            attack = replace(attack, touch=True)

        loaded = []
        for ammunition, supply in loads_of(attacker, action):
            enhancement, traits = stored_weapon_traits(action, ammunition)
            if wielding.limb and "natural" not in traits:
                traits += ("natural",)
            loaded.append(
                replace(
                    attack,
                    enhancement=enhancement,
                    traits=traits,
                    effect=attack.effect or (line.effect if line else ""),
                    wielding=wielding,
                    supply=supply,
                    ammunition=ammunition.name if ammunition and is_special(ammunition) else "",
                    why_left_out=why_left_out,
                    sheet=None if attack is on_sheet else on_sheet,
                )
            )
        first, *others = loaded
        return replace(first, with_other_ammunition=tuple(others)) if others else first


def _only_hit_points(attack: ActorAttack) -> ActorAttack:
    """Returns the attack without the parts whose typed-in damage type is bleed or an ability."""
    types = (kind for roll in attack.damage for kind in roll.types)
    if not (effects := {kind for kind in types if NOT_HIT_POINTS.search(kind)}):
        return attack
    kept = attack.with_damage(lambda rolls: tuple(x for x in rolls if effects.isdisjoint(x.types)))
    return replace(kept, effect=" and ".join(sorted(effects)))
