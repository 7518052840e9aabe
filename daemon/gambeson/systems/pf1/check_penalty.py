"""The armor check penalty, which bears on a defense only through a formula."""

from gambeson.decoding import number
from gambeson.systems.pf1.sheet import Sheet

_OF_LOAD = (0, 3, 6)


def check_penalties(sheet: Sheet) -> dict[str, float]:
    """The fields of `@attributes.acp`, as positive numbers."""
    changes = {"armor": sheet.changed("acpA"), "shield": sheet.changed("acpS")}
    worst: dict[str, float] = {}
    broken: dict[str, float] = {}
    for worn in sheet.actor.equipped:
        if (kind := worn.item.subtype) in changes:
            own = max(0, abs(number(worn.armor.acp)) - bool(worn.data.masterwork))
            penalty = max(0, own + changes[kind])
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
