import pytest

from gambeson.analysis.report.sample_attacks import BUILT_IN, sample_attack, sample_attacks
from gambeson.config.settings import ReportAttack
from gambeson.errors import ConfigError


@pytest.mark.parametrize(
    ("text", "types", "spread"),
    [
        ("2d3+4 slashing", {"slashing"}, (6, (1, 2, 3, 2, 1))),
        (" D2 + 1d2 - 1 Cold and Fire", {"cold", "fire"}, (1, (1, 2, 1))),
        ("1d4-2 piercing", {"piercing"}, (-1, (1, 1, 1, 1))),
        ("7", {"physical"}, (7, (1,))),
    ],
)
def test_damage_text(text, types, spread):
    """Dice, numbers and types are read as people write them."""
    dice = sample_attack(ReportAttack("Blow", (text,))).unrolled.normal
    assert [kind.types for kind in dice.hit.amounts] == [types]
    assert [(each.least, each.ways) for each in dice.totals] == [spread]


def test_precision_is_rolled_once():
    """A critical hit rolls each part again for each multiple, but for precision damage."""
    weapon = sample_attack(ReportAttack("Pick", ("1d4+1 piercing", "1d6 precision"), multiplier=3))
    assert [(each.least, each.most) for each in weapon.unrolled.critical.totals] == [
        (6, 15),
        (1, 6),
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"damage": ("slashing",)}, "give dice and a type"),
        ({"damage": ("1d0",)}, "give dice and a type"),
        ({"damage": ("1d8 slashing + 1d6 fire",)}, "give dice and a type"),
        ({"damage": ("999999d999999",)}, "give dice and a type"),
        ({"damage": ("51d6",)}, "from 1 to 300"),
        ({"damage": ("1d2-5",)}, "from 1 to 300"),
        ({"damage": ("20d6", "20d6 fire")}, "the limit is 20,000"),
        ({"damage": ("1d6 slashin",)}, "did you mean slashing"),
        ({"damage": ("1d6",), "traits": ("silvr",)}, "did you mean silver"),
    ],
)
def test_a_wrong_attack(fields, message):
    """The error names the attack and says what to mend."""
    with pytest.raises(ConfigError, match=f"^attack 'Odd': .*{message}"):
        sample_attack(ReportAttack("Odd", **fields))


def test_configured_attacks():
    """They follow ours, replace one of the same name, and may not share a name."""
    dagger, whip = ReportAttack("dagger", ("1d4+6",)), ReportAttack("Whip", ("1d3",))
    listed = [each.definition for each in sample_attacks([whip, dagger])]
    assert listed == [dagger, *BUILT_IN[1:], whip]
    with pytest.raises(ConfigError, match="two attacks are named 'Whip'"):
        sample_attacks([whip, ReportAttack("Whip", ("1d4",))])
