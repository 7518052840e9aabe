"""Parses amounts with their types, as in `5/magic, 10/good` or `acid and fire 10, 5 cold`."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import filterfalse, groupby

from gambeson.model.creature import DamageReduction
from gambeson.model.terms import ALIGNMENTS, ENERGIES, PHYSICAL, as_term

Bypass = tuple[tuple[str, ...], ...]

TYPES = ENERGIES | PHYSICAL | {"physical", "precision", "nonlethal"}
_BYPASSES = {"magic", "epic", "adamantine", "cold iron", "silver", "aligned", "vorpal", "wood"}
_KNOWN = TYPES | ALIGNMENTS | _BYPASSES
_FILLER = {"to", "vs", "against", "weapon", "weapons", "damage", "energy", "each"}
_JOINS = {"and", "or", "/", ",", "-"}
_SYNONYMS = {"&": "and", "+": "and", "and/or": "or", "none": "-", "nothing": "-"}
# After a slash, these words make a rate or a reference, as in "3/day", and not a bypass.
_RATES = {"day", "round", "rounds", "turn", "minute", "hour", "level", "levels", "hd", "see"}
_ALL_ENERGIES = tuple((each,) for each in ("acid", "cold", "electricity", "fire", "sonic"))

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u2010-\u2015\u2212]", "-"),
        (r"\\", "/"),
        (r"/ ?\+[1-5]\b", "/magic"),  # The third edition wrote DR/magic so.
        (r" (?:from|via) [a-z' ]+|(?<=[a-z-]) - [a-z' ]+$", ""),  # This drops the source.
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
    """One amount with the words that belong to it, and the text that they came from."""

    amount: str
    words: list[str]
    amount_leads: bool
    """Whether the amount stands before its words, as in `5/magic`, and not as in `fire 10`."""
    text: str


def is_blank(text: str) -> bool:
    return text.lower() in ("none", "n/a", "no", "and", "0") or not re.search(r"\w", text)


@lru_cache(maxsize=1024)
def without_typo(name: str) -> str:
    """Corrects a slip in a long word, such as "electricty", where no doubt is possible."""
    if name in _KNOWN or not 7 <= len(name) <= 12:
        return name
    return next(iter(get_close_matches(name, _KNOWN, n=1, cutoff=0.86)), name)


def lists_types(text: str) -> bool:
    """Returns whether the text names nothing but damage types and ways to bypass DR."""
    return _are_known(_tokens(text))


def read_amounts(text: str, *, is_resistance: bool) -> tuple[list[DamageReduction], list[str]]:
    """Returns the amounts that could be read, and the pieces of text that could not."""
    entries, unread = _entries(text)
    amounts = []
    for entry in entries:
        types = _energies(entry.words) if is_resistance else _bypass(entry, len(entries) == 1)
        if types is None or not _AMOUNT.fullmatch(entry.amount):
            unread.append(entry.text)
        else:
            amounts.append(DamageReduction(int(entry.amount), types))
    return amounts, unread


def _tokens(text: str) -> list[str]:
    text = text.lower().strip()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = (_SYNONYMS.get(each, each) for each in _TOKEN.findall(text) if each not in _FILLER)
    return [without_typo(as_term(each)) if each[0].isalpha() else each for each in tokens]


def _are_known(tokens: list[str]) -> bool:
    words = set(tokens) - _JOINS
    return bool(words) and words <= _KNOWN


def _entries(text: str) -> tuple[list[_Entry], list[str]]:
    """Returns the entries and the unread pieces. A type with no amount shares its neighbour's."""
    entries: list[_Entry] = []
    unread: list[str] = []
    waiting: list[str] = []  # Types that wait for an amount, as "acid" does in "acid, fire 10".
    for piece in filterfalse(is_blank, map(str.strip, text.split(","))):
        tokens = _tokens(piece)
        if new := _split_at_amounts(tokens, piece):
            if new[0].amount_leads:
                unread += waiting
            else:
                new[0].words[:0] = [token for earlier in waiting for token in _tokens(earlier)]
            entries += new
            waiting = []
        elif not _are_known(tokens):
            unread.append(piece)
        elif entries and entries[-1].amount_leads:
            entries[-1].words += [",", *tokens]
        else:
            waiting.append(piece)
    return entries, unread + waiting


def _split_at_amounts(tokens: list[str], text: str) -> list[_Entry]:
    """Splits the text between two commas, in which amounts either all lead or all follow."""
    places = [at for at, each in enumerate(tokens) if each[-1].isdigit()]
    if not places:
        return []
    if _JOINS.issuperset(tokens[: places[0]]):
        spans = zip(places, [*places[1:], len(tokens)], strict=True)
        return [_Entry(tokens[at], tokens[at + 1 : end], True, text) for at, end in spans]
    spans = zip([-1, *places[:-1]], places, strict=True)
    entries = [_Entry(tokens[at], tokens[last + 1 : at], False, text) for last, at in spans]
    if not _JOINS.issuperset(rest := tokens[places[-1] + 1 :]):
        entries[-1].words += ["?", *rest]  # It has words on both sides, so "?" keeps it unread.
    return entries


def _energies(words: list[str]) -> Bypass | None:
    """Returns the damage types of a resistance, or None if the words are unclear."""
    types = [each for each in words if each not in _JOINS]
    if types == ["all"]:
        return _ALL_ENERGIES
    return tuple((each,) for each in types) if types and TYPES.issuperset(types) else None


def _bypass(entry: _Entry, is_alone: bool) -> Bypass | None:
    """Returns what bypasses a DR, in the form of `DamageReduction.bypass`, or None if unclear."""
    words = entry.words
    if _JOINS.issuperset(words):
        # Beside other entries, a number with no dash could be anything.
        return () if is_alone or "-" in words else None
    if "-" in words[:2] and words[0] == "/":
        return None  # A DR such as "5/- while raging" does not always apply.
    # A comma joins as the rest of the list does, as in "cold iron, silver or good".
    comma = "or" if "or" in words else "and"
    joined = [{",": comma, "/": "or"}.get(each, each) for each in words if each != "-"]
    # Only after the slash can an unknown word be trusted to be a bypass.
    trusted = entry.amount_leads and words[0] == "/"
    alternatives: list[tuple[str, ...]] = []
    for alternative in _split_at(joined, "or"):
        needed: list[str] = []
        for term in _split_at(alternative, "and"):
            if _KNOWN.issuperset(term):
                needed += term
            elif trusted and _is_unusual_bypass(term):
                needed.append(as_term(" ".join(term)))
            else:
                return None
        if needed:
            alternatives.append(tuple(dict.fromkeys(needed)))
    if _MAGIC_WEAPONS.fullmatch(" ".join(joined)):
        alternatives = [tuple(dict.fromkeys(("magic", *each))) for each in alternatives]
    return tuple(dict.fromkeys(each for needed in alternatives for each in _each_alignment(needed)))


def _split_at(words: list[str], separator: str) -> list[list[str]]:
    runs = groupby(words, lambda word: word == separator)
    return [list(run) for is_separator, run in runs if not is_separator]


def _is_unusual_bypass(term: list[str]) -> bool:
    return len(term) <= 2 and all(map(str.isalpha, term)) and not set(term) & (_RATES | _KNOWN)


def _each_alignment(needed: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Spells "aligned" out as one alternative for each alignment, as any of them gets through."""
    alignments = sorted(ALIGNMENTS) if "aligned" in needed else ["aligned"]
    return [tuple(one if word == "aligned" else word for word in needed) for one in alignments]
