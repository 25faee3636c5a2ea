"""Nothing takes her work away: not the browser's buttons, a failure or a late answer."""

import re
from pathlib import Path

from playwright.sync_api import expect

from legalretrieve.matter import Matter

from ..conftest import BASIC, LOAN_FACTS, docx_text
from .conftest import (
    downloaded,
    drop,
    failing,
    held,
    hit,
    open_hit,
    search,
    serving,
    settle,
    submit,
    tab,
    tick,
)

FEES = "业主以电梯故障为由拒绝交纳物业费。"
TOKEN = "a-token-for-these-tests"


def test_reload_back_and_forward_keep_everything(page):
    search(page)
    tick(page, "first案").check()
    search(page, FEES)
    page.fill("[name=query]", "typed since")
    page.go_back()
    expect(page.locator("[name=query]")).to_have_value(LOAN_FACTS)
    expect(page.locator(".asked")).to_contain_text(LOAN_FACTS)
    page.go_forward()
    page.reload()
    expect(page.locator(".asked")).to_contain_text(FEES)
    expect(page.locator("[name=query]")).to_have_value("typed since")
    open_hit(page, "first案")
    page.fill("#case [data-note]", "已被撤销")
    page.reload()
    expect(page.locator("#case [data-note]")).to_have_value("已被撤销")
    page.go_back()
    tick(page, "first案").uncheck()
    tick(page, "first案").check()
    tab(page, "matter")
    expect(page.locator("[data-matter=facts]")).to_have_value(LOAN_FACTS)
    expect(page.locator("#chosen [data-note]")).to_have_value("已被撤销")
    expect(page.locator("#searches .name")).to_have_text([LOAN_FACTS, FEES])
    assert page.evaluate("localStorage.length + document.cookie.length") == 0

    page.click("[data-action=new-matter]")
    page.click("#confirm .danger")
    expect(page.locator("#welcome")).to_be_visible()
    page.go_back()
    expect(page.locator("[name=query]")).to_have_value("")
    assert "借款" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_matter_goes_to_a_file_the_browser_and_the_report(page, visit, url):
    page.fill("[name=own_court]", BASIC)
    page.click("#filters > summary")
    page.click("#phrases summary")
    page.fill("[name=metadata]", "shelf=7\nshelf = 8")
    search(page, FEES)
    search(page)
    tab(page, "matter")
    page.click("[data-format=docx]")
    expect(page.locator("#error")).to_have_text("Tick at least one case first.")
    page.go_back()
    tick(page, "appeal案").check()
    tab(page, "matter")
    page.fill("[data-matter=name]", "甲诉乙")
    page.fill("[data-matter=facts]", LOAN_FACTS)
    for issue in "管辖", "是否已还款":
        page.click("[data-action=add-issue]")
        page.keyboard.insert_text(issue)
    page.select_option("[data-case-issue]", label="是否已还款")
    page.locator("[data-action=remove-issue]").first.click()
    page.locator("[data-keep-search]").first.uncheck()
    page.fill("#chosen [data-note]", "可以参考")
    page.fill("[data-matter=conclusion]", "建议起诉")

    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    file = downloaded(page, "[data-action=save-file]")
    expect(page.locator("#saved")).to_have_text("Everything is saved.")
    matter = Matter.load(file.path())
    assert (matter.issues, matter.court, len(matter.searches)) == (["是否已还款"], BASIC, 1)
    assert [(one.id, one.note, one.issue, one.search) for one in matter.cases] == [
        ("appeal", "可以参考", 0, 0)
    ]
    page.click("[data-action=save-here]")

    later = visit(url, "?lang=zh")
    tab(later, "matter")
    expect(later.locator("#chosen li")).to_have_count(0)
    drop(later, {"坏.json": b'{"legalretrieve_matter": 1, "cases": 3}'})
    expect(later.locator("#error")).to_contain_text("不是已保存的案件文件")
    later.set_input_files("#matter-file", file.path())
    expect(later.locator("#chosen [data-note]")).to_have_value("可以参考")
    later.click("#searches .name")
    expect(later.locator("[name=metadata]")).to_have_value("shelf=7\nshelf=8")
    expect(tick(later, "appeal案")).to_be_checked()
    tab(later, "matter")
    later.click("#kept .name")
    later.click("#confirm .danger")
    expect(later.locator("#saved")).to_have_text("已全部保存。")
    report = downloaded(later, "[data-format=docx]")
    assert report.suggested_filename == "甲诉乙 - 类案检索报告.docx"
    text = docx_text(Path(report.path()).read_bytes())
    assert all(part in text for part in (LOAN_FACTS, "appeal案", "可以参考", "建议起诉"))


