import json
from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from legalretrieve_reranker.generation.inputs import MARKS, marked
from legalretrieve_training.generation.measures import match_scores, rouge
from torch.nn.functional import cosine_similarity

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_training.generation.tag_pairs import tag_pairs, thirds
from legalretrieve_training.pairs import folds, read_pairs


def test_match_scores_by_hand():
    scores = match_scores([0, 1, 1, 2], [0, 1, 1, 0]), match_scores([0, 0, 1, 1, 2], [0, 1, 1, 1, 1])
    assert scores[0] == pytest.approx({"accuracy": 3 / 4, "macro_f1": (2 / 3 + 1 + 0) / 3})
    assert scores[1] == pytest.approx({"accuracy": 3 / 5, "macro_f1": (2 / 3 + 2 / 3 + 0) / 3})


def test_rouge_by_hand():
    found = rouge(["Police killed the gunman."], ["the gunman kill police"])
    assert found == pytest.approx({"rouge_1": 3 / 4, "rouge_2": 1 / 3, "rouge_l": 2 / 4})
    assert rouge(["支付利息；"], ["支付工资"])["rouge_2"] == pytest.approx(1 / 3)
    assert set(rouge([""], [""]).values()) == {0}


@given(st.text("甲乙丙", min_size=1, max_size=7), st.text("甲乙丙", max_size=7))
def test_rouge_l_agrees_with_trying_every_subsequence(a, b):
    x, y = ({found for size in range(8) for found in combinations(text, size)} for text in (a, b))
    assert rouge([a], [b])["rouge_l"] == pytest.approx(2 * max(map(len, x & y)) / (len(a) + len(b)))


def test_auxiliary_loss_is_equations_18_and_19():
    pytest.importorskip("transformers")
    from legalretrieve_training.generation.matcher import auxiliary_loss

    joint, gold, *rest = torch.randn(5, 4, 6, generator=torch.Generator().manual_seed(0))
    candidates, expected = torch.stack(rest, dim=1), 0
    for n in range(4):
        for k in range(3):
            own = cosine_similarity(joint[n], candidates[n, k], 0)
            expected += max(0, own - cosine_similarity(joint[n], gold[n], 0))
            others = (candidates[other, k] for other in range(4) if other != n)
            expected += sum(max(0, cosine_similarity(joint[n], other, 0) - own) for other in others)
    assert auxiliary_loss(joint, candidates, gold).item() == pytest.approx(float(expected) / 4)


def test_marks_follow_the_comparison():
    comparison = Reranker().compare("甲某深夜窃取电缆。事后退赔。", "甲某深夜窃取电缆。随后驾车撞伤行人。")
    a, _ = marked(comparison)
    assert [text for _, text in a] == [sentence.text for sentence in comparison.a]
    for at, ((mark, _), sentence) in enumerate(zip(a, comparison.a, strict=True)):
        kind = ["circumstance", "element", "dispute", None].index(sentence.rationale)
        aligned = any(alignment.a == at for alignment in comparison.alignments)
        assert mark == [*MARKS, None, None][2 * kind + (not aligned)]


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
        both, one = pair.explanation.split("仅一案有")
        for at, name in enumerate(names.values()):
            sides = bool(pair.a.labels[at]) + bool(pair.b.labels[at])
            assert (name in both, name in one, (at, at) in pair.alignments) == (
                sides == 2,
                sides == 1,
                sides == 2,
            )
    grades = [pair.grade for pair in sorted(pairs, key=lambda pair: len(pair.alignments))]
    assert grades == sorted(grades)
    assert set(grades) == {0, 1, 2}
