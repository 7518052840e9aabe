"""Lists what a world may choose from, so that the module needs no lists of its own."""

from typing import Any

from gambeson.config.settings import Settings
from gambeson.model.creature import override_counts_in
from gambeson.model.overrides import ActorOverrides, ItemOverrides
from gambeson.server.messages import Hello, OfferedVariant


def variants(hello: Hello, settings: Settings) -> list[OfferedVariant]:
    fitting = (each for each in settings.choices.values() if hello.family in each.families)
    return [OfferedVariant(name=variant.name, title=variant.title) for variant in fitting]


def overrides(hello: Hello, settings: Settings) -> dict[str, dict[str, Any]]:
    """Returns the JSON schemas of the overrides that count in the world's game system."""
    if not (family := hello.family):
        return {}
    actor, item = ActorOverrides.model_json_schema(), ItemOverrides.model_json_schema()
    choices = [{"const": each.name, "title": each.title} for each in variants(hello, settings)]
    actor["properties"]["variant"]["anyOf"][0] = {"oneOf": choices}
    shared = actor["properties"].keys() & item["properties"].keys()
    for schema in (actor, item):
        fields = schema["properties"]
        # What only an actor or only an item has comes first.
        keys = sorted(fields, key=lambda key: key in shared)
        schema["properties"] = {key: fields[key] for key in keys if override_counts_in(family, key)}
    return {"actor": actor, "item": item}
