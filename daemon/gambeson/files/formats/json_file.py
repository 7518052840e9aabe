"""An export, a JSON pack source, or an array of actors. The flag is spliced into the text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from gambeson.decoding import decode, without_half_characters
from gambeson.errors import ActorError
from gambeson.files.formats.actor_file import ActorFile, Flag, may_hold_actors, nested
from gambeson.files.formats.flag_place import FLAG_PATH, Cuts
from gambeson.files.reading import JSON_LIMIT

_ARRAY = re.compile(rb"\s*\[")
_BEFORE_VALUE = re.compile(rb'\s*[{,](\s*)"(?:[^"\\]|\\.)*"(\s*:\s*)')
_CLOSING = re.compile(rb"(\s*)}")
_EMPTY = re.compile(r"null|\{[ \t\r\n]*\}")
_INDENT = re.compile(rb"\n( *)")


class JsonFile(ActorFile):
    limit = JSON_LIMIT
    usual = "{}"

    def documents(self) -> Sequence[bytes | Raw]:
        if not _ARRAY.match(self.text):
            return [self.text]
        if may_hold_actors(self.text):
            return decode(self.text, list[Raw])
        decode(self.text, Raw)  # It may be the first half of something else.
        return []

    def _edited(self, flags: dict[int, Flag]) -> bytes:
        return _in_each(self.text, flags, with_flag)

    def _spelling(self, depth: int, value: Raw) -> str | None:
        text = bytes(value).decode(errors="replace")
        return text if _EMPTY.fullmatch(text) else None

    def _cut(self, cuts: Cuts) -> bytes:
        return _in_each(self.text, cuts, _after_cuts)


def _in_each(text: bytes, edits: Mapping[Any, Any], edit: Callable[[bytes, Any], bytes]) -> bytes:
    """Edits the entries of an array by index. Any other value counts as entry 0."""
    if not _ARRAY.match(text):
        return edit(text, edits[0])
    pieces, position = [], 0
    parsed = without_half_characters(text)
    for index, document in enumerate(decode(text, list[Raw])):
        start = parsed.index(document, position)
        old = text[start : start + len(document)]
        pieces += [text[position:start], edit(old, edits[index]) if index in edits else old]
        position = start + len(document)
    return b"".join([*pieces, text[position:]])


class _Member(NamedTuple):
    lead: int
    """Where the comma or brace before its key ends."""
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


def _after_cuts(text: bytes, cuts: Cuts) -> bytes:
    if _ARRAY.match(text):
        return _in_each(text, cuts, _after_cuts)
    for key, cut in cuts.items():
        members = _members(text)
        member = members[str(key)]
        start, end = member.start, member.end
        if isinstance(cut, dict):
            new = _after_cuts(text[start:end], cut)
        elif cut is None:
            (start, end), new = _with_its_comma(member, list(members.values())), b""
        elif _EMPTY.fullmatch(cut):
            new = cut.encode()
        else:
            raise ActorError("what its flag took the place of is not an empty value")
        text = text[:start] + new + text[end:]
    return text


def _with_its_comma(member: _Member, members: list[_Member]) -> tuple[int, int]:
    if index := members.index(member):
        return members[index - 1].end, member.end
    if len(members) == 1:
        return member.lead, member.end
    return member.lead + len(member.gap), members[1].lead + len(members[1].gap)


def _members(text: bytes) -> dict[str, _Member]:
    """Where each value of a JSON object lies. The parser gives their lengths."""
    members, position = {}, 0
    text = without_half_characters(text)
    for key, value in decode(text, dict[str, Raw]).items():
        before = _BEFORE_VALUE.match(text, position)
        if not before or not text.startswith(value, before.end()):
            break
        position = before.end() + len(value)
        members[key] = _Member(before.start(1), before.end(), position, before[1], before[2])
    if (members or b'"' in text) and not _CLOSING.match(text, position):
        raise ActorError("it has the same key twice, so it is not written; remove one of them")
    return members
