"""Results as the plain text that an assistant reads.

Every line starts with words of ours, and a case's words follow `>`, so that no text can pose as an answer.
"""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from legalretrieve.assistant.budget import Lines, fitted, shortened
from legalretrieve.cli.output import printable
from legalretrieve.presentation import summary
from legalretrieve.presentation.wording import OUTCOME, Wording
from legalretrieve_indexer import (
    CitationCheck,
    Citing,
    Coverage,
    FullText,
    Hit,
    Occurrence,
    Outcomes,
    QuotationCheck,
    Results,
)
from legalretrieve_indexer.authority.standing import standing_notice
from legalretrieve_indexer.verification.tokens import as_printed
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Comparison, Quotation
from legalretrieve_reranker.text.location import Location

WORDS = Wording("en", names=5)
# In tokens.
LINE, QUOTATION, PASSAGE, CONTEXT = 150, 250, 600, 1500
BLOCK_CHARACTERS = 1000
PAIRS, WARNINGS, PLACES, SENTENCES, DIFFERENCES = 2, 10, 3, 40, 10
COUNTED = ("language", "jurisdiction", "level", "case_type", "procedure", "court", "cause", "year")
RELATIONS = {True: "Agrees with that", None: "On that point, either way", False: "POSSIBLY OPPOSITE to that"}
STATUSES = {
    "found": "FOUND",
    "found_in_part": "FOUND ONLY IN PART",
    "differs": "DIFFERS",
    "not_in_collection": "NOT IN THIS COLLECTION",
    "unread": "NOT CHECKED",
}
SHORTENED = "[...] marks a cut of ours: read_case, with the `start` given, has the whole text."
SPEAKERS = "Speakers are identified automatically, and can be wrong."


def search(results: Results) -> str:
    head = _notices(results.notices)
    if results.causes:
        head.append(
            _line("Likely cause or charge, for the filter `cause`", *map(WORDS.cause, results.causes))
        )
    authority = {at: group.label["en"] for group in results.groups for at in group.hits}
    items = (
        _hit(hit, f"Hit {results.offset + at + 1}", authority.get(at, ""))
        for at, hit in enumerate(results.hits)
    )

    def ending(shown: int) -> Lines:
        following = results.offset + shown if shown < len(results.hits) else results.next_offset
        caveats = [SHORTENED, SPEAKERS, WORDS("caveat"), _standing()] if results.hits else []
        return [_more("search", "offset", following, "No further page."), *caveats]

    return fitted(head, items, ending)


def case(found: FullText, start: int) -> str:
    hit, length = found.hit, len(found.hit.case.text)
    if start >= length:
        raise Error(f"start is past the end of the case, which has {length:,} characters")
    spans = [(WORDS(f"field.{name}"), quoted.start) for name, quoted in WORDS.passages(hit)]
    head = [
        *_heading(hit),
        _line("Characters", f"{length}", *(f"{name} at start={at}" for name, at in spans)),
    ]
    blocks = list(_blocks(found, start))

    def ending(shown: int) -> Lines:
        following = blocks[shown].start if shown < len(blocks) else None
        return [_more("read_case", "start", following, "End of the case."), SPEAKERS, _standing()]

    return fitted(head, ([_quoted(block, limit=None)] for block in blocks), ending)


def outcomes(found: Outcomes, offset: int) -> str:
    head = [*_notices(found.notices), summary.basis(found, WORDS)]
    for chart in summary.charts(found, WORDS):
        head.append(_line(chart.title, *(f"{bar.label}: {bar.amount}" for bar in chart.bars), chart.note))
    for heading, best in summary.best(found, WORDS):
        head.append(f"{heading}: {_id(best.id) if best else WORDS('outcomes.none')}")
    cases = found.cases[offset:]

    def ending(shown: int) -> Lines:
        following = offset + shown if shown < len(cases) else None
        return [_more("outcomes", "offset", following, "No further case."), found.caveat["en"], _standing()]

    return fitted(head, (_outcome(hit, rank) for rank, hit in enumerate(cases, offset + 1)), ending)


