"""Transformer encoders, with a tiny BERT that is built here."""

import gc
import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file, save_file
from torch.nn import functional

import legalretrieve
from legalretrieve import CaseIndex, Error, Reranker, read_cases
from legalretrieve.cli import main
from legalretrieve_reranker import errors
from legalretrieve_reranker.encoders.transformer.passages import split_passages
from legalretrieve_reranker.encoders.transformer.pin import TUNED_FILES, Pin
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources, written
from legalretrieve_training.stages import extraction
from legalretrieve_training.stages.statistics import boost_table
from legalretrieve_training.transformer import fusion, trainer

transformers = pytest.importorskip("transformers")
loading = pytest.importorskip("legalretrieve_reranker.encoders.transformer.loading")

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAMPLES = Path(legalretrieve.__file__).parent / "samples"
CHINESE, ENGLISH = (list(read_cases(SAMPLES / f"{name}.jsonl")) for name in ("chinese", "english"))
SENTENCES = list(dict.fromkeys(part[:size] for size in (3, 9, 30) for part in CHINESE[0].text.split("。")))
CPU, WINDOW = torch.device("cpu"), 32
STORY = "被告人趁店员不备，拿走柜台上的手机和现金。"
FORMAT_1_MODEL = Path(__file__).parents[1] / "indexer" / "format-1" / "generation-1" / "model"
PROMPTS = ("--query-prompt", "问：", "--passage-prompt", "文：")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def change(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | settings))


def load(folder, device=CPU):
    return loading.load_encoder(Pin.of(folder), device)


def batches_of(encoder):
    seen = []
    encoder.model.register_forward_pre_hook(
        lambda model, args, given: seen.append(given["input_ids"]), with_kwargs=True
    )
    return seen


