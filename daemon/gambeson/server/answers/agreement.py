"""Answers whether this daemon may write to a world, given the rules that the world remembers."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from gambeson import flag
from gambeson.config.remembered import (
    RememberedRules,
    came_from_here,
    differences,
    rules_to_remember,
)
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError
from gambeson.server.answers.requests import RefusedError, assess_live
from gambeson.server.messages import AgreementReply, AgreementRequest, Hello, RuleDifference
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
    in_play = theirs.in_play(request.variants_of_actors)
    if came_from_here(in_play, ours, hello.token):
        return take_ours
    found = differences(in_play, ours, settings, system.family)
    rows = [RuleDifference(rule=rule, world=world, here=here) for rule, world, here in found]
    rows = rows or list(differences_on_sheets(request, hello, settings))
    if (rows and request.prevails) or not (rows or request.remembered):
        return take_ours
    # An actor may be given one of this computer's own variants at any time.
    if not rows and (variants := theirs.variants | ours.variants) != theirs.variants:
        joined = theirs.model_copy(update={"variants": variants})
        return AgreementReply(to_remember=joined.model_dump_json())
    return AgreementReply(differences=rows)


def differences_on_sheets(
    request: AgreementRequest, hello: Hello, settings: Settings
) -> Iterator[RuleDifference]:
    """Yields the first thing that these settings would change on each sheet."""
    for sheet in request.sheets:
        with suppress(RefusedError, GambesonError):  # The sync reports such an actor.
            assessment = assess_live(sheet, request.settings, hello, settings)
            labels = {each.key: each.label for each in assessment.defenses.entries}
            labels["variant"] = "Variant"
            for change in flag.changes(assessment):
                if label := labels.get(change["key"]):
                    rule = f"{assessment.document.title}: {label}"
                    yield RuleDifference(
                        rule=rule, world=str(change["old"]), here=str(change["new"])
                    )
                    break


def remembered_in(request: AgreementRequest) -> RememberedRules | None:
    """Returns None if the world remembers nothing, or nothing that this release can read."""
    if request.remembered:
        with suppress(ValidationError):
            return RememberedRules.model_validate_json(request.remembered)
    elif request.variant_on_sheets:
        return RememberedRules(variant=request.variant_on_sheets)
    return None
