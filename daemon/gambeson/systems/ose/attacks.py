"""The weapons and hit points of an Old-School Essentials actor."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Raw

from gambeson.decoding import Number, Shape, decode, number, optional
from gambeson.errors import ActorError
from gambeson.model.combat_stats import ActorAttack, CombatStats, Roll, Supply
from gambeson.model.creature import Creature
from gambeson.systems.budget import PART, Budget
from gambeson.systems.document import Document
from gambeson.systems.missiles import THROWN, comes_back, how_many
from gambeson.systems.rolling import MOST_ATTACKS, Roller

_NO_PATTERN = "transparent"
# The official monsters often give these the colour of the attacks that they replace.
_MADE_ALONE = re.compile(
    r"(?i)\b(boulder|rock|thrown|tail spike|spit|trample|ram|jump|whirlwind)s?\b"
)
_BREATH = re.compile(r"(?i)\bbreath\b")
_HULL_ONLY = re.compile(r"(?i)\s*+(<p>)?[\dd+ ]*hull damage")
_CHANGES_FORM = re.compile(r"(?i)change (form|shape)|shape.?chang")
_FORM = re.compile(r"\((\w+)\)")
_AMMUNITION = {"crossbow": "bolt|quarrel", "bow": "arrow"}


class _Health(Shape):
    max: Number = None
    hd: str | float | None = None


class _Modifiers(Shape):
    melee: Number = None
    missile: Number = None


class _Thac0(Shape):
    mod: _Modifiers | None = None


class _ActorData(Shape):
    hp: _Health | None = None
    thac0: _Thac0 | None = None


class _Counter(Shape):
    max: Number = None


class _Quantity(Shape):
    value: Number = None
    max: Number = None


class _Item(Shape):
    description: str | None = None
    quantity: _Quantity | Number = None

    @property
    def count(self) -> float | None:
        """None if nobody keeps count, which leaves both boxes at 0."""
        stored = self.quantity
        if not isinstance(stored, _Quantity):
            return optional(stored)
        return number(stored.value) if number(stored.value) or number(stored.max) else None


class _Weapon(_Item):
    damage: str | float | None = "1d6"
    bonus: Number = None
    melee: bool | None = True
    missile: bool | None = None
    pattern: str | None = "white"
    counter: _Counter | None = None


def combat_stats_of(document: Document, body: bytes | Raw, creature: Creature) -> CombatStats:
    """`body` is the actor's system data after its effects."""
    arms, budget = CombatStats(0, []), Budget()
    data = _ActorData()
    try:
        data = decode(body, _ActorData, document.root)
    except ActorError as error:
        arms.warnings.append(f"Its hit points and attack bonuses cannot be read: {error}")
    arms.hit_points = _hit_points(data.hp or _Health(), arms.warnings, budget)

    weapons = []
    for _, item in document.embedded_items():
        if item.type == "weapon":
            try:
                weapons.append((item.title, decode(item.body, _Weapon, item.root)))
            except ActorError as error:
                arms.warnings.append(f"{item.title} is left out, as it cannot be read: {error}")
    budget.spend(PART * len(weapons))
    shapes = " ".join(x.description or "" for _, x in _named(document, "ability", _CHANGES_FORM))
    forms = set(re.findall(r"\w+", shapes.casefold()))
    together = [weapon for name, weapon in weapons if not _is_made_alone(name, weapon, forms)]
    routine = set(map(id, [] if creature.is_pc else _routine(together)))
    quivers = _quivers(document) if creature.is_pc else {}
    modifiers = (data.thac0 and data.thac0.mod) or _Modifiers()
    for name, weapon in weapons:
        roller = Roller(name, lambda _: 0, arms.warnings, budget)
        is_natural = id(weapon) in routine
        count = 1 if creature.is_pc else roller.at_most(_uses(weapon), MOST_ATTACKS, "attack count")
        budget.spend(count)
        damage = roller.dice(weapon.damage, "damage")
        for action, to_hit, to_damage in _ways(weapon, creature, modifiers):
            magic = number(weapon.bonus)
            roll = Roll(damage.dice, math.floor(damage.bonus + to_damage + magic))
            attack = ActorAttack(
                item=name,
                action=action,
                bonuses=(math.floor(creature.base_attack_bonus + to_hit + magic),) * count,
                multiplier=1,
                damage=(roll,) if damage.dice or damage.bonus else (),
                traits=("natural",) * is_natural,
                supply=_supply(quivers, name, weapon, action) if creature.is_pc else None,
                aside="" if creature.is_pc else _aside(name, weapon),
            )
            arms.attacks.append(attack)
    return arms


