"""Stages two and three, loaded and run on one pair of cases."""

from pathlib import Path

import torch

from legalretrieve_reranker.generation.inputs import Side, rationales
from legalretrieve_reranker.generation.matcher import matcher_rows
from legalretrieve_reranker.generation.seq2seq import remembering
from legalretrieve_reranker.generation.storage import load_generators, load_matcher, load_pretrained


class Chain:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self._reader = load_pretrained(folder, device)
        self._generators = load_generators(folder, self._reader)
        self._matcher = load_matcher(folder, self._reader)
        self.language = self._reader.shape.language

    @torch.no_grad()
    def run(self, a: Side, b: Side) -> tuple[list[str], list[float]]:
        """The candidate explanation and the probability of each verdict."""
        reader = self._reader
        source = reader.vocabulary.pair(a, b, reader.shape.input_tokens)
        frozen = remembering(reader.states) if reader.shape.frozen_encoder else None
        candidates = [own.write([source], frozen or own.states)[0] for own in self._generators]
        vectors = torch.stack(reader.means(matcher_rows(reader, rationales(a), rationales(b), candidates)))
        logits = self._matcher(*self._matcher.embed(vectors.unsqueeze(0)))
        return candidates, logits[0].softmax(0).tolist()
