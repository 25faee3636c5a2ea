import re
from dataclasses import replace
from typing import get_args

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from legalretrieve import (
    Alignment,
    AuthorityGroup,
    Case,
    CaseIndex,
    Cause,
    ChosenCase,
    Comparison,
    Details,
    Flag,
    Hit,
    Matter,
    Quantities,
    Quotation,
    Report,
    Results,
    SharedBasis,
)
from legalretrieve.cli.output import printable, without_credentials
from legalretrieve.cli.terminal import Terminal
from legalretrieve.presentation.vocabulary import WORDS
from legalretrieve.presentation.wording import CUT, excerpt
from legalretrieve.presentation.wrapping import shortened, wrapped
from legalretrieve.question import Question
from legalretrieve.report.research import Research
from legalretrieve.service.page_parts import hit_list
from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_reranker.records import Voice

from .conftest import docx_text, html_text

LONG = "The tenant paid $7 late " + "again and " * 20 + "never in full."
TEXTS = st.text("ab 1.被告人，。“”《》×𠮷", max_size=300).map(printable) | st.just("x" * 500)


A = Case("a", "He paid $5.|A1.|A2.|A3.|A4.|He gave notice.")
B = Case(
    "c1",
    f"Caption.|{LONG}|B2.|B3.|B4.|B5.|He gave no notice.|A heading|Affirmed.",
    "Ash v. [bold]Birch",
    {"pages": [[0, 11], [20, 12]]},
)
DETAILS = Details(
    "en",
    number="No. 7",
    date="2020",
    ruling=(len(B.text) - 9, len(B.text)),
    disposition="affirmed",
    source="a.pdf",
)


def sentences(case, *kinds):
    found = re.finditer("[^|]+", case.text)
    return [
        Quotation(*one.span(), one[0], *kind, CitedCase(case, DETAILS))
        for one, kind in zip(found, kinds, strict=True)
    ]


FACT, ELEMENT, DISPUTE = ("circumstance", None), ("element", "court"), ("dispute", "court")
COMPARISON = Comparison(
    language="en",
    verdict="partial",
    score=0.5,
    parts={},
    summary="The cases are partly similar.",
    shared_basis=[SharedBasis("statute", "Rent Act", False), SharedBasis("cause", "eviction", True)],
    a=sentences(A, FACT, ("dispute", None), FACT, ELEMENT, ELEMENT, FACT),
    b=sentences(
        B,
        (None, None),
        ("circumstance", "party"),
        ("dispute", "lower_court"),
        ELEMENT,
        ("dispute", "separate_opinion"),
        ELEMENT,
        ELEMENT,
        DISPUTE,
        (None, "court"),
    ),
    alignments=[
        Alignment(1, 2, 0.9, None),
        Alignment(0, 1, 0.5, True, quantities=[Quantities("money", ("$5",), ("$7",))]),
        Alignment(2, 1, 0.4, True),
        Alignment(3, 3, 0.1, True),
    ],
    conflicts=[Alignment(5, 6, 0, False)],
    only_a=[4],
    only_b=[4, 5, 7],
    passage=sentences(B, *[ELEMENT] * 9)[3],
)
HIT = Hit("c1", 0.5, B, ["c2"], COMPARISON, DETAILS, [Flag("set_aside", {"en": "Set aside by X.", "zh": ""})])


def shown(hit=HIT, **options):
    return click.unstyle("\n".join(Terminal("en", width=80, **options).hit(1, hit)))


def test_a_hit_shows_flags_then_the_passage_then_opposites_then_the_surest_pairs_each_with_its_speaker():
    assert shown().splitlines() == [
        "1. Ash v. [bold]Birch",
        "   No. 7 | 2020",
        "   ! Set aside by X.",
        "   Partly similar | score 0.500 | id c1",
        "   The court's nearest answer",
        "   > [the court, p. 12] B3.",
        "     Ash v. [bold]Birch, No. 7 (2020)",
        "   The cases are partly similar.",
        "   Shared legal basis: Rent Act",
        "   Stated in this case, only predicted for the query: eviction",
        "   Possibly opposite answers: read both",
        "   * Query: He gave notice.",
        "     Case:  [the court, p. 12] He gave no notice.",
        "   Similar circumstances",
        "   * Query: He paid $5.",
        "     Query: A2.",
        "     Case:  [a party's claim, not a finding, p. 11] The tenant paid $7 late",
        "            again and again and again and again and again and again and again",
        "            and again and again and again and again and again and again [...]",
        "     Amount differs: $5 against $7",
        "   On the same point: read which way it goes",
        "   * Query: A1.",
        "     Case:  [the court below, p. 12] B2.",
        "   More pairs: 1",
        "   In the query, with no counterpart found",
        "   - [the court] A4.",
        "   In this case, with no counterpart found (1 of 3)",
        "   - [the court, p. 12] B5.",
        "   Ruling: [the court, p. 12] Affirmed.",
        "   Effect on the decision below: affirmed",
        "   Other copies: c2",
        "   Cite as: Ash v. [bold]Birch, No. 7 (2020)",
        "   Source: a.pdf",
    ]


