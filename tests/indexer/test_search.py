"""What every backend answers to a query."""

import json
import math
import shutil
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
import torch

from legalretrieve_indexer import RANKERS, CaseIndex, Filters
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn import Iacn
from legalretrieve_reranker.iacn.network import Network
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.iacn.storage import Weights, file_names
from legalretrieve_reranker.model.bundle import register
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import analyse

from .conftest import SAMPLES

QUERIES = json.loads((SAMPLES / "queries.json").read_bytes())
THEFT = next(query["text"] for query in QUERIES if query["language"] == "zh" and query["topic"] == "theft")


def ids(results):
    return [hit.id for hit in results.hits]


def features_of(index, texts):
    return index.model.feature_sets([analyse(text) for text in texts])


@pytest.mark.parametrize("id", ["zh-fraud-1", "en-tenancy-2"])
def test_a_stored_text_finds_itself_in_its_own_language(library, samples, id):
    for ranker in RANKERS:
        results = library.search(samples[id].text, k=50, depth=1, ranker=ranker)
        scores = [hit.score for hit in results.hits]
        assert results.hits[0].case == samples[id]
        assert sorted(ids(results)) == sorted(other for other in samples if other[:2] == id[:2])
        assert scores == sorted(scores, reverse=True)
        assert all(math.isfinite(score) and score >= 0 for score in scores)
        other, own = ("English", "Chinese") if id.startswith("zh") else ("Chinese", "English")
        assert results.notices == [f"20 {other} cases left out: the query is in {own}."]


def test_scores_and_explanations_are_those_of_compare(library):
    reranker = Reranker(library.model)
    hits = library.search(THEFT, k=3).hits
    assert hits[0].id.startswith("zh-theft")
    for hit in hits:
        expected = reranker.compare(THEFT, hit.case.text)
        assert hit.score == hit.explanation.score == pytest.approx(expected.score, abs=1e-3)
        assert hit.explanation.b == expected.b
    plain = library.search(THEFT, k=3, explain=False).hits
    assert [(hit.id, hit.score, None) for hit in hits] == [
        (hit.id, hit.score, hit.explanation) for hit in plain
    ]


def test_first_stage_scores_follow_their_formulas(library, samples):
    cases = [case for case in samples.values() if case.id.startswith("zh")]
    query, *feature_sets = features_of(library, [THEFT, *(case.text for case in cases)])
    found = {
        ranker: {hit.id: hit.score for hit in library.search(THEFT, 20, ranker=ranker, explain=False).hits}
        for ranker in RANKERS
    }
    cosines = {
        case.id: max(item.vector @ query.vector, 0) for case, item in zip(cases, feature_sets, strict=True)
    }
    assert found["dense"] == pytest.approx(cosines, abs=1e-5)

    terms, boosts = library.model.query_terms(query)
    tables = [dict(zip(item.terms.tolist(), item.counts.tolist(), strict=True)) for item in feature_sets]
    counts = np.array([[table.get(term, 0) for term in terms.tolist()] for table in tables])
    lengths = np.array([sum(table.values()) for table in tables])
    frequency = (counts > 0).sum(0)
    idf = np.log(1 + (len(cases) - frequency + 0.5) / (frequency + 0.5))
    bm25 = counts / (counts + 1.2 * (0.25 + 0.75 * lengths / lengths.mean())[:, None]) @ (idf * boosts)
    # Engines differ by a constant factor, and round a document's length to one byte.
    scores = np.array([found["bm25"].get(case.id, 0) for case in cases])
    assert scores / scores.max() == pytest.approx(bm25 / bm25.max(), rel=0.06)

    for id, score in found["hybrid"].items():
        shares = [
            (found[name], weight) for name, weight in (("bm25", 1), ("dense", 0.6)) if id in found[name]
        ]
        assert score == pytest.approx(sum(weight / (61 + list(own).index(id)) for own, weight in shares))


@pytest.mark.parametrize("depth", [1, 3, 6])
def test_the_fused_candidates_are_reranked_and_all_that_bm25_finds(library, depth):
    found = {id for ranker in ("hybrid", "bm25") for id in ids(library.search(THEFT, depth, depth, ranker))}
    assert ids(library.search(THEFT, depth, depth)) == ids(library.rerank(THEFT, found))[:depth]


