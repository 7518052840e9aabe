"""The one way from a stored actor to its defenses. Batch, watcher and bridge all come here."""

import math
from collections.abc import Iterable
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
from gambeson.rules.attacker import confirmation_bonus
from gambeson.rules.defenses import Defenses, Variant
from gambeson.rules.hit import traits_of_attacker
from gambeson.rules.other_defenses import protections
from gambeson.systems import system_of
from gambeson.systems.base import SystemActor
from gambeson.systems.document import ActorDocument
from gambeson.variants.standard import STANDARD_RULES


@dataclass(frozen=True, slots=True)
class Provenance:
    """The game system and world of an actor, as told by a manifest or the world that sent it."""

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
    """One actor's defenses under its variant, with all that explains them."""

    document: ActorDocument
    rules: Rules
    defenses: Defenses
    entries: list[Entry]
    """The variant's values, with a line wherever one of Foundry's totals replaced ours."""
    notes: list[str]
    warnings: list[str]
    seen: FoundryTotals | None
    """The totals that Foundry computed, if the actor came from a running world."""
    gm_notes: list[str]
    system_actor: SystemActor

    @property
    def creature(self) -> Creature:
        return self.defenses.creature

    @property
    def is_exempt(self) -> bool:
        """Whether it keeps its variant whichever one the table adopts."""
        is_out_of_scope = self.rules.scope == "pcs" and not self.creature.is_pc
        return is_out_of_scope or self.creature.own_variant == self.defenses.variant.name

    @property
    def standard(self) -> dict[str, float]:
        return {key: tally.value for key, tally in self.creature.standard.items()}

    @property
    def breakdown(self) -> list[Entry]:
        return self.entries + protections(self.defenses)

    def defenses_under(self, variants: Iterable[Variant]) -> dict[str, Defenses]:
        """Returns the actor's defenses under each of these variants that fits it, by name."""
        found = {self.defenses.variant.name: self.defenses}
        fitting = (each for each in variants if each.fits(self.creature.family))
        return {x.name: found.get(x.name) or x.defenses(self.creature, self.rules) for x in fitting}

    def combat_stats(self) -> CombatStats:
        """Works out the attacks and hit points anew. Their warnings begin with the actor's name."""
        stats = self.system_actor.combat_stats()
        if stats.hit_points < 1:
            stats.warnings.append(
                f"Its hit points come to {stats.hit_points}. In Foundry, check them on its sheet."
            )
        return replace(stats, warnings=_with_name(self.document, stats.warnings))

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
        """Returns the result with the additions that only the Foundry module needs."""
        extras = AtTheTable(self.defenses.figures(), self.as_attacker(settings))
        return replace(self.derived(), at_the_table=extras)

    def as_attacker(self, settings: Settings) -> Attacker:
        """Returns what a card keeps of this attacker, for whichever variant a target may have."""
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
            level=max(0, math.floor(creature.level)),
            confirmation_bonus=confirmation_bonus(creature),
        )


def assess(
    document: ActorDocument,
    settings: Settings,
    provenance: Provenance = NO_PROVENANCE,
    live: LiveWorld | None = None,
) -> Assessment:
    """Works out an actor's defenses. It does no I/O."""
    if provenance.is_worlds_own and provenance.system:
        document.restamp(provenance.system)
    rules = settings.rules_for(provenance.world or document.world)
    system = system_of(document, provenance.system or settings.system)
    if live:
        system_actor, seen = system(document, live.settings, live.system_version), live.seen
    else:
        system_actor, seen = system(document, rules.pf1, ""), None
    creature = system_actor.creature

    warnings = list(creature.warnings)
    variant = _variant_for(creature, settings, rules, warnings)
    defenses = variant.defenses(creature, rules)

    entries, corrected = defenses.entries, []
    if seen:
        for correction in system_actor.corrections(seen):
            defenses = variant.defenses(correction.creature, rules)
            entries = _with_correction(entries, defenses.entries, correction)
            corrected.append(correction.what)
    notes = defenses.creature.notes + defenses.notes
    gm_notes = [*defenses.creature.gm_notes]
    for override, remark in idle_overrides.remarks(defenses, rules):
        (gm_notes if override.is_secret else notes).append(remark)
    if corrected:
        totals = ", ".join(corrected)
        notes.append(f"Foundry's own figure differs from ours, and is used, for: {totals}")
    warnings = _with_name(document, warnings)
    return Assessment(
        document, rules, defenses, entries, notes, warnings, seen, gm_notes, system_actor
    )


def _with_name(document: ActorDocument, warnings: list[str]) -> list[str]:
    return [f"{document.title}: {warning}" for warning in warnings]


def _variant_for(
    creature: Creature, settings: Settings, rules: Rules, warnings: list[str]
) -> Variant:
    """Returns the actor's own variant or else the usual one, and warns of any that is ignored."""
    own = None
    if creature.own_variant:
        try:
            own = settings.variant(creature.own_variant)
        except ConfigError as error:
            warnings.append(f"The actor's own variant is ignored: {error}")
    of_world = settings.variant(rules.variant_for(creature.family))
    for whose, variant in (("The actor's own", own), ("The world's", of_world)):
        if variant and not variant.fits(creature.family):
            warnings.append(f"{whose} variant is ignored: {variant.misfit}")
    if own and own.fits(creature.family):
        return own
    is_in_scope = creature.is_pc or rules.scope == "all"
    return usual_variant(settings, rules, creature.family) if is_in_scope else STANDARD_RULES


def usual_variant(settings: Settings, rules: Rules, family: Family) -> Variant:
    """Returns the first variant that fits: the command line's, the world's, the standard rules."""
    for name in (settings.chosen, rules.variant_for(family)):
        if name and (variant := settings.variant(name)).fits(family):
            return variant
    return STANDARD_RULES


def _with_correction(
    before: list[Entry], after: list[Entry], correction: Correction
) -> list[Entry]:
    """Returns the new values, explained by the old lines and one more for Foundry's difference."""
    old_by_key = {entry.key: entry for entry in before}
    merged = []
    for entry in after:
        old = old_by_key.get(entry.key)
        if old and isinstance(old.value, int | float) and isinstance(entry.value, int | float):
            gap = tidy(entry.value - old.value)
            added = [Line(f"Foundry's {correction.what}", gap)] if gap else []
            entry = replace(old, value=entry.value, lines=old.lines + added)
        merged.append(entry)
    return merged
