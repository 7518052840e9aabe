"""The one way from a stored actor to its defenses. Batch, watcher and bridge all come here."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from gambeson.config.settings import Rules, Settings
from gambeson.errors import ActorError, ConfigError
from gambeson.model.attack import SIZES, Attacker, CriticalDCModifier
from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Correction, Creature
from gambeson.model.derived import AtTheTable, Derived, Entry, Line, tidy
from gambeson.model.terms import Family
from gambeson.model.world import FoundryTotals, WorldSettings
from gambeson.rules import idle_overrides
from gambeson.rules.defenses import Defenses, Variant
from gambeson.rules.hit import traits_of_attacker
from gambeson.rules.listing import protections
from gambeson.systems import system_of
from gambeson.systems.base import SystemActor
from gambeson.systems.document import Document
from gambeson.variants.standard import STANDARD_RULES


@dataclass(frozen=True, slots=True)
class Provenance:
    """What an actor's surroundings say of it: a manifest, or the world that sent it."""

    system: str | None = None
    world: str | None = None
    is_worlds_own: bool = False
    """The actor is the world's own, and not a file that happens to lie in its folder."""


NO_PROVENANCE = Provenance()


@dataclass(frozen=True, slots=True)
class LiveWorld:
    """What only a running world can tell."""

    system_version: str
    settings: WorldSettings
    seen: FoundryTotals | None


@dataclass(slots=True)
class Assessment:
    document: Document
    rules: Rules
    defenses: Defenses
    entries: list[Entry]
    """Those of the variant, with a line for each of Foundry's differences."""
    notes: list[str]
    warnings: list[str]
    seen: FoundryTotals | None
    gm_notes: list[str]
    system_actor: SystemActor

    @property
    def creature(self) -> Creature:
        return self.defenses.creature

    @property
    def standard(self) -> dict[str, float]:
        return {key: tally.value for key, tally in self.creature.standard.items()}

    @property
    def breakdown(self) -> list[Entry]:
        return self.entries + protections(self.defenses)

    def combat_stats(self) -> CombatStats:
        """Worked out at each call. Its warnings begin with the actor's name, as `warnings` do."""
        arms = self.system_actor.combat_stats()
        if arms.hit_points < 1:
            arms.warnings.append(
                f"Its hit points come to {arms.hit_points}. In Foundry, check them on its sheet."
            )
        return replace(arms, warnings=[f"{self.document.title}: {each}" for each in arms.warnings])

    def derived(self) -> Derived:
        return Derived(
            system=self.creature.system,
            variant=self.defenses.variant.name,
            values=self.defenses.values,
            standard=self.standard,
            card=self.defenses.card(),
            breakdown=self.breakdown,
            notes=self.notes,
            warnings=self.warnings,
            gm_notes=self.gm_notes or None,
            seen=self.seen,
        )

    def for_the_table(self, settings: Settings) -> Derived:
        extras = AtTheTable(self.defenses.figures(), self.as_attacker(settings))
        return replace(self.derived(), at_the_table=extras)

    def as_attacker(self, settings: Settings) -> Attacker:
        """An attack follows its target's variant, which may be any of those in the settings."""
        creature, modifiers = self.creature, []
        for variant in settings.variants.values():
            if variant.options_from and variant.fits(creature.family):
                with suppress(ActorError):  # A variant that nobody uses must not fail the actor.
                    values = variant.defenses(creature, self.rules).values
                    if (value := values.get("critical_dc_modifier")) is not None:
                        modifiers.append(CriticalDCModifier(variant.name, value))
        return Attacker(
            size=SIZES[creature.size],
            base_attack_bonus=math.floor(creature.base_attack_bonus),
            critical_feats=len(creature.critical_feats),
            traits=sorted(traits_of_attacker(creature)),
            critical_dc_modifiers=modifiers,
        )


def assess(
    document: Document,
    settings: Settings,
    provenance: Provenance = NO_PROVENANCE,
    live: LiveWorld | None = None,
) -> Assessment:
    if provenance.is_worlds_own and provenance.system:
        document.restamp(provenance.system)
    rules = settings.rules_for(provenance.world or document.world)
    system = system_of(document, provenance.system or settings.system)
    system_actor = system(
        document, *((live.settings, live.system_version) if live else (rules.pf1, ""))
    )
    creature = system_actor.creature

    warnings = list(creature.warnings)
    variant = _variant_for(creature, settings, rules, warnings)
    defenses = variant.defenses(creature, rules)

    breakdown, adopted = defenses.entries, []
    seen = live.seen if live else None
    for adoption in system_actor.corrections(seen) if seen else ():
        defenses = variant.defenses(adoption.creature, rules)
        breakdown = _with_adoption(breakdown, defenses.entries, adoption)
        adopted.append(adoption.what)
    notes = defenses.creature.notes + defenses.notes
    gm_notes = [*defenses.creature.gm_notes]
    for override, remark in idle_overrides.remarks(defenses, rules):
        (gm_notes if override.is_secret else notes).append(remark)
    if adopted:
        notes.append(
            f"Foundry's own figure differs from ours, and is used, for: {', '.join(adopted)}"
        )
    warnings = [f"{document.title}: {warning}" for warning in warnings]
    return Assessment(
        document, rules, defenses, breakdown, notes, warnings, seen, gm_notes, system_actor
    )


def _variant_for(
    creature: Creature, settings: Settings, rules: Rules, warnings: list[str]
) -> Variant:
    """The first that fits: the actor's own, the command line's, the world's."""

    def fitting(whose: str, variant: Variant) -> Variant | None:
        if variant.fits(creature.family):
            return variant
        warnings.append(f"{whose} variant is ignored: {variant.misfit}")
        return None

    own = None
    if creature.own_variant:
        try:
            own = fitting("The actor's own", settings.variant(creature.own_variant))
        except ConfigError as error:
            warnings.append(f"The actor's own variant is ignored: {error}")
    fitting("The world's", settings.variant(rules.variant_for(creature.family)))
    if own or not (creature.is_pc or rules.scope == "all"):
        return own or STANDARD_RULES
    return usual_variant(settings, rules, creature.family)


def usual_variant(settings: Settings, rules: Rules, family: Family) -> Variant:
    """For an actor in scope that has none of its own."""
    named = map(settings.variant, filter(None, (settings.chosen, rules.variant_for(family))))
    return next((each for each in named if each.fits(family)), STANDARD_RULES)


def _with_adoption(before: list[Entry], after: list[Entry], adoption: Correction) -> list[Entry]:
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
