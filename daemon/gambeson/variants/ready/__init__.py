"""The house rules that come ready to play. Each is a file here, as a GM would type it."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from gambeson.rules.defenses import Variant
from gambeson.variants import VARIANTS
from gambeson.variants.own.definition import OwnAttack, OwnVariant

READY = (
    "half-armor", "dr-by-damage-type", "glancing-blows", "armor-die", "class-defense",
    "damage-conversion",
)  # fmt: skip


def text_of(name: str) -> str:
    return Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")


@cache
def definition_of(name: str) -> OwnVariant:
    table = tomllib.loads(text_of(name))["variants"][name]
    return OwnVariant(**table | {"attack": OwnAttack(**table.get("attack", {}))})


@cache
def ready_variants() -> Mapping[str, Variant]:
    from gambeson.variants.own.checking import with_own  # Lark is slow to import.

    variants = with_own(VARIANTS, {name: definition_of(name) for name in READY})
    return {name: variants[name] for name in READY}
