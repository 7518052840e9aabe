"""The running totals of one actor's sheet, with the quirks of each version of pf1."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from msgspec import Struct

from gambeson.decoding import number_in, optional
from gambeson.model.derived import Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Policy, Stack, by_type
from gambeson.model.world import FoundryTotals
from gambeson.systems.pf1.sheet import load
from gambeson.systems.pf1.sheet.classes import classes_of
from gambeson.systems.pf1.stored import tables
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import ArmorClass, ArmorClasses
from gambeson.systems.pf1.stored.tables import ABILITIES, AGE_MODIFIERS, V10, Version

_POLICY = Policy(STANDARD.group, bonus_hides_penalties=True)
_POLICY_BEFORE_10 = Policy(by_type("untyped", "dodge", "racial"), bonus_hides_penalties=True)

RULEBOOK_TYPES = {
    "untypedPerm": "untyped", "penalty": "untyped", "enh": "enhancement", "resist": "resistance",
}  # fmt: skip
"""The rulebook's name for each bonus type that has another id in pf1."""
# Before 11.7, the enhancement of armor had an id of its own, and so stacked with `enh`.
_SHEET_TYPES = RULEBOOK_TYPES | {"enhancement": "item enhancement"}
_DEFENSES = ("ac", "touch", "flat_footed", "cmd", "cmd_flat_footed")
_AC_TARGETS = frozenset({"ac", "aac", "sac", "nac", "tac", "ffac"})
_ALSO_TO_CMD = ("deflection", "circumstance", "insight", "luck", "morale", "profane", "sacred")
# A change adds to the totals listed for its target and type, else for its target, else to itself.
_TOTALS_REACHED: dict[tuple[str, str] | str, tuple[str, ...]] = {
    **{("ac", kind): ("ac", "touch", "cmd") for kind in ("dodge", "haste")},
    **{("ac", kind): _DEFENSES for kind in (*_ALSO_TO_CMD, "penalty")},
    **{("cmd", kind): ("cmd",) for kind in ("dodge", "haste")},
    **{(a, kind): (a, f"{a}Base") for a in ABILITIES for kind in ("base", "untypedPerm")},
    "ac": ("ac", "touch", "flat_footed"),
    "tac": ("touch",),
    "ffac": ("flat_footed",),
    "cmd": ("cmd", "cmd_flat_footed"),
    "ffcmd": ("cmd_flat_footed",),
}
_SCORE_TARGETS = {ability + suffix: ability for ability in ABILITIES for suffix in ("", "Pen")}
_MODIFIER_TARGETS = {f"{ability}Mod": ability for ability in ABILITIES}
_BASE = Modifier(10, "general", "untyped", "Base")
NOTHING_ADOPTED = FoundryTotals()


class Change(Struct):
    """One of pf1's changes: an amount that is added to a target, such as `ac` or `dex`."""

    target: str
    type: str
    amount: "float | str | Callable[[Sheet], float]"
    """A number, a formula, or a function that reads the sheet when the change is applied."""
    source: str
    item: Item | None = None
    priority: float = 0
    sets: bool = False
    """Whether the amount replaces the total instead of adding to it."""


class DexCap(NamedTuple):
    value: float
    source: str


class FinalTotals(NamedTuple):
    """The numbers that can be worked out only after the last change."""

    dex_cap: DexCap | None
    dex_to_ac: Tally
    defenses: dict[str, Tally]


