"""Every message of the bridge. `docs/bridge.md` says when each is sent."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gambeson.config.remembered import RuleDifference
from gambeson.config.toml_file import SIZE_LIMIT
from gambeson.model.attack import Attack, Attacker, Outcome, RollName
from gambeson.model.derived import Derived
from gambeson.model.terms import Family
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.systems import SYSTEMS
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
    """An error with a code. A refused connection gets one as its `data`."""

    code: ErrorCode
    message: str


class Hello(Message):
    """What the module sends as Socket.IO's `auth` when it connects."""

    token: str
    protocol: int
    world: str = Field(min_length=1, max_length=200)
    system: str = Field(max_length=200)
    system_version: str = Field(max_length=50)

    @property
    def family(self) -> Family | None:
        """The family of the world's game system, or None if Gambeson has no rules for it."""
        return SYSTEMS[self.system].family if self.system in SYSTEMS else None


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
    """The variants that fit the world's game system."""
    overrides: dict[str, dict[str, Any]] = {}
    """The JSON schemas from which the overrides form is built, under `actor` and `item`."""
    config_problem: str | None = None
    """Why the daemon keeps its last good settings, if it does."""


class Refresh(Message):
    """Event `refresh`, from the daemon to the writer: send these actors again."""

    uuids: list[str] | None = None
    """The actors to send. Null means every actor and token."""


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
    """One actor's result, which has either `derived` or `error`. In a dry run it has neither."""

    uuid: str
    derived: Derived | None = None
    error: Problem | None = None


class DeriveReply(Message):
    results: list[DeriveResult]


class Target(LiveActor):
    actor: str = ""
    """The stored actor. It may be left out if the daemon has had it with the same `seen`. If the
    daemon does not remember it, the error is `unknown_actor`."""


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
    "miss", "misfire", "undecided", "threat", "waiting", "hit", "critical", "immune", "harmless",
    "saved", "heals",
]  # fmt: skip


class ButtonAmount(Message):
    """What one of pf1's own buttons would apply, for a tab to use while the daemon is down."""

    pressed: Button
    half: bool
    taken: int
    nonlethal: int
    critical_multiplier: int


SaveState = Literal["not_rolled", "failed", "made"]


class DieToRoll(Message):
    """The button for the roll that a row waits for."""

    formula: str
    label: str
    title: str
    """The label in full, for a tooltip and a screen reader."""
    stored_as: str
    """The path among the row's choices under which the module stores the result."""


class RowDisplay(Message):
    """Which badge and controls the module shows for a row."""

    is_miss: bool
    is_waiting: bool
    can_apply: bool
    """Whether the row has an Apply button. An Amount of 0 closes a hit with no damage."""
    die_to_roll: DieToRoll | None
    save_state: SaveState | None
    """What is shown in place of "Hit" on a card that has a save and no attack roll."""


class CardRow(Message):
    """One entry of a card on one target, as the table sees it."""

    verdict: RowVerdict
    steps: list[str]
    discreet_steps: list[str]
    """The steps without the attacker's dice and bonuses, for users who may not see those."""
    pending: RollName | None
    taken: int
    nonlethal: int
    """The part of `taken` that is nonlethal."""
    critical_multiplier: int
    """The multiplier of a critical hit, and 0 for any other row."""
    armor_dice: str | None = None
    """The dice to roll while `pending` is `armor`."""
    overruled: RowVerdict | None = None
    """The row's verdict before one of pf1's buttons applied it with another."""
    saved: bool | None = None
    """Whether the target made its save. It is null unless a save affects the damage."""
    warnings: list[str] = []
    """What the user should look at before, or after, the row is applied."""
    buttons: list[ButtonAmount] = []
    is_sneak_attack: bool = False
    """Whether the entry is precision damage alone, whose amount follows an earlier card's hit."""
    has_sneak_attack: bool = False
    """Whether a later card's sneak attack is part of this hit. Applying that outdates `buttons`."""
    is_outdated: bool = False
    """Whether the row would come out otherwise against the target as it is now."""
    display: RowDisplay | None = None
    """Every row of a reply has this. The row inside a sealed ruling does not."""
    kept: str | None = None
    """The sealed ruling, which the module stores and sends back among the entry's choices."""

    @property
    def is_miss(self) -> bool:
        return self.verdict in ("miss", "misfire")

    @property
    def is_waiting(self) -> bool:
        return self.pending is not None or self.verdict == "waiting"

    @property
    def is_settled_hit(self) -> bool:
        return not self.is_miss and not self.is_waiting


