"""The Overrides form, and the builder that makes it from the daemon's schemas."""

import dataclasses
from typing import get_args

import pytest
from playwright.sync_api import expect
from pydantic import TypeAdapter

from gambeson.model.modifier import BonusType, Placement
from gambeson.model.overrides import ActorOverrides, ItemOverrides
from gambeson.model.terms import ENERGIES
from gambeson.variants.dodge_parry import DodgeParryOptions
from tests.browser.table import notifications, open_panel, open_window, press
from tests.support.actors import case

OVERRIDES = "flags.gambeson.overrides"


def open_overrides(page, actor):
    return open_window(page, actor, "Overrides").locator("form")


def save(table, form):
    old = form.element_handle()
    press(form, "Save")
    old.wait_for_element_state("hidden")
    table.settle()


def fortify(form, subject, percent):
    form.get_by_label("Actor or item").select_option(index=subject)
    form.get_by_label("Fortification").select_option(label=percent)


def test_the_overrides_form(table):
    """One Save stores the actor's and an item's overrides, and clearing them undoes it."""
    knight = table.add_actor(case("knight"))
    plate = table.item(knight, "Full Plate")
    gm = table.join_synced()
    original = table.flag(knight)

    form = open_overrides(gm, knight)
    form.get_by_label("Variant").select_option(label="Dodge and Parry")
    form.get_by_label("Greater immunity").get_by_label("Fire").check()
    press(form, "Add")
    form.get_by_label("Name").fill("Blessing")
    form.get_by_label("Value").fill("2")
    form.get_by_label("Bonus type").select_option(label="Luck")
    form.get_by_label("Actor or item").select_option(label=table.source(plate)["name"])
    form.get_by_label("Fortification").select_option(label="0")
    form.get_by_label("Ghost touch").select_option(label="Yes")
    save(table, form)
    blessing = {"label": "Blessing", "value": 2, "component": "general", "type": "luck"}
    assert table.flag(knight, "overrides") == {
        "variant": "dodge-parry",
        "greater_immunity": ["fire"],
        "modifiers": [blessing],
    }
    assert table.flag(plate, "overrides") == {"fortification": 0, "ghost_touch": True}
    assert table.flag(knight)["warnings"] == []
    expect(open_panel(gm, knight)).to_contain_text("Dodge and Parry")
    expect(open_window(gm, knight, "Breakdown")).to_contain_text("Blessing")

    form = open_overrides(gm, knight)
    form.get_by_label("Variant").select_option(label="Automatic")
    form.get_by_label("Greater immunity").get_by_label("Fire").uncheck()
    press(form, "Remove")
    form.get_by_label("Actor or item").select_option(index=2)
    form.get_by_label("Fortification").select_option(label="Automatic")
    form.get_by_label("Ghost touch").select_option(label="Automatic")
    save(table, form)
    assert table.flag(knight, "overrides") is table.flag(plate, "overrides") is None
    assert table.flag(knight) == original


def test_the_form_offers_all_that_the_daemon_takes(table):
    """The form's fields and choices are the daemon's, and saving mends an invalid override."""
    junk = {"gambeson": {"overrides": {"modifiers": "many", "colour": "red"}}}
    knight = table.add_actor(case("knight"), flags=junk)
    gm = table.join_synced()
    assert table.flag(knight)["warnings"]
    form = open_overrides(gm, knight)
    for index, model in [(0, ActorOverrides), (1, ItemOverrides)]:
        form.get_by_label("Actor or item").select_option(index=index)
        expect(form.locator(".gambeson-page > div > .gambeson-field")).to_have_count(
            len(model.model_fields)
        )
    press(form, "Add")
    for choices, words in [
        (form.get_by_label("Adds to").locator("option"), get_args(Placement)),
        (form.get_by_label("Bonus type").locator("option"), ["automatic", *get_args(BonusType)]),
        (form.get_by_label("Greater resistance").locator("label"), ENERGIES),
    ]:
        assert {text.lower() for text in choices.all_text_contents()} == set(words)
    expect(form).to_contain_text("Light is 25, moderate 50 and heavy 75")
    press(form, "Remove")
    save(table, form)
    assert table.flag(knight)["warnings"] == []


def test_saving_keeps_what_was_saved_meanwhile(table):
    """Another's fields and list entries stay, beside ours; where both set a field, ours wins."""
    old = {"value": 1, "label": "Old"}
    knight = table.add_actor(
        case("knight"), flags={"gambeson": {"overrides": {"modifiers": [old]}}}
    )
    form = open_overrides(table.join_synced(), knight)
    theirs = {"variant": "components", "fortification": 25, "greater_immunity": ["acid"]}
    table.update(knight, {OVERRIDES: theirs | {"modifiers": [old, {"value": 2, "label": "New"}]}})
    fortify(form, 0, "75")
    form.get_by_label("Greater immunity").get_by_label("Fire").check()
    press(form, "Remove")
    save(table, form)
    assert table.flag(knight, "overrides") == {
        "variant": "components",
        "fortification": 75,
        "greater_immunity": ["fire", "acid"],
        "modifiers": [{"value": 2, "label": "New", "component": "general"}],
    }


