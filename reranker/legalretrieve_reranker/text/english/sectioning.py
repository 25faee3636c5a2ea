"""Sections of a judgment, from its headings where it has them and otherwise from the court's phrases."""

import re
from collections.abc import Sequence
from itertools import pairwise

from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.english.opinions import separate_opinions
from legalretrieve_reranker.text.language import Section, Span

# In sentences.
_LONGEST_CAPTION = 80
_LONGEST_FRONT_MATTER = 120  # with a headnote
_LONGEST_RULING = 12
_RULING_REACH = 30  # how far before the end of an opinion its disposition is looked for
_LONGEST_DESCRIPTION = 60  # a longer text in which a court reasons is a judgment, even with no other sign
_SHORTEST_STORY = 10  # where no cue ends it
# As shares of an opinion: with no cue up to the latest, reasoning is taken to start at the usual.
_LATEST_TURN = 0.55
_USUAL_TURN = 0.3
# In characters.
_LONGEST_HEADING = 80
_LONGEST_CAPTION_LINE = 400

_CAPTION_SIGNS = [re.compile(sign) for sign in cues.CAPTION_SIGNS]
_LOWER_CASE_WORD = re.compile(r" ([a-z]{2,})\b")
_CAPITAL = re.compile(r"\b[A-Z]")
_FRONT_MATTER = re.compile(cues.FRONT_MATTER)
_AUTHOR = re.compile(cues.AUTHOR)
_TITLE = re.compile(cues.TITLE)
_HEADNOTE = re.compile(cues.HEADNOTE)
_HEADING = re.compile(
    rf"(?:\(?(?:\d+|[ivx]+|[a-z])\\?[.)]?\s+)?(?:(?P<FACTS>{cues.FACTS_HEADING})"
    rf"|(?P<REASONING>{cues.REASONING_HEADING})|(?P<RULING>{cues.RULING_HEADING})|(?P<CLOSING>(?:foot)?notes))[.:]?"
)
_TURN = re.compile(" " + cues.TURN)
_DISPOSITION = re.compile(" " + cues.DISPOSITION)
_DISPOSED = re.compile(cues.DISPOSED)
_SIGNATURE = re.compile(cues.SIGNATURE)
_FIRST_FOOTNOTE = re.compile(r"1\s\.\s")


def sections(text: str, spans: Sequence[Span]) -> list[Section]:
    """Return the section of each sentence. A text that shows no sign of being a judgment is all facts."""
    written = [text[start:end] for start, end in spans]
    lower = [sentence.lower() for sentence in written]
    headings = _headings(text, spans, lower)
    caption = _caption_length(text, spans, written)
    start = _opinion_start(lower, caption)
    separate = separate_opinions(text, spans)
    resumed, last = _last_word(separate, start, len(spans))
    end = _footnotes_start(lower, headings, resumed, last)
    ruling = _ruling(lower, headings, resumed, end)
    headed = Section.REASONING in headings.values()
    found = [Section.FACTS] * len(spans)
    may_be_judgment = bool(ruling) or len(spans) > _LONGEST_DESCRIPTION
    if not (
        caption or headed or separate or (may_be_judgment and _turn(lower, start, ruling.start) is not None)
    ):
        return found

    def mark(section: Section, first: int, last: int) -> None:
        found[first:last] = [section] * (last - first)

    reasoning = _reasoning_start(
        lower, headings, start, ruling.start, known=bool(ruling or caption or separate)
    )
    mark(Section.REASONING, reasoning, len(spans))
    for at, following in pairwise([*headings, None]):
        if at and headings[at] is Section.FACTS and reasoning < at < ruling.start:
            mark(Section.FACTS, at, min(following or _turn(lower, at, end) or at, ruling.start))
    mark(Section.RULING, ruling.start, ruling.stop)
    if ruling:
        mark(Section.CLOSING, end, last)
        for at in range(ruling.start + 1, ruling.stop):
            if len(lower[at]) < _LONGEST_CAPTION_LINE and _SIGNATURE.match(lower[at]):
                found[at] = Section.CLOSING
    for opinion in separate:
        mark(Section.REASONING, opinion.start, opinion.stop)
    mark(Section.PARTIES, 0, caption)
    for at in range(caption, start):
        if _is_front_matter(written[at]):
            found[at] = Section.PARTIES
    return found


def _headings(text: str, spans: Sequence[Span], lower: list[str]) -> dict[int, Section]:
    """Return the section that each known heading opens, by position. A heading has its line to itself."""
    return {
        at: Section[str(match.lastgroup)]
        for at, (start, end) in enumerate(spans)
        if end - start <= _LONGEST_HEADING
        and (match := _HEADING.fullmatch(lower[at]))
        and "\n" in text[end : end + 4]
        and not text[start:end].islower()
    }


