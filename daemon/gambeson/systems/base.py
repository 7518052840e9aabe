"""What a game system must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction, Creature
from gambeson.model.terms import Family
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems.document import Document


class SystemActor(ABC):
    """One actor, as its game system reads it."""

    actor_types: ClassVar[frozenset[str]]
    family: ClassVar[Family]
    creature: Creature

    @abstractmethod
    def __init__(self, document: Document, settings: WorldSettings, live_version: str) -> None:
        """`live_version` is that of the running system, or empty for a file."""

    @classmethod
    @abstractmethod
    def resembles(cls, document: Document) -> bool | None:
        """Whether an actor with no stamp has this system's shape. None if that does not tell."""

    @abstractmethod
    def combat_stats(self) -> CombatStats:
        """Its attacks and hit points, which are worked out only now."""

    @abstractmethod
    def totals(self) -> FoundryTotals:
        """What Foundry would compute with no other module at work."""

    @abstractmethod
    def corrections(self, seen: FoundryTotals) -> Iterator[Correction]:
        """The steps from `creature` to one that agrees with Foundry's own totals."""
