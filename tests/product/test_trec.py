import numpy as np

from legalretrieve import Case, Hit, Question, Results
from legalretrieve.presentation.trec import run_lines
from legalretrieve_training.evaluation.experiment import _in_order
from legalretrieve_training.evaluation.measures import ranking


def test_a_run_keeps_the_order_of_the_search():
    found = [("b", 0.01, []), ("a", 0.9, ["z"]), ("c", 0.0, [])]
    results = Results([Hit(id, score, Case(id, "rent"), copies, None) for id, score, copies in found], [])
    rows = [line.split() for line in run_lines("q", Question("rent"), results)]
    assert [row[2] for row in rows] == ["b", "a", "z", "c"]
    assert (np.diff(np.array([row[4] for row in rows], np.float32)) < 0).all()
    assert ranking("q", _in_order(results))[::3] == ["b", "c"]
