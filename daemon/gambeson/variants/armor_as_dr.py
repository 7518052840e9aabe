"""Armor as Damage Reduction, from Pathfinder's Ultimate Combat."""

from typing import ClassVar, NamedTuple

from gambeson.model.attack import SIZES, Size
from gambeson.model.creature import Creature
from gambeson.model.derived import Entry, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Stack, lines_of
from gambeson.variants.base import BASE, Against, Variant
from gambeson.variants.hit import Hit
from gambeson.variants.protection import natural_armor, protection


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


def critical_dc_modifier(attacker: Creature) -> Tally:
    feats = attacker.critical_feats
    bonus = attacker.base_attack_bonus
    tally = Tally().plus(f"Half of base attack bonus {bonus:+g}", bonus // 2)
    tally.lines += [Line(feat, 1) for feat in feats[:10]]
    tally.ignored += [Ignored(feat, 1, "10 critical feats count at most") for feat in feats[10:]]
    return tally


class ArmorAsDR(Variant):
    name = "armor-as-dr"
    columns: ClassVar = {
        "defense": "Defense",
        "flat_footed": "Flat",
        "dr_armor": "DR",
        "dr_bypass": "Bypass",
        "critical_defense": "Crit",
    }

    def _work_out(self) -> list[Entry]:
        creature = self.creature
        self._armor = armor = protection(creature, "armor")
        shield = protection(creature, "shield")
        self._natural = natural_armor(creature)
        self._armor_share = armor.tally + self._level_bonus()
        self.notes += [each.note for each in (armor, shield) if each.note]

        general = Stack(STANDARD, creature.general_modifiers())
        dodge = Tally(lines_of(filter(_goes_with_dex, general.counted)))
        steady = [each for each in general.counted if not _goes_with_dex(each)]
        if any(each.type == "haste" for each in general.counted):
            self.notes.append("Haste is a dodge bonus here; the pf1 sheet keeps it while denied")

        # What a creature has even when it is caught off guard, and what it has only when not.
        burdens, agile = (
            (creature.dex, Tally()) if creature.dex.value < 0 else (Tally(), creature.dex)
        )
        agile += shield.tally
        if shield.worn and not (gear := shield.worn.gear).proficient:
            burdens = burdens.plus(f"Not proficient with {gear.name}", -gear.check_penalty)

        flat = BASE + burdens + Tally(lines_of(steady))
        if armor.worn:
            source = armor.worn.borrowed.source if armor.worn.borrowed else armor.worn.gear.name
            if armor.worn.enhanced_by:
                flat.lines.append(Line(source, tidy(armor.worn.enhanced_by), "enhancement"))
        defense = flat + self._unless_denied(agile + dodge) + Tally([], general.ignored)

        dr = self._dr_after_conditions(self._armor_share + self._natural)
        self._rank, why = self._highest_rank()
        deflection = Tally(lines_of(each for each in steady if each.type == "deflection"))
        critical = Tally().plus("DR/armor", dr.value) + burdens + deflection
        if creature.other_dr:
            critical = critical.plus(str(creature.other_dr[0]), creature.other_dr[0].amount)
        self._flat_critical_defense = critical.rounded_down().value
        critical += self._unless_denied(agile)

        return [
            defense.rounded_down().entry("defense", "Defense"),
            flat.rounded_down().entry("flat_footed", "Flat-footed"),
            dr.entry("dr_armor", "DR/armor"),
            Entry("dr_bypass", "Bypassed by", self._rank.bypass, note=why),
            Entry("dr_bypass_size", "Bypassed by size", self._rank.size),
            critical.rounded_down().entry("critical_defense", "Critical defense"),
            critical_dc_modifier(creature).entry("critical_dc_modifier", "Critical DC modifier"),
            creature.fortification.entry("fortification", "Fortification %"),
        ]

    def _unless_denied(self, tally: Tally) -> Tally:
        return tally.lost("the creature is denied its Dex bonus") if self.creature.denied else tally

    def _level_bonus(self) -> Tally:
        suit, level = self._armor.worn, self.creature.level
        if not suit or not suit.gear.worn or level < 5:
            return Tally()
        bonus = Tally().plus(f"Level {level:g}", min(4, level // 5))
        return (
            bonus if suit.gear.proficient else bonus.lost(f"not proficient with {suit.gear.name}")
        )

    def _dr_after_conditions(self, dr: Tally) -> Tally:
        creature = self.creature
        if creature.helpless or "pinned" in creature.conditions:
            dr = dr.plus("Helpless" if creature.helpless else "Pinned", -dr.value)
        elif held := [each for each in ("grappled", "entangled") if each in creature.conditions]:
            dr = dr.plus(f"Halved while {held[0]}", dr.value // 2 - dr.value)
        return dr.rounded_down()

    def _highest_rank(self) -> tuple[Rank, str | None]:
        armor = self._armor
        ranks: list[tuple[int, str]] = [(1, "Armor")] if armor.tally.value > 0 else []
        for piece in filter(None, (armor.best, armor.worn)):
            name = piece.gear.name
            if piece.gear.adamantine and piece.gear.worn:
                ranks.append((3, f"{name} is adamantine"))
            else:
                ranks.append(
                    (2, f"{name} is magical") if piece.magical else (1, f"{name} is nonmagical")
                )
        if self._natural.value > 0:
            ranks.append((1, "Natural armor"))
            for dr in self.creature.other_dr:
                reached = [rank for kind, rank in _RANK_OF_DR.items() if dr.names(kind)]
                if rank := max(reached, default=0) if dr.bypass else 4:
                    ranks.append((rank, f"Natural armor with {dr}"))
        if not ranks:
            return _RANKS[0], None
        rank, why = max(ranks, key=lambda each: (each[0], len(each[1]), each[1]))
        return _RANKS[rank], why

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against:
        if flat_footed:
            return Against("flat-footed Defense", self.values["flat_footed"])
        return Against("Defense", self.values["defense"])

    def critical_defense(self, *, flat_footed: bool) -> float:
        value: float = self.values["critical_defense"]
        return self._flat_critical_defense if flat_footed else value

    def physical_reduction(self, hit: Hit) -> Tally:
        return self._dr_against(hit) + super().physical_reduction(hit)

    def _dr_against(self, hit: Hit) -> Tally:
        full = self.values["dr_armor"]
        whole = Tally().plus("DR/armor", full)
        bypass, size = self._rank
        if size and hit.size >= SIZES.index(size):
            return whole.lost(f"a {size.title()} or larger attacker bypasses it")
        if bypass != "none" and bypass in hit.properties:
            return whole.lost(f"{bypass} bypasses it")

        share, natural = self._armor_share.value, self._natural.value
        force = max((piece.total for piece in self._armor.pieces if piece.gear.force), default=0)
        left = [(share + natural, "")]
        if "brilliant energy" in hit.properties:
            share = force = 0
            left.append((natural, "brilliant energy ignores the armor's share"))
        if "amorphous" in hit.properties:
            left.append(((share + natural) / 2, "it is halved against an amorphous attacker"))
        if "swarm" in hit.properties and (members := SIZES[hit.size]) in _SWARM_SHARE:
            reason = f"a swarm of {members.title()} creatures gets through"
            left.append(((share + natural) * _SWARM_SHARE[members], reason))
        if "incorporeal" in hit.properties:
            suits = (self._armor.best, self._armor.worn)
            ghost_touch = any(piece and piece.gear.ghost_touch for piece in suits)
            reason = "only force and ghost touch stop an incorporeal attacker"
            left.append((max(force, share if ghost_touch else 0), reason))

        amount, reason = min(left)
        amount = self._dr_after_conditions(Tally().plus("", amount)).value
        tally = Tally().plus("DR/armor", amount)
        if amount < full:
            tally.ignored.append(Ignored("DR/armor", full - amount, reason))
        return tally

    def reduction_in_words(self) -> list[str]:
        others = super().reduction_in_words()
        if not self.values["dr_armor"]:
            return others
        bypass, size = self._rank
        ways = [bypass] * (bypass != "none") + ([f"{size.title()} attackers"] if size else [])
        return [
            f"DR {self.values['dr_armor']}/armor (bypassed by {' or '.join(map(str, ways))})",
            *others,
        ]


def _goes_with_dex(modifier: Modifier) -> bool:
    return modifier.value > 0 and (
        modifier.type in ("dodge", "haste") or modifier.component in ("dex", "dodge")
    )
