"""Cases checked and hashed for storage."""

import json
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from typing import NamedTuple

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case

MAX_ID_BYTES = 512  # a cluster's limit, kept everywhere so that any collection can move to one


class CaseRecord(NamedTuple):
    case: Case
    metadata: str  # as JSON
    digest: str  # of the text alone
    fingerprint: str  # of all but the id
    file: str = ""  # that it was read from
    replaces: str = ""  # the id of a stored case that goes when this one is stored

    def changes(self, fingerprints: Mapping[str, str]) -> bool:
        """Tell whether the case must be written, given the stored fingerprints by id."""
        return bool(self.replaces) or fingerprints.get(self.case.id) != self.fingerprint

    def old_id(self, fingerprints: Mapping[str, str]) -> str | None:
        return self.replaces or (self.case.id if self.case.id in fingerprints else None)


def digest_of(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def record_of(case: Case) -> CaseRecord:
    if not isinstance(case, Case):
        raise Error(f"expected a Case, not {type(case).__name__}")
    _check_string(case.id, "the id of a case")
    if not case.id.strip():
        raise Error(Notice("blank_id"))
    if len(case.id.encode()) > MAX_ID_BYTES:
        raise Error(Notice("id_too_long", start=case.id[:40], limit=MAX_ID_BYTES))
    _check_string(case.text, f"the text of case {case.id!r}")
    _check_string(case.title, f"the title of case {case.id!r}")
    if not isinstance(case.metadata, Mapping) or not all(isinstance(key, str) for key in case.metadata):
        raise Error(f"the metadata of case {case.id!r} must be a mapping whose keys are strings")
    try:
        metadata = json.dumps(dict(case.metadata), ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as cause:
        raise Error(f"the metadata of case {case.id!r} cannot be stored as JSON: {cause}") from None
    _check_string(metadata, f"the metadata of case {case.id!r}")
    # A copy, since the caller may go on to change the mapping while the case waits in a batch.
    case = Case(case.id, case.text, case.title, json.loads(metadata))
    digest = digest_of(case.text)
    fingerprint = digest_of(json.dumps([digest, case.title, case.metadata], sort_keys=True))
    return CaseRecord(case, metadata, digest, fingerprint)


def is_intact(case: Case, fingerprint: str) -> bool:
    try:
        return record_of(case).fingerprint == fingerprint
    except Error:
        return False


def id_list(ids: Iterable[str]) -> list[str]:
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise Error(f"ids must be a list of strings, not {type(ids).__name__}")
    listed = list(ids)
    for item in listed:
        _check_string(item, "an id")
    return listed


def shard_of(cases: Iterable[Case], i: int, n: int) -> Iterator[Case]:
    """Yield worker `i`'s share of the cases, from 1 to `n`. It depends on ids alone, on any machine."""
    check_shard(i, n)
    return (case for case in cases if in_shard(str(case.id), i, n))


def check_shard(i: int, n: int) -> None:
    if not 1 <= i <= n:
        raise Error(f"there is no shard {i}/{n}: shards are numbered from 1 to N")


def in_shard(id: str, i: int, n: int) -> bool:
    return int(digest_of(id), 16) % n == i - 1


def _check_string(value: object, name: str) -> None:
    if not isinstance(value, str):
        raise Error(f"{name} must be a string, not {type(value).__name__}")
    try:
        value.encode()
    except UnicodeEncodeError as cause:
        raise Error(f"{name} is not valid Unicode: character {cause.start + 1:,} is half a pair") from None
