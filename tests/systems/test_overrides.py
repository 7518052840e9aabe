import pytest

from gambeson import Attack, Damage, derive, resolve_attack
from tests.support.actors import buff, item, levels, ose, pf1, suit

GHOST = Attack(damage=(Damage(20, ("slashing",)),), traits=("incorporeal",))


@pytest.mark.parametrize(
    ("name", "percent"),
    [
        ("+1 Light Fortification Heavy Steel Shield", 25),
        ("Plate of Moderate Fortification", 50),
        ("+2 Full Plate (Fortification, Heavy)", 75),
        ("Heavy Shield of Light Fortification", 25),
        ("Fortification (50%)", 50),
        ("HEAVY FORTIFICATION plate", 75),
        ("Steel Shield, Heavy, Fortification (Light)", 25),
        ("Heavy Steel Shield", 0),
    ],
)
def test_fortification_by_name(name, percent):
    """Ordinary names need no override."""
    derived = derive(pf1(suit(name, 2)))
    assert (derived.values["fortification"], derived.warnings) == (percent, [])


def test_fortification_without_a_grade_asks_for_one():
    """The override settles it, and only the highest counts."""
    assert "override" in derive(pf1(suit("Fortification Heavy Shield", 2))).warnings[0]
    both = (
        suit("Fortification Plate", 9, overrides={"fortification": 75}),
        suit("Light Fortification", 1),
    )
    assert derive(pf1(*both)).values["fortification"] == 75


@pytest.mark.parametrize(
    ("gear", "damage"),
    [
        (suit("+1 Ghost Touch Breastplate", 6, 1), 13),
        (suit("Breastplate", 6), 20),
        (suit("Breastplate", 6, overrides={"ghost_touch": True}), 14),
        (suit("Ghost Touch Breastplate", 6, overrides={"ghost_touch": False}), 20),
        (suit("Bracers of Armor +3", 3, subType="wondrous"), 17),
        (buff("Mage Armor", "aac", 4, "base"), 16),
        (buff("Ice Armor", "aac", 6, "base"), 20),
        (suit("Torc", 2, subType="wondrous", overrides={"force": True}), 18),
        (
            buff("Magierrüstung", "aac", 4, "base")
            | {"_stats": {"compendiumSource": "Compendium.pf1.buffs.Item.IlO0CNpAIKZtNYu8"}},
            16,
        ),
    ],
)
def test_force_and_ghost_touch(gear, damage):
    """They are known by name or source, and an override beats both."""
    assert resolve_attack(pf1(gear), GHOST).damage == damage


@pytest.mark.parametrize(
    ("gear", "bypass"),
    [
        (suit("Adamantine Plate", 9), "none"),
        (suit("Plate", 9, material="adamantine"), "none"),
        (suit("Adamantine Plate", 9, material="mithral"), "magic"),
        (suit("Plate", 9, material="mithral", overrides={"material": "Adamantine"}), "none"),
    ],
)
def test_material(gear, bypass):
    """The override beats the field, which beats the name."""
    assert derive(pf1(gear)).values["dr_bypass"] == bypass


def test_each_override_shows():
    """Players can edit their own, so none works unseen; the sheet's numbers never change."""
    extra = {"modifiers": [{"value": 2, "type": "luck", "label": "Boon"}], "proficient": True}
    derived = derive(pf1(levels(5), suit("Mail", 6), kind="character", overrides=extra))
    assert (derived.values["defense"], derived.values["dr_armor"]) == (12, 7)
    assert "Boon (override)" in [line.label for line in derived.breakdown[0].lines]
    assert derived.notes == ["Override on the actor: proficient = true"]
    assert derived.standard["ac"] == 16


def test_an_invalid_override_is_ignored_with_a_warning():
    """The valid ones beside it still count, and null means not set."""
    stored = {"fortification": 30, "varient": "components", "variant": "dodge-parry", "old": None}
    derived = derive(pf1(item("feat", "Feat", overrides="text"), overrides=stored))
    assert derived.variant == "dodge-parry"
    assert len(derived.warnings) == 3
    assert "did you mean variant?" in " ".join(derived.warnings)


def test_an_own_variant_that_does_not_fit():
    """It is ignored with a warning that says why."""
    derived = derive(ose(overrides={"variant": "components"}))
    assert derived.variant == "ascending-ac"
    assert "components is for d20 systems" in derived.warnings[0]
