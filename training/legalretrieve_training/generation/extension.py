"""Load a pretrained sequence-to-sequence model, and extend its vocabulary to the training texts."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation.storage import is_tied, untie
from legalretrieve_reranker.generation.vocabulary import Vocabulary, runs_of

NEW_PIECES = 6000
FEWEST_USES = 5


def load(name: str) -> tuple[Any, Tokenizer]:
    """From the Hugging Face hub or a folder. Code that comes with a model is never run."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as cause:
        reason = str(cause).strip().partition("\n")[0]
        raise Error(f"cannot load {name} as a sequence-to-sequence model: {reason}") from None
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise Error(f"the tokenizer of {name} cannot be stored as tokenizer.json; choose another model")
    return model, tokenizer.backend_tokenizer


def extend(model: Any, pretrained: Tokenizer, texts: Sequence[str]) -> Vocabulary:
    """Add the six marks, and byte-pair pieces over the characters that the tokenizer spells badly."""
    characters = {character for text in texts for character in text if not character.isspace()}
    missing = runs_of(character for character in characters if _is_missing(pretrained, character))
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.Punctuation("merged_with_previous")
    trainer = trainers.BpeTrainer(
        vocab_size=NEW_PIECES, min_frequency=FEWEST_USES, initial_alphabet=[" "], show_progress=False
    )
    pieces.train_from_iterator((run for text in texts for run in missing.findall(text)), trainer)
    vocabulary = Vocabulary(pretrained, pieces, model.get_input_embeddings().num_embeddings)
    _add_rows(model, vocabulary)
    return vocabulary


def _is_missing(tokenizer: Tokenizer, character: str) -> bool:
    """Unknown, altered, or spelt out in three bytes or more."""
    ids = tokenizer.encode(character, add_special_tokens=False).ids
    return not character.isascii() and (len(ids) > 2 or tokenizer.decode(ids).strip() != character)


@torch.no_grad()
def _add_rows(model: Any, vocabulary: Vocabulary) -> None:
    tied = is_tied(model)
    layers = [model.get_input_embeddings, *([] if tied else [model.get_output_embeddings])]
    tables = [layer().weight.clone() for layer in layers]
    try:
        model.resize_token_embeddings(vocabulary.size, mean_resizing=False)
    except NotImplementedError:
        raise Error("this model's vocabulary cannot be extended; choose another model") from None
    if not tied:
        untie(model)
    for layer, old in zip(layers, tables, strict=True):
        # Medians, as a few dimensions and rare tokens are far larger than the rest.
        centre = old.median(0).values
        spread = (old - centre).abs().median(0).values * 1.5
        layer().weight.copy_(torch.cat([old, centre + spread * _spelt(vocabulary, old.shape[1])]))


def _spelt(vocabulary: Vocabulary, width: int) -> Tensor:
    """A unit-variance vector for each new token. Pieces that share characters start out alike."""
    ids = vocabulary.pieces.get_vocab()
    spellings = [[ids[character] for character in piece] for piece in sorted(ids, key=ids.__getitem__)]
    own = torch.randn(len(ids), width)
    pieces = torch.stack([own[[at, *spelling]].sum(0) for at, spelling in enumerate(spellings)])
    marks = torch.randn(vocabulary.first_piece - vocabulary.first_mark, width)
    return functional.normalize(torch.cat([marks, pieces]), dim=1) * math.sqrt(width)
