"""A court's place in its hierarchy, from its name in either language."""

from dataclasses import replace
from functools import lru_cache

from legalretrieve_reranker.details.chinese.courts import chinese_court, prefecture
from legalretrieve_reranker.details.english.courts import english_court
from legalretrieve_reranker.details.records import Court, Details, Review
from legalretrieve_reranker.text.normalise import fold


@lru_cache(maxsize=1024)
def find_court(name: str, case_number: str | None = None) -> Court:
    """A court that no table knows has only its name. A Chinese case number can tell the province."""
    plain = fold(name).strip()
    if "院" in plain or "最高法" in plain:
        return chinese_court(plain, fold(case_number or ""))
    return english_court(plain) if plain else Court(plain)


def is_reviewed_court(later: Details, review: Review, earlier: Details) -> bool:
    """Whether `earlier` may come from the court that `review` means.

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
