"""Where Foundry's totals differ from ours, Foundry is right: another module may be at work."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from msgspec import structs

from gambeson.model.creature import Correction, Creature
from gambeson.model.derived import tidy
from gambeson.model.modifier import Modifier
from gambeson.model.world import Ability, AbilityTotals, FoundryTotals
from gambeson.systems.pf1.defenses.creature import creature_of
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.tables import ABILITIES

_INPUTS = {"size": "size", "hit_dice": "Hit Dice", "base_attack_bonus": "base attack bonus"}
_BUCKETS = {"armor": "armor", "shield": "shield", "natural": "natural armor"}


def totals(sheet: Sheet, creature: Creature) -> FoundryTotals:
    """Our figures, in the form in which Foundry reports its own."""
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
        max_dex=cap.value if (cap := sheet.max_dex) else None,
        abilities={
            name: AbilityTotals(sheet.total(name), sheet.modifier(name)) for name in ABILITIES
        },
    )


def corrections(sheet: Sheet, creature: Creature, seen: FoundryTotals) -> Iterator[Correction]:
    """One step for each total that differs, recomputing after each so that none counts twice."""
    ours = totals(sheet, creature)
    # Each step may change what the next one compares, so this is not a loop over differences.
    for field in (*ABILITIES, *_INPUTS, "max_dex"):
        if difference := _input_difference(field, sheet.adopted, ours, seen):
            what, values = difference
            sheet = work_out_sheet(sheet.actor, replace(sheet.adopted, **values))
            creature = creature_of(sheet)
            ours = totals(sheet, creature)
            yield Correction(what, creature)

    for component, what in _BUCKETS.items():
        if gap := _gap(getattr(seen, component), getattr(ours, component)):
            creature = _with(creature, Modifier(gap, component, "untyped", what), "flat_footed")
            yield Correction(what, creature)
    yield from _what_is_left(creature, seen)


def _input_difference(
    field: str, adopted: FoundryTotals, ours: FoundryTotals, seen: FoundryTotals
) -> tuple[str, dict[str, Any]] | None:
    if field in _INPUTS:
        theirs = getattr(seen, field)
        return (_INPUTS[field], {field: theirs}) if _gap(theirs, getattr(ours, field)) else None
    if field == "max_dex":
        # Null is an answer here, but only from a module that reports totals at all.
        if seen.ac is None or seen.max_dex == ours.max_dex:
            return None
        return "max Dex", {field: math.inf if seen.max_dex is None else seen.max_dex}
    ability = cast("Ability", field)
    score = (seen.abilities or {}).get(ability)
    if not score or score.mod is None or score == (ours.abilities or {}).get(ability):
        return None
    return field.title(), {"abilities": {**(adopted.abilities or {}), ability: score}}


def _what_is_left(creature: Creature, seen: FoundryTotals) -> Iterator[Correction]:
    if gap := _gap(seen.ac, creature.standard["ac"].value):
        flat_gap = _gap(seen.flat_footed, creature.standard["flat_footed"].value)
        untyped = gap if seen.flat_footed is None else min(flat_gap, max(gap, 0))
        if untyped:
            modifier = Modifier(untyped, "general", "untyped", "AC")
            creature = _with(creature, modifier, "touch", "flat_footed")
            yield Correction("AC", creature)
        if dodge := tidy(gap - untyped):
            creature = _with_dodge(creature, dodge)
            yield Correction("dodge bonus", creature)

    for key, what in (("touch", "touch AC"), ("flat_footed", "flat-footed AC"), ("cmd", "CMD")):
        if gap := _gap(getattr(seen, key), creature.standard[key].value):
            standard = creature.standard | {key: creature.standard[key].plus(what, gap)}
            creature = replace(creature, standard=standard)
            yield Correction(what, creature)
    if gap := _gap(seen.cmd_flat_footed, creature.cmd_flat_footed):
        creature = replace(creature, cmd_flat_footed=creature.cmd_flat_footed + gap)
        yield Correction("flat-footed CMD", creature)


def _with_dodge(creature: Creature, gap: float) -> Creature:
    """A loss comes off Dex and dodge bonuses. As a penalty it would lower flat-footed AC too."""
    modifier = Modifier(gap, "general", "dodge", "dodge bonus")
    creature = _with(creature, modifier, "touch")

    def cancel(bonus: float) -> float:
        taken = max(0, min(bonus, -modifier.value))
        modifier.value += taken
        return taken

    modifiers = [
        structs.replace(each, value=each.value - cancel(each.value))
        if each.component == "general" and each.type in ("dodge", "haste") and each.value > 0
        else each
        for each in creature.modifiers
    ]
    dex = creature.dex.plus("Dex lost", -cancel(creature.dex.value))
    return replace(creature, modifiers=modifiers, dex=dex)


def _gap(theirs: float | None, ours: float) -> float:
    return 0 if theirs is None else tidy(theirs - ours)


def _with(creature: Creature, modifier: Modifier, *also: str) -> Creature:
    """The creature with one more modifier, which counts for `ac` and `also` on the sheet."""
    standard = {
        key: tally.plus(modifier.source, modifier.value) if key in ("ac", *also) else tally
        for key, tally in creature.standard.items()
    }
    return replace(creature, modifiers=[*creature.modifiers, modifier], standard=standard)
