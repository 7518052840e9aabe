"""Splices our flag into the text of a JSON export, pack source or array of actors."""

import re
from collections.abc import Callable, Mapping, Sequence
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
    empty_flags = "{}"

    def documents(self) -> Sequence[bytes | Raw]:
        if not _ARRAY.match(self.text):
            return [self.text]
        if may_hold_actors(self.text):
            return decode(self.text, list[Raw])
        decode(self.text, Raw)  # This raises if the file is only half written.
        return []

    def _edited(self, flags: dict[int, Flag]) -> bytes:
        return _edit_items(self.text, flags, _with_flag)

    def _spelling(self, depth: int, value: Raw) -> str | None:
        text = bytes(value).decode(errors="replace")
        return text if _EMPTY.fullmatch(text) else None

    def _cut(self, cuts: Cuts) -> bytes:
        return _edit_items(self.text, cuts, _after_cuts)


def _edit_items(
    text: bytes, edits: Mapping[Any, Any], edit: Callable[[bytes, Any], bytes]
) -> bytes:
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
    """Where one key and its value lie in a JSON object. `start` and `end` are the value's."""

    lead: int
    """The position just after the comma or brace that comes before its key."""
    start: int
    end: int
    gap: bytes
    """The white space before its key."""
    colon: bytes


class _Style(NamedTuple):
    """The file's layout, which new text follows."""

    step: bytes
    """The white space of one level of indent."""
    colon: bytes

    def render(self, value: object, gap: bytes) -> bytes:
        text = msgspec.json.encode(value)
        if b"\n" not in gap:
            return msgspec.json.format(text, indent=0) if self.colon != b":" else text
        line_break = b"\r\n" if b"\r" in gap else b"\n"
        line_start = line_break + gap.rpartition(b"\n")[2]
        if set(self.step) == set(b" "):  # The formatter is faster, but indents only by spaces.
            return msgspec.json.format(text, indent=len(self.step)).replace(b"\n", line_start)
        indented = msgspec.json.format(text, indent=1)
        return _INDENT.sub(lambda match: line_start + self.step * len(match[1]), indented)


def _with_flag(actor: bytes, flag: Flag) -> bytes:
    members = _members(actor)
    last = next(reversed(members.values()))
    closing = _CLOSING.match(actor, last.end)
    outer = closing[1].rpartition(b"\n")[2] if closing else b""
    style = _Style(last.gap.rpartition(b"\n")[2].removeprefix(outer), last.colon)
    return _set_member(actor, members, FLAG_PATH, flag, style)


def _set_member(
    text: bytes, members: dict[str, _Member], path: Sequence[str], flag: Flag, style: _Style
) -> bytes:
    key, *rest = path
    member = members.get(key)
    if member is None:
        last = next(reversed(members.values()))
        value = style.render(nested(rest, flag), last.gap)
        gap = last.gap or (b"" if style.colon == b":" else b" ")
        added = b',%b"%b"%b%b' % (gap, key.encode(), last.colon, value)
        return text[: last.end] + added + text[last.end :]
    old = text[member.start : member.end]
    if rest and old.startswith(b"{") and (inner := _members(old)):
        new = _set_member(old, inner, rest, flag, style)
    else:
        new = style.render(nested(rest, flag), member.gap)
    return text[: member.start] + new + text[member.end :]


def _after_cuts(text: bytes, cuts: Cuts) -> bytes:
    if _ARRAY.match(text):
        return _edit_items(text, cuts, _after_cuts)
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
    """Returns where each value of a JSON object lies. The parser gives their lengths."""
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
