"""Pathfinder 1e, from version 0.78 to 11. Exports hold no totals, so they are recomputed."""

from collections.abc import Iterator

from msgspec import Raw

from gambeson.decoding import Shape, decode
from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems.base import SystemActor
from gambeson.systems.document import ActorDocument
from gambeson.systems.pf1.defenses import reconcile
from gambeson.systems.pf1.defenses.creature import creature_of
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.stored.actor import Actor

# These keys of `system.attributes` tell the game system of an actor that has no stamp.
_PF1_ATTRIBUTES = frozenset({"naturalAC", "hpAbility", "cmbAbility", "cmdNotes", "quadruped"})
# D35E and FFd20 are forks of pf1, and have most of its fields as well as these.
_FORK_ATTRIBUTES = frozenset({
    "naturalACTotal", "turnUndeadHdTotal", "turnUndeadUses", "prestigeCl", "damageReduction",
    "sneakAttackDiceTotal", "powerPointsTotal", "psionicFocus", "fortification", "concealment",
    "creatureType", "limitbreak", "mp",
})  # fmt: skip
_PROGRESSIONS = ("low", "med", "high")


class _AttributeKeys(Shape):
    attributes: dict[str, Raw] | None = None


class _ClassProgression(Shape):
    bab: object = None


class Pf1(SystemActor):
    actor_types = frozenset({"character", "npc"})
    family = "d20"

    def __init__(self, document: ActorDocument, settings: WorldSettings, live_version: str) -> None:
        self._sheet = work_out_sheet(Actor(document, settings, live_version))
        self.creature = creature_of(self._sheet)

    @classmethod
    def resembles(cls, document: ActorDocument) -> bool | None:
        attributes = decode(document.body, _AttributeKeys, document.root).attributes or {}
        if not _FORK_ATTRIBUTES.isdisjoint(attributes):
            return False
        if not _PF1_ATTRIBUTES.isdisjoint(attributes):
            return True
        # Pack sources leave out defaults, so a class may be the only sign.
        for _, item in document.embedded_items():
            if item.type == "class" and decode(item.body, _ClassProgression).bab in _PROGRESSIONS:
                return True
        return True if b'"spellbooks"' in bytes(attributes.get("spells", b"")) else None

    def combat_stats(self) -> CombatStats:
        # It is imported late, because most commands never need it.
        from gambeson.systems.pf1.attacks.combat_stats import combat_stats_of

        return combat_stats_of(self._sheet, self.creature)

    def totals(self) -> FoundryTotals:
        return reconcile.totals(self._sheet, self.creature)

    def corrections(self, seen: FoundryTotals) -> Iterator[Correction]:
        return reconcile.corrections(self._sheet, self.creature, seen)
