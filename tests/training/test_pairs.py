import json
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.errors import Error
from legalretrieve_training.data.labelled import (
    CIRCUMSTANCE,
    DISPUTE,
    ELEMENT,
    NONE,
    UNLABELLED,
    Pair,
    typed,
)
from legalretrieve_training.pairs import folds, read_pairs

# Fictional.
A = ["甲某深夜潜入仓库窃取电缆。", "当日天气晴朗。", "本案争议焦点是数额如何认定。"]
B = ["乙某白天在商店偷走手机。", "乙某具有非法占有的目的。"]
OURS = {
    "a": A,
    "b": B,
    "a_id": "x",
    "b_id": 7,
    "a_rationales": [0, 2],
    "b_rationales": [0, [1, "element"]],
    "alignments": [[0, 0]],
    "label": "partial",
    "explanation": "均为盗窃；数额有争议",
}
CAIL2022 = {
    "id": "x|7",
    "Case_A": A,
    "Case_B": B,
    "Case_A_rationales": [0, 2],
    "Case_B_rationales": [0, 1],
    "relation": [[0, 0]],
    "label": 1,
}
ECAIL = {
    "case_A": {"content": A, "evidence": [{"index": 0}, {"index": 2}]},
    "case_B": {"content": B, "evidence": [{"index": 0}, {"index": 1}]},
    "relation_label": [[0, 0]],
    "features_exp": ["均为盗窃", "数额有争议"],
    "label": 1,
}


def entities(sentences, kinds):
    return [
        {"text": text, "entities": [{"type": kind}] if kind else []}
        for text, kind in zip(sentences, kinds, strict=True)
    ]


ELAM = {
    "pair_ID": "x|7",
    "gold_label": 1,
    "explanation": {"aqss": "均为盗窃", "yjss": "", "zyjd": "数额有争议"},
    "case_a_ner": entities(A, ["aqss", None, "zyjd"]),
    "case_b_ner": entities(B, ["aqss", "yjss"]),
    "relation": [{"label_Left": 0, "label_Right": 0}],
}


def lines(path, *rows):
    path.write_bytes(b"\n".join(row if isinstance(row, bytes) else json.dumps(row).encode() for row in rows))
    return path


@pytest.mark.parametrize("row", [OURS, CAIL2022, ELAM, ECAIL], ids=["ours", "CAIL2022", "ELAM", "eCAIL"])
@pytest.mark.parametrize("as_list", [False, True])
def test_every_layout_gives_the_same_pair(tmp_path, row, as_list):
    path = tmp_path / "pairs.json"
    path.write_text(json.dumps([row], indent=1) if as_list else json.dumps(row), "utf-8-sig")
    [pair] = read_pairs(path)
    assert (pair.a.sentences, pair.b.sentences) == (A, B)
    assert pair.a.labels.tolist() == [CIRCUMSTANCE, NONE, DISPUTE]
    assert pair.b.labels[1] == (ELEMENT if row in (OURS, ELAM) else CIRCUMSTANCE)
    assert (pair.alignments, pair.grade) == ([(0, 0)], 1)
    assert pair.ids == (() if row is ECAIL else ("x", "7"))
    assert pair.explanation == (None if row is CAIL2022 else OURS["explanation"])


def test_two_texts_are_enough(tmp_path):
    [pair] = read_pairs(lines(tmp_path / "pairs.jsonl", {"a": "".join(A), "b": "".join(B)}))
    assert pair.a.sentences == A
    assert set(pair.a.labels) == {UNLABELLED}
    assert (pair.alignments, pair.grade, pair.explanation, pair.ids) == (None, None, None, ())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"{broken", "not valid JSON"),
        (b'{"a": "\xff"}', "not valid UTF-8"),
        (OURS | {"explanation": "\ud800"}, "not valid UTF-8"),
        ([A, B], "expected a JSON object"),
        ({"a": A}, "case B must be given"),
        ({"a": A, "b": " "}, "case B is blank"),
        ({"a": A, "b": "The accused took the cable from the store."}, "different languages"),
        (OURS | {"lable": 1}, "unknown field 'lable'"),
        (OURS | {"label": 3}, "the label must be"),
        (OURS | {"label": True}, "the label must be"),
        (OURS | {"a_rationales": [-1]}, "from 0 to 2"),
        (OURS | {"a_rationales": [[0, "fact"]]}, "circumstance, element or dispute"),
        (OURS | {"a": "".join(A)}, "as a list of sentences"),
        (OURS | {"alignments": [[0, 2]]}, "case B, from 0 to 1"),
        (OURS | {"alignments": [0, 1]}, "the alignments must be"),
        ({"Case_A": A}, "'Case_B' is missing"),
        (ELAM | {"case_b_ner": B}, "wrong shape for the ELAM layout"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(tmp_path, row, cause):
    path, problems = lines(tmp_path / "pairs.jsonl", OURS, b"", row, CAIL2022), []
    assert len(list(read_pairs(tmp_path, problems.append))) == 2
    [problem] = problems
    assert problem.startswith(f"{path}, line 3: ")
    assert cause in problem
    with pytest.raises(Error, match="line 3"):
        list(read_pairs(path))


def test_unreadable_input_is_refused(tmp_path):
    with pytest.raises(Error, match="holds no"):
        list(read_pairs(tmp_path))
    with pytest.raises(Error, match="cannot read"):
        list(read_pairs(tmp_path / "absent.json"))
    with pytest.raises(Error, match=r"not valid JSON.*line 2"):
        list(read_pairs(lines(tmp_path / "cut.json", b"[", b"{"), print))


CASES = [typed(f"被告人第{number}次盗窃。", None) for number in range(30)]
number = st.integers(0, 29)


@given(st.lists(st.tuples(number, number, number), max_size=12), st.integers(0, 9))
def test_no_case_or_id_is_in_two_folds(links, seed):
    pairs = [Pair(CASES[a], CASES[b], ids=(str(name),)) for a, b, name in links]
    pairs += [Pair(*[typed(f"另一起案件{word}。", None)] * 2) for word in "甲乙丙"]
    assigned, homes = folds(pairs, 3, seed), defaultdict(set)
    for pair, fold in zip(pairs, assigned, strict=True):
        for key in (pair.a.text, pair.b.text, *pair.ids):
            homes[key].add(fold)
    assert all(len(home) == 1 for home in homes.values())
    assert set(assigned) == {0, 1, 2}
    assert assigned == folds(pairs, 3, seed)


def test_folds_are_even_and_follow_the_seed():
    pairs = [Pair(a, b) for a, b in zip(CASES[::2], CASES[1::2], strict=True)]
    assert sorted(folds(pairs, 5, 0)) == sorted(list(range(5)) * 3)
    assert folds(pairs, 5, 0) != folds(pairs, 5, 1)


def test_a_case_is_the_same_as_a_text_and_as_sentences():
    pairs = [Pair(typed(A, None), CASES[0]), Pair(CASES[1], typed("".join(A), None))]
    with pytest.raises(Error, match="1 group"):
        folds(pairs, 2, 0)


def test_the_published_annotations_are_read_whole(public_data):
    path = public_data / "elam" / "annotated.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    for row, pair in zip(rows, read_pairs(path), strict=True):
        assert pair.b.sentences == row["Case_B"]
        assert set(pair.a.labels.nonzero()[0]) == set(row["Case_A_rationales"])
