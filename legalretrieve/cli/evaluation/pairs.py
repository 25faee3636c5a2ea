"""`legalretrieve evaluate pairs`: measure verdicts and explanations."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from legalretrieve.cli.options import EXISTING, json_option, model_option
from legalretrieve.cli.output import note, print_json, print_lines
from legalretrieve.cli.training.labelled import good_rows
from legalretrieve_reranker.errors import Error

if TYPE_CHECKING:
    from legalretrieve_training.evaluation.pair_scores import Score


@dataclass(frozen=True)
class PairReport:
    protocol: str
    model: str
    scores: "dict[str, Score]"


@click.command()
@click.argument("path", type=EXISTING)
@click.option(
    "--folds",
    type=click.IntRange(2),
    help="Train the tagger, the affinity and the head afresh, and score them out of fold.",
)
@click.option(
    "--alignment-share",
    type=click.FloatRange(0, 1),
    default=1.0,
    help="With --folds: the share of pairs whose alignments training may see.",
)
@model_option
@json_option
def pairs(path: Path, folds: int | None, alignment_share: float, model: Path | None, as_json: bool) -> None:
    """Measure verdicts, rationales and alignments on the labelled pairs in PATH, beside baselines."""
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_training.evaluation import pair_scores
    from legalretrieve_training.loop import Run
    from legalretrieve_training.pairs import read_pairs

    loaded, rows = Model(model, "cpu"), good_rows(read_pairs, path, "pair")
    languages = {pair.a.analysis.language for pair in rows}
    if not rows:
        raise Error(f"{path} holds no pair that can be read")
    if len(languages) > 1:
        raise Error(f"{path} must hold pairs of one language")
    parameters = loaded.parameters(languages.pop())
    if folds:
        protocol = f"Out of fold, {folds} folds with cases kept apart"
        models = pair_scores.fold_models(parameters, rows, folds, alignment_share, Run(report=note))
    else:
        protocol, models = (
            "The model as it is; use --folds if it learned from these pairs",
            [parameters] * len(rows),
        )
    scores = pair_scores.score_pairs(rows, pair_scores.predict_with(models, rows))
    if not scores:
        raise Error(f"no pair in {path} has a label, rationales or alignments")
    if as_json:
        print_json(PairReport(protocol, loaded.bundle.digest, scores))
        return
    lines = (
        f"  {name:16}{own.value:.3f} on {own.pairs:,} pairs; {own.baseline:.3f} for {own.baseline_is}"
        for name, own in scores.items()
    )
    print_lines([f"{protocol}. Model {loaded.bundle.digest}.", *lines])
