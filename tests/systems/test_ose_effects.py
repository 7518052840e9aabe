"""Active effects on ose actors. Ascending AC is 20 less the descending AC, or `aac` + 1."""

import json
from dataclasses import replace

import pytest

from gambeson import derive, foundry_totals
from gambeson.assessment import NO_PROVENANCE, LiveWorld, assess
from gambeson.config.settings import Settings
from gambeson.model.world import WorldSettings
from gambeson.systems import parse_actor
from tests.support.actors import CASES, item, ose

FAULTS = CASES.parent / "faults"


def effect(*changes, **fields):
    """Returns an effect of Foundry 14. Each change is a path, a type and a value."""
    listed = [{"key": f"system.{path}", "type": kind, "value": n} for path, kind, n in changes]
    return {"system": {"changes": listed}, **fields}


def under(*effects, **fields):
    return ose(**fields) | {"effects": list(effects)}


def assessed(actor, seen=None):
    live = LiveWorld("", WorldSettings(), seen)
    return assess(parse_actor(json.dumps(actor).encode()), Settings(), NO_PROVENANCE, live)


def test_an_effect_of_foundry_14():
    """Chain is AC 5, and a ward of 2 on both scales counts once."""
    derived = derive((FAULTS / "ose-effect-v14.json").read_bytes())
    assert (derived.values["ac"], derived.standard) == (17, {"ac": 3, "aac": 16})


def test_a_change_that_is_not_applied_chooses_no_scale():
    """No armor is 11, and the other effect adds 2."""
    actor = under(effect(("aac.mod", "add", "@x")), effect(("ac.mod", "add", 2)))
    derived = derive(actor)
    assert (derived.values["ac"], derived.warnings) == (13, [])


def test_an_effect_in_an_ascending_world():
    """It counts for AC and for attacks, while `standard` stays what the sheet shows."""
    actor = json.loads((FAULTS / "ose-effect-ascending.json").read_bytes())
    derived = derive(actor)
    assert (derived.values["ac"], derived.values["attack_bonus"]) == (17, 2)
    assert derived.standard == {"ac": 5, "aac": 16}
    assert [attack.bonuses for attack in assessed(actor).combat_stats().attacks] == [(1,)]


@pytest.mark.parametrize(
    ("changes", "bonus"),
    [
        ([("add", 2)], 5),
        ([("subtract", "2")], 1),
        ([("multiply", 2)], 6),
        ([("upgrade", 4)], 4),
        ([("downgrade", 1)], 1),
        ([("override", 0)], 0),
        ([("custom", 2), ("add", "much"), ("add", "nan"), ([], 1)], 3),
        ([("add", 1), ("multiply", 2)], 7),
        ([("override", 1), ("add", 4)], 1),
    ],
)
@pytest.mark.parametrize("path", ["ac.mod", "aac.mod"])
def test_each_type_of_change(path, changes, bonus):
    """Foundry multiplies before it adds, and overrides last."""
    actor = under(effect(*((path, *each) for each in changes)), mod=3)
    assert derive(actor).values["ac"] == 11 + bonus


@pytest.mark.parametrize("later", [{"priority": 60}, {"phase": "final"}])
def test_a_change_may_come_after_an_override(later):
    """Its own priority or phase puts it there."""
    ward = effect(("ac.mod", "add", 4), ("ac.mod", "override", 1))
    ward["system"]["changes"][0] |= later
    assert derive(under(ward)).values["ac"] == 16


@pytest.mark.parametrize("off", [{"disabled": True}, {"duration": {"expired": True}}])
def test_an_effect_that_is_over(off):
    """It does not count."""
    assert derive(under(effect(("ac.mod", "add", 2), **off))).values["ac"] == 11


@pytest.mark.parametrize(
    ("core", "transfer", "is_copied", "ac"),
    [
        ("14.359", True, False, 12),
        ("13.351", True, False, 12),
        ("13.351", False, False, 11),
        ("12.331", True, True, 12),
        ("12.331", True, False, 11),
        (None, True, True, 12),
        (None, True, False, 12),
    ],
)
def test_an_effect_that_an_item_transfers(core, transfer, is_copied, ac):
    """It counts once, equipped or not. Up to Foundry 12 only its copy on the actor does."""
    ward = {"transfer": transfer, "changes": [{"key": "system.ac.mod", "mode": 2, "value": "1"}]}
    actor = under(*([ward | {"origin": "Actor.a.Item.b"}] if is_copied else []))
    actor["items"] = [item("item", "Ring", equipped=False) | {"effects": [ward]}]
    assert derive(actor | {"_stats": {"coreVersion": core}}).values["ac"] == ac


@pytest.mark.parametrize(
    ("effects", "ac", "warnings"),
    [
        ([{"ac": 1, "aac": 1}, {"aac": 2}], 14, 0),
        ([{"ac": 1, "aac": 1}, {"ac": 2}], 14, 0),
        ([{"ac": 2}, {"aac": 2}], 13, 0),
        ([{"ac": 1}, {"aac": 2}], 13, 1),
    ],
)
def test_effects_on_both_scales(effects, ac, warnings):
    """The two scales never add up, and a warning says when they contradict each other."""
    made = [effect(*((f"{key}.mod", "add", n) for key, n in each.items())) for each in effects]
    derived = derive(under(*made))
    assert (derived.values["ac"], len(derived.warnings)) == (ac, warnings)


@pytest.mark.parametrize(
    ("typed", "change", "shown", "ac"),
    [
        ((6, 13), ("aac.value", "add", 2), (6, 15), 16),
        ((6, 0), ("aac.value", "add", 2), (6, 2), 16),
        ((0, 13), ("ac.value", "subtract", 2), (-2, 13), 16),
        ((2, 17), ("ac.value", "subtract", 2), (0, 17), 20),
        ((6, 13), ("aac.mod", "add", 2), (6, 13), 14),
    ],
)
def test_a_monster_under_an_effect(typed, change, shown, ac):
    """Either scale counts, in a file and in a live world. ose gives a monster no AC bonus."""
    actor = under(effect(change), kind="monster", ac=typed[0], aac=typed[1])
    seen = replace(foundry_totals(actor), ac=shown[0], aac=shown[1])
    assert derive(actor).values["ac"] == assessed(actor, seen).derived().values["ac"] == ac


def test_an_effect_on_a_field_that_a_pack_source_leaves_out():
    """It starts from the default, and THAC0 17 is an attack bonus of 2 on ose's scale."""
    actor = under(effect(("aac.mod", "add", 2), ("thac0.bba", "add", 1)), thac0=17)
    actor["system"]["aac"] = {}
    values = derive(actor).values
    assert (values["ac"], values["attack_bonus"]) == (13, 4)


def test_foundrys_ascending_figure_is_adopted():
    """Another module may change only the scale that the world uses."""
    seen = replace(foundry_totals(ose()), aac=12)
    assert assessed(ose(), seen).derived().values["ac"] == 13


def test_a_bonus_typed_on_the_ascending_scale_alone():
    """It counts, as armor with only that scale does."""
    actor = ose()
    actor["system"]["aac"]["mod"] = 2
    assert derive(actor).values["ac"] == 13
