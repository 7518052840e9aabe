"""Compares the rules that a world remembers with those of this computer.

A second GM's daemon, or a new download, must not change a table's numbers unasked.
"""

import hmac
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel

from gambeson.assessment import usual_variant
from gambeson.config.settings import VARIANT_KEYS, DefenderRolls, Rules, Settings, Table
from gambeson.model.terms import Family, slug
from gambeson.variants import default_for
from gambeson.variants.own.definition import OwnVariant
from gambeson.variants.ready import READY, definition_of

SCOPES = {"all": "Everyone", "pcs": "Player characters only"}
DEFENDERS = {"none": "Nobody", "pcs": "Player characters", "all": "Everyone"}


class RememberedRules(BaseModel):
    """The rules as a world stores them. Worlds keep this for good, so new fields need defaults."""

    format: Literal[1] = 1
    variant: str
    scope: Literal["all", "pcs"] | None = None
    """The scope, or None if only the variant is known, as from an earlier release's sheets."""
    defender_rolls: DefenderRolls = "none"
    options: dict[str, dict[str, Any]] = {}
    """The options that are not at their default, by section."""
    variants: dict[str, dict[str, Any]] = {}
    """The table's own variants, as config.toml would have them."""
    origin: str = ""
    """A hash of the computer and the config file that the rules came from."""

    @classmethod
    def of(cls, settings: Settings, world: str, family: Family, token: str) -> Self:
        """Returns what this daemon would apply, with the command line and the variables counted."""
        rules = settings.rules_for(world)
        options, defaults = {}, settings.options_in(Rules(), family)
        for section, chosen in settings.options_in(rules, family).items():
            if changed := {key: x for key, x in chosen.items() if x != defaults[section][key]}:
                options[section] = changed
        own = {slug(name): as_table(variant) for name, variant in settings.config.variants.items()}
        return cls(
            variant=usual_variant(settings, rules, family).name,
            scope=rules.scope,
            defender_rolls=rules.defender_rolls,
            options=options,
            variants={name: own[name] for name in own if settings.variant(name).fits(family)},
            origin=_origin_hash(token, str(settings.source.absolute()) if settings.source else ""),
        )

    def in_play(self, variants_of_actors: Iterable[str]) -> Self:
        """Returns these rules with just the variants on which some actor's numbers depend.

        A ready house rule counts as one of the world's own, since another computer may have
        an own variant of its name.
        """
        used = {self.variant, *map(slug, variants_of_actors)}
        bases = {name: slug(str(table.get("extends"))) for name, table in self.variants.items()}
        variants = {}
        for name in sorted(with_their_bases(used, bases)):
            # With no scope, the name is from an earlier release, which had no ready house rules.
            if table := self.variants.get(name) or (self.scope and ready_table(name)):
                variants[name] = table
        return self.model_copy(update={"variants": variants})


def with_their_bases(names: set[str], bases: Mapping[str, str]) -> set[str]:
    """Returns the variants with all that they extend. `bases` says what each extends directly."""
    more = {bases[name] for name in names if name in bases} - names
    return with_their_bases(names | more, bases) if more else names


@dataclass
class RuleDifference:
    rule: str
    world: str
    here: str


def came_from_here(remembered: RememberedRules, local: RememberedRules, token: str) -> bool:
    """Tells whether the `local` rules are an edit of the config that the world's rules came from.

    Making a first config file counts as such an edit. Replacing a lost file does not, and that
    shows by a file that sets no rule at all, or lacks an own variant.
    """
    is_default = local.variant in map(default_for, VARIANT_KEYS) and local.scope == Rules().scope
    is_blank = (
        is_default and local.defender_rolls == "none" and not (local.options or local.variants)
    )
    is_replacement = is_blank or any(
        name not in local.variants and not is_same_variant(table, ready_table(name))
        for name, table in remembered.variants.items()
    )
    return not is_replacement and remembered.origin in (local.origin, _origin_hash(token, ""))


def _origin_hash(token: str, path: str) -> str:
    place = f"{platform.node()}\n{path}".encode(errors="replace")
    return hmac.digest(token.encode(errors="replace"), place, "sha256").hex()[:16]


def as_table(variant: OwnVariant) -> Table:
    table = asdict(variant)
    table["attack"] = {key: text for key, text in table["attack"].items() if text is not None}
    return {key: value for key, value in table.items() if value}


def ready_table(name: str) -> Table | None:
    """Returns the ready house rule of this name as a world would remember it, if there is one."""
    return as_table(definition_of(name)) if name in READY else None


def is_same_variant(one: Table | None, other: Table | None) -> bool:
    """Compares two own variants, but for their help, as text: the order of their values counts."""
    first, second = ({k: v for k, v in (x or {}).items() if k != "help"} for x in (one, other))
    return json.dumps(first) == json.dumps(second)


def differences(
    remembered: RememberedRules, local: RememberedRules, settings: Settings, family: Family
) -> Iterator[RuleDifference]:
    """Yields each rule that differs. An own variant that only this computer has is not one."""
    if remembered.variant != local.variant:
        titles = (_title(rules.variant, rules, settings) for rules in (remembered, local))
        yield RuleDifference("Variant", *titles)
    if remembered.scope is None:
        return
    if local.scope and remembered.scope != local.scope:
        yield RuleDifference("Applies to", SCOPES[remembered.scope], SCOPES[local.scope])
    if remembered.defender_rolls != local.defender_rolls:
        who = (DEFENDERS[rules.defender_rolls] for rules in (remembered, local))
        yield RuleDifference("Defender rolls", *who)
    defaults = settings.options_in(Rules(), family)
    for section in sorted({*remembered.options, *local.options}):
        world_options = defaults.get(section, {}) | remembered.options.get(section, {})
        local_options = defaults.get(section, {}) | local.options.get(section, {})
        for key, value in world_options.items():
            if value != local_options.get(key):
                option = key.replace("_dr", " DR").replace("_", " ")
                rule = f"{_title(slug(section), local, settings)}: {option}"
                yield RuleDifference(rule, _in_words(value), _in_words(local_options.get(key)))
    for name, table in remembered.variants.items():
        if not is_same_variant(table, ours := local.variants.get(name) or ready_table(name)):
            here = "Has other formulas" if ours else "Missing"
            title = _title(name, remembered, settings)
            yield RuleDifference(f"Own variant {title}", "Defined", here)


def _title(name: str, rules: RememberedRules, settings: Settings) -> str:
    if name in rules.variants:
        return str(rules.variants[name].get("title") or name)
    return variant.title if (variant := settings.find_variant(name)) else name


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "Unknown here" if value is None else str(value).replace("-", " ").capitalize()
