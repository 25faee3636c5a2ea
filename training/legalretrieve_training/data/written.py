"""The model-written examples in `written/`. They hold no sentence of a judgment, only where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.data.sources import Key, json_lines

FOLDER = Path(__file__).with_name("written")
HELD_OUT_ONE_IN = 8


@dataclass(frozen=True)
class Example:
    """The texts written about one judgment. `answer` and `point` are the court's own sentences."""

    judgment: int  # its position in the corpus
    held_out: bool  # from the word tables, so that the heads see it as they will see a user's query
    story: str
    question: str
    answer: str  # to the question
    point: str
    same: str  # the point in other words
    opposite: str
    other: str  # another point of the dispute
    grades: dict[int, int]  # of other judgments: 2 on the issue, 1 the same kind of dispute, 0 neither

    @property
    def asks(self) -> tuple[str, str]:
        return self.story, self.question


def is_held_out(id: str) -> bool:
    return crc32(id.encode()) % HELD_OUT_ONE_IN == 0


def held_out_by_key(language: str) -> dict[Key, bool]:
    """Return whether each judgment that has an example is held out."""
    rows = json_lines(FOLDER, f"examples-{language}.jsonl")
    return {(row["set"], row["case"]): is_held_out(row["case"]) for row in rows}


def read_examples(corpus: Corpus) -> Iterator[Example]:
    """Yield the examples whose judgment is in the corpus."""
    places = corpus.positions
    grades = {
        (row["set"], row["case"]): {
            places[name, id]: grade for name, id, grade in row["hits"] if (name, id) in places
        }
        for row in json_lines(FOLDER, f"grades-{corpus.language}.jsonl")
    }
    for row in json_lines(FOLDER, f"examples-{corpus.language}.jsonl"):
        if (key := (row["set"], row["case"])) in places:
            text = corpus.judgments[places[key]].source.fields[row["field"]]
            yield Example(
                places[key],
                is_held_out(row["case"]),
                row["story"],
                row["question"],
                "\n".join(text[start:end] for start, end in row["answer"]),
                text[slice(*row["point"])],
                row["same"],
                row["opposite"],
                row["other"],
                grades.get(key, {}),
            )


def everyday_texts(language: str) -> list[str]:
    """Return texts about no legal matter."""
    return (FOLDER / f"everyday-{language}.txt").read_text("utf-8").splitlines()


def grievances(language: str) -> list[str]:
    """Return short lay stories of ordinary troubles that could be a claim or a charge."""
    return (FOLDER / f"grievances-{language}.txt").read_text("utf-8").splitlines()


def short_searches(language: str) -> list[str]:
    """Return legal searches of a few words, from no particular judgment."""
    return (FOLDER / f"searches-{language}.txt").read_text("utf-8").splitlines()
