"""DR, resistances, immunities, vulnerabilities and hardness, from pf1's lists and free text."""

import re
from typing import Any

from gambeson.decoding import number
from gambeson.model.creature import DamageReduction
from gambeson.model.terms import as_term
from gambeson.systems.budget import PART
from gambeson.systems.pf1.defenses.typed_text import Kind, read_text
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.shapes import Reductions

_REMEDIES: dict[Kind, str] = {
    "DR": 'write it like "5/magic" or "10/-" under Damage Reduction',
    "resistance": 'write it like "fire 10" under Energy Resistance',
    "immunity": "tick the damage type under Damage Immunities, if it always applies",
    "vulnerability": "tick the damage type under Damage Vulnerabilities, if it always applies",
    "hardness": "enter it as a plain number",
}
_HARDNESS_FEATURE = re.compile(r"(?i)(?:special quality: )?(hardness(?: ?[0-9]+)?)(?: ?\(.*)?")
_LONGEST_QUOTE = 80


class Listed:
    """All that the sheet's defense fields say, whichever of them it was typed into."""

    def __init__(self, actor: Actor, warnings: list[str]) -> None:
        self._amounts: list[tuple[Kind, DamageReduction]] = []
        self._names: list[tuple[Kind, str]] = []
        self._unread: list[tuple[Kind, str]] = []
        self._budget = actor.budget
        traits = actor.traits
        self._add(traits.dr, "DR")
        self._add(traits.eres, "resistance")
        self._add([traits.di, traits.ci], "immunity")
        self._add(traits.dv, "vulnerability")
        self._add(traits.hardness, "hardness")
        names = (item.true_name for item in actor.named("hardness") if item.stored.type == "feat")
        features = [found[1] for name in names if (found := _HARDNESS_FEATURE.fullmatch(name))]
        if features and not self.hardness:
            self._add(features, "hardness")
            if not self.hardness:
                warnings.append(
                    "It has a Hardness feature but no amount, so no hardness comes off its damage. "
                    'Add the amount to the name of that feature, as in "Hardness 10"'
                )
        if self._unread:
            warnings += self._warnings()

    @property
    def other_dr(self) -> list[DamageReduction]:
        """Each entry once, highest first."""
        unique = {
            (entry.amount, frozenset(map(frozenset, entry.bypass))): entry
            for entry in reversed(self._entries("DR"))
        }
        return sorted(unique.values(), key=lambda entry: (-entry.amount, entry.bypass))

    @property
    def resistances(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for entry in sorted(self._entries("resistance"), key=lambda e: (-e.amount, e.bypass)):
            for kind in (kind for kinds in entry.bypass for kind in kinds):
                found.setdefault(kind, entry.amount)
        return found

    @property
    def hardness(self) -> float:
        return max((entry.amount for entry in self._entries("hardness")), default=0)

    def names(self, kind: Kind) -> set[str]:
        """The immunities or the vulnerabilities, be they damage types or not."""
        return {name for each, name in self._names if each == kind}

    def _entries(self, kind: Kind) -> list[DamageReduction]:
        return [entry for each, entry in self._amounts if each == kind and entry.amount > 0]

    def _add(self, stored: Any, kind: Kind) -> None:
        if not stored:
            return
        if isinstance(stored, list):
            for each in stored:
                self._add(each, kind)
        elif isinstance(stored, dict):
            self._add([stored.get("value"), stored.get("custom")], kind)
        elif isinstance(stored, Reductions):
            self._budget.spend(PART * len(stored.value or ()))
            for entry in filter(None, stored.value or ()):
                types = [as_term(each) for each in entry.types or () if each and each != "-"]
                needs_all = entry.operator is False and types
                bypass = (tuple(types),) if needs_all else tuple((each,) for each in types)
                self._amounts.append((kind, DamageReduction(number(entry.amount), bypass)))
            self._add(stored.custom, kind)
        else:
            text = f"{stored:g}" if type(stored) is float else str(stored)
            self._budget.spend(len(text))
            typed = read_text(text, kind)
            self._amounts += typed.amounts
            self._names += typed.names
            self._unread += typed.unread

    def _warnings(self) -> list[str]:
        warnings = []
        for kind, remedy in _REMEDIES.items():
            text = "; ".join(dict.fromkeys(text for each, text in self._unread if each == kind))
            if text:
                quote = text[:_LONGEST_QUOTE] + "..." * (len(text) > _LONGEST_QUOTE)
                warnings.append(
                    f'The {kind} "{quote}" is unclear, so it does not count. '
                    f"On the Attributes tab of the sheet, {remedy}"
                )
        return warnings
