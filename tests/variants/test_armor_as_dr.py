import pytest

from gambeson import derive
from tests.support.actors import buff, case, change, item, levels, pf1, shield, suit
from tests.support.attacks import strike

MAGE_ARMOR = buff("Mage Armor", "aac", 4, "base")
VESTMENT = buff("Magic Vestment", "aac", 3, "enh")


def values(*items, **fields):
    return derive(pf1(*items, **fields)).values


def pick(result, keys):
    return tuple(result[key] for key in keys.split())


def imported(*changes):
    return item("buff", "sbc | Conversion Buff", *changes, active=True)


def test_penalties_stay_when_flat_footed():
    """Dex 6 keeps its -2, as does a dodge penalty; a dodge bonus and haste go."""
    dodges = (
        buff("A", "ac", -1, "dodge"),
        buff("B", "ac", 2, "dodge"),
        buff("Haste", "ac", 1, "haste"),
    )
    assert pick(values(*dodges, dex=6), "defense flat_footed") == (10, 7)


@pytest.mark.parametrize(
    "condition", ["flatFooted", "stunned", "blind", "pinned", "cowering", "helpless", "paralyzed"]
)
@pytest.mark.parametrize("version", ["9.6", "11.11"])
def test_defense_equals_flat_footed_while_denied(condition, version):
    """That holds even where the sheet's version keeps some bonus."""
    gear = (shield("Shield", 2), buff("Haste", "ac", 1, "haste"))
    result = values(*gear, dex=16, conditions=[condition], version=version)
    assert result["defense"] == result["flat_footed"] <= 10


@pytest.mark.parametrize(
    ("conditions", "dr"),
    [
        *[
            ([c], 0)
            for c in (
                "helpless",
                "paralyzed",
                "sleep",
                "unconscious",
                "dying",
                "stable",
                "petrified",
                "pinned",
            )
        ],
        (["entangled"], 4),
        (["entangled", "grappled"], 4),
        (["stunned"], 9),
    ],
)
def test_conditions_on_dr(conditions, dr):
    """It is halved once, or lost."""
    assert values(suit("Mail", 6), natural=3, conditions=conditions)["dr_armor"] == dr


def test_an_enhancement_belongs_to_its_item():
    """A +3 chain shirt with bracers +6 gives 7, and a +3 buckler with the shield spell 4."""
    pair = (suit("Chain Shirt", 4, 3), suit("Bracers of Armor", 6, subType="wondrous"))
    shields = (shield("Buckler", 1, 3), buff("Shield", "sac", 4, "base"))
    actor = pf1(*pair, *shields)
    assert pick(derive(actor).values, "dr_armor defense flat_footed") == (7, 17, 13)
    assert pick(derive(actor, "dodge-parry").values, "armor_rating parry") == (7, 14)
    assert derive(actor).standard["ac"] == derive(actor, "components").values["ac"] == 26
    assert sum("stays with its item" in note for note in derive(actor).notes) == 2


def test_magic_vestment_goes_on_what_is_worn():
    """It does not stack with the suit's own enhancement, nor with a spell's armor bonus."""
    assert pick(values(suit("Leather", 2, 1), VESTMENT, MAGE_ARMOR), "dr_armor defense") == (5, 13)
    assert pick(values(suit("Leather", 2, 4), VESTMENT), "dr_armor defense") == (6, 14)
    assert pick(values(VESTMENT, MAGE_ARMOR, levels(10)), "dr_armor defense") == (4, 13)
    assert values(suit("Leather", 2), VESTMENT)["dr_bypass"] == "adamantine"
    robe = suit("Robe", 0, 3, subType="clothing")
    assert pick(values(suit("Mail", 6), robe), "dr_armor defense") == (6, 10)


def test_a_ring_is_not_armor():
    """Its enhancement value adds nothing, and its deflection reaches touch AC."""
    ring = suit("Ring of Protection", 0, 2, subType="wondrous")
    ring["system"] |= {"enh": 2, "changes": [change("ac", 2, "deflection")]}
    derived = derive(pf1(ring, suit("Leather", 2)))
    assert pick(derived.values, "dr_armor defense dr_bypass") == (2, 12, "magic")
    assert derived.standard["touch"] == 12


