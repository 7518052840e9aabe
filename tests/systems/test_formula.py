import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gambeson import derive
from gambeson.errors import FormulaError
from gambeson.formula import evaluate, names, parse, terms, value_of
from gambeson.formula.size_roll import size_roll
from tests.support.actors import buff, pf1

DATA = {"level": 7, "a.b-c": 3, "zero": 0}


def value(formula):
    return evaluate(formula, lambda path: DATA.get(path, 0))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("", 0),
        (" +4 ", 4),
        ("-.5", -0.5),
        ("1 + 2 * 3", 7),
        ("7 / 2", 3.5),
        ("-7 % 3", -1),
        ("- (1 + @level)", -8),
        ("2 - -1", 3),
        ("10 - 3 - 2", 5),
        ("2 ** 3 ** 2", 512),
        ("floor(-0.5)", -1),
        ("round(2.5)", 3),
        ("round(-2.5)", -2),
        ("Math.ceil(0.1)", 1),
        ("2[Deflection] + 1 [a (b)]", 3),
        ("@missing.path + 1", 1),
        ("@a.b-c", 3),
        ("@level - 1", 6),
        ("@level-1", 0),
        ("@level > 5 ? 2 : 1", 2),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("@zero ? 1 / @zero : 5", 5),
        ("if(@zero, 1 / @zero)", 0),
        ("1 && 4", 4),
        ("0 || 6", 6),
        ("@zero && 1 / @zero", 0),
        ("@level || 1 / @zero", 7),
        ("@level ? 5 : 1 / @zero", 5),
        ("1 && @zero && 1 / @zero || 3 || 1 / @zero", 3),
        ("(" * 900 + "@level" + ")" * 900, 7),
        ("abs(" * 63 + "@level" + ")" * 63, 7),
        ("!@zero", 1),
        ("@level === 7", 1),
        ("@level != 7", 0),
        ("clamped(9, 0, 4)", 4),
        ("clamp(-1, 0, 4)", 0),
        ("ifelse(0, 1, 2)", 2),
        ("ifelse(3)", 1),
        ("if(gt(@level, 6), 2)", 2),
        ("lte(7, @level) + eq(1, 2) + ne(1, 2)", 2),
        ("and(1, 2, 0) + or(0, 3) + not(0)", 2),
        ("xor(1, 1, 1) + xor(0, 1)", 1),
        ("lookup(2, 9, 4, 5)", 5),
        ("lookup(3, 9, 4, 5)", 9),
        ("min(3, 1, 2) + max(4)", 5),
        ("2d6 + 1", 13),
        ("d8", 8),
        ("(@level)d4", 28),
        ("true + false", 1),
        ("+".join(["1"] * 900), 900),
    ],
)
def test_both_dialects(formula, expected):
    """Operators and functions mean what they mean in Foundry, with dice at their maximum."""
    assert value(formula) == expected


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("1 +", "it is unfinished"),
        ("1 $ 2", '"\\$" at position 3'),
        ("nope(1)", "not a function"),
        ("clamp(1)", "wrong number of values"),
        ("floor()", "wrong number of values"),
        ("1 / 0", "divides by zero"),
        ("@level && 1 / @zero", "divides by zero"),
        ("@zero || 1 / @zero", "divides by zero"),
        ("0 && nope(1)", "not a function"),
        ("abs(" * 64 + "@level" + ")" * 64, "nested more than 64"),
        ("9 ** 9 ** 9", "not a usable number"),
        ("sqrt(-1)", "not a usable number"),
        ("1001 * 1000", "beyond 1,000,000"),
        ("9" * 400, "beyond"),
        ("1" * 2001, "longer than 2000"),
        ("abs(" * 70 + "1" + ")" * 70, "nested more than 64"),
        ("-" * 1500 + "1", "nested"),
        ("__import__('os')", "not a number"),
        ("+2  armor", '"armor" is not a number'),
        ("\xad+29", "invisible character at position 1"),
        ("1d6x", "differs every time"),
        ("1d6r6", "differs every time"),
        ("1d6zz", "not a dice modifier"),
    ],
)
def test_bad_formulas(formula, reason):
    """A formula that is malformed or past a limit says why."""
    with pytest.raises(FormulaError, match=reason):
        value(formula)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("4", []),
        ("floor(@b.c / 2) + @a + @b.c", ["b.c", "a"]),
        ("0 && @a ? (@b)d@c : if(1, -@d, 2 ** @e) [@flavor]", ["a", "b", "c", "d", "e"]),
    ],
)
def test_names(formula, expected):
    """Each name is listed once, in reading order, whether or not its branch is taken."""
    assert names(parse(formula)) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (" 4 ", [(1, "4", 4)]),
        (
            "10 + floor(@level / 2) - 2d6",
            [(1, "10", 10), (1, "floor(@level / 2)", 3), (-1, "2d6", 12)],
        ),
        ("-@level - -d8", [(-1, "@level", 7), (1, "d8", 8)]),
        ("(1 + 2) * 3 - (4 - 1)", [(1, "(1 + 2) * 3", 9), (-1, "(4 - 1)", 3)]),
        ("(1 [Würde] +\n !@zero)", [(1, "1", 1), (1, "!@zero", 1)]),
        ("@zero ? 1 : 2 + 3", [(1, "@zero ? 1 : 2 + 3", 5)]),
    ],
)
def test_terms(formula, expected):
    """Each term of the outermost sum has its sign, its text as typed and its own value."""
    found = terms(parse(formula), formula)
    assert [(term.sign, term.text, value_of(term.node, DATA.get)) for term in found] == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("4d6kh3 + 1", 19),
        ("2d20kl", 20),
        ("4d6d1", 18),
        ("4d6dl", 18),
        ("2d6r<2[flavor]", 12),
        ("d4min6", 6),
        ("3d10max4kh2", 8),
        ("5d10cs>=8", 5),
        ("sizeRoll(1, 8, 5)", 12),
        ('sizeRoll(1, 8, "M", "L") + sizeRoll(1, 4)', 10),
    ],
)
def test_dice_show_their_highest_face(formula, expected):
    """Modifiers and `sizeRoll` apply to dice that are all at their maximum."""
    assert value(formula) == expected


