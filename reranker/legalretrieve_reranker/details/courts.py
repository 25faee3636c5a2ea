"""A court's place in its hierarchy, from its name in either language."""

import re
from dataclasses import replace
from functools import lru_cache

from legalretrieve_reranker.details.chinese.courts import chinese_court, is_same_court, prefecture
from legalretrieve_reranker.details.chinese.typed_court import chinese_courts_meant
from legalretrieve_reranker.details.english.courts import english_court
from legalretrieve_reranker.details.english.typed_court import english_courts_meant
from legalretrieve_reranker.details.records import Court, Details, Review
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, in_series
from legalretrieve_reranker.text.normalise import fold

MAX_TYPED_CHARACTERS = 200


class UnknownCourtError(Error):
    """A typed name fits no court, or several. `choices` are the full names that are likeliest."""

    def __init__(self, message: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.choices = choices


@lru_cache(maxsize=1024)
def find_court(name: str, case_number: str | None = None) -> Court:
    """Return the court of a name, or a bare name if no table knows it.

    A Chinese case number can tell the province.
    """
    plain = fold(name).strip()
    if "院" in plain or "最高法" in plain:
        return chinese_court(plain, fold(case_number or ""))
    return english_court(plain) if plain else Court(plain)


@lru_cache(maxsize=256)
def typed_court(name: str) -> Court:
    """Return the court that a user means by a name, which may be short.

    Raises `UnknownCourtError` if in doubt.
    """
    plain, court, choices = " ".join(fold(name).split()), None, list[str]()
    if len(plain) <= MAX_TYPED_CHARACTERS:
        court, choices = (chinese_courts_meant if re.search("[一-鿿]", plain) else english_courts_meant)(
            plain
        )
    if court:
        return court
    advice = (
        Notice("did_you_mean", choices=in_series(choices, "semicolon")) if choices else Notice("name_in_full")
    )
    raise UnknownCourtError(Notice("unplaced_court", name=name[:80], advice=advice), tuple(choices))


def is_name_of(court: Court, name: str) -> bool:
    """Return whether a judgment that gives its court this name comes from a court that `typed_court` gave."""
    named = find_court(name)
    if court.jurisdiction == "China":
        return named.region == court.region and is_same_court(named, court)
    return named == find_court(court.name)


def is_reviewed_court(later: Details, review: Review, earlier: Details) -> bool:
    """Return whether `earlier` may come from the court that `review` means.

    Before 2016, Chinese courts whose names start alike gave the same numbers, even within a province.
    """
    named, stored = find_court(review.court or "", review.number), find_court(earlier.court or "")
    province = named.region or (None if later.level == "supreme" else later.region)
    if province and earlier.region and province != earlier.region:
        return False
    if stored.jurisdiction != "China" or review.key[1:5] >= "2016":
        return True
    # Courts get renamed, so prefectures are compared. An intermediate court hears appeals from its own.
    city = prefecture(replace(named, region=province))
    if not city and later.level == "intermediate":
        city = prefecture(find_court(later.court or "", later.number))
    return not city or prefecture(replace(stored, region=earlier.region or province)) in ("", city)
