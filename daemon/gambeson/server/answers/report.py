"""Answers the request for a report of the party against the NPCs of a scene."""

from collections.abc import Callable, Iterator, Sequence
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
    sides = _LiveSides(request, assess)
    try:
        page = build(settings, sides)
    except GambesonError as error:
        raise RefusedError("bad_config", str(error)) from None
    if page is None:
        needs = "The page needs a player character, and an NPC's token on the scene that you view."
        raise RefusedError("bad_actor", " ".join([needs, *sides.skipped]))
    return ReportReply(page=page.decode())


@dataclass
class _LiveSides:
    """The party and the tokens of a scene, as the report's `Sides`."""

    request: ReportRequest
    assess: Callable[[LiveActor], Assessment]
    skipped: list[str] = field(default_factory=list)
    failed: Sequence[str] = ()
    has_opponents: bool = True
    is_one_fight: bool = True

    def party(self, present: Callable[[Assessment, str], Row]) -> Iterator[tuple[Row, int]]:
        return self._read(self.request.party, present)

    def opponents(self, present: Callable[[Assessment, str], Row]) -> Iterator[tuple[Row, int]]:
        return self._read(self.request.opponents, present)

    def _read(
        self, actors: list[LiveActor], present: Callable[[Assessment, str], Row]
    ) -> Iterator[tuple[Row, int]]:
        for actor in actors:
            try:
                yield present(self.assess(actor), ""), self.request.tokens.get(actor.uuid, 1)
            except (RefusedError, GambesonError) as error:
                self.skipped.append(str(error))
