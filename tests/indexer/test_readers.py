"""Folders, archives, plain text, uploads and limits."""

import io
import json
import os
import random
import subprocess
import sys
import zipfile

import pytest

from legalretrieve_indexer import CaseIndex, read_cases, read_text, read_upload, shard_of
from legalretrieve_indexer.readers import decoding
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

CHINESE = "被告人窃取手机一部，价值三千元。"
TRADITIONAL = "被告人竊取手機一部，價值三千元。"
ENGLISH = "The café’s owner paid £500 under § 12."


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(*paths):
    errors = []
    return list(read_cases(*paths, on_error=errors.append)), [str(error) for error in errors]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        *((each, code) for each in (CHINESE, ENGLISH) for code in ("utf-8", "utf-8-sig", "utf-16")),
        (CHINESE, "gbk"),
        ("被告人窃取手机", "gbk"),
        (TRADITIONAL, "gbk"),
        (TRADITIONAL, "big5"),
        (ENGLISH, "cp1252"),
        ("The defendant’s car.", "cp1252"),
        pytest.param(f"{'It was so. ' * 70}The party’s car. {'It was so. ' * 900}", "cp1252", id="one mark"),
        ("The party’s car was “sold” under § 12.", "gbk"),
        ("取 iPhone 手机 3 部，A型血。", "gbk"),
        ("Line one.\r\nThe note said charset=gbk, naïvely.\r\n", "utf-8"),
    ],
)
def test_usual_encodings(tmp_path, content, encoding):
    assert read_text(write(tmp_path / "case.txt", content, encoding)) == content
    row = json.dumps({"id": "1", "text": content}, ensure_ascii=False)
    assert read_text(write(tmp_path / "cases.jsonl", row, encoding)) == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_large_file_is_streamed_in_the_encoding_of_its_start(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 201)
    rows = "id,text\n" + "".join(f"{number},{CHINESE}\n" for number in range(20))
    assert [case.text for case in read_cases(write(tmp_path / "c.csv", rows, encoding))] == [CHINESE] * 20


def test_stray_bytes_late_in_a_file_spoil_one_row(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 70)
    row = f"{CHINESE}\n"
    cases, [error] = read(write(tmp_path / "c.csv", f"text\n{row}{row}".encode() + row.encode("gbk")))
    assert len(cases) == 2
    assert "line 4" in error


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.html"])
@pytest.mark.parametrize(
    ("rest", "stray", "fault"),
    [
        (ENGLISH.encode(), b"The party\x92s car.", "a byte that is not UTF-8"),
        ("The café was shut.".encode(), b"He paid \xa3500.", "a byte that is not UTF-8"),
        (CHINESE.encode(), CHINESE.encode("gbk"), "a byte that is not UTF-8"),
        ("The party’s car.".encode(), CHINESE.encode("gbk"), "a byte that is not UTF-8"),
        (CHINESE.encode("gbk"), CHINESE.encode("gbk")[:-1], "a byte that is not GB18030"),
        (ENGLISH.encode(), b"One\0two.", "a NUL"),
        (CHINESE.encode("gbk"), b"\0", "a NUL"),
    ],
    ids=range(7),
)
def test_a_stray_byte_is_refused_with_its_line_and_garbles_nothing(tmp_path, name, rest, stray, fault):
    cases, [error] = read(write(tmp_path / name, b"\n".join([b"text", rest, rest, stray, rest])))
    assert not cases
    assert f"line 4 has {fault}" in error


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_long_start_in_ascii_does_not_decide_the_encoding(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 100)
    cases, errors = read(write(tmp_path / "a.csv", "text\n" + "Theft.\n" * 30 + CHINESE, encoding))
    assert (cases[-1].text, errors) == (CHINESE, [])


def test_markdown_loses_its_marks_and_keeps_masked_words(tmp_path):
    source = "#甲诉乙案\n\n　　**裁判要点**\n> See [*Roe*](https://example.org/r).\n张**，李**，电话139****1111，G\\*公司"
    [case] = read_cases(write(tmp_path / "a.md", source))
    assert case.title == "甲诉乙案"
    assert case.text == "甲诉乙案\n\n　　裁判要点\nSee Roe.\n张**，李**，电话139****1111，G*公司"


