"""The work that one actor may cause. It is counted and not timed, so every computer agrees."""

from gambeson.errors import ActorError

STEPS = 200_000
"""Each character of a formula, typed text or an override is one, as is all that a path visits."""
PART = 10
"""For an item or a change."""


class Budget:
    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int) -> None:
        """Before the work, so that a refusal is quick."""
        self.spent += steps
        if self.spent > STEPS:
            raise ActorError(
                f"its items, changes and formulas are past the limit of {STEPS:,} steps of work; "
                "remove those that it does not need"
            )
