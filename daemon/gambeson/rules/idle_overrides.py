"""Tells the GM of overrides that have no effect, or not the effect that they name.

It works the creature out again without each override, so no variant has to say which it reads.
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

_GEAR_FIELDS = {
    "material": "adamantine",
    "proficient": "proficient",
    "force": "force",
    "ghost_touch": "ghost_touch",
}
_ONLY_IN_AC_COMPONENTS = frozenset({"dex", "deflection", "dodge", "luck", "size"})
_GHOST = Attack(damage=(Damage(100_000, ("slashing",)),), traits=("incorporeal",))
_TOUCH = replace(_GHOST, touch=True)
# These limits bound the work, since each override that is tried costs a whole derivation.
_MOST_TRIED = 100
_MOST_MODIFIERS_TRIED = 20_000


def remarks(defenses: Defenses, rules: object) -> Iterator[tuple[Override, str]]:
    """Yields each such override with the note for it."""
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
    """Returns why the override cannot count under any variant, if it cannot."""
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
    """Returns the creature with the override undone, or None if every variant counts it."""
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
    modifiers = [structs.replace(m, gear=flipped.get(m.gear, m.gear)) for m in creature.modifiers]
    return replace(creature, modifiers=modifiers)


def _numbers(defenses: Defenses) -> object:
    """Returns all that an override can change. Force and ghost touch show only against a ghost."""
    damage, to_touch = resolve(defenses, _GHOST).outcome.damage, number_to_hit(defenses, _TOUCH)
    return defenses.values, defenses.card(), damage, to_touch.value


def _misplaced(modifier: Modifier, defenses: Defenses) -> str | None:
    """Most variants go by a modifier's type, and not by the component that the GM chose."""
    component = modifier.component
    if component not in _ONLY_IN_AC_COMPONENTS or component == modifier.type:
        return None
    if any(entry.key == component for entry in defenses.entries):
        return None
    title = defenses.variant.title
    return f"does not go to {component} under {title}; it counts by its type, {modifier.type}"
