"""Reads the settings: `GAMBESON_*` variables over config.toml over the defaults."""

import os
import tomllib
from dataclasses import fields, replace
from pathlib import Path

import platformdirs

from gambeson.decoding import NOT_UTF8, as_utf8
from gambeson.errors import ActorError, ConfigError
from gambeson.settings import Config, Rules, Settings, Table, world_key
from gambeson.variants import VARIANTS

SIZE_LIMIT = 1024 * 1024

_NOT_SETTINGS = ("GAMBESON_VARIANT", "GAMBESON_CONFIG", "GAMBESON_TOKEN")
_BACKSLASHES = (
    "a backslash in double quotes starts an escape; put a Windows path in single quotes, "
    "as in 'C:\\Users\\me', or write it with /"
)


def user_folder() -> Path:
    return platformdirs.user_config_path("gambeson", appauthor=False)


def candidates(explicit: Path | None) -> list[Path]:
    return [explicit] if explicit else [Path("config.toml"), user_folder() / "config.toml"]


def load_settings(explicit: Path | None = None) -> Settings:
    source = explicit or next((path for path in candidates(None) if path.is_file()), None)
    for path in () if source else candidates(None):
        if (as_notepad_saves := path.with_name("config.toml.txt")).is_file():
            raise ConfigError(f"{as_notepad_saves}: rename it to config.toml, without .txt")
    saved, environment = _read(source) if source else {}, _variables()
    if not saved and not environment:
        return Settings(source=source)

    # Late: pydantic doubles the time of a run that has nothing to validate.
    from gambeson.config_check import normalised, validated

    saved, environment = normalised(saved, Config), normalised(environment, Config)
    # The file is checked alone, so that each message blames the right place.
    config = validated(saved, str(source))
    if environment:
        validated(_over(saved, environment), "GAMBESON_* variables")
    if environment or config.worlds:
        worlds = _worlds(saved, environment)
        config = validated(_over(saved, environment) | {"worlds": worlds}, str(source))
    if source:
        config = _with_paths_beside(source, config, set(environment))
    return Settings(config, source)


def _variables() -> Table:
    """`GAMBESON_VARIANT` is not here: it works like `--variant`."""
    names = [name.upper() for name, value in os.environ.items() if value]
    names = [name for name in names if name.startswith("GAMBESON_") and name not in _NOT_SETTINGS]
    if not names:
        return {}
    from gambeson.variables import read_variables  # Late: it takes longer again than pydantic.

    return read_variables(names)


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
        return f": {_BACKSLASHES}"
    if any(quote in line for quote in "\u2018\u2019\u201c\u201d"):
        return ': use straight quotes ("), not curly ones'
    if "\u00a0" in line:
        return ": the line has a no-break space, as text from a web page may; type it again"
    if "Invalid value" in message:
        return ': text needs quotes, as in scope = "pcs"; true and false are lower case'
    return ""


def _worlds(saved: Table, environment: Table) -> Table:
    """Each world's whole rules: the file's top, its section, the variables, its own variables."""
    sections, variables = saved.get("worlds", {}), environment.get("worlds", {})
    typed_as = {world_key(name) for name in sections}
    worlds = {}
    for name in [*sections, *(each for each in variables if world_key(each) not in typed_as)]:
        own: Table = next(
            (v for key, v in variables.items() if world_key(key) == world_key(name)), {}
        )
        rules = _over(_only_rules(saved), _for_one_system(sections.get(name, {})))
        worlds[name] = _over(_over(rules, _only_rules(environment)), _for_one_system(own))
    return worlds


def _only_rules(table: Table) -> Table:
    return {each.name: table[each.name] for each in fields(Rules) if each.name in table}


def _for_one_system(section: Table) -> Table:
    """A world has one game system, so its `variant` serves for ose too."""
    variant = VARIANTS.get(section.get("variant", ""))
    fits_ose = variant and variant.fits("descending-AC")
    return {"ose_variant": section["variant"], **section} if fits_ose else section


def _over(below: Table, above: Table) -> Table:
    both = (key for key, value in above.items() if type(value) is type(below.get(key)) is dict)
    return below | above | {key: _over(below[key], above[key]) for key in both}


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
