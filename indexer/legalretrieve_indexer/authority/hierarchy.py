"""The powers of courts outside China to review and overrule each other."""

from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.records import Court, Details

_RANKS = {"bankruptcy": 1, "trial": 2, "appellate": 3, "supreme": 4}


def is_above(upper: Details, lower: Details) -> bool:
    """Tell whether appeals from `lower`'s court may reach `upper`'s. An unknown court is above none."""
    high, low = _court(upper), _court(lower)
    ranks = _rank(high), _rank(low)
    if not (ranks[0] and ranks[1]):
        return False
    if high.jurisdiction != low.jurisdiction:
        # The Supreme Court of the United States hears appeals from the states too.
        return high.level == "supreme" and bool(low.country) and high.jurisdiction == low.country
    return ranks[0] > ranks[1] and (not (high.region and low.region) or high.region == low.region)


def is_same_court(one: Details, other: Details) -> bool:
    return bool(one.court) and _court(one) == _court(other)


def may_overrule(later: Details, earlier: Details) -> bool:
    """Allow a court to overrule those below, and itself or its predecessor if it hears appeals."""
    high, low = _court(later), _court(earlier)
    is_successor = high.level == low.level == "supreme" and high.jurisdiction == low.jurisdiction
    return is_above(later, earlier) or is_successor or (high.level == "appellate" and high == low)


def _rank(court: Court) -> int | None:
    """Rank a court. Appeals from a US bankruptcy court go to the district court."""
    return _RANKS.get("bankruptcy" if "Bankruptcy Court" in court.name else court.level or "")


def _court(details: Details) -> Court:
    return find_court(details.court or "")
