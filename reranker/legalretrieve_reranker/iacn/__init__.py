"""IACN, the Interactive Attention Capsule Network. docs/iacn.md gives its formulas."""

from legalretrieve_reranker.iacn.reading import reading_notice
from legalretrieve_reranker.iacn.scorer import Iacn

__all__ = ["Iacn", "reading_notice"]
