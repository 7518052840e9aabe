"""Where config.toml is, and its text as TOML."""

import tomllib
from pathlib import Path

import platformdirs

from gambeson.config.settings import Table
from gambeson.decoding import NOT_UTF8, as_utf8
from gambeson.errors import ActorError, ConfigError

SIZE_LIMIT = 1024 * 1024
BACKSLASHES = (
    "a backslash in double quotes starts an escape; put a Windows path in single quotes, "
    "as in 'C:\\Users\\me', or write it with /"
)


def user_folder() -> Path:
    return platformdirs.user_config_path("gambeson", appauthor=False)


def candidates(explicit: Path | None) -> list[Path]:
    return [explicit] if explicit else [Path("config.toml"), user_folder() / "config.toml"]


def file_in_use(explicit: Path | None) -> Path | None:
    source = explicit or next(filter(_is_the_users, candidates(None)), None)
    for path in () if source else candidates(None):
        if (as_notepad_saves := path.with_name("config.toml.txt")).is_file():
            raise ConfigError(f"{as_notepad_saves}: rename it to config.toml, without .txt")
    return source


def is_in_the_download(path: Path) -> bool:
    return path.with_name("Start Gambeson.cmd").exists()


def _is_the_users(path: Path) -> bool:
    """A launcher starts beside the commented example, which must not hide the user's own."""
    if not path.is_file():
        return False
    return not is_in_the_download(path) or sets_anything(path)


def sets_anything(path: Path) -> bool:
    return any(value != {} for value in parsed(read(path)[1], path).values())


def read(source: Path) -> tuple[bytes, str]:
    """The file as it is saved, and as text."""
    try:
        if source.stat().st_size > SIZE_LIMIT:
            raise ConfigError(f"{source}: larger than the limit of 1 MB")
        saved = source.read_bytes()
        return saved, as_utf8(saved).decode()
    except OSError as error:
        raise ConfigError(f"{source}: {error.strerror}") from None
    except (ActorError, UnicodeError):
        raise ConfigError(f"{source}: {NOT_UTF8}") from None


def parsed(text: str, source: Path | None) -> Table:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ConfigError(f"{source}: nested too deeply") from None
    except ValueError as error:
        raise ConfigError(f"{source}: {error}{_likely_cause(str(error), text)}") from None


def _likely_cause(message: str, text: str) -> str:
    number = message.partition("at line ")[2].partition(",")[0]
    lines = text.strip().split("\n")[-1:] if not number else text.split("\n")[int(number) - 1 :]
    line = lines[0] if lines else ""
    if "\\" in line and '"' in line:
        return f": {BACKSLASHES}"
    if any(quote in line for quote in "\u2018\u2019\u201c\u201d"):
        return ': use straight quotes ("), not curly ones'
    if "\u00a0" in line:
        return ": the line has a no-break space, as text from a web page may; type it again"
    if "Invalid value" in message or ("Expected newline" in message and '"' not in line):
        return ': text needs quotes, as in scope = "pcs"; true and false are lower case'
    if "Cannot declare" in message or "Cannot overwrite" in message:
        return ": it is there twice; join the two"
    return ""
