"""Checks a table of settings with pydantic, and says what is wrong in a GM's words."""

from collections.abc import Sequence
from dataclasses import Field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from gambeson.errors import ConfigError
from gambeson.model.validation import describe
from gambeson.settings import Config, Settings, Table, slug


def normalised(typed: Any, kind: Any) -> Any:
    """`[dodge-parry]` is as good as `[dodge_parry]`, and "PCs" as "pcs". World ids stay."""
    if isinstance(typed, list):
        return [normalised(each, _inner(kind, 0)) for each in typed]
    if not isinstance(typed, dict):
        return slug(typed) if isinstance(typed, str) and _is_choice(kind) else typed
    if not is_dataclass(kind):
        return {key: normalised(value, _inner(kind, key)) for key, value in typed.items()}
    table = {}
    for name, value in typed.items():
        key = name.replace("-", "_")
        is_name = key in _fields(kind) and _fields(kind)[key].metadata.get("is_name")
        table[key] = normalised(value, Literal[""] if is_name else _inner(kind, key))
    return table


def validated(table: Table, origin: str) -> Config:
    try:
        config = _validator().validate_python(table)
        Settings(config).require_known_variants()
    except ValidationError as error:
        raise ConfigError(f"{origin}: {_describe(error.errors()[0])}") from None
    except ConfigError as error:
        raise ConfigError(f"{origin}: {error}") from None
    return config


@cache
def _validator() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def _describe(problem: ErrorDetails) -> str:
    *parents, key = problem["loc"]
    known = _fields(_kind_at(parents))
    if parents and key in _fields(Config) and known and key not in known:
        return f"{key} belongs at the top of the file, above the first [section]"
    return describe(problem, known)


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