def test_each_source_is_named_once():
    """An unequipped shield adds nothing."""
    actor = pf1(shield("Kite", 2, 1), shield("Spare", 4, equipped=False), natural=3)
    defense = derive(actor).breakdown[0]
    assert [(line.label, line.value) for line in defense.lines] == [("Base", 10), ("Kite", 3)]


def test_no_component_is_below_zero():
    """A penalty to armor cannot eat natural armor."""
    curses = [buff("Curse", target, -5) for target in ("aac", "sac")]
    assert pick(values(*curses, suit("Leather", 2), natural=3), "dr_armor defense") == (3, 10)
    assert values(suit("Leather", 2), natural=-1)["dr_armor"] == 2


def test_fractions_round_down_once():
    """Two halves make one."""
    halves = [buff("Half", "ac", 0.5), buff("Half", "sac", 0.5), buff("Half", "nac", 1.5)]
    assert pick(values(*halves), "defense flat_footed dr_armor") == (11, 10, 1)


def test_touch_only_modifiers_count_only_in_standard():
    """They are listed with the reason."""
    derived = derive(pf1(buff("Ward", "tac", 2), buff("Wary", "ffac", 2)))
    assert pick(derived.values, "defense flat_footed") == (10, 10)
    assert [each.label for each in derived.breakdown[0].ignored] == ["Ward", "Wary"]


@pytest.mark.parametrize(("level", "bonus"), [(4, 0), (5, 1), (19, 3), (30, 4)])
def test_level_bonus(level, bonus):
    """It needs a worn suit, even an outclassed one; natural armor, bracers and spells earn none."""
    assert values(levels(level), suit("Padded", 1), MAGE_ARMOR)["dr_armor"] == 4 + bonus
    bracers = suit("Bracers of Armor +2", 2)
    assert values(levels(level), MAGE_ARMOR, bracers, natural=2)["dr_armor"] == 6


@pytest.mark.parametrize(
    ("fields", "training", "dr"),
    [
        ({"kind": "npc"}, [], 10),
        ({}, [], 9),
        ({"armorProf": ["hvy"]}, [], 10),
        ({"armorProf": ["med"]}, [], 9),
        ({"armorProf": {"value": [], "custom": "Full Plate;Other"}}, [], 10),
        ({}, [item("feat", "Training", armorProf={"value": ["hvy"]})], 10),
        ({}, [item("feat", "Training", armorProf=["hvy"], disabled=True)], 9),
        ({"kind": "npc", "overrides": {"proficient": False}}, [], 9),
    ],
)
def test_proficiency(fields, training, dr):
    """An NPC has it; a character needs it from its traits or an active item."""
    plate = suit("Full Plate", 9, equipmentSubtype="heavyArmor")
    assert values(levels(5), plate, *training, **{"kind": "character", **fields})["dr_armor"] == dr


def test_a_shield_without_proficiency():
    """Its check penalty, after masterwork, comes off three values; towers need their own."""
    tower = shield("Tower", 4, acp=10, masterwork=True, equipmentSubtype="towerShield")
    result = values(tower, kind="character", armorProf=["shl"])
    assert pick(result, "defense flat_footed critical_defense") == (5, 1, -5)


@pytest.mark.parametrize(
    ("items", "natural", "dr", "expected"),
    [
        ([], 0, "10/epic", (None, None)),
        ([shield("Shield", 2, 1)], 0, "", (None, None)),
        ([suit("Mail", 6)], 0, "10/-", ("magic", "large")),
        ([suit("Bracers", 1, subType="wondrous")], 0, "", ("adamantine", "huge")),
        ([], 1, "10/silver", ("magic", "large")),
        ([suit("Plate", 9), MAGE_ARMOR], 0, "", ("magic", "large")),
        ([suit("Chain Shirt", 4), MAGE_ARMOR], 0, "", ("adamantine", "huge")),
        ([], 1, "5/magic and good", ("adamantine", "huge")),
        ([], 1, "5/cold iron or magic", ("adamantine", "huge")),
        ([suit("Adamantine Shirt", 2), MAGE_ARMOR], 0, "", ("none", "gargantuan")),
        ([], 1, "5/adamantine", ("none", "gargantuan")),
        ([], 1, "1/-; 10/magic", ("none", "colossal")),
        ([suit("Adamantine Plate", 9)], 1, "5/epic and evil", ("epic", None)),
    ],
)
def test_ranks(items, natural, dr, expected):
    """The highest row that applies sets what bypasses DR/armor."""
    assert pick(values(*items, natural=natural, dr=dr), "dr_bypass dr_bypass_size") == expected


