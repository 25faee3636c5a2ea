import csv
import io
import json
import math
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import httpx
import ir_measures
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import legalretrieve
from legalretrieve import CaseIndex, Details
from legalretrieve.cli import main
from legalretrieve.cli.group import COMMANDS
from legalretrieve_indexer import RANKERS
from legalretrieve_indexer.backends.cluster.connection import Connection

from .conftest import BASIC, FIRST, HOSTILE, LOAN_FACTS, LOANS, docx_text

SAMPLES = Path(legalretrieve.__file__).parent / "samples"
QUERIES = {query["topic"]: query["text"] for query in json.loads((SAMPLES / "queries.json").read_bytes())}
THEFT, CHEQUE = QUERIES["theft"], QUERIES["dishonoured cheque"]
PROGRAM = [sys.executable, "-m", "legalretrieve.cli"]


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def answer(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def found(*arguments, **options):
    return [hit["id"] for hit in answer("search", *arguments, **options)["hits"]]


def refusal(*arguments, status=1):
    result = run(*arguments, status=status)
    [line] = result.stderr.splitlines()
    assert line.startswith("Error: ")
    assert not result.stdout
    return line


def write_cases(name="cases.jsonl", **texts):
    Path(name).write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))
    return name


def process(*arguments, **environment):
    return subprocess.run(
        [*PROGRAM, *arguments], capture_output=True, env=os.environ | environment, check=False
    )


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEGALRETRIEVE_INDEX", raising=False)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(scope="module")
def sample_index(tmp_path_factory):
    where = tmp_path_factory.mktemp("samples")
    run("index", *SAMPLES.glob("*.jsonl"), "--index", where)
    return where


@pytest.fixture
def samples(sample_index, monkeypatch):
    monkeypatch.setenv("LEGALRETRIEVE_INDEX", str(sample_index))
    return sample_index


@pytest.fixture
def two_cases():
    run("index", write_cases(bicycle="theft of a bicycle", rent="unpaid rent"))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert f"  {name} " in run("--help").stdout
    assert "Usage:" in run(name, "--help").stdout


