"""What every backend does with cases: storing, replacing, removing and rebuilding."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from legalretrieve_indexer import RANKERS, Added, CaseIndex, shard_of
from legalretrieve_indexer.ingest import batches as ingest
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import ANALYSER_VERSION, analyse

BICYCLE = Case("bicycle", "Theft of a bicycle.")
RENT = Case("rent", "Unpaid rent.")
PHONE = Case("phone", "被告人窃取iPhone一部")


def ids(results):
    return [hit.id for hit in results.hits]


def test_cases_come_back_exactly(index, where):
    metadata = [
        {"court": "甲法院", "year": 2021, "a.b": [1, "x", None], "a": {"b": {"c": 1.5}}, "": True, "\0": ""},
        {
            "court": {"name": "High Court"},
            "year": "unknown",
            "note": "长" * 20_000,
            "big": 10**30,
            "no": None,
        },
    ]
    cases = [
        Case(" a/b?c#d\n%2F ", "Theft\r\nof a\0 bicycle 😀\u2028", "A <b>title</b>", metadata[0]),
        Case("（2021）民初1号", "被告人竊取手機。", metadata=metadata[1]),
        Case("_search", RENT.text),
        Case("案" * 170, RENT.text),
    ]
    assert index.add(cases) == Added(added=4)
    with CaseIndex.open(where) as other:
        assert [other.get(case.id) for case in cases] == cases
        assert list(other.cases()) == sorted(cases, key=lambda case: case.id)
        assert "_search" in other
        assert "_SEARCH" not in other
        assert 7 not in other
        with pytest.raises(Error, match="no case 'absent'"):
            other.get("absent")


def test_adding_again_handles_only_what_changed(index, monkeypatch):
    index.add([BICYCLE, RENT, Case("m", PHONE.text, metadata={"a": 1, "b": 2})])
    analysed, steps = [], []
    monkeypatch.setattr(ingest, "analyse", lambda text, name: analysed.append(text) or analyse(text, name))
    changed = [BICYCLE, Case("rent", "A dismissal."), Case("m", PHONE.text, metadata={"b": 2, "a": 1}), PHONE]
    assert index.add(iter(changed), progress=steps.append) == Added(added=1, replaced=1, unchanged=2)
    assert analysed == ["A dismissal.", PHONE.text]
    assert sum(steps) == len(index) == 4
    assert ids(index.search("rent", ranker="bm25")) == []
    assert ids(index.search("dismissal", ranker="bm25")) == ["rent"]

    retitled = [Case("new", RENT.text, "First"), Case("new", RENT.text, "Second")]
    assert index.add(retitled) == Added(added=1, replaced=1)
    assert index.get("new").title == "Second"


def test_bad_cases_are_named_and_skipped(index):
    bad = {
        "case 'blank' is blank": Case("blank", " "),
        "case 'bicycle' is blank": Case("bicycle", ""),
        "case 'ru'.*Cyrillic": Case("ru", "Подсудимый похитил велосипед"),
        "id of a case must be a string": Case(7, "Theft."),
        "id of a case is blank": Case(" ", "Theft."),
        "longer than 512 bytes": Case("案" * 171, "Theft."),
        "text of case 'none' must be a string": Case("none", None),
        "text of case 'half' is not valid Unicode": Case("half", "Theft \ud800"),
        "title of case 't' must be a string": Case("t", "Theft.", None),
        "metadata of case 'set'": Case("set", "Theft.", metadata={"a": {1}}),
        "metadata of case 'nan'": Case("nan", "Theft.", metadata={"a": float("nan")}),
        "metadata of case 'key'": Case("key", "Theft.", metadata={1: 2}),
        "expected a Case, not str": "Theft.",
    }
    errors, steps = [], []
    added = index.add([BICYCLE, *bad.values(), RENT], on_error=errors.append, progress=steps.append)
    assert added == Added(added=2, skipped=len(bad))
    assert (len(errors), sum(steps)) == (len(bad), len(bad) + 2)
    for message, case in bad.items():
        with pytest.raises(Error, match=message):
            index.add([case])
    assert list(index.cases()) == [BICYCLE, RENT]


def test_cases_before_an_error_are_kept_and_searchable(index):
    def failing():
        yield RENT
        raise FileNotFoundError(2, "gone", "source.txt")

    with pytest.raises(Error, match="'blank'"):
        index.add([BICYCLE, Case("blank", ""), PHONE])
    assert ids(index.search("bicycle", ranker="bm25")) == ["bicycle"]
    with pytest.raises(FileNotFoundError):
        index.add(failing())
    assert ids(index.search("rent", ranker="bm25")) == ["rent"]
    assert len(index) == 2


def test_cases_are_streamed(index, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr("legalretrieve_reranker.workers.BACKLOG_A_WORKER", 500)
    steps = []

    def cases():
        for number in range(300):
            assert number - sum(steps) <= 100
            yield Case(f"c{number:03}", f"Theft of {number} bicycles.")

    assert index.add(cases(), progress=steps.append).added == 300
    assert [case.id for case in index.cases()] == [f"c{number:03}" for number in range(300)]
    assert len(index.search("bicycle", k=1000, explain=False).hits) == 300
    assert index.remove(case.id for case in index.cases()) == 300


def test_a_removed_case_is_gone_for_every_reader(index, where):
    with CaseIndex.open(where) as reader:
        assert reader.search("bicycle").notices == ["Nothing similar was found: the index is empty."]
        index.add([BICYCLE, RENT])
        assert ids(reader.search("bicycle"))[0] == "bicycle"
        assert index.remove(["bicycle", "bicycle", "absent", "", "x" * 600]) == 1
        for ranker in RANKERS:
            assert "bicycle" not in ids(reader.search(BICYCLE.text, ranker=ranker))
        assert len(reader) == 1
    with pytest.raises(Error, match="ids must be a list"):
        index.remove("rent")
    assert index.remove([]) == 0


def test_info_counts_every_id(index, samples, small_model, backend):
    cases = [samples["zh-theft-1"], samples["en-cheque-1"], Case("copy", samples["en-cheque-1"].text)]
    index.add(cases)
    feature_sets = index.model.feature_sets([analyse(case.text) for case in cases])
    info = index.info()
    assert (info.backend, info.format) == ("embedded" if backend == "embedded" else "cluster", 2)
    assert (info.cases, info.languages) == (3, {"en": 2, "zh": 1})
    assert info.sentences == sum(len(features.spans) for features in feature_sets)
    assert info.rationales == sum((features.labels > 0).sum() for features in feature_sets)
    assert (info.model, info.analyser) == (Bundle(small_model).digest, ANALYSER_VERSION)


def test_a_missing_or_closed_index_is_named(where, small_model):
    with pytest.raises(Error, match="there is no index at"):
        CaseIndex.open(where)
    with CaseIndex.open(where, create=True, model=small_model) as index:
        pass
    with pytest.raises(Error, match="has been closed"):
        len(index)


def test_the_index_keeps_its_own_model(where, small_models, tmp_path):
    given = shutil.copytree(small_models[0], tmp_path / "given")
    with CaseIndex.open(where, create=True, model=given) as index:
        index.add([BICYCLE])
    shutil.rmtree(given)
    with CaseIndex.open(where, create=True) as index:
        assert index.model.bundle.digest == Bundle(small_models[0]).digest
        assert ids(index.search("bicycle")) == ["bicycle"]
    with pytest.raises(Error, match=r"another model.*legalretrieve reindex --index .* --model"):
        CaseIndex.open(where, model=small_models[1])


def test_reindex_switches_open_readers(index, where, new_place, samples, small_models):
    cases = [*samples.values(), Case("copy", samples["zh-theft-1"].text, "Copy", {"a": 1})]
    index.add(cases)
    query = samples["zh-theft-2"].text
    with CaseIndex.open(new_place(), create=True, model=small_models[1]) as fresh:
        fresh.add(cases)
        expected, totals = fresh.search(query), fresh.info()
    with CaseIndex.open(where) as reader:
        before, steps = reader.search(query), []

        def meanwhile(count):
            steps.append(count)
            assert reader.search(query) == before

        index.reindex(small_models[1], progress=meanwhile)
        assert sum(steps) == len(cases)
        assert reader.search(query) == expected != before
        info = reader.info()
        assert (info.model, info.cases, info.rationales) == (totals.model, totals.cases, totals.rationales)
        assert reader.add([BICYCLE, *cases]) == Added(added=1, unchanged=len(cases))


def test_an_interrupted_reindex_changes_nothing(index, small_models):
    def interrupt(_):
        raise KeyboardInterrupt

    index.add([BICYCLE])
    before = index.info(), index.search("bicycle")
    with pytest.raises(KeyboardInterrupt):
        index.reindex(small_models[1], progress=interrupt)
    assert (index.info(), index.search("bicycle")) == before
    assert index.add([RENT]).added == 1


def test_another_analyser_version_is_noticed_until_reindex(index, small_model, monkeypatch):
    index.add([BICYCLE])
    for module in ("search.pipeline", "backends.base"):
        monkeypatch.setattr(f"legalretrieve_indexer.{module}.ANALYSER_VERSION", ANALYSER_VERSION + 1)
    results = index.search("bicycle")
    assert ids(results) == ["bicycle"]
    assert "another analyser version" in results.notices[-1]
    index.reindex(small_model)
    assert not any("analyser" in notice for notice in index.search("bicycle").notices)


def test_a_generation_never_mixes_analysers(index, monkeypatch, tmp_path):
    index.add([BICYCLE])
    model = index.info().model
    with monkeypatch.context() as patch:
        patch.setattr("legalretrieve_indexer.backends.base.ANALYSER_VERSION", ANALYSER_VERSION + 1)
        with pytest.raises(Error, match="legalretrieve reindex"):
            index.add_files(tmp_path, shard=(1, 2))
        assert index.add([RENT]).added == 1
    assert (index.info().analyser, index.info().model, len(index)) == (ANALYSER_VERSION + 1, model, 2)
    with pytest.raises(Error, match="later analyser"):
        index.add([BICYCLE])
    assert index.remove(["rent"]) == 1


def test_workers_create_and_fill_one_index_at_once(where, samples, small_model):
    def work(number):
        with CaseIndex.open(where, create=True, model=small_model) as index:
            return index.add(shard_of(samples.values(), number, 3)).added

    with ThreadPoolExecutor(3) as pool:
        shares = list(pool.map(work, (1, 2, 3)))
    assert all(shares)
    assert sum(shares) == len(samples)
    with CaseIndex.open(where) as index:
        assert {case.id: case for case in index.cases()} == samples


def test_threads_search_while_others_write_and_rebuild(index, small_models):
    index.add([BICYCLE])

    def write():
        for number in range(3):
            index.add([Case(f"r{number}", f"Unpaid rent for {number} months.")])
            index.reindex(small_models[(number + 1) % 2])

    def search():
        while not writing.done():
            assert ids(index.search("bicycle", ranker="hybrid"))[0] == "bicycle"

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(write)
        for task in [pool.submit(search), pool.submit(search), writing]:
            task.result()
    assert len(index) == 4


def test_looking_and_removing_do_not_import_torch(index, where):
    index.add([BICYCLE, RENT])
    program = """
import sys
from legalretrieve_indexer import CaseIndex
with CaseIndex.open(sys.argv[1]) as index:
    print(index.get("rent").text, index.remove(["rent"]), index.info().cases, len(index))
print("torch" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program, str(where)], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Unpaid rent. 1 1 1\nFalse\n", "")
    assert ids(index.search("rent", ranker="bm25")) == []
