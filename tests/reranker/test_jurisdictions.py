"""Citations, statutes, courts and headings, country by country. All are fictional."""

import pytest

from legalretrieve_reranker.details import describe, reference_keys
from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.jurisdictions import JURISDICTIONS
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.english.statutes import statutes


def named(text, kind):
    return [item.name for item in analyse(f"The tenant paid no rent. {text}").basis if item.kind == kind]


def details(text):
    return describe(Case("one", text), analyse(text))


@pytest.mark.parametrize(
    "entry",
    [
        *("7 Cal. 5th 983", "950 Ohio St. 3d 1", "999 Pa. 12", "999 Mich. 1", "5 N.W.3d 900", "999 Ga. 11"),
        "998 Wash. 2d 12 = 998 Wn.2d 12",
        "997 Cal. Rptr. 3d 13 = 997 Cal.Rptr.3d 13",
        "2031-Ohio-9914 = 2031 Ohio 9914",
        *("2031 IL App (4th) 999915", "2031 U.S. Dist. LEXIS 99916", "2031 ND 912", "2031 NY Slip Op 39954"),
        "999 A.D.3d 12 = 999 AD3d 12",
        "999 U.S. 137 = 999 U.S. (1 Cranch) 137 = 999 US 137",
        "99 Hill 20 = 99 Hill, 20",
        *(
            "[2031] EAT 911",
            "[2031] EWCOP 912",
            "[2031] UKFTT 913",
            "[2031] EWHC Admin 916",
            "[2031] 1 FLR 915",
        ),
        "[2031] 1 Cr App R 914 = [2031] 1 Cr. App. R. 914",
        "99 Cr App R 14 = (2031) 99 Cr App R 14",
        "[2031] AC 9 = (2031) A.C. 9",
        "[2031] 2 P & CR 9 = [2031] 2 P&CR 9",
        "2031 SC (HL) 9",
        "99 STC 45 = (2031) 99 S.T.C. 45",
        *("2029 SCC 65", "2031 ONCA 912", "2031 FCA 12", "2031 CanLII 99912"),
        "999 DLR (4th) 45 = (2031), 999 D.L.R. (4th) 45",
        *("[2031] HCA 12", "[2031] FCA 12", "[2031] NSWCCA 912"),
        "999 CLR 1 = (2031) 999 CLR 1",
        "999 FLR 1 = (2031) 999 FLR 1",
    ],
)
def test_cited_cases(entry):
    spellings = entry.split(" = ")
    for spelling in spellings:
        assert named(f"See Kite v. String, {spelling}, at 3.", "case") == spellings[:1]


@pytest.mark.parametrize(
    "text",
    [
        "It was sent on 12 Mar. 1990 to room 5 Hill 20.",
        "See 2 App. 45, count 5 A 12, 115 P. at 23 and 54 T.C. at 95.",
        "In 1990 Texas 12 laws lapsed, as did 8 Edw. 7, c. 3.",
        "See 12 Harv. L. Rev. 45 and table 3 B. 14.",
    ],
)
def test_other_figures_are_no_citations(text):
    assert list(citations(text)) == []


def test_a_reporter_is_looked_up_by_any_spelling():
    assert reference_keys("998 wn.2d 12") == reference_keys("998 Wash.2d 12") == ["998 wash2d 12"]


