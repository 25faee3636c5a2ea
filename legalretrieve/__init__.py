"""Explainable search for similar legal cases, in Chinese and English."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from legalretrieve.question import Question as Question
    from legalretrieve.report import Report as Report
    from legalretrieve_indexer import Added as Added
    from legalretrieve_indexer import AuthorityGroup as AuthorityGroup
    from legalretrieve_indexer import CaseIndex as CaseIndex
    from legalretrieve_indexer import Cause as Cause
    from legalretrieve_indexer import Change as Change
    from legalretrieve_indexer import Checked as Checked
    from legalretrieve_indexer import Citing as Citing
    from legalretrieve_indexer import Coverage as Coverage
    from legalretrieve_indexer import ExistingIndex as ExistingIndex
    from legalretrieve_indexer import Filters as Filters
    from legalretrieve_indexer import Hit as Hit
    from legalretrieve_indexer import Imported as Imported
    from legalretrieve_indexer import Info as Info
    from legalretrieve_indexer import Listing as Listing
    from legalretrieve_indexer import Outcomes as Outcomes
    from legalretrieve_indexer import Received as Received
    from legalretrieve_indexer import Related as Related
    from legalretrieve_indexer import Results as Results
    from legalretrieve_indexer import Spread as Spread
    from legalretrieve_indexer import Tally as Tally
    from legalretrieve_indexer import Upload as Upload
    from legalretrieve_indexer import Uploaded as Uploaded
    from legalretrieve_indexer import read_cases as read_cases
    from legalretrieve_indexer.authority.standing import standing_notice as standing_notice
    from legalretrieve_reranker.details import Details as Details
    from legalretrieve_reranker.details import Flag as Flag
    from legalretrieve_reranker.details import Measure as Measure
    from legalretrieve_reranker.errors import Error as Error
    from legalretrieve_reranker.iacn.records import Triplet as Triplet
    from legalretrieve_reranker.notices import Notice as Notice
    from legalretrieve_reranker.records import Alignment as Alignment
    from legalretrieve_reranker.records import Case as Case
    from legalretrieve_reranker.records import Comparison as Comparison
    from legalretrieve_reranker.records import Generated as Generated
    from legalretrieve_reranker.records import Plan as Plan
    from legalretrieve_reranker.records import Ranked as Ranked
    from legalretrieve_reranker.records import Sentence as Sentence
    from legalretrieve_reranker.records import SharedBasis as SharedBasis
    from legalretrieve_reranker.records import Statement as Statement
    from legalretrieve_reranker.reranker import Reranker as Reranker
else:
    # Names load on first use, because torch takes over a second to import.
    _EXPORTS = {
        "legalretrieve.question": "Question",
        "legalretrieve.report": "Report",
        "legalretrieve_indexer": "Added AuthorityGroup CaseIndex Coverage ExistingIndex Filters Hit Info "
        "Cause Change Checked Citing Imported Listing Outcomes Related Results Spread Tally read_cases "
        "Received Upload Uploaded",
        "legalretrieve_indexer.authority.standing": "standing_notice",
        "legalretrieve_reranker.details": "Details Flag Measure",
        "legalretrieve_reranker.errors": "Error",
        "legalretrieve_reranker.iacn.records": "Triplet",
        "legalretrieve_reranker.notices": "Notice",
        "legalretrieve_reranker.records": "Alignment Case Comparison Generated Plan Ranked Sentence "
        "SharedBasis Statement",
        "legalretrieve_reranker.reranker": "Reranker",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return __all__
