"""IOT-Match's stages two and three: generated explanations, and the matcher that chooses among them."""

from legalretrieve_reranker.generation.generator import Generated, Generator

__all__ = ["Generated", "Generator"]
