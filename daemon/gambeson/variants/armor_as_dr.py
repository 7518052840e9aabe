"""Armor as Damage Reduction, from Pathfinder's Ultimate Combat."""

import math
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import ClassVar, Literal, NamedTuple

from gambeson.model import STRICT
from gambeson.model.attack import SIZES, Attack, Size
from gambeson.model.creature import NO_BYPASS, Creature
from gambeson.model.derived import Entry, Figure, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Stack, lines_of
from gambeson.rules.defenses import BASE, CriticalDefense, Defenses, Limits, NumberToHit, Variant
from gambeson.rules.hit import Hit, attacker_size
from gambeson.rules.protection import Protection, natural_armor, protection
from gambeson.rules.steps import Term

Share = Literal["full", "half", "none"]


class Rank(NamedTuple):
    bypass: str | None
    size: Size | None


_RANKS = (
    Rank(None, None),
    Rank("magic", "large"),
    Rank("adamantine", "huge"),
    Rank("none", "gargantuan"),
    Rank("none", "colossal"),
    Rank("epic", None),
)
_RANK_OF_DR = {"magic": 2, "adamantine": 3, "epic": 5}
_SWARM_SHARE = {"fine": 0, "diminutive": 0.25, "tiny": 0.5}
_SHARES = {"full": 1, "half": 0.5, "none": 0}
_HASTE = "Haste is a dodge bonus here; the pf1 sheet keeps it while denied"


@dataclass(frozen=True)
class ArmorAsDROptions:
    __pydantic_config__: ClassVar = STRICT

    size_bypass: Literal["book", "one-larger", "off"] = "book"
    """Which attackers bypass DR/armor by size: as printed, only those one size larger, or none."""
    weapon_bypass: bool = True
    """Whether magic, adamantine and epic weapons bypass DR/armor."""
    ignored_per_plus: int = field(default=0, metadata={"ge": 0, "le": 100})
    """How much DR/armor each +1 of a weapon's enhancement ignores."""
    against_touch: Share = "full"
    """How much of DR/armor counts against touch attacks, such as firearms."""
    against_criticals: Share = "full"
    """How much of DR/armor counts against a critical hit."""
    criticals: Literal["defense", "confirm"] = "defense"
    """On a threat, the target rolls its critical defense, or the attacker confirms as usual."""
    level_bonus: bool = True
    """Whether DR/armor grows with level."""
    stacks_with_other_dr: bool = True
    """Whether DR/armor adds to a creature's other DR. If not, the higher counts."""
    minimum_damage: int = field(default=0, metadata={"ge": 0, "le": 1000})
    """How much of a hit's physical damage always gets through."""


