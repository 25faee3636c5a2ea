import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import product

import ir_measures
import numpy as np
import pytest
import torch
from click.testing import CliRunner

from legalretrieve import Case, CaseIndex
from legalretrieve.cli import main
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_reranker.features.extract import extract_features
from legalretrieve_reranker.features.terms import idf, term_sequence, word_hashes
from legalretrieve_reranker.model.bundle import SHIPPED, Bundle, register
from legalretrieve_reranker.model.parameters import LanguageParameters, Settings, Widths
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.scoring.scorer import Match
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.adaptation import adapting, growth, sample, trial
from legalretrieve_training.adaptation.calibration import recalibrate
from legalretrieve_training.adaptation.decision import YOUR_LABELS, Drift, NdcgChange, objection
from legalretrieve_training.adaptation.original import original_of, put_language
from legalretrieve_training.data.corpus import read_corpus
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.stages import predictor

# An invented field of law: each section of its Act has many words, of which a judgment uses a few.
WORDS = ["".join(parts) for parts in product("bdfgkmpz", "aou", "bdgkmpvz", "aou", "kpt")]
TOPICS, TOPIC_WORDS, CASES = 6, 24, 210
NOISE = WORDS[TOPICS * TOPIC_WORDS :][:400]
PARTY = "Quillfeather"


def facts(topic, random):
    own = random.choice(WORDS[topic * TOPIC_WORDS :][:TOPIC_WORDS], 3, replace=False)
    noise = random.choice(NOISE, (3, 3))
    return " ".join(
        f"The plaintiff {PARTY} had a {word} with the {a} and the {b} of a {c}."
        for word, (a, b, c) in zip(own, noise, strict=True)
    )


def judgment(number):
    random, topic = np.random.default_rng(number), number % TOPICS
    ruling = f"We hold that section {topic + 1} of the Imaginary Harbours Act, 1999 applies to this claim."
    return Case(
        f"c{number}", f"{facts(topic, random)} {facts(topic, random)}\n{ruling} The appeal is dismissed."
    )


