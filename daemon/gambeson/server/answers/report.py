"""Answers the button that asks for the page of the party against a scene."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gambeson.analysis.comparing import for_comparing
from gambeson.assessment import Assessment
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError
from gambeson.model.world import WorldSettings
from gambeson.server.answers.requests import RefusedError, assess_live
from gambeson.server.messages import Hello, LiveActor, ReportReply, ReportRequest

Row = TypeVar("Row")


def answer(request: ReportRequest, hello: Hello, settings: Settings) -> ReportReply:
    """It takes seconds, so call it in another process."""
    from gambeson.analysis.report.building import build  # Late, so that the daemon starts sooner.

    party, opponents = (
        _LiveSide(actors, request.settings, hello, for_comparing(settings))
        for actors in (request.party, request.opponents)
    )
    try:
        page = build(settings, party, opponents)
    except GambesonError as error:
        raise RefusedError("bad_config", str(error)) from None
    if page is None:
        needs = "The page needs a player character, and an NPC's token on the scene that you view."
        raise RefusedError("bad_actor", " ".join([needs, *party.skipped, *opponents.skipped]))
    return ReportReply(page=page.decode())


class _LiveSide:
    failed = 0

    def __init__(
        self, actors: list[LiveActor], world: WorldSettings, hello: Hello, settings: Settings
    ) -> None:
        self.skipped: list[str] = []
        self._actors = actors
        self._assess = partial(assess_live, world=world, hello=hello, settings=settings)

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        rows = []
        for actor in self._actors:
            try:
                rows.append(present(self._assess(actor), ""))
            except (RefusedError, GambesonError) as error:
                self.skipped.append(str(error))
        return rows
