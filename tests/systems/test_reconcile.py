"""Where Foundry's totals differ from ours, Foundry is right."""

import json
from dataclasses import replace

import pytest

from gambeson import WorldSettings, derive, foundry_totals
from gambeson.assessment import NO_PROVENANCE, LiveWorld, assess
from gambeson.config.settings import Settings
from gambeson.systems import parse_actor
from tests.support.actors import buff, case, levels, ose, pf1


def live(actor, seen, variant=None):
    document = parse_actor(json.dumps(actor).encode())
    return assess(
        document, Settings(chosen=variant), NO_PROVENANCE, LiveWorld("", WorldSettings(), seen)
    ).derived()


def foundry_lines(derived):
    return [
        (e.key, x.label, x.value)
        for e in derived.breakdown
        for x in e.lines
        if "Foundry" in x.label
    ]


@pytest.mark.parametrize("name", ["knight", "monk", "knight-helpless", "dragon", "ose-plate"])
def test_equal_totals_add_no_line(name):
    """The result is that of the file, plus `seen`."""
    seen = foundry_totals(case(name))
    assert live(case(name), seen) == replace(derive(case(name)), seen=seen)


@pytest.mark.parametrize("variant", ["standard", "armor-as-dr", "dodge-parry", "components"])
@pytest.mark.parametrize("name", ["monk", "duelist", "porter", "werewolf"])
@pytest.mark.parametrize(
    "unseen",
    [
        buff("?", "dex", 4),
        buff("?", "wis", 4),
        buff("?", "str", 8),
        buff("?", "size", 1),
        buff("?", "bab", 2),
        buff("?", "nac", 3),
        buff("?", "aac", 1),
        buff("?", "sac", 2),
        buff("?", "ac", 2, "dodge"),
        buff("?", "ac", -1),
        buff("?", "mDexA", -9),
        levels(5, "low"),
    ],
    ids=lambda item: str(item["system"].get("changes") or "levels")[:40],
)
def test_another_modules_bonus_counts_once(name, unseen, variant):
    """The values are those that the actor would have with that bonus as an item of its own."""
    boosted = case(name)
    boosted["items"].append(unseen)
    result, expected = live(case(name), foundry_totals(boosted), variant), derive(boosted, variant)
    assert (result.values, result.standard, result.card) == (
        expected.values,
        expected.standard,
        expected.card,
    )
    for entry in result.breakdown:
        if isinstance(entry.value, int):
            assert sum(line.value for line in entry.lines) == entry.value


def test_each_difference_is_a_line_of_its_own():
    """A wound penalty and a dodge bonus from elsewhere are told apart."""
    ours = foundry_totals(case("duelist"))
    seen = replace(ours, ac=ours.ac + 1, flat_footed=ours.flat_footed - 1)
    assert foundry_lines(live(case("duelist"), seen)) == [
        ("defense", "Foundry's AC", -1),
        ("defense", "Foundry's dodge bonus", 2),
        ("flat_footed", "Foundry's AC", -1),
    ]


@pytest.mark.parametrize("variant", ["armor-as-dr", "components"])
def test_a_loss_that_flat_footed_ac_lacks_is_not_lost_twice(variant):
    """Another module takes away Dex and dodge bonuses."""
    actor = pf1(buff("Dodge", "ac", 1, "dodge"), dex=18)
    card = live(actor, replace(foundry_totals(actor), ac=10, touch=10), variant).card
    assert (card.normal, card.flat_footed) == (10, 10)


def test_overrides_are_not_compared():
    """Foundry does not know them, and must not cancel them."""
    actor = case("duelist")
    seen = foundry_totals(actor)
    actor["flags"] = {"gambeson": {"overrides": {"modifiers": [{"value": 2}]}}}
    assert live(actor, seen).values["defense"] == 19


def test_ose():
    """A better descending AC in Foundry is a better ascending AC here."""
    assert live(ose(), replace(foundry_totals(ose()), ac=7)).values["ac"] == 13
    imported = ose(kind="monster", aac=14)
    assert live(imported, replace(foundry_totals(imported), ac=0)).values["ac"] == 15
