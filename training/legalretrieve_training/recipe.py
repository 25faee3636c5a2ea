"""The recipe from start to finish, and its supervised stages alone. Each writes a whole model folder."""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from legalretrieve_indexer import read_cases
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle, register
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import Corpus, read_corpus
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.rationales import public_examples, with_rationales
from legalretrieve_training.loop import Run
from legalretrieve_training.stages import statistics
from legalretrieve_training.stages.citation_head import fit_to_citations
from legalretrieve_training.stages.encoder import train_encoder
from legalretrieve_training.stages.extraction import train_extraction
from legalretrieve_training.stages.head import fit_alignment_limit, fit_to_grades, has_every_grade
from legalretrieve_training.stages.predictor import train_predictor

DIMENSIONS = 128
FEWEST_JUDGMENTS = 10
METRICS = "metrics.json"

Counts = dict[str, int]


def train_all(
    data: Path, pairs: Sequence[Pair], out: Path, languages: Sequence[str], run: Run
) -> dict[str, Counts]:
    """Train each language that has judgments in `data`. Other languages of a model in `out` are kept."""
    own = []
    if (data / "judgments").exists():
        own = [
            case.text
            for case in read_cases(data / "judgments", on_error=lambda bad: run.report(f"Skipped {bad}"))
        ]
    counts = {}
    for language in languages:
        ours = [pair for pair in pairs if pair.a.analysis.language == language]
        paired = (case.text for pair in ours for case in (pair.a, pair.b))
        run.report(f"{language}: reading judgments")
        corpus = read_corpus(language, chain(sources.judgments(data, language), own, paired))
        if len(corpus.judgments) < FEWEST_JUDGMENTS:
            run.report(f"{language}: not trained, as there are only {len(corpus.judgments)} judgments")
            continue
        parameters, counts[language] = _train_language(data, corpus, ours, run)
        save(parameters, language, out, counts[language] | {"seed": run.seed})
    if not counts:
        raise Error(
            f"{data} holds too few judgments: put at least {FEWEST_JUDGMENTS} in {data / 'judgments'}"
        )
    return counts


def _train_language(
    data: Path, corpus: Corpus, pairs: list[Pair], run: Run
) -> tuple[LanguageParameters, Counts]:
    random = run.random(f"{corpus.language} recipe")
    vocabulary, labels = statistics.choose_vocabulary(corpus), statistics.choose_labels(corpus)
    if not vocabulary:
        raise Error(f"the {LANGUAGE_NAMES[corpus.language]} judgments have no words to learn from")
    parameters = LanguageParameters(vocabulary, labels, statistics.idf_table(corpus), DIMENSIONS).eval()
    train_encoder(parameters, corpus, run)
    made_pairs, case_sets = public_examples(data, corpus, random)
    train_extraction(parameters, with_rationales(pairs) + made_pairs, case_sets, run)
    train_predictor(parameters, corpus, run)
    counts = {
        "judgments": len(corpus.judgments),
        "texts_left_out": corpus.rejected,
        "words": len(vocabulary),
        "basis_labels": len(labels),
        "self_made_pairs": len(made_pairs),
        "tagged_cases": sum(map(len, case_sets)),
    }
    run.report(f"{corpus.language}: fitting the match head")
    counts |= fit_head(parameters, pairs)
    if not counts["graded_pairs"] and corpus.language == "en":
        counts["citing_queries"] = fit_to_citations(parameters, corpus, random)
    return parameters, counts


def fit_head(parameters: LanguageParameters, pairs: Sequence[Pair]) -> Counts:
    """Fit what the pairs' labels allow, on the weights as they will be stored."""
    parameters.load_state_dict(expand(compress(parameters.state_dict())))
    fit_alignment_limit(parameters, pairs)
    graded = [pair for pair in pairs if pair.grade is not None] if has_every_grade(pairs) else []
    if graded:
        fit_to_grades(parameters, graded)
    return {
        "pairs_with_rationales": len(with_rationales(pairs)),
        "aligned_pairs": sum(pair.alignments is not None for pair in pairs),
        "graded_pairs": len(graded),
    }


def tune(parameters: LanguageParameters, pairs: Sequence[Pair], run: Run) -> Counts:
    """Train the tagger, the affinity and the head on labelled pairs. The encoder stays as it is."""
    train_extraction(parameters.requires_grad_(True), with_rationales(pairs), [], run)
    return fit_head(parameters, pairs)


def train_on_pairs(base: Bundle, pairs: Sequence[Pair], out: Path, run: Run) -> dict[str, Counts]:
    if not with_rationales(pairs) and not has_every_grade(pairs):
        raise Error("nothing to learn from: the pairs need rationales, or all three labels")
    counts = {}
    base.copy_to(out)
    for language in sorted({pair.a.analysis.language for pair in pairs}):
        if language not in base.languages:
            raise Error(f"the model was not trained for {LANGUAGE_NAMES[language]}")
        parameters = LanguageParameters.load(base.folder, language)
        counts[language] = tune(
            parameters, [pair for pair in pairs if pair.a.analysis.language == language], run
        )
        save(parameters, language, out, counts[language] | {"seed": run.seed})
    return counts


def save(parameters: LanguageParameters, language: str, out: Path, metrics: Counts) -> None:
    out.mkdir(parents=True, exist_ok=True)
    parameters.save(out, language)
    languages = [code for code in LANGUAGE_NAMES if (out / f"{code}.safetensors").exists()]
    names = [f"{language}.json", f"{language}.safetensors"]
    register(out, names, languages=languages, dimensions=parameters.encoder.dimensions)
    (out / f"{language}-{METRICS}").write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
