"""The defenses of the actors that a connection sent last, so that a card need not send them again.

Sending and reading its targets whole would be most of the time that a card takes.
"""

from gambeson.config.settings import Settings
from gambeson.model.world import WorldSettings
from gambeson.rules.defenses import Defenses
from gambeson.server.messages import LiveActor

MOST_REMEMBERED = 200


class RecentActors:
    """One connection's cache. It needs no lock, as a connection's requests are answered in turn."""

    def __init__(self) -> None:
        self._by_uuid: dict[str, tuple[object, Defenses]] = {}

    def remember(
        self, actor: LiveActor, world: WorldSettings, settings: Settings, defenses: Defenses
    ) -> None:
        self._by_uuid.pop(actor.uuid, None)
        if actor.seen and actor.seen.inputs:  # Without its digest, a change could go unnoticed.
            self._by_uuid[actor.uuid] = (actor.seen, world, settings), defenses
        if len(self._by_uuid) > MOST_REMEMBERED:
            del self._by_uuid[next(iter(self._by_uuid))]

    def recall(self, actor: LiveActor, world: WorldSettings, settings: Settings) -> Defenses | None:
        """Returns the actor's defenses, or None if it, the world or the rules have changed."""
        inputs, defenses = self._by_uuid.get(actor.uuid, (None, None))
        return defenses if inputs == (actor.seen, world, settings) else None
