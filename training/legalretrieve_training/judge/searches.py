"""Pairs that real searches proposed, with their labels, as the finder and the judge each see them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.similarities import similarities
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.records import Sentence
from legalretrieve_reranker.scoring.explanation import case_side
from legalretrieve_reranker.text.analysis import Text, analyse, joined
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.location import QuotedText
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.sources import Key
from legalretrieve_training.data.written import is_held_out
from legalretrieve_training.judge.examples import RELATION_OF, JudgeExamples, LabelledPair

UNPROPOSED = 3  # sentences of each hit, taken at random to be on another point


class Proposal(NamedTuple):
    pair: LabelledPair
    near: Tensor  # [clauses of the query's sentence, `SIMILARITIES`]
    traits: Tensor
    is_labelled: bool = True


class LabelledSearch(NamedTuple):
    query: str
    key: Key
    held_out: bool
    pairs: list[tuple[Span, Span, str]]


def searches(examples: JudgeExamples) -> Iterator[LabelledSearch]:
    """Yield the labelled searches. A query is a judgment's written story or question, or its text."""
    written = {one.key: one for one in reversed(examples.written)}
    for key, row in examples.rows("pairs"):
        if (asker := tuple(row["query"])) in written:
            query = (
                examples.sources[asker].text
                if row["field"] == "text"
                else getattr(written[asker], row["field"])
            )
            pairs = [
                ((a, a_end), (b, b_end), RELATION_OF[label]) for a, a_end, b, b_end, label in row["pairs"]
            ]
            yield LabelledSearch(query, key, is_held_out(asker[1]), pairs)


def searched_pairs(examples: JudgeExamples) -> Iterator[LabelledPair]:
    for search in searches(examples):
        text = examples.sources[search.key].text
        for a, b, relation in search.pairs:
            yield LabelledPair(search.query[slice(*a)], text[slice(*b)], relation, search.held_out)


@torch.no_grad()
def searched_proposals(
    model: Model, examples: JudgeExamples, random: np.random.Generator
) -> Iterator[Proposal]:
    for search in searches(examples):
        case, traits = _case(model, search.query, examples.sources[search.key].text)
        places = {(one.start, one.end): at for at, one in enumerate(case.sentences)}
        near = {a: _near(model, examples.language, search.query[slice(*a)], case) for a, _, _ in search.pairs}
        labelled = [(a, places[b], relation) for a, b, relation in search.pairs if b in places]
        others = set(random.permutation(len(places))[:UNPROPOSED].tolist()) - {at for _, at, _ in labelled}
        for a, at, relation in [*labelled, *((search.pairs[0][0], at, "other") for at in others)]:
            pair = LabelledPair(search.query[slice(*a)], case.sentences[at].text, relation, search.held_out)
            yield Proposal(pair, near[a][:, at].clone(), traits[at].clone(), at not in others)


@torch.no_grad()
def lone_proposals(model: Model, language: str, pairs: Sequence[LabelledPair]) -> Iterator[Proposal]:
    """Yield a proposal for each pair, as `compare` would see two single sentences."""
    for pair in pairs:
        if all(analysed(language, text) for text in pair[:2]):
            case, traits = _case(model, [pair.a], [pair.b])
            yield Proposal(pair, _near(model, language, pair.a, case)[:, 0], traits[0])


def _case(model: Model, query: Text, text: Text) -> tuple[CaseSide, Tensor]:
    asked, features = model.feature_sets([analyse(query), analyse(text)])
    case = case_side(model.parameters(features.language), features, QuotedText(joined(text)))
    return case, case.traits_at(model.match(asked, [features])[0].score)


def _near(model: Model, language: str, sentence: str, case: CaseSide) -> Tensor:
    parameters = model.parameters(language)
    query = QuerySide(parameters, language, sentence, [Sentence(0, len(sentence), sentence, None)], [0])
    return similarities(parameters, next(query.parts(len(query.owners))), case.bags)
