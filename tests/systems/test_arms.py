"""An actor's own attacks and hit points, one rule at a time."""

import json

import pytest

from gambeson.assessment import assess
from gambeson.config.loading import load_settings
from gambeson.model.roll import Roll
from gambeson.systems import parse_actor
from tests.support.actors import buff, change, item, levels, ose, pf1, save, suit

D8 = ((1, 8),)


def arms(actor):
    return assess(parse_actor(json.dumps(actor).encode()), load_settings(None, None)).combat_stats()


def weapon(formula="1d8", name="Sword", kind="attack", system=None, ability=None, **action):
    action = {
        "actionType": "mwak",
        "ability": {"attack": "str", "damage": "str", **(ability or {})},
        "damage": {"parts": [{"formula": formula, "types": ["slashing"]}]},
        **action,
    }
    return item(kind, name, **{"subType": "weapon", "actions": [action], **(system or {})})


def fighter(*items, **fields):
    """Base attack +6 and Str +4."""
    return pf1(levels(6, hp=40, tag="fighter"), *items, **{"str": 18, **fields})


def conditional(target, formula, sub_target="", critical="normal", default=True):
    modifier = {"target": target, "formula": formula, "subTarget": sub_target, "critical": critical}
    return [{"default": default, "modifiers": [modifier]}]


NATURAL = {"subType": "natural"}
MONK = {"class": "fighter"}
SERIES = {"type": "custom", "formula": {"count": "2", "bonus": "@formulaicAttack * -3"}}
MORALE = [buff("A", "attack", 2, "morale"), buff("B", "mattack", 1, "morale")]
RULES = {
    "plain": (fighter(weapon()), (10,), 4),
    "size": (fighter(weapon(), size="lg"), (9,), 4),
    "enhancement": (fighter(weapon(system={"enh": 2, "masterwork": True})), (12,), 6),
    "the action's enhancement": (fighter(weapon(system={"enh": 2}, enh={"value": 0})), (10,), 4),
    "masterwork": (fighter(weapon(system={"masterwork": True})), (11,), 4),
    "broken": (fighter(weapon(system={"broken": True})), (8,), 2),
    "two hands": (fighter(weapon(held="2h")), (10,), 6),
    "off hand": (fighter(weapon(system={"held": "oh"})), (10,), 2),
    "a penalty is not multiplied": (fighter(weapon(held="2h"), str=6), (4,), -2),
    "a bow's strength": (fighter(weapon(ability={"max": 1})), (10,), 1),
    "default ability": (fighter(weapon(ability={"attack": "_default"})), (10,), 4),
    "own base attack": (fighter(weapon(bab="2")), (6,), 4),
    "secondary": (fighter(weapon(system=NATURAL, naturalAttack={"primary": False})), (5,), 2),
    "not proficient": (fighter(weapon(), kind="character"), (6,), 4),
    "proficient": (fighter(weapon(), kind="character", weaponProf=["simple"]), (10,), 4),
    "strange armor": (
        fighter(weapon(system=NATURAL), suit("M", 4, acp=3), kind="character"),
        (7,),
        4,
    ),
    "one pool": (fighter(weapon(), *MORALE), (12,), 4),
    "another kind's change": (fighter(weapon(), buff("A", "rattack", 2)), (10,), 4),
    "final totals": (fighter(weapon(), buff("A", "wdamage", "@abilities.str.mod")), (10,), 8),
    "base modifier": (fighter(weapon("1d8 + @abilities.str.baseMod")), (10,), 8),
    "ability multiplier": (fighter(weapon("1d8 + 2 * @ablMult", held="2h")), (10,), 9),
    "old proficiency": (
        fighter(weapon(), kind="character", version="9.6", weaponProf={"value": ["sim"]}),
        (10,),
        4,
    ),
    "sickened": (fighter(weapon(), conditions=["sickened"]), (8,), 2),
    "negative levels": (fighter(weapon(), attributes={"energyDrain": 2}), (8,), 4),
    "iteratives": (fighter(weapon(extraAttacks={"type": "standard"})), (10, 5), 4),
    "flurry": (fighter(weapon(system=MONK, extraAttacks={"type": "flurry"})), (8, 8, 3), 4),
    "unchained": (fighter(weapon(system=MONK, extraAttacks={"type": "unflurry"})), (10, 10, 5), 4),
    "series": (fighter(weapon(extraAttacks=SERIES)), (10, 7, 4), 4),
    "old extra attacks": (fighter(weapon(attackParts=[["-5", "Second"]])), (10, 5), 4),
    "conditional": (
        fighter(weapon(conditionals=conditional("attack", "2", "allAttack"))),
        (12,),
        4,
    ),
}


