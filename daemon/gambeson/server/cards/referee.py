"""Puts a card's rows together. The docstring of this package lists the steps."""

from collections.abc import Iterator, Sequence
from itertools import product

import structlog
from pydantic import ValidationError

from gambeson.errors import VariantError
from gambeson.model.attack import Attacker
from gambeson.rules.defenses import Defenses
from gambeson.server.cards.entry_resolver import EntryResolver, RuledHit, forced, recorded_choices
from gambeson.server.cards.final_row import display_of, final_row
from gambeson.server.cards.ruling import RECORDED_CHOICES, AddedDamage, Ruling
from gambeson.server.cards.seal import seal, unseal
from gambeson.server.cards.sneak_attacks import is_sneak_attack, pair_up
from gambeson.server.messages import ButtonAmount, CardRow
from gambeson.systems.pf1.attacks.card import Button, CardFacts
from gambeson.systems.pf1.attacks.card_entry import CardEntry, read_card
from gambeson.systems.pf1.attacks.damage_dialog import unedited_dialog_total

log = structlog.get_logger()

_UNCLEAR_SAVE = (
    "The save was made, but the action does not say that it halves or negates. If it changes the "
    "damage, tick Half or type an Amount."
)
_MISFIRE = (
    "The card shows a misfire, but the target's roll counts in place of that die. If the weapon "
    "misfires all the same, force a miss."
)
_UNROLLED_CRITICAL = (
    "pf1 rolled no critical damage, so this multiplies the rolled damage. For Vital Strike or a "
    "burst weapon, type an Amount."
)
_LATE_SAVE = "A save was rolled after this was applied. It counts once the GM undoes this."
_CHANGED_HIT = "Its hit has changed since this was applied. It follows once the GM undoes this."


