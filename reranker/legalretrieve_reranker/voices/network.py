"""The voice tagger: a convolution over each sentence's tokens, then an LSTM over the sentences."""

from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.records import Voice
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices.features import PLACES, ROWS, SIGNS, VoiceFeatures

FILE_NAME = "voices-en.safetensors"
# Separate opinions are found by rule, from their headings.
LEARNED: tuple[Voice, ...] = ("court", "party", "evidence", "lower_court")
WORD_WIDTH, GRAM_WIDTH, WIDTH = 32, 16, 64


class VoiceTagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Counted from unlabelled judgments and then frozen, so that like words act alike.
        self.word_embeddings = nn.Parameter(torch.zeros(ROWS, WORD_WIDTH), requires_grad=False)
        self.gram_embeddings = nn.Parameter(0.01 * torch.randn(ROWS, GRAM_WIDTH))  # tokens and their pairs
        self.places = nn.Parameter(0.1 * torch.randn(PLACES, WORD_WIDTH))
        self.convolution = nn.Linear(3 * WORD_WIDTH, WIDTH)
        self.read_words = nn.Linear(WIDTH + WORD_WIDTH, WIDTH)
        self.read_grams = nn.Linear(GRAM_WIDTH, WIDTH, bias=False)
        self.read_signs = nn.Linear(SIGNS, WIDTH)
        self.context = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)
        self.classify = nn.Linear(2 * WIDTH, len(LEARNED))
        self.trust = nn.Parameter(torch.zeros(len(VOICES), len(LEARNED)))  # in the rules' own voice
        self.dropout = nn.Dropout(0.3)

    def forward(self, features: VoiceFeatures) -> Tensor:
        """Return logits [S, 4] for consecutive sentences."""
        tokens, places, lengths, signs = map(torch.from_numpy, features)
        offsets = lengths.cumsum(0) - lengths
        state = (
            self.read_words(self.dropout(self._words(tokens, places, lengths, offsets)))
            + self.read_grams(self._grams(tokens, offsets) / (lengths.unsqueeze(1) + 4).sqrt())
            + self.read_signs(signs)
        ).relu()
        logits: Tensor = self.classify(self.dropout(torch.cat([state, self.context(state)[0]], 1)))
        return logits + signs[:, : len(VOICES)] @ self.trust

    def _words(self, tokens: Tensor, places: Tensor, lengths: Tensor, offsets: Tensor) -> Tensor:
        """Return each sentence's strongest phrases of three tokens, and its mean word."""
        words = functional.embedding(tokens, self.word_embeddings)
        if self.training:
            words = words * (torch.rand(len(words), 1) > 0.1)
        words = words + functional.embedding(places, self.places)
        # Tap by tap, which saves copying each word three times.
        before, own, after = self.convolution.weight.T.chunk(3)
        phrases = torch.addmm(self.convolution.bias, words, own)
        phrases[1:].addmm_(words[:-1], before)
        phrases[:-1].addmm_(words[1:], after)
        sentences = torch.repeat_interleave(lengths).unsqueeze(1).expand_as(phrases)
        strongest = torch.zeros(len(lengths), WIDTH).scatter_reduce(0, sentences, phrases, "amax")
        mean = functional.embedding_bag(tokens, self.word_embeddings, offsets)
        return torch.cat([strongest, 3 * mean], 1)

    def _grams(self, tokens: Tensor, offsets: Tensor) -> Tensor:
        grams = torch.stack([tokens, (31 * tokens + 7919 * tokens.roll(1)) % ROWS], 1).flatten()
        kept = functional.dropout(torch.ones(len(grams)), 0.5) if self.training else None
        return functional.embedding_bag(
            grams, self.gram_embeddings, 2 * offsets, mode="sum", per_sample_weights=kept
        )

    def save(self, folder: Path) -> Path:
        (folder / FILE_NAME).write_bytes(save(compress(self.state_dict())))
        return folder / FILE_NAME

    @classmethod
    def load(cls, folder: Path) -> Self:
        tagger = cls()
        tagger.load_state_dict(expand(load_file(folder / FILE_NAME)))
        return tagger.eval()
