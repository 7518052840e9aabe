"""Writes the rules that a world remembers into this computer's config."""

from itertools import count

from gambeson.config import editing
from gambeson.config.layers import overlay
from gambeson.config.remembered import (
    RememberedRules,
    as_table,
    is_same_variant,
    ready_table,
    with_their_bases,
)
from gambeson.config.settings import VARIANT_KEYS, Rules, Settings, Table
from gambeson.errors import ConfigError
from gambeson.model.terms import Family, slug


def adoption(
    settings: Settings, world: str, family: Family, remembered: RememberedRules
) -> editing.Draft:
    """Returns the config with that world's section and own variants. Other worlds keep theirs."""
    draft = editing.as_saved(settings)
    local = draft.settings.config.variants
    names_in_file = {slug(name): name for name in local}
    added: Table = {}
    replaced = []
    for name, table in remembered.variants.items():
        local_table = as_table(local[names_in_file[name]]) if name in names_in_file else None
        if is_same_variant(table, local_table or ready_table(name)):
            continue
        added[name] = table
        if local_table:  # The GM's variant of the same name is kept under another name.
            _require_unused(name, draft.settings, world, remembered)
            replaced.append(names_in_file[name])
            names = (f"{name}-earlier-{number}" for number in count(1))
            title = f"{draft.settings.variant(name).title[:70]} (earlier)"
            free_name = next(each for each in names if each not in names_in_file)
            added[free_name] = local_table | {"title": title}
    if added:
        draft = draft.changed({"variants": added}, without_variants=replaced)

    chosen: Table = {"variant": remembered.variant}
    if remembered.scope:
        defaults = draft.settings.options_in(Rules(), family)
        options = overlay(defaults, remembered.options)
        chosen |= {
            "scope": remembered.scope,
            "defender_rolls": remembered.defender_rolls,
            **options,
        }
    return draft.choosing(world, family, chosen)


def _require_unused(name: str, settings: Settings, world: str, remembered: RememberedRules) -> None:
    """Replacing a variant must not change the numbers of this computer's other tables."""
    config, adopting_rules = settings.config, settings.rules_for(world)
    others = [config, *(other for other in config.worlds.values() if other is not adopting_rules)]
    used = {rules.variant_for(family) for rules in others for family in VARIANT_KEYS}
    bases = {slug(key): slug(variant.extends) for key, variant in config.variants.items()}
    used |= bases.keys() - remembered.variants.keys()
    if name in with_their_bases(used, bases):
        raise ConfigError(
            f"this computer has another variant called {name}, which it uses elsewhere. Give that "
            "one a new name with `gambeson config edit`, and try again"
        )
