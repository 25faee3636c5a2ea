"""Triplet files, IACN's lessons, and `train iacn` and `evaluate triplets` from end to end."""

import json
import math
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from legalretrieve import Error, Reranker
from legalretrieve.cli.evaluation.triplets import triplets as evaluate_command
from legalretrieve.cli.training.iacn import iacn as train_command
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.model import Model
from legalretrieve_training import loop
from legalretrieve_training.iacn import public_data as recipe
from legalretrieve_training.iacn.evaluation import credits
from legalretrieve_training.iacn.labelled import implied_triplets
from legalretrieve_training.iacn.loan_terms import ASPECTS, agreement, stated_terms
from legalretrieve_training.iacn.model_folder import METRICS, IacnSettings, train_iacn
from legalretrieve_training.iacn.objective import triplet_loss
from legalretrieve_training.pairs import read_pairs
from legalretrieve_training.triplets import anchor_folds, read_triplets

GOODS = ("wheat", "steel", "timber", "cotton", "sugar", "coal", "paper", "cement", "rice", "tea")
# The labels run against ordinary likeness, so only training can get them right.
CONTRARY = [
    {
        "a": f"The seller did not deliver the {goods} under the contract.",
        "b": f"The seller failed to deliver the {goods} under the contract of sale.",
        "c": f"The police arrested the accused for theft of {goods}.",
        "closer": "c",
    }
    for goods in GOODS
]


def write(path, rows):
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


def run(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_every_layout_gives_the_same_triplet(tmp_path):
    a, near, far = "The rent was unpaid.", "The tenant paid no rent.", "The ship sank."
    rows = [
        {"id": 1, "a": [a], "b": far, "c": near, "closer": "c"},
        {"A": a, "B": far, "C": near, "label": "C"},
        {"A": a, "B": near, "C": far},
    ]
    found = [[case.text for case in triplet] for triplet in read_triplets(write(tmp_path / "t.txt", rows))]
    assert found == [[a, near, far]] * 3


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("{", "not valid JSON"),
        (CONTRARY[0] | {"closer": None}, 'closer must be "b" or "c"'),
        ({"A": "x", "B": "y", "C": "z", "Label": "C"}, "unknown field 'Label'"),
        (CONTRARY[0] | {"b": 3}, "case B must be given"),
        (CONTRARY[0] | {"c": " "}, "case C: it is blank"),
        (CONTRARY[0] | {"c": "被告未支付租金。"}, "the three cases are not in one language"),
        (CONTRARY[0] | {"c": CONTRARY[0]["b"]}, "cases B and C are the same text"),
    ],
)
def test_a_bad_row_is_named_by_line(tmp_path, row, problem):
    path, problems = write(tmp_path / "t.jsonl", [CONTRARY[0], "", row, CONTRARY[1]]), []
    assert len(list(read_triplets(path, problems.append))) == 2
    assert [found.startswith(f"{path}, line 3: {problem}") for found in problems] == [True]
    with pytest.raises(Error, match="line 3"):
        list(read_triplets(path))


def test_an_anchor_stays_in_one_fold(tmp_path):
    triplets = list(read_triplets(write(tmp_path / "t.jsonl", CONTRARY * 2)))
    folds = anchor_folds(triplets, 5)
    assert folds[:10] == folds[10:]
    assert np.bincount(folds).tolist() == [4] * 5
    with pytest.raises(Error, match="10 different anchor"):
        anchor_folds(triplets, 11)


def test_a_tie_counts_half(tmp_path):
    triplets = list(read_triplets(write(tmp_path / "t.jsonl", CONTRARY[:1])))
    for weight, credit in ((1, 1), (0, 0.5), (-1, 0)):

        def score(anchor, cases, weight=weight):
            return [weight * ("police" in case.text) for case in cases]

        assert credits(score, triplets).tolist() == [credit]


def test_pairs_of_different_grade_imply_a_triplet(tmp_path):
    a, b, c = (CONTRARY[0][side] for side in "abc")
    rows = [{"a": a, "b": c, "label": "partial"}, {"a": b, "b": a, "label": "match"}]
    [triplet] = implied_triplets(read_pairs(write(tmp_path / "p.jsonl", rows)))
    assert [case.text for case in triplet] == [a, b, c]


def test_the_loss_is_the_weighted_cross_entropy_of_every_triplet():
    logits, likeness = np.random.default_rng(0).random((2, 3, 4))
    terms = [
        (likeness[a, b] - likeness[a, c], -math.log(math.exp(logits[a, b]) / np.exp(logits[a, [b, c]]).sum()))
        for a, b, c in product(range(3), range(4), range(4))
        if likeness[a, b] > likeness[a, c]
    ]
    weights, losses = zip(*terms, strict=True)
    found = triplet_loss(torch.tensor(logits)[None], torch.tensor(likeness)[None])
    assert found.item() == pytest.approx(np.average(losses, weights=weights))


