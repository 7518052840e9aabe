"""A stored pf1 actor, parsed once and with its defaults filled in."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from msgspec import Raw, Struct

from gambeson.decoding import decode, number, optional
from gambeson.errors import ActorError
from gambeson.model.world import WorldSettings
from gambeson.systems.budget import ENTRY_STEPS, Budget
from gambeson.systems.document import ActorDocument, Document
from gambeson.systems.effects import Effect
from gambeson.systems.overrides import OverrideReader
from gambeson.systems.pf1.stored import shapes, tables
from gambeson.systems.pf1.stored.items import Item, equipment_among, read_item
from gambeson.systems.pf1.stored.shapes import ActorData, BuffData, FeatData, list_entries
from gambeson.systems.pf1.stored.tables import NEWEST, OLDEST, V9, V10, V11, Version

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class AbilityScore(Struct, gc=False):
    """An ability score before any change. The three losses are positive numbers."""

    value: float | None
    """The score as typed, or None if the creature lacks the ability."""
    damage: float = 0
    drain: float = 0
    penalty: float = 0


class Actor:
    """What is known of an actor before pf1's changes are applied, which `Sheet` does."""

    def __init__(self, document: ActorDocument, settings: WorldSettings, live_version: str) -> None:
        self.document = document
        self.settings = settings
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.cache: dict[object, Any] = {}
        """The results of the functions that are marked `once_per_actor`."""
        self.budget = Budget()
        self.budget.spend(ENTRY_STEPS * len(document.items or ()))
        self.body: bytes | Raw = document.body
        data = decode(self.body, ActorData, document.root)
        self.version, self.items = _version_and_items(live_version, document, data)
        if self.version.major > NEWEST.major:
            self.warnings.append(
                f"pf1 {self.version.major} is newer than Gambeson knows, so the rules of pf1 "
                f"{NEWEST.major} were used. In Foundry, check that the sheet shows the same AC."
            )
        # Most items are feats, which most questions can then pass over.
        self.not_feats = [item for item in self.items if type(item.data) is not FeatData]
        self.active_items = [item for item in self.items if item.active]
        self.equipped = equipment_among(self.not_feats)

        effects = document.enabled_effects()
        self.item_denies_dex = immune_to_morale = False
        for item in self.active_items:
            if item.stored.effects:
                effects += [e for e in item.stored.enabled_effects() if e.transfer is not False]
            if flags := item.data.change_flags:
                self.item_denies_dex |= bool(flags.lose_dex_to_ac)
                immune_to_morale |= bool(flags.immune_to_morale)
        if any(effect.changes for effect in effects):
            self.body = document.body_with(effects)
            data = decode(self.body, ActorData, document.root)

        self.data = data
        scores = data.abilities or shapes.Scores()
        self.scores = {name: _score(getattr(scores, name)) for name in scores.__struct_fields__}
        self.attributes = data.attributes or shapes.Attributes()
        self.negative_levels = abs(number(self.attributes.energy_drain))
        self.traits = data.traits or shapes.Traits()
        self.size = _size(self.traits.size, document)
        age = _trait_id(self.traits.age_category)
        self.age = tables.AGE_CATEGORIES.index(age if age in tables.AGE_CATEGORIES else "adult")
        self.conditions = self._conditions(effects)
        self.immune_to_morale = self.version >= V11 and (
            immune_to_morale or "moraleEffects" in list_entries(self.traits.ci)
        )
        self._read_overrides()
        self._lowercase_names = {item: item.true_name.lower() for item in self.active_items}
        self._all_names = "\n".join(self._lowercase_names.values())

    def _read_overrides(self) -> None:
        reader = OverrideReader(self.notes, self.warnings, self.budget)
        self.given_overrides, self.gm_notes = reader.given, reader.gm_notes
        self.overrides = reader.of_actor(self.document.overrides)
        self.items_with_overrides: list[Item] = []
        for stored in self.document.items or ():
            if type(stored) is not Document or not stored.flags or not stored.flags.gambeson:
                continue
            item, overrides = self.item_of(stored), stored.overrides
            name, is_secret = (item.name, item.is_unidentified) if item else (stored.title, False)
            if stored.type in ("attack", "spell", "weapon") or (item and item.subtype == "ammo"):
                overrides = reader.note_weapon_keys(overrides, name, is_secret=is_secret)
            if not item:
                reader.pass_over(overrides, name, "its kind of item bears on no defense")
            elif item.active:
                self.items_with_overrides.append(item)
                item.overrides = reader.of_item(overrides, name, is_secret=is_secret)
            else:
                reader.pass_over(overrides, name, is_secret=is_secret)
        of_items = [item.overrides for item in self.items_with_overrides]
        self.all_overrides = list(filter(None, [*of_items, self.overrides]))
        """The overrides in force. The actor's own come last, so that they have the last word."""

    def item_of(self, stored: Document) -> Item | None:
        """Returns the parsed form of one of the document's items, if its type is parsed."""
        return self._parsed_items.get(stored)

    @cached_property
    def _parsed_items(self) -> dict[Document, Item]:
        return {item.stored: item for item in self.items}

    def items_named(self, *words: str) -> list[Item]:
        """Returns the active items that have one of these lowercase words in their name."""
        items = []
        for word in words:
            if word in self._all_names:  # This one search rules out most words.
                items += [item for item, name in self._lowercase_names.items() if word in name]
        return list(dict.fromkeys(items)) if items else []

    @cached_property
    def all_fields(self) -> dict[str, Any]:
        """All the system data, for the rare formula that reads a field which no shape names."""
        return decode(self.body, dict[str, Any], self.document.root)

    @cached_property
    def armor_proficiencies(self) -> set[str]:
        """The categories, such as `hvy`, and the lowercase names of the armor that it can use."""
        of_items = [item.data.armor_prof for item in self.active_items if item.data.armor_prof]
        return set(map(str.lower, list_entries([self.traits.armor_prof, *of_items])))

    def is_trained_in(self, armor: Item, data: shapes.PhysicalData, *names: str) -> bool:
        """Returns whether it is proficient by the armor's category or base type, or by a name."""
        if self.document.type == "npc" or data.proficient:  # pf1 makes every NPC proficient.
            return True
        lightest = "shl" if armor.subtype == "shield" else "lgt"
        category = tables.ARMOR_PROFICIENCIES.get(data.equipment_subtype or "", lightest)
        accepted = map(str.lower, (category, *names, *list_entries(data.base_types)))
        return not self.armor_proficiencies.isdisjoint(accepted)

    def _conditions(self, effects: list[Effect]) -> frozenset[str]:
        ids = [status for effect in effects for status in effect.statuses or () if status]
        if self.version < V10:  # Later versions leave these behind, stale.
            stored = self.attributes.conditions or {}
            ids += [name for name, on in stored.items() if on and on != "false"]
        for item in self.not_feats:
            if item.active and type(item.data) is BuffData:
                ids += list_entries(item.data.conditions)
        return frozenset(tables.OLD_CONDITION_IDS.get(name, name) for name in ids)


