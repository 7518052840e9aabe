"""Reads the characters and monsters of Old-School Essentials, whose AC is descending."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args

from msgspec import Raw

from gambeson.decoding import Number, Shape, Valued, decode, number, number_in
from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction, Creature
from gambeson.model.derived import Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.world import Ability, FoundryTotals, WorldSettings
from gambeson.systems.base import SystemActor
from gambeson.systems.budget import ENTRY_STEPS, Budget
from gambeson.systems.document import ActorDocument
from gambeson.systems.ose.effects import SCALE, after_effects
from gambeson.systems.overrides import OverrideReader, extra_modifiers

_BASE_AC, _BASE_AAC = 9, 10
_BEST_AC, _WORST_AC = -10, 12
"""The range of descending AC in the game. The worst is that of no armor and Dex 3."""
_STEPS = (4, 6, 9, 13, 16, 18)
"""The scores at which an ability's modifier rises by 1, from -3."""


class _ArmorClass(Valued):
    mod: Number = None


class _Details(Shape):
    level: Any = None


class _Health(Shape):
    hd: Any = None


class _Thac0(Valued):
    bba: Any = None
    """The attack bonus on the ascending scale. It is read only where an effect changes it."""


class _ActorData(Shape):
    scores: dict[str, Valued | None] | None = None
    details: _Details | None = None
    hp: _Health | None = None
    ac: _ArmorClass | None = None
    aac: _ArmorClass | None = None
    thac0: _Thac0 | None = None


class _ItemData(Shape):
    type: str | None = None
    equipped: bool | None = None
    ac: Valued | None = None
    aac: Valued | None = None


_Armor = list[tuple[str, _ItemData]]


