"""ZIP archives, and the Office files that are ZIP archives inside. Nothing is extracted to disk."""

import re
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from legalretrieve_indexer.readers.decoding import encoding_of
from legalretrieve_indexer.readers.source import MAX_FILE_BYTES, check_size
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

MAX_EXPANSION = 100
MAX_NESTING = 3
_NAME_ENCODINGS = ["utf-8", "gb18030", "cp437"]
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class ExpansionLimit:
    """The limit on the size to which one file may expand, with all the archives inside it."""

    def __init__(self) -> None:
        self._limit = self._spent = 0

    def spend(self, archive: ZipFile, packed: int) -> None:
        self._limit = self._limit or max(MAX_FILE_BYTES, MAX_EXPANSION * packed)
        size = sum(member.file_size for member in archive.infolist())
        if self._spent + size > self._limit:
            raise Error(Notice("archive_too_large", limit=self._limit))
        self._spent += size


def members(archive: ZipFile) -> Iterator[tuple[list[str], ZipInfo]]:
    """Yield each file with its name's parts. Windows writes names in a code page that it does not name."""
    files = [member for member in archive.infolist() if not member.is_dir()]
    unmarked = [member.filename for member in files if not member.flag_bits & _UTF8_NAME]
    # Decoded together, as one name is too short to tell an encoding by.
    joined = "\n".join(name.replace("\n", " ") for name in unmarked).encode("cp437", errors="replace")
    decoded = joined.decode(encoding_of(joined, _NAME_ENCODINGS), errors="replace")
    names = dict(zip(unmarked, decoded.split("\n"), strict=False))
    for member in files:
        yield re.split(r"[/\\]", names.get(member.filename, member.filename)), member


def member_bytes(archive: ZipFile, member: ZipInfo, limit: int = MAX_FILE_BYTES) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Error(Notice("locked_archive"))
    # The other methods expand a whole block at once, whatever size the archive declares.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Error(Notice("unusual_compression"))
    check_size(member.file_size, limit)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
