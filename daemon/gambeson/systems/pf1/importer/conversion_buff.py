"""The stat block importer's buff, which holds whatever AC it could not place as one armor bonus."""

import re

from msgspec import Struct
from msgspec.structs import replace

from gambeson.decoding import number
from gambeson.model.modifier import Gear, Modifier
from gambeson.model.stacking import STANDARD, Stack
from gambeson.systems.pf1.defenses.recognition import gear_of
from gambeson.systems.pf1.defenses.traits import creature_types
from gambeson.systems.pf1.importer.printed import UNSET, Printed, figures_of, has_later_items
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item
from gambeson.systems.pf1.stored.shapes import PhysicalData

_NAME = "sbc | conversion buff"
_ARMOR_TYPES = ("untyped", "base", "")
_WEAR_NO_ARMOR = frozenset({"animal", "magical beast", "vermin", "ooze", "plant", "dragon"})
_SHIELD = re.compile(r"\b(shield|buckler|klar|madu)\b(?! of faith)")
_SHIELD_BONUSES = {"tower": 4, "heavy": 2, "light": 1, "buckler": 1, "klar": 1, "madu": 1}
_PLUS = re.compile(r"\+(\d)\b")


def conversion_buff(actor: Actor) -> Item | None:
    return next((i for i in actor.named(_NAME) if i.true_name.strip().lower() == _NAME), None)


class Split(Struct, frozen=True):
    """How the buff's points are shared out. It is settled on the monster as it was imported."""

    to_armor: float
    """Points that go from general to armor. If negative, they go the other way."""
    is_hide: bool
    shield: tuple[Gear, float] | None
    as_dodge: float = 0
    """How many of the points that leave armor are lost when flat-footed."""
    warning: str | None = None


class Conversion:
    """The buff's own modifiers among those of one sheet. It changes `modifiers` in place."""

    def __init__(self, buff: Item, sheet: Sheet, modifiers: list[Modifier]) -> None:
        self._buff, self._sheet, self._modifiers = buff, sheet, modifiers
        self._general_on_sheet = self._general()
        own = [each for each in modifiers if each.source == buff.name and not each.void]
        self._gear = next((each.gear for each in own if each.gear), None) or Gear(buff.name)
        self._gear.magical = False
        self._armor: float = 0
        taken = set()
        for each in own:
            if each.component == "armor" and each.type in _ARMOR_TYPES:
                self._armor += each.value
                taken.add(each)
            elif each.component == "armor" and each.value > 0 and each.type != "enhancement":
                each.component = "general"  # Later importers aim deflection and the like at armor.
        modifiers[:] = [each for each in modifiers if each not in taken]
        self._bonuses = [each for each in own if each.component == "general" and each.value > 0]
        self._bonuses.sort(key=lambda each: each.type.lower() != "dodge")

    def settle(self, printed: Printed | None) -> Split:
        """Finds the split, and tries it out: this conversion is of no more use afterwards."""
        is_hide = not self._has_suit() and bool(_WEAR_NO_ARMOR & creature_types(self._sheet.actor))
        bonuses = sum(each.value for each in self._bonuses)
        split = Split(min(max(-self._armor, 0), bonuses), is_hide, _carried_shield(self._sheet))
        if printed is None:
            return split
        sheet = figures_of(self._sheet)
        if sheet["ac"] != printed.ac:
            return replace(split, warning=_wrong_ac(self._buff, sheet["ac"], printed.ac))
        if printed.touch is None:
            return split

        touch = self._touch(sheet)
        if touch < 0 and printed.touch == UNSET:  # The importer cannot read a negative figure.
            return replace(split, warning=_unread_touch(touch))
        # New gear may give the printed AC by chance, which says nothing about the buff.
        if not has_later_items(self._sheet.actor, self._buff):
            flat = sheet["flat_footed"]
            flat_gap = 0 if printed.flat_footed is None else flat - printed.flat_footed
            # The rest of a penalty may be general, unless what it hides is too much Dex.
            most = bonuses if flat_gap < 0 else max(bonuses, -self._armor)
            to_armor = min(max(touch - printed.touch, -max(self._armor, 0)), most)
            split = replace(split, to_armor=to_armor, as_dodge=max(0, min(flat_gap, -to_armor)))
        self._move(split, [])
        if (touch := self._touch(sheet)) != printed.touch:
            return replace(split, warning=_wrong_touch(touch, printed.touch))
        return split

    def apply(self, split: Split, notes: list[str]) -> None:
        said: list[str] = []
        self._move(split, said)
        if self._armor > 0 and split.shield:
            gear, bonus = split.shield
            share = min(bonus, self._armor)
            self._armor -= share
            self._modifiers.append(Modifier(share, "shield", "base", gear.name, gear))
            said.append(f"{share:g} of its armor bonus is the shield, {gear.name}")
        if self._armor < 0:
            self._add(self._armor, "armor", "untyped")
        elif self._armor and split.is_hide:
            self._add(self._armor, "natural", "untyped")
            said.append("its armor bonus counts as natural armor")
        elif self._armor and self._has_suit():
            self._add(self._armor, "armor", "untyped")
            said.append("its armor bonus adds to the suit")
        elif self._armor:
            self._gear.worn = True
            self._add(self._armor, "armor", "base")
            said.append("its armor bonus counts as worn, nonmagical armor")
        notes += [f"{self._buff.name}: {each}" for each in said]

    def _move(self, split: Split, said: list[str]) -> None:
        left = split.to_armor
        for bonus in self._bonuses:
            if (taken := min(bonus.value, left)) > 0:
                bonus.value -= taken
                left -= taken
                what = f"{taken:g} of its own {bonus.type} bonus"
                said.append(
                    f"its armor penalty cancels {what}, which the importer counted twice"
                    if self._armor < 0
                    else f"{what} is armor, by the printed touch AC"
                )
        if left:
            self._add(split.as_dodge, "general", "dodge")
            self._add(-left - split.as_dodge, "general", "untyped")
            kind = "bonus" if left < 0 else "penalty"
            said.append(f"{abs(left):g} of its armor {kind} is general, by the printed touch AC")
        self._armor += split.to_armor

    def _add(self, value: float, component: str, kind: str) -> None:
        gear = self._gear if component == "armor" else None
        if value:
            self._modifiers.append(Modifier(value, component, kind, self._buff.name, gear))

    def _has_suit(self) -> bool:
        return any(m.component == "armor" and m.gear and m.gear.worn for m in self._modifiers)

    def _general(self) -> float:
        return Stack(STANDARD, (m for m in self._modifiers if m.component == "general")).total

    def _touch(self, sheet: dict[str, float]) -> float:
        return sheet["touch"] + self._general() - self._general_on_sheet


