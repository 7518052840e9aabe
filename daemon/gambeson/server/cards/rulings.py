"""Puts one entry of a card through the resolver, against the target as it is now."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gambeson.model.attack import Attack, Attacker, Outcome, Verdict
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import kinds_of, passed_on
from gambeson.rules.resolver import Resolution, number_to_hit, resolve
from gambeson.rules.step_messages import with_step_messages
from gambeson.rules.steps import Stage, Step
from gambeson.server.cards.sealed_row import CHOSEN, SealedRow
from gambeson.server.messages import CardRow, RowVerdict
from gambeson.systems.pf1.attacks.card_entry import CardEntry

SKIPPED_FORTIFICATION = 101
"""In place of the die, where one of pf1's buttons applies a hit without it. It always fails."""

_SHOW_THE_ATTACKER = {
    Stage.ATTACK_ROLL, Stage.NATURAL_ROLL, Stage.CONFIRMATION, Stage.CONFIRMATION_ROLL,
    Stage.DEFENSE,
}  # fmt: skip
_WITHOUT_ITS_HIT: dict[RowVerdict, str] = {
    "miss": "That attack misses",
    "waiting": "It waits for the roll on that attack's row",
}


class RuledHit(NamedTuple):
    """The hit that a sneak attack is part of, and what its own row says."""

    entry: CardEntry
    kept: SealedRow


@dataclass(frozen=True)
class Rulings:
    defenses: Defenses
    attacker: Attacker | None
    """For a card that has none of its own."""

    def of(
        self, entry: CardEntry, hit: RuledHit | None, to_hit: list[float] | None = None
    ) -> SealedRow:
        """Rules against the numbers `to_hit`, or else against today's."""
        return self._of_sneak_attack(entry, hit) if hit else self._of_attack(entry, to_hit)

    def _of_attack(self, entry: CardEntry, to_hit: list[float] | None) -> SealedRow:
        attack = self._attack(entry)
        plain = (replace(attack, defense_modifier=0, flat_footed=each) for each in (False, True))
        today = [number_to_hit(self.defenses, each).value for each in plain]
        to_hit = to_hit or today
        if shift := round(to_hit[attack.flat_footed] - today[attack.flat_footed]):
            attack = replace(attack, defense_modifier=attack.defense_modifier + shift)
        row = _row(resolve(self.defenses, attack), entry)
        return SealedRow(
            to_hit=to_hit, chosen=chosen_for(entry), row=row, is_nonlethal=_is_nonlethal(attack)
        )

    def _of_sneak_attack(self, entry: CardEntry, hit: RuledHit) -> SealedRow:
        """It deals what one card with both would, less what the hit's own row deals."""
        lead = f"Part of attack {hit.entry.place + 1} on the attacker's card before it"
        if hit.kept.is_settled or entry.choices.verdict:
            row = self._added_to_its_hit(entry, hit)
        else:
            verdict: RowVerdict = "waiting" if hit.kept.hits else "miss"
            row = CardRow(
                verdict=verdict,
                steps=[_WITHOUT_ITS_HIT[verdict]],
                discreet_steps=[],
                pending=None,
                taken=0,
                nonlethal=0,
                critical_multiplier=0,
            )
        # The hit may have been rolled in secret, so the discreet steps leave its damage out.
        row.steps, row.discreet_steps = [lead, *row.steps], [lead]
        return SealedRow(
            to_hit=[],
            chosen=chosen_for(entry),
            row=row,
            is_nonlethal=hit.kept.is_nonlethal,
            part_of=hit.entry.name,
            state_of_hit=hit.kept.state,
        )

    def _added_to_its_hit(self, entry: CardEntry, hit: RuledHit) -> CardRow:
        alone, both = self._alone_and_together(hit, entry)
        row = _row(both, entry)
        row.critical_multiplier, row.steps = 0, row.steps[1:]
        if both.outcome.pending:
            return row
        dealt = (alone.taken or 0) + hit.kept.makes_up[0]
        nonlethal = row.nonlethal - alone.taken_nonlethal - hit.kept.makes_up[1]
        row.steps.append(f"Together {row.taken}, less {dealt} for the hit itself")
        row.taken = max(0, row.taken - dealt)
        row.nonlethal = min(max(0, nonlethal), row.taken)
        row.verdict = "hit" if row.taken else _why_harmless(both, among_others=True)
        return row

    def to_make_up(self, hit: RuledHit, sneak_attack: CardEntry, dealt: CardRow) -> tuple[int, int]:
        """Returns what a hit must add for the right sum, given what its sneak attack dealt."""
        alone, both = self._alone_and_together(hit, sneak_attack)
        total, nonlethal = _without_waiting(both.outcome)
        more = total - (alone.taken or 0) - dealt.taken
        return max(more, -hit.kept.row.taken), nonlethal - alone.taken_nonlethal - dealt.nonlethal

    def _alone_and_together(self, hit: RuledHit, entry: CardEntry) -> tuple[Outcome, Resolution]:
        """The hit's dice are not rolled again: its row's verdict stands."""
        own, added = self._attack(hit.entry), entry.attack
        verdict: Verdict = "critical" if hit.kept.row.critical_multiplier else "hit"
        alone = replace(
            own,
            verdict=verdict,
            multiplier=hit.entry.multiplier,
            half=own.half or added.half,
            ignores_dr=own.ignores_dr or added.ignores_dr,
            fortification_roll=own.fortification_roll or added.fortification_roll,
        )
        gentle = ("nonlethal",) if "nonlethal" in added.traits else ()
        parts = tuple(replace(part, types=part.types + gentle) for part in added.damage)
        together = replace(alone, damage=alone.damage + parts)
        return resolve(self.defenses, alone).outcome, resolve(self.defenses, together)

    def _attack(self, entry: CardEntry) -> Attack:
        attack, attacker = entry.attack, entry.card.attacker or self.attacker
        if not attacker:
            return attack
        own = {each.variant: each.value for each in attacker.critical_dc_modifiers}
        return replace(
            attack,
            size=attacker.size,
            traits=attack.traits + tuple(passed_on(attacker.traits, attack.traits)),
            base_attack_bonus=attacker.base_attack_bonus,
            critical_feats=attacker.critical_feats,
            critical_dc_modifier=own.get(self.defenses.variant.name),
        )


