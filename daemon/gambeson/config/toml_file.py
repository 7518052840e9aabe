"""Finds config.toml, reads it, and explains its syntax errors."""

import tomllib
from pathlib import Path

import platformdirs

from gambeson.config.settings import Table
from gambeson.decoding import NOT_UTF8, as_utf8
from gambeson.errors import ActorError, ConfigError

SIZE_LIMIT = 1024 * 1024
BACKSLASH_ADVICE = (
    "a backslash in double quotes starts an escape; put a Windows path in single quotes, "
    "as in 'C:\\Users\\me', or write it with /"
)


def user_folder() -> Path:
    return platformdirs.user_config_path("gambeson", appauthor=False)


def user_config_file() -> Path:
    return user_folder() / "config.toml"


def possible_config_files(named_file: Path | None) -> list[Path]:
    return [named_file] if named_file else [Path("config.toml"), user_config_file()]


def file_in_use(named_file: Path | None) -> Path | None:
    """Returns the config file that counts, or None if there is none."""
    if source := named_file or next(filter(_is_users_config, possible_config_files(None)), None):
        return source
    for path in possible_config_files(None):
        if (as_notepad_saves := path.with_name("config.toml.txt")).is_file():
            raise ConfigError(f"{as_notepad_saves}: rename it to config.toml, without .txt")
    return None


def is_in_the_download(path: Path) -> bool:
    return path.with_name("Start Gambeson.cmd").exists()


def _is_users_config(path: Path) -> bool:
    """A launcher starts beside the commented example, which must not hide the user's own."""
    return path.is_file() and (not is_in_the_download(path) or sets_anything(path))


def sets_anything(path: Path) -> bool:
    return any(value != {} for value in parse_toml(read_config(path)[1], path).values())


def read_config(source: Path) -> tuple[bytes, str]:
    """Returns the file's bytes and its text."""
    try:
        if source.stat().st_size > SIZE_LIMIT:
            raise ConfigError(f"{source}: larger than the limit of 1 MB")
        saved = source.read_bytes()
        return saved, as_utf8(saved).decode()
    except OSError as error:
        raise ConfigError(f"{source}: {error.strerror}") from None
    except (ActorError, UnicodeError):
        raise ConfigError(f"{source}: {NOT_UTF8}") from None


def parse_toml(text: str, source: Path | None) -> Table:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ConfigError(f"{source}: nested too deeply") from None
    except ValueError as error:
        raise ConfigError(f"{source}: {error}{_likely_cause(str(error), text)}") from None


def _likely_cause(message: str, text: str) -> str:
    """Returns advice to append to the parser's message, or "" if the mistake is no common one."""
    number = message.partition("at line ")[2].partition(",")[0]  # It names none at the file's end.
    lines = text.split("\n")[int(number) - 1 :] if number else text.strip().split("\n")[-1:]
    line = lines[0] if lines else ""
    if "\\" in line and '"' in line:
        return f": {BACKSLASH_ADVICE}"
    if any(quote in line for quote in "\u2018\u2019\u201c\u201d"):
        return ': use straight quotes ("), not curly ones'
    if "\u00a0" in line:
        return ": the line has a no-break space, as text from a web page may; type it again"
    if "Invalid value" in message or ("Expected newline" in message and '"' not in line):
        return ': text needs quotes, as in scope = "pcs"; true and false are lower case'
    if "Cannot declare" in message or "Cannot overwrite" in message:
        return ": it is there twice; join the two"
    return ""
