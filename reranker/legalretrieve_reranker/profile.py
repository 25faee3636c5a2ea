"""Everything that scoring needs to know about one text, computed once."""

import json
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.terms import Floats, Hashes

# The stored order: wider items first, which keeps every array aligned.
_ARRAYS = {
    "spans": "<i4",
    "vector": "<f4",
    "masses": "<f4",
    "terms": "<u4",
    "basis_terms": "<u4",
    "basis_weights": "<f4",
    "counts": "u1",
    "labels": "u1",
    "rationale_vectors": "i1",
    "stated": "u1",
}
_HEADER = np.dtype([("language", "S4"), ("term_norm", "<f4"), ("sizes", "<u4", len(_ARRAYS))])
VECTOR_SCALE = 255


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """S sentences, R of them rationales, T distinct terms, D dimensions. It holds no sentence's text."""

    language: str
    term_norm: float
    spans: NDArray[np.int32]  # [S, 2]
    vector: Floats  # [D], the whole case; at most unit length, and zero if no word is known
    masses: Floats  # [R], summing to 1
    terms: Hashes  # [T], sorted
    basis_terms: Hashes  # sorted; stated or predicted
    basis_weights: Floats
    counts: NDArray[np.uint8]  # [T]
    labels: NDArray[np.uint8]  # [S], positions in `RATIONALES`
    rationale_vectors: NDArray[np.int8]  # [R, D], unit vectors times `VECTOR_SCALE`
    stated: NDArray[np.uint8]  # JSON, decoded only for the hits shown

    @property
    def basis(self) -> list[Basis]:
        """The legal basis that the text states."""
        return [Basis(kind, name) for kind, name in json.loads(self.stated.tobytes())]

    @property
    def nbytes(self) -> int:
        return sum(getattr(self, name).nbytes for name in _ARRAYS)

    def to_bytes(self) -> bytes:
        arrays = [np.asarray(getattr(self, name), dtype) for name, dtype in _ARRAYS.items()]
        header = np.array((self.language, self.term_norm, [array.size for array in arrays]), _HEADER)
        return b"".join(array.tobytes() for array in (header, *arrays))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read without copying: the arrays are views of `data`."""
        language, term_norm, sizes = np.frombuffer(data, _HEADER, 1).item()
        arrays, offset = {}, _HEADER.itemsize
        for (name, dtype), size in zip(_ARRAYS.items(), sizes.tolist(), strict=True):
            arrays[name] = np.frombuffer(data, dtype, size, offset)
            offset += arrays[name].nbytes
        arrays["spans"] = arrays["spans"].reshape(-1, 2)
        arrays["rationale_vectors"] = arrays["rationale_vectors"].reshape(-1, len(arrays["vector"]))
        return cls(language.decode(), term_norm, **arrays)


def pack_basis(items: list[Basis]) -> NDArray[np.uint8]:
    """The form in which `Profile.stated` keeps a legal basis."""
    encoded = json.dumps([(item.kind, item.name) for item in items], ensure_ascii=False).encode()
    return np.frombuffer(encoded, np.uint8)
