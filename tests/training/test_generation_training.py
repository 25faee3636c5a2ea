"""Training the chain on fictional pairs."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from legalretrieve import Error, Statement
from legalretrieve.cli import main
from legalretrieve_reranker.features.linear import BIAS, joined, named
from legalretrieve_reranker.generation import Generator
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.generation import scoring, stages, written
from legalretrieve_training.generation.stages import Trainer
from legalretrieve_training.linear import fit
from legalretrieve_training.pairs import GRADES, read_pairs

DEEDS = {"theft": "took a bicycle from a shed", "fraud": "lied to obtain a loan"}


def case(number, deed, armed):
    weapon = f"We find that he {'' if armed else 'never '}carried a knife on day {number}."
    sentences = [f"On day {number} the accused {DEEDS[deed]}.", "It was raining.", weapon]
    return sentences, [[0, deed, "found"], [2, "a weapon", "found" if armed else "denied"]]


def row(number):
    grade, (deed, other) = number % 3, list(DEEDS)[:: 1 if number % 2 else -1]
    a, a_points = case(2 * number, deed, True)
    b, b_points = case(2 * number + 1, deed if grade else other, grade == 2)
    return {
        **{"a": a, "b": b, "a_points": a_points, "b_points": b_points, "label": grade},
        **{"a_rationales": [0, 2], "b_rationales": [0, 2], "alignments": [[0, 0], [2, 2]][:grade]},
        "explanation": [[deed, other], [deed], ["a weapon"]][grade],
    }


def write(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "pairs.jsonl", map(row, range(30)))


def run(*arguments, status=0):
    result = CliRunner().invoke(main, ["train", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_each_generator_learns_what_its_own_label_states(path, tmp_path):
    run("generators", path, "--out", tmp_path / "model")
    generator = Generator.of(Bundle(tmp_path / "model"))
    expected = [
        [Statement("theft", [0], []), Statement("fraud", [], [0])],
        [Statement("theft", [0], [0])],
        [Statement("a weapon", [2], [2])],
    ]
    for grade, number in enumerate((105, 103, 101)):
        reason = generator.write(*(analyse(row(number)[side]) for side in "ab"), GRADES[grade])
        assert reason.statements == expected[grade]
        assert max(reason.probabilities, key=reason.probabilities.get) == GRADES[grade]
    assert reason.text == "Found in both: a weapon."


def test_the_matcher_is_scored_out_of_fold(path, tmp_path, monkeypatch):
    monkeypatch.setattr("legalretrieve.cli.training.generation.TEST_FOLDS", 2)
    run("generators", path, "--out", tmp_path / "model")
    lines = run("matcher", path, "--model", tmp_path / "model", "--ablation").stdout.splitlines()
    assert len(lines) == 2 + len(scoring.ABLATIONS)
    accuracy, _, rationales, alignments = (float(part.split()[-1]) for part in lines[1].split(", "))
    assert accuracy > 0.6
    assert rationales == alignments == 1


def test_no_stage_serves_a_case_that_it_learnt_from(path, monkeypatch):
    learnt, served, readers = {}, [], Trainer._readers

    def spy(trainer, blank, pairs, rows):
        chain = readers(trainer, blank, pairs, rows)
        learnt[id(chain.extractor)] = (
            chain,
            {case.analysis.folded for own in pairs for case in (own.a, own.b)},
        )
        return chain

    def extract(chain, case, original=stages.Chain.extract):
        served.append(case.analysis.folded in learnt[id(chain.extractor)][1])
        return original(chain, case)

    monkeypatch.setattr(Trainer, "_readers", spy)
    monkeypatch.setattr(stages.Chain, "extract", extract)
    scoring.out_of_fold(Trainer(), list(read_pairs(path)), 2, False, lambda line: None)
    assert served == [False] * 120


def test_an_explanation_in_prose_teaches_the_choice_among_known_points(path):
    pairs = list(read_pairs(path))
    prose = "Of each accused, we find that he carried a knife on day 1."
    chain = Trainer(start=Trainer().train(pairs)).train(
        [replace(pair, points=None, explanation=prose) for pair in pairs]
    )
    texts = [analyse(row(101)[side]) for side in "ab"]
    assert Generator(chain).write(*texts, "match").text == "Found in both: a weapon."
    assert Generator(chain).write(*texts, "partial") is None


@pytest.mark.parametrize(
    ("change", "message"),
    [({"explanation": None}, "both a label and an explanation"), ({"label": 2}, "all three labels")],
)
def test_pairs_that_cannot_teach_are_refused(tmp_path, change, message):
    path = write(tmp_path / "pairs.jsonl", (row(number) | change for number in range(6)))
    assert message in run("generators", path, "--out", tmp_path / "model", status=1).stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"a_points": [[9, "theft", "found"]]},
        {"a_points": [[0, "theft", "yes"]]},
        {"b_points": None},
        {"explanation": [1]},
    ],
)
def test_bad_points_make_a_bad_row(tmp_path, change):
    with pytest.raises(Error, match=r"line 1: .*point"):
        list(read_pairs(write(tmp_path / "pairs.jsonl", [row(0) | change])))


def test_the_fit_reaches_the_optimum_and_ignores_unknown_answers():
    random = np.random.default_rng(0)
    values = random.normal(size=(400, 2))
    answers = (values @ [2, -1] + random.logistic(size=400) > 1).astype(float)
    answers[::4] = np.nan
    rows = [joined([BIAS, named({"x": x, "y": y})]) for x, y in values]
    model = fit(rows, answers[:, None], penalty=2)
    errors = np.nan_to_num(model.probabilities(rows)[:, 0] - answers)
    gradient = errors @ [row.weights for row in rows] + 2 * model.weights_of(rows[0].terms)[:, 0]
    assert gradient == pytest.approx([0, 0, 0], abs=0.2)


def test_the_written_explanations_state_only_what_they_point_to():
    for line in (written.FOLDER / "explanations.jsonl").read_bytes().splitlines():
        own = json.loads(line)
        found = {point for _, point, stance in own["a_points"] + own["b_points"] if stance == "found"}
        assert set(own["explanation"]) <= found
