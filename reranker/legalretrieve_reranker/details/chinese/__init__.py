"""Details of judgments in Chinese."""

from legalretrieve_reranker.details.chinese.reading import read

__all__ = ["read"]
