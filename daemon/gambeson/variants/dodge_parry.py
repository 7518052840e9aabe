"""Dodge, Parry and Armor Rating: a house system that replaces AC and CMD."""

import math
from dataclasses import replace
from typing import Any, ClassVar

from gambeson.model.creature import DamageReduction
from gambeson.model.derived import Entry, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Policy, Stack, by_type
from gambeson.model.words import ENERGIES
from gambeson.variants.base import BASE, Against, AttackKind, Variant
from gambeson.variants.hit import Hit
from gambeson.variants.protection import natural_armor, protection

Sources = dict[str, Tally]

_TO_DODGE = ("dodge", "insight", "luck", "competence", "circumstance", "size")
_TO_PARRY = ("deflection", "insight")
_TO_ARMOR_RATING = ("sacred", "profane", "racial", "trait", "untyped")
_LISTED = frozenset((*_TO_DODGE, *_TO_PARRY, *_TO_ARMOR_RATING))
_NEW_TYPES = {
    "armor": "item",
    **dict.fromkeys(("natural armor", "racial"), "innate"),
    **dict.fromkeys(("dodge", "insight", "trait", "competence"), "competence"),
    **dict.fromkeys(
        ("sacred", "profane", "luck", "deflection", "shield", "circumstance"), "circumstance"
    ),
}
_ONLY_UNTYPED_ADDS = Policy(by_type("untyped"))
PIERCING = frozenset({"swarm", "bleed", "precision"})
IGNORES_ARMOR = frozenset({
    "environmental", "persistent", "internal", "curse", "disease", "poison", "mental",
    "self inflicted",
})  # fmt: skip


