"""The readers of plain text and Markdown."""

import re

from legalretrieve_indexer.readers.decoding import decode
from legalretrieve_indexer.readers.documents.markup import CONCEALED, STRUCK, omissions
from legalretrieve_indexer.readers.source import Document, Source
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

MAX_TEXT_BYTES = 4 * MAX_CHARACTERS

_UNSHOWN = {
    CONCEALED: re.compile(r"(?s)<!--(?:(?!<!--).)*?-->"),
    STRUCK: re.compile(
        r"(?<![~\\])~~(?=[^\s~])(?:[^~\n]|\n(?!\s*\n))+(?<!\s)~~(?!~)|<(s|del|strike)>[^<]*</\1>"
    ),
}
_HEADING = re.compile(r"(?m)^ {0,3}#{1,6}(?![#\d])[ \t]*(.*)")
# Not a whole parser, which would take the asterisks that mask names and numbers for emphasis.
_MARKUP = [
    (_HEADING, r"\1"),
    (re.compile(r"(?m)^(?: {0,3}> ?)+"), ""),
    (re.compile(r"(?<!\\)!?\[([^\[\]\n]{0,500})\]\((?:https?:|[#/.])[^()\s]{0,2000}\)"), r"\1"),
    (re.compile(r"(?<![*\w\\])(\*\*?)([^\W_](?:[^*\n]{0,500}[^\s*\\])?)\1(?!\*)"), r"\2"),
    (re.compile(r"\\([*_#\[\]().>`-])"), r"\1"),
]


def read_plain(source: Source) -> Document:
    return Document(re.sub("\r(?!\n)", "\n", decode(source.read(MAX_TEXT_BYTES))))


def read_markdown(source: Source) -> Document:
    text = read_plain(source).text
    marks = ""
    for style, pattern in _UNSHOWN.items():
        text, count = pattern.subn("", text)
        marks += style.before * count
    titled = _HEADING.match(text.lstrip())
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    title = text.lstrip().splitlines()[0].strip() if titled and text.strip() else ""
    return Document(text, title, notice=omissions(marks))
