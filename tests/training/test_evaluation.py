import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from rank_bm25 import BM25Okapi
from scipy.stats import bootstrap

from legalretrieve_indexer import RANKERS, CaseIndex
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_training.evaluation import experiment
from legalretrieve_training.evaluation.baseline import Baseline, terms
from legalretrieve_training.evaluation.benchmark import Benchmark, Bm25, Protocol
from legalretrieve_training.evaluation.loaders import load_aila, load_irled, load_lecard, load_trec
from legalretrieve_training.evaluation.measures import measure, paired_interval, ranking
from legalretrieve_training.evaluation.report import BASELINE

FACTS = "某甲深夜翻窗进入居民家中，窃取现金四千元和金戒指一枚，三天后到派出所投案自首。"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def lecard(tmp_path):
    """Query 7 judges A = 3 and B = 0. By words, unjudged X comes first, then A, then B."""
    texts = {
        "candidates1/7/X": "某乙深夜翻窗进入居民房中，窃取现金和金戒指，后到派出所投案自首。",
        "candidates1/7/A": "某丙窃取现金若干。",
        "candidates1/7/B": "某丁醉酒驾驶机动车。",
        "candidates2/8/B": "某丁醉酒驾驶机动车。",
        "candidates2/8/own": f"经审理查明，{FACTS}",
        "candidates2/8/7": "某戊贩卖毒品。",
    }
    files = {
        f"data/candidates/{name}.json": json.dumps({"qw": text, "pjjg": "罪"}) for name, text in texts.items()
    }
    files["data/query/query.json"] = json.dumps({"ridx": 7, "q": FACTS, "crime": ["盗窃罪"]})
    files["data/label/label_top30_dict.json"] = json.dumps({"7": {"B": 0, "A": 3}, "9": {"A": 1}})
    return write(tmp_path / "lecard", files)


def run(benchmark, where, rankers=RANKERS):
    with CaseIndex.open(where, create=True) as index:
        skipped = experiment.fill(index, benchmark, lambda _: None)
        return experiment.evaluate(index, benchmark, rankers, 100, lambda _: None), skipped


def test_lecard_gives_rankers_only_full_texts_and_facts(lecard):
    benchmark = load_lecard(lecard)
    assert benchmark.queries == {"7": FACTS}
    assert benchmark.qrels == {"7": {"A": 3, "B": 0}}
    assert sorted(case.id for case in benchmark.cases) == ["7", "A", "B", "X", "own"]
    assert Case("A", "某丙窃取现金若干。") in benchmark.cases


def test_a_querys_own_judgment_is_found_by_text_and_kept_if_judged(lecard):
    assert load_lecard(lecard).protocols[2].excluded == {"7": {"own"}}
    (lecard / "data/candidates/candidates2/8/own.json").rename(
        lecard / "data/candidates/candidates1/7/own.json"
    )
    write(lecard, {"data/label/label_top30_dict.json": '{"7": {"own": 3}}'})
    assert load_lecard(lecard).protocols[2].excluded == {"7": set()}


def test_judged_pool_and_corpus_protocols_are_told_apart(lecard, tmp_path):
    report, _ = run(load_lecard(lecard), tmp_path / "index")
    ndcg = {table.protocol: table.rankers[BASELINE]["nDCG@10"].mean for table in report.tables}
    assert ndcg == pytest.approx({"judged": 1.0, "pool": 1 / math.log2(3), "corpus": 1 / math.log2(3)})
    assert [table.depth for table in report.tables] == [None, None, 100]
    assert list(report.tables[0].rankers) == [BASELINE, "iot"]
    assert list(report.tables[2].rankers) == [BASELINE, *RANKERS]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data/query/query.json", "{", "query.json is not in the publisher's format"),
        ("data/candidates/candidates1/7/A.json", "{}", "A.json is not in the publisher's format"),
        ("data/label/label_top30_dict.json", '{"7": {"Z": 3}}', "lacks 1 of the cases judged for query 7"),
        ("data/label/label_top30_dict.json", '{"1": {"A": 3}}', "no query id in"),
    ],
)
def test_a_broken_data_set_is_named(lecard, name, content, message):
    with pytest.raises(Error, match=message):
        load_lecard(write(lecard, {name: content}))


def test_irled_loses_its_citation_marks_and_survives_empty_and_misencoded_files(tmp_path):
    files = {
        "Current_Cases/q1.txt": b"The lease [?CITATION?]was void \x96 rent unpaid.",
        "Prior_Cases/p1.txt": "The lease was void.",
        "Prior_Cases/p2.txt": "",
        "irled-qrel.txt": "q1 0 p1 1\nq1 0 p2 1\n",
    }
    benchmark = load_irled(write(tmp_path, files))
    assert benchmark.queries == {"q1": "The lease was void \ufffd rent unpaid."}
    report, skipped = run(benchmark, tmp_path / "index")
    assert skipped == ["case 'p2' is blank"]
    assert report.tables[0].rankers["iot"]["AP"].mean == 0.5