CPC, FRAUD = "Code of Civil Procedure", "Computer Fraud and Abuse Act"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "See Fla. Stat. § 999.68 and N.C. Gen. Stat. § 999-82.6.",
            ["Fla. Stat. § 999.68", "N.C. Gen. Stat. § 999-82.6"],
        ),
        ("See Fla.Stat.Ann. §§ 999.1, 999.2(a).", ["Fla. Stat. § 999.1", "Fla. Stat. § 999.2"]),
        ("See Cal.Penal Code § 999.", ["Cal. Penal Code § 999"]),
        ("See Iowa Code § 999.2.", ["Iowa Code § 999.2", "Iowa Code"]),
        ("See Mass. Gen. Laws ch. 993A, § 9.", ["Mass. Gen. Laws ch. 993A § 9"]),
        ("See 99 V.S.A. § 5 and Vt. Stat. Ann. tit. 99, § 5.", ["Vt. Stat. Ann. tit. 99 § 5"]),
        ("See N.J.S.A. 9C:11-3 and RCW 99.36.", ["N.J. Stat. Ann. § 9C:11-3", "Wash. Rev. Code § 99.36"]),
        ("See La. Civ. Code art. 9315.", ["La. Civ. Code Ann. art. 9315"]),
        (
            "See Pub. L. No. 199-148, 999 Stat. 119; 99 Fed. Reg. 12,345.",
            ["Pub. L. 199-148", "999 Stat. 119", "99 Fed. Reg. 12345"],
        ),
        ("See Restatement of Torts § 9.", []),
        ("It lay under Order 20 Rule 12, C.P.C.", [f"{CPC} O. 20 r. 12", CPC]),
        (f"See O. XXXIX, rr. 1 and 2 of the {CPC}.", [f"{CPC} O. 39 r. 1", f"{CPC} O. 39 r. 2", CPC]),
        ("See the Kites Act 2031 (Cth) s 180.", ["Kites Act s. 180", "Kites Act"]),
        ("See the Criminal Code, R.S.C. 1985, c. C-46, s. 965.", ["Criminal Code s. 965", "Criminal Code"]),
        ("They copied the Object Code and broke the Dress Code.", []),
        ("Its Source Code is outside the Bankruptcy Code.", ["Bankruptcy Code"]),
        ("See section 4 of the Kite Code.", ["Kite Code s. 4", "Kite Code"]),
        (f"Dorne v. Haskel\nDorne's {FRAUD} claim is untimely.", [FRAUD]),
        (
            "Reel v. Spool\nSherman Act claims fail, as does Plaintiffs' Clayton Act claim.",
            ["Sherman Act", "Clayton Act"],
        ),
        (
            f"See Mary T. Welland, Validity, Construction, and Application of {FRAUD}, 970 A.L.R. Fed. 101.",
            [FRAUD],
        ),
        ("See Ann Reel, Scope of Freedom of Information Act, 9 Kite L.J. 1.", ["Freedom of Information Act"]),
        (
            "See the Workmen's Compensation Act and Ohio's Kites Act.",
            ["Workmens Compensation Act", "Ohio Kites Act"],
        ),
    ],
)
def test_statutes(text, expected):
    assert named(text, "statute") == expected


def test_a_name_may_run_over_a_line():
    assert [name for _, name in statutes("A claim under the Fair Credit\nReporting Act")] == [
        "Fair Credit Reporting Act"
    ]


@pytest.mark.parametrize("data", JURISDICTIONS.values(), ids=JURISDICTIONS)
def test_each_listed_court_is_known_by_its_neutral_citations(data):
    assert data["name"]
    for court in data.get("courts", ()):
        if "pattern" not in court:
            assert find_court(court["name"]).name == court["name"]
        for code in court.get("neutral", ()):
            citation = f"{'[2031]' if data['neutral_form'] == 'square' else 2031} {code} 12"
            assert list(citations(citation)) == [(citation.index("2"), citation)]
            found = details(f"Citation: {citation}\nThe tenant paid no rent. The appeal is dismissed.")
            assert (found.citations, found.level, found.publication) == ((citation,), court["level"], None)
            assert found.jurisdiction == court.get("jurisdiction", data["name"])


BODY = """
1. The tenant paid no rent for a year, and the landlord sued for possession of the flat.
2. The appeal is dismissed."""


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        (
            "COURT OF APPEAL FOR ONTARIO\nCITATION: Kite v. String, 2031 ONCA 912\n"
            "DATE: 20310502\nDOCKET: C99999",
            ("Court of Appeal for Ontario", "DOCKET: C99999", "2031-05-02"),
        ),
        (
            "CITATION: Kite v. String, 2031 ONSC 912\nCOURT FILE NO.: CV-29-999\nDATE: 2031/05/02",
            ("Ontario Superior Court of Justice", "COURT FILE NO.: CV-29-999", "2031-05-02"),
        ),
        (
            "FEDERAL COURT OF AUSTRALIA\nKite v String [2031] FCA 912\nNSD 999 of 2030\n"
            "Date of judgment: 02/05/2031",
            ("Federal Court of Australia", "NSD 999 of 2030", "2031-05-02"),
        ),
        (
            "HIGH COURT OF AUSTRALIA\nKite v String\n[2031] HCA 92\nDate of Judgment: 2 May 2031\nS99/2030",
            ("High Court of Australia", "S99/2030", "2031-05-02"),
        ),
    ],
)
def test_headings(heading, expected):
    found = details(heading + BODY)
    assert (found.court, found.number, found.date) == expected
