"""The term, probation and fine in one defendant's sentence."""

import re
from dataclasses import replace
from fractions import Fraction

from legalretrieve_reranker.details.chinese.items import without_brackets
from legalretrieve_reranker.details.records import Defendant, Penalty
from legalretrieve_reranker.text.chinese.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import plain_number
from legalretrieve_reranker.text.numerals import NUMERAL, number_of

_DAYS_A_MONTH = 30
_COUNT = rf"(?:{NUMERAL}{{1,4}}|\d{{1,3}})"
_TERM = (
    rf"[ :为]{{0,2}}(?={_COUNT}(?:个?月|[年日天])|半年)"
    rf"(?:(?P<years>{_COUNT})年(?P<half>半)?|(?P<only_half>半年))?"
    rf"[零又 ]?(?:(?P<months>{_COUNT})个?月)?[零又]?(?:(?P<days>{_COUNT})[日天])?"
)
_PENALTY = re.compile(
    r"(?P<reprieve>死刑,?\s?缓期.{1,2}年执行)|(?P<death>死刑)|(?P<life>无期徒刑)|(?P<exempt>免[予于除]?(?:刑事)?处[罚分])"
    rf"|(?:(?P<imprisonment>有期徒?刑?|徒刑)|(?P<detention>拘役)|(?P<surveillance>管制)){_TERM}"
)
_KINDS: tuple[Penalty, ...] = (
    "reprieve",
    "death",
    "life",
    "exempt",
    "imprisonment",
    "detention",
    "surveillance",
)
_PROBATION = re.compile(rf"缓\s?[刑期](?:考验期限?|执行)?{_TERM}")
_COMBINED = re.compile(
    "(?:决定|合并|判决(?=执行有期)|实际|应当?|并罚,?)(?:合并|对其|对被告人.{2,4})?执行|决定(?=判处|有期徒刑)"
)
_FINE = re.compile("罚金")
_LONGEST_FINE, _LONGEST_LEAD = 40, 6


def with_penalty(text: str, defendant: Defendant) -> Defendant:
    """Add the penalty. Where several terms are combined, only the one to be served counts."""
    offset = defendant.sentence[0]
    words = without_brackets(text[slice(*defendant.sentence)])
    combined = (found.end() for found in _COMBINED.finditer(words))
    start = max(
        (at for at in combined if _PENALTY.search(words, at) or words.startswith("罚金", at)), default=0
    )

    def span(found: re.Match[str]) -> Span:
        return offset + found.start(), offset + found.start() + len(found[0].rstrip())

    fines = _fines(words, start) or ([] if "全部财产" in words[start:] else _fines(words, 0))
    if len({value for value, _ in fines}) == 1 and (len(fines) == 1 or len(defendant.charges) == 1):
        value, (first, last) = fines[0]
        defendant = replace(defendant, fine=value, fine_span=(offset + first, offset + last))
    penalties = list(_PENALTY.finditer(words, start))
    if not penalties and defendant.fine and not re.search("徒刑|拘役|管制", words):
        return replace(defendant, penalty="fine", penalty_span=defendant.fine_span)
    penalties = [one for one in penalties if not one["exempt"]] or penalties[:1]
    if not penalties or (len(penalties) > 1 and not start):
        return defendant
    penalty = penalties[0]
    kind = next(kind for kind in _KINDS if penalty[kind])
    defendant = replace(defendant, penalty=kind, months=_months(penalty), penalty_span=span(penalty))
    probation = _PROBATION.search(words, penalty.end())
    if probation and "撤销" not in words[penalty.end() : probation.start()]:
        return replace(defendant, probation_months=_months(probation), probation_span=span(probation))
    return defendant


def _months(term: re.Match[str]) -> float | None:
    years, months, days = (number_of(term[part] or "") for part in ("years", "months", "days"))
    half = 6 * bool(term["half"] or term["only_half"])
    return plain_number(12 * years + half + months + Fraction(days, _DAYS_A_MONTH)) or None


def _fines(words: str, start: int) -> list[tuple[float, Span]]:
    """List the fines that are imposed, and not merely said to be paid."""
    fines = []
    for cue in _FINE.finditer(words, start):
        clause = re.split(r"[;。]|,(?!\d)", words[cue.end() : cue.end() + _LONGEST_FINE])[0]
        amount = next((one for one in quantities(clause) if one.unit == "CNY"), None)
        is_recalled = re.search("已[经缴交预]|[未剩]", words[max(cue.start() - 5, 0) : cue.end() + 2])
        if amount and amount.span[0] <= _LONGEST_LEAD and not is_recalled:
            fines.append((plain_number(amount.value), (cue.start(), cue.end() + amount.span[1])))
    return fines
