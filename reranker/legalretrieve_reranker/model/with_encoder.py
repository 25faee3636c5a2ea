"""Add an encoder to a model without training, with a cautious weight that its probes decide."""

import shutil
import weakref
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp

import torch

from legalretrieve_reranker.encoders.transformer.passages import MAX_PASSAGES, PassageEncoder, PassageSettings
from legalretrieve_reranker.encoders.transformer.pin import Pin, canonical, head_paths
from legalretrieve_reranker.encoders.transformer.probes import probe
from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters, transformer_of
from legalretrieve_reranker.model.runtime import require_transformers
from legalretrieve_reranker.scoring.head import Head

# The other signals know most of what an encoder does, so little of its discriminant is news. This is about
# half the share that `train heads` fits for all-MiniLM-L6-v2 on held-out English searches.
NEWS_SHARE = 0.06
# In those searches, the best hits' signal as a multiple of the probes' gap. Such a hit keeps its score.
HIT_LEVEL = 1.25


def with_encoder(bundle: Bundle, name: str | PathLike[str], device: torch.device) -> Bundle:
    """Return `bundle` if it has that encoder, or else a temporary copy to which the encoder is added.

    Raises `Error` if the encoder cannot be loaded, or would displace one that the model was trained with.
    """
    if bundle.uses(name):
        return bundle
    if bundle.encoder and not bundle.encoder.provisional:
        raise Error(
            f"the model was trained with the encoder {bundle.encoder.name}, not {canonical(name)}: "
            "give a --model without one, or drop an index's own with `legalretrieve reindex --reset`"
        )
    require_transformers()
    pin = replace(Pin.of(name), provisional=True)
    encoder = transformer_of(pin, bundle.folder, device)
    added = {}
    for language in bundle.languages:
        added[language] = LanguageParameters.load_small(bundle.folder, language)
        add_encoder(added[language], language, encoder, encoder.prompts, MAX_PASSAGES)
    folder = Path(mkdtemp(prefix="legalretrieve-model-"))
    write_with_encoder(bundle, pin, added, folder)
    weakref.finalize(copy := Bundle(folder), shutil.rmtree, folder, ignore_errors=True)
    return copy


def add_encoder(
    parameters: LanguageParameters, language: str, encoder: SentenceEncoder, prompts: Prompts, passages: int
) -> None:
    """Give the heads the `encoder` signal. The probes have no whole judgment, so that head stays as it is."""
    found = probe(encoder, prompts, language)
    settings = PassageSettings(
        LANGUAGES[language].passage_words, passages, *prompts, round(found.baseline, 3)
    )
    parameters.passages = PassageEncoder(encoder, settings)
    weight = round(NEWS_SHARE * found.slope, 2)

    def weighing(head: Head) -> Head:
        baseline = head.baseline - round(weight * HIT_LEVEL * found.margin, 2)
        return replace(head, weights={**head.weights, "encoder": weight}, baseline=baseline)

    parameters.heads |= {way: weighing(head) for way, head in parameters.heads.items() if way != "judgment"}


def write_with_encoder(base: Bundle, pin: Pin, added: Mapping[str, LanguageParameters], out: Path) -> None:
    """Copy `base`, and write beside it the pin and each language's heads. Another encoder's files go."""
    base.copy_to(out)
    if base.encoder != pin:
        for path in head_paths(out):
            path.unlink()
    for language, parameters in added.items():
        parameters.pin = pin
        parameters.save(out, language)
    pin.write(out)
