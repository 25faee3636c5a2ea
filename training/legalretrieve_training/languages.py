"""The training settings that differ between languages. See also `legalretrieve_reranker.languages`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from legalretrieve_reranker.features.terms import TermKind
from legalretrieve_reranker.model.parameters import UNTRAINED
from legalretrieve_reranker.scoring.head import Head, Way


class Backbone(NamedTuple):
    """A pretrained model that a judge starts from, and the size that it is cut down to."""

    name: str
    revision: str
    specials: tuple[str, str, str]  # the start, end and unknown tokens
    words: int
    layers: int
    positions: int


class TrainingSettings(NamedTuple):
    terms: TermKind
    block_words: int  # a passage is a run of blocks of about this size
    section_sentences: int  # how many of a section's first sentences train the sentence vectors
    opening_share: float  # how often a sample of the reasoning comes from its opening
    longest_word_vector: float  # without a cap, a rare word such as a piece of a name can outweigh a sentence
    projection_rate: float  # the learning rate of the sentence affinity
    heads: Mapping[Way, Head]  # the starting heads, with the values that no label here can teach
    shingle_characters: int  # for finding near copies
    iacn_epochs: int
    iacn_table_shares: tuple[float, float, float]  # of the word tables for legal basis, cases and sentences
    judge_backbone: Backbone
    judge_flips: tuple[int, int]  # the sentences to flip in all, and the most with one phrase


TRAINING = {
    "zh": TrainingSettings(
        terms="bigrams",
        block_words=40,
        # A Chinese judgment opens each section with the gist, and goes on to pages of evidence.
        section_sentences=14,
        opening_share=0.5,
        longest_word_vector=3.5,
        projection_rate=2e-5,  # low, since the few hundred labelled alignments are soon overfitted
        heads={
            "ask": UNTRAINED,
            "facts": replace(UNTRAINED, engine_repeat_power=1.0, dense_weight=0.45),
            "judgment": replace(UNTRAINED, dense_weight=0.45),
        },
        shingle_characters=4,
        iacn_epochs=8,
        iacn_table_shares=(1.0, 0.5, 0.25),
        judge_backbone=Backbone(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            ("<s>", "</s>", "<unk>"),
            words=9000,
            layers=6,
            positions=130,
        ),
        judge_flips=(15_000, 1),
    ),
    "en": TrainingSettings(
        terms="word_pairs",
        block_words=30,
        section_sentences=60,
        opening_share=0.15,
        longest_word_vector=math.inf,
        projection_rate=2e-4,
        heads={
            "ask": UNTRAINED,
            "facts": replace(UNTRAINED, aligned_below=0.8, engine_idf_power=1.0),
            "judgment": replace(UNTRAINED, engine_idf_power=1.0, dense_weight=0.45),
        },
        shingle_characters=16,
        iacn_epochs=4,
        iacn_table_shares=(0.5, 1.0, 0.25),
        judge_backbone=Backbone(
            "cross-encoder/nli-deberta-v3-xsmall",
            "a150876415327c80daeff35ca6f68f5ed8cf5c24",
            ("[CLS]", "[SEP]", "[UNK]"),
            words=13000,
            layers=12,
            positions=163,
        ),
        judge_flips=(900, 25),  # few, since this backbone lacks only the law's own antonyms
    ),
}
