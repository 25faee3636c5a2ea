"""The pretrained models that the judge starts from, cut down to ship in the package."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.judge.networks import CrossEncoder, LateCrossEncoder, network_of
from legalretrieve_reranker.judge.tokens import Pieces
from legalretrieve_reranker.judge.transformer import Shape
from legalretrieve_reranker.model.runtime import require_transformers
from legalretrieve_training.languages import Backbone

LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mixed_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


def pretrained(
    backbone: Backbone, sentences: Iterable[str]
) -> tuple[Pieces, CrossEncoder | LateCrossEncoder]:
    """Download a backbone and cut it down, keeping only the pieces that `sentences` use most."""
    require_transformers()
    from huggingface_hub import snapshot_download

    wanted = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = Path(snapshot_download(backbone.name, revision=backbone.revision, allow_patterns=wanted))
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in wanted[:2])
    weights = {name.removeprefix("deberta."): own for name, own in load_file(folder / wanted[2]).items()}
    vocabulary = tokenizer["model"]["vocab"]
    rows = _kept(backbone, vocabulary, sentences)
    shape = Shape(
        *(len(rows), backbone.layers, config["num_attention_heads"], config["hidden_size"]),
        *(backbone.positions, config.get("relative_attention", False), config["layer_norm_eps"]),
    )
    network = network_of(shape)
    network.transformer.load_state_dict(converted(weights, shape, rows))
    if isinstance(network, CrossEncoder):
        _start_from_inference(network, weights, config["label2id"])
    return Pieces([vocabulary[row] for row in rows]), network


def _kept(backbone: Backbone, vocabulary: list[tuple[str, float]], sentences: Iterable[str]) -> list[int]:
    whole, names = Pieces(vocabulary), [piece for piece, _ in vocabulary]
    counts = Counter(row for sentence in sentences for row in set(whole.of(sentence)))
    # With its characters, a word that is left out can still be spelled.
    letters = [
        row for row, name in enumerate(names) if len(name.lstrip("▁")) <= 1 and name.lstrip("▁").isascii()
    ]
    ranked = [*map(names.index, backbone.specials), *letters, *(row for row, _ in counts.most_common())]
    return list(dict.fromkeys(ranked))[: backbone.words]


def converted(weights: Mapping[str, Tensor], shape: Shape, rows: list[int]) -> dict[str, Tensor]:
    """Return Hugging Face's weights under `Transformer`'s names."""
    attention = {
        part: f"attention.self.{part}{'_proj' * shape.relative}" for part in ("query", "key", "value")
    }
    names = {"norm": "embeddings.LayerNorm"} | {
        f"layers.{at}.{ours}": f"encoder.layer.{at}.{theirs}"
        for at in range(shape.layers)
        for ours, theirs in (LAYER_PARTS | attention).items()
    }
    state = {
        f"{ours}.{kind}": weights[f"{theirs}.{kind}"]
        for ours, theirs in names.items()
        for kind in ("weight", "bias")
    }
    state["embeddings"] = weights["embeddings.word_embeddings.weight"][rows]
    if shape.relative:
        state["positions"] = _distances(weights, shape)
    else:
        positions = weights["embeddings.position_embeddings.weight"][: shape.positions]
        state["positions"] = positions + weights["embeddings.token_type_embeddings.weight"][0]
    return state


def _distances(weights: Mapping[str, Tensor], shape: Shape) -> Tensor:
    """Return DeBERTa's row for each distance. Those past half its span, which it buckets, are clipped."""
    norm = weights["encoder.LayerNorm.weight"], weights["encoder.LayerNorm.bias"]
    table = functional.layer_norm(
        weights["encoder.rel_embeddings.weight"], [shape.width], *norm, shape.epsilon
    )
    span = len(table) // 2
    return table[torch.arange(1 - shape.positions, shape.positions).clamp(-span // 2, span // 2) + span]


def _start_from_inference(
    network: CrossEncoder, weights: Mapping[str, Tensor], labels: Mapping[str, int]
) -> None:
    for kind in "weight", "bias":
        getattr(network.pool, kind).data.copy_(weights[f"pooler.dense.{kind}"])
        entails, contradicts, neutral = (
            weights[f"classifier.{kind}"][labels[name]] for name in ("entailment", "contradiction", "neutral")
        )
        rows = torch.stack([entails, contradicts, (entails + neutral) / 2, neutral])
        getattr(network.classify, kind).data.copy_(rows)
