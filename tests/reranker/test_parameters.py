import json
import re
import shutil

import numpy as np
import pytest
import torch
from torch.nn import functional

from legalretrieve import Error, Reranker
from legalretrieve_reranker.features.basis_predictor import BasisPredictor, basis_vector, probability
from legalretrieve_reranker.features.tagger import DILATIONS, Tagger
from legalretrieve_reranker.features.terms import hash_basis
from legalretrieve_reranker.model.bundle import SHIPPED
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.records import Basis
from legalretrieve_training.release import PROVENANCE, file_digests

LABELS = [
    Basis("charge", "盗窃罪"),
    Basis("cause", "离婚纠纷"),
    Basis("statute", "甲"),
    Basis("statute", "乙"),
]
RARITIES = np.full(16, 32, np.uint8)


@torch.no_grad()
def test_the_tagger_is_a_stack_of_gated_dilated_convolutions_over_each_case():
    torch.manual_seed(0)
    tagger, lengths = Tagger(8, width=6).eval(), [1, 19, 4]
    vectors, sections = functional.normalize(torch.randn(24, 8)), torch.randint(5, (24,))
    expected = []
    for own, parts in zip(vectors.split(lengths), sections.split(lengths), strict=True):
        state = (tagger.read_vector(own * 8**0.5) + tagger.read_section.weight.T[parts]).relu().T
        for layer, dilation in zip(tagger.layers, DILATIONS, strict=True):
            kernel = layer.weight.reshape(12, 3, 6).transpose(1, 2)
            value, gate = functional.conv1d(state, kernel, layer.bias, 1, dilation, dilation).chunk(2)
            state = state + value * gate.sigmoid()
        expected.append(tagger.classify(state.T))
    torch.testing.assert_close(tagger(vectors, sections, lengths), torch.cat(expected))


def test_each_group_of_labels_gets_one_distribution():
    predictor = BasisPredictor(5, 4, LABELS)
    probabilities = predictor([np.array([1, 2, 2]), np.zeros(0, np.int64)]).exp().detach()
    torch.testing.assert_close(probabilities.reshape(2, 2, 2).sum(2), torch.ones(2, 2))


def test_a_stated_charge_silences_predicted_charges_and_causes_but_not_statutes():
    stated = [Basis("charge", "诈骗罪")]
    found = basis_vector(BasisPredictor(5, 4, LABELS), RARITIES, stated, np.float32([0.5, 0.5, 0.999, 0.001]))
    weights = dict(zip(found.terms.tolist(), found.weights.tolist(), strict=True))
    charge, statute = hash_basis([*stated, LABELS[2]]).tolist()
    assert weights.keys() == {charge, statute}
    assert probability("statute", weights[statute]) == pytest.approx(0.999)
    assert np.linalg.norm(found.weights) <= 1


def test_stored_weights_are_close_and_storing_them_again_changes_nothing():
    weights = {"embeddings": torch.randn(9, 32) * torch.arange(9).unsqueeze(1), "bias": torch.randn(5)}
    once = expand(compress(weights))
    torch.testing.assert_close(once, weights, atol=0.15, rtol=0)
    torch.testing.assert_close(expand(compress(once)), once)


def test_the_shipped_weights_keep_to_their_size():
    # They deflate by a fifth, and the wheel must stay under 95 MB.
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) <= 112_000_000


def test_the_shipped_weights_are_exactly_those_that_the_provenance_lists():
    provenance = json.loads((SHIPPED / PROVENANCE).read_bytes())
    assert re.fullmatch("[0-9a-f]{40}", provenance["commit"])
    made = [path for path in SHIPPED.rglob("*.*") if path.suffix != ".md" and path.name != PROVENANCE]
    assert file_digests(SHIPPED, made) == provenance["files"]


def test_the_vocabularies_hold_no_common_names():
    names = {
        "zh": ["张三", "王某", "李某某", "张伟", "王建国", "刘洋"],
        "en": ["smith", "singh", "kumar", "john"],
    }
    for language, own in names.items():
        assert not set(own) & set(json.loads((SHIPPED / f"{language}.json").read_bytes())["vocabulary"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en.safetensors", b"cut short", "en files of the model .* are damaged"),
        ("en.json", b"{}", "en files of the model .* are damaged"),
        ("manifest.json", b'{"format": 99}', "has format 99"),
        ("manifest.json", b"[", "is not a model folder"),
    ],
)
def test_a_damaged_model_is_named(tmp_path, name, content, message):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_bytes(content)
    with pytest.raises(Error, match=message):
        Reranker(folder).compare("The tenant paid no rent.", "The tenant paid late.")
