"""Any run of edits leaves an index that agrees with a dictionary."""

import json

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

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


STORIES = [
    "{} rode off on a bicycle that stood outside the station, and sold it the same evening for cash.",
    "The landlord sued {} after four months of unpaid rent, and the court ordered possession of the flat.",
    "A cheque drawn by {} was returned for want of funds, although notice had been served in good time.",
    "被告人{}在车站候车室窃取他人手机一部，次日被民警抓获，赃物已经发还被害人。",
    "原告诉称，{}借款三万元到期未还，经多次催讨无果，请求判令归还本金并支付利息。",
]
FILES = st.sampled_from(["a.jsonl", "b, c.jsonl", "deep/a.jsonl", "a.txt", "deep/b.txt"])


@pytest.mark.parametrize("backend", ["embedded", "cluster"], indirect=True)
def test_an_index_follows_its_files(backend, new_place, small_model, tmp_path_factory):
    """Each story is stored once, as it was last seen, until it is pruned or removed."""

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tmp_path_factory.mktemp("files")
            (self.folder / "deep").mkdir()
            self.index = CaseIndex.open(new_place(), create=True, model=small_model)
            self.files, self.parties, self.stored = {}, dict.fromkeys(STORIES, "Quill"), {}

        def write(self, name, stories):
            """A story's id is the same in every file, and is shared with another story."""
            self.files[name] = stories
            texts = {story: story.format(self.parties[story]) for story in stories}
            rows = [json.dumps({"id": STORIES.index(story) % 2, "text": texts[story]}) for story in stories]
            lines = texts.values() if name.endswith(".txt") else rows
            (self.folder / name).write_text("\n".join(lines), "utf-8")

        @rule(name=FILES, stories=st.lists(st.sampled_from(STORIES), min_size=1, max_size=3, unique=True))
        def overwrite(self, name, stories):
            elsewhere = [story for other, some in self.files.items() if other != name for story in some]
            if stories := [story for story in stories if story not in elsewhere]:
                self.write(name, stories[:1] if name.endswith(".txt") else stories)

        @rule(story=st.sampled_from(STORIES), party=st.sampled_from(["Quill", "[sealed]", "Thorne"]))
        def edit(self, story, party):
            self.parties[story] = party
            for name, stories in self.files.items():
                self.write(name, stories)

        @precondition(lambda self: self.files)
        @rule(data=st.data(), to=st.none() | FILES)
        def rename_or_delete(self, data, to):
            name = data.draw(st.sampled_from(sorted(self.files)))
            stories = self.files.pop(name)
            (self.folder / name).unlink()
            if to:
                self.overwrite(to, stories)

        @precondition(lambda self: self.files)
        @rule(prune=st.booleans())
        def add_files(self, prune):
            planned = self.index.add_files(self.folder, prune=prune, dry_run=True)
            done = self.index.add_files(self.folder, prune=prune)
            assert (planned.added, planned.replaced, planned.gone) == (done.added, done.replaced, done.gone)
            present = {
                story: (name, story.format(self.parties[story]))
                for name, stories in self.files.items()
                for story in stories
            }
            assert sum(map(len, done.gone.values())) == len(self.stored.keys() - present)
            self.stored = present if prune else self.stored | present
            assert self.index.add_files(self.folder, dry_run=True).changes == []

        @rule(name=FILES)
        def remove(self, name):
            self.index.remove(self.index.ids_from(self.folder / name))
            self.stored = {story: item for story, item in self.stored.items() if item[0] != name}

        @invariant()
        def the_texts_agree(self):
            texts = [case.text for case in self.index.cases()]
            assert sorted(texts) == sorted(text for _, text in self.stored.values())

        def teardown(self):
            self.index.close()

    examples = 15 if backend == "embedded" else 4
    run_state_machine_as_test(Machine, settings=settings(max_examples=examples, stateful_step_count=30))