class DodgeParry(Variant):
    name = "dodge-parry"
    columns: ClassVar = {
        "dodge": "Dodge",
        "parry": "Parry",
        "weapon_dc": "Weapon",
        "maneuver_dc": "Maneuver",
        "armor_rating": "AR",
    }

    def _work_out(self) -> list[Entry]:
        creature = self.creature
        armor, shield = protection(creature, "armor"), protection(creature, "shield")
        self.notes += [each.note for each in (armor, shield) if each.note]
        modifiers = creature.general_modifiers()
        bonuses = {kind: _bonuses_of(kind, modifiers) for kind in (*_TO_DODGE, *_TO_ARMOR_RATING)}
        penalties = [each for each in modifiers if each.value < 0]

        rating = self._combine({
            "armor": armor.tally,
            "natural armor": natural_armor(creature) + self._converted_dr(),
            **{kind: bonuses[kind] for kind in _TO_ARMOR_RATING},
        }).rounded_down()  # fmt: skip
        self._rating = rating.value
        pierced = Tally().plus("Half of Armor Rating", self._rating // 2)

        level = BASE.plus("Level", creature.level)
        self._dodge = level + creature.dex + self._combine({k: bonuses[k] for k in _TO_DODGE})
        self._dodge += Stack(STANDARD, penalties).tally()

        to_cmd = creature.modifiers_to("cmd")
        parrying = {kind: _bonuses_of(kind, [*modifiers, *to_cmd]) for kind in _TO_PARRY}
        self._parry = level.plus("Str", creature.strength)
        self._parry += self._combine({"shield": shield.tally, **parrying})
        self._parry += Stack(STANDARD, [each for each in to_cmd if each.type == "size"]).tally()
        self._parry += Stack(STANDARD, [each for each in penalties if each.type != "size"]).tally()

        self._parries_weapons = shield.tally.value > 0 or parrying["deflection"].value > 0
        self._dodges_maneuvers = any(bonuses[k].lines for k in ("dodge", "insight", "competence"))
        self._weaknesses = [
            replace(dr, amount=math.floor(dr.amount * self._dr_share))
            for dr in creature.other_dr
            if dr.bypass and dr.amount * self._dr_share >= 1
        ]
        resistances = self._resistances()
        self._resistance = {energy: tally.value for energy, tally in resistances.items()}
        weaknesses = ", ".join(f"{each.bypass_text} {each.amount:g}" for each in self._weaknesses)
        off_guard = creature.denied
        return [
            self._guarded(self._dodge, off_guard).entry("dodge", "Dodge"),
            self._guarded(self._parry, off_guard).entry("parry", "Parry"),
            self._dc("weapon", off_guard).entry("weapon_dc", "Weapon DC"),
            self._dc("maneuver", off_guard).entry("maneuver_dc", "Maneuver DC"),
            rating.entry("armor_rating", "Armor Rating"),
            pierced.entry("armor_rating_pierced", "Pierced"),
            Entry("weaknesses", "Weaknesses", weaknesses or None),
            *(
                tally.entry(f"resist_{kind}", f"Resist {kind}")
                for kind, tally in resistances.items()
            ),
        ]

    def _values(self) -> dict[str, Any]:
        values = {e.key: e.value for e in self.entries if not e.key.startswith("resist_")}
        return values | {
            "weaknesses": [{"bypass": w.bypass_text, "amount": w.amount} for w in self._weaknesses],
            "resistances": [{"type": kind, "amount": n} for kind, n in self._resistance.items()],
        }

    @property
    def _dr_share(self) -> float:
        return 0.5 if self.rules.dodge_parry.other_dr == "half" else 1

    def _converted_dr(self) -> Tally:
        share = self._dr_share
        label = "Half of {}" if share < 1 else "{}"
        return Tally(
            [Line(label.format(dr), tidy(dr.amount * share)) for dr in self.creature.other_dr]
        )

    def _combine(self, sources: Sources) -> Tally:
        """The sources add up; or, by option, only the highest of each new type counts."""
        rivals = Stack(_ONLY_UNTYPED_ADDS)
        if not self.rules.dodge_parry.same_type_stacks:
            for source, tally in sources.items():
                rivals.add(
                    Modifier(tally.value, "general", _NEW_TYPES.get(source, "untyped"), source)
                )
        losers = {each.label: each.reason for each in rivals.ignored}
        combined = Tally()
        for source, tally in sources.items():
            if source in losers:
                tally = tally.lost(f"{losers[source]}, and both are {_NEW_TYPES[source]} bonuses")
            combined += tally
        return combined

    def _guarded(self, defense: Tally, off_guard: bool) -> Tally:
        penalty = self.rules.dodge_parry.off_guard_penalty if off_guard else 0
        return defense.plus("Off-guard", -penalty).rounded_down()

    def _dc(self, kind: AttackKind, off_guard: bool) -> Tally:
        dodge = Line("Dodge", self._guarded(self._dodge, off_guard).value)
        parry = Line("Parry", self._guarded(self._parry, off_guard).value)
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

    def _resistances(self) -> dict[str, Tally]:
        creature = self.creature
        rating = Tally([Line("Armor Rating", self._rating)])
        half = Tally([Line("Half the level, rounded up", math.ceil(creature.level / 2))])
        grades = (
            (creature.resistances, max(rating, half, key=lambda tally: tally.value)),
            (creature.greater_resistances, rating + half),
            (creature.immunities, rating.plus("Level (immunity)", creature.level)),
            (creature.greater_immunities, rating.plus("Twice the level", 2 * creature.level)),
        )
        found = {kind: tally for kinds, tally in grades for kind in kinds if kind in ENERGIES}
        return {kind: found[kind].rounded_down() for kind in sorted(found)}

    def against(self, kind: AttackKind, *, flat_footed: bool) -> Against:
        dc = self._dc(kind, flat_footed or self.creature.denied)
        return Against(dc.lines[0].label, dc.value)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against:
        return self.against("weapon", flat_footed=flat_footed)

    def physical_reduction(self, hit: Hit) -> Tally:
        rating = Tally().plus("Armor Rating", self._rating)
        if ignoring := IGNORES_ARMOR & hit.nature:
            rating = rating.lost(f"{min(ignoring)} damage ignores it")
        elif piercing := PIERCING & hit.properties or ({"critical"} if hit.critical else None):
            rating = Tally().plus(
                f"Armor Rating pierced by {min(piercing)} damage", self._rating // 2
            )
        weakness = self._weakness_to(hit)
        return (
            rating.plus(f"Weakness to {weakness.bypass_text}", -weakness.amount)
            if weakness
            else rating
        )

    def _weakness_to(self, hit: Hit) -> DamageReduction | None:
        return next(
            (each for each in self._weaknesses if each.is_bypassed_by(hit.properties)), None
        )

    def resistance(self, energy: str) -> float:
        return self._resistance.get(energy, 0) if energy in ENERGIES else super().resistance(energy)

    def reduction_in_words(self) -> list[str]:
        weaknesses = [
            f"weakness {each.amount:g} to {each.bypass_text}" for each in self._weaknesses
        ]
        return [f"Armor Rating {self._rating} ({self._rating // 2} pierced)", *weaknesses]


def _bonuses_of(kind: str, modifiers: list[Modifier]) -> Tally:
    """The bonuses that count as this type. Each still stacks by its own."""
    return Stack(STANDARD, [m for m in modifiers if m.value > 0 and _counts_as(m) == kind]).tally()


def _counts_as(modifier: Modifier) -> str:
    if modifier.type == "haste":
        return "dodge"
    return modifier.type if modifier.type in _LISTED else "untyped"
