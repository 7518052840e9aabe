"""Configs with one variant of the table's own."""

from gambeson import Config, OwnAttack, OwnVariant


def own(extends="standard", attack=None, **values):
    return Config(
        variant="own",
        variants={"own": OwnVariant(extends, values=values, attack=OwnAttack(**attack or {}))},
    )
