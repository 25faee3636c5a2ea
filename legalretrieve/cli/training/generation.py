"""`legalretrieve train generators`, `matcher` and `tag-pairs`: IOT-Match's stages two and three."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from legalretrieve.cli.options import EXISTING, FOLDER, model_option
from legalretrieve.cli.output import counted, note, print_lines
from legalretrieve.cli.training.labelled import good_rows, out_option, refuse_to_overwrite, seed_option
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle, register

if TYPE_CHECKING:
    from legalretrieve_training.data.labelled import Pair
    from legalretrieve_training.generation.stages import Trainer

TEST_FOLDS = 5

_pairs_argument = click.argument("path", metavar="PAIRS", type=EXISTING)
_data_option = click.option(
    "--data",
    type=FOLDER,
    help="The folder of public sets: also learn from LeCaRD's model-labelled sentences.",
)
_folds_option = click.option(
    "--folds",
    type=click.IntRange(2),
    default=2,
    help="Folds for the candidates that the matcher learns from.",
)


@click.command()
@_pairs_argument
@out_option
@model_option
@_data_option
@_folds_option
@seed_option
def generators(path: Path, out: Path, model: Path | None, data: Path | None, folds: int, seed: int) -> None:
    """Train a generator of reasons for each verdict, with the stages before them and the matcher."""
    from legalretrieve_reranker.generation.chain import FILES

    start = Bundle(model)
    refuse_to_overwrite(start, out)
    pairs, trainer = _prepared(path, start, data, folds, seed)
    if not any(pair.grade is not None and pair.explanation for pair in pairs):
        raise Error("no pair has both a label and an explanation")
    chain = trainer.train(pairs)
    start.copy_to(out)
    chain.save(out)
    register(out, FILES)
    points = counted(len(chain.points.scopes), "point")
    note(f"Wrote {out}, which can state {points}. Give it to `compare` as --model.")


@click.command()
@_pairs_argument
@click.option("--model", required=True, type=FOLDER, help="The folder that `train generators` wrote.")
@click.option("--ablation", is_flag=True, help="Also score matchers that read only part of the input.")
@_data_option
@_folds_option
@seed_option
def matcher(path: Path, model: Path, ablation: bool, data: Path | None, folds: int, seed: int) -> None:
    """Fit a model's matcher to labelled pairs, and score the chain on them out of fold."""
    from legalretrieve_reranker.generation.chain import DESCRIPTION, Chain
    from legalretrieve_training.evaluation.pair_scores import score_pairs
    from legalretrieve_training.generation.scoring import out_of_fold

    bundle = Bundle(model)
    if model / DESCRIPTION not in bundle.files:
        raise Error(
            f"the model in {model} has no generators of this release: run `legalretrieve train generators`"
        )
    chain = Chain.load(model)
    pairs, trainer = _prepared(path, bundle, data, folds, seed)
    if any(pair.a.analysis.language != chain.language for pair in pairs):
        raise Error(f"the generators in {model} were trained on another language than these pairs")
    found = out_of_fold(trainer, pairs, TEST_FOLDS, ablation, note)
    fitted = trainer.train(pairs)
    replace(chain, idfs=fitted.idfs, matcher=fitted.matcher).save(model)
    print_lines([f"Out of fold, {TEST_FOLDS} folds with cases kept apart."])
    for name, own in found.items():
        scores = (f"{measure} {score.value:.3f}" for measure, score in score_pairs(pairs, own).items())
        print_lines([f"  From {name}: {', '.join(scores)}"])


@click.command("tag-pairs")
@click.argument("folder", type=FOLDER)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JSON Lines file to write.",
)
@seed_option
def tag_pairs(folder: Path, out: Path, seed: int) -> None:
    """Make labelled pairs with explanations from CAIL2019's legal-element data."""
    from legalretrieve_training.generation.tag_pairs import tag_pairs

    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in tag_pairs(folder, seed)]
    out.write_text("".join(lines), "utf-8")
    note(f"Wrote {counted(len(lines), 'pair')} to {out}.")


def _prepared(
    path: Path, start: Bundle, data: Path | None, folds: int, seed: int
) -> "tuple[list[Pair], Trainer]":
    from legalretrieve_reranker.generation import Generator
    from legalretrieve_training.generation.stages import Trainer
    from legalretrieve_training.generation.written import hard_sentences, with_explanations
    from legalretrieve_training.pairs import read_pairs

    pairs = with_explanations(good_rows(read_pairs, path, "pair"))
    return pairs, Trainer(list(hard_sentences(data)) if data else [], Generator.of(start).chain, folds, seed)


COMMANDS = (tag_pairs, generators, matcher)
