"""How much wording two texts share, passage by passage of the query."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from legalretrieve_reranker.features.profile import Profile
from legalretrieve_reranker.features.terms import MAX_COUNT, overlaps, term_weights

PASSAGE_TERMS = 360
MAX_PASSAGES = 64
NORM = 4


def shared_words(
    idfs: NDArray[np.uint8], query: Profile, candidates: Sequence[Profile]
) -> NDArray[np.float64]:
    """A TF-IDF cosine in which the query's best-matching passages count most, to the power 1/3.

    An earlier case usually bears on one part of a long query. With q_p the vector of passage p and c the
    candidate's, the cosine is ‖(q_p · c)‖₄ / (‖(|q_p|)‖₄ |c|). A short query is one passage.
    """
    running = query.terms if query.running is None else query.running
    if not len(running):
        return np.zeros(len(candidates))
    passages = min(max(1, round(len(running) / PASSAGE_TERMS)), MAX_PASSAGES)
    cells = np.searchsorted(query.terms, running) * passages + np.arange(len(running)) * passages // len(
        running
    )
    counts = np.bincount(cells, minlength=len(query.terms) * passages).reshape(-1, passages)
    weights = term_weights(idfs, query.terms[:, None], counts.clip(max=MAX_COUNT).astype(np.uint8))

    owners, at, place = overlaps(query.terms, [candidate.terms for candidate in candidates])
    theirs = np.concatenate([candidate.counts for candidate in candidates])[at]
    products = functional.embedding_bag(
        torch.from_numpy(place),
        torch.from_numpy(weights),
        torch.from_numpy(np.searchsorted(owners, np.arange(len(candidates)))),
        mode="sum",
        per_sample_weights=torch.from_numpy(term_weights(idfs, query.terms[place], theirs)),
    ).numpy()
    scale = np.linalg.norm(np.linalg.norm(weights, axis=0), NORM)
    norms = np.array([candidate.term_norm for candidate in candidates])
    cosines: NDArray[np.float64] = np.linalg.norm(products.astype(np.float64), NORM, axis=1) / (scale * norms)
    return np.cbrt(cosines)
