"""Finds out from a stat block's lines how its attacks are made, which the importer has lost.

It marks few limbs as natural and no weapon as two-handed. But a line whose bonus is well below the
creature's best is secondary, and its damage shows how many times it adds Strength.
"""

import math
from collections import defaultdict
from collections.abc import Sequence, Set

from gambeson.model.creature import SIZE_MODIFIER
from gambeson.model.tactics import Feat, Wielding
from gambeson.systems.attack_names import bare_name, limb_named, melee_weapon_named
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.full_attack import count_iteratives
from gambeson.systems.pf1.importer.attack_lines import PrintedAttack

_LEAST_PENALTY = 2
"""A secondary attack has at least this penalty, and so has each of two weapons."""


class PrintedRoutine:
    """All the printed lines of one creature, by which each of them is judged."""

    def __init__(
        self,
        imported: AttackingActor,
        feats: Set[Feat],
        lines: Sequence[tuple[ItemAction, PrintedAttack | None]],
    ) -> None:
        sheet = imported.sheet
        self._strength = ability = sheet.modifier("str")
        if "Weapon Finesse" in feats or not sheet.score("str"):
            ability = max(ability, sheet.modifier("dex"))
        own_sum = sheet.base_attack_bonus + ability + SIZE_MODIFIER[sheet.size]
        self._iteratives = count_iteratives(sheet.base_attack_bonus)
        self._bonuses: dict[str, list[float]] = defaultdict(list)
        for action, line in lines:
            if line and line.bonus is not None and not action.is_ranged:
                bonus = own_sum if line.has_lost_its_bonus else line.bonus
                self._bonuses[bare_name(action.item.true_name)].append(bonus)
        self._primary_bonus = min(own_sum, max(map(max, self._bonuses.values()), default=own_sum))

    def wielding(self, on_sheet: Wielding, action: ItemAction, line: PrintedAttack) -> Wielding:
        if line.bonus is None:
            return on_sheet
        if on_sheet.is_ranged:
            has_extra_shot = line.limbs == 1 and line.attacks > 1 + self._iteratives
            counted: set[Feat] = {"Rapid Shot"} if has_extra_shot else set()
            return on_sheet._replace(is_printed=True, counted=on_sheet.counted | counted)
        name, multiplier = action.item.true_name, self._multiplier(line)
        wielding = on_sheet._replace(is_printed=True, ability_multiplier=multiplier)
        is_unknown = on_sheet.kind == "other melee" and not melee_weapon_named(name)
        if on_sheet.limb or (is_unknown and not line.is_weapon and not line.is_touch):
            return wielding._replace(
                kind="natural",
                limb=on_sheet.limb or limb_named(name),
                is_secondary=line.bonus <= self._primary_bonus - _LEAST_PENALTY,
            )
        if is_unknown and line.is_weapon:
            wielding = wielding._replace(kind="one-handed")
        # Where a weapon has two lines, the lower is the one for fighting with two weapons.
        bonuses = self._bonuses[bare_name(name)]
        if not line.has_lost_its_bonus and line.bonus < min(bonuses) + _LEAST_PENALTY:
            wielding = wielding._replace(counted=wielding.counted | {"Two-Weapon Fighting"})
        return wielding._replace(weapon=bare_name(name), quantity=bonuses.count(min(bonuses)))

    def _multiplier(self, line: PrintedAttack) -> float:
        """Returns how many times the printed damage adds Strength."""
        if self._strength < 2 or not line.damage:  # Then half as much again makes no difference.
            return 1
        added = line.damage[0].bonus - (0 if line.has_false_plus else line.plus)
        return next((x for x in (1.5, 1, 0.5) if math.floor(self._strength * x) <= added), 0)
