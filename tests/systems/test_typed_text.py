import random

import pytest

from tests.support.actors import item, pf1
from tests.systems.test_traits import creature


def dr_of(found):
    return "; ".join(str(each).removeprefix("DR ") for each in found.other_dr)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5/magic, fast healing 10", "5/magic"),
        ("fast healing 10 DR 5/magic SR 25", "5/magic"),
        ("5/epic, 25 SR", "5/epic"),
        ("10/adamantine, 90 hp", "10/adamantine"),
        ("10/good; regeneration 5 (acid; fire)", "10/good"),
        ("10/good, regeneration 5/fire", "10/good"),
        ("10/vorpal, 5/wood", "10/vorpal; 5/wood"),
        ("10/glass or obsidian", "10/glass or obsidian"),
        ("5/silver and/or good", "5/silver or good"),
        ("5/silver/good", "5/silver or good"),
        ("5/magic/10/good", "10/good; 5/magic"),
        ("DR5 / Cold-Iron & Good", "5/cold iron and good"),
        ("cold iron 10, magic/5", "10/cold iron; 5/magic"),
        ("10 silver", "10/silver"),
        ("5 DR/magic", "5/magic"),
        ("DR: 3/\u2013 (barbarian)", "3/-"),
        ("DR 5 (barbarian)", "5/-"),
        ("DR 5 - magic", "5/magic"),
        ("2/none", "2/-"),
        ("10/adamantine - stoneskin", "10/adamantine"),
        ("10/adamantine from stoneskin", "10/adamantine"),
        ("3/- from armor", "3/-"),
        ("10/adamantine and blugeoning", "10/adamantine and bludgeoning"),
        ("10/magic slashing or bludgeoning", "10/magic and slashing or magic and bludgeoning"),
        ("10/aligned", "10/chaotic or evil or good or lawful"),
        ("5/good-aligned weapons", "5/good"),
        (f"5/magic ({'long ' * 100}), 10/good", "10/good; 5/magic"),
        ("\u2014", ""),
    ],
)
def test_dr_as_people_type_it(text, expected):
    """Other statistics and remarks never become DR."""
    found = creature(pf1(dr={"custom": text}))
    assert (dr_of(found), found.warnings) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        "Resist 10 fire, 5 cold",
        "fire 10/cold 5",
        "10/fire, 5/cold",
        "10 fire 5 cold",
        "fire 10, 5 cold",
        "fire: 10 | cold: 5",
        "Fire - 10 - Cold - 5",
        "fire-10, cold-5",
        "fire10 cold5",
        "fire (10), cold (5)",
        "10 (fire), 5 (cold)",
        "fire resistance 10, cold resistance 5",
        "resistance to fire 10 and to cold 5.",
        "Resist Energy (fire) 10, cold 5 (ring, 24 hours), SR 18",
        "fire 5, fire 10, cold 5, level drain, channel resistance +4",
    ],
)
def test_resistances_as_people_type_them(text):
    """Amount and type come in either order."""
    found = creature(pf1(eres=text))
    assert (found.resistances, found.warnings) == ({"fire": 10, "cold": 5}, [])


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *(("dr", text) for text in ("1d6/magic", "2.5/-", "-5/magic", "50%", "3/day", "1/2 level")),
        *(("dr", text) for text in ("stoneskin 10", "see page 12", "10/magic vs ranged", "@cl")),
        *(("dr", text) for text in ("5/- while raging", "1,000", "9" * 5000 + "/-")),
        *(("eres", text) for text in ("10", "fire", "Adaptive 10", "fire 50%", "fire 2d6")),
        *(("di", text) for text in ("all except fire and cold", "nonmagical fire", "Cid")),
        ("dv", "magical cold"),
        ("hardness", "as stone"),
        ("hardness", "10/adamantine"),
    ],
)
def test_unclear_text_warns_and_does_not_count(field, text):
    """The one short warning quotes it and says where to put it right."""
    found = creature(pf1(**{field: text}))
    assert (found.other_dr, found.resistances, found.hardness) == ([], {}, 0)
    assert found.immunities == found.vulnerabilities == set()
    (warning,) = found.warnings
    assert text[:1].lower() in warning.split('"')[1].lower()
    assert "Attributes tab" in warning
    assert len(warning) < 300


def test_what_is_clear_counts_beside_what_is_not():
    """A stray number is no DR."""
    found = creature(pf1(dr="5/magic, 10"))
    assert (dr_of(found), len(found.warnings)) == ("5/magic", 1)


def test_a_stat_block_line_in_one_field():
    """Each label sends its entries where they belong."""
    line = "DR 10/good Immune acid, poison; Resist cold 10; hardness 5; Weakness fire; SR 20"
    found = creature(pf1(dr=line))
    assert (dr_of(found), found.resistances, found.hardness) == ("10/good", {"cold": 10}, 5)
    assert (found.immunities, found.vulnerabilities, found.warnings) == ({"acid"}, {"fire"}, [])


def test_immunities_and_vulnerabilities():
    """Only damage types count, and harmless entries give no warning."""
    found = creature(
        pf1(
            di=["electric", "Negative Energy", "acid/sonic damage", "poison", None],
            ci=["fire", "negative levels", "mindAffecting"],
            dv=["vulnerableToCold", "vulnerabilityToForce", "Light Sensitivity", "cold iron"],
        )
    )
    assert found.immunities == {"electricity", "negative", "acid", "sonic", "fire"}
    assert (found.vulnerabilities, found.warnings) == ({"cold", "force"}, [])


@pytest.mark.parametrize("stored", [8, 8.0, "8", "Hardness 8 (stone)", {"value": 8}])
def test_hardness(stored):
    """A number, or text with one."""
    assert creature(pf1(hardness=stored)).hardness == 8


def test_hardness_as_a_feature():
    """Older sheets have no field for it, and the importer drops the amount."""
    assert creature(pf1(item("feat", "Hardness 10 (Ex)"))).hardness == 10
    assert creature(pf1(item("feat", "Hardness"), hardness=5)).warnings == []
    (warning,) = creature(pf1(item("feat", "Hardness"))).warnings
    assert "no amount" in warning


def test_no_text_invents_an_amount():
    """Whatever is typed, nothing fails, and fast healing and SR stay out."""
    rng = random.Random(12)
    pieces = [*"/,;()-&+.", "5", "10", "fire", "magic", "or", "DR", "resist", "immune", "\u00b2"]
    for _ in range(500):
        words = rng.choices([*pieces, "SR 77", "fast healing 77"], k=rng.randint(1, 9))
        found = creature(pf1(dr=" ".join(words), eres=" ".join(words)))
        assert {*found.resistances.values(), *(each.amount for each in found.other_dr)} <= {5, 10}
