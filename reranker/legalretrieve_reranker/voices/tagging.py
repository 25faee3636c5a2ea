"""The voices that are shown. The score keeps the rules' voices, so no index holds the tagger."""

from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.bundle import SHIPPED
from legalretrieve_reranker.text.english.voicing import REPORT_REACH
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices.features import read_features
from legalretrieve_reranker.voices.network import LEARNED, VoiceTagger

NONE, COURT, PARTY = map(VOICES.index, (None, "court", "party"))
CODES = np.array([VOICES.index(voice) for voice in LEARNED], np.uint8)
# A claim shown as the court's is the worst mistake, so a party's voice wins at a third of another's odds.
LEANING = np.log([3 if voice == "party" else 1 for voice in LEARNED])
SENTENCES_A_PASS = 2000  # bounds the memory


def shown_voices(features: CaseFeatures, text: str) -> NDArray[np.uint8]:
    """Return positions in `VOICES`. Only English judgments are tagged: in a bare story no court speaks."""
    if features.language != "en" or COURT not in features.voices:
        return features.voices
    return tag(_shipped(), text, features.spans, features.voices)


def tag(
    tagger: VoiceTagger, text: str, spans: NDArray[np.int32], ruled: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Return the voice of each sentence, given the rules'."""
    features = read_features(text, spans, ruled)
    with torch.inference_mode():
        logits = [
            tagger(features.cut(at, at + SENTENCES_A_PASS)) for at in range(0, len(spans), SENTENCES_A_PASS)
        ]
    return np.where(revisable(ruled), CODES[(np.concatenate(logits) + LEANING).argmax(1)], ruled)


def revisable(ruled: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Select the sentences to relabel: all but captions, closing matter and separate opinions.

    The rules also give no voice to the few sentences after a claim that may be more of it or its answer.
    """
    voiced = np.flatnonzero(ruled != NONE)
    found = np.isin(ruled, CODES)
    gaps = np.diff(voiced) - 1
    for at in np.flatnonzero((ruled[voiced[:-1]] == PARTY) & (gaps > 0) & (gaps <= REPORT_REACH)):
        found[voiced[at] : voiced[at + 1]] = True
    return found


@cache
def _shipped() -> VoiceTagger:
    return VoiceTagger.load(SHIPPED)
