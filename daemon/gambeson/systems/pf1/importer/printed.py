"""Compares a sheet with the figures that a stat block printed or that a GM typed in."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from gambeson.decoding import optional
from gambeson.systems.pf1.sheet.engine import work_out_sheet
from gambeson.systems.pf1.sheet.totals import NOTHING_ADOPTED, Sheet
from gambeson.systems.pf1.stored.actor import AbilityScore, Actor
from gambeson.systems.pf1.stored.items import Item, equipment_among
from gambeson.systems.pf1.stored.shapes import ArmorClasses

UNSET = 10
"""What a stored total holds if the importer wrote none, or could not read a negative figure."""
_BUFF_NAME = "sbc | conversion buff"
_LASTING_CONDITIONS = frozenset({"incorporeal"})


class PrintedAC(NamedTuple):
    ac: float
    touch: float | None
    flat_footed: float | None


def conversion_buff(actor: Actor) -> Item | None:
    """Returns the buff into which the importer puts all that it cannot place."""
    named = actor.items_named(_BUFF_NAME)
    return next((item for item in named if item.true_name.strip().lower() == _BUFF_NAME), None)


def has_later_items(actor: Actor, buff: Item) -> bool:
    """Returns whether items were added after the import, as far as their order shows."""
    place = actor.items.index(buff)
    # The order tells only if it is still the importer's, with the classes before the buff.
    is_importers_order = any(item.stored.type == "class" for item in actor.items[:place])
    return is_importers_order and buff is not actor.items[-1]


def printed_ac(actor: Actor) -> PrintedAC | None:
    """Returns the stat block's figures, which the importer leaves in the stored totals."""
    stored = actor.attributes.ac or ArmorClasses()
    ac, touch, flat_footed = (
        _figure(each and each.total) for each in (stored.normal, stored.touch, stored.flat_footed)
    )
    if ac is None or {ac, touch, flat_footed} <= {UNSET, 0, None}:
        return None
    return PrintedAC(ac, touch, flat_footed)


def as_imported(sheet: Sheet, buff: Item, printed: PrintedAC) -> Sheet:
    """Returns the sheet without what has happened in play, which no stat block can know of.

    Nothing stored says what the importer made, so the likeliest past that gives the printed AC is
    taken. If none does, it is the creature at rest with the gear that it has now.
    """
    all_items = sheet.actor.items
    imported = all_items[: all_items.index(buff) + 1]  # The buff is the importer's last item.
    for with_buffs in (False, True):
        for items, wear_all in ((imported, False), (imported, True), (all_items, False)):
            past = _at_rest(sheet, items, buff, wear_all=wear_all, with_buffs=with_buffs)
            if past.final.defenses["ac"].value == printed.ac:
                return past
    return _at_rest(sheet, all_items, buff)


def before_play(sheet: Sheet, *, has_printed_lines: bool) -> Sheet:
    """Returns the sheet that a stat block's attacks and hit points describe, if it has any."""
    items, buff = sheet.actor.items, conversion_buff(sheet.actor)
    if buff and has_later_items(sheet.actor, buff):
        items = items[: items.index(buff) + 1]
    return _at_rest(sheet, items, buff) if buff or has_printed_lines else sheet


def lite_sheet_warnings(sheet: Sheet) -> Iterator[str]:
    """Warns of an AC or a CMD typed on the lite NPC sheet, which pf1's own totals ignore."""
    actor = sheet.actor
    ac, cmd = actor.attributes.ac and actor.attributes.ac.normal, actor.attributes.cmd
    for key, stored in (("ac", ac), ("cmd", cmd)):
        typed = _figure(stored.value) if stored and actor.document.type == "npc" else None
        if not typed or typed == sheet.final.defenses[key].value:
            continue
        ours = _at_rest(sheet, actor.items, kept_buff=None).final.defenses[key].value
        if typed != ours:
            yield (
                f"The lite sheet says {key.upper()} {typed:g}, but pf1 ignores that box and works "
                f"out {ours:g}, which is used here. Switch to the full NPC sheet, and enter the "
                "ability scores, natural armor and gear"
            )


def _figure(stored: object) -> float | None:
    """Returns a plausible number or None. pf1 never reads these fields, so junk is no error."""
    figure = optional(str(stored)[:20]) if type(stored) in (int, float, str) else None
    return figure if figure is not None and abs(figure) < 1000 else None


def _at_rest(
    sheet: Sheet,
    items: list[Item],
    kept_buff: Item | None,
    *,
    wear_all: bool = False,
    with_buffs: bool = False,
) -> Sheet:
    """Returns the sheet of the actor with only these items, unharmed and with no passing condition.

    Buffs other than `kept_buff` are switched off, unless `with_buffs` is set.
    """
    actor = sheet.actor
    equipped = equipment_among(items, wear_all=wear_all)
    put_on = {worn.item for worn in equipped} if wear_all else set()
    active_items = [
        item
        for item in items
        if item in put_on
        or (item.active and (item.stored.type != "buff" or with_buffs or item is kept_buff))
    ]
    state = {
        "items": items,
        "equipped": equipped,
        "active_items": active_items,
        "conditions": actor.conditions & _LASTING_CONDITIONS,
        "item_denies_dex": False,
        "negative_levels": 0,
        "scores": {name: AbilityScore(score.value) for name, score in actor.scores.items()},
    }
    is_unchanged = all(getattr(actor, name) == value for name, value in state.items())
    if is_unchanged and sheet.adopted is NOTHING_ADOPTED:
        return sheet  # Most monsters are as they were imported.
    past, kept = copy(actor), set(items)
    vars(past).update(state)
    past.not_feats = [item for item in actor.not_feats if item in kept]
    past.notes, past.warnings, past.cache = [], [], {}
    return work_out_sheet(past)
