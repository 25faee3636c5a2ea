"""Checking citations and quotations. All cases are invented."""

import pytest

from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

SIXTH = {"court": "United States Court of Appeals for the Sixth Circuit", "date": "2031-09-05"}
KITE = Case(
    "kite",
    "Martha C. WEXLEY, Plaintiff-Appellant,\nv.\nNATIONAL KITE MANUFACTURERS ASSOCIATION, Defendant.\n"
    "*101 ORMOND, Circuit Judge.\n"
    "The kite was flown over the plaintiff's roof, and the damage came to $15,000. "
    "The plaintiff argues that every flight over a roof is a trespass. *102 We disagree. "
    "We hold that a flight is not unlawful unless it interferes with the owner’s "
    "“use and *103 enjoy-\nment” of the land\x97and this one did not. "
    "We also conclude that the non-negligent ﬂyer acted in self-\ndefense. "
    "The judgment is affirmed.\n"
    "PELL, Circuit Judge, dissenting.\n*104 I would hold that the air above a roof belongs to its owner.",
    metadata=SIXTH | {"citations": ["951 F.3d 100"], "number": "No. 30-12"},
)
OTHER = Case(
    "other",
    "See Ash v. Birch, 940 F.3d 7 (6th Cir. 2029). We hold that the rent is owed.",
    "Quill v. National Labor Relations Board",
    {"court": "United States Court of Appeals for the Ninth Circuit", "number": "No. 30-12"},
)
DEBT = Case(
    "debt",
    "In re Odile FENNICK, Debtor. TARN SAVINGS BANK, Plaintiff, v. Odile FENNICK, Defendant.\n"
    "We hold that the debt was discharged.",
    metadata=SIXTH | {"citations": ["952 F.3d 200"]},
)
LOAN = Case(
    "loan",
    "江苏省南京市中级人民法院\n民事判决书\n（2031）苏01民初77号\n原告覃小翯与被告栖鹭贸易有限公司民间借贷纠纷一案，现已审理终结。\n"
    "原告诉称，被告应当支付利息。\n本院认为，被告借款十五万元，应当归还；双方未约定“利息”，\n对利息请求不予支持。",
)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with CaseIndex.open(tmp_path_factory.mktemp("checked") / "index", create=True) as opened:
        opened.add([KITE, OTHER, DEBT, LOAN])
        yield opened


def codes(check):
    return [notice.code.partition("_")[2] for notice in check.notices]


@pytest.mark.parametrize(
    ("citation", "id"),
    [
        ("See, e.g., Wexley v. Nat'l Kite Mfrs. Ass'n, 951 F.3d 100, 102 (6th Cir. 2031)", "kite"),
        ("Wexley, 951 F. 3d 100", "kite"),
        ("951 F.3d 100 (Martha Wexley v. NKMA)", "kite"),
        ("Wexley v. National Kite, Civ. A. No. 30-12, slip op. at 4 (6th Cir. Sept. 5, 2031)", "kite"),
        ("Quill v. N.L.R.B., No. 30-12 (9th Cir. 2030)", "other"),
        ("参见覃小翯诉栖鹭公司民间借贷纠纷案，南京中院(2031)苏01民初77号民事判决书，第2页", "loan"),
    ],
)
def test_a_citation_is_found_however_its_name_is_abbreviated(index, citation, id):
    check = index.check_citation(citation)
    assert (check.status, codes(check), [hit.id for hit in check.hits]) == (
        "found",
        ["found", "name_agrees"],
        [id],
    )


@pytest.mark.parametrize("id", ["kite", "other", "debt", "loan"])
def test_the_citation_that_a_hit_offers_is_confirmed(index, id):
    check = index.check_citation(index.hits([id]).hits[0].citation)
    assert (check.status, [hit.id for hit in check.hits]) == ("found", [id])


@pytest.mark.parametrize(
    ("citation", "wrong"),
    [
        ("Carver v. Nat'l Kite Mfrs. Ass'n, 951 F.3d 100", "name"),
        ("Wexley v. National Kite Insurance Co., 951 F.3d 100", "name"),
        ("National Kite v. Wexley, 951 F.3d 100", "name"),
        ("Carvers Local No. 12 v. Tarrow, 952 F.3d 200", "name"),
        ("In re Tarrow, 951 F.3d 100", "name"),
        ("951 F.3d 100, Ash v. Birch", "name"),
        ("Wexley v. National Kite, 951 F.3d 100 (2d Cir. 2031)", "court"),
        ("Wexley v. National Kite, 951 F.3d 100 (6th Cir. 2013)", "year"),
        ("覃小明诉栖鹭公司案，（2031）苏01民初77号", "name"),
        ("覃小翯诉栖鹭公司离婚纠纷案，（2031）苏01民初77号", "name"),
        ("苏州市中级人民法院（2031）苏01民初77号民事判决书", "court"),
    ],
)
def test_a_real_citation_with_a_wrong_part_differs(index, citation, wrong):
    check = index.check_citation(citation)
    assert (check.status, codes(check)[0], len(check.hits)) == ("differs", f"other_{wrong}", 1)