def test_a_double_click_opens_one_window(table):
    """And pressing the button again keeps what was entered."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    panel = open_panel(gm, knight)
    for name in ["Overrides", "Breakdown", "Connected"]:
        panel.get_by_role("button", name=name).dblclick()
    fortify(gm, 0, "50")
    press(panel, "Overrides")
    expect(gm.locator(".window")).to_have_count(3)
    expect(gm.get_by_label("Fortification")).to_have_value("50")


def test_what_cannot_be_saved_stops_nothing_else(table):
    """A deleted item and a refused update are each told, and the refused entry stays to retry."""
    knight = table.add_actor(case("knight"))
    plate, shield = table.item(knight, "Full Plate"), table.item(knight, "Steel Shield")
    gm = table.join_synced()
    form = open_overrides(gm, knight)
    names = form.get_by_label("Actor or item").locator("option").all_text_contents()
    for uuid in (shield, plate):
        fortify(form, names.index(table.source(uuid)["name"]), "25")
    fortify(form, 0, "50")
    table.delete(shield)
    table.settle()
    table.world.locked.add(knight)
    save(table, form)
    assert table.flag(plate, "overrides") == {"fortification": 25}
    expect(notifications(gm)).to_contain_text(["refused to save", "Shield has been deleted"])
    table.world.locked.clear()
    save(table, form)
    assert table.flag(knight, "overrides") == {"fortification": 50}
    table.errors[:] = [error for error in table.errors if "may not be changed" not in error]


def test_a_token_follows_its_base_again(table):
    """It keeps only what differs, and once that is removed, it and its item follow the base."""
    base = table.add_actor(case("knight"), flags={"gambeson": {"overrides": {"proficient": True}}})
    token = table.actor_of(table.add_token(base))
    form = open_overrides(table.join_synced(), token)
    names = form.get_by_label("Actor or item").locator("option").all_text_contents()
    plate = names.index(table.source(table.item(base, "Full Plate"))["name"])
    for percent, stored in [("25", 25), ("Automatic", 75)]:
        fortify(form, 0, percent)
        fortify(form, plate, percent)
        save(table, form)
        table.update(base, {OVERRIDES: {"fortification": 75, "proficient": False}})
        table.update(table.item(base, "Full Plate"), {"system.armor.enh": 3})
        table.settle()
        assert table.flag(token, "overrides") == {"fortification": stored, "proficient": False}
    table.update(table.item(base, "Full Plate"), {OVERRIDES: {"force": True}})
    assert table.flag(table.item(token, "Full Plate"), "overrides") == {"force": True}


def test_the_form_says_what_has_no_effect(table):
    """After a Save it shows the daemon's word on it."""
    knight = table.add_actor(case("knight"))
    form = open_overrides(table.join_synced(), knight)
    form.get_by_label("Greater resistance").get_by_label("Fire").check()
    save(table, form)
    expect(form).to_contain_text("greater resistance changes no number under Armor as DR")


def test_the_builder_takes_a_variants_options(table):
    """A bounded integer, a boolean and an enum start at their defaults, and read back typed."""
    gm = table.join()
    build = """async (schema) => {
        const { fieldFor } = await import("/modules/gambeson/scripts/windows/form.js");
        document.body.append((standin.field = fieldFor(schema, null)).node);
    }"""
    gm.evaluate(build, TypeAdapter(DodgeParryOptions).json_schema())
    assert gm.evaluate("standin.field.read()") == dataclasses.asdict(DodgeParryOptions())
    gm.get_by_label("Off guard penalty").fill("101")
    expect(gm.locator("input:invalid")).to_have_count(1)
    gm.get_by_label("Off guard penalty").fill("2")
    gm.get_by_label("Same type stacks").select_option(label="No")
    gm.get_by_label("Other DR").select_option(label="Half")
    entered = {"off_guard_penalty": 2, "same_type_stacks": False, "other_dr": "half"}
    assert gm.evaluate("standin.field.read()") == entered


def modifiers(*entries):
    return {"gambeson": {"overrides": {"modifiers": list(entries)}}}


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        ({"label": "Ward", "value": 3}, {"label": "Ward", "value": 2}),
        ({"label": "Shield of Faith", "value": 1}, {"label": "Shield of Faith", "value": 2}),
    ],
)
def test_two_gms_edit_one_modifier(table, theirs, expected):
    """It stays one, with the value of whoever saves last."""
    knight = table.add_actor(case("knight"), flags=modifiers({"label": "Ward", "value": 1}))
    form = open_overrides(table.join_synced(), knight)
    table.update(knight, {"flags": modifiers(theirs)})
    form.get_by_label("Value").fill("2")
    save(table, form)
    assert table.flag(knight, "overrides") == {"modifiers": [expected | {"component": "general"}]}


def test_a_token_follows_its_bases_modifiers_again(table):
    """Once its own is removed, and on request after it was told to go without the base's."""
    base = table.add_actor(case("knight"))
    token = table.actor_of(table.add_token(base))
    table.update(token, {"flags": modifiers({"label": "Own", "value": 1})})
    table.update(base, {"flags": modifiers({"label": "Base", "value": 2})})
    form = open_overrides(table.join_synced(), token)

    def labels():
        return [each["label"] for each in table.flag(token, "overrides")["modifiers"]]

    for expected in (["Base"], []):
        press(form, "Remove")
        save(table, form)
        assert labels() == expected
    press(form, "Follow the base actor")
    expect(form.get_by_label("Name")).to_have_value("Base")
    fortify(form, 0, "25")
    save(table, form)
    table.update(base, {"flags": modifiers({"label": "Newer", "value": 2})})
    assert labels() == ["Newer"]
