"""Which sentences of a query and a case are on one point: the finder proposes, and the judge reads."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from legalretrieve_reranker.judge.judge import Finding, Judge
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.similarities import similarities
from legalretrieve_reranker.model.parameters import LanguageParameters

# Reading is nearly all of an explanation's time, so the cases of one answer share these pairs.
READS, FEWEST_READS = 30, 3
PARTNERS = 2  # of one sentence of the query
NOT_THE_COURTS = 0.9  # of two like sentences, a finding comes before a claim
CHUNK_CELLS = 1 << 19
# A sentence has no counterpart if nothing in the other text is this likely to be one.
ABSENT_BELOW = 0.1
VERBATIM = Finding(1.0, 1.0, 0.0)


class Pairing(NamedTuple):
    """Positions of sentences. One that is in no pair, but may have a counterpart, is in neither list."""

    pairs: dict[tuple[int, int], Finding]  # those on one point, the surest first
    absent_a: list[int]
    absent_b: list[int]


def proposal_logits(
    judge: Judge, parameters: LanguageParameters, query: QuerySide, case: CaseSide, score: float
) -> Tensor:
    """[query's sentences that are wanted, case's sentences]: a long sentence counts by its best clause."""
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
    reads = max(FEWEST_READS, READS // len(cases))
    logits = [proposal_logits(judge, parameters, query, *own) for own in zip(cases, scores, strict=True)]
    found = [_verbatim(query, case) for case in cases]
    proposed = [
        (at, cell)
        for at, own in enumerate(logits)
        for cell in _proposed(own, judge.calibration.read_from, found[at], reads)
    ]
    findings = judge.read(
        [(query.wanted_sentences[row].text, cases[at].sentences[b].text) for at, (row, b) in proposed],
        [logits[at][cell].item() for at, cell in proposed],
    )
    for (at, cell), finding in zip(proposed, findings, strict=True):
        found[at][cell] = finding
    return [_pairing(judge, query, *own) for own in zip(cases, logits, found, strict=True)]


def _verbatim(query: QuerySide, case: CaseSide) -> dict[tuple[int, int], Finding]:
    """These need no reading. Of two such sentences in the case, the court's is the partner."""
    ranked = sorted(enumerate(case.sentences), key=lambda item: (item[1].voice == "court", -item[0]))
    places = {one.text: at for at, one in ranked}
    return {
        (row, places[one.text]): VERBATIM
        for row, one in enumerate(query.wanted_sentences)
        if one.text in places
    }


def _proposed(
    logits: Tensor, read_from: float, known: dict[tuple[int, int], Finding], reads: int
) -> list[tuple[int, int]]:
    """The likeliest pairs, spread over the query's sentences."""
    settled = {row for row, _ in known}
    chances, columns = logits.sigmoid().topk(min(FEWEST_READS, logits.shape[1]))
    ranked = sorted(
        (-chance / (1 + rank), row, b)
        for row, own in enumerate(zip(chances.tolist(), columns.tolist(), strict=True))
        for rank, (chance, b) in enumerate(zip(*own, strict=True))
        if chance >= read_from and row not in settled
    )
    return [(row, b) for _, row, b in ranked[:reads]]


def _pairing(
    judge: Judge, query: QuerySide, case: CaseSide, logits: Tensor, found: dict[tuple[int, int], Finding]
) -> Pairing:
    def rank(item: tuple[tuple[int, int], Finding]) -> float:
        (_, b), finding = item
        return -finding.point * (1 if case.sentences[b].voice in ("court", None) else NOT_THE_COURTS)

    chances, pairs, partners = logits.sigmoid(), {}, Counter[int]()
    for (row, b), finding in sorted(found.items(), key=lambda item: -item[1].point):
        chances[row, b] = finding.point
        partners[row] += 1
        if finding.point >= judge.calibration.point_from and partners[row] <= PARTNERS:
            pairs[query.wanted[row], b] = finding
    rows, columns = ((chances.amax(side) < ABSENT_BELOW).nonzero()[:, 0].tolist() for side in (1, 0))
    ranked = dict(sorted(pairs.items(), key=rank))
    return Pairing(ranked, sorted(query.wanted[row] for row in rows), columns if query.is_whole else [])
