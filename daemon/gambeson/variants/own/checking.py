"""Checks a table's own variants when the config is read, so that nothing counts as 0 unseen."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from graphlib import CycleError, TopologicalSorter

from gambeson.errors import SettingError
from gambeson.formula import names, terms
from gambeson.formula.strict import FUNCTIONS, has_dice
from gambeson.model.terms import Family, slug
from gambeson.rules.defenses import Variant
from gambeson.variants.own.defenses import Formulas
from gambeson.variants.own.definition import OwnVariant
from gambeson.variants.own.facts import FACTS, MAY_NAME_A_VALUE
from gambeson.variants.own.keys import advice, matching, nearly_matching, plain
from gambeson.variants.own.options import checked_options
from gambeson.variants.own.parsing import Names, as_hit_formula, parsed
from gambeson.variants.own.remarks import BY_HAND_IN_OSE

LONGEST_CHAIN = 10

_KEY = re.compile(r"(?!own_|attack_(against|reduction|converts)|resist_)[a-zA-Z]\w{0,39}", re.ASCII)
_RESERVED = {*FACTS["d20"], *FUNCTIONS, "base", "bonus", "variant"} - MAY_NAME_A_VALUE
_NAME = re.compile(r"\w[\w-]{0,59}")


def with_own(
    built_in: Mapping[str, Variant],
    own: Mapping[str, OwnVariant],
    ready: Mapping[str, Variant] = {},
) -> dict[str, Variant]:
    """Returns the built-in variants and then the own ones, or raises at the first mistake.

    An own variant may extend a `ready` one, also the one whose name it takes over.
    """
    typed_as = _names(built_in, own)
    extends = {name: slug(own[typed].extends) for name, typed in typed_as.items()}
    known = [*built_in, *extends, *ready]
    for name, base in extends.items():
        if base not in known:
            hint = advice(base, known, "it is no variant's name")
            raise SettingError(("variants", typed_as[name], "extends"), f"{base[:60]!r}: {hint}")
    graph = TopologicalSorter(
        {name: [] if base == name and base in ready else [base] for name, base in extends.items()}
    )
    try:
        order = list(graph.static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these go round in a circle: {' extends '.join(circle)}"
        raise SettingError(("variants", typed_as[circle[0]], "extends"), message) from None

    variants, depths = {**built_in, **ready}, dict.fromkeys((*built_in, *ready), 0)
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
    known = Names(family, {*(f"base.{key}" for key in inherited), *inherited.keys() - typed_as})

    values = {}
    for key, typed in typed_as.items():
        values[key] = terms(*parsed(own.values[typed], known, typed_as, (*path, "values", typed)))
        known.values.add(key)
    attack, by_hit, in_attacks = {}, [], set()
    for key, formula in asdict(own.attack).items():
        if formula is not None:
            tree, text = parsed(formula, known, (), (*path, "attack", key))
            in_attacks.update(names(tree))
            if hit_formula := as_hit_formula(name, key, tree, text):
                by_hit.append(hit_formula)
            else:
                attack[key] = terms(tree, text)
            if has_dice(tree) and _rolls_dice(base):
                message = f"{base.name} rolls armor dice already; copy it, and change its formula"
                raise SettingError((*path, "attack", key), message)
    # A new value that no attack formula uses may be a misspelling of an inherited one.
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
            hint = advice(typed, values, "it is not among this variant's values")
            raise SettingError((*path, "labels", typed), hint)
        labels[labelled] = label[:80]
    columns = dict(base.columns) or {first: inherited[first].label}
    new_last = sorted(values, key=lambda key: key not in inherited)
    formulas = Formulas(base, values, labels, attack, tuple(by_hit))
    help_text = own.help or f"Your own, built on {base.title}."
    is_by_hand = family != "d20" and any(each.changes_damage for each in _chain(formulas))
    return Variant(
        name=name,
        title=own.title or _label(name.replace("-", "_")),
        help=f"{help_text} {BY_HAND_IN_OSE}." if is_by_hand else help_text,
        work_out=formulas,
        columns={**columns, **{key: labels[key] for key in new_last if key not in columns}},
        families=(family,),
        options=base.options,
        options_from=base.options_from or base.name,
        own_options={**base.own_options, **checked_options(own.options, base, (*path, "options"))},
    )


def _chain(work_out: object) -> Iterator[Formulas]:
    """Yields the formulas of an own variant, and of each own variant below it."""
    while isinstance(work_out, Formulas):
        yield work_out
        work_out = work_out.base.work_out


def _rolls_dice(variant: Variant) -> bool:
    return any(has_dice(x.tree) for formulas in _chain(variant.work_out) for x in formulas.by_hit)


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
    if key in _RESERVED:
        raise SettingError(
            path, "formulas already use this name for something else; choose another"
        )
    if not _KEY.fullmatch(key):
        raise SettingError(
            path, "choose another name, of letters, digits and _, such as class_bonus"
        )


def _label(key: str) -> str:
    words = [each.upper() if each in ("ac", "dr", "dc", "cmd") else each for each in key.split("_")]
    label = " ".join(words)
    return label[0].upper() + label[1:]
