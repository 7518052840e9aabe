"""What old-school actors attack with, and which attacks can harm them."""

import json

import pytest

from gambeson.analysis.encounter import combatant, forecast
from gambeson.assessment import assess
from gambeson.config.loading import load_settings
from gambeson.model.attack import Attack, Damage
from gambeson.rules.resolver import resolve
from gambeson.systems import parse_actor
from tests.support.actors import CASES, item, ose, save

MAGIC_ONLY = "Can only be harmed by magical attacks."
SILVER = "Only harmed by silver weapons or magic."
BOW = {"melee": False, "missile": True}


def assessed(actor):
    return assess(parse_actor(json.dumps(actor).encode()), load_settings(None, None))


def fault(name):
    return json.loads((CASES.parent / "faults" / f"{name}.json").read_bytes())


def weapon(name, damage="1d6", times=1, pattern="red", **system):
    return item("weapon", name, damage=damage, counter={"max": times}, pattern=pattern, **system)


def ability(description, name="Immunity"):
    return item("ability", name, description=f"<p>{description}</p>")


def monster(*items, notes="", **system):
    """It has AC 9 and 20 hit points, so a bonus of +0 hits it on 10 or more."""
    actor = ose(kind="monster", ac=9) | {"items": list(items)}
    actor["system"] |= {"hp": {"max": 20}, "details": {"biography": notes}, **system}
    return actor


def hero(*items, strength=10, dex=10, **system):
    actor = ose(dex=dex) | {"items": list(items)}
    actor["system"]["scores"]["str"] = {"value": strength}
    actor["system"] |= {"hp": {"max": 8}, **system}
    return actor


def bonuses(actor):
    """Returns what each attack adds to its roll and to its damage."""
    attacks = assessed(actor).combat_stats().attacks
    return [(each.bonuses[0], each.damage[0].bonus) for each in attacks]


def routines(actor):
    found = assessed(actor).combat_stats().routines
    return [", ".join(f"{len(x.bonuses)} {x.item}" for x in routine) for routine in found]


def damage_per_round(attacker, target, variant="standard"):
    return forecast(combatant(assessed(attacker)), combatant(assessed(target)), variant).damage


def test_the_melee_tweak_adds_to_damage_and_the_missile_tweak_does_not():
    """The tweaks are +1 and +2."""
    assert bonuses(fault("ose-tweak-melee")) == [(1, 1), (2, 0)]


def test_all_that_adds_to_a_characters_attack():
    """THAC0 17 gives +2, Str 16 +2, Dex 13 +1 and the spear +1. Each tweak has its own digit."""
    actor = hero(
        weapon("Spear", "1d6+1", bonus=1, melee=True, missile=True),
        strength=16,
        dex=13,
        thac0={"value": 17, "mod": {"melee": 10, "missile": 20}},
        damage={"mod": {"melee": 100, "missile": 200}},
    )
    assert bonuses(actor) == [(15, 114), (24, 202)]


def test_a_tweak_that_is_kept_as_an_effect():
    """Newer versions of ose store tweaks so, and the field itself may be missing."""
    changes = [{"key": "system.damage.mod.melee", "mode": 2, "value": "2"}]
    assert bonuses(hero(weapon("Sword")) | {"effects": [{"changes": changes}]}) == [(0, 2)]


@pytest.mark.parametrize("make", [hero, monster])
def test_the_tweak_that_keeps_a_weapons_bonus_out_of_damage(make):
    """The bonus still counts for the attack roll."""
    assert bonuses(make(weapon("Axe", bonus=2), config={"ignoreBonusDamage": True})) == [(2, 0)]


def test_a_monster_gains_nothing_from_melee_and_missile_tweaks():
    """THAC0 15 gives +4, and the weapon +1."""
    tweaks = {"mod": {"melee": 3, "missile": 3}}
    actor = monster(weapon("Bite", bonus=1), thac0={"value": 15, **tweaks}, damage=tweaks)
    assert bonuses(actor) == [(5, 1)]


