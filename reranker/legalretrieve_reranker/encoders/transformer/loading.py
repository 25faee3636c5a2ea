"""Load a pinned encoder. The pin may come from someone else's index, so none of its code is run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from logging import ERROR
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForTextEncoding, AutoTokenizer
from transformers.utils import logging

from legalretrieve_reranker.encoders.transformer.pin import SENTENCE_SETTINGS, Pin
from legalretrieve_reranker.encoders.transformer.sentences import (
    Pooling,
    Prompts,
    SentenceEncoder,
)
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.runtime import fastest_dtype

MAX_WINDOW = 512
BUILT_IN_KERNELS = ("eager", "sdpa")

_loaded: WeakValueDictionary[tuple[Pin, str], SentenceEncoder] = WeakValueDictionary()
_loading = Lock()


def load_encoder(pin: Pin, device: torch.device, model: Path | None = None) -> SentenceEncoder:
    """Load the encoder, or return the copy that is in use already. `model` is the folder with the pin.

    Raises `Error` if the files are missing, changed or damaged, or name code to run.
    """
    key = replace(pin, provisional=False), device.type
    with _loading:
        encoder = _loaded.get(key)
        if encoder is None:
            folder = pin.folder(model)
            try:
                with quiet_logging():
                    encoder = _loaded[key] = _load(folder, device)
            except Exception as cause:  # tokenizers raises nothing narrower
                reason = str(cause).strip().partition("\n")[0]
                raise Error(f"cannot load the encoder {pin.name}: {reason}") from cause
        return encoder


def _load(folder: Path, device: torch.device) -> SentenceEncoder:
    config = json.loads((folder / "config.json").read_bytes(), object_hook=_refuse_code)
    if (folder / "adapter_config.json").exists():
        raise Error("it has an adapter, which names another model; merge the two first")
    options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    kind = AutoModelForTextEncoding if config.get("is_encoder_decoder") else AutoModel
    # A pooler that the files lack is drawn at random, which must not move the caller's random state.
    with torch.random.fork_rng(devices=[]):
        model, report = kind.from_pretrained(
            folder, use_safetensors=True, dtype=fastest_dtype(device), output_loading_info=True, **options
        )
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
        raise Error(f"its files lack weights, such as {missing[0]}")
    tokenizer = AutoTokenizer.from_pretrained(folder, **options)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise Error("its files lack a vocabulary")
    limits = [
        MAX_WINDOW,
        tokenizer.model_max_length,
        _settings(folder / SENTENCE_SETTINGS).get("max_seq_length"),
        # RoBERTa keeps two positions for itself.
        getattr(model.config, "max_position_embeddings", 2) - 2,
    ]
    window = min(limit for limit in limits if limit and limit > 0)
    pieces: Tokenizer = tokenizer.backend_tokenizer
    return SentenceEncoder(model.to(device), pieces, window, _pooling(folder), _prompts(folder))


def _refuse_code(settings: dict[str, Any]) -> dict[str, Any]:
    """Raise `Error` for a setting that names code, kernels or pickles for transformers to load."""
    for key, value in settings.items():
        kernel = "implementation" in key and isinstance(value, str | dict) and value not in BUILT_IN_KERNELS
        named = key in ("auto_map", "quantization_config", "transformers_weights", "configuration_files")
        if kernel or (named and value):
            raise Error(f"its setting {key} could run code from outside transformers, which is never done")
    return settings


def _pooling(folder: Path) -> Pooling:
    """Read the pooling from sentence-transformers' files, in their old spelling or the new."""
    # A model folder is flat, so a tuned encoder has this setting in the second file.
    settings = _settings(folder / "1_Pooling" / "config.json") or _settings(folder / SENTENCE_SETTINGS)
    if settings.get("pooling_mode_cls_token") or settings.get("pooling_mode") == "cls":
        return "cls"
    if settings.get("pooling_mode_lasttoken") or settings.get("pooling_mode") == "lasttoken":
        return "lasttoken"
    return "mean"


def _prompts(folder: Path) -> Prompts:
    declared = _settings(folder / "config_sentence_transformers.json").get("prompts") or {}
    passage = next(filter(None, map(declared.get, ("document", "passage", "corpus"))), "")
    return Prompts(str(declared.get("query") or ""), str(passage))


def _settings(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


@contextmanager
def quiet_logging() -> Iterator[None]:
    """Hide transformers' progress bar and its table of unused weights."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
