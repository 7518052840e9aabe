"""Moves a config out of a download, where the next download would not find it."""

import os
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config import editing, toml_file
from gambeson.config.checking import normalise, setting_key
from gambeson.config.loading import load_settings
from gambeson.config.toml_file import is_in_the_download, sets_anything
from gambeson.errors import ConfigError

_PATH_KEYS = ("watch", "out", "tls_cert", "tls_key")


def move_out_of_the_download(source: Path, *, is_in_use: bool = True) -> str | None:
    """Returns a sentence that says what was moved, or None if there was nothing to move.

    The settings of a file that `is_in_use` join any in the config folder. Otherwise nobody knows
    which of the two files the GM played by, and the one that was saved last counts.
    """
    if not (source.is_file() and is_in_the_download(source) and sets_anything(source)):
        return None
    source, target = source.absolute(), toml_file.user_config_file()
    text = _with_absolute_paths(toml_file.read_config(source)[1], source.parent)
    try:
        if not is_in_use and target.exists() and target.stat().st_mtime > source.stat().st_mtime:
            editing.create_config(copy := _free_name(target, "earlier"), text)
            return f"Your config is {target}. The older one from {source} is kept as {copy.name}."
        if is_in_use and target.exists():
            text = _merged_into(text, target)
        message = f"Your config is now {target}, where updates find it, with all that {source} set."
        # This comes first, so that nothing changes if the download cannot be written to.
        kept = source.rename(_free_name(source, "moved"))
        try:
            if target.exists():
                earlier = target.rename(_free_name(target, "earlier"))
                message += f" The one that was there is kept as {earlier.name}."
            editing.create_config(target, text)
        except BaseException:
            kept.rename(source)
            raise
        # The download cannot be installed without a config.toml.
        editing.create_config(source, editing.example_config())
    except OSError as error:
        raise ConfigError(f"{source} could not be moved to {target}: {error.strerror}") from None
    return message


def _merged_into(text: str, target: Path) -> str:
    """Returns the config at `target` with the settings of `text` over it.

    A GM who sets only a port in the download's file must not lose the rules at `target`.
    """
    draft = editing.as_saved(load_settings(target))
    added = normalise(toml_file.parse_toml(text, target))
    replaced = draft.settings.config.variants.keys() & added.get("variants", {})
    return draft.changed(added, without_variants=sorted(replaced)).settings.layers.text


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_name(f"config-{word}-{number}.toml") for number in count(1))
    return next(each for each in names if not os.path.lexists(each))


def _with_absolute_paths(text: str, folder: Path) -> str:
    """Returns the text with absolute paths, since relative ones would not survive the move."""

    def absolute(path: object) -> object:
        if isinstance(path, list):
            return [absolute(each) for each in path]
        is_relative = isinstance(path, str) and not path.startswith("~")
        return str(folder / str(path)) if is_relative else path

    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise ConfigError(f"{folder / 'config.toml'}: {error}") from None
    for key, value in document.unwrap().items():
        if setting_key(key) in _PATH_KEYS and absolute(value) != value:
            document[key] = absolute(value)
    return tomlkit.dumps(document)
