"""A case's identifiers, court, outcome, authority and standing. Nothing here imports torch."""

from legalretrieve_reranker.details.authority import authority, authority_rank, users_court
from legalretrieve_reranker.details.courts import is_reviewed_court
from legalretrieve_reranker.details.description import describe
from legalretrieve_reranker.details.location import locate
from legalretrieve_reranker.details.records import Defendant, Details, Flag, Group, Location, Measure, Review
from legalretrieve_reranker.details.references import number_keys, reference_keys
from legalretrieve_reranker.details.result import result_words
from legalretrieve_reranker.details.standing import (
    overruled_flag,
    probably_set_aside_flag,
    retried_flag,
    set_aside_flag,
    standing_flags,
    standing_notice,
)
from legalretrieve_reranker.details.vocabulary import label, term

__all__ = [
    "Defendant",
    "Details",
    "Flag",
    "Group",
    "Location",
    "Measure",
    "Review",
    "authority",
    "authority_rank",
    "describe",
    "is_reviewed_court",
    "label",
    "locate",
    "number_keys",
    "overruled_flag",
    "probably_set_aside_flag",
    "reference_keys",
    "result_words",
    "retried_flag",
    "set_aside_flag",
    "standing_flags",
    "standing_notice",
    "term",
    "users_court",
]
