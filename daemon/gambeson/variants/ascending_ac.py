"""Ascending AC for Basic and Original D&D: 20 less the descending AC."""

from gambeson.model.creature import Creature
from gambeson.model.derived import Line, Tally
from gambeson.model.stacking import ALL_ADD, Stack
from gambeson.rules.defenses import AttackerValues, Defenses, NumberToHit, Variant

_TWENTY = Tally([Line("Base", 20)])


class AscendingAC(Defenses):
    def __init__(self, variant: Variant, creature: Creature, options: None) -> None:
        base = _base_ac(creature)
        ac = Tally([Line("Base AC", base.value)]) + Stack(ALL_ADD, creature.modifiers).tally()
        entries = [
            ac.rounded_down().entry("ac", "AC"),
            base.entry("base_ac", "Base AC"),
            _attack_bonus(creature).rounded_down().entry("attack_bonus", "Attack bonus"),
        ]
        super().__init__(variant, creature, entries)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        return NumberToHit("AC", self.values["ac"])

    def values_of_attacker(self, attacker: Creature) -> AttackerValues:
        is_old_school = self.variant.fits(attacker.family)
        return AttackerValues(_attack_bonus(attacker).value if is_old_school else 0)


def _base_ac(creature: Creature) -> Tally:
    negated = [Line(line.label, -line.value) for line in creature.unprotected_ac.lines]
    return (_TWENTY + Tally(negated)).rounded_down()


def _attack_bonus(creature: Creature) -> Tally:
    return _TWENTY.plus("THAC0", -creature.thac0)


VARIANT = Variant(
    name="ascending-ac",
    title="Ascending AC",
    help="Higher AC is better, with the same chances to hit.",
    work_out=AscendingAC,
    columns={"ac": "AC", "base_ac": "Base AC", "attack_bonus": "Attack"},
    families=("descending-AC",),
    is_default=True,
    place=4,
)
