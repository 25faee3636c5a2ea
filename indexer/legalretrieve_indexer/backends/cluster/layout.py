"""The indices and aliases that make up a generation. An index without our mark is never changed.

For an index called `cases`:

    cases                  alias of the current generation, for Kibana and for finding it
    cases-g1               the documents; later generations have a random suffix
    cases-g1-model         the model bundle, in parts; hidden
    cases-g1-<random>      the alias that we read and write through, which ends with its generation

A clone or a restored snapshot carries the mark of its original. It is read as it is, and gets a mark of its
own when it is first written to.
"""

import base64
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from legalretrieve_indexer.backends.base import FORMAT, Generation, check_format, generation_of
from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.dialects import DIALECTS, dialects_for
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_indexer.backends.cluster.mapping import SETTINGS, case_mapping
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle

MARK = "legalretrieve"
PART_BYTES = 4 << 20


@dataclass(frozen=True)
class Layout:
    """A generation's names and versions, as kept in the mapping's `_meta`."""

    index: str
    alias: str
    dialect: str
    number: int
    model: str
    analyser: int
    model_parts: int
    format: int = 1  # which did not keep its number here
    copy_of: str = ""  # the alias of the original, until a copy is adopted

    @property
    def generation(self) -> Generation:
        return Generation(self.number, self.model, self.analyser)

    @property
    def model_index(self) -> str:
        return f"{self.index}-model"


def describe(connection: Connection, pattern: str) -> Json:
    """Get the aliases, mappings and settings of the indices that a name or pattern leads to."""
    try:
        described: Json = connection.request("GET", pattern, expand_wildcards="all")
    except RefusedError as error:
        if error.kind != "index_not_found_exception":
            raise
        return {}
    return described


def current_layout(connection: Connection) -> Layout | None:
    name = connection.index
    described = describe(connection, name) or _restored(connection)
    if not described:
        return None
    if not all("layout" in _mark(about) for about in described.values()):
        raise Error(
            f"legalretrieve did not create {connection.where} and will not change it; "
            "name another index, or search this one as an existing index"
        )
    if len(described) > 1:
        raise Error(
            f"{connection.where} leads to {' and '.join(sorted(described))}; "
            "a copy must not keep the aliases of its original, so remove them from it"
        )
    [(index, about)] = described.items()
    mark, names = _mark(about), {index, *about["aliases"]}
    check_format(connection.where, mark["format"])
    layout = Layout(**mark["layout"])
    if layout.dialect not in DIALECTS:
        raise Error(f"the index at {connection.where} was made by a later release; upgrade legalretrieve")
    if layout.index != index or not {layout.alias, mark["name"]} <= names:
        return replace(layout, index=index, alias=name if name in names else index, copy_of=layout.alias)
    if mark["name"] != name:
        raise Error(f"{connection.where} is another name for the index {mark['name']}; open it by that one")
    return layout


def create_first(connection: Connection, bundle: Bundle) -> None:
    """Create generation 1. Racing workers choose the same names, so only one of them creates each index."""
    index = f"{connection.index}-g1"
    _require_ours(connection, index)
    _create(connection, index, 1, bundle, [connection.index])


def create_next(connection: Connection, number: int, bundle: Bundle) -> Layout:
    return _create(connection, f"{connection.index}-g{number}-{secrets.token_hex(3)}", number, bundle, [])


def adopt(connection: Connection, copy: Layout, bundle: Bundle | None) -> None:
    """Make a copy an index in its own right. `bundle` is its model, unless that is lost."""
    if bundle and not _marked(connection, copy.model_index):
        _upload_model(connection, copy.model_index, bundle)
    # Workers may race, so the alias is no random one.
    layout = replace(copy, alias=f"{copy.index}-{copy.copy_of.rpartition('-')[2]}", copy_of="")
    aliases = {layout.alias, connection.index} - {copy.index}
    actions = [{"add": {"index": copy.index, "alias": alias}} for alias in sorted(aliases)]
    connection.request("POST", "_aliases", body={"actions": actions})
    connection.request("PUT", copy.index, "_mapping", body=_marking(connection, copy.index, layout))


def switch(connection: Connection, old: Layout, new: Layout) -> None:
    """Move the aliases and delete the old generation in one step, which fails whole if that one is gone."""
    # A copy may have gone by the name of its index, which now becomes an alias.
    aliases = {connection.index: {}} | describe(connection, old.alias).get(old.index, {}).get("aliases", {})
    actions: list[Json] = [
        {"add": {"index": new.index, "alias": name} | options}
        for name, options in aliases.items()
        if name != old.alias
    ]
    # The model may have been deleted by hand.
    actions += [
        {"remove_index": {"index": name}} for name in (old.index, *_marked(connection, old.model_index))
    ]
    connection.request("POST", "_aliases", body={"actions": actions})


def discard(connection: Connection, live: Layout, indices: list[str]) -> None:
    """Delete indices in a step that fails whole if `live` is gone: one of them may have replaced it."""
    actions: list[Json] = [{"add": {"index": live.index, "alias": live.alias}}]
    actions += [{"remove_index": {"index": name}} for name in indices]
    if indices:
        connection.request("POST", "_aliases", body={"actions": actions})


