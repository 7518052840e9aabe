"""The functions that scripts call."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args

import msgspec
from pydantic import TypeAdapter, ValidationError

from gambeson.analysis.typed_attacks import (
    require_known,
    require_possible_armor_roll,
    with_touch_from_traits,
)
from gambeson.assessment import Assessment, assess
from gambeson.config.settings import Config, DefenderRolls, Settings
from gambeson.decoding import as_utf8
from gambeson.errors import ConfigError
from gambeson.model.attack import Attack, Outcome
from gambeson.model.derived import Derived
from gambeson.model.terms import SystemName
from gambeson.model.validation import describe
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.rules.resolver import resolve
from gambeson.rules.step_messages import with_step_messages
from gambeson.systems import parse_any_actor, system_of
from gambeson.systems.document import ActorDocument

_ATTACKS = TypeAdapter(Attack)

Actor = Mapping[str, Any] | str | bytes
"""An actor as Foundry stores it, either parsed or as JSON text."""

Seen = FoundryTotals
"""Another name for `FoundryTotals`, which the flag stores under the key `seen`."""


def derive(
    actor: Actor,
    variant: str | None = None,
    *,
    config: Config | None = None,
    system: SystemName | None = None,
) -> Derived:
    """Returns the actor's defenses. Raises a `GambesonError` that says what is wrong."""
    return _assess(actor, variant, config, system).derived()


def resolve_attack(
    target: Actor,
    attack: Attack,
    variant: str | None = None,
    *,
    attacker: Actor | None = None,
    config: Config | None = None,
    system: SystemName | None = None,
) -> Outcome:
    """Returns what one attack does to the target, under the target's variant."""
    creature = None if attacker is None else _assess(attacker, None, config, system).creature
    defenses = _assess(target, variant, config, system).defenses
    attack = with_touch_from_traits(_checked(attack))
    require_known(attack, defenses.creature)
    outcome = with_step_messages(resolve(defenses, attack, creature))
    require_possible_armor_roll(attack, outcome)
    return outcome


def foundry_totals(actor: Actor, settings: WorldSettings | None = None) -> FoundryTotals:
    """Returns the totals that the game system would compute with no other module at work."""
    document = _document(actor)
    return system_of(document)(document, settings or WorldSettings(), "").totals()


def _checked(attack: Attack) -> Attack:
    try:
        return _ATTACKS.validate_python(asdict(attack))
    except ValidationError as error:
        raise ConfigError(f"attack.{describe(error.errors()[0])}") from None


def _document(actor: Actor, system: SystemName | None = None) -> ActorDocument:
    if isinstance(actor, Mapping):
        return parse_any_actor(msgspec.json.encode(dict(actor)), system)
    if not isinstance(actor, str | bytes):
        raise ConfigError(f"an actor is a dict or JSON text, not a {type(actor).__name__}")
    return parse_any_actor(as_utf8(actor.encode() if isinstance(actor, str) else actor), system)


def _assess(
    actor: Actor, variant: str | None, config: Config | None, system: SystemName | None
) -> Assessment:
    if config and config.defender_rolls not in get_args(DefenderRolls):
        raise ConfigError("defender_rolls should be 'none', 'pcs' or 'all'")
    settings = Settings(config or Config(), None, variant, system)
    chosen = settings.variant(variant) if variant else None
    assessment = assess(_document(actor, system), settings)
    if chosen and not chosen.fits(assessment.creature.family):
        raise ConfigError(f"{chosen.misfit}, and this is a {assessment.creature.system} actor")
    return assessment