def _carried_shield(sheet: Sheet) -> tuple[Gear, float] | None:
    """A shield that has no armor value, with the bonus that its name promises."""
    for item in sheet.actor.not_feats:
        data, name = item.data, item.true_name.lower()
        if not isinstance(data, PhysicalData) or data.carried is False:
            continue
        armor = data.armor or NO_ARMOR
        may_be_one = item.stored.type == "weapon" or item.subtype in ("armor", "shield")
        if may_be_one and not number(armor.value) and _SHIELD.search(name):
            sizes = (bonus for word, bonus in _SHIELD_BONUSES.items() if word in name)
            plus = _PLUS.search(name)
            enhancement = int(plus[1]) if plus else number(data.enh)
            gear = gear_of(sheet.actor, item, 0)
            gear.worn, gear.magical = True, False
            return gear, next(sizes, _SHIELD_BONUSES["heavy"]) + max(enhancement, 0)
    return None


def _wrong_ac(buff: Item, ours: float, printed: float) -> str:
    return (
        f"The sheet gives AC {ours:g}, but the stat block printed {printed:g}. Compare the sheet's "
        f'AC tooltip with the book, and correct the changes of "{buff.name}" on the Buffs tab'
    )


def _wrong_touch(ours: float, printed: float) -> str:
    return (
        f"Touch AC comes to {ours:g}, but the stat block printed {printed:g}, so some points are "
        "on the wrong side of the armor. Compare the sheet's Dex, natural armor and its armor's "
        "max Dex with the book"
    )


def _unread_touch(ours: float) -> str:
    return (
        f"Touch AC comes to {ours:g}, but the import says {UNSET}, as it does where the book's "
        f"figure is negative. If the book says {ours:g}, nothing needs changing"
    )
