"""Gathers an actor's changes, and puts them in the order in which pf1 applies them."""

from collections.abc import Iterator
from typing import Any

from gambeson.decoding import number
from gambeson.model.creature import SIZE_MODIFIER
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.pf1.sheet.totals import Change
from gambeson.systems.pf1.stored import shapes, tables
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Equipped, Item
from gambeson.systems.pf1.stored.tables import ABILITIES, TARGET_NAMES, V10, V11, Version

_TYPES_BEFORE_10 = (
    "untyped", "untypedPerm", "base", "enh", "dodge", "haste", "inherent", "deflection", "morale",
    "luck", "sacred", "insight", "resist", "profane", "trait", "racial", "size", "competence",
    "circumstance", "alchemical", "penalty",
)  # fmt: skip
TARGET_ORDER = {target: index for index, target in enumerate(TARGET_NAMES)}
_TYPE_ORDER_BEFORE_10 = {kind: index for index, kind in enumerate(_TYPES_BEFORE_10)}
# From pf1 10, types are sorted by their labels, which in English sort as their ids do.
_TYPE_ORDER = {kind: index for index, kind in enumerate(sorted(_TYPES_BEFORE_10))}
_BLANKS = ("", "-", "\u2013", "\u2014")


def changes_in_order(actor: Actor) -> list[Change]:
    """Returns the changes that bear on defenses, from items, the system and conditions."""
    changes = [*_from_items(actor, TARGET_NAMES, actor.warnings), *_built_in(actor)]
    if actor.version >= V11 and _may_have_aged(actor, changes):
        changes += map(_aging, ABILITIES)
    changes += _from_conditions(actor)
    type_order = _TYPE_ORDER_BEFORE_10 if actor.version < V10 else _TYPE_ORDER
    changes.sort(
        key=lambda change: (
            change.target != "size",  # Size has an earlier pass of its own.
            -change.priority,
            TARGET_ORDER[change.target],
            type_order.get(change.type, -1),
        )
    )
    return changes


def changes_to_attacks(actor: Actor, warnings: list[str]) -> list[Change]:
    """Returns the changes to attacks and hit points, on which no defense depends."""
    changes = list(_from_items(actor, tables.ATTACK_TARGET_NAMES, warnings))
    for condition in sorted(actor.conditions):
        for target, amount in tables.ATTACK_PENALTIES.get(condition, {}).items():
            changes.append(Change(target, "untyped", amount, condition.title()))
    return [each for each in changes if not (each.type == "morale" and actor.immune_to_morale)]


@once_per_actor
def stored_changes(actor: Actor) -> list[tuple[Item, shapes.StoredChange]]:
    """Returns every change of the active items, whatever its target, each with its item."""
    # Changes that share an id overwrite each other: within an item, or before pf1 10 anywhere.
    by_id: dict[object, tuple[Item, shapes.StoredChange]] = {}
    for item in actor.active_items:
        if not (entries := item.data.changes):
            continue
        actor.budget.spend(ENTRY_STEPS * len(entries))
        scope = None if actor.version < V10 else item
        for entry in entries:
            stored = _from_array(entry) if isinstance(entry, list) else entry
            if stored:
                has_id = stored.id and isinstance(stored.id, str)
                by_id[(scope, stored.id) if has_id else len(by_id)] = (item, stored)
    return list(by_id.values())


def _from_items(actor: Actor, targets: dict[str, str], warnings: list[str]) -> Iterator[Change]:
    """Yields the items' changes to these targets, which are given with their names."""
    is_before_10 = actor.version < V10
    for item, stored in stored_changes(actor):
        target = stored.sub_target or stored.target or ""
        if target not in targets or (target == "size" and actor.version < V11):
            continue
        kind = stored.modifier or stored.type or ("untyped" if actor.version >= V11 else "")
        if kind == "penalty" and target in ABILITIES:
            target += "Pen"
        if kind == "penalty" and not is_before_10:
            kind = "untyped"
        if is_before_10 and stored.operator == "script":
            warnings.append(
                f"{item.name}: its change to {targets[target]} is a script, which Gambeson "
                "does not run. In Foundry, open the item and replace the script with a formula."
            )
            continue
        formula = stored.formula or 0
        amount = f"{formula:f}" if isinstance(formula, float) and formula % 1 else formula
        sets = stored.operator in ("set", "=")
        yield Change(target, kind, amount, item.name, item, number(stored.priority), sets)


