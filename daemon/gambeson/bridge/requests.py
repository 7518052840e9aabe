"""Answers the module's requests. Nothing here knows about sockets."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import structlog

from gambeson import flag
from gambeson.assessment import Assessment, Live, Provenance, assess
from gambeson.bridge.messages import (
    ACTOR_LIMIT,
    AttackReply,
    AttackRequest,
    DeriveResult,
    ErrorCode,
    Hello,
    LiveActor,
    Problem,
)
from gambeson.bridge.rows import Referee
from gambeson.errors import GambesonError, NewerFormatError, UnsupportedError
from gambeson.model.creature import Creature
from gambeson.model.world import WorldSettings
from gambeson.rules.resolver import resolve
from gambeson.settings import Settings
from gambeson.systems import parse_actor
from gambeson.systems.pf1.card import read_card
from gambeson.variants.standard import STANDARD_RULES
from gambeson.wording import worded

log = structlog.get_logger()


class RefusedError(Exception):
    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)  # With both, it can cross from another process.
        self.problem = Problem(code=code, message=message)

    def __str__(self) -> str:
        return self.problem.message


def derive(
    actor: LiveActor, world: WorldSettings, hello: Hello, settings: Settings, *, dry_run: bool
) -> tuple[DeriveResult, list[str]]:
    """With what needs a look."""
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
        derived = None if dry_run else assessment.for_the_table()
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


def attack(request: AttackRequest, hello: Hello, settings: Settings) -> AttackReply:
    target = assess_live(request.target, request.settings, hello, settings)
    defenses = target.defenses
    attacker = None
    if request.attacker:
        attacker = _attacker(request.attacker, request.settings, hello, settings)
    # A row and its outcome are mostly of the same attack.
    resolved = cache(partial(resolve, defenses, attacker=attacker))
    reply = AttackReply(outcomes=[], rulings=[])
    attacks = list(request.attacks or [])
    if card := request.card:
        standard = STANDARD_RULES.defenses(target.creature, target.rules)
        referee = Referee(defenses, standard, attacker, hello.token, resolved)
        unused = referee.unused_reduction(request.earlier)
        for entry, (read, ruling) in zip(card.entries, read_card(card), strict=True):
            attacks.append(replace(read, unused_reduction=unused))
            reply.rulings.append(ruling)
            reply.rows.append(referee.row(attacks[-1], ruling, entry.choices))
    reply.outcomes = [worded(resolved(each)) for each in attacks]
    return reply


_last_attacker: deque[tuple[object, Creature | None]] = deque(maxlen=1)


def _attacker(
    actor: LiveActor, world: WorldSettings, hello: Hello, settings: Settings
) -> Creature | None:
    """A card makes a request for each of its targets, all with the same attacker."""
    asked = (actor, world, hello, settings)
    for earlier, creature in _last_attacker.copy():
        if earlier == asked:
            return creature
    try:
        creature = assess_live(*asked).creature
    except RefusedError as error:
        if error.problem.code != "unsupported":  # A trap attacks too, with no size or feats.
            raise
        creature = None
    _last_attacker.append((asked, creature))
    return creature


def assess_live(
    actor: LiveActor, world: WorldSettings, hello: Hello, settings: Settings
) -> Assessment:
    text = actor.actor.encode()
    if len(text) > ACTOR_LIMIT:
        raise RefusedError("too_large", f"the actor is larger than {ACTOR_LIMIT // 2**20} MB")
    try:
        live = Live(hello.system_version, world, actor.seen)
        provenance = Provenance(hello.system, hello.world, holds_it=True)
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
