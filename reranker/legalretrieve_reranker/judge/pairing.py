"""Pairing of a query's and a case's sentences on one point: the finder proposes, and the judge reads."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import torch
from torch import Tensor

from legalretrieve_reranker.judge.judge import Judge, Relation
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.similarities import similarities
from legalretrieve_reranker.model.parameters import LanguageParameters

# Reading is nearly all of an explanation's time, so the cases of one answer share these pairs.
READS, FEWEST_READS = 30, 3
PARTNERS = 2  # the most that one sentence of the query may have
NOT_THE_COURTS = 0.9  # of two like sentences, a finding comes before a claim
CHUNK_CELLS = 1 << 19
# The finder ranks a case's sentences well, but often doubts a true counterpart. So a sentence has none only
# if the judge has read its nearest few, and gives each less than this probability.
NEAREST, ABSENT_BELOW = 3, 0.1
VERBATIM = Relation(1.0, 1.0, 0.0, 1.0)

Cell = tuple[int, int]  # a place in the query's `wanted`, and a sentence of the case
Nearest = tuple[dict[int, list[Cell]], dict[int, list[Cell]]]


class Pairing(NamedTuple):
    """Paired and absent sentences, by position. An unpaired one that may have a counterpart is left out."""

    pairs: dict[tuple[int, int], Relation]  # those on one point, the surest first
    absent_a: list[int]
    absent_b: list[int]


def proposal_logits(
    judge: Judge, parameters: LanguageParameters, query: QuerySide, case: CaseSide, score: float
) -> Tensor:
    """Return the finder's logits [wanted sentences, case's sentences], each by its best clause."""
    logits = [
        judge.pair_finder(similarities(parameters, parts, case.bags), case.traits_at(score))
        for parts in query.parts(max(1, CHUNK_CELLS // len(case.sentences)))
    ]
    joined = torch.cat(logits).cpu()
    owners = torch.tensor(query.owners).unsqueeze(1).expand_as(joined)
    return joined.new_zeros(len(query.wanted), joined.shape[1]).scatter_reduce(
        0, owners, joined, "amax", include_self=False
    )


@torch.inference_mode()
def pair_up(
    judge: Judge,
    parameters: LanguageParameters,
    query: QuerySide,
    cases: Sequence[CaseSide],
    scores: Sequence[float],
) -> list[Pairing]:
    """Return a pairing for each case, given its score. The judge reads all their pairs in one batch."""
    reads = max(FEWEST_READS, READS // len(cases))
    logits = [proposal_logits(judge, parameters, query, *own) for own in zip(cases, scores, strict=True)]
    found = [_verbatim(query, case) for case in cases]
    nearest = list(map(_nearest, logits, cases))
    proposed = [
        (at, cell)
        for at, own in enumerate(logits)
        for cell in _to_read(own, judge.calibration.read_from, nearest[at], found[at], reads)
    ]
    relations = judge.read(
        [(query.wanted_sentences[row].text, cases[at].sentences[b].text) for at, (row, b) in proposed],
        [logits[at][cell].item() for at, cell in proposed],
    )
    for (at, cell), relation in zip(proposed, relations, strict=True):
        found[at][cell] = relation
    return [_pairing(judge, query, *own) for own in zip(cases, logits, nearest, found, strict=True)]


def _verbatim(query: QuerySide, case: CaseSide) -> dict[Cell, Relation]:
    """Pair identical sentences without reading them. Of several in the case, the court's is the partner."""
    ranked = sorted(enumerate(case.sentences), key=lambda item: (item[1].voice == "court", -item[0]))
    places = {one.text: at for at, one in ranked}
    return {
        (row, places[one.text]): VERBATIM
        for row, one in enumerate(query.wanted_sentences)
        if one.text in places
    }


def _to_read(
    logits: Tensor, read_from: float, nearest: Nearest, known: dict[Cell, Relation], reads: int
) -> list[Cell]:
    """Choose the likeliest pairs, spread over the query, and then each key sentence with its nearest."""
    settled = {row for row, _ in known}
    probabilities, columns = logits.sigmoid().topk(min(NEAREST, logits.shape[1]))
    ranked = sorted(
        (-probability / (1 + rank), row, b)
        for row, own in enumerate(zip(probabilities.tolist(), columns.tolist(), strict=True))
        for rank, (probability, b) in enumerate(zip(*own, strict=True))
        if probability >= read_from and row not in settled
    )
    cells = [(row, b) for _, row, b in ranked[:reads]]
    ours, theirs = nearest
    for check in chain(*zip_longest(ours.values(), theirs.values(), fillvalue=[])):
        unread = [cell for cell in check if cell not in cells]
        if len(cells) + len(unread) <= reads and known.keys().isdisjoint(check):
            cells += unread
    return cells


def _nearest(logits: Tensor, case: CaseSide) -> Nearest:
    """Return the nearest pairs of each key sentence of the query and the case, the least matched first."""
    rows, columns = (own.topk(min(NEAREST, own.shape[1])).indices.tolist() for own in (logits.T, logits))
    ours, theirs = (logits.amax(side).argsort(stable=True).tolist() for side in (1, 0))
    return (
        {row: [(row, b) for b in columns[row]] for row in ours},
        {b: [(row, b) for row in rows[b]] for b in theirs if case.sentences[b].rationale},
    )


def _pairing(
    judge: Judge,
    query: QuerySide,
    case: CaseSide,
    logits: Tensor,
    nearest: Nearest,
    found: dict[Cell, Relation],
) -> Pairing:
    def rank(item: tuple[Cell, Relation]) -> float:
        (_, b), relation = item
        return -relation.point * (1 if case.sentences[b].voice in ("court", None) else NOT_THE_COURTS)

    limits, pairs, partners = judge.calibration, {}, Counter[int]()
    for (row, b), relation in sorted(found.items(), key=lambda item: -item[1].point):
        partners[row] += 1
        # The confidence is calibrated only on pairs that the finder proposes.
        is_proposed = relation is VERBATIM or logits[row, b].sigmoid() >= limits.read_from
        if is_proposed and relation.point >= limits.point_from and partners[row] <= PARTNERS:
            pairs[query.wanted[row], b] = relation
    rejected = {cell for cell, one in found.items() if max(one.point, one.point_by_reading) < ABSENT_BELOW}
    doubtful = found.keys() - rejected
    rows, columns = (
        sorted(
            {at for at, cells in own.items() if rejected.issuperset(cells)}
            - {cell[side] for cell in doubtful}
        )
        for side, own in enumerate(nearest)
    )
    ranked = dict(sorted(pairs.items(), key=rank))
    return Pairing(ranked, sorted(query.wanted[row] for row in rows), columns if query.is_whole else [])
