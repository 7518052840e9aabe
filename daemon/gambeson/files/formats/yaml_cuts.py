"""Takes entries out of YAML text, as the inverse of what `yaml_file.py` puts in."""

import re
from collections.abc import Iterator

from gambeson.errors import ActorError
from gambeson.files.formats.flag_place import FLAG_PATH, Cuts
from gambeson.files.formats.yaml_spans import COMMENT, Entry, Span

TIED = "the flag cannot be removed without changing other data in this YAML"
USUAL = ": {}"

_COMMA = re.compile(r"\s*,[ \t]*")
_LINE_END = re.compile(r"\r?\n\Z")


def after_cuts(source: str, root: Span, cuts: Cuts) -> str:
    pieces, position = [], 0
    for start, end, text in sorted(_edits(source, root, cuts)):
        pieces += [source[position:start], text]
        position = end
    return "".join([*pieces, source[position:]])


def _edits(source: str, holder: Span, cuts: Cuts) -> Iterator[tuple[int, int, str]]:
    for step, cut in cuts.items():
        entry = holder.entries.get(step)
        if entry is None:  # It comes from an alias or a merge.
            raise ActorError(TIED)
        if isinstance(cut, dict):
            yield from _edits(source, entry.value, cut)
            continue
        comments = _comments(source, entry, FLAG_PATH[FLAG_PATH.index(str(step)) + 1 :])
        line_start = holder.line_start(source)
        if cut is not None:
            yield entry.key.end, entry.value.end, _refilled(cut, comments, line_start)
        elif holder.is_flow:
            yield _out_of_flow(source, entry)
        else:
            yield _out_of_block(source, entry, line_start.join(comments))


def _comments(source: str, entry: Entry, path: tuple[str, ...]) -> list[str]:
    """Those beside the keys that lead to our flag. They are the user's."""
    inner = entry.value.entries.get(path[0]) if path else None
    found = COMMENT.findall(source, entry.key.end, (inner.key if inner else entry.value).start)
    return found + (_comments(source, inner, path[1:]) if inner else [])


def _refilled(spelling: str, comments: list[str], line_start: str) -> str:
    """A spelling has a bare # for each comment. Any that were added since follow it."""
    left = iter(comments)
    text = COMMENT.sub(lambda _: next(left, ""), spelling)
    return f"{text} {added}" if (added := line_start.join(left)) else text


def _out_of_flow(source: str, entry: Entry) -> tuple[int, int, str]:
    if entry.after is not None and _COMMA.fullmatch(source, entry.after, entry.key.start):
        return entry.after, entry.value.end, ""
    comma = _COMMA.match(source, entry.value.end)
    return entry.key.start, comma.end() if comma else entry.value.end, ""


def _out_of_block(source: str, entry: Entry, comments: str) -> tuple[int, int, str]:
    start, end = entry.key.start, entry.value.end
    end -= _line_end_length(source, end)  # A block of text ends with its line break.
    if not comments:
        start = source.rfind("\n", 0, start) + 1
        start -= _line_end_length(source, start)
    return start, end, comments


def _line_end_length(source: str, end: int) -> int:
    found = _LINE_END.search(source, max(end - 2, 0), end)
    return len(found[0]) if found else 0
