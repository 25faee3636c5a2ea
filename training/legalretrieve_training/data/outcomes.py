"""Judgments with how their claim stands: model-labelled ones, and Chinese ones whose own ruling tells."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from legalretrieve_reranker.details import describe
from legalretrieve_reranker.details.chinese.claims.award import award
from legalretrieve_reranker.details.chinese.claims.orders import orders_in_force
from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.claims.shortfall import Sign, signs
from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Outcome
from legalretrieve_reranker.features.linear import Row
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources, written

_REFUSES_THE_REST = re.compile(r"\W*驳回(?:(?!反诉)[^。;,]){0,40}其[他余它][^。;,]{0,8}\W*")
_REFUSES = re.compile("驳回|不准")


class ShortfallExample(NamedTuple):
    """Unless it `is_labelled`, `is_short` says only that the ruling refused the rest of the claim."""

    signs: list[Sign]
    is_short: bool
    is_labelled: bool


class OpinionExample(NamedTuple):
    """`way` is the outcome if the claim `is_settled`, and else the one that the appeal moves it towards."""

    row: Row
    is_settled: bool
    way: Outcome | None


def shortfall_examples(data: Path) -> Iterator[ShortfallExample]:
    """Judgments that give some relief. An item that refuses the rest is hidden, and is then the label."""
    labels = _labels("zh")
    for source in sources.civil_judgments(data):
        fields, text = source.fields, fold(source.text)
        ruling = len(text) - len(fields["ruling"])
        every = orders_in_force(text, [(ruling, len(text))], False) if "判决书" in fields["title"] else []
        orders = [order for order in every if not _REFUSES_THE_REST.fullmatch(text, *order)]
        if orders and not any(_REFUSES.search(text, *order) for order in orders):
            reasons = ruling - len(fields["reasoning"]) - 1, ruling - 1
            parties = Parties(text)
            found = signs(text, orders, award(text, orders, parties).get("award"), [reasons], parties)
            label = labels.get(source.key)
            is_short = label["outcome"] == "partly" if label else orders != every
            if found:
                yield ShortfallExample(found, is_short, bool(label))


def opinion_examples(data: Path) -> Iterator[OpinionExample]:
    """The labelled opinions that the model is asked about: not prosecutions, nor those with no order."""
    labels = _labels("en")
    for source in sources.us_cases(data):
        if label := labels.get(source.key):
            analysis = analyse(source.text)
            details = describe(Case("", source.text), analysis)
            judgment = FoldedJudgment(source.text, analysis.folded, "", analysis)
            opinion = Opinion(judgment, details.ruling, details.disposition, details.procedure == "appeal")
            if opinion.order and not opinion.is_prosecution:
                way = label["outcome"] or label.get("towards")
                yield OpinionExample(opinion.row(), bool(label["outcome"]), way)


def _labels(language: str) -> dict[sources.Key | None, dict[str, Any]]:
    rows = sources.json_lines(written.FOLDER, f"outcomes-{language}.jsonl")
    return {(row["set"], row["case"]): row for row in rows}
