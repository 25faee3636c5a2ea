"""Make the recipe's training pairs as running text: a query, and its positive passage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice

import numpy as np
import torch

from legalretrieve_reranker.encoders.transformer.passages import passage_text, split_passages
from legalretrieve_reranker.features.extract import body
from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.corpus import Corpus, Judgment, analysed
from legalretrieve_training.data.written import Example, read_examples
from legalretrieve_training.stages.batches import EPOCHS, Batches, Task
from legalretrieve_training.stages.views import Random, rows_of

TextPair = tuple[str, str]

# Shares of the batches. The written examples are the ones that sound like users.
JUDGMENT_SHARE, EXAMPLE_SHARE, QUESTION_SHARE = 0.3, 0.65, 0.05
PAIRS_PER_KIND = 3  # from one judgment
MIN_QUERY_WORDS = 8  # words


@dataclass
class TextViews:
    """The pairs from one source are made when first drawn, since a short run draws few."""

    judgment: int | None
    make: Callable[[], list[TextPair]]

    @cached_property
    def pairs(self) -> list[TextPair]:
        return [(_plain(query), _plain(passage)) for query, passage in self.make()]

    def draw(self, random: Random) -> TextPair:
        return self.pairs[random.integers(len(self.pairs))]


class _Passages:
    """A judgment is split here as an index would split it."""

    def __init__(self, parameters: LanguageParameters, judgment: Judgment) -> None:
        self._parameters, self.analysis = parameters, analyse(judgment.text)
        words = LANGUAGES[self.analysis.language].passage_words
        self.runs = split_passages(self.analysis, body(np.array(self.analysis.sections)), words)
        self.texts = [passage_text(self.analysis, run) for run in self.runs]

    @torch.inference_mode()
    def nearest(self, query: str) -> str:
        """Find the nearest passage by the word table, as no label says which one a story retells."""
        table, words = self._parameters.encoder, self.analysis.words
        rows = [table.rows(hash_words(word for at in run for word in words[at])) for run in self.runs]
        vectors = table.whole_texts([rows_of(self._parameters, self.analysis.language, query), *rows])
        return self.texts[int((vectors[1:] @ vectors[0]).argmax())]


def build_tasks(
    parameters: LanguageParameters, corpus: Corpus, questions: Sequence[TextPair], random: Random
) -> list[Task[TextViews]]:
    """Build a task for each source of pairs. The corpus must hold no judgment of a held-out example."""
    own = [
        TextViews(at, partial(_self_supervised_pairs, parameters, judgment, random))
        for at, judgment in enumerate(corpus.judgments)
    ]
    written = [
        TextViews(example.judgment, partial(_written_pairs, parameters, corpus, example))
        for example in read_examples(corpus)
    ]
    asked = [TextViews(None, partial(list, [pair])) for pair in questions]
    return [Task(own, JUDGMENT_SHARE), Task(written, EXAMPLE_SHARE), Task(asked, QUESTION_SHARE)]


def draw_batches(
    corpus: Corpus, tasks: Sequence[Task[TextViews]], size: int, steps: int, random: Random
) -> Iterator[list[TextPair]]:
    """Draw `steps` batches, and fewer from a small corpus. No batch has a judgment twice."""
    batches = Batches(corpus, tasks, size, steps + EPOCHS - 1)
    for batch in islice(chain.from_iterable(batches(random) for _ in range(batches.epochs)), steps):
        yield [view.draw(random) for view in batch]


def _written_pairs(parameters: LanguageParameters, corpus: Corpus, example: Example) -> list[TextPair]:
    passages = _Passages(parameters, corpus.judgments[example.judgment])
    retold = example.story, passages.nearest(example.story)
    return [
        *[retold] * 3,
        (example.story, example.answer),
        *[(example.question, example.answer)] * 2,
        (example.question, passages.nearest(f"{example.question}\n{example.answer}")),
        # A lawyer needs the case whichever way it went.
        (example.same, example.point),
        (example.opposite, example.point),
    ]


def _self_supervised_pairs(
    parameters: LanguageParameters, judgment: Judgment, random: Random
) -> list[TextPair]:
    """Pair a sentence with its context (inverse cloze), facts with reasoning, and summary with passage."""
    passages = _Passages(parameters, judgment)
    analysis = passages.analysis

    def some(items: Sequence[TextPair]) -> list[TextPair]:
        return [items[at] for at in random.permutation(len(items))[:PAIRS_PER_KIND]]

    cut = [
        (run[0], (passage_text(analysis, [at]), passage_text(analysis, run[run != at])))
        for run in passages.runs
        if len(run) > 1 and len(analysis.words[at := random.choice(run)]) >= MIN_QUERY_WORDS
    ]
    pairs = some([pair for _, pair in cut])
    facts = [query for at, (query, _) in cut if analysis.sections[at] == Section.FACTS]
    reasons = [passage for at, (_, passage) in cut if analysis.sections[at] == Section.REASONING]
    pairs += some(list(zip(facts, reasons, strict=False)))
    if summary := analysed(analysis.language, judgment.source.fields.get("summary", "")):
        lines = [at for at, words in enumerate(summary.words) if len(words) >= MIN_QUERY_WORDS]
        queries = (passage_text(summary, [at]) for at in random.permutation(lines)[:PAIRS_PER_KIND])
        pairs += [(query, passages.nearest(query)) for query in queries]
    return pairs or [(passages.texts[0], passages.texts[-1])]


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
