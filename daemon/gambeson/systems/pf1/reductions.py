"""DR, energy resistance and immunities, from pf1's lists and from free text."""

import re
from functools import lru_cache
from typing import Any

from gambeson.decoding import number
from gambeson.model.creature import DamageReduction
from gambeson.model.words import PHYSICAL, word
from gambeson.systems.pf1.shapes import Reductions, listed

_FILLER = re.compile(r"\b(?:dr|damage reduction|resist(?:ances?)?|to|vs|none|weapons?)\b")
_REMARK = re.compile(r"\([^()]*[a-zA-Z][^()]*\)")
_AMOUNT = re.compile(r"[0-9]+")
_BEFORE_AMOUNT = r"(?i)(?<!dr)(?:,|\sand)?\s+(?=(?:dr\s*)?[0-9])|,(?=[0-9])"
_AFTER_AMOUNT = r"(?<=[0-9])[\s,]+(?=[^\W\d])"
_LONGEST = 200


def read_reductions(
    stored: Reductions | str | None, what: str, warnings: list[str]
) -> list[DamageReduction]:
    """Each entry once, highest first. Resistances have the same form: amount and types."""
    if not stored:
        return []
    found: list[DamageReduction] = []
    if isinstance(stored, Reductions):
        for entry in filter(None, stored.value or ()):
            types = [word(kind) for kind in entry.types or () if kind and kind != "-"]
            needs_all = entry.operator is False and types
            bypass = (tuple(types),) if needs_all else tuple((kind,) for kind in types)
            found.append(DamageReduction(number(entry.amount), bypass))
    for text in _entries(stored if isinstance(stored, str) else stored.custom):
        if parsed := _parse(text):
            found.append(parsed)
        elif re.search(r"\w", _FILLER.sub("", text.lower())):
            warnings.append(f'The {what} "{text}" has no amount, so it does not count')
    unique = {
        (entry.amount, frozenset(map(frozenset, entry.bypass))): entry
        for entry in reversed(found)
        if entry.amount > 0
    }
    return sorted(unique.values(), key=lambda entry: (-entry.amount, entry.bypass))


def _entries(custom: str | list[str] | None) -> list[str]:
    """The system splits at semicolons. People also write `5/magic, 10/good`."""
    entries: list[str] = []
    for typed in listed(custom):
        # "10/adamantine (90 points)" has a remark, but "10 (fire)" has its type in brackets.
        bare = _REMARK.sub(" ", text := typed[:_LONGEST])
        text = bare if re.search(r"[^\W\d]|/", _FILLER.sub("", bare.lower())) else text
        text = re.sub(r"/\s*\+[1-5]\b", "/magic", text)  # As the third edition wrote it.
        amount_leads = re.match(r"(?i)\W*(dr\W*)?[0-9]", text)
        parts = re.split(_BEFORE_AMOUNT if amount_leads else _AFTER_AMOUNT, text.strip())
        entries += parts if all(_AMOUNT.search(part) for part in parts) else [text]
    return entries


@lru_cache(maxsize=1024)
def _parse(text: str) -> DamageReduction | None:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    amount = _AMOUNT.search(spaced)
    if amount is None or len(amount[0]) > 6:
        return None
    rest = _FILLER.sub(" ", spaced[: amount.start()] + " " + spaced[amount.end() :])
    rest = rest.replace(",", " or " if " or " in rest else " and ").replace("&", " and ")
    alternatives = [
        tuple(word(kind.strip(" .:-()")) for kind in needed if re.search(r"\w", kind))
        for needed in (re.split(r"\band\b", part) for part in re.split(r"\bor\b|/", rest))
    ]
    return DamageReduction(int(amount[0]), tuple(filter(None, alternatives)))


def read_immunities(stored: Any) -> set[str]:
    typed = [part for text in listed(stored) for part in re.split(r",|\band\b", text)]
    immunities = {word(word(each).removesuffix(" damage")) for each in typed}
    return immunities | PHYSICAL | {"physical"} if "weapon" in immunities else immunities
