"""An untrained model that is small and quick, for the tests of storage."""

import numpy as np
import torch

from legalretrieve_reranker.model.bundle import register
from legalretrieve_reranker.model.parameters import LanguageParameters, Settings, Widths
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.languages import TRAINING


def save_toy_model(folder, cases, dimensions):
    vocabulary = {"zh": set(), "en": set()}
    for analysis in (analyse(case.text) for case in cases):
        vocabulary[analysis.language].update(*analysis.words)
    for language, words in vocabulary.items():
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(dimensions)
            idfs = np.full(1024, 32, np.uint8)
            parameters = LanguageParameters(
                sorted(words),
                [Basis("charge", "theft")],
                idfs,
                Widths(dimensions, dimensions, 1),
                Settings(TRAINING[language].terms),
            )
            parameters.encoder.case_embeddings.data[1:].normal_()
            parameters.encoder.sentence_embeddings.data[1:].normal_()
        # Most of the weights, which so take no room in the repository.
        for weights in parameters.tagger.layers.parameters():
            weights.data.zero_()
        parameters.save(folder, language)
    written = [path.name for path in folder.iterdir()]
    register(folder, written, languages=list(vocabulary), dimensions=dimensions)
    return folder
