"""A creature's defenses under an own variant: those of the extended one, amended by formulas."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from gambeson.errors import FormulaError, VariantError
from gambeson.formula.exact import Exact, exact, exact_value
from gambeson.formula.syntax import Name, Number, Term
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.derived import Entry, Figure, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.rules.defenses import (
    AttackKind,
    CriticalDefense,
    Defenses,
    Limits,
    NumberToHit,
    OwnReductions,
    Variant,
)
from gambeson.rules.hit import Hit
from gambeson.rules.protection import stopping_the_incorporeal
from gambeson.variants.own.extra_modifiers import with_extra_modifiers
from gambeson.variants.own.facts import FACTS
from gambeson.variants.standard import STANDARD_RULES

_WORN = ("armor", "shield")
ATTACK_LABELS = {
    "against": "Against attacks",
    "against_flat_footed": "Against attacks, flat-footed",
    "against_touch": "Against touch attacks",
    "against_maneuver": "Against maneuvers",
    "reduction": "Reduction",
    "converts": "Turns nonlethal",
}


@dataclass(frozen=True, eq=False)
class Recipe:
    """An own variant whose formulas have been checked. Each is kept as the terms of its sum."""

    base: Variant
    values: Mapping[str, list[Term]]
    labels: Mapping[str, str]
    attack: Mapping[str, list[Term]]

    @cached_property
    def _text(self) -> str:
        return repr(self)

    def __eq__(self, other: object) -> bool:
        """By its text, which is quick, and the same for the copy that a worker gets."""
        return isinstance(other, Recipe) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __call__(self, variant: Variant, creature: Creature, options: Any) -> "OwnDefenses":
        # Every other variant counts the extra modifiers by itself.
        is_on_the_sheet = self.base.name == STANDARD_RULES.name
        counted = with_extra_modifiers(creature) if is_on_the_sheet else creature
        base = self.base.work_out(self.base, counted, options)
        return OwnDefenses(variant, self, creature, base, options)


class _Scope:
    """The names that a formula can use, each worked out once."""

    def __init__(self, variant: Variant, base: Defenses) -> None:
        self._variant = variant
        self._creature = base.creature
        self._known = {f"base.{e.key}": Tally(e.lines, e.ignored) for e in base.entries}
        self.values = {entry.key: entry for entry in base.entries if entry.key in base.values}

    def entry(self, key: str, label: str, terms: list[Term]) -> Entry:
        try:
            return self._sum(terms).entry(key, label)
        except FormulaError as error:
            raise VariantError(
                f"{key} of the variant {self._variant.name} cannot be worked out, because {error}"
            ) from None

    def _sum(self, terms: list[Term]) -> Tally:
        """Adds the terms exactly, and rounds only their sum down."""
        tally = Tally()
        total: Exact = 0
        for term in terms:
            if isinstance(term.node, Name):
                named = self._tally(term.node.name)
                total += term.sign * exact(named.value)
                lines = [replace(each, value=each.value * term.sign) for each in named.lines]
                tally += Tally(lines, named.ignored)
            else:
                total += term.sign * exact_value(term.node, lambda name: self._tally(name).value)
                # A line has six decimals. Each makes up the total so far, so that they add up.
                label = "Base" if isinstance(term.node, Number) else term.text
                tally = tally.plus(label, tidy(tidy(float(total)) - tally.value))
        return tally.plus("Rounded down", math.floor(total) - tally.value)

    def _tally(self, name: str) -> Tally:
        if fact := FACTS[self._creature.family].get(name):
            if name not in self._known:
                self._known[name] = fact(self._creature)
        elif entry := self.values.get(name):
            return Tally([Line(entry.label, entry.number)])
        return self._known[name]


class OwnDefenses(Defenses):
    def __init__(
        self, variant: Variant, recipe: Recipe, creature: Creature, base: Defenses, options: Any
    ) -> None:
        scope = _Scope(variant, base)
        for key, terms in recipe.values.items():
            scope.values[key] = scope.entry(key, recipe.labels[key], terms)
        own = {key: scope.values[key] for key in recipe.values}
        self._options = options
        self._last_attacker: Defenses | None = None
        self._added = [key for key in own if key not in base.values]
        self._built_in: frozenset[str] = (
            base._built_in if isinstance(base, OwnDefenses) else frozenset(base.values)
        )
        self._replaced = own.keys() & self._built_in
        self._base = base.with_entries(own)
        self._attack = {
            key: _value_named(terms, scope)
            or scope.entry(f"attack_{key}", ATTACK_LABELS[key], terms)
            for key, terms in recipe.attack.items()
        }
        added = [own[key] for key in self._added]
        explained = {
            each.key: each for each in (*self._base.entries, *added, *self._attack.values())
        }
        values = self._base.values | {each.key: each.value for each in added}
        entries = list(explained.values())
        super().__init__(variant, creature, entries, notes=base.notes, values=values)

    def with_entries(self, entries: Mapping[str, Entry]) -> Self:
        changed = super().with_entries(entries)
        changed._base = self._base.with_entries(entries)
        changed._attack = {key: entries.get(old.key, old) for key, old in self._attack.items()}
        return changed

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        key = "against" + (f"_{kind}" if kind != "weapon" else "_flat_footed" * flat_footed)
        if not (entry := self._attack.get(key)):
            return self._base.against(kind, flat_footed=flat_footed)
        label = entry.label if entry.key in self.values else "defense"
        if kind == "weapon" or not flat_footed:
            return NumberToHit(label, entry.number)
        # No formula gives this number, so it loses what flat-footed loses elsewhere.
        like, of = ("weapon", self) if kind == "touch" else (kind, self._base)
        ready, caught = (of.against(like, flat_footed=each).value for each in (False, True))  # type: ignore[arg-type]
        return NumberToHit(f"flat-footed {label}", entry.number - max(0, ready - caught))

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        return self.against("touch" if touch else "weapon", flat_footed=flat_footed)

    def lost_to_brilliant_energy(self) -> float:
        """The formulas tell, when they are given the creature without its armor and shield."""
        if not self._base.lost_to_brilliant_energy():
            return 0
        return self.card().normal - self._against_when_wearing([])

    def kept_against_an_incorporeal_touch(self) -> float:
        """The formulas tell, when they are given the creature with only that gear."""
        if not self._base.kept_against_an_incorporeal_touch():
            return 0
        gear = [x for each in _WORN for x in stopping_the_incorporeal(self.creature, each)]
        return self._against_when_wearing(gear) - self._against_when_wearing([])

    def _against_when_wearing(self, gear: list[Modifier]) -> float:
        """Returns what a weapon rolls against, were this all of the creature's armor and shield."""
        creature = self.creature
        others = [each for each in creature.modifiers if each.component not in _WORN]
        dressed = replace(creature, modifiers=others + gear)
        lost = STANDARD_RULES.defenses(creature, None).lost_to_brilliant_energy()
        kept = STANDARD_RULES.defenses(dressed, None).kept_against_an_incorporeal_touch()
        ac = creature.standard["ac"].plus("Armor", kept - lost)
        dressed.standard = {**creature.standard, "ac": ac}
        return self.variant.work_out(self.variant, dressed, self._options).card().normal

    def bonus_of(self, attacker: Creature) -> float:
        own = self._value_of(attacker, "attack_bonus")
        return self._base.bonus_of(attacker) if own is None else own

    def critical_defense(
        self, attack: Attack, attacker: Creature | None, roll: int
    ) -> CriticalDefense | None:
        check = self._base.critical_defense(attack, attacker, roll)
        given = (attack.base_attack_bonus, attack.critical_feats, attack.critical_dc_modifier)
        is_given = any(each is not None for each in given)
        own = (
            self._value_of(attacker, "critical_dc_modifier") if attacker and not is_given else None
        )
        if check is None or own is None:
            return check
        die, *others = (term for term in check.dc if term.source != "attacker")
        return check._replace(dc=(die, die._replace(source="attacker", amount=own), *others))

    def _value_of(self, attacker: Creature, key: str) -> float | None:
        """A replaced value that counts when a creature attacks."""
        if key not in self._replaced or not self.variant.fits(attacker.family):
            return None
        # Each of its attacks asks, and again for each roll that threatens.
        if not (last := self._last_attacker) or last.creature is not attacker:
            last = self._last_attacker = self.variant.work_out(
                self.variant, attacker, self._options
            )
        value: float = last.values[key]
        return value

    @property
    def fortification(self) -> int:
        return self._base.fortification

    def physical_reduction(self, hit: Hit) -> Tally:
        inherited, own = self._base.physical_reduction(hit), self._attack.get("reduction")
        return Tally().plus(own.label, max(0, own.number)) + inherited if own else inherited

    @property
    def limits(self) -> Limits:
        limits, own = self._base.limits, self._attack.get("converts")
        return limits._replace(converts=max(0, math.floor(own.number))) if own else limits

    def is_armor_bypassed(self, hit: Hit) -> bool:
        own = self._attack.get("reduction")
        return self._base.is_armor_bypassed(hit) and not (own and own.number > 0)

    def resistance(self, energy: str, hit: Hit) -> float:
        return self._base.resistance(energy, hit)

    def own_reductions(self) -> OwnReductions:
        return self._base.own_reductions()

    def reduction_in_words(self) -> list[str]:
        own = (self._attack.get(key) for key in ("reduction", "converts"))
        words = [f"{each.label} {each.number:g}" for each in own if each and each.number > 0]
        return words + self._base.reduction_in_words()

    def figures(self) -> list[Figure]:
        """What an attack rolls against comes first."""
        own = {each.key: each for each in self.entries if each.key in self._added}
        own |= {
            each.key: each for each in self._attack.values() if each.key not in self._base.values
        }
        main = own.pop(self._attack["against"].key, None) if "against" in self._attack else None
        first, last = (
            [Figure(e.label, f"{e.number:g}") for e in some if e] for some in ([main], own.values())
        )
        return first + self._base.figures() + last


def _value_named(terms: list[Term], scope: _Scope) -> Entry | None:
    """The value itself, where the formula is nothing but its name."""
    first = terms[0]
    if len(terms) == 1 and first.sign > 0 and isinstance(first.node, Name):
        return scope.values.get(first.node.name)
    return None
