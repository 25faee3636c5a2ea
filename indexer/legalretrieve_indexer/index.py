"""A collection of cases that can be searched, in a folder or on a cluster."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from threading import Lock
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.citator import citing_cases
from legalretrieve_indexer.authority.links import Links
from legalretrieve_indexer.backends.base import (
    Backend,
    DamagedError,
    Page,
    Stored,
    SupersededError,
    View,
    Writer,
    is_outdated,
    origins_within,
)
from legalretrieve_indexer.backends.checking import (
    LOST_MODEL,
    UNSOUND_ANALYSIS,
    damaged_case,
    edited_records,
    examine,
    own_model,
)
from legalretrieve_indexer.backends.confined import ConfinedBackend
from legalretrieve_indexer.filtering.confinement import Confinement
from legalretrieve_indexer.filtering.values import coverage_of, values_of
from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.ingest.batches import (
    OnError,
    Progress,
    add_cases,
    rebuild,
    report,
)
from legalretrieve_indexer.ingest.importing import Import
from legalretrieve_indexer.ingest.origins import full_name
from legalretrieve_indexer.ingest.records import check_shard, id_list
from legalretrieve_indexer.ingest.uploads import UploadImport
from legalretrieve_indexer.outcomes import OUTCOME_CASES, Outcomes
from legalretrieve_indexer.readers.files import OnNotice, Upload, checked_paths, log_notice
from legalretrieve_indexer.readers.tables.columns import Fields
from legalretrieve_indexer.results import (
    Added,
    Checked,
    Citing,
    Coverage,
    FullText,
    Imported,
    Info,
    Listing,
    Results,
    Uploaded,
    Values,
)
from legalretrieve_indexer.saving import saving, write_cases
from legalretrieve_indexer.search import disputes, pipeline
from legalretrieve_indexer.search.query import Scope
from legalretrieve_indexer.search.ranking import MAX_DEPTH
from legalretrieve_indexer.search.rerankers import RERANKERS
from legalretrieve_indexer.search.window import Window
from legalretrieve_indexer.verification.citations import CitationCheck, check_citation
from legalretrieve_indexer.verification.quotations import QuotationCheck, check_quotation
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.runtime import check_device, choose_device
from legalretrieve_reranker.records import Case, Quotation
from legalretrieve_reranker.workers import Workers

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

T = TypeVar("T")
Folder = str | PathLike[str]
# Also host:9200/name, which is a URL without its scheme and no folder. C:/cases is a folder.
_URL = re.compile(r"..:\d*/")


class CaseIndex:
    """A searchable collection of cases. Safe across threads; get one from `CaseIndex.open`."""

    def __init__(self, backend: Backend, device: str, whole: "CaseIndex | None" = None) -> None:
        self._backend, self._device, self._whole = backend, device, whole
        self._models: dict[tuple[int, str, str], Model] = {}  # by generation, digest and device
        self._loading = Lock()
        self._closed = False

    @classmethod
    def open(
        cls,
        where: Folder,
        *,
        create: bool = False,
        model: Folder | None = None,
        encoder: Folder | None = None,
        device: str = "auto",
        client: Any = None,
    ) -> Self:
        """Open the index in a folder, or at a URL such as `https://host:9200/index-name`.

        With `create`, a missing index is made, and keeps a copy of `model` or of the shipped one.
        `encoder` is a Hugging Face encoder to add to that model as one more signal; the index remembers it.
        With `client`, an `Elasticsearch` or an `OpenSearch`, `where` is the index's name.
        `device` is "auto", "cpu" or "cuda". Raises `Error` if there is no index, if it cannot be reached or
        read, or if it was made with another model or encoder than the one given.
        """
        where = fspath(where)
        given = None if model is None else Bundle(model)
        first = partial(_bundle, model, encoder, device) if create else None
        backend: Backend
        if client is not None or _URL.search(where):
            from legalretrieve_indexer.backends.cluster.backend import ClusterBackend

            backend = ClusterBackend(where, first, client)
        else:
            from legalretrieve_indexer.backends.embedded.backend import EmbeddedBackend

            backend = EmbeddedBackend(where, first, may_use_gpu=device != "cpu")
        index = cls(backend, device)
        own = None if encoder is None else index._read(lambda view: Bundle(view.model_folder()))
        made_with = index._read(lambda view: view.generation.model), own and own.digest_without_encoder
        if given and given.digest not in made_with:
            part, value = "model", str(given.folder)
        elif own and encoder is not None and not own.uses(encoder):
            part, value = "encoder", fspath(encoder)
        else:
            return index
        index.close()
        command = ["legalretrieve", "reindex", "--index", backend.where, f"--{part}", value]
        raise Error(f"the index was made with another {part}; to change it, run `{shlex.join(command)}`")

    @staticmethod
    def drop(where: str, *, client: Any = None) -> list[str]:
        """Delete an index on a cluster, with its model, and return the names of the indices that went.

        `where` and `client` are as in `open`. A folder, or an index that legalretrieve did not create,
        raises `Error`.
        """
        from legalretrieve_indexer.backends.cluster.backend import delete_index

        if client is None and not _URL.search(fspath(where)):
            raise Error("only an index on a cluster can be dropped; delete a folder as you would any other")
        return delete_index(where, client)

    @property
    def model(self) -> "Model":
        """The index's own model, loaded when first needed."""
        return self._read(self._model_of)

    def confined(self, filters: Filters) -> "CaseIndex":
        """Return this index as if it held only the cases that pass `filters`. Give names whole.

        No answer shows or counts another case, not even one that reverses a hit. It takes new cases through
        `add_uploads`, and works for as long as this index is open. Raises `Error` if `filters` is blank or
        has phrases, or this index is confined already.
        """
        if self._whole is not None:
            raise Error("the index is confined already; confine the whole one, with all the filters")
        confinement = self._read(lambda view: Confinement.of(filters, view))
        return CaseIndex(ConfinedBackend(self._open, confinement, self._model_of), self._device, self)

    def add(self, cases: Iterable[Case], *, on_error: OnError = None, progress: Progress = None) -> Added:
        """Add cases, replacing those with the same id. They are durable and searchable on return.

        A case that cannot be indexed raises `Error`, or goes to `on_error` and is skipped; those before it
        are kept. `progress` is called with the number of cases just handled.
        """
        if isinstance(cases, str | bytes) or not isinstance(cases, Iterable):
            raise Error(f"cases must be an iterable of Case, not {type(cases).__name__}")
        with self._adding(log_notice) as writer, self._workers(writer) as workers:
            return add_cases(writer, workers, cases, on_error, progress)

    def add_files(
        self,
        *paths: Folder,
        fields: Fields | None = None,
        replace: bool = False,
        prune: bool = False,
        dry_run: bool = False,
        shard: tuple[int, int] | None = None,
        on_error: OnError = None,
        on_notice: OnNotice = log_notice,
        progress: Progress = None,
    ) -> Imported:
        """Add the cases that `read_cases` finds. A renamed, moved or revised one replaces its old self.

        An unrelated case with a stored one's id gets another id, or with `replace` takes its place.
        `prune` removes the cases that came from these paths and are gone. `dry_run` changes nothing.
        `fields` names the columns of tables, and `shard`, as (number, count), takes one share of the cases.
        `on_notice` is told of parts left out. A file that cannot be read raises `Error`, or goes to
        `on_error`; `progress` is as in `add`.
        """
        if shard:
            check_shard(*shard)
            if prune:
                raise Error("a shard cannot prune: do that in a run of its own")

        def start(view: View) -> Import:
            return Import(view, paths, fields, shard, replace, on_error, on_notice)

        if dry_run:
            return self._read(lambda view: (run := start(view)).result(run.rehearse(progress)))
        with self._adding(on_notice, alone=shard is None) as writer, self._workers(writer) as workers:
            run = start(writer)
            imported = run.result(add_cases(writer, workers, run.records(workers), on_error, progress))
            if prune:
                writer.delete([id for ids in imported.gone.values() for id in ids])
        # An old version may hold what was redacted.
        if (prune and imported.gone) or (imported.replaced and not shard):
            self._backend.compact()
        return imported

    def add_uploads(
        self,
        items: Iterable[Case | Upload],
        *,
        fields: Fields | None = None,
        replace: bool = False,
        wipe: bool = True,
        on_error: OnError = None,
        on_notice: OnNotice = log_notice,
    ) -> Uploaded:
        """Add cases and files that someone has sent, and say under which ids they are stored.

        As in `add_files`, a revised case replaces its old self, and an unrelated one with a stored id gets
        another id unless `replace` is given; `fields` and `on_notice` are as there too. After a replacement,
        `wipe` is as in `remove`. An item that cannot be added raises `Error`, or goes to `on_error`.
        """
        with self._adding(on_notice) as writer, self._workers(writer) as workers:
            run = UploadImport(writer, items, fields, replace, on_error, on_notice)
            uploaded = run.receipt(add_cases(writer, workers, run.records(), on_error, None))
        if wipe and uploaded.replaced:
            self._backend.compact()
        return uploaded

    def ids_from(self, path: Folder) -> list[str]:
        """Return the ids of the cases that came from a file or folder, which need not exist any more."""
        root = full_name(*checked_paths([path]))
        return sorted(origin.id for origin in self._read(lambda view: origins_within(view, root)))

    def remove(self, ids: Iterable[str], *, wipe: bool = True) -> int:
        """Remove cases, and return how many of them there were.

        `wipe` rewrites a folder's database so that nothing of their texts is left in it.
        An id that is not stored is passed over. Raises `Error` unless `ids` is an iterable of strings.
        """
        distinct = list(dict.fromkeys(id_list(ids)))
        with self._open().writing() as writer:
            removed = writer.delete(distinct)
        # Also if none was there: an earlier call may have been stopped just here.
        if wipe and distinct:
            self._backend.compact()
        return removed

    def search(
        self,
        text: str,
        k: int = 10,
        depth: int = 100,
        ranker: str = "iot",
        explain: bool = True,
        filters: Filters | None = None,
        court: str | None = None,
        offset: int = 0,
    ) -> Results:
        """Return the `k` cases most like `text`, of `depth` candidates in its language that pass `filters`.

        A text that names a stored case, by number, citation, title or party, returns that case first.
        `ranker` is "iot", "iacn", "hybrid", "bm25" or "dense". Without `explain`, hits have no explanation or
        passage. `court` is the user's own, for which the hits are grouped by authority. For the next page,
        ask the same with the answer's `next_offset` as `offset`.

        Raises `Error` for a text that is blank, too long or in an unsupported language, for an unknown ranker
        or court, and for a `k`, `depth` or `offset` above 10,000.
        """
        window = Window.checked(k, depth, offset)
        return self._read(
            lambda view: pipeline.search(self._scope(view, ranker, explain, filters, court), text, window)
        )

    def like(
        self,
        id: str,
        k: int = 10,
        depth: int = 100,
        ranker: str = "iot",
        explain: bool = True,
        filters: Filters | None = None,
        court: str | None = None,
        offset: int = 0,
    ) -> Results:
        """Search with the text of the stored case `id`, and leave out that case and its copies.

        The other arguments and the errors are as in `search`. An unknown id raises `Error` too.
        """
        window = Window.checked(k, depth, offset)
        return self._read(
            lambda view: pipeline.like(
                self._scope(view, ranker, explain, filters, court), _one(view, id), window
            )
        )

    def browse(self, filters: Filters, k: int = 10, court: str | None = None, offset: int = 0) -> Results:
        """List the `k` newest cases that pass `filters`, in any language. A notice says how many pass.

        `court` and `offset` are as in `search`. Raises `Error` if no filter is set.
        """
        window = Window.checked(k, MAX_DEPTH, offset)
        return self._read(
            lambda view: pipeline.listing(self._scope(view, "iot", False, filters, court), window)
        )

    def outcomes(
        self,
        text: str | None = None,
        k: int = OUTCOME_CASES,
        depth: int = 100,
        filters: Filters | None = None,
        *,
        like: str | None = None,
    ) -> Outcomes:
        """Count what became of the similar cases among the `k` most like `text`, or like the case `like`.

        `depth` and `filters` are as in `search`. Raises `Error` as `search` does, for an unknown id, and
        unless exactly one of `text` and `like` is given.
        """
        if (text is None) == (like is None):
            raise Error("give one query: a text, or in `like` the id of a stored case")
        depth = Window.checked(k, depth).depth

        def summarise(view: View) -> Outcomes:
            scope = self._scope(view, "iot", False, filters)
            if like is None:
                return disputes.outcomes(scope, text or "", k, depth)
            stored = _one(view, like)
            return disputes.outcomes(scope, stored.case.text, k, depth, pipeline.own_ids(scope, stored))

        return self._read(summarise)

    def rerank(self, text: str, ids: Iterable[str], explain: bool = True, ranker: str = "iot") -> Results:
        """Score the stored cases `ids` against `text`: a hit for each, best first, copies too.

        `ranker` is "iot" or "iacn", and `explain` is as in `search`. Raises `Error` for an unknown id, for
        more than 10,000 ids, and for a text that `search` would refuse.
        """
        if ranker not in RERANKERS:
            raise Error(f"cannot rerank with {ranker!r}: choose {' or '.join(RERANKERS)}")
        listed = id_list(ids)
        if len(listed) > MAX_DEPTH:
            raise Error(f"cannot rerank {len(listed):,} cases at once; the limit is {MAX_DEPTH:,}")
        return self._read(
            lambda view: pipeline.rerank(self._scope(view, ranker, explain), text, _required(view, listed))
        )

    def hits(self, ids: Iterable[str], court: str | None = None) -> Results:
        """Return a hit for every id, in that order, with its flags and other instances but no comparison.

        `court` is as in `search`. Raises `Error` if an id is not stored.
        """
        listed = id_list(ids)
        return self._read(
            lambda view: pipeline.by_id(self._scope(view, "iot", False, None, court), _required(view, listed))
        )

    def citing(self, id: str, limit: int | None = None) -> list[Citing]:
        """List the stored cases that cite the case `id` by a number or citation, and how. Newest first.

        With `limit`, only so many are read. An unknown id raises `Error`.
        """
        if limit is not None and (not isinstance(limit, int) or limit < 1):
            raise Error(f"limit must be a whole number from 1, not {limit!r}")
        return self._read(lambda view: citing_cases(view, _one(view, id).card, limit))

    def sentences(self, id: str) -> list[Quotation]:
        """Return a stored case's sentences, each with its speaker. An unknown id raises `Error`."""
        from legalretrieve_reranker.scoring.explanation import quotations

        def read(view: View) -> list[Quotation]:
            case, card = _one(view, id)
            features = view.feature_sets([card.digest]).values()
            return [one for own in features for one in quotations(own, CitedCase(case, card.details))]

        return self._read(read)

    def cited(self, id: str) -> list[Listing]:
        """List the stored cases that this one cites by a number or citation. An unknown id raises `Error`."""
        cards = self._read(lambda view: Links(view).cited(_one(view, id).card))
        return [Listing(card.id, card.title, card.details) for card in cards]

    def values(self, field: str, typed: str = "", limit: int = 20) -> Values:
        """List the commonest `limit` values of the filter `field` that fit `typed`, with their counts.

        A field that takes no names or choices, such as a date, raises `Error`.
        """
        return self._read(lambda view: values_of(view, field, typed, limit))

    def read(self, id: str) -> FullText:
        """Return a case with its standing, and every sentence with its speaker and pin cite.

        An unknown id raises `Error`.
        """
        return self._read(lambda view: pipeline.full_text(self._scope(view, "iot", False), _one(view, id)))

    def check_citation(self, citation: str) -> CitationCheck:
        """Check that a citation or case number is a stored case's, with its name, court and year.

        Raises `Error` if `citation` is blank, or longer than 500 characters.
        """
        return self._read(lambda view: check_citation(self._scope(view, "iot", False), citation))

    def check_quotation(self, id: str, quotation: str) -> QuotationCheck:
        """Check that `quotation` stands in the case `id`, but for typography and marked omissions.

        Raises `Error` for an unknown id, and for a quotation with no words or over 4,000 characters.
        """
        return check_quotation(self.read(id), quotation)

    def coverage(self) -> Coverage:
        """Count the cases by each value of the fields that filters take, and give the span of their dates."""
        return self._read(coverage_of)

    def get(self, id: str) -> Case:
        """Return the case as it was added. An unknown id, or a damaged case, raises `Error`."""
        return self._read(lambda view: _one(view, id)).case

    def details(self, id: str) -> Details:
        """Return the case's number, court, date, causes, outcome and so on. An unknown id raises `Error`."""
        return self._read(lambda view: _one(view, id)).card.details

    def cases(self, *, on_error: OnError = None) -> Iterator[Case]:
        """Yield every case, in the order of the ids. A damaged one raises `Error`, or goes to `on_error`."""
        return _cases_in(self._page, on_error)

    def export(
        self, to: str | PathLike[str] | IO[bytes], *, force: bool = False, on_error: OnError = None
    ) -> int:
        """Write `cases` to a path or a binary file, as JSON Lines that `read_cases` takes, and count them.

        It writes the index as it stood at the start. A file that exists is replaced only with `force`.
        A damaged case raises `Error`, or goes to `on_error`.
        """
        target = saving(Path(to), force=force) if isinstance(to, str | PathLike) else nullcontext(to)
        with target as file, self._open().reading(frozen=True) as view:
            return write_cases(_cases_in(view.page, on_error), file)

    def check(self, *, compact: bool = False, progress: Progress = None) -> Checked:
        """Verify everything, and rebuild what is derived, with the index's own model, if it is damaged.

        Cases that were edited on a cluster are analysed again, and keep their edits.
        `compact` rebuilds in any case, and wipes removed cases from the index's files.
        `progress` is as in `add`. What cannot be repaired is listed in `problems`, and raises nothing.
        """
        faults = self._open().faults()
        cases, damaged, edited, unsound = self._read(lambda view: examine(view, progress))
        faults += unsound
        problems = [str(damaged_case(id)) for id in damaged]
        if (model := self._read(own_model)) is None:
            problems.append(LOST_MODEL)
        if edited and not problems:
            with self._adding(log_notice) as writer, self._workers(writer) as workers:
                records = edited_records(writer, edited)
                add_cases(writer, workers, records, lambda error: problems.append(str(error)), None)
        if problems:
            return Checked(cases, damaged, [], problems + faults)
        if not unsound and self._read(lambda view: view.has_edits()):
            faults.append(UNSOUND_ANALYSIS)
        if faults or compact:
            self.reindex(model, progress)
        if compact:
            self._backend.compact()
        taken_in = [f"the analysis of the cases that were edited on the cluster ({len(edited):,})"]
        return Checked(cases, [], taken_in * bool(edited) + faults, [])

    def info(self) -> Info:
        """Return the index's address, its counts, and the versions that made it."""
        generation, format, totals = self._read(lambda view: (view.generation, view.format, view.totals()))
        return Info(
            where=self._backend.where,
            backend=self._backend.name,
            format=format,
            cases=sum(total.cases for total in totals.values()),
            languages={language: totals[language].cases for language in sorted(totals)},
            sentences=sum(total.sentences for total in totals.values()),
            rationales=sum(total.rationales for total in totals.values()),
            model=generation.model,
            analyser=generation.analyser,
        )

    def reindex(
        self,
        model: Folder | None = None,
        progress: Progress = None,
        *,
        encoder: Folder | None = None,
        reset: bool = False,
    ) -> None:
        """Analyse every case again, with `model` and `encoder` as in `open`, and switch over atomically.

        Without `model`, one that shipped gives way to this release's, and one that was trained or adapted is
        kept. So is the encoder. `reset` drops both.
        `progress` is as in `add`. Raises `Error` for a model that cannot be read or has no heads for
        `encoder`, and the index then stays as it was.
        """
        if model is None and not reset and (folder := self._read(own_model)):
            own = Bundle(folder)
            if own.is_released:
                encoder = encoder or (own.encoder.name if own.encoder else None)
            else:
                model = folder
        bundle = _bundle(model, encoder, self._device)
        new = cache(partial(_new_model, bundle.folder, self._indexing_device(bundle)))
        with self._open().rebuilding(bundle) as put, closing(Workers(bundle, new, patient=True)) as workers:
            rebuild(put, workers, self.cases(), progress)

    def close(self) -> None:
        """Release the index's files or connections. Any later use raises `Error`."""
        self._closed = True
        self._backend.close()

    def __contains__(self, id: object) -> bool:
        try:
            return isinstance(id, str) and bool(self._read(lambda view: view.cases(id_list([id]))))
        except DamagedError:
            return True

    def __len__(self) -> int:
        return self.info().cases

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"CaseIndex({self._backend.where!r})"

    def _open(self) -> Backend:
        if self._closed:
            raise Error(f"the index at {self._backend.where} has been closed")
        return self._backend

    @contextmanager
    def _adding(self, on_notice: OnNotice, *, alone: bool = True) -> Iterator[Writer]:
        """Open a writer. A generation holds one analyser's work, so an outdated one is rebuilt first."""
        where = self._backend.where
        with self._open().writing() as writer:
            if not is_outdated(where, writer.generation):
                yield writer
                return
        if not alone or self._whole is not None:  # each worker's rebuild would stop the others'
            raise Error(f"the index at {where} was made by an earlier analyser; run `legalretrieve reindex`")
        if (model := self._read(own_model)) is None:
            raise Error(LOST_MODEL)
        on_notice("the index was made by an earlier analyser, so its cases are first analysed again")
        self.reindex(model)
        with self._open().writing() as writer:
            yield writer

    def _read(self, action: Callable[[View], T]) -> T:
        try:
            with self._open().reading() as view:
                return action(view)
        except SupersededError:
            with self._open().reading() as view:
                return action(view)

    def _scope(
        self, view: View, ranker: str, explain: bool, filters: Filters | None = None, court: str | None = None
    ) -> Scope:
        return pipeline.scope_of(view, self._model_of(view), ranker, explain, filters, court)

    def _page(self, after: str) -> Page:
        return self._read(lambda view: view.page(after))

    def _workers(self, view: View) -> closing[Workers]:
        bundle = self._bundle_of(view)
        model = partial(self._model_of, view, self._indexing_device(bundle))
        return closing(Workers(bundle, model, patient=True))

    def _indexing_device(self, bundle: Bundle) -> str:
        # Without a transformer the work is text analysis, and starting a GPU only adds to it.
        check_device(self._device)
        return self._device if bundle.encoder else "cpu"

    def _bundle_of(self, view: View) -> Bundle:
        folder = view.model_folder()
        try:
            return Bundle(folder)
        except Error as cause:
            raise DamagedError(f"the model of the index at {self._backend.where}") from cause

    def _model_of(self, view: View, device: str | None = None) -> "Model":
        if self._whole is not None:
            return self._whole._model_of(view, device)
        device = choose_device(device or self._device).type
        wanted = view.generation.number, view.generation.model, device
        with self._loading:
            if wanted not in self._models:
                self._models = {key: own for key, own in self._models.items() if key[:2] == wanted[:2]}
                self._models[wanted] = _new_model(self._bundle_of(view).folder, device)
            return self._models[wanted]


def _new_model(folder: Folder | None, device: str, encoder: Folder | None = None) -> "Model":
    from legalretrieve_reranker.model.model import Model

    return Model(folder, device, encoder)


def _cases_in(page_after: Callable[[str], Page], on_error: OnError) -> Iterator[Case]:
    id = ""
    while page := page_after(id):
        for id, case in page.items():
            if case is None:
                report(damaged_case(id), on_error)
            else:
                yield case


def _bundle(model: Folder | None, encoder: Folder | None, device: str) -> Bundle:
    # torch is imported only to add an encoder.
    return Bundle(model) if encoder is None else _new_model(model, device, encoder).bundle


def _one(view: View, id: str) -> Stored:
    return _required(view, id_list([id]))[0]


def _required(view: View, ids: list[str]) -> list[Stored]:
    cases = view.cases(ids)
    for id in ids:
        if id not in cases:
            raise Error(f"there is no case {id!r} in the index")
    return [cases[id] for id in ids]
