"""Transformer encoders: a tiny BERT that is built here, and once the real MiniLM with the heads that ship."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import faiss
import numpy as np
import pytest
import torch
from click.testing import CliRunner
from torch.nn import functional

import legalretrieve
from legalretrieve import CaseIndex, Error, Reranker, read_cases
from legalretrieve.cli import main
from legalretrieve_reranker.encoders.transformer.pin import Pin
from legalretrieve_reranker.model.bundle import SHIPPED_HEADS, Bundle
from legalretrieve_training.encoder_adapters import calibration, maps
from legalretrieve_training.stages import extraction

transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")
loading = pytest.importorskip("legalretrieve_reranker.encoders.transformer.loading")

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAMPLES = Path(legalretrieve.__file__).parent / "samples"
CHINESE, ENGLISH = (list(read_cases(SAMPLES / f"{name}.jsonl")) for name in ("chinese", "english"))
SENTENCES = list(dict.fromkeys(part[:size] for size in (3, 9, 30) for part in CHINESE[0].text.split("。")))
CPU, WINDOW = torch.device("cpu"), 32
needs_a_card = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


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
        patch.setattr(calibration, "CASES", 6)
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
    folder = tmp_path_factory.mktemp("data")
    (folder / "judgments").mkdir()
    shutil.copy(SAMPLES / "chinese.jsonl", folder / "judgments")
    return folder


@pytest.fixture(scope="module")
def trained(tiny, data, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    assert "en: not trained" in run("train", "heads", data, "--encoder", tiny, "--out", out).stderr
    return out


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
    Pin(MINILM, "main").write(tmp_path)
    with pytest.raises(Error, match="exact revision"):
        Pin.read(tmp_path)


def test_the_maps_agree_with_numpy():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(200, 12)) * np.arange(1, 13) + 9, random.normal(size=(200, 3))
    moments, mean = torch.tensor(x.T @ x), x.mean(0) / np.linalg.norm(x.mean(0))
    u, s, _ = np.linalg.svd(x - np.outer(x @ mean, mean), full_matrices=False)
    expected = (u * s * (s[0] / s) ** (2 * maps.WHITENING))[:, :5]
    found = x @ maps.sentence_map(moments, torch.tensor(x.sum(0)), 5).numpy()
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-6)

    penalty = np.sqrt(maps.RIDGE * (x**2).sum() / 12) * np.eye(12)
    expected = np.linalg.lstsq(np.vstack([x, penalty]), np.vstack([y, np.zeros((12, 3))]))[0]
    np.testing.assert_allclose(maps.ridge(moments, torch.tensor(x.T @ y)), expected, atol=1e-9)


def test_heads_trained_without_labels_find_the_case_and_keep_the_scale(trained):
    texts = [case.text for case in CHINESE[:8]]
    ours, small = (Reranker(model).rerank(texts[3], texts) for model in (trained, None))
    assert ours[0].index == 3
    assert ours[0].score > 0.5 > ours[-1].score
    assert [ranked.score for ranked in ours] != [ranked.score for ranked in small]


def test_training_repeats_itself(trained, tiny, data, tmp_path):
    run("train", "heads", data, "--encoder", tiny, "--out", tmp_path)
    assert Bundle(tmp_path).digest == Bundle(trained).digest != Bundle().digest


def test_tuning_on_pairs_changes_the_heads_and_nothing_else(trained, tmp_path):
    sides = {"a": ["被告人盗窃现金。", "卷宗三页。"], "b": ["被告人窃取手机。", "特此说明。"]}
    row = sides | {"a_rationales": [0], "b_rationales": [0], "alignments": [[0, 0]]}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(row))
    run("train", "pairs", tmp_path / "pairs.jsonl", "--model", trained, "--out", tmp_path / "out")
    files = Bundle(tmp_path / "out").files[1:]
    changed = {path.name for path in files if path.read_bytes() != (trained / path.name).read_bytes()}
    assert {"heads-zh.safetensors"} <= changed <= {"heads-zh.json", "heads-zh.safetensors"}


def test_heads_belong_to_their_encoder(trained, tiny, copy, tmp_path):
    with pytest.raises(Error, match=f"train heads DATA --encoder {tiny} --out DIR"):
        Reranker(encoder=tiny)
    with pytest.raises(Error, match=f"heads for {tiny}, not for {MINILM}.* --model {trained} --out"):
        Reranker(trained, encoder=MINILM)
    with pytest.raises(Error, match="not trained for English: run `legalretrieve train heads"):
        Reranker(trained, encoder=tiny).compare(ENGLISH[0].text, ENGLISH[1].text)
    Bundle(trained).copy_to(tmp_path / "model")
    Pin.of(copy).write(tmp_path / "model")
    with pytest.raises(Error, match="trained for another encoder: run `legalretrieve train heads"):
        Reranker(tmp_path / "model").compare(CHINESE[0].text, CHINESE[1].text)
    Bundle().copy_to(tmp_path / "model")
    assert Bundle(tmp_path / "model").digest == Bundle().digest


def test_the_missing_extra_is_named(trained, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(Error, match=r"legalretrieve\[transformers\]"):
        Reranker(trained).compare(CHINESE[0].text, CHINESE[1].text)


def test_the_small_encoder_imports_no_transformers():
    script = "import sys, legalretrieve_reranker.reranker; assert 'transformers' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_index_remembers_its_encoder_until_it_is_reset(trained, tiny, tmp_path):
    where, query = tmp_path / "cases.idx", CHINESE[2].text
    run("index", SAMPLES / "chinese.jsonl", "--index", where, "--model", trained, "--encoder", tiny)
    with CaseIndex.open(where, create=True, encoder=tiny) as index:
        assert index.search(query, ranker="dense").hits[0].id == CHINESE[2].id
        hit = index.search(query).hits[1]
    assert hit.score == pytest.approx(Reranker(trained).compare(query, hit.case.text).score, abs=0.01)
    with pytest.raises(Error, match=f"reindex --index {where} --encoder {MINILM}"):
        CaseIndex.open(where, encoder=MINILM)
    assert "train heads" in run("reindex", "--index", where, "--reset", "--encoder", tiny, status=1).stderr
    assert f"your own model {Bundle(trained).digest} and {tiny}" in run("reindex", "--index", where).stdout
    assert "the small encoder" in run("reindex", "--index", where, "--reset").stdout
    with CaseIndex.open(where) as index:
        assert index.model.bundle.encoder is None


def test_minilm_works_at_once_in_both_languages(tmp_path):
    queries = {row["topic"]: row["text"] for row in json.loads((SAMPLES / "queries.json").read_bytes())}
    wanted = {"theft": "zh-theft-1", "premises negligence": "en-premises-1"}
    others = ["zh-injury-1", "zh-lending-1", "en-dismissal-1", "en-cheque-1"]
    with CaseIndex.open(tmp_path, create=True, encoder=MINILM) as index:
        index.add(case for case in CHINESE + ENGLISH if case.id in (*wanted.values(), *others))
    with CaseIndex.open(tmp_path) as index:
        index.reindex()
        assert index.model.bundle.encoder == Pin.read(SHIPPED_HEADS)
        for topic, id in wanted.items():
            assert index.search(queries[topic], ranker="dense").hits[0].id == id
            best = index.search(queries[topic]).hits[0]
            assert best.id == id
            assert best.explanation.alignments
    assert sum(path.stat().st_size for path in SHIPPED_HEADS.iterdir()) < 3_000_000


@needs_a_card
def test_the_card_encodes_as_the_processor_does(tiny):
    on_card = load(tiny, torch.device("cuda"))
    assert on_card.model.device.type == "cuda"
    assert functional.cosine_similarity(on_card.encode(SENTENCES), load(tiny).encode(SENTENCES)).min() > 0.999


@needs_a_card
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


@needs_a_card
@pytest.mark.parametrize("transformer", [False, True])
def test_tagger_and_transport_on_the_card_agree_with_the_processor(trained, transformer):
    a, b, model = CHINESE[0].text, CHINESE[1].text, trained if transformer else None
    on_card, plain = (Reranker(model, device).compare(a, b) for device in ("cuda", "cpu"))
    labels = ([sentence.rationale for sentence in own.a + own.b] for own in (on_card, plain))
    assert np.mean([x == y for x, y in zip(*labels, strict=True)]) > 0.9
    assert on_card.score == pytest.approx(plain.score, abs=0.03 if transformer else 1e-3)


@pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs faiss-gpu and a CUDA device")
def test_faiss_on_the_card_follows_changes_and_agrees_with_the_processor(tmp_path):
    def nearest(index):
        return [hit.id for hit in index.search(CHINESE[0].text, k=3, ranker="dense").hits]

    with CaseIndex.open(tmp_path, create=True) as on_card, CaseIndex.open(tmp_path, device="cpu") as plain:
        on_card.add(CHINESE)
        assert nearest(on_card) == nearest(plain)
        on_card.remove([CHINESE[0].id])
        assert nearest(on_card) == nearest(plain)
        assert CHINESE[0].id not in nearest(on_card)
