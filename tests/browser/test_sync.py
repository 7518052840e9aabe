"""The module keeps every actor's and token's flag equal to a fresh derivation."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.combat import SLASH
from tests.browser.standin.world import OWNER
from tests.browser.table import (
    hold_replies,
    notifications,
    open_panel,
    open_window,
    press,
    release_replies,
    requests_sent,
    stop_clock,
    wait_for_state,
)
from tests.support.actors import EXAMPLES, case
from tests.support.daemon import wait_for

DEX = "system.abilities.dex.value"
FOREIGN = {"other-module": {"kept": [1, 2]}}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def written_to(table):
    table.settle()
    return [write.uuid for write in table.results_written()]


def test_examples_sync_on_connecting(table):
    """Every example gets its result in one write, and a second connection writes nothing."""
    paths = [*EXAMPLES.glob("party/*.json"), *EXAMPLES.glob("monsters/*.json")]
    actors = [table.add_actor(read(path)) for path in paths]
    gm = table.join()
    assert written_to(table) == actors
    table.assert_current()
    gm.close()
    table.join()
    assert written_to(table) == []


def test_real_actors_sync(table, corpus):
    """Real exports and bestiary monsters get the same result without their prose as with it."""
    paths = sorted((corpus / "pf1" / "exports").glob("*.json"))
    for path in paths + sorted((corpus / "pf1" / "familiars-0.82").glob("*.json"))[::8]:
        source = read(path)
        for document in [source, *source["items"]]:
            # Foundry renames this key when it loads old data.
            document.setdefault("system", document.pop("data", {}))
        table.add_actor(source)
    gm = table.join_synced()
    table.assert_current()
    expect(notifications(gm)).to_have_count(0)


@pytest.mark.parametrize("passes_options", [True, False])
def test_equipping_armor_writes_once(table, passes_options):
    """One edit causes one write, even if Foundry loses the marker on our own update."""
    table.world.passes_options = passes_options
    knight = table.add_actor(case("knight"))
    plate = table.item(knight, "Full Plate")
    table.update(plate, {"system.equipped": False})
    table.join_synced()
    bare = table.flag(knight)["values"]["dr_armor"]
    table.results_written()
    table.update(plate, {"system.equipped": True})
    assert written_to(table) == [knight]
    assert table.flag(knight)["values"]["dr_armor"] > bare
    table.assert_current()


def test_items_and_effects_are_followed(table):
    """Creating, changing and deleting an effect or an item, or creating an actor, each syncs."""
    knight = table.add_actor(case("knight"))
    table.join_synced()
    table.results_written()

    def check(actor=knight):
        assert written_to(table) == [actor]
        table.assert_current()

    grappled = table.create("ActiveEffect", knight, {"name": "Held", "statuses": ["grappled"]})
    check()
    table.update(grappled, {"statuses": ["pinned"]})
    check()
    table.delete(grappled)
    check()
    table.create("ActiveEffect", table.item(knight, "Ring"), {"statuses": ["entangled"]})
    check()
    table.delete(table.item(knight, "Steel Shield"))
    check()
    check(table.add_actor(case("monk")))


def test_play_causes_no_write(table):
    """Damage, loot and prose leave the flag alone."""
    knight = table.add_actor(case("knight"))
    table.join_synced()
    table.results_written()
    table.update(knight, {"system.attributes.hp.offset": -12, "system.details.biography": "Tall"})
    table.create("Item", knight, {"name": "Chalk", "type": "loot", "system": {}})
    assert written_to(table) == []


def test_a_burst_is_two_requests(table):
    """The first edit is sent with no time passing, and the nine that follow it together."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    requests_sent(gm)
    table.results_written()
    stop_clock(gm)
    table.update(knight, {DEX: 1})
    assert written_to(table) == [knight]
    assert [request["uuids"] for request in requests_sent(gm)] == [[knight]]
    table.assert_current()

    for dex in range(2, 11):
        gm.clock.run_for(100)
        table.update(knight, {DEX: dex})
        gm.evaluate("standin.request('ping')")
    assert requests_sent(gm) == []
    gm.clock.resume()
    assert written_to(table) == [knight]
    assert [request["uuids"] for request in requests_sent(gm)] == [[knight]]
    table.assert_current()


