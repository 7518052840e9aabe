"""The amounts that the GM puts in place of a row's own: an Amount, or pf1's damage dialog."""

from dataclasses import replace

from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.terms import ENERGIES, PHYSICAL, as_term
from gambeson.rules.nature import NO_NONLETHAL
from gambeson.rules.resolver import resolve
from gambeson.server.cards.sealed_row import SealedRow
from gambeson.server.messages import CardRow
from gambeson.systems.pf1.attacks.card import Choices
from gambeson.systems.pf1.attacks.card_entry import CardEntry
from gambeson.variants.standard import STANDARD_RULES

# The dialog lets positive energy through, whereas the rules would have it heal.
_REDUCED_BY_THE_DIALOG = PHYSICAL | ENERGIES - {"positive"}


def final_row(kept: SealedRow, choices: Choices, target: Creature) -> CardRow:
    """Returns the row with the amount that is really to be taken."""
    row = kept.row
    if any(kept.makes_up):
        taken = row.taken + kept.makes_up[0]
        step = f"With the sneak attack that is applied already, {taken} is left for this hit"
        row = _with_amount(row, taken, row.nonlethal + kept.makes_up[1], step)
    if choices.dialog is not None:
        taken = max(0, choices.dialog - kept.beyond_standard)
        step = f"The dialog gave {choices.dialog}; with the rules that it leaves out, {taken}"
    elif choices.amount is not None and kept.is_settled:
        taken, step = choices.amount, f"The GM made it {choices.amount}, in place of all that"
    else:
        return row
    is_nonlethal = choices.as_nonlethal
    if is_nonlethal is None and (kept.is_nonlethal or 0 < row.taken == row.nonlethal):
        is_nonlethal = True
    if is_nonlethal is None:
        nonlethal = row.nonlethal
    else:
        nonlethal = taken if is_nonlethal and target.traits.keys().isdisjoint(NO_NONLETHAL) else 0
    return _with_amount(row, taken, nonlethal, step)


def _with_amount(row: CardRow, taken: int, nonlethal: int, step: str) -> CardRow:
    update = {
        "taken": taken,
        "nonlethal": min(max(0, nonlethal), taken),
        "steps": [*row.steps, step],
        "discreet_steps": [*row.discreet_steps, step],
    }
    if taken:
        update["verdict"] = "critical" if row.critical_multiplier else "hit"
    return row.model_copy(update=update)


def as_the_dialog_sees_it(entry: CardEntry, target: Creature) -> int:
    """Returns what pf1's dialog comes to if the user changes only its ratio.

    It knows DR, resistances, immunities and hardness. It does not know the variant, the save or
    what the target is, and it reduces only damage that is of a physical or an energy type.
    """
    attack = entry.attack
    rolled = attack.damage
    if entry.choices.pressed == "critical":
        rolled += attack.critical_extra or ()
    typed = tuple(x for x in rolled if not _REDUCED_BY_THE_DIALOG.isdisjoint(map(as_term, x.types)))
    untyped = sum(part.amount for part in rolled) - sum(part.amount for part in typed)
    known = Attack(
        damage=typed, enhancement=attack.enhancement, traits=attack.traits, half=attack.half
    )
    plain = STANDARD_RULES.defenses(replace(target, traits={}), None)
    return resolve(plain, known).outcome.damage + (untyped // 2 if attack.half else untyped)
