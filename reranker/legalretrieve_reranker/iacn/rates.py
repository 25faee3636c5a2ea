"""Interest rates in Chinese text, as the bands that lending law treats differently.

Word vectors cannot do arithmetic: to them 月息三分 and 年利率36% have nothing in common.
"""

import re

from legalretrieve_reranker.text.numerals import DIGIT, number_of

RATE_WORDS = ("<rate to 24%>", "<rate to 36%>", "<rate over 36%>")
_BAND_LIMITS = (24, 36)

# No rate reaches a hundred, and the 百 of 百分之 must stay. 十分 means "very".
_IN_NUMERALS = re.compile(rf"(?!十分)(?:{DIGIT}|[十拾]){{1,4}}(?:点{DIGIT}{{1,4}})?")
_NUMBER = r"(?<![\d.])\d{1,3}(?:\.\d{1,4})?"
_RATE = re.compile(
    rf"(?P<fraction>[百千万]分之)(?P<parts>{_NUMBER})"
    rf"|(?P<number>{_NUMBER}) ?(?P<unit>[%‰厘]|分(?![之钟别]))(?P<tenths>(?<=分)\d(?![\d年月]))?"
)
_PERCENT = {"%": 1, "分": 1, "百分之": 1, "‰": 0.1, "厘": 0.1, "千分之": 0.1, "万分之": 0.01}
_INTEREST = re.compile("利率|利息|[年月日]化?[息利]|[计付]息|分[息利]")
_PERIOD = re.compile("(?<!\\d)([年月日])化?[息利]|[每按/]([年月日])")
_PERIODS_A_YEAR = {"年": 1, "月": 12, "日": 365}
_REACH = 12
# A rate with no period is monthly by custom, unless it is too high for that.
_HIGHEST_MONTHLY = 5


def rate_words(sentence: str) -> list[str]:
    """Return one of `RATE_WORDS` for each interest rate in a folded sentence."""
    if not _INTEREST.search(sentence):
        return []
    sentence = _IN_NUMERALS.sub(lambda found: f"{float(number_of(found[0])):g}", sentence)
    words = []
    for rate in _RATE.finditer(sentence):
        before = sentence[max(0, rate.start() - _REACH) : rate.start()]
        after = sentence[rate.end() : rate.end() + _REACH // 2]
        if not _INTEREST.search(before + rate[0] + after):
            continue
        number = float(rate["parts"] or rate["number"]) + int(rate["tenths"] or 0) / 10
        percent = number * _PERCENT[rate["fraction"] or rate["unit"]]
        periods = _PERIOD.findall(before)[-1:] or _PERIOD.findall(after)[:1]
        period = "".join(periods[0]) if periods else "月" if percent <= _HIGHEST_MONTHLY else "年"
        yearly = round(percent * _PERIODS_A_YEAR[period], 6)
        words.append(RATE_WORDS[sum(yearly > limit for limit in _BAND_LIMITS)])
    return words
