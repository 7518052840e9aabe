"""Prints text that fits the terminal. `printable` keeps control codes in names from acting."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from functools import cache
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


def print_lines(lines: Iterable[str]) -> None:
    """Prints a result to stdout. Unsafe text must have passed through `printable` already."""
    click.echo("\n".join(lines))


def print_rows(rows: Iterable[str | list[str]]) -> None:
    """Prints rows that are one plain line each, or lists of lines that may be styled."""
    for row in rows:
        if isinstance(row, str):
            sys.stdout.write(f"{row}\n")
        else:
            print_lines(row)


def print_message(text: str) -> None:
    """Prints a message that is not a result, and so goes to stderr."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def print_problem(kind: str, text: str) -> None:
    sys.stdout.flush()
    click.echo(f"{styled(kind + ':', fg=_COLORS.get(kind))} {printable(text)}", file=sys.stderr)


def display_width(text: str) -> int:
    """Returns the number of columns that `text` takes. Many Asian characters take two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fitted(text: str, room: int, *, keep_end: bool = False) -> str:
    """Returns the text, shortened with an ellipsis if it takes more than `room` columns."""
    text = printable(text)
    if display_width(text) <= room:
        return text
    text = text[-room:] if keep_end else text[:room]
    while text and display_width(text) > room - 3:
        text = text[1:] if keep_end else text[:-1]
    return f"...{text}" if keep_end else f"{text}..."


def wrapped(lead: str, parts: Iterable[str], separator: str = " ") -> list[str]:
    """Returns lines of the parts after `lead`, broken only between parts where that is possible."""
    indent, room = " " * display_width(lead), width() - display_width(lead) - 1
    lines = [""]
    for part in map(printable, parts):
        if display_width(part) > room and " " in part:
            lines += [line.strip() for line in wrapped(indent + " ", part.split())]
        elif lines[-1] and display_width(lines[-1] + separator + part) > room:
            lines[-1] += separator.rstrip()
            lines.append(fitted(part, room))
        else:
            lines[-1] += separator + part if lines[-1] else fitted(part, room)
    first, *rest = [line for line in lines if line] or [""]
    return [lead + first, *(indent + line for line in rest)]


def hanging(parts: Iterable[str], separator: str = " ") -> list[str]:
    """Returns one entry of a list: its first line is indented, and any further lines more so."""
    first, *rest = wrapped("    ", parts, separator)
    return [first[2:], *rest]


def table(
    groups: Sequence[tuple[str, Sequence[str]]], rows: Sequence[Sequence[str]], first: str = "Actor"
) -> list[str]:
    """Returns the lines of a table: a column of names, headed `first`, then groups of columns.

    Each group is a heading with its columns' titles. Names are shortened when room is short.
    """
    titles = [title for _, columns in groups for title in columns]
    widths = [max(len(title), *(len(row[n]) for row in rows)) for n, title in enumerate(titles, 1)]
    gaps, headings = list[str](), ""
    for heading, columns in groups:
        start, end = len(gaps), len(gaps) + len(columns)
        span = sum(widths[start:end]) + 2 * (len(columns) - 1)
        widths[end - 1] += max(0, len(heading) - span)  # The heading must fit too.
        gaps += [" | "] + ["  "] * (len(columns) - 1)
        headings += f" | {heading:<{span}}"
    # Prose is easier to read in short lines, but a table may use the whole terminal, or file.
    room = shutil.get_terminal_size((10_000, 1)).columns - 1 - sum(widths) - sum(map(len, gaps))
    names = [fitted(name, max(room, 12)) for name in (first, *(row[0] for row in rows))]
    name_width = max(map(display_width, names))

    lines = [" " * name_width + headings]
    for name, values in zip(names, [titles, *(row[1:] for row in rows)], strict=True):
        cells = zip(gaps, values, widths, strict=True)
        padding = " " * (name_width - display_width(name))
        lines.append(name + padding + "".join(gap + text.rjust(size) for gap, text, size in cells))
    lines = [line.rstrip(" |") for line in lines]
    return [styled(line, bold=True) for line in lines[:2]] + lines[2:]


def format_value(value: object) -> str:
    """Returns one value of a result as people write it."""
    if value is None or value in ([], ""):
        return "-"
    if isinstance(value, list):
        entries = (entry.values() if isinstance(entry, dict) else [entry] for entry in value)
        return ", ".join(" ".join(map(str, words)) for words in entries)
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}".replace("_", " ") for key, each in value.items() if each)
    return f"{value:g}" if isinstance(value, float) else str(value)
