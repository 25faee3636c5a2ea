"""The recipe of one language's judge: its network, its finders and its calibration."""

from collections.abc import Sequence
from pathlib import Path

import torch

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.judge.judge import Judge
from legalretrieve_reranker.model.model import Model
from legalretrieve_training.judge import examples as made
from legalretrieve_training.judge.backbones import pretrained
from legalretrieve_training.judge.calibration import calibrate
from legalretrieve_training.judge.examples import JudgeExamples, LabelledPair
from legalretrieve_training.judge.finding import (
    asked,
    asked_of_whole_judgments,
    proposed_logits,
    train_answer_finder,
    train_pair_finder,
)
from legalretrieve_training.judge.reading import CachedNetwork, Schedule
from legalretrieve_training.judge.searches import lone_proposals, searched_pairs, searched_proposals
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import read_pairs

LONE_PAIRS = 2400


def train_judge(model: Model, data: Path, language: str, run: Run) -> Judge:
    """Train a language's judge. Raises `Error` if `data` lacks the examples' judgments.

    The finders read `model`'s word tables, and serve any model whose tables were trained alike.
    """
    examples = JudgeExamples(data, language)
    if not examples.written:
        raise Error(f"{data} has none of the judgments that the judge's examples were written from")
    random = run.random("judge")
    written = list(made.written_pairs(examples.written, random))
    sentences = (text for one in examples.written for text in (*one[1:3], *one[4:], *one.answer))
    reader = CachedNetwork(*pretrained(TRAINING[language].judge_backbone, sentences))
    for name, pairs, schedule in stages(examples, written, data, run):
        reader.train(run, f"judge-{language}-{name}", [pair for pair in pairs if not pair.held_out], schedule)
    judge = Judge(reader.pieces, reader.network)
    fit_pairing(judge, reader, model, examples, written, run)
    lists, whole = list(asked(model, examples)), list(asked_of_whole_judgments(model, examples))
    judge.answer_finder = train_answer_finder(run, language, lists, whole)
    return judge


def stages(
    examples: JudgeExamples, written: list[LabelledPair], data: Path, run: Run
) -> list[tuple[str, list[LabelledPair], Schedule]]:
    random = run.random("judge-stages")
    restated, searched = list(made.restated_pairs(examples, random)), list(searched_pairs(examples))
    near = list(made.near_misses(examples))
    if examples.language == "zh":
        general = [*written, *restated, *made.flipped_pairs(examples, random)]
        aligned = made.aligned_pairs(read_pairs(data / "elam"))
        return [
            ("all", [*general, *searched, *aligned], Schedule(4, 1e-3, 64)),
            ("searches", [*searched, *near * 3, *_some(general, 20_000, run)], Schedule(2, 5e-4, 64)),
        ]
    # The restatements are mostly opposites of short sentences, so the first stage needs few of those.
    first = [
        pair for pair in written if len(pair.b) > 90 or pair.relation != "opposite" or random.random() < 0.3
    ]
    second = [*searched, *_some(restated, 4000, run), *_some(written, 3000, run)]
    third = [*near * 2, *made.flipped_pairs(examples, random), *_some(second, 1200, run)]
    named = {"written": first, "searches": second, "near-misses": third}
    return [(name, pairs, Schedule(1, 4e-5, 16)) for name, pairs in named.items()]


@torch.no_grad()
def fit_pairing(
    judge: Judge,
    reader: CachedNetwork,
    model: Model,
    examples: JudgeExamples,
    written: list[LabelledPair],
    run: Run,
) -> None:
    language = examples.language
    searched = list(searched_proposals(model, examples, run.random("unproposed")))
    lone = list(
        lone_proposals(model, language, _some([pair for pair in written if pair.held_out], LONE_PAIRS, run))
    )
    unseen = [one for one in searched if one.pair.held_out and one.is_labelled]
    # The word tables have learned the other written pairs, which therefore look nearer than a user's will.
    with torch.enable_grad():
        seen = [one for one in searched if not one.pair.held_out]
        judge.pair_finder = train_pair_finder(run, language, [*seen, *lone[::2]])
    tested = [*unseen, *lone[1::2]]
    logits, proposed = (
        reader.predict([one.pair for one in tested]),
        proposed_logits(judge.pair_finder, tested),
    )
    judge.calibration = calibrate(tested, logits, proposed, torch.arange(len(tested)) < len(unseen))


def _some(pairs: Sequence[LabelledPair], count: int, run: Run) -> list[LabelledPair]:
    return [pairs[at] for at in run.random("some", count).permutation(len(pairs))[:count]]
