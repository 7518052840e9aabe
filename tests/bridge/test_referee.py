"""What a card's rows say, and how the table overrules them."""

import dataclasses
import json

import pytest

from gambeson import Config, OwnVariant
from tests.support.actors import CASES, case, item, levels, pf1, suit
from tests.support.cards import Log, assessed, swing, threat, unrolled

ROGUE = pf1(levels(5, name="Rogue"), item("feat", "Evasion"))
MADE, FAILED = {"total": 15}, {"total": 14}


def spell(log, description, entry=None, kind="spell"):
    facts = {"item": {"type": kind}, "action": {"save_description": description}}
    return log.post(entry or unrolled("25 fire"), save={"type": "ref", "dc": 15}, **facts)


@pytest.mark.parametrize(
    ("description", "plain", "evading"),
    [
        ("Reflex half", 12, 0),
        ("Reflex halves; see text", 12, 0),
        ("Ref 1/2", 12, 0),
        ("half", 12, 0),
        ("Fortitude negates (stun), Reflex half", 12, 0),
        ("Reflex negates (object)", 0, 0),
    ],
)
def test_a_save_does_what_the_action_says(description, plain, evading):
    """A save changes the damage only once it is made."""
    for target, taken in [(pf1(), plain), (ROGUE, evading)]:
        log = Log(target)
        card = spell(log, description)
        assert [log.row(card).taken, log.choose(card, save_roll=FAILED).taken] == [25, 25]
        row = log.choose(card, save_roll=MADE)
        assert (row.taken, row.verdict, row.warnings) == (taken, "hit" if taken else "saved", [])


@pytest.mark.parametrize(
    "description", ["", "Reflex partial", "see text", "Reflex half or Reflex negates", "Will half"]
)
def test_a_save_that_says_neither(description):
    """The damage stays, and the row asks until the GM has decided."""
    log = Log(ROGUE)
    card = spell(log, description)
    assert log.row(card).warnings == []
    row = log.choose(card, save_roll=MADE)
    assert (row.taken, "does not say" in row.warnings[0]) == (25, True)
    row = log.choose(card, half=True)
    assert (row.taken, row.warnings) == (12, [])


@pytest.mark.parametrize(
    ("kind", "description", "taken"),
    [
        ("weapon", "Reflex negates", 25),
        ("weapon", "", 25),
        ("attack", "Reflex halves splash damage", 25),
        ("feat", "Reflex half", 12),
        ("spell", "Reflex half", 12),
        ("spell", "Reflex negates", 0),
    ],
)
def test_a_save_after_an_attack_roll(kind, description, taken):
    """A weapon's save is against its poison or the like, and leaves the damage alone."""
    log = Log(pf1())
    row = log.choose(spell(log, description, swing("25 fire"), kind), save_roll=MADE)
    assert (row.taken, row.warnings) == (taken, [])


def test_the_die_of_a_save_and_the_tables_word():
    """A natural 20 succeeds and a 1 fails. Half, with no roll, says that the save was made."""
    for choices, taken in [
        ({"save_roll": {"total": 12, "natural": 20}}, 0),
        ({"save_roll": {"total": 30, "natural": 1}}, 25),
        ({"save_roll": MADE, "saved": False}, 25),
        ({"save_roll": FAILED, "saved": True}, 0),
        ({"half": True}, 0),
        ({"half": True, "saved": False}, 12),
    ]:
        log = Log(ROGUE)
        assert log.choose(spell(log, "Reflex half"), **choices).taken == taken, choices


def test_a_save_after_apply():
    """An applied row warns of a later save if that would have changed the damage."""
    log = Log(pf1())
    card = spell(log, "Reflex half")
    log.apply(card)
    assert log.choose(card, later_save_roll=FAILED).warnings == []
    row = log.choose(card, later_save_roll=MADE)
    assert (row.taken, "rolled after this was applied" in row.warnings[0]) == (25, True)


def test_an_amount_on_a_nonlethal_hit():
    """The GM's Amount is nonlethal even if armor had stopped all of the roll."""
    log = Log(pf1(natural=9))
    for rolled in ("7 bludgeoning", "17 bludgeoning"):
        row = log.choose(log.post(swing(rolled), nonlethal=True), amount=5)
        assert (row.taken, row.nonlethal) == (5, 5)


def test_a_button_skips_fortification():
    """The row says so, and shows no die that nobody rolled."""
    log = Log(pf1(item("feat", "Fortification")))
    row = log.apply(log.post(swing("5 piercing", "12 precision")), pressed="hit")
    assert (row.taken, row.steps[2:]) == (17, ["17 piercing"])
    assert row.steps[1].endswith("with no fortification roll")


def test_energy_that_would_heal():
    """The row says that it would heal, and an Amount still has the last word."""
    log = Log(case("skeleton"))
    card = log.post(unrolled("12 negative"), item={"type": "spell"})
    assert (log.row(card).verdict, log.row(card).taken) == ("heals", 0)
    assert log.choose(card, amount=5).taken == 5