class Referee:
    """Decides the rows of one attacker's cards against one target.

    A sneak attack on a card of its own and its hit depend on each other. So the methods take `hit`
    when `entry` is such a sneak attack, and `sneak_attack` when `entry` is the hit of one.
    """

    def __init__(self, defenses: Defenses, secret: str, attacker: Attacker | None = None) -> None:
        self._target = defenses.creature
        self._secret = secret
        self._card_ids: set[str] = set()
        self._resolver = EntryResolver(defenses, attacker)

    def rows(
        self, card: CardFacts, earlier: Sequence[CardFacts] = (), later: Sequence[CardFacts] = ()
    ) -> list[CardRow | None]:
        """Returns a row for each entry of `card`, given the attacker's cards around it."""
        self._card_ids = {other.id for other in (*earlier, card, *later)}
        entries = read_card(card)
        cards = [
            [entry for entry in card_entries if not self._has_lost_its_hit(entry)]
            for card_entries in (*map(read_card, earlier), entries, *map(read_card, later))
        ]
        partners = pair_up(cards, lambda entry: self._ruling(entry).row.is_miss, self._former_hit)
        return [self._row_if_possible(entry, partners.get(entry.key)) for entry in entries]

    def _row_if_possible(self, entry: CardEntry, partner: CardEntry | None) -> CardRow | None:
        try:
            return self._row(entry, partner)
        except VariantError as error:  # A formula that sees the hit can fail for this one alone.
            log.error(str(error))
            return None

    def _row(self, entry: CardEntry, partner: CardEntry | None) -> CardRow | None:
        choices = entry.choices
        has_stored_ruling = self._stored_ruling(entry) is not None
        if choices.is_applied and not has_stored_ruling:
            return None  # A new ruling might not explain the damage that was applied.
        hit, sneak_attack = None, partner
        if partner and is_sneak_attack(entry):
            hit, sneak_attack = RuledHit(partner, self._ruling(partner, sneak_attack=entry)), None
        ruling = self._ruling(entry, hit, sneak_attack)
        row = final_row(ruling, choices, self._target).model_copy()
        row.display = display_of(row, entry)
        if choices.is_applied:
            row.warnings = self._warnings_since_applied(entry, ruling, hit)
            return row
        gm_has_decided = choices.half or choices.amount is not None
        if entry.saved and not entry.save_effect and not ruling.row.is_miss and not gm_has_decided:
            row.warnings = [_UNCLEAR_SAVE]
        if self._resolver.defenses.rolls_for_itself and not choices.verdict:
            row.warnings = [*row.warnings, *_warnings_about_pf1s_die(entry, row)]
        if has_stored_ruling:
            today = self._resolver.resolve(entry, hit)
            row.is_outdated = self._reused_or_new_ruling(entry, hit).outcome != today.outcome
        if entry.facts.damage and not ruling.row.is_miss and not choices.pressed:
            row.buttons = self._button_amounts(entry, ruling, hit, sneak_attack)
        row.is_sneak_attack, row.has_sneak_attack = is_sneak_attack(entry), bool(sneak_attack)
        row.kept = seal(ruling.model_dump_json(exclude_defaults=True).encode(), self._secret)
        return row

    def _stored_ruling(self, entry: CardEntry) -> Ruling | None:
        """Returns the ruling that the message stores, unless there is none that can be opened."""
        text = unseal(entry.choices.kept, self._secret) if entry.choices.kept else None
        try:
            return Ruling.model_validate_json(text) if text else None
        except ValidationError:
            return None

    def _former_hit(self, entry: CardEntry) -> str | None:
        stored = self._stored_ruling(entry)
        return stored.hit_key if stored else None

    def _has_lost_its_hit(self, entry: CardEntry) -> bool:
        """Returns whether this sneak attack's hit was deleted. If so, it keeps its amount."""
        stored = self._stored_ruling(entry) if is_sneak_attack(entry) else None
        if not stored or not stored.hit_key:
            return False
        card_id = stored.hit_key.rpartition(".")[0]
        return stored.row.is_settled_hit and card_id not in self._card_ids

    def _ruling(
        self, entry: CardEntry, hit: RuledHit | None = None, sneak_attack: CardEntry | None = None
    ) -> Ruling:
        """Returns the ruling that holds now, with pf1's buttons and a sneak attack counted in."""
        choices = entry.choices
        if sneak_attack and not choices.fortification_roll:  # One roll covers both rows.
            entry = entry.with_choices(fortification_roll=sneak_attack.choices.fortification_roll)
        if sneak_attack and (rolls := sneak_attack.choices.armor_rolls):
            entry = entry.with_choices(armor_rolls=rolls | choices.armor_rolls)
        ruling = self._reused_or_new_ruling(entry, hit)
        button = choices.pressed
        if not button and choices.is_applied and not ruling.row.is_settled_hit:
            button = "hit"  # The amount was typed, so the row has hit whatever its dice say.
        if button and not _agrees_with(ruling, button):
            ruling = self._overrule(entry, ruling, hit, button)
        if choices.is_applied:
            return ruling
        update: dict[str, object] = {"correction": self._correction(entry, ruling, sneak_attack)}
        if choices.dialog is not None:
            update["beyond_standard"] = self._missed_by_dialog(entry, ruling, hit, choices.dialog)
        return ruling.model_copy(update=update)

    def _reused_or_new_ruling(self, entry: CardEntry, hit: RuledHit | None) -> Ruling:
        """Returns the stored ruling if it still fits the choices, and else resolves the entry."""
        stored = self._stored_ruling(entry)
        if not stored:
            return self._resolver.resolve(entry, hit)
        if entry.choices.is_applied:
            # With the daemon down, pf1's half button applies a row whose ruling is not halved.
            still_fits = bool(stored.chosen[RECORDED_CHOICES.index("half")]) == entry.attack.half
        else:
            its_hit = (hit.entry.key, hit.ruling.fingerprint) if hit else (None, None)
            has_same_hit = (stored.hit_key, stored.hit_fingerprint) == its_hit
            still_fits = (
                stored.chosen == recorded_choices(entry)
                and not (entry.first_arrow and stored.row.verdict == "waiting")
                and bool(stored.row.saved) == bool(entry.saved)
                and entry.choices.as_nonlethal is None
                and (has_same_hit or self._has_lost_its_hit(entry))
            )
        if still_fits:
            return stored.with_row(saved=entry.saved)
        return self._resolver.resolve(entry, hit, stored.to_hit)

    def _overrule(
        self, entry: CardEntry, ruling: Ruling, hit: RuledHit | None, button: Button
    ) -> Ruling:
        """Returns a ruling with the button's verdict. Its row also tells what was overruled."""
        old_row = ruling.row
        new = self._resolver.resolve(forced(entry, button), hit, ruling.to_hit)
        kind = "critical" if button == "critical" else "normal"
        step = f"pf1's button applied it as a {kind} hit"
        if old_row.pending and old_row.pending != "armor":
            step += f", with no {old_row.pending} roll"
        return new.with_row(
            steps=[old_row.steps[0], step, *new.row.steps[1:]],
            discreet_steps=[step, *new.row.discreet_steps[1:]],
            overruled=None if old_row.verdict in ("waiting", "undecided") else old_row.verdict,
        )

    def _correction(
        self, entry: CardEntry, ruling: Ruling, sneak_attack: CardEntry | None
    ) -> AddedDamage:
        """Returns what this hit must add if it has changed since its sneak attack was applied."""
        if not sneak_attack or not sneak_attack.choices.is_applied:
            return AddedDamage()
        if not ruling.row.is_settled_hit or not self._stored_ruling(sneak_attack):
            return AddedDamage()
        hit = RuledHit(entry, ruling.model_copy(update={"correction": AddedDamage()}))
        applied = self._ruling(sneak_attack, hit)
        if applied.hit_fingerprint == hit.ruling.fingerprint:
            return AddedDamage()
        return self._resolver.correction(hit, sneak_attack, applied.row)

    def _missed_by_dialog(
        self, entry: CardEntry, ruling: Ruling, hit: RuledHit | None, dialog_total: int
    ) -> int:
        """Returns how much the rules take off beyond what pf1's damage dialog has taken off."""
        unedited = unedited_dialog_total(entry, self._target)
        if dialog_total <= unedited:
            return unedited - ruling.corrected_damage
        # What the GM has added meets any reduction that the roll was too small to use up.
        added = dialog_total - unedited
        raised = entry.with_more_damage(added * 2 if entry.attack.half else added)
        as_pressed = forced(raised, entry.choices.pressed or "hit")
        by_the_rules = self._resolver.resolve(as_pressed, hit, ruling.to_hit).row.taken
        return unedited_dialog_total(raised, self._target) - by_the_rules

    def _button_amounts(
        self, entry: CardEntry, ruling: Ruling, hit: RuledHit | None, sneak_attack: CardEntry | None
    ) -> list[ButtonAmount]:
        """Returns what each of pf1's own damage buttons would apply for this entry."""
        buttons: list[Button] = ["hit", "critical"] if entry.facts.critical_damage else ["hit"]
        amounts = []
        for button, half in product(buttons, (False, True)):
            if _agrees_with(ruling, button) and (entry.choices.half or not half):
                row = final_row(ruling, entry.choices, self._target)
            else:
                pressed = entry.with_choices(pressed=button, half=half or entry.choices.half)
                overruled = self._ruling(pressed, hit, sneak_attack)
                row = final_row(overruled, pressed.choices, self._target)
            if not row.pending:
                damage = row.model_dump(include={"taken", "nonlethal", "critical_multiplier"})
                amounts.append(ButtonAmount(pressed=button, half=half, **damage))
        return amounts

    def _warnings_since_applied(
        self, entry: CardEntry, ruling: Ruling, hit: RuledHit | None
    ) -> list[str]:
        """Returns a warning for each thing that would now give an applied row another amount."""
        if entry.choices.amount is not None:
            return []
        as_applied = forced(entry, "critical" if ruling.row.critical_multiplier else "hit")
        with_late_save = as_applied.with_choices(save_roll=entry.choices.later_save_roll)
        warnings = []
        if entry.choices.later_save_roll and with_late_save.saved != entry.saved:
            before = self._resolver.resolve(as_applied, hit).row.taken
            after = self._resolver.resolve(with_late_save, hit).row.taken
            if before != after or not entry.save_effect:
                warnings.append(_LATE_SAVE)
        if hit and self._has_dealt_too_much(as_applied, ruling, hit):
            warnings.append(_CHANGED_HIT)
        return warnings

    def _has_dealt_too_much(self, sneak_attack: CardEntry, ruling: Ruling, hit: RuledHit) -> bool:
        """Returns whether an applied sneak attack dealt more than its changed hit can offset."""
        is_unchanged = ruling.hit_fingerprint in (None, hit.ruling.fingerprint)
        if is_unchanged or hit.ruling.corrected_damage or hit.ruling.row.pending:
            return False
        due = 0 if hit.ruling.row.is_miss else self._resolver.resolve(sneak_attack, hit).row.taken
        return due < ruling.row.taken


def _warnings_about_pf1s_die(entry: CardEntry, row: CardRow) -> Iterator[str]:
    """Where the target rolls, pf1 has still made its card from the attacker's own d20."""
    facts = entry.facts
    if facts.attack and facts.attack.misfire and not row.is_miss:
        yield _MISFIRE
    if row.critical_multiplier and not facts.critical_damage and entry.choices.amount is None:
        yield _UNROLLED_CRITICAL


def _agrees_with(ruling: Ruling, button: Button) -> bool:
    """Returns whether the ruling already has the verdict that pf1's button stands for."""
    is_critical = ruling.row.critical_multiplier > 0
    return ruling.row.is_settled_hit and is_critical == (button == "critical")
