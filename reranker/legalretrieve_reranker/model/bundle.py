"""A model folder on disk. Nothing here imports torch, and nothing in a folder is run as code."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from legalretrieve_reranker.encoders.transformer.pin import (
    Pin,
    canonical,
    head_files,
    head_paths,
    how_to_train,
)
from legalretrieve_reranker.errors import Error

BUNDLE_FORMAT = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parents[1] / "weights"
SHIPPED_HEADS = SHIPPED / "minilm"
# The digests of the models that earlier releases shipped, without and with their encoder's heads.
EARLIER_RELEASES = {"8caf50e741e6de15", "fb6dc21dacded76d"}


class Bundle:
    """`manifest.json` and the files it lists, such as `zh.json` and `zh.safetensors`.

    A folder that also has `encoder.json` reads sentences with that transformer, through heads of its own.
    Naming an `encoder` adds the heads that ship to the model that ships, and for other folders is a check.
    """

    def __init__(
        self, folder: str | PathLike[str] | None = None, encoder: str | PathLike[str] | None = None
    ) -> None:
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
            self.files = [self.folder / Path(name).name for name in (MANIFEST, *manifest["files"])]
        except (OSError, ValueError, KeyError, TypeError) as cause:
            raise Error(f"{self.folder} is not a model folder: it has no readable {MANIFEST}") from cause
        for path in self.files:
            if not path.is_file():
                raise Error(f"the model in {self.folder} lacks {path.name}")
        shipped = self.folder.resolve() == SHIPPED.resolve()
        self.heads_folder = SHIPPED_HEADS if shipped and encoder is not None else self.folder
        self.encoder = Pin.read(self.heads_folder)
        if encoder is not None and not self.uses(encoder):
            name = canonical(encoder)
            whose = "the model that ships" if shipped else f"the model in {self.folder}"
            heads = f"has heads for {self.encoder.name}, not" if self.encoder else "has no heads"
            raise Error(f"{whose} {heads} for {name}: {how_to_train(name, None if shipped else self.folder)}")
        if self.encoder:
            self.files += head_paths(self.heads_folder)
            self.languages = [
                code for code in self.languages if self.heads_folder / head_files(code)[0] in self.files
            ]

    def uses(self, encoder: str | PathLike[str]) -> bool:
        return self.encoder is not None and self.encoder.name in (encoder, canonical(encoder))

    @cached_property
    def digest(self) -> str:
        """Names the model by its contents."""
        digest = hashlib.sha256()
        for path in self.files:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    @property
    def is_released(self) -> bool:
        """Whether some release shipped this very model, so that no training of the user's is in it."""
        pin = Pin.read(SHIPPED_HEADS)
        same_encoder = pin.name if pin and self.encoder else None
        return self.digest in EARLIER_RELEASES or self.digest == Bundle(None, same_encoder).digest

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # An earlier model's encoder would take this one over.
        for path in set(head_paths(folder)).difference(self.files):
            path.unlink()
        for path in self.files:
            shutil.copyfile(path, folder / path.name)


def register(folder: Path, names: Iterable[str], **entries: object) -> None:
    """Add files that were just written, and set other entries, in the folder's manifest."""
    path = folder / MANIFEST
    manifest = json.loads(path.read_bytes()) if path.exists() else {"files": []}
    listed: Any = manifest["files"]
    manifest |= entries | {"format": BUNDLE_FORMAT, "files": sorted({*listed, *names})}
    path.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