def test_iacn_reorders_the_candidates(where, small_model, samples, tmp_path):
    model = shutil.copytree(small_model, tmp_path / "model")
    vocabulary = json.loads((model / "zh.json").read_bytes())["vocabulary"]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        Weights(Lexicon("zh", vocabulary), Network(len(vocabulary), None)).save(model)
    register(model, file_names("zh"))
    with CaseIndex.open(where, create=True, model=model) as index:
        index.add(samples.values())
        hits = index.search(THEFT, 5, 5, "iacn").hits
        assert {hit.id for hit in hits} == set(ids(index.search(THEFT, 5, 5, "hybrid")))
        texts = [hit.case.text for hit in hits]
        query, *feature_sets = features_of(index, [THEFT, *texts])
        expected = Iacn.of(index.model.bundle, "cpu").scores(
            THEFT, query, list(zip(texts, feature_sets, strict=True))
        )
        assert [hit.score for hit in hits] == pytest.approx(sorted(expected, reverse=True), abs=1e-5)
        reranked = index.rerank(THEFT, [hit.id for hit in hits], ranker="iacn").hits
        assert [hit.score for hit in reranked] == pytest.approx(expected, abs=1e-5)
        with pytest.raises(Error, match="no IACN weights for English"):
            index.search("A dishonoured cheque.", ranker="iacn")


def test_iacn_says_what_it_read_only_in_part(tmp_path):
    long = THEFT * 41
    with CaseIndex.open(tmp_path, create=True) as index:
        index.add([Case("long", long), Case("short", THEFT)])
        for results in (
            index.search(long, ranker="iacn"),
            index.rerank(long, ["long", "short"], ranker="iacn"),
        ):
            assert any(notice.startswith("The query is long: IACN read 40 of") for notice in results.notices)
            assert any(notice.startswith("IACN read 1 of 2 candidates") for notice in results.notices)
        for results in index.search(long), index.rerank(THEFT, ["short"], ranker="iacn"):
            assert not any("IACN" in notice for notice in results.notices)


def test_a_query_of_unknown_words_gets_no_hits_and_the_reason(library):
    for ranker in RANKERS:
        results = library.search("zqxjv wkpfh", ranker=ranker)
        assert results.hits == []
        assert results.notices[0].startswith("Nothing similar was found: no word of the query")


@pytest.mark.parametrize("query", ["Whisk the eggs with sugar and bake the cake.", "on the", "的", THEFT])
def test_nothing_similar_is_said_exactly_when_every_verdict_is_a_mismatch(library, query):
    answers = [library.search(query, k=k, ranker=ranker) for ranker in RANKERS for k in (1, 5)]
    answers += [library.rerank(query, ["en-cheque-1", "zh-lease-1"]), library.like("zh-theft-1", k=1)]
    for results in answers:
        assert all(hit.matched_by == "similarity" for hit in results.hits)
        verdicts = {hit.explanation.verdict for hit in results.hits if hit.explanation}
        said = [notice.code for notice in results.notices[:1]] == ["nothing_similar"]
        assert said == (verdicts <= {"mismatch"})
        assert not (said and results.causes)


def test_a_story_gets_likely_causes_that_work_as_filters(library, samples):
    causes = library.search(THEFT, k=1).causes
    assert (causes[0].name, causes[0].kind) == ("盗窃罪", "charge")
    assert len(causes) <= 3
    assert sum(cause.share for cause in causes) <= 1 + 1e-9
    for cause in causes:
        hits = library.search(THEFT, filters=Filters(cause=cause.name)).hits
        assert hits
        assert all(cause.name in hit.details.causes for hit in hits)
    for query in samples["zh-theft-1"].text, samples["zh-theft-1"].title, "盗窃":
        assert library.search(query).causes == []


def test_a_cause_that_metadata_overrides_is_not_offered(tmp_path, samples):
    with CaseIndex.open(tmp_path, create=True) as index:
        index.add(replace(case, metadata={"cause": "其他"}) for case in samples.values())
        assert index.search(THEFT).causes == []


def test_a_long_query_stays_within_the_clause_limit(library, samples):
    words = " ".join("".join(letters) for letters in islice(product("bcdfghjklm", repeat=5), 5000))
    results = library.search(f"{samples['en-cheque-1'].text} {words}", k=1, ranker="bm25")
    assert any("900 of its" in notice and "chosen by weight" in notice for notice in results.notices)


def test_rerank_answers_for_every_id(library):
    results = library.rerank(THEFT, ["en-cheque-1", "zh-lease-1", "zh-theft-1"])
    assert ids(results) == ["zh-theft-1", "zh-lease-1", "en-cheque-1"]
    searched = {hit.id: hit.score for hit in library.search(THEFT, k=20, explain=False).hits}
    assert results.hits[1].score == pytest.approx(searched["zh-lease-1"], abs=1e-3)
    assert (results.hits[2].score, results.hits[2].explanation) == (0, None)
    assert results.notices[-1] == "1 case in another language scored 0: the query is in Chinese."
    assert library.rerank(THEFT, []).hits == []
    with pytest.raises(Error, match="no case 'absent'"):
        library.rerank(THEFT, ["zh-theft-1", "absent"])


