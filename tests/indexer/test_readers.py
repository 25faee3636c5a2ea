import json
import os

import pytest

from legalretrieve_indexer import CaseIndex, read_cases, read_text, shard_of
from legalretrieve_indexer.readers import json_lines
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

CHINESE = "被告人窃取手机一部，价值三千元。"
TRADITIONAL = "被告人竊取手機一部，價值三千元。"
ENGLISH = "The café’s owner paid £500 under § 12."


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def lines(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows)


def read(*paths):
    errors = []
    return list(read_cases(*paths, on_error=errors.append)), [str(error) for error in errors]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, code) for text in (CHINESE, ENGLISH) for code in ("utf-8", "utf-8-sig", "utf-16")),
        (CHINESE, "gbk"),
        ("被告人窃取手机", "gbk"),
        (TRADITIONAL, "gbk"),
        (TRADITIONAL, "big5"),
        (ENGLISH, "cp1252"),
        ("The defendant’s car.", "cp1252"),
        ("Line one.\r\nThe note said charset=gbk, naïvely.\r\n", "utf-8"),
    ],
)
def test_usual_encodings(tmp_path, text, encoding):
    assert read_text(write(tmp_path / "case.txt", text, encoding)) == text
    row = lines({"id": "1", "text": text})
    assert list(read_cases(write(tmp_path / "cases.jsonl", row, encoding))) == [Case("1", text)]


def test_json_lines_fields(tmp_path):
    rows = lines(
        {
            "id": " A/1 ",
            "text": "One\u2028line.",
            "title": "First",
            "metadata": {"court": "High"},
            "Year": 2020,
        },
        "",
        "  \r",
        {"ID": 7, "Text": "Two.", "TITLE": None, "metadata": "plain"},
        '\ufeff{"id": 8.0, "text": "Three.", "date": NaN}\r',
        {"id": 0, "text": "Four."},
    )
    assert list(read_cases(write(tmp_path / "cases.JSONL", rows))) == [
        Case(" A/1 ", "One\u2028line.", "First", {"court": "High", "Year": 2020}),
        Case("7", "Two.", "", {"metadata": "plain"}),
        Case("8", "Three.", "", {"date": None}),
        Case("0", "Four."),
    ]


def test_a_missing_id_comes_from_the_contents(tmp_path):
    rows = [{"text": "One."}, {"text": "One.", "title": "Other", "id": None}, {"text": "Two.", "id": ""}]
    forwards = list(read_cases(write(tmp_path / "a.jsonl", lines(*rows))))
    assert list(read_cases(write(tmp_path / "b.jsonl", lines(*rows[::-1])))) == forwards[::-1]
    assert len({case.id for case in forwards}) == 3


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"id": "b", "text": "secret', "not valid JSON at column 21"),
        ('["secret"]', "expected an object"),
        ("[" * 100_000, "nested too deeply"),
        ({"id": "b", "body": "secret"}, "no 'text' key"),
        ({"id": "b", "text": ["secret"]}, "'text' must be a string"),
        ({"id": "b", "text": " "}, "'text' is blank"),
        ({"id": True, "text": "secret"}, "'id' must be a string or a number"),
        ({"id": "b", "ID": "c", "text": "secret"}, "two keys spell 'id'"),
        ({"text": "secret", "year": 1, "metadata": {"year": 2}}, "'year' has one value inside"),
        ('{"id": "b", "text": "secret \\ud800"}', "not valid Unicode"),
        ({"id": "a", "text": "secret"}, "the id 'a' is taken by"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path, row, message):
    path = write(
        tmp_path / "c.jsonl", lines({"id": "a", "text": "One."}, "", row, {"id": "z", "text": "Two."})
    )
    cases, [error] = read(path)
    assert [case.id for case in cases] == ["a", "z"]
    assert error.startswith(f"{path}, line 3: ")
    assert message in error
    assert "secret" not in error
    with pytest.raises(Error, match="line 3"):
        list(read_cases(path))


def test_a_large_file_is_streamed_as_utf8(tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_DECODED_BYTES", 10)
    row = lines({"id": "a", "text": CHINESE}, "")
    (path := tmp_path / "c.jsonl").write_bytes(row.encode("utf-8-sig") + row.encode("gbk"))
    cases, [error] = read(path)
    assert cases == [Case("a", CHINESE)]
    assert "line 2" in error


def test_everything_in_a_folder_is_read_or_named(tmp_path, small_model):
    for name in ("a.TXT", "a.md", "deep/er/a.TXT", "scan.tiff", ".git/config", ".DS_Store"):
        write(tmp_path / name, ENGLISH)
    write(tmp_path / "blank.txt", " \n")
    write(tmp_path / "empty.jsonl", "")
    write(tmp_path / "unmarked.txt", "Theft of a bicycle.", "utf-16-le")
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "dangling.txt").symlink_to(tmp_path / "absent")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    CaseIndex.open(tmp_path / "cases.idx", create=True, model=small_model).close()
    cases, errors = read(tmp_path)
    sources = [str(tmp_path / name) for name in ("a.TXT", "a.md", "deep/er/a.TXT")]
    assert [(case.title, case.metadata["source"]) for case in cases] == [("a", source) for source in sources]
    assert [error.replace(f"{tmp_path}/", "").split(";")[0] for error in errors] == [
        "binary.txt is not text in a known encoding",
        "blank.txt is blank",
        "cannot read dangling.txt: No such file or directory",
        "empty.jsonl is blank",
        "pipe.txt is not a regular file",
        "scan.tiff is of an unsupported type",
        "unmarked.txt is not text in a known encoding",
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


def test_read_text_wants_exactly_one_text(tmp_path):
    assert read_text(write(tmp_path / "query", ENGLISH)) == ENGLISH
    assert read_text(write(tmp_path / "one.jsonl", lines({"text": ENGLISH}))) == ENGLISH
    for path, message in [
        (write(tmp_path / "two.jsonl", lines({"text": "One."}, {"text": "Two."})), "more than one"),
        (write(tmp_path / "blank.txt", ""), "is blank"),
        (write(tmp_path / "long.txt", "a" * 8_000_001), "too long"),
        (tmp_path / "absent.txt", "No such file"),
        (tmp_path, "Is a directory"),
    ]:
        with pytest.raises(Error, match=message):
            read_text(path)


def test_shards_partition_by_a_fixed_hash():
    cases = [Case(id, "") for id in "abcdef"]
    shares = ["".join(case.id for case in shard_of(cases, i, 2)) for i in (1, 2)]
    # The 32nd hexadecimal digit of each letter's SHA-256 is even or odd.
    assert shares == ["be", "acdf"]
    for i, n in ((0, 2), (3, 2)):
        with pytest.raises(Error, match="numbered from 1"):
            shard_of(cases, i, n)
