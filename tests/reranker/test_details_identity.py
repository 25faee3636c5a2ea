"""A case's own number, citation, date and ruling, told from everybody else's. Every case is fictional."""

import pytest

from legalretrieve_reranker.details import Details, reference_keys

from .test_details import APPEAL, OPINION, TRIAL, quote, read

BODY = """
1. The tenant paid no rent for a year, and the landlord sued for possession of the flat.
2. The judge below found for the landlord, and we see no error in that finding.
3. The appeal is dismissed."""
NOTICE = "NOTE: an order forbids anyone to identify the children in this case or to name their school.\n"
ENGLISH = "Neutral Citation Number: [2031] EWCA Civ 9637\nCase No: CA-2030-009999\n"


@pytest.mark.parametrize(
    ("written", "queries"),
    [
        ("No. 21 Civ. 1234", ["no. 21 civ. 1234", "21 Civ. 1234"]),
        ("No. 15 Civ. 2044(ABC)", ["No. 15 Civ. 2044", "15 Civ. 2044 (XYZ)"]),
        ("No. 95,412", ["No. 95412"]),
        ("No. 97 C 9062", ["97 C 9062"]),
        ("No. 2 CA-CR 2031-0193", []),
        ("No. CV 31-04920 ABC (DEx)", ["No. CV 31-04920"]),
        ("Nos. 31-1442, 31-1443 and 31-1501", ["31-1442", "No. 31-1501"]),
        ("No. 1137, Docket 31-7887", ["31-7887"]),
        ("Docket Nos. 91,714, 91,716", ["No. 91,716"]),
        ("Case No: 2031 Folio 962", []),
        ("79 Civ. 9134 (ABC)", ["No. 79 Civ. 9134"]),
    ],
)
def test_a_docket_number_is_read_whole(written, queries):
    found = read(f"Kite v. String\n{written}.\nMarch 4, 2031{BODY}")
    assert (found.number, found.citations) == (written, ())
    for query in written, *queries:
        assert set(found.keys) >= set(reference_keys(query)) != set()


@pytest.mark.parametrize("rest", [", 999 F.3d 100", ", 2031 WL 123456", " May 4, 2031", ", 4 May 2031"])
def test_what_follows_a_docket_number_is_no_part_of_it(rest):
    assert read(f"Kite v. String\nNo. 31-1234{rest}{BODY}").number == "No. 31-1234"


