"""All sentences here are fictional."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.stances import conflicts, stances

LINES = Path(__file__).with_name("opposites.tsv").read_text("utf-8").splitlines()
PAIRS = [line.split("\t") for line in LINES if not line.startswith("#")]
WORDS = {
    "zh": "不 未 没有 的 意见 采纳 要求 如果 应 自首 被告 支付 或 、 , ; 。 证据 不足"
    " 等于 B超 İ 𠀀 3.5 一、 合并 \n",
    "en": "not no the argument rejected denied motion if should or and paid rent Roe , ; ."
    " however İ 5 defendant \n",
}


def form(sentences):
    return stances(analyse(sentences), range(len(sentences)))


def conflict(a, b):
    return conflicts(form([a]), [form([b])], np.zeros((1, 1), np.int64)).item()


@pytest.mark.parametrize(("language", "relation", "a", "b"), PAIRS)
def test_pairs(language, relation, a, b):
    assert analyse(a).language == language
    assert conflict(a, b) == conflict(b, a) == (relation == "conflict")


@pytest.mark.parametrize(
    ("denial", "mention"),
    [
        ("The board had no jurisdiction.", "The board acted in excess of jurisdiction."),
        ("The suit is not barred.", "Is the suit barred?"),
        ("The court acquitted Roe and convicted Doe.", "The court convicted Poe."),
        ("被告未归还借款。", "双方约定分两期,年底归还借款。"),
        ("被告人不构成自首。", "犯罪以后自动投案的,是自首。"),
        ("被告人无前科、自愿认罪。", "被告人认罪。"),
    ],
)
def test_a_mention_is_no_affirmation(denial, mention):
    assert not conflict(denial, mention)


@pytest.mark.parametrize("language", WORDS)
def test_a_batch_gives_what_single_pairs_give(language):
    pairs = [pair[2:] for pair in PAIRS if pair[0] == language][::4]
    ours, theirs = map(list, zip(*pairs, strict=True))
    candidates = [theirs, theirs[::-1], theirs[:3]]
    partners = np.tile(np.arange(len(ours)), (3, 1))
    partners[1] = partners[1, ::-1]
    partners[1, 0] = -1
    expected = [
        [0 <= at < len(candidate) and conflict(a, candidate[at]) for a, at in zip(ours, row, strict=True)]
        for candidate, row in zip(candidates, partners, strict=True)
    ]
    assert conflicts(form(ours), list(map(form, candidates)), partners).tolist() == expected


def test_positions_count_only_the_chosen_sentences():
    candidate = stances(analyse("被告人盗窃财物。被告人逃逸。被告人系自首。"), [0, 2])
    found = conflicts(form(["被告人未自首。"]), [candidate] * 2, np.array([[0], [1]]))
    assert found.tolist() == [[False], [True]]


def test_nothing_chosen_or_no_text_conflicts_with_nothing():
    analysis = analyse("The rent was paid.")
    candidates = [stances(analysis, []), stances(replace(analysis, folded=""), [0])]
    assert not conflicts(form(["The rent was not paid."]), candidates, np.zeros((2, 1), np.int64)).any()
    assert conflicts(candidates[0], candidates, np.zeros((2, 0), np.int64)).shape == (2, 0)


@given(st.data(), st.sampled_from(sorted(WORDS)))
def test_no_sentence_conflicts_with_itself(data, language):
    opening, space = ("被告人盗窃财物。" * 9, "") if language == "zh" else ("He took it.", " ")
    sentence = st.lists(st.sampled_from(WORDS[language].split(" ")), max_size=20).map(space.join)
    sentences = [opening, *data.draw(st.lists(sentence, max_size=6))]
    own = form(sentences)
    assert own.clauses.sum() == len(own.affirmed)
    assert own.counts.reshape(-1, 3).sum(0)[:2].tolist() == [len(own.clauses), len(own.denied) // 4]
    assert not conflicts(own, [own], np.arange(len(sentences))[None]).any()