def test_critical_feats():
    """By tag, else by name; never Improved Critical; 10 at most."""

    def modifier(*names, **system):
        return (
            values(levels(5), *[item("feat", n, **system) for n in names])["critical_dc_modifier"]
            - 2
        )

    untagged = (
        "Critical Focus",
        "Critical Mastery",
        "Tiring Critical",
        "Improved Critical (bite)",
        "Critical Eye",
    )
    assert modifier(*untagged) == 3
    assert modifier("Kritischer Fokus", "Improved Critical", tags=[["Combat"], ["Critical"]]) == 1
    assert modifier("Homemade", tags=["critical"]) == 1
    assert modifier("Maximized Critical", tags=["General"]) == 0
    assert modifier("Tiring Critical", disabled=True) == 0
    source = {"flags": {"core": {"sourceId": "Compendium.pf1.feats.JNlMhMhcDO8wkXiw"}}}
    assert values(item("feat", "Kritischer Fokus") | source)["critical_dc_modifier"] == 1
    assert modifier(*[f"Feat {n}" for n in range(12)], tags=["Critical"]) == 10


def test_imported_armor():
    """The importer's armor bonus is a worn, nonmagical suit, or adds to a real one."""
    armor = imported(change("aac", 4, "untypedPerm"))
    assert pick(values(armor, levels(10)), "dr_armor dr_bypass defense") == (6, "magic", 10)
    assert values(armor, buff("Mage Armor", "aac", 3, "base"))["dr_armor"] == 4
    assert values(armor, suit("Leather", 2))["dr_armor"] == 6


def test_an_imported_deflection_bonus_is_not_armor():
    """Later importers aim it at the armor total."""
    assert pick(
        values(imported(change("aac", 7, "deflection")), levels(12)), "defense dr_armor"
    ) == (17, 0)


def test_imported_armor_penalty():
    """It comes off that buff's own general bonuses, dodge first, and no one else's."""
    buff_ = imported(
        change("ac", 2, "deflection"), change("ac", 1, "dodge"), change("aac", -2, "untypedPerm")
    )
    result = values(buff_, buff("Dodge", "ac", 1, "dodge"), suit("Mail", 6))
    assert pick(result, "defense flat_footed dr_armor") == (12, 11, 6)


def test_what_each_attack_rolls_against():
    """Touch attacks meet Defense, and maneuvers CMD."""
    knight = case("knight")
    kinds = (
        {"touch": True},
        {"flat_footed": True},
        {"maneuver": True},
        {"maneuver": True, "flat_footed": True},
    )
    assert [strike(knight, roll=10, **kind).against for kind in kinds] == [24, 15, 33, 29]


def test_critical_defense_check():
    """Size counts one way, no roll is automatic, and bypassed DR still defends."""
    target = pf1(suit("Mail", 6), shield("Shield", 2), dex=14, dr="5/silver")
    threat = {"roll": 19, "threat": 19}
    usual = strike(target, "9 slashing", enhancement=3, size="tiny", **threat)
    assert (usual.critical_dc, usual.critical_bonus, usual.critical_needs) == (19, 15, 4)
    assert strike(target, flat_footed=True, size="huge", **threat).critical_needs == 10
    assert strike(case("titan"), defense_roll=1, **threat).critical is False
    doomed = strike(pf1(), "3 slashing", roll=20, size="large", defense_roll=20)
    assert (doomed.critical_needs, doomed.critical, doomed.taken) == (21, True, 6)


