"""The three stages together, and their two files. Loading runs no code from them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.linear import BIAS, Linear, Row, joined
from legalretrieve_reranker.generation.extraction import (
    Alignments,
    Extract,
    aligned,
    alignment_rows,
    rationale_rows,
)
from legalretrieve_reranker.generation.matcher import VERDICTS, matcher_inputs, verdict_probabilities
from legalretrieve_reranker.generation.points import Points, PointScope
from legalretrieve_reranker.generation.reading import ChainInput
from legalretrieve_reranker.generation.statements import chosen
from legalretrieve_reranker.records import Statement, Verdict

FILES = DESCRIPTION, WEIGHTS = "generators.json", "generators.safetensors"


class Draft(NamedTuple):
    """The output of the first two stages for a pair."""

    alignments: Alignments
    candidates: dict[Verdict, list[Statement]]
    inputs: dict[str, Row]  # the matcher's


@dataclass(frozen=True)
class Chain:
    language: str
    kinds: list[str]  # of the texts that it learnt from: see `ChainInput.kind`
    idfs: Linear
    extractor: Linear
    aligner: Linear
    points: Points
    generators: dict[Verdict, Linear]
    matcher: Linear

    def extract(self, case: ChainInput) -> Extract:
        rationales = self.extractor.probabilities(rationale_rows(self.idfs, case))[:, 0]
        mentions = self.points.mentioned(case.clauses)
        return Extract(case, rationales, mentions, self.points.findings(case, mentions))

    def draft(self, a: Extract, b: Extract) -> Draft:
        alignments = aligned(self.aligner, alignment_rows(self.idfs, a, b))
        candidates = {
            verdict: chosen(own, verdict, a, b, alignments) for verdict, own in self.generators.items()
        }
        return Draft(alignments, candidates, matcher_inputs(self.idfs, a, b, candidates))

    def probabilities(self, draft: Draft) -> dict[Verdict, float]:
        probabilities = verdict_probabilities(self.matcher, joined([BIAS, *draft.inputs.values()]))
        return dict(zip(VERDICTS, probabilities.tolist(), strict=True))

    def save(self, folder: Path) -> None:
        tables = {name: getattr(self, name) for name in ("idfs", "extractor", "aligner", "matcher")}
        tables |= {"mentions": self.points.mentions, "stances": self.points.stances}
        tables.update(self.generators.items())
        tensors = {f"{name}.terms": table.terms for name, table in tables.items()}
        tensors |= {f"{name}.weights": table.weights.astype(np.float16) for name, table in tables.items()}
        (folder / WEIGHTS).write_bytes(
            save({name: np.ascontiguousarray(own) for name, own in tensors.items()})
        )
        description = {"language": self.language, "kinds": self.kinds, "points": self.points.scopes}
        (folder / DESCRIPTION).write_text(json.dumps(description, ensure_ascii=False) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        def table(name: str, answers: int = 1) -> Linear:
            terms = tensors[f"{name}.terms"]
            return Linear(terms, tensors[f"{name}.weights"].astype(np.float32).reshape(len(terms), answers))

        try:
            description, tensors = (
                json.loads((folder / DESCRIPTION).read_bytes()),
                load_file(folder / WEIGHTS),
            )
            scopes = {name: PointScope(*scope) for name, scope in dict(description["points"]).items()}
            return cls(
                description["language"],
                description["kinds"],
                table("idfs"),
                table("extractor"),
                table("aligner"),
                Points(scopes, table("mentions", len(scopes)), table("stances", 2)),
                {verdict: table(verdict) for verdict in VERDICTS},
                table("matcher", 2),
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as cause:
            raise Error(f"the generators' files in {folder} are damaged") from cause