def test_bad_queries_are_refused(library):
    for arguments, message in [
        ((" ",), "the query is blank"),
        ((None,), "the query must be a string"),
        (("Подсудимый похитил велосипед",), "Cyrillic"),
        (("theft", 0), "k must be"),
        (("theft", 2.5), "k must be"),
        (("theft", 1, 10_001), "depth must be"),
        (("theft", 1, 1, "best"), "unknown ranker 'best'"),
    ]:
        with pytest.raises(Error, match=message):
            library.search(*arguments)


def test_a_word_in_most_cases_still_counts(index):
    index.add([Case("bicycle", "theft of a bicycle"), Case("rent", "unpaid rent")])
    for edition in range(3):
        [hit] = index.search("bicycle", ranker="bm25").hits
        assert (hit.id, hit.score > 0) == ("bicycle", True)
        index.add([Case("bicycle", f"theft of bicycle {edition}"), Case(f"r{edition}", f"rent {edition}")])


def test_cases_in_another_language_are_counted_and_not_listed(index):
    index.add([Case("phone", "被告人窃取iPhone一部"), Case("loan", "被告未归还借款")])
    results = index.search("iphone")
    assert results.hits == []
    assert [notice.code for notice in results.notices] == ["nothing_similar", "other_language"]


@pytest.mark.parametrize(
    ("query", "mention"),
    [
        ("宋登林", "证人宋登林当时在场。"),
        ("“覃翯”", "证人覃翯当时在场。"),
        ("kalu  RAM", "Kalu\nRam's brother was present."),
    ],
)
def test_a_name_lists_its_cases_first(index, samples, query, mention):
    language = "en" if mention.isascii() else "zh"
    decoys = [Case("zh-decoy", "宋某登山，进入林区。"), Case("en-decoy", "Kalu Ramsey sued Kalu and Ram.")]
    own = [id for id in samples if id.startswith(language)]
    holders = dict.fromkeys([own[3], own[-1]], mention)
    index.add([*decoys, *(Case(id, holders.get(id, "") + samples[id].text) for id in own)])
    results = index.search(query, k=4, depth=4)
    assert set(ids(results)[:2]) == set(holders)
    assert len(set(ids(results))) == len(results.hits)
    assert results.notices[0] == "The query stands word for word in 2 hits, listed first whatever the score."
    assert all(hit.score == hit.explanation.score for hit in results.hits)


def test_longer_words_do_not_crowd_out_a_name(index, samples):
    decoys = [Case(f"decoy{count}", "Kalu Ramsey met Ram. " * count) for count in (1, 2, 3)]
    index.add([*decoys, Case("named", f"Kalu Ram was present. {samples['en-tenancy-2'].text}")])
    assert ids(index.search("Kalu Ram", k=1)) == ["named"]


def test_copies_fold_into_one_hit_and_leave_room_for_others(index):
    copies = [Case(f"copy{number:04}", "Theft of a bicycle.") for number in reversed(range(2100))]
    index.add([*copies, Case("other", "Theft of a bicycle and unpaid rent.")])
    for ranker in RANKERS:
        first, second = index.search("Theft of a bicycle.", k=2, depth=2, ranker=ranker).hits
        assert (first.id, second.id, second.duplicates) == ("copy0000", "other", [])
        assert first.duplicates == sorted(case.id for case in copies)[1:]
    assert ids(index.rerank("bicycle", ["copy0002", "copy0001"])) == ["copy0002", "copy0001"]
    index.remove(["copy0000"])
    assert ids(index.search("Theft of a bicycle.", k=1)) == ["copy0001"]


def test_ties_depend_on_neither_ids_nor_order(new_place, small_model):
    texts = [f"Theft of a bicycle.{'.' * stops}" for stops in range(60)]
    answers = []
    for ordered in (texts, texts[::-1]):
        with CaseIndex.open(new_place(), create=True, model=small_model) as index:
            index.add(Case(f"c{number:02}", text) for number, text in enumerate(ordered))
            found = (index.search("bicycle", k=3, depth=3, ranker=ranker).hits for ranker in RANKERS)
            answers.append([[hit.case.text for hit in hits] for hits in found])
    assert answers[0] == answers[1]
