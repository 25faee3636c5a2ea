"""Records in a reader's words, English or Chinese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

from legalretrieve.presentation import figures
from legalretrieve.presentation.vocabulary import WORDS, Vocabulary
from legalretrieve_indexer import Cause, Citing, Coverage, Filters, Hit, Listing, Related, Results
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS
from legalretrieve_indexer.filters import CHOICES
from legalretrieve_reranker.details import Defendant, Details, label
from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Comparison, Quantities, Quotation, Sentence
from legalretrieve_reranker.text.detection import detect_language
from legalretrieve_reranker.text.normalise import fold

CUT = " [...]"
_PARTIES = re.compile(r" v\.? |^In re ")
_LAST_WORD = re.compile(r"[!-~À-ɏ’]{1,40}\Z")
IDENTIFIERS = ("guiding_number", "number", "citations", "court", "date", "publication")
DESCRIPTORS = ("level", "jurisdiction", "case_type", "document_type", "procedure", "cause", "statute")
OUTCOME = ("disposition", "outcome", "award", "defendants")


def language_of(query: str, results: Results) -> str:
    """Choose the language in which to address whoever asked."""
    try:
        return detect_language(fold(query))
    except TextError:  # a case number need have no word of any language
        return results.language


def excerpt(text: str, limit: int | None) -> str:
    """Cut a text between words and figures, since a part of one may read as another."""
    if limit is None or len(text) <= limit:
        return text
    kept = _LAST_WORD.sub("", text[: limit + 1])[:limit].rstrip()
    return (kept or text[:limit]) + CUT


def english_citation(case: Hit | Listing) -> str:
    """Give a case's citation if it names the parties, as one in English mostly does."""
    citation = case.citation if isinstance(case, Hit | Citing) else None
    return citation if citation and _PARTIES.search(citation) else ""