def test_three_heads_attack_together():
    """Each head has its own colour, and THAC0 12 gives +7."""
    [routine] = assessed(fault("ose-three-heads")).combat_stats().routines
    assert [(each.bonuses, each.damage[0].dice, each.wielding.limb) for each in routine] == [
        ((7, 7), ((1, 3),), None),
        ((7,), ((2, 4),), None),
        ((7,), ((2, 4),), None),
        ((7,), ((3, 4),), None),
    ]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [("<p>It has two heads: ram and wolf.</p>", ["1 Butt, 1 Bite"]), ("A ram or a wolf.", [])],
)
def test_heads_that_only_the_notes_name(notes, expected):
    """A description of one word is a head only if the notes say so."""
    butt = weapon("Butt", description="<p>Ram</p>")
    bite = weapon("Bite", pattern="blue", description="<p>Wolf</p>")
    assert routines(monster(butt, bite, notes=notes)) == expected


def test_each_colour_is_a_routine():
    """An attack with no damage, or with no colour, is part of none."""
    red = [weapon("Claw", times=2), weapon("Bite"), weapon("Gaze", "0")]
    green = [weapon(name, pattern="green") for name in ("Sword", "Tail")]
    clear = [weapon(name, pattern="transparent") for name in ("Kick", "Butt")]
    assert routines(monster(*red, *green, *clear)) == ["2 Claw, 1 Bite", "1 Sword, 1 Tail"]


BEAST = [
    weapon("Claws", "1d4", times=2),
    weapon("Bite", "2d4"),
    weapon("Club", "1d8", pattern="green"),
    weapon("Breath", "3d6", pattern="blue"),
]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2 &times; claw (1d4), 1 &times; club (1d8)", ["2 Claws, 1 Club"]),
        ("4 x claw (1d4 + poison) and 1 x bite (2d4)", ["4 Claws, 1 Bite"]),
        ("1 to 6 x claw (1d4), 1 x bite", ["2 Claws, 1 Bite"]),
        ("2 x claw (1d4) or 1 x bite (2d4)", []),
        ("1 x claw or bite (1d4)", []),
        ("[2 x claw (1d4), 1 x bite (2d4)] or breath", ["2 Claws, 1 Bite"]),
        ("1 x bite (2d4), 1 x breath (3d6), 1 x song (charm)", []),
        (
            "2 x claw, 1 x bite or 1 x weapon (1d6 or by weapon)",
            ["2 Claws, 1 Bite", "2 Claws, 1 Club"],
        ),
        ("[2 x claw, 1 x bite] or [1 x claw, 1 x club]", ["2 Claws, 1 Bite", "1 Claws, 1 Club"]),
        ("1 x bite (2d4), 1 x cudgel (1d8)", ["1 Bite, 1 Club"]),
    ],
)
@pytest.mark.parametrize(
    "notes",
    [
        "<table><tr>\n<td>Attacks</td>\n<td>{}</td></tr><tr><td>Spells</td><td>1 x bite</td></tr>",
        "<p><b>AC</b> 4 [15], <b>Att</b> {}, <b>THAC0</b> 12 [+7], 1 x bite</p>",
    ],
    ids=["table", "paragraph"],
)
def test_the_printed_line_beats_the_colours(notes, line, expected):
    """By colour alone the claws would go with the bite."""
    actor = monster(*BEAST, notes=notes.format(line))
    assert routines(actor) == expected
    assert assessed(actor).combat_stats().warnings == []


def test_the_line_tells_namesakes_apart_by_their_dice():
    """Its counts hold for an attack that is made alone too."""
    actor = monster(weapon("Bite", "2d4"), weapon("Bite", "3d4"), notes="Att 3 x bite (3d4)")
    assert [len(each.bonuses) for each in assessed(actor).combat_stats().attacks] == [1, 3]


def test_a_printed_attack_with_no_weapon_is_warned_of():
    """The rest of the line still counts."""
    actor = monster(*BEAST, notes="Att 1 x bite (2d4), 1 x club (1d8), 1 x sting (1d12)")
    [warning] = assessed(actor).combat_stats().warnings
    assert '"sting", but no weapon has that name' in warning
    assert routines(actor) == ["1 Bite, 1 Club"]


