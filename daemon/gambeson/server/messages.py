"""Every message of the bridge. `docs/bridge.md` says when each is sent."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gambeson.config.toml_file import SIZE_LIMIT
from gambeson.model.attack import Attack, Attacker, Check, Outcome
from gambeson.model.derived import Derived
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems.pf1.attacks.card import Button, CardFacts

PROTOCOL = 2
MESSAGE_LIMIT = 32 * 1024 * 1024
ACTOR_LIMIT = 16 * 1024 * 1024
BATCH_LIMIT = 100

ErrorCode = Literal[
    "bad_token", "bad_version", "bad_message", "unknown_event", "not_writer", "dry_run",
    "too_large", "bad_actor", "unsupported", "newer_format", "bad_config", "unknown_actor",
    "internal",
]  # fmt: skip


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Problem(Message):
    """A named error. Also the `data` of a refused connection."""

    code: ErrorCode
    message: str


class Hello(Message):
    """The `auth` of a connection."""

    token: str
    protocol: int
    world: str = Field(min_length=1, max_length=200)
    system: str = Field(max_length=200)
    system_version: str = Field(max_length=50)


class OfferedVariant(Message):
    name: str
    title: str


class Role(Message):
    """Event `role`, from the daemon: on connecting, and whenever any of it changes."""

    writer: bool
    dry_run: bool
    version: str
    actor_limit: int = ACTOR_LIMIT
    """The most bytes that one actor's JSON text may have."""
    variants: list[OfferedVariant] = []
    """Those that fit the world's game system."""
    overrides: dict[str, dict[str, Any]] = {}
    """For the form: JSON schemas of what counts in that system, on an `actor` and on an `item`."""
    config_problem: str | None = None
    """Why the daemon keeps its last good settings, if it does."""


class Refresh(Message):
    """Event `refresh`, from the daemon to the writer: send these actors again."""

    uuids: list[str] | None = None
    """Null means every actor and token."""


class LiveActor(Message):
    uuid: str = Field(max_length=200)
    actor: str
    """The stored actor without its prose, as JSON text."""
    seen: FoundryTotals | None = None


class DeriveRequest(Message):
    """Event `derive`, from the writer."""

    settings: WorldSettings = WorldSettings()
    actors: list[LiveActor] = Field(max_length=BATCH_LIMIT)


class DeriveResult(Message):
    """Either `derived` or `error`. In a dry run, neither."""

    uuid: str
    derived: Derived | None = None
    error: Problem | None = None


class DeriveReply(Message):
    results: list[DeriveResult]


class Target(LiveActor):
    actor: str = ""
    """May be left out if the daemon has had this actor with the same `seen`. If it has not, or
    has forgotten it, the error is `unknown_actor`."""


class AttackRequest(Message):
    """Event `attack`: the attacks of one card on one target, as `card` or as `attacks`."""

    settings: WorldSettings = WorldSettings()
    target: Target
    attacker: LiveActor | None = None
    card: CardFacts | None = None
    attacks: list[Attack] | None = Field(default=None, max_length=BATCH_LIMIT)
    earlier: list[CardFacts] = Field(default=[], max_length=BATCH_LIMIT)
    """The same attacker's cards on this target just before this one, in order. With `later`, they
    tell which hit a sneak attack on a card of its own is part of."""
    later: list[CardFacts] = Field(default=[], max_length=BATCH_LIMIT)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.card is None) == (self.attacks is None):
            raise ValueError("give either card or attacks")
        return self


RowVerdict = Literal[
    "miss", "misfire", "threat", "waiting", "hit", "critical", "immune", "harmless", "saved",
    "heals",
]  # fmt: skip


class ButtonAmount(Message):
    """What one of pf1's own buttons would apply, for a tab to use while the daemon is down."""

    pressed: Button
    half: bool
    taken: int
    nonlethal: int
    critical_multiplier: int


