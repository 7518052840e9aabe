"""Finds our flags in a document, and works out the cuts that restore the text from before them.

Once the flag is written, no `flags`, an empty one and a null one all look alike. So the flag says
under `was` what stood there: `{"flags": false}` for no such key, `{"gambeson": "null"}` for an
empty value as it was spelt. With no `was`, `flags` was `{}` or held something, as in Foundry.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Raw

from gambeson.decoding import decode

FLAG_PATH = ("flags", "gambeson", "derived")
WAS = "was"
NESTING_KEYS = ("actors", "scenes", "tokens", "delta")
"""These keys lead to further results: an unlinked token's, or those in an Adventure."""

Route = tuple[str | int, ...]
Cuts = dict[str | int, "Cuts | str | None"]
"""Maps a key or index to the cuts inside it, an empty value's text, or None to drop it."""


def note_of_what_was(
    document: bytes | Raw, spelling: Callable[[int, Raw], str | None], empty_flags: str
) -> dict[str, Any]:
    """Returns the `was` entry for a new flag. `spelling` gives an empty value's text at a depth."""
    holder = _members(document)
    for depth, key in enumerate(FLAG_PATH):
        if key not in holder:
            return {} if depth else {WAS: {key: False}}
        value, holder = holder[key], _members(holder[key])
        if not holder:
            text = spelling(depth, value)
            return {} if (depth, text) == (0, empty_flags) else {WAS: {key: text or False}}
    return {WAS: decode(holder[WAS], object)} if WAS in holder else {}


@dataclass(frozen=True, slots=True)
class StoredResult:
    """A flag of ours, as it was found in a file."""

    route: Route
    """The way to the actor or token that holds it. The first step is the document's index."""
    flag: dict[str, Any]
    outermost: int
    """The index in `FLAG_PATH` of the outermost entry that holds nothing but our flag."""

    def cut(self, empty_flags: str, *, as_it_was: bool) -> tuple[Route, str | None]:
        """Returns the entry to cut, and the empty value to put there, or None to drop the key."""
        was = self.flag.get(WAS) if as_it_was else None
        for depth in range(self.outermost, len(FLAG_PATH)):
            if isinstance(was, dict) and (text := was.get(FLAG_PATH[depth])) is not None:
                route = self.route + FLAG_PATH[: depth + 1]
                return route, text if isinstance(text, str) else None
        return self.route + FLAG_PATH[: self.outermost + 1], None if self.outermost else empty_flags


def stored_results_in(value: bytes | Raw, route: Route) -> Iterator[StoredResult]:
    if bytes(value).startswith(b"["):
        for index, entry in enumerate(decode(value, list[Raw])):
            yield from stored_results_in(entry, (*route, index))
    holder = members = _members(value)
    outermost = 0
    for depth, key in enumerate(FLAG_PATH):
        if key not in holder:
            break
        outermost = depth if len(holder) > 1 else outermost
        flag, holder = holder[key], _members(holder[key])
    else:
        if holder:
            yield StoredResult(route, decode(flag, dict[str, Any]), outermost)
    for key in NESTING_KEYS:
        if key in members:
            yield from stored_results_in(members[key], (*route, key))


def cuts_for(results: list[StoredResult], empty_flags: str, *, as_it_was: bool) -> Cuts:
    cuts: Cuts = {}
    for result in results:
        (*steps, last), text = result.cut(empty_flags, as_it_was=as_it_was)
        holder: Any = cuts
        for step in steps:
            holder = holder.setdefault(step, {})
        holder[last] = text
    return cuts


def _members(value: bytes | Raw) -> dict[str, Raw]:
    return decode(value, dict[str, Raw]) if bytes(value).lstrip().startswith(b"{") else {}
