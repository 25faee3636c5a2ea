"""Train a Hugging Face encoder, and write a model folder that has it as one more signal."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from legalretrieve_reranker.encoders.transformer.passages import MAX_PASSAGES
from legalretrieve_reranker.encoders.transformer.pin import Pin, folder_digest
from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.errors import Error, require_extra
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters, transformer_of
from legalretrieve_reranker.model.with_encoder import add_encoder, write_with_encoder
from legalretrieve_training.data import sources, written
from legalretrieve_training.data.corpus import Corpus, analysed, read_corpus
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.sources import SourceText
from legalretrieve_training.loop import Run
from legalretrieve_training.recipe import FEWEST_JUDGMENTS, METRICS, Counts, own_judgments
from legalretrieve_training.stages.searches import Searches
from legalretrieve_training.stages.statistics import boost_table
from legalretrieve_training.transformer.fusion import refit_heads
from legalretrieve_training.transformer.pairs import TextPair, build_tasks, draw_batches

JUDGMENTS_PER_GRADED_PAIR = 4


class Size(NamedTuple):
    steps: int  # of tuning, for each language; 0 leaves the encoder as it is
    batch_size: int
    passages: int  # the most that are encoded of a case
    judgments: int  # among which the held-out searches are run


SIZES = {"cpu": Size(200, 16, MAX_PASSAGES, 300), "cuda": Size(1500, 256, 64, 6000)}


@dataclass(frozen=True)
class EncoderSettings:
    encoder: Pin
    languages: tuple[str, ...]
    size: Size
    query_prompt: str | None = None  # None: what the encoder's files declare
    passage_prompt: str | None = None


class _Split(NamedTuple):
    """A split holds one language's judgments, shuffled. No judgment is in two of its fields."""

    held_out: list[SourceText]  # those with a held-out example
    training: Corpus  # all with another example, and as many more as tuning can use
    unused: list[SourceText]


def train_with_encoder(
    base: Bundle,
    data: Path,
    pairs: Sequence[Pair],
    out: Path,
    settings: EncoderSettings,
    device: torch.device,
    run: Run,
) -> dict[str, Counts]:
    """Tune the encoder, refit each language's heads with its signal, and write the model to `out`.

    Only the encoder runs on `device`. Heads that `base` has for the very same encoder in other languages are
    kept. Raises `Error` if no language has enough judgments, or the encoder cannot be loaded.
    """
    pin, size = settings.encoder, settings.size
    if size.steps:
        require_extra("tune", "tuning an encoder", "sentence_transformers", "datasets", "accelerate")
    encoder = transformer_of(pin, base.folder, device)
    given = settings.query_prompt, settings.passage_prompt
    prompts = Prompts(
        *(declared if own is None else own for declared, own in zip(encoder.prompts, given, strict=True))
    )
    splits = _splits(base, data, settings, run)
    if base.encoder and (size.steps or base.encoder != pin):
        run.report(f"The model's encoder, {base.encoder.name}, is replaced: other languages will have none")
    trained = {language: LanguageParameters.load_small(base.folder, language) for language in splits}
    counts: dict[str, Counts] = {language: {} for language in splits}
    with TemporaryDirectory() as scratch:
        tuned = (run.checkpoints or Path(scratch)) / "encoder"
        if size.steps:
            from legalretrieve_training.transformer.tuning import tune

            batches = []
            for language, split in splits.items():
                own = _batches(trained[language], language, data, split, size, run)
                counts[language] |= {"steps": len(own), "pairs": sum(map(len, own))}
                batches += own
            if not tuned.exists():
                mixed = [batches[at] for at in run.random("encoder batches").permutation(len(batches))]
                tune(encoder, pin.folder(), prompts, mixed, tuned, run)
            pin = replace(pin, tuned=folder_digest(tuned))
            encoder = transformer_of(pin, tuned, device)
        for language, split in splits.items():
            counts[language] |= _fit_heads(
                trained[language], language, encoder, prompts, split, pairs, size, run
            )
        write_with_encoder(base, pin, trained, out)
        for path in tuned.glob("*"):
            shutil.copyfile(path, out / path.name)
    for language, own_counts in counts.items():
        metrics = json.dumps(own_counts | {"seed": run.seed}, indent=2)
        (out / f"heads-{language}-{METRICS}").write_text(metrics + "\n", "utf-8")
    return counts


