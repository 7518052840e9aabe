"""The stat block importer sometimes mixed another monster's attacks in with an actor's own."""

import re

from gambeson.systems.document import Document, Stored

# Sought in the text, because pf1's migrations move these fields and change their shape.
_PRINTED = re.compile(rb'"attackNotes":[\s\[]*"[^"]{0,99}[+-]\d[^"]{0,99} \(\d+d\d')
_LEFTOVER = re.compile(rb'"parts":[\s\[{]*(?:"formula":\s*)?"\d+d\d+\+?(-?\d{1,4})')
# Each stat block's attacks, then its special attacks, then other items.
_IMPORTERS_ORDER = re.compile(r"\.+(a+s+\.+)+a+s*\.*")


def stray_attacks(document: Document) -> list[Stored]:
    """The attack items of every stat block but the one that best fits the actor's Strength."""
    items = [stored for _, stored in document.embedded_items()]
    kinds = "".join(map(_kind, items))
    if not _IMPORTERS_ORDER.fullmatch(kinds):
        return []
    blocks = [items[slice(*found.span())] for found in re.finditer("a+", kinds)]
    own = min(reversed(blocks), key=_misfit)
    return [stored for block in blocks if block is not own for stored in block]


def _kind(stored: Stored) -> str:
    if stored.type != "attack":
        return "."
    if stored.title.startswith("Special Attack:"):
        return "s"
    return "a" if _PRINTED.search(stored.body) else "."


def _misfit(block: list[Stored]) -> int:
    """The importer took the actor's Strength off the printed damage, which leaves 0 for a claw."""
    return min(abs(int(found[1])) if (found := _LEFTOVER.search(x.body)) else 0 for x in block)
