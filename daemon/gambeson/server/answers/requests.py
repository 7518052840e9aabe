"""Answers the two requests of ordinary play: deriving an actor, and resolving an attack."""

from contextlib import suppress

import structlog

from gambeson import flag
from gambeson.assessment import Assessment, LiveWorld, Provenance, assess
from gambeson.config.settings import Settings
from gambeson.errors import GambesonError, NewerFormatError, UnsupportedError, VariantError
from gambeson.model.world import WorldSettings
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve
from gambeson.rules.step_messages import with_step_messages
from gambeson.server import messages
from gambeson.server.answers.recent import RecentActors
from gambeson.server.cards.referee import Referee
from gambeson.server.messages import AttackReply, AttackRequest, DeriveResult, Hello, LiveActor
from gambeson.systems import parse_actor

log = structlog.get_logger()


class RefusedError(Exception):
    """Raised to answer a request with an error code instead of a reply."""

    def __init__(self, code: messages.ErrorCode, message: str) -> None:
        super().__init__(code, message)  # Pickle needs both to carry it out of a process.
        self.problem = messages.Problem(code=code, message=message)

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
        problem = messages.Problem(code="newer_format", message=str(error))
    except RefusedError as error:
        problem = error.problem
    else:
        if changes:
            for warning in assessment.warnings:
                log.warning(warning, world=hello.world)
            event = "would write" if dry_run else "derived"
            name, summary = assessment.document.title, flag.describe(assessment, changes)
            log.info(event, actor=name, changes=summary, world=hello.world)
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
    defenses = _target_defenses(request, hello, settings, recent)
    attacker = _attacker(request, hello, settings)
    try:
        return _attack_reply(request, defenses, attacker, hello, settings)
    except VariantError as error:  # A formula that sees the hit can fail for this one alone.
        log.error(str(error), world=hello.world)
        raise RefusedError("bad_config", str(error)) from None


def _attack_reply(
    request: AttackRequest,
    defenses: Defenses,
    attacker: Assessment | None,
    hello: Hello,
    settings: Settings,
) -> AttackReply:
    if not (card := request.card):
        creature = attacker.creature if attacker else None
        resolutions = (resolve(defenses, each, creature) for each in request.attacks or ())
        return AttackReply(outcomes=list(map(with_step_messages, resolutions)))
    facts = attacker.as_attacker(settings) if attacker else None
    referee = Referee(defenses, hello.token, card.attacker or facts)
    return AttackReply(rows=referee.rows(card, request.earlier, request.later), attacker=facts)


def _target_defenses(
    request: AttackRequest, hello: Hello, settings: Settings, recent: RecentActors
) -> Defenses:
    target, world = request.target, request.settings
    if target.actor:
        defenses = assess_live(target, world, hello, settings).defenses
        recent.remember(target, world, settings, defenses)
        return defenses
    if remembered := recent.recall(target, world, settings):
        return remembered
    raise RefusedError("unknown_actor", "send the target again with its `actor`")


def _attacker(request: AttackRequest, hello: Hello, settings: Settings) -> Assessment | None:
    """Returns the request's attacker, unless the card stores its own or it is not a creature."""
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
    """Assesses an actor that the module has sent. Raises `RefusedError` if it cannot be read."""
    text = actor.actor.encode()
    if len(text) > (limit := messages.ACTOR_LIMIT):
        raise RefusedError("too_large", f"the actor is larger than {limit // 2**20} MB")
    try:
        live = LiveWorld(hello.system_version, world, actor.seen)
        provenance = Provenance(hello.system, hello.world, is_worlds_own=True)
        return assess(parse_actor(text), settings, provenance, live)
    except UnsupportedError as error:
        raise RefusedError("unsupported", str(error)) from None
    except GambesonError as error:
        raise RefusedError("bad_actor", str(error)) from None