@pytest.mark.parametrize(("actor", "bonuses", "damage"), RULES.values(), ids=RULES)
def test_bonuses(actor, bonuses, damage):
    """Each rule gives its attack and damage bonus, with no warning."""
    found = arms(actor)
    [attack] = found.attacks
    assert (attack.bonuses, attack.damage) == (bonuses, (Roll(D8, damage, ("slashing",)),))
    assert not found.warnings


def test_critical_hit():
    """A critical repeats all but the extra dice, and adds a burst for each repeat."""
    parts = {
        "parts": [{"formula": "sizeRoll(1, 8, @size)"}],
        "nonCritParts": [{"formula": "1d6", "types": ["electric"]}],
        "critParts": [{"formula": "(@critMult - 2)d10", "types": ["electric"]}],
    }
    [attack] = arms(fighter(weapon(damage=parts, ability={"critMult": "3"}), size="lg")).attacks
    assert attack.damage == (Roll(((2, 6),), 4), Roll(((1, 6),), 0, ("electricity",)))
    assert attack.critical_extra == (Roll(((4, 6),), 8), Roll(((2, 10),), 0, ("electricity",)))


def test_first_attack_only():
    """A conditional for the first attack adds nothing to the second."""
    extra = conditional("damage", "2d6", "attack_0", "nonCrit")
    [attack] = arms(fighter(weapon(conditionals=extra, extraAttacks={"type": "standard"}))).attacks
    assert [[roll.dice for roll in attack.damage_of(n)[0]] for n in (0, 1)] == [
        [D8, ((2, 6),)],
        [D8],
    ]


def test_old_bite():
    """In 0.78 the item is the action, and "B, P and S" is all three."""
    damage = {"parts": [["1d6+1", "B, P and S"]]}
    bite = item("attack", "Bite", attackType="natural", actionType="mwak", damage=damage)
    [attack] = arms(pf1(bite, version="0.78.15")).attacks
    assert attack.damage == (Roll(((1, 6),), 1, ("bludgeoning", "piercing", "slashing")),)
    assert attack.traits == ("natural",)


def test_traits():
    """Material, alignment, nonlethal and named abilities reach the attack."""
    system = {"material": {"normal": {"value": "coldIron"}}, "alignments": {"good": True}}
    [attack] = arms(fighter(weapon(name="Ghost Touch Sap", system=system, nonlethal=True))).attacks
    assert set(attack.traits) == {"cold iron", "good", "ghost touch", "nonlethal"}


def test_ammunition():
    """Against DR a +3 bow's arrows are only magic, and of their own material."""
    bow = weapon(actionType="rwak", system={"enh": 3, "ammo": {"type": "arrow"}})
    arrows = item("loot", "Silver Arrow", subType="ammo", extraType="arrow", quantity=20)
    [attack] = arms(fighter(bow, arrows)).attacks
    assert (attack.enhancement, attack.traits) == (1, ("silver",))


def ammo(quantity, kind="arrow", **more):
    return item("loot", "Arrow", subType="ammo", extraType=kind, quantity=quantity, **more)


