"""Attacks cost no more than the actor's size, and too much is refused. Calls are counted."""

from itertools import cycle, islice

import pytest

from gambeson.analysis.encounter import combatant, forecast
from gambeson.errors import ActorError
from gambeson.systems import budget
from tests.report.support import assessed
from tests.support.actors import buff, case, item, levels, ose, pf1, save
from tests.support.work import assert_past_the_budget, counting

GIANT = pf1(levels(1, hp=10_000_000))
OSE_GIANT = ose(kind="monster")
OSE_GIANT["system"]["hp"] = {"max": 10_000_000}


def fight(actor, target=GIANT):
    return forecast(combatant(assessed(actor)), combatant(assessed(target)), "standard")


def action(*formulas, how="mwak", types=("slashing",), **more):
    parts = [
        {"formula": formula, "types": kinds.split()}
        for formula, kinds in zip(formulas or ["1d6"], cycle(types))
    ]
    return {"actionType": how, "damage": {"parts": parts}, **more}


def attack(name, *formulas, kind="attack", system=None, **more):
    fields = {"equipped": True, "actions": [action(*formulas, **more)], **(system or {})}
    return item(kind, name, **fields)


def conditionals(*formulas, target="damage", sub_target="attack_0"):
    own = {"target": target, "subTarget": sub_target, "critical": "normal"}
    return [{"default": True, "modifiers": [own | {"formula": each} for each in formulas]}]


NATURAL = {"subType": "natural"}
ARROWS = {"ammo": {"type": "arrow"}}
HUNDRED = {"type": "custom", "manual": [{"formula": "0"}] * 99}
PF1 = {
    "changes": lambda n: [attack("Sword", system={"enh": n}), buff("Rage", "attack", 1)],
    "arrows": lambda n: [
        attack("Bow", how="rwak", system=ARROWS),
        item("loot", "Arrow", subType="ammo", extraType="arrow", quantity=1),
    ],
    "kinds of missile": lambda n: [attack(f"Javelin {n}", kind="weapon", how="twak")],
    "a heap of missiles": lambda n: [attack("Javelin", kind="weapon", how="twak")],
    "limbs": lambda n: [attack(f"Limb {n}", system=NATURAL)],
    "claws": lambda n: [attack("Claw", system=NATURAL)],
}
OSE = {
    "monster": lambda n: [
        item("weapon", f"Bite (wolf{n})"),
        item("ability", "Change form", description="wolf"),
    ],
    "character": lambda n: [
        item("weapon", "Bow", missile=True),
        item("item", "Arrows", quantity={"value": 1}),
    ],
}


def calls_for(actor, target):
    fight(actor, target)  # Imports, and the formulas' trees.
    with counting() as calls:
        assert fight(actor, target).damage > 0
    return calls[0]


@pytest.mark.parametrize("shape", [*PF1, *OSE])
def test_four_times_the_attacks_take_four_times_the_work(shape):
    """From the stored actor to its forecast, against a target that outlasts every missile."""

    def calls(count):
        items = [each for n in range(count) for each in (PF1 | OSE)[shape](n)]
        if shape in OSE:
            return calls_for(ose(kind=shape) | {"items": items}, OSE_GIANT)
        return calls_for(pf1(*items), GIANT)

    assert calls(240) < 4.2 * calls(60)


LONG = "+".join(["1"] * 1000)
TOO_MUCH = {
    "formulas": pf1(*[attack("Sword", LONG)] * 60),
    "changes": pf1(*[buff("Rage", "attack", LONG)] * 101),
    "actions": pf1(item("attack", "Sword", actions=[action()] * 20_001)),
    "parts": pf1(attack("Sword", *["1"] * 20_001)),
    "each of a hundred attacks": pf1(
        attack("Sword", LONG, extraAttacks=HUNDRED, conditionals=conditionals("1"))
    ),
    "conditionals": pf1(
        attack(
            "Sword", extraAttacks=HUNDRED, conditionals=conditionals(*"1" * 2000, target="attack")
        )
    ),
    "ose": ose() | {"items": [item("weapon", "Sword", damage=LONG)] * 101},
}


@pytest.mark.parametrize("shape", TOO_MUCH)
def test_attacks_past_the_budget_are_refused(cli, tmp_path, shape):
    """The message names the limit, and the rest of the batch is done."""
    assert_past_the_budget(cli, tmp_path, "weapons", TOO_MUCH[shape])


MIXED = ("slashing fire", "piercing cold", "acid")
TOO_MANY_DICE = {
    "many": pf1(*(attack("Maul", f"12d100+{n}") for n in range(100))),
    "entangled": pf1(attack("Maul", "4d100", "4d100", "4d100", types=MIXED)),
    "feeble": pf1(attack("Maul", "4d100-50", "4d100", "4d100", types=("fire", "cold", "acid"))),
    "ose": ose() | {"items": [item("weapon", "Maul", damage="200d100")]},
}


@pytest.mark.parametrize("shape", TOO_MANY_DICE)
def test_dice_past_the_budget_are_refused_before_any_is_tried(shape):
    """It takes about as much work as reading the attacks."""
    assessment = assessed(TOO_MANY_DICE[shape])
    assessment.combat_stats()
    with counting() as reading:
        assessment.combat_stats()
    with counting() as refusing, pytest.raises(ActorError, match=r"200,000 steps.* Maul$"):
        combatant(assessment)
    assert refusing[0] < 10 * reading[0]


@pytest.mark.parametrize(
    "command",
    [
        "encounter knight.json --against a.json",
        "encounter a.json --against knight.json",
        "report knight.json --against a.json",
        "attack knight.json --attacker a.json",
    ],
)
def test_each_command_refuses_such_dice(cli, tmp_path, command):
    """It names the file."""
    save(tmp_path / "a.json", TOO_MANY_DICE["many"])
    save(tmp_path / "knight.json", case("knight"))
    done = cli(*command.split())
    assert done.code == 2
    assert "a.json: the exact odds of its attacks are past the limit" in " ".join(done.err.split())


def test_asking_again_costs_nothing():
    """An actor that takes over half of the budget can be asked for its attacks twice."""
    assessment = assessed(pf1(*[attack("Sword", LONG)] * 30))
    assert len(assessment.combat_stats().attacks) == len(assessment.combat_stats().attacks) == 30


def test_a_heavy_real_armory_is_far_within_the_budget(monkeypatch):
    """A rogue of the highest level with forty weapons, of three energies each, on a quarter."""
    monkeypatch.setattr(budget, "STEPS", budget.STEPS // 4)
    monkeypatch.setattr("gambeson.analysis.forecasts.STEPS", budget.STEPS)
    types = ("piercing", "fire", "cold", "electricity", "precision")
    armory = [
        attack(f"Blade {n}", f"{dice}+{n % 5}", "1d6", "1d6", "1d6", "10d6", types=types)
        for n, dice in enumerate(islice(cycle(["1d4", "1d6", "1d8", "2d6"]), 40))
    ]
    assert fight(pf1(levels(20), *armory)).damage > 0


def test_a_natural_missile_that_is_used_up():
    """Its two spikes go first, and then it bites."""
    spikes = attack("Spikes", "20", how="rwak", system=NATURAL | ARROWS)
    quills = item("loot", "Quill", subType="ammo", extraType="arrow", quantity=2)
    found = fight(pf1(spikes, attack("Bite", "1", system=NATURAL), quills))
    assert found.attack == "Spikes +0, then Bite +0"
