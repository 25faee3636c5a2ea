import subprocess
import sys
from pathlib import Path

import pytest

import legalretrieve
from legalretrieve import CaseIndex, Reranker, read_cases

PACKAGE = Path(legalretrieve.__file__).parent
FACTS = "A customer slipped on oil spilled in a store and broke her wrist. There was no warning sign."


def test_every_listed_name_loads():
    assert {"Case", "CaseIndex", "Error", "Reranker"} <= set(dir(legalretrieve))
    assert all(getattr(legalretrieve, name).__name__ == name for name in legalretrieve.__all__)
    assert not hasattr(legalretrieve, "Nothing")


def test_importing_loads_no_torch():
    code = "import sys; from legalretrieve import Case, CaseIndex, Error; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_search_rerank_and_compare_give_one_score(tmp_path):
    with CaseIndex.open(tmp_path, create=True) as index:
        index.add(read_cases(PACKAGE / "samples" / "english.jsonl"))
        hits = index.search(FACTS).hits
    reranker, scores = Reranker(), pytest.approx([hit.score for hit in hits], abs=1e-5)
    assert [ranked.score for ranked in reranker.rerank(FACTS, [hit.case.text for hit in hits])] == scores
    assert [reranker.compare(FACTS, hit.case.text).score for hit in hits] == scores
