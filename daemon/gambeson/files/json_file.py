"""An export, a JSON pack source, or an array of actors. The flag is spliced into the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from msgspec import Raw

from gambeson.decoding import decode, without_half_characters
from gambeson.errors import ActorError
from gambeson.files.actor_file import FLAG_PATH, ActorFile, Flag, nested
from gambeson.files.reading import JSON_LIMIT

_ARRAY = re.compile(rb"\s*\[")
_BEFORE_VALUE = re.compile(rb'\s*[{,](\s*)"(?:[^"\\]|\\.)*"(\s*:\s*)')
_CLOSING = re.compile(rb"(\s*)}")
_INDENT = re.compile(rb"\n( *)")


class JsonFile(ActorFile):
    limit = JSON_LIMIT

    def documents(self) -> Sequence[bytes | Raw]:
        return decode(self.text, list[Raw]) if _ARRAY.match(self.text) else [self.text]

    def _edited(self, flags: dict[int, Flag]) -> bytes:
        if not _ARRAY.match(self.text):
            return with_flag(self.text, flags[0])
        pieces, position = [], 0
        parsed = without_half_characters(self.text)
        for index, document in enumerate(self.documents()):
            start = parsed.index(document, position)
            text = self.text[start : start + len(document)]
            pieces += [
                self.text[position:start],
                with_flag(text, flags[index]) if index in flags else text,
            ]
            position = start + len(document)
        return b"".join([*pieces, self.text[position:]])


class _Member(NamedTuple):
    start: int
    end: int
    gap: bytes
    """The white space before its key."""
    colon: bytes


@dataclass(frozen=True, slots=True)
class _Style:
    step: bytes
    """One level of indent."""
    colon: bytes

    def render(self, value: object, gap: bytes) -> bytes:
        text = msgspec.json.encode(value)
        if b"\n" not in gap:
            return msgspec.json.format(text, indent=0) if self.colon != b":" else text
        line_start = gap[gap.rindex(b"\n") - (b"\r" in gap) :]
        indented = msgspec.json.format(text, indent=1)
        return _INDENT.sub(lambda found: line_start + self.step * len(found[1]), indented)


def with_flag(actor: bytes, flag: Flag) -> bytes:
    members = _members(actor)
    last = next(reversed(members.values()))
    closing = _CLOSING.match(actor, last.end)
    outer = closing[1].rpartition(b"\n")[2] if closing else b""
    style = _Style(last.gap.rpartition(b"\n")[2].removeprefix(outer), last.colon)
    return _set(actor, members, FLAG_PATH, flag, style)


def _set(
    text: bytes, members: dict[str, _Member], path: Sequence[str], flag: Flag, style: _Style
) -> bytes:
    key, *rest = path
    member = members.get(key)
    if member is None:
        last = next(reversed(members.values()))
        value = style.render(nested(rest, flag), last.gap)
        gap = last.gap or b" " * (style.colon != b":")
        added = b',%b"%b"%b%b' % (gap, key.encode(), last.colon, value)
        return text[: last.end] + added + text[last.end :]
    old = text[member.start : member.end]
    inner = _members(old) if rest and old.startswith(b"{") else None
    new = (
        _set(old, inner, rest, flag, style)
        if inner
        else style.render(nested(rest, flag), member.gap)
    )
    return text[: member.start] + new + text[member.end :]


def _members(text: bytes) -> dict[str, _Member]:
    """Where each value of a JSON object lies. The parser gives their lengths."""
    members, position = {}, 0
    text = without_half_characters(text)
    for key, value in decode(text, dict[str, Raw]).items():
        before = _BEFORE_VALUE.match(text, position)
        if not before or not text.startswith(value, before.end()):
            break
        position = before.end() + len(value)
        members[key] = _Member(before.end(), position, before[1], before[2])
    if (members or b'"' in text) and not _CLOSING.match(text, position):
        raise ActorError("it has the same key twice, so it is not written; remove one of them")
    return members
