"""All that protects a creature besides its variant's values, as entries of the breakdown."""

from collections.abc import Iterator

from gambeson.model.creature import Creature
from gambeson.model.derived import Entry, Line
from gambeson.model.terms import ALIGNMENTS
from gambeson.rules import nature
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import TINY

_IMMUNITIES = {
    "critical hits": nature.NO_CRITICALS,
    "precision damage": nature.NO_PRECISION,
    "nonlethal damage": nature.NO_NONLETHAL,
}
_INCORPOREAL = (
    "Nothing from what is not magical, and half from a spell or a magic weapon. Force, positive "
    "energy, ghost touch and incorporeal attackers do full damage"
)
_SWARM = "Half as much again from an area effect"


def protections(defenses: Defenses) -> list[Entry]:
    creature = defenses.creature
    own = defenses.own_reductions()
    spared = [what for what, among in _IMMUNITIES.items() if creature.traits.keys() & among]
    lists = (
        ("own_dr", "Own DR", "; ".join(dr.stat for dr in own.dr)),
        ("own_resistances", "Resists", ", ".join(f"{k} {n:g}" for k, n in own.resistances.items())),
        ("own_immunities", "Immune to", ", ".join([*sorted(own.immunities), *spared])),
        ("own_vulnerabilities", "Vulnerable to", ", ".join(sorted(creature.vulnerabilities))),
    )
    entries = [Entry(key, label, text) for key, label, text in lists if text]
    if hardness := creature.hardness:
        entries.append(Entry("own_hardness", "Hardness", hardness, [Line("Hardness", hardness)]))
    if traits := [each for each in sorted(creature.traits) if not each.startswith("immune")]:
        names = ", ".join(
            each if each == "ooze-like" else each.replace("-", " ") for each in traits
        )
        entries.append(
            Entry("own_traits", "Traits", names, note=". ".join(_effects(creature)) or None)
        )
    return entries


def _effects(creature: Creature) -> Iterator[str]:
    if "incorporeal" in creature.traits:
        yield _INCORPOREAL
    if "swarm" in creature.traits:
        yield _SWARM
        if creature.size <= TINY:
            is_tiny = creature.size == TINY
            yield "Half from slashing and piercing" if is_tiny else "Nothing from weapons"
    if alignments := sorted(ALIGNMENTS & creature.traits.keys()):
        yield f"Its weapons strike as {' and '.join(alignments)}"
