"""Joins the figures of an own variant with those that it inherits, for the strip."""

import re
from collections.abc import Iterable

from gambeson.model.derived import Figure

_BEGINS_WITH_AN_EXCEPTION = re.compile(r"[^,]* (against|on) ")


def one_for_each_label(figures: Iterable[Figure]) -> list[Figure]:
    """A house rule's DR and the creature's own share one figure, in the place of the first."""
    joined: dict[str, Figure] = {}
    for figure in figures:
        earlier = joined.get(figure.label)
        joined[figure.label] = _joined(earlier, figure) if earlier else figure
    return list(joined.values())


def _joined(first: Figure, second: Figure) -> Figure:
    if "0" in (first.text, second.text):
        return second if first.text == "0" else first
    if _BEGINS_WITH_AN_EXCEPTION.match(first.text):  # What counts against any hit comes first.
        first, second = second, first
    between = ", and " if "," in first.text else " and "
    text = first.text + between + second.text
    seen = (x.text if x.for_players is None else x.for_players for x in (first, second))
    for_players = between.join(filter(None, seen))
    return Figure(first.label, text, None if for_players == text else for_players)
