"""The judgments here are fictional."""

import json
from itertools import count, islice

import numpy as np
import pytest

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.voices.network import VoiceTagger
from legalretrieve_reranker.voices.tagging import tag
from legalretrieve_training.data import written
from legalretrieve_training.loop import Run
from legalretrieve_training.stages import voices

LETTER = "Please send the oven back to our works."
TEXT = f"""Supreme Court of Nowhere
Roe v. Acme, No. 12
[Opinion: majority]
Roe bought an oven that caught fire twice.
{LETTER}
Roe argues that no warning was given.
We hold that a label must be legible.
The judgment is reversed."""


def test_labels_overrule_the_rules_and_held_out_judgments_are_not_read(tmp_path, monkeypatch):
    ids = [next(filter(written.is_held_out, map(str, count())))]
    ids += islice((id for id in map(str, count()) if not written.is_held_out(id)), 2)
    start, end = TEXT.index(LETTER), TEXT.index(LETTER) + len(LETTER)
    runs = [[0, start, "court"], [start, end, "evidence"]]
    (tmp_path / "us-cases").mkdir()
    for name, row in {
        "us-cases/cases.jsonl": lambda id: {"original_id": id, "text": TEXT},
        "voices-en.jsonl": lambda id: {"set": "us-cases", "case": id, "field": "text", "voices": runs},
    }.items():
        (tmp_path / name).write_text("\n".join(json.dumps(row(id)) for id in ids))
    monkeypatch.setattr(written, "FOLDER", tmp_path)
    monkeypatch.setattr(voices, "CONTEXT_WORDS", 20)
    monkeypatch.setattr(voices, "LABELLED_EPOCHS", 40)

    assert voices.train_voices(tmp_path, tmp_path / "out", Run())["judgments"] == 2

    analysis = analyse(TEXT)
    ruled = np.array([VOICES.index(voice) for voice in analysis.voices], np.uint8)
    found = tag(VoiceTagger.load(tmp_path / "out"), TEXT, np.array(analysis.spans, np.int32), ruled)
    at = analysis.spans.index((start, end))
    assert analysis.voices[at] == "court"
    assert [VOICES[code] for code in found[at - 1 : at + 1]] == ["court", "evidence"]


def test_data_without_a_labelled_judgment_is_refused(tmp_path):
    with pytest.raises(Error, match="no judgment with labelled voices"):
        voices.train_voices(tmp_path, tmp_path / "out", Run())
