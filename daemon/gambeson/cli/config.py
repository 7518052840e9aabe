"""config, and config edit."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import click

from gambeson.cli import options
from gambeson.cli.terminal import say, styled, tell
from gambeson.config.editing import commented_config, new_file
from gambeson.config.layers import origin
from gambeson.config.loading import load_settings
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.settings import Settings
from gambeson.config.toml_file import file_in_use, user_folder
from gambeson.escaping import printable
from gambeson.files.saving import save_own

_SHOWN_APART = ("worlds", "variants", "attacks")


@click.group(invoke_without_command=True)
@options.variant
@options.scope
@options.config
@click.pass_context
def config(
    context: click.Context, variant: str | None, scope: str | None, config: Path | None
) -> None:
    """Show each setting, and where it comes from."""
    context.obj = config
    if context.invoked_subcommand:
        return
    settings = options.settings_from(config, variant, scope, None)
    source = settings.source.absolute() if settings.source else None
    heading = f"Config file: {source or 'none. `gambeson config edit` makes ' + str(new_file())}"
    say([styled(heading, bold=True), *_table(settings, None)])
    for world in settings.config.worlds:
        say(
            [
                "",
                styled(f"World {world}; all else is as above", bold=True),
                *_table(settings, world),
            ]
        )
    own = [
        f"{each.name} ({each.title})" for each in settings.variants.values() if each.options_from
    ]
    attacks = [each.name for each in settings.config.attacks]
    for title, names in (("Your own variants", own), ("Your attacks for the report", attacks)):
        if names:
            say(["", styled(title, bold=True), *(printable(f"  {name}") for name in names)])


@config.command()
@options.config
@click.pass_obj
def edit(named_earlier: Path | None, config: Path | None) -> None:
    """Open the config file in your editor, after making it if there is none."""
    path = file_in_use(config or named_earlier) or new_file()
    if not path.exists():
        save_own(path, commented_config().encode(), lambda _: "is in the way")
    tell(f"Opening {path.absolute()}")
    click.edit(filename=str(path))
    load_settings(path)
    tell("The file has no mistakes. A running Gambeson picks up your edits by itself.")


@config.command(hidden=True)
@click.argument("download", type=click.Path(path_type=Path))
def keep(download: Path) -> None:
    """Bring over the config of an earlier download. The launcher runs this on an update."""
    if said := move_out_of_the_download(download / "config.toml", is_in_use=False):
        tell(said)
    elif not download.is_dir() and not file_in_use(None):
        tell(
            f"The earlier download is no longer at {download}. If its config.toml has your "
            f"rules, copy that file into {user_folder()}."
        )


def _table(settings: Settings, world: str | None) -> Iterator[str]:
    usual = dict(_settings(settings.config))
    for key, value in _settings(settings.rules_for(world)):
        source = origin(settings, key, world)
        if world and source == origin(settings, key) and value == usual[key]:
            continue
        family = {"variant": "d20", "ose_variant": "descending-AC"}.get(key[0])
        if family and settings.chosen and settings.variant(settings.chosen).fits(family):
            value, source = settings.chosen, settings.chosen_by
        shown = "(not set)" if value is None else json.dumps(value, default=str, ensure_ascii=False)
        line = printable(f"  {'.'.join(key)} = {shown}".ljust(52))
        yield f"{line} {styled(source, bold=True) if source else styled('default', dim=True)}"


def _settings(section: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Plain keys first, as in the file."""
    values = [(each.name, getattr(section, each.name)) for each in fields(section)]
    for key, value in sorted(values, key=lambda each: is_dataclass(each[1])):
        if is_dataclass(value):
            yield from _settings(value, (*path, key))
        elif key not in _SHOWN_APART:
            yield (*path, key), value
