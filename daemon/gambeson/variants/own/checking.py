"""Checks a table's own variants when the config is read, so that nothing counts as 0 unseen."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict
from decimal import Decimal
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from gambeson.errors import FormulaError, SettingError
from gambeson.formula import names, terms
from gambeson.formula.exact import exact_value
from gambeson.formula.strict import FUNCTIONS, parse_strictly
from gambeson.formula.syntax import Term, renamed
from gambeson.model.terms import Family, slug
from gambeson.rules.defenses import Variant
from gambeson.variants.own.defenses import Formulas
from gambeson.variants.own.definition import Formula, OwnVariant
from gambeson.variants.own.facts import FACTS
from gambeson.variants.own.keys import matching, nearly_matching, plain

LONGEST_CHAIN = 10

_KEY = re.compile(r"(?!own_|attack_(against|reduction|converts)|resist_)[a-zA-Z]\w{0,39}", re.ASCII)
_NAME = re.compile(r"\w[\w-]{0,59}")


def with_own(built_in: Mapping[str, Variant], own: Mapping[str, OwnVariant]) -> dict[str, Variant]:
    """Returns the built-in variants and then the own ones, or raises at the first mistake."""
    typed_as = _names(built_in, own)
    extends = {name: slug(own[typed].extends) for name, typed in typed_as.items()}
    for name, base in extends.items():
        if base not in built_in and base not in extends:
            advice = _advice(base, [*built_in, *extends], "it is no variant's name")
            raise SettingError(("variants", typed_as[name], "extends"), f"{base[:60]!r}: {advice}")
    graph = TopologicalSorter({name: [base] for name, base in extends.items()})
    try:
        order = list(graph.static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these go round in a circle: {' extends '.join(circle)}"
        raise SettingError(("variants", typed_as[circle[0]], "extends"), message) from None

    variants, depths = dict(built_in), dict.fromkeys(built_in, 0)
    for name in (each for each in order if each in extends):
        path = ("variants", typed_as[name])
        depths[name] = depths[extends[name]] + 1
        if depths[name] > LONGEST_CHAIN:
            message = f"at most {LONGEST_CHAIN} may build on each other"
            raise SettingError((*path, "extends"), message)
        variants[name] = _variant(name, own[typed_as[name]], variants[extends[name]], path)
    return {name: variants[name] for name in (*built_in, *extends)}


def _names(built_in: Collection[str], own: Collection[str]) -> dict[str, str]:
    """Returns each own variant's name with the way that it was typed."""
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
    """`path` leads to the variant in the config, so that an error can name its line."""
    family = _family(own, base)
    blank = base.blank(family)
    numbers = {key for key, value in blank.values.items() if isinstance(value, int | float)}
    inherited = {entry.key: entry for entry in blank.entries if entry.key in numbers}
    taken = {*blank.values, *(entry.key for entry in blank.entries)} - inherited.keys()
    typed_as = _keys(own.values, inherited, taken, (*path, "values"))
    known = {*FACTS[family], *(f"base.{key}" for key in inherited), *inherited.keys() - typed_as}

    values = {}
    for key, typed in typed_as.items():
        values[key] = _terms(own.values[typed], known, typed_as, (*path, "values", typed))
        known.add(key)
    attack = {
        key: _terms(formula, known, (), (*path, "attack", key))
        for key, formula in asdict(own.attack).items()
        if formula is not None
    }
    # A new value that no attack formula uses may be a misspelling of an inherited one.
    in_attacks = {name for each in attack.values() for term in each for name in names(term.node)}
    first = next(iter(inherited))
    known_as = {"ac": first, "flat": "flat_footed"}
    known_as |= {plain(heading): key for key, heading in base.columns.items()}
    for key in values:
        if key not in inherited and key not in in_attacks:
            kept = [each for each in inherited if each not in values]
            _refuse_misspelling(key, kept, known_as, (*path, "values", key))
    labels = {key: inherited[key].label if key in inherited else _label(key) for key in values}
    for typed, label in own.labels.items():
        if not (labelled := matching(typed, values)):
            advice = _advice(typed, values, "it is not among this variant's values")
            raise SettingError((*path, "labels", typed), advice)
        labels[labelled] = label[:80]
    columns = dict(base.columns) or {first: inherited[first].label}
    new_last = sorted(values, key=lambda key: key not in inherited)
    return Variant(
        name=name,
        title=own.title or _label(name.replace("-", "_")),
        help=f"Your own, built on {base.title}.",
        work_out=Formulas(base, values, labels, attack),
        columns={**columns, **{key: labels[key] for key in new_last if key not in columns}},
        families=(family,),
        options=base.options,
        options_from=base.options_from or base.name,
    )