class CardRow(Message):
    """One entry of a card on one target, as the table sees it."""

    verdict: RowVerdict
    steps: list[str]
    discreet_steps: list[str]
    """Without the attacker's dice and bonuses."""
    pending: Check | None
    taken: int
    nonlethal: int
    """The part of `taken` that is."""
    critical_multiplier: int
    """0 unless it is a critical hit."""
    overruled: RowVerdict | None = None
    """The verdict that it had before one of pf1's buttons applied it as another."""
    saved: bool | None = None
    """Null unless the card has a save against its damage."""
    warnings: list[str] = []
    """What the user should look at before, or after, the row is applied."""
    buttons: list[ButtonAmount] = []
    is_sneak_attack: bool = False
    """It is precision damage alone, so its amount follows the attacker's earlier cards."""
    has_sneak_attack: bool = False
    """A later card's sneak attack is part of it, so `buttons` hold only until that is applied."""
    is_outdated: bool = False
    """Resolved afresh, it would come out otherwise."""
    kept: str | None = None
    """To store, and to send back among the entry's choices."""


class AttackReply(Message):
    outcomes: list[Outcome] = []
    """One for each of the `attacks`."""
    rows: list[CardRow | None] = []
    """One for each entry of a `card`. Null if it is applied and not kept."""
    attacker: Attacker | None = None
    """For a card that came without one. To store, and to send back as the card's."""


class AgreementRequest(Message):
    """Event `agreement`: whether this daemon's rules are those that the world remembers."""

    remembered: str = Field(default="", max_length=2 * SIZE_LIMIT)
    """The last `to_remember` that the world was given, by any daemon."""
    variants_of_actors: list[str] = []
    """Those that the actors' overrides name."""
    variant_on_sheets: str | None = Field(default=None, max_length=200)
    """For a world that remembers nothing yet, the variant that its characters show."""
    sheets: list[LiveActor] = Field(default=[], max_length=BATCH_LIMIT)
    """Likewise, some actors whose results are current. Other numbers betray other options."""
    settings: WorldSettings = WorldSettings()
    prevails: bool = False
    """A GM has changed or chosen this daemon's rules, so they take the place of the world's."""


class RuleDifference(Message):
    rule: str
    world: str
    here: str


class AgreementReply(Message):
    differences: list[RuleDifference] = []
    """While there are any, nothing should be written."""
    to_remember: str | None = None
    """For the world to store. Null leaves what it has."""


class RulesRequest(Message):
    """Event `rules`. With an `actor`, it asks only what the choice would change for that one."""

    choice: dict[str, Any] = {}
    """Any part of the reply's `rules`."""
    save: bool = False
    adopt: AgreementRequest | None = None
    """In place of a `choice`, the rules that the world remembers."""
    settings: WorldSettings = WorldSettings()
    actor: LiveActor | None = None


class VariantHelp(Message):
    help: str
    section: str | None
    """That of its options."""


class RulesReply(Message):
    rules: dict[str, Any] = {}
    """The world's `variant`, `scope` and sections of options, as config.toml would give them."""
    form: dict[str, Any] = {}
    """A JSON schema of `variant` and `scope`."""
    variants: dict[str, VariantHelp] = {}
    sections: dict[str, dict[str, Any]] = {}
    """A JSON schema of each section."""
    overruled: list[str] = []
    """A sentence for each rule that the command line or a variable sets."""
    change: str | None = None


class ReportRequest(Message):
    """Event `report`: the page of `gambeson report --against`."""

    settings: WorldSettings = WorldSettings()
    party: list[LiveActor] = Field(max_length=BATCH_LIMIT)
    opponents: list[LiveActor] = Field(max_length=BATCH_LIMIT)


class ReportReply(Message):
    page: str
    """HTML. It holds every actor's numbers, so it is for a GM alone."""


class ErrorReply(Message):
    """The reply to any request that fails as a whole."""

    error: Problem