def _hit_points(health: _Health, warnings: list[str], budget: Budget) -> int:
    """A monster's may not have been rolled yet."""
    if most := number(health.max):
        return math.ceil(most)
    dice = Roller("Hit points", lambda _: 0, warnings, budget).dice(health.hd, "Hit Dice")
    return math.floor(dice.mean)


def _uses(weapon: _Weapon) -> int:
    return max(1, int(number(weapon.counter.max if weapon.counter else 1)))


def _named(document: Document, kind: str, name: re.Pattern[str]) -> Iterator[tuple[str, _Item]]:
    for _, item in document.embedded_items():
        if item.type == kind and name.search(item.title):
            with suppress(ActorError):  # It is no weapon, so nothing is left out.
                yield item.title, decode(item.body, _Item, item.root)


def _aside(name: str, weapon: _Weapon) -> str:
    if _HULL_ONLY.match(weapon.description or ""):
        return "against ships"
    return "breath weapon" if _BREATH.search(name) else ""


def _is_made_alone(name: str, weapon: _Weapon, forms: set[str]) -> bool:
    """`forms` are the words about the shapes that it takes. In one, `Bite (wolf)` is all it has."""
    form = _FORM.search(name)
    is_of_a_form = form and form[1].casefold() in forms
    return bool(is_of_a_form or _MADE_ALONE.search(name) or _aside(name, weapon))


def _supply(quivers: dict[str, Supply], name: str, weapon: _Weapon, action: str) -> Supply | None:
    """ose spends no ammunition, so it is limited only where the player keeps count of it."""
    if not weapon.missile:
        return None
    if THROWN.search(name):
        count = how_many(name, 1 if weapon.count is None else weapon.count)
        return Supply(name, count, cost=int(action == "Missile"), returns=comes_back(name))
    kind = next((kind for bow, kind in _AMMUNITION.items() if bow in name.casefold()), None)
    return quivers.get(kind) if kind and action == "Missile" else None


def _quivers(document: Document) -> dict[str, Supply]:
    """Each kind of ammunition that is counted."""
    quivers = {}
    for kind in _AMMUNITION.values():
        found = list(_named(document, "item", re.compile(rf"(?i)\b({kind})s?\b")))
        counts = [how_many(title, item.count) for title, item in found if item.count is not None]
        if found and len(counts) == len(found):
            quivers[kind] = Supply(kind, sum(counts))
    return quivers


def _routine(weapons: list[_Weapon]) -> list[_Weapon]:
    """Those of one pattern are used together. Of several patterns, the one with most attacks."""
    patterns = defaultdict(list)
    for weapon in weapons:
        if weapon.damage and weapon.pattern != _NO_PATTERN:
            # Whatever its pattern, a giant does not both swing a club and throw a boulder.
            patterns[weapon.pattern, bool(weapon.missile)].append(weapon)
    best = max(patterns.values(), key=lambda each: sum(map(_uses, each)), default=[])
    return best if sum(map(_uses, best)) > 1 else []


def _ways(weapon: _Weapon, creature: Creature, own: _Modifiers) -> list[tuple[str, float, float]]:
    """Each way to use it, with what that adds to the attack and to damage."""
    if not creature.is_pc:
        return [("Attack", 0, 0)]
    strength, dex = creature.abilities["str"], creature.abilities["dex"]
    melee = ("Melee", strength + number(own.melee), strength)
    missile = ("Missile", dex + number(own.missile), 0)
    return [melee] * bool(weapon.melee or not weapon.missile) + [missile] * bool(weapon.missile)
