"""The web page in real Chromium, against a real service."""

import os
import shutil
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from legalretrieve import CaseIndex, ExistingIndex
from legalretrieve.service.address import listen, url_of
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Threads

from ..conftest import LOAN_FACTS

PATIENCE_MS = 1000 * int(os.environ.get("LEGALRETRIEVE_TEST_PATIENCE", "60"))
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(where, field=None, **options):
    opened = ExistingIndex.open(where, field=field) if field else CaseIndex.open(where)
    with opened as index, listen("127.0.0.1", 0) as listener:
        app = create_app(Engine(index), Threads(2, 16), check_host=True, **options)
        server = uvicorn.Server(uvicorn.Config(app, ws="none", log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield url_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def url(loans):
    with serving(loans, read_only=True) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "the web page's tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a tab. It must raise nothing, break no policy, ask no other site and put no text in a URL."""
    context, faults = browser.new_context(locale="en"), []
    context.set_default_timeout(PATIENCE_MS)

    def opened(address, path=""):
        def requested(request):
            if not request.url.startswith((address, "blob:")) or request.url.partition("?")[2] not in queries:
                faults.append(request.url)

        page, queries = context.new_page(), ("", "lang=zh", "lang=en")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", requested)
        page.goto(address + path)
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture
def page(visit, url):
    page = visit(url)
    expect(page.locator("#extent")).to_contain_text("Cases: 6")
    return page


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def submit(page, text=LOAN_FACTS):
    page.fill("[name=query]", text)
    page.keyboard.press("Control+Enter")


def search(page, text=LOAN_FACTS):
    submit(page, text)
    settle(page)


def hit(page, title):
    return page.locator(".hit", has=page.locator("h3", has_text=title))


def tick(page, title):
    return hit(page, title).locator("> header .choose")


def open_hit(page, title):
    hit(page, title).locator("h3 button").click()
    expect(page.locator("#case-title")).to_contain_text(title)
    expect(page.locator("#case")).to_be_visible()


def tab(page, name):
    page.click(f"nav [data-tab={name}]")


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value


@contextmanager
def held(page, path):
    """The next request to the path, which the block makes, waits until the function given is called."""
    routes = []
    page.route(f"**/{path}", lambda route: routes.append(route), times=1)
    with page.expect_request(f"**/{path}"):
        yield lambda: (page.evaluate("0"), routes[0].continue_())


def failing(page, path, status, times):
    page.route(
        f"**/{path}", lambda route: route.fulfill(status=status, json={"error": "trouble"}), times=times
    )


def drop(page, files):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [[name, list(data)] for name, data in files.items()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
