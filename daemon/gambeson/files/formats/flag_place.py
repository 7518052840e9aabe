"""Where our flag lies in a document, what it took the place of, and so what must go to remove it.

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
WAYS_IN = ("actors", "scenes", "tokens", "delta")
"""An unlinked token has a result of its own, and an Adventure holds actors and scenes."""

Route = tuple[str | int, ...]
Cuts = dict[str | int, "Cuts | str | None"]
"""For each key or index: the cuts inside it, the text of its empty value, or None to drop it."""


def noting_what_was(
    document: bytes | Raw, spelling: Callable[[int, Raw], str | None], usual: str
) -> dict[str, Any]:
    """What to add to a new flag. `spelling` gives the text of the empty value at a depth."""
    holder = _members(document)
    for depth, key in enumerate(FLAG_PATH):
        if key not in holder:
            return {} if depth else {WAS: {key: False}}
        value, holder = holder[key], _members(holder[key])
        if not holder:
            text = spelling(depth, value)
            return {} if (depth, text) == (0, usual) else {WAS: {key: text or False}}
    return {WAS: decode(holder[WAS], object)} if WAS in holder else {}


@dataclass(frozen=True, slots=True)
class StoredResult:
    route: Route
    """To the actor or token that holds it. The first step is the document's index."""
    flag: dict[str, Any]
    outermost: int
    """How far along `FLAG_PATH` the first entry is that holds nothing else."""

    def cut(self, usual: str, *, as_it_was: bool) -> tuple[Route, str | None]:
        was = self.flag.get(WAS) if as_it_was else None
        for depth in range(self.outermost, len(FLAG_PATH)):
            if isinstance(was, dict) and (text := was.get(FLAG_PATH[depth])) is not None:
                route = self.route + FLAG_PATH[: depth + 1]
                return route, text if isinstance(text, str) else None
        return self.route + FLAG_PATH[: self.outermost + 1], None if self.outermost else usual


def results_in(value: bytes | Raw, route: Route) -> Iterator[StoredResult]:
    if bytes(value).startswith(b"["):
        for index, each in enumerate(decode(value, list[Raw])):
            yield from results_in(each, (*route, index))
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
    for key in WAYS_IN:
        if key in members:
            yield from results_in(members[key], (*route, key))


def cuts_for(results: list[StoredResult], usual: str, *, as_it_was: bool) -> Cuts:
    cuts: Cuts = {}
    for result in results:
        (*steps, last), text = result.cut(usual, as_it_was=as_it_was)
        holder: Any = cuts
        for step in steps:
            holder = holder.setdefault(step, {})
        holder[last] = text
    return cuts


def _members(value: bytes | Raw) -> dict[str, Raw]:
    return decode(value, dict[str, Raw]) if bytes(value).lstrip().startswith(b"{") else {}
