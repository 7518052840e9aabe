"""The fields of the Rules window, in words that need no manual."""

from copy import deepcopy
from typing import Any

from pydantic import TypeAdapter

from gambeson.config import editing
from gambeson.config.remembered import DEFENDERS, SCOPES
from gambeson.config.settings import Rules, Settings
from gambeson.model.terms import Family
from gambeson.rules.defenses import Variant
from gambeson.server.messages import RulesReply, VariantHelp

# This is built at import and never in a request's thread. pydantic parses source code for the
# descriptions, and Python 3.11 may crash when two threads parse at the same time.
_SCHEMAS = TypeAdapter(Rules).json_schema()["$defs"]

_TITLES = {"scope": "Applies to"}
_CHOICES = {
    "book": "As in the book: Large for plain armor",
    "one-larger": "One size more: Huge for plain armor",
    "off": "Never",
    "defense": "Critical defense",
    "confirm": "Confirmation roll",
}
_DEFENDER_HELP = "Who rolls a d20 when attacked, in place of the attacker. The odds stay the same."
_CAN_BE_ADDED = "Your table's rule is not here? It can be added"
_OWN_RULE: dict[Family, str] = {
    "d20": (
        f'{_CAN_BE_ADDED}. The command "gambeson config copy half-armor" gives you one to '
        'change, and "gambeson config edit" opens it.'
    ),
    "descending-AC": f'{_CAN_BE_ADDED}, with the command "gambeson config edit".',
}
_MANUAL = "The steps are in docs/house-rules.md, in Gambeson's folder."


def window_contents(world: str, settings: Settings, family: Family) -> RulesReply:
    variants = [variant for variant in settings.choices.values() if variant.fits(family)]
    form = {"scope": _select("scope", SCOPES, "Whoever is left out stays on the standard rules.")}
    if family == "d20":  # Only pf1's cards have rows that could wait for the roll.
        form["defender_rolls"] = _select("defender_rolls", DEFENDERS, _DEFENDER_HELP)
    form["variant"] = _select("variant", {variant.name: variant.title for variant in variants}, "")
    reply = RulesReply(
        rules=editing.saved_rules(settings, world, family),
        form={"properties": form},
        overruled=editing.overruled(settings, world, family),
        footnote=f"{_OWN_RULE[family]} {_MANUAL}",
    )
    for variant in variants:
        section = variant.section if variant.options else None
        reply.variants[variant.name] = VariantHelp(help=_help(variant), section=section)
        if variant.options:
            reply.sections[variant.section] = _options_form(variant.options)
    return reply


def title_of(key: str) -> str:
    """Returns the label of the field for this key of the config."""
    return _TITLES.get(key) or key.replace("_", " ").capitalize().replace(" dr", " DR")


def _help(variant: Variant) -> str:
    if not variant.own_options:
        return variant.help
    titles = ", ".join(map(title_of, variant.own_options))
    return f"{variant.help} It sets these itself, whatever you choose below: {titles}."


def _select(key: str, choices: dict[str, str], description: str) -> dict[str, Any]:
    options = [{"const": value, "title": name} for value, name in choices.items()]
    return {"title": title_of(key), "description": description, "oneOf": options}


def _options_form(options: type) -> dict[str, Any]:
    form: dict[str, Any] = deepcopy(_SCHEMAS[options.__name__])
    for key, option in form["properties"].items():
        option["title"] = title_of(key)
        if values := option.pop("enum", None):
            choices = {each: _CHOICES.get(each, each.capitalize()) for each in values}
            option |= _select(key, choices, option["description"])
    return form
