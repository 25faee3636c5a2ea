"""Everything that scoring needs to know about one text, computed once."""

import json
import struct
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.terms import Floats, Hashes
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.stances import Stances

# The stored order: wider items first, which keeps every array aligned.
_ARRAYS = {
    "spans": "<i4",
    "vector": "<f4",
    "masses": "<f4",
    "terms": "<u4",
    "basis_terms": "<u4",
    "basis_weights": "<f4",
    "affirmed": "<u2",
    "denied": "<u2",
    "clauses": "u1",
    "stance_counts": "u1",
    "counts": "u1",
    "labels": "u1",
    "voices": "u1",
    "rationale_vectors": "i1",
    "stated": "u1",
}
_DTYPES = [np.dtype(code) for code in _ARRAYS.values()]
# The language, the form, `term_norm`, `civil`, and each array's size.
_HEADER = struct.Struct(f"<2sHff{len(_ARRAYS)}I")
VECTOR_SCALE = 255

# A text is a judgment if it holds a court's reasoning.
Form = Literal["facts", "judgment"]
FORMS: tuple[Form, ...] = get_args(Form)


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class Profile:
    """S sentences, R of them rationales, T distinct terms, D dimensions. It holds no sentence's text."""

    language: str
    form: Form
    term_norm: float
    civil: float  # the chance that it is a civil case and not a criminal one
    spans: NDArray[np.int32]  # [S, 2]
    vector: Floats  # [D], the whole case; at most unit length, and zero if no word is known
    masses: Floats  # [R], summing to 1
    terms: Hashes  # [T], sorted
    basis_terms: Hashes  # sorted; stated or predicted
    basis_weights: Floats
    affirmed: NDArray[np.uint16]  # these four are the rationales' `Stances`
    denied: NDArray[np.uint16]
    clauses: NDArray[np.uint8]
    stance_counts: NDArray[np.uint8]
    counts: NDArray[np.uint8]  # [T]
    labels: NDArray[np.uint8]  # [S], positions in `RATIONALES`
    voices: NDArray[np.uint8]  # [S], positions in `VOICES`
    rationale_vectors: NDArray[np.int8]  # [R, D], unit vectors times `VECTOR_SCALE`
    stated: NDArray[np.uint8]  # JSON, decoded only for the hits shown
    running: Hashes | None = None  # the terms in order; only a query needs them, so they are not stored

    @property
    def basis(self) -> list[Basis]:
        """The legal basis that the text states."""
        return [Basis(kind, name) for kind, name in json.loads(self.stated.tobytes())]

    @property
    def stances(self) -> Stances:
        return Stances(self.affirmed, self.denied, self.clauses, self.stance_counts)

    @property
    def nbytes(self) -> int:
        arrays = [getattr(self, name) for name in (*_ARRAYS, "running")]
        return sum(array.nbytes for array in arrays if array is not None)

    def to_bytes(self) -> bytes:
        arrays = [np.asarray(getattr(self, name), dtype) for name, dtype in _ARRAYS.items()]
        sizes = [array.size for array in arrays]
        header = self.language.encode(), FORMS.index(self.form), self.term_norm, self.civil, *sizes
        return b"".join([_HEADER.pack(*header), *(array.tobytes() for array in arrays)])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read without copying: the arrays are views of `data`. Damage raises `ValueError`."""
        if len(data) < _HEADER.size:
            raise ValueError("a profile lacks its header")
        language, form, term_norm, civil, *sizes = _HEADER.unpack_from(data)
        arrays, offset = {}, _HEADER.size
        for name, dtype, size in zip(_ARRAYS, _DTYPES, sizes, strict=True):
            arrays[name] = np.frombuffer(data, dtype, size, offset)
            offset += size * dtype.itemsize
        arrays["spans"] = arrays["spans"].reshape(-1, 2)
        arrays["rationale_vectors"] = arrays["rationale_vectors"].reshape(-1, len(arrays["vector"]))
        return cls(language.decode(), FORMS[form], term_norm, civil, **arrays)


def pack_basis(items: list[Basis]) -> NDArray[np.uint8]:
    """The form in which `Profile.stated` keeps a legal basis."""
    encoded = json.dumps([(item.kind, item.name) for item in items], ensure_ascii=False).encode()
    return np.frombuffer(encoded, np.uint8)
