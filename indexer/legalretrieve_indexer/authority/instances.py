"""The test of whether two English cases between the same parties are instances of one dispute.

The same parties may meet again and again, so their names alone never link two cases.
"""

import re

from legalretrieve_indexer.authority.copies import days
from legalretrieve_indexer.authority.hierarchy import is_above, is_same_court
from legalretrieve_indexer.authority.parties import COMMON
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_reranker.details.records import EXTENTS, Details, Extent

APPEAL_YEARS = 3
DISPUTE_YEARS = 10
SHARED_AUTHORITIES = 3


def follows(later: Card, earlier: Card) -> bool:
    new, old = later.details, earlier.details
    if not (old.date and new.date) or days(new, old) <= days(old, new):
        return False
    if is_same_court(new, old) and _dockets(new) & _dockets(old):
        return True
    is_appeal = _may_be_appeal(new, old)
    if all(key.startswith(COMMON) for key in set(later.parties) & set(earlier.parties)):
        return is_appeal and _cites(new, old)
    if _cites(new, old):
        # The appeal, a further appeal, or the ruling on remand.
        return _years(new, old) <= DISPUTE_YEARS and (is_above(new, old) or is_above(old, new))
    return is_appeal and len(set(new.cited_keys) & set(old.cited_keys)) >= SHARED_AUTHORITIES


def probable_extent(later: Details, earlier: Details) -> Extent | None:
    """Return what `later` does to `earlier`, if that is the ruling under review and not another."""
    skips_a_court = (later.level, earlier.level) == ("supreme", "trial")
    return EXTENTS.get(later.disposition) if _may_be_appeal(later, earlier) and not skips_a_court else None


def _may_be_appeal(later: Details, earlier: Details) -> bool:
    return is_above(later, earlier) and _years(later, earlier) <= APPEAL_YEARS


def _years(later: Details, earlier: Details) -> int:
    return int((later.date or "0")[:4]) - int((earlier.date or "0")[:4])


def _cites(later: Details, earlier: Details) -> bool:
    return not set(later.cited_keys).isdisjoint(earlier.keys)


def _dockets(details: Details) -> set[str]:
    """Return the dockets' figures alone: reporters spell the letters as they like."""
    return {" ".join(re.findall(r"\d+", key)) for key in details.keys if key.startswith("no ")}
