"""What the model of outcomes reads in an opinion: caption, opening, order, and what rules find there."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice, pairwise

from legalretrieve_reranker.details.english.parties import OTHER, Sides
from legalretrieve_reranker.details.english.winners import Win, plain, wins
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Disposition, Side
from legalretrieve_reranker.features.linear import BIAS, Row, grouped, joined, named
from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.text.language import Section, Span

_OPENING, _LONGEST_HISTORY, _MOST_TOLD, _LONGEST_ORDER, _CLOSE = 14, 120, 6, 12, 2  # sentences
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 16, 500  # characters; less is a heading or a footnote's number
_STEM, _LONGEST_SUBJECT = 6, 40
# The value of a finding, and the lengths of the vectors of words.
_FINDING, _ORDER, _HISTORY, _CAPTION = 0.4, 3.0, 2.5, 1.5

_WORD = re.compile(r"[A-Za-z]{2,}|\$")
_FILLERS = frozenset("the an its his her their that this is are was were be been has have hereby".split())  # noqa: SIM905
_ROLES = ("plaintiff", "defendant", "appellant", "appellee")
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
_PROSECUTION = re.compile(r"convict|indict|sentenc(?:ed|ing)|(?:his|her) sentence|guilty|suppress|prosecut")


class Opinion:
    """The parts of an opinion that tell how the claim stands. `early` are its first sentences."""

    def __init__(
        self, judgment: FoldedJudgment, ruling: Span | None, disposition: Disposition | None, is_appeal: bool
    ) -> None:
        self.text, self.disposition, self._ruling, self._is_appeal = (
            judgment.text,
            disposition,
            ruling,
            is_appeal,
        )
        self._own = _own_sentences(judgment, ruling)
        self.early = self._own[:_LONGEST_HISTORY]
        self.opening = self.early[:_OPENING]
        self.parties = Sides(self.text, is_appeal, self._stretch(_OPENING))

    @property
    def is_prosecution(self) -> bool:
        """A government also sues, and is sued by those whom it has convicted."""
        parties = self.parties
        if parties.prosecutor is None or parties.is_collateral:
            return False
        if parties.prosecutor == 1:
            return bool(_PROSECUTION.search(self._stretch(_OPENING)))
        is_plaintiff = "plaintiff" in parties.halves[0].lower()
        return not is_plaintiff or bool(_PROSECUTION.search(self._stretch(3 * _OPENING)))

    @cached_property
    def order(self) -> list[Span]:
        """The ruling's deciding sentences. Where it is a bare "So ordered", the last ones before it."""
        start, end = self._ruling or (len(self.text), 0)
        ruling = (span for span in self._own if start <= span[0] < end)
        order = [span for span in ruling if _DECIDES.search(self.text[slice(*span)].lower())]
        before = [span for span in self._own if span[0] < start][:-_LONGEST_HISTORY:-1]
        return order[:_LONGEST_ORDER] or sorted(self._first(_CLOSE, _ORDERS, before))

    @cached_property
    def history(self) -> list[Span]:
        """The first sentences that tell of the suit and of its course."""
        return self._first(_MOST_TOLD, _TELLS, self.early)

    @property
    def appeal(self) -> list[Span]:
        """The sentence that tells who appeals, or else the first of the history."""
        return self._first(1, _APPEALS, self.history) or self.history[:1]

    @cached_property
    def ordered(self) -> list[Win]:
        """A judgment that is reversed is named in the same words as the one that takes its place."""
        if self.disposition not in ("reversed", "varied"):
            return list(wins(self.text, self.order, self.parties))
        directions = (
            (cue.start(), span[1]) for span in self.order if (cue := _DIRECTION.search(self.text, *span))
        )
        return list(wins(self.text, islice(directions, 1), self.parties))

    @cached_property
    def recounted(self) -> list[Win]:
        """Past the opening, only the first account is of this case for sure."""
        opening = list(wins(self.text, self.opening, self.parties))
        if opening or not self.disposition:
            return opening
        return list(islice(wins(self.text, self.early[_OPENING:], self.parties), 1))

    def is_decided_for(self, side: Side) -> bool:
        """Whether the order names the side as the winner, or all signs of who appeals agree that it wins.

        A defendant who loses an appeal from an interim order has not lost the case.
        """
        appellant = {"affirmed": OTHER[side], "reversed": side}.get(self.disposition or "")
        if self._is_interim and appellant == "respondent" and side == "claimant":
            return False
        return side in _sides(self.ordered) or set(self._votes) == {appellant}

    def is_ordered_for(self, side: Side) -> bool:
        """Whether the order names that side alone as the winner, and of the whole case."""
        is_whole = self.disposition == "reversed" or not self._unfinished  # a remand carries a direction out
        return is_whole and _sides(self.ordered) == [side]

    def row(self) -> Row:
        """Each feature stands twice: by itself, and with what the court does to the decision below."""
        route = self.disposition or ("review" if self._is_appeal else "trial")
        announced = self._first(_CLOSE, _ANNOUNCES, self.early[: 2 * _OPENING])
        findings = [*self._appellant(), *self._winners(announced), *self._finality()]
        order, history = (hash_words(self._grams(own)) for own in (self.order + announced, self.history))
        halves = enumerate(self.parties.halves)
        caption = dict.fromkeys(f"{at} {word}" for at, half in halves for word in _WORD.findall(half.lower()))
        parts = [BIAS, named({route: 1.0}), grouped("caption", hash_words(caption), length=_CAPTION)]
        for lead in "", route:
            parts += (
                named({lead + finding: _FINDING for finding in findings}),
                grouped(f"{lead} order", order, length=_ORDER),
                grouped(f"{lead} history", history, length=_HISTORY),
            )
        return joined(parts)

    @cached_property
    def _losers(self) -> dict[str, str | None]:
        """Who appeals, by each of four signs. Counsel are listed with both roles of their clients."""
        if not self._is_appeal:
            return {}
        listed = _BOTH_ROLES.search(self.text, 0, self.opening[-1][1])
        is_claimant = listed and bool(listed["claimant"]) == bool(listed["appeals"])
        winners = {win.side for win in self.recounted}
        return {
            "caption": "both" if self.parties.is_crossed else self.parties.sides.get("appellant"),
            "counsel": listed and ("claimant" if is_claimant else "respondent"),
            "arguments": self._complaining(),
            "history": OTHER[winners.pop()] if len(winners) == 1 else None,
        }

    @property
    def _votes(self) -> list[str]:
        return [side for side in self._losers.values() if side]

    @property
    def _loser(self) -> str | None:
        return max(self._votes, key=self._votes.count, default=None)

    def _appellant(self) -> Iterator[str]:
        votes = self._votes
        yield from (f"{sign} {side}" for sign, side in self._losers.items())
        yield from (f"loser {self._loser}", f"loser {self._loser} {len(votes)} {len(set(votes))}")
        yield f"prosecutor {self.parties.prosecutor} {self.parties.is_collateral}"

    def _winners(self, announced: list[Span]) -> Iterator[str]:
        ordered, recounted = _sides(self.ordered), _sides(self.recounted)
        yield f"announced {_sides(wins(self.text, announced, self.parties))}"
        yield from (f"ordered {ordered}", f"recounted {recounted}", f"ordered {ordered} after {recounted}")
        yield f"loser {self._loser} after {recounted}"

    @cached_property
    def _unfinished(self) -> list[str]:
        order = " ".join(plain(self.text, span) for span in self.order).lower()
        return [name for name, cue in _UNFINISHED.items() if cue.search(order)]

    @cached_property
    def _is_interim(self) -> bool:
        return any(_INTERIM.search(plain(self.text, span)) for span in self.history)

    def _finality(self) -> Iterator[str]:
        unfinished, is_interim = self._unfinished, self._is_interim
        yield from (*unfinished, f"interim {is_interim}", f"ruling {bool(self._ruling)}")
        yield f"ordered {_sides(self.ordered)} unfinished {bool(unfinished)}"
        yield f"loser {self._loser} open {is_interim or 'goes on' in unfinished}"

    def _complaining(self) -> Side | None:
        """The side that the opinion most often says appeals or argues."""
        votes = Counter[Side]()
        for verb in _COMPLAINS.finditer(self.text, self.early[0][0], self.early[-1][1]):
            subject = self.text[max(verb.start() - _LONGEST_SUBJECT, 0) : verb.start()].rpartition(". ")[2]
            if side := self.parties.side(" ".join(subject.split()[-3:])):
                votes[side] += 3 if "appeal" in verb[0] else 1
        return max(votes, key=votes.__getitem__, default=None)

    def _grams(self, sentences: Iterable[Span]) -> dict[str, None]:
        """Stems, and pairs of them. A side is also paired with the next word but one."""
        found: list[str] = []
        for start, end in sentences:
            words = _WORD.findall(self.text, start, min(end, start + _LONGEST_SENTENCE))
            stems = [stem for stem, _ in groupby(map(self._stem, words)) if stem not in _FILLERS]
            found += [*stems, *map(" ".join, pairwise(stems))]
            found += (
                f"{a} _ {b}" for a, b in zip(stems, stems[2:], strict=False) if a in OTHER or b in OTHER
            )
        return dict.fromkeys(found)

    def _stem(self, word: str) -> str:
        """A party's name or role gives way to its side, which is longer than any stem."""
        lower = word.lower()
        role = lower.removesuffix("s")
        key = role if role in _ROLES else lower if lower != word else ""
        return self.parties.sides.get(key) or lower[:_STEM]

    def _first(self, count: int, cue: re.Pattern[str], sentences: Iterable[Span]) -> list[Span]:
        return list(islice((span for span in sentences if cue.search(self.text, *span)), count))

    def _stretch(self, sentences: int) -> str:
        return self.text[self.early[0][0] : self.early[:sentences][-1][1]] if self.early else ""


def _sides(found: Iterable[Win]) -> list[Side]:
    return sorted({win.side for win in found})


def _own_sentences(judgment: FoldedJudgment, ruling: Span | None) -> list[Span]:
    analysis = judgment.analysis
    return [
        (start, end)
        for (start, end), section, voice in zip(
            analysis.spans, analysis.sections, analysis.voices, strict=True
        )
        if section != Section.PARTIES and voice != "separate_opinion"
        if end - start >= _SHORTEST_SENTENCE
        or (ruling and start >= ruling[0] and judgment.text[start].isalpha())
    ]
