"""JSON into typed shapes. Only the fields that a shape names are built, which is what is fast."""

import codecs
import json
import re
from functools import cache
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
_ESCAPE = re.compile(rb"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))")
Number = (
    Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
    | Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
    | Annotated[str, Meta(pattern=_NUMERAL)]
    | None
)


class Shape(msgspec.Struct, rename="camel", gc=False):
    """Stored data. Every field is optional, because pack sources leave out defaults.

    `isinstance` is slow on these, so loops over every item compare `type()`.
    """


def optional(value: Number) -> float | None:
    if not isinstance(value, str):
        return value
    try:
        parsed = float(value)
    except ValueError:
        return None
    return int(parsed) if parsed.is_integer() else parsed


def number(value: Number, default: float = 0) -> float:
    found = optional(value) if isinstance(value, str) else value
    return default if found is None else found


def as_utf8(saved: bytes) -> bytes:
    """Text as Notepad or PowerShell may have saved it, as plain UTF-8."""
    encoding = json.detect_encoding(saved)
    try:
        return saved if encoding == "utf-8" else saved.decode(encoding).encode()
    except UnicodeError:
        raise UnfinishedError(f"the text is not whole {encoding}; save the file as UTF-8") from None


def encoded_like(text: bytes, saved: bytes) -> bytes:
    """UTF-8 text in the encoding that `saved` has."""
    if saved.startswith(codecs.BOM_UTF16_BE):  # Python's "utf-16" writes the other order.
        return ("\ufeff" + text.decode()).encode("utf-16-be")
    encoding = json.detect_encoding(saved)
    return text if encoding == "utf-8" else text.decode().encode(encoding)


def without_half_characters(text: bytes) -> bytes:
    """JavaScript saves an emoji that was cut in two as an escape that msgspec refuses.

    The stand-in has the same length, so every position still holds for the original.
    """
    return _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], text)


def decode(text: bytes | Raw, shape: type[T], where: str = "") -> T:
    """Raises an error that names the field. `where` is the path of `text` in its actor."""
    try:
        value: T = _decoder(shape).decode(text)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        raise ActorError(_describe(error, where)) from None
    except msgspec.DecodeError as error:
        if (whole := without_half_characters(bytes(text))) != bytes(text):
            return decode(whole, shape, where)
        raise UnfinishedError(_describe_syntax(error, bytes(text))) from None
    except RecursionError:
        raise ActorError(TOO_DEEP) from None
    return value


def value_at(data: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in path.split("."):
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        else:
            return None
    return data


def without_nulls(value: Any, depth: int = 0) -> Any:
    """In our flags a null means the same as a missing key."""
    if depth > 10:  # Deeper than any flag of ours, so it will differ anyway.
        return "..."
    if isinstance(value, dict):
        return {k: without_nulls(v, depth + 1) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [without_nulls(each, depth + 1) for each in value]
    return value


@cache
def _decoder(shape: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, strict=False)


_KINDS = {
    "str": "text", "int": "a number", "float": "a number", "bool": "true or false",
    "array": "a list", "object": "an object", "null": "null",
}  # fmt: skip


def _describe(error: msgspec.ValidationError, where: str) -> str:
    problem, _, path = str(error).partition(" - at `$")
    if "matching regex" in problem:
        problem = "expected a number, got text"
    elif "=" in problem or "out of range" in problem:
        problem = f"this number is too large (the limit is {LARGEST:,})"
    elif found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", problem):
        expected = _KINDS.get(found[1].split(" | ")[0], found[1])
        problem = f"expected {expected}, got {_KINDS.get(found[2], found[2])}"
    field = (where + path.rstrip("`")).lstrip(".")
    return f"{field}: {problem}" if field else problem


def _describe_syntax(error: msgspec.DecodeError, text: bytes) -> str:
    message = str(error)
    if "truncated" in message:
        return "the JSON is cut off" if text.strip() else "the file is empty"
    if "UTF-8" in message:
        return NOT_UTF8
    if found := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message):
        line = text.count(b"\n", 0, int(found[2])) + 1
        return f"not valid JSON: {found[1]} on line {line}"
    return f"not valid JSON: {message}"
