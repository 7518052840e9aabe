"""An attack counts as the same against DR, whether it is read from a card or from its actor."""

import pytest

from gambeson.analysis.encounter import combatant, forecast
from gambeson.model.terms import as_term
from gambeson.systems.pf1.attacks.card import CardFacts
from gambeson.systems.pf1.attacks.card_entry import read_card
from tests.report.support import assessed
from tests.support.actors import item, levels, pf1


def weapon(name="Bow", action=None, **system):
    shot = {"actionType": "rwak", "damage": {"parts": [{"formula": "12", "types": ["piercing"]}]}}
    return item("weapon", name, actions=[shot | (action or {})], **system)


def bow(default=None, **system):
    return weapon(ammo={"type": "arrow", "default": default}, **system)


def arrows(name="Arrow", id_=None, **system):
    system = {"subType": "ammo", "extraType": "arrow", "quantity": 20, "price": 1, **system}
    return item("loot", name, **system) | {"_id": id_}


def quiver(*contents):
    return item("container", "Quiver", items={str(n): each for n, each in enumerate(contents)})


def made_of(material):
    return {"normal": {"value": material}}


def from_actor(*items):
    [attack] = assessed(pf1(*items)).combat_stats().attacks
    return attack.enhancement, set(attack.traits)


def from_card(action, ammunition=None, **facts):
    entry = {"attack": {"natural": 15, "total": 20}, "ammunition": ammunition}
    launcher, action = {"type": "weapon", "name": "Bow"}, {"type": "rwak", **action}
    card = CardFacts.model_validate(
        {"item": launcher, "action": action, "entries": [entry]} | facts
    )
    [entry] = read_card(card)
    return entry.attack.enhancement, set(map(as_term, entry.attack.traits))


FINE = {"enh": 4, "material": made_of("coldIron")}
SECRET = {"identified": False, "unidentified": {"name": "Odd arrow"}}
# Each has the stored ammunition, what the module sends of it, and what it counts as.
AMMUNITION = {
    "fields": (arrows(**FINE), {"enhancement": 4, "material": "coldIron"}, (4, {"cold iron"})),
    "name": (arrows("+3 Holy Silver Arrow"), {}, (3, {"holy", "silver"})),
    "fields before the name": (
        arrows("+2 Silver Arrow", **FINE),
        {"enhancement": 4, "material": "coldIron"},
        (4, {"cold iron"}),
    ),
    "alignment": (arrows(alignments={"good": True}), {"alignments": {"good": True}}, (1, {"good"})),
    "overrides": (
        arrows(**FINE, overrides={"material": "adamantine", "ghost_touch": True}),
        {
            "enhancement": 4,
            "material": "coldIron",
            "overrides": {"material": "adamantine", "ghost_touch": True},
        },
        (4, {"adamantine", "ghost touch"}),
    ),
    "unidentified": (arrows("+2 Adamantine Arrow", **SECRET), {}, (2, {"adamantine"})),
}


@pytest.mark.parametrize("place", ["at hand", "in a quiver", "in a quiver in a pack"])
@pytest.mark.parametrize(("stored", "sent", "expected"), AMMUNITION.values(), ids=AMMUNITION)
def test_ammunition_counts_as_on_a_card(stored, sent, expected, place):
    """A +2 mithral bow makes it magic. All else is the ammunition's own, wherever it is kept."""
    kept = {"at hand": stored, "in a quiver": quiver(stored)}.get(place, quiver(quiver(stored)))
    assert from_actor(bow(enh=2, material=made_of("mithral")), kept) == expected
    action = {"enhancement": 2, "materials": [{"id": "mithral"}]}
    assert from_card(action, {"type": "loot", "name": stored["name"], **sent}) == expected


