"""A quotation's paragraph and page."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache

_PARAGRAPH = re.compile(
    r"^[ \t]{0,8}(?:(?P<plain>\d{1,4})\.(?=\s)|\[(\d{1,3})\]|[{\[]?¶ ?(\d{1,4})|(?P<opinion>\[Opinion: ))",
    re.MULTILINE,
)
_STAR_PAGE = re.compile(r"\*(?<![\w*]\*)(\d{1,5})\b(?!\*)")
_FEWEST_MARKS = 3
_WIDEST_STEP = 3  # a few numbers may be lost in conversion
# Numbers that cover less of the text than this belong to a list.
_LEAST_COVER = 0.5
_LONG_PARAGRAPH, _CAPTION = 1200, 1200  # characters
_HEADNOTE_SHARE = 0.2

Marks = list[tuple[int, str | None]]


@dataclass(frozen=True, slots=True)
class Location:
    """A quotation's paragraph and page, by the source's own numbers."""

    paragraph: str | None = None
    page: str | None = None


class QuotedText:
    """A text that is quoted. `pages` is a case's metadata of that name: pairs of an offset and a number."""

    def __init__(self, text: str, pages: object = None) -> None:
        self.text, self._given = text, pages

    def locate(self, offset: int) -> Location:
        """Return the paragraph and page of `text[offset]`.

        Nothing is counted: both are the source's own numbers.
        """
        return Location(_label(_paragraphs(self.text), offset), _label(self._pages, offset))

    def cite(self, place: Location) -> str | None:
        """Return the citation with a pin cite. A bare text has none."""
        return None

    @property
    def first_page(self) -> int | None:
        numbers = (re.match(r"\d{1,6}", name or "") for _, name in self._pages)
        return next((int(number[0]) for number in numbers if number), None)

    @cached_property
    def page_marks(self) -> set[str]:
        """The marks, such as *123, that a reporter has put among the words."""
        marks = (_STAR_PAGE.match(self.text, at) for at, _ in _star_pages(self.text))
        return {mark[0] for mark in marks if mark}

    @cached_property
    def _pages(self) -> Marks:
        return _given_pages(self._given) or _star_pages(self.text)


def _label(marks: Marks, offset: int) -> str | None:
    after = bisect_right(marks, offset, key=lambda mark: mark[0])
    return marks[after - 1][1] if after else None


def _given_pages(pages: object) -> Marks:
    if not isinstance(pages, list | tuple):
        return []
    pairs = (page for page in pages if isinstance(page, list | tuple) and len(page) == 2)
    return sorted(
        (at, str(name)) for at, name in pairs if isinstance(at, int) and isinstance(name, str | int)
    )


@lru_cache(maxsize=16)
def _star_pages(text: str) -> Marks:
    """Return a reporter's page breaks, written *123. Others, as in "at *3", fall out of the sequence."""
    chain = _longest_chain([(mark.start(), int(mark[1])) for mark in _STAR_PAGE.finditer(text)])
    if len(chain) < _FEWEST_MARKS or chain[-1][0] - chain[0][0] < _LEAST_COVER * len(text):
        return []
    return _labelled(chain)


@lru_cache(maxsize=16)
def _paragraphs(text: str) -> Marks:
    marks = list(_PARAGRAPH.finditer(text))
    chain = _longest_chain(
        [(mark.start(), int(mark[mark.lastindex or 0])) for mark in marks if not mark["opinion"]]
    )
    if len(chain) < _FEWEST_MARKS or chain[0][1] > _WIDEST_STEP:
        return []
    first, last = chain[0][0], chain[-1][0]
    if last - first < _LEAST_COVER * len(text) * (1 - 1 / len(chain)):
        return []
    has_sign = "¶" in text[first : first + 10]
    if not (has_sign or _are_paragraphs(first, (last - first) / (len(chain) - 1), text)):
        return []
    # The last paragraph does not run on into another opinion, or into notes with numbers of their own.
    end = next((mark.start() for mark in marks if mark.start() > last), len(text))
    return [*_labelled(chain), (end, None)]


def _are_paragraphs(first: int, mean_length: float, text: str) -> bool:
    """Tell paragraphs from numbered headings and footnotes, which start later and lie further apart."""
    if first <= _CAPTION:
        return mean_length <= 2 * _LONG_PARAGRAPH
    return mean_length <= _LONG_PARAGRAPH and first <= _HEADNOTE_SHARE * len(text)


def _labelled(chain: list[tuple[int, int]]) -> Marks:
    """Label each mark with its number, or with a range before a gap, where a lost number began somewhere."""
    following = [number for _, number in chain[1:]] + [chain[-1][1] + 1]
    return [
        (at, str(number) if after == number + 1 else f"{number}-{after - 1}")
        for (at, number), after in zip(chain, following, strict=True)
    ]


def _longest_chain(numbers: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the longest rising run of (offset, number), passing over quoted paragraphs and inner lists."""
    lengths: list[int] = []
    previous: list[int | None] = []
    best: dict[int, int] = {}  # for each number, where the longest run that ends in it ends
    for at, (_, number) in enumerate(numbers):
        links = [best[number - step] for step in range(1, _WIDEST_STEP + 1) if number - step in best]
        link = max(links, key=lengths.__getitem__, default=None)
        previous.append(link)
        lengths.append(1 if link is None else lengths[link] + 1)
        if number not in best or lengths[at] > lengths[best[number]]:
            best[number] = at
    chain = []
    last = max(range(len(numbers)), key=lengths.__getitem__, default=None)
    while last is not None:
        chain.append(numbers[last])
        last = previous[last]
    return chain[::-1]
