"""Checks a table of settings with pydantic, and says what is wrong in a GM's words."""

import re
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from functools import reduce
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from gambeson.config.settings import Config, Settings, Table
from gambeson.errors import SettingError
from gambeson.model.spelling import nearest
from gambeson.model.terms import slug
from gambeson.model.validation import describe
from gambeson.variants.own.definition import OwnAttack

KeyPath = tuple[str | int, ...]

_VALIDATOR = TypeAdapter(Config)

_STAT_BLOCK_SPELLINGS = {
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


def normalise(value: Any, expected: Any = Config, path: KeyPath = ()) -> Any:
    """Returns `value`, which is a setting of the `expected` type, in its standard spelling.

    A GM may type what is unambiguous: `[dodge-parry]`, "PCs", "18-20", or one entry for a list.
    """
    if get_origin(expected) is tuple:
        entries = enumerate(value if isinstance(value, list) else [value])
        return [normalise(entry, _type_inside(expected, n), (*path, n)) for n, entry in entries]
    if isinstance(value, str):
        pattern = _STAT_BLOCK_SPELLINGS.get(str(path[-1])) if expected is int else None
        if pattern and (match := pattern.fullmatch(value)):
            return match[1]
        return slug(value) if _is_choice(expected) else value
    if not isinstance(value, dict):
        return value
    table, known = {}, _fields_by_name(expected)
    for name, inner in value.items():
        key = setting_key(name) if known else name  # Names of worlds and variants stay as typed.
        if key in table:
            raise SettingError((*path, key), "it is there twice, in two spellings; remove one")
        # A key that names a variant is spelt like a choice, although any name may stand there.
        names_a_variant = key in known and known[key].metadata.get("is_name")
        inner_type = Literal[""] if names_a_variant else _type_inside(expected, key)
        table[key] = normalise(inner, inner_type, (*path, key))
    return table


def setting_key(typed: str) -> str:
    return slug(typed).replace("-", "_")


def key_as_typed(key: str, table: Mapping[str, Any]) -> str:
    """Returns `key` as the table spells it, or unchanged if the table lacks it."""
    spellings = (typed for typed in table if setting_key(typed) == setting_key(key))
    return key if key in table else next(spellings, key)


def validate(table: Table) -> Settings:
    try:
        settings = Settings(_VALIDATOR.validate_python(table))
    except ValidationError as error:
        # A misspelt key is also a missing one, and naming the misspelling helps more.
        first = min(error.errors(), key=lambda problem: problem["type"] == "missing")
        raise _setting_error(first) from None
    settings.require_known_variants()
    return settings


def _setting_error(problem: ErrorDetails) -> SettingError:
    path = tuple(problem["loc"])
    if len(path) == 5 and path[0] == "variants":  # pydantic adds a step for a formula's type.
        return SettingError(path[:4], 'should be a formula in quotes, as in "level / 2"')
    *parents, key = path
    known = _fields_by_name(reduce(_type_inside, parents, Config))
    example = f", as in {_EXAMPLES[str(key)]}" if key in _EXAMPLES else ""
    if problem["type"] == "missing":
        return SettingError(tuple(parents), f"it needs {key}{example}")
    if problem["type"] == "unexpected_keyword_argument":
        return SettingError(path, _unknown_key_message(problem, str(key), known), is_named=True)
    type_name, _, fault = problem["type"].partition("_")
    if type_name in _SHOULD_BE and fault in ("type", "parsing", "from_float"):
        return SettingError(path, f"should be {_SHOULD_BE[type_name]}{example}")
    return SettingError(path, describe(problem | {"loc": ()}))


def _unknown_key_message(problem: ErrorDetails, key: str, known: dict[str, Field[Any]]) -> str:
    is_in_a_variant = problem["loc"][0] == "variants"
    if is_in_a_variant and key in _fields_by_name(OwnAttack):
        return f"{key} belongs in this variant's attack, and is written attack.{key}"
    if is_in_a_variant and nearest(key, known):
        return describe(problem | {"loc": (key,)}, known)
    for name, section in _fields_by_name(Config).items():
        if is_in_a_variant and name != "pf1" and key in _fields_by_name(section.type):
            return f"to set {key} for this variant alone, write options.{key}"
        if key == name:
            return f"{key} belongs at the top of the file, above the first [section]"
        if key in _fields_by_name(section.type):
            return f"{key} belongs in the section [{name}], or is written {name}.{key}"
    return describe(problem | {"loc": (key,)}, known)


def _type_inside(outer: Any, key: int | str) -> Any:
    """Returns the type of a section's key, of a list's entry or of a table's value."""
    if is_dataclass(outer):
        return field.type if (field := _fields_by_name(outer).get(str(key))) else None
    inner = [each for each in get_args(outer) if each is not Ellipsis]
    return inner[-1] if get_origin(outer) in (dict, tuple) else None


def _fields_by_name(section: Any) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(section)} if is_dataclass(section) else {}


def _is_choice(expected: Any) -> bool:
    return any(get_origin(member) is Literal for member in (expected, *get_args(expected)))
