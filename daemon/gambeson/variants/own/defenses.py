"""A creature's defenses under an own variant: those of the extended one, amended by formulas."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

from gambeson.formula.syntax import Term, names
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.derived import Entry, Figure, Tally
from gambeson.model.modifier import Modifier
from gambeson.rules.branches import Branches
from gambeson.rules.defenses import (
    AttackerValues,
    AttackKind,
    CriticalDefense,
    Defenses,
    HouseRules,
    NumberToHit,
    OwnReductions,
    Variant,
)
from gambeson.rules.hit import Hit
from gambeson.rules.protection import stopping_the_incorporeal
from gambeson.variants.own import remarks
from gambeson.variants.own.extra_modifiers import with_extra_modifiers
from gambeson.variants.own.figures import one_for_each_label
from gambeson.variants.own.hit_formula import HitFormula
from gambeson.variants.own.hit_rules import LABELS, HitRules
from gambeson.variants.own.scope import Scope
from gambeson.variants.standard import STANDARD_RULES

_WORN = ("armor", "shield")
ATTACK_LABELS = {
    "against": "Against attacks",
    "against_flat_footed": "Against attacks, flat-footed",
    "against_touch": "Against touch attacks",
    "against_maneuver": "Against maneuvers",
    "reduction": "Reduction",
    "converts": LABELS["converts"],
}


@dataclass(frozen=True, eq=False)
class Formulas:
    """The checked formulas of an own variant, each as the terms of its sum.

    Calling it works out a creature's defenses, so it serves as the variant's `work_out`.
    """

    base: Variant
    values: Mapping[str, list[Term]]
    labels: Mapping[str, str]
    attack: Mapping[str, list[Term]]
    """The formulas for attacks that give one number for a creature."""
    by_hit: tuple[HitFormula, ...]

    @cached_property
    def changes_damage(self) -> bool:
        return bool(self.by_hit or self.attack.keys() & LABELS.keys())

    @cached_property
    def facts_used(self) -> frozenset[str]:
        terms = (term for each in (*self.values.values(), *self.attack.values()) for term in each)
        used = [names(term.node) for term in terms]
        return frozenset().union(*used, *(each.of_the_target for each in self.by_hit))

    @cached_property
    def _text(self) -> str:
        return repr(self)

    def __eq__(self, other: object) -> bool:
        """Compares the texts, which is quick and also holds for the copy that a worker gets."""
        return isinstance(other, Formulas) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __call__(self, variant: Variant, creature: Creature, options: Any) -> "OwnDefenses":
        # Every other variant counts the extra modifiers by itself.
        is_on_the_sheet = self.base.name == STANDARD_RULES.name
        counted = with_extra_modifiers(creature) if is_on_the_sheet else creature
        base = self.base.work_out(self.base, counted, options)
        return OwnDefenses(variant, self, creature, base, options)


class OwnDefenses(Defenses):
    """Answers from its own formulas where it has them, and else asks the extended variant."""

    def __init__(
        self, variant: Variant, formulas: Formulas, creature: Creature, base: Defenses, options: Any
    ) -> None:
        scope = Scope(variant, base)
        for key, terms in formulas.values.items():
            scope.values[key] = scope.entry(key, formulas.labels[key], terms)
        own = {key: scope.values[key] for key in formulas.values}
        self._options = options
        self._added = [key for key in own if key not in base.values]
        self._built_in: frozenset[str] = (
            base._built_in if isinstance(base, OwnDefenses) else frozenset(base.values)
        )
        self._replaced = self._built_in.intersection(own)
        self._base = base.with_entries(own)
        self._attack = {
            key: scope.value_named(terms) or scope.entry(f"attack_{key}", ATTACK_LABELS[key], terms)
            for key, terms in formulas.attack.items()
        }
        added = [own[key] for key in self._added]
        explained = (*self._base.entries, *added, *self._attack.values())
        values = self._base.values | {each.key: each.value for each in added}
        entries = list({each.key: each for each in explained}.values())
        super().__init__(variant, creature, entries, values=values)

        self._hit_rules: HitRules = base._hit_rules if isinstance(base, OwnDefenses) else HitRules()
        if formulas.by_hit or self._hit_rules.formulas:
            self._add_hit_rules(formulas, scope, own)
        self.notes = list(dict.fromkeys([*base.notes, *self._remarks(formulas, base)]))

    def _add_hit_rules(self, formulas: Formulas, scope: Scope, own: Mapping[str, Entry]) -> None:
        """The inherited ones are put into words anew, together with this variant's."""
        keys = {*formulas.attack, *(each.key for each in formulas.by_hit)}
        bound = list(map(scope.bound, formulas.by_hit))
        self._hit_rules = self._hit_rules.amended(bound, keys, own)
        self.sees_the_hit = bool(self._hit_rules.formulas)
        to_hit = self.against("weapon", flat_footed=False).value
        self.entries = [each for each in self.entries if not each.varies]
        self.entries += self._hit_rules.entries(to_hit)

    def _remarks(self, formulas: Formulas, base: Defenses) -> Iterator[str]:
        if self.creature.family == "d20":
            return remarks.on_being_flat_footed(self, base)
        changes_damage = formulas.changes_damage
        return remarks.for_ose(self.creature, formulas.facts_used, changes_damage=changes_damage)

    def with_entries(self, entries: Mapping[str, Entry]) -> Self:
        changed = super().with_entries(entries)
        changed._base = self._base.with_entries(entries)
        changed._attack = {key: entries.get(old.key, old) for key, old in self._attack.items()}
        return changed

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        weapon_key = "against_flat_footed" if flat_footed else "against"
        key = weapon_key if kind == "weapon" else f"against_{kind}"
        if not (entry := self._attack.get(key)):
            return self._base.against(kind, flat_footed=flat_footed)
        label = entry.label if entry.key in self.values else "defense"
        if kind == "weapon" or not flat_footed:
            return NumberToHit(label, entry.number)
        # No formula gives this number, so it loses as much as the nearest one that is known.
        nearest = partial(self._base.against, kind)
        if kind == "touch":
            nearest = partial(self.against, "weapon")
        ready, caught = nearest(flat_footed=False).value, nearest(flat_footed=True).value
        return NumberToHit(f"flat-footed {label}", entry.number - max(0, ready - caught))

    def lost_to_brilliant_energy(self) -> float:
        """Finds out by giving the formulas the creature without its armor and shield."""
        if not self._base.lost_to_brilliant_energy():
            return 0
        return self.card().normal - self._against_when_wearing([])

    def kept_against_an_incorporeal_touch(self) -> float:
        """Finds out by giving the formulas the creature with only force and ghost touch gear."""
        inherited = self._base.kept_against_an_incorporeal_touch()
        # Such an `against` may leave armor out altogether, and touch attacks do not meet it.
        if not inherited or ("against" in self._attack and "against_touch" not in self._attack):
            return inherited
        gear = [piece for each in _WORN for piece in stopping_the_incorporeal(self.creature, each)]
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

    def values_of_attacker(self, attacker: Creature) -> AttackerValues:
        """Where a formula replaces such a value, it is worked out for the attacker as well."""
        inherited = self._base.values_of_attacker(attacker)
        if self._hit_rules.reads_the_attacker:
            level, bonus = math.floor(attacker.level), math.floor(attacker.base_attack_bonus)
            inherited = inherited._replace(level=level, base_attack_bonus=bonus)
        keys = self._replaced.intersection(AttackerValues._fields)
        if not keys or not self.variant.fits(attacker.family):
            return inherited
        values = self.variant.work_out(self.variant, attacker, self._options).values
        return inherited._replace(**{key: values[key] for key in keys})

    def critical_defense(self, attack: Attack) -> CriticalDefense | None:
        return self._base.critical_defense(attack)

    @property
    def fortification(self) -> int:
        return self._base.fortification

    def physical_reduction(self, hit: Hit) -> Tally:
        inherited, own = self._base.physical_reduction(hit), self._attack.get("reduction")
        return Tally().plus(own.label, max(0, own.number)) + inherited if own else inherited

    def branches(self, hit: Hit, attacker: AttackerValues, *, with_reasons: bool) -> Branches:
        return self._hit_rules.branches(self.target_kind, hit, attacker, with_reasons)

    @property
    def reduces_criticals_alike(self) -> bool:
        return self._base.reduces_criticals_alike

    @property
    def house_rules(self) -> HouseRules:
        inherited, own = self._base.house_rules, self._attack.get("converts")
        return inherited._replace(converts=max(0, math.floor(own.number))) if own else inherited

    def is_armor_bypassed(self, hit: Hit) -> bool:
        own = self._attack.get("reduction")
        if not self._base.is_armor_bypassed(hit) or (own and own.number > 0):
            return False
        branches = self.branches(hit, AttackerValues(), with_reasons=False)
        return not any(effects[0].reduction for each in branches for effects in each.by_sum)

    def resistance(self, energy: str, hit: Hit) -> float:
        return self._base.resistance(energy, hit)

    def own_reductions(self) -> OwnReductions:
        return self._base.own_reductions()

    def reduction_in_words(self) -> list[str]:
        varying = (x for x in self.entries if x.varies and x.value not in ("0", "all"))
        return [*(f"{each.label} {each.value}" for each in varying), *self._fixed_reductions()]

    def _fixed_reductions(self) -> list[str]:
        base, own = self._base, (self._attack.get(key) for key in ("reduction", "converts"))
        words = [f"{each.label} {each.number:g}" for each in own if each and each.number > 0]
        if isinstance(base, OwnDefenses):
            return words + base._fixed_reductions()
        return words + base.reduction_in_words()

    def figures(self) -> list[Figure]:
        varying = [Figure(x.label, str(x.value)) for x in self.entries if x.varies]
        # A value such as `dr` that only feeds a varying figure of its own name would repeat it.
        repeated = {
            name
            for bound in self._hit_rules.formulas
            for name, label in zip(bound.formula.of_the_target, bound.labels, strict=True)
            if label == LABELS[bound.formula.key]
        }
        # The rule comes early, as the strip drops what it has no room for.
        main, *others = self._fixed_figures(repeated)
        return one_for_each_label([main, *varying, *others])

    def _fixed_figures(self, left_out: set[str]) -> list[Figure]:
        """What an attack rolls against comes first, and the other new values come last."""
        base = self._base
        new = {x.key: x for x in self.entries if x.key in self._added and x.key not in left_out}
        new |= {entry.key: entry for entry in self._attack.values()}
        figures = {
            key: Figure(entry.label, f"{entry.number:g}")
            for key, entry in new.items()
            if key not in base.values
        }
        against = self._attack.get("against")
        first = [figures.pop(against.key)] if against and against.key in figures else []
        inherited = (
            base._fixed_figures(left_out) if isinstance(base, OwnDefenses) else base.figures()
        )
        return [*first, *inherited, *figures.values()]
