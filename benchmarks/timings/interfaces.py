"""A search, its outcomes and a case's citations, through the SDK, HTTP, the web page and MCP."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from time import perf_counter

import anyio
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

from legalretrieve import CaseIndex
from timings.measuring import CLI, alone, post, row, seconds, serving
from timings.setting import ASK, Setting

QUERIES = 10  # the first only warms up
LISTED, EXPLAINED, OUTCOMES, CITING = "ranked list", "explained search", "outcomes", "citing cases"

Timings = Iterator[tuple[str, float]]
Asked = list[tuple[str, str]]  # a query, and the id of its best hit


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus, where = setting.corpus(language), setting.filled(language)
        (asked, timings), _ = alone(_sdk, where, corpus.queries[ASK][:QUERIES])
        sdk = _medians(timings)
        row(f"Outcomes, {corpus.name}, SDK", sdk[OUTCOMES], (EXPLAINED, sdk[EXPLAINED]), most=2)
        with serving("--index", where, "--device", "cpu") as address:
            others = {"HTTP": list(_http(address, asked)), "page": list(_page(address, asked))}
        others["MCP"] = anyio.run(_mcp, where, asked)
        for interface, timings in others.items():
            for work, taken in _medians(timings).items():
                row(f"{work.capitalize()}, {corpus.name}, {interface}", taken, ("SDK", sdk[work]))


def _medians(timings: list[tuple[str, float]]) -> dict[str, float]:
    by_work = defaultdict(list)
    for work, taken in timings:
        by_work[work].append(taken)
    return {work: median(times[1:]) for work, times in by_work.items()}


def _sdk(where: str, queries: list[str]) -> tuple[Asked, list[tuple[str, float]]]:
    asked, timings = [], []
    with CaseIndex.open(where, device="cpu") as index:
        for query in queries:
            timings.append((LISTED, seconds(index.search, query, explain=False)))
            timings.append((EXPLAINED, seconds(index.search, query)))
            timings.append((OUTCOMES, seconds(index.outcomes, query)))
            asked.append((query, index.search(query, explain=False).hits[0].id))
            timings.append((CITING, seconds(index.citing, asked[-1][1])))
    return asked, timings


def _http(address: str, asked: Asked) -> Timings:
    for query, id in asked:
        yield LISTED, seconds(post, address, "/v1/search", {"query": query, "explain": False})
        yield EXPLAINED, seconds(post, address, "/v1/search", {"query": query})
        yield OUTCOMES, seconds(post, address, "/v1/outcomes", {"query": query})
        yield CITING, seconds(post, address, "/v1/citing", {"id": id})


def _page(address: str, asked: Asked) -> Timings:
    """Time from the key press until the hits are in the page, and until their explanations are."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for query, _ in asked:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(f"http://{address}", wait_until="networkidle")
                page.fill("[name=query]", query)
                started = perf_counter()
                page.keyboard.press("Control+Enter")
                page.wait_for_function("() => !!document.querySelector('.hit')")
                yield LISTED, perf_counter() - started
                page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
                yield EXPLAINED, perf_counter() - started


async def _mcp(where: str, asked: Asked) -> list[tuple[str, float]]:
    timings = []
    server = StdioServerParameters(command=sys.executable, args=[*CLI, "mcp", "--index", where])
    async with Client(server) as client:
        for query, id in asked:
            for work, tool, arguments in [
                (EXPLAINED, "search", {"query": query, "k": 10}),
                (OUTCOMES, "outcomes", {"query": query}),
                (CITING, "citing_cases", {"id": id}),
            ]:
                started = perf_counter()
                answer = await client.call_tool(tool, arguments)
                timings.append((work, perf_counter() - started))
                assert not answer.is_error, tool
    return timings
