"""What a card's rows say. Each keeps its first verdict, and the GM has the last word."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationError

from gambeson.bridge.messages import CardRow, RowVerdict
from gambeson.bridge.seal import seal, unseal
from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import Resolution, aim, resolve
from gambeson.rules.steps import Stage
from gambeson.systems.pf1.card import Choices, Ruling
from gambeson.wording import worded

_CHOSEN = (
    "defense_modifier", "flat_footed", "half", "ignores_dr", "verdict",
    "confirmation_roll", "defense_roll", "fortification_roll",
)  # fmt: skip
_SHOW_THE_ATTACKER = {
    Stage.ATTACK_ROLL, Stage.NATURAL_ROLL, Stage.CONFIRMATION, Stage.CONFIRMATION_ROLL,
    Stage.DEFENSE,
}  # fmt: skip


class _Kept(BaseModel):
    """What a row's seal holds."""

    to_hit: list[float]
    """When it was rolled: the usual number, and the flat-footed one."""
    chosen: list[int | str | None]
    row: CardRow
    unused_reduction: int
    beyond_standard: int
    """How much more the variant takes off than pf1's own dialog."""


@dataclass(frozen=True)
class Referee:
    """Rules on one attacker's card for one target."""

    defenses: Defenses
    standard: Defenses
    """The same target without the variant."""
    attacker: Creature | None
    secret: str
    resolved: Callable[[Attack], Resolution]
    """That attacker's attack against `defenses`."""

    def unused_reduction(self, earlier: Iterable[str]) -> int | None:
        """Of the first hit among these seals."""
        rows = filter(None, map(self._open, earlier))
        return next((kept.unused_reduction for kept in rows if _hits(kept.row)), None)

    def row(self, attack: Attack, ruling: Ruling, choices: Choices) -> CardRow | None:
        """None for an applied row whose working is lost. Today's would mislead."""
        kept = self._open(choices.kept)
        if choices.is_applied:
            return _last_word(kept, choices) if kept else None
        today = self._rule(attack, ruling)
        kept = kept or today
        if kept.chosen != today.chosen:
            kept = self._rule(attack, ruling, kept.to_hit)
        is_outdated = _gist(kept.row) != _gist(today.row)
        if choices.pressed and not _agrees(kept.row, choices.pressed):
            kept = self._rule(replace(attack, verdict=choices.pressed), ruling, kept.to_hit)
            for steps in (kept.row.steps, kept.row.discreet_steps):
                steps[0] = f"{choices.pressed.title()}: as the button that was pressed says"
        sealed = seal(kept.model_dump_json().encode(), self.secret)
        update = {"kept": sealed, "is_outdated": is_outdated}
        return _last_word(kept, choices).model_copy(update=update)

    def _open(self, sealed: str | None) -> _Kept | None:
        try:
            return _Kept.model_validate_json(unseal(sealed or "", self.secret) or b"")
        except ValidationError:
            return None

    def _rule(self, attack: Attack, ruling: Ruling, to_hit: list[float] | None = None) -> _Kept:
        """Against the numbers `to_hit`, or else against today's."""
        chosen = [getattr(attack, name) for name in _CHOSEN]
        plain = (replace(attack, defense_modifier=0, flat_footed=each) for each in (False, True))
        today = [aim(self.defenses, each).value for each in plain]
        to_hit = to_hit or today
        shift = round(to_hit[attack.flat_footed] - today[attack.flat_footed])
        attack = replace(attack, defense_modifier=attack.defense_modifier + shift)
        resolution = self.resolved(attack)
        outcome = worded(resolution)
        discreet = [step for step in resolution.steps if step.stage not in _SHOW_THE_ATTACKER]
        row = CardRow(
            verdict=_verdict(resolution, attack, ruling),
            steps=outcome.steps,
            discreet_steps=worded(replace(resolution, steps=discreet)).steps,
            pending=outcome.pending,
            taken=outcome.taken or 0,
            nonlethal=outcome.taken_nonlethal,
            critical_multiplier=ruling.multiplier if outcome.critical else 0,
        )
        return _Kept(
            to_hit=to_hit,
            chosen=chosen,
            row=row,
            unused_reduction=outcome.unused_reduction,
            beyond_standard=self._standard_damage(attack, outcome) - row.taken,
        )

    def _standard_damage(self, attack: Attack, outcome: Outcome) -> int:
        same = replace(attack, verdict="critical" if outcome.critical else "hit")
        return resolve(self.standard, same, self.attacker).outcome.taken or 0


def _verdict(resolution: Resolution, attack: Attack, ruling: Ruling) -> RowVerdict:
    outcome = resolution.outcome
    if not outcome.hit:
        return "misfire" if ruling.misfire and not attack.verdict else "miss"
    if outcome.pending:
        return "threat"
    if attack.damage and not outcome.taken:
        stages = {step.stage for step in resolution.steps}
        is_immune = stages & {Stage.IMMUNITY, Stage.NATURE} and Stage.REDUCTION not in stages
        return "immune" if is_immune else "harmless"
    return "critical" if outcome.critical else "hit"


def _last_word(kept: _Kept, choices: Choices) -> CardRow:
    row = kept.row
    if choices.dialog is not None:
        taken = max(0, choices.dialog - kept.beyond_standard)
        step = f"The dialog gave {choices.dialog}; with the variant's reduction, {taken}"
    elif choices.amount is not None and _hits(row) and not row.pending:
        taken, step = choices.amount, f"The GM made it {choices.amount}"
    else:
        return row
    is_gentle = 0 < row.taken == row.nonlethal
    update = {
        "taken": taken,
        "nonlethal": taken if is_gentle else min(row.nonlethal, taken),
        "steps": [*row.steps, step],
        "discreet_steps": [*row.discreet_steps, step],
    }
    if taken and row.verdict in ("immune", "harmless"):
        update["verdict"] = "critical" if row.critical_multiplier else "hit"
    return row.model_copy(update=update)


def _hits(row: CardRow) -> bool:
    return row.verdict not in ("miss", "misfire")


def _agrees(row: CardRow, pressed: str) -> bool:
    is_settled = _hits(row) and not row.pending
    return is_settled and bool(row.critical_multiplier) == (pressed == "critical")


def _gist(row: CardRow) -> tuple[object, ...]:
    return row.verdict, row.pending, row.taken, row.nonlethal
