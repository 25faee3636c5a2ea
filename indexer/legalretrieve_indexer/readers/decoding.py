"""Decode bytes to text. A file has one encoding, and one that breaks it is refused with the line."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence

from legalretrieve_indexer.readers.source import Source
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

# Each further candidate, such as UTF-16 with no byte-order mark, is one that a short file can be taken for.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "cp950", "cp1252")
MAX_LINE_CHARACTERS = 32 << 20
SAMPLE_BYTES = 8 << 20

# One stray byte makes a file pass for another encoding, in which all its other lines are garbled.
# These are the signs of that, by the encoding taken, with the one that the file was written in.
_UTF8_PUNCTUATION = rb"\xe2\x80[\x93-\xa6]|\xe3\x80[\x81\x82]|\xef\xbc\x8c"
_GARBLED = {
    "gb18030": {"utf-8": _UTF8_PUNCTUATION},
    "cp950": {"utf-8": _UTF8_PUNCTUATION},
    "cp1252": {
        "utf-8": rb"[\xc2\xc3][\xa0-\xbf]|\xe2[\x80\x82][\x93-\xac]|(?:[\xe3-\xef][\x80-\xbf]{2}){2}",
        "gb18030": rb"[\xb0-\xf7][\xa1-\xfe](?:[\xa1-\xf7][\xa1-\xfe]){2}",
    },
}


def encoding_of(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, compat_names=False, include_encodings=encodings, no_match_encoding=None
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    return _checked(data, encoding_of(data))


def lines_of(source: Source) -> Iterator[str | Error]:
    """Stream a file. Stray bytes past the sample, and too long a line, spoil only their own line."""
    with source.open() as raw:
        lines_before = 0
        while (sample := raw.read(SAMPLE_BYTES)) and sample.isascii() and b"\0" not in sample:
            lines_before += sample.count(b"\n")
    encoding = encoding_of(sample)
    _checked(sample, encoding, lines_before, final=len(sample) < SAMPLE_BYTES)
    with io.TextIOWrapper(source.open(), encoding, errors="surrogateescape", newline=None) as file:
        while line := file.readline(MAX_LINE_CHARACTERS):
            if len(line) < MAX_LINE_CHARACTERS:
                # Joining files leaves their byte-order marks at the starts of lines.
                yield line.removeprefix("\ufeff")
                continue
            while line and not line.endswith("\n"):
                line = file.readline(MAX_LINE_CHARACTERS)
            yield Error(Notice("line_too_long", limit=MAX_LINE_CHARACTERS))


def _checked(data: bytes, encoding: str, lines_before: int = 0, final: bool = True) -> str:
    def refusal(before: str, fault: str) -> Error:
        line = lines_before + len(re.findall("\r\n?|\n", before)) + 1
        return Error(Notice("unknown_encoding", line=line, fault=fault))

    def strictly(encoding: str) -> str:
        try:
            return codecs.getincrementaldecoder(encoding)().decode(data, final)
        except UnicodeDecodeError as cause:
            before = cause.object[: cause.start].decode(encoding, errors="replace")
            raise refusal(
                before, Notice("stray_byte", encoding=encoding.upper().removesuffix("-SIG"))
            ) from None

    if b"\0" in data and not encoding.startswith(("utf-16", "utf-32")):
        raise refusal(data.partition(b"\0")[0].decode("latin-1"), Notice("nul"))
    for written_in, sign in _GARBLED.get(encoding, {}).items():
        if re.search(sign, data):
            strictly(written_in)
    return strictly(encoding)
