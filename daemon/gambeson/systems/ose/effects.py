"""Applies an Old-School Essentials actor's effects, and notes on which scale each one counts.

ose keeps AC and THAC0 on a descending and an ascending scale, and a world uses one of them. An
edit on the sheet changes both, but an effect changes only the fields that it names.
"""

from contextlib import suppress
from typing import Any, NamedTuple, get_args

import msgspec

from gambeson.decoding import Number, decode, number, value_at
from gambeson.model.world import Ability
from gambeson.systems.budget import ENTRY_STEPS, Budget
from gambeson.systems.document import ActorDocument
from gambeson.systems.effects import Effect, apply_effects, changes_of

SCALE = 19
"""Descending and ascending AC add up to this, and so do THAC0 and the attack bonus."""

_PAIRS = (("ac.mod", "aac.mod"), ("ac.value", "aac.value"), ("thac0.value", "thac0.bba"))
_ON_OTHER_SCALE = dict(_PAIRS) | {ascending: descending for descending, ascending in _PAIRS}
_DEFAULTS = {
    "ac.mod": 0,
    "aac.mod": 0,
    "thac0.value": SCALE,
    "thac0.bba": 0,
    "thac0.mod.melee": 0,
    "thac0.mod.missile": 0,
    "damage.mod.melee": 0,
    "damage.mod.missile": 0,
    **{f"scores.{name}.value": 10 for name in get_args(Ability)},
}


class AfterEffects(NamedTuple):
    body: bytes | msgspec.Raw
    """The system data after the effects."""
    changed_alone: frozenset[str] = frozenset()
    """The paths that some effect changes without their counterparts on the other scale."""


def after_effects(document: ActorDocument, ac: float, aac: float, budget: Budget) -> AfterEffects:
    """Applies the effects. `ac` and `aac` are a monster's typed AC, with neither left blank."""
    effects = document.enabled_effects() + _transferred(document)
    count = sum(len(effect.stored_changes) for effect in effects)
    if not count:
        return AfterEffects(document.body)
    budget.spend(ENTRY_STEPS * count)
    data = decode(document.body, dict[str, Any], document.root)
    for path, default in _DEFAULTS.items():
        # A field of the wrong type stays, so that whoever reads it can name it.
        with suppress(msgspec.ValidationError):
            _put(data, path, number(msgspec.convert(value_at(data, path), Number), default))
    _put(data, "ac.value", ac)
    _put(data, "aac.value", aac)
    if not value_at(data, "thac0.bba"):  # An imported actor may have only its THAC0 filled in.
        _put(data, "thac0.bba", SCALE - data["thac0"]["value"])
    apply_effects(effects, data)
    changed_alone = frozenset(path for effect in effects for path in _changed_alone(effect))
    return AfterEffects(msgspec.json.encode(data), changed_alone)


def _transferred(document: ActorDocument) -> list[Effect]:
    """Returns the effects that items pass on, which ose applies whether or not they are equipped.

    Up to Foundry 12 such an effect is copied to the actor, and only that copy counts.
    """
    of_items = [
        effect
        for _, item in document.embedded_items()
        for effect in item.enabled_effects()
        if effect.transfer is not False
    ]
    if generation := document.foundry_generation:
        return of_items if generation >= 13 else []
    own = (effect for effect in document.effects or () if isinstance(effect, Effect))
    copies = {repr(changes_of(effect)) for effect in own if effect.origin}
    return [effect for effect in of_items if repr(changes_of(effect)) not in copies]


def _changed_alone(effect: Effect) -> set[str]:
    paths = {change.path for change in changes_of(effect) if change.is_a_number}
    return {path for path, other in _ON_OTHER_SCALE.items() if path in paths and other not in paths}


def _put(data: dict[str, Any], path: str, value: float) -> None:
    """Sets a field, and makes the objects on the way that a pack source leaves out."""
    key, _, rest = path.partition(".")
    if not rest:
        data[key] = value
        return
    if data.get(key) is None:
        data[key] = {}
    if isinstance(data[key], dict):
        _put(data[key], rest, value)
