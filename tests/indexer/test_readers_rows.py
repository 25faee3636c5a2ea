"""Tables, JSON, and the records of US publishers."""

import csv
import json
import sys
from dataclasses import asdict
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from legalretrieve_indexer import read_cases
from legalretrieve_indexer.readers import decoding
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse

NUMBER = "（2022）澜0102刑初11号"
TEXT = '被告人窃取手机,价值3000元;他说"不是我"。\n判处拘役。'


@pytest.fixture
def read(tmp_path):
    """Saves text as it is, or rows in the name's format. Gives cases, errors and notices."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            save(path, content)
        errors, notices = [], []
        cases = list(read_cases(path, on_error=errors.append, on_notice=notices.append, **options))
        return cases, [str(error) for error in errors], notices

    return save_and_read


def save(path, rows):
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in [rows[0], *(row.values() for row in rows)]:
            workbook.active.append(list(row))
        workbook.save(path)
    elif path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(rows, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if path.suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(rows)


def details(case):
    return {key: value for key, value in case.metadata.items() if key != "source"}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "xlsx", "parquet", "json", "jsonl"])
def test_every_format_gives_the_same_case(read, tmp_path, suffix):
    row = {
        "案号": NUMBER,
        "案件名称": "甲盗窃案",
        "法院": "澜溪法院",
        "裁判日期": "2022年6月4日",
        "案由": "盗窃",
    }
    row |= {"审理程序": "一审", "当事人": "甲", "source": "网站", "备注": None, "全文": TEXT}
    [case], errors, notices = read(f"a.{suffix}", [row])
    assert (case.text, case.title, errors, notices) == (TEXT, "甲盗窃案", [], [])
    assert case.id.startswith(f"{NUMBER}@")
    assert case.metadata["source"].startswith(str(tmp_path / f"a.{suffix}"))
    assert details(case) == {
        "number": NUMBER,
        "court": "澜溪法院",
        "date": "2022-06-04",
        "cause": "盗窃",
        "procedure": "一审",
        "当事人": "甲",
        "source (as given)": "网站",
    }


@pytest.mark.parametrize(
    "content",
    [
        'Judgments, 2022\nText\n\nCase No.;Full Text\n\nA1;"One, two."\n;\nCase No.;Full Text\n',
        "sep=|\r\ncase_number|TEXT|\r\nA1|One, two.|\r\n",
        'Docket Number, Body\rA1, "One, two."',
        "number\ttext 2\ttext 1\nA1\t two.\tOne,",
    ],
)
def test_tables_as_people_save_them(read, content):
    [case], errors, _ = read("a.csv", content)
    assert (case.text, details(case), errors) == ("One, two.", {"number": "A1"}, [])


def test_a_row_split_in_the_wrong_places_is_named(read):
    cases, errors, _ = read(
        "a.csv", 'id,text\n1,One, secret\n2,"A "secret" word"\n3,Whole.\n4,"Open\n5,secret\n'
    )
    assert [case.id for case in cases] == ["3"]
    assert [error.split(", ")[1][:6] for error in errors] == ["line 2", "line 3", "line 5"]
    assert "up to line 6" in errors[-1]
    assert "secret" not in "".join(errors)


def test_text_in_several_columns_is_joined(read):
    cut = "甲" * 29_999 + "3"
    row = {
        "头部": "澜溪法院、判决书",
        "法院": "澜溪法院",
        "庭审过程": cut,
        "庭审过程2": "000元。、甲、乙到庭。",
    }
    [case], _, _ = read("a.xlsx", [row | {"庭审过程3": "", "判决结果": "驳回。"}])
    assert case.text == f"澜溪法院\n判决书\n{cut}000元。\n甲、乙到庭。\n驳回。"
    [case], _, _ = read("a.csv", "Facts,Reasoning,Judgment\nHe fell.,It was wet.,Allowed.")
    assert case.text == "He fell.\nIt was wet.\nAllowed."
    [case], _, _ = read("a.csv", "text,text\nHe fell.,It was wet.")
    assert case.text == "He fell.\nIt was wet."


def test_fields_name_other_columns(read):
    content = "ref,end,start,start2,text\nA1,Three.,On,e.,A note"
    [case], errors, _ = read("a.csv", content, fields={"number": "REF", "text": ["start", "start2", "end"]})
    assert (case.text, details(case), errors) == (
        "One.\nThree.",
        {"number": "A1", "text (as given)": "A note"},
        [],
    )
    assert read("a.csv", content, fields={"court": "cuort"})[1] == ["no file has the column 'cuort'"]
    assert "among 'ref', 'words'; name it with --field" in read("a.csv", "ref,words\n1,2")[1][0]
    with pytest.raises(Error, match="no field 'body'"):
        read("a.csv", content, fields={"body": "text"})


def test_a_long_column_beside_a_short_text_is_named(read):
    [notice] = read("a.csv", [{"content": "A summary.", "everything": "word " * 200}])[2]
    assert "'everything' is not searched" in notice


def test_every_sheet_is_read_or_named(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this export"])
    for name in ("2020", "2021"):
        sheet = workbook.create_sheet(name)
        for row in (
            ["Title"],
            [],
            [None, "number", "date", "text"],
            [None, 7, datetime(2020, 3, 4), "a_x000D_\nb"],
        ):
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    notices = []
    cases = list(read_cases(tmp_path / "a.xlsx", on_notice=notices.append))
    assert [(case.text, details(case)) for case in cases] == [
        ("a\nb", {"number": "7", "date": "2020-03-04"})
    ] * 2
    assert cases[1].metadata["source"].endswith("a.xlsx, sheet '2021'")
    assert ["sheet 'Sheet' was left out" in notice for notice in notices] == [True]


def test_rows_of_one_number_are_all_kept_under_lasting_ids(read):
    kinds = ("判决书", "裁定书", "裁定书")
    rows = [{"案号": NUMBER, "文书类型": kind, "全文": f"第{at}份。"} for at, kind in enumerate(kinds)]
    first, elsewhere = read("a.csv", rows)[0], read("b.csv", rows)[0]
    assert len({case.id for case in first + elsewhere}) == 6
    new = {"案号": "另案", "文书类型": "", "全文": "新的。"}
    assert read("a.csv", [new, *rows[1:], rows[0]])[0][1:] == [*first[1:], first[0]]
    assert read("a.csv", [rows[0] | {"全文": "更正。"}])[0][0].id == first[0].id


def test_a_row_with_nothing_but_text_takes_its_id_from_it(read):
    rows = [{"text": "One."}, {"text": "One.", "title": "Other", "id": None}, {"text": "Two.", "id": ""}]
    forwards, backwards = ([case.id for case in read("a.jsonl", each)[0]] for each in (rows, rows[::-1]))
    assert forwards == backwards[::-1]
    assert len(set(forwards)) == 3


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            "2021-03-04",
            "2021-03-04|2021/3/4|2021.03.04|20210304|2021年3月4日|二〇二一年三月四日|２０２１－３－４",
        ),
        (
            "2021-03-04",
            "4 March 2021|Mar. 4, 2021|Thu, 4th of March 2021|04-Mar-2021|2021-03-04T23:00:00-05:00",
        ),
        ("2020-12-31", "31/12/2020|12/31/2020 0:00|31.12.2020|二○二○年十二月三十一日"),
        ("2020-10-20", "二零二零年十月二十日"),
        ("2021-09", "2021-09|2021年9月|Sept 2021"),
        ("2021", "2021|2021年"),
        (None, "03/04/2021|21-03-04|2021-02-30|44726|0000-00-00|2022.03****|soon 2021|2020/2021"),
    ],
)
def test_date_spellings(expected, spellings):
    assert {iso_date(spelling) for spelling in spellings.split("|")} == {expected}


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (["25/04/2021"], "2021-04-03"),
        (["04/25/2021"], "2021-03-04"),
        ([], None),
        (["25/4/2021", "4/25/2021"], None),
    ],
)
def test_day_and_month_are_told_apart_by_the_column_or_not_at_all(read, others, expected):
    cases, _, notices = read("a.csv", [{"date": date, "text": "Theft."} for date in ["03/04/2021", *others]])
    assert cases[0].metadata.get("date") == expected
    assert ["line 2: the date '03/04/2021' may have" in notice for notice in notices] == [True] * (
        not expected
    )
    assert ("date (as given)" in cases[0].metadata) == (not expected)


def test_json_lines_fields(read):
    rows = [
        '{"id": " A/1 ", "text": "One\u2028line.", "title": "First", '
        '"metadata": {"court": "High"}, "Year": 2020}',
        "  ",
        '{"ID": 7, "Text": ["Two.", "More."], "TITLE": null, "metadata": "plain"}',
        '\ufeff{"id": 8.0, "text": "Three.", "date": NaN, "citation": "1 A. 2; 3 B. 4", "pages": 9}\r',
        '{"id": 0, "text": "Four."}',
    ]
    assert [
        (case.id, case.text, case.title, details(case)) for case in read("a.JSONL", "\n".join(rows))[0]
    ] == [
        (" A/1 ", "One\u2028line.", "First", {"court": "High", "Year": 2020}),
        ("7", "Two.\nMore.", "", {"metadata": "plain"}),
        ("8", "Three.", "", {"citations": ["1 A. 2", "3 B. 4"], "pages (as given)": 9}),
        ("0", "Four.", "", {}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "a", "text": "One."}\n{"id": "b", "text": "Two."}',
        '{"count": 2, "data": {"list": [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}]}}',
        '{"a": {"text": "One."}, "b": {"text": "Two."}}',
        '[\n{"id": "a", "text": "One."},\n{"id": "b", "text": "Two."}\n]',
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_shapes_of_json(read, name, content):
    assert [(case.id, case.text) for case in read(name, content)[0]] == [("a", "One."), ("b", "Two.")]


_WORDS = st.text(min_size=1).filter(str.strip)
_VALUES = st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=3)


@given(_WORDS, _WORDS, st.text(), st.dictionaries(st.sampled_from(["date", "source", "案号", ""]), _VALUES))
def test_an_exported_case_reads_back_identically(tmp_path_factory, id, text, title, metadata):
    case = Case(id, text, title, metadata)
    path = tmp_path_factory.getbasetemp() / "exported.jsonl"
    path.write_bytes(json.dumps(asdict(case), ensure_ascii=False).encode())
    assert list(read_cases(path)) == [case]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"id": "b", "text": "secret', "not valid JSON at column 21"),
        ('["secret"]', "expected an object"),
        ("[" * 100_000, "nested more than 100"),
        ('{"text": "secret", "x": ' + "[" * 100 + "]" * 100 + "}", "nested more than 100"),
        ('{"id": "b", "words": "secret"}', "no 'text'"),
        ('{"id": "b", "text": {"a": "secret"}}', "'text' must be text"),
        ('{"id": "b", "text": " "}', "'text' is blank"),
        ('{"id": true, "text": "secret"}', "'id' must be a string or a number"),
        ('{"text": "secret", "text": "other"}', "'text' is there twice"),
        ('{"text": "secret", "year": 1, "metadata": {"year": 2}}', "'year' has one value inside"),
        ('{"id": "b", "text": "secret \\ud800"}', "not valid Unicode"),
        ('{"id": "a", "text": "secret"}', "the id 'a' is taken by"),
        ('{"id": 1, "casebody": {"data": null}}', "no opinion"),
        ('{"id": 1, "casebody": {"opinions": [3]}}', "not laid out"),
        ('{"id": 1, "sub_opinions": ["https://example.org/1/"]}', "only links"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_is_read(read, tmp_path, row, message):
    cases, [error], _ = read(
        "a.jsonl", f'{{"id": "a", "text": "One."}}\n\n{row}\n{{"id": "z", "text": "Two."}}'
    )
    assert [case.id for case in cases] == ["a", "z"]
    assert error.startswith(f"{tmp_path / 'a.jsonl'}, line 3: ")
    assert message in error
    assert "secret" not in error
    with pytest.raises(Error, match="line 3"):
        list(read_cases(tmp_path / "a.jsonl"))


OPINIONS = [
    {"type": "majority", "text": "We affirm."},
    {"type": "concurring-in-part-and-dissenting-in-part", "text": "No."},
]
HARVARD = "<p>Roe v. Acme</p>" + "".join(
    "<opinion type='{type}'><p>{text}</p></opinion>".format_map(each) for each in OPINIONS
)


@pytest.mark.parametrize(
    "body",
    [{"head_matter": "Roe v. Acme", "opinions": OPINIONS}, {"data": f"<?xml version='1.0'?>{HARVARD}"}],
)
def test_caselaw_access_project(read, body):
    record = {"id": 5, "name_abbreviation": "Roe", "decision_date": "1969-10", "docket_number": "No. 1"}
    record |= {"citations": [{"cite": "1 Ald. 2"}], "court": {"name": "High Court"}, "casebody": body}
    [case], _, _ = read("a.json", json.dumps({"results": [record]}))
    assert (case.id, case.title) == ("cap-5", "Roe")
    assert case.text.split("\n") == [
        "Roe v. Acme",
        "[Opinion: majority]",
        "We affirm.",
        "[Opinion: concurrence in part and dissent in part]",
        "No.",
    ]
    assert details(case) == {
        "number": "No. 1",
        "citations": ["1 Ald. 2"],
        "court": "High Court",
        "date": "1969-10",
    }


def test_court_listener(read):
    html = '<p>We <span class="star-pagination">*7</span> affirm.</p>'
    lead = {"id": 1, "type": "020lead", "plain_text": "", "html_with_citations": html}
    dissent = {"id": 2, "type": "040dissent", "plain_text": "No.", "absolute_url": "/opinion/9/roe-v-acme/"}
    cluster = {"id": 9, "case_name": "Roe", "date_filed": "2001-02-03", "precedential_status": "Published"}
    cluster |= {
        "citations": [{"volume": 1, "reporter": "Ald.", "page": "6"}],
        "docket": "https://example.org/3/",
    }
    [whole, alone], _, _ = read("a.json", [cluster | {"sub_opinions": [lead, dissent]}, dissent])
    assert whole.text == "[Opinion: majority]\nWe affirm.\n[Opinion: dissent]\nNo."
    pages = [[whole.text.index("affirm"), "7"]]
    assert details(whole) == {
        "citations": ["1 Ald. 6"],
        "date": "2001-02-03",
        "publication": "Published",
        "pages": pages,
    }
    assert (alone.id, alone.title) == ("courtlistener-opinion-2", "roe v acme")


ONE, TWO = '{"id": "a", "text": "One."}', '{"id": "b", "text": "Two."}'


@pytest.mark.parametrize(
    "content",
    [
        f'{{"cases": [{ONE}], "appeals": [{TWO}]}}',
        f'{{"2020": {{"civil": [{ONE}]}}, "2021": {{"civil": [{TWO}], "criminal": []}}}}',
        f'{{"content": [{ONE}, {TWO}], "size": 2}}',
        f'[[{ONE}], {{"page": 2, "results": [{TWO}]}}]',
    ],
)
def test_every_list_of_cases_is_read(read, content):
    cases, errors, notices = read("a.json", content)
    assert ([case.id for case in cases], errors, notices) == (["a", "b"], [], [])


def test_a_list_with_no_text_is_named(read):
    [notice] = read("a.json", f'{{"cases": [{ONE}], "appeals": [{{"words": "Two."}}]}}')[2]
    assert "the list 'appeals' was left out" in notice


@pytest.mark.parametrize("length", [99, 100, 350])
def test_the_line_after_an_overlong_one_is_read(read, monkeypatch, length):
    monkeypatch.setattr(decoding, "MAX_LINE_CHARACTERS", 100)
    cases, [error], _ = read("a.jsonl", f"{ONE}\n{'x' * length}\n{TWO}")
    assert [case.id for case in cases] == ["a", "b"]
    assert "line 2: the line is longer" in error


@pytest.mark.parametrize(
    "row",
    [
        "2,She slipped, and the store was not negligent.,,",
        "2,She slipped, and the store was not negligent.",
        "2,被告人窃取手机,判处拘役三个月。,",
        "2,Ash,Birch,Cedar,",
    ],
)
def test_an_unquoted_comma_never_makes_text_the_court(read, row):
    cases, [error], _ = read("a.csv", f"id,text,court,date\n1,Whole.,High Court,2020\n{row}\n3,Short.")
    assert [case.id for case in cases] == ["1", "3"]
    assert "line 3" in error
    assert "put the text in quotes" in error


def test_a_separator_may_end_every_row(read):
    assert [case.text for case in read("a.csv", "id,text\n1,One.,\n2,Two.,")[0]] == ["One.", "Two."]


@pytest.mark.parametrize(
    "second",
    [
        "id,court,title,text\n2,High Court,Cedar,Two.",
        "全文,法院,标题,案由\nTwo.,High Court,Cedar,",
        "Body,Court,Name,Date,Id\nTwo.,High Court,Cedar,,2",
    ],
)
def test_a_second_table_has_its_own_header(read, second):
    cases, errors, _ = read("a.csv", f"id,title,court,text\n1,Ash,Low Court,One.\n\n{second}")
    found = [(case.title, case.metadata["court"], case.text) for case in cases]
    assert (found, errors) == ([("Ash", "Low Court", "One."), ("Cedar", "High Court", "Two.")], [])


def test_a_case_whose_cells_are_names_of_columns_is_no_header(read):
    [case], _, _ = read("a.csv", "id,document type,cause,text\n1,Judgment,Charge,He paid.")
    assert case.text == "He paid."


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (
            'The flat was \\"sound\\" and dry.\nHe sued, and lost.',
            'The flat was "sound" and dry.\nHe sued, and lost.',
        ),
        ('He saved \\"C:\\\\\\"', 'He saved "C:\\"'),
        ('He saved ""C:\\"" there', 'He saved "C:\\" there'),
    ],
)
def test_quotes_are_escaped_or_doubled(read, cell, text):
    rows = "".join(f'"{number}","Plain.",""\n' for number in range(60))
    cases, errors, _ = read("a.csv", f'id,text,court\n{rows}"a","{cell}",""\n"z","Last.",""')
    assert ([case.text for case in cases[60:]], errors) == ([text, "Last."], [])


def test_court_listeners_bulk_table(read):
    content = (
        'id,type,plain_text,xml_harvard,cluster_id\n"1","010combined","It was \\"sound\\", he said.","","11"'
    )
    [case], _, _ = read("a.csv", content)
    assert (case.id, case.text) == ("courtlistener-opinion-1", 'It was "sound", he said.')


@pytest.mark.parametrize("broken", ['"A "sound" flat.\nHe sued, and lost.\nWe affirm."', '"A 5" pipe."'])
def test_no_line_of_a_broken_cell_becomes_a_case(read, broken):
    cases, [error], _ = read("a.csv", f'id,text\n1,{broken}\n2,"Whole."')
    assert [case.id for case in cases] == ["2"]
    assert "line 2" in error


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("借条写明&ldquo;五万元&rdquo;，卡号62&times;&times;01。", "借条写明“五万元”，卡号62××01。"),
        ("<div>澜溪法院</div><p>被告<b>未</b>到庭&amp;hellip;</p>", "澜溪法院\n被告未到庭…"),
        ("&lt;p&gt;One &amp;amp; all.&lt;/p&gt;&lt;p&gt;Two.&lt;/p&gt;", "One & all.\nTwo."),
        ("a\nb\nc\nd\ne\nf<br>g", "a\nb\nc\nd\ne\nf\ng"),
        ("It was <em>his</em>.\nHe paid &#163;5.", "It was his.\nHe paid £5."),
        ("AT&T  gave <name> &notice; a < b, 《关于<合同法>的解释》", None),
    ],
)
def test_markup_in_a_field_is_read_as_it_shows(read, field, text):
    [case], _, _ = read("a.csv", [{"title": "Ash &amp; Co.", "text": field}])
    assert (case.title, case.text) == ("Ash & Co.", text or field)


def read_workbook(workbook, tmp_path):
    workbook.save(tmp_path / "a.xlsx")
    notices = []
    cases = list(read_cases(tmp_path / "a.xlsx", on_notice=notices.append))
    return cases, [notice.partition("a.xlsx")[2] for notice in notices]


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    workbook = workbook_of(
        ["Cases"], ["court", "text"], ["High", "One."], [None, "Two."], [], [None, "Three."]
    )
    for cells in ("A1:B1", "A3:A5"):
        workbook.active.merge_cells(cells)
    cases, _ = read_workbook(workbook, tmp_path)
    assert [case.metadata.get("court") for case in cases] == ["High", "High", None]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_hidden_rows_columns_and_sheets_are_left_out_with_a_note(tmp_path, state):
    workbook = workbook_of(["id", "note", "fee", "text"], [1, "secret", 9, "One."], [2, "", 9, "secret"])
    workbook.copy_worksheet(workbook.active).sheet_state = state
    workbook.active.row_dimensions[3].hidden = True
    workbook.active.column_dimensions.group("B", "C", hidden=True)
    workbook.active.auto_filter.ref = "A1:D3"
    [case], notices = read_workbook(workbook, tmp_path)
    assert (case.text, details(case)) == ("One.", {})
    assert notices == [
        ": sheet 'Sheet': hidden columns were left out (B, C)",
        ": sheet 'Sheet': hidden rows were left out (3)",
        ": sheet 'Sheet Copy' was left out: it is hidden",
    ]


def test_a_filter_left_on_loses_no_case(tmp_path):
    workbook = workbook_of(["court", "text"], ["High", "One."], ["Low", "Two."])
    workbook.active.auto_filter.ref = "A1:B3"
    workbook.active.auto_filter.add_filter_column(0, ["High"])
    workbook.active.row_dimensions[3].hidden = True
    cases, [notice] = read_workbook(workbook, tmp_path)
    assert len(cases) == 2
    assert "a filter hides were read too (3)" in notice


def test_struck_words_and_cells_are_left_out_with_a_note(tmp_path):
    text = CellRichText("He was ", TextBlock(InlineFont(strike=True), "not "), "liable.")
    workbook = workbook_of(["court", "text"], ["Low", text])
    workbook.active["A2"].font = Font(strike=True)
    [case], [notice] = read_workbook(workbook, tmp_path)
    assert (case.text, details(case)) == ("He was liable.", {})
    assert "struck-out text was left out (row 2)" in notice


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
@pytest.mark.parametrize(("rest", "noted"), [("", True), ("the end.", False)])
def test_a_text_cut_at_a_spreadsheets_limit_is_noted(read, name, rest, noted):
    _, _, notices = read(name, [{"text": "a" * 32_767, "text2": rest}])
    assert ["seems cut off" in notice for notice in notices] == [True] * noted


@pytest.mark.parametrize("line", ["<div>{}</div>", "{}&nbsp;"])
def test_a_scraped_field_keeps_its_court_and_date(read, line):
    lines = [
        "澜溪区人民法院",
        "刑事判决书",
        NUMBER,
        "判决如下：判处拘役。",
        "审判长王某",
        "二〇二二年六月四日",
    ]
    [case], _, _ = read("a.csv", [{"全文": "文书内容" + "".join(map(line.format, lines))}])
    found = describe(case, analyse(case.text))
    assert (found.court, found.date) == ("澜溪区人民法院", "2022-06-04")


def test_parquet_names_its_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    cases, [error], _ = read("cases.parquet", "PAR1")
    assert (cases, error.endswith("needs pyarrow: run pip install 'legalretrieve[parquet]'")) == ([], True)