HEADINGS = {
    "listed authority": (
        "NCN: [2031] UKUT 00044 (AAC)\nIN THE UPPER TRIBUNAL\nAppellant: Kite Haulage Limited\n"
        "Date of Decision: 19 March 2031\nCASES REFERRED TO\nReel Coaches Ltd v Spool [2020] EWCA Civ 9901",
        (None, ("[2031] UKUT 00044 (AAC)",), "Upper Tribunal", "2031-03-19"),
    ),
    "authorities alone": (
        "IN THE UPPER TRIBUNAL\nAuthorities:\nReel v Spool [2020] UKSC 99\n[2021] 1 WLR 9901\n(3 May 2020)",
        (None, (), "UPPER TRIBUNAL", None),
    ),
    "vendor": (
        "KeyCite Yellow Flag - Negative Treatment\n"
        "Distinguished by Reel v. Spool, 9th Cir.(Cal.), June 4, 2032\n999 F.3d 101\n"
        "United States Court of Appeals, Ninth Circuit.\nAda KITE, Plaintiff-Appellant,\nv.\n"
        "Ben STRING, Defendant-Appellee.\nNo. 30-15999\n|\nArgued and Submitted January 8, 2031\n|\n"
        "Filed April 2, 2031",
        ("No. 30-15999", ("999 F.3d 101",), "United States Court of Appeals, Ninth Circuit", "2031-04-02"),
    ),
    "vendor on two lines": (
        "As of: July 1, 2033\nDeclined to Follow by\nReel v. Spool, 998 F.3d 7 (June 4, 2032)\n"
        "Kite v. String\nSupreme Court of Ohio\nApril 2, 2031",
        (None, (), "Supreme Court of Ohio", "2031-04-02"),
    ),
    "brackets": (
        "In the Missouri Court of Appeals\nEastern District\nADA KITE, ) No. ED999001\n)\nAppellant, ) "
        "Appeal from the Circuit Court of ) St. Wren County, Missouri vs. ) No. 3011-CC00099 )\n"
        "BEN STRING, ) Honorable Cora Heron )\nRespondent. ) Filed: January 19, 2031",
        ("No. ED999001", (), "Missouri Court of Appeals, Eastern District", "2031-01-19"),
    ),
    "number below": (
        "Supreme Court of Ohio\nTrial Court No. 30-CV-0099\n"
        "Appeal from the Court of Appeals for Wren County\n"
        "No. 30-0456\n998 N.E.3d 7\nDecided May 6, 2031",
        (None, (), "Supreme Court of Ohio", "2031-05-06"),
    ),
    "address and contents": (
        "Supreme Court of Ohio\nKite v. String\n100 Wren St 200\n1. Facts ........ 326\n12 Sep 2031",
        (None, (), "Supreme Court of Ohio", "2031-09-12"),
    ),
    "Canada": (
        "SUPREME COURT OF CANADA\nCitation: Kite v. String, 2031 SCC 12\nAppeal Heard: January 14, 2031\n"
        "Judgment Rendered: May 2, 2031\nDocket: 49999",
        ("Docket: 49999", ("2031 SCC 12",), "Supreme Court of Canada", "2031-05-02"),
    ),
    "Ontario": (
        "COURT OF APPEAL FOR ONTARIO\nCITATION: Kite v. String, 2031 ONCA 912\n"
        "DATE: 2031-05-02\nDOCKET: C99999",
        ("DOCKET: C99999", ("2031 ONCA 912",), "Court of Appeal for Ontario", "2031-05-02"),
    ),
    "notice first": (
        f"{NOTICE}{ENGLISH}Date: 9 June 2031",
        (
            "Case No: CA-2030-009999",
            ("[2031] EWCA Civ 9637",),
            "Court of Appeal (Civil Division)",
            "2031-06-09",
        ),
    ),
    "wrapped notice, and the citation below": (
        f"{NOTICE * 5}{ENGLISH}ON APPEAL FROM THE HIGH COURT OF JUSTICE\nMr Justice Elm\n"
        "[2030] EWHC 99 (Ch)\n"
        "Hearing date:\n2 May 2031\nDate: 03/06/2031",
        (
            "Case No: CA-2030-009999",
            ("[2031] EWCA Civ 9637",),
            "Court of Appeal (Civil Division)",
            "2031-06-03",
        ),
    ),
    "catchwords": (
        "Neutral Citation: [2031] UKFTT 00926 (TC)\nCase Number: TC09999\nFIRST-TIER TRIBUNAL\n"
        "VAT: a club that flies kites both for a fee and for nothing\nHeard on: 23 and 24 May 2031\n"
        "Judgment date: 22 July 2031",
        ("Case Number: TC09999", ("[2031] UKFTT 00926 (TC)",), "First-tier Tribunal", "2031-07-22"),
    ),
    "figures": (
        "[2031] EWFC 974 (B)\nDate: 29/04/2031",
        (None, ("[2031] EWFC 974 (B)",), "Family Court", "2031-04-29"),
    ),
    "figures of no known country": ("Kite v String\nDate: 03/04/2031", (None, (), None, None)),
    "hearing alone": ("Kite v String\nHearing date: 24 February 2031", (None, (), None, None)),
    "slip opinion": (
        "SUPREME COURT OF THE UNITED STATES\nSyllabus\nKITE v. STRING\n"
        "CERTIORARI TO THE UNITED STATES COURT OF APPEALS FOR THE TENTH CIRCUIT\n"
        "No. 30–989. Argued April 23, "
        "2031—Decided June 13, 2031 A lease between two neighbours set the rent of a meadow.",
        ("No. 30–989", (), "SUPREME COURT OF THE UNITED STATES", "2031-06-13"),
    ),
    "New York": (
        "Kite v String\n2031 NY Slip Op 39954(U)\nSeptember 4, 2031\nSupreme Court, Kings County\n"
        "Docket Number: 659999/2030",
        (
            "Docket Number: 659999/2030",
            ("2031 NY Slip Op 39954(U)",),
            "Supreme Court, Kings County",
            "2031-09-04",
        ),
    ),
    "Indian Kanoon": (
        "Supreme Court of India\nKite vs String on 3 May, 2031\nEquivalent citations: (2031) 3 SCC 912\n"
        "Bench: A. Elm\nCASE NO.:\nAppeal (civil) 9123 of 2030",
        ("Appeal (civil) 9123 of 2030", ("(2031) 3 SCC 912",), "Supreme Court of India", "2031-05-03"),
    ),
    "Indian High Court": (
        "Delhi High Court\nKite Ltd vs Union Of India on 12 March, 2031\nW.P.(C) 9123/2030",
        ("W.P.(C) 9123/2030", (), "Delhi High Court", "2031-03-12"),
    ),
    "Australia": (
        "HIGH COURT OF AUSTRALIA\nKite v String\n[2031] HCA 92\nDate of Hearing: 2 March 2031\n"
        "Date of Judgment: 5 May 2031",
        (None, ("[2031] HCA 92",), "High Court of Australia", "2031-05-05"),
    ),
    "Australian cover sheet": (
        "Court of Appeal\nSupreme Court\nNew South Wales\nMedium Neutral Citation:\n"
        "Kite v String [2031] NSWCA 912\nHearing dates:\n2 March 2031\nDecision date:\n5 May 2031\n"
        "Cases Cited:\nReel v Spool [2020] HCA 99\nFile Number(s):\n2030/99123\nDecision under appeal\n"
        "Citation:\n[2030] NSWSC 9001\nDate of Decision:\n1 June 2030\nFile Number(s):\n2029/99001",
        (
            "File Number(s): 2030/99123",
            ("[2031] NSWCA 912",),
            "Supreme Court of New South Wales, Court of Appeal",
            "2031-05-05",
        ),
    ),
    "withdrawn opinion": (
        "Kite v. String\nFiled Jan. 8, 2031.\nOpinion Withdrawn Aug. 28, 2031.\nFiled Aug. 23, 2032.",
        (None, (), None, "2032-08-23"),
    ),
    "court and date in brackets": (
        "(District Court, D. Colorado.\nKite v. String.\nJuly 1, 2031.)",
        (None, (), "District Court, D. Colorado", "2031-07-01"),
    ),
    "a motion's date": (
        "Kite v. String\nJuly 1, 2031.\n"
        "Before the Court is String's Motion to Dismiss, filed November 1, 2030.",
        (None, (), None, "2031-07-01"),
    ),
}


