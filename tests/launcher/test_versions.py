"""A release has one number, and keeps the promises of its changelog."""

import json
import re
from dataclasses import fields

from gambeson import Attack, __version__
from tests.support.actors import ROOT


def test_the_package_the_module_and_the_changelog_agree():
    """The launcher updates by this number alone, so each release has a higher one."""
    manifest = json.loads((ROOT / "foundry-module" / "module.json").read_bytes())
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    releases = re.findall(r"^## (.+)", changelog, re.MULTILINE)
    assert __version__ == manifest["version"] == releases[0]
    numbers = [tuple(map(int, release.split("."))) for release in releases]
    assert numbers == sorted(set(numbers), reverse=True)


def test_the_arguments_of_an_attack_keep_their_places():
    """A new field goes at the end, because callers may pass these by position."""
    released = [
        "roll", "bonus", "threat", "multiplier", "damage", "critical_extra", "enhancement", "size",
        "traits", "base_attack_bonus", "critical_feats", "maneuver", "touch", "flat_footed",
        "defense_modifier", "half", "ignores_dr", "verdict", "confirmation_roll",
        "confirmation_bonus", "defense_roll", "fortification_roll", "save", "critical_dc_modifier",
    ]  # fmt: skip
    assert [field.name for field in fields(Attack)][: len(released)] == released
