"""Finds the attacks of other monsters that the stat block importer mixed into an actor."""

import re

from gambeson.systems.document import ActorDocument, Document

# These are sought in the raw JSON, because pf1's migrations move the fields and change their shape.
_PRINTED_LINE = re.compile(rb'"attackNotes":[\s\[]*"[^"]{0,99}[+-]\d[^"]{0,99} \(\d+d\d')
_DAMAGE_BONUS = re.compile(rb'"parts":[\s\[{]*(?:"formula":\s*)?"\d+d\d+\+?(-?\d{1,4})')
# For each stat block, the importer wrote attacks (a), special attacks (s) and other items (.).
_SEVERAL_STAT_BLOCKS = re.compile(r"\.+(a+s+\.+)+a+s*\.*")


def stray_attacks(document: ActorDocument) -> list[Document]:
    """Returns the attacks of every stat block but the one that best fits the actor's Strength."""
    items = [stored for _, stored in document.embedded_items()]
    letters = "".join(map(_letter_for, items))
    if not _SEVERAL_STAT_BLOCKS.fullmatch(letters):
        return []
    blocks = [items[run.start() : run.end()] for run in re.finditer("a+", letters)]
    own = min(reversed(blocks), key=lambda block: min(map(_unexplained_damage, block)))
    return [stored for block in blocks if block is not own for stored in block]


def _letter_for(stored: Document) -> str:
    if stored.type != "attack":
        return "."
    if stored.title.startswith("Special Attack:"):
        return "s"
    return "a" if _PRINTED_LINE.search(stored.body) else "."


def _unexplained_damage(attack: Document) -> int:
    """The importer took the actor's Strength off the printed damage, so its own claw has 0 left."""
    bonus = _DAMAGE_BONUS.search(attack.body)
    return abs(int(bonus[1])) if bonus else 0
