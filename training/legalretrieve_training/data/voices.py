"""English judgments with the rules' voices, and the model-labelled voices of some of their sentences."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices.features import VoiceFeatures, read_features
from legalretrieve_reranker.voices.network import LEARNED
from legalretrieve_reranker.voices.tagging import revisable
from legalretrieve_training.data import sources, written
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.labelled import UNLABELLED

Labels = NDArray[np.int64]  # positions in `LEARNED`, or `UNLABELLED`
Runs = list[tuple[int, int, str]]  # start, end, voice
MORE_JUDGMENTS = 1000  # beside those with labels
LONGEST = 150_000  # characters, of those


class Voiced(NamedTuple):
    features: VoiceFeatures
    ruled: Labels
    labelled: Labels  # in running stretches, most of them hard
    answers: Labels  # around the written examples' answers, most of them plain


def voiced_judgments(data: Path, random: np.random.Generator) -> Iterator[Voiced]:
    """Yield the training judgments. Held-out ones are left for evaluation."""
    labelled, answers = _runs("voices-en.jsonl"), _runs("examples-en.jsonl")
    texts = {
        source.key: source.text
        for source in sources.judgments(data, "en")
        if source.key and not written.is_held_out(source.key[1])
    }
    keys = [key for key in texts if key in labelled or key in answers]
    others = [key for key in sorted(texts.keys() - keys) if len(texts[key]) <= LONGEST]
    for key in keys + [others[at] for at in random.permutation(len(others))[:MORE_JUDGMENTS]]:
        if analysis := analysed("en", texts[key]):
            spans = np.array(analysis.spans, np.int32)
            ruled = np.fromiter(map(VOICES.index, analysis.voices), np.uint8)
            own = [(*span, str(voice)) for span, voice in zip(analysis.spans, analysis.voices, strict=True)]
            yield Voiced(
                read_features(texts[key], spans, ruled),
                *(
                    np.where(revisable(ruled), _labels(spans, runs), UNLABELLED)
                    for runs in (own, labelled.get(key, []), answers.get(key, []))
                ),
            )


def _runs(name: str) -> dict[sources.Key, Runs]:
    """Return the labelled runs of each judgment in a file, leaving out those in headnotes."""
    runs = defaultdict[sources.Key, Runs](list)
    for row in sources.json_lines(written.FOLDER, name):
        if row["field"] == "text":
            runs[row["set"], row["case"]] += row["voices"]
    return runs


def _labels(spans: NDArray[np.int32], runs: Runs) -> Labels:
    """Give each sentence the voice at its middle, so that labels outlast a change to the splitter."""
    labels, middles = np.full(len(spans), UNLABELLED), spans.sum(1) // 2
    for start, end, voice in runs:
        if voice in LEARNED:
            labels[middles.searchsorted(start) : middles.searchsorted(end)] = LEARNED.index(voice)
    return labels
