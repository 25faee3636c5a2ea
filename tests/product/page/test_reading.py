"""Hits, filters and one case; by keyboard, on a phone and in the dark."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from legalretrieve import Reranker
from legalretrieve.presentation import side_by_side

from ..conftest import BASIC, FIRST, HOSTILE, LOAN_FACTS
from .conftest import hit, open_hit, search, serving, settle, tab, tick


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator(f":focus:is({selector})").count():
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


def test_side_by_side_by_keyboard_alone(page):
    query = FIRST.text.replace("五万", "三万")
    page.keyboard.insert_text(query)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#found")).to_be_focused()
    tab_to(page, ".hit input")
    page.keyboard.press("Space")
    expect(tick(page, "first案")).to_be_checked()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#case-title")).to_be_focused()

    # Both texts have a character that is two units in JavaScript.
    reranker = Reranker()
    found, plan = reranker.compare(query, FIRST.text), reranker.plan(query, FIRST.text)
    for pane, text, sentences in ("#text-a", query, found.a), ("#text-b", FIRST.text, found.b):
        assert "".join(page.locator(f"{pane} .quoted").all_text_contents()) == text
        assert page.locator(f"{pane} .sentence .quoted").all_text_contents() == [
            one.text for one in sentences
        ]
    pairs = len(found.alignments + found.conflicts)
    assert page.locator("#threads path").count() == pairs
    assert page.locator(".cell:is(.aligned, .undecided, .conflict)").count() == pairs
    row = plan.mass[0]
    peak = f"A1 → B{row.index(max(row)) + 1}: {100 * max(row) / sum(row):.0f}%"
    assert peak in page.locator(".cell title").all_text_contents()

    tab_to(page, "#text-a .jump")
    page.keyboard.press("Enter")
    expect(page.locator("#text-b .chosen .jump:focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(hit(page, "first案").locator("h3 button")).to_be_focused()


def test_every_case_that_is_named_can_be_opened_and_chosen(page):
    search(page)
    expect(hit(page, "first案").locator(".flag")).to_contain_text("Set aside by")
    page.click(".series summary")
    page.check(".series .choose")
    open_hit(page, "first案")
    page.check("#citing li:has-text('citing案') .choose")
    page.locator("#case .named button", has_text="appeal案").first.click()
    expect(page.locator("#case-title")).to_contain_text("appeal案")
    page.check("#case .toolbar .choose")
    page.go_back()
    page.click("#citing button:has-text('citing案')")
    page.click("#cited summary")
    expect(page.locator("#cited")).to_contain_text("first案")
    for _ in range(2):
        page.click("[data-action=back]")
    expect(page.locator(".series .choose")).to_be_visible()
    tab(page, "matter")
    expect(page.locator("#chosen .name")).to_contain_text(["fees", "citing案", "appeal案"])


def test_a_case_named_by_number_leads_and_is_simply_shown(page):
    page.fill("[name=own_court]", "南京玄武法院")
    search(page, FIRST.metadata["number"])
    expect(page.locator("#understood")).to_have_text(f"Understood as {BASIC}")
    open_hit(page, "first案")
    expect(page.locator("#case .verdict, #text-a")).to_have_count(0)
    assert "".join(page.locator("#text-b .quoted").all_text_contents()) == FIRST.text
    expect(page.locator("#text-b .voice:visible")).to_contain_text(["a party's claim", "the court"])

    page.fill("#find input", "借款 五万")
    expect(page.locator("#find output")).to_have_text("1 of 2")
    page.keyboard.press("Enter")
    assert page.evaluate("[...CSS.highlights.get('current')].map(String)") == ["借款五万"]
    expect(page.locator("#text-b .chosen")).to_contain_text("被告归还借款五万元")
    page.fill("#find input", "(2021)苏")
    expect(page.locator("#find output")).to_have_text("1 of 1")

    page.click("#case [data-action=like]")
    expect(page.locator(".asked")).to_have_text(f"Cases like {FIRST.title}")
    expect(hit(page, "first案")).to_have_count(0)
    search(page, FIRST.title)
    expect(page.locator(".hit .verdict").first).to_have_text("Found by its title or a party")
    expect(page.locator(".group").first).to_have_text("Withdrawn, set aside or overruled")


def test_naming_her_court_regroups_the_hits_on_show(page):
    search(page)
    page.fill("[name=own_court]", "某某法院")
    page.keyboard.press("Tab")
    expect(page.locator("#understood")).to_contain_text("cannot place")
    page.fill("[name=own_court]", BASIC)
    page.keyboard.press("Tab")
    expect(page.locator(".group", has_text="The next higher court and your own").first).to_be_visible()
    page.select_option("#order", "")
    expect(page.locator(".group")).to_have_count(0)


def test_filters_offer_what_the_collection_has(page):
    page.click("#filters > summary")
    page.click("#level-choices summary")
    expect(page.locator("#level-choices label")).to_have_text(
        ["high court 1", "intermediate court 1", "basic court 3"]
    )
    page.fill("[name=court]", "南京")
    expect(page.locator("#court-values [role=option]")).to_have_text(
        [f"{BASIC} 3", "江苏省南京市中级人民法院 1"]
    )
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("[name=court]")).to_have_value(BASIC)
    page.fill("[name=statute]", "合同法")
    page.click("#statute-values .depth-1")
    expect(page.locator("[name=statute]")).to_have_value("合同法第206条")
    search(page, "")
    expect(page.locator("#found")).to_have_text("No case was found")
    page.click(".chip:has-text('Court:')")
    expect(page.locator(".hit h3")).to_have_text(["1. citing案（虚构）"])
    expect(page.locator("[name=court]")).to_have_value("")


def test_causes_and_outcome_charts_filter_on_a_click(visit, courts):
    with serving(courts) as url:
        page = visit(url)
        search(page, "被告人醉酒驾驶机动车，血液酒精含量为160毫克/100毫升。")
        page.click("#outcomes summary")
        for label, chip in ("2 to under 4", "Term: 2 to 3.99"), ("detention", "Penalty: detention"):
            bar = page.locator(".bar", has_text=label).first
            count = int(bar.locator("span").last.inner_text().split()[0])
            bar.click()
            expect(page.locator(".chip.active")).to_have_text(f"{chip} ×")
            assert page.locator(".hit, .series li").count() >= count > 0
            expect(page.locator("#filter-count")).to_have_text("1")
            page.go_back()
            expect(page.locator("#filter-count")).to_be_empty()
        page.locator(".causes button").first.click()
        expect(page.locator("[name=cause]")).to_have_value("危险驾驶罪")
        settle(page)


def test_markup_stays_text(page):
    search(page, HOSTILE.text)
    open_hit(page, HOSTILE.title)
    expect(page.locator("#text-b")).to_contain_text("<script>document.title = 'taken'</script>")
    page.fill("#case [data-note]", "<img src=x>")
    tab(page, "matter")
    expect(page.locator("#chosen .name")).to_contain_text(HOSTILE.title)
    assert page.locator("body :is(script, img, i, u)").count() == 0
    assert page.title() == "Similar-case search"


def test_a_long_pair_gets_a_plan_that_can_be_read(monkeypatch):
    monkeypatch.setattr(side_by_side, "MAX_COLUMNS", 1)
    reranker, query = Reranker(), "被告向原告借款五万元，到期未归还。"
    found = reranker.compare(query, FIRST.text)
    heat = side_by_side.heat_map(found, reranker.plan(query, FIRST.text))
    assert (heat.is_partial, len(heat.columns)) == (True, 1)
    assert heat.cells[-1].kind


def test_every_view_passes_axe_and_fits_a_phone(page):
    def check(name):
        settle(page)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        for scheme, width in ("light", 1280), ("dark", 340):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            found = Axe().run(page).response["violations"]
            serious = [one for one in found if one["impact"] in ("serious", "critical")]
            assert not [(one["id"], one["nodes"][0]["html"]) for one in serious], (name, scheme)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name

    search(page, LOAN_FACTS + FIRST.text)
    tick(page, "first案").check()
    check("hits")
    open_hit(page, "first案")
    check("case")
    page.keyboard.press("End")
    expect(page.locator("#case .footnote").last).to_be_in_viewport()
    expect(page.locator("[data-action=back]")).to_be_in_viewport()
    tab(page, "matter")
    page.click("[data-action=add-issue]")
    page.keyboard.insert_text("利息")
    check("matter")
    tab(page, "collection")
    check("collection")
