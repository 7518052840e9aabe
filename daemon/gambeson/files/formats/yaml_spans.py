"""Where the values that lead to our flag lie in YAML text, measured within the limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from gambeson.errors import ActorError
from gambeson.files.formats.flag_place import FLAG_PATH, WAYS_IN
from gambeson.files.reading import YAML_LIMIT

DEPTH_LIMIT = 64
COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")

_KEYS = frozenset(FLAG_PATH + WAYS_IN)


@dataclass(slots=True)
class Span:
    start: int
    end: int
    size: int
    """With every alias expanded."""
    is_flow: bool = False
    key_column: int | None = None
    """None unless it is a mapping with entries."""
    entries: "dict[str | int, Entry]" = field(default_factory=dict)
    """Only those that may lead to a flag of ours."""
    last: int | None = None
    """Where its last value ends."""

    def line_start(self, source: str) -> str:
        """What comes before a further key."""
        return ("\r\n" if "\r\n" in source else "\n") + " " * (self.key_column or 0)


class Entry(NamedTuple):
    key: Span
    """In a list, the value again."""
    value: Span
    after: int | None
    """Where the value before it ends."""


def measure(event: Any, events: Iterator[Any], anchors: dict[str, int], depth: int) -> Span:
    span = Span(event.start_mark.index, event.end_mark.index, 1)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise ActorError(f"the alias *{event.anchor} has no finished anchor before it")
        span.size = anchors[event.anchor]
        return span
    if isinstance(event, yaml.ScalarEvent):
        span.size += len(event.value)
    else:
        _measure_collection(span, event, events, anchors, depth + 1)
    if event.anchor:
        anchors[event.anchor] = span.size
    return span


def _measure_collection(
    span: Span, start: Any, events: Iterator[Any], anchors: dict[str, int], depth: int
) -> None:
    if depth > DEPTH_LIMIT:
        raise ActorError(f"nested more than {DEPTH_LIMIT} deep")
    span.is_flow = bool(start.flow_style)
    is_mapping = isinstance(start, yaml.MappingStartEvent)
    index = 0
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        key = inner = measure(event, events, anchors, depth)
        if is_mapping:
            span.key_column = event.start_mark.column
            inner = measure(next(events), events, anchors, depth)
            span.size += key.size
            if (name := getattr(event, "value", "")) in _KEYS:
                span.entries[name] = Entry(key, inner, span.last)
        elif inner.entries:
            span.entries[index] = Entry(key, inner, span.last)
        index += 1
        span.size += inner.size
        span.end = span.last = inner.end
        if span.size > YAML_LIMIT:
            raise ActorError("its aliases expand past the limit of 16 MB")
    if span.is_flow:
        span.end = event.end_mark.index  # type: ignore[union-attr]
