"""Sorts what people type into a defense field, often a whole line of a stat block."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from gambeson.model.creature import DamageReduction
from gambeson.model.terms import ENERGIES, PHYSICAL, as_term
from gambeson.systems.pf1.defenses.typed_amounts import (
    TYPES,
    is_blank,
    names_types,
    read_amounts,
    spelt,
)

Kind = Literal["DR", "resistance", "immunity", "vulnerability", "hardness"]

_LABELS: dict[Kind, str] = {
    "DR": "dr|damage reduction",
    "resistance": "(?:energy )?resist(?:s|ant|ances?)?",
    "immunity": "immune|immunity|immunities",
    "vulnerability": "vulnerable|vulnerability|vulnerabilities|weakness(?:es)?",
    "hardness": "hardness",
}
_LABEL = re.compile(
    r"(?i)\b(?:{})(?![a-z])".format("|".join(f"(?P<{k}>{v})" for k, v in _LABELS.items()))
)
# "fire resistance 10" and "5 DR/magic" have their label after their first word.
_LATE_LABEL = re.compile(
    r"(?i)(^|,|\band) ?([0-9]+ [a-z]+|[a-z]+|[0-9]+) "
    r"(resistance|immunity|vulnerability|hardness|dr)\b(?! to\b)"
)
_STATISTIC = "sr|spell resistance|channel resistance|fast heal(?:ing)?|regen(?:eration)?"
_IRRELEVANT = re.compile(
    r"(?i)\bregen(?:eration)? ?[0-9]+ ?(?:/[a-z ]+|\([^()]*\))"
    rf"|\b(?:{_STATISTIC}|hp)[ :=+]{{0,3}}[0-9]+"
    rf"|\b[0-9]+ ?(?:{_STATISTIC}|hp|hit points|points|pts)\b(?![ :=+]{{0,3}}[0-9])"
    r"(?: left| remaining| max)?"
    r"|\b(?:poison|disease|level drain|energy drain)\b(?: ?\+?[0-9]+(?=[,;]|$))?"
)
_REMARK = re.compile(r"([0-9] ?)?(?:\(([^()]*)\)|\[([^\[\]]*)\])")
_BETWEEN_NAMES = re.compile(r"(?i)[,/&]|\b(?:and|or)\b")
_FILLER = re.compile(r"\b(?:to|vs|all|damage|energy|effects?)\b|[^\w ]")
_CONDITION = re.compile(
    r"(?i)\b(?:except|but|unless|not?|only|while|when|if|from|non-?magic(?:al)?|mundane)\b"
)
_NOT_DAMAGE = re.compile(r"cold iron|negative levels?")


@dataclass(slots=True)
class Typed:
    amounts: list[tuple[Kind, DamageReduction]] = field(default_factory=list)
    """Resistance and hardness have the form of DR: an amount and its types."""
    names: list[tuple[Kind, str]] = field(default_factory=list)
    """Immunities and vulnerabilities, be they damage types or not."""
    unread: list[tuple[Kind, str]] = field(default_factory=list)


@lru_cache(maxsize=1024)
def read_text(text: str, kind: Kind) -> Typed:
    """`kind` is the field's. A label such as "Resist" changes it, up to the next semicolon."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub(r"[\n|]", ";", text))
    plain = _IRRELEVANT.sub(",", " ".join(spaced.split()))
    for _ in range(2):  # A remark may hold another.
        plain = _REMARK.sub(lambda found: _without_remark(found, kind), plain)
    typed = Typed()
    for clause in plain.split(";"):
        labelled = _LATE_LABEL.sub(r"\1 \3 \2", " ".join(clause.split()))
        current, start = kind, 0
        for label in _LABEL.finditer(labelled):
            _read(labelled[start : label.start()], current, typed)
            current, start = next(each for each in _LABELS if label[each]), label.end()
        _read(labelled[start:], current, typed)
    return typed


def _without_remark(found: re.Match[str], kind: Kind) -> str:
    """`10/adamantine (90 points)` has a remark, but `10 (fire)` and `fire (10)` do not."""
    digit, inside = found[1] or "", found[2] or found[3] or ""
    if kind == "resistance":
        belongs = names_types(inside) or (not digit and inside.isdecimal())
    else:
        belongs = kind == "DR" and bool(digit) and names_types(inside)
    return f"{digit} {inside} " if belongs else f"{digit} "


def _read(text: str, kind: Kind, typed: Typed) -> None:
    text = text.strip(" ,:")
    if is_blank(text):
        return
    if kind in ("immunity", "vulnerability"):
        names, unread = _read_names(text)
        typed.names += [(kind, name) for name in names]
    else:
        amounts, unread = read_amounts(text, is_resistance=kind == "resistance")
        if kind == "hardness" and any(each.bypass for each in amounts):
            amounts, unread = [], [text]
        typed.amounts += [(kind, each) for each in amounts]
    typed.unread += [(kind, each) for each in unread]


def _read_names(text: str) -> tuple[list[str], list[str]]:
    """Most entries, such as "poison", bear on no number. Only those that might are unread."""
    names = [spelt(as_term(_FILLER.sub(" ", as_term(each)))) for each in _BETWEEN_NAMES.split(text)]
    if _CONDITION.search(text) and any(map(_mentions_damage, names)):
        return [], [text]
    return names, [name for name in names if name not in TYPES and _mentions_damage(name)]


def _mentions_damage(name: str) -> bool:
    words = (as_term(each) for each in _NOT_DAMAGE.sub("", name).split() if len(each) > 1)
    # The stat block importer sometimes drops a first letter.
    return name in ("cid", "old", "ire") or not (ENERGIES | PHYSICAL).isdisjoint(words)
