"""The numbers on the game system's own sheet, to compare the variants with."""

from gambeson.model.creature import Creature
from gambeson.model.stacking import STANDARD, Stack
from gambeson.rules.defenses import AttackerValues, Defenses, NumberToHit, Variant
from gambeson.rules.protection import armor_against_the_incorporeal

LABELS = {
    "ac": "AC",
    "touch": "Touch",
    "flat_footed": "Flat-footed",
    "cmd": "CMD",
    "aac": "Ascending AC (OSE scale)",
}


class Standard(Defenses):
    changes_only_ac = True

    def __init__(self, variant: Variant, creature: Creature, options: None) -> None:
        entries = [tally.entry(key, LABELS[key]) for key, tally in creature.standard.items()]
        super().__init__(variant, creature, entries)

    def lost_to_brilliant_energy(self) -> float:
        if self.creature.family != "d20":
            return 0
        sheet = self.creature.without_extra_modifiers()
        return sum(Stack(STANDARD, sheet.modifiers_to(each)).total for each in ("armor", "shield"))

    def kept_against_an_incorporeal_touch(self) -> float:
        return armor_against_the_incorporeal(self.creature.without_extra_modifiers())

    def values_of_attacker(self, attacker: Creature) -> AttackerValues:
        is_old_school = attacker.family == self.creature.family == "descending-AC"
        return AttackerValues(19 - attacker.thac0 if is_old_school else 0)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        values = self.values
        if self.creature.family != "d20":
            return NumberToHit("ascending AC", values["aac"])
        if touch and flat_footed:  # The sheet has no such number.
            lost = max(0, values["ac"] - values["flat_footed"])
            return NumberToHit("flat-footed touch AC", values["touch"] - lost)
        if touch:
            return NumberToHit("touch AC", values["touch"])
        if flat_footed:
            return NumberToHit("flat-footed AC", values["flat_footed"])
        return NumberToHit("AC", values["ac"])


VARIANT = STANDARD_RULES = Variant(
    name="standard",
    title="Standard",
    help="The game system's own numbers.",
    work_out=Standard,
    families=("d20", "descending-AC"),
    place=0,
)
