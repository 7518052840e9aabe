"""Shares out the "conversion buff" that the stat block importer puts on a monster.

The importer lumps all the AC that it cannot place into one armor bonus on that buff. The variants
must know what is really armor, so the printed touch and flat-footed AC are used to split it up.
"""

import re
from collections.abc import Callable

from msgspec import Struct

from gambeson.decoding import number
from gambeson.model.modifier import Gear, Modifier
from gambeson.model.stacking import STANDARD, Stack
from gambeson.systems.pf1.defenses.recognition import gear_of
from gambeson.systems.pf1.defenses.traits import creature_types
from gambeson.systems.pf1.importer.printed import (
    UNSET,
    PrintedAC,
    as_imported,
    conversion_buff,
    has_later_items,
    printed_ac,
)
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item
from gambeson.systems.pf1.stored.shapes import PhysicalData

_LUMPED_TYPES = ("untyped", "base", "")
_WEAR_NO_ARMOR = frozenset({"animal", "magical beast", "vermin", "ooze", "plant", "dragon"})
_SHIELD = re.compile(r"\b(shield|buckler|klar|madu)\b(?! of faith)")
_SHIELD_BONUSES = {"tower": 4, "heavy": 2, "light": 1, "buckler": 1, "klar": 1, "madu": 1}
_PLUS = re.compile(r"\+(\d)\b")


def with_buff_shared_out(
    sheet: Sheet, read: Callable[[Sheet], list[Modifier]], notes: list[str], warnings: list[str]
) -> list[Modifier]:
    """Returns the modifiers that `read` finds on the sheet, with those of the buff put right."""
    if not (buff := conversion_buff(sheet.actor)):
        return read(sheet)
    # The plan is made for the monster as it was imported, so that a spell cannot change it.
    printed = printed_ac(sheet.actor)
    original = as_imported(sheet, buff, printed) if printed else sheet
    current = _Buff(buff, sheet, read(sheet))
    imported = current if original is sheet else _Buff(buff, original, read(original))
    plan = imported.plan(printed)
    imported.move_points(plan)
    if current is not imported:
        current.move_points(plan)
    if plan.warning:
        warnings.append(plan.warning)
    elif printed and printed.touch is not None and imported.touch_ac() != printed.touch:
        warnings.append(
            f"Touch AC comes to {imported.touch_ac():g}, but the stat block printed "
            f"{printed.touch:g}, so some points are on the wrong side of the armor. Compare the "
            "sheet's Dex, natural armor and its armor's max Dex with the book"
        )
    current.place_armor(plan)
    notes += [f"{buff.name}: {note}" for note in current.notes]
    return current.modifiers


class _Plan(Struct):
    """How the buff's points are to be shared out."""

    to_armor: float
    """The points that go from general bonuses to armor. If negative, they go the other way."""
    as_dodge: float = 0
    """How many of the points that leave armor are lost when flat-footed."""
    is_natural: bool = False
    shield: tuple[Gear, float] | None = None
    """A shield whose bonus is part of the lump, with that bonus."""
    warning: str | None = None


