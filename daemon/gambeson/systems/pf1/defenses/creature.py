"""Puts a `Creature` together from a finished sheet."""

from gambeson.model.creature import Creature
from gambeson.systems.pf1.defenses import recognition
from gambeson.systems.pf1.defenses.modifiers import read_modifiers
from gambeson.systems.pf1.defenses.reductions import DefenseFields
from gambeson.systems.pf1.defenses.traits import read_immunities, read_traits, read_vulnerabilities
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.tables import ABILITIES, DENY_DEX, HELPLESS


def creature_of(sheet: Sheet) -> Creature:
    actor, size = sheet.actor, sheet.size
    # These are copies, because one actor gets a new sheet for each of Foundry's corrections.
    notes, warnings = [*actor.notes], [*actor.warnings, *sheet.warnings]
    overrides, gm_notes = [*actor.given_overrides], [*actor.gm_notes]
    if cap := sheet.final.dex_cap:
        notes.append(f"{cap.source} caps the Dex bonus at {cap.value:+g}")
    standard = dict(sheet.final.defenses)

    fields = DefenseFields(actor, warnings)
    resistances, immune_to = fields.resistances(), fields.names["immunity"]
    traits = read_traits(actor, immune_to)
    immunities = read_immunities(immune_to, traits, size)
    fortification, hides_fortification = recognition.fortification(actor, warnings, gm_notes)
    armor_weight, armor_proficiency = recognition.armor_weights(actor)

    return Creature(
        system="pf1",
        family="d20",
        is_pc=actor.document.type == "character",
        cmd_flat_footed=standard.pop("cmd_flat_footed").value,
        standard=standard,
        modifiers=read_modifiers(sheet, notes, warnings, overrides),
        own_variant=actor.overrides.variant if actor.overrides else None,
        level=sheet.hit_dice,
        size=size,
        base_attack_bonus=sheet.base_attack_bonus,
        class_levels=sum(each.hit_dice for each in sheet.classes if each.item.subtype != "racial"),
        abilities={ability: sheet.modifier(ability) for ability in ABILITIES},
        armor_weight=armor_weight,
        armor_proficiency=armor_proficiency,
        dex=sheet.final.dex_to_ac,
        conditions=actor.conditions,
        # The variants go by the rulebook, though an old sheet knows fewer of these conditions.
        denied=sheet.loses_dex or not actor.conditions.isdisjoint(DENY_DEX),
        helpless=not actor.conditions.isdisjoint(HELPLESS),
        other_dr=fields.damage_reductions(),
        resistances=resistances,
        immunities=immunities,
        greater_resistances=recognition.greater_energies(actor, "resistance", set(resistances)),
        greater_immunities=recognition.greater_energies(actor, "immunity", immunities),
        fortification=fortification,
        hides_fortification=hides_fortification,
        critical_feats=recognition.critical_feats(actor),
        traits=traits,
        heaviest_armor_for=recognition.heaviest_armor_for_evasion(actor),
        vulnerabilities=read_vulnerabilities(fields.names["vulnerability"], traits),
        hardness=fields.hardness(),
        overrides=overrides,
        notes=notes,
        gm_notes=gm_notes,
        warnings=list(dict.fromkeys(warnings)),
    )
