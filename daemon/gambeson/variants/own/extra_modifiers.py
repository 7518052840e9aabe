"""Adds the extra modifiers from Overrides to the sheet's numbers, which do not know of them."""

from collections.abc import Callable
from dataclasses import replace

from gambeson.model.creature import Creature
from gambeson.model.derived import Line, Tally, tidy
from gambeson.model.modifier import Modifier
from gambeson.model.stacking import STANDARD, Stack, lines_of
from gambeson.variants.own.facts import FACTS

_DODGE = ("dodge", "haste")
_REACH_CMD = (
    *_DODGE, "circumstance", "deflection", "insight", "luck", "morale", "profane", "sacred",
)  # fmt: skip


def with_extra_modifiers(creature: Creature) -> Creature:
    """Returns the creature with the sheet's numbers as if its extra modifiers were on the sheet."""
    sheet = creature.without_extra_modifiers()
    if sheet is creature:
        return creature
    if creature.family == "d20":
        gains = _d20_gains(creature, sheet)
    else:
        lines = lines_of(_extras(creature.modifiers, sheet.modifiers))
        gains = {"aac": Tally(lines), "ac": Tally([Line(x.label, -x.value) for x in lines])}
    return replace(
        creature,
        overrides=[each for each in creature.overrides if each.key != "modifiers"],
        standard={key: tally + gains[key] for key, tally in creature.standard.items()},
        cmd_flat_footed=creature.cmd_flat_footed + gains.get("cmd_flat_footed", Tally()).value,
    )


def _d20_gains(creature: Creature, sheet: Creature) -> dict[str, Tally]:
    def worn(component: str) -> Tally:
        fact = FACTS["d20"][component]
        extras = _extras(creature.modifiers_to(component), sheet.modifiers)
        return _gain(extras, fact(creature).value - fact(sheet).value)

    def general(counts: Callable[[Modifier], bool], *, flat_footed: bool) -> Tally:
        loses_dodge = flat_footed or creature.denied
        after, before = (
            [x for x in each.general_modifiers() if counts(x) and not (loses_dodge and _dodges(x))]
            for each in (creature, sheet)
        )
        worth = Stack(STANDARD, after).total - Stack(STANDARD, before).total
        return _gain(_extras(after, before), worth)

    protection = worn("armor") + worn("shield") + worn("natural")
    touch = general(lambda _: True, flat_footed=False)
    return {
        "ac": touch + protection,
        "touch": touch,
        "flat_footed": general(lambda _: True, flat_footed=True) + protection,
        "cmd": general(_reaches_cmd, flat_footed=False),
        "cmd_flat_footed": general(_reaches_cmd, flat_footed=True),
    }


def _dodges(modifier: Modifier) -> bool:
    return modifier.type in _DODGE and modifier.value > 0


def _reaches_cmd(modifier: Modifier) -> bool:
    """Every penalty to AC does, but for size, which has its own modifier to CMD."""
    return modifier.type in _REACH_CMD or (modifier.value < 0 and modifier.type != "size")


def _extras(modifiers: list[Modifier], on_the_sheet: list[Modifier]) -> list[Modifier]:
    known = set(on_the_sheet)
    return [each for each in modifiers if each not in known]


def _gain(extras: list[Modifier], worth: float) -> Tally:
    """Returns a line for each modifier, and one for what stacking takes away from them."""
    tally = Tally(lines_of(extras))
    return tally.plus("Does not stack", tidy(worth - tally.value))