def citing(cited: Hit, cases: list[Citing], offset: int) -> str:
    """List `cases`: those from `offset` on, and more than an answer can hold unless they are the last."""
    if cited.cited_by is None:
        count = "It has no known citation by which another case could cite it."
    else:
        count = f"Cases in this collection that cite it: {cited.cited_by}. Cases outside it may cite it too."

    def ending(shown: int) -> Lines:
        following = offset + shown if shown < len(cases) else None
        caveats = [WORDS("treatment.caveat")] * any(one.treatment for one in cases)
        return [_more("citing_cases", "offset", following, "No further case."), *caveats, _standing()]

    items = (
        [
            f"Citing case {rank}: {_id(one.id)}",
            _line("Cite as", one.citation or WORDS.cited(one)),
            *_rows([("Treatment", WORDS.treatment(one))]),
            *([_quoted(one.sentence)] if one.sentence else []),
        ]
        for rank, one in enumerate(cases, offset + 1)
    )
    return fitted([*_heading(cited), count], items, ending)


def citation(check: CitationCheck) -> str:
    head = [f"Result: {STATUSES[check.status]}", *_notices(check.notices)]
    ending = ["A pin cite is not checked: use check_quotation.", _standing()] if check.hits else []
    return fitted(head, (_heading(hit, "Stored case") for hit in check.hits), lambda _: ending)


def quotation(check: QuotationCheck) -> str:
    head = [
        f"Result: {'FOUND' if check.found else 'NOT FOUND'}",
        *_notices(check.notices),
        *_heading(check.hit),
    ]
    places = check.occurrences
    items = [_occurrence(one, number) for number, one in enumerate(places[:PLACES], 1)]
    if check.nearest:
        wrong = [
            _line("Difference", f"the quotation has “{one.quoted}” where the case has “{one.actual}”")
            for one in check.differences[:DIFFERENCES]
        ]
        items.append(["Nearest text:", *_context(check.nearest), *_pin(check.nearest[0]), *wrong])

    def ending(shown: int) -> Lines:
        rest = [f"start={one.words.start}" for one in places[shown:]]
        return [
            *_rows([("Further places, for read_case", WORDS.listed(rest))]),
            SHORTENED,
            SPEAKERS,
            _standing(),
        ]

    return fitted(head, items, ending)


def collection(coverage: Coverage) -> str:
    lines = [WORDS.extent(coverage), *Wording("en", names=20).breakdown(coverage, COUNTED)]
    return fitted([], [list(map(printable, lines))], lambda _: [])


def _hit(hit: Hit, label: str, authority: str) -> Lines:
    lines = _heading(hit, label)
    score = [WORDS("terminal.score", hit.score)] if hit.explanation else []
    lines += _rows([("Match", "; ".join([WORDS.verdict(hit), *score])), ("Authority", authority)])
    lines += _rows([*WORDS.facts(hit.details, ("cause", *OUTCOME)), *WORDS.measures(hit)])
    if hit.passage:
        lines.append(_quoted(hit.passage, WORDS("field.passage"), PASSAGE))
    if hit.explanation:
        lines += _pairs(hit.explanation)
    return lines + [_quoted(one, WORDS(f"field.{name}")) for name, one in WORDS.passages(hit, brief=True)]


def _pairs(found: Comparison) -> Iterator[str]:
    pairs = [*found.conflicts[:PAIRS], *found.alignments[:PAIRS]]
    for at in dict.fromkeys(pair.a for pair in pairs):
        yield _line("In the query", found.a[at].text)
        for pair in (pair for pair in pairs if pair.a == at):
            yield _quoted(found.b[pair.b], RELATIONS[pair.agrees])
            yield from (_line("Note", WORDS.difference(one)) for one in pair.quantities)


def _heading(hit: Hit, label: str = "Case") -> Lines:
    """Return the lines for every mention of a case: its name, and any doubt that it still stands."""
    lines = [f"{label}: {_id(hit.id)}"]
    # A Chinese citation has no name, and many judgments have their title only in their first line.
    if hit.title or not (hit.citation and hit.citation.isascii()):
        lines.append(_line("Title", hit.title) if hit.title else _line("Begins", hit.case.text[:100]))
    lines += _rows([*WORDS.references(hit), *WORDS.facts(hit.details, ("court", "date", "publication"))])
    warnings = WORDS.warnings(hit)
    lines += [_line("WARNING", warning, limit=QUOTATION) for warning in warnings[:WARNINGS]]
    lines += [f"WARNING: {len(warnings) - WARNINGS} more such warnings."] * (len(warnings) > WARNINGS)
    lines += [_line("Note", note) for note in WORDS.notes(hit)[:WARNINGS]]
    others = [f"{_id(one.id)} ({one.relation})" for one in hit.related]
    members = sorted(hit.series, key=lambda member: not WORDS.warnings(member))
    series = [" WARNING: ".join([_id(member.id), *WORDS.warnings(member)[:1]]) for member in members]
    folded = ("Other instances of the dispute", others), (WORDS("field.series"), series)
    return lines + [_line(name, WORDS.listed(ids), limit=PASSAGE) for name, ids in folded if ids]


