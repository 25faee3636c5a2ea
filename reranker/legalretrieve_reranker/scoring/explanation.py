"""Turn a match into quotations and a short summary. Nothing is generated, so nothing can be invented."""

from weakref import WeakKeyDictionary

import numpy as np

from legalretrieve_reranker.features.basis_predictor import chance
from legalretrieve_reranker.features.profile import Profile
from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_reranker.features.terms import hash_basis
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Alignment, Basis, Comparison, Sentence, SharedBasis
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.scorer import Match
from legalretrieve_reranker.scoring.signals import SIGNALS
from legalretrieve_reranker.scoring.summary import summarise
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.text.stances import opposite

KIND_ORDER = ("charge", "cause", "statute", "case")
# A predicted basis is named only if it is at least this likely.
MIN_CHANCE = 0.08
# A query's sentences and stated basis serve all its hits, and go when its profile does.
_QUERIES: WeakKeyDictionary[Profile, tuple[list[Sentence], set[Basis]]] = WeakKeyDictionary()


def explain(parameters: LanguageParameters, found: Match, query_text: str, candidate_text: str) -> Comparison:
    query, candidate, verdict = found.query, found.candidate, found.verdict
    head, b = parameters.head_for(query), _sentences(candidate, candidate_text)
    quoted, stated = _QUERIES.get(query) or _QUERIES.setdefault(
        query, (_sentences(query, query_text), set(query.basis))
    )
    targets, costs, gains = (rows[0] for rows in align(query, [candidate], parameters.device))
    rationales_a, partners = query.labels.nonzero()[0], candidate.labels.nonzero()[0][targets]
    # No pair is aligned without the test for opposites.
    related = np.flatnonzero(costs < max(head.opposed_below, head.aligned_below))
    opposed = np.zeros(len(costs), np.bool_)
    opposed[related] = opposite(
        query.language, [(quoted[rationales_a[row]], b[partners[row]]) for row in related]
    )
    limit = head.mismatch_aligned_below if verdict == "mismatch" else head.aligned_below
    aligned = (costs < limit) & ~opposed

    weights = gains.astype(float) * head.weights.get("alignment", 0)
    parts = {"baseline": head.baseline} | {
        signal.part: 0.0 for signal in SIGNALS.values() if signal.part != "baseline"
    }
    for name, value in found.signals.items():
        parts[SIGNALS[name].part] += head.weights[name] * value
    parts["alignments"], parts["conflicts"] = float(weights[aligned].sum()), float(weights[opposed].sum())
    parts["loose_matches"] = float(weights[~aligned & ~opposed].sum())
    alignments, conflicts = (
        [
            Alignment(int(rationales_a[row]), int(partners[row]), float(weights[row]))
            for row in np.lexsort((costs, -gains))
            if chosen[row]
        ]
        for chosen in (aligned, opposed)
    )
    shared = _shared_basis(query, stated, candidate)
    return Comparison(
        language=query.language,
        verdict=verdict,
        score=found.score,
        parts=parts,
        summary=summarise(
            query.language, verdict, shared, len(alignments), len(conflicts), len(rationales_a)
        ),
        shared_basis=shared,
        a=list(quoted),
        b=b,
        alignments=alignments,
        conflicts=conflicts,
    )


def _sentences(profile: Profile, text: str) -> list[Sentence]:
    starts, ends = profile.spans.T.tolist()
    labels, voices = profile.labels.tobytes(), profile.voices.tobytes()
    return [
        Sentence(start, end, text[start:end], RATIONALES[label], VOICES[voice])
        for start, end, label, voice in zip(starts, ends, labels, voices, strict=True)
    ]


def _shared_basis(query: Profile, stated: set[Basis], candidate: Profile) -> list[SharedBasis]:
    """Only what the candidate itself states is named: by kind, then the most telling first."""
    weights = dict(zip(query.basis_terms.tolist(), query.basis_weights.tolist(), strict=True))
    offered = candidate.basis
    shared = [
        (
            KIND_ORDER.index(item.kind),
            -weights.get(term, 0),
            SharedBasis(item.kind, item.name, item not in stated),
        )
        for item, term in zip(offered, hash_basis(offered).tolist(), strict=True)
        if item in stated or chance(item.kind, weights.get(term, 0)) >= MIN_CHANCE
    ]
    return [item for *_, item in sorted(shared, key=lambda entry: entry[:2])]
