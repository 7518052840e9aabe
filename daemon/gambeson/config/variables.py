"""The `GAMBESON_*` variables, as the table that config.toml would hold."""

import os
from dataclasses import fields
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import create_model
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsError

from gambeson.config.settings import Config, Table
from gambeson.errors import ConfigError

_PREFIX = "GAMBESON_"


def read_variables(names: list[str]) -> Table:
    """`names` are those that are set."""
    kinds: dict[str, Any] = {each.name: each.type for each in fields(Config)}
    _refuse_misspelt(names, [*kinds, "config", "token"])
    del kinds["variant"]
    kinds["watch"] = Annotated[str, NoDecode]
    model = create_model("Variables", __base__=BaseSettings, **kinds)
    try:
        source = EnvSettingsSource(
            model, env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True
        )
        table = source()
    except SettingsError as error:
        raise ConfigError(f"{_PREFIX}* variables: {error}") from None
    return table | {"watch": table["watch"].split(os.pathsep)} if "watch" in table else table


def _refuse_misspelt(names: list[str], known: list[str]) -> None:
    """pydantic-settings passes over a name that it does not know."""
    for name in names:
        key = name.removeprefix(_PREFIX).lower().partition("__")[0]
        for nearest in () if key in known else get_close_matches(key, known, n=1, cutoff=0.8):
            raise ConfigError(f"unknown variable {name}; did you mean {_PREFIX}{nearest.upper()}?")
