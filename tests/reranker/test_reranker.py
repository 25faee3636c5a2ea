import json
import math
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import legalretrieve
from legalretrieve import Error, Reranker
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.text.analysis import analyse

SAMPLES = Path(legalretrieve.__file__).parent / "samples"
ROWS = {
    language: [json.loads(line) for line in (SAMPLES / f"{name}.jsonl").read_bytes().splitlines()]
    for language, name in (("zh", "chinese"), ("en", "english"))
}
CASES = {language: [row["text"] for row in rows] for language, rows in ROWS.items()}
QUERIES = json.loads((SAMPLES / "queries.json").read_bytes())
each_language = pytest.mark.parametrize("language", CASES)


@pytest.fixture(scope="module")
def reranker():
    return Reranker(device="cpu")


def feature_sets(reranker, *texts):
    return reranker.model.feature_sets([analyse(text) for text in texts])


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query["topic"])
def test_the_parts_add_up_to_the_score_and_every_quotation_is_exact(reranker, query):
    text, cases = query["text"], CASES[query["language"]]
    for ranked in reranker.rerank(text, cases)[::6]:
        found = reranker.compare(text, cases[ranked.index])
        assert found.score == pytest.approx(ranked.score, abs=1e-5)
        assert found.score == pytest.approx(1 / (1 + math.exp(-sum(found.parts.values()))))
        assert sum(pair.weight for pair in found.alignments) == pytest.approx(found.parts["alignments"])
        for original, sentences in ((text, found.a), (cases[ranked.index], found.b)):
            assert all(original[one.start : one.end] == one.text for one in sentences)
        for pair in found.alignments + found.conflicts:
            assert found.a[pair.a].rationale and found.b[pair.b].rationale


@each_language
def test_a_score_does_not_depend_on_the_other_candidates(language):
    query, short, *others = CASES[language]
    [alone] = Reranker().rerank(query, [short])
    together = Reranker().rerank(query, ["\n".join(others), short, *others])
    assert next(one.score for one in together if one.index == 1) == pytest.approx(alone.score, abs=1e-5)


@each_language
def test_a_case_matches_itself_sentence_by_sentence(reranker, language):
    for text in CASES[language][:4]:
        found = reranker.compare(text, text)
        assert found.verdict == "match"
        # A stray citation has no known word, and so is like no sentence.
        assert len(found.only_a) <= 1 < len(found.alignments)
        assert not found.conflicts


@given(st.text("被告人盗窃未。，a1 \n", max_size=60), st.text("the rent was not paid. \n", max_size=60))
def test_any_document_gets_a_finite_score(reranker, chinese, english):
    for query in ("被告人盗窃。", "The rent was paid."):
        ranking = reranker.rerank(query, [chinese, english, ""])
        assert sorted(one.index for one in ranking) == [0, 1, 2]
        assert all(0 <= one.score <= 1 for one in ranking)


@each_language
def test_a_pair_adds_to_the_score_only_as_the_heaviest_cell_of_its_row_in_the_plan(reranker, language):
    a, b = "\n".join(CASES[language][:2]), CASES[language][1]
    plan, found = reranker.plan(a, b), reranker.compare(a, b)
    assert np.sum(plan.mass) == pytest.approx(1, abs=1e-4)
    head = reranker.model.parameters(language).heads["judgment"]
    assert (found.parts["alignments"] > 0) == (head.weights.get("alignment", 0) > 0)
    for pair in (pair for pair in found.alignments if pair.weight):
        assert plan.b[np.argmax(plan.mass[plan.a.index(pair.a)])] == pair.b


@pytest.mark.parametrize(
    ("language", "added"),
    [("en", "They did not respond."), ("en", "The accused petitioned."), ("zh", "原告没有回话。")],
)
def test_one_everyday_sentence_does_not_take_the_pairs_away(reranker, language, added):
    before = after = 0
    for query in (query["text"] for query in QUERIES if query["language"] == language):
        best = CASES[language][reranker.rerank(query, CASES[language])[0].index]
        before += len(reranker.compare(query, best).alignments)
        after += len(reranker.compare(f"{query} {added}", best).alignments)
    assert after >= 0.85 * before > 0


