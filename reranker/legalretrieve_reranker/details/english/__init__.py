"""Details of judgments in English."""

from legalretrieve_reranker.details.english.reading import read

__all__ = ["read"]
