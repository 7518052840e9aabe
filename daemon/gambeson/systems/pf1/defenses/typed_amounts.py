"""Amounts with their types, as in `5/magic, 10/good` or `acid and fire 10, 5 cold`."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby

from gambeson.model.creature import DamageReduction
from gambeson.model.terms import ALIGNMENTS, ENERGIES, PHYSICAL, as_term

Bypass = tuple[tuple[str, ...], ...]

TYPES = ENERGIES | PHYSICAL | {"physical", "precision", "nonlethal"}
_BYPASSES = {"magic", "epic", "adamantine", "cold iron", "silver", "aligned", "vorpal", "wood"}
_KNOWN = TYPES | ALIGNMENTS | _BYPASSES
_FILLER = {"to", "vs", "against", "weapon", "weapons", "damage", "energy", "each"}
_JOINS = {"and", "or", "/", ",", "-"}
_SIGNS = {"&": "and", "+": "and", "and/or": "or", "none": "-", "nothing": "-"}
_PER = {"day", "round", "rounds", "turn", "minute", "hour", "level", "levels", "hd", "see"}
_ALL_ENERGIES = tuple((each,) for each in ("acid", "cold", "electricity", "fire", "sonic"))

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u2010-\u2015\u2212]", "-"),
        (r"\\", "/"),
        (r"/ ?\+[1-5]\b", "/magic"),  # As the third edition wrote it.
        (r" (?:from|via) [a-z' ]+|(?<=[a-z-]) - [a-z' ]+$", ""),  # Where it comes from.
        (r"\b(good|evil|law|lawful|chaos|chaotic)[ -]aligned", r"\1"),
    )
]
_TOKEN = re.compile(
    r"cold[ -]iron|alchemical silver|and/or|non-lethal|^-[0-9]+|[0-9]+(?:[.d][0-9]+)?"
    r"|[^\W\d_]+|[^\s.:=*'\"]"
)
# In "magic slashing or bludgeoning", both are magic.
_MAGIC_WEAPONS = re.compile(r"or magic {0}(?: or {0})+".format(f"(?:{'|'.join(PHYSICAL)})"))
_AMOUNT = re.compile(r"[0-9]{1,6}")


@dataclass(slots=True)
class _Entry:
    amount: str
    words: list[str]
    amount_leads: bool
    text: str


def is_blank(text: str) -> bool:
    return text.lower() in ("none", "n/a", "no", "and", "0") or not re.search(r"\w", text)


@lru_cache(maxsize=1024)
def spelt(name: str) -> str:
    """A slip in a long word, such as "electricty", leaves no doubt about what is meant."""
    if name in _KNOWN or not 7 <= len(name) <= 12:
        return name
    return next(iter(get_close_matches(name, _KNOWN, n=1, cutoff=0.86)), name)


def names_types(text: str) -> bool:
    return _are_known(_tokens(text))


def read_amounts(text: str, *, is_resistance: bool) -> tuple[list[DamageReduction], list[str]]:
    """What could be read, and the pieces of text that could not."""
    entries, unread = _entries(text)
    found = []
    for entry in entries:
        types = _energies(entry.words) if is_resistance else _bypass(entry, len(entries) == 1)
        if types is None or not _AMOUNT.fullmatch(entry.amount):
            unread.append(entry.text)
        else:
            found.append(DamageReduction(int(entry.amount), types))
    return found, unread


def _tokens(text: str) -> list[str]:
    text = text.lower().strip()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    signs = (_SIGNS.get(each, each) for each in _TOKEN.findall(text) if each not in _FILLER)
    return [spelt(as_term(each)) if each[0].isalpha() else each for each in signs]


def _are_known(tokens: list[str]) -> bool:
    words = set(tokens) - _JOINS
    return bool(words) and words <= _KNOWN


def _entries(text: str) -> tuple[list[_Entry], list[str]]:
    """Between two commas the order is one. Types without an amount share their neighbour's."""
    entries: list[_Entry] = []
    unread: list[str] = []
    waiting: list[str] = []
    for piece in (each.strip() for each in text.split(",") if not is_blank(each.strip())):
        tokens = _tokens(piece)
        if found := _split(tokens, piece):
            if not found[0].amount_leads:
                found[0].words[:0] = [each for early in waiting for each in _tokens(early)]
            else:
                unread += waiting
            entries += found
            waiting = []
        elif not _are_known(tokens):
            unread.append(piece)
        elif entries and entries[-1].amount_leads:
            entries[-1].words += [",", *tokens]
        else:
            waiting.append(piece)
    return entries, unread + waiting


def _split(tokens: list[str], text: str) -> list[_Entry]:
    places = [at for at, each in enumerate(tokens) if each[-1].isdigit()]
    if not places:
        return []
    if _JOINS.issuperset(tokens[: places[0]]):
        spans = zip(places, [*places[1:], len(tokens)], strict=True)
        return [_Entry(tokens[at], tokens[at + 1 : end], True, text) for at, end in spans]
    spans = zip([-1, *places[:-1]], places, strict=True)
    entries = [_Entry(tokens[at], tokens[last + 1 : at], False, text) for last, at in spans]
    if not _JOINS.issuperset(rest := tokens[places[-1] + 1 :]):
        entries[-1].words += ["?", *rest]  # Words on both sides: it may belong to either.
    return entries


def _energies(words: list[str]) -> Bypass | None:
    types = [each for each in words if each not in _JOINS]
    if types == ["all"]:
        return _ALL_ENERGIES
    return tuple((each,) for each in types) if types and TYPES.issuperset(types) else None


def _bypass(entry: _Entry, is_alone: bool) -> Bypass | None:
    words = entry.words
    if _JOINS.issuperset(words):
        # Beside other entries, a number with no dash could be anything.
        return () if is_alone or "-" in words else None
    if "-" in words[:2] and words[0] == "/":
        return None  # "5/- while raging"
    comma = "or" if "or" in words else "and"
    joined = [{",": comma, "/": "or"}.get(each, each) for each in words if each != "-"]
    # Only after the slash can an unknown word be trusted to be a bypass.
    trusted = entry.amount_leads and words[0] == "/"
    alternatives: list[tuple[str, ...]] = []
    for alternative in _runs(joined, "or"):
        needed: list[str] = []
        for term in _runs(alternative, "and"):
            if _KNOWN.issuperset(term):
                needed += term
            elif trusted and _is_unusual_bypass(term):
                needed.append(as_term(" ".join(term)))
            else:
                return None
        alternatives += [tuple(dict.fromkeys(needed))] if needed else []
    if _MAGIC_WEAPONS.fullmatch(" ".join(joined)):
        alternatives = [tuple(dict.fromkeys(("magic", *each))) for each in alternatives]
    return tuple(dict.fromkeys(each for needed in alternatives for each in _aligned(needed)))


def _runs(words: list[str], separator: str) -> list[list[str]]:
    return [list(run) for between, run in groupby(words, separator.__eq__) if not between]


def _is_unusual_bypass(term: list[str]) -> bool:
    return len(term) <= 2 and all(map(str.isalpha, term)) and not set(term) & (_PER | _KNOWN)


def _aligned(needed: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Any alignment gets through DR/aligned."""
    alignments = sorted(ALIGNMENTS) if "aligned" in needed else ["aligned"]
    return [tuple(one if each == "aligned" else each for each in needed) for one in alignments]