def unfinished(connection: Connection) -> list[str]:
    """List the indices of rebuilds that are running or were killed."""
    ours = _generations(connection)
    live = [index for index, about in ours.items() if connection.index in about["aliases"]]
    return [index for index in ours if index.removesuffix("-model") not in live]


def delete_all(connection: Connection) -> list[str]:
    """Delete the index, its model and what rebuilds have left, and name the indices that went."""
    layout = current_layout(connection)
    live = [layout.index, *_marked(connection, layout.model_index)] if layout else []
    indices = sorted({*live, *_generations(connection)})
    _delete(connection, indices)
    return indices


def download_model(connection: Connection, layout: Layout, folder: Path) -> None:
    model_index = layout.model_index
    if layout.copy_of and not _marked(connection, model_index):
        model_index = f"{layout.copy_of.rpartition('-')[0]}-model"
    ids = [f"{layout.model}-{part}" for part in range(layout.model_parts)]
    parts = connection.documents(model_index, ids, "file,data")
    for id in filter(parts.__contains__, ids):
        with (folder / Path(parts[id]["file"]).name).open("ab") as file:
            file.write(base64.b64decode(parts[id]["data"]))


def _create(connection: Connection, index: str, number: int, bundle: Bundle, aliases: list[str]) -> Layout:
    dialects = dialects_for(connection.request("GET"))
    alias, model_index = f"{index}-{secrets.token_hex(4)}", f"{index}-model"
    try:
        parts = _upload_model(connection, model_index, bundle)
        while True:
            dialect = dialects.pop(0)
            layout = Layout(index, alias, dialect.name, *generation_of(number, bundle), parts, FORMAT)
            body = {
                "settings": dialect.settings | SETTINGS,
                "mappings": case_mapping(dialect, bundle) | _marking(connection, index, layout),
                "aliases": {name: {} for name in (alias, *aliases)},
            }
            try:
                _create_index(connection, index, body)
            except RefusedError as error:
                # Asking for a k-NN index is the one test for the plugin that needs no further privilege.
                if error.status != 400 or not dialects:
                    raise
            else:
                return layout
    except RefusedError:
        # Only after a refusal, which any racing worker meets too: one that goes on needs the model.
        with suppress(Error):
            if not describe(connection, index):
                _delete(connection, _marked(connection, model_index))
        raise


def _upload_model(connection: Connection, model_index: str, bundle: Bundle) -> int:
    properties = {"file": {"type": "keyword"}, "data": {"type": "binary"}}
    alias = f"{model_index}-parts"
    body = {
        "settings": {"hidden": True},
        "mappings": {"properties": properties} | _marking(connection, model_index),
        "aliases": {alias: {"is_hidden": True}},
    }
    _create_index(connection, model_index, body)
    parts = 0
    for path in bundle.files:
        with path.open("rb") as file:
            while data := file.read(PART_BYTES):
                document = {"file": path.name, "data": base64.b64encode(data).decode()}
                connection.bulk(alias, [("index", f"{bundle.digest}-{parts}", document)])
                parts += 1
    return parts


def _create_index(connection: Connection, index: str, body: Json) -> None:
    try:
        connection.request("PUT", index, body=body)
    except RefusedError as error:
        if error.kind != "resource_already_exists_exception":
            raise
        _require_ours(connection, index)


def _delete(connection: Connection, indices: Iterable[str]) -> None:
    if names := ",".join(indices):
        connection.request("DELETE", names, ignore_unavailable="true")


def _restored(connection: Connection) -> Json:
    """Find a restored snapshot. One of `cases`, restored as `other`, is `other-g1` and has no alias."""

    def is_restored(index: str, about: Json) -> bool:
        mark = _mark(about)
        return (
            "layout" in mark
            and index == connection.index + mark["index"].removeprefix(mark["name"])
            and (index != mark["index"] or mark["layout"]["alias"] not in about["aliases"])
        )

    described = describe(connection, f"{connection.index}-g*")
    return {index: about for index, about in described.items() if is_restored(index, about)}


def _generations(connection: Connection) -> Json:
    described = describe(connection, f"{connection.index}-g*")
    return {index: about for index, about in described.items() if _is_ours(connection, index, about)}


def _require_ours(connection: Connection, name: str) -> None:
    if not all(_is_ours(connection, index, about) for index, about in describe(connection, name).items()):
        raise Error(f"cannot create {connection.where}: the name {name} is taken by another index")


def _is_ours(connection: Connection, index: str, about: Json) -> bool:
    """Tell our index from others, and from its copies, which carry the mark under another name."""
    mark = _mark(about)
    return (mark.get("name"), mark.get("index")) == (connection.index, index)


def _marked(connection: Connection, model_index: str) -> list[str]:
    """List the model's index if it is there, and is one of ours or a copy of one."""
    about = describe(connection, model_index).get(model_index, {})
    return [model_index] if _mark(about) and "layout" not in _mark(about) else []


def _mark(about: Json) -> Json:
    mark: Json = about.get("mappings", {}).get("_meta", {}).get(MARK, {})
    return mark


def _marking(connection: Connection, index: str, layout: Layout | None = None) -> Json:
    mark = {"format": layout.format if layout else FORMAT, "name": connection.index, "index": index}
    return {"_meta": {MARK: mark | ({"layout": asdict(layout)} if layout else {})}}
