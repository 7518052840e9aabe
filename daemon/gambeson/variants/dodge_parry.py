"""Dodge, Parry and Armor Rating: a house system that replaces AC and CMD."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from gambeson.model.creature import Creature, DamageReduction
from gambeson.model.derived import Entry, Figure, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Policy, Stack, by_type
from gambeson.model.terms import ENERGIES
from gambeson.rules.defenses import BASE, AttackKind, Defenses, NumberToHit, OwnReductions, Variant
from gambeson.rules.hit import Hit
from gambeson.rules.protection import natural_armor, protection

Sources = dict[str, Tally]
"""The bonuses to one defense, by what gives them: armor, a shield, or a type of bonus."""

_TO_DODGE = ("dodge", "insight", "luck", "competence", "circumstance", "size")
_TO_PARRY = ("deflection", "insight")
_TO_ARMOR_RATING = ("sacred", "profane", "racial", "trait", "untyped")
_LISTED = frozenset((*_TO_DODGE, *_TO_PARRY, *_TO_ARMOR_RATING))
# The variant has only three types of bonus, which matter if `same_type_stacks` is off.
_NEW_TYPES = {
    "armor": "item",
    **dict.fromkeys(("natural armor", "racial"), "innate"),
    **dict.fromkeys(("dodge", "insight", "trait", "competence"), "competence"),
    **dict.fromkeys(
        ("sacred", "profane", "luck", "deflection", "shield", "circumstance"), "circumstance"
    ),
}
_DC_LABELS = {"weapon_dc": "Weapon DC", "maneuver_dc": "Maneuver DC"}
_SHARES = {"full": 1, "half": 0.5}
_ONLY_UNTYPED_ADDS = Policy(by_type("untyped"))
PIERCING = frozenset({"swarm", "bleed", "precision"})
IGNORES_ARMOR = frozenset({
    "environmental", "persistent", "internal", "curse", "disease", "poison", "mental",
    "self inflicted",
})  # fmt: skip


@dataclass(frozen=True)
class DodgeParryOptions:
    off_guard_penalty: int = field(default=0, metadata={"ge": 0, "le": 100})
    """Comes off Dodge and Parry while the creature is off-guard."""
    same_type_stacks: bool = True
    """Whether bonuses of one type add up. If not, only the highest of each type counts."""
    other_dr: Literal["full", "half"] = "full"
    """How much of a creature's DR becomes Armor Rating and weakness."""