@pytest.mark.parametrize(
    "arguments",
    ["--help", "--version", "info", "coverage", "search --help", "report --help", "evaluate --help"],
)
def test_light_commands_do_not_import_torch(samples, arguments):
    done = process(*arguments.split(), PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split(b"|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert b"click" in imported
    assert b"torch" not in imported


def test_the_demo_opens_the_page_and_keeps_what_is_added_there(tmp_path):
    """The user's browser is a script that notes the address that it is given."""
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o700)
    own = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "BROWSER": str(browser)}
    command = [*PROGRAM, "demo", "--serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | own, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not opened.exists():
                assert process.poll() is None
                time.sleep(0.05)
            with httpx.Client(base_url=opened.read_text().strip(), timeout=60, trust_env=False) as client:
                assert client.get("/").status_code == 200
                added = {"cases": [{"id": "mine", "text": "The tenant paid no rent. The lease has ended."}]}
                assert client.post("/v1/add", json=added).status_code == 200
        finally:
            process.terminate()
        said = process.communicate()[1]
    first, last = re.findall("are kept in (.*)", said)
    with CaseIndex.open(last) as index:
        assert (first, len(index), "mine" in index) == (last, 41, True)


def test_the_demo_explains_in_both_languages_and_leaves_nothing():
    text = run("demo").stdout
    for part in "zh-theft", "裁判结果：", "不构成法律意见", "en-premises", "Ruling:", "not legal advice":
        assert part in text
    assert not list(Path().iterdir())


def test_index_counts_what_it_did():
    run("index", write_cases(a="The rent was unpaid.", b="A bicycle was stolen."))
    result = run("index", write_cases(a="The rent was unpaid.", b="A car was stolen.", c="被告人窃取手机。"))
    assert result.stdout == "1 added, 1 replaced, 1 unchanged, 0 skipped. cases.idx holds 3 cases.\n"
    assert not result.stderr
    assert answer("info")["languages"] == {"en": 2, "zh": 1}
    assert "3 (2 English, 1 Chinese)" in run("info").stdout


def test_bad_input_is_named_and_the_rest_is_indexed():
    path = Path(write_cases(empty="", space=" ", good="A fraud on the bank."))
    path.write_text(path.read_text() + "{secret words\n")
    result = run("index", "missing.txt", path, status=1)
    lines = result.stderr.splitlines()
    assert len(lines) == 4
    assert all(
        any(place in line for line in lines) for place in ("missing.txt", "line 1", "line 2", "line 4")
    )
    assert "secret" not in result.stderr
    assert result.stdout.startswith("1 added, 0 replaced, 0 unchanged, 4 skipped.")
    assert found("fraud") == ["good"]


def test_index_maps_columns_and_a_rerun_handles_only_what_changed():
    rows = ["A1,03/04/2021,The rent was unpaid.,Allowed.", "A1,,A car was stolen.,Guilty."]
    options = "--field", "number=ref", "--field", "text=story+end"
    Path("a.csv").write_text("\n".join(["ref,date,story,end", *rows]))
    first = run("index", "a.csv", *options)
    assert first.stdout.startswith("2 added")
    assert first.stderr.startswith("Note: a.csv, line 2: the date '03/04/2021'")
    Path("a.csv").write_text("\n".join(["ref,date,story,end", "A0,,A fraud on the bank.,Guilty.", *rows]))
    assert run("index", "a.csv", *options).stdout.startswith("1 added, 0 replaced, 2 unchanged, 0 skipped")
    assert "FIELD=COLUMN" in run("index", "a.csv", "--field", "story=text", status=2).stderr


def test_an_id_is_taken_over_only_when_asked(two_cases):
    other = write_cases("other.jsonl", rent="a leaking roof")
    [line] = run("index", other).stderr.splitlines()
    assert all(part in line for part in ("'rent'", "'rent~", "other.jsonl"))
    assert run("remove", other).stdout == "1 case removed.\n"
    assert run("index", other, "--replace").stdout.startswith("0 added, 1 replaced")
    assert found("roof", "--ranker", "bm25") == ["rent"]


def test_what_is_gone_is_named_and_pruned_only_when_asked(two_cases):
    write_cases(rent="unpaid rent", roof="a leaking roof")
    path = Path("cases.jsonl").resolve()
    result = run("index", ".", "--dry-run", "--prune")
    counts = "1 added, 0 replaced, 1 unchanged, 0 skipped"
    assert result.stdout == f"Add 'roof' from {path}\n{counts}, 1 removed. Nothing was changed.\n"
    assert result.stderr == f"Gone: {path}: 'bicycle'\n"
    assert run("index", ".").stdout.startswith(f"{counts}, 1 gone but kept (--prune removes them)")
    assert run("index", ".", "--prune").stdout.endswith("1 removed. cases.idx holds 2 cases.\n")
    assert "cannot prune" in refusal("index", ".", "--prune", "--shard", "1/2")


def test_a_dry_run_creates_no_index():
    assert "1 added" in run("index", write_cases(rent="unpaid rent"), "--dry-run").stdout
    assert not Path("cases.idx").exists()


def test_remove_takes_ids_files_and_folders():
    for name in ("a/one.txt", "a/deep/two.txt", "ab/three.txt", "ab/four.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"The tenant of {name} paid no rent.")
    write_cases(rent="unpaid rent", bicycle="theft of a bicycle")
    run("index", ".")
    Path("ab/three.txt").unlink()
    assert run("remove", "a/", "ab/three.txt", "rent").stdout == "4 cases removed.\n"
    assert run("remove", "a", "", "x" * 600, status=1).stdout == "0 cases removed.\n"
    assert answer("info")["cases"] == 2
    assert Path("a/one.txt").exists()


def test_shards_add_each_case_once():
    path = write_cases(**{f"c{number}": f"The rent for month {number} was unpaid." for number in range(20)})
    added = [int(run("index", path, "--shard", f"{i}/3").stdout.split()[0]) for i in (1, 2, 3)]
    assert all(added)
    assert sum(added) == answer("info")["cases"] == 20


@pytest.mark.parametrize("ranker", RANKERS)
def test_asking_for_more_than_there_are_gives_distinct_finite_hits(two_cases, ranker):
    hits = answer("search", "bicycle", "-k", 10, "--ranker", ranker)["hits"]
    assert [hit["id"] for hit in hits] in (["bicycle"], ["bicycle", "rent"])
    assert hits[0]["score"] > 0
    assert all(0 <= hit["score"] < math.inf for hit in hits)


def test_an_unknown_word_gets_a_reason(two_cases):
    result = run("search", "zeppelin", "--ranker", "bm25")
    assert result.stderr.startswith("Nothing similar")
    assert not result.stdout


def test_nothing_similar_is_the_first_notice(samples):
    result = run("search", "Whisk the eggs with sugar and bake the sponge until golden.")
    assert result.stderr.startswith("Nothing similar")
    assert "Nothing similar" not in result.stdout


def test_words_of_mixed_text_are_found():
    run("index", write_cases(phone="被告人窃取iPhone一部"))
    assert found("窃取iphone") == ["phone"]


def test_a_very_long_query_is_answered_with_a_notice(two_cases):
    words = (f"x{''.join(chr(97 + int(digit)) for digit in str(number))}x" for number in range(5000))
    results = answer("search", "-", input=f"The bicycle of the {' '.join(words)}")
    assert any("query is long" in notice for notice in results["notices"])


def test_removed_cases_are_gone_and_unknown_ids_are_named(two_cases):
    result = run("remove", "bicycle", "nope", status=1)
    assert (result.stdout, result.stderr) == ("1 case removed.\n", "Error: not in the index: 'nope'\n")
    assert all("bicycle" not in found("theft of a bicycle", "--ranker", ranker) for ranker in RANKERS)


def test_reindex_keeps_the_answers(two_cases):
    before = answer("search", "unpaid rent")
    assert run("reindex").stdout.startswith("2 cases reindexed")
    assert answer("search", "unpaid rent") == before


def test_a_query_comes_as_text_file_or_standard_input(samples):
    Path("query.txt").write_bytes(THEFT.encode("gbk"))
    assert (
        answer("search", THEFT)
        == answer("search", "--file", "query.txt")
        == answer("search", "-", input=THEFT)
    )


def test_json_is_the_whole_answer_with_exact_quotations(samples):
    results = answer("search", CHEQUE, "-k", 3)
    with CaseIndex.open(samples) as index:
        expected = index.search(CHEQUE, k=3)
    assert results["notices"] == expected.notices
    assert results["hits"][0]["id"].startswith("en-cheque")
    for hit, own in zip(results["hits"], expected.hits, strict=True):
        explanation = hit.pop("explanation")
        case = own.case
        assert [hit[key] for key in ("id", "score", "title", "metadata", "duplicates")] == [
            own.id,
            own.score,
            case.title,
            case.metadata,
            [],
        ]
        assert Details.from_dict(hit["details"]) == own.details
        assert [one["voice"] for one in explanation["b"]] == [one.voice for one in own.explanation.b]
        assert (explanation["only_a"], explanation["only_b"]) == (
            own.explanation.only_a,
            own.explanation.only_b,
        )
        assert len(explanation["alignments"]) == len(own.explanation.alignments)
        assert [case.text[one["start"] : one["end"]] for one in explanation["b"]] == [
            s.text for s in own.explanation.b
        ]


@pytest.mark.parametrize("flags", [[], ["--all"]])
@pytest.mark.parametrize(
    ("query", "caveat", "notice"),
    [(THEFT, "不构成法律意见", "未参与检索"), (CHEQUE, "not legal advice", "left out")],
    ids=["zh", "en"],
)
def test_ten_hits_fit_80_columns_in_the_querys_language(samples, query, caveat, notice, flags):
    result = run("search", query, *flags)
    assert max(map(cell_len, result.stdout.splitlines())) <= 80
    assert "\n10. " in result.stdout
    assert result.stdout.count(caveat) == 1
    assert notice in result.stderr


def test_notices_follow_the_query_except_in_json(samples):
    nothing = THEFT, "--to", 1900
    assert run("search", *nothing).stderr.startswith("未找到相似案例")
    assert run("report", *nothing).stderr.startswith("未找到相似案例")
    assert answer("search", *nothing)["notices"][0].startswith("Nothing similar")


def test_every_sample_has_a_court_a_date_and_a_holding(samples):
    with CaseIndex.open(samples) as index:
        for case in index.cases():
            details = index.details(case.id)
            assert details.court and details.date and details.holding, case.id


def test_case_text_cannot_steer_the_terminal():
    odd = "[red]The rent\x1b[2J was \u202eunpaid\x9b by the tenant."
    Path("odd.jsonl").write_text(json.dumps({"id": "odd\u202e", "title": odd, "text": odd}))
    run("index", "odd.jsonl")
    for flags in [], ["--json"]:
        result = run("search", odd, *flags, color=True, env={"NO_COLOR": "1"})
        assert "[red]The rent" in result.output
        assert not set(result.output) & set("\x1b\u202e\x9b")
    assert json.loads(result.stdout)["hits"][0]["title"] == odd


@pytest.mark.parametrize("encoding", ["", "ascii", "latin-1"])
def test_any_locale_and_undecodable_bytes_work(samples, encoding):
    query = THEFT.encode().replace("现金".encode(), b"\xff")
    text, data = (
        process("search", query, *flag, LC_ALL="C", PYTHONIOENCODING=encoding) for flag in ([], ["--json"])
    )
    assert (text.returncode, data.returncode) == (0, 0)
    assert b"zh-theft" in text.stdout
    quoted = "".join(one["text"] for one in json.loads(data.stdout)["hits"][0]["explanation"]["a"])
    assert quoted == THEFT.replace("现金", "\udcff")


def test_chinese_is_indexed_without_a_temporary_folder():
    done = process("index", write_cases(a="被告人窃取手机。"), TMPDIR=str(Path("missing").resolve()))
    assert (done.stdout, done.stderr) == (
        b"1 added, 0 replaced, 0 unchanged, 0 skipped. cases.idx holds 1 case.\n",
        b"",
    )


def test_compare_takes_files_and_texts_alike():
    Path("a").write_text(CHEQUE)
    comparison = answer("compare", CHEQUE, CHEQUE)
    assert comparison == answer("compare", "a", "-", input=CHEQUE)
    assert comparison["score"] == pytest.approx(
        1 / (1 + math.exp(-sum(comparison["parts"].values()))), abs=1e-5
    )
    assert "* A: [" in run("compare", "a", "a").stdout
    assert run("compare", "判决书甲", THEFT).stderr == "A names no file, so it is compared as text.\n"


@pytest.mark.parametrize("name", ["judgment", "my judgment.txt", "判决.docx", "cases/a.text", "./判决"])
def test_compare_takes_no_mistyped_file_name_for_a_text(name):
    assert "No such file" in refusal("compare", name, CHEQUE)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["search", " "], 1, "the query is blank"),
        (["search", "-"], 1, "standard input is blank"),
        (["search", "rent", "--index", "missing.idx"], 1, "missing.idx"),
        (["search", "--file", "missing.txt"], 1, "missing.txt"),
        (["search", "facts.txt"], 2, "use --file"),
        (["search"], 2, "give one query"),
        (["search", "rent", "--file", "facts.txt"], 2, "give one query"),
        (["search", "rent", "-k", "0"], 2, "-k"),
        (["search", "rent", "--field", "text", "--ranker", "bm25"], 2, "--ranker"),
        (["search", "rent", "--field", "text", "--query-dsl", SAMPLES / "README.md"], 2, "is not JSON"),
        (["search", "rent", "--field", "text", "--query-dsl", "missing.json"], 1, "missing.json"),
        (["search", "rent", "--like", "a"], 2, "give one query"),
        (["search", "--like", "absent"], 1, "no case 'absent'"),
        (["search", "rent", "--level", "lofty"], 1, "choose from supreme"),
        (["search", "rent", "--from", "soon"], 1, "not a clear date"),
        (["search", "rent", "--metadata", "topic"], 2, "KEY=VALUE"),
        (["search", "rent", "--court", "Our Court"], 1, "cannot place the court"),
        (["search", "rent", "--csv", "--json"], 2, "choose one"),
        (["search", "rent", "--queries", "queries.jsonl"], 2, "takes the place"),
        (["report", "rent", "-o", "report.pdf"], 2, ".docx"),
        (["report", "rent", "--case", "absent"], 1, "there is no case 'absent'"),
        (["report", "rent", "-o", "missing/report.docx"], 1, "No such file"),
        (["citing", "absent"], 1, "no case 'absent'"),
        (["compare", THEFT, CHEQUE], 1, "across languages"),
        (["index", "cases.jsonl", "--shard", "0/2"], 2, "I from 1 to N"),
        (["evaluate", "lecard", "."], 1, "query.json"),
        (["evaluate", "trec", "."], 2, "--qrels"),
        (["serach"], 2, "No such command"),
        (["--nope"], 2, "--nope"),
    ],
)
def test_bad_input_gets_one_line(samples, arguments, status, cause):
    assert cause in refusal(*arguments, status=status)
    assert not list(Path().iterdir())


