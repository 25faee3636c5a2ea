"""Read the sets that people labelled case by case: legal elements, MUSER's disputes and rhetorical roles."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.data import sources
from legalretrieve_training.data.labelled import CIRCUMSTANCE, DISPUTE, ELEMENT, NONE, Tagged, typed

# Statutes, precedents, citations and rulings are no rationales: they speak of the law or the outcome.
ROLES = {
    **dict.fromkeys(("Facts", "FAC", "EvidenceSentence"), CIRCUMSTANCE),
    **dict.fromkeys(("Ratio of the decision", "Ratio", "FindingSentence", "ReasoningSentence"), ELEMENT),
    **dict.fromkeys(("Argument", "ARG"), DISPUTE),
}
FEWEST_WORDS = 5
DISPUTES_A_CASE = 6


def civil_cases(data: Path, random: np.random.Generator) -> Iterator[Tagged]:
    """Yield cases whose tagged sentences are the rationales. Loan cases gain some of MUSER's disputes."""
    path = data / "zh-civil" / "muser_disputes.json"
    disputes = [row["sentence"] for row in json.loads(path.read_bytes())] if path.exists() else []
    for case in sources.elements(data / "elements"):
        sentences = [row["sentence"] for row in case]
        rationales = [at for at, row in enumerate(case) if row["labels"]]
        if disputes and any("借款" in sentence for sentence in sentences):
            added = [disputes[at] for at in random.integers(len(disputes), size=DISPUTES_A_CASE)]
            rationales += range(len(sentences), len(sentences) + DISPUTES_A_CASE)
            sentences += added
        if rationales:
            yield typed(sentences, rationales)


def role_cases(folder: Path) -> Iterator[Tagged]:
    """Yield Law-AI, MARRO and the veterans' claims. BUILD's licence suits evaluation only."""
    for pattern in ("lawai/text/*.txt", "marro/*-dataset/*.txt"):
        for text in sources.text_files(folder, pattern):
            rows = [line.rsplit("\t", 1) for line in text.splitlines() if "\t" in line]
            if rows:
                yield _with_roles([(sentence, role.strip()) for sentence, role in rows])
    for text in sources.text_files(folder, "vetclaims/*/*.json"):
        sentences = json.loads(text)["sentences"]
        yield _with_roles([(row["text"], row.get("rhetClass") or row["rhetRole"][0]) for row in sentences])


def _with_roles(rows: list[tuple[str, str]]) -> Tagged:
    analysis = analyse([sentence for sentence, _ in rows])
    labels = [
        ROLES.get(role, NONE) if len(words) >= FEWEST_WORDS else NONE
        for (_, role), words in zip(rows, analysis.words, strict=True)
    ]
    return Tagged(analysis, np.array(labels))
