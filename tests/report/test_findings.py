import pytest

from gambeson.analysis.report.findings import Extreme, Immune, findings
from gambeson.analysis.report.profile import profile
from gambeson.analysis.report.sample_attacks import sample_attacks
from gambeson.variants import VARIANTS
from tests.report.support import assessed
from tests.support.actors import pf1, suit

WEAPONS = sample_attacks(())
DAGGER, CLUB = WEAPONS[0], WEAPONS[3]
LEATHER, MAIL, PLATE = (pf1(suit("Armor", bonus)) for bonus in (2, 6, 10))


def found(actors, weapons, **config):
    profiles = [
        profile(each, "actor.json", weapons, each.defenses_under(VARIANTS.values()))
        for each in (assessed(actor, **config) for actor in actors)
    ]
    return {(each.variant, each.of_pcs): each for each in findings(profiles)}


def test_who_loses_most():
    """Against a giant, who ignores plain armor, the heaviest armor loses most."""
    result = found([LEATHER, PLATE, MAIL], [CLUB])["armor-as-dr", False]
    assert (result.loss.count, result.loss.top.actor) == (3, 1)
    # An even match hits half of the time and confirms 1/40: (1/2 + 1/40) x 19.
    assert result.loss.top.before == pytest.approx(9.975)
    assert result.gain == Extreme(0, None)


def test_a_gain_hidden_by_a_loss():
    """If nobody gains overall, the best case against a single attack is still named."""
    gain = found([PLATE], [CLUB, DAGGER])["armor-as-dr", False].gain
    assert (gain.count, gain.top.weapon, gain.top.after) == (0, 1, 0)


def test_who_becomes_immune():
    """Only new immunity is told, and whether a critical hit still gets through."""
    already = pf1(suit("Armor", 6), dr="20/-")
    result = found([LEATHER, MAIL, PLATE, already], [DAGGER])["armor-as-dr", False]
    assert result.immune == [Immune(0, "all hits", [2]), Immune(0, "normal hits", [1])]


def test_actors_that_keep_their_rules():
    """An NPC outside the scope and an actor with its own variant are left out of the findings."""
    hero = pf1(kind="character")
    loner = pf1(kind="character", overrides={"variant": "components"})
    result = found([hero, loner, PLATE], [DAGGER], scope="pcs")
    assert {(each.of_pcs, each.count) for each in result.values()} == {(True, 1)}