@pytest.fixture(scope="module", autouse=True)
def brief():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extraction, "STEPS_AN_EPOCH", 1)
        patch.setattr(fusion, "MIN_SEARCHES", 4)
        yield


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = special + sorted({character for case in CHINESE for character in case.text.lower()})
    vocabulary = {piece: at for at, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocabulary, model_max_length=WINDOW).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(vocab_size=len(pieces), initializer_range=0.1, **shape)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "copy")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The samples as a public set, with an example for each. Those of the first six are held out."""
    folder, rows, examples = tmp_path_factory.mktemp("data"), [], []
    ids = sorted(map(str, range(999)), key=written.is_held_out)
    for at, case in enumerate(CHINESE):
        rows.append({"id": ids.pop(-1 if at < 6 else 0), "text": case.text})
        spans = analyse(case.text).spans
        point = spans[len(spans) // 2]
        asks = dict.fromkeys(
            ("story", "question", "same", "opposite", "other"), case.text[slice(*point)][::2]
        )
        place = {"set": "zh-train/mixed", "case": rows[-1]["id"], "field": "text"}
        examples.append(place | asks | {"answer": [point], "point": point})
    (folder / "zh-train").mkdir()
    for name, lines in ("zh-train/mixed", rows), ("examples-zh", examples):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(written, "FOLDER", folder)
        yield folder


def tune(data, encoder, out, *options, device="cpu", status=0):
    for module in "sentence_transformers", "datasets", "accelerate":
        pytest.importorskip(module)
    sizes = "--steps", 6, "--batch-size", 8, "--passages", 4, "--device", device
    return run("train", "encoder", data, "--encoder", encoder, "--out", out, *sizes, *options, status=status)


@pytest.fixture(scope="module")
def trained(tiny, data, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    result = tune(data, tiny, out, *PROMPTS)
    assert "en: not trained" in result.stderr
    assert "searches: 12" in result.stdout
    return out


@pytest.fixture(scope="module")
def added(tiny):
    return Reranker(device="cpu", encoder=tiny)


@pytest.mark.parametrize(
    ("settings", "pool"),
    [
        ({}, lambda states: states.mean(0)),
        ({"pooling_mode_cls_token": True}, lambda states: states[0]),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
    ],
)
def test_batches_give_what_each_sentence_gets_alone_in_full_precision(copy, settings, pool):
    (copy / "1_Pooling").mkdir()
    (copy / "1_Pooling" / "config.json").write_text(json.dumps(settings))
    model = transformers.AutoModel.from_pretrained(copy).requires_grad_(False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(copy)
    alone = [pool(model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0]) for text in SENTENCES]
    assert functional.cosine_similarity(load(copy).encode(SENTENCES), torch.stack(alone)).min() > 0.999


def test_no_part_of_a_long_sentence_is_cut(copy):
    encoder, text = load(copy), "被告人盗窃现金" * 300
    [windows] = encoder.windows([text])
    assert max(map(len, windows)) == WINDOW
    assert sum(len(ids) - 2 for ids in windows) == len(text)
    one, other = encoder.encode([text[:90] + "驾驶" * 30, text[:90] + "赔偿" * 30])
    assert one @ other < 0.99


def test_a_special_token_in_a_text_is_text(copy):
    [[ids]] = load(copy).windows(["甲[SEP]乙"])
    assert ids.count(ids[-1]) == 1


def test_batches_keep_to_the_budget_and_a_sentence_is_encoded_once(copy):
    encoder = load(copy)
    encoder.batch_tokens, seen = 100, batches_of(encoder)
    vectors = encoder.encode(SENTENCES * 2)
    assert torch.equal(encoder.encode(SENTENCES[::-1]).flip(0), vectors[len(SENTENCES) :])
    assert sum(map(len, seen)) == len(SENTENCES)
    assert 50 < max(batch.numel() for batch in seen) <= 100
    assert encoder.encode([]).shape == (0, encoder.width)


def test_batches_shrink_when_memory_runs_out(tiny, copy):
    encoder, room = load(copy), 70

    def allocate(model, args, given):
        if given["input_ids"].numel() > room:
            raise torch.OutOfMemoryError

    encoder.model.register_forward_pre_hook(allocate, with_kwargs=True)
    cosines = functional.cosine_similarity(encoder.encode(SENTENCES), load(tiny).encode(SENTENCES))
    assert cosines.min() > 0.999
    room = 2
    with pytest.raises(Error, match="does not fit"):
        encoder.encode(["判决如下如下"])


@pytest.mark.parametrize(
    "settings",
    [
        {"auto_map": {"AutoModel": "custom.Model"}},
        {"_attn_implementation": "./kernel"},
        {"text_config": {"quantization_config": {"quant_method": "fp8"}}},
        {"transformers_weights": "adapter_model.bin"},
    ],
)
def test_an_encoder_that_names_code_is_refused(copy, settings):
    (copy / "custom.py").write_text(f"open({str(copy / 'ran')!r}, 'w').close()")
    change(copy / "config.json", **settings)
    with pytest.raises(Error, match="could run code"):
        load(copy)
    assert not (copy / "ran").exists()


def test_pickled_weights_are_not_read(copy):
    torch.save(transformers.AutoModel.from_pretrained(copy).state_dict(), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(Error, match=r"cannot load the encoder .*safetensors"):
        load(copy)


def test_missing_parts_are_never_made_up(copy):
    for path in copy.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(Error, match="cannot load the encoder"):
        load(copy)
    change(copy / "config.json", num_hidden_layers=2)
    with pytest.raises(Error, match="lack weights"):
        load(copy)


def test_a_pin_holds_an_encoder_to_its_files(copy, tmp_path):
    pin = Pin.of(copy)
    change(copy / "config.json", hidden_act="relu")
    with pytest.raises(Error, match="has changed"):
        pin.folder()
    with pytest.raises(Error, match="neither a folder nor a name"):
        Pin.of("not a name")
    with pytest.raises(Error, match="is a file"):
        Pin.of(copy / "model.safetensors")
    Pin(MINILM, "main").write(tmp_path)
    with pytest.raises(Error, match="exact revision"):
        Pin.read(tmp_path)


def test_passages_are_even_runs_that_hold_each_chosen_sentence_once():
    analysis = analyse(["The tenant paid rent late."] * 11)
    chosen, words = np.arange(11) != 4, len(analysis.words[0])
    passages = [own.tolist() for own in split_passages(analysis, chosen, 3 * words)]
    assert passages == [[0, 1, 2], [3, 5, 6, 7], [8, 9, 10]]
    assert len(split_passages(analysis, chosen, 8 * words)) == 1


def test_the_signal_is_the_cosine_of_the_nearest_passage_with_the_declared_prompts(copy):
    prompts = {"query": "问：", "document": "文："}
    (copy / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    model = Model(device="cpu", encoder=copy)
    query, case, other = model.feature_sets(
        [analyse(text) for text in (STORY, CHINESE[0].text, CHINESE[9].text)]
    )
    stored = CaseFeatures.from_bytes(case.to_bytes())
    assert stored.passage_vectors.shape == (len(case.passages), 48)
    assert len(case.passages) > 1
    [asked], passages = (
        load(copy).encode([prompt + text for text in texts])
        for prompt, texts in (("问：", [fold(STORY)]), ("文：", case.passages))
    )
    expected = (passages @ asked).max().item() - model.parameters("zh").passages.settings.baseline_cosine
    [alone], [_, together] = model.match(query, [stored]), model.match(query, [other, case])
    assert alone.signals["encoder"] == together.signals["encoder"] == pytest.approx(expected, abs=2e-3)
    with pytest.raises(ValueError, match="reshape"):
        CaseFeatures.from_bytes(case.to_bytes()[:-48])


def test_an_untrained_encoder_adds_a_part_and_changes_no_other(added):
    ours, default = (own.compare(STORY, CHINESE[0].text) for own in (added, Reranker(device="cpu")))
    assert ours.score == pytest.approx(1 / (1 + math.exp(-sum(ours.parts.values()))))
    assert ours.parts.pop("encoder")
    assert ours.parts | {"baseline": 0} == pytest.approx(default.parts | {"baseline": 0})
    assert (ours.a, ours.passage) == (default.a, default.passage)


def test_an_encoder_gets_no_weight_in_a_language_that_it_cannot_read(copy):
    # Without a letter in its vocabulary, all that it sees of English is the number of words.
    tokenizer = json.loads((copy / "tokenizer.json").read_bytes())
    pieces = tokenizer["model"]["vocab"]
    tokenizer["model"]["vocab"] = {
        f"<{at}>" if len(own) == 1 and own.isascii() else own: at for own, at in pieces.items()
    }
    (copy / "tokenizer.json").write_text(json.dumps(tokenizer))
    model, texts = Model(device="cpu", encoder=copy), [case.text for case in ENGLISH[:6]]
    query = "I slipped on a wet floor in the shop and broke my wrist."
    ours, default = (
        {hit.index: hit.score for hit in Reranker(own, "cpu").rerank(query, texts)} for own in (model, None)
    )
    assert ours == pytest.approx(default, abs=0.005)


def test_the_copy_that_holds_an_untrained_encoder_goes_with_its_model(tiny):
    folder = Model(encoder=tiny).bundle.folder
    gc.collect()
    assert not folder.exists()


def test_a_tuned_model_holds_its_encoder_and_leaves_other_languages_alone(trained, tiny):
    tuned, start = (load_file(folder / "model.safetensors") for folder in (trained, tiny))
    name = "encoder.layer.0.output.dense.weight"
    assert not torch.equal(tuned[name], start[name].half())
    reranker, default = Reranker(trained, "cpu"), Reranker(device="cpu")
    passages = reranker.model.parameters("zh").passages
    assert (passages.settings.prompts, passages.settings.max_passages) == (("问：", "文："), 4)
    assert (passages.encoder.window, passages.encoder.pooling) == (WINDOW, "mean")
    assert torch.allclose(passages.encoder.model.state_dict()[name].half(), tuned[name], atol=2e-3)
    found = reranker.compare(STORY, CHINESE[0].text)
    assert "encoder" in found.parts
    assert found.score == pytest.approx(1 / (1 + math.exp(-sum(found.parts.values()))))
    texts = [case.text for case in ENGLISH[:3]]
    assert reranker.rerank(texts[0], texts) == default.rerank(texts[0], texts)


def test_a_killed_run_resumes_to_the_same_model_and_never_tunes_on_a_held_out_case(
    trained, tiny, data, tmp_path, monkeypatch
):
    from legalretrieve_training.transformer import tuning

    def fail(self, args, state, control, **given):
        if state.global_step == 4:
            raise Error("killed")

    def read_corpus(language, texts, read=trainer.read_corpus):
        corpora.append({own.text for own in texts})
        return read(language, texts)

    corpora = []
    with monkeypatch.context() as patch:
        patch.setattr(tuning._Progress, "on_step_end", fail)
        patch.setattr(trainer, "read_corpus", read_corpus)
        tune(data, tiny, tmp_path, *PROMPTS, status=1)
    assert corpora == [{case.text for case in CHINESE[6:]}]
    assert "resuming after step 3" in tune(data, tiny, tmp_path, *PROMPTS).stderr
    assert Bundle(tmp_path).digest == Bundle(trained).digest


def test_the_weight_is_fitted_with_term_boosts_that_never_saw_the_held_out_searches(
    tiny, data, tmp_path, monkeypatch
):
    def searches(parameters, *arguments, make=trainer.Searches):
        used.append(parameters.boosts)
        return make(parameters, *arguments)

    used = []
    monkeypatch.setattr(trainer, "Searches", searches)
    run("train", "heads", data, "--encoder", tiny, "--out", tmp_path, "--device", "cpu")
    shipped, fitted = (Model(folder, "cpu").parameters("zh") for folder in (None, tmp_path))
    corpus = trainer.read_corpus("zh", sources.judgments(data, "zh"))
    taught = [example for example in written.read_examples(corpus) if not example.held_out]
    assert np.array_equal(used, [boost_table(corpus, shipped.idfs, taught)])
    assert np.array_equal(fitted.boosts, shipped.boosts)


def test_heads_need_only_ten_judgments_and_no_tuning(tiny, added, tmp_path):
    (tmp_path / "judgments").mkdir()
    arguments = "train", "heads", tmp_path, "--encoder", tiny, "--sentences", 500, "--out", tmp_path / "out"
    assert "at least 10 judgments" in run(*arguments, status=1).stderr
    shutil.copy(SAMPLES / "chinese.jsonl", tmp_path / "judgments")
    assert "cautious weight" in run(*arguments, "--device", "cpu").stderr
    assert Bundle(tmp_path / "out").encoder == Pin.of(tiny)
    texts = [case.text for case in CHINESE[:4]]
    assert Reranker(tmp_path / "out", "cpu").rerank(STORY, texts) == added.rerank(STORY, texts)


def test_tuning_on_pairs_changes_the_heads_and_nothing_else(trained, tmp_path):
    sides = {"a": ["被告人盗窃现金。", "卷宗三页。"], "b": ["被告人窃取手机。", "特此说明。"]}
    row = sides | {"a_rationales": [0], "b_rationales": [0], "alignments": [[0, 0]]}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(row))
    run("train", "pairs", tmp_path / "pairs.jsonl", "--model", trained, "--out", tmp_path / "out")
    files = Bundle(tmp_path / "out").files[1:]
    changed = {path.name for path in files if path.read_bytes() != (trained / path.name).read_bytes()}
    assert {"heads-zh.safetensors"} <= changed <= {"heads-zh.json", "heads-zh.safetensors"}


def test_heads_belong_to_their_encoder(trained, tiny, copy, tmp_path):
    assert Model(trained, encoder=tiny).bundle.folder == trained
    with pytest.raises(Error, match=f"trained with the encoder {tiny}, not {MINILM}"):
        Reranker(trained, encoder=MINILM)
    Bundle(trained).copy_to(tmp_path / "model")
    Pin.of(copy).write(tmp_path / "model")
    with pytest.raises(Error, match="trained for another encoder"):
        Reranker(tmp_path / "model").compare(CHINESE[0].text, CHINESE[1].text)
    Bundle().copy_to(tmp_path / "model")
    assert Bundle(tmp_path / "model").digest == Bundle().digest
    assert not (tmp_path / "model" / "model.safetensors").exists()


def test_the_missing_extras_are_named(tiny, data, tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None if name == "datasets" else name)
    assert (
        "legalretrieve[tune]"
        in run("train", "encoder", data, "--encoder", tiny, "--out", tmp_path, status=1).stderr
    )
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(Error, match=r"legalretrieve\[transformers\]"):
        Reranker(encoder=MINILM)


def test_the_small_encoder_imports_no_transformers():
    script = "import sys, legalretrieve_reranker.reranker; assert 'transformers' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_index_remembers_its_encoder_until_it_is_reset(added, tiny, copy, tmp_path):
    where = tmp_path / "cases.idx"
    with CaseIndex.open(where, create=True, encoder=tiny, device="cpu") as index:
        index.add([*CHINESE[:4], ENGLISH[0]])
    with CaseIndex.open(where, model=Bundle().folder, encoder=tiny, device="cpu") as index:
        hit = index.search(STORY).hits[0]
    assert hit.explanation.parts == pytest.approx(added.compare(STORY, hit.case.text).parts, abs=0.02)
    with pytest.raises(Error, match=f"reindex --index {where} --encoder {MINILM}"):
        CaseIndex.open(where, encoder=MINILM)
    assert "adapt trains only the small one" in run("adapt", "--index", where, status=1).stderr
    for options, name in ([], tiny), (["--encoder", copy], copy), (["--reset"], "the small encoder"):
        said = run("reindex", "--index", where, *options).stdout
        assert f"and {name}" in said
        assert "your own" not in said


@pytest.mark.parametrize("name", TUNED_FILES)
def test_no_index_is_made_with_a_tuned_model_that_lacks_a_file(trained, tmp_path, name):
    model = shutil.copytree(trained, tmp_path / "model", copy_function=os.link)
    (model / name).unlink()
    with pytest.raises(Error, match=f"lacks {name}"):
        CaseIndex.open(tmp_path / "cases.idx", create=True, model=model)
    assert not (tmp_path / "cases.idx").exists()


def test_a_tuned_encoder_travels_with_the_index(trained, tiny, tmp_path):
    model = shutil.copytree(trained, tmp_path / "model")
    with CaseIndex.open(tmp_path / "cases.idx", create=True, model=model) as index:
        index.add(CHINESE[:4])
        before = [(hit.id, hit.score) for hit in index.search(STORY, explain=False).hits]
    shutil.rmtree(model)
    loading._loaded.clear()
    with CaseIndex.open(tmp_path / "cases.idx") as index:
        index.reindex()
        assert index.info().model == Bundle(trained).digest
        after = [(hit.id, hit.score) for hit in index.search(STORY, explain=False).hits]
    assert dict(after) == pytest.approx(dict(before), abs=0.01)


def test_in_a_model_of_format_1_the_encoder_still_stands_in_for_the_small_one(tiny, tmp_path):
    folder, pin = shutil.copytree(FORMAT_1_MODEL, tmp_path / "model"), Pin.of(tiny)
    pinned = {"name": pin.name, "revision": pin.revision}
    described, weights = json.loads((folder / "zh.json").read_bytes()), load_file(folder / "zh.safetensors")
    heads = {name: described[name] for name in ("heads", "aligned_below")} | {"encoder": pinned}
    weights = {name: own for name, own in weights.items() if name.startswith(("tagger.", "projection."))}
    weights |= {f"reader.{name}_map": torch.eye(48, 8).half() for name in ("sentence", "case")}
    (folder / "encoder.json").write_text(json.dumps(pinned))
    (folder / "heads-zh.json").write_text(json.dumps(heads))
    save_file(weights, folder / "heads-zh.safetensors")
    [features] = Model(folder, "cpu").feature_sets([analyse(STORY)])
    expected = functional.normalize(load(tiny).encode([fold(STORY)])[:, :8])[0]
    assert features.vector == pytest.approx(expected.numpy(), abs=0.01)
    with CaseIndex.open(tmp_path / "cases.idx", create=True, model=folder, encoder=tiny) as index:
        index.add(CHINESE[:4])
        assert index.search(CHINESE[2].text).hits[0].id == CHINESE[2].id


@pytest.mark.cuda
def test_the_card_encodes_as_the_processor_does(tiny):
    on_card = load(tiny, torch.device("cuda"))
    assert on_card.model.device.type == "cuda"
    assert functional.cosine_similarity(on_card.encode(SENTENCES), load(tiny).encode(SENTENCES)).min() > 0.999


@pytest.mark.cuda
def test_batches_shrink_on_a_card_that_is_really_full(copy):
    encoder = load(copy, torch.device("cuda"))
    encoder.encode(SENTENCES)
    encoder.batch_tokens = 1 << 20
    torch.cuda.empty_cache()
    room = torch.cuda.memory_reserved() + (64 << 20)
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        vectors = encoder.encode([f"{'盗窃' * 14}{at}" for at in range(16_000)])
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert encoder.batch_tokens < 1 << 20
    torch.testing.assert_close(vectors.norm(dim=1), torch.ones(16_000), atol=0.01, rtol=0)


@pytest.mark.cuda
def test_the_signal_on_the_card_agrees_with_the_processor(added, tiny):
    on_card, plain = (own.compare(STORY, CHINESE[0].text) for own in (Reranker(None, "cuda", tiny), added))
    assert on_card.parts["encoder"] == pytest.approx(plain.parts["encoder"], abs=0.1)
    assert on_card.score == pytest.approx(plain.score, abs=0.03)


@pytest.mark.cuda
def test_an_encoder_is_tuned_on_the_card_and_used_on_the_processor(tiny, data, tmp_path, monkeypatch):
    tuning = pytest.importorskip("legalretrieve_training.transformer.tuning")
    monkeypatch.setattr(tuning, "MINI_BATCH_SIZE", 4)  # in pieces, as a full-sized batch is
    assert "step 6 of 6" in tune(data, tiny, tmp_path, device="cuda").stderr
    on_card, plain = (Reranker(tmp_path, own).compare(STORY, CHINESE[0].text) for own in ("cuda", "cpu"))
    assert on_card.score == pytest.approx(plain.score, abs=0.03)
