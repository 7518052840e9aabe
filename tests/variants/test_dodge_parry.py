import pytest

from gambeson import Config, DodgeParryOptions, derive
from tests.support.actors import buff, item, levels, pf1, shield, suit
from tests.support.attacks import strike


def options(**chosen):
    return Config(variant="dodge-parry", dodge_parry=DodgeParryOptions(**chosen))


def values(actor, keys, **chosen):
    result = derive(actor, config=options(**chosen)).values
    return tuple(result[key] for key in keys.split())


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *[
            (kind, (0, 12, 10))
            for kind in ("dodge", "haste", "luck", "competence", "circumstance", "size")
        ],
        *[
            (kind, (2, 10, 10))
            for kind in ("sacred", "profane", "racial", "trait", "untyped", "morale", "enh")
        ],
        ("insight", (0, 12, 12)),
        ("deflection", (0, 10, 12)),
    ],
)
def test_where_each_bonus_goes(kind, expected):
    """Every general type has its place, and a penalty of it lowers defenses only."""
    keys = "armor_rating dodge parry"
    assert values(pf1(buff("Bonus", "ac", 2, kind)), keys) == expected
    assert values(pf1(buff("Penalty", "ac", -2, kind), natural=3), keys) == (
        3,
        8,
        10 if kind == "size" else 8,
    )


def test_size_and_the_cap_on_dex():
    """A small creature dodges better and parries worse."""
    assert values(pf1(suit("Plate", 9, dex=1), dex=18, size="sm"), "dodge parry") == (12, 9)


def test_cmd_bonuses_count_for_parry():
    """Deflection and insight do, without stacking with the same type on AC; others do not."""
    bonuses = [
        buff("A", "ac", 1, "deflection"),
        buff("B", "cmd", 3, "deflection"),
        buff("C", "cmd", 1, "insight"),
        buff("D", "cmd", 5),
    ]
    assert values(pf1(*bonuses), "dodge parry") == (10, 14)


def test_higher_of_rules():
    """Each needs its kind of bonus, and ends while off-guard."""
    keys = "dodge parry weapon_dc maneuver_dc"
    assert values(pf1(str=18), keys) == (10, 14, 10, 14)
    assert values(pf1(shield("Buckler", 1), str=18), keys) == (10, 15, 15, 15)
    assert values(pf1(buff("Luck", "ac", 1, "luck"), dex=18), keys) == (15, 10, 15, 10)
    nimble = {"dex": 18, "conditions": ["flatFooted"]}
    assert values(pf1(buff("Skill", "ac", 1, "competence"), dex=18), keys) == (15, 10, 15, 15)
    assert values(pf1(buff("Skill", "ac", 1, "competence"), **nimble), keys) == (15, 10, 15, 10)


@pytest.mark.parametrize(
    ("kind", "dcs"), [("deflection", (15, 15)), ("insight", (11, 15)), ("luck", (11, 14))]
)
def test_only_deflection_lets_a_strong_creature_parry_weapons(kind, dcs):
    """Without a shield, that is."""
    assert values(pf1(buff("Bonus", "ac", 1, kind), str=18), "weapon_dc maneuver_dc") == dcs


@pytest.mark.parametrize("kind", ["dodge", "haste", "insight"])
def test_these_let_a_nimble_creature_dodge_maneuvers(kind):
    """As a competence bonus does."""
    assert values(pf1(buff("Bonus", "ac", 1, kind), dex=18), "maneuver_dc") == (15,)


@pytest.mark.parametrize(
    ("kinds", "dodge"),
    [
        (("competence", "dodge"), 12),
        (("luck", "circumstance"), 12),
        (("luck", "dodge"), 13),
        (("size", "luck"), 13),
    ],
)
def test_the_new_types_in_dodge(kinds, dodge):
    """Sources of one new type compete, and those of two add."""
    bonuses = [buff(kind, "ac", value, kind) for value, kind in enumerate(kinds, 1)]
    assert values(pf1(*bonuses), "dodge", same_type_stacks=False) == (dodge,)


