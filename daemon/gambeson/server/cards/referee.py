"""What a card's rows say. Each keeps its first verdict, and the GM has the last word."""

from collections.abc import Sequence

from gambeson.model.attack import Attacker
from gambeson.rules.defenses import Defenses
from gambeson.server.cards.last_word import as_the_dialog_sees_it, final_row
from gambeson.server.cards.rulings import SKIPPED_FORTIFICATION, RuledHit, Rulings, chosen_for
from gambeson.server.cards.sealed_row import SealedRow, opened
from gambeson.server.cards.sneak_attacks import is_sneak_attack, partners
from gambeson.server.messages import ButtonAmount, CardRow
from gambeson.systems.pf1.attacks.card import Button, CardFacts
from gambeson.systems.pf1.attacks.card_entry import CardEntry, read_card

_UNCLEAR_SAVE = (
    "The save was made, but the action does not say that it halves or negates. If it changes the "
    "damage, tick Half or type an Amount."
)
_LATE_SAVE = "A save was rolled after this was applied. It counts once the GM undoes this."
_CHANGED_HIT = "Its hit has changed since this was applied. It follows once the GM undoes this."


class Referee:
    """Rules on one attacker's cards for one target."""

    def __init__(self, defenses: Defenses, secret: str, attacker: Attacker | None = None) -> None:
        self._target = defenses.creature
        self._secret = secret
        self._card_ids: set[str] = set()
        self._rulings = Rulings(defenses, attacker)

    def rows(
        self, card: CardFacts, earlier: Sequence[CardFacts] = (), later: Sequence[CardFacts] = ()
    ) -> list[CardRow | None]:
        """Returns None for an applied row whose working is lost, as today's would mislead."""
        entries = read_card(card)
        cards = [*map(read_card, earlier), entries, *map(read_card, later)]
        self._card_ids = {each.id for each in (*earlier, card, *later)}
        cards = [[each for each in some if not self._has_lost_its_hit(each)] for some in cards]
        partner_of = partners(cards, lambda each: self._standing(each).hits, self._former_hit)
        return [self._row(entry, partner_of.get(entry.name)) for entry in entries]

    def _has_lost_its_hit(self, entry: CardEntry) -> bool:
        """Whether this is a sneak attack whose hit's card was deleted. It keeps its amount."""
        stored = self._stored(entry) if is_sneak_attack(entry) else None
        if not stored or not stored.part_of:
            return False
        return stored.is_settled and stored.card_of_its_hit not in self._card_ids

    def _row(self, entry: CardEntry, partner: CardEntry | None) -> CardRow | None:
        stored, choices = self._stored(entry), entry.choices
        if choices.is_applied and not stored:
            return None
        hit = None
        if partner and is_sneak_attack(entry):
            hit, partner = RuledHit(partner, self._standing(partner, sneak_attack=entry)), None
        kept = self._standing(entry, hit, partner)
        row = final_row(kept, choices, self._target)
        if choices.is_applied:
            return row.model_copy(update={"warnings": self._changes_since(entry, kept, hit)})
        is_decided = choices.half or choices.amount is not None
        is_unclear = kept.hits and entry.saved and not entry.save_effect and not is_decided
        return row.model_copy(
            update={
                "kept": kept.sealed(self._secret),
                "is_outdated": self._is_outdated(entry, hit) if stored else False,
                "warnings": [_UNCLEAR_SAVE] if is_unclear else [],
                "is_sneak_attack": is_sneak_attack(entry),
                "has_sneak_attack": partner is not None,
                "buttons": self._buttons(entry, kept, row, hit, partner),
            }
        )

    def _stored(self, entry: CardEntry) -> SealedRow | None:
        return opened(entry.choices.kept, self._secret)

    def _former_hit(self, entry: CardEntry) -> str | None:
        stored = self._stored(entry)
        return stored.part_of if stored else None

    def _standing(
        self, entry: CardEntry, hit: RuledHit | None = None, sneak_attack: CardEntry | None = None
    ) -> SealedRow:
        """Returns what the row says with all of its choices, from its seal as far as that holds."""
        if sneak_attack and (roll := sneak_attack.choices.fortification_roll):
            entry = entry.choosing(fortification_roll=entry.choices.fortification_roll or roll)
        return self._pressed(entry, self._as_chosen(entry, hit), hit, sneak_attack)

    def _as_chosen(self, entry: CardEntry, hit: RuledHit | None) -> SealedRow:
        if not (stored := self._stored(entry)):
            return self._rulings.of(entry, hit)
        if entry.choices.is_applied:
            # With the daemon down, pf1's half button applies a row that is sealed whole.
            holds = stored.was_halved == entry.attack.half
        else:
            holds = (
                (stored.chosen, bool(stored.row.saved)) == (chosen_for(entry), bool(entry.saved))
                and entry.choices.as_nonlethal is None
                and (_follows(stored, hit) or self._has_lost_its_hit(entry))
            )
        if not holds:
            return self._rulings.of(entry, hit, stored.to_hit)
        return stored.with_row(saved=entry.saved)

    def _pressed(
        self,
        entry: CardEntry,
        kept: SealedRow,
        hit: RuledHit | None,
        sneak_attack: CardEntry | None,
    ) -> SealedRow:
        """Returns the row as one of pf1's buttons applies it, and as its sneak attack leaves it."""
        choices = entry.choices
        # A row whose amount was typed has hit, whatever its dice still had to say.
        pressed = choices.pressed or ("hit" if choices.is_applied and not kept.is_settled else None)
        if pressed and not _agrees(kept, pressed):
            kept = self._overruled(entry, kept, hit, pressed)
        if choices.is_applied:
            return kept
        update: dict[str, object] = {"makes_up": self._to_make_up(entry, kept, sneak_attack)}
        if choices.dialog is not None:
            update["beyond_standard"] = self._beyond_the_dialog(entry, kept, hit, choices.dialog)
        return kept.model_copy(update=update)

    def _overruled(
        self, entry: CardEntry, before: SealedRow, hit: RuledHit | None, pressed: Button
    ) -> SealedRow:
        """The row keeps what it had said, so that nobody wonders where a threat went."""
        kept = self._rulings.of(_forced(entry, pressed), hit, before.to_hit)
        was, applied_as = before.row, "a critical hit" if pressed == "critical" else "a normal hit"
        unrolled = f", with no {was.pending} roll" if was.pending else ""
        trace = f"pf1's button applied it as {applied_as}{unrolled}"
        return kept.with_row(
            steps=[was.steps[0], trace, *kept.row.steps[1:]],
            discreet_steps=[trace, *kept.row.discreet_steps[1:]],
            overruled=None if was.verdict == "waiting" else was.verdict,
        )

    def _to_make_up(
        self, entry: CardEntry, kept: SealedRow, sneak_attack: CardEntry | None
    ) -> tuple[int, int]:
        if not sneak_attack or not sneak_attack.choices.is_applied or not kept.is_settled:
            return 0, 0
        if not self._stored(sneak_attack):
            return 0, 0
        alone = RuledHit(entry, kept.model_copy(update={"makes_up": (0, 0)}))
        dealt = self._standing(sneak_attack, alone)
        if dealt.state_of_hit == alone.kept.state:
            return 0, 0
        return self._rulings.to_make_up(alone, sneak_attack, dealt.row)

    def _beyond_the_dialog(
        self, entry: CardEntry, kept: SealedRow, hit: RuledHit | None, dialog: int
    ) -> int:
        """What the GM adds in the dialog meets any reduction that the roll was too small for."""
        expected = as_the_dialog_sees_it(entry, self._target)
        if dialog <= expected:
            return expected - kept.row.taken - kept.makes_up[0]
        raised = entry.with_more_damage((dialog - expected) * (2 if entry.attack.half else 1))
        ours = self._rulings.of(_forced(raised, entry.choices.pressed or "hit"), hit, kept.to_hit)
        return as_the_dialog_sees_it(raised, self._target) - ours.row.taken

    def _is_outdated(self, entry: CardEntry, hit: RuledHit | None) -> bool:
        return self._as_chosen(entry, hit).gist != self._rulings.of(entry, hit).gist

    def _buttons(
        self,
        entry: CardEntry,
        kept: SealedRow,
        row: CardRow,
        hit: RuledHit | None,
        sneak_attack: CardEntry | None,
    ) -> list[ButtonAmount]:
        if not kept.hits or not entry.facts.damage or entry.choices.pressed:
            return []
        kinds: list[Button] = ["hit", "critical"] if entry.facts.critical_damage else ["hit"]
        buttons = []
        for pressed in kinds:
            for half in (False, True):
                gives = row
                if not _agrees(kept, pressed) or (half and not entry.choices.half):
                    other = entry.choosing(pressed=pressed, half=half or entry.choices.half)
                    standing = self._standing(other, hit, sneak_attack)
                    gives = final_row(standing, other.choices, self._target)
                buttons.append(
                    ButtonAmount(
                        pressed=pressed,
                        half=half,
                        taken=gives.taken,
                        nonlethal=gives.nonlethal,
                        critical_multiplier=gives.critical_multiplier,
                    )
                )
        return buttons

    def _changes_since(self, entry: CardEntry, kept: SealedRow, hit: RuledHit | None) -> list[str]:
        """Returns a warning for each thing that would now give an applied row another amount."""
        if entry.choices.amount is not None:
            return []
        as_applied = _forced(entry, "critical" if kept.row.critical_multiplier else "hit")
        warnings = []
        late = as_applied.choosing(save_roll=entry.choices.later_save_roll)
        if late.choices.save_roll and late.saved != entry.saved:
            then, now = (self._rulings.of(each, hit).row.taken for each in (as_applied, late))
            if then != now or not entry.save_effect:
                warnings.append(_LATE_SAVE)
        if hit and self._has_dealt_too_much(as_applied, kept, hit):
            warnings.append(_CHANGED_HIT)
        return warnings

    def _has_dealt_too_much(self, sneak_attack: CardEntry, kept: SealedRow, hit: RuledHit) -> bool:
        """A hit that changes makes up for its sneak attack, but cannot go below nothing."""
        its_own = hit.kept.row.taken + hit.kept.makes_up[0]
        if its_own or hit.kept.row.pending or kept.state_of_hit in (None, hit.kept.state):
            return False
        due = self._rulings.of(sneak_attack, hit).row.taken if hit.kept.hits else 0
        return due < kept.row.taken


def _follows(kept: SealedRow, hit: RuledHit | None) -> bool:
    """Whether it was worked out for this hit as it is now, or likewise for none."""
    now = (hit.entry.name, hit.kept.state) if hit else (None, None)
    return (kept.part_of, kept.state_of_hit) == now


def _agrees(kept: SealedRow, pressed: Button) -> bool:
    return kept.is_settled and bool(kept.row.critical_multiplier) == (pressed == "critical")


def _forced(entry: CardEntry, verdict: Button) -> CardEntry:
    """Returns the entry with that verdict, and waiting for no die."""
    roll = entry.choices.fortification_roll or SKIPPED_FORTIFICATION
    return entry.choosing(verdict=verdict, fortification_roll=roll)
