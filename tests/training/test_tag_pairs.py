import json

import pytest

from legalretrieve_reranker.errors import Error
from legalretrieve_training.generation.tag_pairs import tag_pairs, thirds
from legalretrieve_training.pairs import folds, read_pairs


def test_thirds_keep_equal_values_together():
    assert thirds([5, 1, 3, 2, 4, 6]) == [2, 0, 1, 0, 1, 2]
    assert thirds([0, 0, 0, 0, 1, 9]) == [1, 1, 1, 1, 2, 2]


def test_tag_pairs(tmp_path):
    with pytest.raises(Error, match="no subfolder"):
        list(tag_pairs(tmp_path))
    field = tmp_path / "loan"
    field.mkdir()
    names = {"L1": "甲项", "L2": "乙项", "L3": "丙项", "L4": "丁项"}
    (field / "tags.txt").write_text("\n".join(names), "utf-8")
    (field / "selectedtags.txt").write_text("\n".join(names.values()), "utf-8")
    cases = [
        [
            {"sentence": f"第{number}案的{name}。", "labels": [code] if number >> at & 1 else []}
            for at, (code, name) in enumerate(names.items())
        ]
        for number in range(16)
    ]
    (field / "data_small_selected.json").write_text("\n".join(map(json.dumps, cases)))
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, tag_pairs(tmp_path))))
    pairs = list(read_pairs(tmp_path / "pairs.jsonl"))
    assert sorted(folds(pairs, 3, 0)) == [0] * 10 + [1] * 10 + [2] * 10
    for pair in pairs:
        for at, name in enumerate(names.values()):
            sides = [bool(case.labels[at]) for case in (pair.a, pair.b)]
            assert [(at, name, "found") in own for own in pair.points] == sides
            assert (name in pair.explanation, (at, at) in pair.alignments) == (any(sides), all(sides))
    grades = [pair.grade for pair in sorted(pairs, key=lambda pair: len(pair.alignments))]
    assert grades == sorted(grades)
    assert set(grades) == {0, 1, 2}
