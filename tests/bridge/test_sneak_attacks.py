"""A sneak attack on a card of its own and its hit deal what one card with both would."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.actors import case, item, levels, pf1, suit
from tests.support.attacks import strike
from tests.support.cards import Log, swing, threat, unrolled

TOUGH = pf1(dr="10/-")
FORTIFIED = pf1(item("feat", "Fortification"), dr="10/-")
SNEAK = unrolled("15 precision")


def test_it_meets_what_its_hit_left_of_the_reduction():
    """4 and 15 against DR 10 and hardness 2 come to 7. With no hit, 15 meets all 12."""
    target = pf1(dr="10/-", hardness=2)
    for hit, expected in [(4, [0, 7]), (11, [0, 14]), (20, [8, 15])]:
        log = Log(target)
        cards = log.post(swing(f"{hit} piercing")), log.post(SNEAK)
        assert [log.row(card).taken for card in cards] == expected
    log = Log(target)
    assert log.row(log.post(SNEAK)).taken == 3


def test_each_goes_to_the_earliest_hit_without_one():
    """They pass over a miss, a hit with its own precision damage, and Manyshot's second arrow."""
    log = Log(TOUGH)
    log.post(swing("30 piercing"))
    with_precision = swing("1 piercing", "1 precision")
    log.post(
        swing("9 piercing", die=1),
        with_precision,
        swing("4 piercing"),
        unrolled("5 p"),
        swing("7 p"),
    )
    cards = [log.post(SNEAK) for _ in range(3)]
    assert [log.row(card).taken for card in cards] == [4 + 15 - 10, 7 + 15 - 10, 15 - 10]
    assert "Part of attack 3" in log.row(cards[0]).steps[0]


@pytest.mark.parametrize(("die", "total"), [(20, 4 + 15 - 10), (1, 4 + 4 + 15 - 10)])
def test_after_a_threat(die, total):
    """A sneak attack waits until its hit's critical defense is rolled."""
    log = Log(TOUGH)
    hit, sneak = log.post(threat("4 piercing", extra="4 piercing")), log.post(SNEAK)
    assert (log.row(sneak).verdict, log.row(sneak).taken) == ("waiting", 0)
    assert log.choose(hit, defense_roll=die).taken + log.row(sneak).taken == total


def test_a_hit_corrects_a_sneak_attack_that_was_applied():
    """The sneak attack dealt 9 while its hit was a threat. The critical then adds the other 4."""
    log = Log(TOUGH)
    hit, sneak = log.post(threat("4 piercing", extra="4 piercing")), log.post(SNEAK)
    assert log.apply(sneak, pressed="hit").taken == 9
    assert log.apply(hit, defense_roll=1).taken == 4
    assert (log.row(sneak).taken, log.row(sneak).warnings) == (9, [])


@pytest.mark.parametrize("is_applied", [False, True])
def test_after_a_late_flat_footed(is_applied):
    """The miss becomes a hit, and the two come to 9 even if 5 were applied already."""
    log = Log(pf1(dr="10/-", dex=18))
    hit, sneak = log.post(swing("4 piercing", die=12, bonus=0)), log.post(SNEAK)
    assert (log.apply if is_applied else log.row)(sneak).taken == 5
    amounts = [log.choose(hit, flat_footed=True).taken, log.row(sneak).taken]
    assert amounts == ([4, 5] if is_applied else [0, 9])


def test_it_misses_with_its_hit():
    """A sneak attack misses when its hit does, or warns if it was applied already."""
    log = Log(TOUGH)
    hit, sneak = log.post(swing("4 piercing")), log.post(SNEAK)
    log.choose(hit, verdict="miss")
    assert (log.row(sneak).verdict, log.row(sneak).taken) == ("miss", 0)
    log.choose(hit, verdict=None)
    log.apply(sneak)
    log.choose(hit, verdict="miss")
    assert "once the GM undoes this" in log.row(sneak).warnings[0]


def test_an_applied_sneak_attack_keeps_its_hit():
    """An earlier attack that turns into a hit gets the next sneak attack instead."""
    log = Log(TOUGH)
    hits, first = log.post(swing("8 piercing", die=1), swing("4 piercing")), log.post(SNEAK)
    assert log.apply(first).taken == 9
    log.choose(hits, verdict="hit")
    assert [row.taken for row in log.rows(hits)] == [0, 0]
    assert log.row(log.post(SNEAK)).taken == 13


def test_it_keeps_its_amount_when_its_hit_is_deleted():
    """It goes neither to an older card nor back to meeting all of the DR."""
    log = Log(TOUGH)
    log.post(swing("1 piercing"))
    hit, sneak = log.post(swing("12 piercing")), log.post(SNEAK)
    log.cards.remove(hit)
    assert (log.row(sneak).taken, log.row(sneak).is_outdated) == (15, True)


