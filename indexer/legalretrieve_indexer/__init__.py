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
    FullText,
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
from legalretrieve_indexer.verification.citations import CitationCheck
from legalretrieve_indexer.verification.quotations import Misquotation, Occurrence, QuotationCheck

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
    "CitationCheck",
    "Citing",
    "Coverage",
    "ExistingIndex",
    "Filters",
    "Finding",
    "FullText",
    "Hit",
    "Imported",
    "Info",
    "Listing",
    "Misquotation",
    "Occurrence",
    "Outcomes",
    "QuotationCheck",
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
