"""Takes entries out of YAML text, as the inverse of what `yaml_file.py` puts in."""

import re
from collections.abc import Iterator

from gambeson.errors import ActorError
from gambeson.files.formats.flag_place import FLAG_PATH, Cuts
from gambeson.files.formats.yaml_spans import COMMENT, Span, SpanEntry

CANNOT_CUT = "the flag cannot be removed without changing other data in this YAML"
EMPTY_FLAGS = ": {}"

_COMMA = re.compile(r"\s*,[ \t]*")
_LINE_END = re.compile(r"\r?\n\Z")


def after_cuts(source: str, root: Span, cuts: Cuts) -> str:
    pieces, position = [], 0
    for start, end, text in sorted(_edits(source, root, cuts)):
        pieces += [source[position:start], text]
        position = end
    return "".join([*pieces, source[position:]])


def _edits(source: str, holder: Span, cuts: Cuts) -> Iterator[tuple[int, int, str]]:
    """Yields the start, the end and the new text of each stretch that must be replaced."""
    for step, cut in cuts.items():
        entry = holder.entries.get(step)
        if entry is None:  # It comes from an alias or a merge.
            raise ActorError(CANNOT_CUT)
        if isinstance(cut, dict):
            yield from _edits(source, entry.value, cut)
            continue
        comments = _comments(source, entry, FLAG_PATH[FLAG_PATH.index(str(step)) + 1 :])
        line_start = holder.line_start(source)
        if cut is not None:
            yield entry.key.end, entry.value.end, _with_comments(cut, comments, line_start)
        elif holder.is_flow:
            yield _cut_from_flow(source, entry)
        else:
            yield _cut_from_block(source, entry, line_start.join(comments))


def _comments(source: str, entry: SpanEntry, path: tuple[str, ...]) -> list[str]:
    """Returns the comments beside the keys that lead to our flag. They are the user's, and stay."""
    inner = entry.value.entries.get(path[0]) if path else None
    comments = COMMENT.findall(source, entry.key.end, (inner.key if inner else entry.value).start)
    return comments + (_comments(source, inner, path[1:]) if inner else [])


def _with_comments(spelling: str, comments: list[str], line_start: str) -> str:
    """Puts a comment at each bare # of the spelling. Any that were added since then follow it."""
    unused = iter(comments)
    text = COMMENT.sub(lambda _: next(unused, ""), spelling)
    return f"{text} {added}" if (added := line_start.join(unused)) else text


def _cut_from_flow(source: str, entry: SpanEntry) -> tuple[int, int, str]:
    if entry.after is not None and _COMMA.fullmatch(source, entry.after, entry.key.start):
        return entry.after, entry.value.end, ""
    comma = _COMMA.match(source, entry.value.end)
    return entry.key.start, comma.end() if comma else entry.value.end, ""


def _cut_from_block(source: str, entry: SpanEntry, comments: str) -> tuple[int, int, str]:
    start, end = entry.key.start, entry.value.end
    end -= _line_end_length(source, end)  # A block of text ends with its line break.
    if not comments:
        start = source.rfind("\n", 0, start) + 1
        start -= _line_end_length(source, start)
    return start, end, comments


def _line_end_length(source: str, end: int) -> int:
    match = _LINE_END.search(source, max(end - 2, 0), end)
    return len(match[0]) if match else 0