def _family(own: OwnVariant, base: Variant) -> Family:
    """A lower AC is better in one family and worse in the other, so no formula serves both."""
    words = re.findall(r"\w+", str([own.values, own.attack]))
    return base.families[-1 if "aac" in map(plain, words) else 0]


def _keys(
    typed_keys: Collection[str],
    inherited: Collection[str],
    taken: Collection[str],
    path: tuple[str, ...],
) -> dict[str, str]:
    """Returns each value's key with the way it was typed. An inherited key keeps its spelling."""
    typed_as: dict[str, str] = {}
    for typed in typed_keys:
        if twin := matching(typed, typed_as.values()):
            raise SettingError((*path, typed), f"{twin} is the same value; remove or rename one")
        if not (key := matching(typed, inherited)):
            _require_free(typed, taken, (*path, typed))
        typed_as[key or typed] = typed
    return typed_as


def _refuse_misspelling(
    key: str, kept: Collection[str], known_as: Mapping[str, str], path: tuple[str, ...]
) -> None:
    """A misspelt key would add a value, and attacks would go on meeting the inherited one.

    `known_as` has the inherited keys under the other words that a GM reads for them.
    """
    if (meant := nearly_matching(key, kept) or known_as.get(plain(key))) in kept:
        raise SettingError(
            path,
            f"did you mean {meant}? Type that to replace it, or a name less like it to add one",
        )


def _require_free(key: str, taken: Collection[str], path: tuple[str, ...]) -> None:
    if matching(key, taken):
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
    """Parses one formula, which may use the `known` names, into the terms of its sum."""
    text = formula if isinstance(formula, str) else f"{Decimal(repr(float(formula))):f}"
    try:
        tree = parse_strictly(text)
        if not names(tree):
            exact_value(tree, lambda _: 0)
    except FormulaError as error:
        raise SettingError(path, f"the formula cannot be used, because {error}") from None
    meant = {name: _resolve_name(name, known, own_keys, path) for name in names(tree)}
    return terms(renamed(tree, meant), text)


def _resolve_name(
    name: str, known: Collection[str], own_keys: Collection[str], path: tuple[str, ...]
) -> str:
    """Returns the fact of exactly this name, or the value whose key matches it."""
    if name in known:
        return name
    if key := matching(name, (each for each in known if each not in FACTS["d20"])):
        return key
    if key := matching(name, own_keys):
        inherited = f", or write base.{key} for the inherited one" if f"base.{key}" in known else ""
        raise SettingError(path, f"{name} is not worked out yet; define it further up{inherited}")
    if name in FACTS["d20"]:
        raise SettingError(path, f"{name} is for d20 systems, and this variant is not")
    advice = _advice(name, known, "the manual's page on house rules lists the names")
    raise SettingError(path, f"unknown name {name[:60]}; {advice}")


def _advice(typed: str, known: Collection[str], otherwise: str) -> str:
    """Suggests the known name that is nearest to the typed one, if any is near."""
    by_end = [each for each in sorted(known) if each.endswith(f".{typed}")]
    nearest = by_end or get_close_matches(typed[:60].lower(), sorted(known), n=1, cutoff=0.5)
    return f"did you mean {nearest[0]}?" if nearest else otherwise


def _label(key: str) -> str:
    words = [each.upper() if each in ("ac", "dr", "dc", "cmd") else each for each in key.split("_")]
    label = " ".join(words)
    return label[0].upper() + label[1:]
