"""Each signal against a plain or an independent computation of it. All texts are fictional."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st

import legalretrieve
from legalretrieve_reranker.features.terms import boost, hash_words, idf, postings, term_sequence, word_hashes
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.scoring import lexical, signals, word_transport
from legalretrieve_reranker.scoring.head import Head, blend
from legalretrieve_reranker.scoring.signals import SIGNALS, measure
from legalretrieve_reranker.text.analysis import analyse

SAMPLES = Path(legalretrieve.__file__).parent / "samples"
CASES = {
    language: [json.loads(line)["text"] for line in (SAMPLES / f"{name}.jsonl").read_bytes().splitlines()]
    for language, name in (("zh", "chinese"), ("en", "english"))
}
STORIES = {
    "zh": "同学跟我借了八万块，没写借条，现在他不认账，利息也不给，我能要回来吗",
    "en": "I slipped on spilled oil in a store and broke my wrist, and there was no warning sign",
}
each_language = pytest.mark.parametrize("language", CASES)


@pytest.fixture(scope="module")
def model():
    return Model(device="cpu")


def searched(model, language, query=None):
    texts = query or STORIES[language], *CASES[language][2:10]
    query, *candidates = model.feature_sets([analyse(text) for text in texts])
    return model.parameters(language), query, candidates


def signal(name, parameters, query, candidates):
    return measure(parameters, query, candidates, [name])[name]


def query_weights(parameters, query):
    weights = boost(parameters.boosts, query.terms) * idf(parameters.idfs, query.terms)
    weights = weights * query.counts.astype(float) ** lexical.REPEAT_POWER
    return dict(zip(query.terms.tolist(), (weights / weights.sum()).tolist(), strict=True))


def terms_of(kind, text):
    analysis = analyse(text)
    return term_sequence(kind, analysis, *word_hashes(analysis))


def test_word_pairs_stay_within_their_sentence():
    terms, sentences = terms_of("word_pairs", ["Tenant left.", "The", "Rent"])
    tenant, left, rent = hash_words(["tenant", "left", "rent"]).tolist()
    assert terms.tolist() == [tenant, (tenant * 0x9E3779B1 + left) % 2**32, left, rent]
    assert sentences.tolist() == [0, 0, 0, 2]


@given(st.lists(st.text("借款未还𠀀，a1 ", max_size=12), max_size=4))
def test_two_texts_share_a_chinese_term_just_where_they_share_two_characters(sentences):
    sentences = ["原告请求被告归还全部借款及利息，被告拒绝归还", *sentences]
    spelt = []
    for at, sentence in enumerate(sentences):
        for run in "".join(own if own >= "一" and own != "，" else " " for own in sentence).split():
            spelt += [(at, "".join(pair)) for pair in pairwise(run)] or [(at, run)]
        spelt += [(at, word) for word in analyse(sentences).words[at] if word.isascii()]
    terms, places = terms_of("bigrams", sentences)
    assert places.tolist() == [at for at, _ in spelt]
    pairs = set(zip(terms.tolist(), (spelling for _, spelling in spelt), strict=True))
    assert len(pairs) == len(set(terms.tolist())) == len({spelling for _, spelling in spelt})


@given(st.lists(st.tuples(st.sampled_from([0, 7, 2**32 - 1]), st.integers(0, 3)), max_size=12), st.booleans())
def test_postings_list_where_each_term_stands(occurrences, crowded):
    occurrences += [(7, 9)] * 300 * crowded
    found = postings(np.uint32([term for term, _ in occurrences]), np.uint16([at for _, at in occurrences]))
    expected = {
        term: sorted(at for own, at in occurrences if own == term)[:255] for term, _ in sorted(occurrences)
    }
    assert found.terms.tolist() == list(expected)
    assert found.counts.tolist() == list(map(len, expected.values()))
    assert found.places.tolist() == [at for places in expected.values() for at in places]


@each_language
def test_the_cosine_follows_its_formula(model, language):
    parameters, query, candidates = searched(model, language, "\n".join(CASES[language][:3]))

    def vector(terms):
        return {
            term: count**0.15 * idf(parameters.idfs, np.uint32(term)) ** 1.5 for term, count in terms.items()
        }

    size, count = len(query.sequence), round(len(query.sequence) / lexical.PASSAGE_TERMS)
    passages = [
        vector(Counter(term for at, term in enumerate(query.sequence) if at * count // size == number))
        for number in range(count)
    ]
    assert len(passages) > 1
    for candidate, found in zip(candidates, signal("tf_idf", parameters, query, candidates), strict=True):
        theirs = vector(Counter(candidate.sequence))
        products = sum(sum(own[term] * theirs.get(term, 0) for term in own) ** 4 for own in passages)
        norms = sum(math.hypot(*own.values()) ** 4 for own in passages)
        assert found**3 == pytest.approx(
            (products / norms) ** 0.25 / (math.hypot(*theirs.values()) + 1), 1e-4
        )
        [pivoted] = signal("pivoted_tf_idf", parameters, query, [candidate])
        assert pivoted**12 == pytest.approx(found**12 * candidate.term_norm / lexical.PIVOT)
    assert not signal("tf_idf", parameters, replace(query, sequence=np.uint32([])), candidates).any()


@each_language
def test_bm25_follows_its_formula(model, language):
    parameters, query, candidates = searched(model, language)
    for candidate, found in zip(candidates, signal("bm25", parameters, query, candidates), strict=True):
        counts = Counter(candidate.sequence.tolist())
        half = 2 * (0.2 + 0.8 * counts.total() / parameters.settings.usual_terms)
        weights = query_weights(parameters, query).items()
        assert found == pytest.approx(
            sum(own * counts[term] / (counts[term] + half) for term, own in weights), 1e-5
        )


@each_language
@pytest.mark.parametrize(("name", "width"), [("passage", 2), ("long_passage", 6), ("reasoning", 2)])
def test_a_passage_scores_the_share_of_the_query_that_it_holds(model, language, name, width):
    parameters, query, candidates = searched(model, language)
    weights, found = query_weights(parameters, query), signal(name, parameters, query, candidates)
    assert found.max() > 0
    for candidate, value in zip(candidates, found, strict=True):
        terms = np.repeat(candidate.terms, candidate.counts)
        starts = [at for at, reasons in enumerate(candidate.block_reasons) if reasons or name != "reasoning"]
        held = (
            set(terms[(candidate.places >= at) & (candidate.places < at + width)].tolist()) for at in starts
        )
        assert value == pytest.approx(
            max(sum(weights.get(term, 0) for term in own) for own in held), abs=1e-6
        )


def saving_by_pot(affinity, asked, held):
    """How much less the cheapest plan costs than it does with an empty case."""
    vectors, entropy = affinity.embeddings.double().numpy(), word_transport.ENTROPY
    a, b = affinity.query_masses.double().numpy()[asked], affinity.case_masses.double().numpy()[held]
    a, unmatched = a / a.sum(), affinity.log_unmatched.exp().item()
    b = np.append(b / (b.sum() + word_transport.PRIOR_MASS), unmatched)
    cost, prior = np.pad(-vectors[asked] @ vectors[held].T, ((0, 0), (0, 1))), np.outer(a, b)
    plan = ot.unbalanced.sinkhorn_unbalanced(a, b, cost, entropy, (np.inf, 1e-12), c=prior)
    np.testing.assert_allclose(plan.sum(1), a, 1e-6)
    return -entropy * np.log(unmatched) - (plan * (cost + entropy * np.log(plan / prior))).sum()


@each_language
def test_word_transport_agrees_with_pot_on_whole_cases_and_on_passages(model, language):
    parameters, query, candidates = searched(model, language)
    names = ["word_transport", "passage_transport", "reasoning_transport"]
    found = measure(parameters, query, candidates, names)
    for at, candidate in enumerate(candidates[:3]):
        edges = np.append(0, candidate.block_sizes.cumsum()).astype(int)

        def saving(start, width, candidate=candidate, edges=edges):
            words = candidate.words[edges[start] : edges[min(start + width, len(edges) - 1)]]
            return saving_by_pot(parameters.affinity, np.unique(query.words), words)

        expected = [
            saving(0, len(edges)),
            max(saving(start, 6) for start in range(len(edges) - 1)),
            max(saving(start, 2) for start in np.flatnonzero(candidate.block_reasons)),
        ]
        assert [found[name][at] for name in names] == pytest.approx(expected, abs=1e-5)


@each_language
@given(st.data())
def test_every_signal_is_finite_and_ignores_the_other_candidates(model, language, data):
    words = st.sampled_from([*CASES[language][0].split(), "。" if language == "zh" else "."])
    opening = "请问" * 4 if language == "zh" else "It is so."
    texts = data.draw(st.lists(st.lists(words, max_size=9).map(" ".join), min_size=3, max_size=4))
    query, *candidates = model.feature_sets([analyse(f"{opening} {text}") for text in texts])
    parameters = model.parameters(language)
    together = measure(parameters, query, candidates, list(SIGNALS))
    for name, [alone] in measure(parameters, query, candidates[-1:], list(SIGNALS)).items():
        assert np.isfinite(together[name]).all()
        assert together[name][-1] == pytest.approx(alone, abs=1e-5)


@each_language
def test_the_head_changes_smoothly_as_a_story_grows_into_facts(model, language):
    parameters, query, _ = searched(model, language)
    sizes = range(parameters.settings.longest_ask - 1, parameters.settings.shortest_facts + 2)
    heads = [parameters.head_for(replace(query, terms=np.arange(size))) for size in sizes]
    assert (heads[0], heads[-1]) == (parameters.heads["ask"], parameters.heads["facts"])
    steps = np.abs(np.diff([head.baseline for head in heads]))
    assert steps.max() <= steps.sum() / 50


def test_a_deep_search_is_measured_in_batches_with_the_same_result(model, monkeypatch):
    asked = *searched(model, "en"), list(SIGNALS)
    whole = measure(*asked)
    monkeypatch.setattr(signals, "BATCH_SIZE", 3)
    for name, values in measure(*asked).items():
        assert values == pytest.approx(whole[name], abs=1e-5)


def test_a_blend_weighs_a_signal_that_one_head_lacks_at_0():
    mixed = blend([Head({"bm25": 4}, baseline=-2), Head({"statute": 8}, baseline=-6)], [0.75, 0.25])
    assert (mixed.weights, mixed.baseline) == ({"bm25": 3, "statute": 2}, -3)
