"""The recipe from start to finish, and its supervised stages alone. Each writes a whole model folder."""

import json
import shutil
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from legalretrieve_indexer import read_cases
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn.storage import file_names
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import SHIPPED, Bundle, register
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.model.parameters import LanguageParameters, Settings, Widths
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import Corpus, read_corpus
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.material import Material
from legalretrieve_training.data.rationales import public_examples, with_rationales
from legalretrieve_training.data.written import read_examples
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run
from legalretrieve_training.stages import statistics, views
from legalretrieve_training.stages.affinity import train_affinity
from legalretrieve_training.stages.batches import Task
from legalretrieve_training.stages.encoder import train_encoder
from legalretrieve_training.stages.extraction import train_extraction
from legalretrieve_training.stages.heads import fit_heads
from legalretrieve_training.stages.pair_head import fit_alignment_limit, fit_to_grades, has_every_grade
from legalretrieve_training.stages.predictor import asked, stories, train_predictor

WIDTHS = Widths(sentences=128, cases=256, affinity=128)
FEWEST_JUDGMENTS = 10
METRICS = "metrics.json"

Counts = dict[str, int]


def train_all(
    data: Path, pairs: Sequence[Pair], out: Path, languages: Sequence[str], run: Run
) -> dict[str, Counts]:
    """Train each language that has judgments in `data`. Other languages of a model in `out` are kept.

    Returns each language's counts. Raises `Error` if no language has enough judgments.
    """
    own = own_judgments(data, run)
    counts = {}
    for language in languages:
        ours = [pair for pair in pairs if pair.a.analysis.language == language]
        run.report(f"{language}: reading judgments")
        corpus = read_corpus(language, chain(sources.judgments(data, language), own, texts_of(ours)))
        if len(corpus.judgments) < FEWEST_JUDGMENTS:
            run.report(f"{language}: not trained, as there are only {len(corpus.judgments)} judgments")
            continue
        parameters, counts[language] = train_language(data, corpus, ours, run)
        save(parameters, language, out, counts[language] | {"seed": run.seed})
        _add_iacn(language, out)
    if not counts:
        raise Error(
            f"{data} holds too few judgments: put at least {FEWEST_JUDGMENTS} in {data / 'judgments'}"
        )
    return counts


def _add_iacn(language: str, out: Path) -> None:
    """Copy in the shipped IACN unless the folder has one. With its own word table, it suits any model."""
    names = file_names(language)
    if not all((out / name).exists() for name in names):
        for name in names:
            shutil.copyfile(SHIPPED / name, out / name)
    register(out, names)


def texts_of(pairs: Sequence[Pair]) -> list[str]:
    return [case.text for pair in pairs for case in (pair.a, pair.b)]


def own_judgments(data: Path, run: Run) -> list[str]:
    if not (data / "judgments").exists():
        return []
    return [
        case.text
        for case in read_cases(data / "judgments", on_error=lambda bad: run.report(f"Skipped {bad}"))
    ]


def train_language(
    data: Path, corpus: Corpus, pairs: list[Pair], run: Run
) -> tuple[LanguageParameters, Counts]:
    material = Material(corpus, list(read_examples(corpus)), sources.questions(data, corpus.language), pairs)
    parameters, counts = _train_tables(data, material, run)
    run.report(f"{corpus.language}: fitting the heads")
    counts |= fit_heads(parameters, material, run) | {"labelled_pairs": len(pairs)}
    # Counting is cheap, so the held-out examples join in once the heads are fitted.
    parameters.boosts = statistics.boost_table(corpus, parameters.idfs, material.examples)
    return parameters, counts


