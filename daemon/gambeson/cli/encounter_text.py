"""An encounter in the terminal: the verdict first, and then the figures behind it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gambeson.analysis.fights import sentences
from gambeson.analysis.fights.bestiary import FoughtAlone, Monster, fairness, near_the_level, rated
from gambeson.analysis.fights.fight import Comparison, compare
from gambeson.analysis.fights.opponents import IN_PLAY, STANDARD, Opponent, Party
from gambeson.analysis.fights.sentences import cost_text, rounds_text
from gambeson.analysis.fights.summary import (
    NEXT_TO_NOTHING,
    NOTICEABLE,
    Summary,
    change,
    summary_of,
)
from gambeson.cli.pair_tables import damage_text, pair_tables
from gambeson.cli.terminal import fitted, styled, table, wrapped
from gambeson.model.challenge import rating_text

_SCREENFUL_OF_MONSTERS = 15
_WIDEST_NAME = 18


@dataclass(frozen=True)
class Encounter:
    """A party and its opponents, with the lines that `encounter` prints about them."""

    party: Party
    fought: list[FoughtAlone]
    is_list: bool
    """The opponents are a bestiary to choose from, and each is fought alone."""
    ratings: range | None
    """The steps of CR that were asked for."""

    @cached_property
    def opponents(self) -> list[Opponent]:
        return [each.opponent for each in self.fought]

    def whole_fight(self, choice: str) -> Comparison | None:
        return compare(self.party, self.opponents, [choice])[choice]

    @cached_property
    def rules_in_play(self) -> str:
        variants = {each.variant for each in self.opponents if not each.is_of_another_game}
        variants |= {each.variant for each in self.party.members}
        variants = variants - {STANDARD} or {STANDARD}
        return variants.pop() if len(variants) == 1 else "their variants"

    @property
    def warnings(self) -> list[str]:
        """What to warn of. A bestiary's list marks its monsters instead, and `check` says why."""
        warnings = [warning for each in self.party.members for warning in each.warnings]
        if not self.is_list:
            warnings += [warning for each in self.opponents for warning in each.warnings]
        exchanges = (each for foe in self.opponents for each in foe.exchanges.values())
        failures = [failure for each in exchanges for failure in each.failures]
        return list(dict.fromkeys(warnings + failures))

    def monsters(self, choice: str, ratings: range | None) -> list[Monster]:
        """Returns those of these ratings, or all, with the fairest fights first."""
        monsters, fair = rated(self.fought, choice), self.party.fair_challenge
        wanted = [each for each in monsters if not ratings or each.opponent.challenge in ratings]
        return sorted(wanted, key=lambda each: fairness(each, fair))

    def described(self) -> list[str]:
        """Returns the verdict and its figures, under the variants that the settings give."""
        if self.is_list:
            return list(self._list_of_monsters())
        party, foes = self.party, self.opponents
        lines = _paragraph(sentences.verdict(party, foes, IN_PLAY), is_bold=True)
        if whole := self.whole_fight(IN_PLAY):
            for sentence in sentences.left_out(party, foes):
                lines += _paragraph(sentence)
            lines += self._members(whole)
            lines += _paragraph(self._against, sentences.ASSUMED)
        return [*lines, "", *(line for foe in foes for line in pair_tables(party, foe))]

    def compared(self, variants: Sequence[str]) -> list[str]:
        """Returns the table of these variants side by side."""
        summaries = {name: self._summary(name) for name in variants}
        found = {name: each for name, each in summaries.items() if each}
        if not found:
            return self._no_result(variants[0])
        columns = [self._column(each) for each in found.values()]
        labels = ["Cost of a fight", "Its length", "Party's armor bypassed", "Foes' armor bypassed"]
        labels += [*(each.name for each in self.party.members), "Loses most"]
        rows = list(zip(labels, *columns, strict=True))
        lines = _paragraph(_nearest(found), is_bold=True)
        lines += table([("", [fitted(name, _WIDEST_NAME)]) for name in found], rows, "")[1:]
        failed = [name for name in summaries if name not in found]
        return lines + _paragraph(
            self._against,
            "Each figure is the change from standard, and a character's are the damage taken / "
            "dealt.",
            f"No result under {', '.join(failed)}." if failed else "",
        )

    @cached_property
    def _shown_ratings(self) -> range | None:
        return self.ratings or near_the_level(self.party, self.opponents)

    @property
    def _against(self) -> str:
        if not self.is_list:
            names = [x.name + (f" x{x.number}" if x.number > 1 else "") for x in self.opponents]
            return f"Against {', '.join(names)}."
        scale, span = self.party.scale, ""
        if steps := self._shown_ratings:
            ends = dict.fromkeys(map(rating_text, (steps[0], steps[-1])))
            span = f" of {scale} {' to '.join(ends)}"
        fair = f"{scale} {rating_text(self.party.fair_challenge)}"
        return f"Against each monster{span} alone. A fair fight for this party plays like {fair}."

    def _summary(self, choice: str) -> Summary | None:
        if self.is_list:
            fights = [each.alone for each in self.monsters(choice, self._shown_ratings)]
        else:
            fights = [self.whole_fight(choice)]
        return summary_of(found) if (found := list(filter(None, fights))) else None

    def _no_result(self, choice: str) -> list[str]:
        reason = sentences.why_no_result(self.party, self.opponents, choice)
        if self.ratings and not any(each.challenge in self.ratings for each in self.opponents):
            reason = f"no opponent has that {self.party.scale}"
        return _paragraph(f"No verdict: {reason}.", is_bold=True)

    def _members(self, fight: Comparison) -> list[str]:
        before, after = fight
        pairs = zip(before.taken, after.taken, before.dealt, after.dealt, strict=True)
        rows = [
            [member.name, *_before_and_after(*each[:2]), *_before_and_after(*each[2:])]
            for member, each in zip(self.party.members, pairs, strict=True)
        ]
        columns = ("Before", "After", "Change")
        groups = [("Damage taken a round", columns), ("Damage dealt a round", columns)]
        return table(groups, rows, f"Under {self.rules_in_play}")

    def _list_of_monsters(self) -> Iterator[str]:
        monsters = self.monsters(IN_PLAY, self._shown_ratings)
        if not (fights := [each.alone for each in monsters if each.alone]):
            yield from self._no_result(IN_PLAY)
            return
        summary = summary_of(fights)
        yield from _paragraph(_verdict_on_many(summary), is_bold=True)
        yield from self._members(summary.typical)
        yield from (*_paragraph(self._against, sentences.ASSUMED), "")
        shown = monsters if self.ratings else monsters[:_SCREENFUL_OF_MONSTERS]
        groups = [
            (self.party.scale, ("Book", "Plays like")),
            ("Fight", ("Cost", "Change", "Rounds")),
        ]
        yield from table([*groups, ("", ("",))], list(map(_row, shown)), "Fairest first")
        if more := len(monsters) - len(shown):
            yield f"  And {more:,} more. --cr 7 or --cr 5-9 lists all of those ratings."

    def _column(self, summary: Summary) -> list[str]:
        before, after = summary.typical
        taken = map(_change_text, before.taken, after.taken)
        dealt = map(_change_text, before.dealt, after.dealt)
        loser = summary.loses_most
        return [
            _change_text(before.cost, after.cost),
            _change_text(before.rounds, after.rounds),
            f"{after.party_bypassed:.0%}",
            f"{after.foes_bypassed:.0%}",
            *map(" / ".join, zip(taken, dealt, strict=True)),
            "nobody" if loser is None else fitted(self.party.members[loser].name, _WIDEST_NAME),
        ]


