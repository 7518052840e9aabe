"""What a row's seal holds, so that the row keeps its verdict though the daemon stores nothing."""

from pydantic import BaseModel, ValidationError

from gambeson.server.cards.seal import seal, unseal
from gambeson.server.messages import CardRow

CHOSEN = (
    "defense_modifier", "flat_footed", "half", "ignores_dr", "verdict",
    "confirmation_roll", "defense_roll", "fortification_roll",
)  # fmt: skip


class SealedRow(BaseModel):
    """Chat messages store these for good, so a new field needs a default."""

    to_hit: list[float]
    """When it was rolled: the usual number, and the flat-footed one."""
    chosen: list[int | str | None]
    """The values of `CHOSEN` that `row` was worked out with."""
    row: CardRow
    """Before the GM's Amount or pf1's dialog has its say."""
    beyond_standard: int = 0
    """How much more the rules take off than pf1's dialog, if that was used."""
    is_nonlethal: bool = False
    """All of its roll is, so an Amount is too, even where nothing of the roll got through."""
    part_of: str | None = None
    """For a sneak attack on a card of its own, the name of its hit."""
    state_of_hit: str | None = None
    """That hit's `state` when this was worked out."""
    makes_up: tuple[int, int] = (0, 0)
    """What a hit adds, in all and nonlethal, because it changed after its sneak attack landed."""

    @property
    def hits(self) -> bool:
        return self.row.verdict not in ("miss", "misfire")

    @property
    def is_settled(self) -> bool:
        """Whether it is known to hit, and for how much."""
        return self.hits and not self.row.pending and self.row.verdict != "waiting"

    @property
    def was_halved(self) -> bool:
        return bool(self.chosen[CHOSEN.index("half")])

    @property
    def card_of_its_hit(self) -> str | None:
        return self.part_of.rpartition(".")[0] if self.part_of else None

    @property
    def gist(self) -> tuple[object, ...]:
        return self.row.verdict, self.row.pending, self.row.taken, self.row.nonlethal

    @property
    def state(self) -> str:
        """A text that changes whenever this hit does."""
        return repr((self.chosen, self.row.saved, self.gist, self.makes_up))

    def with_row(self, **changes: object) -> "SealedRow":
        return self.model_copy(update={"row": self.row.model_copy(update=changes)})

    def sealed(self, secret: str) -> str:
        return seal(self.model_dump_json(exclude_defaults=True).encode(), secret)


def opened(sealed: str | None, secret: str) -> SealedRow | None:
    """Returns None without a seal, and for one that was altered or made with another token."""
    try:
        return SealedRow.model_validate_json(unseal(sealed, secret) or b"") if sealed else None
    except ValidationError:
        return None
