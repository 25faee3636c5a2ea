"""What a user can set in stages two and three. Torch-free, as the commands read their defaults here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GeneratorSettings:
    base: str
    retrain_tagger: bool = False
    freeze_encoder: bool = False
    input_tokens: int = 512
    output_tokens: int = 256
    folds: int = 2
    no_refit: bool = False
    shared_epochs: int = 5
    epochs: int = 10
    batch_size: int = 8
    learning_rate: float = 3e-4


@dataclass(frozen=True)
class MatcherSettings:
    ablation: bool = False
    epochs: int = 30
    batch_size: int = 16
    auxiliary_weight: float = 1.0