def test_everything_in_a_folder_is_read_or_named(tmp_path, small_model):
    for name in ("a.TXT", "a.md", "deep/er/a.TXT", "scan.tiff", ".git/config", "~$a.docx", "Thumbs.db"):
        write(tmp_path / name, ENGLISH)
    for name in ("x.doc", "x.docx", "x.parquet", "x.pdf", "x.xls", "x.xlsx", "x.xml", "x.zip"):
        write(tmp_path / name, ENGLISH)
    write(tmp_path / "blank.txt", " \n")
    write(tmp_path / "empty.jsonl", "")
    write(tmp_path / "rich.doc", r"{\rtf1 Theft.}")
    write(tmp_path / "unmarked.txt", "Theft of a bicycle.", "utf-16-le")
    write(tmp_path / "binary.txt", bytes(range(256)) * 4)
    (tmp_path / "dangling.txt").symlink_to(tmp_path / "absent")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    CaseIndex.open(tmp_path / "cases.idx", create=True, model=small_model).close()
    cases, errors = read(tmp_path)
    sources = [str(tmp_path / name) for name in ("a.TXT", "a.md", "deep/er/a.TXT")]
    assert [(case.title, case.metadata["source"]) for case in cases] == [("a", source) for source in sources]
    assert [error.replace(f"{tmp_path}/", "").split(";")[0].split(",")[0] for error in errors] == [
        "binary.txt: not text in a known encoding",
        "blank.txt is blank",
        "cannot read dangling.txt: No such file or directory",
        "empty.jsonl is blank",
        "pipe.txt is not a regular file",
        "rich.doc: RTF",
        "scan.tiff: of an unsupported type",
        "unmarked.txt: not text in a known encoding",
        "x.doc: damaged",
        "x.docx: damaged",
        "x.parquet: damaged",
        "x.pdf: damaged",
        "x.xls: of an unsupported type",
        "x.xlsx: damaged",
        "x.xml: not valid XML",
        "x.zip: damaged",
    ]


def test_a_missing_path_or_empty_folder_is_named(tmp_path):
    assert read(tmp_path, tmp_path / "absent")[1] == [
        f"{tmp_path} holds no files to read",
        f"cannot read {tmp_path / 'absent'}: No such file or directory",
    ]


def test_a_file_has_one_id_however_it_is_reached(tmp_path, monkeypatch):
    first, second = (write(tmp_path / year / "1.txt", ENGLISH) for year in ("2020", "2021"))
    monkeypatch.chdir(first.parent)
    ways = ["1.txt", ".", first, "../2020"]
    [id] = {case.id for way in ways for case in read_cases(way)}
    [other] = read_cases(second.parent)
    assert id.startswith("1.txt@")
    assert [case.id for case in read_cases(tmp_path)] == [id, other.id]


