"""Reads the settings: the command line over `GAMBESON_*` variables over config.toml."""

import os
from pathlib import Path

from gambeson.config.settings import Layers, Settings, Table
from gambeson.config.toml_file import file_in_use, parsed, read

_NOT_SETTINGS = ("GAMBESON_VARIANT", "GAMBESON_CONFIG", "GAMBESON_TOKEN")


def load_settings(explicit: Path | None = None, given: Table | None = None) -> Settings:
    """`given` holds the rules that the command line sets."""
    source = file_in_use(explicit)
    layers = Layers(read(source)[1] if source else "", _variables(), given or {})
    if not (layers.variables or layers.given or parsed(layers.text, source)):
        return Settings(source=source, layers=layers, is_source_named=bool(explicit))
    # Late: pydantic doubles the time of a run that has nothing to validate.
    from gambeson.config.layers import combined

    return Settings(combined(layers, source), source, layers=layers, is_source_named=bool(explicit))


def _variables() -> Table:
    """`GAMBESON_VARIANT` is not here: it works like `--variant`."""
    names = [name.upper() for name, value in os.environ.items() if value]
    names = [name for name in names if name.startswith("GAMBESON_") and name not in _NOT_SETTINGS]
    if not names:
        return {}
    from gambeson.config.variables import read_variables  # Late: it takes longer again.

    return read_variables(names)
