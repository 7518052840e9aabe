"""A configured attack's traits mean in the report what they mean in a single attack."""

import pytest

from gambeson import ArmorAsDROptions
from gambeson.analysis.report.odds import odds
from gambeson.analysis.report.weapons import weapon_of
from gambeson.config.settings import ReportAttack
from tests.report.support import assessed
from tests.support.actors import buff, pf1, save, suit
from tests.support.attacks import strike

# AC 18, of which 2 is natural armor. Touch AC is 10, and mage armor makes it 14 against a ghost.
MAILED = pf1(suit("Chainmail", 6), buff("Mage Armor", "aac", 4, "base"), natural=2)


def odds_at_no_bonus(traits, variant, **config):
    weapon = weapon_of(ReportAttack("Blow", ("10 piercing",), traits=tuple(traits.split())))
    return odds(assessed(MAILED, variant, **config).defenses, weapon, range(1))


@pytest.mark.parametrize(
    ("traits", "against"),
    [("", 18), ("Touch", 10), ("ray", 10), ("touch incorporeal", 14), ("brilliant-energy", 12)],
)
def test_what_it_rolls_against(cli, tmp_path, traits, against):
    """The report, the attack command and a script agree."""
    assert odds_at_no_bonus(traits, "standard").hit == [(21 - against) / 20]
    assert strike(MAILED, variant="standard", traits=traits).against == against
    save(tmp_path / "a.json", MAILED)
    typed = ("--variant", "standard", "--trait", traits.replace(" ", ","), "--json")
    assert cli("attack", "a.json", *typed).rows[0]["against"] == against


def test_the_option_for_touch_attacks():
    """With none of DR/armor counting, all 10 points land."""
    options = ArmorAsDROptions(against_touch="none")
    assert odds_at_no_bonus("touch", "armor-as-dr", armor_as_dr=options).normal_hit.most == 10
