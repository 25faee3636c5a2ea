"""The people's court that a user means by 朝阳法院 or 北京三中院, by the table of China's divisions."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.chinese.courts import chinese_court, division_names
from legalretrieve_reranker.details.records import Court, Level
from legalretrieve_reranker.text.normalise import fold

_RANKS: dict[Level, str] = {"high": "高级人民法院", "intermediate": "中级人民法院", "basic": "人民法院"}
# A division or a branch may follow the court's name.
_TYPED = re.compile(
    r"(?P<seat>.*?)(?:(?P<high>高级(?:人民)?法院|高院|高法$)|(?P<intermediate>中级(?:人民)?法院|中院|中法$)"
    r"|(?:基层)?(?:人民)?法院|$)"
)
_SUPREME = re.compile("(?:中国)?最高(?:(?:人民)?法院.*|法|院)")
_PEOPLES = (
    "蒙古|回|藏|维吾尔|苗|彝|壮|布依|朝鲜|满|侗|瑶|白|土家|哈尼|哈萨克|傣|黎|傈僳|佤|畲|拉祜|水|东乡|纳西"
    "|景颇|柯尔克孜|土|达斡尔|仫佬|羌|布朗|撒拉|毛南|仡佬|锡伯|普米|塔吉克|怒|保安|裕固|独龙|各"
)
_DIVISION = re.compile(
    rf"(.{{2,}}?)(?:(?:{_PEOPLES})族|(?:(?:{_PEOPLES})族?)*自治)?(地区|新区|林区|[省市区县旗州盟])"
)
# Courts that are named after no division. No table lists those of zones, railways and state farms.
_SPECIAL = [
    f"{place}{field}法院"
    for field, places in {
        "海事": "大连 天津 青岛 南京 上海 武汉 宁波 厦门 广州 海口 北海",
        "知识产权": "北京 上海 广州 海南自由贸易港",
        "金融": "北京 上海 成渝",
        "互联网": "北京 杭州 广州",
    }.items()
    for place in places.split()
]
_UNLISTED = re.compile(
    r".{2,}(?:(?:技术|产业|经济)开发区|工业园区|新区|合作区|试验区|实验区|示范区|管理区|市城[区郊]|林区|垦区|矿区|农垦|铁路运输|兵团第.{1,2}师)"
)
_SHORT_FORMS = {"知产": "知识产权", "铁路$": "铁路运输", "经开区": "经济技术开发区"}
_DIGITS = str.maketrans("12345", "一二三四五")
CHOICES, LEAST_LIKENESS, LEVEL_BONUS = 5, 0.55, 0.25


class _Seat(NamedTuple):
    """A court, the ways to write its own place, and those to write what may stand before that."""

    court: Court
    own: frozenset[str]
    before: frozenset[str]


def chinese_courts_meant(typed: str) -> tuple[Court | None, list[str]]:
    """Return the one court that a normalised name can mean; or else None, and the likeliest full names."""
    name = re.sub(r"\s|^中华人民共和国", "", typed).translate(_DIGITS)
    if _SUPREME.fullmatch(name):
        return chinese_court("最高人民法院", ""), []
    parts = _TYPED.match(name)
    assert parts
    seat = parts["seat"]
    for short, full in _SHORT_FORMS.items():
        seat = re.sub(short, full, seat)
    level: Level | None = "high" if parts["high"] else "intermediate" if parts["intermediate"] else None
    named = [(seat[:at], one) for at in range(len(seat)) for one in _by_place().get(seat[at:], ())]
    there = [one.court for before, one in named if before in one.before]
    fitting = [court for court in there if level in (None, court.level)]
    if len(fitting) == 1 and _is_certain(fitting[0], level, there):
        return fitting[0], []
    if not there and (court := _unlisted(seat, level)):
        return court, []
    elsewhere = [one.court for _, one in named if one.court.level == (level or "basic")]
    likely = fitting if len(fitting) > 1 else [*elsewhere, *_nearest(seat, level), *there]
    return None, list(dict.fromkeys(court.name for court in likely))[: max(CHOICES, len(fitting))]


def _is_certain(court: Court, level: Level | None, there: list[Court]) -> bool:
    """Tell a name with one meaning. 南京法院 is any court of the city, and 海南中院 is not in 青海."""
    if level is None:
        return court.level == "basic" or court.name in _SPECIAL
    return all(other.region == court.region for other in there if other.level == "high")


def _unlisted(seat: str, level: Level | None) -> Court | None:
    """Find a court that is named in full after a zone or a railway, in a place that is known."""
    if not _UNLISTED.fullmatch(seat) or level == "high":
        return None
    rank = _RANKS[level or "basic"]
    court = chinese_court(seat + (rank.replace("人民", "") if seat.endswith("运输") else rank), "")
    return court if court.region else None


def _nearest(seat: str, level: Level | None) -> list[Court]:
    """Rank the courts by the likeness of their names, preferring the level that was asked for."""
    matcher = SequenceMatcher(b=seat)

    def likeness(one: _Seat) -> float:
        ratios = []
        for written in (before + own for own in one.own for before in one.before):
            matcher.set_seq1(written)
            ratios.append(matcher.ratio())
        return max(ratios)

    telling = set(seat) - set("省市区县第")
    near = [one for one in _seats() if len(telling & set(one.court.name[:-4])) >= max(1, len(telling) / 2)]
    alike = {one.court: ratio for one in near if (ratio := likeness(one)) >= LEAST_LIKENESS}
    return sorted(alike, key=lambda court: -alike[court] - LEVEL_BONUS * (court.level == (level or "basic")))


def _spellings(division: str) -> frozenset[str]:
    """List the ways to write a place: 红河哈尼族彝族自治州 is also 红河州 and 红河."""
    found = _DIVISION.fullmatch(division)
    return frozenset([division, found[1], found[1] + found[2]] if found else [division])


@cache
def _by_place() -> dict[str, list[_Seat]]:
    seats = defaultdict(list)
    for seat in _seats():
        for own in seat.own:
            seats[own].append(seat)
    return dict(seats)


@cache
def _seats() -> list[_Seat]:
    names, seats = division_names(), list[_Seat]()
    letters = {province: letter for letter, province in cues.PROVINCES.items()}

    def add(name: str, own: frozenset[str], *wider: frozenset[str]) -> None:
        before = {""}
        for spellings in wider:
            before |= {start + one for start in before for one in spellings}
        court = Court(name, chinese_court(fold(name), "").level, "China", region)
        seats.append(_Seat(court, frozenset(map(fold, own)), frozenset(map(fold, before))))

    provinces = {}
    for code, name in sorted(names.items()):
        province, city = names[f"{code[:2]}0000"], names.get(f"{code[:4]}00", "")
        if code.endswith("0000"):
            region = min(_spellings(name), key=len)
            provinces[region] = _spellings(name)
        if region not in letters:
            continue
        if code.endswith("0000"):
            short = provinces[region] | {letters[region]}
            add(name + _RANKS["high"], short)
            for seat in cues.MUNICIPAL_DISTRICTS.get(region, ()):
                add(f"{name}第{seat}{_RANKS['intermediate']}", _numbered(short, seat))
            for seat in cues.DIRECT_COUNTIES.get(region, ()):
                own = _numbered(short, seat[1:]) if seat.startswith("第") else frozenset([seat])
                add(name + seat + _RANKS["intermediate"], own, provinces[region])
        elif code.endswith("00"):
            add(province + name + _RANKS["intermediate"], _spellings(name), provinces[region])
            for seat in cues.NUMBERED_BASIC_COURTS.get(name, ""):
                add(f"{province}{name}第{seat}人民法院", _numbered(_spellings(name), seat), provinces[region])
        else:
            full = province + (city if name.endswith("区") else "") + name + _RANKS["basic"]
            add(full, _spellings(name), provinces[region], _spellings(city))
    for name in _SPECIAL:
        region = chinese_court(name, "").region or "重庆"
        place = name.removesuffix("法院")
        spellings = {place, f"{place[:2]}市{place[2:]}", place.replace("自由贸易港", "自贸港")}
        add(name, frozenset(spellings), provinces[region])
    return seats


def _numbered(places: frozenset[str], number: str) -> frozenset[str]:
    return frozenset(f"{place}{ordinal}{number}" for place in places for ordinal in ("", "第"))
