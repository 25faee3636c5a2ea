"""The recipe of the shipped weights: a fresh network, taught from the public data folder.

It reads nothing of SCM, and neither the queries nor the labels of any search benchmark.
"""

from itertools import islice
from pathlib import Path

from legalretrieve_reranker.iacn.network import Ablation
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.iacn.storage import Weights
from legalretrieve_reranker.model.model import Model
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.iacn.labelled import RankedExamples, implied_triplets
from legalretrieve_training.iacn.loans import LoanTask, loan_clauses
from legalretrieve_training.iacn.objective import BatchSource
from legalretrieve_training.iacn.self_made import StatedBasisTask, TagTask
from legalretrieve_training.iacn.trainer import train, untrained
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import read_pairs

LEARNING_RATE = 0.006
# Batches an epoch.
STATED, LOANS, TAGS, ELAM_PAIRS, ELAM_TRIPLETS = 200, 70, 10, 2, 1


def train_on_public_data(
    run: Run, model: Model, data: Path, corpus: Corpus, epochs: int | None, without: Ablation | None
) -> Weights:
    language = corpus.language
    parameters = model.parameters(language)
    run.random(f"iacn-{language}-start")
    weights = untrained(parameters, language, without)
    stated = StatedBasisTask(parameters, corpus, STATED)
    tasks: list[BatchSource] = [stated]
    if language == "zh":
        tasks.append(TagTask(weights.lexicon, list(sources.elements(data / "elements")), TAGS))
        if clauses := loan_clauses(data, corpus):
            tasks.append(LoanTask(weights.lexicon, clauses, stated, LOANS))
        if (data / "elam").is_dir():
            tasks += _elam_tasks(run, weights.lexicon, data / "elam")
    network = weights.network.to(model.device)
    train(run, f"iacn-{language}", network, tasks, epochs or TRAINING[language].iacn_epochs, LEARNING_RATE)
    return weights


def _elam_tasks(run: Run, lexicon: Lexicon, folder: Path) -> list[BatchSource]:
    """Return tasks that draw only a sample each epoch: ELAM's cases are long, and few enough to memorise."""
    pairs = [pair for pair in read_pairs(folder, run.report) if pair.grade is not None]
    graded, triplets = (
        RankedExamples.of_pairs(lexicon, pairs),
        RankedExamples.of_triplets(lexicon, implied_triplets(pairs)),
    )
    return [
        lambda random: islice(graded(random), ELAM_PAIRS),
        lambda random: islice(triplets(random), ELAM_TRIPLETS),
    ]
