"""Our own reports, matters and exports, known by their contents, since they get renamed and edited."""

import re
from contextlib import suppress
from zipfile import ZipFile

from legalretrieve_indexer.readers.archive import member_bytes
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Source

MATTER_KEY, MAX_MATTER_BYTES = "legalretrieve_matter", 30 << 20
# The tab tells our exports from other people's JSON Lines, and adds no key for their programs to trip on.
EXPORT_LINE_START = b'{\t"id"'
_STARTS = {
    "an export": re.compile(re.escape(EXPORT_LINE_START)),
    "a search's answer": re.compile(rb'\{"hits":\[(?:\],"notices"|\{"id":".*?","score":)'),
    "a table of hits": re.compile(
        '(?:\ufeff)?"?(?:Rank\\W+Id\\W+Title\\W+Score\\W+Similarity|相似度排名\\W+编号\\W+案件名称)'.encode()
    ),
    "a report": re.compile(
        "(?s).*Content-Security-Policy.*<title>(?:Report on similar cases|类案检索报告)</title>".encode()
    ),
}
# Word keeps a document's named styles when it is edited.
_REPORT_STYLES = b'"Report Quotation"', b'"Report Warning"', b'"Report Answer"'


def own_output(source: Source) -> str | None:
    """Return the kind of file, such as "a report", if legalretrieve wrote it."""
    # What is wrong with a file is for its reader to say.
    with suppress(Exception):
        head = source.head(1024)
        if not head.startswith(b"PK"):
            kind = next((kind for kind, start in _STARTS.items() if start.match(head)), None)
            return kind or ("a matter" if _is_matter(source, head) else None)
        with source.open() as file, ZipFile(file) as archive:
            styles = member_bytes(archive, archive.getinfo("word/styles.xml"), MAX_MARKUP_BYTES)
        if all(name in styles for name in _REPORT_STYLES):
            return "a report"
    return None


def _is_matter(source: Source, head: bytes) -> bool:
    # An editor may have sorted its keys, or saved it as UTF-16. In a case's text, the quotes are escaped.
    if not re.match(rb"[^\w{]*\{", head):
        return False
    return f'"{MATTER_KEY}"'.encode() in source.head(MAX_MATTER_BYTES).replace(b"\0", b"")
