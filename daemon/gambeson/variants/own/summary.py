"""Puts a formula that sees the hit into a few words, such as "6, 3 against piercing".

It tries the formula on a plain hit, and then on hits that differ from that one in a fact or two.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import combinations, groupby

from gambeson.formula.syntax import Name, Node, Reaches
from gambeson.model.roll import Roll
from gambeson.rules.branches import Branch, branch_for, sums_of
from gambeson.rules.step_messages import share_in_words
from gambeson.variants.own.branching import branches_of
from gambeson.variants.own.hit_facts import DAMAGE_TYPES, HIT_FACTS
from gambeson.variants.own.hit_formula import BoundFormula, HitKey

_Facts = dict[str, int]
_AmountAgainst = Callable[[_Facts], str]
"""Gives the amount in words, for a hit that has these facts and is plain in all others."""
_Exception = tuple[str, str]
"""An amount, and the hits that meet it."""

_MOST_STEPS_LISTED = 2


@lru_cache(maxsize=8192)
def summary(formulas: tuple[BoundFormula, ...], to_hit: float) -> str:
    """The formulas have one key. A plain hit is one whose roll is just `to_hit`."""
    key = formulas[0].formula.key
    used = {name for each in formulas for name in _outside_of_reaches(each.formula.tree)}

    def branches(facts: _Facts) -> tuple[Branch, ...]:
        return branches_of(formulas, tuple(facts.items()), (), None)

    def amount(facts: _Facts) -> str:
        return _amount(key, branch_for(branches(facts), to_hit))

    types = [{name: 1} for name in DAMAGE_TYPES] if used & DAMAGE_TYPES.keys() else [{}]
    [(usual, _)] = Counter(map(amount, types)).most_common(1)
    types.sort(key=lambda each: amount(each) != usual)
    plain = types[0]
    exceptions = [(amount(each), _type_of(each)) for each in types if amount(each) != usual]
    for name in (each for each in HIT_FACTS if each in used):
        exceptions += _for_each_type(name, amount, types)
    exceptions += _by_two_facts(used, lambda facts: amount(plain | facts))

    hits_by_amount: dict[str, list[str]] = {}
    for text, hits in exceptions:
        hits_by_amount.setdefault(text, []).append(hits)
    when = {text: [f"against {' or '.join(hits)}"] for text, hits in hits_by_amount.items()}
    higher = [each for each in reversed(branches(plain)) if each.lowest > to_hit]
    for place, (text, run) in enumerate(groupby(higher, partial(_amount, key))):
        if place or text != usual:
            when.setdefault(text, []).insert(0, f"on a roll of {next(run).lowest:g}+")
    parts = [f"{text} {' or '.join(when[text])}" for text in when]
    return ", ".join(parts if parts and usual == "0" else [usual, *parts])


def _outside_of_reaches(node: Node) -> Iterator[str]:
    """Yields the names that choose an amount. One that only moves a number to reach is a detail."""
    if isinstance(node, Name):
        yield node.name
    elif not isinstance(node, Reaches):
        for operand in node.operands:
            yield from _outside_of_reaches(operand)


def _type_of(facts: _Facts) -> str:
    return "".join(DAMAGE_TYPES[name] for name in facts)


def _for_each_type(name: str, amount: _AmountAgainst, types: list[_Facts]) -> Iterator[_Exception]:
    """Yields what one fact changes. It names a damage type only where the types differ in that."""
    found = [list(_by_one_fact(name, amount, each)) for each in types]
    for_any_type = found[0]
    for facts, exceptions in zip(types, found, strict=True):
        if not exceptions and amount(facts) not in (text for text, _ in for_any_type):
            for_any_type = []
    yield from for_any_type
    for facts, exceptions in zip(types, found, strict=True):
        others = (each for each in exceptions if each not in for_any_type)
        yield from ((text, f"{_type_of(facts)} with {hits}") for text, hits in others)


def _by_one_fact(name: str, amount: _AmountAgainst, plain: _Facts) -> Iterator[_Exception]:
    _, words, scale = HIT_FACTS[name]
    usual = amount(plain)
    if not scale:
        if (text := amount(plain | {name: 1})) != usual:
            yield text, words(1)
        return
    for values, further in ((range(1, scale.stop), "up"), (range(-1, scale.start - 1, -1), "down")):
        runs = groupby(values, lambda value: amount(plain | {name: value}))
        steps = [(text, next(run)) for text, run in runs]
        steps = steps[1:] if steps and steps[0][0] == usual else steps
        if len(steps) > _MOST_STEPS_LISTED:
            (first, start), *_, (last, end) = steps
            yield first, f"{words(start)} and so on to {last} against {words(end)}"
        else:
            yield from ((text, f"{words(value)} and {further}") for text, value in steps)


def _by_two_facts(used: set[str], amount: _AmountAgainst) -> Iterator[_Exception]:
    """Yields each pair of facts whose amount is not that of an exception for one of them."""
    words = {name: x.words(1) for name, x in HIT_FACTS.items() if name in used and not x.scale}
    for first, second in combinations(words, 2):
        alone = {amount({first: 1}), amount({second: 1})} - {amount({})} or {amount({})}
        if (together := amount({first: 1, second: 1})) not in alone:
            yield together, f"{words[first]} with {words[second]}"


def _amount(key: HitKey, branch: Branch) -> str:
    effects = [each[0] for each in branch.by_sum]
    if key == "share":
        return share_in_words(float(effects[0].share))
    amounts = [(each.reduction if key == "reduction" else each.converts) or 0 for each in effects]
    if len(set(amounts)) == 1:
        return str(amounts[0])
    bonuses = {
        amount - rolled for amount, rolled in zip(amounts, sums_of(branch.dice), strict=True)
    }
    if len(bonuses) == 1:
        return Roll(branch.dice, bonuses.pop()).formula
    between = "or" if len(set(amounts)) == 2 else "to"
    return f"{min(amounts)} {between} {max(amounts)} by {Roll(branch.dice, 0).formula}"
