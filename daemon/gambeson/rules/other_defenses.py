"""Lists what protects a creature besides its variant's values, such as DR and immunities."""

from collections.abc import Iterator

from gambeson.model.creature import Creature, Invulnerability
from gambeson.model.derived import Entry, Line
from gambeson.model.terms import ALIGNMENTS
from gambeson.rules import creature_types
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import TINY

_IMMUNITIES = {
    "critical hits": creature_types.NO_CRITICALS,
    "precision damage": creature_types.NO_PRECISION,
    "nonlethal damage": creature_types.NO_NONLETHAL,
}
_INCORPOREAL = (
    "Nothing from what is not magical, and half from a spell or a magic weapon. Force, positive "
    "energy, ghost touch and incorporeal attackers do full damage"
)
_SWARM = "Half as much again from an area effect"


def protections(defenses: Defenses) -> list[Entry]:
    creature = defenses.creature
    own = defenses.own_reductions()
    immune_to = [what for what, among in _IMMUNITIES.items() if creature.traits.keys() & among]
    lists = (
        ("own_dr", "Own DR", "; ".join(dr.stat for dr in own.dr)),
        ("own_resistances", "Resists", ", ".join(f"{k} {n:g}" for k, n in own.resistances.items())),
        ("own_immunities", "Immune to", ", ".join([*sorted(own.immunities), *immune_to])),
        ("own_vulnerabilities", "Vulnerable to", ", ".join(sorted(creature.vulnerabilities))),
    )
    entries = [Entry(key, label, text) for key, label, text in lists if text]
    if hardness := creature.hardness:
        entries.append(Entry("own_hardness", "Hardness", hardness, [Line("Hardness", hardness)]))
    if traits := sorted(creature.traits.keys() - creature_types.PLAIN_IMMUNITIES):
        names = [each if each == "ooze-like" else each.replace("-", " ") for each in traits]
        note = ". ".join(_effects(creature)) or None
        entries.append(Entry("own_traits", "Traits", ", ".join(names), note=note))
    if creature.invulnerability:
        entries.append(_only_harmed_by(creature.invulnerability))
    return entries


def _only_harmed_by(invulnerability: Invulnerability) -> Entry:
    sentences = [f"From its ability {invulnerability.source}"]
    if invulnerability.halved:
        sentences.append(f"Half damage from {' or '.join(sorted(invulnerability.halved))}")
    if invulnerability.form:
        sentences.append(f"It is taken to be in {invulnerability.form}")
    note = ". ".join(sentences)
    return Entry("own_invulnerability", "Only harmed by", invulnerability.means, note=note)


def _effects(creature: Creature) -> Iterator[str]:
    """Yields a sentence for each trait whose effect on damage its name does not tell."""
    if "incorporeal" in creature.traits:
        yield _INCORPOREAL
    if "swarm" in creature.traits:
        yield _SWARM
        if creature.size <= TINY:
            is_tiny = creature.size == TINY
            yield "Half from slashing and piercing" if is_tiny else "Nothing from weapons"
    if alignments := sorted(ALIGNMENTS & creature.traits.keys()):
        yield f"Its weapons strike as {' and '.join(alignments)}"
