"""Puts one entry of a card through the rules, against the target as it is now."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from gambeson.model.attack import Attack, Attacker, Outcome
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import kinds_of, passed_on
from gambeson.rules.resolver import Resolution, number_to_hit, resolve
from gambeson.rules.step_messages import with_step_messages, without_the_dc
from gambeson.rules.steps import Stage, Step
from gambeson.server.cards.ruling import RECORDED_CHOICES, AddedDamage, Ruling
from gambeson.server.messages import CardRow, RowVerdict
from gambeson.systems.pf1.attacks.card import Button
from gambeson.systems.pf1.attacks.card_entry import CardEntry

# This stands for a fortification die that pf1's button skipped. It is too high to negate anything.
_SKIPPED_ROLL = 101
_REVEAL_THE_ATTACKER = {
    Stage.ATTACK_ROLL, Stage.NATURAL_ROLL, Stage.CONFIRMATION, Stage.CONFIRMATION_ROLL,
    Stage.DEFENSE, Stage.HOUSE_RULE_BY_ATTACKER,
}  # fmt: skip


class RuledHit(NamedTuple):
    """The hit that a sneak attack is part of, with the ruling on the hit's own row."""

    entry: CardEntry
    ruling: Ruling


@dataclass(frozen=True)
class EntryResolver:
    defenses: Defenses
    default_attacker: Attacker | None
    """The attacker of any card that does not store its own."""

    def resolve(
        self, entry: CardEntry, hit: RuledHit | None, to_hit: list[float] | None = None
    ) -> Ruling:
        """Returns a new ruling. `to_hit`, from an earlier one, replaces the target's numbers."""
        if hit:
            return self._resolve_sneak_attack(entry, hit)
        attack = self._attack(entry)
        usual = replace(attack, defense_modifier=0, flat_footed=False)
        flat_footed = replace(usual, flat_footed=True)
        today = [number_to_hit(self.defenses, case).value for case in (usual, flat_footed)]
        to_hit = to_hit or today
        which = 1 if attack.flat_footed else 0
        modifier = attack.defense_modifier + round(to_hit[which] - today[which])
        as_rolled = replace(attack, defense_modifier=modifier)
        resolution = self._resolution(as_rolled, entry, entry.choices.armor_rolls)
        row = _row(resolution, entry)
        if entry.first_arrow and row.pending == "defender":
            row = _row_without_damage("waiting", "It waits for the roll against the first arrow")
        return Ruling(
            to_hit=to_hit,
            chosen=recorded_choices(entry),
            row=row,
            is_nonlethal=all(kind.nonlethal for kind in kinds_of(attack.damage, attack.traits)),
        )

    def correction(self, hit: RuledHit, sneak_attack: CardEntry, applied: CardRow) -> AddedDamage:
        """Returns what the hit must add so that it and its applied sneak attack sum up right."""
        alone, together = self._alone_and_together(hit, sneak_attack)
        total, nonlethal = together.outcome.taken, together.outcome.taken_nonlethal
        if total is None:  # A roll is pending, and is taken to change nothing.
            total, nonlethal = together.outcome.damage, together.outcome.nonlethal
        if total is None:
            return AddedDamage()
        missing = max(total - (alone.taken or 0) - applied.taken, -hit.ruling.row.taken)
        return AddedDamage(missing, nonlethal - alone.taken_nonlethal - applied.nonlethal)

    def _resolve_sneak_attack(self, entry: CardEntry, hit: RuledHit) -> Ruling:
        if hit.ruling.row.is_settled_hit or entry.choices.verdict:
            row = self._sneak_attack_row(entry, hit)
        elif hit.ruling.row.is_miss:
            row = _row_without_damage("miss", "That attack misses")
        else:
            row = _row_without_damage("waiting", "It waits for the roll on that attack's row")
        # The hit may have been rolled in secret, so the discreet steps leave its damage out.
        first_step = f"Part of attack {hit.entry.index + 1} on the attacker's card before it"
        row.steps, row.discreet_steps = [first_step, *row.steps], [first_step]
        return Ruling(
            to_hit=[],
            chosen=recorded_choices(entry),
            row=row,
            is_nonlethal=hit.ruling.is_nonlethal,
            hit_key=hit.entry.key,
            hit_fingerprint=hit.ruling.fingerprint,
        )

    def _sneak_attack_row(self, entry: CardEntry, hit: RuledHit) -> CardRow:
        """Returns a row that deals what one card with both would, less what the hit's row deals."""
        alone, together = self._alone_and_together(hit, entry)
        row = _row(together, entry)
        row.critical_multiplier, row.steps = 0, row.steps[1:]
        if row.pending:
            return row
        dealt = (alone.taken or 0) + hit.ruling.correction.total
        nonlethal = row.nonlethal - alone.taken_nonlethal - hit.ruling.correction.nonlethal
        row.steps.append(f"Together {row.taken}, less {dealt} for the hit itself")
        row.taken = max(0, row.taken - dealt)
        row.nonlethal = min(max(0, nonlethal), row.taken)
        row.verdict = "hit" if row.taken else _why_harmless(together.steps, source="precision")
        return row

    def _alone_and_together(self, hit: RuledHit, sneak: CardEntry) -> tuple[Outcome, Resolution]:
        """Resolves the hit without and with its sneak attack. The hit keeps its row's verdict."""
        attack, added = self._attack(hit.entry), sneak.attack
        alone = replace(
            attack,
            verdict="critical" if hit.ruling.row.critical_multiplier else "hit",
            multiplier=hit.entry.multiplier,
            half=attack.half or added.half,
            ignores_dr=attack.ignores_dr or added.ignores_dr,
            fortification_roll=attack.fortification_roll or added.fortification_roll,
        )
        parts = added.damage
        if "nonlethal" in added.traits:
            parts = tuple(replace(part, types=(*part.types, "nonlethal")) for part in parts)
        together = replace(alone, damage=alone.damage + parts)
        rolls = sneak.choices.armor_rolls | hit.entry.choices.armor_rolls
        found = [self._resolution(each, hit.entry, rolls) for each in (alone, together)]
        return found[0].outcome, found[1]

    def _resolution(
        self, attack: Attack, entry: CardEntry, armor_rolls: Mapping[str, int]
    ) -> Resolution:
        """Resolves the entry's attack, with the sum that was rolled for the dice that it meets."""
        # A verdict of ours must not turn a glancing blow into a full one, as the GM's does.
        keeps_its_reach = entry.is_overruled_by_a_button or not entry.attack.verdict
        resolution = resolve(self.defenses, attack, keeps_its_reach=keeps_its_reach)
        roll = resolution.outcome.required_roll
        # While another roll comes first, the sum can count only if the hit has no other dice.
        dice = {step.source for step in resolution.all_steps if step.stage is Stage.ARMOR_DICE}
        dice = {roll.dice} if roll and roll.name == "armor" else dice
        if len(dice) != 1 or not dice <= armor_rolls.keys():
            return resolution
        attack = replace(attack, armor_roll=armor_rolls[dice.pop()])
        return resolve(self.defenses, attack, keeps_its_reach=keeps_its_reach)

    def _attack(self, entry: CardEntry) -> Attack:
        """Returns the entry's attack with what its attacker brings to it."""
        attack, attacker = entry.attack, entry.card.attacker or self.default_attacker
        if self.defenses.rolls_for_itself:
            attack = entry.attack_on_a_rolling_target(
                attacker.confirmation_bonus if attacker else 0
            )
        if not attacker:
            return attack
        dc_modifiers = {each.variant: each.value for each in attacker.critical_dc_modifiers}
        return replace(
            attack,
            size=attacker.size,
            traits=attack.traits + tuple(passed_on(attacker.traits, attack.traits)),
            base_attack_bonus=attacker.base_attack_bonus,
            critical_feats=attacker.critical_feats,
            attacker_level=attacker.level,
            critical_dc_modifier=dc_modifiers.get(self.defenses.variant.name),
        )


