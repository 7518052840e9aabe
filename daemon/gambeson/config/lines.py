"""Finds a setting in the text of config.toml. The parser keeps no positions, so it is asked."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from gambeson.config.checking import KeyPath, key_of
from gambeson.errors import SettingError

_LONGEST_VALUE = 40  # In lines.


def located(error: SettingError, text: str) -> str:
    """The error with its line, and with an attack's name in place of its number."""
    line, path = line_of(error.path, text), error.path
    where = [f"line {line}"] if line else []
    if path[:1] == ("attacks",) and path[1:]:
        name = _at(tomllib.loads(text), (*path[:2], "name"))
        where.append(
            f"the attack {name[:60]!r}" if isinstance(name, str) else f"attack {int(path[1]) + 1}"
        )
        error = SettingError(path[2:], error.problem, is_named=error.is_named)
    return f"{', '.join(where)}: {error}" if where else str(error)


def line_of(path: KeyPath, text: str) -> int | None:
    lines = text.split("\n")

    def whole(count: int) -> tuple[int, Any]:
        """The longest start of the file, up to `count` lines, that is TOML by itself."""
        for end in range(count, max(-1, count - _LONGEST_VALUE), -1):
            with suppress(ValueError):
                return end, tomllib.loads("\n".join(lines[:end]) + "\n")
        return count, {}

    counts = range(len(lines) + 1)
    last = bisect_left(counts, True, key=lambda count: _at(whole(count)[1], path) is not None)
    return whole(last - 1)[0] + 1 if 0 < last < len(counts) else None


def _at(value: Any, path: KeyPath) -> Any:
    for key in path:
        if isinstance(key, int):
            entries = value if isinstance(value, list) else [value]
            value = entries[key] if key < len(entries) else None
        elif isinstance(value, dict):
            alike = (each for typed, each in value.items() if key_of(typed) == key_of(key))
            value = value.get(key, next(alike, None))
        else:
            return None
    return value
