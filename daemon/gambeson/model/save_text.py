"""Reads a saving throw as the rulebook prints it, such as "Reflex half; see text"."""

import re

from gambeson.model.attack import Save, SaveEffect

_SAVES: dict[str, Save] = {"fort": "fortitude", "ref": "reflex", "will": "will"}
_SAVE = re.compile(r"\b(fort|ref|will)(?:itude|lex)?\b")
_HALF = re.compile(r"\bhal(?:f|ve)|\b1/2|\u00bd")
_NEGATES = re.compile(r"\bneg(?:at|\b)")
_PARTIAL = re.compile(r"\bpartial")


def saves_named(text: str) -> list[Save]:
    return [_SAVES[each] for each in dict.fromkeys(_SAVE.findall(text.lower()))]


def effect_of_save(text: str, save: Save) -> SaveEffect | None:
    """Returns None unless the text says plainly that this save halves, or that it negates."""
    # The split gives what stands before any save, and then each save's name and its clause.
    preamble, *rest = _SAVE.split(text.lower())
    named = zip(rest[::2], rest[1::2], strict=True)
    clauses = [clause for name, clause in named if _SAVES[name] == save]
    if rest and not clauses:
        return None
    about_it = " ".join([preamble, *clauses])
    halves, negates = bool(_HALF.search(about_it)), bool(_NEGATES.search(about_it))
    if halves == negates or _PARTIAL.search(about_it):
        return None
    return "half" if halves else "negates"
