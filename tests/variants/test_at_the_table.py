"""The GM's word on an attack, and what the flag tells the module of a live actor."""

import pytest

from gambeson import derive
from tests.support.actors import case, pf1, suit
from tests.support.attacks import strike
from tests.support.cards import assessed


def at_the_table(actor):
    assessment, settings = assessed(actor)
    return assessment.for_the_table(settings).at_the_table


def test_the_gms_verdict():
    """It beats the dice, and even an immunity to critical hits."""
    verdicts = [(20, "miss"), (1, "hit"), (20, "hit"), (1, "critical")]
    blows = [strike(case("ooze"), "7 acid", roll=roll, verdict=said) for roll, said in verdicts]
    assert [blow.taken for blow in blows] == [0, 7, 7, 14]
    assert strike(pf1(), "7", roll=20, verdict="hit").pending is None


def test_ignoring_dr():
    """The variant's reduction goes too, as does a weakness that came from DR. The rest stays."""
    target = pf1(natural=4, dr="5/silver", eres="fire 2", hardness=1)
    assert strike(target, "10 slashing", "3 fire", ignores_dr=True).damage == 10
    silver = {"traits": "silver", "variant": "dodge-parry"}
    assert strike(target, "10 slashing", ignores_dr=True, **silver).damage == 9


@pytest.mark.parametrize(
    ("actor", "dr"),
    [
        (pf1(suit("Plate", 9, 2)), "11/adamantine (Huge)"),
        (pf1(suit("Adamantine plate", 9), dr="3/-"), "9/\u2014 (Gargantuan) and 3/\u2014"),
        (pf1(dr="15/cold iron and good"), "15/cold iron and good"),
    ],
)
def test_dr_as_a_stat_block_has_it(actor, dr):
    """The main value comes first."""
    figures = at_the_table(actor).figures
    assert (figures[0].label, figures[2].label, figures[2].text) == ("Defense", "DR", dr)


def test_unidentified_armor_keeps_its_secrets():
    """No text names them, and the numbers that would are marked."""
    hidden = {"identified": False, "unidentified": {"name": "Dusty breastplate"}}
    actor = pf1(suit("Adamantine Plate of Light Fortification", 6, 1, **hidden))
    assert [each.for_players for each in at_the_table(actor).figures] == [None, None, "7", None, ""]
    derived = derive(actor)
    open_to_all = repr(
        [derived.card, derived.notes, [e for e in derived.breakdown if not e.gm_only]]
    )
    assert not any(x in open_to_all.lower() for x in ("adamantine", "fortif", "enhance", "bypass"))
