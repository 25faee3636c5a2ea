"""The treatment of a case by the stored cases that cite it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.hierarchy import may_overrule
from legalretrieve_indexer.authority.links import Links
from legalretrieve_indexer.backends.base import Stored, View
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.results import Citing, Treatment
from legalretrieve_reranker.citator.treatment import LABELS, Label, treatments
from legalretrieve_reranker.details.references import cited_key
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.records import Quotation
from legalretrieve_reranker.text.chinese.citations import cases
from legalretrieve_reranker.text.language import VOICES, Span, Voice
from legalretrieve_reranker.text.normalise import fold

CASES_AT_ONCE = 200


class _Said(NamedTuple):
    sentence: Span
    label: Label | None = None
    probability: float = 0


def citing_cases(view: View, cited: Card, limit: int | None) -> list[Citing]:
    """List the cases that cite one, newest first."""
    links = Links(view)
    cards = sorted(links.citing(cited), key=lambda card: card.details.date or "", reverse=True)[:limit]
    keys, found = set(links.keys(cited)), []
    for start in range(0, len(cards), CASES_AT_ONCE):
        some = cards[start : start + CASES_AT_ONCE]
        stored = view.cases([card.id for card in some])
        feature_sets = view.feature_sets(list({card.digest for _, card in stored.values()}))
        # On a cluster, a case may have been removed since its card was read.
        present = (one for card in some if (one := stored.get(card.id)) and one.card.digest in feature_sets)
        found += [_citing(one, feature_sets[one.card.digest], cited, keys) for one in present]
    return found


def _citing(stored: Stored, features: CaseFeatures, cited: Card, keys: set[str]) -> Citing:
    """Quote the sentence that says most: the court's own before any other, and a plain citation's first."""
    from legalretrieve_reranker.voices.tagging import shown_voices

    case, card = stored
    spans = [(start, end) for start, end in features.spans.tolist()]
    said = (_in_chinese if features.language == "zh" else _in_english)(fold(case.text), spans, keys)
    if not said:
        return Citing(card.id, card.title, card.details)

    def position(one: _Said) -> int:
        return int(np.searchsorted(features.spans[:, 0], one.sentence[0]))

    def weight(one: _Said) -> tuple[bool, int, float]:
        if one.label in (None, "cited"):
            return False, 0, 0
        is_apart = VOICES[features.voices[position(one)]] == "separate_opinion"
        return not is_apart, LABELS.index(one.label), one.probability

    best = max(said, key=weight)
    voice = VOICES[shown_voices(features, case.text)[position(best)]]
    sentence = Quotation.of(CitedCase(case, card.details), best.sentence, voice)
    treatment = _treatment(best.label, voice, may_overrule(card.details, cited.details))
    return Citing(card.id, card.title, card.details, sentence, treatment, sentence.citation)


def _treatment(label: Label | None, voice: Voice | None, has_power: bool) -> Treatment | None:
    """Name a label's treatment. A dissent, or a court without the power, can only criticise."""
    if label == "overruled" and (voice == "separate_opinion" or not has_power):
        return "criticised"
    return "reported_overruled" if label == "reported" else label


def _in_english(text: str, spans: Sequence[Span], keys: set[str]) -> list[_Said]:
    found = treatments(text, spans, lambda mention: not keys.isdisjoint(map(cited_key, mention.cited)))
    return [_Said(one.sentence, one.label, one.probability) for one in found]


def _in_chinese(text: str, spans: Sequence[Span], keys: set[str]) -> list[_Said]:
    """Find mentions, with no treatment: Chinese judgments seldom cite a number as authority."""
    numbered = (span for span in spans if "号" in text[slice(*span)])
    return [_Said(span) for span in numbered if keys & set(map(cited_key, cases(text[slice(*span)])))]
