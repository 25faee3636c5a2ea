"""`legalretrieve triplet`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from legalretrieve.cli.options import device_option, json_option, model_option
from legalretrieve.cli.output import note, print_json, print_lines, printable
from legalretrieve.cli.texts import STANDARD_INPUT, case_text
from legalretrieve.presentation.wording import Wording
from legalretrieve.presentation.wrapping import shortened, terminal_width, wrapped

if TYPE_CHECKING:
    from legalretrieve_reranker.iacn.records import Triplet

ELEMENTS_SHOWN, QUOTATION_LINES = 3, 2
LABELS = {
    "en": {
        "answer": "{} is closer to A (probability {:.2f})",
        "matrix": "A (rows) and {} (columns): score {:.3f}; cosines of their elements, times 100",
        "element": "Element {}: favours {} by {:.2f}",
        "side": "A, against {}:",
        "nothing": "(nothing routed here)",
        "shortened": "[...] marks a shortened quotation. --all shows every element and passage in full.",
        "caveat": "The answer is an estimate of similarity, not legal advice.",
    },
    "zh": {
        "answer": "{} 与 A 更相似（概率 {:.2f}）",
        "matrix": "A（行）与 {}（列）：得分 {:.3f}；要素间的余弦相似度，乘以 100",
        "element": "要素 {}：倾向 {}，差值 {:.2f}",
        "side": "A，对照 {}：",
        "nothing": "（无相关语句）",
        "shortened": "[...] 表示引文有删节；加 --all 可查看全部要素及语句。",
        "caveat": "相似与否仅为估计，不构成法律意见。",
    },
}


@click.command()
@click.argument("a")
@click.argument("b")
@click.argument("c")
@model_option
@device_option
@click.option("--all", "whole", is_flag=True, help="Show every element and its passages, unshortened.")
@json_option
def triplet(a: str, b: str, c: str, model: Path | None, device: str, whole: bool, as_json: bool) -> None:
    """Say whether case B or case C is closer to case A, and why.

    Each is a file, a text in quotes, or `-` for standard input.
    """
    if (a, b, c).count(STANDARD_INPUT) > 1:
        raise click.UsageError("only one of A, B and C can be read from standard input")
    texts = case_text(a, "A"), case_text(b, "B"), case_text(c, "C")
    from legalretrieve_reranker.reranker import Reranker

    answer = Reranker(model, device).triplet(*texts)
    for notice in answer.notices:
        note(notice if as_json else Wording(answer.language).notice(notice))
    if as_json:
        print_json(answer)
    else:
        print_lines(_lines(answer, whole))


def _lines(answer: "Triplet", whole: bool) -> Iterator[str]:
    labels, width = LABELS[answer.language], terminal_width()
    yield click.style(labels["answer"].format(answer.closer.upper(), answer.probability), bold=True)
    for name, match in (("B", answer.b), ("C", answer.c)):
        yield from ("", *wrapped(labels["matrix"].format(name, match.score), "", width))
        yield "  " + "".join(f"{number:4}" for number in range(1, len(match.matrix) + 1))
        for row, cosines in enumerate(match.matrix):
            cells = (
                click.style(f"{round(100 * value):4}", dim=at != row) for at, value in enumerate(cosines)
            )
            yield f"{row + 1:2}" + "".join(cells)
    yield from _elements(answer, whole, width)
    yield ""
    for key in ("caveat",) if whole else ("shortened", "caveat"):
        yield from (click.style(line, dim=True) for line in wrapped(labels[key], "", width))


def _elements(answer: "Triplet", whole: bool, width: int) -> Iterator[str]:
    """Show the elements, first those that do most to tell B from C."""
    labels = LABELS[answer.language]
    pairs = list(zip(answer.b.elements, answer.c.elements, strict=True))
    leads = [b.contribution - c.contribution for b, c in pairs]
    for at in sorted(range(len(pairs)), key=lambda at: -abs(leads[at]))[: None if whole else ELEMENTS_SHOWN]:
        b, c = pairs[at]
        heading = labels["element"].format(at + 1, "B" if leads[at] >= 0 else "C", abs(leads[at]))
        yield from ("", click.style(heading, fg="cyan"))
        # Routing is interactive, so A's passages can depend on the case that it is set against.
        with_b, with_c, in_b, in_c = (
            [printable(passage.text) for passage in passages[: None if whole else 1]]
            for passages in (b.anchor, c.anchor, b.candidate, c.candidate)
        )
        anchors = {labels["side"].format("B"): with_b, labels["side"].format("C"): with_c}
        for side, texts in (
            ({"A:": with_b} if with_b == with_c else anchors) | {"B:": in_b, "C:": in_c}
        ).items():
            for text in texts or [labels["nothing"]]:
                lead = f"  {side} "
                yield from (
                    wrapped(text, lead, width) if whole else shortened(text, lead, width, QUOTATION_LINES)
                )
