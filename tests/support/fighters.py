"""Small pf1 actors with weapons and feats, and what one is expected to do to another."""

from gambeson.analysis.encounter import combatant, forecast
from tests.report.support import assessed
from tests.support.actors import item, levels, pf1, suit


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


def first_pair(output):
    """Returns the first row of the tables that follow an encounter's verdict."""
    lines = output.splitlines()
    return next(lines[n + 1] for n, line in enumerate(lines) if line.endswith("Rounds"))


def best(attacker, defender=None, variant="standard", *, is_plain=False):
    ours = combatant(assessed(attacker), is_plain=is_plain)
    return forecast(ours, combatant(assessed(defender or target(), variant)), variant)


def striker(name, hp, damage, *items, cr=None, kind="npc", types=("bludgeoning",), **fields):
    """It hits 19 times in 20 for a fixed damage, and never critically. It is of level 4."""
    action = {"actionType": "mwak", "attackBonus": "40", "ability": {"critMult": 1}}
    action["damage"] = {"parts": [{"formula": str(damage), "types": list(types)}]}
    club = item("attack", "Club", subType="weapon", proficient=True, actions=[action])
    made = pf1(levels(4, hp=hp), club, *items, kind=kind, **fields) | {"name": name}
    made["system"]["details"] = {"cr": {"base": cr}}
    return made


def bestiary():
    """Five monsters of each CR from 1 to 7. Each CR deals twice the damage of the one below."""
    return [
        striker(f"Beast {cr}{letter}", 40, 2**cr, cr=cr) for cr in range(1, 8) for letter in "abcde"
    ]


def party_of_four():
    """Each has 100 hit points and deals 10 a hit. Only the knight has armor."""
    others = [striker(name, 100, 10, kind="character") for name in ("Mage", "Monk", "Thief")]
    return [striker("Knight", 100, 10, suit("Mail", 8), kind="character"), *others]
