"""A model folder on disk. Nothing here imports torch, and nothing in a folder is run as code."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path

from legalretrieve_reranker.errors import Error

BUNDLE_FORMAT = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "weights"


class Bundle:
    """`manifest.json` and the files it lists, such as `zh.json` and `zh.safetensors`."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            version = manifest["format"]
            if version != BUNDLE_FORMAT:
                raise Error(
                    f"the model in {self.folder} has format {version}; this release reads {BUNDLE_FORMAT}"
                )
            self.languages: list[str] = manifest["languages"]
            self.dimensions: int = manifest["dimensions"]
            self.files = [self.folder / Path(name).name for name in (MANIFEST, *manifest["files"])]
        except (OSError, ValueError, KeyError, TypeError) as cause:
            raise Error(f"{self.folder} is not a model folder: it has no readable {MANIFEST}") from cause
        for path in self.files:
            if not path.is_file():
                raise Error(f"the model in {self.folder} lacks {path.name}")

    @cached_property
    def digest(self) -> str:
        """Names the model by its contents."""
        digest = hashlib.sha256()
        for path in self.files:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for path in self.files:
            shutil.copyfile(path, folder / path.name)


def register(folder: Path, names: Iterable[str], **entries: object) -> None:
    """Add files that were just written, and set other entries, in the folder's manifest."""
    path = folder / MANIFEST
    manifest = json.loads(path.read_bytes()) if path.exists() else {"format": BUNDLE_FORMAT, "files": []}
    manifest |= entries | {"files": sorted({*manifest["files"], *names})}
    path.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
