"""Armor as Damage Reduction, from Pathfinder's Ultimate Combat."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from gambeson.model.attack import SIZES, Attack, Size
from gambeson.model.creature import NO_BYPASS, Creature
from gambeson.model.derived import Entry, Figure, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Stack, lines_of
from gambeson.rules.defenses import (
    BASE,
    AttackerValues,
    CriticalDefense,
    Defenses,
    HouseRules,
    NumberToHit,
    Variant,
)
from gambeson.rules.hit import Hit, attacker_size
from gambeson.rules.protection import Protection, natural_armor, protection

Share = Literal["full", "half", "none"]


class Rank(NamedTuple):
    """One row of the book's table of what bypasses DR/armor."""

    bypass: str | None
    """The kind of weapon that bypasses it, or "none". It is None for a creature with no armor."""
    size: Size | None
    """Attackers of this size or larger bypass it."""


_RANKS = (
    Rank(None, None),
    Rank("magic", "large"),
    Rank("adamantine", "huge"),
    Rank("none", "gargantuan"),
    Rank("none", "colossal"),
    Rank("epic", None),
)
# Natural armor ranks higher on a creature that also has one of these kinds of DR.
_RANK_OF_DR = {"magic": 2, "adamantine": 3, "epic": 5}
_PASSING_ARMOR = frozenset({"brilliant energy", "amorphous", "swarm", "incorporeal"})
_SWARM_SHARE = {"fine": 0, "diminutive": 0.25, "tiny": 0.5}
_SHARES = {"full": 1, "half": 0.5, "none": 0}
_HASTE = "Haste is a dodge bonus here; the pf1 sheet keeps it while denied"


