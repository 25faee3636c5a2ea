"""Fit the English match head, for which nobody graded pairs: a judgment resembles the cases that it cites."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.extract import build_profiles
from legalretrieve_reranker.features.profile import FORMS, Form
from legalretrieve_reranker.model.parameters import Head, LanguageParameters
from legalretrieve_reranker.scoring.lexical import shared_words
from legalretrieve_reranker.scoring.scorer import match
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.folding import fold
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.stages.head import ordinal_fit, sigmoid

CAPTION_CHARACTERS = 300
CITING, CITED, NOMINATED, STRANGERS = 160, 1200, 24, 8
FEWEST_QUERIES = 20
FACT_SENTENCES = 20


def _links(corpus: Corpus) -> dict[int, set[int]]:
    """For each judgment, those that it cites. A judgment's own citations stand in its caption."""
    own = [
        {name for _, name in citations(fold(judgment.text[:CAPTION_CHARACTERS]))}
        for judgment in corpus.judgments
    ]
    known_as = {name: at for at, names in enumerate(own) for name in names}
    links = {
        at: {known_as[item.name] for item in judgment.basis if item.name in known_as} - {at}
        for at, judgment in enumerate(corpus.judgments)
        if not own[at] & {item.name for item in judgment.basis}
    }
    return {at: cited for at, cited in links.items() if cited}


def _queries(text: str) -> Iterator[Analysis]:
    """The judgment without the sentences that cite, and the opening of its facts."""
    whole = analyse(text)
    sentences = [
        (text[start:end], section)
        for (start, end), section in zip(whole.spans, whole.sections, strict=True)
        if not any(citations(whole.folded[start:end]))
    ]
    facts = [sentence for sentence, section in sentences if section == Section.FACTS][:FACT_SENTENCES]
    for chosen in ([sentence for sentence, _ in sentences], facts):
        if len(chosen) >= FACT_SENTENCES // 2:
            yield analyse(chosen)


class _Example(NamedTuple):
    """One query's signals, a row a candidate."""

    form: Form
    nominated: NDArray[np.float64]
    is_cited: NDArray[np.bool_]
    strangers: NDArray[np.float64]


def _examples(
    parameters: LanguageParameters, corpus: Corpus, random: np.random.Generator
) -> Iterator[_Example]:
    links = _links(corpus)
    citing = random.permutation(sorted(links))[:CITING].tolist()
    others = random.permutation(sorted({at for own in links.values() for at in own})).tolist()
    stock = list(dict.fromkeys([at for own in citing for at in links[own]] + others))[:CITED]
    profiles = [build_profiles(parameters, [analyse(corpus.judgments[at].text)])[0] for at in stock]
    vectors = np.array([profile.vector for profile in profiles])
    for at in citing:
        for analysis in _queries(corpus.judgments[at].text):
            [query] = build_profiles(parameters, [analysis])
            by_words = np.argsort(-shared_words(parameters.idfs, query, profiles))[:NOMINATED]
            by_vector = np.argsort(-vectors @ query.vector)[: NOMINATED // 2]
            nominated = [own for own in np.union1d(by_words, by_vector) if stock[own] != at]
            is_cited = np.array([stock[own] in links[at] for own in nominated])
            if is_cited.any():
                chosen = nominated + random.integers(len(stock), size=STRANGERS).tolist()
                signals = np.array(
                    [own.signals for own in match(parameters, query, [profiles[i] for i in chosen])]
                )
                yield _Example(query.form, signals[:-STRANGERS], is_cited, signals[-STRANGERS:])


def fit_to_citations(parameters: LanguageParameters, corpus: Corpus, random: np.random.Generator) -> int:
    """Returns the number of queries used. A head that has too few stays as it is.

    The weights tell a cited case from the others that the first stage would nominate. Half of the cited cases
    are then a "match", and one stranger in thirty is a "partial" one.
    """
    examples, used = list(_examples(parameters, corpus, random)), 0
    for form in FORMS:
        own = [example for example in examples if example.form == form]
        if len(own) < FEWEST_QUERIES:
            continue
        _, nominated, is_cited, strangers = zip(*own, strict=True)
        cited = np.concatenate(is_cited)
        centred = np.concatenate([signals - signals.mean(0) for signals in nominated])
        weights, _ = ordinal_fit(centred, cited.astype(np.int64), shrinkage=0)
        baseline = -float(np.median(np.concatenate(nominated)[cited] @ weights))
        lowest = min(
            sigmoid(float(np.quantile(np.concatenate(strangers) @ weights, 29 / 30)) + baseline), 0.4
        )
        parameters.heads[form] = Head(weights, baseline, lowest, 0.5)
        used += len(own)
    return used