@pytest.mark.parametrize(
    ("dr", "weapon", "stopped"),
    [
        ("5/magic", {"enhancement": 1}, 0),
        ("5/silver", {"enhancement": 2}, 5),
        ("5/silver", {"enhancement": 3}, 0),
        ("5/cold iron", {"enhancement": 3}, 0),
        ("5/adamantine", {"enhancement": 3}, 5),
        ("5/adamantine", {"enhancement": 4}, 0),
        ("5/evil", {"enhancement": 4}, 5),
        ("5/evil", {"enhancement": 5}, 0),
        ("5/epic", {"enhancement": 5}, 5),
        ("5/epic", {"enhancement": 6}, 0),
        ("5/-", {"enhancement": 9}, 5),
        ("5/silver", {"traits": "mithral"}, 0),
        ("5/cold iron", {"traits": "coldIron"}, 0),
        ("5/magic and lawful", {"enhancement": 1}, 5),
        ("5/magic and lawful", {"traits": "lawful"}, 5),
        ("5/magic and lawful", {"enhancement": 1, "traits": "lawful"}, 0),
        ("5/bludgeoning or slashing", {}, 0),
        ("5/bludgeoning or piercing", {}, 5),
        ("10/slashing; 5/good; 3/-", {}, 5),
    ],
)
def test_other_dr(dr, weapon, stopped):
    """The highest DR that the weapon does not bypass comes off."""
    assert strike(pf1(dr=dr), "20 slashing", **weapon).damage == 20 - stopped


def test_natural_weapons_take_their_owners_dr():
    """A dragon's claw is magic; the sword in its hand is not."""
    target, magic, epic = pf1(natural=4), pf1(dr="5/magic"), pf1(dr="5/epic")
    assert strike(target, "9 slashing", attacker=magic, traits="natural").damage == 9
    assert strike(target, "9 slashing", attacker=magic).damage == 5
    assert strike(case("titan"), "50 slashing", attacker=epic, traits="natural").damage == 50


@pytest.mark.parametrize(
    ("traits", "size", "stopped"),
    [
        ("", None, 13),
        ("brilliant-energy", None, 5),
        ("amorphous", None, 6),
        ("elemental", None, 6),
        ("ooze", None, 6),
        ("ooze-like", None, 6),
        ("swarm", None, 6),
        ("swarm", "diminutive", 3),
        ("swarm", "fine", 0),
        ("incorporeal", None, 4),
        ("incorporeal amorphous", None, 4),
        ("brilliant-energy amorphous", None, 2),
        ("brilliant-energy incorporeal", None, 0),
    ],
)
def test_special_attackers(traits, size, stopped):
    """Mail 6, level bonus 2, outclassed mage armor 4, natural 5: the smallest that fits."""
    target = pf1(levels(10), suit("Mail", 6), MAGE_ARMOR, natural=5)
    assert strike(target, "20 slashing", traits=traits, size=size).damage == 20 - stopped


@pytest.mark.parametrize(
    ("nature", "stopped"),
    [
        (levels(1, name="Outsider (Air, elemental)", subType="racial"), 4),
        (item("race", "Jelly", creatureType="ooze"), 4),
        (item("race", "Wisp", creatureSubtypes=["incorporeal"]), 0),
        (item("feat", "Amorphous (Ex)"), 4),
        (item("feat", "Swarm traits"), 4),
        (item("feat", "Coordinated Swarm"), 8),
        (item("feat", "Elemental Fist"), 8),
    ],
)
def test_the_attackers_type_comes_from_its_items(nature, stopped):
    """Names that merely contain the word do not count."""
    assert (
        strike(pf1(natural=8), "20 slashing", attacker=pf1(nature, size="tiny")).damage
        == 20 - stopped
    )


def test_a_race_outranks_the_brackets_of_a_class():
    """Importers give a solid skeleton the class that they made for a ghost."""
    undead = levels(1, name="Undead (Incorporeal)", subType="racial")
    skeleton = pf1(undead, item("race", "Race: Undead", creatureType="undead"))
    assert strike(pf1(natural=8), "20 slashing", attacker=skeleton).damage == 12


def test_ghost_touch_keeps_the_level_bonus():
    """Natural armor is still ignored."""
    target = pf1(levels(10), suit("Ghost Touch Mail", 6), natural=5)
    assert strike(target, "20 slashing", traits="incorporeal").damage == 12


def test_a_grappled_target_halves_what_is_left():
    """The condition still applies when part of the DR is ignored."""
    target = pf1(suit("Mail", 6), natural=5, conditions=["grappled"])
    assert strike(target, "20 slashing", traits="brilliant-energy").damage == 18
