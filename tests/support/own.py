"""Configs with one variant of the table's own."""

from gambeson import Config, OwnAttack, OwnVariant


def own(extends="standard", attack=None, **values):
    return Config(
        variant="own",
        variants={"own": OwnVariant(extends, values=values, attack=OwnAttack(**attack or {}))},
    )


# Half of armor as DR, as a table would type it under a name that no ready rule has.
HALF_ARMOR = """\
variant = "our-armor"

[variants.our-armor]
title = "Our armor rule"
extends = "standard"

[variants.our-armor.values]
dr = "floor(armor_base / 2) + floor(natural / 5)"
ac = "base.ac - dr"
flat_footed = "base.flat_footed - dr"

[variants.our-armor.labels]
dr = "Armor DR"

[variants.our-armor.attack]
reduction = "dr"
"""
