"""The functions that scripts call."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgspec
from pydantic import TypeAdapter, ValidationError

from gambeson.analysis.known_traits import require_known, with_touch_from_traits
from gambeson.assessment import Assessment, assess
from gambeson.config.settings import Config, Settings
from gambeson.decoding import as_utf8
from gambeson.errors import ConfigError
from gambeson.model.attack import Attack, Outcome
from gambeson.model.derived import Derived
from gambeson.model.terms import SystemName
from gambeson.model.validation import describe
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.rules.resolver import resolve
from gambeson.rules.step_messages import with_step_messages
from gambeson.systems import parse_among_others, system_of
from gambeson.systems.document import Document

_ATTACKS = TypeAdapter(Attack)

Actor = Mapping[str, Any] | str | bytes
"""A stored actor: parsed, or as JSON text."""

Seen = FoundryTotals
"""By the name of its place in the flag."""


def derive(
    actor: Actor,
    variant: str | None = None,
    *,
    config: Config | None = None,
    system: SystemName | None = None,
) -> Derived:
    """The actor's defenses. Raises a `GambesonError` that says what is wrong with the input."""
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
    """What one attack does to the target, under the target's variant."""
    striker = None if attacker is None else _assess(attacker, None, config, system).creature
    defenses = _assess(target, variant, config, system).defenses
    attack = with_touch_from_traits(_checked(attack))
    require_known(attack, defenses.creature)
    return with_step_messages(resolve(defenses, attack, striker))


def foundry_totals(actor: Actor, settings: WorldSettings | None = None) -> FoundryTotals:
    """The totals that the game system would compute for the actor with no other module at work."""
    document = _document(actor)
    return system_of(document)(document, settings or WorldSettings(), "").totals()


def _checked(attack: Attack) -> Attack:
    try:
        return _ATTACKS.validate_python(asdict(attack))
    except ValidationError as error:
        raise ConfigError(f"attack.{describe(error.errors()[0])}") from None


def _document(actor: Actor, system: SystemName | None = None) -> Document:
    if isinstance(actor, Mapping):
        return parse_among_others(msgspec.json.encode(dict(actor)), system)
    if not isinstance(actor, str | bytes):
        raise ConfigError(f"an actor is a dict or JSON text, not a {type(actor).__name__}")
    return parse_among_others(as_utf8(actor.encode() if isinstance(actor, str) else actor), system)


def _assess(
    actor: Actor, variant: str | None, config: Config | None, system: SystemName | None
) -> Assessment:
    settings = Settings(config or Config(), None, variant, system)
    chosen = settings.variant(variant) if variant else None
    assessment = assess(_document(actor, system), settings)
    if chosen and not chosen.fits(assessment.creature.family):
        raise ConfigError(f"{chosen.misfit}, and this is a {assessment.creature.system} actor")
    return assessment
