"""Pathfinder 1e, from version 0.78 to 11. Exports hold no totals, so they are recomputed."""

from collections.abc import Iterator

from msgspec import Raw

from gambeson.decoding import Shape, decode
from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems.base import SystemActor
from gambeson.systems.document import Document
from gambeson.systems.pf1.defenses import reconcile
from gambeson.systems.pf1.defenses.creature import creature_of
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.stored.actor import Actor

_OWN_ATTRIBUTES = frozenset({"naturalAC", "hpAbility", "cmbAbility", "cmdNotes", "quadruped"})
# D35E and FFd20 are forks of pf1, and have most of its fields as well as these.
_FORK_ATTRIBUTES = frozenset({
    "naturalACTotal", "turnUndeadHdTotal", "turnUndeadUses", "prestigeCl", "damageReduction",
    "sneakAttackDiceTotal", "powerPointsTotal", "psionicFocus", "fortification", "concealment",
    "creatureType", "limitbreak", "mp",
})  # fmt: skip


class _Outline(Shape):
    attributes: dict[str, Raw] | None = None


class _ClassOutline(Shape):
    bab: object = None


class Pf1(SystemActor):
    actor_types = frozenset({"character", "npc"})
    family = "d20"

    def __init__(self, document: Document, settings: WorldSettings, live_version: str) -> None:
        self._sheet = work_out_sheet(Actor(document, settings, live_version))
        self.creature = creature_of(self._sheet)

    @classmethod
    def resembles(cls, document: Document) -> bool | None:
        outline = decode(document.body, _Outline, document.root)
        attributes = outline.attributes or {}
        if not _FORK_ATTRIBUTES.isdisjoint(attributes):
            return False
        if not _OWN_ATTRIBUTES.isdisjoint(attributes):
            return True
        # Pack sources leave out defaults, so a class may be the only sign.
        classes = [item for _, item in document.embedded_items() if item.type == "class"]
        for item in classes:
            if decode(item.body, _ClassOutline).bab in ("low", "med", "high"):
                return True
        return True if b'"spellbooks"' in bytes(attributes.get("spells", b"")) else None

    def combat_stats(self) -> CombatStats:
        from gambeson.systems.pf1.attacks.combat_stats import (
            combat_stats_of,  # Most commands never need it.
        )

        return combat_stats_of(self._sheet, is_swarm="swarm" in self.creature.traits)

    def totals(self) -> FoundryTotals:
        return reconcile.totals(self._sheet, self.creature)

    def corrections(self, seen: FoundryTotals) -> Iterator[Correction]:
        return reconcile.corrections(self._sheet, self.creature, seen)
