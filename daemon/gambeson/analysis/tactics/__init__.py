"""The table of tactics, and the routines that they give a creature to choose from.

A tactic is a function that yields what it can make of one routine. The odds then decide which
routine is best against each target, so no tactic has to know when it pays.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from gambeson.analysis.routines import Routine, plain_routines
from gambeson.analysis.tactics import extra_attacks, extra_damage, hands
from gambeson.errors import ActorError
from gambeson.model.combat_stats import CombatStats
from gambeson.model.tactics import Feat

MOST_ATTACKS_TO_WEIGH = 20_000


class Tactic(NamedTuple):
    feat: Feat | None
    """The feat that it needs, which is also its name. With None, anyone can use it."""
    apply: Callable[[Routine, CombatStats], Iterable[Routine]]


TACTICS = (
    Tactic("Vital Strike", partial(extra_damage.vital_strike, times=2)),
    Tactic("Improved Vital Strike", partial(extra_damage.vital_strike, times=3)),
    Tactic("Greater Vital Strike", partial(extra_damage.vital_strike, times=4)),
    Tactic("Two-Weapon Fighting", hands.two_weapons),
    Tactic(None, hands.weapon_and_natural_attacks),
    Tactic("Rapid Shot", extra_attacks.rapid_shot),
    Tactic("Haste", extra_attacks.haste),
    Tactic("Power Attack", extra_damage.power_attack),
    Tactic("Piranha Strike", extra_damage.piranha_strike),
    Tactic("Deadly Aim", extra_damage.deadly_aim),
    Tactic("Sneak Attack", extra_damage.sneak_attack),
    Tactic("Manyshot", extra_attacks.manyshot),
    Tactic("Clustered Shots", extra_damage.clustered_shots),
    Tactic("Rend", extra_attacks.rend),
    Tactic("Two-Weapon Rend", extra_attacks.two_weapon_rend),
)
"""Each tactic builds on those above it, so those that choose the attacks come first."""


def routines_of(stats: CombatStats) -> list[Routine]:
    """Returns every routine that the creature's feats allow, the plainer ones first."""
    routines = plain_routines(stats)
    attacks = sum(len(routine.attacks) for routine in routines)
    for feat, apply in TACTICS:
        if feat and feat not in stats.training.feats:
            continue
        for new in (each for routine in tuple(routines) for each in apply(routine, stats)):
            routines.append(new._replace(tactics=(*new.tactics, feat)) if feat else new)
            if (attacks := attacks + len(new.attacks)) > MOST_ATTACKS_TO_WEIGH:
                raise ActorError(
                    f"its weapons and feats give more than {MOST_ATTACKS_TO_WEIGH:,} attacks to "
                    "choose from; unequip the weapons that it does not use"
                )
    return routines


def tactics_of(stats: CombatStats) -> list[str]:
    """Returns the names of the tactics that the creature can use with any of its attacks."""
    used = {name for routine in routines_of(stats) for name in routine.tactics}
    return [tactic.feat for tactic in TACTICS if tactic.feat and tactic.feat in used]
