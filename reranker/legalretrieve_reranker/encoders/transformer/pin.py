"""A pin names a model folder's encoder and its exact revision. Nothing here imports torch."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Self

from legalretrieve_reranker.errors import Error

PIN = "encoder.json"
# Settings, vocabularies and safetensors. Neither code nor pickles are ever fetched.
DOWNLOAD_PATTERNS = ["*.json", "*.model", "vocab.txt", "merges.txt", "model*.safetensors"]
SENTENCE_SETTINGS = "sentence_bert_config.json"
# A tuned encoder lies in the model folder itself, and so travels with every index.
TUNED_FILES = (
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    SENTENCE_SETTINGS,
)


def canonical(name: str | PathLike[str]) -> str:
    """Return a folder's absolute path, or else the name as it is, for the Hub."""
    given = fspath(name)
    return str(Path(given).resolve()) if given and Path(given).is_dir() else given


@dataclass(frozen=True)
class Pin:
    """A pin is a name on the Hub and a commit, or an absolute folder and the digest of its files."""

    name: str
    revision: str
    tuned: str = ""  # the digest of the model's own files, if they were tuned from those
    provisional: bool = False  # the encoder was added without training

    @classmethod
    def of(cls, name: str | PathLike[str]) -> Self:
        """Pin the encoder as it is now, downloading it if need be. Raises `Error` if there is none."""
        name = canonical(name)
        if Path(name).is_file():
            raise Error(f"the encoder {name} is a file: give the folder that holds its config.json")
        return cls(
            name, folder_digest(Path(name)) if Path(name).is_absolute() else _snapshot(name, "main").name
        )

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """Read the pin in a model folder, or return None if it has none. Raises `Error` if damaged."""
        if not (folder / PIN).exists():
            return None
        try:
            pin = cls(**json.loads((folder / PIN).read_bytes()))
            # A branch could move, and a path that starts with two slashes can name a server.
            exact = re.fullmatch(r"[0-9a-f]{40}", pin.revision) and not re.match(r"[/\\]{2}", pin.name)
        except (OSError, ValueError, TypeError):
            exact = False
        if not exact:
            raise Error(f"{folder / PIN} is damaged: it must name an encoder and an exact revision")
        if pin.tuned and (missing := [name for name in TUNED_FILES if not (folder / name).is_file()]):
            raise Error(f"the model in {folder} lacks {missing[0]}")
        return pin

    def write(self, folder: Path) -> None:
        (folder / PIN).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    def folder(self, model: Path | None = None) -> Path:
        """Return the folder of the pinned files, downloading them if need be. Tuned ones are in `model`."""
        if self.tuned and model:
            return model
        if not Path(self.name).is_absolute():
            return _snapshot(self.name, self.revision)
        if folder_digest(Path(self.name)) != self.revision:
            raise Error(
                f"the encoder in {self.name} has changed since it was added to the model: "
                "restore it, or add it again and reindex"
            )
        return Path(self.name)


def head_files(language: str) -> tuple[str, str]:
    return f"heads-{language}.json", f"heads-{language}.safetensors"


def head_paths(folder: Path) -> list[Path]:
    """List the files through which the model in `folder` uses a transformer."""
    if not (folder / PIN).exists():
        return []
    heads = sorted(path for name in head_files("??") for path in folder.glob(name))
    return [folder / PIN, *heads, *(path for name in TUNED_FILES for path in folder.glob(name))]


def folder_digest(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise Error(f"there is no encoder in {folder}: it has no config.json")
    digest = hashlib.sha256()
    paths = {
        path for pattern in (*DOWNLOAD_PATTERNS, "1_Pooling/config.json") for path in folder.glob(pattern)
    }
    for path in sorted(filter(Path.is_file, paths)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


def _snapshot(name: str, revision: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

    def fetch(*, offline: bool) -> Path:
        found = snapshot_download(
            name, revision=revision, allow_patterns=DOWNLOAD_PATTERNS, local_files_only=offline
        )
        return Path(found)

    try:
        try:
            return fetch(offline=True)
        except LocalEntryNotFoundError:
            return fetch(offline=False)
    except HFValidationError:
        raise Error(f"the encoder {name!r} is neither a folder nor a name on the Hugging Face Hub") from None
    except Exception as cause:  # the Hub's client lets its HTTP library's errors through
        reason = str(cause).strip().partition("\n")[0]
        raise Error(f"the encoder {name} is not a folder here, and cannot be downloaded: {reason}") from cause
