"""Reads DR, resistances, immunities, vulnerabilities and hardness from lists and free text."""

import re
from collections import defaultdict
from itertools import chain
from typing import Any

from gambeson.decoding import number
from gambeson.model.creature import DamageReduction
from gambeson.model.terms import as_term
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.pf1.defenses.typed_text import Kind, read_text
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import Reductions, StoredReduction

_REMEDIES: dict[Kind, str] = {
    "DR": 'write it like "5/magic" or "10/-" under Damage Reduction',
    "resistance": 'write it like "fire 10" under Energy Resistance',
    "immunity": "tick the damage type under Damage Immunities, if it always applies",
    "vulnerability": "tick the damage type under Damage Vulnerabilities, if it always applies",
    "hardness": "enter it as a plain number",
}
_HARDNESS_FEATURE = re.compile(r"(?i)(?:special quality: )?(hardness(?: ?[0-9]+)?)(?: ?\(.*)?")
_LONGEST_QUOTE = 80


class DefenseFields:
    """All that the sheet's defense fields say, whichever of them it was typed into."""

    def __init__(self, actor: Actor, warnings: list[str]) -> None:
        self.names: dict[Kind, set[str]] = defaultdict(set)
        """The immunities and the vulnerabilities, be they damage types or not."""
        self._amounts: dict[Kind, list[DamageReduction]] = defaultdict(list)
        self._unread: dict[Kind, list[str]] = defaultdict(list)
        self._budget = actor.budget
        traits = actor.traits
        self._add(traits.dr, "DR")
        self._add(traits.eres, "resistance")
        self._add([traits.di, traits.ci], "immunity")
        self._add(traits.dv, "vulnerability")
        self._add(traits.hardness, "hardness")
        if (items := actor.items_named("hardness")) and not self.hardness():
            self._add_hardness_features(items, warnings)
        if self._unread:
            warnings += [self._warning(kind) for kind in _REMEDIES if kind in self._unread]

    def damage_reductions(self) -> list[DamageReduction]:
        """Returns each DR once, the highest first."""
        unique: dict[object, DamageReduction] = {}
        for entry in self._amounts["DR"]:
            unique.setdefault((entry.amount, frozenset(map(frozenset, entry.bypass))), entry)
        return sorted(unique.values(), key=_highest_first)

    def resistances(self) -> dict[str, float]:
        """Returns the highest resistance to each damage type."""
        amounts: dict[str, float] = {}
        for entry in sorted(self._amounts["resistance"], key=_highest_first):
            for damage_type in chain(*entry.bypass):
                amounts.setdefault(damage_type, entry.amount)
        return amounts

    def hardness(self) -> float:
        return max([entry.amount for entry in self._amounts["hardness"]], default=0)

    def _add(self, stored: Any, kind: Kind) -> None:
        """Adds a field in any of pf1's forms: a list, `{value, custom}`, text or a number."""
        if not stored:
            return
        if isinstance(stored, list):
            for each in stored:
                self._add(each, kind)
        elif isinstance(stored, dict):
            self._add([stored.get("value"), stored.get("custom")], kind)
        elif type(stored) is Reductions:
            self._budget.spend(ENTRY_STEPS * len(stored.value or ()))
            for entry in stored.value or ():
                if entry and number(entry.amount) > 0:
                    self._amounts[kind].append(_from_entry(entry))
            self._add(stored.custom, kind)
        else:
            self._add_text(f"{stored:g}" if type(stored) is float else str(stored), kind)

    def _add_text(self, text: str, field: Kind) -> None:
        self._budget.spend(len(text))
        parsed = read_text(text, field)
        for kind, entry in parsed.amounts:
            if entry.amount > 0:
                self._amounts[kind].append(entry)
        for kind, name in parsed.names:
            self.names[kind].add(name)
        for kind, piece in parsed.unread:
            self._unread[kind].append(piece)

    def _add_hardness_features(self, items: list[Item], warnings: list[str]) -> None:
        names = (item.true_name for item in items if item.stored.type == "feat")
        features = [match[1] for match in map(_HARDNESS_FEATURE.fullmatch, names) if match]
        self._add(features, "hardness")
        if features and not self.hardness():
            warnings.append(
                "It has a Hardness feature but no amount, so no hardness comes off its damage. "
                'Add the amount to the name of that feature, as in "Hardness 10"'
            )

    def _warning(self, kind: Kind) -> str:
        text = "; ".join(dict.fromkeys(self._unread[kind]))
        quote = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
        return (
            f'The {kind} "{quote}" is unclear, so it does not count. '
            f"On the Attributes tab of the sheet, {_REMEDIES[kind]}"
        )


def _from_entry(entry: StoredReduction) -> DamageReduction:
    types = [as_term(each) for each in entry.types or () if each and each != "-"]
    needs_all = entry.operator is False and types
    bypass = (tuple(types),) if needs_all else tuple((each,) for each in types)
    return DamageReduction(number(entry.amount), bypass)


def _highest_first(entry: DamageReduction) -> tuple[object, ...]:
    return -entry.amount, entry.bypass
