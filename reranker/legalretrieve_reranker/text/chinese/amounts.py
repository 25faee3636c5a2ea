"""Amounts and quantities, in figures or numerals."""

import re
from collections.abc import Iterator
from fractions import Fraction

from legalretrieve_reranker.text.chinese import cues
from legalretrieve_reranker.text.measures import SPACED_FIGURES, Quantity, any_of, joined_parts, units
from legalretrieve_reranker.text.numerals import DIGIT, NUMERAL, number_of

_WHOLE = r"[0-9]{1,15}+(?:,[0-9]{3}(?![0-9])){0,5}+"
_FIGURES = rf"(?>{SPACED_FIGURES}|{_WHOLE})(?:\.[0-9]{{1,8}}+)?+"
_UNITS = units(cues.UNITS)
_CURRENCY = any_of(units({"money": cues.CURRENCIES}))
_ONE_DIGIT = rf"(?:{DIGIT}|[0-9])"
_QUANTITY = re.compile(
    rf"(?:(?P<before>{_CURRENCY})(?:现金|[共合总]?计|金额|[共约为: ]){{0,3}}[¥$]?"
    rf"|(?<![第某0-9.a-z])(?<!{NUMERAL})(?P<percent>百分之)?)"
    rf"(?P<number>半|(?![万亿])(?:{_FIGURES}|(?!千[克米]){NUMERAL}|[余多](?=[万亿])"
    rf"|(?<={NUMERAL})点(?={DIGIT}++(?![十百千]))){{1,24}}+)[余多]?"
    rf"(?(percent)|(?: ?(?P<unit>{any_of(_UNITS)})(?!(?<=[¥$€£])[0-9])(?P<half>(?<=年)半)?"
    r"|(?<=[万亿])(?![一-鿿])"
    rf"|(?(before)(?<=[0-9十百千拾佰仟])(?![年月个]|{NUMERAL})|(?!)))(?![a-z]))"
    rf"(?:(?<=[元圆])(?:零?(?P<jiao>{_ONE_DIGIT})[角毛])?(?:零?(?P<fen>{_ONE_DIGIT})分(?![之钟别利息期]))?"
    rf"(?:(?P<bracket>\()?(?P<after>{_CURRENCY})(?(bracket)\)|(?! ?[0-9]|{NUMERAL})))?)?",
    re.IGNORECASE,
)
# 两三万, 十五六 and 三、四万 are ranges; 几十万 and 上百万 are guesses.
_NEIGHBOURS = "一二 一两 二三 两三 三四 三五 四五 五六 六七 七八 八九"
_ROUGH = re.compile(
    "|".join(f"{low}、?{high}" for low, high in map(tuple, _NEIGHBOURS.split())) + "|[几数][十百千]|上[百千]"
)
_MONTH_FOLLOWS = re.compile(r"[0-9一二三四五六七八九十]{1,2}月|[初底末度]")
_TERM_BEFORE = re.compile(r"(?:拘留|期限|期|刑|役)为?$")
_IDIOM = re.compile("一起|一部分|一把|一回|一头|一日|[一两]人民|十分")
_LONGEST_TERM = 100  # in years; anything more is a date


def quantities(text: str) -> Iterator[Quantity]:
    return joined_parts(text, _parts(text))


def _parts(text: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text):
        name = "%" if match["percent"] else (match["unit"] or "元").lower()
        if name in ("元", "圆"):
            name = (match["before"] or match["after"] or name).lower()
        unit, value = _UNITS.get(name), _value(match)
        if unit and not (
            _is_date(text, match, value) or _is_rough(text, match) or _IDIOM.match(text, match.start())
        ):
            yield Quantity(match.span(), unit.kind, value * unit.size, unit.base)


def _is_rough(text: str, match: re.Match[str]) -> bool:
    start = match.start("number")
    whole = match["number"].partition("点")[0]
    return any(found.end() > start for found in _ROUGH.finditer(text, max(start - 2, 0), start + len(whole)))


def _is_date(text: str, match: re.Match[str], value: Fraction) -> bool:
    if match["unit"] == "年":
        return value > _LONGEST_TERM or bool(_MONTH_FOLLOWS.match(text, match.end()))
    if match["unit"] == "日":
        before = text[max(match.start() - 4, 0) : match.start()]
        return before.endswith("月") or not (
            text.startswith("内", match.end()) or _TERM_BEFORE.search(before)
        )
    return False


def _value(match: re.Match[str]) -> Fraction:
    if match["number"] == "半":
        return Fraction(1, 2)
    cents = 10 * number_of(match["jiao"] or "") + number_of(match["fen"] or "") + 50 * bool(match["half"])
    return number_of(re.sub("[, ']", "", match["number"]), spoken=True) + Fraction(cents, 100)
