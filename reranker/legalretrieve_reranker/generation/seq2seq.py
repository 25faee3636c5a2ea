"""A Hugging Face sequence-to-sequence model, as a reader of token ids and a writer of explanations."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from legalretrieve_reranker.encoders.transformer.sentences import fastest_dtype
from legalretrieve_reranker.generation.vocabulary import Ids, Vocabulary

# Token ids to one tensor for each row.
Read = Callable[[Sequence[Ids]], list[Tensor]]

BATCH_TOKENS = 2048
WRITING_BATCH = 32
COMPACT_BELOW = 0.7  # copying the cache costs nearly a step, so a few finished rows ride along
IGNORED = -100


@dataclass(frozen=True)
class Shape:
    """What is fixed before training, and needed again to run the result."""

    language: str
    input_tokens: int
    output_tokens: int
    start_token: int
    end_token: int
    frozen_encoder: bool


class Seq2Seq:
    def __init__(self, model: Any, vocabulary: Vocabulary, shape: Shape) -> None:
        self.model, self.vocabulary, self.shape = model.eval(), vocabulary, shape
        self.encoder: nn.Module = model.get_encoder()
        self.encoder.requires_grad_(not shape.frozen_encoder)

    @property
    def device(self) -> torch.device:
        device: torch.device = self.model.device
        return device

    @property
    def width(self) -> int:
        return int(self.model.get_input_embeddings().embedding_dim)

    def copy(self) -> Self:
        """A model to tune apart from this one. Frozen weights are shared."""
        shared = {id(weight): weight for weight in self.model.parameters() if not weight.requires_grad}
        return type(self)(deepcopy(self.model, shared), self.vocabulary, self.shape)

    def tuned(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}

    def states(self, rows: Sequence[Ids]) -> list[Tensor]:
        """The encoder's output for each row, [tokens, width]."""
        found: dict[int, Tensor] = {}
        for batch in _like_lengths(rows):
            ids, mask = _padded([torch.tensor(rows[at], device=self.device) for at in batch])
            with self._precision():
                hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            found |= {at: own[: len(rows[at])] for at, own in zip(batch, hidden, strict=True)}
        return [found[at] for at in range(len(rows))]

    def means(self, rows: Sequence[Ids]) -> list[Tensor]:
        """One vector for each row."""
        return [states.float().mean(0) for states in self.states(rows)]

    def loss(self, states: Sequence[Tensor], explanations: Sequence[str]) -> Tensor:
        """Equation 15, as a mean over tokens."""
        start, end = self.shape.start_token, self.shape.end_token
        rows = [
            torch.tensor([start, *self.vocabulary.encode(text, self.shape.output_tokens - 1), end])
            for text in explanations
        ]
        given = pad_sequence([row[:-1] for row in rows], batch_first=True, padding_value=end)
        wanted = pad_sequence([row[1:] for row in rows], batch_first=True, padding_value=IGNORED)
        hidden, mask = self._joined(states)
        with self._precision():
            output = self.model(
                encoder_outputs=(hidden,),
                attention_mask=mask,
                decoder_input_ids=given.to(self.device),
                use_cache=False,
            )
        return functional.cross_entropy(output.logits.flatten(0, 1).float(), wanted.flatten().to(self.device))

    @torch.no_grad()
    def write(self, sources: Sequence[Ids], read: Read) -> list[str]:
        """Greedy decoding, so that the same cases always get the same text."""
        texts: list[str] = []
        for at in range(0, len(sources), WRITING_BATCH):
            states = read(sources[at : at + WRITING_BATCH])
            with self._precision():
                texts += map(self.vocabulary.decode, self._decode(*self._joined(states)))
        return texts

    def _decode(self, hidden: Tensor, mask: Tensor) -> list[list[int]]:
        """Unlike `generate`, it drops finished rows, so one rambling text does not hold up its batch."""
        end, cache = self.shape.end_token, None
        written = torch.full((len(mask), self.shape.output_tokens + 1), end, device=self.device)
        written[:, 0] = self.shape.start_token
        rows = torch.arange(len(mask), device=self.device)
        going = torch.ones_like(rows, dtype=torch.bool)
        for step in range(self.shape.output_tokens):
            output = self.model(
                encoder_outputs=(hidden,),
                attention_mask=mask,
                decoder_input_ids=written[rows, step, None],
                cache=cache,
                use_cache=True,
            )
            cache, tokens = output.cache, output.logits[:, -1].argmax(1)
            going &= tokens != end
            written[rows[going], step + 1] = tokens[going]
            if not going.any():
                break
            if going.float().mean() < COMPACT_BELOW:
                cache.batch_select_indices(going.nonzero()[:, 0])
                hidden, mask, rows, going = hidden[going], mask[going], rows[going], going[going]
        return [[token for token in row if token != end] for row in written[:, 1:].tolist()]

    def _joined(self, states: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        return _padded([own.to(self.device, self._dtype) for own in states])

    @property
    def _dtype(self) -> torch.dtype:
        return fastest_dtype(self.device)

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self._dtype == torch.bfloat16)


def remembering(read: Read) -> Read:
    """Read each distinct row once. Only for a frozen encoder; what is remembered stays off the GPU."""
    known: dict[Ids, Tensor] = {}

    def recall(rows: Sequence[Ids]) -> list[Tensor]:
        new = [row for row in dict.fromkeys(rows) if row not in known]
        for batch in _like_lengths(new):
            own = [new[at] for at in batch]
            known.update(zip(own, (found.to("cpu", copy=True) for found in read(own)), strict=True))
        return [known[row] for row in rows]

    return recall


def _like_lengths(rows: Sequence[Ids]) -> Iterator[list[int]]:
    order = sorted(range(len(rows)), key=lambda at: -len(rows[at]))
    while order:
        size = max(1, BATCH_TOKENS // len(rows[order[0]]))
        yield order[:size]
        del order[:size]


def _padded(rows: list[Tensor]) -> tuple[Tensor, Tensor]:
    masks = [row.new_ones(len(row), dtype=torch.long) for row in rows]
    return pad_sequence(rows, batch_first=True), pad_sequence(masks, batch_first=True)