def test_play_overtakes_a_first_sync(table):
    """A card goes at once, and an edited token with its base right after the batch under way."""
    actors = [table.add_actor(case("skeleton")) for _ in range(60)]
    token = table.add_token(actors[-1])
    edited = table.actor_of(token)
    gm = table.join(token="")
    hold_replies(gm)
    gm.evaluate("token => game.settings.set('gambeson', 'token', token)", table.daemon.token)
    gm.wait_for_function("standin.held === 1")
    stop_clock(gm)
    table.attack([token], SLASH)
    table.update(edited, {DEX: 4})
    release_replies(gm)
    table.settle()
    sent = [each for each in gm.evaluate("standin.sent") if each["event"] != "agreement"]
    assert [request["event"] for request in sent[:2]] == ["derive", "attack"]
    batches = [request["uuids"] for request in sent if request["event"] == "derive"]
    assert batches == [actors[:25], [actors[-1], edited], actors[25:50], actors[50:-1]]
    table.assert_current()


def test_what_is_added_to_our_write_is_followed(table):
    """An edit that another module slips into the write of a result gets a result of its own."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.results_written()
    changes = {"name": "Renamed"}
    gm.evaluate(
        "([uuid, changes]) => standin.find(uuid).update(changes, { gambeson: true }).then(Boolean)",
        [knight, changes],
    )
    assert written_to(table) == [knight]
    table.assert_current()


def test_a_late_reply_is_dropped(table):
    """The result for an actor that was edited meanwhile is never written."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.results_written()
    hold_replies(gm)
    table.update(knight, {DEX: 6})
    gm.wait_for_function("standin.held === 1")
    table.update(knight, {DEX: 12})
    release_replies(gm)
    assert written_to(table) == [knight]
    table.assert_current()


def test_a_large_world_goes_in_batches(table):
    """Three hundred actors go in small requests, and the page's timers run in between."""
    for _ in range(300):
        table.add_actor(case("skeleton"))
    gm = table.join(token="")
    gm.evaluate(
        "standin.ticks = new Set(); setInterval(() => standin.ticks.add(standin.sent.length))"
    )
    gm.evaluate("token => game.settings.set('gambeson', 'token', token)", table.daemon.token)
    assert len(written_to(table)) == 300
    assert [len(request["uuids"]) for request in requests_sent(gm)] == [25] * 12
    assert gm.evaluate("standin.ticks.size") > 6


def test_a_heavy_batch_goes_in_parts(table):
    """No request is long, and each actor still gets its own result."""
    for name in ("knight", "monk", "golem", "skeleton", "dragon"):
        table.add_actor(case(name), flags={"other-module": {"art": "x" * 150_000}})
    gm = table.join_synced()
    assert [len(request["uuids"]) for request in requests_sent(gm)] == [2, 2, 1]
    table.assert_current()


def test_unlinked_tokens_have_their_own_results(table):
    """Tokens on any scene follow their buffs, their base and the variant, and spare the base."""
    base = table.add_actor(case("knight"))
    far_scene = table.create("Scene", None, {})
    buffed, plain = (table.actor_of(table.add_token(base, s)) for s in [far_scene, table.scene])
    table.add_token(base, linked=True)
    table.join()
    assert written_to(table) == [base]

    haste = table.item(buffed, "Haste")
    table.update(haste, {"system.active": True})
    assert written_to(table) == [buffed]
    defense = {uuid: table.flag(uuid)["values"]["defense"] for uuid in [base, plain, buffed]}
    assert defense[buffed] - 1 == defense[plain] == defense[base]

    table.update(haste, {"system.active": False})
    assert written_to(table) == [buffed]
    table.assert_current()

    table.update(base, {DEX: 8})
    assert written_to(table) == [base, buffed]
    table.assert_current()

    table.configure('variant = "dodge-parry"', buffed, "dodge-parry")
    assert written_to(table) == [base, buffed]
    table.assert_current("dodge-parry")