@pytest.mark.parametrize(
    ("text", "case"),
    [
        (
            "今天天气很好，我和朋友去公园散步，然后一起吃了火锅。",
            "经审理查明，被告人尤甲与朋友一起吃火锅后，在公园窃取他人手机一部。本院认为，其行为已构成盗窃罪。",
        ),
        ("番茄炒蛋怎么做才好吃", "经审理查明，原告在被告的餐馆吃了番茄炒蛋后腹泻。本院认为，被告应当赔偿。"),
        (
            "How do I bake a chocolate cake?",
            "The bakery failed to bake the chocolate cake that was ordered. We hold it liable.",
        ),
        (
            "My sister's team won the football match",
            "The player was hurt in a football match, and sued the team. We affirm.",
        ),
    ],
)
def test_everyday_talk_is_not_similar_to_a_case_that_has_its_words(reranker, text, case):
    assert reranker.compare(text, case).verdict == "mismatch"


@pytest.mark.parametrize(
    ("story", "case"),
    [
        (
            "My landlord is keeping my deposit for faded paint and a worn carpet.",
            "The landlord kept the tenant's deposit, saying that the paint was faded and the carpet worn. "
            "We hold that this is ordinary wear, and that the deposit must be returned.",
        ),
        (
            "在饭店喝汤吃出玻璃划破了嘴。",
            "经审理查明，原告在被告的饭店喝汤，被汤中的玻璃划破嘴。本院认为，被告应当赔偿。",
        ),
    ],
)
def test_a_grievance_with_no_legal_word_is_a_legal_matter(reranker, story, case):
    assert reranker.compare(story, case).verdict != "mismatch"


def test_a_sentence_that_is_no_string_is_named(reranker):
    with pytest.raises(Error, match="sentence 1 of text A must be a string, not NoneType"):
        reranker.compare(["The tenant paid no rent.", None], "rent")


def test_given_sentences_are_kept_as_they_are(reranker):
    sentences = ["The tenant paid no rent. He left.", "The landlord sued"]
    assert [one.text for one in reranker.compare(sentences, "The tenant left.").a] == sentences


def test_a_blank_sentence_is_no_rationale(reranker):
    found = reranker.compare(["The tenant left.", " "], "The tenant left.")
    assert [bool(one.rationale) for one in found.a] == [True, False]


def test_languages_are_not_compared(reranker):
    with pytest.raises(Error, match="across languages"):
        reranker.compare(CASES["zh"][0], CASES["en"][0])
    assert reranker.rerank(CASES["zh"][0], CASES["en"][:1])[0].score == 0


def test_a_finding_is_preferred_to_a_claim_in_the_same_words(reranker):
    point = "被告向原告借款五万元并出具借条。"
    found = reranker.compare(point, f"原告诉称，{point}\n经审理查明，{point}")
    assert found.b[found.alignments[0].b].voice == "court"


@each_language
def test_stored_features_score_as_fresh_ones(reranker, language):
    query, fresh = feature_sets(reranker, *CASES[language][:2])
    stored = CaseFeatures.from_bytes(fresh.to_bytes())
    for field in fields(CaseFeatures):
        if field.name != "sequence":
            np.testing.assert_array_equal(getattr(stored, field.name), getattr(fresh, field.name))
    first, second = reranker.model.match(query, [fresh, stored])
    assert first.score == pytest.approx(second.score)


@pytest.mark.cuda
@each_language
def test_cuda_agrees_with_the_cpu(reranker, language):
    query, *cases = CASES[language]
    on_cpu, on_gpu = (
        {ranked.index: ranked.score for ranked in own.rerank(query, cases)}
        for own in (reranker, Reranker(device="cuda"))
    )
    assert on_gpu == pytest.approx(on_cpu, abs=5e-3)


def test_a_lay_query_finds_a_sample_on_its_topic_and_mostly_quotes_it(reranker):
    similar = aligned = quoted = 0
    for query in QUERIES:
        cases = CASES[query["language"]]
        best = reranker.rerank(query["text"], cases)[0].index
        assert ROWS[query["language"]][best]["metadata"]["topic"] == query["topic"]
        found = reranker.compare(query["text"], cases[best])
        similar += found.verdict != "mismatch"
        aligned += bool(found.alignments)
        quoted += bool(found.alignments or found.passage)
    assert similar >= 0.8 * len(QUERIES)
    assert aligned >= 0.5 * len(QUERIES)
    assert quoted >= 0.8 * len(QUERIES)
