"""What a creature is, and what that does to a hit: oozes, swarms, the incorporeal, the undead."""

from collections.abc import Iterator
from typing import NamedTuple

from gambeson.model.creature import MEDIUM, Creature
from gambeson.model.terms import ENERGIES, CreatureTrait
from gambeson.rules.hit import TINY, HitKind, is_physical
from gambeson.rules.steps import Stage

_SHAPELESS: tuple[CreatureTrait, ...] = ("ooze", "elemental", "amorphous")
NO_CRITICALS = (*_SHAPELESS, "aeon", "swarm", "immune-to-criticals", "incorporeal")
NO_PRECISION = (*_SHAPELESS, "immune-to-precision", "incorporeal")
_LIFELESS = ("undead", "construct")
NO_NONLETHAL = (*_LIFELESS, "immune-to-nonlethal")

_OF_A_BODY = frozenset({*NO_CRITICALS, *NO_PRECISION, *NO_NONLETHAL})
_NOT_A_WEAPON = frozenset({"spell", "area", "environmental"})
_ENERGIES_OF_LIFE = frozenset({"positive", "negative"})
_REACH_THE_INCORPOREAL = frozenset({"force", "positive"})


class Body(NamedTuple):
    """What a creature is, whichever variant it is under."""

    traits: frozenset[str]
    size: int
    immunities: frozenset[str]
    vulnerabilities: frozenset[str]
    healed_by: frozenset[str] = frozenset()
    """Positive or negative energy. A construct has neither, and so has a creature outside d20."""


PLAIN_BODY = Body(frozenset(), MEDIUM, frozenset(), frozenset())


def body_of(creature: Creature) -> Body:
    """Without what cannot matter here, so that most creatures have one of a few."""
    traits = _OF_A_BODY.intersection(creature.traits)
    return Body(
        traits,
        creature.size if "swarm" in traits else MEDIUM,
        # Immunity to an energy is the variant's to judge.
        frozenset(creature.immunities) - ENERGIES,
        frozenset(creature.vulnerabilities),
        _healing_energy(creature),
    )


def _healing_energy(creature: Creature) -> frozenset[str]:
    if creature.family != "d20" or "construct" in creature.traits:
        return frozenset()
    is_as_undead = "undead" in creature.traits or "negative-energy-affinity" in creature.traits
    return frozenset({"negative" if is_as_undead else "positive"})


class Scaling(NamedTuple):
    stage: Stage
    factor: float
    source: str = ""


def protecting_trait(target: Body, among: tuple[str, ...], hit: HitKind) -> str | None:
    """The first of these that the target has, and that works against this hit."""
    for trait in among if target.traits else ():
        if trait in target.traits and not (trait == "incorporeal" and "ghost touch" in hit.nature):
            return trait
    return None


def scalings(target: Body, types: frozenset[str], hit: HitKind) -> Iterator[Scaling]:
    if types and types <= target.healed_by:
        yield Scaling(Stage.HEALING, 0)
    if types and types <= _ENERGIES_OF_LIFE and "construct" in target.traits:
        yield Scaling(Stage.IMMUNITY, 0, "construct")
    if "incorporeal" in target.traits:
        yield from _against_the_incorporeal(types, hit)
    if "brilliant energy" in hit.nature and not target.traits.isdisjoint(_LIFELESS):
        yield Scaling(Stage.NATURE, 0, "brilliant energy harms only the living")
    if "swarm" in target.traits:
        yield from _against_a_swarm(target.size, types, hit)


def _against_the_incorporeal(types: frozenset[str], hit: HitKind) -> Iterator[Scaling]:
    if types & _REACH_THE_INCORPOREAL or not hit.nature.isdisjoint(("ghost touch", "incorporeal")):
        return
    if hit.properties.isdisjoint(("spell", "supernatural", "magic")):
        yield Scaling(Stage.NATURE, 0, "it is incorporeal, and this is not magical")
    else:
        yield Scaling(Stage.NATURE, 0.5, "it is incorporeal")


def _against_a_swarm(size: int, types: frozenset[str], hit: HitKind) -> Iterator[Scaling]:
    if is_physical(types):
        if size < TINY and hit.nature.isdisjoint(_NOT_A_WEAPON):
            yield Scaling(Stage.NATURE, 0, "no weapon hurts a swarm of such small creatures")
        elif size == TINY and types.isdisjoint(("bludgeoning", "physical")):
            yield Scaling(Stage.NATURE, 0.5, "it is a swarm of Tiny creatures")
    if "area" in hit.properties:
        yield Scaling(Stage.NATURE, 1.5, "an area effect against a swarm")
