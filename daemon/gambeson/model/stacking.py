"""Decides which of several modifiers to one number count, by the policy of a rule set."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from gambeson.model.derived import Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier


@dataclass(frozen=True, slots=True)
class Policy:
    group: Callable[[Modifier], Hashable | None]
    """Gives a modifier's group, in which only the highest bonus counts, or None if it stacks."""
    bonus_hides_penalties: bool = False
    """Whether a penalty is dropped if it follows a bonus of its group, as on the pf1 sheet."""


def by_type(*stacking: str) -> Callable[[Modifier], Hashable | None]:
    """Returns a `Policy.group` by which bonuses of one type do not stack, except these types."""
    return lambda modifier: None if modifier.type in stacking else modifier.type


STANDARD = Policy(by_type("untyped", "dodge", "racial", "circumstance"))
ALL_ADD = Policy(lambda _: None)
_UNNAMED_TYPES = frozenset({"untyped", "base", ""})


class Stack:
    """Modifiers to one number. Those that lose are kept, with the reason."""

    __slots__ = ("_best", "_policy", "counted", "ignored", "total")

    def __init__(self, policy: Policy, modifiers: Iterable[Modifier] = ()) -> None:
        self.counted: dict[Modifier, None] = {}
        """The modifiers that count, as an ordered set."""
        self.ignored: list[Ignored] = []
        self.total: float = 0
        self._policy = policy
        self._best: dict[Hashable, Modifier] = {}
        for modifier in modifiers:
            self.add(modifier)

    def add(self, modifier: Modifier) -> None:
        if modifier.void:
            self.ignore(modifier, modifier.void)
            return
        if not modifier.value:
            return
        group = self._policy.group(modifier)
        rival = self._best.get(group)
        is_bonus = modifier.value > 0
        if rival and (is_bonus or self._policy.bonus_hides_penalties):
            if modifier.value <= rival.value:
                verb = "is higher" if modifier.value < rival.value else "gives the same"
                self.ignore(modifier, f"{rival.source} {verb}")
                return
            self._best[group] = modifier
            if rival in self.counted:
                self._drop(rival, f"{modifier.source} is higher")
            else:  # `overwrite` has dropped the rival, but the pf1 sheet still subtracts it.
                modifier = replace(modifier, value=modifier.value - rival.value)
        elif is_bonus and group is not None:
            self._best[group] = modifier
        self.counted[modifier] = None
        self.total += modifier.value

    def overwrite(self, modifier: Modifier) -> None:
        """Makes the modifier's value the total, in place of all that has counted so far."""
        for earlier in list(self.counted):
            self._drop(earlier, f"{modifier.source} sets the total")
        self.counted[modifier] = None
        self.total = modifier.value

    def ignore(self, modifier: Modifier, reason: str) -> None:
        self.ignored.append(Ignored(modifier.source, tidy(modifier.value), reason))

    def tally(self) -> Tally:
        return Tally(lines_of(self.counted), self.ignored)

    def _drop(self, modifier: Modifier, reason: str) -> None:
        del self.counted[modifier]
        self.total -= modifier.value
        self.ignore(modifier, reason)


def lines_of(modifiers: Iterable[Modifier]) -> list[Line]:
    return [
        Line(each.source, tidy(each.value), None if each.type in _UNNAMED_TYPES else each.type)
        for each in modifiers
    ]
