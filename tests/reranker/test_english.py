from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from Stemmer import Stemmer

from legalretrieve_reranker.text import english
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.english.splitting import LONGEST_SENTENCE
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold


def split(text):
    return [text[start:end] for start, end in english.sentences(fold(text))]


def words(text):
    return english.words(fold(text), [(0, len(text))])[0]


def named(text, kind):
    return [item.name for item in analyse(text).basis if item.kind == kind]


@pytest.mark.parametrize(
    "expected",
    [
        ["See Roe v. Acme Co., 12 F.3d 45 (2d Cir. 1994).", "We affirm."],
        ["See Roe v. Acme, 3 B. & Ald. 88, 93 (1820).", "22 Kite Bull. 559 (1977) agrees.", "12 were hurt."],
        ["Mr. A. K. Rao was fined Rs. 500 u/s. 138 and S. 3.", "He appealed."],
        ["She worked for Acme Inc.", "The firm dismissed her."],
        ["Respondent No. 2 left at 5 p.m. on Jan. 3.", "Nobody saw him."],
        ["12. The tenant left.", "13\\. The landlord sued."],
        ["He said, “Stop.”", "Did she?", "Id. at 4."],
        ["It was signed.[3]", "Payment followed."],
        ["my landlord kept the deposit.", "he will not answer."],
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations(expected):
    assert split(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_join_and_headings_stand_alone(newline):
    expected = [
        "Background",
        f"The tenant rented a flat above the bakery from Mrs{newline}Quill and paid the rent on time "
        f"until the boiler broke{newline}down in the winter.",
        f"She then withheld two payments and{newline}wrote to the agent.",
    ]
    assert split(f"{expected[0]}{newline}{expected[1]} {expected[2]}") == expected


def test_a_paragraph_a_line():
    expected = [
        "II.",
        "ANALYSIS",
        "The lease says:",
        "(a) rent is due monthly",
        "We follow Roe v.\nAcme here.",
    ]
    assert split("\n".join(expected)) == expected


@pytest.mark.parametrize("text", ["rent unpaid " * 900, "x" * 5000, "a" + " " * 5000 + "b"])
def test_text_without_punctuation_is_cut_into_bounded_pieces(text):
    pieces = split(text)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert "".join("".join(pieces).split()) == "".join(text.split())


FRAGMENTS = [
    *[
        " ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        ".",
        ". ",
        "?",
        ")",
        "(",
        "”",
        ",",
        "1",
        "12.",
        "II.",
        "v.",
        "The",
        "é",
        "İ",
    ],
    *[
        "盗",
        " Act",
        "Code",
        "IPC",
        "s. 3 ",
        "FACTS\n",
        "Analysis\n",
        "Court\n",
        "We affirm.",
        "1 F.3d 2",
        "J.",
    ],
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=60).map("".join).map(fold))
def test_any_text_is_covered_by_ordered_trimmed_sentences(text):
    spans = english.sentences(text)
    position = 0
    for start, end in spans:
        assert position <= start < end
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()
    sections = english.sections(text, spans)
    assert len(sections) == len(english.words(text, spans)) == len(spans)
    basis = english.basis(text, spans, sections)
    assert len(set(basis)) == len(basis)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The tenants were evicted, and no notice was served.", "tenant evict no notic serv"),
        ("He didn’t pay; she cannot sue", "not pay not sue"),
        ("Section 304-B, 304B I.P.C.", "section 304b 304b ipc"),
        ("Rs. 1,00,000 and $5,000", "rs 100000 5000"),
        ("The CAFÉ's owner—Zoë", "cafe owner zoe"),
        ("sold 白酒bottles", "sold 白 酒 bottl"),
        ("... the", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_threads_get_the_stemmers_words():
    batches = [[f"{a}{b}{c}ations" for b in "aeiou" for c in "bcdfglmnprst"] for a in "bcdfglmnprst"]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(words, map(" ".join, batches)))
    assert found == [Stemmer("english").stemWords(batch) for batch in batches]


AMERICAN = """\
P United States Court of Appeals, Second Circuit.
P 900 F.3d 1
P Ada ROE, Plaintiff, v. ACME CO., Defendant.
P Lee Park, Albany, N.Y., argued the cause for appellant.
P QUILL, Circuit Judge:
F We review a judgment for the seller.
F I. BACKGROUND
F Roe brought an action for breach of contract and negligence.
F Her oven had caught fire twice.
R II. DISCUSSION
R A seller must warn of known dangers.
R See Doe v. Bolt, 12 F. 3d 45 (2d Cir. 1994).
R Acme gave no warning at all.
U III. CONCLUSION
U The judgment is reversed.
C 1 . The oven was later sold for scrap.
R MOSS, Circuit Judge, dissenting.
R The warning was plain enough."""

INDIAN = """\
P Ravi Lal v State of Nowhere
P Supreme Court of India
P CITATION: AIR 1999 SC 9001
F A dying declaration needs no corroboration if it is trustworthy.
P K. Rao and M. Sen for the Appellant.
F The Judgment of the Court was delivered by DAS, J.
F 1. The appellant was convicted under Section 302 read with Section 34 IPC.
F 2. He had quarrelled with his neighbour over a well.
R 3. Learned counsel for the appellant doubts the declaration, citing (1998) 2 SCC 418.
R 4. The doctor found the victim fit to speak.
R 5. Nothing shakes that evidence.
U 6. The appeal is, therefore, dismissed.
C ..........J."""

BRITISH = """\
P Neutral Citation Number: [2031] EWCA Civ 9001
P IN THE COURT OF APPEAL
P Hearing dates: 3 and 4 March
P Approved Judgment
F 1. The claimant slipped on a wet stair and brought a claim in negligence.
F 2. The judge found for the shop.
F The stair had been mopped an hour before.
F No sign had been put out.
F An appeal tribunal agreed with the judge (Moss J. dissenting).
R 3. In my judgment the judge asked the wrong question.
R 4. The risk was obvious to the staff.
U 5. I would, for those reasons, allow the appeal.
C Handed down on 9 May."""

LETTERS = dict(zip("PFRUC", Section, strict=True))


def unmarked(judgment):
    return "\n".join(line[2:] for line in judgment.splitlines())


@pytest.mark.parametrize("judgment", [AMERICAN, INDIAN, BRITISH], ids=["US", "India", "UK"])
def test_sections(judgment):
    text = unmarked(judgment)
    analysis = analyse(text)
    letters = [line[0] for line in judgment.splitlines()]
    assert analysis.sections == [LETTERS[letters[text.count("\n", 0, start)]] for start, _ in analysis.spans]


@pytest.mark.parametrize(
    "text",
    [
        "Dog Bite\nNegligence\nLandlord",
        "Roe v. Acme. Supreme Court. Is a seller liable for a fire?",
        "My claim was late. The agency says the appeal is dismissed. What can I do?",
        "The appellant was dismissed. Learned counsel submitted that no inquiry was held. The court agreed.",
        ["", "The tenant left.", " "],
    ],
)
def test_a_description_is_all_facts(text):
    assert set(analyse(text).sections) == {Section.FACTS}


IPC = "Indian Penal Code"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u/s. 302 IPC", [f"{IPC} s. 302", IPC]),
        ("under Section 302 of the Indian Penal Code, 1860", [f"{IPC} s. 302", IPC]),
        ("under ss. 302 and 34 I.P.C.", [f"{IPC} s. 302", f"{IPC} s. 34", IPC]),
        ("under Sections 304-B/498A, IPC", [f"{IPC} s. 304B", f"{IPC} s. 498A", IPC]),
        ("under s. 482 Cr.P.C.", ["Code of Criminal Procedure s. 482", "Code of Criminal Procedure"]),
        (
            "under Articles 14 and 19(1)(g) of the Constitution",
            ["Constitution art. 14", "Constitution art. 19"],
        ),
        ("under section 3(1) of the Human\nRights Act 1998", ["Human Rights Act s. 3", "Human Rights Act"]),
        ("under the Income-tax Act, 1961, s. 10.", ["Income Tax Act s. 10", "Income Tax Act"]),
        ("under the I.D. Act", ["Industrial Disputes Act"]),
        ("under the Arms Act, Section 302 IPC", ["Arms Act", f"{IPC} s. 302", IPC]),
        ("under the U.P. Ferries (Control of Tolls) Act", ["Uttar Pradesh Ferries (Control of Tolls) Act"]),
        ("under the Federal Food, Drug, and Cosmetic Act", ["Federal Food Drug and Cosmetic Act"]),
        ("under the Representation of the People Act", ["Representation of the People Act"]),
        ("under 42 U.S.C.A. §1983", ["42 U.S.C. § 1983"]),
        (
            "under 28 U.S.C. §§ 1331, 1343(a), 5 U.S.C. 7",
            ["28 U.S.C. § 1331", "28 U.S.C. § 1343", "5 U.S.C. § 7"],
        ),
        ("under Fed.R.Civ.P. 56(c)", ["Fed. R. Civ. P. 56"]),
        ("under Rule 56 of the Federal Rules of Civil Procedure", ["Fed. R. Civ. P. 56"]),
        ("under the Fourth Amendment", ["Fourth Amendment"]),
        ("under section 5 of the Act, the said Act and the Central Act. The Act applies", []),
        ("before a Constitution Bench under the Constitution (First Amendment) Act", []),
    ],
)
def test_statutes(text, expected):
    assert named(f"The case was brought {text}", "statute") == expected


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("12 F.3d 45", ["12 F.3d 45, 47", "12 F. 3d 45"]),
        ("7 F. Supp. 2d 9", ["7 F.Supp.2d 9", "7 F. Supp. 2d 9"]),
        ("410 U.S. 113", ["410 U. S. 113 (1973)"]),
        ("(1998) 2 SCC 418", ["(1998) 2 SCC 418", "1998 (2) S.C.C. 418", "1998 SCC (2) 418"]),
        ("AIR 1964 SC 1128", ["AIR 1964 SC 1128", "A.I.R. 1964 S.C. 1128", "1964 AIR(SC) 1128"]),
        ("[2015] UKSC 11", ["[2015] UKSC 11"]),
        ("[2001] 1 WLR 5", ["[2001] 1 W.L.R. 5"]),
    ],
)
def test_cited_cases(name, spellings):
    for spelling in spellings:
        assert named(f"The court followed Roe v. Acme, {spelling} on 12 March 1990.", "case") == [name]


def test_a_judgment_does_not_cite_itself():
    assert named(unmarked(AMERICAN), "case") == ["12 F.3d 45"]
    assert named(unmarked(INDIAN), "case") == ["(1998) 2 SCC 418"]
    assert named(unmarked(BRITISH), "case") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unmarked(INDIAN), ["murder"]),
        ("Roe appeals his convictions for attempted murder and larceny.", ["attempted murder", "theft"]),
        ("Roe was convicted of conspiracy to commit robbery. He appeals.", ["conspiracy"]),
        ("The appellant, charged under s. 302 IPC, was convicted under s. 304 IPC.", ["culpable homicide"]),
        ("The appellant has a prior conviction for burglary.", []),
        ("In 1985 the appellant was convicted of burglary.", []),
        ("The appellant was found not guilty of murder.", []),
        ("Her landlord was convicted of arson.", []),
    ],
)
def test_charges(text, expected):
    assert named(text, "charge") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unmarked(AMERICAN), ["breach of contract", "negligence"]),
        (unmarked(BRITISH), ["negligence"]),
        ("She sued the editor for libel.", ["defamation"]),
        ("There was no negligence in the breach of contract.", []),
    ],
)
def test_causes(text, expected):
    assert named(text, "cause") == expected
