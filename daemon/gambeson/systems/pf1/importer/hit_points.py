"""Replaces the hit points of an imported monster where the importer has garbled them."""

import math
from contextlib import suppress

from gambeson.decoding import number, value_at
from gambeson.model.combat_stats import CombatStats
from gambeson.model.creature import Creature
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.hit_points import hit_points_of
from gambeson.systems.pf1.importer.printed import conversion_buff

_CONSTRUCT_BONUS = (0, 0, 0, 10, 20, 30, 40, 60, 80)
"""The bonus hit points of a construct, from Fine to Colossal."""
_MOST_MYTHIC_BONUS = 100
_MOST_TIMES_USUAL = 2


def correct_hit_points(stats: CombatStats, imported: AttackingActor, creature: Creature) -> None:
    """Puts the average into `stats` if no roll of the Hit Dice could give the imported figure."""
    sheet, actor = imported.sheet, imported.actor
    if not (buff := conversion_buff(actor)) or sheet.hit_dice < 1:
        return
    ability = imported.attributes.hp_ability or ""
    # The importer writes a score of 0 for an ability that the creature lacks.
    has_ability = ability in actor.scores and sheet.score(ability)
    bonus = sheet.modifier(ability) * sheet.hit_dice if has_ability else 0
    bonus += sum(x.mean for c, x in imported.changes if c.target == "mhp" and c.item is not buff)
    bonus += number(imported.attributes.hp.base) if imported.attributes.hp else 0
    bonus += _CONSTRUCT_BONUS[sheet.size] if "construct" in creature.traits else 0
    dice = sum(each.hit_dice * number(each.data.hd, 8) for each in sheet.classes)

    total = hit_points_of(imported)
    most = dice + bonus + creature.class_levels  # A favored class adds 1 for each level.
    if sheet.hit_dice + max(bonus, 0) <= total <= most or _fits_its_cr(total, imported):
        return
    is_mythic = any("mythic" in x.title.lower() for _, x in actor.document.embedded_items())
    if is_mythic and most < total <= most + _MOST_MYTHIC_BONUS:
        return
    average = math.floor(max((dice + sheet.hit_dice) / 2 + bonus, sheet.hit_dice))
    stats.sheet_hit_points = stats.hit_points
    stats.hit_points += average - total
    stats.warnings.append(
        f"No roll of its Hit Dice gives {total} hit points, so their average of {average} is used. "
        f'On the Buffs tab, add {average - total} to the change of "{buff.name}" to hit points'
    )


def _fits_its_cr(hit_points: int, imported: AttackingActor) -> bool:
    """The importer often loses levels. Then the Hit Dice are wrong, and the hit points right."""
    with suppress(TypeError, ValueError):
        rating = float(value_at(imported.actor.all_fields, "details.cr.base"))
        usual = 10 + 6 * rating + rating * rating * 0.6  # This follows the Bestiary's table.
        return usual / _MOST_TIMES_USUAL <= hit_points <= usual * _MOST_TIMES_USUAL
    return False
