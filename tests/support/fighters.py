"""Small pf1 actors with weapons and feats, and what one is expected to do to another."""

from gambeson.analysis.encounter import combatant, forecast
from tests.report.support import assessed
from tests.support.actors import item, levels, pf1


def weapon(name, dice, size="1h", *, kind="slashing", enh=None, quantity=1, **action):
    """A melee weapon as pf1's compendium has it. `size` is `light`, `1h` or `2h`."""
    action = {
        "name": "Attack",
        "actionType": "mwak",
        "extraAttacks": {"type": "standard"},
        "ability": {"attack": "str", "damage": "str"},
        "damage": {"parts": [{"formula": dice, "types": [kind]}]},
    } | action
    fields = {"weaponSubtype": size, "held": "2h" if size == "2h" else "normal", "enh": enh}
    fields |= {"equipped": True, "proficient": True, "quantity": quantity}
    return item("weapon", name, subType="martial", actions=[action], **fields)


def ranged(name, dice, group="bows", **action):
    fields = {"actionType": "rwak", "ability": {"attack": "dex", "critMult": 3}} | action
    made = weapon(name, dice, "ranged", kind="piercing", **fields)
    made["system"]["weaponGroups"] = [group]
    return made


def limb(name, dice, **action):
    [action] = weapon(name, dice, extraAttacks={}, **action)["system"]["actions"]
    return item("attack", name, subType="natural", proficient=True, actions=[action])


def feats(*names):
    return [item("feat", name, subType="feat") for name in names]


def fighter(*items, level=8, name="Fighter", **fields):
    """At level 8 with Str and Dex 18, it attacks at +12/+7, and a step of Power Attack is 3."""
    own = levels(level, name=name, hp=100, tag=name.lower())
    return pf1(own, *items, **({"str": 18, "dex": 18} | fields)) | {"name": "Hero"}


def target(*items, ac=15, dr=0, **fields):
    reduction = {"dr": {"value": [], "custom": f"{dr}/-"}} if dr else {}
    made = pf1(levels(1, hp=500), *items, natural=ac - 10, **reduction, **fields)
    return made | {"name": "Target"}


def best(attacker, defender=None, variant="standard", *, is_plain=False):
    ours = combatant(assessed(attacker), is_plain=is_plain)
    return forecast(ours, combatant(assessed(defender or target(), variant)), variant)
