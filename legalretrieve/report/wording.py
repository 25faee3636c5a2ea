"""A report's words. It leaves the office, so it names no folder and no id, which may be made from a path."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from legalretrieve.presentation.vocabulary import LANGUAGES, WORDS
from legalretrieve.presentation.wording import CUT, Wording, excerpt
from legalretrieve.report.blocks import Cell, Line, lines
from legalretrieve_indexer import Filters, Hit, Listing
from legalretrieve_indexer.authority.citation import without_folder
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.records import Sentence
from legalretrieve_reranker.text.language import Span

NAMES, PASSAGE_CHARACTERS = 8, 2000
# A line break that only wraps an English sentence, as in a printed opinion.
_WRAP = r"(?<=[^\n]{40}[a-zA-Z,])[ \t]*\r?\n\s*|\r?\n\s*(?=[a-z])"
PARAGRAPH = re.compile(rf"\S(?:{_WRAP}|[^\r\n])*")
_FOLDER_MARK = re.compile(r"@[0-9a-f]{8,}$")


@dataclass(frozen=True)
class ReportWording(Wording):
    """The words of one report. It shortens nothing if `whole`, and collects by id the spans `quoted`."""

    whole: bool = False
    quoted: defaultdict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))

    def __call__(self, key: str, *values: object) -> str:
        if filed := WORDS["filed"].get(key):
            return str(filed[LANGUAGES.index(self.language)]).format(*values)
        return super().__call__(key, *values)

    def limit(self, usual: int) -> int | None:
        return None if self.whole else usual

    def day(self, time: date) -> str:
        if self.language == "zh":
            return f"{time.year}年{time.month}月{time.day}日"
        return f"{time.day} {time:%B} {time.year}"

    def authority(self, heading: str) -> str:
        """Reword a heading for the report's reader, who is not the lawyer whom a screen addresses."""
        return heading.replace("your own", "this court").replace("Your ", "This ")

    def name(self, case: Hit | Listing) -> str:
        """Name a case by its title; or else by its citation, or its court and number."""
        if title := without_folder(case.title).strip():
            return title
        if isinstance(case, Hit) and case.citation:
            return case.citation
        return self.untitled(case.details, plain_id(case.id))

    def detail(self, details: Details | None, field: str) -> str:
        value = super().detail(details, field)
        return without_folder(value) if field == "source" else value

    def measures(self, hit: Hit) -> list[tuple[str, str]]:
        stated = {self(f"field.{one.name}") for one in hit.findings if one.value is not None}
        return [row for row in super().measures(hit) if row[0] in stated]

    def relatives(self, hit: Hit) -> list[tuple[str, str]]:
        return super().relatives(replace(hit, duplicates=[]))

    def filters(self, filters: Filters) -> list[str]:
        metadata = {
            key: [without_folder(str(value)) for value in values]  # type: ignore[union-attr]
            for key, values in filters.metadata.items()
        }
        return super().filters(replace(filters, metadata=metadata))

    def quotations(
        self,
        hit: Hit,
        sentences: Iterable[Sentence | None],
        limit: int | None = PASSAGE_CHARACTERS,
        pinned: bool = False,
    ) -> Cell:
        """Quote a judgment, giving each speaker and, if `pinned`, each pin cite."""
        cell = []
        for one in filter(None, sentences):
            text = excerpt(one.text, limit and self.limit(limit))
            shown = len(text) if text == one.text else len(text) - len(CUT)
            self.quoted[hit.id].append((one.start, one.start + shown))
            cell.append(Line(unwrapped(text), "quotation", f"[{self.attribution(one)}] "))
            if pinned and self.pin_cite(one) != hit.citation:
                cell += lines([self.pin_cite(one)], "note")
        return cell

    def own_quotations(self, sentences: Iterable[Sentence]) -> Cell:
        """Quote the pending case, whose words are mostly the lawyer's own and then have no speaker."""
        return [
            Line(
                excerpt(one.text, self.limit(PASSAGE_CHARACTERS)),
                "quotation",
                f"[{self.attribution(one)}] " if one.voice else "",
            )
            for one in sentences
        ]


def unwrapped(text: str) -> str:
    """Set each paragraph on one line."""
    return "\n".join(single_spaced(paragraph).rstrip() for paragraph in PARAGRAPH.findall(text))


def single_spaced(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text)


def plain_id(id: str) -> str:
    """Strip an id of its folder, as the last resort for naming a case."""
    return _FOLDER_MARK.sub("", without_folder(id))
