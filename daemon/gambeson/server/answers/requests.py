"""Answers the module's requests. Nothing here knows about sockets."""

from contextlib import suppress

import structlog

from gambeson import flag
from gambeson.assessment import Assessment, LiveWorld, Provenance, assess
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError, NewerFormatError, UnsupportedError
from gambeson.model.world import WorldSettings
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve
from gambeson.rules.step_messages import with_step_messages
from gambeson.server.answers.recent import RecentActors
from gambeson.server.cards.referee import Referee
from gambeson.server.messages import (
    ACTOR_LIMIT,
    AttackReply,
    AttackRequest,
    DeriveResult,
    ErrorCode,
    Hello,
    LiveActor,
    Problem,
    Target,
)
from gambeson.systems import parse_actor

log = structlog.get_logger()


class RefusedError(Exception):
    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)  # With both, it can cross from another process.
        self.problem = Problem(code=code, message=message)

    def __str__(self) -> str:
        return self.problem.message


def derive(
    actor: LiveActor,
    world: WorldSettings,
    hello: Hello,
    settings: Settings,
    recent: RecentActors,
    *,
    dry_run: bool,
) -> tuple[DeriveResult, list[str]]:
    """Returns the result, and a warning for each thing that the GM should check."""
    try:
        assessment = assess_live(actor, world, hello, settings)
        changes = flag.changes(assessment)
    except NewerFormatError as error:
        problem = Problem(code="newer_format", message=str(error))
    except RefusedError as error:
        problem = error.problem
    else:
        if changes:
            _log_changes(assessment, changes, hello.world, dry_run=dry_run)
        recent.remember(actor, world, settings, assessment.defenses)
        derived = None if dry_run else assessment.for_the_table(settings)
        return DeriveResult(uuid=actor.uuid, derived=derived), assessment.warnings
    result = DeriveResult(uuid=actor.uuid, error=problem)
    if problem.code == "unsupported":
        return result, []
    log.error(problem.message, uuid=actor.uuid, world=hello.world)
    return result, [f"{_name_of(actor)} was not updated: {problem.message}"]


def _name_of(actor: LiveActor) -> str:
    with suppress(GambesonError):
        return parse_actor(actor.actor.encode()).title
    return actor.uuid


def attack(
    request: AttackRequest, hello: Hello, settings: Settings, recent: RecentActors
) -> AttackReply:
    defenses = _defenses_of(request.target, request.settings, hello, settings, recent)
    attacker = _attacker(request, hello, settings)
    if not (card := request.card):
        creature = attacker.creature if attacker else None
        outcomes = [
            with_step_messages(resolve(defenses, each, creature)) for each in request.attacks or ()
        ]
        return AttackReply(outcomes=outcomes)
    found = attacker.as_attacker(settings) if attacker else None
    referee = Referee(defenses, hello.token, card.attacker or found)
    return AttackReply(rows=referee.rows(card, request.earlier, request.later), attacker=found)


def _defenses_of(
    target: Target, world: WorldSettings, hello: Hello, settings: Settings, recent: RecentActors
) -> Defenses:
    if target.actor:
        defenses = assess_live(target, world, hello, settings).defenses
        recent.remember(target, world, settings, defenses)
        return defenses
    if known := recent.recall(target, world, settings):
        return known
    raise RefusedError("unknown_actor", "send the target again with its `actor`")


def _attacker(request: AttackRequest, hello: Hello, settings: Settings) -> Assessment | None:
    if not request.attacker or (request.card and request.card.attacker):
        return None
    try:
        return assess_live(request.attacker, request.settings, hello, settings)
    except RefusedError as error:
        if error.problem.code != "unsupported":  # A trap attacks too, with no size or feats.
            raise
        return None


def assess_live(
    actor: LiveActor, world: WorldSettings, hello: Hello, settings: Settings
) -> Assessment:
    text = actor.actor.encode()
    if len(text) > ACTOR_LIMIT:
        raise RefusedError("too_large", f"the actor is larger than {ACTOR_LIMIT // 2**20} MB")
    try:
        live = LiveWorld(hello.system_version, world, actor.seen)
        provenance = Provenance(hello.system, hello.world, is_worlds_own=True)
        return assess(parse_actor(text), settings, provenance, live)
    except UnsupportedError as error:
        raise RefusedError("unsupported", str(error)) from None
    except GambesonError as error:
        raise RefusedError("bad_actor", str(error)) from None


def _log_changes(
    assessment: Assessment, changes: list[flag.Change], world: str, *, dry_run: bool
) -> None:
    for warning in assessment.warnings:
        log.warning(warning, world=world)
    event = "would write" if dry_run else "derived"
    log.info(
        event,
        actor=assessment.document.title,
        changes=flag.describe(assessment, changes),
        world=world,
    )
