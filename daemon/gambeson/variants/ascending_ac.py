"""Ascending AC for Basic and Original D&D: 20 less the descending AC."""

from typing import ClassVar

from gambeson.model.derived import Entry, Line, Tally
from gambeson.model.stacking import Policy, Stack
from gambeson.variants.base import Against, Variant

_ALL_ADD = Policy(lambda _: None)
_TWENTY = Tally([Line("Base", 20)])


class AscendingAC(Variant):
    name = "ascending-ac"
    families = ("descending-AC",)
    columns: ClassVar = {"ac": "AC", "base_ac": "Base AC", "attack_bonus": "Attack"}

    def _work_out(self) -> list[Entry]:
        creature = self.creature
        base = _TWENTY + Tally([Line(x.label, -x.value) for x in creature.unprotected_ac.lines])
        base = base.rounded_down()
        ac = Tally([Line("Base AC", base.value)]) + Stack(_ALL_ADD, creature.modifiers).tally()
        attack = _TWENTY.plus("THAC0", -creature.thac0).rounded_down()
        return [
            ac.rounded_down().entry("ac", "AC"),
            base.entry("base_ac", "Base AC"),
            attack.entry("attack_bonus", "Attack bonus"),
        ]

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against:
        return Against("AC", self.values["ac"])
