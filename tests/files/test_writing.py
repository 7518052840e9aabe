"""`derive` changes our flag alone, and never leaves half a file."""

import codecs
import json
import os
import random
import shutil
import subprocess
import sys
import time

import pytest
import yaml
from pydantic import TypeAdapter

from gambeson import Derived
from gambeson.config.settings import Settings
from gambeson.files.discovery import discover
from gambeson.files.processing import Instructions, process
from tests.support.actors import buff, case, pf1, save, stored_flag
from tests.support.commands import COMMAND
from tests.support.daemon import environment
from tests.support.packs import snapshot

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes and limits")


def derive_file(path, variant=None, present=None):
    [source] = discover([path])
    return list(process(source, Instructions(Settings(chosen=variant), "write", present)))


STYLES = {
    "export": lambda a: json.dumps(a, indent=2, ensure_ascii=False).encode(),
    "pack source": lambda a: json.dumps(a, indent=2, ensure_ascii=False).encode() + b"\n",
    "four spaces": lambda a: json.dumps(a, indent=4, ensure_ascii=False).encode(),
    "tabs and CRLF": lambda a: (
        json.dumps(a, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode()
    ),
    "minified": lambda a: json.dumps(a, separators=(",", ":"), ensure_ascii=False).encode(),
    "one line": lambda a: json.dumps(a, ensure_ascii=False).encode(),
    "byte order mark": lambda a: json.dumps(a, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "UTF-16": lambda a: json.dumps(a, indent=2, ensure_ascii=False).encode("utf-16"),
    "UTF-16 BE": lambda a: (
        codecs.BOM_UTF16_BE + json.dumps(a, ensure_ascii=False).encode("utf-16-be")
    ),
}
FLAGS = [
    {},
    {"flags": None},
    {"flags": {}},
    {"flags": {"other": {"gambeson": 1, 'a"}': "flags"}}},
    {"flags": {"gambeson": {"overrides": {"proficient": True}}, "z": {}}},
    {"flags": {"gambeson": {"derived": {"format": 1, "old": [1]}, "overrides": None}}},
]


@pytest.mark.parametrize("flags", FLAGS, ids=str)
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("in_array", [False, True])
def test_json_keeps_its_style(tmp_path, style, flags, in_array):
    """The file is byte for byte what its own writer would make of it with our flag added."""
    actor = {
        "name": "Рыцарь 騎士",
        **flags,
        **{k: v for k, v in case("knight").items() if k not in ("name", "flags")},
    }
    document = [{"type": "loot"}, actor, 3] if in_array else actor
    path = tmp_path / "騎士 (1).JSON"
    path.write_bytes(STYLES[style](document))
    assert "changed" in [result.status for result in derive_file(path)]

    written = json.loads(path.read_bytes())
    flag = (written[1] if in_array else written)["flags"]["gambeson"]["derived"]
    assert flag["values"]["dr_armor"] == 15
    actor["flags"] = dict(actor.get("flags") or {})
    actor["flags"]["gambeson"] = actor["flags"].get("gambeson", {}) | {"derived": flag}
    assert path.read_bytes() == STYLES[style](document)

    before = snapshot(tmp_path)
    assert "current" in [result.status for result in derive_file(path)]
    assert snapshot(tmp_path) == before


def test_numbers_and_escapes_are_not_rewritten(tmp_path):
    """What a parser and a writer would normalise stays as it was typed."""
    odd = (
        rb'{"x": [1.10, 1E2, 123456789012345678901234567890, "\u00e9\/"],'
        + json.dumps(case("monk")).encode()[1:]
    )
    (path := tmp_path / "monk.json").write_bytes(odd)
    derive_file(path)
    assert path.read_bytes().startswith(odd[: odd.index(b'"flags"')])


@pytest.mark.parametrize("in_array", [False, True])
def test_half_an_emoji_is_read_and_kept(tmp_path, in_array):
    """JavaScript writes such text, so Foundry does."""
    actor = pf1(buff("Cut \ud83d", "ac", 1)) | {"name": "\ude00 \\ud83d \U0001f600"}
    (path := tmp_path / "a.json").write_text(json.dumps([actor, actor] if in_array else actor))
    assert {result.status for result in derive_file(path)} == {"changed"}
    written = json.loads(path.read_bytes())
    assert (written[1] if in_array else written) | {"flags": {}} == actor


def test_a_repeated_key_is_refused(tmp_path):
    """We cannot know which of the two the user means to keep."""
    text = '{"name": "First", ' + json.dumps(case("monk"))[1:]
    (path := tmp_path / "monk.json").write_text(text)
    assert "same key twice" in derive_file(path)[0].message
    assert path.read_text() == text


YAML_HEAD = """# Héros, 騎士 \U0001f6e1
name: No  # not a boolean
type: npc
system:
  attributes: {naturalAC: 3}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "tail",
    [
        "",
        "sort: 1 # last",
        "notes: |\n  # text\n  more\n\n# end\n",
        "flags: {}\n# items\nitems: []\n",
        "flags:\nsort: 1\n",
        "flags: # keep\n  {}\n",
        "flags: # one\n  # two\n  null # three\nsort: 1\n",
        "flags: { # inside\n  }\n",
        "flags:\n  gambeson: # ours\n    derived: # old\n      format: 1\n",
        "flags: {other: 1, # flow\n  }\n",
        "flags: {gambeson: # key\n  { # value\n  }}\n",
        "flags: {gambeson: , a: 1}\n",
        "flags: {core: {a: 1}} # flow\n",
        "flags:\n    core: # theirs\n        a: >-\n            b\n# after\nsort: 1\n",
        "flags:\n  gambeson:\n    derived:\n      format: 1\n    # mine\n    overrides: {}\n",
        "a: &x [1]\nb: *x\n",
    ],
)
def test_yaml_keeps_its_comments(tmp_path, tail, newline):
    """Every comment and every other value stays, also when the flag is replaced."""
    text = (YAML_HEAD + tail).replace("\n", newline)
    (path := tmp_path / "actor.yml").write_bytes(text.encode())
    for variant in ("dodge-parry", "armor-as-dr"):
        assert [result.status for result in derive_file(path, variant)] == ["changed"]
    assert [result.status for result in derive_file(path)] == ["current"]

    edited = path.read_bytes().decode()
    assert edited.count("\n") == edited.count(newline)
    assert edited.endswith("\n") == text.endswith("\n")
    assert all(line[line.index("#") :] in edited for line in text.splitlines() if "#" in line)
    before, after = yaml.safe_load(text), yaml.safe_load(edited)
    derived = after["flags"]["gambeson"]["derived"]
    assert derived["values"]["dr_armor"] == 3
    assert "parry" not in edited
    before["flags"] = before.get("flags") or {}
    before["flags"]["gambeson"] = (before["flags"].get("gambeson") or {}) | {"derived": derived}
    assert after == before


def test_yaml_quotes_names_that_look_like_numbers(tmp_path):
    """In YAML 1.2, which Foundry's tools read, 1e3 is a number."""
    (path := tmp_path / "a.yml").write_text(json.dumps(pf1(buff("1e3", "ac", 1))))
    (block := tmp_path / "b.yml").write_text(
        yaml.safe_dump(pf1(buff("x", "ac", 1))).replace("name: x", "name: '1e3'")
    )
    assert [derive_file(each)[0].status for each in (path, block)] == ["changed", "changed"]
    assert "label: '1e3'" in block.read_text()


def test_yaml_with_a_shared_flags_anchor_is_left_alone(tmp_path):
    """Our flag would appear in the other place too."""
    text = YAML_HEAD + "flags: &shared\n  a: 1\nprototypeToken:\n  flags: *shared\n"
    (path := tmp_path / "actor.yaml").write_text(text, encoding="utf-8")
    assert derive_file(path)[0].status == "failed"
    assert path.read_text(encoding="utf-8") == text


def test_the_flag_holds_no_users_text_in_a_key(tmp_path):
    """No key has a dot or an operator prefix, whatever the names."""

    def keys(value):
        children = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
        return [
            *(value if isinstance(value, dict) else ()),
            *(k for c in children for k in keys(c)),
        ]

    path = save(
        tmp_path / "a.json",
        pf1(buff("-=a.b", "ac", 1, "==x.y"), dr="5/a.b", eres="-=c.d 5; Fire 5"),
    )
    for variant in ("armor-as-dr", "dodge-parry", "components", "standard"):
        derive_file(path, variant)
        assert all(key.isidentifier() for key in keys(stored_flag(path)))


@pytest.mark.parametrize("variant", ["armor-as-dr", "dodge-parry", "components", "standard"])
@pytest.mark.parametrize("name", ["porter", "werewolf", "lucky-halfling", "ose-plate"])
def test_a_written_flag_fits_its_model_and_is_current(tmp_path, name, variant):
    """Values that are null, and so left out, included."""
    path = save(tmp_path / "a.json", case(name))
    assert [derive_file(path, variant)[0].status for _ in range(2)] == ["changed", "current"]
    assert TypeAdapter(Derived).validate_python(stored_flag(path)).format == 1


def test_a_live_flag_is_compared_without_seen(tmp_path):
    """An export with Foundry's totals and nulled keys in its flag is current."""
    path = save(tmp_path / "monk.json", case("monk"))
    derive_file(path)
    actor = json.loads(path.read_bytes())
    flag = actor["flags"]["gambeson"]["derived"]
    flag["seen"], flag["values"]["parry"], flag["breakdown"][0]["note"] = {"ac": 23}, None, None
    assert derive_file(save(path, actor))[0].status == "current"


def test_a_newer_format_is_left_alone(tmp_path):
    """The message says what to do."""
    path = save(tmp_path / "a.json", pf1() | {"flags": {"gambeson": {"derived": {"format": 2}}}})
    assert "newer Gambeson" in derive_file(path)[0].message
    assert stored_flag(path) == {"format": 2}


def test_a_file_changed_after_reading_is_read_again(tmp_path):
    """The other writer's edit survives, and gets the flag that fits it."""
    path = save(tmp_path / "a.json", pf1(natural=1))
    edits = [pf1(natural=7)]
    derive_file(path, present=lambda _: edits and save(path, edits.pop()))
    assert json.loads(path.read_bytes())["system"]["attributes"]["naturalAC"] == 7
    assert stored_flag(path)["values"]["dr_armor"] == 7
    assert list(tmp_path.iterdir()) == [path]


@posix
def test_mode_and_symlink(tmp_path):
    """The link stays a link, and its target keeps its mode."""
    target = save(tmp_path / "real" / "monk.json", case("monk"))
    target.chmod(0o640)
    (link := tmp_path / "link.json").symlink_to(target)
    derive_file(link)
    assert link.is_symlink()
    assert stored_flag(target)
    assert target.stat().st_mode & 0o777 == 0o640


@posix
def test_a_full_disk_leaves_the_old_file(tmp_path):
    """A limit on file size stands in for the full disk."""
    import resource

    path = save(tmp_path / "actors" / "knight.json", case("knight"))
    before = snapshot(path.parent)
    done = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], "derive", path],
        env=environment(tmp_path),
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (done.returncode, b"File too large" in done.stderr) == (2, True)
    assert snapshot(path.parent) == before


def test_a_kill_at_any_moment_leaves_whole_files(tmp_path, cli):
    """Each file is the old one or the new one, and a later run finishes the job."""
    actor = case("knight") | {"padding": "x" * 200_000}
    old = save(tmp_path / "one.json", actor).read_bytes()
    cli("derive", "one.json")
    new = (tmp_path / "one.json").read_bytes()
    moments, interrupted = random.Random(7), 0
    for _ in range(6):
        shutil.rmtree(tmp_path / "batch", ignore_errors=True)
        paths = [save(tmp_path / "batch" / f"{n:03}.json", actor) for n in range(150)]
        trigger = paths[moments.randrange(60)]
        batch = subprocess.Popen(
            [*COMMAND, "derive", "batch"], cwd=tmp_path, env=environment(tmp_path)
        )
        while trigger.stat().st_size == len(old) and batch.poll() is None:
            time.sleep(0.001)
        time.sleep(moments.random() / 200)
        batch.kill()
        batch.wait()
        contents = {path.read_bytes() for path in paths}
        assert contents <= {old, new}
        interrupted += contents == {old, new}
    assert interrupted
    assert cli("derive", "batch").code == 0
    assert {path.read_bytes() for path in paths} == {new}