@pytest.mark.parametrize(
    ("dice", "size", "expected"),
    [
        ((1, 8), 3, (1, 6)),
        ((1, 8), 5, (2, 6)),
        ((1, 8), 6, (3, 6)),
        ((1, 6), 5, (1, 8)),
        ((2, 6), 3, (1, 10)),
        ((1, 12), 4, (1, 12)),
        ((1, 12), 5, (3, 6)),
        ((2, 4), 5, (2, 6)),
        ((3, 4), 5, (3, 6)),
        ((2, 10), 3, (2, 8)),
        ((2, 10), 5, (4, 8)),
        ((5, 6), 5, (6, 8)),
        ((5, 8), 5, (8, 6)),
        ((1, 3), 0, (1, 1)),
        ((12, 6), 10**12, (16, 8)),
        ((1, 20), 5, (1, 20)),
    ],
)
def test_size_roll(dice, size, expected):
    """A Medium weapon's dice follow the chart of sizes, and stop at its ends."""
    assert size_roll(*dice, size) == expected


def test_tree_is_plain_data():
    """A tree cannot be changed, and can be sent to another process."""
    tree = parse("max(@level, d4) + (!@zero && 2 ** 3 || 1) - (@zero ? 1 : 2)")
    assert value_of(pickle.loads(pickle.dumps(tree)), DATA.get) == 13
    with pytest.raises(AttributeError):
        tree.start = 1


def test_unreadable_formula_counts_as_zero():
    """The warning names the actor, the item and the formula."""
    derived = derive(pf1(buff("Odd Charm", "ac", "2 +* 3")))
    assert derived.values["defense"] == 10
    [warning] = derived.warnings
    assert all(part in warning for part in ("Subject", "Odd Charm", "2 +* 3"))


PIECES = (
    "1 0 9999 .5 + - * / % ** ( ) , ? : && ! < d [x] floor( if( max( lookup( pow( log( "
    "sizeRoll( 2d6 kh x @spells @alignment @details.cr.total "
    "@size @classes.a @item @item.changes @abilities.dex @resources.a.max @dFlags @bFlags.x "
    "@traits @attributes.ac.x.total @armor.type.x @items.0"
)


@given(st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=9).map("".join))
def test_any_text_gives_a_number_or_a_warning(text):
    """No formula can fail an actor, and one that warns counts as 0."""
    derived = derive(pf1(buff("Charm", "ac", text)))
    assert isinstance(derived.values["defense"], int)
    assert not derived.warnings or derived.values["defense"] == 10