def test_an_archive_is_read_as_a_folder_and_nothing_is_written(tmp_path):
    members = {"a/1.txt": CHINESE, "bad.pdf": "?", "b/1.txt": ENGLISH, "../up.txt": ENGLISH}
    members |= {"__MACOSX/a/1.txt": "?", "inner.zip": zipped({"t.csv": "text\nTheft."})}
    path = write(tmp_path / "in" / "all.zip", zipped(members))
    cases, [error] = read(path)
    places = ["a/1.txt", "b/1.txt", "../up.txt", "inner.zip/t.csv, line 2"]
    assert [case.metadata["source"] for case in cases] == [f"{path}/{place}" for place in places]
    assert error.startswith(f"{path}/bad.pdf: damaged")
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["判决书/张某盗窃一审刑事判决书", "盗窃案", "案例一"])
def test_member_names_in_an_undeclared_encoding(tmp_path, name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({f"{stand_in}.txt": CHINESE}).replace(stand_in.encode(), name.encode(encoding))
    [case] = read_cases(write(tmp_path / "a.zip", data))
    assert case.metadata["source"].endswith(f"a.zip/{name}.txt")


def test_archives_past_a_limit_are_refused(tmp_path):
    def declaring(size, data):
        at = data.rindex(b"PK\x01\x02") + 24
        return data[:at] + size.to_bytes(4, "little") + data[at + 4 :]

    plain = nested = zipped({"a.txt": ENGLISH})
    for _ in range(3):
        nested = zipped({"z.zip": nested})
    flags = plain.rindex(b"PK\x01\x02") + 8
    half = declaring(150 << 20, plain)
    for data, message in [
        (nested, "nested more than 3"),
        (declaring(1 << 30, plain), "expands past"),
        (declaring(1 << 30, zipped({"word/document.xml": "<a/>"})), "expands past"),
        (zipped({"a.zip": half, "b.zip": half}), "b.zip: expands past"),
        (declaring(5, plain), "damaged"),
        (plain[:flags] + b"\x01" + plain[flags + 1 :], "password"),
        (zipped({"a.txt": ENGLISH}, zipfile.ZIP_BZIP2), "unusual method"),
    ]:
        assert message in read(write(tmp_path / "a.zip", data))[1][-1]


@pytest.mark.parametrize("name", ["a.txt", "a.pdf", "a.html", "a.xml", "a.json", "a.doc"])
def test_a_huge_file_is_refused_unread(tmp_path, name):
    os.truncate(write(tmp_path / name, "words " * 200), 1 << 30)
    with pytest.raises(Error, match="too large"):
        read_text(tmp_path / name)


def test_read_text_wants_exactly_one_text(tmp_path):
    assert read_text(write(tmp_path / "query", ENGLISH)) == ENGLISH
    for path, message in [
        (write(tmp_path / "two.csv", "text\nOne.\nTwo."), "more than one"),
        (write(tmp_path / "blank.txt", ""), "is blank"),
        (write(tmp_path / "long.txt", "a" * 2_000_001), "too long"),
        (tmp_path / "absent.txt", "No such file"),
        (tmp_path, "Is a directory"),
    ]:
        with pytest.raises(Error, match=message):
            read_text(path)


def test_a_query_may_come_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, ENGLISH.encode())
    os.close(writing)
    assert read_text(f"/dev/fd/{reading}") == ENGLISH
    os.close(reading)


def test_the_name_of_an_upload_only_gives_its_format(tmp_path):
    path = write(tmp_path / "a.html", "<p>On disk.</p>")
    assert read_upload(str(path), f"<p>{CHINESE}</p>".encode("gbk")) == CHINESE
    assert read_upload("", b"Plain.") == "Plain."


def test_plain_text_imports_no_parser(tmp_path):
    script = "import sys, legalretrieve; list(legalretrieve.read_cases(sys.argv[1])); print(*sys.modules)"
    command = [sys.executable, "-c", script, write(tmp_path / "a.txt", ENGLISH)]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "chardet" in modules
    assert not {"lxml", "office_oxide", "openpyxl", "pyarrow", "pypdfium2"} & set(modules)


def test_every_real_file_is_read_or_named_as_a_scan(public_data):
    errors, notices = [], []
    cases = list(read_cases(public_data / "formats", on_error=errors.append, on_notice=notices.append))
    assert len(cases) == 369
    assert ["a scan" in str(error) for error in errors] == [True, True]
    assert [notice.rpartition(": ")[2][:20] for notice in notices] == [
        "scanned or picture p",
        "hidden text",
        "hidden text",
        "rows that a filter h",
    ]


def test_damage_to_real_files_is_an_error_at_worst(public_data):
    rng = random.Random(0)
    paths = sorted(path for path in (public_data / "formats").glob("*/*") if path.stat().st_size < 500_000)
    refused = 0
    for path in paths * 3:
        data = bytearray(path.read_bytes())
        for _ in range(20):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert read_upload(path.name, bytes(data), lambda notice: None).strip()
        except Error:
            refused += 1
    assert refused


def test_shards_partition_by_a_fixed_hash():
    cases = [Case(id, "") for id in "abcdef"]
    shares = ["".join(case.id for case in shard_of(cases, i, 2)) for i in (1, 2)]
    # The 32nd hexadecimal digit of each letter's SHA-256 is even or odd.
    assert shares == ["be", "acdf"]
    for i, n in ((0, 2), (3, 2)):
        with pytest.raises(Error, match="numbered from 1"):
            shard_of(cases, i, n)
