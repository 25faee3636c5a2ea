"""Named tokens and their rights. Nothing heavy is imported, so a refusal is immediate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from legalretrieve_reranker.errors import Error

Right = Literal["rerank", "search", "write", "metrics"]

TOKEN_VARIABLE = "LEGALRETRIEVE_TOKEN"
MIN_TOKEN_LENGTH = 16
READING: frozenset[Right] = frozenset({"rerank", "search", "metrics"})


@dataclass(frozen=True)
class Token:
    """The log shows `name`, and callers send `secret`."""

    name: str
    secret: str = field(repr=False)
    rights: frozenset[Right]


def tokens_in_force(secret: str | None, named: Sequence[Token] = ()) -> list[Token]:
    """`secret` is that of the environment, which may do everything but write."""
    if secret is None:
        return list(named)
    if len(secret) < MIN_TOKEN_LENGTH or not re.fullmatch("[!-~]+", secret):
        raise Error(f"{TOKEN_VARIABLE} must be {MIN_TOKEN_LENGTH} or more ASCII characters, with no spaces")
    return [*named, Token(TOKEN_VARIABLE, secret, READING)]
