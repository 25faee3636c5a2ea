"""Turn matches into quotations and a short summary. Nothing is generated, so nothing can be invented."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from legalretrieve_reranker.features.basis_predictor import probability
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_reranker.features.terms import hash_basis
from legalretrieve_reranker.judge.answer import answering
from legalretrieve_reranker.judge.judge import Judge, shipped_judge
from legalretrieve_reranker.judge.pairing import Pairing, pair_up
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.notices import phrases_in
from legalretrieve_reranker.records import (
    Alignment,
    Comparison,
    Quotation,
    Rationale,
    Sentence,
    SharedBasis,
    Verdict,
    Voice,
    starts_in,
)
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.scorer import Match
from legalretrieve_reranker.scoring.signals import SIGNALS
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.text.location import QuotedText
from legalretrieve_reranker.text.quantities import differing_quantities
from legalretrieve_reranker.voices.tagging import shown_voices

KIND_ORDER = ("charge", "cause", "statute", "case")
# A predicted basis is named only if it is at least this likely.
MIN_PROBABILITY = 0.08
MAX_NAMES = 2  # of legal bases in a summary


def explain(
    parameters: LanguageParameters, matches: Sequence[Match], query_text: str, sources: Sequence[QuotedText]
) -> list[Comparison]:
    """Return a comparison for each match of one query. `sources` holds the candidates' texts, in order."""
    judge = shipped_judge(matches[0].query.language, parameters.device)
    query = query_side(parameters, matches[0].query, query_text)
    cases = [case_side(parameters, found.candidate, one) for found, one in zip(matches, sources, strict=True)]
    pairings = pair_up(judge, parameters, query, cases, [found.score for found in matches])
    return [
        _comparison(parameters, judge, found, query, case, pairing)
        for found, case, pairing in zip(matches, cases, pairings, strict=True)
    ]


def query_side(parameters: LanguageParameters, query: CaseFeatures, text: str) -> QuerySide:
    heaviest = query.labels.nonzero()[0][np.argsort(-query.masses, kind="stable")]
    sentences = [Sentence(*one) for one in _sentences(query, text)]
    return QuerySide(parameters, query.language, text, sentences, heaviest.tolist())


def case_side(parameters: LanguageParameters, case: CaseFeatures, source: QuotedText) -> CaseSide:
    return CaseSide(parameters, case.language, source.text, quotations(case, source))


def _passage(ends: tuple[int, int] | None, case: CaseSide) -> Quotation | None:
    if ends is None:
        return None
    first, last = (case.sentences[at] for at in ends)
    return replace(first, end=last.end, text=first.source.text[first.start : last.end])


def _comparison(
    parameters: LanguageParameters,
    judge: Judge,
    found: Match,
    query: QuerySide,
    case: CaseSide,
    pairing: Pairing,
) -> Comparison:
    passage = _passage(answering(judge, parameters, query, case, found), case)
    language = found.query.language
    head, limits = parameters.head_for(found.query), judge.calibration
    weights = _weights(parameters, found, head.weights.get("alignment", 0))
    a, b = list(query.sentences), list(case.sentences)
    alignments: list[Alignment] = []
    conflicts: list[Alignment] = []
    for (at_a, at_b), relation in pairing.pairs.items():
        opposed = relation.opposite >= limits.opposite_from
        agrees = False if opposed else relation.agrees >= limits.agrees_from or None
        differing = differing_quantities(language, a[at_a].text, b[at_b].text)
        confidence = round(relation.point, 3)  # its last digits depend on what else was in the batch
        pair = Alignment(at_a, at_b, weights.pop((at_a, at_b), 0.0), agrees, confidence, differing)
        (conflicts if opposed else alignments).append(pair)
        # A counterpart is a key sentence, though the tagger passed it over.
        b[at_b] = replace(b[at_b], rationale=b[at_b].rationale or a[at_a].rationale)

    parts = {"baseline": head.baseline} | {
        signal.part: 0.0 for signal in SIGNALS.values() if signal.part != "baseline"
    }
    if not parameters.passages:
        del parts["encoder"]
    for name, value in found.signals.items():
        parts[SIGNALS[name].part] += head.weights[name] * value
    for name, pairs in ("alignments", alignments), ("conflicts", conflicts):
        parts[name] = sum((pair.weight for pair in pairs), 0.0)
    parts["loose_matches"] = sum(weights.values(), 0.0)
    shared = _shared_basis(found.query, found.candidate)
    aligned, total = len({pair.a for pair in alignments}), len(found.query.masses)
    return Comparison(
        language=language,
        verdict=found.verdict,
        score=found.score,
        parts=parts,
        summary=_summary(language, found.verdict, shared, aligned, len(conflicts), total),
        shared_basis=shared,
        a=a,
        b=b,
        alignments=alignments,
        conflicts=conflicts,
        only_a=pairing.absent_a,
        only_b=[at for at in pairing.absent_b if not starts_in(b[at], passage)],
        passage=passage,
    )


