"""`legalretrieve train iacn`: train the model that answers triplets."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from legalretrieve.cli.options import EXISTING, FOLDER, device_option, model_option
from legalretrieve.cli.output import counted, note, print_lines
from legalretrieve.cli.training.labelled import (
    good_rows,
    language_option,
    out_option,
    refuse_to_overwrite,
    seed_option,
)
from legalretrieve_reranker.languages import LANGUAGES

if TYPE_CHECKING:
    from legalretrieve_reranker.iacn.network import Ablation


@click.command()
@out_option
@click.option("--triplets", type=EXISTING, help="Labelled triplets to tune on.")
@click.option("--pairs", type=EXISTING, help="Labelled pairs to tune on.")
@click.option(
    "--data",
    type=FOLDER,
    help="The folder of public data sets: train afresh, as the shipped weights were.",
)
@language_option
@click.option("--epochs", type=click.IntRange(1), help="Most epochs in each stage, instead of its default.")
@click.option(
    "--without",
    type=click.Choice(["bi-lstm", "interactive-routing", "element-interaction"]),
    help="Train afresh without this part, as in the paper's ablations.",
)
@seed_option
@model_option
@device_option
def iacn(
    out: Path,
    triplets: Path | None,
    pairs: Path | None,
    data: Path | None,
    languages: tuple[str, ...],
    epochs: int | None,
    without: "Ablation | None",
    seed: int,
    model: Path | None,
    device: str,
) -> None:
    """Train IACN, which answers triplets, and write a complete model folder. Run it again to resume."""
    inputs = [path for path in (triplets, pairs, data) if path]
    if not inputs:
        raise click.UsageError("give --triplets, --pairs or --data")
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_training.iacn.model_folder import IacnSettings, train_iacn
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.pairs import read_pairs
    from legalretrieve_training.triplets import read_triplets

    base, settings = Model(model, device), IacnSettings(tuple(dict.fromkeys(languages)), epochs, without)
    refuse_to_overwrite(base.bundle, out)
    all_triplets = good_rows(read_triplets, triplets, "triplet") if triplets else []
    all_pairs = good_rows(read_pairs, pairs, "pair") if pairs else []
    graded = [pair for pair in all_pairs if pair.grade is not None]
    if len(graded) < len(all_pairs):
        note(f"Skipped {counted(len(all_pairs) - len(graded), 'pair')} without a label.")
    with resumable(out, inputs, (settings, base.bundle.digest), seed, note) as run:
        metrics = train_iacn(run, base, out, settings, data, all_triplets, graded)
    for language, found in metrics.items():
        print_lines([f"{LANGUAGES[language].name}:", *(f"  {kind}: {_shown(found[kind])}" for kind in found)])
    note(f"Wrote {out}. Give it to any command as --model.")


def _shown(found: int | dict[str, float]) -> str:
    if isinstance(found, int):
        return f"{found:,}"
    line = f"{found['fitted']:,} fitted, {found['held_out']:,} held out"
    if found["held_out"]:
        line += "; accuracy {before:.3f} before, {after:.3f} after, {trivial:.3f} by guessing".format(**found)
    return line
