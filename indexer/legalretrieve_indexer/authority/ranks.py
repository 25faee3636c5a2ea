"""A case's standing for a given court. No group says that a case is binding: that is the lawyer's call."""

from datetime import date

from legalretrieve_indexer.authority.standing import standing_flags
from legalretrieve_reranker.details.chinese.courts import is_next_higher, is_same_court
from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.records import Court, Details, Group, Publication

_RECENT_YEARS = 3
# In order. The first four are those of Article 4 of the Supreme People's Court's 2020 guidance.
_LABELS = {
    "guiding": ("Guiding cases of the Supreme People's Court", "最高人民法院指导性案例"),
    "supreme_peoples_court": (
        "Typical cases and judgments of the Supreme People's Court",
        "最高人民法院典型案例及其裁判",
    ),
    "own_high_court": ("Your province's high court", "本省高级人民法院参考性案例及其裁判"),
    "own_and_next_higher": ("The next higher court and your own", "上一级人民法院及本院裁判"),
    "own_supreme": ("Your jurisdiction: highest court", "本法域：最高审级法院"),
    "own_appellate": ("Your jurisdiction: appellate courts", "本法域：上诉法院"),
    "own_trial": ("Your jurisdiction: trial and other courts", "本法域：初审及其他法院"),
    "supreme": ("Other highest courts", "其他最高审级法院"),
    "high": ("Other high people's courts", "其他高级人民法院"),
    "appellate": ("Other appellate courts", "其他上诉法院"),
    "intermediate": ("Other intermediate people's courts", "其他中级人民法院"),
    "trial": ("Other trial courts", "其他初审法院"),
    "basic": ("Other basic people's courts", "其他基层人民法院"),
    "unknown": ("Court or level unknown", "法院或审级不明"),
    "flagged": ("Withdrawn, set aside or overruled", "已不再参照或已被撤销"),
}
_ORDER = {name: at for at, name in enumerate(_LABELS)}
_BY_AGE = {"supreme_peoples_court", "own_high_court", "own_and_next_higher"}
_RECENT = (", last three years", "（近三年）")
_OLDER = (", older or undated", "（三年前或日期不明）")
_PUBLICATIONS = ("unpublished", None, "published", "reference", "typical", "gazette", "guiding")
_LEVELS = (None, "basic", "trial", "intermediate", "appellate", "high", "supreme")


def authority(details: Details, user: Court | None, today: date, *, set_aside: bool = False) -> Group:
    """Return the group of a case for a `user` at that court. `set_aside` says that a stored ruling flags it.

    A flagged case follows all others, so that it never heads the list. A mere note moves none.
    """
    # A file may give a wider or narrower jurisdiction than the tables do.
    placed = find_court(details.court or "")
    court = Court(placed.name, details.level, placed.jurisdiction or details.jurisdiction, details.region)
    if set_aside or not all(flag.is_note for flag in standing_flags(details)):
        name = "flagged"
    elif court.jurisdiction == "China" and (user is None or user.jurisdiction == "China"):
        name = _in_china(court, details.publication, user)
    elif user and _shares_jurisdiction(court, user):
        name = f"own_{details.level if details.level in ('supreme', 'appellate') else 'trial'}"
    else:
        name = details.level or "unknown"
    order, suffix = 2 * _ORDER[name], ("", "")
    english, chinese = _LABELS[name]
    if name in _BY_AGE:
        recent = (details.date or "") >= f"{today.year - _RECENT_YEARS}-{today:%m-%d}"
        order, name, suffix = (order, f"{name}_recent", _RECENT) if recent else (order + 1, name, _OLDER)
    if user is None:
        english, chinese = english.removeprefix("Other "), chinese.removeprefix("其他")
    return Group(order, name, {"en": english[0].upper() + english[1:] + suffix[0], "zh": chinese + suffix[1]})


def authority_rank(details: Details) -> int:
    """Rank the copies of one judgment. The highest is kept."""
    known = sum(value is not None for value in (details.number, details.court, details.date))
    return 100 * _PUBLICATIONS.index(details.publication) + 10 * _LEVELS.index(details.level) + known


def _in_china(court: Court, publication: Publication | None, user: Court | None) -> str:
    if publication == "guiding":
        return "guiding"
    if publication in ("gazette", "typical") or court.level == "supreme":
        return "supreme_peoples_court"
    if user and court.region and court.region == user.region:
        if court.level == "high" or publication == "reference":
            return "own_high_court"
        if is_same_court(court, user) or is_next_higher(court, user):
            return "own_and_next_higher"
    return court.level or "unknown"


def _shares_jurisdiction(court: Court, user: Court) -> bool:
    # The Supreme Court of the United States hears appeals from the states too.
    if court.level == "supreme" and user.country and court.jurisdiction == user.country:
        return True
    # No federal court of appeals sits above the courts of another circuit, or of none.
    if user.country and user.level != "supreme":
        return (court.jurisdiction, court.region) == (user.jurisdiction, user.region)
    same_region = not (court.region and user.region) or court.region == user.region
    return court.jurisdiction == user.jurisdiction and same_region
