"""Works out armor, shield and natural armor bonuses, with each enhancement on its own item."""

import math

from msgspec import Struct, field

from gambeson.model.creature import Creature
from gambeson.model.derived import Ignored, Line, Tally, tidy
from gambeson.model.modifier import Gear, Modifier
from gambeson.model.stacking import STANDARD, Stack


class Piece(Struct):
    """One source of an armor or shield bonus, such as a suit or a spell. Only the best counts."""

    gear: Gear
    base: float = 0
    enhancement: float = 0
    vestment: Modifier | None = None
    """An enhancement from a spell such as magic vestment, if that beats the piece's own."""

    @property
    def enhanced_by(self) -> float:
        return self.vestment.value if self.vestment else self.enhancement

    @property
    def total(self) -> float:
        return self.base + self.enhanced_by

    @property
    def magical(self) -> bool:
        return self.gear.magical or self.enhanced_by > 0

    def tally(self) -> Tally:
        name = self.gear.name
        if not self.vestment:
            return Tally([Line(name, tidy(self.total))])
        source = self.vestment.source
        tally = Tally().plus(name, self.base)
        tally.lines.append(Line(source, self.enhanced_by, "enhancement"))
        if self.enhancement:
            own = Ignored(f"Enhancement of {name}", self.enhancement, f"{source} is higher")
            tally.ignored.append(own)
        return tally


class Protection(Struct):
    """A creature's armor bonus or its shield bonus, with the pieces that compete for it."""

    tally: Tally = field(default_factory=Tally)
    pieces: list[Piece] = field(default_factory=list)
    best: Piece | None = None
    worn: Piece | None = None
    """The real suit or shield, even if a spell is better. Enhanced clothing counts as a suit."""
    note: str | None = None
    """Says so if the pf1 sheet comes to a higher bonus than the rulebook does."""


def protection(creature: Creature, component: str) -> Protection:
    """`component` is `armor` or `shield`."""
    return _protection(creature.modifiers_to(component), component)


def stopping_the_incorporeal(creature: Creature, component: str) -> list[Modifier]:
    """Returns the modifiers of force effects and ghost touch gear, with any vestment on that."""
    modifiers = creature.modifiers_to(component)
    gear = {x.gear for x in modifiers if x.gear and (x.gear.force or x.gear.ghost_touch)}
    is_worn = any(each.worn for each in gear)
    vestments = _pieces_of(modifiers)[1] if is_worn else []
    return [each for each in modifiers if each.gear in gear or each in vestments]


def armor_against_the_incorporeal(creature: Creature) -> float:
    """Returns the armor and shield bonuses that an incorporeal touch cannot pass through."""
    return sum(
        _protection(stopping_the_incorporeal(creature, component), component).tally.value
        for component in ("armor", "shield")
    )


def _protection(modifiers: list[Modifier], component: str) -> Protection:
    if not modifiers:
        return Protection()
    pieces, vestments, others = _pieces_of(modifiers)
    # A vestment goes on the worn piece, else on clothing, else it counts as clothing itself.
    candidates = [piece for piece in pieces if piece.gear.worn]
    candidates = candidates or [piece for piece in pieces if piece.gear.clothing]

    enhancements = Stack(STANDARD, vestments)
    vestment = next(iter(enhancements.counted), None)
    if vestment and not candidates:
        candidates = [Piece(Gear(vestment.source, clothing=True))]
        pieces += candidates
    from_vestment = vestment.value if vestment else -math.inf
    candidates = sorted(candidates, key=_rank, reverse=True)  # This decides a tie below.
    worn = max(candidates, key=lambda p: p.base + max(p.enhancement, from_vestment), default=None)
    if worn and vestment:
        if from_vestment > worn.enhancement:
            worn.vestment = vestment
        else:
            enhancements.ignore(vestment, f"{worn.gear.name} is enhanced as much or more")

    best = max(pieces, key=_rank, default=None)
    tally = Tally([], [*enhancements.ignored])
    for piece in pieces:
        if piece is best:
            tally += piece.tally()
        elif best:
            verb = "is higher" if best.total > piece.total else "gives the same"
            tally.ignored += piece.tally().lost(f"{best.gear.name} {verb}").ignored
    tally = not_below_zero(tally + Stack(STANDARD, others).tally(), component)
    note = _difference_from_the_sheet(component, pieces, best)
    return Protection(tally, pieces, best, worn, note)


def natural_armor(creature: Creature) -> Tally:
    bonus = Stack(STANDARD, creature.modifiers_to("natural")).tally()
    return not_below_zero(bonus, "natural armor")


def not_below_zero(tally: Tally, what: str) -> Tally:
    value = tally.value
    return tally.plus(f"{what.capitalize()} is never below 0", -value) if value < 0 else tally


def _rank(piece: Piece) -> tuple[object, ...]:
    """Ties go to what serves the creature best, so that the order of items never matters."""
    gear = piece.gear
    return (
        piece.total, gear.adamantine, piece.magical, piece.enhanced_by, gear.proficient,
        -gear.check_penalty, gear.ghost_touch, gear.name,
    )  # fmt: skip


def _pieces_of(modifiers: list[Modifier]) -> tuple[list[Piece], list[Modifier], list[Modifier]]:
    """Returns the pieces, the enhancements that have no piece, and all other modifiers."""
    pieces: dict[Gear, Piece] = {}
    vestments: list[Modifier] = []
    others: list[Modifier] = []
    for each in sorted(modifiers, key=lambda modifier: modifier.type != "base"):
        gear = each.gear or Gear(each.source)
        if each.void or each.type not in ("base", "enhancement"):
            others.append(each)
        elif each.type == "base" and each.value > 0:
            piece = pieces.setdefault(gear, Piece(gear))
            piece.base = max(piece.base, each.value)
        elif each.type == "enhancement" and (gear in pieces or gear.worn or gear.clothing):
            piece = pieces.setdefault(gear, Piece(gear))
            piece.enhancement = max(piece.enhancement or each.value, each.value)
        else:
            (vestments if each.value > 0 else others).append(each)
    return list(pieces.values()), vestments, others


def _difference_from_the_sheet(
    component: str, pieces: list[Piece], best: Piece | None
) -> str | None:
    if not best or len(pieces) < 2:
        return None
    mixed = max(piece.base for piece in pieces) + max(piece.enhanced_by for piece in pieces)
    if mixed <= best.total:
        return None
    return (
        f"The pf1 sheet adds the best {component} bonus to the best enhancement, for {mixed:g}. "
        f"Here an enhancement stays with its item, for {best.total:g}"
    )
