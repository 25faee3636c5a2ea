"""All judgments here are fictional. Each line starts with its voice, or "-" for none."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from legalretrieve import Reranker
from legalretrieve_reranker.model.bundle import SHIPPED, Bundle
from legalretrieve_reranker.text.analysis import analyse, given_spans
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices import tagging
from legalretrieve_reranker.voices.features import HEAD, TAIL, read_features
from legalretrieve_reranker.voices.network import FILE_NAME, LEARNED, VoiceTagger

LETTERS = "-CPELS"
APPEAL = """\
- Supreme Court of Nowhere
- Roe v. Acme, No. 12
C [Opinion: majority]
C Roe bought an oven from Acme in March 2011.
E Her neighbour testified that the flames reached the ceiling.
L The trial court found that the warning was plain.
L The court also concluded that Roe had misused the oven.
P Roe posits that the label was too small to be read.
P She also complains that the jury was never shown it.
C We hold that a label must be legible.
C The judgment is reversed.
S [Opinion: dissent]
S We hold buyers to what they can read.
S Acme argues that the warning was plain.
S I would affirm the judgment."""
STORY = "My oven caught fire twice. The seller told me it was my fault. My neighbour saw the flames."


def codes(letters):
    return np.array([LETTERS.index(letter) for letter in letters], np.uint8)


def features_of(*sentences):
    spans = np.array(given_spans(sentences), np.int32)
    return read_features("\n".join(sentences), spans, codes("C" * len(sentences)))


@pytest.fixture(scope="module")
def shipped():
    return VoiceTagger.load(SHIPPED)


def test_a_comparison_shows_the_learned_voices_of_a_judgment_and_none_of_a_story():
    lines = APPEAL.splitlines()
    text = [line[2:] for line in lines]
    expected = [VOICES[code] for code in codes(line[0] for line in lines)]
    found = Reranker(device="cpu").compare(STORY, text)
    assert [sentence.voice for sentence in found.b] == expected
    assert analyse(text).voices != expected
    assert {sentence.voice for sentence in found.a} == {None}


def test_captions_and_separate_opinions_stay_whatever_the_tagger_says():
    tagger = VoiceTagger().eval()
    with torch.no_grad():
        tagger.classify.bias[LEARNED.index("court")] = 100
    ruled = codes("--LP--CP---SSP-")
    sentences = ["It was so."] * len(ruled)
    found = tagging.tag(tagger, "\n".join(sentences), np.array(given_spans(sentences), np.int32), ruled)
    assert found.tolist() == codes("--CCCCCC---SSC-").tolist()


def test_the_tagger_is_no_part_of_a_model():
    assert SHIPPED / FILE_NAME not in Bundle().files
    assert (SHIPPED / FILE_NAME).stat().st_size <= 1_500_000


def test_tokens_ignore_case_width_and_the_value_of_a_number():
    one, other = features_of("Roe paid 12, twice."), features_of("ＲＯＥ  paid 34567, twice.")
    assert one.tokens.tolist() == other.tokens.tolist()
    assert len(set(one.tokens.tolist())) == 6


def test_a_long_sentence_is_read_at_both_ends():
    long = features_of("Roe argues " + "and " * 100 + "as follows:", "No")
    assert long.lengths.tolist() == [HEAD + TAIL, 1]
    assert long.tokens[:2].tolist() == features_of("Roe argues").tokens.tolist()
    assert long.cut(0, 1).tokens[-TAIL:].tolist() == features_of("as follows:").tokens.tolist()
    assert long.cut(1, 2).tokens.tolist() == features_of("No").tokens.tolist()


@settings(max_examples=40, deadline=None)
@given(st.lists(st.text(st.sampled_from('ab Z9"“”\n.判*\ud800'), max_size=8), min_size=1, max_size=7))
def test_any_sentences_get_a_voice_each_in_passes_of_any_size(shipped, sentences):
    text, spans = "\n".join(sentences), np.array(given_spans(sentences), np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tagging, "SENTENCES_A_PASS", 3)
        found = tagging.tag(shipped, text, spans, codes("C" * len(spans)))
    assert len(found) == len(sentences)
    assert {VOICES[code] for code in found} <= set(LEARNED)