@dataclass(frozen=True)
class ArmorAsDROptions:
    size_bypass: Literal["book", "one-larger", "off"] = "book"
    """How big an attacker must be to bypass DR/armor. Better armor takes a bigger one."""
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
        self._rank = _rank_by_house_rule(self._printed_rank, options)
        self._hides_rank = any(x and not x.gear.identified for x in (armor.best, armor.worn))
        # What bypasses a suit would give away that it is magical.
        why, hidden = (None, True) if self._hides_rank else (why, None)

        penalties, dex_and_shield = _penalties(creature, shield), _dex_and_shield(creature, shield)
        flat = _flat_footed(penalties, general, armor)
        dodge = Tally(lines_of(filter(_is_lost_with_dex, general.counted)))
        defense = flat + _unless_denied(creature, dex_and_shield + dodge)
        defense.ignored += general.ignored
        dr = _after_conditions(creature, self._armor_share + self._natural)
        flat_critical = _flat_critical_defense(creature, dr, penalties, general)
        critical = (flat_critical + _unless_denied(creature, dex_and_shield)).rounded_down()
        lost = critical.value - flat_critical.rounded_down().value
        self._critical_defense_lost_when_flat_footed = lost
        modifier = _critical_dc_modifier(creature.base_attack_bonus, creature.critical_feats)

        entries = [
            defense.rounded_down().entry("defense", "Defense"),
            flat.rounded_down().entry("flat_footed", "Flat-footed"),
            dr.entry("dr_armor", "DR/armor", _options_in_words(options)),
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

    def values_of_attacker(self, attacker: Creature) -> AttackerValues:
        return _attacker_values(attacker.base_attack_bonus, len(attacker.critical_feats))

    def critical_defense(self, attack: Attack) -> CriticalDefense | None:
        if self._options.criticals == "confirm":
            return None
        bonus, modifier = self.values["critical_defense"], attack.critical_dc_modifier
        if attack.flat_footed:
            bonus -= self._critical_defense_lost_when_flat_footed
        if modifier is None:
            values = _attacker_values(attack.base_attack_bonus or 0, attack.critical_feats or 0)
            modifier = values.critical_dc_modifier
        return CriticalDefense(bonus, modifier, max(0, attacker_size(attack) - self.creature.size))

    @property
    def fortification(self) -> int:
        return int(min(max(self.values["fortification"], 0), 100))

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(minimum=self._options.minimum_damage)

    def physical_reduction(self, hit: Hit) -> Tally:
        armor, other = self._dr_against(hit), super().physical_reduction(hit)
        if self._options.stacks_with_other_dr:
            return armor + other
        lower, higher = sorted((other, armor), key=lambda each: each.value)
        return higher + lower.lost("by house rule, only the higher DR counts")

    @property
    def reduces_criticals_alike(self) -> bool:
        return self._options.against_criticals == "full"

    def is_armor_bypassed(self, hit: Hit) -> bool:
        return self.values["dr_armor"] > 0 and not self._dr_against(hit).value

    def _dr_against(self, hit: Hit) -> Tally:
        """Returns the DR/armor that this hit meets, with a reason for each point that is lost."""
        left = max(0, self.values["dr_armor"])
        if cause := _bypassed_by(self._rank, hit):
            return Tally().plus("DR/armor", left).lost(f"{cause} bypasses it")
        ignored = []
        for lessen in self._ways_past_armor(hit) if left else ():
            amount, reason = lessen(left, hit)
            if (amount := max(0, math.floor(amount))) < left:
                ignored.append(Ignored("DR/armor", left - amount, reason))
                left = amount
        cause = _bypassed_by(self._printed_rank, hit)
        label = f"DR/armor, which by house rule {cause} does not bypass" if cause else "DR/armor"
        return Tally([], ignored).plus(label, left)

    def _ways_past_armor(self, hit: Hit) -> Iterator[Callable[[float, Hit], tuple[float, str]]]:
        if not _PASSING_ARMOR.isdisjoint(hit.counts_as):
            yield self._by_attacker
        if self._options.ignored_per_plus:
            yield self._by_plus
        if hit.attack.touch:
            yield self._by_touch
        if hit.critical:
            yield self._by_critical

    def _by_attacker(self, dr: float, hit: Hit) -> tuple[float, str]:
        """Of the ways in which this attacker gets past armor, the one that leaves least counts."""
        share, natural = self._armor_share.value, self._natural.value
        left = [(dr, "")]
        is_brilliant = "brilliant energy" in hit.counts_as
        if is_brilliant:
            dr -= self._under_conditions(share + natural) - self._under_conditions(natural)
            left.append((dr, "brilliant energy ignores the armor's share"))
        if "amorphous" in hit.counts_as:
            left.append((dr / 2, "it is halved against an amorphous attacker"))
        members = SIZES[attacker_size(hit.attack)] if "swarm" in hit.counts_as else ""
        if members in _SWARM_SHARE:
            reason = f"a swarm of {members.title()} creatures gets through"
            left.append((dr * _SWARM_SHARE[members], reason))
        if "incorporeal" in hit.counts_as:
            stops = [piece.total for piece in self._armor.pieces if piece.gear.force]
            suits = filter(None, (self._armor.best, self._armor.worn))
            stops += [share for suit in suits if suit.gear.ghost_touch]
            reason = "only force and ghost touch stop an incorporeal attacker"
            stopped = 0 if is_brilliant else self._under_conditions(max(stops, default=0))
            left.append((stopped, reason))
        return min(left)

    def _under_conditions(self, dr: float) -> float:
        return _after_conditions(self.creature, Tally().plus("", dr)).value

    def _by_plus(self, dr: float, hit: Hit) -> tuple[float, str]:
        each = self._options.ignored_per_plus
        return dr - each * hit.attack.enhancement, f"by house rule, each +1 ignores {each}"

    def _by_touch(self, dr: float, hit: Hit) -> tuple[float, str]:
        share = self._options.against_touch
        return dr * _SHARES[share], f"by house rule, {share} of it counts against a touch attack"

    def _by_critical(self, dr: float, hit: Hit) -> tuple[float, str]:
        share = self._options.against_criticals
        return dr * _SHARES[share], f"by house rule, {share} of it counts against a critical hit"

    def figures(self) -> list[Figure]:
        values = self.values
        figures = [
            Figure("Defense", f"{values['defense']:g}"),
            Figure("Flat-footed", f"{values['flat_footed']:g}"),
            *self._dr_figure(),
        ]
        if self._options.criticals == "defense":
            figures.append(Figure("Critical defense", f"{values['critical_defense']:+g}"))
        if self.fortification:
            for_players = "" if self.creature.hides_fortification else None
            figures.append(Figure("Fortification", f"{self.fortification}%", for_players))
        return figures

    def _dr_figure(self) -> list[Figure]:
        others = [each.stat for each in self.creature.other_dr]
        if not (amount := self.values["dr_armor"]):
            return [Figure("DR", " and ".join(others))] if others else []
        bypass, size = self._rank
        armor = f"{amount:g}/{NO_BYPASS if bypass in ('none', None) else bypass}"
        armor += f" ({size.title()})" if size else ""
        for_players = " and ".join([f"{amount:g}", *others]) if self._hides_rank else None
        return [Figure("DR", " and ".join([armor, *others]), for_players)]

    def reduction_in_words(self) -> list[str]:
        others = super().reduction_in_words()
        if not self.values["dr_armor"]:
            return others
        if self._hides_rank:
            return [f"DR {self.values['dr_armor']}/armor", *others]
        bypass, size = self._rank
        ways = [bypass] if bypass and bypass != "none" else []
        ways += [f"{size.title()} attackers"] if size else []
        by = f" (bypassed by {' or '.join(ways)})" if ways else ""
        return [f"DR {self.values['dr_armor']}/armor{by}", *others]


def _is_lost_with_dex(modifier: Modifier) -> bool:
    is_dodge = modifier.type in ("dodge", "haste") or modifier.component in ("dex", "dodge")
    return is_dodge and modifier.value > 0


def _penalties(creature: Creature, shield: Protection) -> Tally:
    """Returns the Dex and shield penalties, which stay even when the creature is flat-footed."""
    penalties = creature.dex if creature.dex.value < 0 else Tally()
    if shield.worn and not (gear := shield.worn.gear).proficient:
        return penalties.plus(f"Not proficient with {gear.name}", -gear.check_penalty)
    return penalties


def _dex_and_shield(creature: Creature, shield: Protection) -> Tally:
    """Returns the Dex and shield bonuses, which a flat-footed creature loses."""
    return (Tally() if creature.dex.value < 0 else creature.dex) + shield.tally


def _unless_denied(creature: Creature, tally: Tally) -> Tally:
    return tally.lost("the creature is denied its Dex bonus") if creature.denied else tally


def _flat_footed(penalties: Tally, general: Stack, armor: Protection) -> Tally:
    kept = (each for each in general.counted if not _is_lost_with_dex(each))
    flat = BASE + penalties + Tally(lines_of(kept))
    if (suit := armor.worn) and suit.enhanced_by:
        source = suit.vestment.source if suit.vestment else suit.gear.name
        kind = "enhancement" if suit.vestment or suit.gear.identified else None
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
    """Returns the rank of the creature's best armor, and the words for what gives that rank."""
    ranks: list[tuple[int, str]] = [(1, "Armor")] if armor.tally.value > 0 else []
    for piece in filter(None, (armor.best, armor.worn)):
        name = piece.gear.name
        if piece.gear.adamantine and piece.gear.worn:
            ranks.append((3, f"{name} is adamantine"))
        elif piece.magical:
            ranks.append((2, f"{name} is magical"))
        else:
            ranks.append((1, f"{name} is nonmagical"))
    if natural.value > 0:
        ranks.append((1, "Natural armor"))
        for dr in creature.other_dr:
            reached = [rank for kind, rank in _RANK_OF_DR.items() if dr.names(kind)]
            rank = max(reached, default=0) if dr.bypass else 4
            if rank:
                ranks.append((rank, f"Natural armor with {dr}"))
    if not ranks:
        return _RANKS[0], None
    # Ties go by the words, so that the order of the items never matters.
    rank, why = max(ranks, key=lambda each: (each[0], len(each[1]), each[1]))
    return _RANKS[rank], why


def _rank_by_house_rule(printed: Rank, options: ArmorAsDROptions) -> Rank:
    bypass, size = printed
    if size and options.size_bypass != "book":
        larger = SIZES[SIZES.index(size) + 1 :]
        size = larger[0] if larger and options.size_bypass == "one-larger" else None
    return Rank(bypass if options.weapon_bypass or not bypass else "none", size)


@cache
def _options_in_words(options: ArmorAsDROptions) -> str | None:
    usual = vars(ArmorAsDROptions())
    chosen = [f"{key} = {value}" for key, value in vars(options).items() if value != usual[key]]
    return f"House rules: {', '.join(chosen).replace('_', ' ').lower()}" if chosen else None


def _bypassed_by(rank: Rank, hit: Hit) -> str | None:
    """Returns the words for what bypasses this rank of armor, if the hit does."""
    if rank.size and attacker_size(hit.attack) >= SIZES.index(rank.size):
        return f"a {rank.size.title()} or larger attacker"
    return rank.bypass if rank.bypass != "none" and rank.bypass in hit.counts_as else None


def _flat_critical_defense(
    creature: Creature, dr: Tally, penalties: Tally, general: Stack
) -> Tally:
    deflection = (m for m in general.counted if m.type == "deflection" and not _is_lost_with_dex(m))
    critical = Tally().plus("DR/armor", dr.value) + penalties + Tally(lines_of(deflection))
    highest = next(iter(creature.other_dr), None)
    return critical.plus(str(highest), highest.amount) if highest else critical


@lru_cache(maxsize=256)
def _attacker_values(base_attack_bonus: float, critical_feats: int) -> AttackerValues:
    modifier = _critical_dc_modifier(base_attack_bonus, ["Critical feat"] * critical_feats)
    return AttackerValues(critical_dc_modifier=modifier.value)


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
