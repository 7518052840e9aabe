"""The arguments and options that several commands share."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, get_args

import click

from gambeson.cli.terminal import print_message
from gambeson.config.loading import load_settings
from gambeson.config.settings import Settings
from gambeson.model.terms import SystemName
from gambeson.variants import VARIANTS
from gambeson.variants.ready import READY

Loader = Callable[[], Settings]

# A path that is missing or unreadable is one failure in a batch, not a usage error.
PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
PORT = click.IntRange(1, 65535)

paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
variant = click.option(
    "--variant",
    metavar="NAME",
    envvar="GAMBESON_VARIANT",
    help=f"The rules, wherever they fit: {', '.join([*VARIANTS, *READY])}, or your own.",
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
plain = click.option(
    "--plain", is_flag=True, help="Leave out tactics, such as Power Attack and sneak attack."
)
include = click.option(
    "--include",
    multiple=True,
    metavar="NAME",
    help="A ready house rule to compare as well, such as half-armor. Repeatable.",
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
        expanded, option = [], ""
        for previous, argument in zip(["", *args], args, strict=False):
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option == "--against" and previous != "--against":
                expanded.append("--against")
            expanded.append(argument)
        return super().parse_args(ctx, expanded)


def sides(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that choose the two sides of an encounter."""
    pick = partial(click.option, multiple=True, metavar="NAME")
    other_side = "The other side. Write x4 after a file for four of it."
    for option in (
        pick("--against-actor", help="An opponent, such as 'Goblin' or 'Goblin x4'. Repeatable."),
        click.option("--against", type=PATH, multiple=True, metavar="PATH...", help=other_side),
        pick("--actor", help="A member of the party, by name or id. Repeatable."),
    ):
        command = option(command)
    return command


def settings_from(
    config: Path | None, variant: str | None, scope: str | None, system: SystemName | None
) -> Settings:
    settings = replace(load_settings(config, {"scope": scope} if scope else None), system=system)
    if not variant:
        return settings
    chosen_by = "GAMBESON_VARIANT" if os.environ.get("GAMBESON_VARIANT") == variant else "--variant"
    return replace(settings, chosen=settings.variant(variant).name, chosen_by=chosen_by)


def rules_loader(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --variant, --scope, --config and --system. The command gets a `Loader` as `load`."""

    @variant
    @scope
    @config
    @system
    @wraps(command)
    def with_loader(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in ("config", "variant", "scope", "system")}
        command(load=partial(settings_from, **given), **arguments)

    return with_loader


def rules(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `rules_loader`, and gives the command the loaded `settings`."""

    @wraps(command)
    def with_settings(load: Loader, **arguments: Any) -> None:
        command(settings=load_and_announce(load), **arguments)

    return rules_loader(with_settings)


def load_and_announce(load: Loader) -> Settings:
    settings = load()
    if settings.source:
        print_message(f"Using {settings.source}")
    return settings
