"""`legalretrieve evaluate triplets`: measure IACN."""

from pathlib import Path

import click

from legalretrieve.cli.options import EXISTING, device_option, json_option, model_option
from legalretrieve.cli.output import counted, note, print_json, print_lines
from legalretrieve.cli.training.labelled import good_rows


@click.command()
@click.argument("path", type=EXISTING)
@click.option("--lecard", is_flag=True, help="PATH is LeCaRD's folder: set grade 3 against grades 0 and 1.")
@click.option("--folds", type=click.IntRange(2), help="Also tune IACN and score it out of fold, by anchor.")
@model_option
@device_option
@json_option
def triplets(
    path: Path, lecard: bool, folds: int | None, model: Path | None, device: str, as_json: bool
) -> None:
    """Measure IACN's accuracy on the labelled triplets in PATH, beside baselines."""
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_training.evaluation.loaders import load_lecard
    from legalretrieve_training.iacn.evaluation import evaluate_triplets, graded_triplets
    from legalretrieve_training.loop import Run
    from legalretrieve_training.triplets import read_triplets

    loaded = Model(model, device)
    rows = list(graded_triplets(load_lecard(path))) if lecard else good_rows(read_triplets, path, "triplet")
    report = evaluate_triplets(Run(report=note), loaded, rows, folds)
    if as_json:
        print_json(report)
        return
    print_lines(
        [
            f"{counted(report.triplets, 'triplet')} on {counted(report.anchors, 'anchor')}, "
            f"model {report.model}",
            *(
                f"  {name:26}{found.mean:7.1%}  [{found.low:.1%}, {found.high:.1%}]"
                for name, found in report.accuracy.items()
            ),
            "Chance is 50%. In brackets: the 95% bootstrap interval over anchors.",
        ]
    )