def _splits(base: Bundle, data: Path, settings: EncoderSettings, run: Run) -> dict[str, _Split]:
    languages = settings.languages
    analyses = ((text, analysed(code, text)) for text in own_judgments(data, run) for code in languages)
    own = [(analysis.language, SourceText(text)) for text, analysis in analyses if analysis]
    splits = {}
    for language in languages:
        texts = [*sources.judgments(data, language), *(text for code, text in own if code == language)]
        if language not in base.languages:
            run.report(f"{language}: not trained, as the model does not know it")
        elif len(texts) < FEWEST_JUDGMENTS:
            run.report(
                f"{language}: not trained, as it needs {FEWEST_JUDGMENTS} judgments and has {len(texts)}"
            )
        else:
            splits[language] = _split(language, texts, settings.size, run)
    if not splits:
        raise Error(
            f"too few cases: put at least {FEWEST_JUDGMENTS} judgments of a language in {data / 'judgments'}"
        )
    return splits


def _split(language: str, texts: Sequence[SourceText], size: Size, run: Run) -> _Split:
    run.report(f"{language}: reading the judgments")
    texts = [texts[at] for at in run.random(f"{language} encoder").permutation(len(texts))]
    examples = written.held_out_by_key(language)
    held_out = [text for text in texts if text.key and examples.get(text.key)]
    # One judgment can stand under two keys.
    barred = {text.text for text in held_out}
    others = sorted(
        (text for text in texts if text.text not in barred), key=lambda own: own.key not in examples
    )
    count = max(
        FEWEST_JUDGMENTS, size.steps * size.batch_size // 2, sum(own.key in examples for own in others)
    )
    return _Split(held_out, read_corpus(language, others[:count]), others[count:])


def _batches(
    parameters: LanguageParameters, language: str, data: Path, split: _Split, size: Size, run: Run
) -> list[list[TextPair]]:
    run.report(f"{language}: drawing pairs")
    random = run.random(f"{language} encoder pairs")
    tasks = build_tasks(parameters, split.training, sources.questions(data, language), random)
    return list(draw_batches(split.training, tasks, size.batch_size, size.steps, random))


def _fit_heads(
    parameters: LanguageParameters,
    language: str,
    encoder: SentenceEncoder,
    prompts: Prompts,
    split: _Split,
    pairs: Sequence[Pair],
    size: Size,
    run: Run,
) -> Counts:
    """Add the signal to the heads. One with too few searches gets the weight of `--encoder`."""
    heads, random = dict(parameters.heads), run.random(f"{language} encoder searches")
    add_encoder(parameters, language, encoder, prompts, size.passages)
    if not split.held_out:
        run.report(f"{language}: there are no held-out searches, so the encoder gets a cautious weight")
        return {"searches": 0}
    run.report(f"{language}: fitting the heads")
    # The model's term boosts were counted with the held-out searches too, which would flatter its lexical
    # signals here. Only the heads are saved, so these stand in for the fit alone.
    if len(parameters.boosts) > 1:
        parameters.boosts = boost_table(
            split.training, parameters.idfs, written.read_examples(split.training)
        )
    corpus = read_corpus(language, (split.held_out + split.unused)[: size.judgments])
    examples = [example for example in written.read_examples(corpus) if example.held_out]
    searches = Searches(parameters, corpus, examples, random)
    graded = [pair for pair in pairs if pair.a.analysis.language == language and pair.grade is not None]
    some = random.permutation(len(graded))[: size.judgments // JUDGMENTS_PER_GRADED_PAIR]
    searches.add_pairs([graded[at] for at in some], random)
    parameters.heads |= refit_heads(heads, searches.ranked)
    weights = ", ".join(f"{way} {head.weights.get('encoder', 0):g}" for way, head in parameters.heads.items())
    run.report(f"{language}: the encoder's weights are {weights}")
    return {"searches": sum(map(len, searches.ranked.values())), "judgments_searched": len(corpus.judgments)}
