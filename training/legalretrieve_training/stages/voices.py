"""Train the voice tagger: word vectors by counting, then the rules' voices, then the labelled ones."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices.features import ROWS, VoiceFeatures
from legalretrieve_reranker.voices.network import LEARNED, WORD_WIDTH, VoiceTagger
from legalretrieve_training.data.labelled import UNLABELLED
from legalretrieve_training.data.voices import Labels, Voiced, voiced_judgments
from legalretrieve_training.loop import Run, fit

CONTEXT_WORDS = 600
STRETCHES_A_STEP = 12
RULED_STRETCH, MARGIN = 24, 5  # in sentences
RULED_EPOCHS, LABELLED_EPOCHS = 4, 7
ANSWERS_SHARE = 0.15  # in each epoch


class VoiceSequence(NamedTuple):
    features: VoiceFeatures
    labels: Labels


def train_voices(data: Path, out: Path, run: Run) -> dict[str, int]:
    run.report("voices: reading judgments")
    judgments = list(voiced_judgments(data, run.random("voices")))
    labelled = [stretch for own in judgments for stretch in _around(own.features, own.labelled)]
    answers = [stretch for own in judgments for stretch in _around(own.features, own.answers)]
    if not labelled:
        raise Error(f"{data} has no judgment with labelled voices: it needs us-cases, irled or en-summaries")
    tagger = VoiceTagger()
    tagger.word_embeddings.copy_(word_vectors(np.concatenate([own.features.tokens for own in judgments])))
    _imitate_rules(tagger, judgments, run)
    _learn_labels(tagger, labelled, answers, run)
    out.mkdir(parents=True, exist_ok=True)
    tagger.save(out)
    return {
        "judgments": len(judgments),
        "labelled_sentences": sum(int((own.labels != UNLABELLED).sum()) for own in labelled),
        "answer_sentences": sum(int((own.labels != UNLABELLED).sum()) for own in answers),
    }


def word_vectors(tokens: Labels) -> Tensor:
    """Return the SVD of positive PMI with the two tokens on each side (Levy and Goldberg, 2014).

    So narrow a window groups words by their part in a sentence: argues with contends, and names together.
    """
    frequency = np.bincount(tokens, minlength=ROWS)
    ranks = np.argsort(np.argsort(-frequency, kind="stable"))[tokens]
    counts = torch.cat([_counts(tokens, np.roll(ranks, shift)) for shift in (-2, -1, 1, 2)], 1)
    contexts = counts.sum(0) ** 0.75
    counts /= counts.sum(1, keepdim=True).clamp_min(1)
    pmi = functional.normalize(counts.mul_(contexts.sum() / contexts.clamp_min(1)).clamp_min_(1).log_())
    # Rare words say little about the axes, and their own vectors are shortened.
    seen = torch.from_numpy(frequency).unsqueeze(1)
    _, sizes, axes = torch.svd_lowrank(pmi * (seen / 200).clamp_max(1).sqrt(), 2 * WORD_WIDTH, niter=3)
    # The first axis is only frequency.
    vectors = (pmi @ axes / sizes.clamp_min(1e-6).sqrt())[:, 1 : WORD_WIDTH + 1]
    return 2.5 * functional.normalize(vectors) * (seen / 20).clamp_max(1)


def _counts(tokens: Labels, contexts: Labels) -> Tensor:
    common = contexts < CONTEXT_WORDS
    counts = np.bincount(tokens[common] * CONTEXT_WORDS + contexts[common], minlength=ROWS * CONTEXT_WORDS)
    return torch.from_numpy(counts).float().view(ROWS, CONTEXT_WORDS)


def _imitate_rules(tagger: VoiceTagger, judgments: Sequence[Voiced], run: Run) -> None:
    """Train the tagger to guess the rules' voices, so that it learns their cues and similar words."""
    stretches = [
        VoiceSequence(own.features.cut(at, at + RULED_STRETCH), own.ruled[at : at + RULED_STRETCH])
        for own in judgments
        for at in range(0, len(own.ruled), RULED_STRETCH)
        if (own.ruled[at : at + RULED_STRETCH] != UNLABELLED).any()
    ]
    # Most stretches are all the court's, and evidence is rare.
    court, evidence = LEARNED.index("court"), LEARNED.index("evidence")
    weights = np.array(
        [0.15 + ((own.labels > court).sum() > 1) + 3 * (evidence in own.labels) for own in stretches]
    )

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        drawn = random.choice(len(stretches), len(stretches) // RULED_EPOCHS + 1, p=weights / weights.sum())
        for features, labels in _batches([stretches[at] for at in drawn], random):
            features.signs[:, : len(VOICES)] = 0
            yield _loss(tagger, features, labels)

    # The table of grams would learn the rules' mistakes by heart.
    tagger.gram_embeddings.requires_grad_(False)
    fit(run, "voices by rule", tagger, _optimiser(tagger, 6e-3), losses, RULED_EPOCHS)
    tagger.gram_embeddings.requires_grad_(True)


def _learn_labels(
    tagger: VoiceTagger, labelled: list[VoiceSequence], answers: list[VoiceSequence], run: Run
) -> None:
    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        drawn = labelled + [own for own in answers if random.random() < ANSWERS_SHARE]
        return (_loss(tagger, *batch) for batch in _batches(drawn, random))

    fit(run, "voices by label", tagger, _optimiser(tagger, 3e-3), losses, LABELLED_EPOCHS)


def _around(features: VoiceFeatures, labels: Labels) -> Iterator[VoiceSequence]:
    """Yield each run of labelled sentences, with some context."""
    known = np.flatnonzero(labels != UNLABELLED)
    for run in np.split(known, np.flatnonzero(np.diff(known) > 2 * MARGIN) + 1):
        if len(run):
            start, stop = max(run[0] - MARGIN, 0), run[-1] + MARGIN
            yield VoiceSequence(features.cut(start, stop), labels[start:stop])


def _batches(stretches: Sequence[VoiceSequence], random: np.random.Generator) -> Iterator[VoiceSequence]:
    """Yield batches of stretches, laid end to end as one text."""
    order = random.permutation(len(stretches))
    for first in range(0, len(order), STRETCHES_A_STEP):
        features, labels = zip(
            *(stretches[at] for at in order[first : first + STRETCHES_A_STEP]), strict=True
        )
        yield VoiceSequence(
            VoiceFeatures(*map(np.concatenate, zip(*features, strict=True))), np.concatenate(labels)
        )


def _loss(tagger: VoiceTagger, features: VoiceFeatures, labels: Labels) -> Tensor:
    return functional.cross_entropy(tagger(features), torch.from_numpy(labels), ignore_index=UNLABELLED)


def _optimiser(tagger: VoiceTagger, rate: float) -> torch.optim.Optimizer:
    layers = [own for own in tagger.parameters() if own is not tagger.gram_embeddings]
    groups = [{"params": layers, "lr": rate}, {"params": [tagger.gram_embeddings], "lr": rate / 3}]
    return torch.optim.AdamW(groups, fused=True)
