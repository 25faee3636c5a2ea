"""Pages of a search, on every backend. All cases are invented."""

from dataclasses import replace
from functools import partial

import pytest

from legalretrieve_indexer import RANKERS, CaseIndex, Filters
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.records import Case

LEASE = "承租人拖欠租金，出租人要求解除租赁合同并腾退房屋。"
COURT = "江苏省南京市玄武区人民法院"


@pytest.fixture
def crowd(request, backend, new_place, samples, filled_places):
    """The Chinese samples, with a series, a copy of higher authority that scores less, and a common name."""
    if (request.module, backend) not in filled_places:
        cases = [case for case in samples.values() if case.id.startswith("zh")]
        lease = samples["zh-lease-1"].text
        cases += [
            Case(f"s{n}", f"{lease}\n第{n}户", metadata={"number": f"（2022）澜0102民初{n}号"})
            for n in range(1, 5)
        ]
        number = {"number": "（2021）苏0102民初9号", "court": COURT}
        text = LEASE + samples["zh-theft-1"].text
        cases += [
            Case("plain", text, metadata=number),
            Case("gazette", text.replace("租金", "款项", 1), metadata=number | {"publication": "公报"}),
        ]
        cases += [Case(f"t{n}", f"第{n}笔货款未付。" * n, f"宋登林诉第{n}公司案") for n in range(1, 5)]
        with CaseIndex.open(place := new_place(), create=True) as filling:
            filling.add(replace(case, metadata={**case.metadata, "shelf": 1}) for case in cases)
        filled_places[request.module, backend] = place
    with CaseIndex.open(filled_places[request.module, backend]) as opened:
        yield opened


def pages_of(ask, k):
    pages = [ask(k=k)]
    while (offset := pages[-1].next_offset) is not None:
        pages.append(ask(k=k, offset=offset))
        assert pages[-1].offset == offset
    return pages


def listed(*pages):
    return [
        (
            hit.id,
            hit.matched_by,
            pytest.approx(hit.score, abs=1e-5),
            hit.duplicates,
            [one.id for one in hit.series],
        )
        for page in pages
        for hit in page.hits
    ]


def assert_pages_make_one_search(ask, k):
    pages = pages_of(ask, k)
    found = listed(*pages)
    assert len(pages) > 1
    assert [len(page.hits) for page in pages[:-1]] == [k] * (len(pages) - 1)
    assert pages[-1].hits
    assert found == listed(ask(k=len(found)))
    return pages


@pytest.mark.parametrize("ranker", RANKERS)
def test_the_pages_of_a_search_make_one_long_search(crowd, ranker):
    pages = assert_pages_make_one_search(
        partial(crowd.search, LEASE + "怎么办？", ranker=ranker, explain=False), 3
    )
    hits = [hit for page in pages for hit in page.hits]
    named = [id for hit in hits for one in (hit, *hit.series) for id in (one.id, *one.duplicates)]
    assert len(named) == len(set(named))
    assert {"s1", "s2", "s3", "s4", "plain", "gazette"} <= set(named)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert not {"nothing_similar", "depth_reached"} & set(pages[-1].notice_codes)


@pytest.mark.parametrize(("query", "first"), [("宋登林", "title"), ("租金", "phrase")])
def test_cases_that_are_looked_up_are_paged_too(crowd, query, first):
    pages = assert_pages_make_one_search(partial(crowd.search, query, explain=False), 3)
    assert pages[0].hits[0].matched_by == first


def test_like_and_listings_are_paged(crowd):
    assert_pages_make_one_search(partial(crowd.like, "zh-lease-1", explain=False), 7)
    pages = assert_pages_make_one_search(partial(crowd.browse, Filters(metadata={"shelf": 1})), 7)
    assert sum(1 + len(hit.duplicates) for page in pages for hit in page.hits) == len(crowd)


@pytest.mark.parametrize(
    "query", ["夫妻感情破裂，想离婚并争取孩子的抚养权。", "本院认为"], ids=["similar", "phrase"]
)
def test_the_depth_ends_the_pages_with_a_notice(crowd, query):
    ask = partial(crowd.search, query, depth=7, explain=False, filters=Filters(excluded="租赁"))
    *earlier, last = assert_pages_make_one_search(ask, 2)
    assert not any("depth_reached" in page.notice_codes for page in earlier)
    assert last.notices[-1].code == "depth_reached"
    beyond = ask(k=2, offset=50)
    assert (beyond.hits, beyond.next_offset, beyond.notices[-1].code) == ([], None, "depth_reached")


def test_a_later_page_goes_no_deeper_than_the_first_when_a_series_fills_the_candidates(crowd):
    ask = partial(crowd.search, LEASE + "怎么办？", depth=7, explain=False)
    first, second = ask(k=2), ask(k=2, offset=2)
    assert (len(first.hits), first.next_offset, first.notices[-1].code) == (2, None, "depth_reached")
    assert (second.hits, second.notices[-1].code) == ([], "depth_reached")


def test_only_the_pages_own_hits_are_explained(crowd, monkeypatch):
    explained, explain = [], Model.explain
    monkeypatch.setattr(Model, "explain", lambda *given: explained.append(len(given[1])) or explain(*given))
    page = crowd.search(LEASE + "怎么办？", k=2, offset=6)
    assert explained == [2]
    assert all(hit.explanation.score == hit.score for hit in page.hits)
    assert sorted(at for group in page.groups for at in group.hits) == [0, 1]


def test_a_page_past_the_last_says_so(crowd):
    page = crowd.search("宋登林", offset=10)
    assert (page.hits, page.notices) == ([], ["This page is empty: the search has 4 hits in all."])


@pytest.mark.parametrize("offset", [-1, 10_001, 1.0, True, None])
def test_a_bad_offset_is_refused(crowd, offset):
    with pytest.raises(Error, match="offset must be a whole number from 0"):
        crowd.search(LEASE, offset=offset)