def test_aila_reports_its_first_ten_queries_apart(tmp_path):
    files = {
        "Query_doc.txt": "AILA_Q10||Unpaid rent.\r\nAILA_Q11||A stolen || bicycle.\r\n",
        "Object_casedocs/C1.txt": "Rent.",
        "relevance_judgments_priorcases.txt": "AILA_Q10 Q0 C1 1\nAILA_Q11 Q0 C1 0\n",
    }
    benchmark = load_aila(write(tmp_path, files))
    assert benchmark.queries["AILA_Q11"] == "A stolen || bicycle."
    assert {p.name: p.queries for p in benchmark.protocols} == {
        "test": ["AILA_Q11"],
        "training": ["AILA_Q10"],
    }


@pytest.mark.parametrize(
    ("qrels", "message"), [("q 0 c 1\nq c 1\n", "qrels, line 2"), ("q 0 other 1\n", "no case id in")]
)
def test_bad_qrels_are_refused(tmp_path, qrels, message):
    files = {
        "c.jsonl": '{"id": "c", "text": "Rent."}',
        "q.jsonl": '{"id": "q", "text": "Rent."}',
        "qrels": qrels,
    }
    write(tmp_path, files)
    with pytest.raises(Error, match=message):
        load_trec(*(tmp_path / name for name in files))


def test_duplicates_count_and_an_unreadable_query_scores_zero(tmp_path):
    cases = [Case("a", "The rent was unpaid."), Case("b", "The rent was unpaid.")]
    queries, qrels = {"1": "unpaid rent", "2": "12345"}, {"1": {"a": 1, "b": 1}, "2": {"a": 1}}
    benchmark = Benchmark("Tiny", cases, queries, qrels, [Protocol("corpus", "", ("AP",), ["1", "2"])])
    report, _ = run(benchmark, tmp_path, ["iot"])
    assert report.tables[0].rankers["iot"]["AP"].mean == 0.5
    assert [notice[:16] for notice in report.notices] == ["Query 2 scores 0"]

    with pytest.raises(Error, match="1 of the index's cases are not in Tiny"):
        run(replace(benchmark, cases=[Case("a", "Another text.")]), tmp_path)
    with CaseIndex.open(tmp_path) as index:
        assert index.get("a") == cases[0]


def test_gain_is_linear_and_map_counts_only_the_top_grade():
    qrels, ranked = {"q": {"a": 1, "b": 3, "c": 2}}, {"q": ["a", "b", "c"]}
    ndcg = (1 + 3 / math.log2(3) + 2 / 2) / (3 + 2 / math.log2(3) + 1 / 2)
    assert measure("nDCG@10", qrels, ranked) == pytest.approx([ndcg])
    assert measure("AP(rel=3)", qrels, ranked) == pytest.approx([1 / 2])
    assert measure("Judged@10", qrels, {"q": ["a", *"012345678"]}) == pytest.approx([1 / 10])
    assert measure("AP", qrels, {"q": []}) == [0]


def test_ties_owe_nothing_to_ids_or_order():
    ids = [f"C{number:03}" for number in range(100)]
    run = {str(query): ranking(str(query), dict.fromkeys(ids, 0.0)) for query in range(300)}
    assert run["0"] == ranking("0", dict.fromkeys(reversed(ids), 0.0))
    for favourite in ids[0], ids[-1]:
        found = measure("R@50", {query: {favourite: 1} for query in run}, run)
        assert found.mean() == pytest.approx(0.5, abs=0.1)


def test_the_interval_agrees_with_scipy():
    differences = np.random.default_rng(1).exponential(0.2, 60) - 0.1
    expected = bootstrap((differences,), np.mean, method="percentile", rng=2).confidence_interval
    assert paired_interval(differences) == pytest.approx(tuple(expected), abs=0.003)


def test_the_baseline_agrees_with_rank_bm25():
    rng, vocabulary = random.Random(0), [f"word{number}" for number in range(60)]
    texts = [" ".join(rng.choices(vocabulary, k=rng.randint(1, 80))) for _ in range(30)] + [FACTS, ""]
    query = "Word1 word1 word7 word59 zeppelin"
    reference = BM25Okapi([terms(text, "stems") for text in texts])
    # Its own IDF gives a word in half the documents no weight, so it gets Lucene's.
    reference.idf = {
        word: math.log((len(texts) + 1) / (sum(word in counts for counts in reference.doc_freqs) + 0.5))
        for word in reference.idf
    }
    baseline = Baseline([Case(str(at), text) for at, text in enumerate(texts)], Bm25(k1=1.5, b=0.75))
    for text in query, "窃取现金", "zeppelin":
        expected = reference.get_scores(terms(text, "stems")) / (reference.k1 + 1)
        assert list(baseline.scores(text).values()) == pytest.approx(expected, rel=1e-5)


def test_the_baseline_has_its_known_map_on_irled(public_data):
    irled = load_irled(public_data / "irled")
    if len(irled.queries) != 100:
        pytest.skip("the figure is known only for a part of IRLeD with 100 queries")
    baseline = Baseline(irled.cases, Bm25("words", 1.5, 0.75))
    run = {query: ranking(query, baseline.scores(text)) for query, text in irled.queries.items()}
    assert measure("AP", irled.qrels, run).mean() == pytest.approx(0.255, abs=0.002)
