"""Actors for tests: the worked cases, the examples, and builders for small ones."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases" / "actors"
EXAMPLES = ROOT / "examples"


def case(name):
    return json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))


def rows(name):
    return [json.loads(line) for line in (CASES.parent / name).read_text().splitlines()]


def save(path, actor):
    """As Foundry's Export Data writes it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(actor, indent=2, ensure_ascii=False).encode())
    return path


def stored_flag(path):
    return json.loads(path.read_bytes()).get("flags", {}).get("gambeson", {}).get("derived")


def pf1(*items, kind="npc", version="11.11", conditions=(), overrides=None, **fields):
    """Keywords are ability scores, `natural`, `attributes`, `currency`, or keys of `traits`."""
    names = [name for name in ("str", "dex", "con", "int", "wis", "cha") if name in fields]
    scores = {name: fields.pop(name) for name in names}
    system = {
        "abilities": {k: v if isinstance(v, dict) else {"value": v} for k, v in scores.items()},
        "attributes": {"naturalAC": fields.pop("natural", 0), **fields.pop("attributes", {})},
        "currency": fields.pop("currency", {}),
        "traits": fields,
    }
    return {
        "name": "Subject",
        "type": kind,
        "system": system,
        "items": list(items),
        "effects": [{"statuses": [condition]} for condition in conditions],
        "flags": {"gambeson": {"overrides": overrides}} if overrides else {},
        "_stats": {"systemId": "pf1", "systemVersion": version},
    }


def item(kind, name, *changes, overrides=None, **system):
    flags = {"gambeson": {"overrides": overrides}} if overrides else {}
    return {
        "name": name,
        "type": kind,
        "system": {"changes": list(changes), **system},
        "flags": flags,
    }


def change(target, formula, kind="untyped", **more):
    return {"target": target, "formula": str(formula), "type": kind, **more}


def buff(name, target, formula, kind="untyped", **more):
    return item("buff", name, change(target, formula, kind, **more), active=True, subType="spell")


def levels(level, bab="high", name="Fighter", **system):
    return item("class", name, level=level, bab=bab, **system)


def suit(name, value, enh=0, dex=None, acp=0, material="", **system):
    armor = {"value": value, "enh": enh, "dex": dex, "acp": acp}
    armor["material"] = {"normal": {"value": material}}
    return item("equipment", name, **{"subType": "armor", "armor": armor, **system})


def shield(name, value, enh=0, **system):
    return suit(
        name, value, enh, **{"subType": "shield", "equipmentSubtype": "heavyShield", **system}
    )


def ose(*armor, kind="character", dex=10, ac=0, aac=0, mod=0, thac0=19, overrides=None):
    """Each piece of armor is (name, type, descending, ascending)."""
    return {
        "name": "Subject",
        "type": kind,
        "system": {
            "scores": {"dex": {"value": dex}},
            "ac": {"value": ac, "mod": mod},
            "aac": {"value": aac, "mod": mod},
            "thac0": {"value": thac0},
        },
        "items": [
            item("armor", name, type=slot, equipped=True, ac={"value": down}, aac={"value": up})
            for name, slot, down, up in armor
        ],
        "flags": {"gambeson": {"overrides": overrides}} if overrides else {},
    }
