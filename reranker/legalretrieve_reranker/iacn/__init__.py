"""IACN, the Interactive Attention Capsule Network. docs/how-it-works.md gives its formulas."""

from legalretrieve_reranker.iacn.reading import partly_read
from legalretrieve_reranker.iacn.scorer import Iacn

__all__ = ["Iacn", "partly_read"]