class ArmorAsDR(Defenses):
    def __init__(self, variant: Variant, creature: Creature, options: ArmorAsDROptions) -> None:
        armor, shield = protection(creature, "armor"), protection(creature, "shield")
        general = Stack(STANDARD, creature.general_modifiers())
        self._armor = armor
        self._armor_share = armor.tally + _level_bonus(creature, armor, options)
        self._options = options
        self._natural = natural_armor(creature)
        self._printed_rank, why = _highest_rank(creature, armor, self._natural)
        self._rank = _house_rank(self._printed_rank, options)
        self._hides_rank = any(
            each and not each.gear.identified for each in (armor.best, armor.worn)
        )
        why, hidden = (None, True) if self._hides_rank else (why, None)

        burdens, agile = _burdens(creature, shield), _agility(creature, shield)
        flat = _flat_footed(burdens, general, armor)
        dodge = Tally(lines_of(filter(_goes_with_dex, general.counted)))
        defense = flat + _unless_denied(creature, agile + dodge) + Tally([], general.ignored)
        dr = _after_conditions(creature, self._armor_share + self._natural)
        flat_critical = _flat_critical_defense(creature, dr, burdens, general)
        critical = (flat_critical + _unless_denied(creature, agile)).rounded_down()
        self._agile_share_of_critical = critical.value - flat_critical.rounded_down().value
        modifier = _critical_dc_modifier(creature.base_attack_bonus, creature.critical_feats)

        entries = [
            defense.rounded_down().entry("defense", "Defense"),
            flat.rounded_down().entry("flat_footed", "Flat-footed"),
            dr.entry("dr_armor", "DR/armor", _house_rules(options)),
            Entry("dr_bypass", "Bypassed by", self._rank.bypass, note=why, gm_only=hidden),
            Entry("dr_bypass_size", "Bypassed by size", self._rank.size, gm_only=hidden),
            critical.entry("critical_defense", "Critical defense"),
            modifier.entry("critical_dc_modifier", "Critical DC modifier"),
            creature.fortification.entry(
                "fortification", "Fortification %", gm_only=creature.hides_fortification or None
            ),
        ]
        is_hasted = any(each.type == "haste" for each in general.counted)
        notes = (armor.note, shield.note, _HASTE if is_hasted else None)
        super().__init__(variant, creature, entries, notes=notes)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        if flat_footed:
            return NumberToHit("flat-footed Defense", self.values["flat_footed"])
        return NumberToHit("Defense", self.values["defense"])

    def critical_defense(
        self, attack: Attack, attacker: Creature | None, roll: int
    ) -> CriticalDefense | None:
        if self._options.criticals == "confirm":
            return None
        dc = (
            Term("die", roll),
            Term("attacker", _attackers_modifier(attack, attacker)),
            Term("size", max(0, attacker_size(attack, attacker) - self.creature.size)),
        )
        lost = self._agile_share_of_critical if attack.flat_footed else 0
        bonus = self.values["critical_defense"] - lost
        return CriticalDefense(bonus, tuple(term for term in dc if term.amount))

    @property
    def fortification(self) -> int:
        return int(min(max(self.values["fortification"], 0), 100))

    @property
    def limits(self) -> Limits:
        return Limits(minimum=self._options.minimum_damage)

    def physical_reduction(self, hit: Hit) -> Tally:
        armor, other = self._dr_against(hit), super().physical_reduction(hit)
        if self._options.stacks_with_other_dr:
            return armor + other
        lower, higher = sorted((other, armor), key=lambda each: each.value)
        return higher + lower.lost("by house rule, only the higher DR counts")

    def is_armor_bypassed(self, hit: Hit) -> bool:
        return self.values["dr_armor"] > 0 and not self._dr_against(hit).value

    def _dr_against(self, hit: Hit) -> Tally:
        left = max(0, self.values["dr_armor"])
        if cause := _bypassed(self._rank, hit):
            return Tally().plus("DR/armor", left).lost(f"{cause} bypasses it")
        ignored = []
        for lessen in (self._by_attacker, self._by_plus, self._by_touch, self._by_critical):
            amount, reason = lessen(left, hit)
            if (amount := max(0, math.floor(amount))) < left:
                ignored.append(Ignored("DR/armor", left - amount, reason))
                left = amount
        cause = _bypassed(self._printed_rank, hit)
        label = f"DR/armor, which by house rule {cause} does not bypass" if cause else "DR/armor"
        return Tally([], ignored).plus(label, left)

    def _by_attacker(self, dr: float, hit: Hit) -> tuple[float, str]:
        """The least that any of the attacker's ways leaves."""
        share, natural = self._armor_share.value, self._natural.value
        left = [(dr, "")]
        is_brilliant = "brilliant energy" in hit.properties
        if is_brilliant:
            dr -= self._now(share + natural) - self._now(natural)
            left.append((dr, "brilliant energy ignores the armor's share"))
        if "amorphous" in hit.properties:
            left.append((dr / 2, "it is halved against an amorphous attacker"))
        if "swarm" in hit.properties and (members := SIZES[hit.size]) in _SWARM_SHARE:
            reason = f"a swarm of {members.title()} creatures gets through"
            left.append((dr * _SWARM_SHARE[members], reason))
        if "incorporeal" in hit.properties:
            stops = [piece.total for piece in self._armor.pieces if piece.gear.force]
            suits = filter(None, (self._armor.best, self._armor.worn))
            stops += [share for suit in suits if suit.gear.ghost_touch]
            reason = "only force and ghost touch stop an incorporeal attacker"
            left.append((0 if is_brilliant else self._now(max(stops, default=0)), reason))
        return min(left)

    def _now(self, dr: float) -> float:
        return _after_conditions(self.creature, Tally().plus("", dr)).value

    def _by_plus(self, dr: float, hit: Hit) -> tuple[float, str]:
        each = self._options.ignored_per_plus
        return dr - each * hit.attack.enhancement, f"by house rule, each +1 ignores {each}"

    def _by_touch(self, dr: float, hit: Hit) -> tuple[float, str]:
        share = self._options.against_touch if hit.attack.touch else "full"
        return dr * _SHARES[share], f"by house rule, {share} of it counts against a touch attack"

    def _by_critical(self, dr: float, hit: Hit) -> tuple[float, str]:
        share = self._options.against_criticals if hit.critical else "full"
        return dr * _SHARES[share], f"by house rule, {share} of it counts against a critical hit"

    def figures(self) -> list[Figure]:
        values = self.values
        critical = Figure("Critical defense", f"{values['critical_defense']:+g}")
        fortification = Figure(
            "Fortification",
            f"{self.fortification}%",
            "" if self.creature.hides_fortification else None,
        )
        return [
            Figure("Defense", f"{values['defense']:g}"),
            Figure("Flat-footed", f"{values['flat_footed']:g}"),
            *self._dr_figure(),
            *[critical] * (self._options.criticals == "defense"),
            *[fortification] * bool(self.fortification),
        ]

    def _dr_figure(self) -> list[Figure]:
        others = [each.stat for each in self.creature.other_dr]
        if not (amount := self.values["dr_armor"]):
            return [Figure("DR", " and ".join(others))] if others else []
        bypass, size = self._rank
        armor = f"{amount:g}/{NO_BYPASS if bypass in ('none', None) else bypass}"
        armor += f" ({size.title()})" if size else ""
        discreet = " and ".join([f"{amount:g}", *others]) if self._hides_rank else None
        return [Figure("DR", " and ".join([armor, *others]), discreet)]

    def reduction_in_words(self) -> list[str]:
        others = super().reduction_in_words()
        if not self.values["dr_armor"]:
            return others
        if self._hides_rank:
            return [f"DR {self.values['dr_armor']}/armor", *others]
        bypass, size = self._rank
        ways = [str(bypass)] * (bypass not in ("none", None))
        ways += [f"{size.title()} attackers"] if size else []
        by = f" (bypassed by {' or '.join(ways)})" if ways else ""
        return [f"DR {self.values['dr_armor']}/armor{by}", *others]


