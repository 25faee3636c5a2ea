"""A model folder on disk. Nothing here imports torch, and nothing in a folder is run as code."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from legalretrieve_reranker.encoders.transformer.pin import Pin, canonical, head_paths
from legalretrieve_reranker.errors import Error

BUNDLE_FORMAT = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parents[1] / "weights"
# The digests of the models that earlier releases shipped, without and with their encoder's heads.
EARLIER_RELEASES = {"8caf50e741e6de15", "fb6dc21dacded76d"}


class Bundle:
    """A model folder: `manifest.json` and the files that it lists, such as `zh.json` and `zh.safetensors`.

    Raises `Error` if `folder` is not a model folder that this release reads. None means the shipped one.
    A folder that also has `encoder.json` uses that transformer, through heads that lie beside those files.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            version = manifest["format"]
            if version not in range(1, BUNDLE_FORMAT + 1):
                raise Error(
                    f"the model in {self.folder} has format {version}; "
                    f"this release reads 1 to {BUNDLE_FORMAT}"
                )
            self.languages: list[str] = manifest["languages"]
            self.dimensions: int = manifest["dimensions"]
            self._listed = [self.folder / Path(name).name for name in (MANIFEST, *manifest["files"])]
        except (OSError, ValueError, KeyError, TypeError) as cause:
            raise Error(f"{self.folder} is not a model folder: it has no readable {MANIFEST}") from cause
        for path in self._listed:
            if not path.is_file():
                raise Error(f"the model in {self.folder} lacks {path.name}")
        self.encoder = Pin.read(self.folder)
        self.files = self._listed + head_paths(self.folder)

    def uses(self, encoder: str | PathLike[str]) -> bool:
        return self.encoder is not None and self.encoder.name in (encoder, canonical(encoder))

    @cached_property
    def digest(self) -> str:
        """A hash of the model's files, which identifies it."""
        return _digest(self.files)

    @property
    def digest_without_encoder(self) -> str:
        return _digest(self._listed)

    @property
    def is_released(self) -> bool:
        """Whether a release shipped this exact model, so that it holds none of the user's training."""
        digest = self.digest_without_encoder if self.encoder and self.encoder.provisional else self.digest
        return digest in EARLIER_RELEASES or digest == Bundle().digest

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # An earlier model's encoder would take this one over.
        for path in set(head_paths(folder)).difference(self.files):
            path.unlink()
        for path in self.files:
            shutil.copyfile(path, folder / path.name)


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def register(folder: Path, names: Iterable[str], **entries: object) -> None:
    """Add files that were just written, and set other entries, in the folder's manifest."""
    path = folder / MANIFEST
    manifest = json.loads(path.read_bytes()) if path.exists() else {"files": []}
    listed: Any = manifest["files"]
    manifest |= entries | {"format": BUNDLE_FORMAT, "files": sorted({*listed, *names})}
    path.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
