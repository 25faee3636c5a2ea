"""Named tokens and their rights. Nothing heavy is imported, so a refusal is immediate."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from legalretrieve_reranker.errors import Error

if TYPE_CHECKING:
    from legalretrieve_indexer import Filters

Right = Literal["rerank", "search", "write", "metrics"]

TOKEN_VARIABLE = "LEGALRETRIEVE_TOKEN"
MIN_TOKEN_LENGTH = 16
READING: frozenset[Right] = frozenset({"rerank", "search", "metrics"})


@dataclass(frozen=True)
class Token:
    """A token: the log shows `name`, and callers send `secret`. It reaches only cases that pass `filters`."""

    name: str
    secret: str = field(repr=False)
    rights: frozenset[Right]
    filters: "Filters | None" = None


def tokens_in_force(secret: str | None, named: Sequence[Token] = ()) -> list[Token]:
    """Return the named tokens, and that of the environment, which may do everything but write."""
    tokens = list(named)
    if secret is not None:
        tokens.append(Token(TOKEN_VARIABLE, _checked_secret(secret, TOKEN_VARIABLE), READING))
    owners: dict[str, Token] = {}
    for token in tokens:
        if (owner := owners.setdefault(token.secret, token)) is not token:
            raise Error(f"the tokens {owner.name!r} and {token.name!r} have the same secret")
    return tokens


def read_tokens(path: Path) -> list[Token]:
    """Read a TOML file with a table for each token. Anything in doubt raises `Error`, quoting no secret."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as cause:
        raise Error(f"cannot read {path}: {cause.strerror}") from None
    except ValueError as cause:
        raise Error(f"{path} is not TOML in UTF-8: {cause}") from None
    if not tables:
        raise Error(f"{path} holds no token")
    tokens = []
    for number, (name, table) in enumerate(tables.items(), 1):
        if not (isinstance(table, dict) and re.fullmatch(r"\w[\w.@-]{0,63}", name)):
            raise Error(f"{path}: entry {number} must be a table with a plain name, such as [intranet]")
        try:
            tokens.append(_token(name, table))
        except Error as cause:
            raise Error(f"{path}: the token {name!r}: {cause}") from None
    return tokens


def _token(name: str, table: dict[str, object]) -> Token:
    _check_keys(table, ["secret", "rights", "filters"])
    rights = table.get("rights")
    if not (isinstance(rights, list) and rights and all(right in get_args(Right) for right in rights)):
        raise Error(f"rights must be a list of one or more of {', '.join(get_args(Right))}")
    filters = _filters(table["filters"]) if "filters" in table else None
    return Token(name, _checked_secret(table.get("secret"), "secret"), frozenset(rights), filters)


def _filters(given: object) -> "Filters":
    from legalretrieve_indexer import Filters

    if not (isinstance(given, dict) and given):
        raise Error('filters must be a table, such as {metadata = {client = "Acme"}}')
    _check_keys(given, [own.name for own in fields(Filters)])
    filters = Filters(**given)
    # A search drops a blank value. Here that would open other people's cases.
    blank = [name for name in given if not getattr(filters, name)]
    blank += [f"metadata.{name}" for name in given.get("metadata", ()) if name not in filters.metadata]
    if blank:
        raise Error(f"the filter {blank[-1]} is blank")
    return filters


def _check_keys(table: dict[str, object], known: list[str]) -> None:
    if unknown := [key for key in table if key not in known]:
        raise Error(f"unknown key {unknown[0]!r}; choose from {', '.join(known)}")


def _checked_secret(secret: object, name: str) -> str:
    if not (isinstance(secret, str) and len(secret) >= MIN_TOKEN_LENGTH and re.fullmatch("[!-~]+", secret)):
        raise Error(f"{name} must be {MIN_TOKEN_LENGTH} or more ASCII characters, with no spaces")
    return secret