@pytest.mark.parametrize("name", HEADINGS)
def test_a_heading_gives_only_the_cases_own_identity(name):
    heading, expected = HEADINGS[name]
    found = read(heading + BODY)
    assert (found.number, found.citations, found.court, found.date) == expected
    assert (found.publication == "published") == (name in ("vendor", "Indian Kanoon"))
    assert all(
        set(reference_keys(own)) & set(found.keys) for own in filter(None, [found.number, *found.citations])
    )


def test_the_citation_below_is_an_earlier_instance():
    found = read(HEADINGS["wrapped notice, and the citation below"][0] + BODY)
    assert found.reviewed_keys == tuple(reference_keys("[2030] EWHC 99"))


@pytest.mark.parametrize(
    ("stored", "typed"),
    [("[2031] UKUT 00044 (AAC)", "[2031] UKUT 44"), ("[2031] EWFC 974 (B)", "[2031] EWFC 974")],
)
def test_zeros_and_divisions_do_not_hide_a_citation(stored, typed):
    assert list(read(BODY, citations=[stored]).keys) == reference_keys(typed) != []


DENIED = "For these reasons, the motion to dismiss is DENIED."


@pytest.mark.parametrize(
    ("ending", "ruling"),
    [
        (
            f"IV. CONCLUSION\n{DENIED}\n7\nThis order disposes of Docket Nos. 27 and 29.\nIT IS SO ORDERED.",
            DENIED,
        ),
        (
            "The Court GRANTS the request.\nA hearing is set for June.\n"
            "The Clerk shall tell them.\nSO ORDERED.",
            "GRANTS",
        ),
        ("The reel was sound.\nIT IS SO ORDERED.", None),
        ("The reel was sound.\nAn appropriate order will be entered.", None),
        (
            "The relief sought is denied.\nMR. JUSTICES ELM and OAK,\n(specially concurring) :\n"
            "The question is not before us.\nFor these reasons we concur in the result.",
            "The relief sought is denied.",
        ),
        (
            "The writ is discharged.\nJUDGES ELM and OAK\n(dissenting).\nThe order must be reversed.",
            "The writ is discharged.",
        ),
        (
            "The petition for a writ is denied.\nElm, J., and Oak, J., concurred.\n"
            "Petitioners' petition for review by the Supreme Court was denied August 24, 2031.",
            "The petition for a writ is denied.",
        ),
    ],
)
def test_a_ruling_is_the_courts_own_order(ending, ruling):
    text = OPINION.format(ending)
    found = read(text)
    assert found.disposition is None
    if ruling is None:
        assert found.ruling is None
    else:
        assert ruling in quote(text, found.ruling)
        assert not any(word in quote(text, found.ruling) for word in ("concur", "review", "reversed"))


