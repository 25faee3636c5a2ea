"""Adapt an index from start to finish, and undo that."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.ingest.batches import Progress
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.adaptation import labelled_search
from legalretrieve_training.adaptation.calibration import recalibrate, share_unanswered
from legalretrieve_training.adaptation.decision import YOUR_LABELS, Drift, NdcgChange, objection
from legalretrieve_training.adaptation.labels import FEWEST_HELD_OUT, LabelledQuery, Split, split_queries
from legalretrieve_training.adaptation.original import is_adapted, original_of, put_language
from legalretrieve_training.adaptation.sample import Sample, draw_ids, split
from legalretrieve_training.adaptation.trial import Trial
from legalretrieve_training.adaptation.warm_start import train_from
from legalretrieve_training.loop import Run

FEWEST_JUDGMENTS, FEWEST_QUERIES = 200, 20


@dataclass(frozen=True)
class Attempt:
    """One language's result. It is adapted unless there is an `objection`."""

    language: str
    objection: str | None
    counts: dict[str, int] = field(default_factory=dict)
    measures: list[NdcgChange] = field(default_factory=list)
    nothing_similar: dict[str, Drift] = field(default_factory=dict)


def adapt(
    index: CaseIndex, queries: Sequence[LabelledQuery], run: Run, progress: Progress = None
) -> list[Attempt]:
    """Train each language on the index's cases, and reindex if any is better.

    Training always starts from the model as it was before any adaptation, so that errors do not add up and
    the words of removed cases go.

    `queries` are the user's labelled queries, if any, and `progress` counts the cases reindexed. Raises
    `Error` if the collection is too small, or the index uses a transformer encoder.
    """
    with _workspace(index) as (current, original):
        if current.encoder:
            raise Error(
                f"the index uses the encoder {current.encoder.name}, and adapt trains only the small one: "
                "run `legalretrieve reindex --reset`, adapt, and then add the encoder again"
            )
        used = current.digest
        asked = {code: [own for own in queries if own.analysis.language == code] for code in LANGUAGES}
        splits = {code: split_queries(own) for code, own in asked.items()}
        taught = {id for own in splits.values() for query in own.taught for id in query.answers}
        drawn, attempts = draw_ids(index, taught), []
        for language in filter(drawn.__contains__, current.languages):
            run.report(f"{language}: reading judgments")
            kind = index.model.parameters(language).settings.terms
            sample = split(language, (index.get(id).text for id in drawn[language]), kind)
            if asked[language] and not splits[language].held_out:
                run.report(
                    f"{language}: labels not used: it takes about {2 * FEWEST_HELD_OUT} queries or more"
                )
            attempts.append(_attempt(index, sample, splits[language], current, original, run))
        if not any(attempt.measures for attempt in attempts):
            found = "; ".join(f"{LANGUAGES[own.language].name}: {own.objection}" for own in attempts)
            raise Error(f"the collection is too small to adapt to ({found or 'the index is empty'})")
        if any(attempt.objection is None for attempt in attempts):
            if index.info().model != used:
                raise Error("the index was given another model meanwhile; run adapt again")
            run.report("Reindexing")
            index.reindex(current.folder, progress)
        return attempts


def undo(index: CaseIndex, progress: Progress = None) -> None:
    """Restore the model that the index had before it was first adapted. Raises `Error` if it never was."""
    with _workspace(index) as (current, original):
        if not is_adapted(current):
            raise Error("the index has not been adapted, so there is nothing to undo")
        index.reindex(original.folder, progress)


@contextmanager
def _workspace(index: CaseIndex) -> Iterator[tuple[Bundle, Bundle]]:
    """Yield copies of the index's model and of its original, since a rebuild deletes the index's files."""
    with TemporaryDirectory(prefix="legalretrieve-adapt-") as scratch:
        index.model.bundle.copy_to(Path(scratch, "current"))
        current = Bundle(Path(scratch, "current"))
        yield current, original_of(current, Path(scratch, "original"))


def _attempt(
    index: CaseIndex, sample: Sample, queries: Split, current: Bundle, original: Bundle, run: Run
) -> Attempt:
    """Adapt one language, and write the result into `current` if it is better."""
    corpus, language = sample.training, sample.training.language
    if (size := len(corpus.judgments) + len(sample.held_out)) < FEWEST_JUDGMENTS:
        return Attempt(language, f"it takes {FEWEST_JUDGMENTS} distinct judgments, not {size}")
    trial = Trial(language, sample.held_out, run.random(f"{language} trial"))
    if len(trial) < FEWEST_QUERIES:
        return Attempt(language, f"only {len(trial)} held-out judgments have several sentences")
    places = {judgment.text: at for at, judgment in enumerate(corpus.judgments)}
    answers = [
        (query.analysis, places[text])
        for query in queries.taught
        for id in query.answers
        if (text := index.get(id).text) in places
    ]

    start = LanguageParameters.load(original.folder, language)
    adapted = train_from(start, corpus, answers, run)
    weighed = labelled_search.reweigh(index, queries.weighing, adapted)
    run.report(f"{language}: measuring")
    in_use, at_start, after = start, trial.outcome(start), trial.outcome(adapted)
    before = at_start
    if is_adapted(current):
        in_use = LanguageParameters.load(current.folder, language)
        before = trial.outcome(in_use)
    recalibrate(adapted, at_start, after)

    paired = {name: (values, after.measures[name]) for name, values in before.measures.items()}
    by_labels = labelled_search.measure(index, queries.held_out, [in_use, adapted])
    paired[YOUR_LABELS] = by_labels[0], by_labels[1]
    measures = [NdcgChange.of(name, *values) for name, values in paired.items() if len(values[0])]
    inside = Drift(share_unanswered(in_use, before.facts), share_unanswered(adapted, after.facts))
    outside = Drift(share_unanswered(in_use, before.outsiders), share_unanswered(adapted, after.outsiders))
    if (reason := objection(measures, inside, outside)) is None:
        put_language(current.folder, language, adapted)
    counts = {
        "judgments trained on": len(corpus.judgments),
        "held out": len(trial),
        "new words": len(adapted.encoder.vocabulary) - len(start.encoder.vocabulary),
        "new legal-basis labels": len(adapted.labels) - len(start.labels),
    }
    if queries.held_out:
        counts |= {"labelled pairs taught": len(answers), "queries that weighed the score's parts": weighed}
    return Attempt(language, reason, counts, measures, {"held-out facts": inside, "outside texts": outside})