def run(*arguments, status=0):
    result = CliRunner().invoke(main, ["adapt", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def model_of(where):
    with CaseIndex.open(where) as index:
        return index.info().model


def files_of(where):
    with CaseIndex.open(where) as index:
        return {path.name: path.read_bytes() for path in index.model.bundle.files}


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(predictor, "FEWEST_STEPS", 64)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """A small model that knows none of the field's words."""
    folder = tmp_path_factory.mktemp("start")
    for language, words in {"en": ["plaintiff", "claim", "hold", "rent"], "zh": ["借款", "被告"]}.items():
        torch.manual_seed(0)
        parameters = LanguageParameters(
            words,
            [Basis("statute", "Rent Act")],
            np.full(1 << 16, 96, np.uint8),
            Widths(16, 16, 16),
            Settings(TRAINING[language].terms),
        )
        for table in (parameters.encoder.case_embeddings, parameters.encoder.sentence_embeddings):
            table.data[1:].normal_(std=0.1)
        parameters.save(folder, language)
    for name in ("iacn-en.json", "iacn-en.safetensors"):
        shutil.copy(SHIPPED / name, folder)
    register(folder, [path.name for path in folder.iterdir()], languages=["zh", "en"], dimensions=16)
    return folder


def fill(where, model, size=CASES):
    with CaseIndex.open(where, create=True, model=model) as index:
        index.add([*map(judgment, range(size)), Case("loan", "被告向原告借款五万元，到期未归还。")])
    return where


@pytest.fixture(scope="module")
def filled(start, tmp_path_factory):
    return fill(tmp_path_factory.mktemp("filled") / "cases.idx", start)


@pytest.fixture
def folder(filled, tmp_path):
    return shutil.copytree(filled, tmp_path / "cases.idx")


@pytest.fixture
def cluster(start):
    url = os.environ.get("LEGALRETRIEVE_TEST_CLUSTER", "").rstrip("/")
    if not url:
        pytest.skip("LEGALRETRIEVE_TEST_CLUSTER does not name a cluster; `.ci/opensearch start` runs one")
    name = f"legalretrieve-test-{secrets.token_hex(4)}"
    try:
        yield fill(f"{url}/{name}", start)
    finally:
        with closing(Connection(url, with_index=False)) as admin:
            for made in admin.request("GET", f"{name}*", "_alias"):
                admin.request("DELETE", made)


def precision(where):
    """Of the first ten hits for new facts, the share under the right section."""
    random = np.random.default_rng(10_000)
    with CaseIndex.open(where) as index:
        hits = [(at, index.search(facts(at, random), explain=False).hits) for at in [*range(TOPICS)] * 2]
    return np.mean([int(hit.id[1:]) % TOPICS == topic for topic, own in hits for hit in own])


@pytest.mark.parametrize("place", ["folder", "cluster"])
def test_adapting_ranks_better_touches_one_language_and_is_undone_exactly(place, request, start):
    where = request.getfixturevalue(place)
    before, files = precision(where), files_of(where)
    result = run("--index", where)
    assert "English: adapted." in result.stdout
    assert "Chinese: not adapted: it takes 200 distinct judgments, not 1." in result.stdout
    assert 1 - precision(where) < (1 - before) / 2

    adapted = files_of(where)
    changed = {name for name in files if files[name] != adapted[name]}
    assert changed == {"manifest.json", "en.json", "en.safetensors"}
    assert len({*WORDS[:TOPIC_WORDS]} & {*json.loads(adapted["en.json"])["vocabulary"]}) > TOPIC_WORDS / 2
    written = b"".join([*adapted.values(), result.output.encode()]).lower()
    assert PARTY[:8].lower().encode() not in written
    assert b"with the" not in written

    run("--index", where, "--undo")
    assert model_of(where) == Bundle(start).digest
    assert "nothing to undo" in run("--index", where, "--undo", status=1).stderr


def test_a_kill_changes_nothing_the_next_run_adapts_and_a_repeat_finds_no_gain(folder, start, tmp_path):
    script = f"""
import os, signal
from legalretrieve import CaseIndex
from legalretrieve_training.adaptation.adapting import adapt
from legalretrieve_training.loop import Run
adapt(CaseIndex.open({str(folder)!r}), [], Run(), lambda done: os.kill(os.getpid(), signal.SIGKILL))
"""
    killed = subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert killed.returncode == -signal.SIGKILL
    assert model_of(folder) == Bundle(start).digest
    first, second = (json.loads(run("--index", folder, "--json").stdout) for _ in range(2))
    assert (first["changed"], second["changed"], second["model"]) == (True, False, first["model"])
    assert second["languages"][1]["objection"] == "the adapted model is not clearly better"


def test_labels_teach_weigh_and_judge_on_separate_queries(folder, tmp_path):
    random, asked = np.random.default_rng(20_000), range(40)
    queries, qrels = tmp_path / "queries.jsonl", tmp_path / "qrels.txt"
    queries.write_text(
        "\n".join(json.dumps({"id": f"q{at}", "text": facts(at % TOPICS, random)}) for at in asked)
    )
    qrels.write_text(
        "".join(f"q{at} 0 c{id} 1\n" for at in asked[1:] for id in range(at % TOPICS, CASES, TOPICS))
    )
    result = run("--index", folder, "--queries", queries, "--qrels", qrels, "--json")
    assert "without a relevant case in the index: 1." in result.stderr
    english = json.loads(result.stdout)["languages"][1]
    [own] = [measure for measure in english["measures"] if measure["name"] == YOUR_LABELS]
    assert own["better"]
    assert english["counts"]["labelled pairs taught"] > 0
    assert 0 < english["counts"]["queries that weighed the score's parts"] <= (39 - own["queries"]) // 2

    qrels.write_text("q1 0 absent 1\n")
    assert "gives no query" in run("--index", folder, "--queries", queries, "--qrels", qrels, status=1).stderr
    assert "both" in run("--index", folder, "--queries", queries, status=2).stderr


def test_a_model_that_is_no_better_is_not_taken(folder, start, monkeypatch):
    def only_grown(parameters, corpus, answers, run):
        adapted = growth.grown(parameters, corpus)
        adapted.idfs = parameters.idfs
        return adapted

    monkeypatch.setattr(adapting, "train_from", only_grown)
    assert "The index is unchanged." in run("--index", folder).stdout
    assert model_of(folder) == Bundle(start).digest


def test_a_small_collection_is_refused(start, tmp_path):
    stderr = run("--index", fill(tmp_path / "small.idx", start, 20), status=1).stderr
    assert "too small to adapt to" in stderr
    assert "English: it takes 200 distinct judgments, not 20" in stderr


def test_the_original_survives_adapting_twice_and_both_languages(start, tmp_path):
    Bundle(start).copy_to(folder := tmp_path / "model")
    for language in ("en", "zh", "en"):
        parameters = LanguageParameters.load(folder, language)
        parameters.heads["facts"] = replace(parameters.heads["facts"], aligned_below=0.71)
        put_language(folder, language, parameters)
    assert original_of(Bundle(folder), tmp_path / "original").digest == Bundle(start).digest


def test_copies_and_series_count_once_and_held_out_texts_stay_so(monkeypatch):
    texts = [" ".join(judgment(at).text for at in range(4 * number, 4 * number + 4)) for number in range(60)]
    few = sample.split("en", texts[:30])
    twins = [text.replace("dismissed", "allowed", 1) for text in texts]
    many = sample.split("en", texts + twins)
    trained = {own.text for own in many.training.judgments}
    assert sorted([*trained, *many.held_out]) == sorted(texts)
    assert few.held_out
    assert set(few.held_out) <= set(many.held_out)
    monkeypatch.setattr(sample, "MAX_BYTES", 10 * len(texts[0]) - 100)
    capped = sample.split("en", texts)
    assert len(capped.training.judgments) + len(capped.held_out) == 10


def test_a_large_collection_is_sampled_with_the_labelled_cases_first(filled, monkeypatch):
    monkeypatch.setattr(sample, "MAX_JUDGMENTS", 20)
    with CaseIndex.open(filled) as index:
        by_lot, preferring = sample.draw_ids(index, ()), sample.draw_ids(index, {"c7"})
    assert (len(by_lot["en"]), by_lot["zh"]) == (20, ["loan"])
    assert preferring["en"] == ["c7", *(id for id in by_lot["en"] if id != "c7")][:20]


def test_growing_adds_words_but_no_judge_and_changes_no_vector(start):
    texts = [f"被告借款{at}元用于购买饲料，经催讨未还。\n审判长张伟\n书记员李静" for at in range(200)]
    parameters = LanguageParameters.load(start, "zh")
    grown = growth.grown(parameters, read_corpus("zh", texts))
    assert "饲料" in grown.encoder.vocabulary
    assert not {"张伟", "李静", "张", "李"} & set(grown.encoder.vocabulary)
    was, now = (extract_features(own, [analyse(texts[0])])[0] for own in (parameters, grown))
    assert np.array_equal(was.vector, now.vector)
    assert np.array_equal(was.rationale_vectors, now.rationale_vectors)
    analysis = analyse("饲料，彗星")
    bigrams = term_sequence("bigrams", analysis, *word_hashes(analysis)).terms
    # 199 further holders, and the old share e^-6 for the prior's judgments.
    share = (199 + growth.PRIOR_JUDGMENTS * np.exp(-6)) / (200 + growth.PRIOR_JUDGMENTS)
    assert idf(grown.idfs, bigrams) == pytest.approx([-np.log(share), 6], abs=0.04)


def test_recalibration_restores_the_scores_of_hits_and_outsiders(start):
    random = np.random.default_rng(0)
    signals = [random.uniform(low, low + 0.2, (20, 4)) for low in (0.5, 0.6, 0.1)]
    old, new = LanguageParameters.load(start, "en"), LanguageParameters.load(start, "en")
    shrunk = [0.8 * own + 0.1 for own in signals]

    def scores(head, rows):
        return head.scores(dict(zip(head.weights, rows.T, strict=True)))

    def outcome(best):
        hits = (
            [Match(None, None, score, "partial", {}) for score in scores(old.heads["facts"], own)]
            for own in best
        )
        return trial.TrialResult({}, *hits)

    recalibrate(new, outcome(signals), outcome(shrunk))
    for way, (was, now) in product(("facts", "judgment"), zip(signals, shrunk, strict=True)):
        assert scores(new.heads[way], now) == pytest.approx(scores(old.heads[way], was))


def test_ndcg_agrees_with_trec_eval():
    random = np.random.default_rng(0)
    grades, order = random.integers(4, size=30), random.permutation(30)[:15]
    qrels = {"q": {str(at): int(grade) for at, grade in enumerate(grades)}}
    ranking = {"q": {str(at): -float(place) for place, at in enumerate(order)}}
    [expected] = ir_measures.calc_aggregate([ir_measures.nDCG @ 10], qrels, ranking).values()
    assert trial.ndcg(grades[order], grades) == pytest.approx(expected)


def test_noise_is_seldom_taken_for_a_gain():
    random = np.random.default_rng(0)
    assert sum(NdcgChange.of("noise", *random.random((2, 40))).better for _ in range(200)) <= 5
    before = random.random(40)
    assert NdcgChange.of("gain", before, before + random.normal(0.1, 0.1, 40)).better
    assert not NdcgChange.of("trifle", before, before + 0.001).better


GAIN, STEADY = NdcgChange("gain", 40, 0.5, 0.6, True, False), Drift(0.5, 0.5)


@pytest.mark.parametrize(
    ("other", "inside", "outside", "reason"),
    [
        (NdcgChange("loss", 40, 0.6, 0.5, False, True), STEADY, STEADY, 'worse by "loss"'),
        (NdcgChange(YOUR_LABELS, 9, 0.6, 0.59, False, False), STEADY, STEADY, 'worse by "your labels"'),
        (GAIN, Drift(0, 0.1), STEADY, "nothing similar too often"),
        (GAIN, STEADY, Drift(0.9, 0.7), "unrelated texts similar"),
    ],
)
def test_a_gain_does_not_excuse_a_loss_or_a_drift(other, inside, outside, reason):
    assert objection([GAIN], STEADY, STEADY) is None
    assert reason in objection([GAIN, other], inside, outside)
