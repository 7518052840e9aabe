"""What gets through to a creature, as a table that the module can look up with the daemon down.

Each row is what the damage rules answer for one sort of hit, so the table holds no rule of its own.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice

from gambeson.model.attack import SIZES, Attack, Damage
from gambeson.model.creature import MEDIUM
from gambeson.model.derived import Allowance
from gambeson.model.words import ENERGIES, PHYSICAL
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit, hit_of
from gambeson.rules.treatment import treatments

_PLUSES = tuple(f"+{bonus}" for bonus in range(1, 7))
_LARGER = SIZES[MEDIUM + 1 :]
_MOST_ROWS_TRIED = 64


def allowances(defenses: Defenses) -> list[Allowance]:
    creature = defenses.creature
    is_elusive = not creature.traits.keys().isdisjoint(("incorporeal", "swarm"))
    magic = ["spell", "+1", "ghost touch"] if "incorporeal" in creature.traits else []
    own = (
        creature.resistances, creature.immunities, creature.vulnerabilities,
        creature.greater_resistances, creature.greater_immunities,
    )  # fmt: skip
    energies = ENERGIES if is_elusive else ENERGIES & frozenset[str]().union(*own)
    words = {word for dr in creature.other_dr for needed in dr.bypass for word in needed}
    # Where a weapon's type can make things worse as well as better, each has rows of its own.
    by_type = "swarm" in creature.traits or any(PHYSICAL.intersection(kinds) for kinds in own)
    starts = [(each,) for each in (*sorted(PHYSICAL), "untyped")] if by_type else [()]
    steps = [*_turning_points(defenses, _PLUSES), *_turning_points(defenses, _LARGER)]
    facts = sorted({*steps, *words - {"magic", "epic"}, *magic, "adamantine"})
    rows = [
        *(row for start in starts for row in _rows(defenses, "physical", facts, start)),
        *(row for energy in sorted(energies) for row in _rows(defenses, energy, magic)),
    ]
    if hardness := creature.hardness:
        rows.append(Allowance("all", [], 1, hardness, f"Hardness {hardness:g}"))
        if treatments(defenses, _hit("physical", ("adamantine",)))[0].is_hardness_ignored:
            rows.append(Allowance("all", ["adamantine"], 1, 0, ""))
    return rows


def _turning_points(defenses: Defenses, ladder: Sequence[str]) -> Iterator[str]:
    """The rungs that let more through than the one below."""
    below = _row(defenses, "physical", ())
    top = _row(defenses, "physical", (ladder[-1],))
    for rung in ladder:
        if _is_no_better(top, below):
            return
        if not _is_no_better(row := _row(defenses, "physical", (rung,)), below):
            yield rung
        below = row


def _rows(
    defenses: Defenses, kind: str, facts: Sequence[str], start: tuple[str, ...] = ()
) -> list[Allowance]:
    rows: list[Allowance] = []
    sets = ((*start, *needs) for size in range(5) for needs in combinations(facts, size))
    for needs in islice(sets, _MOST_ROWS_TRIED):
        row = _row(defenses, kind, needs)
        if not any({*old.needs} <= {*needs} and _is_no_better(row, old) for old in rows):
            rows.append(row)
    return rows


def _is_no_better(row: Allowance, other: Allowance) -> bool:
    return row.factor <= other.factor and row.reduction >= other.reduction


def _row(defenses: Defenses, kind: str, needs: tuple[str, ...]) -> Allowance:
    [pool] = treatments(defenses, _hit(kind, needs))[0].pools
    factor = math.prod(each.factor for each in pool.streams[0].scalings)
    reduction = sum(term.amount for term in pool.reductions) if factor else 0
    share = "immune" if not factor else f"\u00d7{factor:g}" * (factor != 1)
    terms = (f"{term.source} ({-term.amount:+g})" for term in pool.reductions if factor)
    return Allowance(kind, list(needs), factor, reduction, ", ".join(filter(None, (share, *terms))))


@lru_cache(maxsize=1024)
def _hit(kind: str, needs: tuple[str, ...]) -> Hit:
    types = tuple(each for each in needs if each in PHYSICAL) or (kind,)
    attack = Attack(
        damage=(Damage(1, types),),
        enhancement=max((int(each) for each in needs if each in _PLUSES), default=0),
        size=next((size for size in reversed(SIZES) if size in needs), None),
        traits=needs,
    )
    return hit_of(attack, None, critical=False)
