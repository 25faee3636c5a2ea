"""Our own reports, matters and exports, known by their contents, since they get renamed and edited."""

import re
from contextlib import suppress
from zipfile import ZipFile

from legalretrieve_indexer.readers.archive import member_bytes
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Source
from legalretrieve_reranker.notices import Notice

MATTER_KEY, MAX_MATTER_BYTES = "legalretrieve_matter", 30 << 20
# The tab tells our exports from other people's JSON Lines, and adds no key for their programs to trip on.
EXPORT_LINE_START = b'{\t"id"'
_STARTS = {
    "own_export": re.compile(re.escape(EXPORT_LINE_START)),
    "own_answer": re.compile(rb'\{"hits":\[(?:\],"notices"|\{"id":".*?","score":)'),
    "own_table": re.compile(
        '(?:\ufeff)?"?(?:Rank\\W+Id\\W+Title\\W+Score\\W+Similarity|相似度排名\\W+编号\\W+案件名称)'.encode()
    ),
    "own_report": re.compile(
        "(?s).*Content-Security-Policy.*<title>(?:Report on similar cases|类案检索报告)</title>".encode()
    ),
}
# Word keeps a document's named styles when it is edited.
_REPORT_STYLES = b'"Report Quotation"', b'"Report Warning"', b'"Report Answer"'


def own_output(source: Source, *, but_exports: bool = False) -> Notice | None:
    """Return a notice that the file is left out, if legalretrieve wrote it.

    An export holds only cases, so one that is sent alone or packed in an archive is meant to be read.
    """
    kind = _kind_of(source)
    if kind is None or (but_exports and kind == "own_export"):
        return None
    return Notice("own_output", place=source.place, output=kind)


def _kind_of(source: Source) -> str | None:
    # What is wrong with a file is for its reader to say.
    with suppress(Exception):
        head = source.head(1024)
        if not head.startswith(b"PK"):
            kind = next((kind for kind, start in _STARTS.items() if start.match(head)), None)
            return kind or ("own_matter" if _is_matter(source, head) else None)
        with source.open() as file, ZipFile(file) as archive:
            styles = member_bytes(archive, archive.getinfo("word/styles.xml"), MAX_MARKUP_BYTES)
        if all(name in styles for name in _REPORT_STYLES):
            return "own_report"
    return None


def _is_matter(source: Source, head: bytes) -> bool:
    # An editor may have sorted its keys, or saved it as UTF-16. In a case's text, the quotes are escaped.
    if not re.match(rb"[^\w{]*\{", head):
        return False
    return f'"{MATTER_KEY}"'.encode() in source.head(MAX_MATTER_BYTES).replace(b"\0", b"")
