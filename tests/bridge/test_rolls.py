"""Rows that wait for the defender's roll or for armor dice, and rows that a house rule sees."""

import pytest

from gambeson import Config
from gambeson.server.cards.referee import Referee
from gambeson.systems.pf1.attacks.card import CardFacts
from tests.support.actors import item, levels, pf1, shield, suit
from tests.support.cards import Log, assessed, swing, threat, unrolled
from tests.support.own import own

# AC 20 and touch 12.
GUARD = pf1(levels(1), suit("Mail", 6), shield("Shield", 2), dex=14, kind="character")
DEFENDS = Config("standard", defender_rolls="pcs")
SWORD = {"action": {"type": "mwak", "multiplier": 2}}


def armor(formula):
    return Log(GUARD, config=own(attack={"reduction": formula}))


def keen(entry):
    entry["attack"]["critical"] = 19
    return entry


@pytest.mark.parametrize("die", [1, 2, 15, 20])
def test_pf1s_own_die_does_not_count(die):
    """At +5, the guard's d20 + 10 has to reach 17."""
    log = Log(GUARD, config=DEFENDS)
    card = log.post(swing("10 slashing", die=die, bonus=5), **SWORD)
    row = log.row(card)
    assert (row.verdict, row.display.can_apply) == ("undecided", False)
    assert row.display.die_to_roll.stored_as == "defender_roll"
    assert [log.choose(card, defender_roll=each).taken for each in (7, 6)] == [0, 10]


def test_a_threat_follows_the_defenders_die():
    """pf1 has rolled no critical damage for it, and the attacker's Critical Focus counts."""
    focused, settings = assessed(pf1(levels(9), item("feat", "Critical Focus", subType="feat")))
    log = Log(GUARD, config=DEFENDS)
    entry, attacker = keen(swing("10 slashing", die=3, bonus=5)), focused.as_attacker(settings)
    card = log.post(entry, attacker=attacker, **SWORD)
    assert log.choose(card, defender_roll=3).verdict == "hit"
    assert log.choose(card, defender_roll=2).pending == "confirmation"
    assert [log.choose(card, confirmation_roll=each).taken for each in (10, 11)] == [10, 20]

    card = log.post(threat("10 slashing", extra="7 slashing"), **SWORD)
    assert log.choose(card, defender_roll=5).verdict == "hit"
    card = log.post(swing("10 slashing"), action={"type": "mwak", "multiplier": 1})
    assert log.choose(card, defender_roll=1).verdict == "hit"


def test_a_critical_that_pf1_has_not_rolled_asks_the_gm():
    """The card cannot tell which dice a critical hit multiplies, and which it adds."""
    log, rolls = Log(GUARD, config=DEFENDS), {"defender_roll": 1, "confirmation_roll": 20}
    unseen = log.post(swing("10 slashing"), **SWORD)
    assert "type an Amount" in log.choose(unseen, **rolls).warnings[0]
    assert log.choose(unseen, amount=17).warnings == []
    row = log.choose(log.post(threat("10 slashing", extra="7 slashing"), **SWORD), **rolls)
    assert (row.taken, row.warnings) == (17, [])


def test_a_misfire_is_left_to_the_gm():
    log = Log(GUARD, config=DEFENDS)
    entry = swing("10 piercing", die=2, bonus=5)
    entry["attack"]["misfire"] = True
    card = log.post(entry)
    assert log.choose(card, defender_roll=7).verdict == "miss"
    row = log.choose(card, defender_roll=6)
    assert (row.taken, "misfire" in row.warnings[0]) == (10, True)


def test_the_defender_learns_no_attack_bonus():
    log = Log(GUARD, config=DEFENDS)
    card = log.post(swing("10 slashing", bonus=25))
    for row in (log.row(card), log.choose(card, defender_roll=4)):
        assert "DC 37" in row.steps[0]
        assert "37" not in row.model_dump_json(exclude={"steps", "kept"})
    assert row.discreet_steps[0] == "Hit: the target rolled 4 to defend"


def test_a_second_arrow_and_a_sneak_attack_follow_the_one_roll():
    log = Log(GUARD, config=DEFENDS)
    card = log.post(swing("10 piercing", bonus=5), unrolled("8 piercing"))
    sneak = log.post(unrolled("4 precision"))
    assert [log.row(card, 1).verdict, log.row(sneak).verdict] == ["waiting", "waiting"]
    assert log.row(card, 1).display.die_to_roll is None
    for die, taken in [(7, [0, 0]), (6, [8, 4])]:
        log.choose(card, defender_roll=die)
        assert [log.row(card, 1).taken, log.row(sneak).taken] == taken


