import json

import pytest

from gambeson import derive
from gambeson.model.world import WorldSettings
from gambeson.systems import parse_actor
from gambeson.systems.pf1 import Pf1
from gambeson.systems.pf1.defenses.traits import creature_types
from gambeson.systems.pf1.stored.actor import Actor
from tests.support.actors import item, levels, pf1


def creature(actor):
    return Pf1(parse_actor(json.dumps(actor).encode()), WorldSettings(), "").creature


def race(kind, *subtypes):
    return item("race", "Race", creatureTypes=[kind], creatureSubtypes=list(subtypes))


def racial(name):
    return levels(3, name=name, subType="racial")


@pytest.mark.parametrize(
    ("version", "fields"),
    [
        ("0.82.5", {"creatureType": "undead", "subTypes": [["incorporeal"], [""], ["evil"]]}),
        ("10.8", {"creatureType": "undead", "subTypes": ["Incorporeal, Evil"]}),
        ("11.11", {"creatureTypes": ["undead"], "creatureSubtypes": ["incorporeal", "evil"]}),
    ],
)
def test_the_race_gives_type_and_subtypes(version, fields):
    """In the shape of every version, and whatever the racial class is called."""
    shade = pf1(item("race", "Shade", **fields), racial("Ooze (Swarm)"), version=version)
    assert creature(shade).traits == dict.fromkeys(["undead", "incorporeal", "evil"], "Shade")


@pytest.mark.parametrize(
    ("actor", "traits"),
    [
        (pf1(racial("Outsider (Elemental, extraplanar, fire)")), {"elemental", "fire"}),
        (pf1(levels(3, name="Undead")), set()),
        (pf1(di=["Ooze Traits"], ci=["Undead Traits;", None]), {"ooze", "undead"}),
        (
            pf1(ci={"custom": "Critical Hits;Sneak Attacks;"}),
            {"immune-to-criticals", "immune-to-precision"},
        ),
        (pf1(di=["precision", "nonlethal"]), {"immune-to-precision", "immune-to-nonlethal"}),
        (pf1(dv=["Vulnerable To Critical Hits"], di=["fire"]), set()),
        (pf1(item("feat", "Special Quality: Amorphous (Ex)")), {"amorphous"}),
        (
            pf1(item("feat", "Swarm Traits"), item("feat", "Immune to Critical Hits")),
            {"swarm", "immune-to-criticals"},
        ),
        (pf1(item("feat", "Improved Uncanny Dodge")), {"uncanny-dodge"}),
        (pf1(item("feat", "Amorphous", disabled=True)), set()),
        (pf1(conditions=["incorporeal"]), {"incorporeal"}),
        (pf1() | {"name": "Monkey Swarm"}, {"swarm"}),
        (pf1() | {"name": "Rat Swarm (2)"}, {"swarm"}),
        (pf1() | {"name": "Swarm Caller"}, set()),
    ],
)
def test_other_sources_of_traits(actor, traits):
    """The racial class without a race, either immunity list, features, conditions and the name."""
    assert set(creature(actor).traits) == traits


def test_features_that_only_sound_like_a_trait():
    """A frost worm's Cold is an attack, and a rogue's Sneak Attack is no immunity."""
    names = ["Cold", "Undead", "Sneak Attack", "Incorporeal Step", "Bone Swarm", "Uncanny Leap"]
    assert creature(pf1(*(item("feat", name) for name in names))).traits == {}


@pytest.mark.parametrize(("subtype", "opposite"), [("fire", "cold"), ("cold", "fire")])
def test_an_energy_subtype(subtype, opposite):
    """It gives an immunity and a vulnerability, and both go when an override removes it."""
    found = creature(pf1(race("dragon", subtype)))
    assert (found.immunities, found.vulnerabilities) == ({subtype}, {opposite})
    found = creature(pf1(race("dragon", subtype), overrides={"remove_traits": [subtype]}))
    assert (found.traits, found.immunities, found.vulnerabilities) == ({}, set(), set())


@pytest.mark.parametrize(("size", "is_immune"), [("fine", False), ("dim", False), ("tiny", True)])
def test_weapon_damage_on_a_swarm(size, is_immune):
    """Where the entry only repeats the swarm rule, it does not stop a spell's blades as well."""
    swarm = pf1(race("vermin", "swarm"), size=size, ci=["Weapon Damage"])
    assert ("slashing" in creature(swarm).immunities) == is_immune


def test_overrides_add_and_remove_traits():
    """An active item's count, the actor's have the last word, and each shows as a note."""
    form = item("buff", "Mist", active=True, overrides={"add_traits": ["incorporeal", "ooze"]})
    off = item("buff", "Off", active=False, overrides={"add_traits": ["swarm"]})
    actor = pf1(race("undead"), form, off, overrides={"remove_traits": ["undead", "ooze"]})
    assert creature(actor).traits == {"incorporeal": "Override"}
    assert derive(actor).notes == [
        "Override on the actor: remove traits = undead, ooze",
        "Override on Mist: add traits = incorporeal, ooze",
        "The overrides on Off have no effect, because it is not equipped or active",
        "Override on Mist: add traits has no effect for ooze, because another override undoes it",
    ]


def test_an_unknown_trait_in_an_override_warns():
    """The warning says where to put it right."""
    (warning,) = derive(pf1(overrides={"add_traits": ["ghostly"]})).warnings
    assert "add_traits" in warning
    assert "Open Overrides" in warning


@pytest.mark.parametrize(
    ("items", "types"),
    [
        ([race("magicalBeast", "aquatic"), racial("Dragon")], {"magical beast"}),
        ([racial("Monstrous Humanoid (Augmented Animal)")], {"monstrous humanoid"}),
        ([item("race", "Human"), racial("Animal")], {"humanoid"}),
        ([levels(1)], set()),
    ],
)
def test_creature_types(items, types):
    """They are in the rulebook's words, without subtypes."""
    document = parse_actor(json.dumps(pf1(*items)).encode())
    assert creature_types(Actor(document, WorldSettings(), "")) == types
