"""The rules that a world remembers, and how they compare with those of this computer.

A second GM's daemon, or a new download, must not change a table's numbers unasked.
"""

import hmac
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel

from gambeson.assessment import usual_variant
from gambeson.config.settings import Rules, Settings, Table
from gambeson.model.terms import Family, slug
from gambeson.variants.own.definition import OwnVariant

SCOPES = {"all": "Everyone", "pcs": "Player characters only"}


class RememberedRules(BaseModel):
    """Worlds store this for good, so a new field needs a default."""

    format: Literal[1] = 1
    variant: str
    scope: Literal["all", "pcs"] | None = None
    """None if only the variant is known, from sheets that an earlier release wrote."""
    options: dict[str, dict[str, Any]] = {}
    """By section, those that are not at their default."""
    variants: dict[str, dict[str, Any]] = {}
    """The table's own, as config.toml would have them."""
    origin: str = ""
    """Stands for the computer and the config file that they came from."""

    def in_play(self, variants_of_actors: Iterable[str]) -> Self:
        """Returns these without the own variants on which no actor's numbers depend."""
        used = {self.variant, *map(slug, variants_of_actors)}
        bases = {name: slug(str(table.get("extends"))) for name, table in self.variants.items()}
        kept = with_their_bases(used, bases)
        variants = {name: table for name, table in self.variants.items() if name in kept}
        return self.model_copy(update={"variants": variants})


def with_their_bases(names: set[str], bases: Mapping[str, str]) -> set[str]:
    """Returns the variants with all that they extend. `bases` says what each extends directly."""
    more = {bases[name] for name in names if name in bases} - names
    return with_their_bases(names | more, bases) if more else names


class Difference(NamedTuple):
    rule: str
    in_the_world: str
    here: str


def rules_to_remember(
    settings: Settings, world: str, family: Family, token: str
) -> RememberedRules:
    """Returns what this daemon would apply, with the command line and the variables counted."""
    rules = settings.rules_for(world)
    options = {}
    for section, defaults in default_options(settings, family).items():
        chosen = asdict(getattr(rules, section))
        if changed := {key: value for key, value in chosen.items() if value != defaults[key]}:
            options[section] = changed
    own = {slug(name): as_table(each) for name, each in settings.config.variants.items()}
    return RememberedRules(
        variant=usual_variant(settings, rules, family).name,
        scope=rules.scope,
        options=options,
        variants={name: own[name] for name in own if settings.variant(name).fits(family)},
        origin=_origin(token, str(settings.source.absolute()) if settings.source else ""),
    )


def came_from_here(remembered: RememberedRules, ours: RememberedRules, token: str) -> bool:
    """Whether `ours` are the GM's own edit of the config that the world's rules came from.

    Making a first config file counts as such an edit. Replacing a lost file does not, and that
    shows by a file that sets no rule at all, or lacks an own variant.
    """
    usual = Rules()
    is_usual = ours.variant in (usual.variant, usual.ose_variant) and ours.scope == usual.scope
    is_blank = is_usual and not (ours.options or ours.variants)
    is_afresh = is_blank or remembered.variants.keys() - ours.variants.keys()
    return not is_afresh and remembered.origin in (ours.origin, _origin(token, ""))


def _origin(token: str, path: str) -> str:
    place = f"{platform.node()}\n{path}".encode(errors="replace")
    return hmac.digest(token.encode(errors="replace"), place, "sha256").hex()[:16]


def default_options(settings: Settings, family: Family) -> dict[str, Table]:
    fitting = (each for each in settings.variants.values() if each.options and each.fits(family))
    return {each.section: asdict(getattr(Rules(), each.section)) for each in fitting}


def as_table(variant: OwnVariant) -> Table:
    table = asdict(variant)
    table["attack"] = {key: text for key, text in table["attack"].items() if text is not None}
    return {key: value for key, value in table.items() if value}


def is_same_variant(one: Table | None, other: Table | None) -> bool:
    """As text, because the order of the values counts."""
    return json.dumps(one) == json.dumps(other)


def differences(
    remembered: RememberedRules, ours: RememberedRules, settings: Settings, family: Family
) -> Iterator[Difference]:
    """An own variant that only this computer has changes nothing, and so is no difference."""
    if remembered.variant != ours.variant:
        titles = (_title(each.variant, each, settings) for each in (remembered, ours))
        yield Difference("Variant", *titles)
    if remembered.scope is None:
        return
    if ours.scope and remembered.scope != ours.scope:
        yield Difference("Applies to", SCOPES[remembered.scope], SCOPES[ours.scope])
    defaults = default_options(settings, family)
    for section in sorted({*remembered.options, *ours.options}):
        theirs, own = (
            defaults.get(section, {}) | each.options.get(section, {}) for each in (remembered, ours)
        )
        for key in (key for key in theirs if theirs[key] != own.get(key)):
            option = key.replace("_dr", " DR").replace("_", " ")
            rule = f"{_title(slug(section), ours, settings)}: {option}"
            yield Difference(rule, _in_words(theirs[key]), _in_words(own.get(key)))
    for name, table in remembered.variants.items():
        if not is_same_variant(table, ours.variants.get(name)):
            here = "Has other formulas" if name in ours.variants else "Missing"
            yield Difference(f"Own variant {_title(name, remembered, settings)}", "Defined", here)


def _title(name: str, rules: RememberedRules, settings: Settings) -> str:
    if name in rules.variants:
        return str(rules.variants[name].get("title") or name)
    return settings.variants[name].title if name in settings.variants else name


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "Unknown here" if value is None else str(value).replace("-", " ").capitalize()