class DodgeParry(Defenses):
    def __init__(self, variant: Variant, creature: Creature, options: DodgeParryOptions) -> None:
        armor, shield = protection(creature, "armor"), protection(creature, "shield")
        general = creature.general_modifiers()
        dodging = _bonuses(_TO_DODGE, general)
        parrying = _bonuses(_TO_PARRY, [*general, *creature.modifiers_to("cmd")])
        self._options = options
        self._dodge = _dodge(creature, _combined(dodging, options))
        self._parry = _parry(creature, _combined({"shield": shield.tally, **parrying}, options))
        self._parries_weapons = shield.tally.value > 0 or parrying["deflection"].value > 0
        self._dodges_maneuvers = any(dodging[k].lines for k in ("dodge", "insight", "competence"))
        self._weaknesses = _weaknesses(creature, options)
        rating = _armor_rating(creature, armor.tally, options)
        resistances = _resistances(creature, rating.value)
        self._resistance = {energy: tally.value for energy, tally in resistances.items()}

        pierced = Tally().plus("Half of Armor Rating", rating.value // 2)
        entries = [
            self._penalized(self._dodge, creature.denied).entry("dodge", "Dodge"),
            self._penalized(self._parry, creature.denied).entry("parry", "Parry"),
            self._dc("weapon", creature.denied).entry("weapon_dc", "Weapon DC"),
            self._dc("maneuver", creature.denied).entry("maneuver_dc", "Maneuver DC"),
            rating.entry("armor_rating", "Armor Rating"),
            pierced.entry("armor_rating_pierced", "Pierced"),
        ]
        values = {entry.key: entry.value for entry in entries} | {
            "weaknesses": [{"bypass": w.bypass_text, "amount": w.amount} for w in self._weaknesses],
            "resistances": [{"type": kind, "amount": n} for kind, n in self._resistance.items()],
        }
        entries.append(Entry("weaknesses", "Weaknesses", self._weaknesses_in_words() or None))
        entries += [x.entry(f"resist_{kind}", f"Resist {kind}") for kind, x in resistances.items()]
        super().__init__(variant, creature, entries, notes=(armor.note, shield.note), values=values)

    def _penalized(self, defense: Tally, off_guard: bool) -> Tally:
        penalty = self._options.off_guard_penalty if off_guard else 0
        return defense.plus("Off-guard", -penalty).rounded_down()

    def _dc(self, kind: AttackKind, off_guard: bool) -> Tally:
        """Weapons meet Dodge and maneuvers Parry, unless the creature may use the better one."""
        dodge = Line("Dodge", self._penalized(self._dodge, off_guard).value)
        parry = Line("Parry", self._penalized(self._parry, off_guard).value)
        if kind == "maneuver":
            usual, other, may_swap = parry, dodge, self._dodges_maneuvers
            lack = "it has no dodge, insight or competence bonus"
        else:
            usual, other, may_swap = dodge, parry, self._parries_weapons
            lack = "it has no shield or deflection bonus"
        if other.value <= usual.value:
            return Tally([usual])
        if may_swap and not off_guard:
            return Tally([other])
        reason = "the creature is off-guard" if may_swap else lack
        return Tally([usual], [Ignored(other.label, other.value, reason)])

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        dc = self._dc(kind, flat_footed or self.creature.denied)
        # An own variant may have replaced the value.
        key = "maneuver_dc" if kind == "maneuver" else "weapon_dc"
        shift = self.values[key] - self._dc(kind, self.creature.denied).value
        return NumberToHit(_DC_LABELS[key] if shift else dc.lines[0].label, dc.value + shift)

    def physical_reduction(self, hit: Hit) -> Tally:
        rating = Tally().plus("Armor Rating", self.values["armor_rating"])
        if ignoring := IGNORES_ARMOR & hit.traits:
            rating = rating.lost(f"{min(ignoring)} damage ignores it")
        elif piercing := PIERCING & hit.counts_as or ({"critical"} if hit.critical else None):
            label = f"Armor Rating pierced by {min(piercing)} damage"
            rating = Tally().plus(label, self.values["armor_rating_pierced"])
        for weakness in self._weaknesses:  # They are sorted, and only the highest counts.
            if weakness.is_bypassed_by(hit.counts_as):
                return rating.plus(f"Weakness to {weakness.bypass_text}", -weakness.amount)
        return rating

    def resistance(self, energy: str, hit: Hit) -> float:
        if energy not in ENERGIES:
            return super().resistance(energy, hit)
        if IGNORES_ARMOR & hit.traits_with(energy):
            from_level = _resistances(self.creature, armor_rating=0).get(energy)
            return from_level.value if from_level else 0
        return self._resistance.get(energy, 0)

    def own_reductions(self) -> OwnReductions:
        _, resistances, immunities = super().own_reductions()
        others = {kind: amount for kind, amount in resistances.items() if kind not in ENERGIES}
        return OwnReductions((), others, immunities - ENERGIES)

    def figures(self) -> list[Figure]:
        values = self.values
        figures = [
            Figure("Weapon DC", f"{values['weapon_dc']:g}"),
            Figure("Maneuver DC", f"{values['maneuver_dc']:g}"),
            Figure("Armor Rating", self._rating_in_words()),
            Figure("Dodge", f"{values['dodge']:g}"),
            Figure("Parry", f"{values['parry']:g}"),
        ]
        if self._weaknesses:
            figures.append(Figure("Weaknesses", self._weaknesses_in_words()))
        return figures

    def reduction_in_words(self) -> list[str]:
        weaknesses = (f"weakness {dr.amount:g} to {dr.bypass_text}" for dr in self._weaknesses)
        return [f"Armor Rating {self._rating_in_words()}", *weaknesses]

    def _rating_in_words(self) -> str:
        return f"{self.values['armor_rating']} ({self.values['armor_rating_pierced']} pierced)"

    def _weaknesses_in_words(self) -> str:
        return ", ".join(f"{each.bypass_text} {each.amount:g}" for each in self._weaknesses)


def _dodge(creature: Creature, bonuses: Tally) -> Tally:
    penalties = Stack(STANDARD, [each for each in creature.general_modifiers() if each.value < 0])
    return BASE.plus("Level", creature.level) + creature.dex + bonuses + penalties.tally()


def _parry(creature: Creature, bonuses: Tally) -> Tally:
    size = [each for each in creature.modifiers_to("cmd") if each.type == "size"]
    penalties = [m for m in creature.general_modifiers() if m.value < 0 and m.type != "size"]
    base = BASE.plus("Level", creature.level).plus("Str", creature.abilities.get("str", 0))
    return base + bonuses + Stack(STANDARD, size).tally() + Stack(STANDARD, penalties).tally()


def _armor_rating(creature: Creature, armor: Tally, options: DodgeParryOptions) -> Tally:
    share = _SHARES[options.other_dr]
    label = "Half of {}" if share < 1 else "{}"
    converted = [Line(label.format(dr), tidy(dr.amount * share)) for dr in creature.other_dr]
    sources = {
        "armor": armor,
        "natural armor": natural_armor(creature) + Tally(converted),
        **_bonuses(_TO_ARMOR_RATING, creature.general_modifiers()),
    }
    return _combined(sources, options).rounded_down()


def _weaknesses(creature: Creature, options: DodgeParryOptions) -> list[DamageReduction]:
    share = _SHARES[options.other_dr]
    return [
        replace(dr, amount=math.floor(dr.amount * share))
        for dr in creature.other_dr
        if dr.bypass and dr.amount * share >= 1
    ]


def _resistances(creature: Creature, armor_rating: float) -> dict[str, Tally]:
    rating = Tally([Line("Armor Rating", armor_rating)])
    half = Tally([Line("Half the level, rounded up", math.ceil(creature.level / 2))])
    grades = (
        (creature.resistances, max(rating, half, key=lambda tally: tally.value)),
        (creature.greater_resistances, rating + half),
        (creature.immunities, rating.plus("Level (immunity)", creature.level)),
        (creature.greater_immunities, rating.plus("Twice the level", 2 * creature.level)),
    )
    found = {kind: tally for kinds, tally in grades for kind in kinds if kind in ENERGIES}
    return {kind: found[kind].rounded_down() for kind in sorted(found)}


def _combined(sources: Sources, options: DodgeParryOptions) -> Tally:
    """Adds the sources up. With the option off, only the highest of each new type counts."""
    if options.same_type_stacks:
        return sum(sources.values(), Tally())
    rivals = Stack(_ONLY_UNTYPED_ADDS)
    for source, tally in sources.items():
        rivals.add(Modifier(tally.value, "general", _NEW_TYPES.get(source, "untyped"), source))
    losers = {each.label: each.reason for each in rivals.ignored}
    combined = Tally()
    for source, tally in sources.items():
        if source in losers:
            tally = tally.lost(f"{losers[source]}, and both are {_NEW_TYPES[source]} bonuses")
        combined += tally
    return combined


def _bonuses(kinds: tuple[str, ...], modifiers: list[Modifier]) -> Sources:
    """Returns the bonuses that count as each of these types, stacked by their original types."""
    bonuses = [(_counts_as(each), each) for each in modifiers if each.value > 0]
    return {
        kind: Stack(STANDARD, [each for counts_as, each in bonuses if counts_as == kind]).tally()
        for kind in kinds
    }


def _counts_as(modifier: Modifier) -> str:
    if modifier.type == "haste":
        return "dodge"
    return modifier.type if modifier.type in _LISTED else "untyped"


VARIANT = Variant(
    name="dodge-parry",
    title="Dodge and Parry",
    help="Two defenses that grow with level, and an Armor Rating that absorbs damage.",
    work_out=DodgeParry,
    columns={
        "dodge": "Dodge",
        "parry": "Parry",
        "weapon_dc": "Weapon",
        "maneuver_dc": "Maneuver",
        "armor_rating": "AR",
    },
    options=DodgeParryOptions,
    traits=PIERCING | IGNORES_ARMOR,
    place=2,
)
