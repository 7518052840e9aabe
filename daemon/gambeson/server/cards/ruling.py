"""What the rules made of a row. Its chat message stores it sealed, under the key `kept`."""

from typing import NamedTuple

from pydantic import BaseModel

from gambeson.server.messages import CardRow

RECORDED_CHOICES = (
    "defense_modifier", "flat_footed", "half", "ignores_dr", "verdict",
    "confirmation_roll", "defense_roll", "fortification_roll",
)  # fmt: skip
"""The fields of an `Attack` that a ruling records. Stored rulings depend on this order."""


class AddedDamage(NamedTuple):
    """The damage that a hit adds because it changed after its sneak attack was applied."""

    total: int = 0
    nonlethal: int = 0


class Ruling(BaseModel):
    """A row and what it followed from. Messages store it for good, so new fields need defaults."""

    to_hit: list[float]
    """The target's usual and flat-footed number to hit at the time when the card was rolled."""
    chosen: list[int | str | None]
    """The values of `RECORDED_CHOICES` that `row` was worked out with, and any other rolls."""
    row: CardRow
    """The row before the GM's Amount or pf1's damage dialog replaces its damage."""
    beyond_standard: int = 0
    """How much more the rules take off than pf1's damage dialog does, if the dialog was used."""
    is_nonlethal: bool = False
    """Whether the whole roll is nonlethal. Then an Amount is too, even if armor stopped it all."""
    hit_key: str | None = None
    """For a sneak attack on a card of its own, the `key` of the entry that it is part of."""
    hit_fingerprint: str | None = None
    """The `fingerprint` that this hit's ruling had when the sneak attack was worked out."""
    correction: AddedDamage = AddedDamage()

    @property
    def outcome(self) -> tuple[object, ...]:
        return self.row.verdict, self.row.pending, self.row.taken, self.row.nonlethal

    @property
    def fingerprint(self) -> str:
        """A text that changes whenever the choices or the outcome do."""
        return repr((self.chosen, self.row.saved, self.outcome, tuple(self.correction)))

    @property
    def corrected_damage(self) -> int:
        return self.row.taken + self.correction.total

    def with_row(self, **changes: object) -> "Ruling":
        return self.model_copy(update={"row": self.row.model_copy(update=changes)})
