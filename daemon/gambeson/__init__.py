"""Variant armor rules for Foundry VTT. `docs/python.md` describes this API."""

from gambeson.api import derive, foundry_totals, resolve_attack
from gambeson.errors import ActorError, ConfigError, GambesonError, UnsupportedError
from gambeson.model.attack import Attack, Damage, Outcome
from gambeson.model.derived import Card, Derived, Entry, Ignored, Line
from gambeson.model.settings import Config, DodgeParryOptions
from gambeson.model.world import Seen, WorldSettings

__version__ = "0.1.0"

__all__ = [
    "ActorError",
    "Attack",
    "Card",
    "Config",
    "ConfigError",
    "Damage",
    "Derived",
    "DodgeParryOptions",
    "Entry",
    "GambesonError",
    "Ignored",
    "Line",
    "Outcome",
    "Seen",
    "UnsupportedError",
    "WorldSettings",
    "derive",
    "foundry_totals",
    "resolve_attack",
]
