"""The armor check penalty, which bears on a defense only through a formula."""

from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Equipped, check_penalty

_PENALTY_BY_LOAD = (0, 3, 6)


def check_penalty_of(worn: Equipped, sheet: Sheet) -> float:
    """Returns the check penalty of one suit or shield, as a positive number."""
    target = "acpS" if worn.item.subtype == "shield" else "acpA"
    return check_penalty(worn.data, sheet.changed(target))


def check_penalties(sheet: Sheet) -> dict[str, float]:
    """Returns the fields of `@attributes.acp`, as positive numbers."""
    worst: dict[str, float] = {}
    broken: dict[str, float] = {}
    pieces = _distinct_pieces(sheet.actor)
    sheet.actor.budget.spend(len(pieces))
    for worn in pieces:
        kind, penalty = worn.item.subtype, check_penalty_of(worn, sheet)
        worst[kind] = max(penalty, worst.get(kind, 0))
        if penalty and worn.item.broken:
            broken[kind] = penalty
    gear, load = sum(worst.values()), _PENALTY_BY_LOAD[sheet.load]
    return {
        "armorBonus": sheet.changed("acpA"),
        "shieldBonus": sheet.changed("acpS"),
        "gear": gear,
        "encumbrance": load,
        "total": max(gear, load),
        "skill": max(gear + sum(broken.values()), load),
    }


@once_per_actor
def _distinct_pieces(actor: Actor) -> list[Equipped]:
    """Returns the worn suits and shields. Of those that are alike, only the last can matter."""
    last_of_kind = {
        (worn.item.subtype, check_penalty(worn.data), worn.item.broken): worn.item
        for worn in actor.equipped
        if worn.item.subtype in ("armor", "shield")
    }
    kept = set(last_of_kind.values())
    return [worn for worn in actor.equipped if worn.item in kept]