def test_a_later_denial_of_review_does_not_affirm():
    note = "Respondent's petition for review by the Supreme Court was denied June 11, 2031."
    text = OPINION.format(f"The judgment is reversed.\n{note}")
    found = read(text)
    assert (found.disposition, quote(text, found.ruling)) == ("reversed", "The judgment is reversed.")


@pytest.mark.parametrize(
    ("ruling", "convicted"),
    [
        ("被告人丁某无罪。", False),
        ("一、撤销原判，即：被告人丁某犯盗窃罪，判处拘役五个月；\n二、上诉人（原审被告人）丁某无罪。", False),
        ("一、撤销原判；\n二、宣告丁某无罪。", False),
        ("一、撤销原判，即：被告人丁某无罪。\n二、原审被告人丁某犯盗窃罪，判处拘役五个月。", True),
        ("被告人丁某犯盗窃罪，判处拘役五个月；被告人丁某（诈骗）无罪。", True),
    ],
)
def test_an_acquittal_is_told_from_a_conviction(ruling, convicted):
    [defendant] = read(APPEAL.format(ruling)).defendants
    assert (defendant.name, defendant.convicted, bool(defendant.charges)) == ("丁某", convicted, convicted)


def test_details_stored_in_format_1_know_an_acquittal():
    stored = read(TRIAL).to_dict()
    for defendant in stored["defendants"]:
        del defendant["convicted"]
    assert [one.convicted for one in Details.from_dict(stored).defendants] == [True, True, False]


@pytest.mark.parametrize(
    ("order", "closing"),
    [
        ("本案按撤诉处理。", "审判长 王某\n二〇二一年十二月十六日\n书记员 李某"),
        ("驳回周某的起诉。", "如不服本裁定，可以提起上诉。"),
    ],
)
def test_a_short_order_has_a_ruling(order, closing):
    text = (
        "(2021)苏0102民初9964号\n原告周某。\n被告林某。\n本院在审理原告周某与被告林某民间借贷纠纷一案中，"
        f"原告未在期限内缴费。依照《中华人民共和国民事诉讼法》第一百五十七条的规定，裁定如下：\n{order}\n"
        f"{closing}"
    )
    assert quote(text, read(text).ruling) == order


@pytest.mark.parametrize("marks", ["{}", "【{}】"])
def test_a_case_of_the_courts_database(marks):
    last = "江苏省南京市中级人民法院于2021年10月2日作出（2021）苏01民终9901号民事判决：驳回上诉，维持原判。"
    sections = {
        "基本案情": "周某向林某转账五万元。\n"
        "江苏省南京市玄武区人民法院于2021年5月6日作出（2021）苏0102民初9902号"
        f"民事判决：林某返还借款五万元。宣判后，林某提起上诉。{last}",
        "裁判理由": "法院生效裁判认为，林某未能证明该款系货款，应当返还。",
        "裁判要旨": "收款人不能证明转账另有原因的，可以认定借贷关系成立。",
        "关联索引": "一审：江苏省南京市玄武区人民法院（2021）苏0102民初9902号民事判决（2021年5月6日）",
    }
    text = "入库编号 2024-08-2-103-999\n周某诉林某民间借贷纠纷案\n关键词 民事 民间借贷\n" + "\n".join(
        f"{marks.format(heading)}\n{passage}" for heading, passage in sections.items()
    )
    found = read(text)
    assert (found.number, found.date) == ("(2021)苏01民终9901号", "2021-10-02")
    quotations = [quote(text, span) for span in (found.ruling, found.holding, found.upheld)]
    assert quotations == [last, sections["裁判要旨"], "林某返还借款五万元。"]


