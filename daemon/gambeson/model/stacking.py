"""Which of several modifiers count. One mechanism; each rule set brings a policy."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from gambeson.model.derived import Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier


@dataclass(frozen=True, slots=True)
class Policy:
    group: Callable[[Modifier], Hashable | None]
    """Of the bonuses in one group only the highest counts. None: it always adds."""
    bonus_hides_penalties: bool = False
    """The pf1 sheet drops a typed penalty that comes after a bonus of its type."""


def by_type(*adding: str) -> Callable[[Modifier], Hashable | None]:
    """Bonuses of one type do not stack, except for these types."""
    always = frozenset(adding)
    return lambda modifier: None if modifier.type in always else modifier.type


STANDARD = Policy(by_type("untyped", "dodge", "racial", "circumstance"))


class Stack:
    """Modifiers to one number. Those that lose are kept, with the reason."""

    __slots__ = ("_best", "_policy", "counted", "ignored", "total")

    def __init__(self, policy: Policy, modifiers: Iterable[Modifier] = ()) -> None:
        self.counted: dict[Modifier, None] = {}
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
            else:  # The rival was overwritten, but the sheet still subtracts it.
                modifier = replace(modifier, value=modifier.value - rival.value)
        elif is_bonus and group is not None:
            self._best[group] = modifier
        self.counted[modifier] = None
        self.total += modifier.value

    def overwrite(self, modifier: Modifier) -> None:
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
        Line(each.source, tidy(each.value), None if each.type in _PLAIN else each.type)
        for each in modifiers
    ]


_PLAIN = frozenset({"untyped", "base", ""})
