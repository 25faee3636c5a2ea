"""A small invented collection with an appeal, a citation, a series, and text that looks like markup."""

import io

import docx
import lxml.html
import pytest

from legalretrieve import Case, CaseIndex

from .. import drivers

BASIC, MIDDLE, HIGH = "江苏省南京市玄武区人民法院", "江苏省南京市中级人民法院", "江苏省高级人民法院"
LOAN_FACTS = "𠮷某向朋友借款三万元，到期未归还。双方对利息有争议。"
_FEES = (
    "经审理查明，被告系栖鹭小区业主，与原告签订物业服务合同，约定按季交纳物业费。原告提供了保洁、绿化和安保服务，"
    "被告以电梯故障为由拒绝交费，经书面催告仍未归还欠款。\n本院认为，合同合法有效，被告应当交费。判决如下：\n"
    "被告支付物业费二千元。"
)


def _judgment(id, court, number, body, **metadata):
    given = {"court": court, "number": number, "source": f"{id}.docx"} | metadata
    return Case(id, f"{court}\n民事判决书\n{number}\n{body}", f"{id}案（虚构）", given)


FIRST = _judgment(
    "first",
    BASIC,
    "（2021）苏0102民初1234号",
    "原告𠮷甲诉称，被告借款后拒不归还。\n经审理查明，被告向原告借款五万元，到期未归还。\n"
    "本院认为，被告应当归还借款。判决如下：\n被告归还借款五万元。",
    date="2021-05-01",
    shelf=7,
)
_BELOW = f"{BASIC}{FIRST.metadata['number']}民事判决"
HOSTILE = Case(
    'a "b" <i>\'',
    "The tenant <script>document.title = 'taken'</script> paid no \x00rent\x0b for \u202efour months. "
    "=SUM(1) is {{ 7 * 7 }} &amp; <img src=x> due.\nWe hold that the rent is owed. The judgment is affirmed.",
    "=1+1 <b>Ash</b> v. Birch",
    {"court": "@Court <u>", "source": "\t+rent.txt"},
)
LOANS = [
    FIRST,
    _judgment(
        "appeal",
        MIDDLE,
        "（2021）苏01民终77号",
        f"上诉人甲因与被上诉人乙民间借贷纠纷一案，不服{_BELOW}，向本院提起上诉。本案现已审理终结。\n"
        f"本院查明，借款已经归还。\n本院认为，上诉请求成立。判决如下：\n一、撤销{_BELOW}；\n二、驳回乙的诉讼请求。",
        date="2021-11-01",
        shelf=8,
    ),
    _judgment(
        "citing",
        HIGH,
        "（2022）苏民初9号",
        "经审理查明，公司借款五万元，逾期未还。\n本院认为，参照(2021)苏0102民初1234号判决的意见，公司应当还款。"
        "依照《中华人民共和国合同法》第二百零六条之规定，判决如下：\n公司归还借款。",
        date="2022-03-01",
        publication="公报",
    ),
    *(_judgment(f"fees{n}", BASIC, f"（2023）苏0102民初{n}号", _FEES, date="2023-02-01") for n in (1, 2)),
    HOSTILE,
]


def docx_text(data):
    body = docx.Document(io.BytesIO(data)).element.body
    return "\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))


def html_text(data):
    return lxml.html.fromstring(data.decode()).text_content()


@pytest.fixture(scope="session")
def loans(tmp_path_factory):
    where = tmp_path_factory.mktemp("collection") / "loans.idx"
    with CaseIndex.open(where, create=True) as index:
        index.add(LOANS)
    return where


@pytest.fixture(scope="session")
def courts(tmp_path_factory):
    where = tmp_path_factory.mktemp("collection") / "courts.idx"
    with CaseIndex.open(where, create=True) as index:
        index.add(drivers.CASES)
    return where
