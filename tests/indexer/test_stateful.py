"""Any run of edits leaves an index that agrees with a dictionary."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from legalretrieve_indexer import Added, CaseIndex
from legalretrieve_reranker.records import Case

WORDS = [["bicycle", "rent", "cheque"], ["窃取", "借款", "离婚"]]
IDS = st.sampled_from(["a", "b", "c", "D", "案"])
TEXTS = st.sampled_from(WORDS).flatmap(lambda words: st.lists(st.sampled_from(words), min_size=1, max_size=2))
CASES = st.builds(Case, IDS, TEXTS.map(" ".join), st.sampled_from(["", "Title"]))


@pytest.mark.parametrize("backend", ["embedded", "cluster"], indirect=True)
def test_an_index_agrees_with_a_dictionary(backend, new_place, small_models):
    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.where, self.expected = new_place(), {}
            self.index = CaseIndex.open(self.where, create=True, model=small_models[0])
            self.reader = CaseIndex.open(self.where)

        @rule(cases=st.lists(CASES, min_size=1, max_size=4))
        def add(self, cases):
            counts = {"added": 0, "replaced": 0, "unchanged": 0}
            for case in cases:
                old = self.expected.get(case.id)
                counts["added" if old is None else "unchanged" if old == case else "replaced"] += 1
                self.expected[case.id] = case
            assert self.index.add(cases) == Added(**counts)

        @rule(ids=st.lists(IDS, max_size=3))
        def remove(self, ids):
            assert self.index.remove(ids) == sum(self.expected.pop(id, None) is not None for id in ids)

        @rule()
        def reopen(self):
            self.index.close()
            self.index = CaseIndex.open(self.where)

        @rule(model=st.sampled_from(small_models))
        def reindex(self, model):
            self.index.reindex(model)

        @invariant()
        def the_cases_agree(self):
            assert {case.id: case for case in self.reader.cases()} == self.expected
            assert len(self.index) == len(self.expected)

        @invariant()
        def searches_agree(self):
            for words in WORDS:
                for ranker, wanted in (("bm25", words[:1]), ("dense", words)):
                    hits = self.reader.search(words[0], ranker=ranker, explain=False).hits
                    found = [(id, hit.case.text) for hit in hits for id in (hit.id, *hit.duplicates)]
                    cases = [case for case in self.expected.values() if set(case.text.split()) & set(wanted)]
                    assert sorted(found) == sorted((case.id, case.text) for case in cases)
                    assert len(hits) == len({case.text for case in cases})

        def teardown(self):
            self.index.close()
            self.reader.close()

    examples = 12 if backend == "embedded" else 4
    run_state_machine_as_test(Machine, settings=settings(max_examples=examples, stateful_step_count=15))
