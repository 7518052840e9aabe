"""The two tables of what one opponent does to each member of the party, and each does to it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from gambeson.analysis.encounter import Combatant, Forecast
from gambeson.analysis.fights.opponents import IN_PLAY, STANDARD, Attempt, Opponent, Party
from gambeson.cli.terminal import fitted, hanging, table

_COLUMNS = ("Hit", "Damage", "Rounds")


class _Pair(NamedTuple):
    """One attacker on one target, under the standard rules and under the target's variant."""

    member: str
    attacker: Combatant | Opponent
    target: Combatant | Opponent
    standard: Attempt
    variant: Attempt


def damage_text(damage: float) -> str:
    return "<0.1" if 0 < damage < 0.05 else f"{damage:.1f}"


def pair_tables(party: Party, foe: Opponent) -> list[str]:
    if foe.is_of_another_game:
        return []
    before, after = foe.exchanges[STANDARD], foe.exchanges[IN_PLAY]
    names, foes = [each.name for each in party.members], [foe] * len(party.members)
    incoming = list(map(_Pair, names, foes, party.members, before.incoming, after.incoming))
    outgoing = list(map(_Pair, names, party.members, foes, before.outgoing, after.outgoing))
    healing = (
        [f"  It heals {after.healing} a round, which only the verdict counts"]
        if after.healing
        else []
    )
    on_party, on_foe = _table(f"{foe.name} on", incoming), _table(f"On {foe.name}", outgoing)
    return [*on_party, "", *on_foe, *healing, ""]


def _table(title: str, pairs: Sequence[_Pair]) -> list[str]:
    variants = {each.target.variant for each in pairs}
    heading = variants.pop() if len(variants) == 1 else "their variants"
    halves = [(_cells(each.standard), _cells(each.variant)) for each in pairs]
    groups = [(STANDARD, _COLUMNS), (heading, _COLUMNS)]
    has_failed = any(isinstance(each.variant, str) for each in pairs)
    if not has_failed and all(before == after for before, after in halves):
        groups = [(heading if heading == STANDARD else f"standard and {heading}", _COLUMNS)]
    rows = [
        [pair.member, *chain(*cells[: len(groups)]), _remarks(pair)]
        for pair, cells in zip(pairs, halves, strict=True)
    ]
    return [*table([*groups, ("", ("",))], rows, title), *_routine_lines(pairs)]


def _routine_lines(pairs: Sequence[_Pair]) -> list[str]:
    """Names each row's routine, with the one under the standard rules if another is best there."""
    rows_by_routine: dict[str, list[str]] = {}
    for pair in pairs:
        attacks = (x.attack for x in (pair.variant, pair.standard) if isinstance(x, Forecast))
        now, *before = dict.fromkeys(attacks) or [""]
        if now:
            routine = f"{now} (standard: {before[0]})" if before else now
            rows_by_routine.setdefault(routine, []).append(pair.member)
    lines = []
    for routine, rows in rows_by_routine.items():
        whose = "With" if len(rows) == len(pairs) else f"{', '.join(rows)}:"
        lines += hanging(f"{whose} {routine}".split())
    return lines


def _cells(found: Attempt) -> list[str]:
    if not isinstance(found, Forecast):
        return ["-"] * len(_COLUMNS)
    rounds = "never"
    if found.rounds is not None:
        rounds = "100+" if found.rounds >= 100 else f"{found.rounds:.1f}"
    return [f"{found.hit:.0%}", damage_text(found.damage), rounds]


def _remarks(pair: _Pair) -> str:
    found, remark = pair.variant, "no result"
    if not isinstance(found, str):
        remark = fitted(found.remark, 30) if found else "no attack"
    has_more = pair.attacker.has_more_than_weapons
    return ", ".join(filter(None, (remark, "weapons only" if has_more else "")))
