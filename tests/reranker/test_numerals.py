"""Chinese numerals and dates, which each have one parser."""

from fractions import Fraction

import pytest

from legalretrieve_indexer import Filters
from legalretrieve_indexer.readers.documents.numerals import numeral
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.details.supplied import supplied
from legalretrieve_reranker.iacn.rates import RATE_WORDS, rate_words
from legalretrieve_reranker.text.numerals import number_of


def test_every_spelled_number_reads_back():
    for number in range(1, 4000):
        spelled = numeral(number, "chineseCounting")
        assert number_of(spelled) == number_of(spelled, spoken=True) == number


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("二〇二一", 2021),
        ("壹万贰仟", 12_000),
        ("一亿二千万", 12 * 10**7),
        ("1.5万亿", 15 * 10**11),
        ("十二点零五", Fraction("12.05")),
        ("一百三", 103),
    ],
)
def test_values(written, value):
    assert number_of(written) == value


def test_a_rate_in_numerals_is_read_whole():
    assert rate_words("年利率百分之四十八") == rate_words("年利率48%") == [RATE_WORDS[2]]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("March 2021", "2021-03"),
        ("2021年3月5号", "2021-03-05"),
        ("13/04/2020", "2020-04-13"),
        ("5-Mar-2021", "2021-03-05"),
        ("二O二一年元月十五號", "2021-01-15"),
        ("2 0 2 1 年 1 2 月 5 日", "2021-12-05"),
        ("2021年3月5日 星期五", "2021-03-05"),
        ("2021年3月5日 14:30", "2021-03-05"),
        ("Friday, the 5th day of March, 2021", "2021-03-05"),
        ("05MAR2021", "2021-03-05"),
    ],
)
def test_files_metadata_and_filters_read_the_same_dates(written, date):
    assert iso_date(written) == supplied({"date": written})["date"] == date
    assert Filters(date_from=written).date_from == date
