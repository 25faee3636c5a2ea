"""What the service answers from: a model, and perhaps an index."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from legalretrieve_indexer import CaseIndex, ExistingIndex, Results
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.model import Model
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import Text

WARM_UP_TEXTS = {
    "en": "The tenant paid no rent. The court held that the lease had ended.",
    "zh": "被告未支付租金。本院认为，租赁合同应予解除。",
}


class BackendError(Error):
    """The index or its cluster failed, through no fault of the request."""


@contextmanager
def _blaming_the_backend() -> Iterator[None]:
    """A request's options are checked beforehand, so only its text can still be at fault."""
    try:
        yield
    except TextError:
        raise
    except Error as cause:
        raise BackendError(str(cause)) from cause


class Engine:
    """`query` is the DSL that nominates candidates in an existing index. No request can change it."""

    def __init__(
        self, source: Model | CaseIndex | ExistingIndex, query: dict[str, Any] | None = None
    ) -> None:
        self.index = None if isinstance(source, Model) else source
        self._query = query
        # Fixed at the start, so reranking never waits on a cluster, and batches of one search agree.
        self.reranker = Reranker(source if isinstance(source, Model) else source.model)

    def compare(self, a: Text, b: Text) -> Comparison:
        """With the index's present model, so that the score is the one that a search gives."""
        with _blaming_the_backend():
            reranker = self.reranker if self.index is None else Reranker(self.index.model)
        return reranker.compare(a, b)

    def search(self, text: str, k: int, depth: int, ranker: str, explain: bool) -> Results:
        assert self.index is not None
        if isinstance(self.index, ExistingIndex) and ranker != "iot":
            raise Error("ranker: an existing index can be searched only with 'iot'")
        with _blaming_the_backend():
            if isinstance(self.index, ExistingIndex):
                return self.index.search(text, k=k, depth=depth, query=self._query, explain=explain)
            return self.index.search(text, k=k, depth=depth, ranker=ranker, explain=explain)

    def warm_up(self) -> None:
        """Load what the first caller would otherwise wait for. A faulty DSL shows itself here too."""
        for language in self.reranker.model.bundle.languages:
            text = WARM_UP_TEXTS[language]
            self.reranker.compare(text, text)
            if self.index is not None:
                self.search(text, k=1, depth=1, ranker="iot", explain=False)