@pytest.mark.parametrize(("pressed", "taken"), [("hit", 21), ("critical", 31)])
def test_a_threat_that_a_button_closes(pressed, taken):
    """The row keeps its attack roll, and says which roll was skipped."""
    log = Log(case("skeleton"))
    card = log.post(threat("30 slashing", extra="10 slashing"))
    log.apply(card, pressed=pressed)
    row = log.row(card)
    assert (row.overruled, row.verdict, row.taken) == ("threat", pressed, taken)
    assert row.steps[0].startswith("Hit: a natural 20")
    assert row.steps[1].endswith("hit, with no defense roll")
    assert not any("20" in step for step in row.discreet_steps)


def test_a_row_knows_what_each_of_pf1s_buttons_would_apply():
    """The damage is 30, or 40 if critical, halved or not, less 9. A miss has no buttons."""
    log = Log(case("skeleton"))
    card = log.post(threat("30 slashing", extra="10 slashing"), swing("30 slashing", die=1))
    hit, miss = log.rows(card)
    amounts = [(each.pressed, each.half, each.taken) for each in hit.buttons]
    assert amounts == [
        ("hit", False, 21),
        ("hit", True, 6),
        ("critical", False, 31),
        ("critical", True, 11),
    ]
    assert miss.buttons == []


@pytest.mark.parametrize(
    ("target", "entry", "choices", "expected"),
    [
        (pf1(natural=4), swing("25 slashing"), {"dialog": 25, "as_nonlethal": True}, (21, 21)),
        (pf1(), swing("9 slashing", "3 fire"), {"dialog": 12, "as_nonlethal": True}, (12, 12)),
        (pf1(), swing("9 b", tags=["nonlethal"]), {"dialog": 9}, (9, 9)),
        (pf1(), swing("9 b", tags=["nonlethal"]), {"dialog": 9, "as_nonlethal": False}, (9, 0)),
        (case("skeleton"), swing("30 b"), {"dialog": 30, "as_nonlethal": True}, (0, 0)),
        (case("skeleton"), swing("12 positive"), {"dialog": 12}, (12, 0)),
        (case("ooze"), swing("5 b", "12 precision"), {"dialog": 17}, (5, 0)),
        (pf1(dr="10/-"), swing("4 piercing", "15 precision"), {"dialog": 15}, (9, 0)),
        (pf1(natural=11), swing("8 slashing"), {"dialog": 18}, (7, 0)),
        (pf1(dr="5/-"), swing("3 slashing"), {"dialog": 3}, (3, 0)),
    ],
)
def test_the_dialog(target, entry, choices, expected):
    """The GM's changes in pf1's dialog count, and so do the rules that it leaves out."""
    log = Log(target)
    card = log.post(entry)
    log.apply(card, pressed="hit", **choices)
    assert (log.row(card).taken, log.row(card).nonlethal) == expected


def facts_of(attacker, config=None):
    assessment, settings = assessed(attacker, config=config)
    return dataclasses.asdict(assessment.for_the_table(settings).at_the_table.attacker)


def test_the_attacker_as_a_card_stores_it():
    """The attacker's size, alignment and DR count without its actor, where the attack uses them."""
    log = Log(case("skeleton"))
    assert log.row(log.post(swing("12 slashing"), attacker=facts_of(case("dragon")))).taken == 7
    log, demon = Log(pf1(dr="10/evil")), facts_of(case("demon"))
    kinds = [{"type": "weapon"}, {"type": "spell"}]
    cards = [log.post(swing("12 slashing"), attacker=demon, item=each) for each in kinds]
    assert [log.row(card).taken for card in cards] == [12, 2]
    log, beast = Log(pf1(dr="10/magic")), facts_of(pf1(dr="5/magic"))
    kinds = [{"type": "attack", "sub_type": "natural"}, {"type": "weapon"}]
    cards = [log.post(swing("12 slashing"), attacker=beast, item=each) for each in kinds]
    assert [log.row(card).taken for card in cards] == [12, 2]


def test_the_attackers_part_of_the_critical_dc():
    """The part is half of +9 plus one feat, unless the target's variant has its own formula."""
    own = OwnVariant(extends="armor-as-dr", values={"critical_dc_modifier": "level"})
    broken = OwnVariant(values={"odd": "1 / (level - 9)"})
    config = Config(variants={"grim": own, "broken": broken})
    attacker = facts_of(pf1(levels(9), item("feat", "Critical Focus")), config)
    for variant, expected_step in [("armor-as-dr", "attacker 5"), ("grim", "attacker 9")]:
        log = Log(pf1(suit("Plate", 9)), variant, config)
        card = log.post(threat("9 slashing", extra="9 slashing"), attacker=attacker)
        assert expected_step in str(log.row(card).steps)


def test_the_seals_of_the_last_release():
    """Old rows keep their verdicts and amounts, though the target has since lost its defenses."""
    stored = json.loads((CASES.parent / "released-1ed0955" / "card.json").read_bytes())
    log = Log(pf1(), secret="released")
    rows = log.rows(log.post(*stored["entries"]))
    assert [row.taken for row in rows] == [21, 6, 21, 0]
    assert [row.is_outdated for row in rows] == [True, False, False, True]
    assert "DR 5/bludgeoning" in str(rows[1].steps)
