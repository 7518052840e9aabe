"""`derive --remove` takes our results out, and gives each file its bytes back."""

import json
import shutil
import stat

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gambeson.files import removal
from gambeson.files.discovery import discover
from tests.files.test_writing import STYLES, YAML_HEAD, derive_file
from tests.support.actors import CASES, case, pf1, save, stored_flag
from tests.support.packs import snapshot

RESULT = {"format": 1, "variant": "standard", "seen": {"ac": 10}, "was": None}
OVERRIDES = {"overrides": {"fortification": 25}}
FLAGS = [
    {},
    {"flags": None},
    {"flags": {}},
    {"flags": {"other": {"gambeson": {"derived": {"format": 1}}}}},
    {"flags": {"gambeson": None}},
    {"flags": {"gambeson": {}, "z": 1}},
    {"flags": {"gambeson": OVERRIDES}},
    {"flags": {"gambeson": {"derived": None}}},
    {"flags": {"a": 1, "gambeson": {"derived": {}, **OVERRIDES}}},
]


def bare():
    return {key: value for key, value in pf1().items() if key != "flags"}


def ours(**beside):
    return {"flags": {"gambeson": {"derived": RESULT, **beside}}}


def remove(path):
    [source] = discover([path])
    return [result.status for result in removal.remove_from(source)]


def assert_round_trip(path, original):
    path.write_bytes(original)
    for variant in ("dodge-parry", "armor-as-dr"):
        assert "changed" in [result.status for result in derive_file(path, variant)]
    assert "changed" not in [result.status for result in derive_file(path)]
    assert set(remove(path)) == {"changed"}
    assert path.read_bytes() == original


@pytest.mark.parametrize("style", STYLES)
def test_json_gets_its_bytes_back(tmp_path, style):
    """Whatever stood where the flag went, alone or in an array, and after a second derive."""
    actors = [flags | bare() | {"name": "騎士"} for flags in FLAGS]
    for document in [*actors, [3, *actors, {"type": "loot"}]]:
        assert_round_trip(tmp_path / "a.json", STYLES[style](document))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "tail",
    [
        "",
        "sort: 1 # last",
        "notes: |\n  # text\n  more\n\n# end\n",
        "notes: |+\n  kept\n\n\n",
        "flags: {}\n# items\nitems: []\n",
        "flags:   { }  \n",
        "flags:\nsort: 1\n",
        "'flags': ~",
        "flags: # secret\n  {}\n",
        "flags: # secret\n  # two\n  null # three\nsort: 1\n",
        "flags: { # secret\n  }\n",
        "flags:\n  gambeson: # secret\n    derived: null # gone\n",
        "flags:\n  gambeson:\n    derived: # secret\n    overrides: {}\n",
        "flags:\n  gambeson: {} # secret\n  z: 1\n",
        "flags: {other: 1, # secret\n  }\n",
        "flags: {gambeson: # secret\n  { # value\n  }}\n",
        "flags: {gambeson: , a: 1}\n",
        "flags: {gambeson: {overrides: {fortification: 25}}}\n",
        "flags:\n    core: # secret\n        a: >-\n            b\n# after\nsort: 1\n",
        "a: &x {}\nflags: *x\n",
        "<<: {flags: {}}\n",
    ],
)
def test_yaml_gets_its_bytes_back(tmp_path, tail, newline):
    """With every comment in its place, though none is copied into the flag."""
    path, text = tmp_path / "a.yml", (YAML_HEAD + tail).replace("\n", newline)
    for encoding in ("utf-8-sig", "utf-16", "utf-8"):
        assert_round_trip(path, text.encode(encoding))
    derive_file(path)
    assert "secret" not in str(yaml.safe_load(path.read_bytes()))


GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", "  \n   "])


def loose_json(draw, value):
    if not isinstance(value, dict):
        return json.dumps(value)
    members = [
        f'{draw(GAPS)}"{key}"{draw(GAPS)}:{draw(GAPS)}{loose_json(draw, value[key])}'
        for key in draw(st.permutations(list(value)))
    ]
    return "{" + f"{draw(GAPS)},".join(members) + draw(GAPS) + "}"


