"""Feature extraction from analysed texts: vectors, rationale labels, term counts and legal basis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Words
from legalretrieve_reranker.encoders.transformer.passages import PassageEncoder
from legalretrieve_reranker.encoders.word_vectors import UNKNOWN
from legalretrieve_reranker.features.basis_predictor import basis_vector, civil_probability
from legalretrieve_reranker.features.case_features import VECTOR_SCALE, CaseFeatures, pack_basis
from legalretrieve_reranker.features.terms import (
    Floats,
    postings,
    term_sequence,
    term_weights,
    word_hashes,
)
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import VOICES, Section

MAX_PROBABILITY_OF_NONE = 0.6
FEWEST_WORDS, FEWEST_RATIONALES = 3, 10

Sections = NDArray[np.int64]
Labels = NDArray[np.uint8]
Chosen = NDArray[np.bool_]


@torch.inference_mode()
def extract_features(parameters: LanguageParameters, analyses: Sequence[Analysis]) -> list[CaseFeatures]:
    """Return the features of each analysis. All must be in the language of `parameters`."""
    hashes, lengths = zip(*map(word_hashes, analyses), strict=True)
    sections = [np.array(analysis.sections) for analysis in analyses]
    texts = list(map(Words, analyses, map(parameters.encoder.rows, hashes), lengths, map(body, sections)))
    encoded = parameters.text_encoder.encode(texts)
    labels = tag(parameters, encoded.sentences, sections, lengths)
    rationales = torch.as_tensor(np.concatenate(labels) > 0, device=parameters.device)
    rationale_counts = [int(np.count_nonzero(own)) for own in labels]
    projected = (
        parameters.projection(functional.normalize(encoded.sentences[rationales], dim=1)) * VECTOR_SCALE
    )
    rationale_vectors = projected.round().clamp(-127, 127).to(torch.int8).cpu().split(rationale_counts)
    # With any encoder, the word table says how telling a sentence is.
    sums = parameters.encoder(
        np.concatenate([text.rows_in(own > 0) for text, own in zip(texts, labels, strict=True)]),
        np.concatenate(lengths)[np.concatenate(labels) > 0],
    )
    masses = sentence_masses(sums).cpu().split_with_sizes(rationale_counts)
    case_vectors = encoded.cases.cpu().numpy()
    facts = list(map(Words.rows_in, texts, map(key_facts, labels, sections)))
    predicted = parameters.predictor(facts).exp().cpu().numpy()

    extracted = []
    for at, (analysis, text) in enumerate(zip(analyses, texts, strict=True)):
        sequence = term_sequence(parameters.settings.terms, analysis, hashes[at], lengths[at])
        blocks = _blocks(lengths[at], parameters.settings.block_words)
        terms, counts, places = postings(sequence.terms, blocks[sequence.sentences])
        known = np.repeat(text.body, text.lengths) & (text.rows != UNKNOWN)
        reasons = np.bincount(blocks, sections[at] == Section.REASONING) > 0
        # With no known word, a prediction is only the prior.
        probabilities = predicted[at] * known.any()
        basis = basis_vector(parameters.predictor, parameters.idfs, analysis.basis, probabilities)
        extracted.append(
            CaseFeatures(
                language=analysis.language,
                form="judgment" if reasons.any() else "facts",
                term_norm=float(np.linalg.norm(term_weights(parameters.idfs, terms, counts)) + np.float32(1)),
                civil=float(
                    np.float32(civil_probability(parameters.predictor, analysis.basis, probabilities))
                ),
                spans=np.array(analysis.spans, np.int32),
                vector=case_vectors[at].copy(),
                masses=(masses[at] / masses[at].sum()).numpy(),
                terms=terms,
                basis_terms=basis.terms,
                basis_weights=basis.weights,
                counts=counts,
                labels=labels[at],
                voices=np.fromiter(map(VOICES.index, analysis.voices), np.uint8),
                rationale_vectors=rationale_vectors[at].numpy().copy(),
                stated=pack_basis(analysis.basis),
                block_sizes=np.bincount(np.repeat(blocks, text.lengths)[known], None, len(reasons)).astype(
                    np.uint32
                ),
                places=places,
                words=text.rows[known].astype(np.uint16),
                block_reasons=reasons if reasons.any() else ~reasons,
                sequence=sequence.terms,
            )
        )
    return _with_passages(parameters.passages, texts, extracted) if parameters.passages else extracted


def _with_passages(
    encoder: PassageEncoder, texts: Sequence[Words], extracted: Sequence[CaseFeatures]
) -> list[CaseFeatures]:
    passages = []
    for text, features in zip(texts, extracted, strict=True):
        masses = np.zeros(len(text.body), np.float32)
        masses[features.labels > 0] = features.masses
        passages.append(encoder.choose(text.analysis, text.body, masses))
    return [
        replace(features, passages=own, passage_vectors=vectors)
        for features, own, vectors in zip(extracted, passages, encoder.encode(passages), strict=True)
    ]


def _blocks(lengths: NDArray[np.int64], size: int) -> NDArray[np.uint16]:
    """Return each sentence's block. Sentences that start within the same `size` words share one."""
    stretches = (lengths.cumsum() - lengths) // size
    blocks: NDArray[np.uint16] = (
        (np.diff(stretches, prepend=0) > 0).cumsum().clip(max=0xFFFF).astype(np.uint16)
    )
    return blocks


def tag(
    parameters: LanguageParameters,
    sums: Tensor,
    sections: Sequence[Sections],
    lengths: Sequence[NDArray[np.int64]],
) -> list[Labels]:
    """Return each text's rationale labels, given the encoder's `sums` for all their sentences."""
    sizes = [len(own) for own in sections]
    flat = torch.as_tensor(np.concatenate(sections), device=sums.device)
    probabilities = (
        parameters.tagger(functional.normalize(sums, dim=1), flat, sizes).softmax(1).cpu().split(sizes)
    )
    return list(map(_labels, (own.numpy() for own in probabilities), sections, lengths))


def sentence_masses(sums: Tensor) -> Tensor:
    """Return each sentence's transport mass, which grows with how telling its words are."""
    masses: Tensor = sums.norm(dim=1).sqrt() + 1e-6
    return masses


def key_facts(labels: Labels, sections: Sections) -> Chosen:
    """Select the rationales in the facts section, or all rationales if it has none."""
    told: Chosen = (labels > 0) & (sections == Section.FACTS)
    return told if told.any() else labels > 0


def body(sections: Sections) -> Chosen:
    """Select the facts and the reasoning, or every sentence if the text has neither."""
    inside: Chosen = (sections == Section.FACTS) | (sections == Section.REASONING)
    return inside if inside.any() else ~inside


def _labels(probabilities: Floats, sections: Sections, lengths: NDArray[np.int64]) -> Labels:
    """Choose and type the rationales. A text without reasoning keeps all the facts its writer chose."""
    inside = body(sections)
    eligible = inside & (lengths >= FEWEST_WORDS)
    chosen = eligible & (probabilities[:, 0] < MAX_PROBABILITY_OF_NONE)
    # A long judgment in a field that the tagger does not know would otherwise have next to nothing to align.
    likeliest = np.flatnonzero(eligible)[probabilities[eligible, 0].argsort(kind="stable")]
    chosen[likeliest[: min(len(likeliest) // 5, FEWEST_RATIONALES)]] = True
    if Section.REASONING not in sections or not chosen.any():
        chosen = inside & (lengths > 0) if lengths[inside].any() else inside
    return np.asarray((probabilities[:, 1:].argmax(1) + 1) * chosen, np.uint8)
