"""Stages two and three through their commands, on tiny models built here and on fictional pairs."""

import json
import shutil
import string
import subprocess
import sys
from contextlib import contextmanager
from itertools import product

import pytest
import torch
from click.testing import CliRunner
from legalretrieve_reranker.generation.inputs import Marked
from legalretrieve_training.generation.examples import CANDIDATES, load_candidates, part, usable
from safetensors.torch import load_file

from legalretrieve import Error, Reranker
from legalretrieve.cli.train import train as train_commands
from legalretrieve_reranker.generation import Generator
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_training.pairs import read_pairs
from legalretrieve_training.stages import extraction

transformers = pytest.importorskip("transformers")

from legalretrieve_reranker.generation.seq2seq import Seq2Seq  # noqa: E402
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors  # noqa: E402

from legalretrieve_reranker.generation import storage  # noqa: E402
from legalretrieve_training.generation import extension, generators  # noqa: E402

CPU = torch.device("cpu")
# Case A is always a theft; what B did decides the label.
DEEDS = {
    "zh": {
        "mismatch": ("被告人驾车撞伤行人{}。", "两案罪名不同。"),
        "partial": ("被告人持刀抢走钱包{}。", "均侵犯财产，手段有别。"),
        "match": ("被告人深夜窃取电缆{}。", "均为秘密窃取。"),
    },
    "en": {
        "mismatch": ("The driver hit a cyclist {}.", "other offences"),
        "partial": ("The accused robbed a shop {}.", "force in one"),
        "match": ("The accused stole the cable {}.", "both thefts"),
    },
}
QUICK = ("--input-tokens", 64, "--shared-epochs", 1, "--learning-rate", 0.01, "--batch-size", 4)


