"""Saving throws, Evasion, and fortification against sneak attack."""

import pytest

from gambeson import SavingThrow, derive
from tests.support.actors import item, levels, pf1, save, suit
from tests.support.attacks import strike

EVASION, IMPROVED = item("feat", "Evasion (Ex)"), item("feat", "Improved Evasion")
ROGUE, RANGER = levels(9, name="Rogue"), levels(9, name="Ranger")
LIGHT = suit("Leather", 2, equipmentSubtype="lightArmor")
MEDIUM = suit("Breastplate", 6, equipmentSubtype="mediumArmor")
HEAVY = suit("Plate", 9, equipmentSubtype="heavyArmor")


def made_and_failed(target, kind="reflex", effect="half"):
    saves = (SavingThrow(kind, effect, succeeded) for succeeded in (True, False))
    return [strike(target, "25 fire", save=each).taken for each in saves]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([ROGUE], [12, 25]),
        ([ROGUE, EVASION, LIGHT], [0, 25]),
        ([ROGUE, EVASION, IMPROVED], [0, 12]),
        ([ROGUE, EVASION, IMPROVED, MEDIUM], [12, 25]),
        ([RANGER, EVASION, MEDIUM], [0, 25]),
        ([RANGER, EVASION, HEAVY], [12, 25]),
        ([ROGUE, RANGER, item("feat", "Evasion", **{"class": "rogue"}), MEDIUM], [12, 25]),
        ([ROGUE, EVASION, MEDIUM | {"name": "Mithral breastplate"}], [0, 25]),
        ([ROGUE, EVASION, suit("Mithral full plate", 9, equipmentSubtype="mediumArmor")], [12, 25]),
        (
            [ROGUE, IMPROVED, item("equipment", "Ring of Evasion", subType="wondrous"), HEAVY],
            [0, 25],
        ),
        ([levels(4, name="Animal Companion"), EVASION, HEAVY], [0, 25]),
        ([ROGUE, item("feat", "Evasion", disabled=True)], [12, 25]),
    ],
)
def test_evasion(items, expected):
    """It works only in the armor that whatever gives it allows."""
    assert made_and_failed(pf1(*items)) == expected


def test_where_evasion_does_not_help():
    """The steps say why. An override gives it in any armor."""
    helpless = pf1(ROGUE, IMPROVED, conditions=["paralyzed"])
    assert made_and_failed(helpless) == made_and_failed(pf1(IMPROVED), "will") == [12, 25]
    assert made_and_failed(pf1(IMPROVED), effect="negates") == [0, 25]
    steps = strike(helpless, "25 fire", save=SavingThrow("reflex", "half", succeeded=True)).steps
    assert "Improved Evasion does not work while helpless" in steps
    granted = pf1(ROGUE, EVASION, HEAVY, overrides={"add_traits": ["evasion"]})
    assert made_and_failed(granted) == [0, 25]


def test_a_save_in_the_command(cli, tmp_path):
    """With an amount or with dice. One that is not clear is refused."""
    rogue = save(tmp_path / "rogue.json", pf1(ROGUE, IMPROVED))

    def attack(damage, *more):
        return cli("attack", rogue, "--damage", damage, "--json", *more)

    assert attack("6d6 fire", "--save", "Reflex half", "--saved").rows[0]["damage"] == 0
    halved = attack("1d4+8 fire", "--save", "Reflex half").rows[0]
    assert halved["range"] == {"min": 4, "max": 6, "mean": 5}
    assert "as in 'Reflex half'" in attack("9 fire", "--save", "Reflex partial").err
    assert "--saved needs --save" in attack("9 fire", "--saved").err


FORTIFIED = pf1(item("feat", "Fortification (Ex)"))
STAB = ("5 piercing", "12 precision")


def test_a_monsters_own_fortification():
    """With no grade it is 50, whereas gear without one gives none, and a warning."""
    assert (derive(FORTIFIED).values["fortification"], derive(FORTIFIED).warnings) == (50, [])
    gear = derive(pf1(suit("Fortification", 4)))
    assert (gear.values["fortification"], len(gear.warnings)) == (0, 1)


def test_fortification_against_sneak_attack():
    """The hit waits for the roll, unless there is nothing for it to negate."""
    waiting = strike(FORTIFIED, *STAB, roll=15)
    assert (waiting.pending, waiting.taken) == ("fortification", None)
    assert (waiting.damage, waiting.fortified_damage) == (17, 5)
    assert [strike(FORTIFIED, *STAB, fortification_roll=n).taken for n in (50, 51)] == [5, 17]
    assert strike(FORTIFIED, "5 piercing").taken == 5
    amorphous = pf1(item("feat", "Fortification"), item("feat", "Amorphous"))
    assert strike(amorphous, *STAB).taken == 5


@pytest.mark.parametrize(
    ("confirmation", "fortification", "taken"), [(20, 50, 5), (20, 51, 22), (1, 50, 5), (1, 51, 17)]
)
def test_one_roll_removes_a_critical_and_sneak_attack(confirmation, fortification, taken):
    """It comes after the confirmation, and is needed even if that fails."""
    facts = {"roll": 20, "variant": "standard", "fortification_roll": fortification}
    assert strike(FORTIFIED, *STAB, **facts).pending == "confirmation"
    assert strike(FORTIFIED, *STAB, confirmation_roll=confirmation, **facts).taken == taken
