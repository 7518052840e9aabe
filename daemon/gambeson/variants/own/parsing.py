"""Parses one formula of an own variant, and checks that it uses only what is known there."""

import math
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple, cast

from gambeson.errors import FormulaError, SettingError
from gambeson.formula import check_length, names
from gambeson.formula.exact import exact_value
from gambeson.formula.strict import has_dice, parse_strictly
from gambeson.formula.syntax import Choice, Dice, Node, Reaches, nodes, renamed
from gambeson.model.attack import MOST_ON_ARMOR_DICE
from gambeson.model.terms import Family
from gambeson.variants.own.definition import Formula
from gambeson.variants.own.facts import FACTS
from gambeson.variants.own.hit_facts import KNOWN_OF_A_HIT
from gambeson.variants.own.hit_formula import HitFormula, HitKey
from gambeson.variants.own.hit_rules import LABELS
from gambeson.variants.own.keys import advice, matching

_OF_A_HIT = KNOWN_OF_A_HIT["d20"]
_ONE_DIE = re.compile(r"(^\s*|[-+*/(,?:<>=&|!]\s*)([dD][0-9]+)\b")
_ONLY_FOR_A_HIT = "only attack.reduction, attack.converts and attack.share"


class Names(NamedTuple):
    """What a formula may use besides the facts of its family of game systems."""

    family: Family
    values: set[str]


def parsed(
    formula: Formula, known: Names, own_keys: Collection[str], path: tuple[str, ...]
) -> tuple[Node, str]:
    """Returns the formula's tree and its text. `path` leads to the formula in the config."""
    text = formula if isinstance(formula, str) else f"{Decimal(repr(float(formula))):f}"
    key = path[-1] if path[-2] == "attack" else None
    try:
        check_length(text)
        text = _ONE_DIE.sub(
            lambda x: x[0] if matching(x[2], known.values) else f"{x[1]}1{x[2]}", text
        )
        tree = parse_strictly(text)
        _require_fit(tree, key)
    except FormulaError as error:
        raise SettingError(path, f"the formula cannot be used, because {error}") from None
    meant = {name: _meant(name, known, own_keys, key in LABELS, path) for name in names(tree)}
    return renamed(tree, meant), text


def as_hit_formula(variant: str, key: str, tree: Node, text: str) -> HitFormula | None:
    """Returns None if the formula gives one number for a creature, whatever hits it."""
    of_the_hit = tuple(name for name in names(tree) if name in _OF_A_HIT)
    if key != "share" and not of_the_hit and not _depends_on_a_roll(tree):
        return None
    of_the_target = tuple(name for name in names(tree) if name not in _OF_A_HIT)
    return HitFormula(variant, cast(HitKey, key), text, tree, of_the_target, of_the_hit)


def _depends_on_a_roll(tree: Node) -> bool:
    return any(isinstance(node, Dice | Reaches) for node in nodes(tree))


def _constant(tree: Node) -> float | None:
    if names(tree) or _depends_on_a_roll(tree):
        return None
    return float(exact_value(tree, lambda _: 0))


def _require_fit(tree: Node, key: str | None) -> None:
    """Raises at what is wrong for any actor. `key` is the formula's under `attack`, or None."""
    if has_dice(tree) and key != "reduction":
        raise FormulaError("only attack.reduction can roll dice")
    if _depends_on_a_roll(tree) and key not in LABELS:
        raise FormulaError(f"{_ONLY_FOR_A_HIT} can use reaches")
    _constant(tree)  # This raises for a formula such as 1 / 0.
    for dice in (node for node in nodes(tree) if isinstance(node, Dice)):
        if math.prod(_constant(each) or 1 for each in dice.operands) > MOST_ON_ARMOR_DICE:
            raise FormulaError(f"its dice can show more than {MOST_ON_ARMOR_DICE}")
    if key == "share" and not all(0 <= (_constant(each) or 0) <= 1 for each in _results(tree)):
        raise FormulaError("a share runs from 0 to 1, so half is 1 / 2")


def _results(tree: Node) -> Iterator[Node]:
    if isinstance(tree, Choice):
        for branch in tree.operands[1:]:
            yield from _results(branch)
    else:
        yield tree


def _meant(
    name: str, known: Names, own_keys: Collection[str], sees_the_hit: bool, path: tuple[str, ...]
) -> str:
    """Returns the fact of exactly this name, or the value whose key matches it."""
    facts = {*FACTS[known.family], *(KNOWN_OF_A_HIT[known.family] if sees_the_hit else ())}
    if name in known.values or name in facts:
        return name
    if key := matching(name, known.values):
        return key
    if key := matching(name, own_keys):
        has_base = f"base.{key}" in known.values
        inherited = f", or write base.{key} for the inherited one" if has_base else ""
        raise SettingError(path, f"{name} is not worked out yet; define it further up{inherited}")
    if not sees_the_hit and (name in _OF_A_HIT or f"hit.{name}" in _OF_A_HIT):
        raise SettingError(path, f"{_ONLY_FOR_A_HIT} can use a fact of the hit, such as {name}")
    if name in FACTS["d20"] or name in _OF_A_HIT:
        raise SettingError(path, f"{name} is known only in pf1, and this variant is for ose")
    hint = advice(
        name.removeprefix("target."),
        facts | known.values,
        "the manual's page on house rules lists the names",
    )
    raise SettingError(path, f"unknown name {name[:60]}; {hint}")
