"""The daemon says which badge and controls a row gets, so that the module reads no verdicts."""

from tests.support.actors import item, pf1
from tests.support.cards import Log, swing, threat, unrolled

FIREBALL = {
    "item": {"type": "spell"},
    "action": {"save_description": "Reflex half"},
    "save": {"type": "ref", "dc": 15},
}


def test_only_a_settled_hit_with_damage_can_be_applied():
    """A miss, a threat and a hit that DR stops cannot. An Amount of 0 closes the last one."""
    log = Log(pf1(dr="10/-"))
    hit, miss, stopped = swing("12 piercing"), swing("12 piercing", die=1), swing("4 piercing")
    card = log.post(hit, miss, threat("12 piercing", extra="12 piercing"), stopped)
    displays = [row.display for row in log.rows(card)]
    assert [display.can_apply for display in displays] == [True, False, False, False]
    assert [display.is_miss for display in displays] == [False, True, False, False]
    assert [display.is_waiting for display in displays] == [False, False, True, False]
    assert log.choose(card, 3, amount=0).display.can_apply


def test_the_die_that_a_row_waits_for():
    """The critical defense is a d20 and fortification a d100. Then nothing is left to roll."""
    log = Log(pf1(item("feat", "Fortification")))
    card = log.post(threat("9 slashing", extra="9 slashing"))
    assert log.row(card).display.die_to_roll.formula == "1d20"
    assert log.choose(card, defense_roll=1).display.die_to_roll.formula == "1d100"
    assert log.choose(card, fortification_roll=99).display.die_to_roll is None


def test_a_card_without_an_attack_roll_shows_its_save():
    """The GM's word counts as a roll does. A card with an attack roll shows its verdict instead."""
    log = Log(pf1())
    card = log.post(unrolled("20 fire"), **FIREBALL)
    assert log.row(card).display.save_state == "not_rolled"
    assert log.choose(card, save_roll={"total": 14}).display.save_state == "failed"
    assert log.choose(card, save_roll={"total": 15}).display.save_state == "made"
    assert log.choose(card, save_roll=None, saved=False).display.save_state == "failed"
    assert log.row(log.post(swing("20 fire"), **FIREBALL)).display.save_state is None
