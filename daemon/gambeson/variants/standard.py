"""The numbers on the game system's own sheet, to compare the variants with."""

from typing import ClassVar

from gambeson.model.derived import Entry
from gambeson.variants.base import Against, Variant

LABELS = {
    "ac": "AC",
    "touch": "Touch",
    "flat_footed": "Flat-footed",
    "cmd": "CMD",
    "aac": "Ascending AC (OSE scale)",
}


class Standard(Variant):
    name = "standard"
    families = ("d20", "descending-AC")
    columns: ClassVar = {}

    def _work_out(self) -> list[Entry]:
        return [tally.entry(key, LABELS[key]) for key, tally in self.creature.standard.items()]

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against:
        values = self.values
        if self.creature.family != "d20":
            return Against("ascending AC", values["aac"])
        if touch and flat_footed:  # The sheet has no such number.
            lost = max(0, values["ac"] - values["flat_footed"])
            return Against("flat-footed touch AC", values["touch"] - lost)
        if touch:
            return Against("touch AC", values["touch"])
        if flat_footed:
            return Against("flat-footed AC", values["flat_footed"])
        return Against("AC", values["ac"])