def _goes_with_dex(modifier: Modifier) -> bool:
    return modifier.value > 0 and (
        modifier.type in ("dodge", "haste") or modifier.component in ("dex", "dodge")
    )


def _burdens(creature: Creature, shield: Protection) -> Tally:
    """What stays even when the creature is caught off guard."""
    burdens = creature.dex if creature.dex.value < 0 else Tally()
    if shield.worn and not (gear := shield.worn.gear).proficient:
        return burdens.plus(f"Not proficient with {gear.name}", -gear.check_penalty)
    return burdens


def _agility(creature: Creature, shield: Protection) -> Tally:
    """What it then loses, apart from dodge bonuses."""
    return (Tally() if creature.dex.value < 0 else creature.dex) + shield.tally


def _unless_denied(creature: Creature, tally: Tally) -> Tally:
    return tally.lost("the creature is denied its Dex bonus") if creature.denied else tally


def _flat_footed(burdens: Tally, general: Stack, armor: Protection) -> Tally:
    flat = BASE + burdens + Tally(lines_of(m for m in general.counted if not _goes_with_dex(m)))
    if (suit := armor.worn) and suit.enhanced_by:
        source = suit.borrowed.source if suit.borrowed else suit.gear.name
        kind = "enhancement" if suit.borrowed or suit.gear.identified else None
        flat.lines.append(Line(source, tidy(suit.enhanced_by), kind))
    return flat


