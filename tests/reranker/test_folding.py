import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.text.normalise import fold


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("被告人竊取ｉＰｈｏｎｅ１部，價值（約）５００元；", "被告人窃取iPhone1部,价值(约)500元;"),
        ("他說：「還錢。」", "他说:“还钱。”"),
        ("The Court’s non‑binding “view”", "The Court's non-binding “view”"),
        ("\ufeffa\u200bb\xa0c\u3000d\te", " a b c d e"),
        ("a\r\nb\u2028c\fd", "a\r\nb\nc\nd"),
        ("a\0b\ud800c", "a b c"),
        ("①2019年 ㈠ ﬁ …", "①2019年 ㈠ ﬁ …"),
        ("", ""),
    ],
)
def test_plain_forms(text, plain):
    assert fold(text) == plain


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_keeps_its_length_and_can_be_encoded(text):
    assert len(fold(text).encode().decode()) == len(text)


def test_each_character_folds_to_one_that_folds_no_further():
    characters = "".join(map(chr, range(0x10000)))
    folded = fold(characters)
    assert len(folded) == len(characters)
    assert fold(folded) == folded
