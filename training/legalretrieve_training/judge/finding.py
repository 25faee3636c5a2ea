"""Train the two finders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.judge.answer import answer_inputs
from legalretrieve_reranker.judge.finders import AnswerFinder, PairFinder
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.transformer import padded
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.scoring.explanation import case_side
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.written import is_held_out
from legalretrieve_training.judge.examples import Examples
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
def asked(model: Model, examples: Examples) -> Iterator[Asked]:
    """Each story and question with its own judgment, and some with hits that were graded."""
    language, grades = examples.language, dict(examples.rows("grades"))
    parameters = model.parameters(language)

    def side(text: str) -> CaseSide | None:
        analysis = analysed(language, text) if len(text) <= LONGEST_CASE else None
        return case_side(parameters, model.profiles([analysis])[0], text) if analysis else None

    for one in examples.written:
        source, lists = examples.sources[one.key], []
        # Some were written from a headnote.
        text = source.text if one.point in source.text else source.fields.get("summary") or ""
        if case := side(text):
            spans = [(at, at + len(own)) for own in one.answer if (at := text.rfind(own)) >= 0]
            right = [
                any(start < own.end and own.start < end for start, end in spans) for own in case.sentences
            ]
            lists += [(case, [*right, False])] * any(right)
        for name, id, grade in grades.get(one.key, {}).get("hits", ()):
            if (hit := examples.sources.get((name, id))) and (case := side(hit.text)):
                lists.append((case, [grade == 2] * len(case.sentences) + [grade < 2]))
        for query in (QuerySide(parameters, language, own, [], []) for own in (one.question, one.story)):
            for case, right in lists:
                yield Asked(
                    answer_inputs(parameters, query, case), torch.tensor(right), is_held_out(one.key[1])
                )


def train_answer_finder(run: Run, language: str, lists: Sequence[Asked]) -> AnswerFinder:
    """The word tables have learned most examples by heart, so those teach only what an answer looks like.

    The held-out ones then teach how far to trust the tables.
    """
    run.random("answer-finder")
    finder = AnswerFinder()
    seen = [
        one._replace(inputs=(one.inputs[0] * UNLEARNED, *one.inputs[1:])) for one in lists if not one.held_out
    ]
    for name, part, epochs in ("wording", seen, 1), ("nearness", [one for one in lists if one.held_out], 4):

        def losses(random: np.random.Generator, part: list[Asked] = part) -> Iterator[Tensor]:
            for batch in np.array_split(random.permutation(len(part)), max(1, len(part) // BATCH)):
                yield torch.stack([_loss(finder, part[at]) for at in batch]).mean()

        finder.embeddings.requires_grad_(name == "wording")
        optimiser = torch.optim.AdamW(finder.parameters(), 4e-3, weight_decay=0.05)
        fit(run, f"answer-{name}-{language}", finder, optimiser, losses, epochs)
    return finder


def _loss(finder: AnswerFinder, one: Asked) -> Tensor:
    return -functional.pad(finder(*one.inputs), (0, 1)).log_softmax(0)[one.right].logsumexp(0)
