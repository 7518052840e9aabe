"""The armor check penalty, which bears on a defense only through a formula."""

from gambeson.decoding import number
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor, Equipped, once

_OF_LOAD = (0, 3, 6)


def penalty_of(worn: Equipped, sheet: Sheet) -> float:
    """Of one suit or shield, as a positive number."""
    change = sheet.changed("acpS" if worn.item.subtype == "shield" else "acpA")
    return max(0, _own_penalty(worn) + change)


def _own_penalty(worn: Equipped) -> float:
    return max(0, abs(number(worn.armor.acp)) - bool(worn.data.masterwork))


@once
def _pieces_that_count(actor: Actor) -> list[Equipped]:
    """Of suits or shields that are alike in all that matters here, the last."""
    alike = {
        (worn.item.subtype, _own_penalty(worn), worn.item.broken): worn
        for worn in actor.equipped
        if worn.item.subtype in ("armor", "shield")
    }
    last = {id(worn) for worn in alike.values()}
    return [worn for worn in actor.equipped if id(worn) in last]


def check_penalties(sheet: Sheet) -> dict[str, float]:
    """The fields of `@attributes.acp`, as positive numbers."""
    changes = {"armor": sheet.changed("acpA"), "shield": sheet.changed("acpS")}
    worst: dict[str, float] = {}
    broken: dict[str, float] = {}
    sheet.actor.budget.spend(len(pieces := _pieces_that_count(sheet.actor)))
    for worn in pieces:
        kind, penalty = worn.item.subtype, penalty_of(worn, sheet)
        worst[kind] = max(penalty, worst.get(kind, 0))
        if penalty and worn.item.broken:
            broken[kind] = penalty
    gear, load = sum(worst.values()), _OF_LOAD[sheet.load]
    return {
        "armorBonus": changes["armor"],
        "shieldBonus": changes["shield"],
        "gear": gear,
        "encumbrance": load,
        "total": max(gear, load),
        "skill": max(gear + sum(broken.values()), load),
    }
