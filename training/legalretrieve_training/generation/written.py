"""The model-written explanations of ELAM's pairs, and model-labelled single sentences."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from legalretrieve_reranker.generation.reading import Clauses
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.labelled import Pair, PointMention
from legalretrieve_training.data.sources import json_lines
from legalretrieve_training.generation.points import LabelledSentence

FOLDER = Path(__file__).parent / "written"


def with_explanations(pairs: Sequence[Pair]) -> list[Pair]:
    """Return the pairs, with the written explanations added to ELAM's by their ids."""
    rows = {(row["a_id"], row["b_id"]): row for row in json_lines(FOLDER, "explanations.jsonl")}

    def explained(pair: Pair) -> Pair:
        row = rows.get(pair.ids)  # type: ignore[arg-type]
        if row is None or pair.points or row["sentences"] != [len(pair.a.labels), len(pair.b.labels)]:
            return pair
        a, b = ([PointMention(*item) for item in row[f"{side}_points"]] for side in "ab")
        return replace(pair, explanation=pair.explanation or row["explanation"], points=(a, b))

    return [explained(pair) if pair.alignments is not None else pair for pair in pairs]


def hard_sentences(data: Path) -> Iterator[LabelledSentence]:
    """Yield denials, bare arguments and look-alikes, which ELAM lacks.

    Some are written, most are LeCaRD's.
    """
    paths = {path.stem: path for path in sorted((data / "lecard" / "data" / "candidates").rglob("*.json"))}
    explained = json_lines(FOLDER, "explanations.jsonl")
    every = frozenset(point for row in explained for _, point, _ in row["a_points"] + row["b_points"])
    for row in json_lines(FOLDER, "sentences.jsonl"):
        if "text" in row or row["case"] in paths:
            text = fold(
                row.get("text") or json.loads(paths[row["case"]].read_bytes())["qw"][slice(*row["span"])]
            )
            # A row that says what it `lacks` was read for those points alone.
            unknown = every.difference(row["lacks"]) if "lacks" in row else frozenset()
            yield LabelledSentence(
                text, Clauses(text), Section[row["section"].upper()], row["points"], unknown
            )