def test_tokens_that_arrive_or_lose_their_base(table):
    """An imported scene's tokens are synced, and a token without a base is passed over."""
    base, doomed = table.add_actor(case("knight")), table.add_actor(case("monk"))
    table.add_token(doomed)
    table.join_synced()
    table.results_written()
    table.delete(doomed)
    delta = {"system": {"abilities": {"dex": {"value": 4}}}}
    token = {"_id": "t" * 16, "actorId": base[6:], "actorLink": False, "delta": delta}
    scene = table.create("Scene", None, {"tokens": [token]})
    assert written_to(table) == [f"{scene}.Token.{token['_id']}.{base}"]
    table.assert_current()


def test_two_gms_and_a_player_write_once(table):
    """Only the active GM connects and writes, and the second GM takes over when they leave."""
    knight = table.add_actor(case("knight"), player=OWNER)
    first, second, player = table.join("gm"), table.join("gm2"), table.join("player")
    table.settle()
    table.results_written()
    edit = "([uuid, changes]) => void standin.find(uuid).update(changes)"
    for writer, dex in [("gm", 10), ("gm2", 12)]:
        player.evaluate(edit, [knight, {DEX: dex}])
        player.evaluate("standin.request('ping')")
        table.settle()
        assert [write.user for write in table.results_written()] == [writer]
        first.close()
    assert player.evaluate("standin.connections") == []
    assert len(second.evaluate("standin.connections")) == 1
    table.assert_current()


def test_two_tabs_of_one_gm_write_once(table):
    """One of a GM's two tabs does the work, and the other takes over when it closes."""
    knight = table.add_actor(case("knight"))
    first = table.join_synced()
    second = table.join()
    wait_for_state(second, "OtherTab")
    table.results_written()
    table.update(knight, {DEX: 10})
    assert written_to(table) == [knight]
    assert requests_sent(second) == []
    first.close()
    table.update(knight, {DEX: 12})
    assert written_to(table) == [knight]
    table.assert_current()


def test_either_side_may_start_first_or_restart(table):
    """Edits made while the daemon is down are caught up on, with no action by the GM."""
    knight = table.add_actor(case("knight"))
    table.daemon.stop()
    gm = table.join()
    for dex in [8, 12]:
        wait_for_state(gm, "Unreachable")
        table.update(knight, {DEX: dex})
        table.daemon.start()
        table.settle()
        table.assert_current()
        table.daemon.kill()


def test_another_modules_bonus_is_kept(table):
    """A dodge bonus that only Foundry's totals show reaches Defense, as a line of its own."""
    plain, blessed = table.add_actor(case("knight")), table.add_actor(case("knight"))
    table.world.dodge_bonuses[blessed] = 3
    table.join_synced()
    before, after = table.flag(plain), table.flag(blessed)
    assert after["values"]["defense"] == before["values"]["defense"] + 3
    assert after["values"]["flat_footed"] == before["values"]["flat_footed"]
    assert len(after["breakdown"][0]["lines"]) == len(before["breakdown"][0]["lines"]) + 1


def test_a_watched_export_never_rolls_back(set_table, tmp_path):
    """An old export of a live actor makes the module send that actor as it is now."""
    watched = tmp_path / "exports"
    watched.mkdir()
    table = set_table("--watch", str(watched))
    knight, _ = table.add_actor(case("knight")), table.add_actor(case("monk"))
    old = case("knight")
    old["_stats"]["exportSource"] |= {"worldId": "test-world", "uuid": knight}
    table.update(knight, {DEX: 6})
    gm = table.join_synced()
    requests_sent(gm)
    # A change that no hook told of, so only the export can bring it to light.
    gm.evaluate("uuid => { standin.find(uuid).flags.gambeson.derived = null; }", knight)
    table.world.documents[knight]["flags"].clear()
    (watched / "knight.json").write_text(json.dumps(old), encoding="utf-8")
    wait_for(lambda: table.flag(knight))
    table.settle()
    assert [request["uuids"] for request in requests_sent(gm)] == [[knight]]
    table.assert_current()


