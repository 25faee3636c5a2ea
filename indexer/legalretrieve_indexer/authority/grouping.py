"""Hits by authority."""

from datetime import date

from legalretrieve_indexer.authority.ranks import authority
from legalretrieve_indexer.results import AuthorityGroup, Hit
from legalretrieve_reranker.details.courts import typed_court
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.errors import Error


def checked_court(court: str | None) -> Court | None:
    """Return the court meant. One that cannot be placed is refused even when there are no hits to group."""
    if court is not None and not isinstance(court, str):
        raise Error(f"court must be a court's name, not {type(court).__name__}")
    return typed_court(court) if court and court.strip() else None


def groups_of(hits: list[Hit], court: Court | None) -> list[AuthorityGroup]:
    groups: dict[int, AuthorityGroup] = {}
    today = date.today()
    for at, hit in enumerate(hits):
        if hit.details:
            # A copy may be what shows that the case was withdrawn.
            fallen = any(not flag.is_note for flag in hit.flags)
            group = authority(hit.details, court, today, set_aside=fallen)
            groups.setdefault(group.order, AuthorityGroup(group.name, group.label, [])).hits.append(at)
    return [groups[order] for order in sorted(groups)]
