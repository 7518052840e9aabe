"""Answers the Rules window: what a world may choose, what a choice would change, and saving it."""

from typing import Any

import structlog
from pydantic import TypeAdapter

from gambeson.bridge.messages import Hello, RulesReply, RulesRequest, VariantHelp
from gambeson.bridge.requests import RefusedError, assess_live
from gambeson.config import editing
from gambeson.errors import GambesonError
from gambeson.model.derived import Figure
from gambeson.model.words import Family
from gambeson.settings import Settings
from gambeson.systems import SYSTEMS

log = structlog.get_logger()

_SCOPES = {"all": "Everyone", "pcs": "Player characters only"}


def answer(request: RulesRequest, hello: Hello, settings: Settings, *, dry_run: bool) -> RulesReply:
    if not (system := SYSTEMS.get(hello.system)):
        raise RefusedError("unsupported", "Gambeson has no rules for this game system")
    if request.save and dry_run:
        raise RefusedError("dry_run", "nothing is saved in a dry run")
    try:
        draft = editing.draft(settings, hello.world, system.family, request.choice)
        if request.save:
            draft.save()
    except GambesonError as error:
        raise RefusedError("bad_config", str(error)) from None
    if request.save:
        log.info("saved the rules", world=hello.world, config=str(draft.settings.source))
        log_overruled(hello, draft.settings)
    if request.actor:
        old, new = (
            assess_live(request.actor, request.settings, hello, each).defenses.figures()
            for each in (settings, draft.settings)
        )
        return RulesReply(change=_change(old, new))
    return _offer(hello.world, draft.settings, system.family)


def log_overruled(hello: Hello, settings: Settings) -> None:
    """Only for a world that has made a choice of its own."""
    system = SYSTEMS.get(hello.system)
    if system and settings.rules_for(hello.world) is not settings.config:
        for sentence in editing.overruled(settings, hello.world, system.family):
            log.warning(sentence, world=hello.world)


def _offer(world: str, settings: Settings, family: Family) -> RulesReply:
    variants = [each for each in settings.variants.values() if each.fits(family)]
    form = {
        "scope": _choice("Applies to", _SCOPES, "Whoever is left out stays on the standard rules."),
        "variant": _choice("Variant", {each.name: each.title for each in variants}, ""),
    }
    return RulesReply(
        rules=editing.saved_rules(settings, world, family),
        form={"properties": form},
        variants={
            each.name: VariantHelp(help=each.help, section=each.section if each.options else None)
            for each in variants
        },
        sections={each.section: _options(each.options) for each in variants if each.options},
        overruled=editing.overruled(settings, world, family),
    )


def _choice(title: str, choices: dict[str, str], description: str) -> dict[str, Any]:
    options = [{"const": value, "title": name} for value, name in choices.items()]
    return {"title": title, "description": description, "oneOf": options}


def _options(kind: type) -> dict[str, Any]:
    schema: dict[str, Any] = TypeAdapter(kind).json_schema()
    for option in schema["properties"].values():
        option["title"] = option["title"].capitalize().replace(" dr", " DR")
    return schema


def _change(before: list[Figure], after: list[Figure]) -> str | None:
    old, new = ({each.label: each.text for each in figures} for figures in (before, after))
    if old.keys() == new.keys():
        moved = (f"{key} {old[key]} \u2192 {new[key]}" for key in new if old[key] != new[key])
        return ", ".join(moved) or None
    return " \u2192 ".join(", ".join(map(" ".join, each.items())) for each in (old, new))
