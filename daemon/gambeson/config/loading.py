"""Reads the settings: the command line over `GAMBESON_*` variables over config.toml."""

import os
from pathlib import Path

from gambeson.config.settings import Config, Layers, Settings, Table
from gambeson.config.toml_file import file_in_use, parse_toml, read_config

_NOT_SETTINGS = ("GAMBESON_VARIANT", "GAMBESON_CONFIG", "GAMBESON_TOKEN")


def load_settings(named_file: Path | None = None, command_line: Table | None = None) -> Settings:
    """Returns the checked settings. Without `named_file`, the usual places are searched."""
    source = file_in_use(named_file)
    layers = Layers(read_config(source)[1] if source else "", _variables(), command_line or {})
    config = Config()
    if layers.variables or layers.command_line or parse_toml(layers.text, source):
        # Importing pydantic would double the time of a run that has nothing to validate.
        from gambeson.config.layers import combine_layers

        config = combine_layers(layers, source)
    return Settings(config, source, layers=layers, is_source_named=bool(named_file))


def _variables() -> Table:
    """Returns the settings in the variables, but not `GAMBESON_VARIANT`, which is `--variant`."""
    names = [name.upper() for name, value in os.environ.items() if value]
    names = [name for name in names if name.startswith("GAMBESON_") and name not in _NOT_SETTINGS]
    if not names:
        return {}
    from gambeson.config.variables import read_variables  # This is slow to import.

    return read_variables(names)
