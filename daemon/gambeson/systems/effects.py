"""Foundry's active effects, and what their changes do to an actor's system data."""

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from gambeson.decoding import Shape, value_at

_PHASES = ("initial", "final")
_TYPES_BY_MODE = {1: "multiply", 2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}
# Each type has Foundry's default priority, and its arithmetic.
_TYPES: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "multiply": (10, operator.mul),
    "add": (20, operator.add),
    "subtract": (20, operator.sub),
    "downgrade": (30, min),
    "upgrade": (40, max),
    "override": (50, lambda _, new: new),
}
# Foundry also passes over a change that it cannot apply.
_UNUSABLE = (TypeError, ValueError, KeyError, AttributeError, OverflowError)


class Effect(Shape):
    statuses: list[str | None] | None = None
    disabled: bool | None = None
    transfer: bool | None = None
    changes: list[Any] | None = None
    system: Any = None
    duration: Any = None
    origin: Any = None

    @property
    def is_active(self) -> bool:
        """Foundry 14 keeps an effect that has run out, and marks it as expired."""
        return not self.disabled and value_at(self.duration, "expired") is not True

    @property
    def stored_changes(self) -> list[Any]:
        """Foundry 14 keeps an effect's changes in its `system`."""
        moved = value_at(self.system, "changes")
        return moved if isinstance(moved, list) and moved else self.changes or []


class Change(Shape):
    path: str
    """The dotted path of the field, below the actor's `system`."""
    type: str
    value: Any
    order: tuple[int, float]

    @property
    def is_a_number(self) -> bool:
        with suppress(*_UNUSABLE):
            return math.isfinite(float(self.value))
        return False


def changes_of(effect: Effect) -> list[Change]:
    """Returns the changes to system data that Foundry applies without a module's help."""
    changes = []
    for stored in effect.stored_changes:
        with suppress(*_UNUSABLE):
            root, _, path = stored["key"].partition(".")
            kind = stored.get("type") or _TYPES_BY_MODE[stored["mode"]]
            usual, own = _TYPES[kind][0], stored.get("priority")
            phase = _PHASES.index(stored.get("phase") or "initial")
            order = (phase, usual if own is None else float(own))
            if root in ("system", "data"):
                changes.append(Change(path, kind, stored["value"], order))
    return changes


def apply_effects(effects: Iterable[Effect], data: dict[str, Any]) -> None:
    """Changes `data` in Foundry's order, which goes by phase and priority and not by effect."""
    changes = (change for effect in effects for change in changes_of(effect))
    for change in sorted(changes, key=operator.attrgetter("order")):
        with suppress(*_UNUSABLE):
            parents, _, key = change.path.rpartition(".")
            holder = value_at(data, parents) if parents else data
            is_text = isinstance(holder[key], str)
            if is_text or change.is_a_number:
                new = str(change.value) if is_text else float(change.value)
                holder[key] = _TYPES[change.type][1](holder[key], new)
