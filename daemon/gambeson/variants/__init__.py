"""The rule sets. Each is a pure function from a `Creature` to its defenses."""

from gambeson.variants.armor_as_dr import ArmorAsDR
from gambeson.variants.ascending_ac import AscendingAC
from gambeson.variants.base import Variant
from gambeson.variants.components import Components
from gambeson.variants.dodge_parry import DodgeParry
from gambeson.variants.standard import Standard

VARIANTS: dict[str, type[Variant]] = {
    variant.name: variant for variant in (Standard, ArmorAsDR, DodgeParry, Components, AscendingAC)
}


def fits(name: str, family: str) -> bool:
    return family in VARIANTS[name].families


def misfit(name: str) -> str:
    """Why a variant cannot be used for some actor."""
    return f"{name} is for {' and '.join(VARIANTS[name].families)} systems"
