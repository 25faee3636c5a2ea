"""Mentions of cases with their treatment: model-labelled ones in real judgments, and model-written ones."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from legalretrieve_reranker.citator.context import OTHER, TARGET, Context, context_of
from legalretrieve_reranker.citator.mentions import CaseMention, mentions
from legalretrieve_reranker.citator.treatment import Label
from legalretrieve_reranker.text.english.splitting import sentences
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources, written


class TreatmentExample(NamedTuple):
    context: Context
    label: Label
    case: str  # empty if written


def labelled_examples(data: Path) -> Iterator[TreatmentExample]:
    """Give each label to the mention that covers its offset, so that it outlasts a change to their ends."""
    rows = defaultdict[sources.Key, list[tuple[int, Label]]](list)
    for row in sources.json_lines(written.FOLDER, "treatments-en.jsonl"):
        rows[row["set"], row["case"]] += row["treatments"]
    for source in sources.judgments(data, "en"):
        if source.key and source.key in rows:
            text = fold(source.text)
            spans, found = sentences(text), mentions(text)
            for offset, label in rows[source.key]:
                for at, mention in enumerate(found):
                    if mention.start <= offset < mention.end:
                        yield TreatmentExample(context_of(text, spans, found, at), label, source.key[1])


def written_examples() -> Iterator[TreatmentExample]:
    table = tomllib.loads((written.FOLDER / "treatments-written-en.toml").read_text("utf-8"))
    for label, texts in table.items():
        for text in texts:
            marks = list(re.finditer(f"{TARGET}|{OTHER}", text))
            found = [CaseMention(*mark.span(), ()) for mark in marks]
            at = [mark[0] for mark in marks].index(TARGET)
            yield TreatmentExample(context_of(text, [(0, len(text))], found, at), label, "")  # type: ignore[arg-type]
