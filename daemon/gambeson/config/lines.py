"""Finds the line of a setting in config.toml, so that a message can point to it."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from gambeson.config.checking import KeyPath, key_as_typed
from gambeson.errors import SettingError

_MOST_LINES_OF_A_VALUE = 40


def with_location(error: SettingError, text: str) -> str:
    """Returns the error's message with its line, and an attack's name in place of its number."""
    line, path = line_of(error.path, text), error.path
    where = [f"line {line}"] if line else []
    if path[:1] == ("attacks",) and path[1:]:
        name = _value_at(tomllib.loads(text), (*path[:2], "name"))
        number = int(path[1]) + 1
        where.append(f"the attack {name[:60]!r}" if isinstance(name, str) else f"attack {number}")
        error = SettingError(path[2:], error.problem, is_named=error.is_named)
    return f"{', '.join(where)}: {error}" if where else str(error)


def line_of(path: KeyPath, text: str) -> int | None:
    """Returns the number of the line that sets `path`, or None if the file does not set it.

    The parser keeps no positions, so this searches for the shortest start of the file that has it.
    """
    lines = text.split("\n")

    def parse_start(count: int) -> tuple[int, Any]:
        """Returns the length and the data of the longest valid TOML in the first `count` lines."""
        for end in range(count, max(-1, count - _MOST_LINES_OF_A_VALUE), -1):
            with suppress(ValueError):
                return end, tomllib.loads("\n".join(lines[:end]) + "\n")
        return count, {}

    counts = range(len(lines) + 1)
    last = bisect_left(counts, True, key=lambda n: _value_at(parse_start(n)[1], path) is not None)
    return parse_start(last - 1)[0] + 1 if 0 < last < len(counts) else None


def _value_at(value: Any, path: KeyPath) -> Any:
    for key in path:
        if isinstance(key, int):
            entries = value if isinstance(value, list) else [value]
            value = entries[key] if key < len(entries) else None
        elif isinstance(value, dict):
            value = value.get(key_as_typed(key, value))
        else:
            return None
    return value
