"""Citations ready to copy. All cases are invented."""

import pytest

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.records import Case, Quotation
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.location import Location

NUMBERED = "\n".join(f"{number}. The kite was flown over the roof." for number in range(1, 6))
STARRED = " ".join(f"*{page} The kite was flown over the roof." for page in range(101, 106))
PLAIN = "The kite was flown over the roof."
SIXTH = {"court": "United States Court of Appeals for the Sixth Circuit", "date": "2031-09-05"}


def cited(text, title, metadata, pinned=False):
    case = Case("id", text, title, metadata)
    source = CitedCase(case, describe(case, analyse(text)))
    return (
        Quotation.of(source, (len(text) - 5, len(text)), None).citation if pinned else source.cite(Location())
    )


@pytest.mark.parametrize(
    ("text", "metadata", "expected"),
    [
        (STARRED, SIXTH | {"citations": ["9 Ky. 7", "951 F.3d 100"]}, ", 951 F.3d 100, 105 (6th Cir. 2031)"),
        # The pages are another report's, or a PDF's.
        (STARRED, SIXTH | {"citations": ["951 F.3d 700"]}, ", 951 F.3d 700 (6th Cir. 2031)"),
        (PLAIN, SIXTH | {"citations": ["951 F.3d 7"], "pages": [[0, 1]]}, ", 951 F.3d 7 (6th Cir. 2031)"),
        (
            PLAIN,
            SIXTH | {"number": "No. 30-12", "pages": [[0, 1], [9, 2]]},
            ", No. 30-12, slip op. at 2 (6th Cir. Sept. 5, 2031)",
        ),
        (PLAIN, SIXTH | {"citations": ["9 Ky. 7", "951 F.3d 100"]}, ", 951 F.3d 100 (6th Cir. 2031)"),
        (PLAIN, {"court": "SCOTUS", "date": "2031", "citations": ["960 U.S. 5"]}, ", 960 U.S. 5 (2031)"),
        (NUMBERED, {"citations": ["2031-Ohio-12"]}, ", 2031-Ohio-12, ¶ 5"),
        (NUMBERED, {"citations": ["[2032] AC 1", "[2031] UKSC 41"]}, " [2031] UKSC 41 [5]"),
        (NUMBERED, {"citations": ["2031 SCC 12"]}, ", 2031 SCC 12 at para 5"),
        (NUMBERED, {"citations": ["[2031] HCA 12"]}, " [2031] HCA 12, [5]"),
        (
            NUMBERED,
            {"court": "Supreme Court of India", "citations": ["(2031) 3 SCC 12"]},
            ", (2031) 3 SCC 12, para 5",
        ),
    ],
)
def test_each_jurisdiction_has_its_form_and_pin(text, metadata, expected):
    found = cited(text, "Wexley v. Tarrow", metadata, pinned=True)
    assert found.replace(" v. ", " v ") == f"Wexley v Tarrow{expected}"


def test_a_case_with_no_title_is_named_by_its_caption():
    caption = (
        "Martha C. McFENN, et al.,\nPlaintiffs-Appellants,\nv.\nTARROW ROOFING OF OHIO, INC., Defendant.\n"
    )
    found = cited(caption + PLAIN, "scan 12", SIXTH | {"citations": ["951 F.3d 100"]})
    assert found == "McFenn v. Tarrow Roofing of Ohio, Inc., 951 F.3d 100 (6th Cir. 2031)"


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        (
            "Ida WEXLEY, Plaintiff,\nv.\nThe DEPARTMENT OF The FLEET, Defendant.",
            "Wexley v. Department of the Fleet",
        ),
        (
            "In the Matter of the APPLICATION OF the UNITED STATES of America FOR AN ORDER.",
            "In re Application of the United States for an Order",
        ),
        (
            "No. 30-12\n\n KITE MAKERS' LOCAL 9, on behalf of\n its members; TARROW FUND,\n Plaintiffs,"
            "\n\n v.\n\n SECRETARY OF WIND AND FAIR\n WEATHER,\n Defendant.",
            "Kite Makers' Local 9 v. Secretary of Wind and Fair Weather",
        ),
        (
            "No. 30-12\nIDA B. PEÑA-WEXLEY,\nPlaintiff,\nv.\nASH, BIRCH & CO.,\nDefendant.",
            "Peña-Wexley v. Ash, Birch & Co.",
        ),
        ("Ida O'FENN, Plaintiff, v. Tom AL-TARROW, Defendant.", "O'Fenn v. Al-Tarrow"),
        (
            "No. 30-12\nIN RE TOM TARROW\n\nKITE CO.,\nPlaintiff,\nv.\nTOM TARROW,\nDefendant.",
            "In re Tom Tarrow",
        ),
        ("In re Tom G. TARROW & Una L. Tarrow, Debtors.", "In re Tarrow"),
        (
            "In re Tom TARROW, Debtor. Ida WEXLEY, Plaintiff, v. Tom TARROW, Defendant.",
            "Wexley v. Tarrow (In re Tarrow)",
        ),
        (
            "In re Tom TARROW, Debtor/Appellee. Ida WEXLEY, Plaintiff/Appellant, v. Tom TARROW, Defendant.",
            "Wexley v. Tarrow (In re Tarrow)",
        ),
        ("WEXLEY & Others v. QUO ROOFING, INC.\nThey say that QUO built it.", "Wexley v. QUO Roofing, Inc."),
    ],
)
def test_a_party_is_named_whole(caption, name):
    found = cited(f"{caption}\n{PLAIN}", "", SIXTH | {"citations": ["951 F.3d 100"]})
    assert found == f"{name}, 951 F.3d 100 (6th Cir. 2031)"


def test_a_whole_caption_given_as_the_title_is_shortened():
    title = "Ida WEXLEY, Plaintiff, v. TARROW ROOFING, INC., Tom Tarrow and Una Tarrow, Defendants"
    assert (
        cited(PLAIN, title, {"citations": ["2031-Ohio-12"]}) == "Wexley v. Tarrow Roofing, Inc., 2031-Ohio-12"
    )


def test_chinese_forms():
    text = (
        "江苏省南京市中级人民法院\n民事判决书\n(2031)苏01民终77号\n本院认为，应当还款。判决如下：驳回上诉。"
    )
    assert (
        cited(text, "甲诉乙借款案", {})
        == "甲诉乙借款案，江苏省南京市中级人民法院（2031）苏01民终77号民事判决书"
    )
    guiding = cited("指导案例924号\n裁判要点\n借款应当归还。", "指导案例924号：甲诉乙借款案", {})
    assert guiding == "甲诉乙借款案，最高人民法院指导性案例924号"


def test_nothing_is_made_up_for_a_case_with_no_number():
    assert cited(PLAIN, "Wexley v. Tarrow", SIXTH) is None
