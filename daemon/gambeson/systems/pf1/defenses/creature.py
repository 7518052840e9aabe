"""From a finished sheet to a `Creature`."""

from gambeson.model.creature import Creature
from gambeson.systems.pf1.defenses import recognition
from gambeson.systems.pf1.defenses.evasion import heaviest_armor_for_evasion
from gambeson.systems.pf1.defenses.modifiers import read_modifiers
from gambeson.systems.pf1.defenses.reductions import Listed
from gambeson.systems.pf1.defenses.traits import read_immunities, read_traits, read_vulnerabilities
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.conditions import DENIED, HELPLESS
from gambeson.systems.pf1.stored.tables import ABILITIES


def creature_of(sheet: Sheet) -> Creature:
    actor = sheet.actor
    notes, warnings = [*actor.notes], [*actor.warnings, *sheet.warnings]
    given, gm_notes = [*actor.given], [*actor.gm_notes]
    cap = sheet.max_dex
    if cap:
        notes.append(f"{cap.source} caps the Dex bonus at {cap.value:+g}")
    standard = dict(sheet.defenses)

    listed = Listed(actor, warnings)
    resistances, immune_to = listed.resistances, listed.names("immunity")
    traits = read_traits(actor, immune_to)
    immunities = read_immunities(immune_to, traits, sheet.size)
    fortification = recognition.fortification(actor, warnings, gm_notes)
    armor_weight, armor_proficiency = recognition.armor_weights(actor)

    return Creature(
        system="pf1",
        family="d20",
        is_pc=actor.document.type == "character",
        cmd_flat_footed=standard.pop("cmd_flat_footed").value,
        standard=standard,
        modifiers=read_modifiers(sheet, notes, warnings, given),
        own_variant=actor.overrides.variant if actor.overrides else None,
        level=sheet.hit_dice,
        size=sheet.size,
        base_attack_bonus=sheet.base_attack_bonus,
        class_levels=sum(each.hit_dice for each in sheet.classes if each.item.subtype != "racial"),
        abilities={ability: sheet.modifier(ability) for ability in ABILITIES},
        armor_weight=armor_weight,
        armor_proficiency=armor_proficiency,
        dex=sheet.ability_to_ac("normal", cap),
        conditions=actor.conditions,
        denied=sheet.loses_dex or not actor.conditions.isdisjoint(DENIED),
        helpless=not actor.conditions.isdisjoint(HELPLESS),
        other_dr=listed.other_dr,
        resistances=resistances,
        immunities=immunities,
        greater_resistances=recognition.greater_grades(actor, "resistance", set(resistances)),
        greater_immunities=recognition.greater_grades(actor, "immunity", immunities),
        fortification=fortification,
        hides_fortification=recognition.is_unidentified(actor, fortification),
        critical_feats=recognition.critical_feats(actor),
        traits=traits,
        heaviest_armor_for=heaviest_armor_for_evasion(actor, traits),
        vulnerabilities=read_vulnerabilities(listed.names("vulnerability"), traits),
        hardness=listed.hardness,
        overrides=given,
        notes=notes,
        gm_notes=gm_notes,
        warnings=list(dict.fromkeys(warnings)),
    )
