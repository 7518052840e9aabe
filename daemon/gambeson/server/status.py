"""How a running daemon is doing. `cli/window.py` shows it."""

from dataclasses import dataclass
from typing import NamedTuple

from gambeson.assessment import usual_variant
from gambeson.config.settings import Settings
from gambeson.systems import SYSTEMS


class World(NamedTuple):
    id: str
    system: str


@dataclass(frozen=True)
class Status:
    settings: Settings
    worlds: list[World]
    """The worlds that are connected."""
    concerns: list[str]
    """What the GM should look at, the gravest first. Each sentence goes once it is mended."""

    @property
    def usual_rules(self) -> str:
        """The rules, in words, of a world that has chosen none of its own."""
        return "; ".join(f"{name}: {self.rules_of(World('', name))}" for name in SYSTEMS)

    def rules_of(self, world: World) -> str:
        if not (system := SYSTEMS.get(world.system)):
            return "Gambeson has no rules for this game system"
        rules = self.settings.rules_for(world.id)
        title = usual_variant(self.settings, rules, system.family).title
        return f"{title}, for player characters only" if rules.scope == "pcs" else title
