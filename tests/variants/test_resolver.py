"""What every variant's attacks have in common."""

import pytest

from gambeson import Attack, Config, ConfigError, Damage, resolve_attack
from tests.support.actors import buff, case, pf1, suit
from tests.support.attacks import parts, strike

D20 = ["standard", "armor-as-dr", "dodge-parry", "components"]


@pytest.mark.parametrize("variant", D20)
def test_natural_rolls(variant):
    """A 20 hits, a 1 misses, a threat must hit, and a maneuver on the helpless succeeds."""
    knight = case("knight")
    assert strike(knight, roll=20, bonus=-50, variant=variant).hit
    assert not strike(knight, roll=1, bonus=50, variant=variant).hit
    assert not strike(knight, roll=19, threat=15, variant=variant).threat
    grab = strike(case("knight-helpless"), roll=1, maneuver=True, variant=variant)
    assert grab.hit
    assert not strike(knight, roll=20, maneuver=True, variant=variant).threat


def test_untyped_and_precision_take_the_weapons_types():
    """DR comes off their sum once, and any of several types bypasses it."""
    target = pf1(dr="5/bludgeoning")
    assert strike(target, "2 slashing", "2", "2 precision").damage == 1
    assert strike(target, "2 bludgeoning piercing", "2 untyped").damage == 4
    assert strike(target, "9").damage == 4
    assert strike(target, "4 fire", "9").damage == strike(target, "9", "4 fire").damage == 8
    assert strike(target, "9", traits="spell").damage == 9
    assert strike(pf1(eres="Cold 5"), "2 cold", "7 precision").damage == 4


def test_energy_meets_resistance_and_immunity_only():
    """Each energy is resisted once per hit."""
    target = pf1(natural=9, eres="Fire 5", di=["cold", "precision", "piercing"])
    assert strike(target, "4 fire", "4 fire", "9 cold", "3 acid").damage == 6
    assert strike(target, "8 fire acid").damage == 8
    assert strike(target, "12 slashing", "9 precision").damage == 3
    assert strike(target, "30 piercing").damage == 0


def test_a_critical_multiplies_before_reduction():
    """Rolled extra damage replaces the multiplier, and half damage comes first too."""
    target = pf1(natural=4)
    assert strike(target, "5 slashing", "2 fire", roll=20, multiplier=3).critical_damage == 13
    assert (
        strike(target, "5 slashing", roll=20, critical_extra=parts("8 slashing")).critical_damage
        == 9
    )
    assert strike(target, "13 slashing", half=True).damage == 2
    assert not strike(target, roll=20, multiplier=1).threat
    assert not strike(pf1(di={"custom": ["Critical Hits"]}), roll=20).threat


@pytest.mark.parametrize(
    ("rolls", "pending", "taken"),
    [
        ({}, "defense", None),
        ({"defense_roll": 14}, None, 4),
        ({"defense_roll": 13}, "fortification", None),
        ({"defense_roll": 13, "fortification_roll": 25}, None, 4),
        ({"defense_roll": 13, "fortification_roll": 26}, None, 14),
    ],
)
def test_the_rolls_after_a_threat(rolls, pending, taken):
    """The outcome names the next roll until the damage is settled. DR applies either way."""
    outcome = strike(pf1(suit("Mail of Light Fortification", 6)), "10 slashing", roll=20, **rolls)
    assert (outcome.pending, outcome.taken) == (pending, taken)


@pytest.mark.parametrize(
    ("die", "bonus", "critical"), [(8, 2, True), (7, 2, False), (20, -50, True), (1, 50, False)]
)
def test_confirmation(die, bonus, critical):
    """It is an attack roll against the same number."""
    outcome = strike(
        pf1(), roll=20, confirmation_roll=die, confirmation_bonus=bonus, variant="dodge-parry"
    )
    assert outcome.critical is critical


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        (Attack(damage=parts("14 slahsing")), "did you mean slashing"),
        (Attack(traits="adamantine"), "attack.traits"),
        (Attack(damage=(Damage(14, "slashing"),)), "attack.damage.0.types"),
        (Attack(roll=25), "attack.roll"),
        (Attack(size="Huge"), "attack.size"),
    ],
)
def test_the_api_refuses_a_slip(attack, message):
    """Each would give a wrong number, or a stray exception."""
    with pytest.raises(ConfigError, match=message):
        resolve_attack(pf1(), attack)


def test_an_attack_follows_the_rules_of_its_target():
    """With scope = pcs an NPC is attacked by the standard rules, cover included."""
    config = Config(scope="pcs")
    on_npc = strike(
        case("skeleton"),
        "9 bludgeoning",
        roll=18,
        defense_modifier=2,
        attacker=case("knight"),
        config=config,
    )
    assert (on_npc.variant, on_npc.against, on_npc.damage) == ("standard", 18, 9)
    assert strike(case("knight"), roll=5, attacker=case("skeleton"), config=config).against == 24


def test_flat_footed_touch_ac():
    """The sheet has no such number: it is touch AC less what flat-footed AC loses."""
    nimble = pf1(suit("Leather", 2), buff("Ward", "ac", 1, "deflection"), dex=16)
    against = [
        strike(nimble, variant="standard", touch=True, flat_footed=caught).against
        for caught in (False, True)
    ]
    assert against == [14, 11]


@pytest.mark.parametrize("variant", ["standard", "armor-as-dr", "components"])
def test_greater_immunity_is_immunity(variant):
    """Only Dodge and Parry turns it into a resistance."""
    target = pf1(overrides={"greater_immunity": ["fire"]})
    assert strike(target, "30 fire", "4 cold", variant=variant).damage == 4
