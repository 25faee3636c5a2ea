"""IOT-Match's stages two and three: written reasons, and the matcher that weighs them."""

from legalretrieve_reranker.generation.generator import Generator
from legalretrieve_reranker.records import Generated, Statement

__all__ = ["Generated", "Generator", "Statement"]