def test_a_users_own_cluster_index_is_reranked():
    url = os.environ.get("LEGALRETRIEVE_TEST_CLUSTER") or pytest.skip("LEGALRETRIEVE_TEST_CLUSTER is not set")
    name = f"legalretrieve-test-{secrets.token_hex(4)}"
    own = CHEQUE, "--index", f"{url.rstrip('/')}/{name}", "--field", "body"
    Path("query.json").write_text('{"ids": {"values": ["rent"]}}')
    Path("all.json").write_text('{"match_all": {}}')
    with closing(Connection(url, with_index=False)) as cluster:
        try:
            for id, text in {"cheque": CHEQUE, "rent": QUERIES["tenancy"]}.items():
                cluster.request("PUT", name, "_doc", id, body={"body": text, "n": len(id)}, refresh="true")
            assert found(*own)[0] == "cheque"
            assert "the filter date cannot be applied" in refusal("search", *own, "--from", 2020)
            assert found(*own, "--map", "award=n", "--award", "..5", "--query-dsl", "all.json") == ["rent"]
            assert run("report", *own, "-o", "own.html").stdout.startswith("Wrote own.html")
            assert found(*own, "--query-dsl", "query.json") == ["rent"]
        finally:
            cluster.request("DELETE", name)


def test_credentials_are_never_printed():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://ann:hunter2@127.0.0.1:{deaf.getsockname()[1]}/cases"
        assert "hunter2" not in refusal("info", "--index", url)
    assert "hunter2" not in refusal("info", url, status=2)
    assert "hunter2" not in run("info", "--help", env={"LEGALRETRIEVE_INDEX": url}).output


