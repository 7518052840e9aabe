"""The attacks that the reader picks from."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from gambeson.analysis.known_traits import require_known, with_touch_from_traits
from gambeson.analysis.odds.dice import parse_roll
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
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
    ReportAttack("Dragon's bite", ("2d8+12 bludgeoning piercing slashing",), size="huge"),
)


@dataclass(frozen=True, slots=True)
class Weapon:
    definition: ReportAttack
    blow: UnrolledAttack

    @property
    def summary(self) -> str:
        """As a stat block would put it."""
        given, attack = self.definition, self.blow.attack
        threat = "20" if attack.threat == 20 else f"{attack.threat}\u201320"
        critical = f"critical {threat}/\u00d7{attack.multiplier}"
        facts = (
            " plus ".join(given.damage),
            "no attack roll" if attack.roll is None else critical * (attack.multiplier > 1),
            f"+{given.enhancement} weapon" if given.enhancement else "",
            f"{given.size.title()} attacker" if given.size else "",
            *given.traits,
        )
        return ", ".join(filter(None, facts))


def weapons_for(configured: Sequence[ReportAttack]) -> tuple[Weapon, ...]:
    """Ours, then the user's. One of theirs with the name of one of ours takes its place."""
    theirs: dict[str, ReportAttack] = {}
    for each in configured:
        if theirs.setdefault(each.name.casefold(), each) is not each:
            raise ConfigError(f"two attacks are named {each.name!r}")
    ours = {each.name.casefold(): each for each in BUILT_IN}
    return tuple(map(weapon_of, (ours | theirs).values()))


def weapon_of(given: ReportAttack) -> Weapon:
    try:
        return _weapon_of(given)
    except ConfigError as error:
        raise ConfigError(f"attack {given.name!r}: {error}") from None


def _weapon_of(given: ReportAttack) -> Weapon:
    rolls = tuple(map(parse_roll, given.damage))
    # A swarm hurts whatever it covers: it has no attack roll, and so no critical hit.
    is_swarm = "swarm" in map(as_term, given.traits)
    attack = Attack(
        roll=None if is_swarm else 20,
        threat=given.threat,
        multiplier=1 if is_swarm else given.multiplier,
        enhancement=given.enhancement,
        size=given.size,
        traits=given.traits,
    )
    require_known(
        Attack(damage=tuple(Damage(0, roll.types) for roll in rolls), traits=given.traits)
    )
    blow = UnrolledAttack(with_touch_from_traits(attack), rolls)
    if (count := prod(len(each.amounts) for each in blow.critical.spreads)) > MOST_COMBINATIONS:
        raise ConfigError(
            f"on a critical hit its parts can fall in {count:,} combinations, and the limit is "
            f"{MOST_COMBINATIONS:,}; join parts of one type, or give a part as a plain number"
        )
    return Weapon(given, blow)
