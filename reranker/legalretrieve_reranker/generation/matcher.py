"""IOT-Match's matcher (equation 10): a verdict from the rationales and three candidate explanations."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from legalretrieve_reranker.generation.inputs import Side
from legalretrieve_reranker.generation.seq2seq import Seq2Seq
from legalretrieve_reranker.generation.vocabulary import Ids

WIDTH = 128
SCORE_WIDTH = 32


class Matcher(nn.Module):
    """It takes the mean of the encoder's states for each text."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.read_case, self.read_explanation = _embedding(dimensions), _embedding(dimensions)
        self.join = nn.Linear(2 * WIDTH, WIDTH)  # the perceptron of equations 18 and 19
        self.score = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH), nn.Sigmoid(), nn.Linear(WIDTH, SCORE_WIDTH), nn.Sigmoid()
        )
        self.classify = nn.Linear(3 * SCORE_WIDTH, 3)

    def embed(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """From A, B and K explanations [N, 2 + K, D] to [s_X; s_Y] [N, 2W] and each s_e [N, K, W]."""
        cases = self.read_case(vectors[:, :2].flatten(0, 1))
        explanations = self.read_explanation(vectors[:, 2:].flatten(0, 1))
        return cases.view(len(vectors), -1), explanations.view(len(vectors), -1, WIDTH)

    def forward(self, cases: Tensor, candidates: Tensor) -> Tensor:
        """Logits [N, 3] = W [z_0; z_1; z_2] + b, where z_k = MLP([s_X; s_Y; s_ek])."""
        scores = self.score(torch.cat([cases.unsqueeze(1).expand(-1, 3, -1), candidates], dim=2))
        logits: Tensor = self.classify(scores.flatten(1))
        return logits


def _embedding(dimensions: int) -> nn.Module:
    # Mean states all point much the same way; standardising leaves what tells texts apart.
    return nn.Sequential(
        nn.BatchNorm1d(dimensions, affine=False), nn.Dropout(0.2), nn.Linear(dimensions, WIDTH)
    )


def matcher_rows(reader: Seq2Seq, a: Side, b: Side, explanations: Sequence[str]) -> list[Ids]:
    """The texts that `Matcher.embed` takes, in its order."""
    vocabulary, limit = reader.vocabulary, reader.shape.input_tokens
    cases = [vocabulary.side(side, limit // 2) for side in (a, b)]
    return cases + [vocabulary.text(text, limit) for text in explanations]