@given(st.data(), st.sampled_from(FLAGS), st.sampled_from(["json", "yaml"]))
def test_any_layout_comes_back(tmp_path, data, flags, form):
    """Keys in any order, with any white space, in blocks or in braces."""
    actor, draw = bare() | flags, data.draw
    if form == "json":
        text = loose_json(draw, actor) + draw(GAPS)
    else:
        text = yaml.safe_dump(
            dict(draw(st.permutations(list(actor.items())))),
            sort_keys=False,
            default_flow_style=draw(st.sampled_from([True, False, None])),
            indent=draw(st.integers(2, 5)),
            width=draw(st.integers(10, 100)),
            line_break=draw(st.sampled_from(["\n", "\r\n"])),
            explicit_end=draw(st.booleans()),
        )
    assert_round_trip(tmp_path / f"a.{form}", text.encode())


def test_the_corpus_gets_its_bytes_back(cli, corpus, tmp_path):
    """Every file of it, and its databases are not changed at all."""
    copy = shutil.copytree(corpus, tmp_path / "copy", copy_function=shutil.copyfile)

    def contents(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    assert "287 changed" in cli("derive", "copy").err
    assert "287 removed" in cli("derive", "--remove", "copy").err
    assert contents(copy) == contents(corpus)


def test_files_of_an_earlier_release_come_out_clean(cli, tmp_path):
    """Their overrides stay, and a second run touches nothing."""
    released = CASES.parent / "released"
    shutil.copytree(released, tmp_path, dirs_exist_ok=True)
    assert "3 removed, 0 had none" in cli("derive", "--remove", ".").err
    for name in ("knight.json", "werewolf.json"):
        expected = json.loads((released / name).read_bytes())
        del expected["flags"]["gambeson"]["derived"]
        assert json.loads((tmp_path / name).read_bytes()) == expected
    assert json.loads((tmp_path / "ose-plate.json").read_bytes()) == case("ose-plate")
    before = snapshot(tmp_path)
    again = cli("derive", "--remove", ".")
    assert (again.code, "0 removed, 3 had none" in again.err) == (0, True)
    assert snapshot(tmp_path) == before


WRITERS = {
    "a.json": lambda data: json.dumps(data, indent=2),
    "block.yml": lambda data: yaml.safe_dump(json.loads(json.dumps(data))),
    "flow.yml": json.dumps,
}


@pytest.mark.parametrize("name", WRITERS)
def test_results_written_in_foundry(tmp_path, name):
    """An Adventure's actors and its scenes' tokens lose them, and nothing else."""

    def adventure(alone, with_overrides, with_other):
        tokens = [{"delta": None}, {"delta": alone}, {"delta": with_overrides}]
        return {"actors": [bare() | with_other], "scenes": [{"tokens": tokens}]}

    other = {"flags": ours()["flags"] | {"pf1": {}}}
    path, write = tmp_path / name, WRITERS[name]
    path.write_bytes(write(adventure(ours(), ours(**OVERRIDES), other)).encode())
    assert remove(path) == ["changed"] * 3
    clean = ({"flags": flags} for flags in ({}, {"gambeson": OVERRIDES}, {"pf1": {}}))
    assert path.read_bytes() == write(adventure(*clean)).encode()


def test_edits_made_in_between_stay(tmp_path):
    """A `flags` that we made is no longer ours alone once another module has used it."""
    derive_file(path := save(tmp_path / "a.json", bare()))
    actor = json.loads(path.read_bytes())
    actor["flags"]["other"] = 1
    remove(save(path, actor))
    assert json.loads(path.read_bytes()) == bare() | {"flags": {"other": 1}}


def test_comments_added_in_between_stay(tmp_path):
    """Those beside the keys that go are the user's."""
    tail = "flags:\n  a: 1\n  gambeson: # mine\n    derived: # too\n      format: 1\n"
    (path := tmp_path / "a.yml").write_bytes((YAML_HEAD + tail).encode())
    remove(path)
    assert path.read_bytes().decode() == YAML_HEAD + "flags:\n  a: 1\n  # mine\n  # too\n"


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("was", [{"flags": '{}, "x": 1'}, {"flags": ": {}\nx: 1"}, "flags", [1]])
def test_a_spoilt_note_adds_nothing(tmp_path, name, was):
    """Only an empty value is ever put back."""
    actor = bare() | {"flags": {"gambeson": {"derived": RESULT | {"was": was}}}}
    (path := tmp_path / name).write_bytes(WRITERS[name](actor).encode())
    assert remove(path) == ["changed"]
    assert yaml.safe_load(path.read_bytes()) == bare() | {"flags": {}}


def test_it_needs_no_rules(cli, tmp_path):
    """Neither a broken config nor an actor that cannot be read stands in the way."""
    (tmp_path / "config.toml").write_bytes(b"variant = [")
    path = save(tmp_path / "a.json", bare() | {"items": 7} | ours(overrides="nonsense"))
    assert cli("derive", "a.json").code == 2
    assert cli("derive", "--remove", "a.json", GAMBESON_VARIANT="gone").code == 0
    assert json.loads(path.read_bytes())["flags"] == {"gambeson": {"overrides": "nonsense"}}


def test_it_works_in_place_whatever_out_says(cli, tmp_path):
    """`--out` is refused, and copies under a configured `out` are cleared like any file."""
    (tmp_path / "config.toml").write_bytes(b'out = "copies"')
    source = save(tmp_path / "a.json", pf1())
    cli("derive", "a.json")
    refused = cli("derive", "--remove", "a.json", "--out", "copies")
    assert (refused.code, "takes no --out" in refused.err) == (2, True)
    assert stored_flag(tmp_path / "copies" / "a.json")
    assert "1 removed, 1 had none" in cli("derive", "--remove", ".").err
    assert (tmp_path / "copies" / "a.json").read_bytes() == source.read_bytes()


def test_what_must_stay_is_named(cli, tmp_path):
    """Each file is left as it is, with its reason, and the exit code is 2."""
    newer = bare() | {"flags": {"gambeson": {"derived": {"format": 2}}}}
    save(tmp_path / "newer.json", newer)
    save(tmp_path / "locked.json", bare() | ours()).chmod(stat.S_IREAD)
    text = json.dumps(bare() | ours()).encode()
    (tmp_path / "actors.db").write_bytes(text + b"\n")
    (tmp_path / "half.json").write_bytes(text[:-3])
    (tmp_path / "twice.json").write_bytes(b'{"name": "x", ' + text[1:])
    (tmp_path / "tied.yml").write_bytes(
        b"a: &x {gambeson: {derived: {format: 1}}, b: 1}\nflags: *x"
    )
    before = snapshot(tmp_path)
    done = cli("derive", "--remove", ".")
    for reason in (
        "newer Gambeson",
        "read-only",
        "Remove results",
        "cut off",
        "twice",
        "other data",
    ):
        assert reason in done.err
    assert (done.code, "6 failed" in done.err, snapshot(tmp_path)) == (2, True, before)

    both = save(tmp_path / "both.json", [newer, bare() | ours()])
    assert remove(both) == ["changed", "failed"]
    assert json.loads(both.read_bytes()) == [newer, bare() | {"flags": {}}]


def test_nothing_to_look_in_is_an_error(cli):
    """A mistyped path must not pass for a clean one."""
    assert [cli("derive", "--remove", path).code for path in (".", "missing.json")] == [2, 2]


def test_a_file_saved_meanwhile_is_read_again(tmp_path, monkeypatch):
    """The other program's edit survives."""
    path = save(tmp_path / "a.json", bare() | ours())
    edits = [bare() | ours() | {"name": "Renamed"}]
    monkeypatch.setattr(removal, "refuse_newer", lambda _: edits and save(path, edits.pop()))
    assert remove(path) == ["changed"]
    assert json.loads(path.read_bytes()) == bare() | {"name": "Renamed", "flags": {}}
