"""IACN's arithmetic, its reading, and its answers with the weights that ship."""

import json
import math
from importlib.resources import files

import numpy as np
import pytest
import torch

from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.iacn import Iacn
from legalretrieve_reranker.iacn.network import ITERATIONS, OUTPUT_GAIN, ROUTING_STEP, WINDOW, Network
from legalretrieve_reranker.iacn.rates import RATE_WORDS, rate_words
from legalretrieve_reranker.iacn.scorer import pair_logits
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import MANIFEST, Bundle
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import analyse

SAMPLES = files("legalretrieve") / "samples"
TEXTS = {
    language: [json.loads(line)["text"] for line in (SAMPLES / f"{name}.jsonl").read_bytes().splitlines()]
    for language, name in (("zh", "chinese"), ("en", "english"))
}
ABLATIONS = [None, "bi-lstm", "interactive-routing", "element-interaction"]
each_language = pytest.mark.parametrize("language", TEXTS)


@pytest.fixture(scope="module")
def reranker():
    return Reranker(device="cpu")


@pytest.fixture(scope="module")
def iacn(reranker):
    return Iacn.of(reranker.model.bundle, "cpu")


def outlined(text):
    return text, analyse(text)


def random_network(without=None):
    torch.manual_seed(0)
    network = Network(50, without).double().requires_grad_(False)
    network.embeddings[1:].normal_()
    network.output.normal_(std=0.1)
    return network


def random_texts(*lengths):
    random = np.random.default_rng(0)
    return [random.integers(1, 51, length) for length in lengths]


def logit_by_the_formulas(network, a, b):
    """The documented formulas, line by line: one window at a time, with every vote formed."""

    def primary(rows):
        capsules = []
        for start in range(0, len(rows), WINDOW):
            own = rows[start : start + WINDOW]
            words = network.embeddings[np.pad(own, (0, WINDOW - len(own)))]
            context = 0 if network.without == "bi-lstm" else network.lstm(words)[0]
            capsules.append((words + context)[: len(own)])
        return torch.cat(capsules)

    def elements(votes, logits):
        couplings = torch.cat([logits, torch.zeros(len(logits), 1)], 1).softmax(1)[:, :-1, None]
        sums = network.resting + (couplings * votes).sum(0) / (1 + couplings.sum(0))
        lengths = sums.norm(dim=1, keepdim=True)
        return lengths**2 / (1 + lengths**2) * sums / lengths

    capsules = primary(a), primary(b)
    votes = [torch.einsum("ih,jhd->ijd", own, network.transforms) for own in capsules]
    logits = [network.prior(own) for own in capsules]
    for _ in range(ITERATIONS):
        found = [elements(*side) for side in zip(votes, logits, strict=True)]
        for side in (0, 1):
            other = side if network.without == "interactive-routing" else 1 - side
            logits[side] = logits[side] + ROUTING_STEP * (votes[side] * (found[side] + found[other])).sum(2)
    weights = (network.output + network.output.T) / 2
    if network.without == "element-interaction":
        return OUTPUT_GAIN * (found[0].flatten() @ weights @ found[1].flatten() + network.bias)
    matrix = torch.cosine_similarity(found[0][:, None], found[1][None], dim=2)
    return OUTPUT_GAIN * ((weights * matrix).sum() + network.bias)


@pytest.mark.parametrize("without", ABLATIONS)
def test_padded_groups_agree_with_the_formulas(without):
    network = random_network(without)
    anchors, candidates = random_texts(1, 70, WINDOW, 9), random_texts(33, 5, 100, 64, 2, 31)
    found = network.interact(network.encode(anchors, 2), network.encode(candidates, 2)).logits
    for group, row, column in np.ndindex(2, 2, 3):
        expected = logit_by_the_formulas(network, anchors[2 * group + row], candidates[3 * group + column])
        assert found[group, row, column].item() == pytest.approx(expected.item(), abs=1e-9)


@pytest.mark.parametrize("without", [None, "interactive-routing"])
def test_only_interactive_routing_depends_on_the_partner(without):
    network = random_network(without)
    found = network.interact(network.encode(random_texts(40)), network.encode(random_texts(7, 20)))
    assert torch.allclose(*found.elements_a[0, 0]) == (without is not None)


def test_a_text_without_words_scores_nothing():
    network, (query, empty, text) = random_network(), random_texts(5, 0, 8)
    assert pair_logits(network, query, [empty, text]).isfinite().tolist() == [False, True]
    assert pair_logits(network, empty, [empty, text]).sigmoid().tolist() == [0, 0]


@pytest.mark.parametrize(
    ("sentence", "bands"),
    [
        ("约定月利率2%", [0]),
        ("约定年利率24.5%", [1]),
        ("月息三分", [1]),
        ("利息3分5厘", [2]),
        ("按30‰的月利率计算", [1]),
        ("日利率万分之五", [0]),
        ("2014年3月利息4分", [2]),
        ("原按月利率5%付息,后改为年利率6%", [2, 0]),
        ("持股51%", []),
        ("利息十分高", []),
    ],
)
def test_rates_fall_into_yearly_bands(sentence, bands):
    assert rate_words(sentence) == [RATE_WORDS[band] for band in bands]


@each_language
def test_scores_depend_on_neither_batch_nor_side(reranker, iacn, language):
    query, *others = TEXTS[language][:6]
    texts = [*others, "\n".join(TEXTS[language])]
    features, *feature_sets = reranker.model.feature_sets([analyse(text) for text in (query, *texts)])
    together = iacn.scores(query, features, list(zip(texts, feature_sets, strict=True)))
    alone = [iacn.scores(*outlined(text), [outlined(query)])[0] for text in texts]
    assert together == pytest.approx(alone, abs=1e-5)
    assert all(0 < score < 1 for score in together)
    assert iacn.scores(query, features, []) == []