def test_a_closed_pipe_ends_quietly(samples):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "info"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_gets_one_line():
    os.mkfifo("query")
    with subprocess.Popen(
        [*PROGRAM, "search", "--file", "query"],
        stderr=subprocess.PIPE,
        # A test run in the background would otherwise pass on that it ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as waiting:
        with Path("query").open("w"):
            waiting.send_signal(signal.SIGINT)
        assert (waiting.stderr.read(), waiting.wait()) == (b"Error: interrupted\n", 130)


class TestLawyersOptions:
    @pytest.fixture(autouse=True)
    def indexed(self, loans, monkeypatch):
        monkeypatch.setenv("LEGALRETRIEVE_INDEX", str(loans))

    @pytest.mark.parametrize(
        ("options", "expected"),
        [
            (["--decided-by", "南京中院"], {"appeal"}),
            (["--level", "中级", "--level", "high"], {"appeal", "citing"}),
            (["--procedure", "appeal", "--case-type", "civil", "--document-type", "judgment"], {"appeal"}),
            (["--jurisdiction", "江苏", "--from", "2021", "--to", "2021-06"], {"first"}),
            (["--publication", "gazette"], {"citing"}),
            (["--cause", "民间借贷", "--level", "intermediate"], {"appeal"}),
            (["--statute", "合同法"], {"citing"}),
            (["--require", "五万元", "--exclude", "参照"], {"first"}),
            (["--metadata", "shelf=7", "--metadata", "shelf=8"], {"first", "appeal"}),
        ],
    )
    def test_each_filter_reaches_the_index(self, options, expected):
        assert set(found(LOAN_FACTS, *options)) == expected

    def test_grouping_puts_a_case_that_was_set_aside_last_and_says_why(self):
        text = run("search", FIRST.text, "--court", BASIC).stdout
        assert (
            text.index("== 上一级人民法院及本院裁判")
            < text.index("== 已不再参照或已被撤销")
            < text.index("\n1. ")
        )
        for part in (
            "! 已被",
            "后续审级：",
            "裁判结果：[本案法院]",
            "系列案件：",
            "来源文件：first.docx",
            "没有标记不代表",
        ):
            assert part in text
        assert "== " not in run("search", FIRST.text).stdout

    def test_like_citing_and_coverage(self):
        assert {"first", "appeal"} & set(found("--like", "first")) == {"appeal"}
        assert run("citing", "first").stdout.startswith("citing\t")
        assert [case["id"] for case in answer("citing", "first")["cases"]] == ["citing"]
        assert run("citing", "appeal").stderr == "库内未发现引用该案的案例。\n"
        assert "intermediate court (1)" in run("coverage").stdout
        assert answer("coverage")["counts"]["level"]["intermediate"] == 1

    def test_a_run_is_read_by_trec_tools_and_folds_nothing_away(self):
        queries = write_cases(
            **{"q 1": LOAN_FACTS, "bad": "Договор аренды", "q2": "The tenant paid no rent."}
        )
        result = run("search", "--queries", queries, status=1)
        rows = list(ir_measures.read_trec_run(result.stdout))
        assert {row.doc_id for row in rows if row.query_id == "q%201"} == {
            case.id for case in LOANS if case is not HOSTILE
        }
        assert [row.doc_id for row in rows if row.query_id == "q2"] == [HOSTILE.id.replace(" ", "%20")]
        assert "Skipped: bad: " in result.stderr

    def test_csv_has_a_row_for_each_hit(self):
        rows = csv.DictReader(
            io.StringIO(run("search", LOAN_FACTS, "--csv").stdout_bytes.decode("utf-8-sig"))
        )
        assert [row["编号"] for row in rows] == found(LOAN_FACTS)

    def test_a_report_never_replaces_a_file_unasked(self):
        options = "report", LOAN_FACTS, "--case", "first", "--searcher", "Ann", "--issue", "Was it repaid?"
        assert run(*options).stdout == "Wrote report.docx, with 1 case.\n"
        Path("report.docx").write_text("my conclusions")
        assert "--force" in refusal(*options, status=2)
        assert Path("report.docx").read_text() == "my conclusions"
        run(*options, "--force", "--language", "en")
        text = docx_text(Path("report.docx").read_bytes())
        assert all(part in text for part in ("Report on similar cases", "Ann", "Was it repaid?"))


@pytest.fixture
def trec():
    Path("qrels").write_text("q 0 rent 1\n")
    write_cases("queries.jsonl", q="unpaid rent")
    corpus = write_cases(bicycle="theft of a bicycle", rent="unpaid rent", blank="")
    return "evaluate", "trec", corpus, "--queries", "queries.jsonl", "--qrels", "qrels"


def test_evaluate_names_its_protocol_and_leaves_the_users_index_alone(samples, trec):
    result = run(*trec)
    text = result.stdout
    assert result.stderr.startswith("Skipped: cases.jsonl, line 3")
    assert "Protocol corpus: search all cases. 1 query, measured on the top 100." in text
    assert max(map(len, text.splitlines())) <= 80
    [table] = answer(*trec, "--ranker", "bm25", "--index", "kept.idx")["tables"]
    assert list(table["rankers"]) == ["BM25 baseline", "bm25"]
    assert table["rankers"]["bm25"]["AP"] == {"mean": 1, "lead": [0, 0]}
    assert (answer("info")["cases"], answer("info", "--index", "kept.idx")["cases"]) == (40, 2)


def test_a_missing_extra_is_named(trec):
    Path("hidden").mkdir()
    Path("hidden/sitecustomize.py").write_text("import sys; sys.modules['bm25s'] = None")
    done = process(*trec, PYTHONPATH="hidden")
    assert done.stderr == b"Error: evaluate needs bm25s: run pip install 'legalretrieve[evaluate]'\n"


def test_search_pages_and_can_be_brief(loans):
    asked = LOAN_FACTS, "--index", loans
    assert found(*asked, "-k", 2) + found(*asked, "-k", 2, "--offset", 2) == found(*asked)
    shown = run("search", *asked, "-k", 1, "--offset", 1).stdout
    assert "\n2. " in shown
    assert "--offset 2" in shown
    assert not any(hit["ruling"] for hit in answer("search", *asked, "--brief")["hits"])
    assert "--brief needs --json" in refusal("search", *asked, "--brief", status=2)