def test_config_edits_reach_the_world(table):
    """A new variant leaves no key of the old one, other modules' flags stay, and so does scope."""
    knight = table.add_actor(case("knight"), flags=FOREIGN)
    wolf = table.add_actor(case("werewolf"))
    table.join_synced()
    table.configure('variant = "components"', wolf, "components")
    table.assert_current("components")
    table.configure('variant = "dodge-parry"\nscope = "pcs"', wolf, "standard")
    assert table.flag(knight)["variant"] == "dodge-parry"
    assert table.source(knight)["flags"]["other-module"] == FOREIGN["other-module"]


def test_nothing_is_sent_during_a_migration(table):
    """While pf1 migrates a world its actors are left alone, and synced when it has finished."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.results_written()
    panel = open_panel(gm, knight)
    table.set_setting("pf1.migrating", True)
    table.update(knight, {DEX: 8})
    assert written_to(table) == []
    expect(panel.locator(".gambeson-status")).to_have_text("Waiting for pf1")
    table.set_setting("pf1.migrating", False)
    assert written_to(table) == [knight]
    expect(panel.locator(".gambeson-status")).to_have_text("Connected")


def test_an_interrupted_migration_stops_nothing(table):
    """The setting that it left on does not count."""
    knight = table.add_actor(case("knight"))
    table.set_setting("pf1.migrating", True)
    table.join()
    assert written_to(table) == [knight]


def test_world_settings_are_sent(table):
    """A change to a pf1 setting that affects the numbers sends every actor again, with it."""
    table.add_actor(case("porter"))
    gm = table.join_synced()
    for key, value in {
        "coinWeight": 0,
        "units": "metric",
        "useFractionalBaseBonuses": True,
    }.items():
        table.set_setting(f"pf1.{key}", value)
    table.settle()
    expected = {"coin_weight": 0, "metric": True, "fractional_base_bonuses": True}
    assert requests_sent(gm)[-1]["settings"] == expected


def test_an_unreadable_actor_goes_stale(table):
    """The old numbers of an actor that the daemon cannot read go stale, with one write."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.results_written()
    requests_sent(gm)
    # Damage to the client's copy alone, which leaves its totals and the digest as they were.
    gm.evaluate("uuid => void (standin.find(uuid).source.system.abilities = 'unreadable')", knight)
    press(open_window(gm, knight, "Connected"), "Resync")
    assert written_to(table) == [knight]
    assert len(requests_sent(gm)) == 1
    expect(notifications(gm)).to_contain_text(["Knight was not updated"])
    expect(open_panel(gm, knight)).to_contain_text("Stale")


def test_a_dry_run_writes_nothing(set_table):
    """In a dry run the daemon logs the actor, the GM sees why, and the world stays as it is."""
    table = set_table("--dry-run")
    knight = table.add_actor(case("knight"))
    gm = table.join()
    assert written_to(table) == []
    assert "Knight" in table.daemon.log()
    expect(open_panel(gm, knight)).to_contain_text("Dry run")


def test_large_and_oversized_actors(table):
    """3 MB syncs; over the limit is told once, shown as stale, not resent, and blocks no other."""
    large = table.add_actor(case("monk"), flags={"other-module": {"art": "x" * 3_000_000}})
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.assert_current()
    requests_sent(gm)
    # Fewer characters than the limit, but more bytes.
    table.update(knight, {"flags.other-module.art": "€" * 6_000_000})
    table.update(large, {DEX: 8})
    table.settle()
    press(open_window(gm, knight, "Connected"), "Resync")
    table.settle()
    assert {uuid for request in requests_sent(gm) for uuid in request["uuids"]} == {large}
    expect(notifications(gm)).to_have_text([re.compile("Knight was not updated.*16 MB")])
    expect(open_panel(gm, knight)).to_contain_text("Stale")
    table.update(knight, {"flags.other-module.art": ""})
    table.settle()
    table.assert_current()


