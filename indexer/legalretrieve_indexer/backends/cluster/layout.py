"""The indices and aliases that make up a generation. Only those that carry our mark are ever changed.

For an index called `cases`:

    cases                  alias of the current generation, for Kibana and for finding it
    cases-g1               the documents; later generations have a random suffix
    cases-g1-model         the model bundle, in parts
    cases-g1-<random>      the alias that we read and write through, which ends with its generation
"""

import base64
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from legalretrieve_indexer.backends.base import FORMAT, Generation, check_format, generation_of
from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.dialects import DIALECTS, dialects_for
from legalretrieve_indexer.backends.cluster.documents import ANALYSIS, ORIGIN_MAPPING, case_mapping
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle

MARK = "legalretrieve"
PART_BYTES = 4 << 20


@dataclass(frozen=True)
class Layout:
    """Kept in the mapping's `_meta`."""

    index: str
    alias: str
    dialect: str
    number: int
    model: str
    analyser: int
    model_parts: int
    format: int = 1  # which did not keep its number here

    @property
    def generation(self) -> Generation:
        return Generation(self.number, self.model, self.analyser)

    @property
    def companion(self) -> str:
        return f"{self.index}-model"


def describe(connection: Connection, pattern: str) -> Json:
    """The aliases, mappings and settings of the indices that a name or pattern leads to."""
    try:
        described: Json = connection.request("GET", pattern)
    except RefusedError as error:
        if error.kind != "index_not_found_exception":
            raise
        return {}
    return described


def current_layout(connection: Connection) -> Layout | None:
    described = describe(connection, connection.index)
    if not described:
        return None
    index = next(iter(described))
    mark = _mark(connection, index, described[index])
    if mark is None or len(described) > 1:
        raise Error(
            f"legalretrieve did not create {connection.where} and will not change it; "
            "name another index, or search this one as an existing index"
        )
    check_format(connection.where, mark["format"])
    layout = Layout(**mark["layout"])
    if layout.dialect not in DIALECTS or layout.alias not in described[index]["aliases"]:
        raise Error(f"the index at {connection.where} has lost its alias {layout.alias}; add it again")
    return layout


def create_first(connection: Connection, bundle: Bundle) -> None:
    """Workers may race: they all choose the same names, and the cluster lets one of them create each."""
    index = f"{connection.index}-g1"
    _require_ours(connection, index)
    _create(connection, index, 1, bundle, [connection.index])


def create_next(connection: Connection, number: int, bundle: Bundle) -> Layout:
    return _create(connection, f"{connection.index}-g{number}-{secrets.token_hex(3)}", number, bundle, [])


def map_origins(connection: Connection, layout: Layout) -> None:
    """Before a write, since the mapping is strict."""
    if layout.format == 1:
        connection.request("PUT", layout.alias, "_mapping", body={"properties": ORIGIN_MAPPING})


def switch(connection: Connection, old: Layout, new: Layout) -> None:
    """Move the aliases and delete the old generation in one step, which fails whole if that one is gone."""
    aliases = describe(connection, old.alias).get(old.index, {}).get("aliases", {})
    actions: list[Json] = [
        {"add": {"index": new.index, "alias": name} | options}
        for name, options in aliases.items()
        if name != old.alias
    ]
    # The model may have been deleted by hand.
    actions += [
        {"remove_index": {"index": name}} for name in (old.index, *describe(connection, old.companion))
    ]
    connection.request("POST", "_aliases", body={"actions": actions})


def discard(connection: Connection, live: Layout, indices: list[str]) -> None:
    """Delete indices in a step that fails whole if `live` is gone: one of them may have replaced it."""
    actions: list[Json] = [{"add": {"index": live.index, "alias": live.alias}}]
    actions += [{"remove_index": {"index": name}} for name in indices]
    if indices:
        connection.request("POST", "_aliases", body={"actions": actions})


def unfinished(connection: Connection) -> list[str]:
    """The indices of rebuilds that are running or were killed."""
    described = describe(connection, f"{connection.index}-g*")
    ours = [index for index, about in described.items() if _mark(connection, index, about)]
    live = [index for index in ours if connection.index in described[index]["aliases"]]
    return [index for index in ours if index.removesuffix("-model") not in live]


def download_model(connection: Connection, layout: Layout, folder: Path) -> None:
    ids = [f"{layout.model}-{part}" for part in range(layout.model_parts)]
    parts = connection.documents(layout.companion, ids, "file,data")
    for id in filter(parts.__contains__, ids):
        with (folder / Path(parts[id]["file"]).name).open("ab") as file:
            file.write(base64.b64decode(parts[id]["data"]))


def _create(connection: Connection, index: str, number: int, bundle: Bundle, aliases: list[str]) -> Layout:
    parts = _upload_model(connection, f"{index}-model", bundle)
    alias = f"{index}-{secrets.token_hex(4)}"
    dialects = dialects_for(connection.request("GET"))
    while True:
        dialect = dialects.pop(0)
        layout = Layout(index, alias, dialect.name, *generation_of(number, bundle), parts, FORMAT)
        body = {
            "settings": dialect.settings | {"analysis": ANALYSIS},
            "mappings": case_mapping(dialect, bundle),
        }
        try:
            _create_index(connection, index, body, [alias, *aliases], {"layout": asdict(layout)})
        except RefusedError as error:
            # Asking for a k-NN index is the one test for the plugin that needs no further privilege.
            if error.status != 400 or not dialects:
                raise
        else:
            return layout


def _upload_model(connection: Connection, companion: str, bundle: Bundle) -> int:
    mappings = {"properties": {"file": {"type": "keyword"}, "data": {"type": "binary"}}}
    alias = f"{companion}-parts"
    _create_index(connection, companion, {"mappings": mappings}, [alias], {})
    parts = 0
    for path in bundle.files:
        with path.open("rb") as file:
            while data := file.read(PART_BYTES):
                document = {"file": path.name, "data": base64.b64encode(data).decode()}
                connection.bulk(alias, [("index", f"{bundle.digest}-{parts}", document)])
                parts += 1
    return parts


def _create_index(connection: Connection, index: str, body: Json, aliases: list[str], more: Json) -> None:
    mark = {"format": FORMAT, "name": connection.index, "index": index} | more
    body["mappings"]["_meta"] = {MARK: mark}
    try:
        connection.request("PUT", index, body=body | {"aliases": {alias: {} for alias in aliases}})
    except RefusedError as error:
        if error.kind != "resource_already_exists_exception":
            raise
        _require_ours(connection, index)


def _require_ours(connection: Connection, name: str) -> None:
    if not all(_mark(connection, index, about) for index, about in describe(connection, name).items()):
        raise Error(f"cannot create {connection.where}: the name {name} is taken by another index")


def _mark(connection: Connection, index: str, about: Json) -> Json | None:
    """A user's clone of our index carries the mark too, but under another name."""
    mark: Json = about.get("mappings", {}).get("_meta", {}).get(MARK, {})
    return mark if (mark.get("name"), mark.get("index")) == (connection.index, index) else None