class AttackReply(Message):
    outcomes: list[Outcome] = []
    """An outcome for each of the request's `attacks`."""
    rows: list[CardRow | None] = []
    """A row for each entry of the `card`, or null for one that cannot be resolved."""
    attacker: Attacker | None = None
    """The attacker's facts, if the card came without them. The module stores them in the card."""


class AgreementRequest(Message):
    """Event `agreement`: whether this daemon's rules are those that the world remembers."""

    remembered: str = Field(default="", max_length=2 * SIZE_LIMIT)
    """The last `to_remember` that the world was given, by any daemon."""
    variants_of_actors: list[str] = []
    """The variants that the actors' overrides name."""
    variant_on_sheets: str | None = Field(default=None, max_length=200)
    """For a world that remembers nothing yet, the variant that its characters show."""
    sheets: list[LiveActor] = Field(default=[], max_length=BATCH_LIMIT)
    """For such a world, some actors with current results, whose numbers reveal its options."""
    settings: WorldSettings = WorldSettings()
    prevails: bool = False
    """Whether a GM has changed or chosen this daemon's rules, which then replace the world's."""


class AgreementReply(Message):
    differences: list[RuleDifference] = []
    """The rules that differ. The module writes nothing while there are any."""
    to_remember: str | None = None
    """The text for the world to store. Null means that the world keeps what it has."""


class RulesRequest(Message):
    """Event `rules`. With an `actor`, it asks only what the choice would change for that one."""

    choice: dict[str, Any] = {}
    """The rules that the GM has changed, in the shape of the reply's `rules`."""
    save: bool = False
    adopt: AgreementRequest | None = None
    """The rules that the world remembers, to be taken over in place of a `choice`."""
    settings: WorldSettings = WorldSettings()
    actor: LiveActor | None = None


class VariantHelp(Message):
    help: str
    section: str | None
    """The section of config.toml that holds the variant's options."""


class RulesReply(Message):
    rules: dict[str, Any] = {}
    """The world's choices and its sections of options, as config.toml would give them."""
    form: dict[str, Any] = {}
    """A JSON schema of the choices that belong to no section, such as `variant`."""
    variants: dict[str, VariantHelp] = {}
    sections: dict[str, dict[str, Any]] = {}
    """A JSON schema of each section of options."""
    overruled: list[str] = []
    """A sentence for each rule that the command line or a variable sets."""
    footnote: str = ""
    """How to add a rule that the window does not offer."""
    change: str | None = None
    """How the choice would change the request's `actor`, in words."""


class ReportRequest(Message):
    """Event `report`: the page of `gambeson report --against`."""

    settings: WorldSettings = WorldSettings()
    party: list[LiveActor] = Field(max_length=BATCH_LIMIT)
    opponents: list[LiveActor] = Field(max_length=BATCH_LIMIT)
    tokens: dict[str, Annotated[int, Field(ge=1, le=1000)]] = Field({}, max_length=BATCH_LIMIT)
    """How many tokens an opponent stands for, by its UUID, where that is more than one."""


class ReportReply(Message):
    page: str
    """The page as HTML. It holds every actor's numbers, so it is for a GM alone."""


class ErrorReply(Message):
    """The reply to any request that fails as a whole."""

    error: Problem
