from dataclasses import replace

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from legalretrieve import Alignment, Case, Comparison, Hit, Sentence, SharedBasis
from legalretrieve.cli.labels import LABELS
from legalretrieve.cli.layout import CUT, shortened, wrapped
from legalretrieve.cli.output import printable, without_credentials
from legalretrieve.cli.view import View

LONG = "The tenant paid late " + "again and " * 20 + "never in full."
TEXTS = st.text("ab 1.被告人，。“”《》×𠮷", max_size=300).map(printable) | st.just("x" * 500)


def sentences(*pairs):
    return [Sentence(0, len(text), text, rationale) for text, rationale in pairs]


COMPARISON = Comparison(
    language="en",
    verdict="partial",
    score=0.5,
    parts={},
    summary="The cases are partly similar.",
    shared_basis=[SharedBasis("statute", "Rent Act", False), SharedBasis("cause", "eviction", True)],
    a=sentences(
        ("A0.", "circumstance"),
        ("A1.", "dispute"),
        ("A2.", "circumstance"),
        ("A3.", "element"),
        ("A4.", "element"),
    ),
    b=sentences(("Caption.", None), (LONG, "circumstance"), ("B2.", "dispute"), ("B3.", "element"))
    + sentences(("B4.", "circumstance"), ("B5.", "dispute")),
    alignments=[Alignment(3, 3, 0.1), Alignment(1, 2, 0.9), Alignment(2, 1, 0.5), Alignment(0, 1, 0.4)],
)
HIT = Hit("c1", 0.5, Case("c1", "", "Ash v. [bold]Birch"), ["c2"], COMPARISON)


def shown(hit=HIT, **options):
    return click.unstyle("\n".join(View("en", width=80, **options).hit(1, hit)))


def test_a_hit_shows_the_weightiest_pairs_by_type_and_counts_the_rest():
    assert shown().splitlines() == [
        "1. Ash v. [bold]Birch",
        "   Partly similar | score 0.500 | id c1 | same text as c2",
        "   The cases are partly similar.",
        "   Shared legal basis: Rent Act",
        "   Stated in this case, only predicted for the query: eviction",
        "   Similar circumstances",
        "   * Query: A0.",
        "     Query: A2.",
        "     Case:  The tenant paid late again and again and again and again and again",
        "            and again and again and again and again and again and again [...]",
        "   Similar points in dispute",
        "   * Query: A1.",
        "     Case:  B2.",
        "     More pairs: 1",
        "   In the query, with no counterpart found",
        "   - A4.",
        "   In this case, with no counterpart found (1 of 2)",
        "   - B5.",
    ]


def test_all_shows_every_key_sentence_whole():
    text = " ".join(shown(whole=True).split())
    assert all(one.text in text for one in COMPARISON.a + COMPARISON.b if one.rationale)
    assert CUT not in text
    assert "Caption" not in text


def test_a_hit_with_no_explanation_or_title_is_still_listed():
    assert (
        shown(replace(HIT, case=Case("c1", ""), duplicates=[], explanation=None))
        == "1. c1\n   score 0.500 | id c1"
    )


def test_every_label_has_both_languages():
    assert LABELS["zh"].keys() == LABELS["en"].keys()


@given(TEXTS, st.integers(40, 110))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrapped(text, "  该案： ", width)
    assert all(cell_len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "").removeprefix("该案：") == text.replace(" ", "")


@given(TEXTS, st.integers(40, 110))
def test_a_shortened_quotation_is_a_marked_beginning(text, width):
    lines = shortened(text, "- ", width, 2)
    kept, whole = "".join(lines).removeprefix("- ").removesuffix(CUT).replace(" ", ""), text.replace(" ", "")
    assert len(lines) <= 2
    assert all(cell_len(line) <= width for line in lines)
    assert whole.startswith(kept)
    assert (kept != whole) == "".join(lines).endswith(CUT)


def test_chinese_lines_keep_numbers_whole_and_start_with_no_stop():
    assert wrapped("被告人窃取。现金18200元", "", 10) == ["被告人窃", "取。现金", "18200元"]


@pytest.mark.parametrize("control", "\x1b\x07\x08\x00\x7f\x9b\u202e\u2066\u200f\ud800", ids=ascii)
def test_what_a_terminal_might_obey_is_shown_as_a_mark(control):
    assert printable(f"a{control}b\r\nc") == "a\ufffdb c"


def test_credentials_are_dropped_from_urls():
    assert (
        without_credentials("at https://ann:p@ss/w@localhost:9200/x: no") == "at https://localhost:9200/x: no"
    )