def _weights(parameters: LanguageParameters, found: Match, weight: float) -> dict[tuple[int, int], float]:
    """Return the contribution of each pair of the transport plan to the score's logit."""
    if not weight:
        return {}
    targets, _, gains = (rows[0] for rows in align(found.query, [found.candidate], parameters.device))
    ours, theirs = found.query.labels.nonzero()[0], found.candidate.labels.nonzero()[0][targets]
    return dict(
        zip(
            zip(ours.tolist(), theirs.tolist(), strict=True),
            (gains.astype(float) * weight).tolist(),
            strict=True,
        )
    )


def quotations(features: CaseFeatures, source: QuotedText) -> list[Quotation]:
    """Return every sentence of `source`, the case that `features` were extracted from."""
    return [Quotation(*one, source) for one in _sentences(features, source.text)]


def _sentences(
    features: CaseFeatures, text: str
) -> Iterator[tuple[int, int, str, Rationale | None, Voice | None]]:
    starts, ends = features.spans.T.tolist()
    labels, voices = features.labels.tobytes(), shown_voices(features, text).tobytes()
    for start, end, label, voice in zip(starts, ends, labels, voices, strict=True):
        yield start, end, text[start:end], RATIONALES[label], VOICES[voice]


def _shared_basis(query: CaseFeatures, candidate: CaseFeatures) -> list[SharedBasis]:
    """Return the shared items that the candidate itself states, by kind and then by weight."""
    weights = dict(zip(query.basis_terms.tolist(), query.basis_weights.tolist(), strict=True))
    stated, offered = set(query.basis), candidate.basis
    shared = [
        (
            KIND_ORDER.index(item.kind),
            -weights.get(term, 0),
            SharedBasis(item.kind, item.name, item not in stated),
        )
        for item, term in zip(offered, hash_basis(offered).tolist(), strict=True)
        if item in stated or probability(item.kind, weights.get(term, 0)) >= MIN_PROBABILITY
    ]
    return [item for *_, item in sorted(shared, key=lambda entry: entry[:2])]


def _summary(
    language: str, verdict: Verdict, shared: list[SharedBasis], aligned: int, opposed: int, total: int
) -> str:
    """Return the comparison in two or three sentences of its own language."""
    phrases = phrases_in(language, "summary")
    sentences = [
        phrases[verdict],
        phrases["aligned" if aligned else "unaligned"].format(aligned=aligned, total=total),
    ]
    if opposed:
        sentences.append(phrases["opposed"].format(opposed=opposed))
    if shared:
        predicted = shared[0].predicted
        names = [item.name for item in shared if item.predicted == predicted][:MAX_NAMES]
        sentences.append(
            phrases["predicted" if predicted else "stated"].format(names=phrases["and"].join(names))
        )
    return phrases["between"].join(sentences)
