"""Figures that a stat block printed or a GM typed, and the sheet that they were meant for."""

from collections.abc import Iterator
from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from gambeson.decoding import optional
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.sheet.totals import NOTHING_ADOPTED, Sheet
from gambeson.systems.pf1.stored.actor import Actor, Equipped
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item
from gambeson.systems.pf1.stored.shapes import ArmorClass, PhysicalData, Score, Scores
from gambeson.systems.pf1.stored.tables import ABILITIES

UNSET = 10
"""What a stored total holds if the importer wrote none."""
_LASTING_CONDITIONS = frozenset({"incorporeal"})


class Printed(Struct, frozen=True):
    ac: float
    touch: float | None
    flat_footed: float | None


def printed_figures(actor: Actor) -> Printed | None:
    stored = actor.attributes.ac or ArmorClass()
    ac, touch, flat_footed = (
        _figure(each and each.total) for each in (stored.normal, stored.touch, stored.flat_footed)
    )
    if ac is None or {ac, touch, flat_footed} <= {UNSET, 0, None}:
        return None
    return Printed(ac, touch, flat_footed)


def figures_of(sheet: Sheet) -> dict[str, float]:
    return {key: tally.value for key, tally in sheet.defenses.items()}


def as_imported(sheet: Sheet, buff: Item, printed: Printed) -> Sheet:
    """The sheet without what has happened in play, which no stat block can know of.

    Nothing stored says what the importer made, so the likeliest past that gives the printed AC is
    taken. If none does, it is the creature at rest with the gear that it has now.
    """
    actor = sheet.actor
    own = actor.items[: actor.items.index(buff) + 1]  # The buff is the importer's last item.
    pasts = (
        _at_rest(actor, items, buff, all_worn=all_worn, buffed=buffed)
        for buffed in (False, True)
        for items, all_worn in ((own, False), (own, True), (actor.items, False))
    )
    for past in pasts:
        if figures_of(found := _sheet_of(past, sheet))["ac"] == printed.ac:
            return found
    return _sheet_of(_at_rest(actor, actor.items, buff), sheet)


def has_later_items(actor: Actor, buff: Item) -> bool:
    """Their order tells only if it is the importer's, with the classes before the buff."""
    *before, last = actor.items
    return last is not buff and any(i.stored.type == "class" for i in before[: before.index(buff)])


def ignored_lite_figures(sheet: Sheet) -> Iterator[str]:
    """The lite NPC sheet has boxes for AC and CMD, which pf1's own totals ignore."""
    actor = sheet.actor
    ac, cmd = actor.attributes.ac and actor.attributes.ac.normal, actor.attributes.cmd
    for key, stored in (("ac", ac), ("cmd", cmd)):
        typed = _figure(stored.value) if stored and actor.document.type == "npc" else None
        if not typed or typed == figures_of(sheet)[key]:
            continue
        ours = figures_of(_sheet_of(_at_rest(actor, actor.items, None), sheet))[key]
        if typed != ours:
            yield (
                f"The lite sheet says {key.upper()} {typed:g}, but pf1 ignores that box and works "
                f"out {ours:g}, which is used here. Switch to the full NPC sheet, and enter the "
                "ability scores, natural armor and gear"
            )


def _figure(stored: object) -> float | None:
    """These fields are never an input, so whatever is not a number is passed over."""
    found = optional(str(stored)[:20]) if type(stored) in (int, float, str) else None
    return found if found is not None and abs(found) < 1000 else None


def _at_rest(
    actor: Actor,
    items: list[Item],
    kept_buff: Item | None,
    *,
    all_worn: bool = False,
    buffed: bool = False,
) -> Actor:
    """With only these items, unharmed, and under no passing condition."""
    past, has = copy(actor), set(items)
    past.notes, past.warnings, past.known = [], [], {}
    past.items = items
    past.not_feats = [item for item in actor.not_feats if item in has]
    past.equipped = [
        Equipped(item, item.data, item.data.armor or NO_ARMOR)
        for item in past.not_feats
        if isinstance(item.data, PhysicalData)
        and item.stored.type == "equipment"
        and (all_worn or item.data.equipped is not False)
    ]
    put_on = {each.item for each in past.equipped if all_worn}
    past.active_items = [
        item
        for item in items
        if item in put_on
        or (item.active and (buffed or item is kept_buff or item.stored.type != "buff"))
    ]
    past.conditions = actor.conditions & _LASTING_CONDITIONS
    past.item_denies_dex = False
    past.scores = Scores(**{name: _unharmed(getattr(actor.scores, name)) for name in ABILITIES})
    return past


def _unharmed(score: Score | None) -> Score | None:
    if score and (score.damage or score.drain or score.user_penalty):
        return replace(score, damage=None, drain=None, user_penalty=None)
    return score


def _sheet_of(past: Actor, sheet: Sheet) -> Sheet:
    """Most monsters are as they were imported, and need no second sheet."""
    fields = ("items", "active_items", "equipped", "conditions", "item_denies_dex", "scores")
    is_same = all(getattr(past, field) == getattr(sheet.actor, field) for field in fields)
    return sheet if is_same and sheet.adopted is NOTHING_ADOPTED else work_out_sheet(past)