@pytest.mark.parametrize(
    ("citation", "status", "said", "ids"),
    [
        ("951 F.3d 100", "found", ["found", "name_unchecked"], ["kite"]),
        ("Docket No. 30-12", "found", ["found", "name_unchecked", "shared"], ["kite", "other"]),
        (
            "Wexley v. NKMA, 951 F.3d 100, 77 S. Ct. 5",
            "found_in_part",
            ["found", "name_agrees", "in_part"],
            ["kite"],
        ),
        ("Ash v. Birch, No. 30-12 (2d Cir. 2031)", "not_in_collection", ["absent"], []),
        ("Wexley v. Nat'l Kite Ass'n, 951 F.3d 101", "not_in_collection", ["absent", "namesakes"], ["kite"]),
        ("Ash v. Birch, 940 F.3d 7", "not_in_collection", ["absent", "cited"], []),
        ("（2031）苏01民初78号", "not_in_collection", ["absent"], []),
        ("Wexley, 951 F.3d at 102", "unread", ["unread"], []),
        ("Wexley v. National Kite", "unread", ["unread", "namesakes"], ["kite"]),
    ],
)
def test_a_check_says_how_much_it_confirms(index, citation, status, said, ids):
    check = index.check_citation(citation)
    assert (check.status, codes(check), sorted(hit.id for hit in check.hits)) == (status, said, ids)


@pytest.mark.parametrize(
    ("id", "quotation"),
    [
        ("kite", "\"interferes with the owner's 'use and enjoyment'  of the land — and this one did not.\""),
        ("kite", "the non-negligent flyer acted in self-defense"),
        ("kite", "use and *103 enjoy- ment"),
        ("kite", "We hold that . . . this one did not. […] The judgment is affirmed."),
        ("loan", "双方未约定'利息', 对利息请求不予支持。"),
        ("loan", "被告借款十五万元……不予支持"),
    ],
)
def test_typography_and_marked_omissions_are_tolerated(index, id, quotation):
    check = index.check_quotation(id, quotation)
    [found] = check.occurrences
    assert (check.found, codes(check)[:2]) == (True, ["found", "courts"])
    assert index.get(id).text[found.words.start : found.words.end] == found.words.text


@pytest.mark.parametrize(
    ("id", "quotation", "differences"),
    [
        ("kite", "We hold that a flight is unlawful unless it interferes", [("", "not")]),
        ("kite", "We hold that a flight is not lawful", [("lawful", "unlawful")]),
        ("kite", "we hold that a flight is not unlawful", [("we", "We")]),
        ("kite", "The kite was flown over the plaintiff's roof.", [("", ", and the damage came to $15,000")]),
        ("kite", "negligent flyer acted in self-defense", [("negligent", "non-negligent")]),
        ("kite", "the damage came to $15", [("15", "15,000")]),
        ("kite", "We hold ... it meddles with the owner's use", [("meddles", "interferes")]),
        ("loan", "对利息请求予以支持", [("", "不"), ("以", "")]),
        ("loan", "被告借款十五万元，應當歸還", [("應當歸還", "应当归还")]),
    ],
)
def test_any_other_change_fails_and_gets_the_real_text(index, id, quotation, differences):
    check = index.check_quotation(id, quotation)
    assert (check.found, check.occurrences, codes(check)) == (False, [], ["absent"])
    assert [(one.quoted, one.actual) for one in check.differences] == differences
    [nearest] = check.nearest
    assert all(actual in nearest.text for _, actual in differences)


@pytest.mark.parametrize(
    ("id", "quotation", "reason"),
    [
        ("kite", "The judgment is affirmed ... We disagree.", "scattered"),
        ("kite", "Punitive damages require malice or fraud", "unlike"),
        ("kite", "被告应当归还借款", "unlike"),
        ("loan", "五万元，应当归还", "cuts_number"),
    ],
)
def test_a_failure_with_no_wrong_word_says_why(index, id, quotation, reason):
    check = index.check_quotation(id, quotation)
    assert (check.found, codes(check)) == (False, ["absent", reason])


@pytest.mark.parametrize(
    ("id", "quotation", "voices"),
    [
        ("kite", "every flight over a roof is a trespass", ["party"]),
        ("kite", "the air above a roof belongs to its owner", ["separate_opinion"]),
        ("kite", "We hold that ... the air above a roof belongs to its owner", ["court", "separate_opinion"]),
        ("loan", "被告应当支付利息", ["party"]),
    ],
)
def test_a_claim_or_a_dissent_is_not_given_as_the_courts(index, id, quotation, voices):
    check = index.check_quotation(id, quotation)
    assert codes(check)[:2] == ["found", "not_courts"]
    assert [sentence.voice for sentence in check.occurrences[0].sentences] == voices


def test_a_quotation_has_its_own_pin_cite_and_shows_what_it_leaves_out(index):
    check = index.check_quotation("kite", "a flight is ... unlawful")
    assert codes(check)[2:] == ["omits", "cut"]
    assert [one.text for one in check.occurrences[0].omitted] == ["not"]
    [later] = index.check_quotation("kite", "this one did not").occurrences
    assert (later.sentences[0].page, later.words.citation[-33:]) == (
        "102",
        "951 F.3d 100, 103 (6th Cir. 2031)",
    )
    assert codes(index.check_quotation("kite", "The judgment is affirmed")) == ["found", "courts"]


def test_the_courts_own_use_of_some_words_comes_first(index):
    found = index.check_quotation("loan", "应当").occurrences
    assert [one.words.voice for one in found] == ["court", "party"]


@pytest.mark.parametrize("given", [" ", None, "secret " * 1000])
def test_bad_input_is_refused(index, given):
    for check in index.check_citation, lambda words: index.check_quotation("kite", words):
        with pytest.raises(Error) as raised:
            check(given)
        assert "secret" not in str(raised.value)
