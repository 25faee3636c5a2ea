"""Readers, precomputation, and the embedded and cluster backends."""

from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.findings import Finding
from legalretrieve_indexer.index import CaseIndex
from legalretrieve_indexer.ingest.records import shard_of
from legalretrieve_indexer.outcomes import Outcomes, Spread, Tally
from legalretrieve_indexer.readers.files import Upload, read_cases, read_text, read_upload
from legalretrieve_indexer.results import (
    Added,
    AuthorityGroup,
    Cause,
    Change,
    Checked,
    Citing,
    Coverage,
    Hit,
    Imported,
    Info,
    Listing,
    Received,
    Related,
    Results,
    Uploaded,
)
from legalretrieve_indexer.search.existing import ExistingIndex
from legalretrieve_indexer.search.ranking import MAX_DEPTH
from legalretrieve_indexer.search.rerankers import OPTIONAL_RANKERS, RANKERS

__all__ = [
    "MAX_DEPTH",
    "OPTIONAL_RANKERS",
    "RANKERS",
    "Added",
    "AuthorityGroup",
    "CaseIndex",
    "Cause",
    "Change",
    "Checked",
    "Citing",
    "Coverage",
    "ExistingIndex",
    "Filters",
    "Finding",
    "Hit",
    "Imported",
    "Info",
    "Listing",
    "Outcomes",
    "Received",
    "Related",
    "Results",
    "Spread",
    "Tally",
    "Upload",
    "Uploaded",
    "read_cases",
    "read_text",
    "read_upload",
    "shard_of",
]