@dataclass(frozen=True)
class Wording(Vocabulary):
    """A vocabulary that also puts hits, details and filters into words."""

    def notice(self, notice: Notice) -> str:
        return notice.in_language(self.language)

    def verdict(self, hit: Hit) -> str:
        """Say how a hit was looked up and how similar it is, as far as either is known."""
        found = [] if hit.matched_by == "similarity" else [self(f"matched_by.{hit.matched_by}")]
        if hit.explanation and hit.is_judged:
            found.append(self(f"verdict.{hit.explanation.verdict}"))
        return self("separator").join(found)

    def cause(self, cause: Cause) -> str:
        return self("remark", cause.name, f"{cause.share:.0%}")

    def value(self, field: str, value: str) -> str:
        if field in CHOICES:
            return label(field, value, self.language)
        return self(f"value.{value}") if value in WORDS["value"] else value

    def attribution(self, sentence: Sentence) -> str:
        """Say who speaks in a sentence, and where. Every quotation is shown with this."""
        parts = [self(f"voice.{sentence.voice or 'none'}")]
        if isinstance(sentence, Quotation):
            places = {"paragraph": sentence.paragraph, "page": sentence.page}
            parts += [self(f"place.{kind}", number) for kind, number in places.items() if number]
        return self("comma").join(parts)

    def difference(self, found: Quantities) -> str:
        a, b = (self("separator").join(side) for side in (found.a, found.b))
        return self("comparison.differs", self(f"quantity.{found.kind}"), a, b)

    def basis(self, found: Comparison) -> list[tuple[str, str]]:
        return [
            (self(key), self.listed(names))
            for predicted, key in ((False, "comparison.basis"), (True, "comparison.predicted"))
            if (names := [basis.name for basis in found.shared_basis if basis.predicted == predicted])
        ]

    def detail(self, details: Details | None, field: str) -> str:
        """Word one field, or return nothing if it is unknown."""
        if details is None:
            return ""
        match field, getattr(details, {"cause": "causes", "statute": "statutes"}.get(field, field)):
            case _, None:
                return ""
            case "guiding_number", number:
                return self("details.guiding", number)
            case "defendants", people:
                return self.listed([self("remark", one.name, self._finding(one)) for one in people])
            case "award", total:
                return figures.figure(self, total, details.currency or "")
            case _, tuple(values):
                return self.listed(values)
            case _, value:
                return self.value(field, value)

    def _finding(self, defendant: Defendant) -> str:
        if not defendant.convicted:
            return self("details.acquitted")
        charges = self("comma").join(defendant.charges)
        verdict = self("details.convicted", charges) if charges else self.value("outcome", "convicted")
        return self("comma").join([verdict, *figures.sentence(self, defendant)])

    def measures(self, hit: Hit) -> list[tuple[str, str]]:
        """Give the hit's own value, words and speaker beside each quantity of the query that matters."""
        rows = []
        for found in hit.findings:
            if found.asked:
                own = figures.finding(self, found)
                for quoted in found.quotations:
                    own = self("remark", own, f"[{self.attribution(quoted)}] {quoted.text}")
                asked = figures.figure(self, found.asked.value, found.asked.unit)
                rows.append((self(f"field.{found.name}"), self("details.beside", asked, own)))
        return rows

    def facts(self, details: Details | None, names: Sequence[str]) -> list[tuple[str, str]]:
        return [(self(f"field.{name}"), value) for name in names if (value := self.detail(details, name))]

    def name(self, case: Hit | Listing) -> str:
        """Name a case by its title; or else by its English citation, its court and number, or its id."""
        return case.title or english_citation(case) or self.untitled(case.details, case.id)

    def untitled(self, details: Details | None, id: str) -> str:
        """Name a case by its court and number. With no number, give its cause too, and then its id."""
        number = self.detail(details, "number") or self.detail(details, "citations")
        known = self.detail(details, "court"), number or self.detail(details, "cause")
        name = self("comma").join(filter(None, known))
        return name if number else self("remark", name, id) if name else id

    def beside_name(self, case: Hit | Listing, names: Sequence[str] = IDENTIFIERS) -> list[str]:
        """List the identifiers that a case's name does not give."""
        name = fold(self.name(case))
        return [value for _, value in self.facts(case.details, names) if fold(value) not in name]

    def cited(self, case: Hit | Listing) -> str:
        """Name a case with enough to find it by."""
        name = self.name(case)
        if name == english_citation(case):
            return name
        known = self.beside_name(case, ("guiding_number", "number", "citations", "court", "date"))
        return self("remark", name, self("comma").join(known)) if known else name

    def passages(self, hit: Hit, brief: bool = False) -> list[tuple[str, Quotation]]:
        """Quote the decision by field name. If `brief`, the answer to the query replaces the holding."""
        holding = None if brief and hit.passage else hit.holding
        named = {"holding": holding, "ruling": hit.ruling, "upheld": hit.upheld}
        return [(name, quotation) for name, quotation in named.items() if quotation]

    def warnings(self, hit: Hit) -> list[str]:
        return [flag.message[self.language] for flag in hit.flags if not flag.is_note]

    def notes(self, hit: Hit) -> list[str]:
        return [flag.message[self.language] for flag in hit.flags if flag.is_note]

    def references(self, hit: Hit) -> list[tuple[str, str]]:
        """Say how to cite a hit, unless that is its name, and how often it is cited."""
        citation = None if hit.citation == self.name(hit) else hit.citation
        rows = {"citation": citation, "cited_by": hit.cited_by and f"{hit.cited_by:,}"}
        return [(self(f"field.{name}"), value) for name, value in rows.items() if value]

    def pin_cite(self, sentence: Sentence) -> str:
        """Give a quotation's citation, or nothing if its source numbers no paragraph or page."""
        if isinstance(sentence, Quotation) and (sentence.paragraph or sentence.page):
            return sentence.citation or ""
        return ""

    def treatment(self, case: Citing) -> str:
        return self(f"treatment.{case.treatment}") if case.treatment else ""

    def member(self, hit: Hit) -> str:
        """Name a member of a series with its flags, which folding must not hide."""
        return " ".join([self.cited(hit), *self.warnings(hit)])

    def effects(self, other: Related) -> list[str]:
        """Say whether the later of two instances set the earlier aside."""
        effect = [self(f"details.{other.relation}_{other.set_aside}")] if other.set_aside else []
        return [self("details.probably", one) for one in effect] if other.inferred else effect

    def relatives(self, hit: Hit) -> list[tuple[str, str]]:
        """List the other instances of the dispute, and the other copies of the judgment."""
        rows = [
            (self(f"field.{other.relation}"), self("comma").join([self.cited(other), *self.effects(other)]))
            for other in hit.related
        ]
        return rows + ([(self("field.duplicates"), self.listed(hit.duplicates))] if hit.duplicates else [])

    def series(self, hit: Hit) -> list[tuple[str, str]]:
        members = [self.member(member) for member in hit.series]
        return [(self("field.series"), self.listed(members))] if members else []

    def filters(self, filters: Filters) -> list[str]:
        return [line for _, line in self.named_filters(filters)]

    def named_filters(self, filters: Filters) -> list[tuple[str, str]]:
        """Word each filter, after its name."""
        lines = []
        for name in (field.name for field in fields(filters)):
            given = getattr(filters, name)
            if name == "metadata":
                rows = {key: list(map(str, values)) for key, values in given.items()}
            elif name in RANGE_FIELDS:
                rows = {self(f"field.{name}"): [figures.bounds(self, given)]} if given else {}
            else:
                values = [given] if isinstance(given, str) else given or ()
                shown = [self.value(name, value) if name in CHOICES else value for value in values]
                rows = {self(f"field.{name}"): shown} if shown else {}
            lines += [
                (name, self("labelled", key, self("separator").join(values))) for key, values in rows.items()
            ]
        return lines

    def extent(self, coverage: Coverage) -> str:
        dates = [self("coverage.dates", coverage.earliest, coverage.latest)] if coverage.earliest else []
        undated = [self("coverage.undated", count)] if (count := coverage.unknown["year"]) else []
        return self("comma").join([self("coverage.cases", coverage.cases), *dates, *undated])

    def breakdown(self, coverage: Coverage, names: Sequence[str]) -> list[str]:
        """Say, for each field, how many cases have each value and how many have none."""
        lines = []
        for name in names:
            counts = coverage.counts[name].items()
            known = self.listed([self("remark", self.value(name, value), f"{n:,}") for value, n in counts])
            missing = coverage.unknown[name]
            unknown = self("remark", self("unknown"), f"{missing:,}") if missing else ""
            if text := self("separator").join(filter(None, (known, unknown))):
                lines.append(self("labelled", self(f"field.{name}"), text))
        return lines