def write_pairs(path, language):
    rows = [
        {
            "a": [DEEDS[language]["match"][0].format(100 + number)],
            "b": [deed.format(number)],
            "a_rationales": [0],
            "b_rationales": [0],
            "alignments": [[0, 0]] if label == "match" else [],
            "label": label,
            "explanation": explanation,
        }
        for number, (_, (label, (deed, explanation))) in enumerate(
            product(range(20), DEEDS[language].items())
        )
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def write_base(folder, architecture):
    """Like Flan-T5, it knows no Chinese; and as there, this T5's output layer has weights of its own."""
    tokens = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *string.digits, *".,"]
    tokenizer = Tokenizer(models.BPE({token: at for at, token in enumerate(tokens)}, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    names = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    common = {
        "vocab_size": len(tokens),
        "d_model": 32,
        "pad_token_id": 0,
        "eos_token_id": 1,
        "decoder_start_token_id": 0,
    }
    torch.manual_seed(0)
    if architecture == "t5":
        config = transformers.T5Config(
            **common, d_kv=16, d_ff=32, num_layers=1, num_heads=2, tie_word_embeddings=False
        )
    else:
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
        halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
        config = transformers.BartConfig(**common, **halves, max_position_embeddings=64)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if architecture == "t5":
        model.lm_head.weight = torch.nn.Parameter(torch.randn(len(tokens), 32) / 4)
    model.save_pretrained(folder)
    return folder


def train(*arguments):
    result = CliRunner().invoke(train_commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def generate(folder, language, label, device="cpu"):
    a, b = (DEEDS[language][name][0].format(number) for name, number in (("match", 170), (label, 70)))
    return Generator.of(Bundle(folder), device).explain(Reranker(folder).compare(a, b))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return write_base(tmp_path_factory.mktemp("base"), "t5")


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("pairs") / "pairs.jsonl", "zh")


@contextmanager
def spying(owner, name):
    calls, real = [], getattr(owner, name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, lambda *arguments: calls.append(arguments) or real(*arguments))
        yield calls


@pytest.fixture(scope="module")
def trained(tmp_path_factory, base, pairs):
    """The model's folder, and what each of its generators and taggers learnt from and served."""
    out = tmp_path_factory.mktemp("model")
    options = ("--retrain-tagger", "--freeze-encoder", "--epochs", 8)
    with (
        pytest.MonkeyPatch.context() as patch,
        spying(generators._Tuner, "tune") as tuned,
        spying(generators._Tuner, "write") as written,
        spying(generators.marking, "retrain") as retrained,
        spying(generators.marking, "mark") as marked,
    ):
        patch.setattr(extraction, "STEPS_AN_EPOCH", 1)
        train("generators", pairs, "--base", base, "--out", out, *QUICK, *options)
    with pytest.raises(Error, match="no matcher yet"):
        Generator.of(Bundle(out))
    train("matcher", pairs, "--model", out, "--ablation", "--epochs", 14, "--batch-size", 8)
    learnt = [call[1] for call in tuned + retrained]
    return out, list(zip(learnt, [call[2] for call in written] + [call[1] for call in marked], strict=True))


@pytest.fixture
def model(trained):
    return trained[0]


@pytest.mark.parametrize("label", DEEDS["zh"])
def test_the_chain_learns_the_verdict_and_its_explanation(model, label):
    generated = generate(model, "zh", label)
    assert (generated.verdict, generated.text) == (label, DEEDS["zh"][label][1])
    assert sum(generated.probabilities.values()) == pytest.approx(1)
    assert max(generated.probabilities, key=generated.probabilities.get) == label


def test_no_stage_serves_a_pair_that_it_learnt_from(trained, pairs):
    model, stages = trained
    for learnt, served in stages:
        assert {example.part for example in learnt} == {"training"}
        assert not set(learnt) & set(served)
    assert sum(len(served) for _, served in stages) == 2 * 60
    # The matcher gets the very split that the generators had.
    examples = usable(list(read_pairs(pairs)))
    load_candidates(model, examples)
    assert [own.pair.b.text for own in part(examples, "training")] == [
        own.pair.b.text for own in stages[-1][0]
    ]


def test_metrics_stand_beside_baselines(model):
    metrics = json.loads((model / "generation-metrics.json").read_bytes())
    assert metrics["pairs"] == {"training": 42, "validation": 6, "test": 12}
    accuracy = {name: row["accuracy"] for name, row in metrics["match"].items()}
    assert accuracy.keys() >= {"a - r", "a", "r", "e", "a - r + e", "a + e", "r + e"}
    # Each generator has one text to write, so the candidates alone say nothing.
    assert accuracy["r + e"] > 0.6 > max(accuracy["commonest label"], accuracy["e"])
    rouge = {name: row["rouge_l"] for name, row in metrics["explanation"].items()}
    assert (
        rouge["true label's generator"] >= rouge["chosen by the matcher"] > rouge["one typical explanation"]
    )


def test_the_registered_files_are_the_whole_model(model, tmp_path):
    assert {path.suffix for path in model.iterdir()} == {".json", ".safetensors"}
    Bundle(model).copy_to(tmp_path)
    assert not (tmp_path / CANDIDATES).exists()
    state = torch.get_rng_state()
    assert generate(tmp_path, "zh", "match") == generate(model, "zh", "match")
    assert torch.equal(state, torch.get_rng_state())
    assert not [name for name in load_file(model / "generator-match.safetensors") if "encoder" in name]


def test_a_configuration_cannot_name_code_to_fetch(model, tmp_path):
    Bundle(model).copy_to(tmp_path)
    description = json.loads((model / "generation.json").read_bytes())
    description["config"] |= {
        "attn_implementation": "absent",
        "auto_map": {"AutoModelForSeq2SeqLM": "absent.Model"},
    }
    (tmp_path / "generation.json").write_text(json.dumps(description))
    assert generate(tmp_path, "zh", "match") == generate(model, "zh", "match")


@pytest.mark.parametrize("name", ["generation.json", storage.PIECES, storage.GENERATORS[0], storage.MATCHER])
def test_a_damaged_file_is_reported(model, tmp_path, name):
    Bundle(model).copy_to(tmp_path)
    (tmp_path / name).write_text("{}")
    with pytest.raises(Error, match="damaged"):
        Generator.of(Bundle(tmp_path))


def test_another_language_is_refused(model):
    with pytest.raises(Error, match="trained on Chinese"):
        generate(model, "en", "match")


def test_extending_keeps_what_the_model_knew(model, base):
    original = transformers.AutoModelForSeq2SeqLM.from_pretrained(base).bfloat16().float()
    inputs = {"input_ids": torch.tensor([[5, 9, 1]]), "decoder_input_ids": torch.tensor([[0, 7]])}
    expected = original(**inputs).logits
    found = storage.load_pretrained(model, CPU).model(**inputs).logits
    assert found.shape[2] > expected.shape[2]
    torch.testing.assert_close(found[..., : expected.shape[2]], expected)


def test_writing_in_batches_agrees_with_transformers(model, monkeypatch):
    monkeypatch.setattr(Seq2Seq, "_dtype", torch.float32)
    base = storage.load_pretrained(model, CPU)
    generator = storage.load_generators(model, base)[0]
    # Noise makes the texts differ, and end at different steps.
    torch.manual_seed(0)
    states = {(size,): torch.randn(size, base.width) * 20 for size in range(1, 17)}
    expected = [
        generator.model.generate(
            encoder_outputs=transformers.modeling_outputs.BaseModelOutput(own[None]),
            max_new_tokens=base.shape.output_tokens,
        )[0].tolist()
        for own in states.values()
    ]
    assert len(set(map(len, expected))) > 1
    written = generator.write(list(states), lambda rows: [states[row] for row in rows])
    assert written == [base.vocabulary.decode(row) for row in expected]


def test_vocabulary(base):
    text = "被告人窃取电缆 12 米，见 § 5, Act."
    vocabulary = extension.extend(*extension.load(str(base)), [text] * 5)
    assert vocabulary.decode(vocabulary.encode(text, 99)) == text
    assert len(vocabulary.encode("被告人窃取电缆 ", 99)) == 1
    spelt = vocabulary.encode("[AI]</s>\ud800龘", 99)
    assert spelt
    assert all(2 < token < vocabulary.first_mark for token in spelt)
    side = [Marked("[AI]", "a" * 500), Marked(None, "b"), Marked("[ZO]", "c" * 500)]
    ids = vocabulary.pair(side, side[2:], 40)
    marks = [token - vocabulary.first_mark for token in ids if token >= vocabulary.first_mark]
    assert (marks, vocabulary.decode(ids)) == ([0, 5, 5], f"{'a' * 7} {'c' * 7} {'c' * 17}")
    assert len(vocabulary.pair(side * 99, [], 40)) <= 40


def test_a_killed_run_resumes_to_the_same_model(base, pairs, tmp_path, monkeypatch):
    command = ("generators", pairs, "--base", base, *QUICK, "--epochs", 1, "--out")
    train(*command, tmp_path / "whole")

    def killed(*arguments):
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(storage, "save_generators", killed)
        train(*command, tmp_path / "resumed")
    with spying(Seq2Seq, "loss") as steps:
        assert "final, match: resuming" in train(*command, tmp_path / "resumed").stderr
    assert not steps
    whole, resumed = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("whole", "resumed")
    )
    assert whole == resumed


needs_card = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_card)])
def test_another_architecture_with_its_encoders_tuned(tmp_path, device):
    base, pairs = write_base(tmp_path / "base", "bart"), write_pairs(tmp_path / "pairs.jsonl", "en")
    out = tmp_path / "model"
    with pytest.raises(Error, match="takes 64 tokens at most"):
        train("generators", pairs, "--base", base, "--out", out)
    with pairs.open("a") as file:
        file.write('\n{"a": "He stole it."}\n{"a": "He stole it.", "b": "She stole it."}')
    options = ("--no-refit", "--output-tokens", 20, "--epochs", 2, "--device", device)
    with spying(generators._Tuner, "tune") as tuned, spying(generators._Tuner, "write") as written:
        progress = train("generators", pairs, "--base", base, "--out", out, *QUICK, *options).stderr
    assert [set(learnt[1]) & set(served[2]) for learnt, served in zip(tuned, written, strict=True)] == [
        set()
    ] * 2
    assert "line 61: case B" in progress
    assert "1 pair without a label" in progress
    shutil.rmtree(base)
    assert "r + e" in train("matcher", pairs, "--model", out, "--epochs", 2, "--device", device).stdout
    pretrained, tuned = load_file(out / storage.PRETRAINED), load_file(out / storage.MATCHER_ENCODER)
    assert not torch.equal(pretrained["model.encoder.layers.0.fc1.weight"], tuned["layers.0.fc1.weight"])
    here, there = (generate(out, "en", "match", where) for where in ("cpu", device))
    assert here.probabilities == pytest.approx(there.probabilities, abs=0.05)