BOW = weapon(name="Bow", actionType="rwak", system={"ammo": {"type": "arrow"}})
JAVELIN = weapon(name="Javelin", actionType="twak", system={"baseTypes": ["Javelin"]})
LEFT = {
    "arrows": ([BOW, ammo(20), ammo(3), ammo(9, "bolt")], 23),
    "no arrows": ([BOW], 0),
    "in a quiver": ([BOW, item("container", "Quiver", items={"a": ammo(12)})], 12),
    "abundant": ([BOW, ammo(1, abundant=True)], None),
    "abundant before 11": ([BOW, ammo(1) | {"flags": {"pf1": {"abundant": True}}}], None),
    "the weapon's kind": (
        [
            weapon(name="Bow", actionType="rwak"),
            item("weapon", "Masterwork Bow", ammo={"type": "arrow"}),
            ammo(5),
        ],
        5,
    ),
    "no kind": ([weapon(name="Bow", actionType="rwak"), item("weapon", "Bow")], None),
    "a weapon": ([weapon(kind="weapon", actionType="twak", system={"quantity": 3})], 3),
    "by name": ([JAVELIN, item("weapon", "Javelin", quantity=0)], 0),
    "by base type": ([JAVELIN, item("weapon", "Skypiercer", baseTypes=["Javelin"])], 1),
    "imported": (
        [weapon(name="Javelin", actionType="rwak"), item("loot", "Mwk Javelins (4)")],
        4,
    ),
    "not counted": ([JAVELIN], None),
    "free": ([weapon(kind="weapon", actionType="twak", uses={"autoDeductChargesCost": "0"})], None),
}


@pytest.mark.parametrize(("items", "left"), LEFT.values(), ids=LEFT)
def test_how_many_are_left(items, left):
    """None where nothing is used up, or nothing says how many there are."""
    [attack] = arms(fighter(*items)).attacks
    assert (attack.supply and attack.supply.amount) == left


def test_what_is_left_out():
    """Stowed weapons, features and actions with no attack roll are no attacks."""
    stowed = weapon(kind="weapon", system={"equipped": False})
    assert not arms(fighter(stowed, weapon(kind="feat"), weapon(actionType="save"))).attacks


def test_swarm(cli, tmp_path):
    """A swarm's attack has no bonus and no critical, and the JSON leaves it out."""
    swarm = pf1(weapon("2d6", "Swarm", actionType="other")) | {"name": "Rat Swarm"}
    [attack] = arms(swarm).attacks
    assert (attack.bonuses, attack.multiplier, attack.traits) == ((), 1, ("swarm",))
    assert cli("weapons", save(tmp_path / "a.json", swarm), "--json").rows[0]["attacks"] == []


def test_hit_points():
    """Classes, favored class, Con and changes add up, less 5 for a negative level."""
    toughness = item("feat", "Toughness", change("mhp", "max(3, @attributes.hd.total)"))
    attributes = {"hp": {"base": 1}, "energyDrain": 1}
    hero = pf1(levels(4, hp=30, fc={"hp": {"value": 2}}), toughness, con=14, attributes=attributes)
    assert arms(hero).hit_points == 1 + 30 + 2 + 8 + 4 - 5
    assert arms(pf1(levels(1), con=14, cha=8, attributes={"hpAbility": "cha"})).hit_points == 8 - 1
    assert "hit points come to 0" in arms(pf1()).warnings[0]


@pytest.mark.parametrize(
    ("formula", "dice", "bonus", "warning"),
    [
        ("2d6+NaN", ((2, 6),), 4, '0 is used for the "NaN"'),
        ("lots", (), 4, '"lots" is not a number'),
        ("1d6 * 2", (), 11, "their average is used"),
        ("201d6", (), 4, "more than 200 dice"),
        ("1d101", (), 4, "from 1 to 100 faces"),
        ("4d6kh3", (), 4, "cannot work out the odds"),
    ],
)
def test_formula_that_is_no_dice(formula, dice, bonus, warning):
    """The GM is told which item it is, and what was used."""
    found = arms(fighter(weapon(formula)))
    assert found.attacks[0].damage[0][:2] == (dice, bonus)
    [told] = found.warnings
    assert told.startswith("Subject: Sword: ")
    assert warning in told


