"""What the tests of attack cards share."""

from playwright.sync_api import expect

from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import hold_replies, notifications, press, release_replies, wait_for_state
from tests.support.actors import case
from tests.support.daemon import wait_for

# The skeleton has Defense 12, DR/armor 4 that magic bypasses, and DR 5/bludgeoning.
SLASH = entry(d20(15), damage(12, "slashing"))
SYSTEM_APPLY = '[data-action="applyDamage"]'


def threat(confirmation):
    extra = [damage(10, "slashing")]
    return entry(d20(19, 30), damage(30, "slashing"), critConfirm=confirmation, critDamage=extra)


def token_of(table, name, player=0):
    return table.add_token(table.add_actor(case(name), player))


def rows(page, message):
    return page.locator(f'[data-uuid="{message}"] .gambeson-row')


def opened(row):
    """Shows the row's working and its overrulings, which stay so until the page is reloaded."""
    row.locator(".gambeson-target[aria-expanded=false]").click()
    return row


def kill(table, gm):
    table.daemon.kill()
    wait_for_state(gm, "Unreachable")


def use_dialog(page, message, tokens, tick=None, **fields):
    """Shift-clicks pf1's button, fills in the dialog and confirms it."""
    click_pf1(page, message, tokens, modifiers=["Shift"])
    dialog = page.locator("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label).fill(str(value))
    if tick:
        dialog.get_by_label(tick).click()
    press(dialog, "Deal")


def type_amount(page, amount):
    """Answers the window that asks for the damage."""
    type_into(page.locator(".gambeson-amount").get_by_label("takes"), str(amount))


def hit_points(table, token):
    return table.source(table.actor_of(token))["system"]["attributes"].get("hp", {})


def apply(table, row, token, amount):
    """Presses Apply, and checks that just that much comes off."""
    before = hit_points(table, token).get("offset", 0)
    press(row, f"Apply {amount} damage")
    expect(row).to_contain_text(f"Applied {amount} damage")
    wait_for(lambda: hit_points(table, token).get("offset", 0) != before)
    assert hit_points(table, token)["offset"] == before - amount


def press_at_once(name, writer, others):
    """Holds the daemon's replies until all have pressed. All but the first come too late."""
    hold_replies(writer)
    for page in [writer, *others]:
        press(page, name)
        page.evaluate("standin.request('ping')")
    release_replies(writer)
    for page in others:
        expect(notifications(page)).to_contain_text(["nothing was done"])


def ask(page, service, message, **request):
    """Asks the writer for something that the page offers no button for."""
    script = """async ([service, request]) => {
        const { relay } = await import("/modules/gambeson/scripts/connection/relay.js");
        return relay.ask(service, { id: String(Math.random()), ...request });
    }"""
    return page.evaluate(script, [service, {"messageId": message.split(".")[1], **request}])


def click_pf1(page, message, tokens, kind="normal", ratio=1, index=0, **options):
    """Selects these tokens, and clicks one of pf1's own damage buttons."""
    page.evaluate("uuids => standin.select(uuids)", tokens)
    attack = page.locator(f'[data-uuid="{message}"] .chat-attack[data-index="{index}"]')
    attack.locator(f'{SYSTEM_APPLY}[data-type="{kind}"][data-ratio="{ratio}"]').click(**options)


def wait_for_health(table, token, **expected):
    """Until the stored hit points are just these. A zero is as good as nothing."""
    wait_for(lambda: {k: v for k, v in hit_points(table, token).items() if v} == expected)


def type_into(field, text):
    field.fill(text)
    field.press("Enter")