class Ose(SystemActor):
    """An ose actor. It stores AC twice: descending as `ac`, and ascending as `aac`."""

    actor_types = frozenset({"character", "monster"})
    family = "descending-AC"

    def __init__(self, document: ActorDocument, settings: WorldSettings, live_version: str) -> None:
        budget = Budget()
        budget.spend(ENTRY_STEPS * len(document.items or ()))
        data = stored = decode(document.body, _ActorData, document.root)
        self._typed_ac = number_in(stored.ac), number_in(stored.aac)
        monsters_ac = _both_scales(*self._typed_ac)
        self._effects = after_effects(document, *monsters_ac, budget)
        if self._effects.body is not document.body:
            data = decode(self._effects.body, _ActorData, document.root)
            monsters_ac = number_in(data.ac), number_in(data.aac)
        self._document = document
        self.creature = creature = Creature(
            system="ose",
            family=self.family,
            is_pc=document.type == "character",
            standard={},
            modifiers=[],
        )
        self._read_thac0(data.thac0)
        self._read_level(data)
        overrides = OverrideReader(creature.notes, creature.warnings, budget)
        armor, extras = _read_items(document, overrides)
        if creature.is_pc:
            self._read_character(data, armor)
            self._read_ac_bonus(data, stored)
        else:
            self._read_monster(*monsters_ac)
        self._warn_of_impossible_ac()
        self._read_invulnerability()
        own = overrides.of_actor(document.overrides)
        creature.own_variant = own.variant if own else None
        creature.modifiers += extra_modifiers(own, overrides.given) + extras
        creature.overrides = overrides.given

    def _on_worlds_scale(
        self, what: str, paths: tuple[str, str], descending: float, ascending: float
    ) -> float:
        """Returns the figure that came from the descending scale, unless effects pick the other.

        An actor does not say which scale its world uses, but nobody makes an effect for the other.
        """
        is_descending, is_ascending = (path in self._effects.changed_alone for path in paths)
        if is_descending and is_ascending and tidy(descending - ascending):
            self.creature.warnings.append(
                f"Its effects change {what} differently on the two scales, and the ascending one "
                f"is used. Let each effect change both {paths[0]} and {paths[1]}"
            )
        return ascending if is_ascending else descending

    def _read_thac0(self, stored: _Thac0 | None) -> None:
        thac0 = number_in(stored, SCALE)
        bonus = stored.bba if stored and isinstance(stored.bba, int | float) else SCALE - thac0
        paths = ("thac0.value", "thac0.bba")
        self.creature.thac0 = self._on_worlds_scale("THAC0", paths, thac0, SCALE - bonus)

    def _read_level(self, data: _ActorData) -> None:
        creature = self.creature
        # A monster's level is the number of its Hit Dice, which are typed as "3d8+1".
        level, hit_dice = data.details and data.details.level, data.hp and data.hp.hd
        count = re.match(r"\s*([0-9]{1,3})", str(level if creature.is_pc else hit_dice))
        creature.level = int(count[1]) if count else 1
        creature.class_levels = creature.level if creature.is_pc else 0
        creature.base_attack_bonus = SCALE - creature.thac0

    def _read_monster(self, ac: float, aac: float) -> None:
        if not ac and not aac:
            self.creature.warnings.append(
                "No AC is typed in, so it is taken as 0 (descending). Type it on the sheet"
            )
        used = self._on_worlds_scale("AC", ("ac.value", "aac.value"), ac, SCALE - aac)
        self.creature.unprotected_ac = Tally([Line("Monster's AC", used)])
        self.creature.standard = {
            "ac": Tally([Line("Monster's AC", ac)]),
            "aac": Tally([Line("Monster's AC", aac)]),
        }

    def _read_character(self, data: _ActorData, armor: _Armor) -> None:
        creature = self.creature
        scores = {name: number_in((data.scores or {}).get(name), 10) for name in get_args(Ability)}
        creature.abilities = {name: bisect_right(_STEPS, scores[name]) - 3 for name in scores}
        dex = creature.abilities["dex"]
        creature.dex = Tally().plus("Dex", dex)
        worn = next((item.type or "light" for _, item in armor if item.type != "shield"), "")
        creature.armor_weight = {"light": 1, "heavy": 3}.get(worn, 0)
        creature.unprotected_ac = ac = Tally([Line("Unarmored", _BASE_AC)]).plus("Dex", -dex)
        aac = Tally([Line("Unarmored", _BASE_AAC)]).plus("Dex", dex)
        first: dict[str, str] = {}
        for name, item in armor:
            slot = "shield" if item.type == "shield" else "armor"
            descending, ascending = number_in(item.ac, _BASE_AC), number_in(item.aac, _BASE_AAC)
            # A new item holds 9 and 10, an imported one may hold 0, and a GM fills in one scale.
            only_ascending = descending in (0, _BASE_AC) and ascending not in (0, _BASE_AAC)
            if slot == "armor":  # Armor stores its wearer's AC, and a shield its bonus.
                descending, ascending = _BASE_AC - descending, ascending - _BASE_AAC
            bonus = ascending if only_ascending else descending
            void = f"only the first {slot} counts, {first[slot]}" if slot in first else None
            creature.modifiers.append(Modifier(bonus, slot, "untyped", name, void=void))
            if not void:
                first[slot] = name
                ac, aac = ac.plus(name, -descending), aac.plus(name, ascending)
        creature.standard = {"ac": ac, "aac": aac}

    def _read_ac_bonus(self, data: _ActorData, stored: _ActorData) -> None:
        creature = self.creature
        descending, ascending = _ac_bonus(data.ac), _ac_bonus(data.aac)
        bonus = self._on_worlds_scale("the AC bonus", ("ac.mod", "aac.mod"), descending, ascending)
        # Older versions of ose store a typed bonus only on the scale that the world uses.
        only_ascending = _ac_bonus(stored.aac) and not _ac_bonus(stored.ac)
        if only_ascending and "ac.mod" not in self._effects.changed_alone:
            bonus = ascending
        creature.modifiers.append(Modifier(bonus, "general", "untyped", "AC bonus"))
        creature.standard = {
            "ac": creature.standard["ac"].plus("AC bonus", -descending),
            "aac": creature.standard["aac"].plus("AC bonus", ascending),
        }

    def _warn_of_impossible_ac(self) -> None:
        creature = self.creature
        bonuses = sum(modifier.value for modifier in creature.modifiers if not modifier.void)
        ac = creature.unprotected_ac.value - bonuses
        if not _BEST_AC <= ac <= _WORST_AC:
            where = "the AC of its armor, and its AC bonus" if creature.is_pc else "it on the sheet"
            creature.warnings.append(
                f"AC {ac:g} looks like a typing slip, as descending AC runs from {_WORST_AC} to "
                f"{_BEST_AC}. It is used as it stands, so correct {where}"
            )

    def _read_invulnerability(self) -> None:
        # Its patterns take time to compile, which a command on pf1 actors need not spend.
        from gambeson.systems.ose.invulnerability import read_invulnerability

        self.creature.invulnerability = read_invulnerability(self._document, self.creature.warnings)

    @classmethod
    def resembles(cls, document: ActorDocument) -> bool | None:
        keys = decode(document.body, dict[str, Raw])
        return True if "aac" in keys and "thac0" in keys else None

    def combat_stats(self) -> CombatStats:
        from gambeson.systems.ose.attacks import combat_stats_of  # Most commands never need it.

        return combat_stats_of(self._document, self._effects.body, self.creature)

    def totals(self) -> FoundryTotals:
        standard = self.creature.standard
        return FoundryTotals(ac=standard["ac"].value, aac=standard["aac"].value)

    def corrections(self, seen: FoundryTotals) -> Iterator[Correction]:
        creature = self.creature
        if seen.ac is None or seen.aac is None:
            return
        ours = creature.standard
        gap, ascending_gap = tidy(seen.ac - ours["ac"].value), tidy(seen.aac - ours["aac"].value)
        # Foundry's figure means nothing on a scale that was left blank, so the other one tells.
        if not creature.is_pc and _both_scales(*self._typed_ac) != self._typed_ac:
            gap = gap if self._typed_ac[0] else -ascending_gap
            ascending_gap = -gap
        if gap or ascending_gap:
            gaps = {"ac": gap, "aac": ascending_gap}
            standard = {key: tally.plus("AC", gaps[key]) for key, tally in ours.items()}
            gain = -gap or ascending_gap
            modifiers = [*creature.modifiers, Modifier(gain, "general", "untyped", "AC")]
            yield Correction("AC", replace(creature, standard=standard, modifiers=modifiers))


