"""Finds where the values that lead to our flag lie in YAML text, and enforces its limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from gambeson.errors import ActorError
from gambeson.files.formats.flag_place import FLAG_PATH, NESTING_KEYS
from gambeson.files.reading import YAML_LIMIT

DEPTH_LIMIT = 64
COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")

_KEYS = frozenset(FLAG_PATH + NESTING_KEYS)


@dataclass(slots=True)
class Span:
    """Where one value lies in the text. A flow value is one in braces or square brackets."""

    start: int
    end: int
    size: int
    """The size that the value has once every alias is expanded."""
    is_flow: bool = False
    key_column: int | None = None
    """The column of the value's keys, or None unless it is a mapping with entries."""
    entries: "dict[str | int, SpanEntry]" = field(default_factory=dict)
    """The entries of the value that may lead to a flag of ours."""
    last_value_end: int | None = None

    def line_start(self, source: str) -> str:
        """Returns the line break and indent that go before a further key."""
        return ("\r\n" if "\r\n" in source else "\n") + " " * (self.key_column or 0)


class SpanEntry(NamedTuple):
    key: Span
    """The key's span. An entry of a list has no key, so there it is the value's."""
    value: Span
    after: int | None
    """The position at which the value before this entry ends, if there is one."""


def measure(event: Any, events: Iterator[Any], anchors: dict[str, int], depth: int) -> Span:
    """Returns the span of the value that `event` starts. `anchors` holds each anchor's size."""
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
        key = value = measure(event, events, anchors, depth)
        if is_mapping:
            span.key_column = event.start_mark.column
            value = measure(next(events), events, anchors, depth)
            span.size += key.size
            if (name := getattr(event, "value", "")) in _KEYS:
                span.entries[name] = SpanEntry(key, value, span.last_value_end)
        elif value.entries:
            span.entries[index] = SpanEntry(key, value, span.last_value_end)
        index += 1
        span.size += value.size
        span.end = span.last_value_end = value.end
        if span.size > YAML_LIMIT:
            raise ActorError("its aliases expand past the limit of 16 MB")
    if span.is_flow:
        span.end = event.end_mark.index  # type: ignore[union-attr]
