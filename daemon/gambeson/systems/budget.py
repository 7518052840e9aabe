"""Limits the work that one actor may cause. Work is counted, not timed, so computers agree."""

from gambeson.errors import ActorError

STEPS = 200_000
"""The limit. A step is a character of a formula or other text, or an entry that a loop visits."""
ENTRY_STEPS = 10
"""The steps that one item, change or similar entry costs."""


class Budget:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int) -> None:
        """Raises once the limit is passed. Call it before the work, so that a refusal is quick."""
        self.spent += steps
        if self.spent > STEPS:
            raise ActorError(
                f"its items, changes and formulas are past the limit of {STEPS:,} steps of work; "
                "remove those that it does not need"
            )
