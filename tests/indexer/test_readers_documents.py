"""Word, PDF, web pages and Akoma Ntoso."""

import io
import zipfile
from pathlib import Path

import pytest

from legalretrieve_indexer import read_cases, read_text, read_upload
from legalretrieve_indexer.readers.documents.numerals import numeral
from legalretrieve_reranker.errors import Error

WORD = 'xmlns="{0}" xmlns:w="{0}"'.format("http://schemas.openxmlformats.org/wordprocessingml/2006/main")
FULL = "The tenant of the upper flat then told the owner that the"


def lines(name, data):
    return read_upload(name, data.encode() if isinstance(data, str) else data).split("\n")


def docx(document, **parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        for name, content in {"document": document, **parts}.items():
            package.writestr(f"word/{name}.xml", f"<{name} {WORD}>{content}</{name}>")
    return data.getvalue()


def paragraph(text, list=None, level=0):
    numbering = "" if list is None else f'<numPr><ilvl w:val="{level}"/><numId w:val="{list}"/></numPr>'
    return f"<p><pPr>{numbering}</pPr><r><t>{text}</t></r></p>"


def pdf(*pages, annotation=""):
    """A page is a list of (x, y, text) in 10-point type, or with a size too; None is a full-page picture.

    With a number for a text, a line is drawn to that x.
    """
    fonts = (
        "/L<</Type/Font/Subtype/Type1/BaseFont/Courier>>/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light"
        "/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )

    def drawn(x, y, text, size=10):
        if isinstance(text, int):
            return f"0.5 w {x} {y} m {text} {y} l S"
        font, encoding = ("L", "ascii") if text.isascii() else ("C", "utf-16-be")
        return f"BT /{font} {size} Tf {x} {y} Td <{text.encode(encoding).hex()}> Tj ET"

    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        stream = "\n".join(drawn(*item) if item else picture for item in page)
        resources = f"/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R/Annots[{annotation}]"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{resources}>>")
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{at} 0 obj\n{content}\nendobj\n" for at, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def column(*texts):
    """Leading spaces indent a line."""
    return [
        (72 + 6 * (len(text) - len(text.lstrip())), 700 - 12 * at, text.lstrip())
        for at, text in enumerate(texts)
    ]


def test_word_numbers_count_restart_and_follow_styles():
    level = '<lvl w:ilvl="{}"><start w:val="1"/><numFmt w:val="{}"/><lvlText w:val="{}"/></lvl>'.format
    levels = (
        level(0, "decimal", "%1") + level(1, "lowerLetter", "%1(%2)") + level(2, "chineseCounting", "%3、")
    )
    numbering = f'<abstractNum w:abstractNumId="0">{levels}</abstractNum>'
    for id, override in ((1, ""), (2, '<lvlOverride w:ilvl="0"><startOverride w:val="12"/></lvlOverride>')):
        numbering += f'<num w:numId="{id}"><abstractNumId w:val="0"/>{override}</num>'
    styles = '<style w:styleId="A"><pPr><numPr><numId w:val="1"/></numPr></pPr></style>'
    styles += '<style w:styleId="B"><basedOn w:val="A"/></style>'
    items = [("a", 1), ("b", 1, 1), ("c", 1, 2), ("d", 1, 1), ("e", 0), ("", 1), ("f", 1), ("g", 1, 1)]
    body = (
        "".join(paragraph(*item) for item in items) + '<p><pPr><pStyle w:val="B"/></pPr><r><t>h</t></r></p>'
    )
    data = docx(body + paragraph("i", 2) + paragraph("j", 2), numbering=numbering, styles=styles)
    assert lines("a.docx", data) == [
        "1. a",
        "1(a) b",
        "一、 c",
        "1(b) d",
        "e",
        "3. f",
        "3(a) g",
        "4. h",
        "12. i",
        "13. j",
    ]


def test_numerals():
    assert [numeral(n, "chineseCounting") for n in (10, 12, 20, 105, 110)] == [
        "十",
        "十二",
        "二十",
        "一百零五",
        "一百一十",
    ]
    assert [numeral(49, "upperRoman"), numeral(28, "lowerLetter")] == ["XLIX", "bb"]


def test_word_tables_changes_fields_and_notes():
    body = (
        f"<tbl><tr><tc>{paragraph('Rent')}</tc><tc>{paragraph('500')}</tc></tr></tbl>"
        "<p><r><t>He is </t></r><del><r><delText>not </delText></r></del><ins><r><t>lia</t></r></ins>"
        "<r><instrText>HYPERLINK</instrText></r><r><rPr><vanish/></rPr><t>hidden</t></r>"
        '<r><t>ble.</t><footnoteReference w:id="7"/></r></p>'
    )
    data = docx(
        body, footnotes=f'<footnote w:id="7">{paragraph("See above.")}</footnote>', header1=paragraph("Draft")
    )
    assert lines("misnamed.doc", data) == ["Rent\t500", "He is liable.", "[Footnote 1] See above."]


@pytest.mark.parametrize(("body", "cause"), [("<p><blip/></p>", "a scan"), ("<altChunk/>", "embedded file")])
def test_a_word_file_whose_text_is_elsewhere_is_named(body, cause):
    with pytest.raises(Error, match=cause):
        lines("a.docx", docx(body))


def test_binary_word():
    assert read_text(Path(__file__).with_name("fictional.doc")).split("\n") == [
        "虚构案例 (fictional)",
        "案号\t（2022）澜0102刑初11号",
        "被告人窃取手机一部。",
    ]


@pytest.mark.parametrize("name", ["test1", "test10"])
def test_word_numbering_agrees_with_the_national_archives(public_data, name):
    ours, theirs = (read_text(public_data / "formats" / "uk" / f"{name}.{kind}") for kind in ("docx", "xml"))
    assert list(map(str.split, ours.split("\n"))) == list(map(str.split, theirs.split("\n")))


def test_pdf_paragraphs_run_on_past_heads_page_numbers_and_footnotes(tmp_path):
    first = column(
        "  The agreement was in writing, and the rent was due on",
        FULL,
        "roof had leaked.",
        "  Under the lease that was signed in the spring, the agree-",
    )
    second = column(
        "ment could be ended by Mr. Okerlund or by the firm of Brindle", "Market at any time.", "  We affirm."
    )
    margins = [[(72, 760, "Roe v. Acme"), (280, 40, f"Page {at} of 2")] for at in (1, 2)]
    (tmp_path / "a.pdf").write_bytes(
        pdf([*margins[0], *first, (72, 90, "1 See the lease.", 8)], second + margins[1])
    )
    [case] = read_cases(tmp_path / "a.pdf")
    assert case.text.split("\n") == [
        f"The agreement was in writing, and the rent was due on {FULL} roof had leaked.",
        "Under the lease that was signed in the spring, the agreement could be ended by Mr. Okerlund or by "
        "the firm of Brindle Market at any time.",
        "1 See the lease.",
        "We affirm.",
    ]
    starts = [(case.text[offset:][:5], label) for offset, label in case.metadata["pages"]]
    assert starts == [("The a", "1"), ("ment ", "2"), ("1 See", "1"), ("We af", "2")]


STRIKE_OUT = "<</Subtype/StrikeOut/Rect[156 698 180 708]/QuadPoints[156 708 180 708 156 698 180 698]>>"


@pytest.mark.parametrize(
    ("marks", "annotation", "is_struck"),
    [
        ([(156, 703, 180)], "", True),
        ([(156, 702, 180), (156, 704, 180)], "", True),
        ([], STRIKE_OUT, True),
        ([(156, 698, 180)], "", False),  # an underline
        ([(20, 703, 580)], "", False),  # a form's rule
    ],
)
def test_words_struck_out_in_a_pdf_are_left_out_with_a_note(tmp_path, marks, annotation, is_struck):
    (tmp_path / "a.pdf").write_bytes(
        pdf([*column("The tenant is not liable."), *marks], annotation=annotation)
    )
    notes = []
    [case] = read_cases(tmp_path / "a.pdf", on_notice=notes.append)
    assert case.text == ("The tenant is liable." if is_struck else "The tenant is not liable.")
    assert ["struck-out text" in note for note in notes] == [True] * is_struck


def test_a_raised_number_in_a_pdf_never_joins_an_amount():
    page = [(72, 700, "He owes $500"), (144, 704, "2", 6), (154, 700, "since 2031.")]
    assert lines("a.pdf", pdf(page)) == ["He owes $500² since 2031."]


def test_chinese_pdf_lines_join_without_spaces():
    page = column(
        "       民事判决书",
        "   原告诉称被告向其借款十万元至今没",
        "有归还，请求判令被告偿还借款本息。",
        "   被告未作答辩。",
    )
    assert lines("a.pdf", pdf([*page, (280, 40, "- 1 -")])) == [
        "民事判决书",
        "原告诉称被告向其借款十万元至今没有归还，请求判令被告偿还借款本息。",
        "被告未作答辩。",
    ]


def test_pdf_lines_that_repeat_in_the_body_stay():
    pages = [column(FULL, FULL, f"sum of {amount} was due.") for amount in (100, 101, 102)]
    assert lines("a.pdf", pdf(*pages)) == [
        f"{FULL} {FULL} sum of {amount} was due." for amount in (100, 101, 102)
    ]


def test_the_line_numbers_of_pleading_paper_go():
    numbers = [(40, 712 - 12 * at, str(at)) for at in range(1, 29)]
    assert lines("a.pdf", pdf(numbers + column(FULL, "rent was late."))) == [f"{FULL} rent was late."]


def test_scanned_pages_are_named(tmp_path):
    stamped = [None, (72, 780, "Filed 4 March 2021")]
    with pytest.raises(Error, match="a scan"):
        lines("a.pdf", pdf([None], stamped))
    (tmp_path / "a.pdf").write_bytes(pdf(column("We affirm."), stamped, [], [None]))
    notices = []
    [case] = read_cases(tmp_path / "a.pdf", on_notice=notices.append)
    assert (case.text, case.metadata["unread_pages"]) == ("We affirm.", [2, 4])
    assert ["(2, 4 of 4)" in notice for notice in notices] == [True]


@pytest.mark.parametrize("name", ["a.html", "a.doc", "a.txt"])
def test_a_web_page_without_its_furniture(name):
    page = """<!DOCTYPE html><title>Site</title><script>track()</script><nav>Home</nav>
        <div><a href=/a>Cases</a> | <a href=/b>Statutes</a></div><header>High Court</header>
        <p>The tenant<!-- x --> of the
           upper flat <b>paid</b> &lt;£5&gt;.<span style="display: none">Facts</span><br>被告
           未到庭。
        <ol start=4><li><p>Fourth.<li value=9>Ninth.</ol><table><tr><td>Rent<td><p>500</table>
        <div><a href=/c>Roe v. Acme</a>; <a href=/d>Doe v. Mill</a>.</div>
        <footer><p class=footnote>A note.</footer><div id=footer>Terms</div></body></html>Dismissed."""
    assert lines(name, page) == [
        "High Court",
        "The tenant of the upper flat paid <£5>.",
        "被告未到庭。",
        "4. Fourth.",
        "9. Ninth.",
        "Rent\t500",
        "Roe v. Acme; Doe v. Mill.",
        "A note.",
        "Dismissed.",
    ]


def test_unclosed_tags_never_cut_a_page_short():
    assert lines("a.html", "<div>Line." * 1500) == ["Line."] * 1500
    with pytest.raises(Error, match="nested too deeply"):
        lines("a.html", "<div>Line." * 5000)


def test_akoma_ntoso(tmp_path):
    (tmp_path / "a.xml").write_text("""<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0">
        <judgment><meta><FRBRWork><FRBRdate date="2020-03-04"/><FRBRauthor href="#c"/><FRBRname value="Roe"/>
        </FRBRWork><TLCOrganization eId="c" showAs="High Court"/></meta>
        <header><p><neutralCitation>[2020] ALD 1</neutralCitation></p></header>
        <judgmentBody><paragraph><num>12</num><content>
        <p>He fell<authorialNote marker="a"><p>Twice.</p></authorialNote>
        on <docketNumber>X</docketNumber>.</p>
        </content></paragraph></judgmentBody></judgment></akomaNtoso>""")
    [case] = read_cases(tmp_path / "a.xml")
    assert (case.title, case.text) == ("Roe", "[2020] ALD 1\n12. He fell on X.\n[Footnote a] Twice.")
    found = {"citations": ["[2020] ALD 1"], "court": "High Court", "date": "2020-03-04"}
    assert case.metadata == {"source": str(tmp_path / "a.xml"), **found}


def test_no_document_reaches_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("Private")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(Error, match="entities"):
        lines("a.xml", f"{doctype}<akomaNtoso><p>&e;</p></akomaNtoso>")
    include = f'<include xmlns="http://www.w3.org/2001/XInclude" href="{other}" parse="text"/>'
    assert lines("a.xml", f"<akomaNtoso><p>Own.{include}</p></akomaNtoso>") == ["Own."]
    assert "Private" not in "".join(lines("a.html", f'{doctype}<p>&e;<iframe src="{other}"></iframe>'))


def test_a_raised_number_never_joins_an_amount():
    markup = "<p>He owed $500<sup>2</sup> and $7.<sup>13</sup> on the 1<sup>st</sup>.</p>"
    assert lines("a.html", markup) == ["He owed $500² and $7.¹³ on the 1st."]
    assert lines("a.xml", f"<akomaNtoso>{markup}</akomaNtoso>") == lines("a.html", markup)
    raised = '<r><rPr><vertAlign w:val="superscript"/></rPr><t>2</t></r>'
    assert lines("a.docx", docx(f"<p><r><t>He owed $500</t></r>{raised}</p>")) == ["He owed $500²"]


def test_a_web_pages_deleted_words_are_left_out():
    assert lines("a.html", "<p>He was <del>not </del>liable.</p>") == ["He was liable."]


def noted(name, data):
    notices = []
    text = read_upload(name, data.encode() if isinstance(data, str) else data, notices.append)
    return text, [notice.removeprefix(f"{name}: left out: ") for notice in notices]


def run(text, format=""):
    return f"<r><rPr>{format}</rPr><t>{text}</t></r>"


WORD_STYLES = (
    '<style w:styleId="Secret"><rPr><vanish/></rPr></style>'
    '<style w:styleId="Cut"><rPr><strike/></rPr></style>'
    '<style w:styleId="Aside"><basedOn w:val="Secret"/></style>'
)


@pytest.mark.parametrize(
    ("format", "kind"),
    [
        ("<strike/>", "struck-out text"),
        ('<dstrike w:val="true"/>', "struck-out text"),
        ('<rStyle w:val="Cut"/>', "struck-out text"),
        ("<vanish/>", "hidden text"),
        ('<rStyle w:val="Secret"/>', "hidden text"),
        ('<rStyle w:val="Aside"/>', "hidden text"),
    ],
)
def test_words_struck_out_or_hidden_in_word_are_left_out_with_a_note(format, kind):
    kept = run("liable.", '<rStyle w:val="Cut"/><strike w:val="0"/>')
    data = docx(f"<p>{run('He was ')}{run('not ', format)}{kept}</p>", styles=WORD_STYLES)
    assert noted("a.docx", data) == ("He was liable.", [kind])


def test_a_paragraphs_style_hides_it():
    body = f'<p><pPr><pStyle w:val="Aside"/></pPr>{run("The client lied.")}</p>{paragraph("We affirm.")}'
    assert noted("a.docx", docx(body, styles=WORD_STYLES)) == ("We affirm.", ["hidden text"])


@pytest.mark.parametrize(
    ("sheet", "word", "kind"),
    [
        ("", "<s>not </s>", "struck-out text"),
        ("", "<strike>not </strike>", "struck-out text"),
        ("", '<span style="text-decoration:line-through">not </span>', "struck-out text"),
        ("p > .x {TEXT-DECORATION-LINE: underline line-through}", '<b class="x">not </b>', "struck-out text"),
        (".h{display:none}", '<span class="h">not </span>', "hidden text"),
        ("<!-- @media screen {a, #n {visibility: hidden}} -->", '<i id="n">not </i>', "hidden text"),
        ("i {display: none !important} ?? {}", '<i style="display: inline">not </i>', "hidden text"),
        ("", '<span style="mso-hide:all">not </span>', "hidden text"),
    ],
)
@pytest.mark.parametrize("page", ["<p>He was {}liable.</p>", "<pre><p>He was {}liable.</p></pre>"])
def test_words_struck_out_or_hidden_on_a_page_are_left_out_with_a_note(page, sheet, word, kind):
    assert noted("a.html", f"<style>{sheet}</style>{page.format(word)}") == ("He was liable.", [kind])


@pytest.mark.parametrize(
    "sheet",
    [
        "@media print {p {display: none}}",
        "@media screen and (max-width: 400px) {p {display: none}}",
        "p.open {display: block} p {display: none}",
        "p::before, p:hover, div p {display: none}",
        "body {display: none}",
    ],
)
def test_rules_that_do_not_hide_a_paragraph(sheet):
    assert noted("a.html", f'<style>{sheet}</style><p class="open">We affirm.</p>') == ("We affirm.", [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "He was ~~not~~liable."),
        ("a.md", "He was <del>not </del>liable."),
        ("a.xml", "<akomaNtoso><p>He was <del>not </del>liable.</p></akomaNtoso>"),
        (
            "a.xml",
            '<akomaNtoso><p>He was <b style="text-decoration:line-through">not</b> liable.</p></akomaNtoso>',
        ),
    ],
)
def test_struck_words_in_other_formats(name, content):
    assert noted(name, content) == ("He was liable.", ["struck-out text"])


def test_a_struck_items_number_goes_with_it():
    assert lines("a.html", "<ol><li><s>Costs.</s><li>Rent.</ol>") == ["2. Rent."]


BODY = f"<p>{FULL} roof had leaked.</p>" * 4


@pytest.mark.parametrize(
    "part",
    [
        *(
            f'<section id="{name}"><p>{{}}</p></section>'
            for name in ("copyright", "related", "share", "footer")
        ),
        '<div class="advertising">{}</div>',
        "<footer>{}</footer>",
    ],
)
@pytest.mark.parametrize("words", ["We hold that he did not infringe.", "AFFIRMED", "驳回上诉，维持原判。"])
def test_a_part_of_the_judgment_stays_whatever_its_name(part, words):
    assert lines("a.html", BODY + part.format(words))[-1] == words


def test_what_stands_outside_main_stays_unless_it_is_the_sites():
    page = f"""<header><h1>Ash v. Birch</h1></header><main>{BODY}</main><section><p>Reversed.</p></section>
        <aside>In another case, the tenant won.</aside><div class=share><a href=/s>Share</a></div>
        <footer>© 2021 Kite Reports. All rights reserved.</footer>"""
    text, notices = noted("a.html", page)
    assert text.split("\n") == ["Ash v. Birch", *[f"{FULL} roof had leaked."] * 4, "Reversed."]
    assert notices == ["text in a side bar"]


def test_a_soft_hyphen_splits_no_word():
    assert lines("a.html", "<p>The defen&shy;dant.</p>") == ["The defendant."]
