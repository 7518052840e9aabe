"""Moves a config out of a download, where the next download would not find it."""

import os
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config import editing
from gambeson.config.checking import key_of, normalised
from gambeson.config.loading import load_settings
from gambeson.config.toml_file import is_in_the_download, parsed, read, sets_anything
from gambeson.errors import ConfigError

_PATHS = ("watch", "out", "tls_cert", "tls_key")


def move_out_of_the_download(source: Path, *, is_in_use: bool = True) -> str | None:
    """Returns a sentence that says what was moved, or None if there was nothing to move.

    The settings of a file that `is_in_use` join any in the config folder. Otherwise nobody knows
    which of the two files the GM played by, and the one that was saved last counts.
    """
    if not (source.is_file() and is_in_the_download(source) and sets_anything(source)):
        return None
    source, target = source.absolute(), editing.new_file()
    text = _with_whole_paths(read(source)[1], source.parent)
    try:
        if not is_in_use and target.exists() and target.stat().st_mtime > source.stat().st_mtime:
            editing.create(copy := _free_name(target, "earlier"), text)
            return f"Your config is {target}. The older one from {source} is kept as {copy.name}."
        if is_in_use and target.exists():
            text = _joined(text, target)
        said = f"Your config is now {target}, where updates find it, with all that {source} set."
        # First, so that a download which cannot be changed leaves everything as it was.
        kept = source.rename(_free_name(source, "moved"))
        try:
            if target.exists():
                earlier = target.rename(_free_name(target, "earlier"))
                said += f" The one that was there is kept as {earlier.name}."
            editing.create(target, text)
        except BaseException:
            kept.rename(source)
            raise
        # The download cannot be installed without a config.toml.
        editing.create(source, editing.commented_config())
    except OSError as error:
        raise ConfigError(f"{source} could not be moved to {target}: {error.strerror}") from None
    return said


def _joined(text: str, target: Path) -> str:
    """Returns the config at `target` with the settings of `text` over it.

    A GM who sets only a port in the download's file must not lose the rules at `target`.
    """
    draft, added = editing.as_saved(load_settings(target)), normalised(parsed(text, target))
    replaced = [
        name for name in added.get("variants", {}) if name in draft.settings.config.variants
    ]
    return draft.changed(added, without_variants=replaced).settings.layers.text


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_name(f"config-{word}-{number}.toml") for number in count(1))
    return next(each for each in names if not os.path.lexists(each))


def _with_whole_paths(text: str, folder: Path) -> str:
    """A relative path is relative to the file, and has to lead to the same place afterwards."""

    def whole(path: object) -> object:
        if isinstance(path, list):
            return [whole(each) for each in path]
        is_relative = isinstance(path, str) and not path.startswith("~")
        return str(folder / str(path)) if is_relative else path

    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise ConfigError(f"{folder / 'config.toml'}: {error}") from None
    for key, typed in document.unwrap().items():
        if key_of(key) in _PATHS and whole(typed) != typed:
            document[key] = whole(typed)
    return tomlkit.dumps(document)
