"""Characters whose numbers come from pf1's own code. Their licences keep them out of here."""

from dataclasses import asdict

import pytest

from gambeson import derive, foundry_totals
from tests.support.truth import truth_rows

ROWS = truth_rows("defenses.jsonl")
SIZES = ["fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"]


def name(row):
    return row["actor"]["name"]


@pytest.mark.parametrize("row", ROWS, ids=name)
def test_standard_defenses(row):
    """AC, touch, flat-footed AC and CMD are those that pf1 gives."""
    assert derive(row["actor"], "standard").standard == row["standard"]


@pytest.mark.parametrize("row", [row for row in ROWS if "prepared" in row], ids=name)
def test_prepared_totals(row):
    """Every total that a live world reports is the one that we expect of it."""
    prepared = row["prepared"]
    attributes = prepared["attributes"]
    expected = {
        "ac": attributes["ac"]["normal"]["total"],
        "touch": attributes["ac"]["touch"]["total"],
        "flat_footed": attributes["ac"]["flatFooted"]["total"],
        "cmd": attributes["cmd"]["total"],
        "cmd_flat_footed": attributes["cmd"]["flatFootedTotal"],
        "armor": prepared["ac"]["normal"]["total"],
        "shield": prepared["ac"]["shield"]["total"],
        "natural": prepared["ac"]["natural"]["total"],
        "base_attack_bonus": attributes["bab"]["total"],
        "hit_dice": attributes["hd"]["total"],
        "size": SIZES.index(prepared["traits"]["size"]),
        "max_dex": attributes["maxDexBonus"],
        "abilities": prepared["abilities"],
    }
    totals = asdict(foundry_totals(row["actor"]))
    assert {key: totals[key] for key in expected} == expected
