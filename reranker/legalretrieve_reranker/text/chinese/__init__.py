"""Judgments of the courts of mainland China."""

from legalretrieve_reranker.text.chinese.amounts import quantities
from legalretrieve_reranker.text.chinese.legal_basis import basis
from legalretrieve_reranker.text.chinese.sectioning import sections
from legalretrieve_reranker.text.chinese.segmentation import words
from legalretrieve_reranker.text.chinese.splitting import sentences
from legalretrieve_reranker.text.chinese.voicing import voices

__all__ = ["basis", "quantities", "sections", "sentences", "voices", "words"]
