"""Typical words of the common civil causes, model-written. The public corpora hold few civil judgments."""

from pathlib import Path

from legalretrieve_reranker.records import Basis


def descriptions(language: str) -> dict[Basis, str]:
    if language != "zh":
        return {}
    lines = Path(__file__).with_name("civil_causes.tsv").read_text("utf-8").splitlines()
    return {Basis("cause", name): words for name, words in (line.split("\t") for line in lines)}
