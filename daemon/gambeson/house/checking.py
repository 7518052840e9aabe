"""Checks a table's own variants when the config is read, so that nothing counts as 0 unseen."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from gambeson.errors import FormulaError, SettingError
from gambeson.formula import names, terms, value_of
from gambeson.formula.strict import FUNCTIONS, parse_strictly
from gambeson.formula.syntax import Term
from gambeson.house.defenses import Recipe
from gambeson.house.definition import Formula, OwnVariant
from gambeson.house.facts import FACTS
from gambeson.model.words import Family, slug
from gambeson.rules.defenses import Variant

LONGEST_CHAIN = 10

_KEY = re.compile(r"(?!own_|attack_(against|reduction|converts)|resist_)[a-zA-Z]\w{0,39}", re.ASCII)
_NAME = re.compile(r"\w[\w-]{0,59}")


def with_own(built_in: Mapping[str, Variant], own: Mapping[str, OwnVariant]) -> dict[str, Variant]:
    typed_as = _names(built_in, own)
    extends = {name: slug(own[typed].extends) for name, typed in typed_as.items()}
    for name, base in extends.items():
        if base not in built_in and base not in extends:
            advice = _advice(base, [*built_in, *extends], "it is no variant's name")
            raise SettingError(("variants", typed_as[name], "extends"), f"{base[:60]!r}: {advice}")
    try:
        order = list(
            TopologicalSorter({name: [base] for name, base in extends.items()}).static_order()
        )
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these go round in a circle: {' extends '.join(circle)}"
        raise SettingError(("variants", typed_as[circle[0]], "extends"), message) from None

    variants, depths = dict(built_in), dict.fromkeys(built_in, 0)
    for name in (each for each in order if each in extends):
        path = ("variants", typed_as[name])
        depths[name] = depths[extends[name]] + 1
        if depths[name] > LONGEST_CHAIN:
            raise SettingError(
                (*path, "extends"), f"at most {LONGEST_CHAIN} may build on each other"
            )
        variants[name] = _variant(name, own[typed_as[name]], variants[extends[name]], path)
    return {name: variants[name] for name in (*built_in, *extends)}


def _names(built_in: Collection[str], own: Collection[str]) -> dict[str, str]:
    typed_as: dict[str, str] = {}
    for typed in own:
        name = slug(typed)
        if not _NAME.fullmatch(name):
            raise SettingError(("variants", typed), "name it with letters, digits and hyphens")
        if name in built_in or name in typed_as:
            whose = "a built-in variant" if name in built_in else f"variants.{typed_as[name]}"
            raise SettingError(("variants", typed), f"{whose} has this name; choose another")
        typed_as[name] = typed
    return typed_as


def _variant(name: str, own: OwnVariant, base: Variant, path: tuple[str, ...]) -> Variant:
    family = _family(own, base)
    blank = base.blank(family)
    inherited = {
        e.key: e for e in blank.entries if isinstance(blank.values.get(e.key), int | float)
    }
    taken = {*blank.values, *(entry.key for entry in blank.entries)} - inherited.keys()
    known = {*FACTS[family], *(f"base.{key}" for key in inherited), *inherited.keys() - own.values}

    values = {}
    for key, formula in own.values.items():
        if key not in inherited:
            _require_free(key, taken, (*path, "values", key))
        values[key] = _terms(formula, known, own.values, (*path, "values", key))
        known.add(key)
    attack = {
        key: _terms(formula, known, (), (*path, "attack", key))
        for key, formula in asdict(own.attack).items()
        if formula is not None
    }
    for key in own.labels.keys() - values.keys():
        advice = _advice(key, values, "it is not among this variant's values")
        raise SettingError((*path, "labels", key), advice)
    labels = {key: inherited[key].label if key in inherited else _label(key) for key in values}
    labels |= {key: label[:80] for key, label in own.labels.items()}
    first = next(iter(inherited))
    columns = dict(base.columns) or {first: inherited[first].label}
    new_last = sorted(values, key=lambda key: key not in inherited)
    return Variant(
        name=name,
        title=own.title or _label(name.replace("-", "_")),
        help=f"Your own, built on {base.title}.",
        work_out=Recipe(base, values, labels, attack),
        columns={**columns, **{key: labels[key] for key in new_last if key not in columns}},
        families=(family,),
        options=base.options,
        options_from=base.options_from or base.name,
    )


def _family(own: OwnVariant, base: Variant) -> Family:
    """A lower AC is better in one family and worse in the other, so no formula serves both."""
    text = str([own.values, own.attack])
    return base.families[-1 if re.search(r"\baac\b", text) else 0]


def _require_free(key: str, taken: Collection[str], path: tuple[str, ...]) -> None:
    if key in taken:
        raise SettingError(path, "the extended variant has this, but not as a number to replace")
    if key in FACTS["d20"] or key in (*FUNCTIONS, "base", "bonus", "variant"):
        raise SettingError(
            path, "formulas already use this name for something else; choose another"
        )
    if not _KEY.fullmatch(key):
        raise SettingError(
            path, "choose another name, of letters, digits and _, such as class_bonus"
        )


def _terms(
    formula: Formula, known: Collection[str], own_keys: Collection[str], path: tuple[str, ...]
) -> list[Term]:
    text = formula if isinstance(formula, str) else f"{formula:f}"
    try:
        tree = parse_strictly(text)
        if not names(tree):
            value_of(tree, lambda _: 0)
    except FormulaError as error:
        raise SettingError(path, f"the formula cannot be used, because {error}") from None
    for name in (each for each in names(tree) if each not in known):
        if name in own_keys:
            inherited = f", or write base.{name} for the inherited one" * (f"base.{name}" in known)
            raise SettingError(
                path, f"{name} is not worked out yet; define it further up{inherited}"
            )
        if name in FACTS["d20"]:
            raise SettingError(path, f"{name} is for d20 systems, and this variant is not")
        advice = _advice(name, known, "the manual's page on house rules lists the names")
        raise SettingError(path, f"unknown name {name[:60]}; {advice}")
    return terms(tree, text)


def _advice(typed: str, known: Collection[str], otherwise: str) -> str:
    by_end = [each for each in sorted(known) if each.endswith(f".{typed}")]
    nearest = by_end or get_close_matches(typed[:60].lower(), sorted(known), n=1, cutoff=0.5)
    return f"did you mean {nearest[0]}?" if nearest else otherwise


def _label(key: str) -> str:
    words = [each.upper() if each in ("ac", "dr", "dc", "cmd") else each for each in key.split("_")]
    label = " ".join(words)
    return label[0].upper() + label[1:]