def _outcome(hit: Hit, rank: int) -> Lines:
    lines = [f"Case {rank}: {_id(hit.id)}", *_rows([("Cite as", hit.citation or hit.title)])]
    lines += [_line("WARNING", warning, limit=QUOTATION) for warning in WORDS.warnings(hit)[:WARNINGS]]
    figures = [
        heading + "".join(f" (start={one.start})" for one in quotations[:1])
        for heading, quotations in summary.evidence(hit, WORDS)
    ]
    return [*lines, _line("Read from it", WORDS.listed(figures) or "nothing", limit=QUOTATION)]


def _occurrence(found: Occurrence, number: int) -> Lines:
    omitted = [_quoted(one, "Left out at an ellipsis") for one in found.omitted[:DIFFERENCES]]
    return [
        f"Place {number}, in its whole sentences:",
        *_context(found.sentences),
        *omitted,
        *_pin(found.words),
    ]


def _context(sentences: Sequence[Quotation]) -> Lines:
    rest = [f"More sentences follow from start={one.start}." for one in sentences[SENTENCES:][:1]]
    return [*(_quoted(sentence, limit=CONTEXT) for sentence in sentences[:SENTENCES]), *rest]


def _pin(quoted: Quotation) -> Lines:
    if quoted.citation is None:
        return ["Pin cite: none, as the case has no known number or citation."]
    is_pinned = quoted.citation != quoted.source.cite(Location())
    return [_line("Pin cite" if is_pinned else "No pin cite is known. Cite as", quoted.citation)]


def _blocks(found: FullText, start: int) -> Iterator[Quotation]:
    """Yield all the text from `start` on, cut where the speaker, the paragraph or the page changes."""
    source = found.sentences[0].source
    firsts = [next(same) for _, same in groupby(found.sentences, key=WORDS.attribution)]
    edges = [0, *(first.start for first in firsts[1:]), len(source.text)]
    for first, low, high in zip(firsts, edges, edges[1:], strict=False):
        low = max(low, start)
        while low < high:
            end = _cut(found, low, high)
            yield Quotation.of(source, (low, end), first.voice)
            low = end


def _cut(found: FullText, low: int, high: int) -> int:
    """Return the end of a block. One that is too long ends before a sentence, if one starts within reach."""
    if high <= (reach := low + BLOCK_CHARACTERS):
        return high
    last = found.sentences[max(bisect_right(found.sentences, reach, key=lambda one: one.start) - 1, 0)]
    return last.start if low < last.start <= reach else reach


def _quoted(quoted: Quotation, label: str = "", limit: int | None = QUOTATION) -> str:
    text = printable(as_printed(quoted.text))
    place = f"[{printable(WORDS.attribution(quoted))}, start={quoted.start}]"
    return f"{label} {place} > {shortened(text, limit) if limit else text}".lstrip()


def _line(label: str, *values: str, limit: int = LINE) -> str:
    return f"{label}: {'; '.join(shortened(printable(value), limit) for value in values if value)}"


def _rows(rows: Iterable[tuple[str, str]]) -> Lines:
    return [_line(label, value) for label, value in rows if value]


def _notices(notices: Sequence[str]) -> Lines:
    return [f"NOTICE: {printable(notice)}" for notice in notices]


def _id(id: str) -> str:
    """Write an id in JSON, so that any id can be sent back exactly."""
    return f"id={json.dumps(id, ensure_ascii=not id.isprintable())}"


def _more(tool: str, argument: str, value: int | None, otherwise: str) -> str:
    return otherwise if value is None else f"MORE: call {tool} again, the same but for {argument}={value}."


def _standing() -> str:
    return standing_notice()["en"]
