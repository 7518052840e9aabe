"""Answers whether this daemon may write to a world, given the rules that the world remembers."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from gambeson import flag
from gambeson.config.remembered import RememberedRules, RuleDifference, came_from_here, differences
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError
from gambeson.server.answers.requests import RefusedError, assess_live
from gambeson.server.messages import AgreementReply, AgreementRequest, Hello

_UNREADABLE = RuleDifference(rule="All rules", world="From a newer Gambeson", here="From this one")


def answer(request: AgreementRequest, hello: Hello, settings: Settings) -> AgreementReply:
    """Returns how the world's rules differ from ours, or else the rules that it should remember."""
    if not (family := hello.family):
        return AgreementReply()
    ours = RememberedRules.of(settings, hello.world, family, hello.token)
    accept_ours = AgreementReply(to_remember=ours.model_dump_json())
    if not request.remembered and not request.variant_on_sheets:
        return accept_ours
    if not (remembered := remembered_in(request)):
        return accept_ours if request.prevails else AgreementReply(differences=[_UNREADABLE])
    in_play = remembered.in_play(request.variants_of_actors)
    if came_from_here(in_play, ours, hello.token):
        return accept_ours
    conflicts = list(differences(in_play, ours, settings, family))
    conflicts = conflicts or list(differences_on_sheets(request, hello, settings))
    if conflicts:
        return accept_ours if request.prevails else AgreementReply(differences=conflicts)
    if not request.remembered:
        return accept_ours
    # The world learns of this computer's own variants, as an actor may be given one at any time.
    variants = remembered.variants | ours.variants
    if variants == remembered.variants:
        return AgreementReply()
    joined = remembered.model_copy(update={"variants": variants})
    return AgreementReply(to_remember=joined.model_dump_json())


def differences_on_sheets(
    request: AgreementRequest, hello: Hello, settings: Settings
) -> Iterator[RuleDifference]:
    """Yields the first thing that these settings would change on each sheet."""
    for sheet in request.sheets:
        with suppress(RefusedError, GambesonError):  # The sync reports such an actor.
            assessment = assess_live(sheet, request.settings, hello, settings)
            labels = {entry.key: entry.label for entry in assessment.defenses.entries}
            labels["variant"] = "Variant"
            for change in flag.changes(assessment):
                if label := labels.get(change["key"]):
                    rule = f"{assessment.document.title}: {label}"
                    yield RuleDifference(rule, str(change["old"]), str(change["new"]))
                    break


def remembered_in(request: AgreementRequest) -> RememberedRules | None:
    """Returns the world's rules, or None if it has none that this release can read."""
    if request.remembered:
        with suppress(ValidationError):
            return RememberedRules.model_validate_json(request.remembered)
    elif request.variant_on_sheets:
        return RememberedRules(variant=request.variant_on_sheets)
    return None