REPORT = """何甲诉吕乙交通事故损害赔偿纠纷案
青河市人民法院一审查明：吕乙驾车撞伤何甲。{}
青河市人民法院一审认为：吕乙应当赔偿。
据此，青河市人民法院于2007年11月2日判决如下：
被告吕乙赔偿原告何甲5万元。
吕乙不服，向江北市中级人民法院提起上诉。
{}
据此，江北市中级人民法院于2008年6月9日判决：
驳回上诉，维持原判。"""


@pytest.mark.parametrize(
    "aside",
    ["施丁伪造保单，已被法院以合同诈骗罪判处有期徒刑。", "同年5月6日，法院以伪造印章罪判处施丁拘役。"],
)
def test_a_third_partys_conviction_is_not_the_order_upheld(aside):
    text = REPORT.format(aside, "江北市中级人民法院二审认为：原判正确。")
    found = read(text)
    assert (quote(text, found.upheld), found.defendants) == ("被告吕乙赔偿原告何甲5万元。", ())


@pytest.mark.parametrize(
    "view",
    [
        "江北市中级人民法院认为：吕乙负全责。",
        "该院经审理后认为，吕乙负全责。原审法院认为其应当赔偿，是正确的。",
    ],
)
def test_an_old_reports_holding_is_its_last_courts(view):
    text = REPORT.format("", view)
    assert quote(text, read(text).holding).startswith(view)


def test_the_reasons_below_are_no_holding():
    assert read(REPORT.format("", "")).holding is None


def described(text):
    found = read(text)
    return found, found.ruling and text[slice(*found.ruling)]


ARGUMENT = "The tenant paid no rent for a year, and the landlord sued for possession of the flat.\n" * 6
NINTH = "UNITED STATES COURT OF APPEALS\nFOR THE NINTH CIRCUIT\nNo. 31-9999\n"


@pytest.mark.parametrize(
    "heading",
    [
        f"May 2, 2031 {NINTH}",
        "".join(
            f"{at} {line}\n"
            for at, line in enumerate([*NINTH.split("\n"), *[""] * 7, "Decided May 2, 2031"], 1)
        ),
        f"June 9, 2031\n{NINTH}ERRATA SHEET\nThe opinion in the above case released on May 2, 2031:\n",
    ],
)
def test_dates_and_line_numbers_in_the_margin_hide_no_court(heading):
    found, _ = described(f"{heading}{ARGUMENT}Affirmed.")
    assert (found.region, found.number, found.date) == ("Ninth Circuit", "No. 31-9999", "2031-05-02")


@pytest.mark.parametrize(
    "notes", ["1 . We vacate the order on costs, however.", "NOTES\n[1] We also affirm the award."]
)
def test_a_footnote_is_no_ruling(notes):
    order = "The judgment of the district court is reversed."
    found, ruling = described(f"{NINTH}Decided May 2, 2031.\n{ARGUMENT}{order}\n{notes}")
    assert (ruling, found.disposition) == (order, "reversed")


@pytest.mark.parametrize(("mark", "expected"), [(" (dissenting)", "I would dismiss the appeal."), ("", None)])
def test_the_last_judge_to_write_may_have_lost(mark, expected):
    speeches = ("", "dismiss"), (f"LORD REEL:{mark}\n", "allow"), ("LADY SPOOL:\n", "allow")
    text = "".join(f"{judge}{ARGUMENT}I would {view} the appeal.\n" for judge, view in speeches)
    assert described(text)[1] == expected


@pytest.mark.parametrize(
    "hearing", ["由审判员林某于2031年1月8日公开开庭", "由审判员林某独任审理2031年1月8日开庭"]
)
def test_an_export_with_marks_for_line_breaks_and_no_signature(hearing):
    found, ruling = described(
        f"北京市东城区人民法院、民事判决书、（2031）京0101民初912号\n原告赵某。\n被告钱某。\n本案{hearing}。\n"
        "本院认为，被告应当还款。\n依照《中华人民共和国民法典》第六百七十五条之规定，判决如下:、被告归还原告一万元。"
    )
    assert (found.court, found.date) == ("北京市东城区人民法院", None)
    assert ruling.endswith("被告归还原告一万元。")