def _level_bonus(creature: Creature, armor: Protection, options: ArmorAsDROptions) -> Tally:
    suit, level = armor.worn, creature.level
    if not suit or not suit.gear.worn or level < 5:
        return Tally()
    bonus = Tally().plus(f"Level {level:g}", min(4, level // 5))
    if not options.level_bonus:
        return bonus.lost("by house rule, DR/armor does not grow with level")
    return bonus if suit.gear.proficient else bonus.lost(f"not proficient with {suit.gear.name}")


def _after_conditions(creature: Creature, dr: Tally) -> Tally:
    if creature.helpless or "pinned" in creature.conditions:
        dr = dr.plus("Helpless" if creature.helpless else "Pinned", -dr.value)
    elif held := [each for each in ("grappled", "entangled") if each in creature.conditions]:
        dr = dr.plus(f"Halved while {held[0]}", dr.value // 2 - dr.value)
    return dr.rounded_down()


def _highest_rank(creature: Creature, armor: Protection, natural: Tally) -> tuple[Rank, str | None]:
    ranks: list[tuple[int, str]] = [(1, "Armor")] if armor.tally.value > 0 else []
    for piece in filter(None, (armor.best, armor.worn)):
        name = piece.gear.name
        if piece.gear.adamantine and piece.gear.worn:
            ranks.append((3, f"{name} is adamantine"))
        else:
            ranks.append(
                (2, f"{name} is magical") if piece.magical else (1, f"{name} is nonmagical")
            )
    if natural.value > 0:
        ranks.append((1, "Natural armor"))
        for dr in creature.other_dr:
            reached = [rank for kind, rank in _RANK_OF_DR.items() if dr.names(kind)]
            if rank := max(reached, default=0) if dr.bypass else 4:
                ranks.append((rank, f"Natural armor with {dr}"))
    if not ranks:
        return _RANKS[0], None
    rank, why = max(ranks, key=lambda each: (each[0], len(each[1]), each[1]))
    return _RANKS[rank], why


def _house_rank(printed: Rank, options: ArmorAsDROptions) -> Rank:
    bypass, size = printed
    if size and options.size_bypass != "book":
        larger = SIZES[SIZES.index(size) + 1 :]
        size = larger[0] if larger and options.size_bypass == "one-larger" else None
    return Rank(bypass if options.weapon_bypass or not bypass else "none", size)


@cache
def _house_rules(options: ArmorAsDROptions) -> str | None:
    usual = vars(ArmorAsDROptions())
    chosen = [f"{key} = {value}" for key, value in vars(options).items() if value != usual[key]]
    return f"House rules: {', '.join(chosen).replace('_', ' ').lower()}" if chosen else None


def _bypassed(rank: Rank, hit: Hit) -> str | None:
    """By what, if it is."""
    if rank.size and hit.size >= SIZES.index(rank.size):
        return f"a {rank.size.title()} or larger attacker"
    return rank.bypass if rank.bypass != "none" and rank.bypass in hit.properties else None


def _flat_critical_defense(creature: Creature, dr: Tally, burdens: Tally, general: Stack) -> Tally:
    deflection = (m for m in general.counted if m.type == "deflection" and not _goes_with_dex(m))
    critical = Tally().plus("DR/armor", dr.value) + burdens + Tally(lines_of(deflection))
    for highest in creature.other_dr[:1]:
        critical = critical.plus(str(highest), highest.amount)
    return critical


def _attackers_modifier(attack: Attack, attacker: Creature | None) -> float:
    if attack.critical_dc_modifier is not None:
        return attack.critical_dc_modifier
    bonus, feats = (attacker.base_attack_bonus, attacker.critical_feats) if attacker else (0, [])
    return _modifier_for(
        bonus if attack.base_attack_bonus is None else attack.base_attack_bonus,
        len(feats) if attack.critical_feats is None else attack.critical_feats,
    )


@lru_cache(maxsize=256)
def _modifier_for(bonus: float, feats: int) -> float:
    return _critical_dc_modifier(bonus, ["Critical feat"] * feats).value


def _critical_dc_modifier(bonus: float, feats: list[str]) -> Tally:
    tally = Tally().plus(f"Half of base attack bonus {bonus:+g}", bonus // 2)
    tally.lines += [Line(feat, 1) for feat in feats[:10]]
    tally.ignored += [Ignored(feat, 1, "10 critical feats count at most") for feat in feats[10:]]
    return tally


VARIANT = Variant(
    name="armor-as-dr",
    title="Armor as DR",
    help="Creatures are easier to hit, and armor takes damage off each hit.",
    work_out=ArmorAsDR,
    columns={
        "defense": "Defense",
        "flat_footed": "Flat",
        "dr_armor": "DR",
        "dr_bypass": "Bypass",
        "critical_defense": "Crit",
    },
    options=ArmorAsDROptions,
    is_default=True,
    place=1,
)
