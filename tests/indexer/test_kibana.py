"""Our index as Kibana meets it. Kibana cannot run here, so these are the requests that it would send."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from legalretrieve_indexer import CaseIndex

SAVED = Path(__file__).parents[2] / "deploy" / "kibana.ndjson"
OBJECTS = {one["id"]: one for one in map(json.loads, SAVED.read_text().splitlines())}


@pytest.fixture(scope="module")
def name(new_name):
    return new_name()


@pytest.fixture(scope="module")
def index(cluster, name, samples):
    odd = replace(samples["en-cheque-2"], metadata={"court": {"level": 2}, "year": "unknown", "date": "1990"})
    with CaseIndex.open(f"{cluster}/{name}", create=True) as opened:
        opened.add([*samples.values(), odd])
        yield opened


@pytest.fixture(scope="module")
def details(index, samples):
    return {id: index.details(id) for id in samples}


@pytest.fixture
def search(admin, name, index):
    return lambda **body: admin.request("POST", name, "_search", body={"size": 100} | body)


def ids(answer):
    return {hit["_id"] for hit in answer["hits"]["hits"]}


def typed(words, kind="best_fields"):
    return {"multi_match": {"type": kind, "query": words, "lenient": True}}


@pytest.mark.parametrize(
    ("words", "is_there"),
    [
        *(
            (words, True)
            for words in (
                "Cheque",
                "twenty-two",
                "盗窃",
                "民间借贷",
                "毒",
                "借款 毒品",
                "刑法》第二百六十四条",
            )
        ),
        *((words, False) for words in ("xylophone", "民间艺术", "窃盗", "法院人民")),
    ],
)
def test_the_search_bar_finds_the_cases_that_have_a_word(search, samples, words, is_there):
    having = {
        id
        for id, case in samples.items()
        if any(word in f"{case.title} {case.text}".lower() for word in words.lower().split())
    }
    assert (ids(search(query=typed(words))), bool(having)) == (having, is_there)


def test_the_search_bar_takes_phrases_and_names_and_marks_what_it_found(search, samples, details):
    assert ids(search(query=typed("vardhini agro", "phrase"))) == {"en-cheque-1"}
    assert ids(search(query=typed("agro vardhini", "phrase"))) == set()
    assert ids(search(query=typed("邵立舟盗窃", "phrase"))) == {"zh-theft-1"}
    assert ids(search(query=typed(details["zh-theft-1"].number))) == {"zh-theft-1"}
    assert ids(search(query=typed("en-cheque-1"))) == {"en-cheque-1"}
    [hit] = search(query=typed("邵立舟"), highlight={"fields": {"*": {}}})["hits"]["hits"]
    assert "邵立舟" in "".join(hit["highlight"]["text"]).replace("</em><em>", "").partition("<em>")[2]


def test_a_story_ranks_the_cases_for_a_reranker(search):
    for story, best in (
        ("slipped on a wet floor in a store", "en-premises"),
        ("他借了我的钱一直不还利息", "zh-lending"),
    ):
        hits = search(query={"match": {"text": {"query": story, "analyzer": "words"}}})["hits"]["hits"]
        assert hits[0]["_id"].startswith(best)


def test_the_data_view_shows_the_case_and_hides_the_machinery(search, index, samples, details):
    case, own = samples["zh-theft-1"], details["zh-theft-1"]
    hidden = [
        one["value"] for one in json.loads(OBJECTS["legalretrieve-cases"]["attributes"]["sourceFilters"])
    ]
    [hit] = search(query={"term": {"id": case.id}}, _source={"excludes": hidden})["hits"]["hits"]
    source = hit["_source"]
    assert source.keys() == {
        *("id", "title", "text", "language", "file", "metadata", "details", "basis"),
        *("rationales", "rationale_counts", "rationale_count", "sentence_count"),
    }
    assert (source["title"], source["text"]) == (case.title, case.text)
    shown, [defendant] = source["details"], own.defendants
    assert (shown["causes"], shown["ruling"]) == (["盗窃罪"], case.text[slice(*own.ruling)])
    assert (shown["convicted"], shown["months"], shown["fine"]) == (
        [True],
        [defendant.months],
        [defendant.fine],
    )
    sentences = index.rerank("盗窃", [case.id]).hits[0].explanation.b
    stored = sorted((kind, text) for kind, texts in source["rationales"].items() for text in texts)
    assert stored == sorted((item.rationale, item.text) for item in sentences if item.rationale)
    assert +Counter(source["rationale_counts"]) == Counter(kind for kind, _ in stored)


def test_metadata_details_and_rationales_can_be_filtered_and_charted(search, details):
    assert ids(search(query={"term": {"metadata.topic": "fraud"}})) == {"zh-fraud-1", "zh-fraud-2"}
    assert ids(search(query={"range": {"details.date": {"lt": "1991-01-01"}}})) == {"en-cheque-2"}
    charts = {
        "awards": {"sum": {"field": "details.award"}},
        "sentences": {"terms": {"field": "rationales.element.keyword"}},
    }
    found = search(size=0, aggregations=charts)["aggregations"]
    assert found["awards"]["value"] == pytest.approx(sum(own.award or 0 for own in details.values())) != 0
    assert found["sentences"]["buckets"]


def test_each_panel_of_the_dashboard_counts_what_the_sdk_reads(search, details):
    expected = {
        "details.court": [own.court for own in details.values()],
        "details.causes": [cause for own in details.values() for cause in own.causes],
        "details.year": [own.date and int(own.date[:4]) for own in details.values()],
        "details.outcome": [own.outcome for own in details.values()],
    }
    dashboard = OBJECTS["legalretrieve-overview"]
    references = {one["name"].partition(":")[2]: one["id"] for one in dashboard["references"]}
    for placed in json.loads(dashboard["attributes"]["panelsJSON"]):
        panel = OBJECTS[references[placed["panelRefName"]]]
        assert [OBJECTS[one["id"]]["type"] for one in panel["references"]] == ["index-pattern"]
        _, bucket = json.loads(panel["attributes"]["visState"])["aggs"]
        options = {
            key: value for key, value in bucket["params"].items() if key in ("field", "size", "interval")
        }
        buckets = search(size=0, aggregations={"a": {bucket["type"]: options}})["aggregations"]["a"][
            "buckets"
        ]
        counts = {one["key"]: one["doc_count"] for one in buckets if one["doc_count"]}
        assert counts == Counter(filter(None, expected.pop(options["field"]))) != {}
    assert not expected


def test_a_wildcard_leaves_the_model_out(admin, name, index, samples):
    assert admin.request("GET", f"{name}*", "_count")["count"] == len(samples)
