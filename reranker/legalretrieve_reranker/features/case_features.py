"""Everything that scoring needs to know about one text, computed once."""

import json
import struct
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.terms import Floats, Hashes
from legalretrieve_reranker.records import Basis

# The stored order: wider items first, which keeps every array aligned. Format 1 filled the `unused` ones.
_ARRAYS = {
    "spans": "<i4",
    "vector": "<f4",
    "masses": "<f4",
    "terms": "<u4",
    "basis_terms": "<u4",
    "basis_weights": "<f4",
    "unused_1": "<u2",
    "unused_2": "<u2",
    "unused_3": "u1",
    "unused_4": "u1",
    "counts": "u1",
    "labels": "u1",
    "voices": "u1",
    "rationale_vectors": "i1",
    "stated": "u1",
}
# The language, the form, `term_norm`, `civil`, and each array's size.
_HEADER = struct.Struct(f"<2sHff{len(_ARRAYS)}I")
# These follow at the next multiple of four bytes. Format 1 ends before them, so there they are empty.
_PASSAGE_ARRAYS = {"block_sizes": "<u4", "places": "<u2", "words": "<u2", "block_reasons": "?"}
_PASSAGE_HEADER = struct.Struct(f"<{len(_PASSAGE_ARRAYS)}I")
# The shape of `passage_vectors`, which come last, and only from a model with a transformer.
_VECTORS_HEADER = struct.Struct("<II")
NO_VECTORS = np.zeros((0, 0), np.int8)
VECTOR_SCALE = 255
MAX_ROWS = 1 << 16  # of a vocabulary, since `words` are stored in 16 bits

# A text is a judgment if it holds a court's reasoning.
Form = Literal["facts", "judgment"]
FORMS: tuple[Form, ...] = get_args(Form)


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class CaseFeatures:
    """A text's features: S sentences, R rationales, T distinct terms, D dimensions. No text is stored.

    The sentences are cut into P blocks of a few dozen words, and a passage is a run of blocks.
    """

    language: str
    form: Form
    term_norm: float
    civil: float  # the probability that it is a civil case and not a criminal one
    spans: NDArray[np.int32]  # [S, 2]
    vector: Floats  # the whole case; at most unit length, and zero if no word is known
    masses: Floats  # [R], summing to 1
    terms: Hashes  # [T], sorted
    basis_terms: Hashes  # sorted; stated or predicted
    basis_weights: Floats
    counts: NDArray[np.uint8]  # [T]
    labels: NDArray[np.uint8]  # [S], positions in `RATIONALES`
    voices: NDArray[np.uint8]  # [S], positions in `VOICES`
    rationale_vectors: NDArray[np.int8]  # [R, D], unit vectors times `VECTOR_SCALE`
    stated: NDArray[np.uint8]  # JSON, decoded only for the hits shown
    block_sizes: NDArray[np.uint32]  # [P], how many of `words` each block has
    places: NDArray[np.uint16]  # the block of each occurrence, for each of `terms` in turn
    words: NDArray[np.uint16]  # the known words of the facts and reasoning, as rows of the vocabulary
    block_reasons: NDArray[np.bool_]  # [P], whether it holds reasoning; all do if the text has none
    passage_vectors: NDArray[np.int8] = field(default_factory=lambda: NO_VECTORS)  # a transformer's
    # Only a query needs these, so they are not stored.
    sequence: Hashes | None = None  # the terms in order
    passages: tuple[str, ...] = ()  # the texts behind `passage_vectors`, to read with the query's prompt

    @property
    def basis(self) -> list[Basis]:
        """The legal basis that the text states."""
        return [Basis(kind, name) for kind, name in json.loads(self.stated.tobytes())]

    @property
    def nbytes(self) -> int:
        return sum(getattr(getattr(self, own.name), "nbytes", 0) for own in fields(self))

    def to_bytes(self) -> bytes:
        first, sizes = self._packed(_ARRAYS)
        second, passage_sizes = self._packed(_PASSAGE_ARRAYS)
        header = _HEADER.pack(
            self.language.encode(), FORMS.index(self.form), self.term_norm, self.civil, *sizes
        )
        parts = [header, first, bytes(-len(first) % 4), _PASSAGE_HEADER.pack(*passage_sizes), second]
        if self.passage_vectors.size:
            parts += [_VECTORS_HEADER.pack(*self.passage_vectors.shape), self.passage_vectors.tobytes()]
        return b"".join(parts)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read without copying: the arrays are views of `data`. Damage raises `ValueError`."""
        try:
            language, form, term_norm, civil, *sizes = _HEADER.unpack_from(data)
            arrays, end = _unpacked(data, _HEADER.size, _ARRAYS, sizes)
            sizes = [0] * len(_PASSAGE_ARRAYS)
            if end < len(data):
                end += -end % 4 + _PASSAGE_HEADER.size
                sizes = list(_PASSAGE_HEADER.unpack_from(data, end - _PASSAGE_HEADER.size))
            later, end = _unpacked(data, end, _PASSAGE_ARRAYS, sizes)
            if end < len(data):
                vectors = np.frombuffer(data, np.int8, offset=end + _VECTORS_HEADER.size)
                later["passage_vectors"] = vectors.reshape(_VECTORS_HEADER.unpack_from(data, end))
        except struct.error as cause:
            raise ValueError("the stored features lack a header") from cause
        arrays |= later
        arrays["spans"] = arrays["spans"].reshape(-1, 2)
        arrays["rationale_vectors"] = arrays["rationale_vectors"].reshape(len(arrays["masses"]), -1)
        return cls(language.decode(), FORMS[form], term_norm, civil, **arrays)

    def _packed(self, layout: dict[str, str]) -> tuple[bytes, list[int]]:
        arrays = [np.asarray(getattr(self, name, ()), dtype) for name, dtype in layout.items()]
        return b"".join(array.tobytes() for array in arrays), [array.size for array in arrays]


def _unpacked(
    data: bytes, offset: int, layout: dict[str, str], sizes: list[int]
) -> tuple[dict[str, Any], int]:
    arrays = {}
    for (name, dtype), size in zip(layout.items(), sizes, strict=True):
        array = np.frombuffer(data, dtype, size, offset)
        offset += array.nbytes
        if not name.startswith("unused"):
            arrays[name] = array
    return arrays, offset


def pack_basis(items: list[Basis]) -> NDArray[np.uint8]:
    """Encode a legal basis for `CaseFeatures.stated`."""
    encoded = json.dumps([(item.kind, item.name) for item in items], ensure_ascii=False).encode()
    return np.frombuffer(encoded, np.uint8)
