"""AC as the sum of nine components, each of which stacks by itself, as in Newb20."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from gambeson.model.creature import Creature
from gambeson.model.derived import Line, Tally
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Policy, Stack
from gambeson.rules.defenses import BASE, Defenses, NumberToHit, Variant
from gambeson.rules.protection import not_below_zero, stopping_the_incorporeal

_LABELS = {
    "dex": "Dex", "armor": "Armor", "deflection": "Deflection", "shield": "Shield",
    "natural_armor": "Natural Armor", "dodge": "Dodge", "luck": "Luck", "size": "Size",
    "other": "Other",
}  # fmt: skip
_WORN = ("armor", "shield", "natural_armor")
_COMPONENT_OF_TYPE = {
    "deflection": "deflection", "dodge": "dodge", "haste": "dodge", "luck": "luck", "size": "size",
}  # fmt: skip


def _component(modifier: Modifier) -> str:
    if modifier.component == "general":
        return _COMPONENT_OF_TYPE.get(modifier.type, "other")
    return "natural_armor" if modifier.component == "natural" else modifier.component


def _group(modifier: Modifier) -> Hashable | None:
    """Of the bonuses in one group only the highest counts. A bonus with no group always adds."""
    if modifier.type == "circumstance":
        return ("circumstance", modifier.source)
    component = _component(modifier)
    if component in ("dodge", "luck") and modifier.type != "haste":
        return None
    if component == "natural_armor" and modifier.type == "base":
        return None
    return STANDARD.group(modifier)


_POLICY = Policy(_group)


@dataclass(frozen=True)
class ComponentsOptions:
    keep_penalties: bool = True
    """Whether a flat-footed creature keeps a negative Dex or Dodge component."""


class Components(Defenses):
    changes_only_ac = True

    def __init__(self, variant: Variant, creature: Creature, options: ComponentsOptions) -> None:
        components = _components(creature)
        self._totals = {key: tally.value for key, tally in components.items()}
        self._denied = creature.denied
        self._options = options
        sums = [
            self._sum(touch=False, flat_footed=False).entry("ac", "AC"),
            self._sum(touch=False, flat_footed=True).entry("flat_footed", "Flat-footed"),
        ]
        entries = [*sums, *(tally.entry(key, _LABELS[key]) for key, tally in components.items())]
        values = {entry.key: entry.value for entry in sums} | {"components": self._totals}
        super().__init__(variant, creature, entries, values=values)

    def _sum(self, *, touch: bool, flat_footed: bool) -> Tally:
        total = BASE
        for key, value in self._totals.items():
            if not value or (touch and key in _WORN):
                continue
            component = Tally([Line(_LABELS[key], value)])
            if key in ("dex", "dodge") and (flat_footed or self._denied):
                if value > 0:
                    reason = "flat-footed" if flat_footed else "the creature is denied"
                    component = component.lost(reason)
                elif not self._options.keep_penalties:
                    component = component.lost("by house rule, a penalty goes too")
            total += component
        return total.rounded_down()

    def lost_to_brilliant_energy(self) -> float:
        return self._totals["armor"] + self._totals["shield"]

    def kept_against_an_incorporeal_touch(self) -> float:
        worn = (stopping_the_incorporeal(self.creature, each) for each in ("armor", "shield"))
        return sum(max(0, Stack(_POLICY, each).total) for each in worn)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        label = "touch AC" if touch else "AC"
        label = f"flat-footed {label}" if flat_footed else label
        tally = self._sum(touch=touch, flat_footed=flat_footed)
        if any(each.value < 0 for each in tally.ignored):
            label += " (by house rule without its penalty)"
        # An own variant may have replaced the stored values, but there is none for touch AC.
        stored = self.values["flat_footed" if flat_footed else "ac"]
        return NumberToHit(label, tally.value if touch else stored)


def _components(creature: Creature) -> dict[str, Tally]:
    modifiers: dict[str, list[Modifier]] = defaultdict(list)
    for modifier in creature.modifiers:
        modifiers[_component(modifier)].append(modifier)
    tallies = {key: Stack(_POLICY, modifiers[key]).tally() for key in _LABELS}
    tallies["dex"] = creature.dex + tallies["dex"]
    return tallies | {key: not_below_zero(tallies[key], _LABELS[key]) for key in _WORN}


VARIANT = Variant(
    name="components",
    title="AC components",
    help="AC as nine parts, in each of which bonuses stack by themselves.",
    work_out=Components,
    columns={"ac": "AC", "flat_footed": "Flat"},
    options=ComponentsOptions,
    place=3,
)
