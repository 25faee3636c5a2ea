"""Train the two finders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.judge.answer import answer_inputs
from legalretrieve_reranker.judge.finders import AnswerFinder, PairFinder
from legalretrieve_reranker.judge.networks import padded
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.scoring.explanation import case_side
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.location import QuotedText
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.written import is_held_out
from legalretrieve_training.judge.examples import JudgeExamples
from legalretrieve_training.judge.searches import Proposal
from legalretrieve_training.loop import Run, fit

LONGEST_CASE = 60_000
BATCH = 16
# Of `similarities`, those that need no word table: the very words each way, and the sizes.
UNLEARNED = torch.tensor([0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 1])


class Asked(NamedTuple):
    inputs: tuple[Tensor, ...]
    right: Tensor  # for each sentence, and last for "no answer"
    held_out: bool


def proposed_logits(finder: PairFinder, proposals: Sequence[Proposal]) -> Tensor:
    near, real = padded([one.near for one in proposals])
    logits: Tensor = finder(near, torch.stack([one.traits for one in proposals]).unsqueeze(1))
    return logits.masked_fill(~real, -torch.inf).amax(1)


def train_pair_finder(run: Run, language: str, proposals: Sequence[Proposal]) -> PairFinder:
    run.random("pair_finder")
    finder, same = PairFinder(), torch.tensor([float(one.pair.relation != "other") for one in proposals])

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for batch in np.array_split(random.permutation(len(proposals)), max(1, len(proposals) // 128)):
            logits = proposed_logits(finder, [proposals[at] for at in batch])
            yield functional.binary_cross_entropy_with_logits(logits, same[batch])

    fit(run, f"pair-finder-{language}", finder, torch.optim.AdamW(finder.parameters(), 1e-2), losses, 24)
    return finder


@torch.no_grad()
def asked(model: Model, examples: JudgeExamples) -> Iterator[Asked]:
    """Yield each story and question with its own judgment, and some with hits that were graded."""
    language, grades = examples.language, dict(examples.rows("grades"))
    parameters = model.parameters(language)
    for one in examples.written:
        source, lists = examples.sources[one.key], []
        # Some were written from a headnote.
        text = source.text if one.point in source.text else source.fields.get("summary") or ""
        if case := _side(model, language, text):
            right = _marked(case, [(at, at + len(own)) for own in one.answer if (at := text.rfind(own)) >= 0])
            lists += [(case, right)] * any(right)
        for name, id, grade in grades.get(one.key, {}).get("hits", ()):
            if (hit := examples.sources.get((name, id))) and (case := _side(model, language, hit.text)):
                lists.append((case, [grade == 2] * len(case.sentences) + [grade < 2]))
        for query in (QuerySide(parameters, language, own, [], []) for own in (one.question, one.story)):
            for case, right in lists:
                inputs = answer_inputs(parameters, query, case)
                yield Asked(inputs, torch.tensor(right), is_held_out(one.key[1]))


@torch.no_grad()
def asked_of_whole_judgments(model: Model, examples: JudgeExamples) -> Iterator[Asked]:
    """Yield the questions written from whole judgments, not excerpts. No word table has read them."""
    language = examples.language
    parameters = model.parameters(language)
    for key, row in examples.rows("answers"):
        case = _side(model, language, examples.sources[key].text)
        if case and any(right := _marked(case, row["answer"])):
            query = QuerySide(parameters, language, row["question"], [], [])
            yield Asked(answer_inputs(parameters, query, case), torch.tensor(right), True)


def _side(model: Model, language: str, text: str) -> CaseSide | None:
    analysis = analysed(language, text) if len(text) <= LONGEST_CASE else None
    return (
        case_side(model.parameters(language), model.feature_sets([analysis])[0], QuotedText(text))
        if analysis
        else None
    )


def _marked(case: CaseSide, spans: Sequence[Span]) -> list[bool]:
    return [
        *(any(start < one.end and one.start < end for start, end in spans) for one in case.sentences),
        False,
    ]


def train_answer_finder(
    run: Run, language: str, lists: Sequence[Asked], whole: Sequence[Asked]
) -> AnswerFinder:
    """Train the answer finder in up to three stages.

    The word tables have memorised most examples, so those teach only what an answer looks like. The
    held-out ones then teach how far to trust the tables, and any `whole` ones come last.
    """
    run.random("answer-finder")
    finder = AnswerFinder()
    seen = [
        one._replace(inputs=(one.inputs[0] * UNLEARNED, *one.inputs[1:])) for one in lists if not one.held_out
    ]
    unseen = [one for one in lists if one.held_out]
    stages = [("wording", seen, 1, 4e-3), ("nearness", [*unseen, *whole], 4, 4e-3)]
    # Every whole one has an answer, so some of the others keep "no answer" in play.
    stages += [("whole", [*whole, *unseen[::9]], 3, 2e-3)] if whole else []
    for name, part, epochs, rate in stages:

        def losses(random: np.random.Generator, part: list[Asked] = part) -> Iterator[Tensor]:
            for batch in np.array_split(random.permutation(len(part)), max(1, len(part) // BATCH)):
                yield torch.stack([_loss(finder, part[at]) for at in batch]).mean()

        finder.embeddings.requires_grad_(name != "nearness")
        optimiser = torch.optim.AdamW(finder.parameters(), rate, weight_decay=0.05)
        fit(run, f"answer-{name}-{language}", finder, optimiser, losses, epochs)
    return finder


def _loss(finder: AnswerFinder, one: Asked) -> Tensor:
    return -functional.pad(finder(*one.inputs), (0, 1)).log_softmax(0)[one.right].logsumexp(0)