def test_greater_grades_by_override_and_by_name():
    """A name raises only what the creature has."""
    feats = [item("feat", f"Greater {energy} Immunity") for energy in ("Fire", "Acid")]
    actor = pf1(
        levels(4), *feats, natural=3, di=["fire"], overrides={"greater_resistance": ["cold"]}
    )
    assert values(actor, "resistances") == (
        [{"type": "cold", "amount": 5}, {"type": "fire", "amount": 11}],
    )


def test_off_guard_penalty():
    """It lowers both defenses once, whether the condition or the attack says so."""
    assert values(pf1(conditions=["flatFooted"]), "dodge parry", off_guard_penalty=2) == (8, 8)
    for target in (pf1(), pf1(conditions=["flatFooted"])):
        assert (
            strike(target, roll=9, flat_footed=True, config=options(off_guard_penalty=2)).against
            == 8
        )


def test_same_type_stacks_option():
    """Without it only the highest source of each new type counts, and untyped still adds."""
    kinds = {
        "racial": 5,
        "sacred": 1,
        "profane": 2,
        "trait": 1,
        "untyped": 1,
        "dodge": 1,
        "insight": 2,
        "luck": 1,
        "deflection": 3,
    }
    bonuses = [buff(kind, "ac", value, kind) for kind, value in kinds.items()]
    actor = pf1(*bonuses, suit("Mail", 6), shield("Shield", 2), natural=3, dr="3/-")
    keys = "armor_rating dodge parry"
    assert values(actor, keys) == (22, 14, 17)
    assert values(actor, keys, same_type_stacks=False) == (16, 13, 15)


def test_converted_dr():
    """Each DR adds, in full or by half, and DR/- leaves no weakness."""
    actor = pf1(dr="10/silver; 5/good and magic; 3/-")
    weak = [{"bypass": "silver", "amount": 10}, {"bypass": "good and magic", "amount": 5}]
    assert values(actor, "armor_rating weaknesses") == (18, weak)
    halved = [{"bypass": "silver", "amount": 5}, {"bypass": "good and magic", "amount": 2}]
    assert values(actor, "armor_rating weaknesses", other_dr="half") == (9, halved)


def test_grades_of_resistance():
    """At level 7 with Armor Rating 3, each grade beats the one before."""
    actor = pf1(
        levels(7),
        item("feat", "Greater Cold Resistance"),
        natural=3,
        eres="Acid 30; Cold Or Sonic 5",
        di=["electric", "poison"],
        overrides={"greater_immunity": ["fire"]},
    )
    [resistances] = values(actor, "resistances")
    amounts = {each["type"]: each["amount"] for each in resistances}
    assert amounts == {"acid": 4, "sonic": 4, "cold": 7, "electricity": 10, "fire": 17}
    assert strike(actor, "15 electricity", traits="bleed", variant="dodge-parry").damage == 5


@pytest.mark.parametrize(
    ("damage", "weapon", "taken"),
    [
        (["30 slashing"], {}, 11),
        (["30 slashing"], {"enhancement": 1}, 16),
        (["30 slashing"], {"enhancement": 3}, 21),
        (["15 slashing", "15 piercing"], {"traits": "silver"}, 21),
        (["30 fire"], {"enhancement": 3}, 30),
        (["30 slashing"], {"traits": "swarm"}, 21),
        (["25 slashing", "5 precision"], {}, 21),
        (["30 slashing", "2 bleed"], {}, 23),
        (["30 slashing", "2 poison"], {}, 13),
        (["30 bludgeoning environmental"], {}, 30),
        *[
            (["30 bludgeoning"], {"traits": kind}, 30)
            for kind in (
                "environmental",
                "persistent",
                "internal",
                "curse",
                "disease",
                "poison",
                "mental",
                "self-inflicted",
            )
        ],
    ],
)
def test_damage(damage, weapon, taken):
    """Armor Rating 19, with weaknesses 10 and 5: the highest that is met is added once."""
    target = pf1(natural=4, dr="10/silver; 5/magic")
    assert strike(target, *damage, variant="dodge-parry", **weapon).damage == taken
