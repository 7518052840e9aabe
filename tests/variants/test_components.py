from gambeson import derive
from tests.support.actors import buff, case, pf1, shield, suit
from tests.support.attacks import strike


def values(*items, extra=(), **fields):
    modifiers = [{"value": v, "component": c, "type": t} for v, c, t in extra]
    return derive(pf1(*items, overrides={"modifiers": modifiers}, **fields), "components").values


def test_every_component_is_reported():
    """Natural armor and luck add, and the same circumstance effect counts once."""
    assert derive(case("lucky-halfling"), "components").values["components"] == {
        "dex": 4,
        "armor": 4,
        "deflection": 3,
        "shield": 0,
        "natural_armor": 5,
        "dodge": 1,
        "luck": 3,
        "size": 1,
        "other": 1,
    }


def test_the_same_type_counts_in_two_components():
    """Within one it stacks the standard way."""
    sacred = [
        (2, "armor", "sacred"),
        (1, "armor", "sacred"),
        (2, "deflection", "sacred"),
        (2, "other", "sacred"),
    ]
    assert values(extra=sacred)["ac"] == 16


def test_highest_enhancement_and_deflection():
    """Neither adds to its own kind."""
    pairs = [
        buff(n, t, v, k)
        for t, k in (("nac", "enh"), ("ac", "deflection"))
        for n, v in (("A", 1), ("B", 2))
    ]
    assert values(*pairs)["ac"] == 14


def test_every_bonus_adds_in_dodge():
    """Even two of a type that would not stack elsewhere."""
    assert values(extra=[(1, "dodge", "morale"), (2, "dodge", "morale")])["ac"] == 13


def test_worn_components_are_never_below_zero():
    """A penalty to one cannot reach the others."""
    assert values(*[buff("Curse", target, -2) for target in ("aac", "sac", "nac")])["ac"] == 10


def test_circumstance_in_other():
    """Different effects add; the same effect counts at its highest."""
    effects = [
        buff(name, "ac", v, "circumstance") for name, v in (("Fog", 1), ("Fog", 2), ("Mud", 1))
    ]
    assert values(*effects)["components"]["other"] == 3


def test_flat_footed_drops_whole_components():
    """Any type in Dex or Dodge goes, the shield stays, and so does a negative component."""
    result = values(
        shield("Shield", 2),
        extra=[(2, "dodge", "morale"), (1, "dex", "luck"), (1, "armor", "dodge")],
    )
    assert (result["ac"], result["flat_footed"]) == (16, 13)
    result = values(buff("Haste", "ac", 1, "haste"), extra=[(-3, "dodge", None)], dex=6)
    assert (result["ac"], result["flat_footed"]) == (6, 6)


def test_attacks_are_standard():
    """Touch attacks pass armor, threats are confirmed, and only other DR reduces damage."""
    target = pf1(suit("Mail", 6), dex=14, dr="2/-")
    assert strike(target, roll=5, touch=True, variant="components").against == 12
    outcome = strike(target, "9 slashing", roll=20, variant="components")
    assert (outcome.damage, outcome.critical_check, outcome.critical_dc) == (7, "confirmation", 18)
