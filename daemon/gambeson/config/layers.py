"""Combines config.toml, the variables and the command line, and tells which sets what."""

import os
from dataclasses import fields, replace
from pathlib import Path

from gambeson.config.checking import normalise, validate
from gambeson.config.lines import line_of, with_location
from gambeson.config.settings import VARIANT_KEYS, Config, Layers, Rules, Settings, Table, world_key
from gambeson.config.toml_file import BACKSLASH_ADVICE, parse_toml
from gambeson.decoding import value_at
from gambeson.errors import ConfigError, SettingError


def combine_layers(layers: Layers, source: Path | None) -> Config:
    try:  # The file is checked alone, so that each message blames the right place.
        saved = normalise(parse_toml(layers.text, source))
        settings = validate(saved)
    except SettingError as error:
        raise ConfigError(f"{source}: {with_location(error, layers.text)}") from None
    try:
        variables = normalise(layers.variables)
        table = overlay(saved, variables, layers.command_line)
        if variables:
            validate(table)
        if table != saved or settings.config.worlds:
            worlds = _rules_of_worlds(saved, variables, layers.command_line, settings)
            settings = validate(table | {"worlds": worlds})
    except SettingError as error:
        raise ConfigError(f"GAMBESON_* variables: {error}") from None
    return _with_paths_beside(source, settings.config, variables) if source else settings.config


def origin(settings: Settings, key: tuple[str, ...], world: str | None = None) -> str | None:
    """Returns the option, variable or line of the file that sets `key`. A default has none."""
    if setter := overruled_by(settings, key, world):
        return setter
    for path in _paths_to(key, world):
        if line := line_of(path, settings.layers.text):
            return f"line {line}"
    return None


def overruled_by(settings: Settings, key: tuple[str, ...], world: str | None = None) -> str | None:
    """Returns the option or the variable that sets `key` whatever the file says, if one does."""
    layers = settings.layers
    if key[0] in layers.command_line:
        return f"--{key[0]}"
    for path in _paths_to(key, world and world_key(world)):
        if value_at(layers.variables, ".".join(path)) is not None:
            return f"GAMBESON_{'__'.join(path).upper()}"
    return None


def overlay(*tables: Table) -> Table:
    """Merges the tables, and the sections within them. The last to set a key wins."""
    merged: Table = {}
    for table in tables:
        for key, value in table.items():
            are_sections = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = overlay(merged[key], value) if are_sections else value
    return merged


def _paths_to(key: tuple[str, ...], world: str | None) -> list[tuple[str, ...]]:
    return [("worlds", world, *key), key] if world else [key]


def _rules_of_worlds(
    saved: Table, variables: Table, command_line: Table, settings: Settings
) -> Table:
    """Returns the complete rules of each world that the file or a variable names."""

    def with_family_keys(section: Table) -> Table:
        """A world has one game system, so its `variant` serves for every family that it fits."""
        name = section.get("variant", "")
        families = variant.families if (variant := settings.find_variant(name)) else ()
        return {VARIANT_KEYS[family]: name for family in families} | section

    sections = saved.get("worlds", {})
    by_variables = {world_key(name): table for name, table in variables.get("worlds", {}).items()}
    not_in_file = by_variables.keys() - map(world_key, sections)
    return {
        name: overlay(
            _rules_in(saved),
            with_family_keys(sections.get(name, {})),
            _rules_in(variables),
            with_family_keys(by_variables.get(world_key(name), {})),
            command_line,
        )
        for name in [*sections, *map(str.upper, not_in_file)]
    }


def _rules_in(table: Table) -> Table:
    return {each.name: table[each.name] for each in fields(Rules) if each.name in table}


def _with_paths_beside(source: Path, config: Config, variables: Table) -> Config:
    """Returns the config with each relative path of the file taken as relative to that file."""

    def resolve(key: str, path: Path) -> Path:
        if key in variables:
            return path
        # "C:\temp\new" is valid TOML, but holds a tab and a line break.
        if any(character < " " for character in str(path)):
            raise ConfigError(f"{source}: {key}: {BACKSLASH_ADVICE}")
        return source.parent / os.path.expanduser(path)  # noqa: PTH111  # Path's may raise.

    single_paths = {key: getattr(config, key) for key in ("out", "tls_cert", "tls_key")}
    paths: Table = {key: resolve(key, path) for key, path in single_paths.items() if path}
    return replace(config, watch=tuple(resolve("watch", path) for path in config.watch), **paths)
