"""The web page in real Chromium, against a real service."""

import shutil
import threading
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from legalretrieve import CaseIndex, Reranker
from legalretrieve.service.address import listen, url_of
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Threads

from .conftest import BASIC, FIRST, HOSTILE, LOAN_FACTS, docx_text

TOKEN = "a-token-for-these-tests"
PATIENCE_MS = 60_000
WITHOUT_MARKS = """pane => {
    const copy = pane.cloneNode(true);
    copy.querySelectorAll(".tag, .voice, .jump").forEach(mark => mark.remove());
    return copy.textContent;
}"""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def url(loans):
    with CaseIndex.open(loans) as index, listen("127.0.0.1", 0) as listener:
        app = create_app(Engine(index), Threads(1, 8), token=TOKEN, check_host=True)
        server = uvicorn.Server(uvicorn.Config(app, ws="none", log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield url_of(listener)
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "the web page's tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def stranger(browser, url):
    """A page with no token. It must raise nothing, break no policy and ask no other site."""
    page, faults = browser.new_page(locale="en"), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: url in request.url or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(stranger, url):
    stranger.add_init_script(f"sessionStorage.setItem('token', '{TOKEN}')")
    stranger.goto(url)
    expect(stranger.locator("#collection")).to_contain_text("Cases: 6")
    return stranger


def settle(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def search(page, text=LOAN_FACTS):
    page.fill("[name=query]", text)
    page.keyboard.press("Control+Enter")
    settle(page)


def hit(page, title):
    return page.locator(".hit", has=page.locator("h3", has_text=title))


def open_hit(page, title):
    hit(page, title).locator("h3 button").click()
    expect(page.locator("#case")).to_be_visible()


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator(f":focus:is({selector})").count():
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def test_it_asks_for_the_token_until_it_is_right(stranger, url):
    policy = stranger.goto(url).headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    for token, shown in ("wrong", "#token-wrong"), (TOKEN, "#collection:not(:empty)"):
        stranger.fill("[name=token]", token)
        stranger.keyboard.press("Enter")
        expect(stranger.locator(shown)).to_be_visible()
    assert TOKEN not in stranger.url


def test_from_a_dropped_file_to_a_report(page):
    transfer = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "案情.txt"));
            return transfer;
        }""",
        list(LOAN_FACTS.encode("utf-16")),
    )
    page.dispatch_event("[name=query]", "drop", {"dataTransfer": transfer})
    expect(page.locator("[name=query]")).to_have_value(LOAN_FACTS)
    page.fill("[name=own_court]", BASIC)
    page.click("#filters summary")
    page.select_option("[name=case_type]", "civil")
    page.fill("[name=metadata]", "shelf=7\nshelf = 8")
    page.click("#search .primary")
    expect(page.locator(".hit h3")).to_contain_text(["appeal案", "first案"])
    expect(page.locator(".group").last).to_have_text("Withdrawn, set aside or overruled")
    expect(hit(page, "first案").locator(".flag")).to_contain_text("Set aside by")
    expect(page.locator("#results .footnote")).to_contain_text("No flag does not mean good law")

    page.click("[data-format=docx]")
    expect(page.locator("#error")).to_have_text("Tick at least one case first.")
    hit(page, "appeal案").get_by_role("checkbox").check()
    page.click("#report-options summary")
    page.fill("[name=searcher]", "王书记员")
    page.fill("[name=query]", "words typed since, and never searched with")
    page.click("#language")
    expect(page.locator(".group").last).to_have_text("已不再参照或已被撤销")
    settle(page)
    with page.expect_download() as download:
        page.click("[data-format=docx]")
    assert download.value.suggested_filename == "类案检索报告.docx"
    text = docx_text(Path(download.value.path()).read_bytes())
    assert all(part in text for part in ("王书记员", LOAN_FACTS, "shelf：7；8", "列入 1 件", "1. appeal案"))


def test_side_by_side_by_keyboard_alone(page):
    query = FIRST.text.replace("五万", "三万")
    page.keyboard.insert_text(query)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#found")).to_be_focused()
    tab_to(page, ".hit input")
    page.keyboard.press("Space")
    expect(hit(page, "first案").get_by_role("checkbox")).to_be_checked()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#case-title")).to_have_text(FIRST.title)

    # Both texts have a character that is two units in JavaScript.
    reranker = Reranker()
    found, plan = reranker.compare(query, FIRST.text), reranker.plan(query, FIRST.text)
    for pane, text, sentences in ("#text-a", query, found.a), ("#text-b", FIRST.text, found.b):
        key = [sentence for sentence in sentences if sentence.rationale]
        assert page.locator(pane).evaluate(WITHOUT_MARKS) == text
        assert page.locator(f"{pane} .key .quoted").all_text_contents() == [one.text for one in key]
        assert page.locator(f"{pane} .key .voice").count() == len(key)
        kinds = page.locator(f"{pane} .key").evaluate_all("keys => keys.map(key => key.classList[1])")
        assert kinds == [one.rationale for one in key]
    pairs = len(found.alignments + found.conflicts)
    assert (
        page.locator("#threads path").count()
        == page.locator(".cell:is(.aligned, .undecided, .conflict)").count()
        == pairs
    )
    row = plan.mass[0]
    peak = f"A1 → B{row.index(max(row)) + 1}: {100 * max(row) / sum(row):.0f}%"
    assert peak in page.locator(".cell title").all_text_contents()
    expect(page.locator("#case")).to_contain_text("citing案")

    tab_to(page, "#text-a .jump")
    page.keyboard.press("Enter")
    expect(page.locator("#text-b .chosen .jump:focus")).to_be_visible()
    page.keyboard.press("Escape")
    expect(hit(page, "first案").locator("h3 button")).to_be_focused()


def test_series_look_up_and_cases_like_one(page):
    search(page)
    page.click(".series summary")
    page.click(".series button")
    expect(page.locator("#case-title")).to_contain_text("fees")
    page.keyboard.press("Escape")
    search(page, FIRST.metadata["number"])
    open_hit(page, "first案")
    assert page.locator("#text-b").text_content() == FIRST.text
    page.keyboard.press("Escape")
    hit(page, "first案").get_by_text("Cases like this").click()
    expect(page.locator("#found")).to_have_text(f"Cases like {FIRST.title}")
    expect(hit(page, "first案")).to_have_count(0)


def test_markup_stays_text(page):
    search(page, HOSTILE.text)
    open_hit(page, HOSTILE.title)
    expect(page.locator("#text-b")).to_contain_text("<script>document.title = 'taken'</script>")
    assert page.locator("body :is(script, img, i, u)").count() == 0
    assert page.title() == "Similar-case search"


def test_loading_empty_and_error_states(page):
    error = page.locator("#error")
    search(page, " ")
    expect(error).to_have_text("Enter the facts first, or set a filter.")
    page.set_input_files("#file", {"name": "broken.docx", "mimeType": "text/plain", "buffer": b"PK\x03\x04"})
    expect(error).to_contain_text("broken.docx")

    held = []
    page.route("**/page/results", lambda route: held.append(route), times=1)
    page.fill("[name=query]", LOAN_FACTS)
    with page.expect_request("**/page/results"):
        page.click("#search .primary")
    expect(page.locator("#status")).to_have_text("Searching…")
    held[0].continue_()
    expect(hit(page, "first案")).to_be_visible()
    expect(page.locator("#status")).to_be_empty()

    search(page, "Договор аренды")
    expect(error).to_contain_text("only Chinese and English")
    expect(page.locator(".hit")).to_have_count(0)
    page.click("#filters summary")
    page.fill("[name=date_to]", "1990")
    search(page)
    expect(page.locator("#found")).to_have_text("No case was found")
    expect(page.locator(".notice").first).to_contain_text("passes the filters")
    page.context.set_offline(True)
    search(page)
    expect(error).to_contain_text("The service did not answer")


def test_nothing_overflows_a_narrow_screen(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.click("#filters summary")
    search(page)
    expect(page.locator("#found")).to_be_in_viewport()
    open_hit(page, "first案")
    for selector in "html", "#search", "#case":
        assert page.locator(selector).evaluate("box => box.scrollWidth <= box.clientWidth"), selector
    a, b = (page.locator(pane).bounding_box() for pane in ("#text-a", "#text-b"))
    assert a["y"] + a["height"] <= b["y"]


def test_a_likely_cause_becomes_the_filter(page):
    search(page)
    button = page.locator(".causes button").first
    cause = button.get_attribute("data-cause")
    with page.expect_request("**/page/results") as sent:
        button.click()
    settle(page)
    assert sent.value.post_data_json["filters"] == {"cause": cause}
    expect(page.locator("[name=cause]")).to_have_value(cause)
    assert page.locator(".hit").count() == page.locator(".hit", has_text=cause).count() > 0


def test_a_title_finds_its_case_and_opens_it_uncompared(page):
    search(page, FIRST.title)
    expect(page.locator(".hit .verdict").first).to_have_text("Found by its title or a party")
    page.locator(".hit h3 button").first.click()
    expect(page.locator("#case-title")).to_have_text(FIRST.title)
    expect(page.locator("#case .verdict")).to_have_count(0)


def test_outcomes_are_counted_on_request_and_filters_alone_list_cases(page):
    search(page)
    page.click("[data-action=outcomes]")
    expect(page.locator("#outcomes")).to_contain_text("No summary is given")
    page.click("#filters summary")
    page.select_option("[name=outcome]", "denied")
    search(page, "")
    expect(page.locator(".hit h3")).to_have_text(["1. appeal案（虚构）"])
    expect(page.locator("#outcomes")).to_be_empty()
    open_hit(page, "appeal")