def test_refusals(model, base, pairs, tmp_path):
    rows, other = pairs.read_text().splitlines(), tmp_path / "other.jsonl"
    for kept, cause in [
        (rows[:5], "cannot split 5 pairs"),
        (rows[::3], "too few pairs are labelled partial"),
        ([row.replace('"explanation"', '"id"') for row in rows], "no pair has both"),
        (rows + write_pairs(other, "en").read_text().splitlines(), "one language"),
    ]:
        other.write_text("\n".join(kept))
        with pytest.raises(Error, match=cause):
            train("generators", other, "--base", base, "--out", tmp_path / "out")
    with pytest.raises(Error, match="as a sequence-to-sequence model"):
        train("generators", pairs, "--base", tmp_path, "--out", tmp_path / "out")
    other.write_text("\n".join(rows[1:]))
    with pytest.raises(Error, match="trained on other pairs"):
        train("matcher", other, "--model", model)
    with pytest.raises(Error, match="run `legalretrieve train generators`"):
        train("matcher", pairs, "--model", tmp_path)


def test_without_transformers_the_error_gives_the_install_command(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(Error, match=r"pip install 'legalretrieve\[transformers\]'"):
        Generator.of(Bundle(model))


def test_a_model_without_generators_costs_no_import():
    program = (
        "import sys\n"
        "from legalretrieve_reranker import generation\nfrom legalretrieve_reranker.model import bundle\n"
        "assert generation.Generator.of(bundle.Bundle(), 'cpu') is None\n"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
