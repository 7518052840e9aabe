"""Notes for the GM on what an own variant does that its numbers do not show."""

from collections.abc import Iterator, Set

from gambeson.model.creature import Creature
from gambeson.rules.defenses import Defenses

BY_HAND_IN_OSE = "ose's own cards do not apply this rule to damage, so do that by hand"

_ONLY_WORN = frozenset({"armor", "armor_base", "armor_weight", "shield", "natural"})


def for_ose(creature: Creature, facts_used: Set[str], *, changes_damage: bool) -> Iterator[str]:
    if changes_damage:
        yield BY_HAND_IN_OSE
    if not creature.is_pc and facts_used & _ONLY_WORN and not facts_used & {"total_armor", "is_pc"}:
        yield "In a formula, a monster's armor is 0. total_armor comes from its AC"


def on_being_flat_footed(defenses: Defenses, base: Defenses) -> Iterator[str]:
    """A rule that lowers the number to hit easily leaves the flat-footed one as it was."""
    if _is_safer_flat_footed(defenses) and not _is_safer_flat_footed(base):
        yield (
            f"Under {defenses.variant.title} it is harder to hit when flat-footed. If that is not "
            "meant, give the variant a formula for the flat-footed number too"
        )


def _is_safer_flat_footed(defenses: Defenses) -> bool:
    ready, caught = (defenses.against("weapon", flat_footed=each).value for each in (False, True))
    return caught > ready
