"""Bytes to text; plain text and Markdown."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from legalretrieve_indexer.readers.source import Document, Source
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Each further candidate, such as UTF-16 with no byte-order mark, is one that a short file can be taken for.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950", "cp1252"]
MAX_TEXT_BYTES = 4 * MAX_CHARACTERS
MAX_LINE_CHARACTERS = 32 << 20
SAMPLE_BYTES = 8 << 20

# In neither Chinese nor English: a wide character inside Latin text, accents in a row, kana and the like.
_ODD = re.compile(
    r"[A-Za-z ][\u2190-\uffff]{1,2}(?= ?[A-Za-z\d])|[¡-¦¨-µ·-ÿ][¡-ÿ]|[※﹝\u3040-\u312f\ue000-\uf8ff]"
)
_HEADING = re.compile(r"(?m)^ {0,3}#{1,6}(?![#\d])[ \t]*(.*)")
# Not a whole parser, which would take the asterisks that mask names and numbers for emphasis.
_MARKUP = [
    (_HEADING, r"\1"),
    (re.compile(r"(?m)^(?: {0,3}> ?)+"), ""),
    (re.compile(r"(?<!\\)!?\[([^\[\]\n]{0,500})\]\((?:https?:|[#/.])[^()\s]{0,2000}\)"), r"\1"),
    (re.compile(r"(?<![*\w\\])(\*\*?)([^\W_](?:[^*\n]{0,500}[^\s*\\])?)\1(?!\*)"), r"\2"),
    (re.compile(r"\\([*_#\[\]().>`-])"), r"\1"),
]


def decode(data: bytes, encodings: list[str] = ENCODINGS) -> str:
    return str(_recognise(data, encodings))


def lines_of(source: Source) -> Iterator[str]:
    """Stream a file in the encoding of its start. Stray bytes further on spoil only their own line."""
    sample = source.head(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0]
    encoding = _recognise(sample, ENCODINGS).encoding
    with io.TextIOWrapper(source.open(), encoding, errors="surrogateescape", newline=None) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS), ""), 1):
            if len(line) == MAX_LINE_CHARACTERS:
                raise Error(f"line {number} is longer than {MAX_LINE_CHARACTERS:,} characters")
            # Joining files leaves their byte-order marks at the starts of lines.
            yield line.removeprefix("\ufeff")


def read_plain(source: Source) -> Document:
    return Document(re.sub("\r(?!\n)", "\n", decode(source.read(MAX_TEXT_BYTES))))


def read_markdown(source: Source) -> Document:
    text = read_plain(source).text
    titled = _HEADING.match(text.lstrip())
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return Document(text, text.lstrip().splitlines()[0].strip() if titled and text.strip() else "")


def _recognise(data: bytes, encodings: list[str]) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is UTF-8, however odd its characters.
    plausible = [match for match in matches if match.chaos < 0.5 or match.encoding == "utf_8"]
    best = min(plausible, key=_oddness, default=None)
    if best is None or "\0" in str(best):
        raise Error("not text in a known encoding; save it as UTF-8")
    return best


def _oddness(match: "CharsetMatch") -> int:
    """The library judges by a few excerpts, which can miss the one ’ or § in an English judgment."""
    return -1 if match.encoding == "utf_8" else len(_ODD.findall(str(match)))