CHEAP, DEAR = arrows("+1 Arrow", "cheap"), arrows("+2 Arrow", "dear", price=9)
OLD_DEFAULT = bow() | {"flags": {"pf1": {"defaultAmmo": "dear"}}}
CHOICES = {
    "the cheapest": ([bow(), DEAR, CHEAP], 1),
    "no price is 0": ([bow(), CHEAP, arrows("+3 Arrow", price=None)], 3),
    "the weapon's default": ([bow("dear"), CHEAP, DEAR], 2),
    "the default before pf1 11": ([OLD_DEFAULT, CHEAP, DEAR], 2),
    "an unidentified default": ([bow("x"), CHEAP, arrows("+3 Arrow", "x", **SECRET)], 3),
    "a default of no kind": ([bow("x"), CHEAP, arrows("+3 Arrow", "x", extraType="")], 3),
    "a default that is spent": ([bow("x"), arrows("+3 Arrow", "x", quantity=0), DEAR], 2),
    "a default that does not fit": ([bow("x"), arrows("+3 Bolt", "x", extraType="bolt"), DEAR], 2),
    "a default that is packed away": ([bow("dear"), quiver(DEAR), CHEAP], 1),
    "identified first": ([bow(), arrows("+3 Arrow", **SECRET), DEAR], 2),
    "at hand first": ([bow(), quiver(CHEAP), DEAR], 2),
    "enough for a shot": (
        [bow(action={"ammo": {"cost": 2}}), arrows("+3 Arrow", quantity=1), DEAR],
        2,
    ),
    "the action's kind before pf1 11": ([weapon(action={"ammoType": "arrow"}), DEAR], 2),
    "a kind that is switched off": (
        [weapon(action={"ammoType": "arrow", "usesAmmo": False}), DEAR],
        0,
    ),
}


@pytest.mark.parametrize(("items", "enhancement"), CHOICES.values(), ids=CHOICES)
def test_which_ammunition_is_shot(items, enhancement):
    """It is the weapon's default while that lasts, and else the cheapest that pf1 would pick."""
    assert from_actor(*items) == (enhancement, set())


@pytest.mark.parametrize(
    ("material", "treated_as", "expected"),
    [
        ("mithral", "alchemicalSilver", {"mithral", "silver"}),
        ("silversheen", "alchemicalSilver", {"silversheen", "silver"}),
        ("sunsilver", "alchemicalSilver", {"sunsilver", "silver"}),
        ("nexavaranSteel", "coldIron", {"nexavaran steel", "cold iron"}),
    ],
)
def test_a_material_counts_as_its_equivalent(material, treated_as, expected):
    """pf1 treats some materials as silver or as cold iron."""
    assert from_actor(weapon(material=made_of(material))) == (0, expected)
    assert from_card({"materials": [{"id": material, "treated_as": treated_as}]}) == (0, expected)


@pytest.mark.parametrize("addon", [["alchemicalSilver"], {"alchemicalsilver": True, "x": False}])
def test_a_coating_counts(addon):
    """Early pf1 10 stores coatings as ticks, under ids that were renamed later."""
    assert from_actor(weapon(material={"addon": addon})) == (0, {"silver"})


@pytest.mark.parametrize(("action_type", "expected"), [("rwak", {"area"}), ("mwak", set())])
def test_a_template_is_an_area_only_at_range(action_type, expected):
    """In melee a template only measures reach."""
    action = {"actionType": action_type, "measureTemplate": {"type": "cone"}}
    assert from_actor(weapon(action=action)) == (0, expected)
    assert from_card({"type": action_type}, has_template=True) == (0, expected)


def test_unreadable_ammunition_is_named():
    """The rest of the ammunition still counts."""
    stats = assessed(pf1(levels(1), bow(), arrows("Odd", alignments=7), DEAR)).combat_stats()
    assert [(attack.enhancement, attack.supply.amount) for attack in stats.attacks] == [(2, 20)]
    [warning] = stats.warnings
    assert "Odd is left out" in warning


def test_cold_iron_arrows_pass_dr_in_an_encounter():
    """Against AC 10, 11 rolls in 20 hit for 12, of which DR 10/cold iron leaves a plain arrow 2."""
    demon = combatant(assessed(pf1(levels(1, hp=5), dr={"value": [], "custom": "10/cold iron"})))
    launcher = bow(action={"ability": {"critMult": 1}})

    def damage(ammunition):
        return forecast(combatant(assessed(pf1(launcher, ammunition))), demon, "standard").damage

    assert damage(arrows()) == pytest.approx(0.55 * 2)
    assert damage(arrows(material=made_of("coldIron"))) == pytest.approx(0.55 * 12)


@pytest.mark.parametrize("default", ["fine", "plain"])
def test_one_fine_arrow_is_shot_once(default):
    """It deals 0.55 x 12 = 6.6 of 22 hit points, and plain ones 1.1 a round for 14 rounds more."""
    demon = combatant(assessed(pf1(levels(1, hp=22), dr={"value": [], "custom": "10/cold iron"})))
    fine = arrows("Cold Iron Arrow", "fine", quantity=1)
    plain = arrows("Arrow", "plain", quantity=10), quiver(arrows("Arrows", quantity=10))
    archer = combatant(
        assessed(pf1(bow(default, action={"ability": {"critMult": 1}}), fine, *plain))
    )
    assert forecast(archer, demon, "standard").rounds == pytest.approx(15)
