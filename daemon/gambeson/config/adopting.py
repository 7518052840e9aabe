"""Writes the rules that a world remembers into this computer's config."""

from itertools import count

from gambeson.config import editing
from gambeson.config.remembered import (
    RememberedRules,
    as_table,
    default_options,
    is_same_variant,
    with_their_bases,
)
from gambeson.config.settings import Settings, Table
from gambeson.errors import ConfigError
from gambeson.model.terms import Family, slug


def adoption(
    settings: Settings, world: str, family: Family, remembered: RememberedRules
) -> editing.Draft:
    """Returns the config with that world's section and own variants. Other worlds keep theirs."""
    draft = editing.as_saved(settings)
    own = {slug(name): (name, as_table(x)) for name, x in draft.settings.config.variants.items()}
    added: Table = {}
    replaced = []
    for name, table in remembered.variants.items():
        typed, ours = own.get(name, (None, None))
        if is_same_variant(table, ours):
            continue
        added[name] = table
        if typed and ours:
            _require_unused(name, draft.settings, world, remembered)
            replaced.append(typed)
            names = (f"{name}-earlier-{number}" for number in count(1))
            title = f"{draft.settings.variant(name).title[:70]} (earlier)"
            added[next(each for each in names if each not in own)] = ours | {"title": title}
    if added:
        draft = draft.changed({"variants": added}, without_variants=replaced)

    chosen: Table = {"variant": remembered.variant}
    if remembered.scope:
        defaults = default_options(draft.settings, family)
        options = {key: defaults.get(key, {}) | each for key, each in remembered.options.items()}
        chosen |= {"scope": remembered.scope, **defaults, **options}
    return draft.choosing(world, family, chosen)


def _require_unused(name: str, settings: Settings, world: str, remembered: RememberedRules) -> None:
    """Replacing a variant must not change the numbers of this computer's other tables."""
    config, ours = settings.config, settings.rules_for(world)
    others = [config, *(each for each in config.worlds.values() if each is not ours)]
    used = {each for rules in others for each in (rules.variant, rules.ose_variant)}
    bases = {slug(key): slug(each.extends) for key, each in config.variants.items()}
    used |= bases.keys() - remembered.variants.keys()
    if name in with_their_bases(used, bases):
        raise ConfigError(
            f"this computer has another variant called {name}, which it uses elsewhere. Give that "
            "one a new name with `gambeson config edit`, and try again"
        )
