"""Decodes JSON into typed shapes. It is fast because it builds only the fields a shape names."""

import codecs
import json
import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw

from gambeson.errors import ActorError, UnfinishedError
from gambeson.model.world import LARGEST

T = TypeVar("T")

NULL = Raw(b"null")
NOT_UTF8 = "the text is not UTF-8; save the file as UTF-8"
TOO_DEEP = "nested too deeply to be an actor"

# Old data and hand edits hold numbers as text: "+6", " 2", and "" or a dash for none.
_NUMERAL = r"^\s*([-+]?(\d{1,9}(\.\d*)?|\.\d+)|[-\u2013\u2014])?\s*$"
Number = (
    Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
    | Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
    | Annotated[str, Meta(pattern=_NUMERAL)]
    | None
)
# It matches an escaped backslash, a whole surrogate pair, or (as its group) half of a pair.
_ESCAPE = re.compile(rb"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))")


class Shape(msgspec.Struct, rename="camel", gc=False):
    """The base of all stored data. Every field is optional, as pack sources leave out defaults.

    `isinstance` is slow on these, so loops over every item compare `type()`.
    """


class Valued(Shape):
    value: Number = None


def optional(value: Number) -> float | None:
    """Returns a stored number, which may be written as text, or None if it is blank."""
    if not isinstance(value, str):
        return value
    try:
        parsed = float(value)
    except ValueError:
        return None
    return int(parsed) if parsed.is_integer() else parsed


def number(value: Number, default: float = 0) -> float:
    """Returns a stored number, which may be written as text, or `default` if it is blank."""
    parsed = optional(value) if isinstance(value, str) else value
    return default if parsed is None else parsed


def number_in(field: Valued | None, default: float = 0) -> float:
    """Returns the number in a field such as `{"value": 3}`, or `default` if it has none."""
    return number(field.value, default) if field else default


def as_utf8(saved: bytes) -> bytes:
    """Converts text to plain UTF-8 from whatever Notepad or PowerShell has saved it as."""
    encoding = json.detect_encoding(saved)
    try:
        return saved if encoding == "utf-8" else saved.decode(encoding).encode()
    except UnicodeError:
        raise UnfinishedError(f"the text is not whole {encoding}; save the file as UTF-8") from None


def encoded_like(text: bytes, saved: bytes) -> bytes:
    """Converts UTF-8 text to the encoding that `saved` has."""
    if saved.startswith(codecs.BOM_UTF16_BE):  # Python's "utf-16" writes the other order.
        return ("\ufeff" + text.decode()).encode("utf-16-be")
    encoding = json.detect_encoding(saved)
    return text if encoding == "utf-8" else text.decode().encode(encoding)


def without_half_characters(text: bytes) -> bytes:
    """Replaces each half of an emoji, which JavaScript saves as an escape that msgspec refuses.

    The replacement has the same length, so every position still holds for the original.
    """
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)


def decode(text: bytes | Raw, shape: type[T], where: str = "") -> T:
    """Decodes JSON, or raises an error that names the field. `where` is the path to `text`."""
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise ActorError(_describe(error, where)) from None
    except msgspec.DecodeError as error:
        if (whole := without_half_characters(bytes(text))) != bytes(text):
            return decode(whole, shape, where)
        raise UnfinishedError(_describe_syntax(error, bytes(text))) from None
    except RecursionError:
        raise ActorError(TOO_DEEP) from None


def value_at(data: Any, path: str) -> Any:
    """Returns the value at a dotted path, or None if the path leads nowhere."""
    for key in path.split("."):
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        else:
            return None
    return data


def without_nulls(value: Any, depth: int = 0) -> Any:
    """Returns a copy without null entries, which in our flags mean the same as missing ones."""
    if depth > 10:  # Deeper than any flag of ours, so it will differ anyway.
        return "..."
    if isinstance(value, dict):
        return {k: without_nulls(v, depth + 1) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [without_nulls(each, depth + 1) for each in value]
    return value


_TYPE_NAMES = {
    "str": "text", "int": "a number", "float": "a number", "bool": "true or false",
    "array": "a list", "object": "an object", "null": "null",
}  # fmt: skip


def _describe(error: msgspec.ValidationError, where: str) -> str:
    """Rewords msgspec's message for a GM. The message is all that its errors carry."""
    problem, _, path = str(error).partition(" - at `$")
    if "matching regex" in problem:
        problem = "expected a number, got text"
    elif "=" in problem or "out of range" in problem:
        problem = f"this number is too large (the limit is {LARGEST:,})"
    elif types := re.fullmatch(r"Expected `(.*)`, got `(.*)`", problem):
        expected = _TYPE_NAMES.get(types[1].split(" | ")[0], types[1])
        problem = f"expected {expected}, got {_TYPE_NAMES.get(types[2], types[2])}"
    field = (where + path.rstrip("`")).lstrip(".")
    return f"{field}: {problem}" if field else problem


def _describe_syntax(error: msgspec.DecodeError, text: bytes) -> str:
    message = str(error)
    if "truncated" in message:
        return "the JSON is cut off" if text.strip() else "the file is empty"
    if "UTF-8" in message:
        return NOT_UTF8
    if malformed := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message):
        line = text.count(b"\n", 0, int(malformed[2])) + 1
        return f"not valid JSON: {malformed[1]} on line {line}"
    return f"not valid JSON: {message}"
