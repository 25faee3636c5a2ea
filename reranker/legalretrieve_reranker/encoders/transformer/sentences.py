"""Encode sentences or passages with a transformer, in batches that are bounded by tokens."""

from collections.abc import Sequence
from hashlib import sha256
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.errors import Error

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Pooling = Literal["mean", "cls", "lasttoken"]

# A processor is fastest while a batch stays in its cache; a card needs large batches to be kept busy.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768}
# A batch also ends where its windows fall this far below the first, so that little of it is padding.
MIN_LENGTH_RATIO = 0.75
CHUNK_SIZE = 16_384
CACHE_BYTES = 256 << 20
ENTRY_OVERHEAD_BYTES = 400


class Prompts(NamedTuple):
    """An encoder may expect a prefix before each kind of text, such as "query: "."""

    query: str = ""
    passage: str = ""


class SentenceEncoder:
    """The encoder is thread-safe, and caches vectors by content within `CACHE_BYTES`."""

    def __init__(
        self, model: Any, tokenizer: "Tokenizer", window: int, pooling: Pooling, prompts: Prompts
    ) -> None:
        self.model, self.window, self.pooling = model.eval().requires_grad_(False), window, pooling
        self.prompts = prompts  # those that its files declare
        self.width: int = model.config.hidden_size
        self.batch_tokens = BATCH_TOKENS[model.device.type]
        self.cache: LRUCache[bytes, NDArray[np.float16]] = LRUCache(
            CACHE_BYTES // (2 * self.width + ENTRY_OVERHEAD_BYTES)
        )
        self._lock = Lock()
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(window)
        # "</s>" in a judgment is text.
        tokenizer.encode_special_tokens = True

    def __deepcopy__(self, memo: object) -> Self:
        """Share the encoder between copies, since it is frozen."""
        return self

    def encode(self, sentences: Sequence[str], prompt: str = "") -> Tensor:
        """Return a unit vector for each sentence, [len(sentences), width], on the processor."""
        vectors = np.empty((len(sentences), self.width), np.float16)
        for start in range(0, len(sentences), CHUNK_SIZE):
            some = [prompt + sentence for sentence in sentences[start : start + CHUNK_SIZE]]
            keys = [sha256(sentence.encode()).digest() for sentence in some]
            with self._lock:
                known = {key: self.cache[key] for key in keys if key in self.cache}
                if new := {key: text for key, text in zip(keys, some, strict=True) if key not in known}:
                    made = dict(zip(new, map(np.copy, self._encode(list(new.values()))), strict=True))
                    self.cache.update(made)
                    known |= made
            vectors[start : start + len(some)] = [known[key] for key in keys]
        return torch.from_numpy(vectors).float()

    def windows(self, sentences: list[str]) -> list[list[list[int]]]:
        """Tokenise each sentence, into as many windows as it takes."""
        encodings = self._tokenizer.encode_batch_fast(sentences)
        return [[part.ids for part in (whole, *whole.overflowing)] for whole in encodings]

    @torch.inference_mode()
    def _encode(self, sentences: list[str]) -> NDArray[np.float16]:
        """Encode each sentence as the mean of its windows, weighted by their lengths."""
        windows = [(at, ids) for at, own in enumerate(self.windows(sentences)) for ids in own if ids]
        windows.sort(key=lambda window: -len(window[1]))
        lengths = np.array([len(ids) for _, ids in windows])
        sums, start = torch.zeros(len(sentences), self.width), 0
        while start < len(windows):
            fitting = lengths[start : start + max(1, self.batch_tokens // lengths[start])]
            size = int(np.count_nonzero(fitting >= MIN_LENGTH_RATIO * fitting[0]))
            owners, rows = zip(*windows[start : start + size], strict=True)
            try:
                sums.index_add_(0, torch.tensor(owners), self._pool(rows, fitting[:size]))
            except torch.OutOfMemoryError:
                if size == 1:
                    raise Error("the encoder does not fit in the device's free memory") from None
                self.batch_tokens = size * int(fitting[0]) // 2
            else:
                start += size
        return functional.normalize(sums, dim=1).numpy().astype(np.float16)

    def _pool(self, rows: Sequence[list[int]], lengths: NDArray[np.int64]) -> Tensor:
        """Return each window's pooled vector times its length."""
        present = np.arange(lengths[0]) < lengths[:, None]
        padded = np.full(present.shape, self.model.config.pad_token_id or 0, np.int64)
        padded[present] = np.concatenate(rows)
        ids, mask = (torch.as_tensor(array, device=self.model.device) for array in (padded, present))
        states: Tensor = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        if self.pooling == "mean":
            return (states * mask.unsqueeze(2)).sum(1, dtype=torch.float32).cpu()
        sizes = mask.sum(1)
        chosen = states[:, 0] if self.pooling == "cls" else states[torch.arange(len(rows)), sizes - 1]
        return (chosen.float() * sizes.unsqueeze(1)).cpu()
