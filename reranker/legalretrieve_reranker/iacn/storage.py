"""One language's IACN in a model folder: `iacn-<code>.json` and `iacn-<code>.safetensors`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn.network import Network
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.model.compression import compress, expand


def file_names(language: str) -> tuple[str, str]:
    return f"iacn-{language}.json", f"iacn-{language}.safetensors"


@dataclass(frozen=True)
class Weights:
    lexicon: Lexicon
    network: Network

    def save(self, folder: Path) -> None:
        words, tensors = (folder / name for name in file_names(self.lexicon.language))
        tensors.write_bytes(save(compress(self.network.state_dict())))
        description = {"without": self.network.without, "vocabulary": self.lexicon.vocabulary}
        words.write_text(json.dumps(description, ensure_ascii=False, separators=(",", ":")), "utf-8")

    @classmethod
    def load(cls, folder: Path, language: str) -> Self:
        words, tensors = (folder / name for name in file_names(language))
        try:
            description = json.loads(words.read_bytes())
            lexicon = Lexicon(language, description["vocabulary"])
            # Initial weights are overwritten at once; drawing them must not move the caller's random state.
            with torch.random.fork_rng(devices=[]):
                network = Network(len(lexicon.vocabulary), description["without"])
            network.load_state_dict(expand(load_file(tensors)))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as cause:
            raise Error(f"the {language} IACN files of the model in {folder} are damaged") from cause
        return cls(lexicon, network.eval())