def test_a_second_arrow_follows_a_first_that_a_button_has_applied():
    log = Log(GUARD, config=DEFENDS)
    card = log.post(swing("10 piercing", bonus=5), unrolled("8 piercing"))
    assert (log.apply(card, pressed="hit").taken, log.row(card, 1).taken) == (10, 8)


def test_a_house_rule_gives_no_attacker_away():
    log = armor("attacker.bab > 10 ? 1 : 2")
    veteran, settings = assessed(pf1(levels(13)))
    row = log.row(log.post(swing("9 slashing"), attacker=veteran.as_attacker(settings)))
    assert ("+13" in str(row.steps), "+13" in str(row.discreet_steps)) == (True, False)


def test_a_formula_that_fails_costs_only_its_row():
    log = armor("hit.slashing ? 10 / hit.enhancement : 1")
    card = CardFacts.model_validate({"entries": [swing("9 slashing"), swing("9 piercing")]})
    failed, other = Referee(assessed(GUARD, config=log.config)[0].defenses, "token").rows(card)
    assert (failed, other.taken) == (None, 8)


def test_armor_dice_that_a_sneak_attack_has_rolled_count_for_its_hit():
    log = armor("1d8")
    card, sneak = log.post(swing("10 slashing")), log.post(unrolled("9 precision"))
    assert log.apply(sneak, pressed="hit", armor_rolls={"1d8": 6}).taken == 9
    assert (log.row(card).pending, log.row(card).taken) == (None, 4)


def test_a_changed_row_waits_for_its_other_dice():
    log = armor("hit.critical ? 1d4 : 1d8")
    card = log.post(swing("10 slashing"))
    row = log.row(card)
    assert (row.verdict, row.display.die_to_roll.formula, row.buttons) == ("hit", "1d8", [])
    assert log.choose(card, armor_rolls={"1d8": 3}).taken == 7
    assert log.choose(card, verdict="critical").display.die_to_roll.stored_as == "armor_rolls.1d4"
    assert log.choose(card, armor_rolls={"1d8": 3, "1d4": 1}).taken == 19
    assert log.choose(card, verdict=None).taken == 7


def test_a_hit_and_its_sneak_attack_share_the_armor_dice():
    log = armor("1d8")
    card, sneak = log.post(swing("3 slashing")), log.post(unrolled("9 precision"))
    assert log.row(sneak).verdict == "waiting"
    assert (log.choose(card, armor_rolls={"1d8": 5}).taken, log.row(sneak).taken) == (0, 7)


def test_pf1s_button_does_not_skip_the_armor_dice():
    log = armor("1d8")
    card = log.post(threat("10 slashing", extra="7 slashing"))
    assert log.choose(card, pressed="critical").pending == "armor"
    assert log.choose(card, armor_rolls={"1d8": 5}).taken == 12


def test_a_glancing_blow_stays_one_unless_the_gm_forces_a_hit():
    """Neither its sneak attack, nor pf1's buttons and dialog, make it a full hit."""
    log = Log(GUARD, "glancing-blows")
    card = log.post(swing("20 slashing", die=15, bonus=0))
    sneak = log.post(unrolled("8 precision"))
    assert (log.row(card).taken, log.row(sneak).taken) == (10, 4)
    assert (log.choose(card, verdict="hit").taken, log.row(sneak).taken) == (20, 8)

    entry = keen(threat("20 slashing", extra="20 slashing"))
    entry["attack"] |= {"natural": 19, "total": 19}
    assert log.choose(log.post(entry), pressed="hit").taken == 10
    card = log.post(swing("20 slashing", die=15, bonus=0))
    assert log.choose(card, pressed="hit", dialog=30).taken == 15
    assert log.choose(log.post(swing("20 slashing", die=5, bonus=0)), pressed="hit").taken == 20


def test_a_card_tells_the_weapon_and_the_attacker():
    log = armor("hit.ranged * 10 + attacker.level")
    archer, settings = assessed(pf1(levels(3)))
    facts = {"action": {"type": "rwak"}, "attacker": archer.as_attacker(settings)}
    assert log.row(log.post(swing("20 piercing"), **facts)).taken == 7
