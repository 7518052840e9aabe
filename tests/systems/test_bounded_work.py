"""An actor costs no more than its size, and one past the budget is refused. Calls are counted."""

import json

import pytest

import gambeson
from tests.support.actors import ROOT, buff, change, item, levels, ose, pf1, suit
from tests.support.work import assert_past_the_budget, counting

PATHS = [
    "resources.none.max", "resources.pool.max", "dFlags.pool.a", "bFlags.none", "item.dFlags.a",
    "classes.none.level", "class.level", "item.hitDice", "item.uses.max", "armor.type",
    "shield.total", "attributes.hd.total", "attributes.bab.total", "attributes.acp.total",
    "attributes.maxDexBonus", "attributes.encumbrance.level", "attributes.savingThrows.will.total",
    "details.level.value", "details.mythicTier", "details.cr.total", "ac.natural.total",
]  # fmt: skip


def calls(actor, variant="armor-as-dr"):
    text = json.dumps(actor)
    gambeson.derive(text, variant=variant)  # Imports, and the formulas' trees.
    with counting() as counted:
        gambeson.derive(text, variant=variant)
    return counted[0]


def reading(path):
    """Each of many items reads the path, which has many items of every kind to look through."""
    own = {
        "tag": "pool",
        "class": "fighter",
        "uses": {"per": "day", "maxFormula": "@attributes.hd.total"},
        "flags": {"boolean": {"b": True}, "dictionary": {"a": 1}},
    }
    return lambda n: [
        item("feat", f"Feat {n}", change("ac", f"min(1, @{path})"), change("will", 1), **own),
        levels(1, name=f"Class {n}"),
        suit(f"Suit {n}", 1, dex=n, acp=1, weight={"value": 1}),
    ]


SHAPES = {f"@{path}": reading(path) for path in PATHS} | {
    "sets": lambda n: [buff(f"Buff {n}", "nac", n, operator="set")],
    "enhanced rings": lambda n: [item("equipment", "Ring", subType="ring", armor={"enh": n})],
    "overrides": lambda n: [item("feat", f"Feat {n}", overrides={"fortification": 25})],
    "containers": lambda n: [item("container", "Bag", items={"a": item("loot", "Rope")})],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_items_take_four_times_the_work(shape):
    """Or less, as some of the work is the same at any size."""
    small, large = (
        calls(pf1(*(each for n in range(count) for each in SHAPES[shape](n))))
        for count in (100, 400)
    )
    assert large < 4.2 * small


def test_the_slow_formula():
    """Its references all give 0, and it takes no more than three times the knight's calls."""
    slow = json.loads((ROOT / "tests/cases/faults/slow-formula.json").read_bytes())
    plain = slow | {"items": slow["items"][:-1]}
    assert gambeson.derive(slow).values == gambeson.derive(plain).values
    assert calls(slow) < 3 * calls(plain)


LONG = "+".join(["1"] * 1000)
TOO_MUCH = {
    "items": pf1(*[{"type": "spell"}] * 20_001),
    "ose items": ose() | {"items": [{"type": "item"}] * 20_001},
    "changes": pf1(item("feat", "Many", *[change("ac", 1)] * 20_001)),
    "formulas": pf1(*(buff("Long", "ac", f"{n}{LONG[3:]}") for n in range(101))),
    "contents": pf1(item("container", "Bag", items=[{"type": "loot"}] * 20_001)),
    "typed text": pf1(dr={"custom": "5/magic; " * 23_000}),
    "references": pf1(
        *[item("feat", "Template", subType="template", crOffset="1")] * 400,
        *[buff("Reader", "ac", "@details.cr.total")] * 400,
    ),
}


@pytest.mark.parametrize("shape", TOO_MUCH)
def test_an_actor_past_the_budget_is_refused(cli, tmp_path, shape):
    """The message names the limit, and the rest of the batch is done."""
    assert_past_the_budget(cli, tmp_path, "show", TOO_MUCH[shape])


def test_a_long_name_is_not_repeated_whole():
    """It would be in each of a thousand lines."""
    actor = pf1(item("feat", "x" * 1_000_000, *[change("ac", 1)] * 1000))
    [defense, *_] = gambeson.derive(actor).breakdown
    assert (defense.value, max(len(line.label) for line in defense.lines)) == (1010, 1000)
