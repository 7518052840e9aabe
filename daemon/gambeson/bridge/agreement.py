"""Answers whether this daemon may write to a world, given the rules that the world remembers."""

from contextlib import suppress

from pydantic import ValidationError

from gambeson.bridge.messages import AgreementReply, AgreementRequest, Hello, RuleDifference
from gambeson.config.remembered import (
    RememberedRules,
    came_from_here,
    differences,
    rules_to_remember,
)
from gambeson.settings import Settings
from gambeson.systems import SYSTEMS

_UNREADABLE = RuleDifference(rule="All rules", world="From a newer Gambeson", here="From this one")


def answer(request: AgreementRequest, hello: Hello, settings: Settings) -> AgreementReply:
    if not (system := SYSTEMS.get(hello.system)):
        return AgreementReply()
    ours = rules_to_remember(settings, hello.world, system.family, hello.token)
    take_ours = AgreementReply(to_remember=ours.model_dump_json())
    if not (request.remembered or request.variant_on_sheets):
        return take_ours
    if not (theirs := remembered_in(request)):
        return take_ours if request.prevails else AgreementReply(differences=[_UNREADABLE])
    if came_from_here(theirs, ours, hello.token):
        return take_ours
    found = list(differences(theirs, ours, settings, system.family))
    if (found and request.prevails) or not (found or request.remembered):
        return take_ours
    rows = [RuleDifference(rule=rule, world=world, here=here) for rule, world, here in found]
    return AgreementReply(differences=rows)


def remembered_in(request: AgreementRequest) -> RememberedRules | None:
    """Returns None if the world remembers nothing, or nothing that this release can read."""
    if request.remembered:
        with suppress(ValidationError):
            return RememberedRules.model_validate_json(request.remembered)
    elif request.variant_on_sheets:
        return RememberedRules(variant=request.variant_on_sheets)
    return None
