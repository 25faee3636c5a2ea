"""What the service answers from: a model, and perhaps an index."""

from typing import TYPE_CHECKING, Any

from legalretrieve_indexer import CaseIndex, Results
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model import Model
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import Text

if TYPE_CHECKING:
    from legalretrieve_indexer import ExistingIndex

WARM_UP_TEXTS = {
    "en": "The tenant paid no rent. The court held that the lease had ended.",
    "zh": "被告未支付租金。本院认为，租赁合同应予解除。",
}


class Engine:
    """`query` is the DSL that nominates candidates in an existing index. No request can change it."""

    def __init__(
        self, source: "Model | CaseIndex | ExistingIndex", query: dict[str, Any] | None = None
    ) -> None:
        self.index = None if isinstance(source, Model) else source
        self._query = query
        # Fixed at the start, so reranking never waits on a cluster, and batches of one search agree.
        self.reranker = Reranker(source if isinstance(source, Model) else source.model)

    def compare(self, a: Text, b: Text) -> Comparison:
        """With the index's present model, so that the score is the one that a search gives."""
        return (self.reranker if self.index is None else Reranker(self.index.model)).compare(a, b)

    def search(self, text: str, k: int, depth: int, ranker: str, explain: bool) -> Results:
        assert self.index is not None
        if isinstance(self.index, CaseIndex):
            return self.index.search(text, k=k, depth=depth, ranker=ranker, explain=explain)
        if ranker != "iot":
            raise Error("ranker: an existing index can be searched only with 'iot'")
        return self.index.search(text, k=k, depth=depth, query=self._query, explain=explain)

    def warm_up(self) -> None:
        """Load each language's dictionary and weights, which the first caller would otherwise wait for."""
        for language in self.reranker.model.bundle.languages:
            self.reranker.compare(WARM_UP_TEXTS[language], WARM_UP_TEXTS[language])
