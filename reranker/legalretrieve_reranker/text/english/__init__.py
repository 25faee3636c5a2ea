"""English judgments from the countries in `jurisdictions`."""

from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.english.legal_basis import basis
from legalretrieve_reranker.text.english.sectioning import sections
from legalretrieve_reranker.text.english.splitting import sentences
from legalretrieve_reranker.text.english.stemming import words
from legalretrieve_reranker.text.english.voicing import voices

__all__ = ["basis", "quantities", "sections", "sentences", "voices", "words"]
