"""Reads the weapons and hit points of an Old-School Essentials actor."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Raw

from gambeson.decoding import Number, Shape, decode, number, optional
from gambeson.errors import ActorError
from gambeson.model.combat_stats import ActorAttack, CombatStats, Roll, Supply
from gambeson.model.creature import Creature
from gambeson.systems import attack_names
from gambeson.systems.attack_formulas import MOST_ATTACKS, FormulaReader
from gambeson.systems.budget import ENTRY_STEPS, Budget
from gambeson.systems.document import ActorDocument

# A monster's sheet gives the attacks that it makes together one colour, which is their `pattern`.
_NO_PATTERN = "transparent"
_WORD_IN_BRACKETS = re.compile(r"\((\w+)\)")


class _Health(Shape):
    max: Number = None
    hd: str | float | None = None


class _AttackModifiers(Shape):
    melee: Number = None
    missile: Number = None


class _Thac0(Shape):
    mod: _AttackModifiers | None = None


class _CombatData(Shape):
    hp: _Health | None = None
    thac0: _Thac0 | None = None


class _Counter(Shape):
    max: Number = None


class _Quantity(Shape):
    value: Number = None
    max: Number = None


class _GearData(Shape):
    description: str | None = None
    quantity: _Quantity | Number = None

    @property
    def count(self) -> float | None:
        """Returns the quantity, or None if nobody keeps count, which leaves both boxes at 0."""
        stored = self.quantity
        if not isinstance(stored, _Quantity):
            return optional(stored)
        return number(stored.value) if number(stored.value) or number(stored.max) else None


class _WeaponData(_GearData):
    damage: str | float | None = "1d6"
    bonus: Number = None
    melee: bool | None = True
    missile: bool | None = None
    pattern: str | None = "white"
    counter: _Counter | None = None

    @property
    def attacks_per_round(self) -> int:
        return max(1, int(number(self.counter.max if self.counter else 1)))


class _Action(NamedTuple):
    """One way to use a weapon, with what it adds to the attack roll and to damage."""

    name: str
    to_hit: float = 0
    to_damage: float = 0
    is_ranged: bool = False


def combat_stats_of(document: ActorDocument, body: bytes | Raw, creature: Creature) -> CombatStats:
    """Returns the actor's hit points and attacks. `body` is its system data after its effects."""
    warnings: list[str] = []
    budget = Budget()
    try:
        data = decode(body, _CombatData, document.root)
    except ActorError as error:
        data = _CombatData()
        warnings.append(f"Its hit points and attack bonuses cannot be read: {error}")
    hit_points = _hit_points(data.hp or _Health(), FormulaReader("Hit points", warnings, budget))

    weapons = []
    for _, item in document.embedded_items():
        if item.type == "weapon":
            try:
                weapons.append((item.title, decode(item.body, _WeaponData, item.root)))
            except ActorError as error:
                warnings.append(f"{item.title} is left out, as it cannot be read: {error}")
    budget.spend(ENTRY_STEPS * len(weapons))
    modifiers = (data.thac0 and data.thac0.mod) or _AttackModifiers()
    routine = set() if creature.is_pc else set(map(id, _routine(document, weapons)))
    ammunition = _ammunition(document) if creature.is_pc else {}
    attacks = []
    for name, weapon in weapons:
        formulas = FormulaReader(name, warnings, budget)
        count = 1 if creature.is_pc else weapon.attacks_per_round
        count = formulas.at_most(count, MOST_ATTACKS, "attack count")
        budget.spend(count)
        damage, magic = formulas.dice(weapon.damage, "damage"), number(weapon.bonus)
        is_natural = id(weapon) in routine
        for action in _actions(weapon, creature, modifiers):
            roll = Roll(damage.dice, math.floor(damage.bonus + action.to_damage + magic))
            attack = ActorAttack(
                item=name,
                action=action.name,
                bonuses=(math.floor(creature.base_attack_bonus + action.to_hit + magic),) * count,
                multiplier=1,
                damage=(roll,) if damage.dice or damage.bonus else (),
                traits=("natural",) if is_natural else (),
                limb=attack_names.limb_named(name) if is_natural else None,
                supply=_supply(name, weapon, action, ammunition) if creature.is_pc else None,
                why_left_out="" if creature.is_pc else _why_left_out(name, weapon),
            )
            attacks.append(attack)
    return CombatStats(hit_points, attacks, warnings)


