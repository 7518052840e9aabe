"""Reads `flags.gambeson.overrides`. An invalid override is dropped with a warning."""

from typing import TYPE_CHECKING, Any, TypeVar

from gambeson.decoding import without_nulls
from gambeson.model.modifier import Gear, Modifier

if TYPE_CHECKING:
    from gambeson.model.overrides import ActorOverrides, ItemOverrides

Model = TypeVar("Model", "ActorOverrides", "ItemOverrides")

_REDO = "Open Overrides on the sheet, set it again and save"
_OWN_TYPES = {"dex": "dodge"} | {each: each for each in ("deflection", "dodge", "luck", "size")}


class Overrides:
    """Collects one actor's overrides, with a note for each so that none works unseen."""

    def __init__(self, notes: list[str], warnings: list[str]) -> None:
        self._notes = notes
        self._warnings = warnings

    # Few actors have overrides, and importing pydantic takes longer than a small run.
    def of_actor(self, stored: Any) -> "ActorOverrides | None":
        if not stored:
            return None
        from gambeson.model.overrides import ActorOverrides

        return self._read(ActorOverrides, stored, "the actor")

    def of_item(self, stored: Any, name: str) -> "ItemOverrides | None":
        if not stored:
            return None
        from gambeson.model.overrides import ItemOverrides

        return self._read(ItemOverrides, stored, name)

    def _read(self, model: type[Model], stored: Any, owner: str) -> Model | None:
        from pydantic import ValidationError

        from gambeson.model.validation import describe

        if not isinstance(stored, dict):
            self._warnings.append(
                f"The overrides on {owner} are ignored: they are damaged. {_REDO}"
            )
            return None
        given = without_nulls(stored)
        try:
            overrides = model.model_validate(given)
        except ValidationError as error:
            for problem in error.errors():
                reason = describe(problem, model.model_fields)
                stop = "" if reason.endswith("?") else "."
                self._warnings.append(f"An override on {owner} is ignored: {reason}{stop} {_REDO}")
                given.pop(problem["loc"][0], None)
            overrides = model.model_validate(given)
        for key, value in overrides.model_dump(exclude_none=True, exclude={"modifiers"}).items():
            if value != []:
                shown = ", ".join(value) if isinstance(value, list) else str(value).lower()
                self._notes.append(f"Override on {owner}: {key.replace('_', ' ')} = {shown}")
        return overrides


def extra_modifiers(
    overrides: "ActorOverrides | ItemOverrides | None", gear: Gear | None = None
) -> list[Modifier]:
    return [
        Modifier(
            extra.value,
            extra.component,
            extra.type or _OWN_TYPES.get(extra.component, "untyped"),
            f"{extra.label} (override)",
            gear,
        )
        for extra in (overrides and overrides.modifiers) or ()
    ]
