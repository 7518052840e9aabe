"""What a game system must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction, Creature
from gambeson.model.terms import Family
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems.document import ActorDocument


class SystemActor(ABC):
    """One actor, as its game system reads it."""

    actor_types: ClassVar[frozenset[str]]
    """The values of an actor's `type` that are creatures in this system."""
    family: ClassVar[Family]
    creature: Creature

    @abstractmethod
    def __init__(self, document: ActorDocument, settings: WorldSettings, live_version: str) -> None:
        """Works out `creature`. `live_version` is the running system's, or empty for a file."""

    @classmethod
    @abstractmethod
    def resembles(cls, document: ActorDocument) -> bool | None:
        """Returns True if the actor's fields are this system's, False if a fork's, else None."""

    @abstractmethod
    def combat_stats(self) -> CombatStats:
        """Works out the actor's attacks and hit points, which most commands do not need."""

    @abstractmethod
    def totals(self) -> FoundryTotals:
        """Returns the totals that Foundry would compute with no other module at work."""

    @abstractmethod
    def corrections(self, seen: FoundryTotals) -> Iterator[Correction]:
        """Yields the steps from `creature` to one that agrees with the totals seen in Foundry."""