def _read_items(
    document: ActorDocument, overrides: OverrideReader
) -> tuple[_Armor, list[Modifier]]:
    """Returns the equipped armor and shields, and the modifiers that items' overrides add."""
    armor, extras = [], []
    for index, item in document.embedded_items():
        item.refuse_misspelt_type(index, ("armor",))
        if item.type != "armor" and not item.overrides:
            continue
        data = decode(item.body, _ItemData, f"items[{index}].{item.root}")
        if item.type == "armor" and data.equipped:
            armor.append((item.title, data))
        # An ability, or an item of an older ose, cannot be equipped and always counts.
        if data.equipped or (data.equipped is None and item.type not in ("armor", "weapon")):
            of_item = overrides.of_item(item.overrides, item.title)
            extras += extra_modifiers(of_item, overrides.given, item.title)
        else:
            overrides.pass_over(item.overrides, item.title)
    return armor, extras


def _ac_bonus(field: _ArmorClass | None) -> float:
    return number(field.mod) if field else 0


def _both_scales(ac: float, aac: float) -> tuple[float, float]:
    """Returns descending and ascending AC. An imported monster may have only one filled in."""
    if ac and not aac:
        return ac, SCALE - ac
    return (SCALE - aac, aac) if aac and not ac else (ac, aac)
