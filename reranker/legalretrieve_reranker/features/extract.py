"""From analysed texts to profiles: vectors, rationale labels, term counts and legal basis."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.word_vectors import Rows
from legalretrieve_reranker.features.basis_predictor import basis_vector, civil_chance
from legalretrieve_reranker.features.profile import VECTOR_SCALE, Profile, pack_basis
from legalretrieve_reranker.features.terms import (
    Floats,
    count_terms,
    running_terms,
    term_weights,
    word_hashes,
)
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import VOICES, Section
from legalretrieve_reranker.text.stances import stances

MAX_CHANCE_OF_NONE = 0.6
FEWEST_WORDS, FEWEST_RATIONALES = 3, 10

Sections = NDArray[np.int64]
Labels = NDArray[np.uint8]
Chosen = NDArray[np.bool_]


@torch.inference_mode()
def build_profiles(parameters: LanguageParameters, analyses: Sequence[Analysis]) -> list[Profile]:
    words, lengths = zip(*map(word_hashes, analyses), strict=True)
    rows = [parameters.encoder.rows(own) for own in words]
    sections = [np.array(analysis.sections) for analysis in analyses]

    def words_of(chosen: list[Chosen]) -> list[Rows]:
        return [own[np.repeat(kept, sizes)] for own, kept, sizes in zip(rows, chosen, lengths, strict=True)]

    sums = parameters.encoder(np.concatenate(rows), np.concatenate(lengths))
    bodies = list(map(body, sections))
    body_words = words_of(bodies)
    if reader := parameters.reader:
        # Only the body can hold a rationale, so the rest is not worth a transformer's time.
        read = reader.read(analyses, bodies)
        vectors, whole_texts = reader.sentences(read), reader.whole_texts(read, list(map(len, sections)))
    else:
        vectors, whole_texts = sums, parameters.encoder.whole_texts(body_words)
    labels = tag(parameters, vectors, sections, lengths)
    rationales = torch.as_tensor(np.concatenate(labels) > 0, device=sums.device)
    rationale_counts = [int(np.count_nonzero(own)) for own in labels]
    projected = parameters.projection(functional.normalize(vectors[rationales], dim=1)) * VECTOR_SCALE
    rationale_vectors = projected.round().clamp(-127, 127).to(torch.int8).cpu().split(rationale_counts)
    masses = sentence_masses(sums[rationales]).cpu().split_with_sizes(rationale_counts)
    case_vectors = whole_texts.cpu().numpy()
    predicted = parameters.predictor(words_of(list(map(story, labels, sections)))).exp().cpu().numpy()

    profiles = []
    for at, analysis in enumerate(analyses):
        running = running_terms(analysis.language, words[at], lengths[at])
        terms, counts = count_terms(running)
        # With no known word, a prediction is only the prior.
        chances = predicted[at] * body_words[at].any()
        basis = basis_vector(parameters.predictor, parameters.idfs, analysis.basis, chances)
        taken = stances(analysis, np.flatnonzero(labels[at]).tolist())
        profiles.append(
            Profile(
                language=analysis.language,
                form="judgment" if Section.REASONING in analysis.sections else "facts",
                term_norm=float(np.linalg.norm(term_weights(parameters.idfs, terms, counts)) + np.float32(1)),
                civil=float(np.float32(civil_chance(parameters.predictor, analysis.basis, chances))),
                spans=np.array(analysis.spans, np.int32),
                vector=case_vectors[at].copy(),
                masses=(masses[at] / masses[at].sum()).numpy(),
                terms=terms,
                basis_terms=basis.terms,
                basis_weights=basis.weights,
                affirmed=taken.affirmed,
                denied=taken.denied,
                clauses=taken.clauses,
                stance_counts=taken.counts,
                counts=counts,
                labels=labels[at],
                voices=np.fromiter(map(VOICES.index, analysis.voices), np.uint8),
                rationale_vectors=rationale_vectors[at].numpy().copy(),
                stated=pack_basis(analysis.basis),
                running=running,
            )
        )
    return profiles


def tag(
    parameters: LanguageParameters,
    sums: Tensor,
    sections: Sequence[Sections],
    lengths: Sequence[NDArray[np.int64]],
) -> list[Labels]:
    """Each text's rationale labels, from the encoder's `sums` for all their sentences."""
    sizes = [len(own) for own in sections]
    flat = torch.as_tensor(np.concatenate(sections), device=sums.device)
    chances = parameters.tagger(functional.normalize(sums, dim=1), flat, sizes).softmax(1).cpu().split(sizes)
    return list(map(_labels, (own.numpy() for own in chances), sections, lengths))


def sentence_masses(sums: Tensor) -> Tensor:
    """A sentence with more telling words carries more mass."""
    masses: Tensor = sums.norm(dim=1).sqrt() + 1e-6
    return masses


def story(labels: Labels, sections: Sections) -> Chosen:
    """The sentences that tell what happened, without the evidence for it."""
    told: Chosen = (labels > 0) & (sections == Section.FACTS)
    return told if told.any() else labels > 0


def body(sections: Sections) -> Chosen:
    """The facts and the reasoning; everything, if a text has neither."""
    inside: Chosen = (sections == Section.FACTS) | (sections == Section.REASONING)
    return inside if inside.any() else ~inside


def _labels(chances: Floats, sections: Sections, lengths: NDArray[np.int64]) -> Labels:
    """Someone who gives only facts has chosen them already, so the tagger just gives them their types."""
    inside = body(sections)
    eligible = inside & (lengths >= FEWEST_WORDS)
    chosen = eligible & (chances[:, 0] < MAX_CHANCE_OF_NONE)
    # A long judgment in a field that the tagger does not know would otherwise have next to nothing to align.
    likeliest = np.flatnonzero(eligible)[chances[eligible, 0].argsort(kind="stable")]
    chosen[likeliest[: min(len(likeliest) // 5, FEWEST_RATIONALES)]] = True
    if Section.REASONING not in sections or not chosen.any():
        chosen = inside & (lengths > 0) if lengths[inside].any() else inside
    return np.asarray((chances[:, 1:].argmax(1) + 1) * chosen, np.uint8)
