"""The one way from a stored actor to its defenses. Batch, watcher and bridge all come here."""

from dataclasses import dataclass, replace

from gambeson.model.creature import Adoption, Creature
from gambeson.model.derived import Derived, Entry, Line, tidy
from gambeson.model.settings import Settings
from gambeson.model.world import Seen, WorldSettings
from gambeson.systems import system_of
from gambeson.systems.document import Document
from gambeson.variants import VARIANTS, fits, misfit
from gambeson.variants.base import Variant


@dataclass(frozen=True, slots=True)
class Home:
    """What an actor's surroundings say of it: a manifest, or the world that sent it."""

    system: str | None = None
    world: str | None = None
    holds_it: bool = False
    """The actor is the world's own, and not a file that happens to lie in its folder."""


NOWHERE = Home()


@dataclass(frozen=True, slots=True)
class Live:
    """What only a running world can tell."""

    system_version: str
    settings: WorldSettings
    seen: Seen | None


@dataclass(slots=True)
class Assessment:
    document: Document
    defender: Variant
    breakdown: list[Entry]
    notes: list[str]
    warnings: list[str]
    seen: Seen | None

    @property
    def creature(self) -> Creature:
        return self.defender.creature

    @property
    def standard(self) -> dict[str, float]:
        return {key: tally.value for key, tally in self.creature.standard.items()}

    def derived(self) -> Derived:
        return Derived(
            system=self.creature.system,
            variant=self.defender.name,
            values=self.defender.values,
            standard=self.standard,
            card=self.defender.card(),
            breakdown=self.breakdown,
            notes=self.notes,
            warnings=self.warnings,
            seen=self.seen,
        )


def assess(
    document: Document, settings: Settings, home: Home = NOWHERE, live: Live | None = None
) -> Assessment:
    if home.holds_it and home.system:
        document.restamp(home.system)
    rules = settings.rules_for(home.world or document.world)
    system = system_of(document, home.system or settings.system)
    reading = system(document, *((live.settings, live.system_version) if live else (rules.pf1, "")))
    creature = reading.creature

    warnings = list(creature.warnings)
    own = creature.own_variant
    in_scope = creature.is_pc or rules.scope == "all"
    usual = rules.variant if creature.family == "d20" else rules.ose_variant
    wanted = (own, settings.chosen, usual) if in_scope else (own,)
    warnings += [
        f"{whose} variant is ignored: {misfit(each)}"
        for whose, each in (("The actor's own", own), ("The world's", usual))
        if each and not fits(each, creature.family)
    ]
    name = next((each for each in wanted if each and fits(each, creature.family)), "standard")
    defender = VARIANTS[name](creature, rules)

    breakdown, adopted = defender.entries, []
    seen = live.seen if live else None
    for adoption in reading.adoptions(seen) if seen else ():
        defender = type(defender)(adoption.creature, rules)
        breakdown = _with_adoption(breakdown, defender.entries, adoption)
        adopted.append(adoption.what)
    notes = defender.creature.notes + defender.notes
    if adopted:
        notes.append(
            f"Foundry's own figure differs from ours, and is used, for: {', '.join(adopted)}"
        )
    warnings = [f"{document.title}: {warning}" for warning in warnings]
    return Assessment(document, defender, breakdown, notes, warnings, seen)


def _with_adoption(before: list[Entry], after: list[Entry], adoption: Adoption) -> list[Entry]:
    """The new values, each explained by our own lines and one more for Foundry's difference."""
    earlier = {entry.key: entry for entry in before}
    merged = []
    for entry in after:
        old = earlier.get(entry.key)
        if old and isinstance(old.value, int | float) and isinstance(entry.value, int | float):
            gap = tidy(entry.value - old.value)
            line = [Line(f"Foundry's {adoption.what}", gap)] if gap else []
            entry = replace(old, value=entry.value, lines=old.lines + line)
        merged.append(entry)
    return merged