@each_language
def test_swapping_b_and_c_mirrors_the_answer_exactly(reranker, language):
    for a, b, c in zip(*(TEXTS[language][start::6] for start in range(3)), strict=False):
        one, other = reranker.triplet(a, b, c), reranker.triplet(a, c, b)
        assert {one.closer, other.closer} == {"b", "c"}
        assert (one.probability, one.b, one.c) == (other.probability, other.c, other.b)


def test_a_tie_is_named_and_still_mirrored(reranker):
    a, b = TEXTS["en"][:2]
    one, other = reranker.triplet(a, b, b + " "), reranker.triplet(a, b + " ", b)
    assert (one.probability, {one.closer, other.closer}) == (0.5, {"b", "c"})
    assert "arbitrary" in one.notices[-1]


@each_language
def test_an_answer_adds_up_and_quotes_exactly(reranker, iacn, language):
    a, b, c = (f"😀 {text}" for text in TEXTS[language][:3])
    answer = reranker.triplet(a, b, c)
    logits = []
    for match, text in ((answer.b, b), (answer.c, c)):
        logits.append(match.baseline + sum(element.contribution for element in match.elements))
        assert match.score == pytest.approx(1 / (1 + math.exp(-logits[-1])), abs=1e-5)
        assert [match.score] == pytest.approx(iacn.scores(*outlined(a), [outlined(text)]), abs=1e-5)
        assert np.shape(match.matrix) == (10, 10)
        for original, side in ((a, "anchor"), (text, "candidate")):
            passages = [passage for element in match.elements for passage in getattr(element, side)]
            assert passages
            assert all(original[one.start : one.end] == one.text and 0 < one.weight <= 1 for one in passages)
    assert answer.closer == "bc"[np.argmax(logits)]
    assert answer.probability == pytest.approx(1 / (1 + math.exp(-np.ptp(logits))), abs=1e-5)


@pytest.mark.parametrize(
    "texts",
    [
        (
            "被告向原告借款五万元，约定月息二分，出具借条一份，由保证人承担连带保证责任。",
            "被告出具借条，借款八万元，月利率1.5%，其友人作为担保人签字。",
            "被告与妻子在夫妻关系存续期间向原告借款五万元，通过银行转账交付，并以房屋抵押。",
        ),
        (
            "被告人深夜翻窗入户，窃取现金及首饰。",
            "被告人趁被害人熟睡，撬门进入室内，盗走手机一部。",
            "被告人醉酒后驾驶轿车，被执勤民警查获。",
        ),
        (
            "The accused stabbed the deceased with a knife, and he died of the injuries.",
            "The appellant shot the victim dead and was convicted of murder.",
            "The assessee claimed a deduction from income tax for depreciation of machinery.",
        ),
    ],
)
def test_plain_triplets_are_answered_rightly(reranker, texts):
    assert reranker.triplet(*texts).closer == "b"


def test_a_long_text_is_read_to_its_ruling_and_the_user_is_told(reranker, iacn):
    facts = [f"第{number}次，被告人窃取他人财物。" for number in range(100)]
    ending = ["本院认为，被告人的行为已构成盗窃罪。", "判决如下：", "被告人犯盗窃罪，判处有期徒刑一年。"]
    sentences = ["经审理查明：被告人多次入户。", *facts, *ending]
    text = "\n".join(sentences)
    reading = iacn.weights("zh").lexicon.read(text, analyse(sentences))
    opening = sentences[: LANGUAGES["zh"].iacn_sentences - 3]
    assert [text[slice(*span)] for span in reading.spans] == opening + ending
    [notice] = reranker.triplet(facts[0], sentences, facts[:2]).notices
    assert (notice.code, notice.values["name"]) == ("iacn_long_text", "B")
    assert "40 of its 104 sentences" in notice


def test_unusable_texts_are_named(reranker):
    english, chinese = TEXTS["en"][0], TEXTS["zh"][0]
    with pytest.raises(TextError, match="text C is blank"):
        reranker.triplet(english, english, " ")
    with pytest.raises(TextError, match="text B has no word that the model knows"):
        reranker.triplet(english, "It is the zzxqy of the qqxzv.", english)
    with pytest.raises(Error, match="across languages"):
        reranker.triplet(english, english, chinese)


def test_missing_and_damaged_weights_are_reported(tmp_path):
    Bundle().copy_to(tmp_path)
    (tmp_path / "iacn-zh.safetensors").write_bytes(b"cut short")
    manifest = json.loads((tmp_path / MANIFEST).read_bytes())
    manifest["files"].remove("iacn-en.safetensors")
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(Error, match=r"no IACN weights for English.*train iacn"):
        Reranker(tmp_path).triplet(*TEXTS["en"][:3])
    with pytest.raises(Error, match=r"zh IACN files .* are damaged"):
        Reranker(tmp_path).triplet(*TEXTS["zh"][:3])


def test_weights_load_once(reranker, iacn):
    assert Iacn.of(reranker.model.bundle, reranker.model.device).weights("en") is iacn.weights("en")


@pytest.mark.cuda
@each_language
def test_cuda_agrees_with_the_cpu(reranker, iacn, language):
    on_card = Reranker(device="cuda")
    query, *others = map(outlined, TEXTS[language][:5])
    found = Iacn.of(on_card.model.bundle, "cuda").scores(*query, others)
    assert found == pytest.approx(iacn.scores(*query, others), abs=5e-3)
    matrices = (np.array(one.triplet(*TEXTS[language][:3]).b.matrix) for one in (on_card, reranker))
    assert np.allclose(*matrices, atol=2e-2)
