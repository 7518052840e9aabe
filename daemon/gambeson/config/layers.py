"""Puts the layers of settings over each other, and tells which of them a setting comes from."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from gambeson.config.checking import normalised, validated
from gambeson.config.lines import line_of, located
from gambeson.config.settings import Config, Layers, Rules, Settings, Table, world_key
from gambeson.config.toml_file import BACKSLASHES, parsed
from gambeson.errors import ConfigError, SettingError
from gambeson.rules.defenses import Variant


def combined(layers: Layers, source: Path | None) -> Config:
    try:  # The file is checked alone, so that each message blames the right place.
        saved = normalised(parsed(layers.text, source))
        settings = validated(saved)
    except SettingError as error:
        raise ConfigError(f"{source}: {located(error, layers.text)}") from None
    try:
        variables = normalised(layers.variables)
        table = over(over(saved, variables), layers.given)
        if variables:
            validated(table)
        if table != saved or settings.config.worlds:
            worlds = _worlds(saved, variables, layers.given, settings.variants)
            settings = validated(table | {"worlds": worlds})
    except SettingError as error:
        raise ConfigError(f"GAMBESON_* variables: {error}") from None
    return (
        _with_paths_beside(source, settings.config, set(variables)) if source else settings.config
    )


def origin(settings: Settings, key: tuple[str, ...], world: str | None = None) -> str | None:
    """An option's or a variable's name, a line of the file, or None for a default."""
    return overruling(settings, key, world) or next(_lines(settings.layers.text, key, world), None)


def overruling(settings: Settings, key: tuple[str, ...], world: str | None = None) -> str | None:
    """The option or the variable that sets this, whatever the file says."""
    layers = settings.layers
    if key[0] in layers.given:
        return f"--{key[0]}"
    for path in [("worlds", world_key(world), *key), key] if world else [key]:
        if _has(layers.variables, path):
            return f"GAMBESON_{'__'.join(path).upper()}"
    return None


def over(below: Table, above: Table) -> Table:
    both = (key for key, value in above.items() if type(value) is type(below.get(key)) is dict)
    return below | above | {key: over(below[key], above[key]) for key in both}


def _lines(text: str, key: tuple[str, ...], world: str | None) -> Iterator[str]:
    for path in [("worlds", world, *key), key] if world else [key]:
        if line := line_of(path, text):
            yield f"line {line}"


def _has(table: Any, path: tuple[str, ...]) -> bool:
    return not path or (
        isinstance(table, dict) and path[0] in table and _has(table[path[0]], path[1:])
    )


def _worlds(saved: Table, variables: Table, given: Table, variants: Mapping[str, Variant]) -> Table:
    """Each world's whole rules: the file's top, its section, the variables, its own variables."""

    def for_one_system(section: Table) -> Table:
        """A world has one game system, so its `variant` serves for ose too."""
        variant = variants.get(section.get("variant", ""))
        fits_ose = variant and variant.fits("descending-AC")
        return {"ose_variant": section["variant"], **section} if fits_ose else section

    sections = saved.get("worlds", {})
    own = {world_key(name): table for name, table in variables.get("worlds", {}).items()}
    worlds = {}
    for name in [*sections, *map(str.upper, own.keys() - map(world_key, sections))]:
        rules = over(_only_rules(saved), for_one_system(sections.get(name, {})))
        rules = over(
            over(rules, _only_rules(variables)), for_one_system(own.get(world_key(name), {}))
        )
        worlds[name] = over(rules, given)
    return worlds


def _only_rules(table: Table) -> Table:
    return {each.name: table[each.name] for each in fields(Rules) if each.name in table}


def _with_paths_beside(source: Path, config: Config, from_variables: set[str]) -> Config:
    """A relative path in the file is relative to the file."""

    def located(key: str, path: Path) -> Path:
        if key in from_variables:
            return path
        # "C:\temp\new" is valid TOML, but holds a tab and a line break.
        if any(character < " " for character in str(path)):
            raise ConfigError(f"{source}: {key}: {BACKSLASHES}")
        return source.parent / os.path.expanduser(path)  # noqa: PTH111  # Never raises.

    single = {key: getattr(config, key) for key in ("out", "tls_cert", "tls_key")}
    paths: Table = {key: located(key, path) for key, path in single.items() if path}
    return replace(config, watch=tuple(located("watch", path) for path in config.watch), **paths)