def _from_array(entry: list[Any]) -> shapes.StoredChange:
    """Reads the oldest form of a change, which is a list of four values."""
    formula, _category, target, kind = [str(part or "") for part in [*entry, "", "", "", ""][:4]]
    return shapes.StoredChange(formula=formula, sub_target=target, modifier=kind)


def _built_in(actor: Actor) -> Iterator[Change]:
    """Yields the changes that pf1 itself makes for every actor."""
    attributes = actor.attributes
    if (natural := attributes.natural_ac) and str(natural).strip() not in _BLANKS:
        yield Change("nac", "base" if actor.version < V10 else "untyped", natural, "Natural armor")
    for equipped in actor.equipped:
        yield from _from_armor(equipped, actor.version)

    strength = (attributes.cmd or shapes.ManeuverDefense()).str_ability or ""
    yield Change("cmd", "untypedPerm", lambda sheet: sheet.base_attack_bonus, "Base attack bonus")
    if strength in ABILITIES:
        yield Change("cmd", "untypedPerm", lambda sheet: sheet.modifier(strength), strength.title())
    if actor.negative_levels:
        yield Change("cmd", "untypedPerm", -actor.negative_levels, "Negative levels")

    last = -1000 if actor.version >= V11 else 0
    yield Change("ac", "size", lambda sheet: SIZE_MODIFIER[sheet.size], "Size", priority=last)
    yield Change("cmd", "size", lambda sheet: -SIZE_MODIFIER[sheet.size], "Size", priority=last)

    carry = (actor.data.details and actor.data.details.carry_capacity) or shapes.CarryCapacity()
    multiplier = carry.multiplier or shapes.Adjustment()
    yield Change("carryMult", "base", number(multiplier.base, 1), "Carrying", priority=1000)
    for target, adjustment in (("carryMult", multiplier), ("carryStr", carry.bonus)):
        if adjustment and adjustment.user:
            yield Change(target, "untyped", number(adjustment.user), "Carrying", priority=1000)


def _may_have_aged(actor: Actor, changes: list[Change]) -> bool:
    """Returns False for an adult whose age nothing changes, as age then adds to no ability."""
    is_adult = tables.AGE_CATEGORIES[actor.age] == "adult"
    return not is_adult or any(change.target.startswith("ageCategory") for change in changes)


def _aging(ability: str) -> Change:
    return Change(ability, "untyped", lambda sheet: sheet.age_modifier(ability), "Age")


def _from_armor(equipped: Equipped, version: Version) -> Iterator[Change]:
    item = equipped.item
    base, enhancement = number(equipped.armor.value), number(equipped.armor.enh)
    if item.broken:  # That halves the base bonus, and from pf1 11 the whole bonus.
        whole = base + enhancement
        base //= 2
        if version >= V11:
            enhancement = whole // 2 - base
    target = "sac" if item.subtype == "shield" else "aac"
    if base:
        yield Change(target, "base", base, item.name, item)
    if enhancement:
        # Before 11.7 this had a type of its own, so it stacked with magic vestment.
        kind = "enh" if version >= Version(11, 7) else "enhancement"
        yield Change(target, kind, enhancement, item.name, item)


def _from_conditions(actor: Actor) -> Iterator[Change]:
    """Yields the conditions' changes. An ability that is held at 0 is left to `Sheet`."""
    kind = "penalty" if actor.version < V10 else "untyped"
    suffix = "" if actor.version.major == V10.major else "Pen"
    for condition in sorted(actor.conditions):
        source = condition.title()
        if condition in tables.AC_PENALTIES:
            yield Change("ac", kind, tables.AC_PENALTIES[condition], source)
        for ability, amount in tables.ABILITY_PENALTIES.get(condition, {}).items():
            yield Change(ability + suffix, kind, amount, source)
        if condition == "pinned":
            yield Change("cmd", kind, -4, source)
        if condition == "incorporeal" and actor.version >= V10:
            yield Change("nac", "base", 0, source, priority=-10, sets=True)
            yield Change("ac", "deflection", lambda sheet: max(1, sheet.modifier("cha")), source)
