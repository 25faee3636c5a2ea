"""Stage one as the chain needs it: the features by which it finds rationales, and aligns them.

The default model's tagger and affinity are fitted for search. These are fitted to the labelled pairs alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.features.linear import BIAS, Linear, Row, grouped, joined, named
from legalretrieve_reranker.features.terms import Floats, Hashes
from legalretrieve_reranker.generation.reading import ChainInput, grams, union

MOST_ALIGNED, LEAST_ALIGNED_PROBABILITY = 12, 0.2

# The probability that two sentences make the same point.
Alignments = dict[tuple[int, int], float]


class Extract(NamedTuple):
    """The rationales, mentions and findings of one case."""

    reading: ChainInput
    rationales: Floats  # each sentence's probability of being one
    mentions: Floats  # [sentences, points]
    findings: dict[str, list[int]]  # see `Points.findings`

    @property
    def likeliest(self) -> list[int]:
        """The sentences that may be aligned, in order."""
        best = np.argsort(-self.rationales, kind="stable")[:MOST_ALIGNED]
        return sorted(best[self.rationales[best] >= LEAST_ALIGNED_PROBABILITY].tolist())


def unit_vectors(idfs: Linear, texts: Sequence[Hashes]) -> tuple[Hashes, Floats]:
    """Return the texts' n-grams, and each text's TF-IDF vector over them."""
    terms, columns = np.unique(np.concatenate(texts), return_inverse=True)
    vectors = np.zeros((len(texts), len(terms)), np.float32)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    vectors[rows, columns] = idfs.weights_of(terms)[columns, 0]
    return terms, vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-9))


def rationale_rows(idfs: Linear, case: ChainInput) -> list[Row]:
    """Return each sentence's features: its words, its place, and how far other sentences repeat it."""
    terms, vectors = unit_vectors(idfs, case.grams)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    reasons, rows = case.in_reasoning, []
    for at, sentence in enumerate(case.sentences):
        part = "reasoning" if reasons[at] else "facts"
        peers = reasons == reasons[at]
        measures = {
            "place": np.log2(1 + peers[:at].sum()),
            "left": np.log2(peers[at:].sum()),
            "size": np.log2(peers.sum()),
            "length": np.log2(1 + len(sentence) / 16),
            "repeats": 6 * cosines[at, :at].max(initial=0),
            "repeated": 6 * cosines[at, at:].max(initial=0),
            "taken up": 12 * cosines[at, ~peers].max(initial=0),
        }
        values = {f"{part} {name}": value / 4 for name, value in measures.items()}
        values |= {f"{part} {name} {int(value)}": 0.3 for name, value in measures.items()}
        own = vectors[at] > 0
        words = [grouped(name, terms[own], vectors[at, own], 0.8) for name in ("any", part)]
        before = grouped(f"before {part}", union(case.grams[at - 1 : at]), length=0.4)
        opening = grouped("opening", grams(sentence.strip()[:8]), length=0.4)
        rows.append(joined([BIAS, named(values), *words, before, opening]))
    return rows


def overlap(a: Hashes, b: Hashes) -> float:
    """Return the share of the smaller set that is in the other."""
    return len(np.intersect1d(a, b, assume_unique=True)) / max(1, min(len(a), len(b)))


def aligned(aligner: Linear, cells: dict[tuple[int, int], Row]) -> Alignments:
    return dict(zip(cells, aligner.probabilities(list(cells.values()))[:, 0].tolist(), strict=True))


def alignment_rows(idfs: Linear, a: Extract, b: Extract) -> dict[tuple[int, int], Row]:
    """Return features for each two likely rationales: what they share, and any better partner."""
    ours, theirs = a.likeliest, b.likeliest
    if not (ours and theirs):
        return {}
    texts = [case.reading.grams[at] for case, own in ((a, ours), (b, theirs)) for at in own]
    terms, vectors = unit_vectors(idfs, texts)
    x, y = vectors[: len(ours)], vectors[len(ours) :]
    cosines = x @ y.T
    weighted = cosines * np.sqrt(np.outer(a.rationales[ours], b.rationales[theirs]))
    points = a.mentions[ours] @ b.mentions[theirs].T
    related = overlap(a.reading.claim_grams, b.reading.claim_grams)
    claims = [
        [overlap(case.reading.grams[at], case.reading.claim_grams) for at in own]
        for case, own in ((a, ours), (b, theirs))
    ]
    best = weighted.max(1), weighted.max(0)
    rows = {}
    for (row, column), cosine in np.ndenumerate(cosines):
        i, j, own = ours[row], theirs[column], weighted[row, column]
        parts = f"{int(a.reading.in_reasoning[i]) + int(b.reading.in_reasoning[j])} in reasoning"
        lengths = np.log1p([len(a.reading.sentences[i]), len(b.reading.sentences[j])])
        values = {
            "cosine": 4 * cosine,
            "behind": 4 * (best[0][row] + best[1][column] - 2 * own),
            "best": (int(own == best[0][row]) + int(own == best[1][column])) / 2,
            "rationales": 2 * a.rationales[i] * b.rationales[j],
            "related": 2 * related,
            "shared points": points[row, column],
            "other points": (a.mentions[i].sum() + b.mentions[j].sum()) / 2 - points[row, column],
            "claims": 2 * min(claims[0][row], claims[1][column]),
            "one claim": 2 * abs(claims[0][row] - claims[1][column]),
            "first": (int(row == 0) + int(column == 0)) / 2,
            "lengths": abs(lengths[0] - lengths[1]),
            "rivals": np.log(len(ours) * len(theirs)) / 2,
        }
        values |= {f"{parts} {name}": value / 2 for name, value in values.items()} | {parts: 1.0}
        shared = grouped("shared", terms[(x[row] > 0) & (y[column] > 0)])
        rows[i, j] = joined([BIAS, named(values), shared])
    return rows
