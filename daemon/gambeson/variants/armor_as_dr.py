"""Armor as Damage Reduction, from Pathfinder's Ultimate Combat."""

from dataclasses import replace
from typing import NamedTuple

from gambeson.model.attack import SIZES, Attack, Size
from gambeson.model.creature import NO_BYPASS, Creature
from gambeson.model.derived import Entry, Figure, Ignored, Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Stack, lines_of
from gambeson.rules.defenses import BASE, Against, CriticalDefense, Defenses, Variant
from gambeson.rules.hit import Hit, attacker_size
from gambeson.rules.protection import Protection, natural_armor, protection
from gambeson.rules.steps import Term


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
_HASTE = "Haste is a dodge bonus here; the pf1 sheet keeps it while denied"


class ArmorAsDR(Defenses):
    def __init__(self, variant: Variant, creature: Creature, options: None) -> None:
        armor, shield = protection(creature, "armor"), protection(creature, "shield")
        general = Stack(STANDARD, creature.general_modifiers())
        self._armor = armor
        self._armor_share = armor.tally + _level_bonus(creature, armor)
        self._natural = natural_armor(creature)
        self._rank, why = _highest_rank(creature, armor, self._natural)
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
            dr.entry("dr_armor", "DR/armor"),
            Entry("dr_bypass", "Bypassed by", self._rank.bypass, note=why, gm_only=hidden),
            Entry("dr_bypass_size", "Bypassed by size", self._rank.size, gm_only=hidden),
            critical.entry("critical_defense", "Critical defense"),
            modifier.entry("critical_dc_modifier", "Critical DC modifier"),
            replace(
                creature.fortification.entry("fortification", "Fortification %"),
                gm_only=creature.hides_fortification or None,
            ),
        ]
        is_hasted = any(each.type == "haste" for each in general.counted)
        notes = (armor.note, shield.note, _HASTE if is_hasted else None)
        super().__init__(variant, creature, entries, notes=notes)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against:
        if flat_footed:
            return Against("flat-footed Defense", self.values["flat_footed"])
        return Against("Defense", self.values["defense"])

    def critical_defense(self, attack: Attack, attacker: Creature | None) -> CriticalDefense | None:
        dc = (
            Term("die", attack.roll or 0),
            Term("attacker", _attackers_modifier(attack, attacker)),
            Term("size", max(0, attacker_size(attack, attacker) - self.creature.size)),
        )
        lost = self._agile_share_of_critical if attack.flat_footed else 0
        bonus = self.values["critical_defense"] - lost
        return CriticalDefense(bonus, tuple(term for term in dc if term.amount))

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
        amount = _after_conditions(self.creature, Tally().plus("", amount)).value
        tally = Tally().plus("DR/armor", amount)
        if amount < full:
            tally.ignored.append(Ignored("DR/armor", full - amount, reason))
        return tally

    def figures(self) -> list[Figure]:
        values = self.values
        fortification = Figure(
            "Fortification",
            f"{self.fortification}%",
            "" if self.creature.hides_fortification else None,
        )
        return [
            Figure("Defense", f"{values['defense']:g}"),
            Figure("Flat-footed", f"{values['flat_footed']:g}"),
            *self._dr_figure(),
            Figure("Critical defense", f"{values['critical_defense']:+g}"),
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
        ways = [bypass] * (bypass != "none") + ([f"{size.title()} attackers"] if size else [])
        return [
            f"DR {self.values['dr_armor']}/armor (bypassed by {' or '.join(map(str, ways))})",
            *others,
        ]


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


def _level_bonus(creature: Creature, armor: Protection) -> Tally:
    suit, level = armor.worn, creature.level
    if not suit or not suit.gear.worn or level < 5:
        return Tally()
    bonus = Tally().plus(f"Level {level:g}", min(4, level // 5))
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


def _flat_critical_defense(creature: Creature, dr: Tally, burdens: Tally, general: Stack) -> Tally:
    deflection = (m for m in general.counted if m.type == "deflection" and not _goes_with_dex(m))
    critical = Tally().plus("DR/armor", dr.value) + burdens + Tally(lines_of(deflection))
    for highest in creature.other_dr[:1]:
        critical = critical.plus(str(highest), highest.amount)
    return critical


def _attackers_modifier(attack: Attack, attacker: Creature | None) -> float:
    bonus, feats = (attacker.base_attack_bonus, attacker.critical_feats) if attacker else (0, [])
    if attack.base_attack_bonus is not None:
        bonus = attack.base_attack_bonus
    if attack.critical_feats is not None:
        feats = ["Critical feat"] * attack.critical_feats
    return _critical_dc_modifier(bonus, feats).value


def _critical_dc_modifier(bonus: float, feats: list[str]) -> Tally:
    tally = Tally().plus(f"Half of base attack bonus {bonus:+g}", bonus // 2)
    tally.lines += [Line(feat, 1) for feat in feats[:10]]
    tally.ignored += [Ignored(feat, 1, "10 critical feats count at most") for feat in feats[10:]]
    return tally


VARIANT = Variant(
    name="armor-as-dr",
    title="Armor as DR",
    work_out=ArmorAsDR,
    columns={
        "defense": "Defense",
        "flat_footed": "Flat",
        "dr_armor": "DR",
        "dr_bypass": "Bypass",
        "critical_defense": "Crit",
    },
    is_default=True,
    place=1,
)
