"""Checks a table of settings with pydantic, and says what is wrong in a GM's words."""

import re
from collections.abc import Sequence
from dataclasses import Field, fields, is_dataclass
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from gambeson.config.settings import Config, Settings, Table
from gambeson.errors import SettingError
from gambeson.model.terms import slug
from gambeson.model.validation import describe

KeyPath = tuple[str | int, ...]

_VALIDATOR = TypeAdapter(Config)

_AS_IN_A_STAT_BLOCK = {
    "threat": re.compile(r"\s*([0-9]+)\s*[-\u2013\u2014]\s*20\s*"),
    "multiplier": re.compile(r"\s*[xX*\u00d7]\s*([0-9]+)\s*"),
}
_EXAMPLES = {
    "name": 'name = "Rapier"',
    "damage": 'damage = ["1d6+2 piercing"]',
    "threat": 'threat = 18 or "18-20"',
    "multiplier": "multiplier = 3",
    "variant": 'variant = "standard"; a variant of your own is [variants.NAME]',
}
_SHOULD_BE = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text in quotes",
    "path": "a path in single quotes",
    "dict": "a section, with keys of its own",
    "dataclass": "a section, with keys of its own",
    "tuple": "a list, in square brackets",
}


def normalised(typed: Any, kind: Any = Config, path: KeyPath = ()) -> Any:
    """Accepts what is unambiguous: `[dodge-parry]`, "PCs", "18-20", one entry for a list."""
    if get_origin(kind) is tuple:
        entries = typed if isinstance(typed, list) else [typed]
        return [normalised(each, _inner(kind, n), (*path, n)) for n, each in enumerate(entries)]
    if isinstance(typed, str):
        pattern = _AS_IN_A_STAT_BLOCK.get(str(path[-1])) if kind is int else None
        found = pattern and pattern.fullmatch(typed)
        return found[1] if found else slug(typed) if _is_choice(kind) else typed
    if not isinstance(typed, dict):
        return typed
    table, known = {}, _fields(kind)
    for name, value in typed.items():
        key = key_of(name) if known else name  # World ids and the like stay.
        if key in table:
            raise SettingError((*path, key), "it is there twice, in two spellings; remove one")
        is_name = key in known and known[key].metadata.get("is_name")
        table[key] = normalised(value, Literal[""] if is_name else _inner(kind, key), (*path, key))
    return table


def key_of(typed: str) -> str:
    return slug(typed).replace("-", "_")


def validated(table: Table) -> Settings:
    try:
        settings = Settings(_VALIDATOR.validate_python(table))
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better news.
        raise _error(min(error.errors(), key=lambda each: each["type"] == "missing")) from None
    settings.require_known_variants()
    return settings


def _error(problem: ErrorDetails) -> SettingError:
    path = tuple(problem["loc"])
    if len(path) == 5 and path[0] == "variants":  # The last is a member of the formula's union.
        return SettingError(path[:4], 'should be a formula in quotes, as in "level / 2"')
    *parents, key = path
    known = _fields(_kind_at(parents))
    example = f", as in {_EXAMPLES[str(key)]}" if key in _EXAMPLES else ""
    if problem["type"] == "missing":
        return SettingError(tuple(parents), f"it needs {key}{example}")
    if problem["type"] == "unexpected_keyword_argument":
        return SettingError(path, _unknown(problem, str(key), known), is_named=True)
    kind, _, fault = problem["type"].partition("_")
    if kind in _SHOULD_BE and fault in ("type", "parsing", "from_float"):
        return SettingError(path, f"should be {_SHOULD_BE[kind]}{example}")
    return SettingError(path, describe(problem | {"loc": ()}))


def _unknown(problem: ErrorDetails, key: str, known: dict[str, Field[Any]]) -> str:
    for name, section in _fields(Config).items():
        if key == name:
            return f"{key} belongs at the top of the file, above the first [section]"
        if key in _fields(section.type):
            return f"{key} belongs in the section [{name}], or is written {name}.{key}"
    return describe(problem | {"loc": (key,)}, known)


def _kind_at(path: Sequence[int | str]) -> Any:
    return _inner(_kind_at(path[:-1]), path[-1]) if path else Config


def _inner(kind: Any, key: int | str) -> Any:
    """The type of a section's key, a list's entry or a table's value."""
    if is_dataclass(kind):
        return found.type if (found := _fields(kind).get(str(key))) else None
    inner = [each for each in get_args(kind) if each is not Ellipsis]
    return inner[-1] if get_origin(kind) in (dict, tuple) else None


def _fields(kind: Any) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(kind)} if is_dataclass(kind) else {}


def _is_choice(kind: Any) -> bool:
    return get_origin(kind) is Literal or any(get_origin(x) is Literal for x in get_args(kind))
