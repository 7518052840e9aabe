import pytest

from gambeson import Attack, Damage, derive, resolve_attack
from tests.support.actors import buff, item, levels, ose, pf1, shield, suit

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


def extra(**fields):
    return {"modifiers": [{"value": 2, "label": "Boon", **fields}]}


IDLE = "changes no number under Armor as DR"


@pytest.mark.parametrize(
    ("actor", "remark"),
    [
        (pf1(overrides={"greater_resistance": ["fire"]}), f"greater resistance {IDLE}"),
        (pf1(shield("Shield", 2, overrides={"material": "adamantine"})), f"material {IDLE}"),
        (pf1(item("weapon", "Axe", overrides={"force": True})), f"Axe: force {IDLE}"),
        (pf1(overrides={"proficient": False}), f"proficient {IDLE}"),
        (pf1(suit("Mail", 6, overrides={"material": "adamant"})), "is not adamantine"),
        (pf1(suit("Mail", 6), overrides=extra(component="armor", type="base")), f"Boon +2 {IDLE}"),
        (pf1(overrides=extra() | {"variant": "standard"}), "no number under Standard"),
        (pf1(overrides=extra(component="dex")), "does not go to dex under Armor as DR"),
        (pf1(overrides=extra(component="luck", type="sacred")), "by its type, sacred"),
        (pf1(suit("Mail", 6, equipped=False, overrides=extra())), "it is not equipped"),
        (pf1(item("spell", "Ward", overrides=extra())), "Ward have no effect"),
        (
            pf1(suit("Mail", 6, overrides={"fortification": 75}), overrides={"fortification": 25}),
            "Mail: fortification has no effect, because 25%",
        ),
        (pf1(overrides={"add_traits": ["ooze"], "remove_traits": ["ooze"]}), "no effect for ooze"),
        (ose(overrides={"fortification": 25}), "no effect in this game system"),
    ],
)
def test_an_override_that_misses_says_so(actor, remark):
    """Whether it has no effect or lands elsewhere than it says."""
    assert sum(remark in note for note in derive(actor).notes) == 1


@pytest.mark.parametrize(
    ("on_armor", "on_actor"),
    [
        ({"material": "adamantine"}, None),
        ({"ghost_touch": True}, None),
        ({"force": False}, {"fortification": 0}),
        ({"proficient": True}, extra(component="deflection")),
        (None, {"variant": "dodge-parry", "greater_resistance": ["fire"]}),
        (None, {"variant": "components"} | extra(component="dex")),
    ],
)
def test_an_override_that_works_gets_no_remark(on_armor, on_actor):
    """Also where it only confirms what was recognised."""
    notes = derive(pf1(levels(5), suit("Mail", 6, overrides=on_armor), overrides=on_actor)).notes
    assert notes
    assert all(" = " in note for note in notes)


@pytest.mark.parametrize("kind", ["weapon", "attack"])
def test_a_weapons_material_counts_on_its_cards(kind):
    """So it is not said to have no effect, even while the weapon is stowed."""
    sword = item(kind, "Sword", equipped=False, overrides={"material": "cold iron"})
    assert derive(pf1(sword)).notes == ["Override on Sword: material = cold iron"]


@pytest.mark.parametrize("equipped", [True, False])
def test_overrides_give_no_unidentified_item_away(equipped):
    """Notes, warnings and lines name only the item. The GM's notes have the rest."""
    secrets = {"material": "adamantine", "ghost_touch": "very", "greater_resistance": ["fire"]}
    hidden = {"identified": False, "unidentified": {"name": "Dusty plate"}, "equipped": equipped}
    derived = derive(pf1(suit("Fortification Plate", 6, overrides=secrets | extra(), **hidden)))
    lines = [entry for entry in derived.breakdown if not entry.gm_only and entry.value]
    told = repr([derived.notes, derived.warnings, lines]).lower()
    words = ["adamantine", "ghost", "fire", "fortification"]
    assert [word for word in [*words, "boon"] if word in told] == []
    assert all(word in repr(derived.gm_notes) for word in (words if equipped else ["no effect"]))
