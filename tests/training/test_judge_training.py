"""All sentences here are fictional."""

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from legalretrieve_reranker.judge.networks import RELATIONS, LateCrossEncoder
from legalretrieve_reranker.judge.tokens import Pieces
from legalretrieve_reranker.judge.transformer import Shape, Transformer
from legalretrieve_training.judge.backbones import converted
from legalretrieve_training.judge.calibration import OPPOSITES_AS_AGREEING, RIGHT_PAIRS, calibrate
from legalretrieve_training.judge.examples import LabelledPair, WrittenPair, written_pairs
from legalretrieve_training.judge.flips import flipped
from legalretrieve_training.judge.reading import CachedNetwork, Schedule
from legalretrieve_training.judge.searches import Proposal
from legalretrieve_training.loop import Run

SIZES = {"vocab_size": 30, "hidden_size": 16, "intermediate_size": 64, "initializer_range": 0.5}
SIZES |= {"num_hidden_layers": 2, "num_attention_heads": 4, "layer_norm_eps": 1e-7}


@pytest.mark.filterwarnings("ignore:.*torch.jit.script:DeprecationWarning")
@pytest.mark.parametrize("relative", [False, True])
@torch.no_grad()
def test_the_transformer_equals_hugging_faces(relative):
    from transformers import DebertaV2Config, DebertaV2Model

    torch.manual_seed(0)
    disentangled = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "share_att_key": True}
    disentangled |= {"position_buckets": 256, "position_biased_input": False, "norm_rel_ebd": "layer_norm"}
    theirs = (
        DebertaV2Model(DebertaV2Config(**SIZES, **disentangled))
        if relative
        else BertModel(BertConfig(**SIZES))
    )
    shape = Shape(30, 2, 4, 16, 20, relative, 1e-7)
    ours = Transformer(shape)
    ours.load_state_dict(converted(theirs.eval().state_dict(), shape, list(range(30))))
    texts = [[1, 5, 9, 2], list(range(3, 23)), [7]]
    for text, states in zip(texts, ours(texts), strict=True):
        torch.testing.assert_close(states, theirs(torch.tensor([text]))[0][0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("sentence", "opposites"),
    [
        ("双方签订的租赁合同无效。", {"双方签订的租赁合同有效", "双方签订的租赁合同合法有效"}),
        ("被告向原告借款五万元。", {"原告向被告借款五万元"}),
        ("没有证据显示合同有效。", set()),
        ("若双方的租赁合同有效。", set()),
        ("The statute is applicable here.", {"The statute is inapplicable here."}),
        ("We ask whether the statute is applicable.", set()),
    ],
)
def test_only_a_plain_clause_is_flipped(sentence, opposites):
    made = [
        pair
        for seed in range(9)
        for pair in flipped("en" if sentence.isascii() else "zh", sentence, np.random.default_rng(seed))
    ]
    assert {text for text, _, relation in made if relation == "opposite"} == opposites


def test_no_written_pair_mixes_a_held_out_case_with_another():
    written = [WrittenPair(("set", str(at)), "", *[str(at)] * 6) for at in range(80)]
    pairs = list(written_pairs(written, np.random.default_rng(0)))
    held, rest = (
        {text for pair in pairs if pair.held_out == side for text in pair[:2]} for side in (True, False)
    )
    assert held and rest and not held & rest


def test_the_late_blocks_learn_that_one_negation_makes_an_opposite():
    torch.manual_seed(0)
    verbs = "abcdef"
    network = LateCrossEncoder(Shape(11, 1, 2, 16, 12, False, 1e-7))
    torch.nn.init.normal_(network.transformer.embeddings)
    reader = CachedNetwork(
        Pieces([(piece, -1.0) for piece in ("<s>", "</s>", "<unk>", "▁", "n", *verbs)]), network
    )
    pairs = [
        LabelledPair(a + verb, b + verb, "agrees" if a == b else "opposite", False)
        for verb in verbs
        for a in ("", "n")
        for b in ("", "n")
    ]
    reader.train(Run(), "xor", pairs[4:] * 8, Schedule(3, 1e-3, 8))
    assert [RELATIONS[at] for at in reader.predict(pairs[:4]).argmax(1)] == [
        pair.relation for pair in pairs[:4]
    ]


def test_thresholds_keep_their_promises_on_the_pairs_that_chose_them():
    torch.manual_seed(0)
    labels = torch.multinomial(torch.tensor([0.3, 0.15, 0.15, 0.4]), 2000, True)
    logits = 2 * torch.eye(4)[labels] + torch.randn(2000, 4)
    proposals = [Proposal(LabelledPair("", "", RELATIONS[at], True), None, None) for at in labels]
    limits = calibrate(proposals, logits, torch.zeros(2000), torch.ones(2000, dtype=torch.bool))
    assert limits.sharpness == pytest.approx(2, abs=0.3)  # the Bayes rule for this noise
    points = (limits.point[0] * (logits[:, :3].logsumexp(1) - logits[:, 3]) + limits.point[2]).sigmoid()
    shown = points >= limits.point_from
    assert (labels[shown] != 3).float().mean() >= RIGHT_PAIRS - 0.01
    agreeing = shown & ((limits.sharpness * logits[:, :3]).softmax(1)[:, 0] >= limits.agrees_from)
    assert agreeing[labels == 1].float().mean() <= OPPOSITES_AS_AGREEING + 0.01
