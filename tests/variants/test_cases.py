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
    "row",
    rows("attacks.jsonl") + rows("damage.jsonl") + rows("energy-and-force.jsonl"),
    ids=lambda r: f"{r['target']} {r['args']}",
)
def test_attacks(row, cli):
    """Every listed result is met, through the command."""
    args = [CASES.parent / a if a.startswith("actors/") else a for a in shlex.split(row["args"])]
    target = CASES / f"{row['target']}.json"
    [result] = cli("attack", target, "--variant", row["variant"], "--json", *args).rows
    assert {key: result[key] for key in row["result"]} == row["result"]


@pytest.mark.parametrize(
    "row", rows("house-rules.jsonl") + rows("house-rules-hit.jsonl"), ids=lambda r: r["config"][:60]
)
def test_house_rules(row, cli, tmp_path):
    """Every listed value or result is met, with the row's config."""
    (tmp_path / "config.toml").write_text(row["config"])
    command = ["attack", *shlex.split(row["args"])] if "args" in row else ["show"]
    actor = CASES / f"{row.get('target') or row['actor']}.json"
    [result] = cli(*command, actor, "--variant", row["variant"], "--json").rows
    found, expected = (
        (result, row["result"]) if "args" in row else (result["values"], row["values"])
    )
    assert {key: found[key] for key in expected} == expected