def test_the_passage_takes_the_place_of_the_holding_unless_all_is_asked_for():
    hit = replace(HIT, details=replace(DETAILS, holding=(0, 8)))
    assert "Holding" not in shown(hit)
    assert "Holding" in shown(hit, whole=True)
    assert "Holding" in shown(replace(hit, explanation=replace(COMPARISON, passage=None)))


def test_all_shows_every_key_sentence_whole():
    text = " ".join(shown(whole=True).split())
    assert all(one.text in text for one in COMPARISON.a + COMPARISON.b if one.rationale)
    assert CUT not in text
    assert "Caption" not in text


def test_a_hit_with_no_explanation_or_title_is_still_listed():
    assert shown(Hit("c1", 0.5, Case("c1", ""), [], None)) == "1. c1\n   score 0.500 | id c1"


def test_the_report_and_the_page_show_opposites_first_and_name_every_speaker(loans):
    hit = HIT
    results = Results([hit], [], [AuthorityGroup("g", {"en": "G"}, [0])])
    with CaseIndex.open(loans) as index:
        matter = Matter(cases=[ChosenCase("c1")])
        views = Research(index, matter).views([hit])
        report = replace(Report.of(index, matter), results=results, removed=[], views=views)
    page = hit_list(results, "en", Question("rent"))
    for text in docx_text(report.render("docx")), html_text(report.render("html")), html_text(page.encode()):
        assert text.index("Set aside by X.") < text.index("Possibly opposite") < text.index("Similar circ")
        assert text.index(hit.passage.text) < text.index("Possibly opposite")
        assert text.index("Similar circ") < text.index("On the same point") < text.index("B2.")
        assert re.search(r"a party's claim, not a finding, p. 11]? The tenant paid", text)
        assert re.search(r"the court below, p. 12]? B2\.", text)
        assert "Amount differs: $5 against $7" in text


def test_all_words_have_both_languages_and_the_same_blanks():
    tables = [WORDS, *(value for value in WORDS.values() if isinstance(value, dict))]
    for english, chinese in (pair for table in tables for pair in table.values() if isinstance(pair, list)):
        assert re.findall("{.*?}", english) == re.findall("{.*?}", chinese)
    assert WORDS["voice"].keys() == {*get_args(Voice), "none"}


@pytest.mark.parametrize("matched_by", ["number", "title", "phrase"])
def test_a_case_that_was_looked_up_is_not_called_dissimilar(matched_by):
    unlike = Comparison("en", "mismatch", 0.01, {}, "The cases are not similar.", [], [], [], [], [])
    hit = Hit("c1", 0.01, B, [], unlike if matched_by == "phrase" else None, matched_by=matched_by)
    page = hit_list(Results([hit], []), "en", Question("rent"))
    for shown in "\n".join(Terminal("en").hit(1, hit)), page:
        assert WORDS["matched_by"][matched_by][0] in shown
        assert "not similar" not in shown.lower()


def test_likely_causes_say_how_to_filter():
    causes = [Cause("breach of contract", "cause", 0.7), Cause("theft", "charge", 0.2)]
    assert list(map(click.unstyle, Terminal("en", width=200).causes(causes))) == [
        "Likely cause or charge: breach of contract (70%); theft (20%). "
        "To keep only one, add --cause 'breach of contract'"
    ]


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


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("He is not liable", "He is"),
        ("应当归还50000元", "应当归还"),
        ("被告无须归还该笔借款", "被告无须归还该笔"),
    ],
)
def test_a_quotation_is_never_cut_within_a_word_or_a_figure(text, kept):
    assert excerpt(text, 8) == kept + CUT


def test_a_case_with_neither_title_nor_number_is_not_left_to_its_id_alone():
    details = replace(DETAILS, court="Oak Court", number=None, causes=("eviction",))
    assert shown(Hit("c1", 1, Case("c1", B.text), [], None, details)).startswith(
        "1. Oak Court, eviction (c1)\n"
    )


def test_an_untitled_case_goes_by_its_court_and_number():
    details = replace(DETAILS, court="Oak Court", number="No. 7")
    page = hit_list(
        Results([Hit("c1", 1, Case("c1", B.text), [], None, details)], []), "en", Question("rent")
    )
    assert "1. Oak Court, No. 7" in html_text(page.encode())