def test_it_passes_over_an_attack_that_went_to_another_target():
    """This happens when a full attack is split between two enemies."""
    log = Log(TOUGH)
    log.post(swing("4 piercing", choices={"is_spent": True}), swing("12 piercing"))
    assert log.row(log.post(SNEAK)).taken == 15


def test_a_threat_whose_amount_was_typed():
    """Such a threat counts as a hit, since nobody will roll for it any more."""
    log = Log(TOUGH)
    log.post(threat("4 piercing", extra="4 piercing", choices={"is_applied": True}))
    assert log.row(log.post(SNEAK)).taken == 9


def test_a_target_that_its_hit_has_dropped():
    """A helpless target has no DR/armor, but the hit's share of that DR is not dealt later."""
    log = Log(pf1(suit("Plate", 9)))
    assert log.apply(log.post(swing("12 piercing"))).taken == 3
    log.target = pf1(suit("Plate", 9), conditions=["helpless"])
    assert log.row(log.post(SNEAK)).taken == 15


def test_it_strikes_as_its_weapon():
    """Ghost touch lets it hurt a ghost, and a sap makes it nonlethal."""
    log = Log(case("ghost"))
    log.post(swing("4 piercing"), item={"type": "weapon", "name": "Ghost touch dagger"})
    assert log.row(log.post(SNEAK)).taken == 15
    log = Log(pf1())
    log.post(swing("4 bludgeoning"), nonlethal=True)
    row = log.row(log.post(SNEAK))
    assert (row.taken, row.nonlethal) == (15, 15)
    log = Log(case("ooze"))
    log.post(swing("4 bludgeoning"))
    assert log.row(log.post(SNEAK)).verdict == "immune"


def test_under_dodge_and_parry():
    """A sneak attack pierces an Armor Rating of 9 for the whole hit: 12 + 15 - 4."""
    log = Log(pf1(levels(1), suit("Plate", 9)), "dodge-parry")
    cards = log.post(swing("12 piercing")), log.post(SNEAK)
    assert [log.row(card).taken for card in cards] == [3, 20]


@pytest.mark.parametrize(("die", "taken"), [(50, 0), (51, 15)])
def test_fortification_is_rolled_once_for_both(die, taken):
    """It is rolled on the sneak attack's row after a plain hit, and else on the hit's."""
    log = Log(FORTIFIED)
    log.apply(log.post(swing("12 piercing")))
    sneak = log.post(SNEAK)
    assert log.row(sneak).pending == "fortification"
    assert log.choose(sneak, fortification_roll=die).taken == taken

    hit, sneak = log.post(threat("12 piercing", extra="12 piercing")), log.post(SNEAK)
    row = log.choose(hit, defense_roll=1, fortification_roll=die)
    assert (row.taken, log.row(sneak).taken) == (14 if taken else 2, taken)


TARGETS = [
    TOUGH,
    FORTIFIED,
    *map(case, ("knight", "ghost", "ooze", "skeleton", "werewolf", "rats")),
]
ADJUSTMENTS = st.fixed_dictionaries(
    {
        "half": st.booleans(),
        "ignores_dr": st.booleans(),
        "verdict": st.sampled_from(["hit", "critical"]),
    }
)


@given(
    st.sampled_from(TARGETS),
    st.sampled_from(["standard", "armor-as-dr", "dodge-parry"]),
    st.tuples(st.integers(1, 25), st.integers(1, 25), st.integers(0, 1), st.integers(1, 100)),
    st.tuples(ADJUSTMENTS, ADJUSTMENTS),
    st.booleans(),
)
def test_the_sum_is_that_of_one_card(target, variant, numbers, adjustments, is_sneak_first):
    """The sum holds in either order, and however the hit is adjusted in between."""
    amount, precision, plus, die = numbers
    early, late = adjustments
    log = Log(target, variant)
    hit = log.post(swing(f"{amount} piercing"), action={"enhancement": plus})
    sneak = log.post(unrolled(f"{precision} precision"))
    log.choose(hit, **early)
    log.choose(sneak, fortification_roll=die)
    first = log.apply(sneak).taken if is_sneak_first else None
    dealt = log.apply(hit, **late).taken + (log.apply(sneak).taken if first is None else first)
    facts = {"variant": variant, "enhancement": plus, "fortification_roll": die, **late}
    one_card = strike(target, f"{amount} piercing", f"{precision} precision", **facts).taken
    is_too_much = first is not None and first > one_card
    assert dealt == (first if is_too_much else one_card)
    assert bool(log.row(sneak).warnings) == is_too_much
