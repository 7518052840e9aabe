"""The formulas that see the hit, of a variant and of those that it extends, for one creature."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, Self

from gambeson.errors import VariantError
from gambeson.model.derived import Entry
from gambeson.rules.branches import Branches
from gambeson.rules.creature_types import TargetKind
from gambeson.rules.damage_parts import split_damage
from gambeson.rules.defenses import AttackerValues
from gambeson.rules.hit import Hit
from gambeson.variants.own.branching import Wording, branches_of
from gambeson.variants.own.hit_facts import DAMAGE_TYPES, HIT_FACTS, SeenHit
from gambeson.variants.own.hit_formula import BoundFormula, HitKey
from gambeson.variants.own.summary import summary

LABELS: dict[HitKey, str] = {
    "reduction": "DR",
    "share": "Damage taken",
    "converts": "Turns nonlethal",
}


class HitRules(NamedTuple):
    """One creature's formulas for the share, the reduction and the conversion of each hit."""

    formulas: tuple[BoundFormula, ...] = ()
    facts: tuple[str, ...] = ()
    """The facts of a hit that the formulas use."""

    def amended(
        self, own: list[BoundFormula], keys: Collection[str], entries: Mapping[str, Entry]
    ) -> Self:
        """Returns the rules of a variant that extends this one, and has these keys and values.

        A reduction comes on top of the inherited one, and any other formula replaces it.
        """
        kept = (
            x for x in self.formulas if x.formula.key not in keys or x.formula.key == "reduction"
        )
        formulas = (*(each.with_entries(entries) for each in kept), *own)
        facts = {name for each in formulas for name in each.formula.of_the_hit}
        return self._replace(formulas=formulas, facts=tuple(sorted(facts)))

    @property
    def reads_the_attacker(self) -> bool:
        return "attacker.level" in self.facts or "attacker.bab" in self.facts

    def branches(
        self, target: TargetKind, hit: Hit, attacker: AttackerValues, with_reasons: bool
    ) -> Branches:
        harmless = split_damage(target, hit.kind).harmless
        seen = SeenHit(hit, hit.counts_as - harmless, attacker)
        facts = [
            (name, int(HIT_FACTS[name].read(seen))) for name in self.facts if name in HIT_FACTS
        ]
        is_typed = len(facts) < len(self.facts)
        types = [x for x, kind in DAMAGE_TYPES.items() if is_typed and kind in seen.counts_as]
        attack, wording = hit.attack, None
        if with_reasons:
            is_rolled = attack.roll not in (None, 20) and not attack.verdict
            wording = Wording(is_rolled, attack.defense_modifier)
        return branches_of(self.formulas, tuple(facts), tuple(types), wording)

    def entries(self, to_hit: float) -> Iterator[Entry]:
        """Yields each rule in words."""
        for key, label in LABELS.items():
            if formulas := tuple(each for each in self.formulas if each.formula.key == key):
                try:
                    yield Entry(f"attack.{key}", label, summary(formulas, to_hit))
                except VariantError as error:  # It may well work for the hits that really come.
                    yield Entry(f"attack.{key}", label, "fails for some hits", note=str(error))