@pytest.mark.parametrize(
    "notes",
    ["<p>Att 1 x bite</p><p>Young: Att 1 x claw</p>", "Attacks 2 x per day", None, {"value": 1}],
)
def test_notes_without_one_usable_line_leave_the_colours(notes):
    """With two lines, nothing tells which is this monster's."""
    assert routines(monster(*BEAST, notes=notes)) == ["2 Claws, 1 Bite"]


def test_a_line_of_many_choices_is_cut_short():
    """It offers over a hundred thousand routines, of which the first 32 hold 0 to 5 clubs."""
    assert len(routines(monster(*BEAST, notes="Att " + "1 x bite or 1 x club, " * 17))) == 5


HITS = {
    "plain": Attack(damage=(Damage(9, ("slashing",)),)),
    "silver": Attack(damage=(Damage(9),), traits=("silver",)),
    "magic": Attack(damage=(Damage(9),), enhancement=1),
    "spell": Attack(damage=(Damage(9),), traits=("spell",)),
    "fire": Attack(damage=(Damage(9, ("fire",)),)),
    "plain and fire": Attack(damage=(Damage(9, ("slashing",)), Damage(2, ("fire",)))),
}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([MAGIC_ONLY], [0, 0, 9, 9, 0, 0]),
        (["Can&nbsp;only be <b>harmed</b> by\nmagical attacks"], [0, 0, 9, 9, 0, 0]),
        ([SILVER], [0, 9, 9, 9, 0, 0]),
        (["In animal form, can only harmed by silver weapons or magic."], [0, 9, 9, 9, 0, 0]),
        (["Half damage from silver weapons.", SILVER], [0, 4, 9, 9, 0, 0]),
        (["Only harmed by fire or magic. All damage reduced by half."], [0, 0, 4, 4, 4, 1]),
        (["Only harmed by fire-based attacks."], [0, 0, 0, 0, 9, 2]),
        (["Unharmed by all attacks but fire (a torch does 1d4)."], [0, 0, 0, 0, 9, 2]),
        (["Only harmed by fire, extreme cold, or smoke (drives off)."], [0, 0, 0, 0, 9, 2]),
        (["Unharmed by gas.", "As a cloud: Immune to all weapons."], [9, 9, 9, 9, 9, 11]),
    ],
)
def test_what_harms_an_invulnerable_monster(texts, expected):
    """Each hit deals 9, and the last 2 fire besides."""
    found = assessed(monster(*map(ability, texts)))
    assert [resolve(found.defenses, hit).outcome.taken for hit in HITS.values()] == expected
    assert found.warnings == []


@pytest.mark.parametrize(
    ("abilities", "plain", "ruling"),
    [
        ([ability("Only harmed by +2 weapons.")], 9, "any attack does"),
        ([ability("At night, it can only be harmed by magic.")], 9, "any attack does"),
        ([ability("Immune to normal weapons.")], 9, "any attack does"),
        ([ability("", "Mundane damage immunity")], 0, "only magic does"),
        ([item("ability", "Mundane weapon immunity", description=[])], 0, "only magic does"),
        ([ability(SILVER), ability(MAGIC_ONLY)], 0, "only magic or silver does"),
    ],
)
def test_unclear_text_is_warned_of(abilities, plain, ruling):
    """The warning says what is done instead."""
    found = assessed(monster(*abilities))
    [warning] = found.warnings
    assert f"does not say clearly what harms it, so {ruling}" in warning
    assert resolve(found.defenses, HITS["plain"]).outcome.taken == plain