def _caption_length(text: str, spans: Sequence[Span], written: list[str]) -> int:
    """Return the number of sentences before the story, if they are set in lines and look like a caption."""
    front = written[:_LONGEST_CAPTION]
    title = _title_position(front)
    length = next((at for at in range(title, len(front)) if _starts_story(front[at])), 0)
    while length and _ordinary_words(front[length - 1]) and not _is_front_matter(front[length - 1]):
        length -= 1  # in doubt, a sentence belongs to the story
    caption = text[: spans[length][0]].lower() if length else ""
    if "\n" not in caption or sum(bool(sign.search(caption)) for sign in _CAPTION_SIGNS) < 2:
        return 0
    return length


def _title_position(front: list[str]) -> int:
    """Find a line such as "JUDGMENT" after a caption with little prose and no headnote, or return 0."""
    for at, line in enumerate(front):
        if len(line) < _LONGEST_HEADING // 2 and _TITLE.fullmatch(line.lower().replace(" ", "")):
            before = " ".join(front[:at]).lower()
            prose = sum(map(len, filter(_starts_story, front[:at])))
            return at if prose < len(before) // 2 and not _HEADNOTE.search(before) else 0
    return 0


def _starts_story(sentence: str) -> bool:
    if heading := _HEADING.fullmatch(sentence.lower()):
        return bool(heading["FACTS"])
    prose = len(sentence) > _LONGEST_CAPTION_LINE or _ordinary_words(sentence) >= 2
    return prose and not _is_front_matter(sentence)


def _ordinary_words(sentence: str) -> int:
    return sum(word not in cues.CAPTION_WORDS for word in _LOWER_CASE_WORD.findall(sentence))


def _is_front_matter(sentence: str) -> bool:
    """Tell whether a sentence lists counsel or the like: it has a cue, and more names than ordinary words."""
    return bool(_FRONT_MATTER.search(sentence.lower())) and 3 * _ordinary_words(sentence) < len(
        _CAPITAL.findall(sentence)
    )


def _opinion_start(lower: list[str], caption: int) -> int:
    """Return where the court starts to speak, which is after the headnote if there is one."""
    for at, sentence in enumerate(
        lower[: min(_LONGEST_FRONT_MATTER, len(lower) * 2 // 3)] if caption else ()
    ):
        if ("deliver" in sentence or len(sentence) < _LONGEST_HEADING) and _AUTHOR.search(sentence):
            return max(at, caption)
    return caption


def _last_word(separate: list[range], start: int, end: int) -> tuple[int, int]:
    """Return the bounds of the last stretch in which the majority speaks."""
    for opinion in reversed(separate):
        if opinion.stop < end:
            return max(start, opinion.stop - 1), end
        end = max(opinion.start, start)
    return start, end


def _footnotes_start(lower: list[str], headings: dict[int, Section], start: int, end: int) -> int:
    for at in range(start + 1, end):
        if headings.get(at) is Section.CLOSING or _FIRST_FOOTNOTE.match(lower[at]):
            return at
    return end


def _ruling(lower: list[str], headings: dict[int, Section], start: int, end: int) -> range:
    """Return the last run of disposing sentences before `end`; empty, at `end`, if there is none."""
    first = last = None
    for at in range(end - 1, max(start, end - _RULING_REACH), -1):
        if first is not None and first - at > 2:
            break
        if headings.get(at) is Section.RULING and end - at <= _LONGEST_RULING:
            return range(at, end)
        sentence = " " + lower[at]
        if _DISPOSITION.search(sentence) and (len(sentence) < _LONGEST_HEADING or _DISPOSED.search(sentence)):
            first, last = at, last or at
    if first is None or last is None:
        return range(end, end)
    return range(first, end if end - last <= _LONGEST_RULING else last + 1)


def _turn(lower: list[str], start: int, end: int) -> int | None:
    return next((at for at in range(start, end) if _TURN.search(" " + lower[at])), None)


def _reasoning_start(
    lower: list[str], headings: dict[int, Section], start: int, end: int, known: bool
) -> int:
    story = next((at for at in headings if headings[at] is Section.FACTS and start <= at < end), None)
    for at, heading in headings.items():
        if heading is Section.REASONING and (story or start) <= at < (start + 2 * end) // 3:
            return at
    # An opening summary often argues before the story is told.
    earliest = story if story is not None and story < (start + end) // 2 else start + (end - start) // 12
    turn = _turn(lower, earliest + 1, end)
    if not known:
        return len(lower) if turn is None else turn
    if turn is not None and turn - start <= max(_LATEST_TURN * (end - start), _SHORTEST_STORY):
        return turn
    return min(start + max(int(_USUAL_TURN * (end - start)), _SHORTEST_STORY), end)