def once_per_actor(function: Callable[[Actor, *Ts], T]) -> Callable[[Actor, *Ts], T]:
    """Caches a function's results on the actor, as formulas may ask for one thousands of times."""

    @wraps(function)
    def cached(actor: Actor, *arguments: *Ts) -> T:
        key = (function, arguments)
        if key not in actor.cache:
            actor.cache[key] = function(actor, *arguments)
        result: T = actor.cache[key]
        return result

    return cached


def _score(stored: shapes.Score | None) -> AbilityScore:
    if stored is None:
        return AbilityScore(10)
    score = AbilityScore(optional(stored.value))
    if stored.damage or stored.drain or stored.user_penalty:
        score.damage, score.drain = abs(number(stored.damage)), abs(number(stored.drain))
        score.penalty = 0 if score.value is None else abs(number(stored.user_penalty))
    return score


def _trait_id(stored: str | shapes.PreparedTrait | None) -> str | None:
    return stored.base if isinstance(stored, shapes.PreparedTrait) else stored


def _size(stored: str | shapes.PreparedTrait | None, document: ActorDocument) -> int:
    key = (_trait_id(stored) or "med").strip().lower()
    if key not in tables.SIZE_INDEX:
        raise ActorError(f"{document.root}.traits.size: {key[:40]!r} is not a size")
    return tables.SIZE_INDEX[key]


def _version_and_items(
    live: str, document: ActorDocument, data: ActorData
) -> tuple[Version, list[Item]]:
    """Returns the version of pf1 whose quirks apply, and the items as that version reads them."""
    if version := _parse_version(live) or _stored_version(document, data):
        return version, _read_items(document, version)
    # Only the form of the items can tell. Versions 10 and 11 read items alike.
    items = _read_items(document, NEWEST)
    changes = (change for item in items for change in item.data.changes or ())
    if any(type(change) is shapes.StoredChange and change.sub_target for change in changes):
        return V9, _read_items(document, V9)
    traits = data.traits or shapes.Traits()
    lists = [traits.di, traits.ci, traits.armor_prof, *(item.data.armor_prof for item in items)]
    return V10 if dict in map(type, lists) else NEWEST, items


def _read_items(document: ActorDocument, version: Version) -> list[Item]:
    items = [read_item(stored, index, version) for index, stored in document.embedded_items()]
    return list(filter(None, items))


def _stored_version(document: ActorDocument, data: ActorData) -> Version | None:
    """Returns the version that the actor's stamp or the form of its own fields shows, if any."""
    stamp = _parse_version(document.stamped_version)
    if stamp and stamp < OLDEST:
        raise ActorError(
            f"saved by pf1 {document.stamped_version[:20]}, and Gambeson reads 0.78 and later; "
            "open it in a newer pf1 and export it again"
        )
    if document.root == "data" or (data.traits and isinstance(data.traits.dr, str)):
        return min(stamp or OLDEST, V9)
    if not stamp and data.attributes and data.attributes.conditions:
        return V9
    return stamp


@lru_cache(maxsize=64)
def _parse_version(text: str) -> Version | None:
    numbers = re.match(r"v?([0-9]{1,3})(?:\.([0-9]{1,3}))?", text)
    if not numbers:
        return None
    major, minor = int(numbers[1]), numbers[2] or "0"
    # Before 9 the numbers were decimals: 0.622 is older than 0.78.
    return Version(major, int(minor) if major else round(float(f"0.{minor}") * 100, 1))
