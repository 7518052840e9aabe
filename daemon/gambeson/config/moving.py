"""Moves a config out of a download, where the next download would not find it."""

import os
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config.checking import key_of
from gambeson.config.text import is_in_the_download, read, sets_anything, user_folder
from gambeson.errors import ConfigError
from gambeson.files.saving import save_own

_PATHS = ("watch", "out", "tls_cert", "tls_key")


def move_out_of_the_download(source: Path) -> str | None:
    """Returns a sentence that says what was moved, or None if there was nothing to move.

    The download's file was the one in use, so it takes the place of any in the config folder. Both
    old files are kept under other names.
    """
    if not (source.is_file() and is_in_the_download(source) and sets_anything(source)):
        return None
    target = user_folder() / "config.toml"
    content = _with_whole_paths(read(source)[1], source.absolute().parent).encode()
    said = f"Your config is now {target}, where every update finds it."
    try:
        # First, so that a download which cannot be changed leaves everything as it was.
        kept = source.rename(_free_name(source, "moved"))
        try:
            if target.exists():
                earlier = target.rename(_free_name(target, "earlier"))
                said += f" The one that was there, and not in use, is kept as {earlier.name}."
            save_own(target, content, lambda _: "has just been made; try again")
        except BaseException:
            kept.rename(source)
            raise
    except OSError as error:
        raise ConfigError(f"{source} could not be moved to {target}: {error.strerror}") from None
    return said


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
