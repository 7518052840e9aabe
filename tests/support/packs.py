"""Builds and unpacks LevelDB packs with Foundry's official command line."""

import hashlib
import json
import shutil
import subprocess

import pytest

from tests.support.actors import ROOT

CLI = ROOT / "node_modules" / "@foundryvtt" / "foundryvtt-cli" / "index.mjs"


def _node(function, *arguments):
    if not CLI.exists():
        pytest.fail("the official Foundry CLI is not installed; run scripts/test.py")
    call = f"{function}(...{json.dumps(arguments, default=str)})"
    script = f"import * as fvtt from {json.dumps(CLI.as_uri())}; await fvtt.{call};"
    subprocess.run([shutil.which("node"), "--input-type=module", "-e", script], check=True)


def pack(sources, target, *, yaml=False):
    _node("compilePack", sources, target, {"yaml": yaml})
    return target


def unpack(database, target):
    _node("extractPack", database, target)
    return {doc["_id"]: doc for doc in (json.loads(p.read_bytes()) for p in target.iterdir())}


def keyed(actor, actor_id):
    """The actor as a pack source: every document has its id and its key."""

    def children(parent, field, collection, path):
        for index, child in enumerate(parent.get(field) or ()):
            child["_id"] = f"child{index:011}"
            child["_key"] = f"!{collection}.{field}!{path}.{child['_id']}"
            if field == "items":
                children(child, "effects", "actors.items", f"{path}.{child['_id']}")

    children(actor, "items", "actors", actor_id)
    children(actor, "effects", "actors", actor_id)
    return actor | {"_id": actor_id, "_key": f"!actors!{actor_id}"}


def snapshot(folder):
    """Every file's content and time, to show that nothing was touched."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {p: (hashlib.sha256(_content(p)).digest(), p.stat().st_mtime_ns) for p in files}


def _content(path):
    """On Windows the empty LOCK file of an open database cannot be opened."""
    return path.read_bytes() if path.stat().st_size else b""