def _train_tables(data: Path, material: Material, run: Run) -> tuple[LanguageParameters, Counts]:
    """Train everything but the heads. No table learns from a held-out example or from its judgment."""
    corpus, questions, language = material.corpus, material.questions, material.corpus.language
    random = run.random(f"{language} recipe")
    parameters = _untrained(material)
    seen = corpus.without({example.judgment for example in material.held_out})
    cases = views.case_views(parameters, seen)
    asks = views.ask_views(parameters, language, cases, material.taught)
    rows = partial(views.rows_of, parameters, language)
    answered = Task([views.GivenViews(None, [(rows(a), rows(b))]) for a, b in questions], 0.05)
    train_encoder(
        parameters,
        seen,
        [Task(cases, 0.65), Task(asks, 0.3), answered],
        [Task(views.sentence_views(parameters, seen), 0.75), Task(views.point_views(asks), 0.25)],
        run,
    )
    train_affinity(parameters, seen, [Task(cases, 0.4), Task(asks, 0.55), answered], run)
    made_pairs, case_sets = public_examples(data, corpus, random)
    train_extraction(parameters, with_rationales(material.pairs) + made_pairs, case_sets, run)
    queries = [(rows, ask.judgment) for ask in asks for rows in (ask.story, ask.question)]
    train_predictor(parameters, language, stories(parameters, seen) + asked(parameters, seen, queries), run)
    as_stored(parameters)
    return parameters, {
        "judgments": len(corpus.judgments),
        "texts_left_out": corpus.rejected,
        "written_examples": len(material.examples),
        "held_out_examples": len(material.held_out),
        "public_questions": len(questions),
        "words": len(parameters.encoder.vocabulary),
        "basis_labels": len(parameters.labels),
        "self_made_pairs": len(made_pairs),
        "tagged_cases": sum(map(len, case_sets)),
    }


def _untrained(material: Material) -> LanguageParameters:
    corpus, examples, questions = material.corpus, material.taught, material.questions
    typed = [text for example in examples for text in (*example.asks, example.same, example.other)]
    vocabulary = statistics.choose_vocabulary(corpus, typed + [question for question, _ in questions])
    if not vocabulary:
        raise Error(f"the {LANGUAGES[corpus.language].name} judgments have no words to learn from")
    usual = round(sum(judgment.size for judgment in corpus.judgments) / len(corpus.judgments))
    settings = Settings(corpus.kind, TRAINING[corpus.language].block_words, usual)
    idfs = statistics.idf_table(corpus)
    parameters = LanguageParameters(vocabulary, statistics.choose_labels(corpus), idfs, WIDTHS, settings)
    parameters.boosts = statistics.boost_table(corpus, idfs, examples)
    return parameters.eval()


def as_stored(parameters: LanguageParameters) -> None:
    """Round the weights as their files will, so that later stages are fitted to the stored values."""
    parameters.load_state_dict(expand(compress(parameters.state_dict())))


def fit_to_pairs(parameters: LanguageParameters, pairs: Sequence[Pair]) -> Counts:
    """Fit what the pairs' labels allow, on the weights as they will be stored."""
    as_stored(parameters)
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
    return fit_to_pairs(parameters, pairs)


def train_on_pairs(base: Bundle, pairs: Sequence[Pair], out: Path, run: Run) -> dict[str, Counts]:
    """Tune `base` on labelled pairs, write the model to `out`, and return each language's counts.

    Raises `Error` if the pairs have too few labels, or are in a language that `base` lacks.
    """
    if not with_rationales(pairs) and not has_every_grade(pairs):
        raise Error("nothing to learn from: the pairs need rationales, or all three labels")
    counts = {}
    base.copy_to(out)
    for language in sorted({pair.a.analysis.language for pair in pairs}):
        if language not in base.languages:
            raise Error(f"the model was not trained for {LANGUAGES[language].name}")
        parameters = LanguageParameters.load(base.folder, language)
        counts[language] = tune(
            parameters, [pair for pair in pairs if pair.a.analysis.language == language], run
        )
        save(parameters, language, out, counts[language] | {"seed": run.seed})
    return counts


def save(parameters: LanguageParameters, language: str, out: Path, metrics: Counts) -> None:
    """Write one language's files and metrics to the model folder `out`, and list them in its manifest."""
    out.mkdir(parents=True, exist_ok=True)
    parameters.save(out, language)
    languages = [code for code in LANGUAGES if (out / f"{code}.safetensors").exists()]
    names = [f"{language}.json", f"{language}.safetensors"]
    register(out, names, languages=languages, dimensions=parameters.widths.cases)
    (out / f"{language}-{METRICS}").write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
