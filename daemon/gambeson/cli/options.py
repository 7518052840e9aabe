"""The arguments that several commands share."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from gambeson.cli.terminal import tell
from gambeson.config.loading import load_settings
from gambeson.config.settings import Settings
from gambeson.model.terms import SystemName
from gambeson.variants import VARIANTS

# A path that is missing or unreadable is one failure in a batch, not a usage error.
PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
PORT = click.IntRange(1, 65535)

paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
variant = click.option(
    "--variant",
    metavar="NAME",
    envvar="GAMBESON_VARIANT",
    help=f"The rules, for every actor that they fit: {', '.join(VARIANTS)}, or your own.",
)
scope = click.option(
    "--scope",
    type=click.Choice(["all", "pcs"], case_sensitive=False),
    help="With pcs, every NPC stays on the standard rules.",
)
config = click.option(
    "--config", type=PATH, envvar="GAMBESON_CONFIG", metavar="FILE", help="A config.toml to use."
)
system = click.option(
    "--system",
    type=click.Choice(get_args(SystemName), case_sensitive=False),
    help="The game system of actors that do not say.",
)
against = click.option(
    "--against", type=PATH, multiple=True, metavar="PATH...", help="The other side of an encounter."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object per line.")
actor = click.option("--actor", metavar="NAME", help="Which actor: a name, or an id.")
out_folder = click.option(
    "--out", type=FOLDER, metavar="DIR", help="Write copies here, not in place."
)
data_path = click.option(
    "--data-path", type=PATH, metavar="DIR", help="Foundry's user data folder, if it is not found."
)


class TakesAgainst(click.Command):
    """Gives `--against` all the paths that follow it, as a shell's `*.json` leaves them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, option = [], ""
        for before, argument in zip(["", *args], args, strict=False):
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option == "--against" and before != "--against":
                spread.append("--against")
            spread.append(argument)
        return super().parse_args(ctx, spread)


def settings_from(
    config: Path | None, variant: str | None, scope: str | None, system: SystemName | None
) -> Settings:
    settings = load_settings(config, {"scope": scope} if scope else None)
    if not variant:
        return replace(settings, system=system)
    by = "GAMBESON_VARIANT" if os.environ.get("GAMBESON_VARIANT") == variant else "--variant"
    return replace(settings, system=system, chosen=settings.variant(variant).name, chosen_by=by)


def rules(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --variant, --scope, --config and --system, which reach the command as `settings`."""

    @variant
    @scope
    @config
    @system
    @wraps(command)
    def with_settings(
        variant: str | None,
        scope: str | None,
        config: Path | None,
        system: SystemName | None,
        **rest: Any,
    ) -> None:
        settings = settings_from(config, variant, scope, system)
        if settings.source:
            tell(f"Using {settings.source}")
        command(settings=settings, **rest)

    return with_settings