def test_actors_that_get_no_result(table):
    """A vehicle is passed over quietly; a newer flag and a refused update are told and skipped."""
    newer = {"gambeson": {"derived": {"format": 2, "future": True}}}
    table.add_actor(case("monk"), type="vehicle")
    future = table.add_actor(case("monk"), flags=newer)
    table.world.locked.add(table.add_actor(case("golem")))
    knight = table.add_actor(case("knight"))
    gm = table.join()
    assert written_to(table) == [knight]
    assert table.source(future)["flags"] == newer
    expect(notifications(gm)).to_have_text([re.compile("Monk.*newer"), re.compile("Golem.*refus")])
    expect(open_panel(gm, future)).to_contain_text("newer Gambeson")
    assert all("may not be changed" in error for error in table.errors)
    table.errors.clear()


def test_no_key_comes_from_a_name(table):
    """Whatever items are called, no key that we write has a dot or an operator prefix."""

    def keys(value):
        if isinstance(value, dict):
            yield from value
            value = list(value.values())
        for one in value if isinstance(value, list) else []:
            yield from keys(one)

    knight = table.add_actor(case("knight"))
    for old, new in [("Plate", "-=plate.v1"), ("Ring", "==St. Ring"), ("Steel", "__proto__")]:
        table.update(table.item(knight, old), {"name": new})
    table.join_synced()
    (write,) = table.results_written()
    assert list(write.changes["flags"]) == ["gambeson"]
    assert all(re.fullmatch("[a-z][a-z_]*", key) for key in keys(write.changes))
    table.assert_current()


def random_edit(rng, table, actor):
    """An operation of the stand-in's server, with its arguments."""
    source = table.source(actor)
    item = rng.choice(source["items"])
    item_uuid = f"{actor}.Item.{item['_id']}"
    switch = {"buff": "active", "feat": "disabled"}.get(item["type"], "equipped")
    condition = rng.choice(["grappled", "flatFooted", "stunned", "fatigued"])
    edits = [
        ("update", actor, {DEX: rng.randint(4, 22)}, {}),
        ("update", actor, {"system.attributes.hp.offset": -rng.randint(0, 30)}, {}),
        ("update", actor, {"system.traits.dr.custom": f"{rng.randint(1, 15)}/magic"}, {}),
        ("update", actor, {"flags.gambeson.overrides.proficient": rng.random() < 0.5}, {}),
        ("update", item_uuid, {f"system.{switch}": rng.random() < 0.5}, {}),
        ("create", "ActiveEffect", actor, {"name": condition, "statuses": [condition]}),
    ]
    edits += [("delete", f"{actor}.ActiveEffect.{one['_id']}") for one in source["effects"]]
    return rng.choice(edits)


@pytest.mark.long
def test_a_thousand_random_edits(table):
    """Through edits from three tabs and daemon crashes, every flag ends up right and stays put."""
    rng = random.Random(30100)
    for name in ["knight", "werewolf", "barkskin-ranger", "monk"]:
        base = table.add_actor(case(name), player=OWNER, flags=FOREIGN)
        table.add_token(base)
        table.add_token(base, table.create("Scene", None, {}))
    actors = table.world.actor_uuids()
    tabs = [table.join("gm"), table.join("gm"), table.join("player")]
    table.settle()
    for number in range(1000):
        edit = random_edit(rng, table, rng.choice(actors))
        rng.choice(tabs).evaluate("edit => standin.request(...edit)", list(edit))
        if number % 250 == 100:
            table.daemon.kill()
        elif number % 250 == 130:
            table.daemon.start()
            wait_for(lambda: any(tab.evaluate("standin.module.bridge.isWriter") for tab in tabs))
        elif number % 25 == 0:
            # A pause just long enough for a request to start, so that edits meet replies.
            tabs[0].wait_for_timeout(rng.randint(190, 240))
    assert written_to(table)
    table.assert_current()
    for actor in actors:
        assert table.source(actor)["flags"]["other-module"] == FOREIGN["other-module"]
    press(open_window(tabs[0], actors[0], "Connected"), "Resync")
    tabs[0].evaluate("standin.request('ping')")
    assert written_to(table) == []
