"""The `config` command, which shows the settings, `config edit` and `config copy`."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import click

from gambeson.cli import options
from gambeson.cli.terminal import print_lines, print_message, styled
from gambeson.config.editing import as_saved, create_config, example_config
from gambeson.config.layers import origin
from gambeson.config.loading import load_settings
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.settings import VARIANT_KEYS, Settings
from gambeson.config.toml_file import file_in_use, user_config_file, user_folder
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.model.terms import slug
from gambeson.variants.ready import READY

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
    no_file = f"none. `gambeson config edit` makes {user_config_file()}"
    heading = f"Config file: {settings.source.absolute() if settings.source else no_file}"
    print_lines([styled(heading, bold=True), *_setting_lines(settings, None)])
    for world in settings.config.worlds:
        heading = f"World {world}; all else is as above"
        print_lines(["", styled(heading, bold=True), *_setting_lines(settings, world)])
    variants = settings.variants.values()
    own = [f"{variant.name} ({variant.title})" for variant in variants if variant.options_from]
    attacks = [attack.name for attack in settings.config.attacks]
    for title, names in (("Your own variants", own), ("Your attacks for the report", attacks)):
        if names:
            print_lines(["", styled(title, bold=True), *(printable(f"  {name}") for name in names)])


@config.command()
@options.config
@click.pass_obj
def edit(group_option: Path | None, config: Path | None) -> None:
    """Open the config file in your editor, after making it if there is none."""
    path = file_in_use(config or group_option) or user_config_file()
    if not path.exists():
        create_config(path, example_config())
    print_message(f"Opening {path.absolute()}")
    click.edit(filename=str(path))
    load_settings(path)
    print_message("The file has no mistakes. A running Gambeson picks up your edits by itself.")


@config.command(epilog=f"NAME is one of {', '.join(READY)}.")
@click.argument("name")
@options.config
@click.pass_obj
def copy(group_option: Path | None, name: str, config: Path | None) -> None:
    """Copy a ready house rule into the config file, where you can change it."""
    draft, name = as_saved(load_settings(config or group_option)), slug(name)
    path = draft.settings.source
    if name not in READY:
        raise ConfigError(f"{name[:60]!r} is no ready house rule; choose from {', '.join(READY)}")
    if name in draft.settings.variants:
        raise ConfigError(f"{path} has [variants.{name}] already; `gambeson config edit` opens it")
    draft.with_a_copy_of(name).save()
    print_message(
        f"Added [variants.{name}] to {path}. It now takes the place of the ready one: change it "
        "with `gambeson config edit`, and choose it in the Rules window."
    )


@config.command(hidden=True)
@click.argument("download", type=click.Path(path_type=Path))
def keep(download: Path) -> None:
    """Bring over the config of an earlier download. The launcher runs this on an update."""
    if message := move_out_of_the_download(download / "config.toml", is_in_use=False):
        print_message(message)
    elif not download.is_dir() and not file_in_use(None):
        print_message(
            f"The earlier download is no longer at {download}. If its config.toml has your "
            f"rules, copy that file into {user_folder()}."
        )


def _setting_lines(settings: Settings, world: str | None) -> Iterator[str]:
    """Yields each setting with its origin. For a world, it yields only the world's own."""
    top_level = dict(_flattened(settings.config))
    families = settings.variant(settings.chosen).families if settings.chosen else ()
    for key, value in _flattened(settings.rules_for(world)):
        source = origin(settings, key, world)
        if world and source == origin(settings, key) and value == top_level[key]:
            continue
        if any(key[0] == VARIANT_KEYS[family] for family in families):
            value, source = settings.chosen, settings.chosen_by
        text = "(not set)" if value is None else json.dumps(value, default=str, ensure_ascii=False)
        line = printable(f"  {'.'.join(key)} = {text}".ljust(52))
        yield f"{line} {styled(source, bold=True) if source else styled('default', dim=True)}"


def _flattened(section: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yields the path and value of each setting, with plain keys before sections as in the file."""
    values = [(each.name, getattr(section, each.name)) for each in fields(section)]
    for key, value in sorted(values, key=lambda each: is_dataclass(each[1])):
        if is_dataclass(value):
            yield from _flattened(value, (*path, key))
        elif key not in _SHOWN_APART:
            yield (*path, key), value
