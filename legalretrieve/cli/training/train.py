"""`legalretrieve train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from legalretrieve.cli.options import EXISTING, FOLDER, device_option, model_option
from legalretrieve.cli.output import note, print_lines
from legalretrieve.cli.training import generation as train_generation
from legalretrieve.cli.training.iacn import iacn
from legalretrieve.cli.training.labelled import (
    good_rows,
    language_option,
    out_option,
    refuse_to_overwrite,
    seed_option,
)
from legalretrieve_reranker.languages import LANGUAGES

if TYPE_CHECKING:
    from legalretrieve_reranker.model.bundle import Bundle
    from legalretrieve_training.data.labelled import Pair

PAIR_FOLDERS = ("elam", "pairs")
ENCODER_HELP = "A Hugging Face encoder: its name, or its folder."
SENTENCES_A_PASSAGE = 5

data_argument = click.argument("data", type=FOLDER)


@click.command("default")
@data_argument
@out_option
@language_option
@seed_option
def default(data: Path, out: Path, languages: tuple[str, ...], seed: int) -> None:
    """Train the default model from nothing. Run it again to resume.

    DATA holds public sets, your own `judgments` folder and your own labelled `pairs` folder, in any mix.
    """
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.recipe import train_all

    labelled = _labelled(data)
    with resumable(out, [data], None, seed, note) as run:
        counts = train_all(data, labelled, out, list(dict.fromkeys(languages or LANGUAGES)), run)
    _report(counts, out)


@click.command("all")
@data_argument
@out_option
@seed_option
def everything(data: Path, out: Path, seed: int) -> None:
    """Build all the weights that ship.

    DATA holds every public set. `make weights` runs this, and copies the result into the package.
    """
    from legalretrieve_reranker.model.runtime import require_transformers
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.release import build, commit

    require_transformers()
    with resumable(out, [data], commit(), seed, note) as run:
        bundle = build(data, out, run)
    note(f"Wrote model {bundle.digest} to {out}.")


@click.command()
@click.argument("path", type=EXISTING)
@out_option
@model_option
@seed_option
def pairs(path: Path, out: Path, model: Path | None, seed: int) -> None:
    """Tune the tagger, the affinity and the match head on labelled pairs. Run it again to resume."""
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.pairs import read_pairs
    from legalretrieve_training.recipe import train_on_pairs

    base = _base(model, out)
    labelled = good_rows(read_pairs, path, "pair")
    with resumable(out, [path], base.digest, seed, note) as run:
        counts = train_on_pairs(base, labelled, out, run)
    _report(counts, out)


@click.command()
@data_argument
@click.option("--encoder", metavar="NAME", required=True, help=ENCODER_HELP)
@out_option
@language_option
@click.option("--steps", type=click.IntRange(0), help="Of tuning, for each language. 0 only fits the heads.")
@click.option("--batch-size", type=click.IntRange(2), help="Pairs a step.")
@click.option("--passages", type=click.IntRange(1), help="The most passages of a case to encode.")
@click.option("--judgments", type=click.IntRange(10), help="How many judgments the heads' searches run over.")
@click.option("--query-prompt", help='Put before each query, such as "query: ".')
@click.option("--passage-prompt", help='Put before each passage, such as "passage: ".')
@model_option
@device_option
@seed_option
def encoder(**options: Any) -> None:
    """Tune a transformer encoder, and add it to the model as one more signal. Run it again to resume.

    DATA holds public sets, your own `judgments` folder and your own labelled `pairs` folder, in any mix.
    The run is full-sized on a card and small on a processor, unless options say otherwise. Prompts are by
    default those that the encoder's files declare.
    """
    _with_encoder(**options)


@click.command()
@data_argument
@click.option("--encoder", metavar="NAME", required=True, help=ENCODER_HELP)
@out_option
@language_option
@click.option(
    "--sentences",
    type=click.IntRange(1),
    default=20_000,
    help="About how many sentences of judgments the encoder reads, for each language.",
)
@model_option
@device_option
@seed_option
def heads(sentences: int, **options: Any) -> None:
    """Add a transformer encoder to the model as it is, and fit the weight of its signal.

    This is `train encoder` without the tuning, and takes the same DATA.
    """
    from legalretrieve_reranker.encoders.transformer.passages import MAX_PASSAGES

    judgments = max(10, sentences // (SENTENCES_A_PASSAGE * MAX_PASSAGES))
    _with_encoder(steps=0, passages=MAX_PASSAGES, judgments=judgments, **options)


def _with_encoder(
    data: Path,
    encoder: str,
    out: Path,
    languages: tuple[str, ...],
    model: Path | None,
    device: str,
    seed: int,
    query_prompt: str | None = None,
    passage_prompt: str | None = None,
    **sizes: int | None,
) -> None:
    from legalretrieve_reranker.encoders.transformer.pin import Pin
    from legalretrieve_reranker.model.runtime import choose_device, require_transformers
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.transformer.trainer import SIZES, EncoderSettings, train_with_encoder

    require_transformers()
    base, chosen, pin = _base(model, out), choose_device(device), Pin.of(encoder)
    if pin.name == str(out.resolve()):
        raise click.UsageError("--out must not be the encoder's folder")
    size = SIZES[chosen.type]._replace(**{name: own for name, own in sizes.items() if own is not None})
    codes = tuple(dict.fromkeys(languages or LANGUAGES))
    settings, labelled = EncoderSettings(pin, codes, size, query_prompt, passage_prompt), _labelled(data)
    with resumable(out, [data], (settings, base.digest, chosen.type), seed, note) as run:
        counts = train_with_encoder(base, data, labelled, out, settings, chosen, run)
    _report(counts, out)


@click.command()
@data_argument
@out_option
@seed_option
def voices(data: Path, out: Path, seed: int) -> None:
    """Train the tagger that tells who speaks in English judgments. Run it again to resume.

    DATA holds the public English sets. The tagger is no part of a model: it is read from the package.
    """
    from legalretrieve_reranker.model.bundle import SHIPPED
    from legalretrieve_reranker.voices.network import FILE_NAME
    from legalretrieve_training.loop import resumable
    from legalretrieve_training.stages.voices import train_voices

    with resumable(out, [data], FILE_NAME, seed, note) as run:
        counts = train_voices(data, out, run)
    _print_counts({"en": counts})
    note(f"Wrote {out / FILE_NAME}. To use it, copy it to {SHIPPED}.")


@click.command()
@data_argument
@out_option
@language_option
@seed_option
def judge(data: Path, out: Path, languages: tuple[str, ...], seed: int) -> None:
    """Train the pair judge, and the finders of pairs and of the answer. Run it again to resume.

    DATA holds the public sets. The judge is no part of a model: it is read from the package.
    """
    from legalretrieve_reranker.judge.judge import FOLDER as SHIPPED_JUDGE
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_training.judge.trainer import train_judge
    from legalretrieve_training.loop import resumable

    with resumable(out, [data], SHIPPED_JUDGE.name, seed, note) as run:
        for language in dict.fromkeys(languages or LANGUAGES):
            train_judge(Model(device="cpu"), data, language, run).save(out, language)
    note(f"Wrote {out}. To use it, copy its files to {SHIPPED_JUDGE}.")


@click.command()
@data_argument
@out_option
def treatment(data: Path, out: Path) -> None:
    """Train the model that tells how an English judgment treats a case that it cites.

    DATA holds the public English sets. Like the voice tagger, it is read from the package.
    """
    from legalretrieve_reranker.citator.treatment import FILE_NAME
    from legalretrieve_reranker.model.bundle import SHIPPED
    from legalretrieve_training.stages.treatment import train_treatment

    _print_counts({"en": train_treatment(data, out)})
    note(f"Wrote {out / FILE_NAME}. To use it, copy it to {SHIPPED}.")


@click.command()
@data_argument
@out_option
def outcomes(data: Path, out: Path) -> None:
    """Train the models that read how a claim stands after a Chinese or US judgment.

    DATA holds zh-train and us-cases. Like the voice tagger, they are read from the package.
    """
    from legalretrieve_reranker.details.models import FILE_NAME
    from legalretrieve_reranker.model.bundle import SHIPPED
    from legalretrieve_training.stages.outcomes import train_outcomes

    _print_counts(train_outcomes(data, out))
    note(f"Wrote {out / FILE_NAME}. To use it, copy it to {SHIPPED}.")


def _base(model: Path | None, out: Path) -> "Bundle":
    from legalretrieve_reranker.model.bundle import Bundle

    base = Bundle(model)
    refuse_to_overwrite(base, out)
    return base


def _labelled(data: Path) -> list["Pair"]:
    from legalretrieve_training.pairs import read_pairs

    folders = [data / name for name in PAIR_FOLDERS if (data / name).exists()]
    return [pair for folder in folders for pair in good_rows(read_pairs, folder, "pair")]


def _report(counts: dict[str, dict[str, int]], out: Path) -> None:
    _print_counts(counts)
    note(f"Wrote {out}. Give it to any command as --model.")


def _print_counts(counts: dict[str, dict[str, int]]) -> None:
    for language, own in counts.items():
        lines = (f"  {name.replace('_', ' ')}: {count:,}" for name, count in own.items())
        print_lines([f"{LANGUAGES[language].name}:", *lines])


train = click.Group(
    "train",
    [
        *(default, everything, pairs, encoder, heads, judge, voices, treatment, outcomes, iacn),
        *train_generation.COMMANDS,
    ],
    help="Train the models, whole or by stage.",
)
