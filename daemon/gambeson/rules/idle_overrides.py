"""Finds the overrides that have no effect, or another than they name, by trying the opposite.

So no variant has to say which overrides it reads.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import structs

from gambeson.errors import VariantError
from gambeson.model.attack import Attack, Damage
from gambeson.model.creature import Creature, Override, override_counts_in
from gambeson.model.modifier import Modifier
from gambeson.model.terms import as_term
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import number_to_hit, resolve

_GEAR_FIELDS = {"material": "adamantine"} | {x: x for x in ("proficient", "force", "ghost_touch")}
_FINE_COMPONENTS = frozenset({"dex", "deflection", "dodge", "luck", "size"})
_GHOST = Attack(damage=(Damage(100_000, ("slashing",)),), traits=("incorporeal",))
_GHOSTS_TOUCH = replace(_GHOST, touch=True)
# Each one tried works the creature out again.
_MOST_TRIED = 100
_MOST_MODIFIERS_TRIED = 20_000


def remarks(defenses: Defenses, rules: object) -> Iterator[tuple[Override, str]]:
    creature, variant = defenses.creature, defenses.variant
    most = min(_MOST_TRIED, _MOST_MODIFIERS_TRIED // (1 + len(creature.modifiers)))
    for override in creature.overrides[:most]:
        remark = _overruled(override, creature)
        if not remark and (other := _opposite(override, creature)):
            with suppress(VariantError):  # With no numbers to compare, there is nothing to say.
                if _numbers(variant.defenses(other, rules)) == _numbers(defenses):
                    remark = f"changes no number under {variant.title}, as the actor is now"
                elif override.key == "modifiers":
                    remark = _misplaced(override.value, defenses)
        if remark:
            yield override, f"Override on {override.owner}: {override.subject} {remark}"


def _overruled(override: Override, creature: Creature) -> str | None:
    key, value = override.key, override.value
    if not override_counts_in(creature.family, key):
        return "has no effect in this game system"
    if key == "material" and as_term(value) != "adamantine":
        return "is not adamantine, and on armor no other material has an effect"
    if key == "fortification" and value != creature.fortification.value:
        return f"has no effect, because {creature.fortification.value:g}% from elsewhere counts"
    if key in ("add_traits", "remove_traits"):
        undone = [each for each in value if (each in creature.traits) != (key == "add_traits")]
        if undone:
            return f"has no effect for {', '.join(undone)}, because another override undoes it"
    return None


def _opposite(override: Override, creature: Creature) -> Creature | None:
    """None for an override that counts under every variant."""
    if override.key == "modifiers":
        others = [each for each in creature.modifiers if each is not override.value]
        return replace(creature, modifiers=others)
    if override.key == "greater_resistance":
        return replace(creature, greater_resistances=frozenset())
    if not (name := _GEAR_FIELDS.get(override.key)):
        return None
    flipped: dict[Any, Any] = {}
    for gear in {each.gear for each in creature.modifiers}:
        if gear and (gear.worn if override.item is None else gear.name == override.item):
            change: dict[str, Any] = {name: not getattr(gear, name)}
            flipped[gear] = structs.replace(gear, **change)
    modifiers = [structs.replace(x, gear=flipped.get(x.gear, x.gear)) for x in creature.modifiers]
    return replace(creature, modifiers=modifiers)


def _numbers(defenses: Defenses) -> object:
    against_a_ghost = (
        resolve(defenses, _GHOST).outcome.damage,
        number_to_hit(defenses, _GHOSTS_TOUCH).value,
    )
    return defenses.values, defenses.card(), against_a_ghost


def _misplaced(modifier: Modifier, defenses: Defenses) -> str | None:
    """Most variants know only a modifier's type, whichever component it names."""
    component = modifier.component
    if component not in _FINE_COMPONENTS or component == modifier.type:
        return None
    if any(entry.key == component for entry in defenses.entries):
        return None
    title = defenses.variant.title
    return f"does not go to {component} under {title}; it counts by its type, {modifier.type}"
