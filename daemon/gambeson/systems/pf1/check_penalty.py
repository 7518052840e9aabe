"""The armor check penalty, which bears on a defense only through a formula."""

from gambeson.decoding import number
from gambeson.systems.pf1.actor import Equipped
from gambeson.systems.pf1.sheet import Sheet

_OF_LOAD = (0, 3, 6)


def penalty_of(worn: Equipped, sheet: Sheet) -> float:
    """Of one suit or shield, as a positive number."""
    own = max(0, abs(number(worn.armor.acp)) - bool(worn.data.masterwork))
    return max(0, own + sheet.changed("acpS" if worn.item.subtype == "shield" else "acpA"))


def check_penalties(sheet: Sheet) -> dict[str, float]:
    """The fields of `@attributes.acp`, as positive numbers."""
    changes = {"armor": sheet.changed("acpA"), "shield": sheet.changed("acpS")}
    worst: dict[str, float] = {}
    broken: dict[str, float] = {}
    for worn in sheet.actor.equipped:
        if (kind := worn.item.subtype) in changes:
            penalty = penalty_of(worn, sheet)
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
