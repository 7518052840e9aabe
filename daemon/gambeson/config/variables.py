"""Reads the `GAMBESON_*` variables into a table like that of config.toml."""

import os
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import create_model
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsError

from gambeson.config.settings import Config, Table
from gambeson.errors import ConfigError

_PREFIX = "GAMBESON_"
_TYPES: dict[str, Any] = {each.name: each.type for each in fields(Config) if each.name != "variant"}
_TYPES["watch"] = Annotated[str, NoDecode]
_SECTIONS = ["worlds", *(key for key, kind in _TYPES.items() if is_dataclass(kind))]
# This is built at import, because it parses source code, which two threads must not do at once.
_MODEL = create_model("Variables", __base__=BaseSettings, **_TYPES)


def read_variables(names: list[str]) -> Table:
    """Returns the settings in the environment. `names` lists the variables that are set."""
    _refuse_misspelt(names, [*_TYPES, "variant", "config", "token"])
    try:
        table = EnvSettingsSource(
            _MODEL, env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True
        )()
    except SettingsError as error:
        raise ConfigError(f"{_PREFIX}* variables: {error}") from None
    return table | {"watch": table["watch"].split(os.pathsep)} if "watch" in table else table


def _refuse_misspelt(names: list[str], known: list[str]) -> None:
    """Raises for a near miss, because pydantic-settings ignores a name that it does not know."""
    for name in names:
        key = name.removeprefix(_PREFIX).lower().partition("__")[0]
        if key not in known and (sections := [x for x in _SECTIONS if key.startswith(f"{x}_")]):
            raise ConfigError(f"unknown variable {name}; put __ after {sections[0].upper()}")
        if key not in known and (close := get_close_matches(key, known, n=1, cutoff=0.8)):
            raise ConfigError(f"unknown variable {name}; did you mean {_PREFIX}{close[0].upper()}?")
