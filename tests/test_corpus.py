"""Real actors by other people, with the numbers that their authors printed."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from gambeson import derive
from tests.support.packs import pack, snapshot, unpack


def test_every_answer_is_met(cli, corpus):
    """Straight from the packs; other systems are skipped, and no file is touched."""
    before = snapshot(corpus)
    shown = cli("show", corpus, "--json")
    assert shown.code == 0
    assert snapshot(corpus) == before
    found = {
        (Path(r["path"]).relative_to(corpus).as_posix(), r["id"]): r["standard"] for r in shown.rows
    }
    assert not any(path.startswith("other/") for path, _ in found)
    answers = [json.loads(line) for line in (corpus / "answers.jsonl").read_text().splitlines()]
    assert len(answers) == 297
    for answer in answers:
        ours = found[answer["path"], answer["id"]]
        assert {key: ours[key] for key in answer["standard"]} == answer["standard"], answer["name"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("pf1/bestiary-0.78/hobgoblin.json", {"dr_armor": 4, "dr_bypass": "magic"}),
        ("pf1/bestiary-0.78/frost-giant.json", {"dr_armor": 15}),
        ("pf1/bestiary-0.78/blindheim.json", {"defense": 14, "dr_armor": 2}),
        ("ose/spiders/black-widow.json", {"ac": 14}),
    ],
)
def test_imported_monsters(corpus, path, expected):
    """They convert as their stat blocks would."""
    values = derive((corpus / path).read_bytes()).values
    assert {key: values[key] for key in expected} == expected


def test_explain_names_a_leftover_cap(cli, corpus):
    """A wondrous item with max Dex 0 is why this character has no Dex bonus."""
    [export] = (corpus / "pf1" / "exports").glob("*bujon*")
    assert "Maelstrom caps it at +0" in cli("explain", export).out


def test_derive_changes_our_flag_alone(cli, corpus, tmp_path):
    """In every JSON and YAML actor; a second run writes nothing, and pack sources still pack."""
    originals = [path for path in corpus.rglob("*") if path.suffix in (".json", ".yaml")]
    copies = [tmp_path / "copy" / path.relative_to(corpus) for path in originals]
    for original, copy in zip(originals, copies, strict=True):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    assert "287 changed, 0 current, 4 skipped, 0 failed" in cli("derive", "copy").err

    for original, copy in zip(originals, copies, strict=True):
        old, new = original.read_bytes(), copy.read_bytes()
        load = (
            json.loads if copy.suffix == ".json" else lambda text: yaml.load(text, yaml.CSafeLoader)
        )
        before, after = load(old), load(new)
        after.get("flags", {}).pop("gambeson", None)
        assert {"flags": {}} | after == {"flags": {}} | before
        # One stretch of text was put in, and nothing else differs.
        same = next(
            (n for n in range(0, len(old), 64) if old[n : n + 64] != new[n : n + 64]), len(old)
        )
        assert new.endswith(old[same + 64 :]) or old == new

    written = snapshot(tmp_path / "copy")
    assert "0 changed, 287 current" in cli("derive", "copy").err
    assert snapshot(tmp_path / "copy") == written

    for number, (folder, is_yaml) in enumerate(
        [("pf1/monsters-10.8", True), ("ose/spiders", False)]
    ):
        old, new = (
            unpack(
                pack(root / folder, tmp_path / f"{side}{number}", yaml=is_yaml),
                tmp_path / f"{side}{number}-out",
            )
            for side, root in (("old", corpus), ("new", tmp_path / "copy"))
        )
        assert sum(bool(doc["flags"].pop("gambeson", None)) for doc in new.values()) >= 3
        assert {k: {"flags": {}} | v for k, v in old.items()} == new


@pytest.mark.parametrize(
    ("name", "expected", "figures"),
    [
        ("kurobozu", {"defense": 20, "flat_footed": 16, "dr_armor": 0}, None),
        ("drow-noble", {"defense": 15, "dr_armor": 6}, None),
        ("aspidochelone", {"defense": -1, "dr_armor": 28}, "-1, but the import says 10"),
        ("ragewight", {}, "AC 42, but the stat block printed 18"),
    ],
)
def test_monsters_that_the_importer_muddled(corpus, name, expected, figures):
    """Each gets its stat block's numbers, and a warning where the stored figures disagree."""
    path = corpus.parent / "truth" / "imported" / f"{name}.json"
    if not path.is_file():
        pytest.skip("the imported monsters are absent from beside the corpus")
    derived = derive(path.read_bytes())
    assert {key: derived.values[key] for key in expected} == expected
    assert [figures in each for each in derived.warnings] == ([True] if figures else [])
