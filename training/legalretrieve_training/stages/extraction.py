"""Train the tagger and the affinity by inverse optimal transport (IOT-Match, equations 12 to 14)."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from legalretrieve_reranker.encoders.base import Words
from legalretrieve_reranker.features.extract import body, sentence_masses
from legalretrieve_reranker.features.terms import word_hashes
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.affinity import affinity, transport_plan
from legalretrieve_training.data.labelled import NONE, UNLABELLED, Pair, Tagged
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run, fit

EPOCHS, STEPS_AN_EPOCH = 10, 50
PAIRS_A_STEP, CASES_A_STEP = 16, 4
TAGGER_RATE = 2e-3
UNSUPERVISED_WEIGHT = 0.05


class EncodedCase(NamedTuple):
    """A case under the frozen encoder, one row a sentence."""

    vectors: Tensor
    masses: Tensor
    sections: Tensor
    labels: Tensor


@torch.no_grad()
def encode(parameters: LanguageParameters, case: Tagged) -> EncodedCase:
    words, lengths = word_hashes(case.analysis)
    rows, labels = parameters.encoder.rows(words), torch.from_numpy(case.labels)
    masses = sentence_masses(parameters.encoder(rows, lengths)) * (labels != NONE)
    sections = torch.tensor(case.analysis.sections)
    vectors = parameters.text_encoder.encode(
        [Words(case.analysis, rows, lengths, body(sections.numpy()))]
    ).sentences
    return EncodedCase(
        functional.normalize(vectors, dim=1), functional.normalize(masses, p=1, dim=0), sections, labels
    )


def _tag(parameters: LanguageParameters, cases: Sequence[EncodedCase]) -> tuple[Tensor, Tensor]:
    """Return the logits of all sentences, and the rationale loss of equation 13 over the labelled ones."""
    vectors, _, sections, labels = (torch.cat(column) for column in zip(*cases, strict=True))
    logits = parameters.tagger(vectors, sections, [len(case.labels) for case in cases])
    total = functional.cross_entropy(logits, labels, ignore_index=UNLABELLED, reduction="sum")
    return logits, total / (labels != UNLABELLED).sum().clamp_min(1)


def alignment_loss(
    cost: Tensor,
    same_type: Tensor,
    masses: tuple[Tensor, Tensor],
    alignments: Sequence[list[tuple[int, int]] | None],
) -> Tensor:
    """Return equation 14: KL(Â ‖ A*(C)) over pairs with alignments, plus the cost of same-type cells."""
    target = torch.zeros_like(cost)
    for row, cells in zip(target, alignments, strict=True):
        for i, j in cells or ():
            row[i, j] = 1
    target = functional.normalize(
        (target * (masses[0].unsqueeze(2) * masses[1].unsqueeze(1) > 0)).flatten(1), p=1
    )
    log_plan = (transport_plan(cost, *masses) + 1e-9).log().flatten(1)
    divergence = functional.kl_div(log_plan, target, reduction="sum") / target.sum().clamp_min(1)
    return divergence + UNSUPERVISED_WEIGHT * (same_type * cost).sum() / same_type.sum().clamp_min(1)


def _pair_loss(parameters: LanguageParameters, pairs: Sequence[Pair], sides: Sequence[EncodedCase]) -> Tensor:
    """Return the loss of equation 12. `sides` holds every A, then every B."""
    logits, rationale_loss = _tag(parameters, sides)
    # Straight-through Gumbel: Cr is made of hard types, yet the alignments' gradient reaches the tagger.
    types = functional.gumbel_softmax(logits, hard=True).split_with_sizes(
        [len(side.labels) for side in sides]
    )
    types_a, types_b = pad_sequence(list(types), batch_first=True).chunk(2)
    a, b = parameters.projection(pad_sequence([side.vectors for side in sides], batch_first=True)).chunk(2)
    mass_a, mass_b = pad_sequence([side.masses for side in sides], batch_first=True).chunk(2)
    same_type = (types_a[..., 1:] @ types_b[..., 1:].mT).detach()
    cost = affinity(a, b, types_a, types_b)
    alignments = [pair.alignments for pair in pairs]
    return rationale_loss + alignment_loss(cost, same_type, (mass_a, mass_b), alignments)


def train_extraction(
    parameters: LanguageParameters, pairs: Sequence[Pair], case_sets: Sequence[Sequence[Tagged]], run: Run
) -> None:
    """Train the tagger and the affinity.

    Each step draws from the pairs and from every set, so that none dominates.
    """
    encoded_pairs = [(pair, encode(parameters, pair.a), encode(parameters, pair.b)) for pair in pairs]
    encoded_pairs = [(pair, a, b) for pair, a, b in encoded_pairs if a.masses.any() and b.masses.any()]
    encoded_sets = [[encode(parameters, case) for case in cases] for cases in case_sets if cases]
    if not encoded_pairs and not encoded_sets:
        return
    language = (pairs[0].a if pairs else next(chain(*case_sets))).analysis.language
    groups: list[dict[str, Any]] = [
        {"params": parameters.tagger.parameters()},
        {"params": parameters.projection.parameters(), "lr": TRAINING[language].projection_rate},
    ]
    optimiser = torch.optim.AdamW(groups, TAGGER_RATE, weight_decay=0.1, fused=True)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for _ in range(STEPS_AN_EPOCH):
            loss = torch.zeros(())
            for cases in encoded_sets:
                drawn = [cases[at] for at in random.integers(len(cases), size=CASES_A_STEP)]
                loss = loss + _tag(parameters, drawn)[1] / len(encoded_sets)
            if encoded_pairs:
                chosen = random.integers(len(encoded_pairs), size=PAIRS_A_STEP)
                own, a, b = zip(*(encoded_pairs[at] for at in chosen), strict=True)
                loss = loss + _pair_loss(parameters, own, a + b)
            yield loss

    trained = nn.ModuleList([parameters.tagger, parameters.projection])
    fit(run, f"{language} rationales", trained, optimiser, losses, EPOCHS)
