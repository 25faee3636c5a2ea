import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner

import legalretrieve
from legalretrieve import Reranker
from legalretrieve.cli import main
from legalretrieve_reranker.features.terms import hash_words, idf
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_training.data.corpus import read_corpus
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.stages import extraction, predictor, statistics
from legalretrieve_training.stages.fitting import Graded, ordinal_fit, rank_fit

SAMPLES = Path(legalretrieve.__file__).parent / "samples"
DEEDS = ["入户盗窃现金", "醉酒驾驶轿车", "持刀刺伤邻居", "贩卖毒品海洛因"]


def pair(number):
    """Fictional: the deeds differ in a mismatch, and only a match shares the surrender too."""
    label, deed = number % 3, DEEDS[number % 4]
    other = deed if label else DEEDS[(number + 1) % 4]
    return {
        "a": [f"本案编号为{number}。", f"被告人{deed}。", "案发后被告人主动投案自首。"],
        "b": [
            f"被告人{other}。",
            "被告人主动投案自首。" if label == 2 else "赃款用于赌博。",
            f"卷宗{number}页。",
        ],
        "a_rationales": [1, 2],
        "b_rationales": [0, 1],
        "alignments": [[1, 0], [2, 1]][:label],
        "label": label,
    }


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(extraction, "STEPS_AN_EPOCH", 3)
    monkeypatch.setattr(predictor, "FEWEST_STEPS", 16)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data" / "pairs").mkdir(parents=True)
    (tmp_path / "data" / "judgments").mkdir()
    shutil.copy(SAMPLES / "chinese.jsonl", tmp_path / "data" / "judgments")
    lines = [json.dumps(pair(number)) for number in range(24)]
    lines.insert(2, '{"a": "缺少另一案"}')
    (tmp_path / "data" / "pairs" / "own.jsonl").write_text("\n".join(lines))
    return tmp_path / "data"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_recipe_trains_a_working_model_from_own_files_and_repeats_itself(data, tmp_path):
    result = run("train", "default", data, "--out", tmp_path / "one")
    assert "own.jsonl, line 3" in result.stderr
    assert "Read 24 pairs; skipped 1 bad row." in result.stderr
    assert "en: not trained" in result.stderr
    assert Bundle(tmp_path / "one").languages == ["zh"]
    ranking = Reranker(tmp_path / "one").rerank("被告人醉酒驾驶。", [f"被告人{deed}。" for deed in DEEDS])
    assert ranking[0].index == 1
    deeds = [f"被告人{deed}。" for deed in DEEDS[:2]]
    assert Reranker(tmp_path / "one").triplet(deeds[1], *deeds).closer == "c"
    run("train", "default", data, "--out", tmp_path / "two")
    assert Bundle(tmp_path / "two").digest == Bundle(tmp_path / "one").digest


def test_an_empty_data_folder_is_refused(tmp_path):
    assert (
        "too few judgments" in run("train", "default", tmp_path, "--out", tmp_path / "out", status=1).stderr
    )


def test_tuning_on_pairs_learns_their_verdicts(data, tmp_path):
    run("train", "pairs", data / "pairs", "--out", tmp_path / "tuned")
    report = json.loads(
        run("evaluate", "pairs", data / "pairs", "--model", tmp_path / "tuned", "--json").stdout
    )
    for name in ("match accuracy", "match macro-F1", "alignment F1"):
        assert report["scores"][name]["value"] > 0.9
    assert report["scores"]["match accuracy"]["baseline"] == pytest.approx(1 / 3)
    assert Reranker(tmp_path / "tuned").compare("The rent was paid.", "The rent was paid.").alignments


def test_pairs_are_scored_out_of_fold(data):
    lines = run(
        "evaluate", "pairs", data / "pairs", "--folds", 2, "--alignment-share", 0.5
    ).stdout.splitlines()
    assert lines[0].startswith("Out of fold, 2 folds")
    assert [line.split()[0] for line in lines[1:]] == ["match", "match", "rationale", "alignment"]


def test_the_ordinal_fit_recovers_the_model_that_drew_its_data():
    random = np.random.default_rng(0)
    signals = random.random((6000, 3))
    grades = np.searchsorted([2.0, 4.0], signals @ [4, 2, 0] + random.logistic(size=6000))
    weights, cuts = ordinal_fit(signals, grades)
    assert weights == pytest.approx([4, 2, 0], abs=0.25)
    assert cuts == pytest.approx([2, 4], abs=0.25)


def test_alignments_pull_their_cells_down_and_unlabelled_pairs_add_no_divergence():
    cost, masses = torch.ones(2, 2, 2, requires_grad=True), torch.full((2, 2), 0.5)
    extraction.alignment_loss(cost, torch.zeros(2, 2, 2), (masses, masses), [[(0, 1)], None]).backward()
    assert cost.grad[0, 0, 1] > 0 > cost.grad[0, 0, 0]
    assert not cost.grad[1].any()


def test_the_ranking_fit_recovers_the_softmax_that_chose_each_answer():
    random, wanted = np.random.default_rng(0), {"ask": [6, 0, 2, 0], "facts": [1, 5, 2, 0]}

    def drawn(weights):
        # The last signal never varies, so nothing can be said for it.
        signals = np.pad(random.random((random.integers(3, 9), 3)), ((0, 0), (0, 1)), constant_values=1)
        best = (signals @ weights + random.gumbel(size=len(signals))).argmax()
        return Graded(signals, (np.arange(len(signals)) == best).astype(np.int64))

    lists = {way: [drawn(weights) for _ in range(3000)] for way, weights in wanted.items()}
    for way, weights in wanted.items():
        assert rank_fit([(lists[way], 1)]) == pytest.approx(weights, abs=0.35)
    together = rank_fit([(lists["ask"], 1), (lists["facts"], 1)])
    assert 1 < together[0] < 6 and 0.5 < together[1] < 5
    assert rank_fit([([Graded(np.ones((2, 4)), np.zeros(2, np.int64))], 1)]) is None


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("legalretrieve_training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)

    def train(run):
        torch.manual_seed(0)
        module = torch.nn.Linear(3, 1)

        def losses(random):
            return (module(torch.randn(4, 3)).sub(random.random()).square().mean() for _ in range(3))

        fit(run, "toy", module, torch.optim.Adam(module.parameters(), 0.1), losses, 6)
        return module.weight

    def kill(line):
        if "epoch 4" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Run(0, tmp_path, kill))
    lines = []
    assert torch.equal(train(Run(0, tmp_path, lines.append)), train(Run(0)))
    assert lines[0] == "toy: resuming after epoch 3"


def test_training_stops_early_and_keeps_the_best_weights():
    module, scores, seen = torch.nn.Linear(1, 1), iter([0.1, 0.9, 0.2, 0.3, 1.0]), []

    def validate():
        seen.append(module.bias.item())
        return next(scores)

    optimiser = torch.optim.SGD(module.parameters(), 0.1)
    best = fit(
        Run(), "toy", module, optimiser, lambda _: [module.bias.sum()], 9, validate=validate, patience=2
    )
    assert (best, len(seen), module.bias.item()) == (0.9, 4, seen[1])


def test_chinese_words_have_their_own_idf_though_the_terms_are_bigrams():
    corpus = read_corpus("zh", [f"被告人{DEEDS[at % 4]}，卷宗{at}页。" for at in range(40)])
    found = idf(statistics.idf_table(corpus), hash_words(["被告人", "海洛因", "彗星"]))
    assert found == pytest.approx(np.log(41 / np.array([39.5, 9.5, 0.5])), abs=0.04)
