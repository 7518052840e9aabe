"""The report keeps a reader's choices, tells actors apart, and fits a phone and paper."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.report import NAMES, PHONE, row, sheets
from tests.support.actors import EXAMPLES, pf1, save, shield, suit

PARTY = EXAMPLES / "party"


def test_a_typed_bonus_outlasts_the_target(open_report):
    """It can be typed key by key, and stays until the reader asks for the even match."""
    page = open_report(PARTY)
    bonus = page.get_by_label("At attack bonus")
    bonus.clear()
    bonus.press_sequentially("12")
    page.locator("#target").select_option("Human Knight")
    expect(bonus).to_have_value("12")
    # AC 29 takes a 17.
    expect(row(page, "#readout", "Standard").first).to_have_text("20%")
    page.get_by_role("button", name="Back to the even match").click()
    expect(bonus).to_have_value("18")


def test_a_bonus_off_the_chart(open_report):
    """The page says whose figures it shows instead, and keeps the bonus for the next target."""
    page = open_report(PARTY)
    page.locator("#target").select_option("Elf Wizard")
    page.get_by_label("At attack bonus").fill("25")
    expect(page.locator("#bonus-note")).to_contain_text("The figures below are for +20.")
    page.locator("#target").select_option("Human Knight")
    expect(row(page, "#readout", "Standard").first).to_have_text("85%")


def test_a_link_leads_to_the_findings_figures(open_report, tmp_path):
    """Whatever the bonus was, they are the same to the last digit."""
    save(tmp_path / "guard.json", pf1(suit("Plate", 10)))
    page = open_report("guard.json")
    page.get_by_label("At attack bonus").fill("2")
    finding = page.locator(".finding.loss:visible")
    before, _, after, *_ = finding.locator(".together").inner_text().split()
    finding.get_by_role("button").click()
    expect(row(page, "#readout", "Standard").nth(3)).to_have_text(before)
    expect(row(page, "#readout", "Armor as DR").nth(3)).to_have_text(after)


def test_reload_and_back(open_report):
    """Every choice outlasts a reload, and Back undoes a link."""
    page = open_report(PARTY)
    page.get_by_role("radio", name="Dodge and Parry").check()
    page.get_by_role("radio", name="Adamantine axe").check()
    page.locator("#target").select_option("Elf Wizard")
    page.get_by_label("At attack bonus").fill("7")
    page.locator("#filter").fill("lf")
    page.locator("#kind").select_option("pcs")
    for _ in range(2):
        page.get_by_role("button", name="Actor", exact=True).click()

    def expect_the_choices():
        expect(page.locator(NAMES)).to_have_text(["Halfling Rogue", "Elf Wizard"])
        expect(page.get_by_role("radio", name="Dodge and Parry")).to_be_checked()
        expect(page.locator("#matchup")).to_contain_text("Adamantine axe")
        expect(page.locator("#target")).to_have_value("Elf Wizard")
        expect(page.locator("#kind")).to_have_value("pcs")
        expect(page.get_by_label("At attack bonus")).to_have_value("7")

    page.reload()
    expect_the_choices()
    page.locator(".who button:visible").first.click()
    expect(page.locator("#bonus-note")).to_have_text("This target's even match.")
    page.go_back()
    expect_the_choices()


def test_an_outdated_address(open_report):
    """Choices that the page no longer has are passed over."""
    page = open_report(PARTY)
    page.goto(f"{page.url}#actor=Gone&weapon=Gone&variant=gone&bonus=x&order=gone&filter=elf")
    expect(page.locator(NAMES)).to_have_text(["Elf Wizard"])
    expect(page.locator("#target")).to_have_value("Dwarf Cleric")


def test_overall_for_every_actor(open_report, tmp_path):
    """The table has it for each, and the top one's is that of the finding."""
    save(tmp_path / "a.json", pf1(suit("Plate", 10)) | {"name": "Guard"})
    save(tmp_path / "b.json", pf1(suit("Leather", 2)) | {"name": "Scout"})
    page = open_report(".")
    top = page.locator(".finding:visible", has_text="damage overall").first
    amount = top.locator("strong").inner_text().split()[0]
    name = top.get_by_role("button").inner_text()
    assert row(page, ".actors", name).last.inner_text().endswith(amount)
    cells, before, after = row(page, ".actors", "Scout"), 0, 0
    for attack in page.locator("#odds [type=radio]").all():
        attack.check()
        *_, standard, variant, _, overall = cells.all_inner_texts()
        before, after = before + float(standard), after + float(variant)
    shown = int(overall[2:-1].replace("\u2212", "-"))
    assert shown == pytest.approx(100 * (after / before - 1), abs=0.6)


