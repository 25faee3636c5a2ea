"""The parts of a report, which are those that the Supreme People's Court's 2020 guidance asks for."""

from collections.abc import Iterator

from legalretrieve.presentation.wording import excerpt
from legalretrieve.report.blocks import Block, Line, lines
from legalretrieve.report.cases import PAIRS, Cases, own_words
from legalretrieve.report.outcomes import outcome_blocks
from legalretrieve.report.record import Record
from legalretrieve.report.searches import search_blocks
from legalretrieve.report.wording import ReportWording

FACTS_CHARACTERS = {"zh": 3000, "en": 9000}


def blocks_of(report: Record, words: ReportWording) -> Iterator[Block]:
    cases, matter = Cases(report, words), report.matter
    yield Line(words("report.title"), "title")
    yield from lines([matter.name], "subtitle")
    sections = {
        "pending": _pending(report, words),
        "search": search_blocks(report, words),
        "overview": _overview(report, words, cases),
        "cases": cases.each() if cases.entries else None,
        "outcomes": report.statistics and outcome_blocks(report.statistics, words, report.notices),
        "conclusion": _conclusion(report, words),
    }
    numerals = iter(words("report.numerals").split("|"))
    for name, blocks in sections.items():
        if blocks:
            yield Line(next(numerals) + words(f"report.{name}"), "h1")
            yield from blocks
    if report.annexes:
        yield from cases.annexes()


def _pending(report: Record, words: ReportWording) -> Iterator[Block]:
    matter = report.matter
    if court := report.results.court:
        yield from (Line(words("report.own_court"), "h3"), Line(court.name, "body"))
    yield Line(words("report.facts"), "h3")
    yield from own_words(excerpt(matter.facts.strip(), words.limit(FACTS_CHARACTERS[words.language])))
    yield Line(words("report.issues"), "h3")
    issues = [
        words("report.numbered_issue", at, one) for at, one in enumerate(matter.issues, 1) if one.strip()
    ]
    if not issues:
        sentences = next((hit.explanation.a for hit in report.results.hits if hit.explanation), [])
        if disputed := [one for one in sentences if one.rationale == "dispute"][: words.limit(PAIRS)]:
            yield Line(words("report.found_issues"), "note")
            yield from words.own_quotations(disputed)
    yield from own_words("\n".join(issues))


def _overview(report: Record, words: ReportWording, cases: Cases) -> Iterator[Block]:
    searches = report.matter.searches
    seen = len({id for search in searches for id in search.hits})
    if not cases.entries:
        yield Line(words("report.none_chosen", seen) if seen else words("report.no_cases"), "body")
        return
    said = [words("report.searched", len(searches), seen)] if searches else []
    said.append(
        words("report.by_guidance" if _is_chinese(report) else "report.by_authority", len(cases.entries))
    )
    yield Line(words("space").join(said), "body")
    yield cases.table()


def _conclusion(report: Record, words: ReportWording) -> Iterator[Block]:
    if _is_chinese(report):
        yield Line(words("report.article_9"), "body")
    yield from own_words(report.matter.conclusion)
    if report.annexes and report.results.hits:
        yield Line(words("report.annexed", len(report.results.hits)), "body")
    yield Line(words("report.signature", report.matter.searcher), "signature")
    yield Line(words.day(report.time), "signature")
    yield Line(words("report.notes"), "h3")
    notes = words("report.quotations"), report.results.standing_notice[words.language], words("caveat")
    yield from lines([*notes, words("report.model", report.model)], "note")


def _is_chinese(report: Record) -> bool:
    """Tell whether the guidance applies, which depends on the cases, whatever the report's language."""
    return any(hit.details and hit.details.jurisdiction == "China" for hit in report.results.hits)
