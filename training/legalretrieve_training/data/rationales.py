"""The training examples of the tagger and the sentence affinity, in each language."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data import label_sets, self_made
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.data.labelled import UNLABELLED, Pair, Tagged

WHOLE_JUDGMENTS = 600


def with_rationales(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if all((side.labels != UNLABELLED).any() for side in (pair.a, pair.b))]


def public_examples(
    data: Path, corpus: Corpus, random: np.random.Generator
) -> tuple[list[Pair], list[list[Tagged]]]:
    """Return self-made pairs, and the sets of single cases."""
    if corpus.language == "en":
        cases = list(label_sets.role_cases(data / "roles"))
        return list(self_made.restatement_pairs(cases, random)), [
            cases,
            list(map(self_made.facts_only, cases)),
        ]
    criminal = [
        judgment
        for judgment in corpus.judgments
        if Section.RULING in judgment.sections and any(item.kind == "charge" for item in judgment.basis)
    ]
    drawn = [criminal[at] for at in random.permutation(len(criminal))[:WHOLE_JUDGMENTS]]
    return [], [list(label_sets.civil_cases(data, random)), list(self_made.evidence_cases(drawn))]
