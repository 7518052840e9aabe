"""Where Foundry's totals differ from ours, Foundry is right: another module may be at work."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from msgspec import structs

from gambeson.model.creature import Correction, Creature
from gambeson.model.derived import Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.world import Ability, AbilityTotals, FoundryTotals
from gambeson.systems.pf1.defenses.creature import creature_of
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.tables import ABILITIES

# Other totals depend on these, so adopting one means working the sheet out again.
_INPUTS = {"size": "size", "hit_dice": "Hit Dice", "base_attack_bonus": "base attack bonus"}
_ARMOR_PARTS = {"armor": "armor", "shield": "shield", "natural": "natural armor"}


def totals(sheet: Sheet, creature: Creature) -> FoundryTotals:
    """Returns our figures, in the form in which Foundry reports its own."""
    return FoundryTotals(
        ac=creature.standard["ac"].value,
        touch=creature.standard["touch"].value,
        flat_footed=creature.standard["flat_footed"].value,
        cmd=creature.standard["cmd"].value,
        cmd_flat_footed=creature.cmd_flat_footed,
        armor=tidy(sheet.changed("aac")),
        shield=tidy(sheet.changed("sac")),
        natural=tidy(sheet.changed("nac")),
        base_attack_bonus=sheet.base_attack_bonus,
        hit_dice=sheet.hit_dice,
        size=sheet.size,
        max_dex=cap.value if (cap := sheet.final.dex_cap) else None,
        abilities={
            name: AbilityTotals(sheet.score(name), sheet.modifier(name)) for name in ABILITIES
        },
    )


def corrections(sheet: Sheet, creature: Creature, seen: FoundryTotals) -> Iterator[Correction]:
    """Yields a step for each total that differs. It recomputes after each, so none counts twice."""
    ours = totals(sheet, creature)
    for field in (*ABILITIES, *_INPUTS, "max_dex"):
        if difference := _input_difference(field, sheet.adopted, ours, seen):
            what, values = difference
            sheet = work_out_sheet(sheet.actor, replace(sheet.adopted, **values))
            creature = creature_of(sheet)
            ours = totals(sheet, creature)
            yield Correction(what, creature)

    for component, what in _ARMOR_PARTS.items():
        if gap := _gap(getattr(seen, component), getattr(ours, component)):
            modifier = Modifier(gap, component, "untyped", what)
            creature = _with_modifier(creature, modifier, "ac", "flat_footed")
            yield Correction(what, creature)
    yield from _corrections_to_totals(creature, seen)


def _input_difference(
    field: str, adopted: FoundryTotals, ours: FoundryTotals, seen: FoundryTotals
) -> tuple[str, dict[str, Any]] | None:
    """Returns the name of a field that differs and the values to adopt, or None if it agrees."""
    if field in _INPUTS:
        value = getattr(seen, field)
        return (_INPUTS[field], {field: value}) if _gap(value, getattr(ours, field)) else None
    if field == "max_dex":
        # Null means that nothing caps Dex, unless AC is null too: then no totals were sent at all.
        if seen.ac is None or seen.max_dex == ours.max_dex:
            return None
        return "max Dex", {field: math.inf if seen.max_dex is None else seen.max_dex}
    ability = cast("Ability", field)
    score = (seen.abilities or {}).get(ability)
    if not score or score.mod is None or score == (ours.abilities or {}).get(ability):
        return None
    return field.title(), {"abilities": {**(adopted.abilities or {}), ability: score}}


def _corrections_to_totals(creature: Creature, seen: FoundryTotals) -> Iterator[Correction]:
    """Yields the last steps. A gap in both AC and flat-footed AC is untyped, and else dodge."""
    if gap := _gap(seen.ac, creature.standard["ac"].value):
        flat_gap = _gap(seen.flat_footed, creature.standard["flat_footed"].value)
        untyped = gap if seen.flat_footed is None else min(flat_gap, max(gap, 0))
        if untyped:
            modifier = Modifier(untyped, "general", "untyped", "AC")
            creature = _with_modifier(creature, modifier, "ac", "touch", "flat_footed")
            yield Correction("AC", creature)
        if dodge := tidy(gap - untyped):
            creature = _with_dodge(creature, dodge)
            yield Correction("dodge bonus", creature)

    for key, what in (("touch", "touch AC"), ("flat_footed", "flat-footed AC"), ("cmd", "CMD")):
        if gap := _gap(getattr(seen, key), creature.standard[key].value):
            creature = replace(creature, standard=_plus(creature.standard, what, gap, key))
            yield Correction(what, creature)
    if gap := _gap(seen.cmd_flat_footed, creature.cmd_flat_footed):
        creature = replace(creature, cmd_flat_footed=creature.cmd_flat_footed + gap)
        yield Correction("flat-footed CMD", creature)


def _with_dodge(creature: Creature, gap: float) -> Creature:
    """Returns the creature with a dodge bonus of `gap`.

    A loss first comes off dodge bonuses and Dex, as a penalty would lower flat-footed AC too.
    """
    modifiers = []
    left = gap
    for each in creature.modifiers:
        is_dodge = each.component == "general" and each.type in ("dodge", "haste")
        if is_dodge and each.value > 0:
            taken = max(0, min(each.value, -left))
            left += taken
            each = structs.replace(each, value=each.value - taken)
        modifiers.append(each)
    dex_lost = max(0, min(creature.dex.value, -left))
    modifiers.append(Modifier(left + dex_lost, "general", "dodge", "dodge bonus"))
    standard = _plus(creature.standard, "dodge bonus", gap, "ac", "touch")
    dex = creature.dex.plus("Dex lost", -dex_lost)
    return replace(creature, modifiers=modifiers, standard=standard, dex=dex)


def _gap(seen: float | None, ours: float) -> float:
    return 0 if seen is None else tidy(seen - ours)


def _with_modifier(creature: Creature, modifier: Modifier, *keys: str) -> Creature:
    """Returns the creature with one more modifier, which adds to these totals of the sheet."""
    standard = _plus(creature.standard, modifier.source, modifier.value, *keys)
    return replace(creature, modifiers=[*creature.modifiers, modifier], standard=standard)


def _plus(standard: dict[str, Tally], label: str, value: float, *keys: str) -> dict[str, Tally]:
    return standard | {key: standard[key].plus(label, value) for key in keys}
