"""Readers, precomputation, and the embedded and cluster backends."""

from legalretrieve_indexer.cluster.existing import ExistingIndex
from legalretrieve_indexer.cluster.inference import install_inference_endpoint
from legalretrieve_indexer.index import CaseIndex
from legalretrieve_indexer.readers.files import read_cases, read_text, read_upload
from legalretrieve_indexer.records import shard_of
from legalretrieve_indexer.results import Added, Hit, Info, Results
from legalretrieve_indexer.search import MAX_DEPTH, RANKERS

__all__ = [
    "MAX_DEPTH",
    "RANKERS",
    "Added",
    "CaseIndex",
    "ExistingIndex",
    "Hit",
    "Info",
    "Results",
    "install_inference_endpoint",
    "read_cases",
    "read_text",
    "read_upload",
    "shard_of",
]
