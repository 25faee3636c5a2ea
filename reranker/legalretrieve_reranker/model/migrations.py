"""Bring the files of a model of format 1 into today's form, as they are read. The files stay as they are."""

from dataclasses import asdict
from typing import Any

from torch import Tensor

from legalretrieve_reranker.scoring.head import Head

_RENAMED = {
    "rarities": "idfs",
    "reader.sentence_map": "adapter.sentence_map",
    "reader.case_map": "adapter.case_map",
}


def described(description: dict[str, Any], language: str) -> dict[str, Any]:
    """Upgrade a description. Format 1 kept four weights in a list, and a head's other values in the code."""
    if "format" in description:
        return description
    chinese, aligned = language == "zh", description["aligned_below"]
    heads = {}
    for form, old in description["heads"].items():
        words, basis, whole_case, alignment = old["weights"]
        weights = {"tf_idf": words, "whole_case": whole_case, "alignment": alignment}
        weights |= {"charge_or_cause": 0.6 * basis, "statute": 0.25 * basis, "cited_case": 0.15 * basis}
        weights["other_field"] = basis * chinese
        odds, looser = old["partial_from"] / (1 - old["partial_from"]), 0.0
        if form == "facts":
            odds, looser = odds / 3, 0.22 if chinese else 0.28
        head = Head(
            weights,
            old["baseline"],
            partial_from=odds / (1 + odds),
            match_from=old["match_from"],
            aligned_below=aligned + looser,
            mismatch_aligned_below=aligned - 0.15,
            engine_idf_power=0.0 if chinese else 1.0,
        )
        heads[form] = asdict(head)
    return description | {"heads": heads, "settings": {"terms": "words" if chinese else "word_pairs"}}


def renamed(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {_RENAMED.get(name, name): tensor for name, tensor in tensors.items()}
