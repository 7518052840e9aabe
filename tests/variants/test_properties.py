"""What holds for any actor under any variant."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gambeson import (
    ArmorAsDROptions,
    Attack,
    ComponentsOptions,
    Config,
    Damage,
    DodgeParryOptions,
    OwnAttack,
    OwnVariant,
    derive,
    resolve_attack,
)
from tests.support.actors import buff, levels, ose, pf1, shield, suit

D20 = ["standard", "armor-as-dr", "dodge-parry", "components", "own"]
TYPES = [
    "untyped",
    "base",
    "enh",
    "dodge",
    "haste",
    "deflection",
    "luck",
    "insight",
    "sacred",
    "size",
    "circumstance",
    "morale",
]
TARGETS = ["ac", "ac", "aac", "aac", "sac", "nac", "cmd", "dex", "str", "mDexA"]
CONDITIONS = ["flatFooted", "grappled", "pinned", "helpless", "blind", "exhausted", "squeezing"]

names = st.sampled_from(["Plain", "Adamantine", "Mage Armor", "Ghost Touch", "Light Fortification"])
small = st.integers(0, 6)
amounts = st.sampled_from([-3, -1, 0.5, 1, 1, 2, 3, 4])
buffs = st.builds(buff, names, st.sampled_from(TARGETS), amounts, st.sampled_from(TYPES))
armor = {"dex": st.none() | small, "acp": small, "weight": st.integers(0, 40)}
gear = st.builds(
    suit, names, small, small, subType=st.sampled_from(["armor", "wondrous", "clothing"]), **armor
)
items = st.lists(
    buffs | gear | st.builds(shield, names, small, small, **armor) | st.builds(levels, small),
    max_size=9,
)
fields = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["npc", "character"]),
        "version": st.sampled_from(["9.6", "10.8", "11.11"]),
        "dex": st.integers(1, 26),
        "natural": small,
        "size": st.sampled_from(["tiny", "med", "huge"]),
        "dr": st.sampled_from(["", "5/magic", "3/-; 10/silver"]),
        "eres": st.sampled_from(["", "Fire 10"]),
        "conditions": st.lists(st.sampled_from(CONDITIONS), max_size=2),
    }
)
d20_actors = st.builds(lambda some, more: pf1(*some, **more), items, fields)
ose_armor = st.tuples(names, st.sampled_from(["light", "shield"]), small, small)
ose_actors = st.builds(
    lambda worn, dex: ose(*worn, dex=dex), st.lists(ose_armor, max_size=3), st.integers(3, 18)
)
shares = st.sampled_from(["full", "half", "none"])
formulas = st.recursive(
    st.sampled_from(
        [
            "level",
            "dex",
            "armor",
            "shield",
            "natural",
            "bonus.dodge",
            "penalties",
            "denied",
            "3",
            "0.5",
        ]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{} + {}", "{} - {}", "-({}) / 3 * {}", "max({}, {})", "({} ? 2 : {})"]),
        inner,
        inner,
    ),
    max_leaves=4,
)


@st.composite
def own_variants(draw):
    """It moves the normal and the flat-footed number alike, as the properties below expect."""
    extends, main = draw(st.sampled_from([("armor-as-dr", "defense"), ("components", "ac")]))
    moved = {key: f"base.{key} + extra" for key in (main, "flat_footed")}
    attack = OwnAttack(reduction=draw(st.none() | formulas), converts=draw(st.none() | formulas))
    return {"own": OwnVariant(extends, values={"extra": draw(formulas), **moved}, attack=attack)}


options = {
    "dodge_parry": st.builds(
        DodgeParryOptions, small, st.booleans(), st.sampled_from(["full", "half"])
    ),
    "armor_as_dr": st.builds(
        ArmorAsDROptions,
        st.sampled_from(["book", "one-larger", "off"]), st.booleans(), small, shares, shares,
        st.sampled_from(["defense", "confirm"]), st.booleans(), st.booleans(), small,
    ),
    "components": st.builds(ComponentsOptions, st.booleans()),
}  # fmt: skip
configs = st.builds(Config, variants=own_variants(), **options)
every_variant = pytest.mark.parametrize("variant", [*D20, "ascending-ac"])


def actors(variant):
    return ose_actors if variant == "ascending-ac" else d20_actors


@every_variant
@given(st.data(), configs)
def test_lines_add_up(variant, data, config):
    """Each number is the sum of the lines shown for it, and is the value that is reported."""
    derived = derive(data.draw(actors(variant)), variant, config=config)
    noise = 1e-9 if variant == "own" else 0  # Its formulas have thirds.
    numbers = {e.key: e for e in derived.breakdown if isinstance(e.value, int | float)}
    assert all(
        sum(line.value for line in e.lines) == pytest.approx(e.value, abs=noise)
        for e in numbers.values()
    )
    reported = {k: v for k, v in derived.values.items() if isinstance(v, int | float)}
    assert reported == {key: numbers[key].value for key in reported}


@every_variant
@given(st.data(), configs)
def test_flat_footed_never_exceeds_normal(variant, data, config):
    """Only bonuses are lost, unless a house rule drops penalties too."""
    config = replace(config, components=ComponentsOptions())
    actor = data.draw(actors(variant))
    if variant == "standard":
        actor["items"] = without_typed_penalties(actor["items"])
    card = derive(actor, variant, config=config).card
    assert card.flat_footed <= card.normal


def without_typed_penalties(some):
    """On the pf1 sheet these depend on their order, and a dodge penalty misses flat-footed AC."""
    return [
        each
        for each in some
        if not any(
            c["formula"][0] == "-" and c["type"] != "untyped" for c in each["system"]["changes"]
        )
    ]


@pytest.mark.parametrize("variant", D20)
@given(items, fields, configs, st.randoms())
def test_the_order_of_items_changes_no_value(variant, some, more, config, random):
    """Not even where two sources tie."""
    some = without_typed_penalties(some) if variant == "standard" else some
    shuffled = random.sample(some, len(some))
    first, second = (
        derive(pf1(*order, **more), variant, config=config) for order in (some, shuffled)
    )
    assert first.values == second.values


@given(st.lists(ose_armor, max_size=2, unique_by=lambda piece: piece[1]))
def test_the_order_of_ose_armor_changes_no_value(worn):
    """With one suit and one shield, that is: of two, the system counts the first."""
    assert derive(ose(*worn)).values == derive(ose(*reversed(worn))).values


@every_variant
@given(st.data(), configs)
def test_an_inactive_item_changes_nothing(variant, data, config):
    """Not a value, and not a line."""
    actor = data.draw(actors(variant))
    before = derive(actor, variant, config=config)
    extra = (
        ose(data.draw(ose_armor))["items"][0]
        if variant == "ascending-ac"
        else data.draw(buffs | gear)
    )
    extra["system"] |= {"active": False, "equipped": False, "carried": False}
    actor["items"].insert(0, extra)
    assert derive(actor, variant, config=config) == before


kinds = st.lists(st.sampled_from(["slashing", "fire", "precision", "bleed"]), max_size=2).map(tuple)
attacks = st.builds(
    Attack,
    roll=st.none() | st.integers(1, 20),
    bonus=st.integers(-5, 30),
    threat=st.integers(15, 20),
    damage=st.lists(st.builds(Damage, st.integers(-3, 30), kinds), max_size=3).map(tuple),
    enhancement=small,
    traits=st.lists(
        st.sampled_from(["swarm", "incorporeal", "brilliant-energy", "silver"]), max_size=2
    ).map(tuple),
    half=st.booleans(),
    touch=st.booleans(),
    flat_footed=st.booleans(),
)


@every_variant
@given(st.data(), attacks, configs)
def test_damage_is_never_negative(variant, data, attack, config):
    """And a miss does none."""
    outcome = resolve_attack(data.draw(actors(variant)), attack, variant, config=config)
    assert 0 <= outcome.nonlethal <= outcome.damage
    assert min(outcome.damage, outcome.critical_damage or 0) >= 0
    assert outcome.hit or outcome.damage == 0
