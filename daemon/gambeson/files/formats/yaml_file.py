"""A YAML pack source. The flag is spliced into the text, so comments and layout stay."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec
import yaml
from msgspec import Raw

from gambeson.decoding import NOT_UTF8, TOO_DEEP
from gambeson.errors import ActorError, UnfinishedError, UnsupportedError
from gambeson.files.formats.actor_file import ActorFile, Flag, may_hold_actors, nested
from gambeson.files.formats.flag_place import FLAG_PATH, Cuts
from gambeson.files.formats.yaml_cuts import TIED, USUAL, after_cuts
from gambeson.files.formats.yaml_spans import COMMENT, Span, measure
from gambeson.files.reading import YAML_LIMIT

_QUICK_TO_PARSE = 50_000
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


class YamlFile(ActorFile):
    limit = YAML_LIMIT
    usual = USUAL

    @cached_property
    def _source(self) -> str:
        try:
            return self.text.decode()
        except UnicodeError:
            raise UnfinishedError(NOT_UTF8) from None

    @cached_property
    def _parsed(self) -> tuple[Span, bytes]:
        return _parse(self._source)

    def documents(self) -> Sequence[bytes]:
        is_other_data = len(self.text) > _QUICK_TO_PARSE and not may_hold_actors(self.text)
        return [] if is_other_data else [self._parsed[1]]

    def _edited(self, flags: dict[int, Flag]) -> bytes:
        root, before = self._parsed
        edited = _set(self._source, root, FLAG_PATH, flags[0])
        expected = holder = msgspec.json.decode(before)
        for key in FLAG_PATH[:-1]:
            holder[key] = holder = holder.get(key) or {}
        holder[FLAG_PATH[-1]] = flags[0]
        if _data_of(edited) != expected:
            raise ActorError("the flag cannot be added without changing other data in this YAML")
        return edited.encode()

    def _spelling(self, depth: int, value: Raw) -> str | None:
        """From the key on. Comments stay out of the flag, which players can read."""
        holder = span = self._parsed[0]
        for name in FLAG_PATH[: depth + 1]:
            if name not in span.entries:  # It comes from a merge.
                return None
            holder, (key, span, _) = span, span.entries[name]
        if value not in (Raw(b"null"), Raw(b"{}")):
            return None
        gives_way = not holder.is_flow and bool(FLAG_PATH[depth + 1 :])
        end = _end_with_comment(self._source, span) if gives_way else span.end
        return COMMENT.sub("#", self._source[key.end : end])

    def _cut(self, cuts: Cuts) -> bytes:
        root, before = self._parsed
        own: Any = cuts[0]
        edited = after_cuts(self._source, root, own)
        if not _is_cut(msgspec.json.decode(before), _data_of(edited), own):
            raise ActorError(TIED)
        return edited.encode()


def _data_of(edited: str) -> Any:
    """To check an edit with: anchors and merges can tie our place in the text to another."""
    try:
        return msgspec.json.decode(_parse(edited)[1])
    except ActorError:
        return None


def _is_cut(before: Any, after: Any, cuts: Cuts) -> bool:
    """Whether what was to go is gone or empty, and all else is the same."""
    if type(before) is not type(after):
        return False
    old: Any
    new: Any
    old, new = (dict(enumerate(each)) if type(each) is list else each for each in (before, after))
    for step, cut in cuts.items():
        was, now = old.pop(step), new.pop(step, None)
        if not (_is_cut(was, now, cut) if isinstance(cut, dict) else now in (None, {})):
            return False
    return bool(old == new)


def _parse(source: str) -> tuple[Span, bytes]:
    try:
        # Measured first: libyaml builds its tree by recursion, which deep nesting would crash.
        events = iter(yaml.parse(source, _Loader))
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        if first is None:
            raise UnfinishedError("the file is empty")
        root = measure(first, events, {}, 0)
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


def _set(source: str, span: Span, path: Sequence[str], flag: Flag) -> str:
    found = span.entries.get(path[0])
    if found and path[1:] and found.value.key_column is not None:
        return _set(source, found.value, path[1:], flag)
    line_start = span.line_start(source)
    if span.is_flow:
        return _set_in_flow(source, span, path, flag)
    block = yaml.dump(nested(path, flag), Dumper=_Dumper, sort_keys=False, width=1_000_000)
    entry = block.rstrip("\n").replace("\n", line_start)

    if found:
        key, old, _ = found
        end, comments_end = old.end, old.start
        if path[1:]:  # An empty value gives way, and its comments go beside the key.
            end = comments_end = _end_with_comment(source, old)
        if comments := COMMENT.findall(source, key.end, comments_end):
            entry = entry.replace(":", ": " + f"{line_start}  ".join(comments), 1)
        return source[: key.end] + entry.removeprefix(path[0]) + source[end:]
    # After the line on which the last value ends. A block of text ends with its line break.
    line_end = re.compile(r"\r?\n|\Z").search(source, span.end - (source[span.end - 1] == "\n"))
    end = len(source[: line_end.start() if line_end else None].removesuffix("\r"))
    return source[:end] + line_start + entry + source[end:]


def _end_with_comment(source: str, value: Span) -> int:
    return _LAST_COMMENT.match(source, value.end).end()  # type: ignore[union-attr]


def _set_in_flow(source: str, span: Span, path: Sequence[str], flag: Flag) -> str:
    """Within braces. Text is only added, apart from a null or an earlier flag."""
    entry = json.dumps(nested(path, flag))[1:-1]
    if path[0] not in span.entries:
        return f"{source[: span.last]}, {entry}{source[span.last :]}"
    key, old, _ = span.entries[path[0]]
    if path[1:] and old.is_flow:
        inner = json.dumps(nested(path[1:], flag))[1:-1]
        return source[: old.end - 1] + inner + source[old.end - 1 :]
    gap = " " if ":" in source[key.end : old.start] else ": "
    value = gap * (old.start == old.end) + json.dumps(nested(path[1:], flag))
    return source[: old.start] + value + source[old.end :]
