"""The worked examples of the rules."""

import shlex

import pytest

from gambeson import derive
from tests.support.actors import CASES, case, rows


@pytest.mark.parametrize(
    "row", rows("defenses.jsonl"), ids=lambda r: f"{r['actor']}-{r['variant']}"
)
def test_defenses(row):
    """Every listed value is met."""
    values = derive(case(row["actor"]), row["variant"]).values
    assert {key: values[key] for key in row["values"]} == row["values"]


@pytest.mark.parametrize(
    "row", rows("attacks.jsonl") + rows("damage.jsonl"), ids=lambda r: f"{r['target']} {r['args']}"
)
def test_attacks(row, cli):
    """Every listed result is met, through the command."""
    args = [CASES.parent / a if a.startswith("actors/") else a for a in shlex.split(row["args"])]
    target = CASES / f"{row['target']}.json"
    [result] = cli("attack", target, "--variant", row["variant"], "--json", *args).rows
    assert {key: result[key] for key in row["result"]} == row["result"]
