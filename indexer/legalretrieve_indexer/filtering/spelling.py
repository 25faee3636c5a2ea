"""One key for all the ways in which a name is written, for stored cases and typed filters alike."""

import json
import re
from functools import lru_cache

from legalretrieve_indexer.filtering.phrases import normalise
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.details.supplied import cause_path
from legalretrieve_reranker.text.normalise import fold

_BETWEEN_DIGITS = re.compile(r"(?<=\d)\W+(?=\d)")
_NOISE = re.compile(r"^the |中华人民共和国|\W")
_COURT_NOISE = re.compile("人民|[省市]")
_SHORT_COURTS = {"中院": "中级法院", "高院": "高级法院"}
_PROVISION = re.compile(r"第\d+条.*| (?:s\.|art\.|§|O\.(?= \d)) .*")
_ARTICLE = re.compile(r"第?(\d+)条")
# As lawyers say it: 婚姻法解释二, 公司法司法解释（三）.
_INTERPRETATION = re.compile(r"^《?(\w{2,8}?法)(?:司法)?解释\(?([一二三四五])\)?》?")
_SECTION = re.compile(
    r"(?:(?<![\w.])(?:section|sec|u/s|s|article|art)|§)\.? ?(\d+(?:-?[a-z]\b)?)(?:\(\w+\))*(?: of(?: the)?)?",
    re.IGNORECASE,
)
_COUNTRIES = {
    alias: country
    for country, aliases in {
        "china": "中国 cn prc",
        "unitedstates": "美国 us usa federal",
        "unitedkingdom": "英国 uk",
        "india": "印度",
    }.items()
    for alias in aliases.split()
}


@lru_cache(maxsize=16_384)
def name_key(name: str) -> str:
    """Keep letters and digits alone. A mark between two numbers stays, since § 1-23 is not § 12-3."""
    return _NOISE.sub("", _BETWEEN_DIGITS.sub("_", normalise(name)))


def jurisdiction_key(name: str) -> str:
    key = re.sub("(?:省|市|(?:壮族|回族|维吾尔)?自治区)$", "", name_key(name))
    return _COUNTRIES.get(key, key)


def court_key(name: str) -> str:
    key = re.sub("[中高]院$", lambda short: _SHORT_COURTS[short[0]], name_key(name))
    return re.sub("最高(?:法|级法院)$", "最高法院", _COURT_NOISE.sub("", key))


def court_keys(details: Details) -> list[str]:
    """Return the court's keys. A Chinese one may be named without its province; the last key has it."""
    if not details.court:
        return []
    key = court_key(details.court)
    province = court_key(details.region or "") if details.jurisdiction == "China" else ""
    return [key] if key.startswith(province) else [key, province + key]


def cause_key(name: str) -> str:
    return re.sub("(?<=.)(?:罪|纠纷)$", "", name_key("".join(cause_path(name)[-1:])))


def cause_keys(name: str) -> list[str]:
    """Return a key for each act too: 贩卖、运输毒品罪 is also 贩卖毒品罪 and 运输毒品罪."""
    *acts, last = name.split("、")
    alternatives = [*(act + last[2:] for act in acts), last] if name.endswith("罪") else []
    return [cause_key(spelling) for spelling in (name, *alternatives)]


def statute_keys(name: str) -> list[str]:
    """Return the keys of a provision, and of the statute that it is part of."""
    return [_statute_key(name), _statute_key(statute_of(name))]


def statute_of(provision: str) -> str:
    return _PROVISION.sub("", provision)


def typed_statute_keys(typed: str) -> list[str]:
    """Return keys for the name as typed, and as the analysis would record it."""
    from legalretrieve_reranker.text.chinese import citations
    from legalretrieve_reranker.text.english import cues, statutes

    plain = _INTERPRETATION.sub(r"《关于适用\1若干问题的解释(\2)》", " ".join(fold(typed).split()))
    names = [typed, plain, *citations.statutes(plain)]
    names += [name for _, name in statutes.statutes(plain) if _PROVISION.search(name)]
    if plain.isascii() or "§" in plain:
        title = _SECTION.sub("", plain).strip(" ,")
        undated = re.sub(r",? \d{4}$", "", title)
        statute = cues.STATUTES.get(cues.key(title)) or cues.STATUTES.get(cues.key(undated)) or undated
        section = _SECTION.search(plain)
        names += [f"{statute} {unit} {section[1]}" for unit in ("s.", "art.")] if section else [statute]
    return list(dict.fromkeys(map(_statute_key, names)))


def metadata_key(name: str, value: object = None) -> str:
    """Hash a name and value, or a name alone for "has any value". 2021, 2021.0 and "2021" agree."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    parts = [name] if value is None else [name, str(value)]
    return digest_of(json.dumps([normalise(part) for part in parts]))[:16]


def _statute_key(name: str) -> str:
    return _ARTICLE.sub(r"\1", name_key(name))