def test_own_dr(open_report, tmp_path):
    """It is in the actor's row, and above its charts."""
    save(tmp_path / "wolf.json", pf1(dr="10/silver"))
    page = open_report(".")
    expect(page.locator(".actors tbody th")).to_contain_text("own DR 10/silver")
    expect(page.locator("#matchup")).to_contain_text("own DR is 10/silver")


def test_notes(open_report, tmp_path):
    """A breakdown has the remarks on overrides, and the GM's for an unidentified item."""
    known = suit("Mail", 6, overrides={"material": "silk"})
    unknown = shield("Buckler", 1, identified=False, overrides={"material": "glass"})
    save(tmp_path / "guard.json", pf1(known, unknown))
    page = open_report(".")
    page.locator(NAMES).click()
    notes = page.locator(".breakdown > ul > li", has_text="is not adamantine")
    expect(notes).to_contain_text(["Override on Mail", "For the GM: Override on"])


def test_namesakes(open_report, tmp_path):
    """Their files tell them apart, or else a number that no other actor has."""
    files = {"a/x": "Orc", "b/x": "Orc", "c": "Orc #1", "old": "Elf", "young": "Elf"}
    for folder in "ab":
        (tmp_path / folder).mkdir()
    for file, name in files.items():
        save(tmp_path / f"{file}.json", pf1() | {"name": name})
    page = open_report(".")
    names = ["Elf (old.json)", "Elf (young.json)", "Orc #2", "Orc #3", "Orc #1"]
    for place in (NAMES, "#target option"):
        expect(page.locator(place)).to_have_text(names)


def test_plain_letters_find_a_name(open_report, tmp_path):
    """Also where a letter is not just a plain one with a mark."""
    names = {"bjorn": "Bjørn", "aethel": "Æþel", "lukasz": "Łukasz", "eowyn": "Éowyn"}
    for typed, name in names.items():
        save(tmp_path / f"{typed}.json", pf1() | {"name": name})
    page = open_report(".")
    for typed, name in names.items():
        page.locator("#filter").fill(typed)
        expect(page.locator(NAMES)).to_have_text([name])


def test_the_last_column_on_a_phone(open_report):
    """The odds fit with no scrolling sideways, even with the widest figures."""
    page = open_report(EXAMPLES)
    page.set_viewport_size(PHONE)
    page.locator("#target").select_option("Human Knight")
    for attack in page.locator("#odds [type=radio]").all():
        attack.check()
        assert page.locator("#odds .scroller").evaluate("(it) => it.scrollWidth <= it.clientWidth")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
@pytest.mark.parametrize(("paper", "variant"), [("A4", "components"), ("Letter", "armor-as-dr")])
def test_the_table_prints_whole(open_report, tmp_path, paper, variant):
    """Every row is printed to its last column, under headings on each sheet."""
    for number in range(70):
        save(tmp_path / f"{number}.json", pf1(suit("Mail", 6)) | {"name": f"Guard {number:02}"})
    page = open_report(".", "--variant", variant)
    last = row(page, ".actors", "Guard").last.inner_text()
    printed = "\f".join(sheets(page, paper)).partition("Every actor")[2].split("\f")
    with_rows = [sheet for sheet in printed if "Guard" in sheet]
    assert len(with_rows) > 1
    assert all("Change" in sheet and "Overall" in sheet for sheet in with_rows)
    rows = [line for sheet in with_rows for line in sheet.splitlines() if "Guard" in line]
    assert [line.split()[-1] for line in rows] == [last.split()[-1]] * 70
    expect(page.locator(NAMES)).to_have_count(50)


def test_paper_is_light(open_report):
    """A dark screen's colours, the browser's own among them, are not printed."""
    page = open_report(PARTY)
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("html")).to_have_css("color", "rgb(0, 0, 0)")
