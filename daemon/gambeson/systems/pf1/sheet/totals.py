"""The running totals of one actor's sheet, quirks included."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from msgspec import Struct

from gambeson.decoding import number, optional
from gambeson.model.derived import Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import Policy, Stack, by_type
from gambeson.model.world import FoundryTotals
from gambeson.systems.pf1.sheet import load
from gambeson.systems.pf1.sheet.classes import classes_of
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.conditions import DENIED, DENIED_BEFORE_10, HELD_AT_ZERO
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import ArmorClass, Score, UsesAbility
from gambeson.systems.pf1.stored.tables import ABILITIES, AGE_MODIFIERS, V10, Version

_POLICY = Policy(by_type("untyped", "dodge", "racial", "circumstance"), True)
_POLICY_BEFORE_10 = Policy(by_type("untyped", "dodge", "racial"), True)

RULEBOOK_TYPES = {
    "untypedPerm": "untyped",
    "penalty": "untyped",
    "enh": "enhancement",
    "enhancement": "item enhancement",
    "resist": "resistance",
}
_DEFENSES = ("ac", "touch", "flat_footed", "cmd", "cmd_flat_footed")
_AC_TARGETS = frozenset({"ac", "aac", "sac", "nac", "tac", "ffac"})
_REACH_CMD = ("deflection", "circumstance", "insight", "luck", "morale", "profane", "sacred")
_ROUTES: dict[tuple[str, str] | str, tuple[str, ...]] = {
    **{("ac", kind): ("ac", "touch", "cmd") for kind in ("dodge", "haste")},
    **{("ac", kind): _DEFENSES for kind in (*_REACH_CMD, "penalty")},
    **{("cmd", kind): ("cmd",) for kind in ("dodge", "haste")},
    **{(a, kind): (a, f"{a}Base") for a in ABILITIES for kind in ("base", "untypedPerm")},
    "ac": ("ac", "touch", "flat_footed"),
    "tac": ("touch",),
    "ffac": ("flat_footed",),
    "cmd": ("cmd", "cmd_flat_footed"),
    "ffcmd": ("cmd_flat_footed",),
}
_ABILITY_OF = {ability + suffix: ability for ability in ABILITIES for suffix in ("", "Pen")}
_MODIFIER_OF = {f"{ability}Mod": ability for ability in ABILITIES}
_BASE = Modifier(10, "general", "untyped", "Base")
_AVERAGE = Score()
NOTHING_ADOPTED = FoundryTotals()


class Change(Struct):
    target: str
    type: str
    amount: "float | str | Callable[[Sheet], float]"
    """A number, a formula, or something that is read when its turn comes."""
    source: str
    item: Item | None = None
    priority: float = 0
    sets: bool = False


class Cap(NamedTuple):
    value: float
    source: str


@once
def _caps_of_gear(actor: Actor) -> dict[str, Cap]:
    """The lowest max Dex for each target of the changes to it."""
    caps: dict[str, Cap] = {}
    for worn in actor.equipped:
        kind, limit = worn.item.subtype, optional(worn.armor.dex)
        if limit is not None and (kind in ("armor", "shield") or actor.version >= Version(11, 4)):
            target, cap = "mDexS" if kind == "shield" else "mDexA", Cap(limit, worn.item.name)
            caps[target] = min(cap, caps.get(target, cap))
    return caps


@lru_cache(maxsize=256)
def _held_at_zero(conditions: frozenset[str]) -> frozenset[str]:
    return frozenset(name for name, by in HELD_AT_ZERO.items() if by & conditions)


class Sheet:
    """It starts with no change applied: `engine.work_out_sheet` gives a finished one.

    `adopted` holds totals of Foundry's own that stand in for ours from the start.
    """

    def __init__(self, actor: Actor, adopted: FoundryTotals | None = None) -> None:
        self.actor = actor
        self.adopted = adopted or NOTHING_ADOPTED
        self.applied: list[tuple[Change, float]] = []
        self.classes = classes_of(actor)
        self.warnings = [*self.classes.warnings]
        old = actor.version < V10
        denying = DENIED_BEFORE_10 if old else DENIED
        self.loses_dex = actor.item_denies_dex or not actor.conditions.isdisjoint(denying)

        policy = _POLICY_BEFORE_10 if old else _POLICY
        self.stacks: dict[str, Stack] = defaultdict(partial(Stack, policy))
        for defense in _DEFENSES:
            self.stacks[defense].add(_BASE)
        self._overwritten: set[str] = set()
        self._held = _held_at_zero(actor.conditions)
        self._changed_modifiers: dict[str, float] = {}

    def apply(self, change: Change, value: float) -> None:
        target = change.target
        ability = _ABILITY_OF.get(target)
        if ability and (value or change.item):
            if not change.sets and self._lacks(ability, target):
                return
            # The modifier is recomputed, which erases changes that were made to it directly.
            self._changed_modifiers.pop(ability, None)
        if not value and not change.sets:
            return
        self.applied.append((change, value))
        kind = RULEBOOK_TYPES.get(change.type, change.type)
        modifier = Modifier(value, target, kind, change.source)
        if target in _MODIFIER_OF:
            self._change_modifier(_MODIFIER_OF[target], modifier, sets=change.sets)
            return
        is_dodge = change.type == "dodge" and value > 0 and target in _AC_TARGETS
        if is_dodge and self.loses_dex and self.actor.version >= V10:
            modifier.void = "lost with the Dex bonus"
        for total in _ROUTES.get((target, change.type)) or _ROUTES.get(target) or (target,):
            if change.sets:
                self.stacks[total].overwrite(modifier)
                self._overwritten.add(total)
            else:
                self.stacks[total].add(modifier)

    def changed(self, target: str, start: float = 0) -> float:
        """A number after the changes to it so far."""
        stack = self.stacks.get(target)
        if stack is None:
            return start
        return stack.total if target in self._overwritten else start + stack.total

    # Abilities

    def score(self, ability: str) -> Score:
        score: Score | None = getattr(self.actor.scores, ability)
        return score or _AVERAGE

    def total(self, ability: str) -> float | None:
        """None for a creature that lacks the ability."""
        if self.adopted.abilities and ability in self.adopted.abilities:
            return self.adopted.abilities[ability].total
        if ability in self._held:
            return 0
        score = self.score(ability)
        value = optional(score.value)
        if value is None and ability not in self._overwritten:
            return None
        return self.changed(ability, (value or 0) - abs(number(score.drain)))

    def undrained(self, ability: str) -> float:
        total = self.total(ability)
        if total is None or ability in self._held or ability in self._overwritten:
            return total or 0
        return total + abs(number(self.score(ability).drain))

    def base(self, ability: str) -> float:
        if ability in self._held:
            return 0
        score = self.score(ability)
        return self.changed(f"{ability}Base", number(score.value) - abs(number(score.drain)))

    def penalty(self, ability: str) -> float:
        score = self.score(ability)
        has_one = score.user_penalty and optional(score.value) is not None
        typed_in = abs(number(score.user_penalty)) if has_one else 0
        return self.changed(f"{ability}Pen", -typed_in)

    def modifier(self, ability: str) -> float:
        if self.adopted.abilities and ability in self.adopted.abilities:
            return self.adopted.abilities[ability].mod or 0
        modifier: float = 0
        if ability in self._changed_modifiers and ability not in self._held:
            modifier = self._changed_modifiers[ability]
        elif (total := self.total(ability)) is not None:
            lost = abs(self.penalty(ability)) // 2 + abs(number(self.score(ability).damage)) // 2
            modifier = max(-5, int((total - 10) // 2 - lost))
        if ability == "dex" and "pinned" in self.actor.conditions:
            return min(0, modifier)
        return modifier

    def _lacks(self, ability: str, target: str) -> bool:
        """Nothing is added to the score or penalty of a missing ability until it has been set."""
        return target not in self._overwritten and optional(self.score(ability).value) is None

    def _change_modifier(self, ability: str, change: Modifier, *, sets: bool) -> None:
        """It starts from the modifier as it stands, so what `pinned` took away stays lost."""
        value = change.value
        if not sets:
            stack = self.stacks[change.component]
            before = stack.total
            stack.add(change)
            value = self.modifier(ability) + stack.total - before
        self._changed_modifiers[ability] = value

    def age(self, side: str = "") -> int:
        """0 is young, 1 adult. `side` is `Physical` or `Mental`."""
        age = self.changed("ageCategory", self.actor.age)
        return int(min(max(self.changed("ageCategory" + side, age) if side else age, 0), 4))

    def age_modifier(self, ability: str) -> float:
        side = "Physical" if ability in ABILITIES[:3] else "Mental"
        modifier = AGE_MODIFIERS[ability][self.age(side)]
        return max(modifier, min(0, 1 - self.base(ability))) if modifier < 0 else modifier

    # Size, level, load

    @property
    def size(self) -> int:
        if self.adopted.size is not None:
            return self.adopted.size
        return int(min(max(self.changed("size", self.actor.size), 0), 8))

    @property
    def hit_dice(self) -> float:
        if self.adopted.hit_dice is not None:
            return self.adopted.hit_dice
        return self.classes.hit_dice

    @property
    def base_attack_bonus(self) -> float:
        if self.adopted.base_attack_bonus is not None:
            return self.adopted.base_attack_bonus
        from_classes = math.floor(self.classes.base_attack_bonus)
        typed_in = self.actor.attributes.bab
        return self.changed("bab", from_classes + number(typed_in.value if typed_in else 0))

    @property
    def carried_weight(self) -> float:
        return load.carried_weight(self.actor, self.size)

    @property
    def load_limits(self) -> dict[str, float]:
        strength = (self.total("str") or 0) + self.changed("carryStr")
        return load.limits(self.actor, strength, self.changed("carryMult"), self.size)

    @property
    def load(self) -> int:
        if not (weight := self.carried_weight):
            return load.LIGHT
        limits = self.load_limits
        return (weight > limits["light"]) + (weight > limits["medium"])

    @property
    def max_dex(self) -> Cap | None:
        if self.adopted.max_dex is not None:
            return Cap(self.adopted.max_dex, "Foundry") if self.adopted.max_dex < math.inf else None
        caps = [
            Cap(cap.value + self.changed(target), cap.source)
            for target, cap in _caps_of_gear(self.actor).items()
        ]
        if level := self.load:
            caps.append(Cap(1, "A heavy load") if level == load.HEAVY else Cap(3, "A medium load"))
        return min(caps, default=None)

    # The finished numbers

    def ability_to_ac(self, which: str, cap: Cap | None) -> Tally:
        """The capped Dex modifier, or that of the ability which the actor uses in its place."""
        uses: UsesAbility | None = getattr(self.actor.attributes.ac or ArmorClass(), which)
        ability = "dex" if uses is None or uses.ability is None else uses.ability
        if ability not in ABILITIES:
            return Tally()
        label, modifier = ability.title(), tidy(self.modifier(ability))
        if cap is None or modifier <= cap.value:
            return Tally([Line(label, modifier)] if modifier else [])
        reason = f"{cap.source} caps it at {cap.value:+g}"
        above = Ignored(f"{label} above the cap", tidy(modifier - cap.value), reason)
        return Tally([], [above]).plus(label, cap.value)

    @cached_property
    def defenses(self) -> Mapping[str, Tally]:
        stacks, cap = self.stacks, self.max_dex
        gear = stacks["aac"].tally() + stacks["sac"].tally() + stacks["nac"].tally()
        dex, touch_dex = self.ability_to_ac("normal", cap), self.ability_to_ac("touch", cap)
        # A cap below 0 does not reach flat-footed AC.
        flat_dex = self.ability_to_ac("normal", None) if cap and cap.value < 0 else dex
        flat_dex = flat_dex if flat_dex.value <= 0 else flat_dex.lost("flat-footed")
        if self.loses_dex:
            dex = dex if dex.value <= 0 else dex.lost("denied")
            touch_dex = touch_dex if touch_dex.value <= 0 else touch_dex.lost("denied")
        # Unlike the rulebook, the sheet neither caps this nor takes it away.
        cmd = self.actor.attributes.cmd
        ability = "dex" if cmd is None or cmd.dex_ability is None else cmd.dex_ability
        label, cmd_dex = ability.title(), self.modifier(ability) if ability in ABILITIES else 0
        return {
            "ac": stacks["ac"].tally() + dex + gear,
            "touch": stacks["touch"].tally() + touch_dex,
            "flat_footed": stacks["flat_footed"].tally() + flat_dex + gear,
            "cmd": stacks["cmd"].tally().plus(label, cmd_dex),
            "cmd_flat_footed": stacks["cmd_flat_footed"].tally().plus(label, min(0, cmd_dex)),
        }
