"""From an empty index to a report, on real judgments, with slow and failing answers on the way."""

import json
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from legalretrieve import CaseIndex
from legalretrieve.service.tokens import Token

from ...indexer.conftest import admin, new_name  # noqa: F401
from ..conftest import LOANS, docx_text
from .conftest import downloaded, failing, held, search, serving, settle, submit, tab, tick

WRITER = Token("clerk", "a-token-that-may-write", frozenset({"search", "write"}))


def judgments(folder):
    """A story, the judgment that answers it, and others, of which the first is long."""
    with (folder / "queries.jsonl").open(encoding="utf-8") as lines:
        story = json.loads(next(lines))
    judged = map(str.split, (folder / "qrels.txt").read_text().splitlines())
    wanted = next(id for query, _, id, _ in judged if query == story["id"])
    with (folder / "corpus.jsonl").open(encoding="utf-8") as lines:
        cases = list(map(json.loads, lines))
    longest = max(cases[:100], key=lambda case: len(case["text"]))
    short = (case for case in cases if len(case["text"].encode()) < 9000 and case["id"] != wanted)
    others = [case["text"] for case in (longest, *islice(short, 14))]
    return story["text"], next(case["text"] for case in cases if case["id"] == wanted), others


@pytest.mark.parametrize(("language", "backend"), [("zh", "folder"), ("en", "cluster")])
def test_from_files_to_a_report(language, backend, request, public_data, tmp_path, visit):
    story, answer, others = judgments(public_data / "asks" / language)
    where, tokens = tmp_path / "cases.idx", []
    if backend == "cluster":
        where, tokens = (
            f"{request.getfixturevalue('cluster')}/{request.getfixturevalue('new_name')()}",
            [WRITER],
        )
    CaseIndex.open(where, create=True).close()

    def add(texts):
        tab(page, "collection")
        files = [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
        ]
        with held(page, "v1/add") as release:
            page.set_input_files("#new-files", files)
        expect(page.locator("#adding progress")).to_be_visible()
        release()
        expect(page.locator("#adding progress")).to_be_hidden()

    with serving(where, tokens=tokens) as url:
        page = visit(url)
        if tokens:
            page.fill("[name=token]", WRITER.secret)
            page.keyboard.press("Enter")
        expect(page.locator("#welcome")).to_contain_text("The collection is empty.")
        add({"answer.txt": answer, "notes.rtf": "x", **{f"{n}.txt": one for n, one in enumerate(others[1:])}})
        expect(page.locator("#adding-status")).to_contain_text("Files read: 16 of 16. Cases added: 15.")
        expect(page.locator("#adding-notes")).to_have_text(
            "notes.rtf: of an unsupported type; save it as DOCX"
        )
        expect(page.locator("#extent")).to_contain_text("Cases: 15")

        tab(page, "search")
        failing(page, "page/results", 429, times=1)
        search(page, story)
        first = page.locator(".hit").first
        expect(first.locator("h3")).to_have_text("1. answer")
        assert first.locator("blockquote .quoted").first.text_content().removesuffix(" [...]") in answer
        first.locator("> header .choose").check()
        page.click("[data-action=page]")
        expect(page.locator("#found")).to_contain_text("Cases 11 to")
        page.locator(".hit > header .choose").first.check()
        failing(page, "page/case", 503, times=1)
        page.locator(".hit h3 button").first.click()
        page.click("[data-action=retry]")
        page.click("[data-action=remove]")
        page.click("#confirm .danger")
        expect(page.locator("#extent")).to_contain_text("Cases: 14")
        expect(page.locator("#found")).to_be_visible()

        add({"long.txt": others[0]})
        tab(page, "search")
        settle(page)
        with held(page, "page/results") as release:
            submit(page, others[0][len(others[0]) // 2 :][:400])
        release()
        page.click(".hit h3 button:has-text('long')")
        expect(page.locator("#case .columns blockquote").first).to_be_in_viewport()
        expect(page.locator("#case .beside h3").last).to_be_in_viewport()
        page.locator("#text-a .jump").last.click()
        expect(page.locator("#text-b .chosen > .voice")).to_be_in_viewport()
        page.fill("#case [data-note]", "Read it whole")

        page.reload()
        tab(page, "matter")
        expect(page.locator("#chosen li")).to_have_count(3)
        page.check("#annexes")
        text = docx_text(Path(downloaded(page, "[data-format=docx]").path()).read_bytes())
        assert all(part in text for part in (story, "Read it whole", answer.strip().splitlines()[-1].strip()))


def test_a_matter_on_a_cluster_index_of_ones_own(admin, new_name, cluster, visit):  # noqa: F811
    name = new_name()
    admin.request("PUT", f"{name}-theirs", body={"aliases": {name: {}}})
    admin.bulk(name, [("index", case.id, {"title": case.title, "body": case.text}) for case in LOANS[:3]])
    admin.refresh(name)
    with serving(f"{cluster}/{name}", field="body") as url:
        page = visit(url)
        search(page)
        tick(page, "first案").check()
        tab(page, "matter")
        page.uncheck("[data-keep-search]")
        saved = downloaded(page, "[data-action=save-file]").path()
        page = visit(url)
        tab(page, "matter")
        page.set_input_files("#matter-file", saved)
        page.click("#chosen .name")
        expect(page.locator("#case-title")).to_contain_text("first案")
        tab(page, "matter")
        assert "被告归还借款五万元" in docx_text(
            Path(downloaded(page, "[data-format=docx]").path()).read_bytes()
        )