def _paragraph(*texts: str, is_bold: bool = False) -> list[str]:
    lines = wrapped("", " ".join(texts).split())
    return [styled(line, bold=True) for line in lines] if is_bold else lines


def _verdict_on_many(summary: Summary) -> str:
    counts, (before, after) = summary.verdicts, summary.typical
    commonest = max(sorted(counts), key=counts.__getitem__)
    typical = f"A typical one costs the party {cost_text(after.cost)} of its hit points"
    if after.cost == math.inf:
        typical = "Weapons cannot end a typical one"
    return (
        f"Most often {commonest}: {counts['easier']:,} of {counts.total():,} fights get easier, "
        f"and {counts['harder']:,} harder. {typical} (standard: {cost_text(before.cost)})."
    )


def _nearest(summaries: dict[str, Summary]) -> str:
    """Names the variant nearest to standard, and the next too if that one changes nothing."""
    ranked = sorted(summaries, key=lambda name: summaries[name].distance)
    changing = [name for name in ranked if summaries[name].distance > NEXT_TO_NOTHING]
    if not changing or ranked[0] == changing[0]:
        return f"Nearest to standard: {ranked[0]}."
    return f"Nearest to standard: {ranked[0]}, which changes next to nothing, then {changing[0]}."


def _before_and_after(before: float, after: float) -> list[str]:
    return [damage_text(before), damage_text(after), _change_text(before, after)]


def _change_text(before: float, after: float) -> str:
    if math.inf in (before, after):
        return "no end" if after == math.inf else "now ends"
    if abs(amount := change(before, after)) < NOTICEABLE:
        return "same"
    if amount == math.inf:
        return "was 0"
    return f"{amount:+,.0%}" if amount < 10 else "over x10"


def _row(monster: Monster) -> list[str]:
    opponent, alone, plays_like = monster
    steps = [
        "-" if each is None else rating_text(each) for each in (opponent.challenge, plays_like)
    ]
    marks = [opponent.why_left_out or ("" if alone else "no result")]
    marks += ["warning"] if opponent.warnings else []
    marks += [fitted(opponent.effect, _WIDEST_NAME)]
    marks += ["weapons only"] if opponent.has_more_than_weapons else []
    figures = ["-"] * 3
    if alone:
        before, after = alone
        moved = _change_text(before.cost, after.cost)
        figures = [cost_text(after.cost), moved, rounds_text(after.rounds)]
    return [opponent.name, *steps, *figures, next(filter(None, marks), "")]
