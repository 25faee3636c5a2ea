"""Plain text and Markdown: one case a file."""

from collections.abc import Iterator
from pathlib import Path

from legalretrieve_indexer.records import digest_of
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

# A case with its line, if the file holds several, or the reason why one could not be read.
Found = tuple[Case, int | None] | Error

# Each further candidate, such as UTF-16 with no byte-order mark, is one that a short file can be taken for.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
MAX_TEXT_BYTES = 4 * MAX_CHARACTERS


def decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5, preemptive_behaviour=False).best()
    if best is None or "\0" in str(best):
        raise Error(f"{path} is not text in a known encoding; save it as UTF-8")
    return str(best)


def file_case(path: Path, text: str) -> Case:
    """The id is the file's name and a mark of its folder, so that namesakes elsewhere cannot replace it."""
    path = path.parent.resolve() / path.name
    name, stem, source = (_printable(part) for part in (path.name, path.stem, str(path)))
    return Case(f"{name}@{digest_of(str(path.parent))[:8]}", text, stem, {"source": source})


def read_plain(path: Path) -> Iterator[Found]:
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise Error(f"{path} is too long for one case; the limit is {MAX_CHARACTERS:,} characters")
    if (text := decode(data, path)).strip():
        yield file_case(path, text), None


def _printable(name: str) -> str:
    """File names need not be valid Unicode."""
    return name.encode(errors="backslashreplace").decode()
