"""Reads the settings: `GAMBESON_*` variables over config.toml over the defaults."""

import os
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import platformdirs

from gambeson.errors import ActorError, ConfigError
from gambeson.model.settings import Config, DodgeParryOptions, ReportAttack, Rules, Settings
from gambeson.model.world import WorldSettings
from gambeson.systems.decoding import NOT_UTF8, as_utf8

SIZE_LIMIT = 1024 * 1024

_SECTIONS: dict[str, type] = {"dodge_parry": DodgeParryOptions, "pf1": WorldSettings}
_CHOICES = ("variant", "ose_variant", "scope", "other_dr", "log_format")
_OTHER_VARIABLES = ("variant", "config", "token")
_BACKSLASHES = (
    "a backslash in double quotes starts an escape; put a Windows path in single quotes, "
    "as in 'C:\\Users\\me', or write it with /"
)

Table = dict[str, Any]


def user_folder() -> Path:
    return platformdirs.user_config_path("gambeson", appauthor=False)


def candidates(explicit: Path | None) -> list[Path]:
    return [explicit] if explicit else [Path("config.toml"), user_folder() / "config.toml"]


def load_settings(explicit: Path | None = None) -> Settings:
    source = explicit or next((path for path in candidates(None) if path.is_file()), None)
    for path in () if source else candidates(None):
        if (as_notepad_saves := path.with_name("config.toml.txt")).is_file():
            raise ConfigError(f"{as_notepad_saves}: rename it to config.toml, without .txt")
    saved = _read(source) if source else {}
    environment = _from_environment()
    if not environment and all(key in _SECTIONS and value == {} for key, value in saved.items()):
        return Settings(source=source)

    # The file is checked alone, so that each message blames the right place.
    config = _validate(saved, str(source))
    if config.variant == "ascending-ac":
        raise ConfigError(
            f"{source}: variant is for d20 actors, and ascending-ac is for descending-AC systems; "
            "ose actors follow ose_variant"
        )
    rules = _only_rules(saved)
    worlds = {
        name: _over(_over(rules, _world(section)), _only_rules(environment))
        for name, section in saved.get("worlds", {}).items()
    }
    if environment or worlds:
        config = _validate(_over(saved, environment) | {"worlds": worlds}, "GAMBESON_* variables")
    if source:
        config = _with_paths_beside(source, config, set(environment))
    return Settings(config, source)


def _read(source: Path) -> Table:
    try:
        if source.stat().st_size > SIZE_LIMIT:
            raise ConfigError(f"{source}: larger than the limit of 1 MB")
        text = as_utf8(source.read_bytes()).decode()
    except OSError as error:
        raise ConfigError(f"{source}: {error.strerror}") from None
    except (ActorError, UnicodeError):
        raise ConfigError(f"{source}: {NOT_UTF8}") from None
    try:
        return _normalised(tomllib.loads(text))
    except RecursionError:
        raise ConfigError(f"{source}: nested too deeply") from None
    except ValueError as error:
        raise ConfigError(f"{source}: {error}{_likely_cause(str(error), text)}") from None


def _likely_cause(message: str, text: str) -> str:
    number = message.partition("at line ")[2].partition(",")[0]
    lines = text.strip().split("\n")[-1:] if not number else text.split("\n")[int(number) - 1 :]
    line = lines[0] if lines else ""
    if "\\" in line and '"' in line:
        return f": {_BACKSLASHES}"
    if any(quote in line for quote in "\u2018\u2019\u201c\u201d"):
        return ': use straight quotes ("), not curly ones'
    if "\u00a0" in line:
        return ": the line has a no-break space, as text from a web page may; type it again"
    if "Invalid value" in message:
        return ': text needs quotes, as in variant = "dodge-parry"; true and false are lower case'
    return ""


def _normalised(table: Table) -> Table:
    """`[dodge-parry]` is as good as `[dodge_parry]`, and "PCs" as "pcs". World ids stay."""
    result: Table = {}
    for typed, value in table.items():
        key = typed.replace("-", "_")
        if key == "worlds" and isinstance(value, dict):
            value = {k: _normalised(v) if isinstance(v, dict) else v for k, v in value.items()}
        elif isinstance(value, dict):
            value = _normalised(value)
        elif key in _CHOICES and isinstance(value, str):
            value = "-".join(value.lower().replace("_", " ").split())
        result[key] = value
    return result


def _from_environment() -> Table:
    """`GAMBESON_VARIANT` is not here: it works like `--variant`."""
    found: Table = {}
    for name, value in os.environ.items():
        if not name.startswith("GAMBESON_") or not value:
            continue
        key, _, inner = name.removeprefix("GAMBESON_").lower().partition("__")
        if key in _SECTIONS and inner:
            found.setdefault(key, {})[inner] = value
        elif key == "watch":
            found[key] = value.split(os.pathsep)
        elif key in _keys(Config) and key != "variant":
            found[key] = value
        elif key not in _OTHER_VARIABLES:
            _refuse_misspelt(name, key)
    return found


def _refuse_misspelt(name: str, key: str) -> None:
    from difflib import get_close_matches

    for nearest in get_close_matches(key, [*_keys(Config), *_OTHER_VARIABLES], n=1, cutoff=0.8):
        raise ConfigError(f"unknown variable {name}; did you mean GAMBESON_{nearest.upper()}?")


def _keys(model: type) -> list[str]:
    return [field.name for field in fields(model)]


def _only_rules(table: Table) -> Table:
    return {key: value for key, value in table.items() if key in _keys(Rules)}


def _world(section: Table) -> Table:
    """A world has one game system, so its `variant` serves for ose too."""
    fits_ose = section.get("variant") in ("standard", "ascending-ac")
    return {"ose_variant": section["variant"], **section} if fits_ose else section


def _over(below: Table, above: Table) -> Table:
    sections = {
        key: below.get(key, {}) | above[key] for key in _SECTIONS if type(above.get(key)) is dict
    }
    return below | above | sections


def _validate(table: Table, origin: str) -> Config:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Config).validate_python(table)
    except ValidationError as error:
        from gambeson.model.validation import describe

        problem = error.errors()[0]
        *parents, key = problem["loc"]
        holder = (
            {"worlds": Rules, "attacks": ReportAttack}.get(str(parents[0])) if parents else Config
        )
        holder = _SECTIONS.get(str(parents[-1]), holder) if parents else holder
        message = describe(problem, _keys(holder or Config))
        if parents and key in _keys(Config) and key not in _keys(holder or Config):
            message = f"{key} belongs at the top of the file, above the first [section]"
        raise ConfigError(f"{origin}: {message}") from None


def _with_paths_beside(source: Path, config: Config, from_environment: set[str]) -> Config:
    """A relative path in the file is relative to the file."""

    def located(key: str, path: Path) -> Path:
        if key in from_environment:
            return path
        # "C:\temp\new" is valid TOML, but holds a tab and a line break.
        if any(character < " " for character in str(path)):
            raise ConfigError(f"{source}: {key}: {_BACKSLASHES}")
        return source.parent / os.path.expanduser(path)  # noqa: PTH111  # Never raises.

    single = {key: getattr(config, key) for key in ("out", "tls_cert", "tls_key")}
    paths: Table = {key: located(key, path) for key, path in single.items() if path}
    return replace(config, watch=tuple(located("watch", path) for path in config.watch), **paths)
