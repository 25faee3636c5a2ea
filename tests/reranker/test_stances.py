"""All sentences here are fictional."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.records import Sentence
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.stances import opposite

LINES = Path(__file__).with_name("opposites.tsv").read_text("utf-8").splitlines()
PAIRS = [line.split("\t") for line in LINES if not line.startswith("#")]
WORDS = {
    "zh": "不 未 没有 的 意见 采纳 要求 如果 应 自首 被告 支付 或 、 , ; 。 证据 不足"
    " 等于 B超 İ 𠀀 3.5 一、 合并 \n",
    "en": "not no the argument rejected denied motion if should or and paid rent Roe , ; ."
    " however İ 5 defendant \n",
}


def conflicts(language, pairs):
    return opposite(
        language, [[Sentence(0, len(text), text, None) for text in pair] for pair in pairs]
    ).tolist()


def conflict(a, b):
    return conflicts(analyse(a).language, [(a, b)])[0]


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
    pairs += [(a, b) for (a, _), (_, b) in pairwise(pairs)]
    assert conflicts(language, pairs) == [conflict(*pair) for pair in pairs]
    assert conflicts(language, []) == []


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [("zh", "被告人未自首。", "被告人系自首。"), ("en", "Rent was not paid.", "Rent was paid.")],
)
def test_a_long_or_empty_sentence_takes_no_stance_alone_or_in_a_batch(language, a, b):
    for unread in b * 30, "":
        assert conflicts(language, [(a, unread)]) == [False]
        assert conflicts(language, [(unread, a), (a, b), (a, unread)]) == [False, True, False]


@given(st.data(), st.sampled_from(sorted(WORDS)))
def test_no_sentence_conflicts_with_itself(data, language):
    opening, space = ("被告人盗窃财物。" * 9, "") if language == "zh" else ("He took it.", " ")
    sentence = st.lists(st.sampled_from(WORDS[language].split(" ")), max_size=20).map(space.join)
    sentences = [opening, *data.draw(st.lists(sentence, max_size=6))]
    assert not any(conflicts(language, [(own, own) for own in sentences]))
