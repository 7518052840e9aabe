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
_OF_A_STRIKE = ("material", "ghost_touch")
_OWN_TYPES = {"dex": "dodge"} | {each: each for each in ("deflection", "dodge", "luck", "size")}


class Overrides:
    """Collects one actor's overrides, with a note for each so that none works unseen."""

    def __init__(self, notes: list[str], warnings: list[str], budget: Budget) -> None:
        self.given: list[Override] = []
        self.gm_notes: list[str] = []
        """In place of the notes and warnings on an unidentified item."""
        self._notes = notes
        self._warnings = warnings
        self._budget = budget

    # Few actors have overrides, and importing pydantic takes longer than a small run.
    def of_actor(self, stored: Any) -> "ActorOverrides | None":
        if not stored:
            return None
        from gambeson.model.overrides import ActorOverrides

        return self._read(ActorOverrides, stored, None, is_secret=False)

    def of_item(self, stored: Any, name: str, *, is_secret: bool = False) -> "ItemOverrides | None":
        if not stored:
            return None
        from gambeson.model.overrides import ItemOverrides

        return self._read(ItemOverrides, stored, name, is_secret=is_secret)

    def of_weapon(self, stored: Any, name: str, *, is_secret: bool) -> Any:
        """Notes those that count on its attack cards, equipped or not. Gives the others."""
        if not isinstance(stored, dict):
            return stored
        striking = {key: value for key, value in stored.items() if key in _OF_A_STRIKE}
        # Apart, so that they stay out of `given`.
        reader = Overrides(self._notes, self._warnings, self._budget)
        reader.of_item(striking, name, is_secret=is_secret)
        self.gm_notes += reader.gm_notes
        return {key: value for key, value in stored.items() if key not in _OF_A_STRIKE}

    def pass_over(
        self,
        stored: Any,
        name: str,
        why: str = "it is not equipped or active",
        *,
        is_secret: bool = False,
    ) -> None:
        if without_nulls(stored):
            note = f"The overrides on {name} have no effect, because {why}"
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
    """The warning that stands for one which would give an unidentified item away."""
    return f"{name} needs a look; the notes tell a GM why"


def _validated(model: type[Model], stored: Any, owner: str) -> tuple[Model | None, list[str]]:
    """What is valid, and a warning for each part that is not."""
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
    """Also adds each to `given`. One on an unidentified item goes by that item's name."""
    is_secret = bool(gear and not gear.identified)
    modifiers = []
    for extra in (overrides and overrides.modifiers) or ():
        kind = extra.type or _OWN_TYPES.get(extra.component, "untyped")
        source = f"{item if is_secret else extra.label} (override)"
        modifiers.append(Modifier(extra.value, extra.component, kind, source, gear))
        subject = f"{extra.label} {extra.value:+}"
        given.append(Override(item, "modifiers", modifiers[-1], subject, is_secret))
    return modifiers
