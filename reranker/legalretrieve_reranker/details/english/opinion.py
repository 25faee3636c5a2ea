"""The parts of an opinion that tell how the claim stands, and the findings of rules in them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from legalretrieve_reranker.details.english.parties import OTHER, Sides
from legalretrieve_reranker.details.english.winners import Win, plain, wins
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Disposition, Side
from legalretrieve_reranker.text.language import Section, Span

# In sentences.
_OPENING, _LONGEST_HISTORY, _MOST_TOLD, _LONGEST_ORDER, _CLOSE, _CLOSING = 14, 120, 6, 12, 2, 6
_SHORTEST_SENTENCE, _LONGEST_SUBJECT = 16, 40  # characters; less is a heading or a footnote's number

_TELLS = re.compile(
    "appeal|judgment|dismiss|motion|petition|verdict|affirm|revers|grant|den[iy]|sued|award|action|review|convict"
)
_DECIDES = re.compile(
    "affirm|revers|vacat|remand|grant|den[iy]|dismiss|judgment|enter|sustain|overrul|allow|decree|award|enjoin"
    "|leave|amend|close|recover|set aside|modif"
)
_ORDERS = re.compile(
    r"(?:is|are|be)\s+(?:hereby\s+)?(?i:granted|denied|dismissed|entered|allowed|affirmed)"
    r"|ourt\s+(?i:grants|denies)|udgment\s+(?:for|in\s+favor)"
)
_ANNOUNCES = re.compile(
    r"[Ww]e\s+(?:\w+\s+)?(?:affirm|reverse|vacate|deny|grant|dismiss)\b"
    r"|reasons\s+(?:that|set|stated|discussed)|following\s+reasons"
)
_BOTH_ROLES = re.compile(
    r"(?:(?P<claimant>laintiff|laimant)|efendant)s?(?:[-—/, ]{1,2}| and )"
    r"(?:(?P<appeals>[Aa]ppellant)|[Aa]ppellee|[Rr]espondent)"
)
_APPEALS = re.compile("appeal|review")
_COMPLAINS = re.compile(r" (?:appeal(?:s|ed|(?= from))|contends?|argues?|assigns?)\b")
_UNFINISHED = {
    "part": re.compile(
        r"(?:grant|allow|sustain).*\bin.part\b|\bpartial(?:(?!denied)[^.;])*$|\bas to (?!all)|\bexcept\b"
        r"|(?<!all )(?<!all the )\b(?:counts?|claim|causes? of action)\b|other respects|to the extent"
    ),
    "goes on": re.compile(
        r"leave to (?:amend|replead|file)|may (?:file an )?amend|shall (?:file|answer)"
        r"|remain(?:s|ing) (?:for|pending)|further proceedings|new trial"
        r"|(?:status|pretrial|scheduling) conference|(?<!to )remand|recommend"
    ),
}
_INTERIM = re.compile(
    r"interlocutory|(?:preliminary|temporary) injunction|preliminarily|class certif|compel arbitration"
    r"|change of venue|contempt|grant\w* [^.;]{0,30}new trial|divorce|dissolution of"
    r"|(?:den(?:y|ie|ial)\w*|overrul\w+)(?:(?!grant)[^.;]){0,50}"
    r"(?:motion (?:to dismiss|for summary)|demurrer|immunity)(?![^.]*\bgrant)"
)
_DIRECTION = re.compile(
    r"\b(?:(?:directions?|instructions|directed|remand\w*) (?:to|for)|and|we|here(?:by)?)\s+"
    r"(?:judgment\s+)?(?:is\s+)?"
    r"(?:enter|(?:(?:order|direct) the )?entry of|render|dismiss|reinstat|grant)",
    re.IGNORECASE,
)
_NOTES = re.compile(r"""\n(?:1 (?:\. ?|[A-Z"“(])|NOTES\s*\n)""")
_PROSECUTION = re.compile(
    r"convict|indict|sentenc(?:ed|ing)|(?:his|her) sentence|guilty|suppress|prosecut|charged with"
)


class Opinion:
    """The parts of an opinion that tell how the claim stands. `early` are its first sentences."""

    def __init__(
        self, judgment: FoldedJudgment, ruling: Span | None, disposition: Disposition | None, is_appeal: bool
    ) -> None:
        self.text, self.disposition, self.is_appeal = judgment.text, disposition, is_appeal
        self.route = disposition or ("review" if is_appeal else "trial")
        self._own = _own_sentences(judgment, ruling)
        notes = _NOTES.search(self.text, len(self.text) // 4)
        self._end = min(notes.start() if notes else len(self.text), self._own[-1][1] if self._own else 0)
        # A footnote may grant or deny some side motion.
        self._ruling = ruling if ruling and (disposition or ruling[0] < self._end) else None
        self.early = self._own[:_LONGEST_HISTORY]
        self.opening = self.early[:_OPENING]
        self.parties = Sides(self.text, is_appeal, self._stretch(_OPENING))

    @property
    def is_prosecution(self) -> bool:
        """Whether the case is a prosecution. A government also sues, and is sued by its prisoners."""
        parties = self.parties
        if parties.prosecutor is None or parties.is_collateral:
            return False
        return bool(_PROSECUTION.search(self._stretch(_OPENING if parties.prosecutor else 3 * _OPENING)))

    @cached_property
    def order(self) -> list[Span]:
        """The ruling's deciding sentences. Where it is a bare "So ordered", the last ones before it."""
        start, end = self._ruling or (self._end, 0)
        first = bisect_left(self._own, (start,))
        ruling = self._own[first : bisect_left(self._own, (end,))]
        order = [span for span in ruling if _DECIDES.search(self.text[slice(*span)].lower())]
        before = self._own[:first][:-_LONGEST_HISTORY:-1]
        return order[:_LONGEST_ORDER] or sorted(self._first(_CLOSE, _ORDERS, before))

    @cached_property
    def closing(self) -> list[Span]:
        """The last sentences before the footnotes, or up to the end of a ruling that closes the opinion."""
        end = self._ruling[1] if self._ruling and self._end // 2 < self._ruling[1] < self._end else self._end
        return self._own[: bisect_left(self._own, (end,))][-_CLOSING:]

    @cached_property
    def announced(self) -> list[Span]:
        """The early sentences that tell what the court will do."""
        return self._first(_CLOSE, _ANNOUNCES, self.early[: 2 * _OPENING])

    @cached_property
    def history(self) -> list[Span]:
        """The first sentences that tell of the suit and of its course."""
        return self._first(_MOST_TOLD, _TELLS, self.early)

    @property
    def appeal(self) -> list[Span]:
        """The sentence that tells who appeals, or else the first of the history."""
        return self._first(1, _APPEALS, self.history) or self.history[:1]

    @cached_property
    def winners(self) -> dict[str, list[Win]]:
        """The winners that the order names, that the opening announces, and that the history recounts."""
        announced = list(wins(self.text, self.announced, self.parties))
        return {"ordered": self._ordered(), "announced": announced, "recounted": self._recounted()}

    @cached_property
    def appellants(self) -> dict[str, str | None]:
        """The side that appeals, by each of four signs. Counsel are listed with their clients' two roles."""
        if not self.is_appeal:
            return {}
        listed = _BOTH_ROLES.search(self.text, 0, self.opening[-1][1])
        is_claimant = listed and bool(listed["claimant"]) == bool(listed["appeals"])
        winners = _sides(self.winners["recounted"])
        return {
            "caption": "both" if self.parties.is_crossed else self.parties.sides.get("appellant"),
            "counsel": listed and ("claimant" if is_claimant else "respondent"),
            "arguments": self._complaining(),
            "history": OTHER[winners[0]] if len(winners) == 1 else None,
        }

    def finality(self) -> Iterator[str]:
        """Yield the findings that bear on whether the case ends here."""
        parties, order = self.parties, " ".join(plain(self.text, span) for span in self.order).lower()
        unfinished = [name for name, cue in _UNFINISHED.items() if cue.search(order)]
        is_interim = any(_INTERIM.search(plain(self.text, span)) for span in self.history)
        votes = [side for side in self.appellants.values() if side]
        appellant = max(votes, key=votes.count, default=None)
        yield from (*unfinished, f"interim {is_interim}", f"ruling {bool(self._ruling)}")
        yield from (f"{name} {_sides(found)}" for name, found in self.winners.items())
        yield f"ordered {_sides(self.winners['ordered'])} unfinished {bool(unfinished)}"
        yield f"appellant {appellant} open {is_interim or 'goes on' in unfinished}"
        yield f"prosecutor {parties.prosecutor} {parties.is_collateral}"
        yield from (f"crossed {parties.is_crossed}", f"caption {bool(parties.halves[0])}")

    def _ordered(self) -> list[Win]:
        # A judgment that is reversed is named in the same words as the one that takes its place.
        if self.disposition not in ("reversed", "varied"):
            return list(wins(self.text, self.order, self.parties))
        directions = (
            (cue.start(), span[1]) for span in self.order if (cue := _DIRECTION.search(self.text, *span))
        )
        return list(wins(self.text, islice(directions, 1), self.parties))

    def _recounted(self) -> list[Win]:
        # Past the opening, only the first account is of this case for sure.
        opening = list(wins(self.text, self.opening, self.parties))
        if opening or not self.disposition:
            return opening
        return list(islice(wins(self.text, self.early[_OPENING:], self.parties), 1))

    def _complaining(self) -> Side | None:
        """Find the side that the opinion most often says appeals or argues."""
        votes = Counter[Side]()
        for verb in _COMPLAINS.finditer(self.text, self.early[0][0], self.early[-1][1]):
            subject = self.text[max(verb.start() - _LONGEST_SUBJECT, 0) : verb.start()].rpartition(". ")[2]
            if side := self.parties.side(" ".join(subject.split()[-3:])):
                votes[side] += 3 if "appeal" in verb[0] else 1
        return max(votes, key=votes.__getitem__, default=None)

    def _first(self, count: int, cue: re.Pattern[str], sentences: Iterable[Span]) -> list[Span]:
        return list(islice((span for span in sentences if cue.search(self.text, *span)), count))

    def _stretch(self, sentences: int) -> str:
        return self.text[self.early[0][0] : self.early[:sentences][-1][1]] if self.early else ""


def _sides(found: Iterable[Win]) -> list[Side]:
    return sorted({win.side for win in found})


def _own_sentences(judgment: FoldedJudgment, ruling: Span | None) -> list[Span]:
    analysis = judgment.analysis
    # A heading that names a dissenter may be taken for the start of the dissent.
    is_all_separate = "separate_opinion" in analysis.voices[: len(analysis.voices) // 10]
    return [
        (start, end)
        for (start, end), section, voice in zip(
            analysis.spans, analysis.sections, analysis.voices, strict=True
        )
        if section != Section.PARTIES and (voice != "separate_opinion" or is_all_separate)
        if end - start >= _SHORTEST_SENTENCE
        or (ruling and start >= ruling[0] and judgment.text[start].isalpha())
    ]
