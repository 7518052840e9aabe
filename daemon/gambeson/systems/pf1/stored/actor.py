"""A stored pf1 actor, parsed once and with its defaults filled in."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from msgspec import Raw, Struct

from gambeson.decoding import decode
from gambeson.errors import ActorError
from gambeson.model.world import WorldSettings
from gambeson.systems.budget import PART, Budget
from gambeson.systems.document import Document, Stored
from gambeson.systems.effects import Effect
from gambeson.systems.overrides import Overrides
from gambeson.systems.pf1.stored.conditions import OLD_IDS
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item, read_item
from gambeson.systems.pf1.stored.shapes import (
    ActorData,
    Armor,
    Attributes,
    Based,
    BuffData,
    FeatData,
    PhysicalData,
    Scores,
    StoredChange,
    Traits,
    listed,
)
from gambeson.systems.pf1.stored.tables import (
    AGE_CATEGORIES,
    NEWEST,
    OLDEST,
    SIZE_INDEX,
    V9,
    V10,
    V11,
    Version,
)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Equipped(Struct):
    item: Item
    data: PhysicalData
    armor: Armor


class Actor:
    def __init__(self, document: Document, settings: WorldSettings, live_version: str) -> None:
        self.document = document
        self.settings = settings
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.known: dict[object, Any] = {}
        """The results of the functions that are marked `once`."""
        self.budget = Budget()
        self.budget.spend(PART * len(document.items or ()))
        self.body: bytes | Raw = document.body
        data = decode(self.body, ActorData, document.root)
        self.version = _version(live_version, document, data)
        if self.version.major > NEWEST.major:
            self.warnings.append(
                f"pf1 {self.version.major} is newer than Gambeson knows, so the rules of pf1 "
                f"{NEWEST.major} were used. In Foundry, check that the sheet shows the same AC."
            )

        self.items = [
            item
            for index, stored in document.embedded_items()
            if (item := read_item(stored, index, self.version))
        ]
        # Most items are feats, which most questions can then pass over.
        self.not_feats = [item for item in self.items if type(item.data) is not FeatData]
        self.active_items = [item for item in self.items if item.active]
        # The system asks only whether armor is equipped, not whether it is destroyed.
        self.equipped = [
            Equipped(item, item.data, item.data.armor or NO_ARMOR)
            for item in self.not_feats
            if isinstance(item.data, PhysicalData)
            and item.stored.type == "equipment"
            and item.data.equipped is not False
        ]

        effects = self._effects()
        if any(effect.changes for effect in effects):
            self.body = document.body_with(effects)
            data = decode(self.body, ActorData, document.root)
        self.data = data
        self.scores = data.abilities or Scores()
        self.attributes = data.attributes or Attributes()
        self.traits = data.traits or Traits()
        self.size = _size(self.traits.size, document.root)
        age = _base(self.traits.age_category)
        self.age = AGE_CATEGORIES.index(age if age in AGE_CATEGORIES else "adult")
        self.conditions = self._conditions(effects)

        flags = [item.data.change_flags for item in self.active_items if item.data.change_flags]
        self.item_denies_dex = True in [flag.lose_dex_to_ac for flag in flags]
        self.immune_to_morale = self.version >= V11 and (
            True in [flag.immune_to_morale for flag in flags]
            or "moraleEffects" in listed(self.traits.ci)
        )

        self._read_overrides()
        self._names = "\n".join([item.true_name for item in self.active_items]).lower()

    def _read_overrides(self) -> None:
        overrides = Overrides(self.notes, self.warnings, self.budget)
        self.given, self.gm_notes = overrides.given, overrides.gm_notes
        self.overrides = overrides.of_actor(self.document.overrides)
        self.overridden: list[Item] = []
        for stored in self.document.items or ():
            if type(stored) is not Stored or not (flags := stored.flags) or not flags.gambeson:
                continue
            item = self.item_of(stored)
            name, is_secret = (item.name, item.is_unidentified) if item else (stored.title, False)
            its = stored.overrides
            if stored.type in ("attack", "spell", "weapon") or (item and item.subtype == "ammo"):
                its = overrides.of_weapon(its, name, is_secret=is_secret)
            if not item:
                overrides.pass_over(its, name, "its kind of item bears on no defense")
            elif item.active:
                self.overridden.append(item)
                item.overrides = overrides.of_item(its, name, is_secret=is_secret)
            else:
                overrides.pass_over(its, name, is_secret=is_secret)

    def item_of(self, stored: Stored) -> Item | None:
        return _items_by_identity(self).get(id(stored))

    def named(self, *words: str) -> list[Item]:
        """The active items with one of these in their name. Usually one look rules out all."""
        found = [each for each in words if each in self._names]
        items = (i for each in found for i in self.active_items if each in i.true_name.lower())
        return list(dict.fromkeys(items)) if found else []

    @cached_property
    def all_fields(self) -> dict[str, Any]:
        """For the rare formula that reads a field that the rules do not use."""
        return decode(self.body, dict[str, Any], self.document.root)

    @cached_property
    def armor_proficiencies(self) -> set[str]:
        of_items = [item.data.armor_prof for item in self.active_items if item.data.armor_prof]
        return {text.lower() for text in listed([self.traits.armor_prof, *of_items])}

    def _effects(self) -> list[Effect]:
        return self.document.enabled_effects() + [
            effect
            for item in self.active_items
            if item.stored.effects
            for effect in item.stored.enabled_effects()
            if effect.transfer is not False
        ]

    def _conditions(self, effects: list[Effect]) -> frozenset[str]:
        found = [status for effect in effects for status in effect.statuses or () if status]
        if self.version < V10:  # Later versions leave these behind, stale.
            stored = self.attributes.conditions or {}
            found += [name for name, on in stored.items() if on and on != "false"]
        for item in self.not_feats:
            if item.active and isinstance(item.data, BuffData):
                found += listed(item.data.conditions)
        return frozenset(OLD_IDS.get(name, name) for name in found)


def once(work_out: Callable[[Actor, *Ts], T]) -> Callable[[Actor, *Ts], T]:
    """For what goes through all items. A formula may ask for it thousands of times."""

    @wraps(work_out)
    def remembered(actor: Actor, *arguments: *Ts) -> T:
        if (key := (work_out, arguments)) not in actor.known:
            actor.known[key] = work_out(actor, *arguments)
        found: T = actor.known[key]
        return found

    return remembered


@once
def _items_by_identity(actor: Actor) -> dict[int, Item]:
    return {id(item.stored): item for item in actor.items}


def _base(value: str | Based | None) -> str | None:
    return value.base if isinstance(value, Based) else value


def _size(stored: str | Based | None, root: str) -> int:
    key = (_base(stored) or "med").strip().lower()
    if key not in SIZE_INDEX:
        raise ActorError(f"{root}.traits.size: {key[:40]!r} is not a size")
    return SIZE_INDEX[key]


def _version(live: str, document: Document, data: ActorData) -> Version:
    """Whose quirks apply: the running system's, else the stamp's, else those of the shape."""
    if running := _parse_version(live):
        return running
    stamp = _parse_version(document.stamped_version)
    if stamp and stamp < OLDEST:
        raise ActorError(
            f"saved by pf1 {document.stamped_version[:20]}, and Gambeson reads 0.78 and later; "
            "open it in a newer pf1 and export it again"
        )
    traits = data.traits or Traits()
    if document.root == "data" or isinstance(traits.dr, str):
        return min(stamp or OLDEST, V9)
    if stamp:
        return stamp
    if data.attributes and data.attributes.conditions:
        return V9
    return _version_of_items(document, traits)


def _version_of_items(document: Document, traits: Traits) -> Version:
    lists = [traits.di, traits.ci, traits.armor_prof]
    for index, stored in document.embedded_items():
        if item := read_item(stored, index, NEWEST):
            lists.append(item.data.armor_prof)
            if any(isinstance(c, StoredChange) and c.sub_target for c in item.data.changes or ()):
                return V9
    return V10 if any(isinstance(each, dict) for each in lists) else NEWEST


@lru_cache(maxsize=64)
def _parse_version(text: str) -> Version | None:
    found = re.match(r"v?([0-9]{1,3})(?:\.([0-9]{1,3}))?", text)
    if not found:
        return None
    major, minor = int(found[1]), found[2] or "0"
    # Before 9 the numbers were decimals: 0.622 is older than 0.78.
    return Version(major, int(minor) if major else round(float(f"0.{minor}") * 100, 1))
