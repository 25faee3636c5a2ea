"""Dates as judgments and exports write them, to ISO."""

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ORDINAL = r"(?i:st|nd|rd|th)?"
_ZEROS = "〇○◯零OoΟО0"
_DIGITS = str.maketrans(_ZEROS + "一二三四五六七八九元", "0" * len(_ZEROS) + "1234567891")
_GAP = r"\s{0,3}"
_SMALL = r"(?:\d \d|[\d一二三四五六七八九十元]{1,3})"

CHINESE_DATE = (
    rf"[12一二](?: ?[\d{_ZEROS}一二三四五六七八九]){{3}}{_GAP}年{_GAP}{_SMALL}{_GAP}月{_GAP}{_SMALL}{_GAP}日"
)
ENGLISH_DATE = (
    rf"(?:\b{_MONTH}\.? \d\d?{_ORDINAL},? ?\d{{4}}"
    rf"|\b\d\d?{_ORDINAL} (?i:day of )?{_MONTH}\.?,? \d{{4}})\b"
)
_CHINESE = re.compile(CHINESE_DATE)
_ENGLISH = re.compile(ENGLISH_DATE)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?)日?(?:[T ].*)?|月)?|年|(\d\d)(\d\d))?")


def iso_date(written: str) -> str | None:
    """None for what is no date, and for 03/04/2020, which is two."""
    if match := _YEAR_FIRST.fullmatch(written):
        parts = [int(part) for part in match.groups() if part]
    elif _CHINESE.fullmatch(written):
        parts = [_number(part) for part in re.split("[年月日]", "".join(written.split()))[:3]]
    elif _ENGLISH.fullmatch(written):
        day, year = map(int, re.findall(r"\d+", written))
        parts = [year, _MONTHS.index(re.findall(_MONTH, written)[0][:3].casefold()) + 1, day]
    else:
        return None
    try:
        return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        return None


def _number(written: str) -> int:
    tens, ten, units = written.translate(_DIGITS).partition("十")
    return 10 * int(tens or 1) + int(units.replace("十", "") or 0) if ten else int(tens)
