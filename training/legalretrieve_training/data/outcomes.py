"""Judgments with how their claim stands: model-labelled ones, and Chinese ones whose own ruling tells."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from legalretrieve_reranker.details import describe
from legalretrieve_reranker.details.chinese.claims.award import award
from legalretrieve_reranker.details.chinese.claims.orders import orders_in_force
from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.claims.shortfall import Evidence, shortfall_evidence
from legalretrieve_reranker.details.english.award import sums
from legalretrieve_reranker.details.english.claim import READINGS
from legalretrieve_reranker.details.english.evidence import evidence
from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.features.linear import Row
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.english.splitting import sentences
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources, written

_REFUSES_THE_REST = re.compile(r"\W*驳回(?:(?!反诉)[^。;,]){0,40}其[他余它][^。;,]{0,8}\W*")
_REFUSES = re.compile("驳回|不准|请求不予支持")
_COURTS = {"trial": "United States District Court, D. Nevada.", "appeal": "Supreme Court of Nevada."}


class ShortfallExample(NamedTuple):
    """Unless it `is_labelled`, `is_short` says only that the ruling refused the rest of the claim."""

    evidence: Evidence
    is_short: bool
    is_labelled: bool


class OpinionExample(NamedTuple):
    """An opinion's `evidence`, and for each of `READINGS` whether it fits the label and the caption."""

    rows: list[Row]
    fits: list[bool]
    is_written: bool


class AwardExample(NamedTuple):
    row: Row
    is_awarded: bool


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
            found = shortfall_evidence(
                text, orders, award(text, orders, parties).get("award"), [reasons], parties
            )
            label = labels.get(source.key)
            is_short = label["outcome"] == "partly" if label else orders != every
            if found.signs:
                yield ShortfallExample(found, is_short, bool(label))


def opinion_examples(data: Path) -> Iterator[OpinionExample]:
    """Yield the labelled opinions. `towards` is the way that an appeal moves a claim which it leaves open."""
    labels = _labels("en")
    for source in sources.us_cases(data):
        if label := labels.get(source.key):
            yield from _opinion_example(source.text, label["outcome"], label.get("towards"), False)


def written_opinion_examples() -> Iterator[OpinionExample]:
    courts = tomllib.loads((written.FOLDER / "outcomes-written-en.toml").read_text("utf-8"))
    for court, passages in courts.items():
        for label, texts in passages.items():
            for text in texts:
                is_petition = re.search("etitioner|espondent", text)
                first, second = ("Petitioner", "Respondent") if is_petition else ("Plaintiff", "Defendant")
                heading = (
                    f"{_COURTS[court]}\nAda ASH, {first}, v. BIRCH STORES, INC., {second}.\nREEL, Judge:"
                )
                yield from _opinion_example(
                    f"{heading}\n{text}", None if label == "open" else label, None, True
                )


def _opinion_example(
    text: str, outcome: str | None, towards: str | None, is_written: bool
) -> Iterator[OpinionExample]:
    """Yield nothing for a prosecution, which the model is not asked about."""
    analysis = analyse(text)
    details = describe(Case("", text), analysis)
    judgment = FoldedJudgment(text, analysis.folded, "", analysis)
    opinion = Opinion(judgment, details.ruling, details.disposition, details.procedure == "appeal")
    if opinion.early and not opinion.is_prosecution:
        first, second = opinion.parties.roles
        claims, appeals = (
            (role in first) + (opponent in second) - (role in second) - (opponent in first)
            for role, opponent in (("plaintiff", "defendant"), ("appellant", "appellee"))
        )
        fits = [
            one.outcome == outcome
            and towards in (None, one.way)
            and one.claims * claims >= 0
            and (one.appeals * appeals >= 0 or opinion.parties.is_crossed)
            for one in READINGS
        ]
        yield OpinionExample(evidence(opinion), fits, is_written)


def award_examples(data: Path) -> Iterator[AwardExample]:
    """Yield the labelled sums, each of which is known by its offset."""
    rows = sources.json_lines(written.FOLDER, "awards-en.jsonl")
    labels: dict[object, dict[int, bool]] = {(row["set"], row["case"]): dict(row["sums"]) for row in rows}
    for source in sources.us_cases(data):
        if own := labels.get(source.key):
            text = fold(source.text)
            for one, row in (found for sentence in sentences(text) for found in sums(text, sentence)):
                if one.span[0] in own:
                    yield AwardExample(row, own[one.span[0]])


def _labels(language: str) -> dict[sources.Key | None, dict[str, Any]]:
    rows = sources.json_lines(written.FOLDER, f"outcomes-{language}.jsonl")
    return {(row["set"], row["case"]): row for row in rows}
