"""The module's files, without a daemon."""

import json
import re
import subprocess
from importlib.metadata import version

from tests.browser.standin.server import MODULE


def test_the_manifest_fits_the_folder():
    """The manifest has a valid id, the daemon's version, and names only files that exist."""
    manifest = json.loads((MODULE / "module.json").read_text(encoding="utf-8"))
    assert (manifest["id"], manifest["version"]) == ("gambeson", version("gambeson"))
    languages = [language["path"] for language in manifest["languages"]]
    for path in manifest["esmodules"] + manifest["styles"] + languages:
        assert (MODULE / path).is_file()


def test_the_manifest_says_what_it_runs_on():
    """Foundry calls a module's fit unknown without `verified`, and older pf1 cards differ."""
    manifest = json.loads((MODULE / "module.json").read_text(encoding="utf-8"))
    assert manifest["compatibility"] == {"minimum": "12", "verified": "13"}
    systems = {each["id"]: each for each in manifest["relationships"]["systems"]}
    assert systems["pf1"]["compatibility"] == {"minimum": "11.9"}


def test_every_string_exists():
    """Each key that the scripts spell out, and each connection state, is in the language file."""
    strings = json.loads((MODULE / "lang/en.json").read_text(encoding="utf-8"))["GAMBESON"]
    code = "".join(path.read_text(encoding="utf-8") for path in MODULE.glob("scripts/**/*.js"))
    keys = re.findall(r'localize\("([\w.]+)"', code)
    assert len(keys) > 20
    for key in keys:
        text = strings
        for name in key.split("."):
            text = text[name]
        assert isinstance(text, str)
    assert all(state.keys() == {"Name", "Hint"} for state in strings["State"].values())


def test_only_prose_is_dropped():
    """Prose goes at every depth, while a user's own keys of the same name stay."""
    kept = {"flags": {"dictionary": {"notes": 2}}, "weight": {"value": 3}}
    prose = {"description": {"value": "Long."}}

    def actor(text):
        item = {"system": {**kept, **text, "actions": [{"name": "Swing", **text}]}}
        bag = {"system": {"items": {"a": item}}, "effects": [{"statuses": ["blind"], **text}]}
        return {"system": {"details": {"cr": 1, **text}}, "items": [item, bag, "id"], **kept}

    script = f"""
        import {{ withoutProse }} from "{(MODULE / "scripts/actors/payload.js").as_uri()}";
        console.log(withoutProse({json.dumps(actor(prose))}));
    """
    output = subprocess.check_output(["node", "--input-type=module"], input=script, text=True)
    assert json.loads(output) == actor({})