def _hit_points(health: _Health, formulas: FormulaReader) -> int:
    """Returns the maximum, or the average of the Hit Dice if they have not been rolled yet."""
    if maximum := number(health.max):
        return math.ceil(maximum)
    return math.floor(formulas.dice(health.hd, "Hit Dice").mean)


def _actions(
    weapon: _WeaponData, creature: Creature, modifiers: _AttackModifiers
) -> Iterator[_Action]:
    if not creature.is_pc:
        yield _Action("Attack")
        return
    strength, dex = creature.abilities["str"], creature.abilities["dex"]
    if weapon.melee or not weapon.missile:
        yield _Action("Melee", strength + number(modifiers.melee), strength)
    if weapon.missile:
        yield _Action("Missile", dex + number(modifiers.missile), is_ranged=True)


def _routine(document: ActorDocument, weapons: list[tuple[str, _WeaponData]]) -> list[_WeaponData]:
    """Returns the weapons that a monster uses together: those of the pattern with most attacks."""
    changes_of_form = _items_named(document, "ability", attack_names.CHANGES_FORM)
    descriptions = " ".join(ability.description or "" for _, ability in changes_of_form)
    forms = set(re.findall(r"\w+", descriptions.casefold()))
    patterns = defaultdict(list)
    for name, weapon in weapons:
        # The official monsters often give an alternative the colour of the attacks that it
        # replaces. A vampire's `Bite (wolf)` is one, as it is all that it has in that form.
        form = _WORD_IN_BRACKETS.search(name)
        is_alone = (form and form[1].casefold() in forms) or attack_names.MADE_ALONE.search(name)
        if is_alone or _why_left_out(name, weapon):
            continue
        if weapon.damage and weapon.pattern != _NO_PATTERN:
            # Whatever its pattern, a giant does not both swing a club and throw a boulder.
            patterns[weapon.pattern, bool(weapon.missile)].append(weapon)
    best = max(patterns.values(), key=_count_attacks, default=[])
    return best if _count_attacks(best) > 1 else []


def _count_attacks(weapons: list[_WeaponData]) -> int:
    return sum(weapon.attacks_per_round for weapon in weapons)


def _why_left_out(name: str, weapon: _WeaponData) -> str:
    if attack_names.HULL_DAMAGE.match(weapon.description or ""):
        return "against ships"
    return "breath weapon" if attack_names.BREATH.search(name) else ""


def _supply(
    name: str, weapon: _WeaponData, action: _Action, ammunition: dict[str, Supply]
) -> Supply | None:
    """Returns the thrown weapons or the ammunition behind a character's attack, if any."""
    if not weapon.missile:
        return None
    if attack_names.THROWN.search(name):
        count = attack_names.count_in_bundle(name, 1 if weapon.count is None else weapon.count)
        cost = 1 if action.is_ranged else 0
        return Supply(name, count, cost, returns=bool(attack_names.RETURNING.search(name)))
    for launcher in attack_names.AMMUNITION_OF_LAUNCHERS:
        if launcher in name.casefold() and action.is_ranged:
            return ammunition.get(launcher)
    return None


def _ammunition(document: ActorDocument) -> dict[str, Supply]:
    """Returns each launcher's ammunition, if the player keeps count of it. ose itself does not."""
    supplies = {}
    for launcher, pattern in attack_names.AMMUNITION_OF_LAUNCHERS.items():
        items = list(_items_named(document, "item", pattern))
        counted = [(name, item.count) for name, item in items if item.count is not None]
        if items and len(counted) == len(items):
            amount = sum(attack_names.count_in_bundle(name, count) for name, count in counted)
            supplies[launcher] = Supply(f"{launcher} ammunition", amount)
    return supplies


def _items_named(
    document: ActorDocument, item_type: str, name: re.Pattern[str]
) -> Iterator[tuple[str, _GearData]]:
    for _, item in document.embedded_items():
        if item.type == item_type and name.search(item.title):
            with suppress(ActorError):  # It is no weapon, so no attack is lost with it.
                yield item.title, decode(item.body, _GearData, item.root)
