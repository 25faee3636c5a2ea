"""`legalretrieve train generators`, `matcher` and `tag-pairs`: IOT-Match's stages two and three."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from legalretrieve.cli.options import EXISTING, FOLDER, device_option, model_option
from legalretrieve.cli.output import counted, note, print_lines
from legalretrieve.cli.training import good_rows, out_option, refuse_to_overwrite, seed_option
from legalretrieve_reranker.model.runtime import require_transformers
from legalretrieve_training.generation.settings import GeneratorSettings, MatcherSettings

if TYPE_CHECKING:
    from legalretrieve_training.generation.examples import Example

_Command = TypeVar("_Command", bound=Callable[..., None])
_pairs_argument = click.argument("pairs", type=EXISTING)


def _setting(settings: type, name: str, least: float, help: str) -> Callable[[_Command], _Command]:
    default = getattr(settings, name.replace("-", "_"))
    kind = click.IntRange(int(least)) if isinstance(default, int) else click.FloatRange(least)
    return click.option(f"--{name}", type=kind, default=default, help=help)


@click.command()
@_pairs_argument
@click.option(
    "--base", required=True, metavar="NAME", help="A Hugging Face sequence-to-sequence model, or its folder."
)
@out_option
@model_option
@click.option("--retrain-tagger", is_flag=True, help="First train stage one afresh, on the same split.")
@click.option("--freeze-encoder", is_flag=True, help="Tune only the decoders: much faster on a CPU.")
@_setting(GeneratorSettings, "input-tokens", 16, "Most tokens read from a pair.")
@_setting(GeneratorSettings, "output-tokens", 2, "Most tokens in an explanation.")
@_setting(GeneratorSettings, "folds", 2, "Folds for the candidates that the matcher learns from.")
@click.option("--no-refit", is_flag=True, help="Keep the last fold's generators; do not train on all folds.")
@_setting(GeneratorSettings, "shared-epochs", 0, "Most epochs on all labels, before the generators part.")
@_setting(GeneratorSettings, "epochs", 1, "Most epochs for each generator on its own label.")
@_setting(GeneratorSettings, "batch-size", 1, "Pairs in a step.")
@_setting(GeneratorSettings, "learning-rate", 0, "AdamW's rate.")
@seed_option
@device_option
def generators(pairs: Path, out: Path, model: Path | None, seed: int, device: str, **given: Any) -> None:
    """Train one explanation generator for each verdict. Run it again to resume."""
    require_transformers()
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_training.generation.generators import train_generators
    from legalretrieve_training.loop import resumable

    start, settings = Model(model, device), GeneratorSettings(**given)
    refuse_to_overwrite(start.bundle, out)
    examples = _examples(pairs)
    with resumable(out, [pairs], (settings, start.bundle.digest), seed, note) as run:
        train_generators(examples, start, out, settings, run)
    note(f"Wrote {out}. Next, give it to `legalretrieve train matcher` as --model, with the same pairs.")


@click.command()
@_pairs_argument
@click.option("--model", required=True, type=FOLDER, help="The folder that `train generators` wrote.")
@click.option("--ablation", is_flag=True, help="Also train and score matchers that read other inputs.")
@_setting(MatcherSettings, "epochs", 1, "Most epochs.")
@_setting(MatcherSettings, "batch-size", 2, "Pairs in a step.")
@_setting(MatcherSettings, "auxiliary-weight", 0, "Weight of the explanation and contrastive losses.")
@seed_option
@device_option
def matcher(pairs: Path, model: Path, seed: int, device: str, **given: Any) -> None:
    """Add the matcher to a model that has generators, and score the chain. Run it again to resume."""
    require_transformers()
    from legalretrieve_reranker.model.runtime import choose_device
    from legalretrieve_training.generation.examples import load_candidates
    from legalretrieve_training.generation.scoring import train_matcher
    from legalretrieve_training.loop import resumable

    examples, settings = _examples(pairs), MatcherSettings(**given)
    candidates = load_candidates(model, examples)
    with resumable(model, [], (settings, candidates), seed, note) as run:
        metrics = train_matcher(examples, model, choose_device(device), settings, run)
    note(f"Scored on the {counted(metrics['pairs']['test'], 'pair')} kept for testing.")
    print_lines(
        [*_table("verdict from", metrics["match"]), "", *_table("explanation", metrics["explanation"])]
    )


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


def _examples(path: Path) -> "list[Example]":
    from legalretrieve_training.generation.examples import usable
    from legalretrieve_training.pairs import read_pairs

    pairs = good_rows(read_pairs, path, "pair")
    examples = usable(pairs)
    if len(examples) < len(pairs):
        note(f"Left out {counted(len(pairs) - len(examples), 'pair')} without a label or an explanation.")
    return examples


def _table(title: str, rows: dict[str, dict[str, float]]) -> list[str]:
    columns = "".join(f"{name:>10}" for name in next(iter(rows.values())))
    lines = [
        f"{name:<26}" + "".join(f"{value:>10.3f}" for value in row.values()) for name, row in rows.items()
    ]
    return [f"{title:<26}{columns}", *lines]


COMMANDS = (tag_pairs, generators, matcher)
