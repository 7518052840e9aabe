"""What a creature's type does to a hit: oozes, swarms, constructs, the incorporeal, the undead."""

from collections.abc import Iterator
from typing import NamedTuple

from gambeson.model.creature import MEDIUM, Creature, Invulnerability
from gambeson.model.terms import ENERGIES
from gambeson.rules.branches import Share
from gambeson.rules.hit import TINY, HitKind, is_physical
from gambeson.rules.steps import Stage

_SHAPELESS = ("ooze", "elemental", "amorphous")
_LIFELESS = ("undead", "construct")
_MAGICAL = frozenset({"spell", "supernatural", "magic"})
NO_CRITICALS = (*_SHAPELESS, "aeon", "swarm", "immune-to-criticals", "incorporeal")
NO_PRECISION = (*_SHAPELESS, "immune-to-precision", "incorporeal")
NO_NONLETHAL = (*_LIFELESS, "immune-to-nonlethal")
PLAIN_IMMUNITIES = ("immune-to-criticals", "immune-to-precision", "immune-to-nonlethal")
"""These traits only state an immunity, so a message need not give them as its cause."""

_TRAITS_THAT_CHANGE_DAMAGE = frozenset({*NO_CRITICALS, *NO_PRECISION, *NO_NONLETHAL})


class TargetKind(NamedTuple):
    """The part of a creature that changes damage in the same way under every variant."""

    traits: frozenset[str] = frozenset()
    size: int = MEDIUM
    immunities: frozenset[str] = frozenset()
    vulnerabilities: frozenset[str] = frozenset()
    healed_by: frozenset[str] = frozenset()
    """The energy, positive or negative, that would heal it and so deals it no damage."""
    invulnerability: Invulnerability | None = None


class Multiplier(NamedTuple):
    """One rule that halves damage, cancels it, or adds half as much again."""

    stage: Stage
    factor: Share
    reason: str = ""


def target_kind(creature: Creature) -> TargetKind:
    """Leaves out whatever cannot change damage, so that most creatures are of a few kinds."""
    traits = _TRAITS_THAT_CHANGE_DAMAGE.intersection(creature.traits)
    return TargetKind(
        traits,
        creature.size if "swarm" in traits else MEDIUM,
        # Variants differ on immunity to an energy, so `Defenses.resistance` handles that.
        frozenset(creature.immunities) - ENERGIES,
        frozenset(creature.vulnerabilities),
        _healing_energy(creature),
        creature.invulnerability,
    )


def protecting_trait(target: TargetKind, among: tuple[str, ...], hit: HitKind) -> str | None:
    """Returns the first of these traits that the target has, and that works against the hit."""
    for trait in among if target.traits else ():
        if trait in target.traits and not (trait == "incorporeal" and "ghost touch" in hit.traits):
            return trait
    return None


def multipliers(target: TargetKind, types: frozenset[str], hit: HitKind) -> Iterator[Multiplier]:
    """Yields what the target's type does to the hit's damage of these types."""
    if types and types <= target.healed_by:
        yield Multiplier(Stage.HEALING, 0)
    if types and types <= {"positive", "negative"} and "construct" in target.traits:
        yield Multiplier(Stage.IMMUNITY, 0, "construct")
    if "incorporeal" in target.traits:
        yield from _against_the_incorporeal(types, hit)
    if "brilliant energy" in hit.traits and not target.traits.isdisjoint(_LIFELESS):
        yield Multiplier(Stage.CREATURE_TYPE, 0, "brilliant energy harms only the living")
    if "swarm" in target.traits:
        yield from _against_a_swarm(target.size, types, hit)
    if target.invulnerability:
        yield from _against_the_invulnerable(target.invulnerability, types, hit)


def _healing_energy(creature: Creature) -> frozenset[str]:
    if creature.family != "d20" or "construct" in creature.traits:
        return frozenset()
    is_as_undead = "undead" in creature.traits or "negative-energy-affinity" in creature.traits
    return frozenset({"negative" if is_as_undead else "positive"})


def _against_the_incorporeal(types: frozenset[str], hit: HitKind) -> Iterator[Multiplier]:
    if types & {"force", "positive"} or hit.traits & {"ghost touch", "incorporeal"}:
        return
    if hit.counts_as & _MAGICAL:
        yield Multiplier(Stage.CREATURE_TYPE, 0.5, "it is incorporeal")
    else:
        yield Multiplier(Stage.CREATURE_TYPE, 0, "it is incorporeal, and this is not magical")


def _against_the_invulnerable(
    target: Invulnerability, types: frozenset[str], hit: HitKind
) -> Iterator[Multiplier]:
    means = types | hit.traits
    if hit.counts_as & _MAGICAL:
        means |= {"magic"}
    harmful = means & target.harmed_by
    if not harmful:
        yield Multiplier(Stage.CREATURE_TYPE, 0, f"only {target.means} can harm it")
    elif harmful <= target.halved:
        reason = f"it takes half damage from {' and '.join(sorted(harmful))}"
        yield Multiplier(Stage.CREATURE_TYPE, 0.5, reason)


def _against_a_swarm(size: int, types: frozenset[str], hit: HitKind) -> Iterator[Multiplier]:
    if is_physical(types):
        if size < TINY and hit.traits.isdisjoint(("spell", "area", "environmental")):
            yield Multiplier(
                Stage.CREATURE_TYPE, 0, "no weapon hurts a swarm of such small creatures"
            )
        elif size == TINY and types.isdisjoint(("bludgeoning", "physical")):
            yield Multiplier(Stage.CREATURE_TYPE, 0.5, "it is a swarm of Tiny creatures")
    if "area" in hit.counts_as:
        yield Multiplier(Stage.CREATURE_TYPE, 1.5, "an area effect against a swarm")
