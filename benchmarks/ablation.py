"""What each part of the score is worth on stories and questions: ablation.py DATA_FOLDER LANGUAGE

Every row fits the weights afresh, on the written examples that the shipped word tables did not learn from,
and is then measured on `asks`. In brackets is the 95% paired bootstrap interval of the first row's lead.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from quality import load_asks

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.scoring.alignment import UNRELATED_FROM, solve
from legalretrieve_reranker.scoring.signals import RANKING_SIGNALS, SIGNALS, Batch, Signal
from legalretrieve_training.data.corpus import analysed, read_corpus
from legalretrieve_training.data.sources import judgments
from legalretrieve_training.data.written import read_examples
from legalretrieve_training.evaluation.measures import paired_interval
from legalretrieve_training.stages import statistics
from legalretrieve_training.stages.fitting import Graded, rank_fit
from legalretrieve_training.stages.pool import Pool, features_of, signal_rows
from legalretrieve_training.stages.searches import Searches

DEPTH = 60


def nearest_word(batch: Batch) -> np.ndarray:
    """Each query word goes whole to the case's closest word: the same affinity, and no plan."""
    affinity = batch.parameters.affinity

    def rows(features: CaseFeatures) -> torch.Tensor:
        return torch.from_numpy(np.union1d(features.words, [0]).astype(np.int64))

    asked = rows(batch.query)
    vectors, masses = affinity.embeddings[asked], affinity.query_masses[asked]
    nearest = ((affinity.embeddings[rows(own)] @ vectors.T).amax(0) for own in batch.candidates)
    return np.array([float(cosines @ masses / (masses.sum() + 1e-9)) for cosines in nearest])


def nearest_sentence(batch: Batch) -> np.ndarray:
    """Each key sentence of the query goes whole to the case's cheapest one."""
    costs = (
        solve(batch.query, [own], batch.parameters.device)[0][0].amin(1).numpy() for own in batch.candidates
    )
    return np.array([(UNRELATED_FROM - own).clip(min=0) @ batch.query.masses for own in costs], np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("language", choices=["zh", "en"])
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    language, parameters = options.language, Model(options.model, "cpu").parameters(options.language)
    SIGNALS.update(nearest_word=Signal("", nearest_word), nearest_sentence=Signal("", nearest_sentence))

    corpus = read_corpus(language, judgments(options.data, language))
    examples, shipped = list(read_examples(corpus)), parameters.boosts
    # The shipped boosts have counted the held-out examples too.
    parameters.boosts = statistics.boost_table(
        corpus, parameters.idfs, (own for own in examples if not own.held_out)
    )
    held_out = [example for example in examples if example.held_out]
    lists = Searches(parameters, corpus, held_out, np.random.default_rng(0)).ranked["ask"]
    parameters.boosts = shipped

    asks = load_asks(options.data, language)
    cases = {
        case.id: features_of(parameters, [own])[0]
        for case in asks.cases
        if (own := analysed(language, case.text))
    }
    ids, pool, searched = list(cases), Pool(parameters, list(cases.values())), []
    for id, text in asks.queries.items():
        [query] = features_of(parameters, filter(None, [analysed(language, text)]))
        found = [ids[at] for at in pool.candidates(query, DEPTH)]
        rows = signal_rows(parameters, query, [cases[own] for own in found], list(SIGNALS))
        searched.append(Graded(rows, np.array([own in asks.qrels[id] for own in found])))

    def reciprocal_ranks(names: list[str]) -> np.ndarray:
        columns = [list(SIGNALS).index(name) for name in names]
        weights = rank_fit([([Graded(rows[:, columns], grades) for rows, grades in lists], 1)])
        tops = (right[np.argsort(-rows[:, columns] @ weights)[:10]] for rows, right in searched)
        return np.array([top.any() / (1 + top.argmax()) for top in tops])

    def without(*parts: str) -> list[str]:
        return [name for name in RANKING_SIGNALS if SIGNALS[name].part not in parts]

    variants = {
        f"without {part}": without(part)
        for part in dict.fromkeys(SIGNALS[name].part for name in RANKING_SIGNALS)
        if part != "encoder"
    }
    variants["without any transport"] = rest = without("related_words", "alignments")
    variants["nearest sentence in its place"] = [*rest, "nearest_sentence"]
    variants["nearest word and sentence"] = [*rest, "nearest_sentence", "nearest_word"]
    whole = reciprocal_ranks(RANKING_SIGNALS)
    print(f"{'MRR@10, all signals':32}{whole.mean():.3f}")
    for name, signals in variants.items():
        values = reciprocal_ranks(signals)
        print("{:32}{:.3f} [{:+.3f}, {:+.3f}]".format(name, values.mean(), *paired_interval(whole - values)))


if __name__ == "__main__":
    main()
