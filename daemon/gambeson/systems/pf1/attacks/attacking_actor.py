"""What all of a pf1 actor's attacks share: its totals, changes, proficiencies and ammunition."""

from collections import Counter
from functools import cached_property

from gambeson.decoding import decode, value_at
from gambeson.errors import ActorError
from gambeson.formula.dice_sum import DiceSum, add_up
from gambeson.model.tactics import Feat
from gambeson.systems.attack_formulas import FormulaReader
from gambeson.systems.attack_names import feats_mentioned
from gambeson.systems.pf1.attacks.action_shapes import CombatAttributes, CombatData
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.ammunition import Ammunition
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.sheet.changes import changes_to_attacks
from gambeson.systems.pf1.sheet.formulas import FormulaField
from gambeson.systems.pf1.sheet.roll_data import AFTER_ALL_CHANGES, RollData
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import list_entries
from gambeson.systems.pf1.stored.tables import ABILITIES

# Changes of any other bonus type, known or not, add up.
_HIGHEST_ONLY = frozenset({
    "base", "enh", "haste", "inherent", "deflection", "morale", "luck", "sacred", "insight",
    "resist", "profane", "trait", "size", "competence", "alchemical",
})  # fmt: skip
_OLD_WEAPON_PROFICIENCIES = {"sim": "simple", "mar": "martial"}


class AttackingActor:
    """An actor with a finished sheet, as its attacks and its hit points need it."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.actor = actor = sheet.actor
        self.warnings: list[str] = []
        try:
            self.data = decode(actor.body, CombatData, actor.document.root)
        except ActorError as error:
            self.data = CombatData()
            self.warnings.append(f"Its hit points and attacks may be wrong, because of {error}")
        self.attributes = self.data.attributes or CombatAttributes()
        self.changes = [
            (change, self.formula_reader(change.item, {}).dice(str(change.amount), "change"))
            for change in changes_to_attacks(actor, self.warnings)
        ]
        self._is_npc = actor.document.type == "npc"  # pf1 makes an NPC proficient with everything.
        self._stacked: dict[tuple[str, ...], dict[str, DiceSum]] = {}

    @cached_property
    def ammunition(self) -> Ammunition:
        return Ammunition(self.actor, self.warnings)

    @cached_property
    def attack_items(self) -> Counter[str]:
        """How many attack items there are of each name, which stands in for their quantity."""
        items = self.actor.document.embedded_items()
        return Counter(stored.title for _, stored in items if stored.type == "attack")

    @cached_property
    def tactics_switched_on(self) -> frozenset[Feat]:
        """The tactics whose modifiers an item's changes give. Haste's leave out its attack."""
        names = {change.source for change, dice in self.changes if dice.mean}
        return feats_mentioned(" ; ".join(names)) - {"Haste"}

    def formula_reader(self, item: Item | None, variables: dict[str, float]) -> FormulaReader:
        """Returns a reader for the item's formulas, which see the sheet's final totals."""
        name = item.name if item else "A condition"
        field = FormulaField(f"{name}: a formula", self.warnings)
        roll_data = RollData(self.sheet, item, field, AFTER_ALL_CHANGES)
        return FormulaReader(name, self.warnings, self.actor.budget, roll_data, variables)

    def ability_modifier(self, ability: str | None) -> float:
        return self.sheet.modifier(ability) if ability and ability in ABILITIES else 0

    def bonus_to(self, targets: tuple[str, ...], enhancement: int) -> DiceSum:
        """Returns the sum of the changes to any of these targets and of a weapon's enhancement."""
        if targets not in self._stacked:  # Many attacks share their targets.
            self._stacked[targets] = self._changes_by_type(targets)
        by_type = dict(self._stacked[targets])
        if enhancement and ("enh" not in by_type or enhancement >= by_type["enh"].mean):
            by_type["enh"] = DiceSum(bonus=enhancement)
        return add_up(*by_type.values())

    def _changes_by_type(self, targets: tuple[str, ...]) -> dict[str, DiceSum]:
        """Stacks the changes as pf1 does, so that a bonus hides a penalty of its type."""
        adding = []
        highest: dict[str, DiceSum] = {}
        for change, value in self.changes:
            if change.sets or change.target not in targets:
                continue
            if change.type not in _HIGHEST_ONLY:
                adding.append(value)
            elif change.type not in highest or value.mean > highest[change.type].mean:
                highest[change.type] = value
        return {"untyped": add_up(*adding), **highest}

    def is_proficient(self, action: ItemAction) -> bool:
        item, data = action.item, action.item_data
        is_attack_item = item.stored.type == "attack"
        if data.proficient or self._is_npc or (is_attack_item and item.subtype != "weapon"):
            return True
        category = value_at(data.weapon, "category") if is_attack_item else item.subtype
        names = [str(category or data.weapon_type or "simple"), *list_entries(data.base_types)]
        return any(name.lower() in self._weapon_proficiencies for name in names)

    @cached_property
    def armor_penalty(self) -> float:
        """Returns the check penalty of the armor and shields that it is not proficient with."""
        worn = (each for each in self.actor.equipped if each.item.subtype in ("armor", "shield"))
        untrained = (each for each in worn if not self.actor.is_trained_in(each.item, each.data))
        return sum(item_data.check_penalty_of(each, self.sheet) for each in untrained)

    @cached_property
    def _weapon_proficiencies(self) -> set[str]:
        items = [item_data.fields(self.actor, item.stored) for item in self.actor.active_items]
        own = self.data.traits and self.data.traits.weapon_prof
        lists = [own, *(fields.get("weaponProf") for fields in items)]
        return {_OLD_WEAPON_PROFICIENCIES.get(name, name.lower()) for name in list_entries(lists)}