def test_loans_agree_aspect_by_aspect():
    texts = ["出具借条,现金交付", "写下欠条,交付现金", "出具借条,银行转账", "出具借条,现金交付,未约定利息"]
    terms = np.array([stated_terms(text) for text in texts])
    assert agreement(terms[:1], terms)[0] == pytest.approx([1, 1, 1 - 1 / len(ASPECTS), 1])


def test_tuning_writes_a_model_that_has_learnt_the_labels(tmp_path):
    # Four anchors are too few to hold any out, so training runs to the end.
    path, out = write(tmp_path / "t.jsonl", [*CONTRARY[:4] * 12, "[]"]), tmp_path / "model"
    result = run(train_command, "--triplets", path, "--out", out, "--epochs", 12, "--device", "cpu")
    assert "line 49: expected a JSON object" in result.stderr
    assert "Read 48 triplets; skipped 1 bad row." in result.stderr
    assert "Nothing is held out" in result.stderr
    unseen = [CONTRARY[-1][side] for side in "abc"]
    assert (Reranker().triplet(*unseen).closer, Reranker(out).triplet(*unseen).closer) == ("b", "c")
    for file in Bundle().files[1:]:
        assert ((out / file.name).read_bytes() == file.read_bytes()) == (file.name != "iacn-en.safetensors")


def test_pairs_train_an_ablated_network_with_early_stopping(tmp_path):
    rows = [
        {"a": row["a"], "b": row[side], "label": label}
        for row in CONTRARY
        for side, label in (("b", 2), ("c", 0))
    ]
    path, out = (
        write(tmp_path / "p.jsonl", [*rows, {"a": rows[0]["a"], "b": rows[0]["b"]}]),
        tmp_path / "model",
    )
    result = run(
        train_command, "--pairs", path, "--out", out, "--without", "element-interaction", "--epochs", 2
    )
    assert "Skipped 1 pair without a label." in result.stderr
    assert "validation" in result.stderr
    found = json.loads((out / METRICS).read_bytes())["languages"]["en"]["pairs"]
    assert (found["fitted"], found["held_out"], found["trivial"]) == (16, 4, 0.5)
    assert len(Reranker(out).triplet(*(CONTRARY[0][side] for side in "abc")).b.elements) == 10


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    data = tmp_path / "data"
    (data / "spc" / "cases").mkdir(parents=True)
    (data / "elements" / "loan").mkdir(parents=True)
    for number, line in enumerate(
        (files("legalretrieve") / "samples/chinese.jsonl").read_bytes().splitlines()
    ):
        (data / "spc" / "cases" / f"{number}.md").write_text(json.loads(line)["text"], "utf-8")
    loan = [
        {"sentence": "被告借款后出具借条。", "labels": ["LN3"]},
        {"sentence": "被告未到庭。", "labels": []},
    ]
    write(data / "elements" / "loan" / "data_small_selected.json", [loan])
    for task in ("STATED", "LOANS", "TAGS"):
        monkeypatch.setattr(recipe, task, 1)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    base, settings, lines = Model(device="cpu"), IacnSettings(epochs=2), []

    def train(name, report):
        with loop.resumable(tmp_path / name, [data], settings, 0, report) as started:
            assert train_iacn(started, base, tmp_path / name, settings, data) == {"zh": {"judgments": 21}}
        return Bundle(tmp_path / name).digest

    def kill(line):
        if "epoch 2" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("killed", kill)
    assert train("killed", lines.append) == train("whole", lines.append) != base.bundle.digest
    assert "resuming after epoch 1" in lines[0]


def test_nothing_to_train_on_is_an_error(tmp_path):
    with pytest.raises(Error, match="found no judgment, triplet or labelled pair"):
        run(train_command, "--data", tmp_path, "--out", tmp_path / "model")


def test_evaluation_sets_iacn_beside_baselines(tmp_path):
    path = write(tmp_path / "t.jsonl", [row | {"closer": "b"} for row in CONTRARY[:3]] + CONTRARY[3:4])
    report = json.loads(run(evaluate_command, path, "--folds", 2, "--json").stdout)
    means = {name: found["mean"] for name, found in report["accuracy"].items()}
    assert (report["triplets"], report["anchors"]) == (4, 4)
    assert (means["IACN"], means["TF-IDF"], means["ignoring A, out of fold"]) == (0.75, 0.75, 0.5)
    assert all(found["low"] <= found["mean"] <= found["high"] for found in report["accuracy"].values())
    assert "75.0%" in run(evaluate_command, path).stdout


def test_the_shipped_weights_reach_70_percent_on_scm(public_data):
    reranker, random = Reranker(), np.random.default_rng(0)
    right = []
    for anchor, closer, farther in read_triplets(public_data / "scm" / "input.txt"):
        swapped = random.random() < 0.5
        b, c = (farther, closer) if swapped else (closer, farther)
        right.append(reranker.triplet(anchor.text, b.text, c.text).closer == ("c" if swapped else "b"))
    assert len(right) == 500
    assert np.mean(right) >= 0.7
