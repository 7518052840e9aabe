"""Answers the request for a report of the party against the NPCs of a scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from gambeson.analysis.comparing import for_comparing
from gambeson.assessment import Assessment
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError
from gambeson.server.answers.requests import RefusedError, assess_live
from gambeson.server.messages import Hello, LiveActor, ReportReply, ReportRequest

Row = TypeVar("Row")


def answer(request: ReportRequest, hello: Hello, settings: Settings) -> ReportReply:
    """Builds the page. That takes seconds, so the bridge calls this in another process."""
    from gambeson.analysis.report.building import build  # Late, so that the daemon starts sooner.

    comparing = for_comparing(settings)
    assess = partial(assess_live, world=request.settings, hello=hello, settings=comparing)
    party, opponents = _LiveSide(request.party, assess), _LiveSide(request.opponents, assess)
    try:
        page = build(settings, party, opponents)
    except GambesonError as error:
        raise RefusedError("bad_config", str(error)) from None
    if page is None:
        needs = "The page needs a player character, and an NPC's token on the scene that you view."
        raise RefusedError("bad_actor", " ".join([needs, *party.skipped, *opponents.skipped]))
    return ReportReply(page=page.decode())


@dataclass
class _LiveSide:
    """The party or its opponents, as a `Side` of the report that is read from a request."""

    actors: list[LiveActor]
    assess: Callable[[LiveActor], Assessment]
    skipped: list[str] = field(default_factory=list)
    failed: int = 0

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        rows = []
        for actor in self.actors:
            try:
                rows.append(present(self.assess(actor), ""))
            except (RefusedError, GambesonError) as error:
                self.skipped.append(str(error))
        return rows
