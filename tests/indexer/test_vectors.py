"""Dense search in a collection that has outgrown exact search, at lowered thresholds."""

import random

import numpy as np
import pytest

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_indexer.backends.embedded import snapshots, view
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse

CASES = 600


@pytest.fixture
def made(samples):
    """Makes cases of a few sentences, each from one sample."""
    texts = [case.text for case in samples.values() if case.id.startswith("zh")]
    sentences = [[text[start:end] for start, end in analyse(text).spans] for text in texts]
    rng = random.Random(0)

    def made(first, count):
        sources = [(at, rng.randrange(len(texts))) for at in range(first, first + count)]
        return [
            Case(
                str(at),
                f"{at}号。" + "".join(rng.sample(sentences[source], 4)),
                metadata={"source": source},
            )
            for at, source in sources
        ]

    return made


@pytest.fixture
def folder(tmp_path, small_model, monkeypatch):
    monkeypatch.setattr(view, "SNAPSHOT_AFTER", 100)
    monkeypatch.setattr(snapshots, "LEAST_READ", 300)
    monkeypatch.setattr(snapshots, "READ_PER_RESULT", 1)
    CaseIndex.open(tmp_path, create=True, model=small_model).close()
    return tmp_path


def nearest(index, text, k, filters=None):
    hits = index.search(text, k, k, "dense", explain=False, filters=filters).hits
    return {id for head in hits for hit in (head, *head.series) for id in (hit.id, *hit.duplicates)}


def exactly_nearest(index, cases, texts, k):
    vectors = np.stack(
        [own.vector for own in index.model.feature_sets([analyse(case.text) for case in cases])]
    )
    queries = index.model.feature_sets([analyse(text) for text in texts])
    return [{cases[at].id for at in np.argsort(-vectors @ query.vector)[:k]} for query in queries]


def clusters(folder):
    [path] = folder.glob("generation-1/vectors-*")
    return snapshots.load(path).nlist


def test_search_turns_approximate_by_itself_and_stays_exact_under_a_filter(folder, made):
    cases, texts = made(0, CASES), [case.text for case in made(CASES, 8)]
    with CaseIndex.open(folder) as index:
        index.add(cases[:150])
        assert clusters(folder) == 1
        assert [nearest(index, text, 20) for text in texts] == exactly_nearest(index, cases[:150], texts, 20)
        index.add(cases[150:])
        assert clusters(folder) > 20
        exact = exactly_nearest(index, cases, texts, 20)
        assert (
            np.mean([len(nearest(index, text, 20) & own) for text, own in zip(texts, exact, strict=True)])
            >= 19
        )

        passing = [case for case in cases if case.metadata["source"] == 0]
        filtered = [nearest(index, text, 10, Filters(metadata={"source": 0})) for text in texts]
        assert filtered == exactly_nearest(index, passing, texts, 10)


def test_no_case_goes_missing_or_comes_back_around_a_snapshot(folder, made):
    cases = made(0, CASES)
    with CaseIndex.open(folder) as writer, CaseIndex.open(folder) as reader:
        stored = set()
        # Changes that stay in memory, that renew the snapshot, and that outgrow its clusters.
        for added, removed in (cases[:250], []), (cases[250:260], cases[:30]), (cases[260:], cases[100:255]):
            writer.add(added)
            writer.remove([case.id for case in removed])
            stored = (stored | {case.id for case in added}) - {case.id for case in removed}
            with CaseIndex.open(folder) as fresh:
                assert nearest(reader, cases[0].text, CASES) == nearest(fresh, cases[0].text, CASES) == stored
            assert all(case.id in nearest(reader, case.text, 3) for case in added[-5:])
        writer.remove(stored)
        assert not nearest(reader, cases[0].text, 5)
        assert not list(folder.glob("generation-1/vectors-*"))


def test_opening_reads_only_the_vectors_that_came_after_the_snapshot(folder, made, monkeypatch):
    with CaseIndex.open(folder) as index:
        index.add(made(0, 120))
        index.add(late := made(120, 3))
    read, apply = [], snapshots.apply
    monkeypatch.setattr(
        snapshots, "apply", lambda changes, to: read.extend(changes.added) or apply(changes, to)
    )
    with CaseIndex.open(folder) as index:
        assert len(nearest(index, late[0].text, 200)) == 123
    assert len(read) == 3


def test_a_phrase_filter_that_is_used_again_follows_changes(folder):
    with CaseIndex.open(folder) as index:
        index.add([Case("a", "被告人如实供述盗窃罪行。"), Case("b", "被告人盗窃，如实，实供，供述。")])
        excluded = Filters(excluded="如实供述")
        assert nearest(index, "被告人盗窃", 5, excluded) == nearest(index, "被告人盗窃", 5, excluded) == {"b"}
        assert nearest(index, "被告人盗窃", 5, Filters(required="如实供述")) == {"a"}
        index.add([Case("a", "被告人否认盗窃。"), Case("b", "被告人如实供述。")])
        assert nearest(index, "被告人盗窃", 5, excluded) == {"a"}
