"""A case's identifiers, court, ruling and outcome. Nothing here imports torch."""

from legalretrieve_reranker.details.courts import is_reviewed_court
from legalretrieve_reranker.details.description import describe
from legalretrieve_reranker.details.records import Defendant, Details, Flag, Group, Measure, Review
from legalretrieve_reranker.details.references import number_keys, reference_keys
from legalretrieve_reranker.details.vocabulary import label, term

__all__ = [
    "Defendant",
    "Details",
    "Flag",
    "Group",
    "Measure",
    "Review",
    "describe",
    "is_reviewed_court",
    "label",
    "number_keys",
    "reference_keys",
    "term",
]
