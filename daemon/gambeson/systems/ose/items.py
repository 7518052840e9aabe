"""The stored fields of ose's weapons, gear and abilities, and the text of their descriptions."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gambeson.decoding import Number, Shape, decode, number, optional
from gambeson.errors import ActorError
from gambeson.systems.document import ActorDocument

_END_OF_BLOCK = re.compile(r"</(?:p|li|td|th|div|h\d)>|<br ?/?>")
_TAG = re.compile(r"<[^<>]*>")


class _Counter(Shape):
    max: Number = None


class _Quantity(Shape):
    value: Number = None
    max: Number = None


class _Tag(Shape):
    value: str | None = None


class GearData(Shape):
    description: str | None = None
    quantity: _Quantity | Number = None
    tags: list[_Tag | str | None] | None = None

    @property
    def count(self) -> float | None:
        """Returns the quantity, or None if nobody keeps count, which leaves both boxes at 0."""
        stored = self.quantity
        if not isinstance(stored, _Quantity):
            return optional(stored)
        return number(stored.value) if number(stored.value) or number(stored.max) else None

    @property
    def tag_names(self) -> list[str]:
        names = (tag.value if isinstance(tag, _Tag) else tag for tag in self.tags or ())
        return [name for name in names if name]


class WeaponData(GearData):
    damage: str | float | None = "1d6"
    bonus: Number = None
    melee: bool | None = True
    missile: bool | None = None
    pattern: str | None = "white"
    """The colour that a monster's sheet gives to the attacks that it makes together."""
    counter: _Counter | None = None

    @property
    def attacks_per_round(self) -> int:
        return max(1, int(number(self.counter.max if self.counter else 1)))


class Weapon(NamedTuple):
    name: str
    data: WeaponData


def items_named(
    document: ActorDocument, item_type: str, name: re.Pattern[str]
) -> Iterator[tuple[str, GearData]]:
    """Yields the name and data of each item of this type whose name has the pattern in it."""
    for _, item in document.embedded_items():
        if item.type == item_type and name.search(item.title):
            with suppress(ActorError):  # It is no weapon, so no attack is lost with it.
                yield item.title, decode(item.body, GearData, item.root)


def plain_text(description: str | None) -> str:
    """Returns a description without its HTML, with each paragraph or table cell on one line."""
    blocks = _END_OF_BLOCK.split(description or "")
    lines = (" ".join(html.unescape(_TAG.sub("", block)).split()) for block in blocks)
    return "\n".join(filter(None, lines))


def sentences(description: str | None) -> list[str]:
    """Returns the sentences of a description, in lower case and without their full stops."""
    parts = re.split(r"[.;\n]", plain_text(description).casefold())
    return [part.strip() for part in parts if part.strip()]
