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
from legalretrieve_reranker.terms import Floats, WeightedTerms, count_terms, hash_basis, rarity, word_hashes
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section

# Lucene allows 1,024 clauses a query; the rest is left for filters.
MAX_QUERY_TERMS = 900


def term_frequency(counts: NDArray[np.uint8]) -> Floats:
    return 1 + np.log(counts, dtype=np.float32)


def query_terms(networks: Networks, query: Profile) -> WeightedTerms:
    boosts = term_frequency(query.counts)
    chosen = np.argsort(-boosts * rarity(networks.rarities, query.terms), kind="stable")[:MAX_QUERY_TERMS]
    return WeightedTerms(query.terms[chosen], boosts[chosen])


@torch.inference_mode()
def build_profiles(networks: Networks, analyses: Sequence[Analysis]) -> list[Profile]:
    hashed = [word_hashes(analysis) for analysis in analyses]
    sizes = [len(analysis.spans) for analysis in analyses]
    rows = networks.encoder.rows(np.concatenate([words for words, _ in hashed]))
    sums = networks.encoder(rows, np.concatenate([lengths for _, lengths in hashed]))
    sections = torch.tensor([section for item in analyses for section in item.sections], device=sums.device)
    vectors = functional.normalize(sums, dim=1)
    logits = networks.tagger(vectors, sections, sizes)
    projected = (networks.projection(vectors) * VECTOR_SCALE).round().clamp(-127, 127).to(torch.int8)
    profiles = []
    for analysis, (words, lengths), *own in zip(
        analyses, hashed, sums.split(sizes), logits.split(sizes), projected.split(sizes), strict=True
    ):
        own_sums, own_logits, own_vectors = own
        labels = own_logits.argmax(1)
        if not labels.any():
            labels = own_logits[:, 1:].argmax(1) + 1
        masses = own_sums.norm(dim=1)[labels > 0] + 1e-6
        vector = functional.normalize(own_sums.sum(0), dim=0)
        terms, counts = count_terms(analysis.language, words, lengths)
        basis = _basis_vector(networks, analysis.basis, vector)
        profiles.append(
            Profile(
                language=analysis.language,
                term_norm=float(np.float32(np.linalg.norm(term_frequency(counts) * rarity(networks.rarities, terms)) + 1)),
                spans=np.array(analysis.spans, np.int32),
                vector=vector.cpu().numpy(),
                masses=(masses / masses.sum()).cpu().numpy(),
                terms=terms,
                basis_terms=basis.terms,
                basis_weights=basis.weights,
                counts=counts,
                labels=labels.to(torch.uint8).cpu().numpy(),
                rationale_vectors=own_vectors[labels > 0].cpu().numpy(),
                stated=pack_basis(analysis.basis),
            )
        )
    return profiles


def _basis_vector(networks: Networks, stated: list[Basis], vector: Tensor) -> WeightedTerms:
    terms = np.unique(hash_basis(stated))
    weights = rarity(networks.rarities, terms)
    return WeightedTerms(terms, weights / (np.linalg.norm(weights) + 1))
