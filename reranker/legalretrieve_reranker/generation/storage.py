"""The files that stages two and three add to a model folder. Loading runs no code and uses no network.

The pretrained weights are stored once. Each generator, and the matcher, stores only what it tuned.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation.generator import DESCRIPTION, VERDICTS
from legalretrieve_reranker.generation.matcher import Matcher
from legalretrieve_reranker.generation.seq2seq import Seq2Seq, Shape
from legalretrieve_reranker.generation.vocabulary import Vocabulary
from legalretrieve_reranker.model.bundle import register

PRETRAINED = "generation-pretrained.safetensors"
TOKENIZER, PIECES = "generation-tokenizer.json", "generation-pieces.json"
GENERATORS = [f"generator-{verdict}.safetensors" for verdict in VERDICTS]
MATCHER, MATCHER_ENCODER = "matcher.safetensors", "matcher-encoder.safetensors"


def save_generators(folder: Path, base: Seq2Seq, generators: list[Seq2Seq]) -> None:
    """A matcher that the folder had before no longer counts: it learnt from other generators."""
    _save(_weights(base.model), folder / PRETRAINED)
    for name, generator in zip(GENERATORS, generators, strict=True):
        _save(generator.tuned(), folder / name)
    base.vocabulary.pretrained.save(str(folder / TOKENIZER), pretty=False)
    base.vocabulary.pieces.save(str(folder / PIECES), pretty=False)
    description = {
        "shape": asdict(base.shape),
        "first_mark": base.vocabulary.first_mark,
        "tied": is_tied(base.model),
        "has_matcher": False,
        "config": base.model.config.to_dict(),
    }
    _describe(folder, json.loads(json.dumps(description), object_hook=_plain))
    register(folder, [DESCRIPTION, PRETRAINED, TOKENIZER, PIECES, *GENERATORS])


def save_matcher(folder: Path, reader: Seq2Seq, matcher: Matcher) -> None:
    _save(_tuned_encoder(reader), folder / MATCHER_ENCODER)
    save_file(matcher.state_dict(), folder / MATCHER)
    register(folder, [MATCHER, MATCHER_ENCODER])
    _describe(folder, _description(folder) | {"has_matcher": True})


def load_pretrained(folder: Path, device: torch.device) -> Seq2Seq:
    with _reading(folder):
        description = _description(folder)
        config = AutoConfig.for_model(**description["config"])
        model = AutoModelForSeq2SeqLM.from_config(config, trust_remote_code=False, dtype=torch.float32)  # type: ignore[no-untyped-call]
        if not description["tied"]:
            untie(model)
        _fill(_weights(model), folder / PRETRAINED)
        pretrained, pieces = (Tokenizer.from_file(str(folder / name)) for name in (TOKENIZER, PIECES))
        vocabulary = Vocabulary(pretrained, pieces, description["first_mark"])
        shape = Shape(**description["shape"])
    return Seq2Seq(model.to(device), vocabulary, shape)


def load_generators(folder: Path, base: Seq2Seq) -> list[Seq2Seq]:
    generators = [base.copy() for _ in GENERATORS]
    with _reading(folder):
        for name, generator in zip(GENERATORS, generators, strict=True):
            _fill(generator.tuned(), folder / name)
    return generators


def load_matcher(folder: Path, reader: Seq2Seq) -> Matcher:
    """Also gives `reader` the matcher's encoder."""
    with _reading(folder):
        if not _description(folder)["has_matcher"]:
            raise Error(f"the generators in {folder} have no matcher yet: run `legalretrieve train matcher`")
        _fill(_tuned_encoder(reader), folder / MATCHER_ENCODER)
        matcher = Matcher(reader.width)
        matcher.load_state_dict(load_file(folder / MATCHER))
    return matcher.to(reader.device).eval()


def is_tied(model: Any) -> bool:
    return model.get_output_embeddings().weight is model.get_input_embeddings().weight


def untie(model: Any) -> None:
    """transformers ties every T5's output layer to its embeddings, though Flan-T5 and mT5 have their own."""
    layer = model.get_output_embeddings()
    layer.weight = nn.Parameter(layer.weight.detach().clone())


def _weights(model: nn.Module) -> dict[str, Tensor]:
    """Like `state_dict`, with a tied weight under one name only."""
    stored = model.state_dict()
    return {
        name: value for name, value in (*model.named_parameters(), *model.named_buffers()) if name in stored
    }


def _tuned_encoder(reader: Seq2Seq) -> dict[str, Tensor]:
    return {name: weight for name, weight in reader.encoder.named_parameters() if weight.requires_grad}


def _save(weights: Mapping[str, Tensor], path: Path) -> None:
    save_file(
        {name: value.detach().to("cpu", torch.bfloat16).contiguous() for name, value in weights.items()}, path
    )


@torch.no_grad()
def _fill(weights: Mapping[str, Tensor], path: Path) -> None:
    stored = load_file(path)
    for name, weight in weights.items():
        weight.copy_(stored[name].view(weight.shape))


def _describe(folder: Path, description: dict[str, Any]) -> None:
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n", "utf-8")


def _description(folder: Path) -> dict[str, Any]:
    description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes(), object_hook=_plain)
    return description


def _plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Drop the settings through which a configuration can name a path, or code and kernels to download."""
    return {
        key: value
        for key, value in settings.items()
        if not (key.startswith("_") or "implementation" in key or key in ("auto_map", "quantization_config"))
    }


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    # Initial weights are overwritten at once; drawing them must not move the caller's random state.
    with torch.random.fork_rng(devices=[]):
        try:
            yield
        except Error:
            raise
        except Exception as cause:  # tokenizers raises nothing narrower
            raise Error(f"the generators' files in {folder} are damaged") from cause
