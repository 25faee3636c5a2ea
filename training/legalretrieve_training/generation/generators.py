"""Stage two: label-specific generators, and each pair's candidates from generators that never saw it."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation import storage
from legalretrieve_reranker.generation.seq2seq import Seq2Seq, Shape, remembering
from legalretrieve_reranker.model.model import Model
from legalretrieve_training.data.labelled import NONE
from legalretrieve_training.generation import extension, marking
from legalretrieve_training.generation.examples import (
    CANDIDATES,
    METRICS,
    Example,
    out_of_fold,
    part,
    save_candidates,
    split,
)
from legalretrieve_training.generation.settings import GeneratorSettings
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.pairs import GRADES


def train_generators(
    examples: list[Example], model: Model, out: Path, settings: GeneratorSettings, run: Run
) -> None:
    """Write `model` with the generators added, and the candidates that the matcher will learn from."""
    split(examples, settings.folds, run.seed)
    base = _pretrained(part(examples, "training"), settings, run)
    base.model.to(model.device)
    _stage_one(examples, model, out, settings, run)
    tuner = _Tuner(base, examples, settings)
    rounds = [out_of_fold(examples, fold) for fold in range(settings.folds)]
    final_learnt, final_served = out_of_fold(examples, None)
    if settings.no_refit:
        final_learnt, served = rounds.pop()
        final_served += served
    for fold, (learnt, served) in enumerate(rounds):
        written = run.checkpoints / f"candidates-{fold}.json" if run.checkpoints else None
        if written and written.exists():
            candidates = json.loads(written.read_bytes())
        else:
            own = _within(run, f"fold {fold + 1}")
            candidates = tuner.write(tuner.tune(learnt, own), served, own)
            if written and own.checkpoints:
                written.with_suffix(".part").write_text(json.dumps(candidates), "utf-8")
                written.with_suffix(".part").replace(written)
                shutil.rmtree(own.checkpoints)  # gigabytes, and no longer needed
        for example, texts in zip(served, candidates, strict=True):
            example.candidates = texts
    own = _within(run, "final")
    storage.save_generators(out, base, tuner.tune(final_learnt, own))
    # Read back, so that the figures are those of the weights as stored.
    candidates = tuner.write(storage.load_generators(out, base), final_served, own)
    for example, texts in zip(final_served, candidates, strict=True):
        example.candidates = texts
    save_candidates(out, examples)


def _within(run: Run, name: str) -> Run:
    checkpoints = run.checkpoints / name if run.checkpoints else None
    if checkpoints:
        checkpoints.mkdir(exist_ok=True)
    return replace(run, checkpoints=checkpoints, report=lambda line: run.report(f"{name}, {line}"))


def _pretrained(training: list[Example], settings: GeneratorSettings, run: Run) -> Seq2Seq:
    model, tokenizer = extension.load(settings.base)
    positions = getattr(model.config, "max_position_embeddings", None)
    if positions and max(settings.input_tokens, settings.output_tokens + 1) > positions:
        raise Error(
            f"{settings.base} takes {positions:,} tokens at most: lower --input-tokens or --output-tokens"
        )
    start, end = model.generation_config.decoder_start_token_id, model.generation_config.eos_token_id
    if not isinstance(start, int) or not isinstance(end, int):
        raise Error(f"{settings.base} must name one decoder_start_token_id and one eos_token_id")
    cases = dict.fromkeys(case.text for own in training for case in (own.pair.a, own.pair.b))
    run.random("vocabulary")
    vocabulary = extension.extend(model, tokenizer, [*cases, *(own.explanation for own in training)])
    if not vocabulary.text("", settings.input_tokens):
        raise Error(f"the tokenizer of {settings.base} must close each text with a special token")
    run.report(f"vocabulary: {vocabulary.size - vocabulary.first_mark:,} tokens added")
    longest = max(len(vocabulary.encode(own.explanation, settings.output_tokens - 1)) for own in training) + 1
    language = training[0].pair.a.analysis.language
    shape = Shape(language, settings.input_tokens, longest, start, end, settings.freeze_encoder)
    # Rounded as they will be stored.
    return Seq2Seq(model.bfloat16().float(), vocabulary, shape)


def _stage_one(
    examples: list[Example], model: Model, out: Path, settings: GeneratorSettings, run: Run
) -> None:
    model.bundle.copy_to(out)
    for outdated in (CANDIDATES, METRICS):
        (out / outdated).unlink(missing_ok=True)
    unmarked = examples
    if settings.retrain_tagger:
        if not any((example.pair.a.labels > NONE).any() for example in part(examples, "training")):
            raise Error("--retrain-tagger needs pairs with rationales")
        language = examples[0].pair.a.analysis.language
        learner = Model(model.bundle.folder, "cpu")
        for fold in (*range(settings.folds), None):
            learnt, unmarked = out_of_fold(examples, fold)
            marking.retrain(
                learner.parameters(language),
                learnt,
                _within(run, "final tagger" if fold is None else f"tagger {fold + 1}"),
            )
            if fold is not None:
                marking.mark(learner, unmarked)
        learner.parameters(language).save(out, language)
    marking.mark(Model(out, model.device.type), unmarked)


class _Tuner:
    def __init__(self, base: Seq2Seq, examples: Sequence[Example], settings: GeneratorSettings) -> None:
        self.base, self.settings = base, settings
        self.validation = part(examples, "validation")
        self.sources = {own: base.vocabulary.pair(own.a, own.b, base.shape.input_tokens) for own in examples}
        self.frozen = remembering(base.states) if base.shape.frozen_encoder else None

    def tune(self, examples: Sequence[Example], run: Run) -> list[Seq2Seq]:
        """What all three must learn, such as a new script, is first learnt once from every label's pairs."""
        shared = self.base.copy()
        self._fit(shared, "all labels", examples, self.validation, self.settings.shared_epochs, run)
        generators = [shared.copy() for _ in GRADES]
        for grade, generator in enumerate(generators):
            training, validation = (
                [own for own in some if own.grade == grade] for some in (examples, self.validation)
            )
            self._fit(generator, GRADES[grade], training, validation, self.settings.epochs, run)
        return generators

    def write(self, generators: list[Seq2Seq], examples: Sequence[Example], run: Run) -> list[list[str]]:
        run.report(f"writing candidates for {len(examples):,} pairs")
        sources = [self.sources[example] for example in examples]
        written = [own.write(sources, self.frozen or own.states) for own in generators]
        return [list(texts) for texts in zip(*written, strict=True)]

    def _fit(
        self,
        generator: Seq2Seq,
        name: str,
        training: Sequence[Example],
        validation: Sequence[Example],
        epochs: int,
        run: Run,
    ) -> None:
        size, read = self.settings.batch_size, self.frozen or generator.states

        def batch_losses(examples: Sequence[Example]) -> Iterator[Tensor]:
            for at in range(0, len(examples), size):
                batch = examples[at : at + size]
                yield generator.loss(
                    read([self.sources[own] for own in batch]), [own.explanation for own in batch]
                )

        def losses(random: np.random.Generator) -> Iterator[Tensor]:
            # Remembered states have no dropout, and on a CPU the decoder's would double a step's time.
            generator.model.train(not self.frozen)
            yield from batch_losses([training[at] for at in random.permutation(len(training))])
            generator.model.eval()

        def validate() -> float:
            return -torch.stack(list(batch_losses(validation))).mean().item()

        # Checkpoints then hold only what is tuned.
        tuned = nn.ParameterList(generator.tuned().values())
        optimiser = torch.optim.AdamW(tuned, self.settings.learning_rate, fused=True)
        fit(
            run, name, tuned, optimiser, losses, epochs, validate=validate if validation else None, max_norm=1
        )
        optimiser.zero_grad()
