"""The voice tagger's features. They are computed at search time, so no loop goes over the words."""

import string
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.text.normalise import fold

ROWS = 24_000  # to which tokens are hashed
# In tokens. Who speaks is said early in a sentence, and its end may hand over to the next.
HEAD, TAIL = 30, 3
PLACES = 2 * (HEAD + TAIL)  # each with and without a capital
SIGNS = 2 * len(VOICES) + 8

# One byte a character, with curly quotation marks.
_ENCODING = "cp1252"
_LETTER, _DIGIT, _MARK = 1, 2, 3
_KINDS = np.zeros(256, np.uint8)
_KINDS[list(string.ascii_letters.encode())] = _LETTER
_KINDS[list(string.digits.encode())] = _DIGIT
_KINDS[list('.,:;?()[§¶"“”'.encode(_ENCODING))] = _MARK
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), string.ascii_lowercase.encode() + b"0" * 10
)
_QUOTATION_REACH = 2000  # characters, over which a quotation that is never closed fades


class VoiceFeatures(NamedTuple):
    """S sentences, and the T tokens that are read of them: words, numbers and some punctuation."""

    tokens: NDArray[np.int64]  # [T]
    places: NDArray[np.int64]  # [T]
    lengths: NDArray[np.int64]  # [S], in tokens
    signs: NDArray[np.float32]  # [S, SIGNS], starting with the rules' voice, one-hot

    def cut(self, start: int, stop: int) -> "VoiceFeatures":
        """Return a stretch of the sentences."""
        own = slice(self.lengths[:start].sum(), self.lengths[:stop].sum())
        return VoiceFeatures(
            self.tokens[own], self.places[own], self.lengths[start:stop], self.signs[start:stop]
        )


def read_features(text: str, spans: NDArray[np.int32], voices: NDArray[np.uint8]) -> VoiceFeatures:
    """Return the features of a text's sentences. `voices` are the rules', as positions in `VOICES`."""
    encoded = fold(text).encode(_ENCODING, "replace")
    codes = np.frombuffer(encoded, np.uint8)
    starts, ends = _token_spans(codes)
    first, last = np.searchsorted(starts, spans.T)
    lengths = np.minimum(last - first, HEAD + TAIL)
    places = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    read = places + np.where(places < HEAD, np.repeat(first, lengths), np.repeat(last - lengths, lengths))
    starts, ends = starts[read], ends[read]
    # A sentence's last token always has the last place.
    places[lengths.cumsum()[lengths > 0] - 1] = HEAD + TAIL - 1
    capitals = (codes[starts] >= ord("A")) & (codes[starts] <= ord("Z"))
    tokens = _hashed(encoded.translate(_PLAIN), starts, ends)
    return VoiceFeatures(tokens, 2 * places + capitals, lengths, _signs(codes, spans, voices))


def _token_spans(codes: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the tokens' starts and ends. A token is a run of letters, a run of digits, or one mark."""
    kinds = np.pad(_KINDS.take(codes), 1)
    borders = np.flatnonzero((kinds[1:] != kinds[:-1]) | (kinds[1:] == _MARK))
    filled = np.flatnonzero(kinds[borders + 1])
    return borders[filled], borders[filled + 1]


def _hashed(plain: bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.int64]:
    """Hash each token by its first eight characters and its last. All numbers are one token."""
    codes = np.frombuffer(plain, np.uint8)
    eights = np.ndarray(len(plain), "<u8", plain + bytes(8), strides=1)[starts]
    sizes = np.where(codes[starts] == ord("0"), 1, np.minimum(ends - starts, 8)).astype(np.uint64)
    keys = (eights << (64 - 8 * sizes)) + codes[ends - 1]
    mixed = (keys ^ (keys >> 32)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed >> 32) % ROWS, np.int64)


def _signs(
    codes: NDArray[np.uint8], spans: NDArray[np.int32], voices: NDArray[np.uint8]
) -> NDArray[np.float32]:
    """Return the rules' voices, and each sentence's place among paragraphs and quotations."""
    starts, ends = spans.T
    breaks, opens, closes, straight = (np.flatnonzero(codes == mark) for mark in '\n“”"'.encode(_ENCODING))
    opens_paragraph = _since(breaks, starts) <= starts - np.append(0, ends[:-1])
    # A straight mark opens a quotation if it stands apart from the word before it and touches the next.
    opening = np.isin(codes[straight - 1], list(b" \n-:(")) & (codes.take(straight + 1, mode="clip") > 32)
    opens, closes = (
        np.sort(np.append(opens, straight[opening])),
        np.sort(np.append(closes, straight[~opening])),
    )
    bounds = np.stack([starts + 1, ends], 1)
    opened = _since(opens, bounds)
    given, order = np.eye(len(VOICES))[voices], np.arange(len(spans))
    return np.column_stack(
        [
            given,
            # The whole judgment's voices tell an appeal from a trial.
            np.broadcast_to(np.sqrt(given.mean(0)), given.shape),
            opens_paragraph,
            np.append(opens_paragraph[1:], True),
            # Some sources give every sentence a line.
            np.full(len(spans), opens_paragraph.mean()),
            np.exp(-opened / _QUOTATION_REACH) * (opened < _since(closes, bounds)),
            np.log1p(ends - starts) - 4.5,
            order / len(spans),
            np.exp(-order / 30),
        ]
    ).astype(np.float32)


def _since(marks: NDArray[np.int64], places: NDArray[np.int32]) -> NDArray[np.int64]:
    """Return the distance to each place from the mark before it, or a huge one if there is none."""
    return np.asarray(places - np.append(-(10**7), marks)[np.searchsorted(marks, places)], np.int64)
