"""Turns a ruling into the row that the table sees, in which the GM has the last word on damage."""

from gambeson.model.attack import RollName
from gambeson.model.creature import Creature
from gambeson.rules.creature_types import NO_NONLETHAL
from gambeson.server.cards.ruling import AddedDamage, Ruling
from gambeson.server.messages import CardRow, DieToRoll, RowDisplay, SaveState
from gambeson.systems.pf1.attacks.card import Choices
from gambeson.systems.pf1.attacks.card_entry import CardEntry

_BUTTONS: dict[RollName, tuple[str, str, str]] = {
    "defender": ("1d20", "Defend", "Roll to defend"),
    "defense": ("1d20", "Roll defense", "Roll critical defense"),
    "confirmation": ("1d20", "Confirm", "Roll to confirm"),
    "fortification": ("1d100", "Fortification", "Roll fortification"),
}
"""The dice, the label and the title for each roll whose dice are always the same."""


def final_row(ruling: Ruling, choices: Choices, target: Creature) -> CardRow:
    """Returns the row after the ruling's correction, pf1's damage dialog and the GM's Amount."""
    row = ruling.row
    if ruling.correction != AddedDamage():
        taken = ruling.corrected_damage
        step = f"With the sneak attack that is applied already, {taken} is left for this hit"
        row = _with_amount(row, taken, row.nonlethal + ruling.correction.nonlethal, step)
    if choices.dialog is not None:
        taken = max(0, choices.dialog - ruling.beyond_standard)
        step = f"The dialog gave {choices.dialog}; with the rules that it leaves out, {taken}"
    elif choices.amount is not None and row.is_settled_hit:
        taken, step = choices.amount, f"The GM made it {choices.amount}, in place of all that"
    else:
        return row
    is_nonlethal = choices.as_nonlethal
    if is_nonlethal is None and (ruling.is_nonlethal or 0 < row.taken == row.nonlethal):
        is_nonlethal = True
    if is_nonlethal is None:
        return _with_amount(row, taken, row.nonlethal, step)
    takes_nonlethal = is_nonlethal and target.traits.keys().isdisjoint(NO_NONLETHAL)
    return _with_amount(row, taken, taken if takes_nonlethal else 0, step)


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


def display_of(row: CardRow, entry: CardEntry) -> RowDisplay:
    """Returns which controls the module offers for the row, so that it need not read verdicts."""
    return RowDisplay(
        is_miss=row.is_miss,
        is_waiting=row.is_waiting,
        can_apply=row.is_settled_hit and (row.taken > 0 or entry.choices.amount == 0),
        die_to_roll=_die_to_roll(row),
        save_state=_save_state(row, entry),
    )


def _die_to_roll(row: CardRow) -> DieToRoll | None:
    if not row.pending:
        return None
    if dice := row.armor_dice:
        label, title, path = f"Armor {dice}", f"Roll armor {dice}", f"armor_rolls.{dice}"
    else:
        (dice, label, title), path = _BUTTONS[row.pending], f"{row.pending}_roll"
    return DieToRoll(formula=dice, label=label, title=title, stored_as=path)


def _save_state(row: CardRow, entry: CardEntry) -> SaveState | None:
    has_attack_roll = any(other.attack for other in entry.card.entries)
    if row.verdict != "hit" or row.saved is None or has_attack_roll:
        return None
    if row.saved:
        return "made"
    return "failed" if entry.choices.save_roll or entry.choices.saved is False else "not_rolled"