def test_failures_are_told_in_her_language_and_take_nothing_away(page):
    def fails_with(message):
        expect(page.locator("#error")).to_contain_text(message)
        assert not re.search("[a-z]+ [a-z]+", page.inner_text("#error"))
        expect(tick(page, "first案")).to_be_checked()

    search(page)
    tick(page, "first案").check()
    page.click("#filters > summary")
    page.fill("[name=date_to]", "2021-13-45")
    search(page)
    expect(page.locator("#error")).to_contain_text("“Decided until” is not a clear date")
    expect(page.locator("[name=date_to]")).to_be_focused()
    page.click("#language")
    expect(page.locator("#found")).to_contain_text("第 1 至")
    search(page)
    fails_with("“裁判日期至”不是明确的日期")
    page.click("[data-action=clear]")
    search(page, "Договор аренды")
    fails_with("只支持中文和英文")
    failing(page, "page/results", 429, times=3)
    search(page, FEES)
    fails_with("服务繁忙")
    failing(page, "page/results", 503, times=1)
    page.click("[data-action=retry]")
    fails_with("出现故障")
    page.context.set_offline(True)
    search(page, FEES)
    fails_with("服务没有响应")
    page.context.set_offline(False)
    page.clock.install()
    with held(page, "page/results"):
        submit(page, FEES)
    page.clock.fast_forward(61_000)
    fails_with("长时间没有响应")
    page.click("[data-action=retry]")
    expect(page.locator(".asked")).to_contain_text(FEES)


def test_a_late_answer_replaces_nothing(page):
    def answer(route):
        if route.request.post_data_json["explain"]:
            route.fulfill(status=503, json={"error": "trouble"})
        else:
            route.continue_()

    page.route("**/page/results", answer, times=2)
    search(page)
    tick(page, "first案").check()
    page.click("#unexplained button")
    expect(hit(page, "first案").locator(".verdict")).to_contain_text("similar")

    with held(page, "page/case") as release:
        hit(page, "first案").locator("h3 button").click()
    open_hit(page, "appeal案")
    release()
    settle(page)
    expect(page.locator("#case-title")).to_contain_text("appeal案")
    page.go_back()
    with held(page, "page/case") as release:
        hit(page, "first案").locator("h3 button").click()
    page.keyboard.press("Escape")
    release()
    settle(page)
    expect(page.locator("#case")).to_be_hidden()

    with held(page, "page/results") as release:
        submit(page, FEES)
    expect(page.locator("#status")).to_have_text("Searching…")
    page.click("#language")
    expect(page.locator(".asked")).to_have_text(f"检索内容：{FEES}")
    release()
    with held(page, "page/results") as release:
        submit(page)
    page.keyboard.insert_text("还有")
    release()
    expect(page.locator(".asked")).to_have_text(f"检索内容：{LOAN_FACTS}")
    expect(page.locator("[name=query]:focus")).to_have_value(f"{LOAN_FACTS}还有")


def test_dropped_files_add_to_the_facts_and_can_be_taken_out(visit, url):
    page = visit(url, "?lang=zh")
    page.fill("[name=query]", "已输入")
    drop(
        page, {"一.txt": LOAN_FACTS.encode("utf-16"), "坏.docx": b"PK\x03\x04", "二.txt": FEES.encode("gbk")}
    )
    expect(page.locator("[name=query]")).to_have_value(f"已输入\n\n{LOAN_FACTS}\n\n{FEES}")
    expect(page.locator("#file-notices .flag")).to_contain_text("坏.docx：文件已损坏")
    page.click("#undo-read")
    expect(page.locator("[name=query]")).to_have_value("已输入")
    tab(page, "collection")
    expect(page.locator("#collection")).to_contain_text("需要有写入权限的令牌")


def test_it_asks_for_the_token_until_it_is_right(visit, loans):
    with serving(loans, token=TOKEN) as url:
        page = visit(url, "?lang=zh")
        policy = page.request.get(url).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        expect(page.locator("#token")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#error")).to_have_text("本服务需要访问令牌。")
        submit(page)
        for token, shown in ("wrong", "#token-wrong"), (TOKEN, "#extent:not(:empty)"):
            page.fill("[name=token]", token)
            page.keyboard.press("Enter")
            expect(page.locator(shown)).to_be_visible()
        expect(hit(page, "first案")).to_be_visible()
        settle(page)