def test_limits():
    """Absurd numbers of attacks or dice are stopped, and unreadable items named."""
    many = weapon(extraAttacks={"type": "custom", "formula": {"count": "99999"}})
    heavy = weapon("200d6", "Maul", ability={"critMult": 4})
    found = arms(fighter(many, heavy, weapon(name="Axe", held=[])))
    assert [len(attack.bonuses) for attack in found.attacks] == [100]
    assert [each.split()[1] for each in found.warnings] == ["Axe", "Sword:", "Maul:"]


def test_old_school_monster():
    """Attacks of one pattern are made together, and unrolled hit points are the average."""
    bear = ose(kind="monster", ac=6, thac0=16)
    bear["system"]["hp"] = {"hd": "4d8"}
    bear["items"] = [
        item("weapon", "Claw", damage="1d3", pattern="red", counter={"max": 2}),
        item("weapon", "Bite", damage="1d6", pattern="red", counter={"max": 1}),
        item("weapon", "Hug", damage="2d8", pattern="green"),
    ]
    found = arms(bear)
    assert found.hit_points == 18
    assert [(each.bonuses, each.traits) for each in found.attacks] == [
        ((3, 3), ("natural",)),
        ((3,), ("natural",)),
        ((3,), ()),
    ]


def test_old_school_character():
    """Str counts in melee, and Dex for the attack roll of a missile."""
    hero = ose(dex=13)
    hero["system"]["scores"]["str"] = {"value": 16}
    hero["items"] = [item("weapon", "Spear", damage="1d6", bonus=1, melee=True, missile=True)]
    assert [(a.bonuses, a.damage[0].bonus) for a in arms(hero).attacks] == [((3,), 3), ((2,), 1)]


@pytest.mark.parametrize(
    "other",
    [
        item("weapon", "Squeeze", damage="1d10", description="<p>1d10 hull damage</p>"),
        item("weapon", "Fire Breath", damage="3d6"),
        item("weapon", "Trample", damage="4d8"),
        item("weapon", "Bite (wolf)", damage="2d4"),
    ],
    ids=lambda each: each["name"],
)
def test_old_school_alternatives(other):
    """They are no part of a routine, though they have its colour."""
    beast = ose(kind="monster")
    limbs = [item("weapon", f"Claw ({side})", damage="1d3") for side in ("left", "right")]
    beast["items"] = [*limbs, other, item("ability", "Change form", description="Into a wolf.")]
    assert [each.traits for each in arms(beast).attacks] == [("natural",), ("natural",), ()]


def test_old_school_missiles():
    """Thrown weapons are counted, and so is ammunition that the player lists."""
    hero, missile = ose(), {"melee": False, "missile": True}
    hero["items"] = [
        item("weapon", "Javelin", quantity={"value": 3, "max": 0}, **missile),
        item("weapon", "Long bow", **missile),
        item("weapon", "Crossbow", **missile),
        item("item", "Arrows (quiver of 20)", quantity={"value": 7, "max": 20}),
    ]
    assert [each.supply and each.supply.amount for each in arms(hero).attacks] == [3, 7, None]


def test_listing(cli, tmp_path):
    """The list reads like a stat block."""
    sword = weapon(ability={"critRange": 19}, extraAttacks={"type": "standard"})
    out = cli("weapons", save(tmp_path / "a.json", fighter(sword))).out
    assert out.splitlines()[:2] == ["Subject  hp 40", "  Sword +10/+5 (1d8+4 slashing, 19-20/x2)"]
