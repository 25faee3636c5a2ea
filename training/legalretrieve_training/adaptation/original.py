"""An adapted model carries the files that it replaced, so that undoing needs nothing but the index."""

import shutil
from pathlib import Path

from legalretrieve_reranker.model.bundle import MANIFEST, Bundle, register
from legalretrieve_reranker.model.parameters import LanguageParameters

PREFIX = "unadapted-"


def is_adapted(bundle: Bundle) -> bool:
    return bundle.folder / f"{PREFIX}{MANIFEST}" in bundle.files


def put_language(folder: Path, language: str, parameters: LanguageParameters) -> None:
    """Replace one language of the model in `folder`, and keep the originals unless they are kept already."""
    listed = {path.name for path in Bundle(folder).files}
    names = [MANIFEST, f"{language}.json", f"{language}.safetensors"]
    for name in names:
        if PREFIX + name not in listed:
            shutil.copyfile(folder / name, folder / (PREFIX + name))
    parameters.save(folder, language)
    register(folder, [PREFIX + name for name in names])


def original_of(bundle: Bundle, folder: Path) -> Bundle:
    """Write to `folder` the model as it was before any adaptation, byte for byte."""
    bundle.copy_to(folder)
    for kept in list(folder.glob(f"{PREFIX}*")):
        kept.replace(folder / kept.name.removeprefix(PREFIX))
    return Bundle(folder)
