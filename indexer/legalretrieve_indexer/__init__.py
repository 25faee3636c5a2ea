"""Readers, precomputation, and the embedded and cluster backends."""

from legalretrieve_indexer.cluster.existing import ExistingIndex
from legalretrieve_indexer.cluster.inference import install_inference_endpoint
from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.index import CaseIndex
from legalretrieve_indexer.ranking import OPTIONAL_RANKERS, RANKERS
from legalretrieve_indexer.readers.files import read_cases, read_text, read_upload
from legalretrieve_indexer.records import shard_of
from legalretrieve_indexer.results import (
    Added,
    AuthorityGroup,
    Checked,
    Coverage,
    Hit,
    Info,
    Listing,
    Related,
    Results,
)
from legalretrieve_indexer.search import MAX_DEPTH

__all__ = [
    "MAX_DEPTH",
    "OPTIONAL_RANKERS",
    "RANKERS",
    "Added",
    "AuthorityGroup",
    "CaseIndex",
    "Checked",
    "Coverage",
    "ExistingIndex",
    "Filters",
    "Hit",
    "Info",
    "Listing",
    "Related",
    "Results",
    "install_inference_endpoint",
    "read_cases",
    "read_text",
    "read_upload",
    "shard_of",
]
