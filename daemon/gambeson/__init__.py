"""Variant armor rules for Foundry VTT. `docs/python.md` describes this API."""

# The command line passes through here before it can handle Ctrl-C, so nothing is imported
# until it is asked for, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gambeson.api import Seen, derive, foundry_totals, resolve_attack
    from gambeson.config.settings import Config
    from gambeson.errors import ActorError, ConfigError, GambesonError, UnsupportedError
    from gambeson.model.attack import Attack, Damage, Outcome, RequiredRoll, SavingThrow
    from gambeson.model.derived import Card, Derived, Entry, Ignored, Line
    from gambeson.model.world import FoundryTotals, WorldSettings
    from gambeson.variants.armor_as_dr import ArmorAsDROptions
    from gambeson.variants.components import ComponentsOptions
    from gambeson.variants.dodge_parry import DodgeParryOptions
    from gambeson.variants.own.definition import OwnAttack, OwnVariant
else:

    def __getattr__(name):
        from importlib import import_module

        if name in __all__:
            for home in _HOMES:
                if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


_HOMES = (
    "errors", "model.attack", "model.derived", "model.world", "config.settings", "api",
    "variants.armor_as_dr", "variants.components", "variants.dodge_parry",
    "variants.own.definition",
)  # fmt: skip

__version__ = "0.3.0"

__all__ = [
    "ActorError", "ArmorAsDROptions", "Attack", "Card", "ComponentsOptions", "Config",
    "ConfigError", "Damage", "Derived", "DodgeParryOptions", "Entry", "FoundryTotals",
    "GambesonError", "Ignored", "Line", "Outcome", "OwnAttack", "OwnVariant", "RequiredRoll",
    "SavingThrow", "Seen", "UnsupportedError", "WorldSettings", "derive", "foundry_totals",
    "resolve_attack",
]  # fmt: skip
