"""The tools for an assistant, called with the MCP SDK's own client."""

import json
import os
import re
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from legalretrieve import Case, CaseIndex
from legalretrieve.assistant import answers, budget
from legalretrieve.assistant.server import Server

from .conftest import FIRST, HOSTILE, LOAN_FACTS, LOANS

LIMIT = 8000
NUMBER = FIRST.metadata["number"]
LONG = Case(
    "long",
    "本院认为，"
    + "".join(f"第{n}笔借款已经交付，被告应当归还。" for n in range(400))
    + "利" * 6000
    + "。判决如下：驳回起诉。",
)
CITING = [Case(f"c{n}", f"本院认为，参照{NUMBER}判决，第{n}笔借款应当归还。") for n in range(8)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with CaseIndex.open(tmp_path_factory.mktemp("assistant") / "index", create=True) as opened:
        opened.add([*LOANS, LONG, *CITING])
        yield opened


@pytest.fixture
def call(index):
    async def ask(tool, arguments):
        async with Client(Server(index)) as client:
            return await client.call_tool(tool, arguments)

    def answer(tool, fails=False, **arguments):
        result = anyio.run(ask, tool, arguments)
        [content] = result.content
        assert result.is_error == fails, content.text
        assert budget.tokens(content.text) < LIMIT
        return content.text

    return answer


@pytest.fixture
def small_answers(monkeypatch):
    monkeypatch.setattr(budget, "MAX_TOKENS", 900)


def every_part(call, tool, **arguments):
    """Do as each answer says, until one says no more."""
    parts = [call(tool, **arguments)]
    while more := re.search(rf"^MORE: call {tool} again.* (\w+)=(\d+)\.$", parts[-1], re.MULTILINE):
        parts.append(call(tool, **arguments | {more[1]: int(more[2])}))
    return parts


def ids(label, *parts):
    return [json.loads(id) for part in parts for id in re.findall(rf"(?m)^{label} \d+: id=(.*)", part)]


def test_the_command_serves_read_only_tools_over_standard_input_and_output(loans):
    arguments = ["-m", "legalretrieve.cli", "mcp", "--index", str(loans)]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)
        ) as client:
            return (await client.list_tools()).tools, await client.call_tool("describe_collection", {})

    tools, described = anyio.run(session)
    assert {"search", "read_case", "outcomes", "citing_cases", "check_citation", "check_quotation"} <= {
        tool.name for tool in tools
    }
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert described.content[0].text.startswith(f"Cases: {len(LOANS)}")


def test_pages_that_are_cut_to_fit_lose_no_hit(call, index, small_answers):
    parts = every_part(call, "search", query=LOAN_FACTS, k=5)
    assert len(ids("Hit", parts[0])) < 5
    assert ids("Hit", *parts) == [hit.id for hit in index.search(LOAN_FACTS, k=99, explain=False).hits]
    assert all("NOTICE: 1 English case left out" in part and "not mean good law" in part for part in parts)


def test_filters_apply_and_nothing_similar_comes_first(call):
    assert ids("Hit", call("search", filters={"level": "intermediate"})) == ["appeal"]
    assert call("search", query="明天的天气适合去海边钓鱼吗").startswith("NOTICE: Nothing similar was found")


def test_a_warning_comes_with_every_mention_of_a_case(call):
    for answer in (
        call("search", query=NUMBER),
        call("read_case", id="first", start=20),
        call("citing_cases", id="first"),
        call("check_citation", citation=NUMBER),
        call("check_quotation", id="first", quotation="被告应当归还借款"),
        call("check_quotation", id="first", quotation="被告无须归还借款"),
    ):
        assert "\nWARNING: Set aside by" in answer


def test_the_parts_of_a_case_are_its_whole_text(call):
    parts = every_part(call, "read_case", id="long")
    assert len(parts) > 2
    assert "".join(re.findall(r"(?m)^\[.*?, start=\d+\] > (.*)", "\n".join(parts))) == LONG.text


def test_citing_cases_and_outcomes_go_on_where_they_stopped(call, index, small_answers):
    parts = every_part(call, "citing_cases", id="first")
    assert len(parts) > 1
    assert ids("Citing case", *parts) == [one.id for one in index.citing("first")]
    counted = "\n".join(every_part(call, "outcomes", query=LOAN_FACTS, offset=1))
    assert ids("Case", counted) == [hit.id for hit in index.outcomes(LOAN_FACTS).cases[1:]]
    assert "NOTICE: No summary is given" in counted
    assert "predict nothing" in counted


def test_the_checks_claim_no_more_than_they_know(call):
    absent = call("check_citation", citation="（2021）苏0102民初4321号")
    assert absent.startswith("Result: NOT IN THIS COLLECTION")
    assert "exist" not in absent
    assert call("check_citation", citation=f"宋登林诉覃翯案，{NUMBER}").startswith("Result: DIFFERS")
    claim = call("check_quotation", id="first", quotation="被告借款后拒不归还")
    assert "[a party's claim, not a finding, start=" in claim
    assert "do not give them as its holding" in claim
    wrong = call("check_quotation", id="first", quotation="被告向原告借款六万元，到期未归还")
    assert wrong.startswith("Result: NOT FOUND")
    assert "被告向原告借款五万元" in wrong
    assert "“六” where the case has “五”" in wrong


def test_long_input_and_long_sentences_stay_within_the_limit(call):
    names = [f"{n}{'鹭' * 400}" for n in range(20)]
    answer = call("search", query=LOAN_FACTS, filters={"court": names, "cause": names})
    assert answer.count("NOTICE: No case has the") == 40
    assert call("check_quotation", id="long", quotation=LONG.text[:3996]).startswith("Result: FOUND")
    assert call("check_quotation", id="long", quotation="利" * 3000).startswith("Result: FOUND")
    call("search", like="long")


def test_a_cases_text_cannot_pose_as_an_answer(call):
    assert ids("Hit", call("search", query="unpaid rent")) == [HOSTILE.id]
    answer = call("read_case", id=HOSTILE.id)
    assert not re.search("[\x00\x0b\u202e]", answer)
    assert not re.search("(?m)^We hold", answer)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search", {}, "give one query"),
        ("search", {"query": "Quillfeather", "date_from": "2021"}, "unknown argument"),
        ("search", {"query": "Quillfeather", "filters": {"levle": "Quillfeather"}}, "filters.levle"),
        ("search", {"query": "Quillfeather", "k": 21}, "less than or equal to 20"),
        ("read_case", {"id": "absent"}, "no case 'absent'"),
        ("read_case", {"id": "first", "start": 9999}, "past the end"),
        ("check_quotation", {"id": "first", "quotation": "……"}, "no words"),
    ],
)
def test_a_mistake_gets_one_line(call, tool, arguments, cause):
    [line] = call(tool, fails=True, **arguments).splitlines()
    assert cause in line
    assert "Quillfeather" not in line


def test_a_crash_is_logged_without_its_message(call, monkeypatch, caplog):
    secret = "Quillfeather"
    monkeypatch.setattr(answers, "collection", lambda _: int(secret))
    assert secret not in call("describe_collection", fails=True) + caplog.text
    assert "ValueError in describe_collection" in caplog.text