def chosen_for(entry: CardEntry) -> list[int | str | None]:
    return [getattr(entry.attack, name) for name in CHOSEN]


def _is_nonlethal(attack: Attack) -> bool:
    return all(kind.nonlethal for kind in kinds_of(attack.damage, attack.traits))


def _without_waiting(outcome: Outcome) -> tuple[int, int]:
    """Returns the damage and its nonlethal part, as if a roll that is pending changed nothing."""
    if outcome.taken is None:
        return outcome.damage, outcome.nonlethal
    return outcome.taken, outcome.taken_nonlethal


def _row(resolution: Resolution, entry: CardEntry) -> CardRow:
    resolution.steps = [step for step in resolution.steps if not _is_skipped_roll(step)]
    outcome = with_step_messages(resolution)
    secret = [step.stage in _SHOW_THE_ATTACKER for step in resolution.steps]
    discreet = [text for text, hide in zip(outcome.steps, secret, strict=False) if not hide]
    return CardRow(
        verdict=_verdict(resolution, entry),
        steps=outcome.steps,
        discreet_steps=discreet + outcome.steps[len(secret) :],
        pending=outcome.pending,
        taken=outcome.taken or 0,
        nonlethal=outcome.taken_nonlethal,
        critical_multiplier=entry.multiplier if outcome.critical else 0,
        saved=entry.saved,
    )


def _is_skipped_roll(step: Step) -> bool:
    return step.stage is Stage.FORTIFICATION_ROLL and step.amount == SKIPPED_FORTIFICATION


def _verdict(resolution: Resolution, entry: CardEntry) -> RowVerdict:
    outcome, roll = resolution.outcome, entry.attack_roll
    if not outcome.hit:
        return "misfire" if roll and roll.misfire and not entry.attack.verdict else "miss"
    if outcome.pending:
        is_threat = outcome.pending != "fortification" or bool(resolution.critical_steps)
        return "threat" if is_threat else "hit"
    if entry.attack.damage and not outcome.taken:
        return _why_harmless(resolution)
    return "critical" if outcome.critical else "hit"


def _why_harmless(resolution: Resolution, *, among_others: bool = False) -> RowVerdict:
    """With `among_others` only the precision damage is asked about, and not the whole hit."""
    steps = [x for x in resolution.steps if not among_others or x.source == "precision"]
    stages = {step.stage for step in steps}
    if any(step.stage is Stage.SAVE and not step.result for step in resolution.steps):
        return "saved"
    if Stage.REDUCTION in stages:
        return "harmless"
    if Stage.HEALING in stages:
        return "heals"
    return "immune" if stages & {Stage.IMMUNITY, Stage.NATURE} else "harmless"