class _Buff:
    """The modifiers of one sheet, with the buff's lump of armor taken out until it is placed."""

    def __init__(self, buff: Item, sheet: Sheet, modifiers: list[Modifier]) -> None:
        self._buff, self._sheet, self.modifiers = buff, sheet, modifiers
        self.notes: list[str] = []
        self._general_on_sheet = self._general_total()
        own = [each for each in modifiers if each.source == buff.name and not each.void]
        self._gear = next((each.gear for each in own if each.gear), None) or Gear(buff.name)
        self._gear.magical = False
        self._armor: float = 0
        lumped = set()
        for each in own:
            if each.component == "armor" and each.type in _LUMPED_TYPES:
                self._armor += each.value
                lumped.add(each)
            elif each.component == "armor" and each.value > 0 and each.type != "enhancement":
                each.component = "general"  # Later importers aim deflection and the like at armor.
        self.modifiers = [each for each in modifiers if each not in lumped]
        self._bonuses = [each for each in own if each.component == "general" and each.value > 0]
        self._bonuses.sort(key=lambda each: each.type.lower() != "dodge")  # Dodge is taken first.

    def plan(self, printed: PrintedAC | None) -> _Plan:
        actor, defenses = self._sheet.actor, self._sheet.final.defenses
        bonuses = sum(each.value for each in self._bonuses)
        # An armor penalty is taken to cancel bonuses that the importer has counted twice.
        plan = _Plan(to_armor=min(max(-self._armor, 0), bonuses), shield=_unrated_shield(actor))
        plan.is_natural = not self._has_suit() and bool(_WEAR_NO_ARMOR & creature_types(actor))
        if printed is None:
            return plan
        ac, touch = defenses["ac"].value, self.touch_ac()
        if ac != printed.ac:
            plan.warning = (
                f"The sheet gives AC {ac:g}, but the stat block printed {printed.ac:g}. Compare "
                "the sheet's AC tooltip with the book, and correct the changes of "
                f'"{self._buff.name}" on the Buffs tab'
            )
        elif printed.touch == UNSET and touch < 0:
            plan.warning = (
                f"Touch AC comes to {touch:g}, but the import says {UNSET}, as it does where the "
                f"book's figure is negative. If the book says {touch:g}, nothing needs changing"
            )
        # New gear may give the printed AC by chance, which says nothing about the buff.
        elif printed.touch is not None and not has_later_items(actor, self._buff):
            flat_footed = defenses["flat_footed"].value
            flat_excess = 0 if printed.flat_footed is None else flat_footed - printed.flat_footed
            # The rest of a penalty may be general, unless what it hides is too much Dex.
            most = bonuses if flat_excess < 0 else max(bonuses, -self._armor)
            plan.to_armor = min(max(touch - printed.touch, -max(self._armor, 0)), most)
            plan.as_dodge = max(0, min(flat_excess, -plan.to_armor))
        return plan

    def move_points(self, plan: _Plan) -> None:
        """Moves points between the lump of armor and the buff's general modifiers."""
        left = plan.to_armor
        for bonus in self._bonuses:
            if (taken := min(bonus.value, left)) > 0:
                bonus.value -= taken
                left -= taken
                what = f"{taken:g} of its own {bonus.type} bonus"
                self.notes.append(
                    f"its armor penalty cancels {what}, which the importer counted twice"
                    if self._armor < 0
                    else f"{what} is armor, by the printed touch AC"
                )
        if left:
            self._add(plan.as_dodge, "general", "dodge")
            self._add(-left - plan.as_dodge, "general", "untyped")
            what = f"{abs(left):g} of its armor {'bonus' if left < 0 else 'penalty'}"
            self.notes.append(f"{what} is general, by the printed touch AC")
        self._armor += plan.to_armor

    def place_armor(self, plan: _Plan) -> None:
        """Gives what is left of the lump to a shield, and then to natural armor or a suit."""
        armor = self._armor
        if armor > 0 and plan.shield:
            gear, bonus = plan.shield
            share = min(bonus, armor)
            armor -= share
            self.modifiers.append(Modifier(share, "shield", "base", gear.name, gear))
            self.notes.append(f"{share:g} of its armor bonus is the shield, {gear.name}")
        if armor <= 0:
            self._add(armor, "armor", "untyped")
        elif plan.is_natural:
            self._add(armor, "natural", "untyped")
            self.notes.append("its armor bonus counts as natural armor")
        elif self._has_suit():
            self._add(armor, "armor", "untyped")
            self.notes.append("its armor bonus adds to the suit")
        else:
            self._gear.worn = True
            self._add(armor, "armor", "base")
            self.notes.append("its armor bonus counts as worn, nonmagical armor")

    def touch_ac(self) -> float:
        """Returns the touch AC that follows from the modifiers as they now stand."""
        on_sheet = self._sheet.final.defenses["touch"].value
        return on_sheet + self._general_total() - self._general_on_sheet

    def _add(self, value: float, component: str, bonus_type: str) -> None:
        gear = self._gear if component == "armor" else None
        if value:
            self.modifiers.append(Modifier(value, component, bonus_type, self._buff.name, gear))

    def _has_suit(self) -> bool:
        return any(m.component == "armor" and m.gear and m.gear.worn for m in self.modifiers)

    def _general_total(self) -> float:
        return Stack(STANDARD, (m for m in self.modifiers if m.component == "general")).total


def _unrated_shield(actor: Actor) -> tuple[Gear, float] | None:
    """Returns a carried shield that has no armor value, with the bonus that its name promises."""
    for item in actor.not_feats:
        data, name = item.data, item.true_name.lower()
        may_be_shield = item.stored.type == "weapon" or item.subtype in ("armor", "shield")
        if not may_be_shield or not isinstance(data, PhysicalData) or data.carried is False:
            continue
        if not number((data.armor or NO_ARMOR).value) and _SHIELD.search(name):
            bonuses = (bonus for word, bonus in _SHIELD_BONUSES.items() if word in name)
            plus = _PLUS.search(name)
            enhancement = int(plus[1]) if plus else number(data.enh)
            gear = gear_of(actor, item, shield_penalty_change=0)
            gear.worn, gear.magical = True, False
            return gear, next(bonuses, _SHIELD_BONUSES["heavy"]) + max(enhancement, 0)
    return None
