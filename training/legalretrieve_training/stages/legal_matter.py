"""Train the classifier that tells a legal matter from everyday talk."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.data import written
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.material import Material
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.stages.pool import features_of
from legalretrieve_training.stages.searches import opening_facts

EPOCHS, STEPS_AN_EPOCH, EACH_KIND = 10, 40, 64
LEARNING_RATE, PENALTY = 0.05, 1e-6
MOST_OF_A_KIND = 2500
# To turn a client's story away is worse than to answer small talk.
REFUSAL_COST = 3.0


def train_legal_matter(parameters: LanguageParameters, material: Material, run: Run) -> None:
    """Train the classifier. Each kind of legal query is drawn equally often, or length alone would tell."""
    language = material.corpus.language
    name = f"{language} legal matter"
    drawing = run.random(f"{name} texts")

    def queries(texts: Sequence[str]) -> list[CaseFeatures]:
        some = (texts[at] for at in drawing.permutation(len(texts))[:MOST_OF_A_KIND])
        return features_of(parameters, filter(None, (analysed(language, text) for text in some)))

    kinds = [kind for kind in map(queries, _legal_texts(parameters, material)) if kind]
    everyday = queries(written.everyday_texts(language))
    module = parameters.legal_matter.requires_grad_()
    optimiser = torch.optim.Adam(module.parameters(), LEARNING_RATE)
    size = EACH_KIND * len(kinds)
    targets = torch.cat([torch.ones(size), torch.zeros(size)])

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for _ in range(STEPS_AN_EPOCH):
            drawn = [kind[at] for kind in kinds for at in random.integers(len(kind), size=EACH_KIND)]
            drawn += [everyday[at] for at in random.integers(len(everyday), size=size)]
            misfit = functional.binary_cross_entropy_with_logits(
                parameters.legal_matter_logits(drawn), targets, pos_weight=torch.tensor(REFUSAL_COST)
            )
            yield misfit + PENALTY * sum(own.square().sum() for own in module.parameters())

    fit(run, name, module, optimiser, losses, EPOCHS)


def _legal_texts(parameters: LanguageParameters, material: Material) -> list[list[str]]:
    corpus, taught = material.corpus, material.taught
    return [
        [example.story for example in taught],
        # Such troubles seldom reach a published judgment, and are told without a legal word.
        written.grievances(corpus.language),
        [example.question for example in taught] + [question for question, _ in material.questions],
        [text for example in taught for text in (example.same, example.other)],
        written.short_searches(corpus.language)
        + [item.name for item in parameters.labels if item.kind != "statute"],
        [opening_facts(corpus.judgments[example.judgment].text) for example in taught[::10]],
    ]