class Sheet:
    """A sheet with no change applied yet. `engine.work_out_sheet` returns a finished one.

    `adopted` holds totals that Foundry has reported, which replace ours from the start.
    """

    def __init__(self, actor: Actor, adopted: FoundryTotals = NOTHING_ADOPTED) -> None:
        self.actor = actor
        self.adopted = adopted
        self.applied: list[tuple[Change, float]] = []
        self.classes = classes_of(actor)
        self.warnings = [*self.classes.warnings]
        is_before_10 = actor.version < V10
        denying = tables.DENY_DEX_BEFORE_10 if is_before_10 else tables.DENY_DEX
        self.loses_dex = actor.item_denies_dex or not actor.conditions.isdisjoint(denying)

        policy = _POLICY_BEFORE_10 if is_before_10 else _POLICY
        self.stacks: dict[str, Stack] = defaultdict(partial(Stack, policy))
        for defense in _DEFENSES:
            self.stacks[defense].add(_BASE)
        self._overwritten: set[str] = set()
        self._changed_modifiers: dict[str, float] = {}
        self._held_at_zero = {"dex"} if actor.conditions & tables.HELPLESS else set()
        if "paralyzed" in actor.conditions:
            self._held_at_zero.add("str")

    def apply(self, change: Change, value: float) -> None:
        """Applies a change whose amount has been worked out as `value`."""
        target = change.target
        ability = _SCORE_TARGETS.get(target)
        if ability and (value or change.item):
            lacks_ability = self.actor.scores[ability].value is None
            if lacks_ability and not change.sets and target not in self._overwritten:
                return
            # pf1 recomputes the modifier, which erases changes that were made to it directly.
            self._changed_modifiers.pop(ability, None)
        if not value and not change.sets:
            return
        self.applied.append((change, value))
        bonus_type = _SHEET_TYPES.get(change.type, change.type)
        modifier = Modifier(value, target, bonus_type, change.source)
        if target in _MODIFIER_TARGETS:
            self._change_modifier(_MODIFIER_TARGETS[target], modifier, sets=change.sets)
            return
        is_dodge = change.type == "dodge" and value > 0 and target in _AC_TARGETS
        if is_dodge and self.loses_dex and self.actor.version >= V10:
            modifier.void = "lost with the Dex bonus"
        totals = _TOTALS_REACHED.get((target, change.type)) or _TOTALS_REACHED.get(target)
        for total in totals or (target,):
            if change.sets:
                self.stacks[total].overwrite(modifier)
                self._overwritten.add(total)
            else:
                self.stacks[total].add(modifier)

    def changed(self, target: str, start: float = 0) -> float:
        """Returns a number that began as `start`, after the changes to it so far."""
        stack = self.stacks.get(target)
        if stack is None:
            return start
        return stack.total if target in self._overwritten else start + stack.total

    # Abilities

    def score(self, ability: str) -> float | None:
        """Returns the ability score, or None if the creature lacks the ability."""
        if self.adopted.abilities and ability in self.adopted.abilities:
            return self.adopted.abilities[ability].total
        if ability in self._held_at_zero:
            return 0
        score = self.actor.scores[ability]
        if score.value is None and ability not in self._overwritten:
            return None
        return self.changed(ability, (score.value or 0) - score.drain)

    def undrained_score(self, ability: str) -> float:
        score = self.score(ability)
        if score is None or ability in self._held_at_zero or ability in self._overwritten:
            return score or 0
        return score + self.actor.scores[ability].drain

    def base_score(self, ability: str) -> float:
        """Returns the ability score with only the permanent changes."""
        if ability in self._held_at_zero:
            return 0
        score = self.actor.scores[ability]
        return self.changed(f"{ability}Base", (score.value or 0) - score.drain)

    def penalty(self, ability: str) -> float:
        return self.changed(f"{ability}Pen", -self.actor.scores[ability].penalty)

    def modifier(self, ability: str) -> float:
        if self.adopted.abilities and ability in self.adopted.abilities:
            return self.adopted.abilities[ability].mod or 0
        modifier: float = 0
        if ability in self._changed_modifiers and ability not in self._held_at_zero:
            modifier = self._changed_modifiers[ability]
        elif (score := self.score(ability)) is not None:
            lost = abs(self.penalty(ability)) // 2 + self.actor.scores[ability].damage // 2
            modifier = max(-5, int((score - 10) // 2 - lost))
        if ability == "dex" and "pinned" in self.actor.conditions:
            return min(0, modifier)
        return modifier

    def _change_modifier(self, ability: str, change: Modifier, *, sets: bool) -> None:
        """Changes an ability's modifier as it stands, so what `pinned` took away stays lost."""
        value = change.value
        if not sets:
            stack = self.stacks[change.component]
            before = stack.total
            stack.add(change)
            value = self.modifier(ability) + stack.total - before
        self._changed_modifiers[ability] = value

    def age(self, aspect: str = "") -> int:
        """Returns the age category, from 0 for young. `aspect` may be `Physical` or `Mental`."""
        age = self.changed("ageCategory", self.actor.age)
        return int(min(max(self.changed("ageCategory" + aspect, age) if aspect else age, 0), 4))

    def age_modifier(self, ability: str) -> float:
        """Returns what age adds to an ability score. It never takes the score below 1."""
        aspect = "Physical" if ability in ("str", "dex", "con") else "Mental"
        modifier = AGE_MODIFIERS[ability][self.age(aspect)]
        return max(modifier, min(0, 1 - self.base_score(ability))) if modifier < 0 else modifier

    # Size, level and load

    @property
    def size(self) -> int:
        if self.adopted.size is not None:
            return self.adopted.size
        return int(min(max(self.changed("size", self.actor.size), 0), 8))

    @property
    def hit_dice(self) -> float:
        return self.classes.hit_dice if self.adopted.hit_dice is None else self.adopted.hit_dice

    @property
    def base_attack_bonus(self) -> float:
        if self.adopted.base_attack_bonus is not None:
            return self.adopted.base_attack_bonus
        from_classes = math.floor(self.classes.base_attack_bonus)
        return self.changed("bab", from_classes + number_in(self.actor.attributes.bab))

    @property
    def load_limits(self) -> dict[str, float]:
        strength = (self.score("str") or 0) + self.changed("carryStr")
        return load.limits(self.actor, strength, self.changed("carryMult"), self.size)

    @property
    def load(self) -> int:
        if not (weight := load.carried_weight(self.actor, self.size)):
            return load.LIGHT
        limits = self.load_limits
        if weight > limits["medium"]:
            return load.HEAVY
        return load.MEDIUM if weight > limits["light"] else load.LIGHT

    @property
    def dex_cap(self) -> DexCap | None:
        """The lowest maximum Dex bonus that armor, a shield or the load sets."""
        if (adopted := self.adopted.max_dex) is not None:
            return DexCap(adopted, "Foundry") if adopted < math.inf else None
        caps = [
            DexCap(cap.value + self.changed(target), cap.source)
            for target, cap in _dex_caps_of_gear(self.actor).items()
        ]
        if (level := self.load) == load.HEAVY:
            caps.append(DexCap(1, "A heavy load"))
        elif level == load.MEDIUM:
            caps.append(DexCap(3, "A medium load"))
        return min(caps, default=None)

    # The finished numbers

    @cached_property
    def final(self) -> FinalTotals:
        stacks, cap, attributes = self.stacks, self.dex_cap, self.actor.attributes
        stored = attributes.ac or ArmorClasses()
        ability, touch_ability = _ability_for(stored.normal), _ability_for(stored.touch)
        dex = self._capped(ability, cap)
        touch_dex = dex if touch_ability == ability else self._capped(touch_ability, cap)
        # A cap below 0 does not reach flat-footed AC.
        flat_dex = self._capped(ability, None) if cap and cap.value < 0 else dex
        ac_dex = dex
        if self.loses_dex:
            ac_dex, touch_dex = _without_bonus(dex, "denied"), _without_bonus(touch_dex, "denied")
        flat_dex = _without_bonus(flat_dex, "flat-footed")
        gear = sum((stacks[x].tally() for x in ("aac", "sac", "nac") if x in stacks), Tally())
        # Unlike the rulebook, the sheet neither caps the Dex in CMD nor takes it away.
        cmd = attributes.cmd
        ability = "dex" if cmd is None or cmd.dex_ability is None else cmd.dex_ability
        label, cmd_dex = ability.title(), self.modifier(ability) if ability in ABILITIES else 0
        defenses = {
            "ac": stacks["ac"].tally() + ac_dex + gear,
            "touch": stacks["touch"].tally() + touch_dex,
            "flat_footed": stacks["flat_footed"].tally() + flat_dex + gear,
            "cmd": stacks["cmd"].tally().plus(label, cmd_dex),
            "cmd_flat_footed": stacks["cmd_flat_footed"].tally().plus(label, min(0, cmd_dex)),
        }
        return FinalTotals(cap, dex, defenses)

    def _capped(self, ability: str, cap: DexCap | None) -> Tally:
        """Returns the ability's modifier as it adds to AC, with what is above the cap ignored."""
        if ability not in ABILITIES:
            return Tally()
        label, modifier = ability.title(), tidy(self.modifier(ability))
        if cap is None or modifier <= cap.value:
            return Tally([Line(label, modifier)] if modifier else [])
        reason = f"{cap.source} caps it at {cap.value:+g}"
        above = Ignored(f"{label} above the cap", tidy(modifier - cap.value), reason)
        return Tally([], [above]).plus(label, cap.value)


def _ability_for(ac: ArmorClass | None) -> str:
    return "dex" if ac is None or ac.ability is None else ac.ability


def _without_bonus(dex: Tally, reason: str) -> Tally:
    return dex.lost(reason) if dex.value > 0 else dex


@once_per_actor
def _dex_caps_of_gear(actor: Actor) -> dict[str, DexCap]:
    """Returns the lowest cap of armor and of shields, by the target of the changes to each."""
    caps: dict[str, DexCap] = {}
    for worn in actor.equipped:
        kind, limit = worn.item.subtype, optional(worn.armor.dex)
        if limit is not None and (kind in ("armor", "shield") or actor.version >= Version(11, 4)):
            target, cap = "mDexS" if kind == "shield" else "mDexA", DexCap(limit, worn.item.name)
            caps[target] = min(cap, caps.get(target, cap))
    return caps