def recorded_choices(entry: CardEntry) -> list[int | str | None]:
    """A row with no other rolls has just `RECORDED_CHOICES`, as all of release 0.2.0 have."""
    rolls = {"defender": entry.defender_roll, **entry.choices.armor_rolls}
    others = [f"{name} {rolled}" for name, rolled in sorted(rolls.items()) if rolled]
    return [*(getattr(entry.attack, name) for name in RECORDED_CHOICES), *others]


def forced(entry: CardEntry, verdict: Button) -> CardEntry:
    """Returns the entry with this verdict, which leaves only armor dice to wait for."""
    entry = replace(entry, is_overruled_by_a_button=not entry.attack.verdict)
    roll = entry.choices.fortification_roll or _SKIPPED_ROLL
    return entry.with_choices(verdict=verdict, fortification_roll=roll)


def _row(resolution: Resolution, entry: CardEntry) -> CardRow:
    skipped = (Stage.FORTIFICATION_ROLL, _SKIPPED_ROLL)
    resolution.steps = [step for step in resolution.steps if (step.stage, step.amount) != skipped]
    outcome = with_step_messages(resolution)
    roll = outcome.required_roll
    return CardRow(
        verdict=_verdict(resolution, entry),
        steps=outcome.steps,
        discreet_steps=[
            without_the_dc(step) if step.stage in (Stage.DEFENDER, Stage.DEFENDER_ROLL) else text
            for step, text in zip(resolution.all_steps, outcome.steps, strict=True)
            if step.stage not in _REVEAL_THE_ATTACKER
        ],
        pending=outcome.pending,
        armor_dice=roll.dice if roll and roll.name == "armor" else None,
        taken=outcome.taken or 0,
        nonlethal=outcome.taken_nonlethal,
        critical_multiplier=entry.multiplier if outcome.critical else 0,
        saved=entry.saved,
    )


def _row_without_damage(verdict: RowVerdict, reason: str) -> CardRow:
    return CardRow(
        verdict=verdict,
        steps=[reason],
        discreet_steps=[],
        pending=None,
        taken=0,
        nonlethal=0,
        critical_multiplier=0,
    )


def _verdict(resolution: Resolution, entry: CardEntry) -> RowVerdict:
    outcome, roll = resolution.outcome, entry.attack_roll
    if outcome.hit is None:
        return "undecided"
    if not outcome.hit:
        is_by_its_die = resolution.steps[0].stage is Stage.NATURAL_ROLL
        return "misfire" if roll and roll.misfire and is_by_its_die else "miss"
    if resolution.is_threat_open:
        return "threat"
    if entry.attack.damage and outcome.taken == 0:
        return _why_harmless(resolution.steps)
    return "critical" if outcome.critical else "hit"


def _why_harmless(steps: list[Step], source: str | None = None) -> RowVerdict:
    """Returns the verdict that says why a hit, or its damage from one `source`, does nothing."""
    if any(step.stage is Stage.SAVE and not step.result for step in steps):
        return "saved"
    stages = {step.stage for step in steps if source in (None, step.source)}
    if Stage.REDUCTION in stages:
        return "harmless"
    if Stage.HEALING in stages:
        return "heals"
    return "immune" if stages & {Stage.IMMUNITY, Stage.CREATURE_TYPE} else "harmless"
