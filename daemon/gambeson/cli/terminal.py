"""Plain output that fits the terminal. All text passes through `printable` here."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import click

from gambeson.escaping import printable

_COLORS = {"error": "red", "warning": "yellow"}


@cache
def width() -> int:
    return min(max(shutil.get_terminal_size().columns, 60), 120) - 1


def styled(text: str, **style: Any) -> str:
    text = printable(text)
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


def say(lines: Iterable[str]) -> None:
    """A result, on stdout. Its lines come from the functions below, or from `styled`."""
    click.echo("\n".join(lines))


def tell(text: str) -> None:
    """Anything that is not a result goes to stderr."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def complain(kind: str, text: str) -> None:
    sys.stdout.flush()
    click.echo(f"{styled(kind + ':', fg=_COLORS.get(kind))} {printable(text)}", file=sys.stderr)


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fitted(text: str, room: int, *, keep_end: bool = False) -> str:
    """Cut to `room` columns."""
    text = printable(text)
    if cells(text) <= room:
        return text
    text = text[-room:] if keep_end else text[:room]
    while text and cells(text) > room - 3:
        text = text[1:] if keep_end else text[:-1]
    return f"...{text}" if keep_end else f"{text}..."


def wrapped(lead: str, parts: Iterable[str], separator: str = " ") -> list[str]:
    """The parts after `lead`, with lines broken only between them where that is possible."""
    indent, room = " " * cells(lead), width() - cells(lead) - 1
    lines = [""]
    for part in map(printable, parts):
        if cells(part) > room and " " in part:
            lines += [line.strip() for line in wrapped(indent + " ", part.split())]
        elif lines[-1] and cells(lines[-1] + separator + part) > room:
            lines[-1] += separator.rstrip()
            lines.append(fitted(part, room))
        else:
            lines[-1] += separator + part if lines[-1] else fitted(part, room)
    first, *rest = [line for line in lines if line] or [""]
    return [lead + first, *(indent + line for line in rest)]


def table(
    groups: Sequence[tuple[str, Sequence[str]]], rows: Sequence[Sequence[str]], first: str = "Actor"
) -> list[str]:
    """A column of names, then titled groups of columns. Names give way when room is short."""
    titles = [title for _, columns in groups for title in columns]
    sizes = [max(len(title), *(len(row[n]) for row in rows)) for n, title in enumerate(titles, 1)]
    ends = list(accumulate(len(columns) for _, columns in groups))
    for (title, columns), end in zip(groups, ends, strict=True):  # A group's title must fit too.
        span = sum(sizes[end - len(columns) : end]) + 2 * (len(columns) - 1)
        sizes[end - 1] += max(0, len(title) - span)
    firsts = {0, *ends}
    gaps = [" | " if n in firsts else "  " for n in range(len(titles))]
    # Prose is easier to read in short lines, but a table may use the whole terminal, or file.
    room = max(
        shutil.get_terminal_size((10_000, 1)).columns - 1 - sum(sizes) - sum(map(len, gaps)), 12
    )
    names = [fitted(name, room) for name in (first, *(row[0] for row in rows))]
    room = max(map(cells, names))

    def line(name: str, values: Sequence[str]) -> str:
        columns = (
            gap + value.rjust(size) for gap, value, size in zip(gaps, values, sizes, strict=True)
        )
        return (name + " " * (room - cells(name)) + "".join(columns)).rstrip(" |")

    heading, start = " " * room, 0
    for title, columns in groups:
        span = sum(sizes[start : start + len(columns)]) + 2 * (len(columns) - 1)
        heading, start = f"{heading} | {title:<{span}}", start + len(columns)
    body = [line(name, row[1:]) for name, row in zip(names[1:], rows, strict=True)]
    return [
        styled(heading.rstrip(" |"), bold=True),
        styled(line(names[0], titles), bold=True),
        *body,
    ]


def shown(value: object) -> str:
    """A value of a result, as people write it."""
    if value is None or value in ([], ""):
        return "-"
    if isinstance(value, list):
        return ", ".join(
            " ".join(map(str, x.values())) if isinstance(x, dict) else str(x) for x in value
        )
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}".replace("_", " ") for key, each in value.items() if each)
    return f"{value:g}" if isinstance(value, float) else str(value)
