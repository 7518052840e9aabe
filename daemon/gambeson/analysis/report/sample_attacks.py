"""The attacks that the report tries on every actor: our own, and those from the config."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.analysis.typed_attacks import parse_roll, require_known, with_touch_from_traits
from gambeson.config.settings import ReportAttack
from gambeson.errors import ConfigError
from gambeson.model.attack import Attack, Damage
from gambeson.model.terms import as_term

MOST_COMBINATIONS = 20_000

BUILT_IN = (
    ReportAttack("Dagger", ("1d4+1 piercing",), threat=19),
    ReportAttack("Longsword", ("1d8+3 slashing",), threat=19),
    ReportAttack("+1 greatsword", ("2d6+7 slashing",), threat=19, enhancement=1),
    ReportAttack("Giant's club", ("2d8+10 bludgeoning",), size="large"),
    ReportAttack("Adamantine axe", ("1d8+3 slashing",), multiplier=3, traits=("adamantine",)),
    ReportAttack("Swarm", ("2d6",), size="tiny", traits=("swarm",)),
    ReportAttack(
        "Dragon's bite", ("2d8+12 bludgeoning piercing slashing",), size="huge", traits=("natural",)
    ),
)


class SampleAttack(NamedTuple):
    definition: ReportAttack
    unrolled: UnrolledAttack

    @property
    def summary(self) -> str:
        """The attack's damage and traits, as a stat block would put them."""
        given, attack = self.definition, self.unrolled.facts
        facts = [" plus ".join(given.damage)]
        if attack.roll is None:
            facts.append("no attack roll")
        elif attack.multiplier > 1:
            threat = "20" if attack.threat == 20 else f"{attack.threat}\u201320"
            facts.append(f"critical {threat}/\u00d7{attack.multiplier}")
        if given.enhancement:
            facts.append(f"+{given.enhancement} weapon")
        if given.size:
            facts.append(f"{given.size.title()} attacker")
        return ", ".join([*facts, *given.traits])


def sample_attacks(configured: Sequence[ReportAttack]) -> tuple[SampleAttack, ...]:
    """Ours come first. A configured attack with the name of one of ours takes its place."""
    by_name: dict[str, ReportAttack] = {}
    for each in configured:
        if each.name.casefold() in by_name:
            raise ConfigError(f"two attacks are named {each.name!r}")
        by_name[each.name.casefold()] = each
    built_in = {each.name.casefold(): each for each in BUILT_IN}
    return tuple(map(sample_attack, (built_in | by_name).values()))


def sample_attack(given: ReportAttack) -> SampleAttack:
    try:
        return SampleAttack(given, _unrolled(given))
    except ConfigError as error:
        raise ConfigError(f"attack {given.name!r}: {error}") from None


def _unrolled(given: ReportAttack) -> UnrolledAttack:
    rolls = tuple(map(parse_roll, given.damage))
    require_known(Attack(damage=tuple(Damage(0, x.types) for x in rolls), traits=given.traits))
    # A swarm hurts whatever it covers: it has no attack roll, and so no critical hit.
    is_swarm = "swarm" in map(as_term, given.traits)
    facts = Attack(
        roll=None if is_swarm else 20,
        threat=given.threat,
        multiplier=1 if is_swarm else given.multiplier,
        enhancement=given.enhancement,
        size=given.size,
        traits=given.traits,
    )
    attack = UnrolledAttack(with_touch_from_traits(facts), rolls)
    if (count := prod(len(each.amounts) for each in attack.critical.totals)) > MOST_COMBINATIONS:
        raise ConfigError(
            f"on a critical hit its parts can fall in {count:,} combinations, and the limit is "
            f"{MOST_COMBINATIONS:,}; join parts of one type, or give a part as a plain number"
        )
    return attack