@pytest.mark.parametrize(
    ("name", "system", "traits"),
    [
        ("Sword", {}, ()),
        ("Sword", {"bonus": 1}, ("magic",)),
        ("Rusty sword", {"bonus": -1}, ()),
        ("Sword -1, Cursed", {"bonus": -1}, ("magic",)),
        ("Sword+1", {}, ("magic",)),
        ("Sword (1d8+1)", {}, ()),
        ("Non-magical sword", {}, ()),
        ("Sword", {"tags": [{"title": "Magic", "value": "Magic"}]}, ("magic",)),
        ("Silver dagger", {}, ("silver",)),
        ("Quicksilver blade", {}, ()),
        ("Torch", {}, ("fire",)),
    ],
)
def test_what_a_characters_weapon_strikes_as(name, system, traits):
    """ose has no field for it but the bonus."""
    [attack] = assessed(hero(weapon(name, **system))).combat_stats().attacks
    assert attack.traits == traits


@pytest.mark.parametrize("variant", ["standard", "ascending-ac"])
def test_only_the_right_weapon_counts_in_an_encounter(variant):
    """The dagger hits 11 times in 20 for 2.5, and the +1 mace 12 times for 4.5."""
    sword, dagger = weapon("Sword", "1d8"), weapon("Silver dagger", "1d4")
    wight, gargoyle = monster(ability(SILVER)), monster(ability(MAGIC_ONLY))
    assert damage_per_round(hero(sword, dagger), wight, variant) == pytest.approx(1.375)
    assert damage_per_round(hero(sword, dagger), gargoyle, variant) == 0
    assert damage_per_round(hero(weapon("Mace", bonus=1)), gargoyle, variant) == pytest.approx(2.7)


def test_silver_arrows_are_shot_while_they_last():
    """Each hits 11 times in 20 for 3.5, and two of them are too few."""
    arrows = [item("item", "Silver tipped arrow", quantity=2), item("item", "Arrows", quantity=20)]
    archer, wight = hero(weapon("Long bow", **BOW), *arrows), monster(ability(SILVER))
    found = forecast(combatant(assessed(archer)), combatant(assessed(wight)), "standard")
    assert (found.damage, found.rounds) == (pytest.approx(1.925), None)


def test_a_monsters_attack_is_mundane_unless_it_says_otherwise():
    """Neither Hit Dice, its own immunity nor a bonus make it magic, but a tag does."""
    gargoyle = monster(ability(MAGIC_ONLY))
    golem = monster(weapon("Fist", bonus=4), ability(MAGIC_ONLY), hp={"hd": "20d8"})
    assert damage_per_round(golem, gargoyle) == 0
    tagged = monster(weapon("Fist", tags=[{"value": "Magic"}]))
    assert damage_per_round(tagged, gargoyle) == pytest.approx(0.55 * 3.5)


def test_the_gm_is_told_why(cli, tmp_path):
    """The steps and `explain` both name what would work."""
    text = "In animal form, can only be harmed by silver weapons or magic."
    path = save(tmp_path / "a.json", monster(ability(text, "Thick hide")))
    steps = cli("attack", path, "--damage", "7 slashing").out
    assert "7 slashing, none of it (only magic or silver can harm it) = 0" in steps
    explained = " ".join(cli("explain", path).out.split())
    assert "Only harmed by: magic or silver" in explained
    assert "From its ability Thick hide. It is taken to be in animal form" in explained


def test_the_official_monsters(cli, corpus):
    """A plain weapon cannot harm 36 with mundane immunity, the mummy, and 7 oozes and swarms."""
    explained = cli("explain", corpus / "ose" / "monsters")
    assert explained.out.count("Only harmed by:") == 44
    assert "does not say clearly" not in explained.out + explained.err


@pytest.mark.parametrize(("variant", "bonus"), [("standard", 1), ("ascending-ac", 2)])
def test_attack_names_the_bonus_that_it_adds(cli, tmp_path, variant, bonus):
    """The sheet has +1 from Tweaks, and ascending AC raises each attack bonus by 1."""
    hero = save(tmp_path / "hero.json", fault("ose-tweak-melee"))
    args = ("--attacker", hero, "--roll", 10, "--variant", variant, "--json")
    named, rolled, *_ = cli("attack", hero, *args).rows[0]["steps"]
    assert f"Sword +{bonus}," in named
    assert f"10 + {bonus} = " in rolled
