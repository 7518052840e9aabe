"""Reads `flags.gambeson.overrides`. An invalid override is dropped with a warning."""

from typing import TYPE_CHECKING, Any, TypeVar

from gambeson.decoding import without_nulls
from gambeson.model.creature import Override
from gambeson.model.modifier import Gear, Modifier
from gambeson.systems.budget import Budget

if TYPE_CHECKING:
    from gambeson.model.overrides import ActorOverrides, ItemOverrides

Model = TypeVar("Model", "ActorOverrides", "ItemOverrides")

_REDO = "Open Overrides on the sheet, set it again and save"
_INACTIVE = "it is not equipped or active"
_WEAPON_KEYS = ("material", "ghost_touch")
# The bonus type of an extra modifier that names none, by what it adds to.
_DEFAULT_TYPES = {"dex": "dodge"} | {name: name for name in ("deflection", "dodge", "luck", "size")}


class OverrideReader:
    """Reads the overrides of one actor and its items, with a note for each so that none is hidden.

    An item `is_secret` while it is unidentified. Notes and warnings about it then go to `gm_notes`.
    """

    def __init__(self, notes: list[str], warnings: list[str], budget: Budget) -> None:
        self.given: list[Override] = []
        """The valid overrides so far, which are later checked for having an effect."""
        self.gm_notes: list[str] = []
        self._notes = notes
        self._warnings = warnings
        self._budget = budget

    def of_actor(self, stored: Any) -> "ActorOverrides | None":
        if not stored:  # Few actors have any, and importing pydantic takes longer than a small run.
            return None
        from gambeson.model.overrides import ActorOverrides

        return self._read(ActorOverrides, stored, None, is_secret=False)

    def of_item(self, stored: Any, name: str, *, is_secret: bool = False) -> "ItemOverrides | None":
        if not stored:
            return None
        from gambeson.model.overrides import ItemOverrides

        return self._read(ItemOverrides, stored, name, is_secret=is_secret)

    def note_weapon_keys(self, stored: Any, name: str, *, is_secret: bool) -> Any:
        """Notes the overrides for a weapon's attacks, which always count. Returns the others."""
        if not isinstance(stored, dict):
            return stored
        for_attacks = {key: value for key, value in stored.items() if key in _WEAPON_KEYS}
        count = len(self.given)
        self.of_item(for_attacks, name, is_secret=is_secret)
        del self.given[count:]  # They change no defense, so the check would call them useless.
        return {key: value for key, value in stored.items() if key not in _WEAPON_KEYS}

    def pass_over(self, stored: Any, name: str, why: str = "", *, is_secret: bool = False) -> None:
        """Notes that an item's overrides, if it has any, have no effect."""
        if without_nulls(stored):
            note = f"The overrides on {name} have no effect, because {why or _INACTIVE}"
            (self.gm_notes if is_secret else self._notes).append(note)

    def _read(
        self, model: type[Model], stored: Any, item: str | None, *, is_secret: bool
    ) -> Model | None:
        owner = item or "the actor"
        self._budget.spend(len(str(stored)))
        overrides, problems = _validated(model, stored, owner)
        if is_secret and problems:
            self.gm_notes += problems
            problems = [see_gm_notes(owner)]
        self._warnings += problems
        if not overrides:
            return None
        for key, value in overrides.model_dump(exclude_none=True, exclude={"modifiers"}).items():
            if value != []:
                override = Override(item, key, value, key.replace("_", " "), is_secret)
                self.given.append(override)
                shown = ", ".join(value) if isinstance(value, list) else str(value).lower()
                note = f"Override on {owner}: {override.subject} = {shown}"
                (self.gm_notes if is_secret else self._notes).append(note)
        return overrides


def see_gm_notes(name: str) -> str:
    """Returns the warning that players see in place of one about an unidentified item."""
    return f"{name} needs a look; the notes tell a GM why"


def _validated(model: type[Model], stored: Any, owner: str) -> tuple[Model | None, list[str]]:
    """Returns the valid overrides, and a warning for each one that is dropped."""
    from pydantic import ValidationError

    from gambeson.model.validation import describe

    if not isinstance(stored, dict):
        return None, [f"The overrides on {owner} are ignored: they are damaged. {_REDO}"]
    given, problems = without_nulls(stored), []
    try:
        return model.model_validate(given), []
    except ValidationError as error:
        for problem in error.errors():
            reason = describe(problem, model.model_fields)
            stop = "" if reason.endswith("?") else "."
            problems.append(f"An override on {owner} is ignored: {reason}{stop} {_REDO}")
            given.pop(problem["loc"][0], None)
    return model.model_validate(given), problems


def extra_modifiers(
    overrides: "ActorOverrides | ItemOverrides | None",
    given: list[Override],
    item: str | None = None,
    gear: Gear | None = None,
) -> list[Modifier]:
    """Returns the modifiers that overrides add, and records each of them in `given`."""
    if not overrides or not overrides.modifiers:
        return []
    is_secret = bool(gear and not gear.identified)
    modifiers = []
    for extra in overrides.modifiers:
        kind = extra.type or _DEFAULT_TYPES.get(extra.component, "untyped")
        # The label could give an unidentified item away.
        source = f"{item if is_secret else extra.label} (override)"
        modifiers.append(Modifier(extra.value, extra.component, kind, source, gear))
        subject = f"{extra.label} {extra.value:+}"
        given.append(Override(item, "modifiers", modifiers[-1], subject, is_secret))
    return modifiers
