"""From analysed texts to profiles: vectors, rationale labels, term counts and legal basis."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.networks import Networks
from legalretrieve_reranker.profile import VECTOR_SCALE, Profile, pack_basis
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.terms import (
    Floats,
    WeightedTerms,
    count_terms,
    hash_basis,
    rarity,
    term_weights,
    word_hashes,
)
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section

KIND_WEIGHTS = {"charge": 1.0, "cause": 1.0, "statute": 0.5, "case": 0.5}
MIN_PROBABILITY = 0.03
PREDICTED_WEIGHT = 0.4
MAX_CHANCE_OF_NONE = 0.6


@torch.inference_mode()
def build_profiles(networks: Networks, analyses: Sequence[Analysis]) -> list[Profile]:
    hashed = [word_hashes(analysis) for analysis in analyses]
    rows = [networks.encoder.rows(words) for words, _ in hashed]
    sizes = [len(analysis.spans) for analysis in analyses]
    sections = [np.array(analysis.sections) for analysis in analyses]
    bodies = [_body(own) for own in sections]

    sums = networks.encoder(np.concatenate(rows), np.concatenate([lengths for _, lengths in hashed]))
    vectors = functional.normalize(sums, dim=1)
    logits = networks.tagger(vectors, torch.as_tensor(np.concatenate(sections), device=sums.device), sizes)
    labels = [
        _labels(chances.numpy(), own)
        for chances, own in zip(logits.softmax(1).cpu().split(sizes), sections, strict=True)
    ]
    is_rationale = torch.as_tensor(np.concatenate(labels) > 0, device=sums.device)
    rationale_counts = [np.count_nonzero(own) for own in labels]
    projected = (networks.projection(vectors[is_rationale]) * VECTOR_SCALE).round().clamp(-127, 127)
    rationale_vectors = projected.to(torch.int8).cpu().split(rationale_counts)
    masses = (sums[is_rationale].norm(dim=1).sqrt() + 1e-6).cpu().split(rationale_counts)

    case_vectors = networks.encoder.whole_texts(
        [own[np.repeat(body, lengths)] for own, body, (_, lengths) in zip(rows, bodies, hashed, strict=True)]
    )
    predicted = networks.encoder.predictor(case_vectors).sigmoid().cpu().numpy()

    profiles = []
    for at, analysis in enumerate(analyses):
        terms, counts = count_terms(analysis.language, *hashed[at])
        basis = _basis_vector(networks, analysis.basis, predicted[at])
        profiles.append(
            Profile(
                language=analysis.language,
                term_norm=float(
                    np.linalg.norm(term_weights(networks.rarities, terms, counts)) + np.float32(1)
                ),
                spans=np.array(analysis.spans, np.int32),
                vector=case_vectors[at].cpu().numpy().copy(),
                masses=(masses[at] / masses[at].sum()).numpy(),
                terms=terms,
                basis_terms=basis.terms,
                basis_weights=basis.weights,
                counts=counts,
                labels=labels[at],
                rationale_vectors=rationale_vectors[at].numpy().copy(),
                stated=pack_basis(analysis.basis),
            )
        )
    return profiles


def _body(sections: NDArray[np.int64]) -> NDArray[np.bool_]:
    """The facts and the reasoning; everything, if a text has neither."""
    body: NDArray[np.bool_] = (sections == Section.FACTS) | (sections == Section.REASONING)
    return body if body.any() else ~body


def _labels(chances: Floats, sections: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Someone who gives only facts has chosen them already, so the tagger just gives them their types."""
    body = _body(sections)
    chosen = body & (chances[:, 0] < MAX_CHANCE_OF_NONE)
    if Section.REASONING not in sections or not chosen.any():
        chosen = body
    return np.asarray((chances[:, 1:].argmax(1) + 1) * chosen, np.uint8)


def _basis_vector(networks: Networks, stated: list[Basis], predicted: Floats) -> WeightedTerms:
    """What the text states, and predictions for the kinds of basis on which it is silent."""
    kinds = {item.kind for item in stated}
    if kinds & {"charge", "cause"}:
        kinds |= {"charge", "cause"}
    likely = [
        at for at in np.flatnonzero(predicted >= MIN_PROBABILITY) if networks.labels[at].kind not in kinds
    ]
    items = stated + [networks.labels[at] for at in likely]
    certainty = np.concatenate([np.ones(len(stated)), predicted[likely]])
    terms, first = np.unique(hash_basis(items), return_index=True)
    weights = (certainty * [KIND_WEIGHTS[item.kind] for item in items])[first]
    weights *= rarity(networks.rarities, terms)
    # The floor keeps a few faint guesses from being blown up to a full-length vector.
    weights /= np.hypot(np.linalg.norm(weights), 1)
    weights[first >= len(stated)] *= PREDICTED_WEIGHT
    return WeightedTerms(terms, weights.astype(np.float32))
