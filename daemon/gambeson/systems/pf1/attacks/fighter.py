"""What all of an actor's attacks share: its changes, its proficiencies and its final totals."""

from functools import cached_property

from gambeson.decoding import decode, number, value_at
from gambeson.errors import ActorError
from gambeson.formula.rolls import Rolled, total
from gambeson.systems.pf1.attacks.action_shapes import FightingAttributes, FightingData
from gambeson.systems.pf1.attacks.actions import Use
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.sheet.changes import changes_to_attacks
from gambeson.systems.pf1.sheet.check_penalty import penalty_of
from gambeson.systems.pf1.sheet.formulas import Field
from gambeson.systems.pf1.sheet.roll_data import AFTER_ALL, RollData
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import listed
from gambeson.systems.pf1.stored.tables import ABILITIES
from gambeson.systems.rolling import Roller

# Changes of any other type, known or not, add up.
_HIGHEST_ONLY = frozenset({
    "base", "enh", "haste", "inherent", "deflection", "morale", "luck", "sacred", "insight",
    "resist", "profane", "trait", "size", "competence", "alchemical",
})  # fmt: skip
_OLD_IDS = {"sim": "simple", "mar": "martial"}
_ARMOR_PROFICIENCIES = {
    "lightArmor": "lgt", "mediumArmor": "med", "heavyArmor": "hvy", "towerShield": "twr",
}  # fmt: skip


class Fighter:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.actor = actor = sheet.actor
        self.warnings: list[str] = []
        try:
            self._data = decode(actor.body, FightingData, actor.document.root)
        except ActorError as error:
            self._data = FightingData()
            self.warnings.append(f"Its hit points and attacks may be wrong, because of {error}")
        self.attributes = self._data.attributes or FightingAttributes()
        self.negative_levels = abs(number(actor.attributes.energy_drain))
        self._pools: dict[tuple[str, ...], tuple[Rolled, dict[str, Rolled]]] = {}
        self.changes = [
            (change, self.roller(change.item).dice(str(change.amount), "change"))
            for change in changes_to_attacks(actor, self.warnings)
        ]

    def roller(self, item: Item | None, own: dict[str, float] | None = None) -> Roller:
        """Its formulas see final totals. `own` has the values of an action's own paths."""
        name = item.name if item else "A condition"
        field = Field(f"{name}: a formula", "open the item and put a number in its place")
        data = RollData(self.sheet, item, field, AFTER_ALL, self.warnings)
        return Roller(
            name,
            lambda path: own[path] if own and path in own else data(path),
            self.warnings,
            self.actor.budget,
        )

    def modifier(self, ability: str | None) -> float:
        return self.sheet.modifier(ability) if ability and ability in ABILITIES else 0

    def pool(self, targets: tuple[str, ...], enhancement: int) -> Rolled:
        """All targets share one pool, in which a bonus hides a penalty of its type."""
        if targets not in self._pools:
            self._pools[targets] = self._stacked(targets)
        adding, of_changes = self._pools[targets]
        highest = {"enh": Rolled((), enhancement)} if enhancement else {}
        for kind, value in of_changes.items():
            _keep_highest(highest, kind, value)
        return total(adding, *highest.values())

    def _stacked(self, targets: tuple[str, ...]) -> tuple[Rolled, dict[str, Rolled]]:
        """The sum of the changes that add up, and the highest of each other type."""
        adding = []
        highest: dict[str, Rolled] = {}
        for change, value in self.changes:
            if change.sets or change.target not in targets:
                continue
            if change.type in _HIGHEST_ONLY:
                _keep_highest(highest, change.type, value)
            else:
                adding.append(value)
        return total(*adding), highest

    def is_proficient(self, use: Use) -> bool:
        kind = use.item.stored.type
        if use.data.proficient or self._knows_everything:
            return True
        if kind == "attack" and use.item.subtype != "weapon":
            return True
        category = value_at(use.data.weapon, "category") if kind == "attack" else use.item.subtype
        names = [str(category or use.data.weapon_type or "simple"), *listed(use.data.base_types)]
        return any(name.lower() in self._weapon_proficiencies for name in names)

    @cached_property
    def armor_penalty(self) -> float:
        """For armor and shields that it is not proficient with."""
        penalty: float = 0
        for worn in () if self._knows_everything else self.actor.equipped:
            if worn.item.subtype in ("armor", "shield") and not worn.data.proficient:
                usual = "shl" if worn.item.subtype == "shield" else "lgt"
                kind = _ARMOR_PROFICIENCIES.get(worn.data.equipment_subtype or "", usual)
                names = map(str.lower, [kind, *listed(worn.data.base_types)])
                if self.actor.armor_proficiencies.isdisjoint(names):
                    penalty += penalty_of(worn, self.sheet)
        return penalty

    @property
    def _knows_everything(self) -> bool:
        return self.actor.document.type == "npc"

    @cached_property
    def _weapon_proficiencies(self) -> set[str]:
        stored = [
            item_data.fields(self.actor, each.stored).get("weaponProf")
            for each in self.actor.active_items
        ]
        own = self._data.traits and self._data.traits.weapon_prof
        return {_OLD_IDS.get(name, name.lower()) for name in listed([own, *stored])}


def _keep_highest(highest: dict[str, Rolled], kind: str, value: Rolled) -> None:
    if kind not in highest or value.mean > highest[kind].mean:
        highest[kind] = value
