"""A YAML pack source. The flag is spliced into the text, so comments and layout stay."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import yaml

from gambeson.decoding import NOT_UTF8, TOO_DEEP
from gambeson.errors import ActorError, UnfinishedError, UnsupportedError
from gambeson.files.actor_file import FLAG_PATH, ActorFile, Flag, nested
from gambeson.files.reading import YAML_LIMIT

DEPTH_LIMIT = 64

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_LAST_COMMENT = re.compile(r"(?:[ \t]+#[^\r\n]*)?")


class _Loader(yaml.CSafeLoader):
    """Foundry's tools read YAML 1.2, in which `No` and `12:30` are text."""


class _Dumper(yaml.CSafeDumper):
    """Quotes any text that either version of YAML would read as something else."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern, _first in (
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", r"[-+]?(0|[1-9][0-9]{0,99})", "-+0123456789"),
    ("float", r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", "-+.0123456789"),
    ("merge", r"<<", "<"),
):
    for _side in (_Loader, _Dumper):
        _side.add_implicit_resolver(
            f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), list(_first)
        )


@dataclass(slots=True)
class _Span:
    """Where a value lies in the text, and the one entry of it that leads to our flag."""

    start: int
    end: int
    size: int
    """With every alias expanded."""
    is_flow: bool = False
    key_column: int | None = None
    """None unless it is a mapping with entries."""
    entry: "tuple[_Span, _Span] | None" = None
    """Its key and its value."""
    last: int = 0
    """Where its last value ends."""


class YamlFile(ActorFile):
    limit = YAML_LIMIT

    @cached_property
    def _source(self) -> str:
        try:
            return self.text.decode()
        except UnicodeError:
            raise UnfinishedError(NOT_UTF8) from None

    @cached_property
    def _parsed(self) -> tuple[_Span, bytes]:
        return _parse(self._source)

    def documents(self) -> Sequence[bytes]:
        return [self._parsed[1]]

    def _edited(self, flags: dict[int, Flag]) -> bytes:
        root, before = self._parsed
        edited = _set(self._source, root, FLAG_PATH, flags[0])
        expected = holder = msgspec.json.decode(before)
        for key in FLAG_PATH[:-1]:
            holder[key] = holder = holder.get(key) or {}
        holder[FLAG_PATH[-1]] = flags[0]
        # Anchors and merges can tie our place in the text to another.
        try:
            is_sound = msgspec.json.decode(_parse(edited)[1]) == expected
        except ActorError:
            is_sound = False
        if not is_sound:
            raise ActorError("the flag cannot be added without changing other data in this YAML")
        return edited.encode()


def _parse(source: str) -> tuple[_Span, bytes]:
    try:
        # Measured first: libyaml builds its tree by recursion, which deep nesting would crash.
        events = iter(yaml.parse(source, _Loader))
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        if first is None:
            raise UnfinishedError("the file is empty")
        root = _measure(first, events, FLAG_PATH, {}, 0)
        if any(isinstance(event, yaml.NodeEvent) for event in events):
            raise UnsupportedError("it holds several YAML documents, which no pack source does")
        return root, msgspec.json.encode(yaml.load(source, _Loader))
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UnfinishedError(f"not valid YAML: {error.problem}{line}") from None
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise UnfinishedError(f"not valid YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise ActorError(TOO_DEEP) from None


def _measure(
    event: Any, events: Iterator[Any], path: Sequence[str], anchors: dict[str, int], depth: int
) -> _Span:
    span = _Span(event.start_mark.index, event.end_mark.index, 1)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise ActorError(f"the alias *{event.anchor} has no finished anchor before it")
        span.size = anchors[event.anchor]
        return span
    if isinstance(event, yaml.ScalarEvent):
        span.size += len(event.value)
    else:
        _measure_collection(span, event, events, path, anchors, depth + 1)
    if event.anchor:
        anchors[event.anchor] = span.size
    return span


def _measure_collection(
    span: _Span,
    start: Any,
    events: Iterator[Any],
    path: Sequence[str],
    anchors: dict[str, int],
    depth: int,
) -> None:
    if depth > DEPTH_LIMIT:
        raise ActorError(f"nested more than {DEPTH_LIMIT} deep")
    span.is_flow = bool(start.flow_style)
    is_mapping = isinstance(start, yaml.MappingStartEvent)
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        inner = _measure(event, events, (), anchors, depth)
        if is_mapping:
            leads_on = bool(path) and getattr(event, "value", None) == path[0]
            span.key_column, key = event.start_mark.column, inner
            inner = _measure(next(events), events, path[1:] if leads_on else (), anchors, depth)
            span.size += key.size
            span.entry = (key, inner) if leads_on else span.entry
        span.size += inner.size
        span.end = span.last = inner.end
        if span.size > YAML_LIMIT:
            raise ActorError("its aliases expand past the limit of 16 MB")
    if span.is_flow:
        span.end = event.end_mark.index  # type: ignore[union-attr]


def _set(source: str, span: _Span, path: Sequence[str], flag: Flag) -> str:
    if span.entry and path[1:] and span.entry[1].key_column is not None:
        return _set(source, span.entry[1], path[1:], flag)
    newline = "\r\n" if "\r\n" in source else "\n"
    line_start = newline + " " * (span.key_column or 0)
    if span.is_flow:
        return _set_in_flow(source, span, path, flag)
    block = yaml.dump(nested(path, flag), Dumper=_Dumper, sort_keys=False, width=1_000_000)
    entry = block.rstrip("\n").replace("\n", line_start)

    if span.entry:
        key, old = span.entry
        end, comments_end = old.end, old.start
        if path[1:]:  # An empty value gives way, and its comments go beside the key.
            end = comments_end = _LAST_COMMENT.match(source, old.end).end()  # type: ignore[union-attr]
        if comments := _COMMENT.findall(source, key.end, comments_end):
            entry = entry.replace(":", ": " + f"{line_start}  ".join(comments), 1)
        return source[: key.start] + entry + source[end:]
    # After the line on which the last value ends. A block of text ends with its line break.
    line_end = re.compile(r"\r?\n|\Z").search(source, span.end - (source[span.end - 1] == "\n"))
    end = len(source[: line_end.start() if line_end else None].removesuffix("\r"))
    return source[:end] + line_start + entry + source[end:]


def _set_in_flow(source: str, span: _Span, path: Sequence[str], flag: Flag) -> str:
    """Within braces. Text is only added, apart from a null or an earlier flag."""
    entry = json.dumps(nested(path, flag))[1:-1]
    if not span.entry:
        return f"{source[: span.last]}, {entry}{source[span.last :]}"
    key, old = span.entry
    if path[1:] and old.is_flow:
        inner = json.dumps(nested(path[1:], flag))[1:-1]
        return source[: old.end - 1] + inner + source[old.end - 1 :]
    gap = " " if ":" in source[key.end : old.start] else ": "
    value = gap * (old.start == old.end) + json.dumps(nested(path[1:], flag))
    return source[: old.start] + value + source[old.end :]
