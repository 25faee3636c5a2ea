"""A pretrained tokenizer, followed by the six marks and by new pieces for the characters that it lacks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from tokenizers import Tokenizer

from legalretrieve_reranker.generation.inputs import MARKS, Side, rationales

Ids = tuple[int, ...]

_SURROGATE = re.compile("[\ud800-\udfff]")
# WordPiece decoders put a space after every Chinese character.
_SPACE_IN_CHINESE = re.compile("(?<=[\u3001-\u9fff\uff01-\uff5e]) (?=[\u3001-\u9fff\uff01-\uff5e])")
MAX_CHARACTERS_A_TOKEN = 16


def runs_of(characters: Iterable[str]) -> re.Pattern[str]:
    """Matches a run of the characters with its outer spaces, which the pretrained tokenizer would lose."""
    wanted = re.escape("".join(sorted(set(characters) - {" "})))
    return re.compile(f"( ?[{wanted}][{wanted} ]*)" if wanted else "(?!)")


class Vocabulary:
    """Ids below `first_mark` are the pretrained model's. Text never turns into a mark or a special token."""

    def __init__(self, pretrained: Tokenizer, pieces: Tokenizer, first_mark: int) -> None:
        self.pretrained, self.pieces, self.first_mark = pretrained, pieces, first_mark
        self.first_piece = first_mark + len(MARKS)
        self.size = self.first_piece + pieces.get_vocab_size()
        pretrained.no_padding()
        pretrained.no_truncation()
        pretrained.encode_special_tokens = True
        self._special = {at for at, token in pretrained.get_added_tokens_decoder().items() if token.special}
        self._new_runs = runs_of(piece for piece in pieces.get_vocab() if len(piece) == 1)
        probe = pretrained.encode("a")
        self._opening = probe.ids[: probe.special_tokens_mask.index(0)]
        self._closing = probe.ids[len(probe.ids) - probe.special_tokens_mask[::-1].index(0) :]

    def encode(self, text: str, limit: int) -> list[int]:
        """At most `limit` tokens. Unknown characters are left out."""
        parts = self._new_runs.split(_SURROGATE.sub("", text[: limit * MAX_CHARACTERS_A_TOKEN]))
        ids: list[int] = []
        for at, part in enumerate(parts):
            if at % 2:
                ids += (self.first_piece + piece for piece in self.pieces.encode(part).ids)
            else:
                known = self.pretrained.encode(part, add_special_tokens=False).ids
                ids += (token for token in known if token not in self._special)
        return ids[:limit]

    def decode(self, ids: Sequence[int]) -> str:
        parts = [
            "".join(self.pieces.id_to_token(token - self.first_piece) or "" for token in run)
            if new
            else self.pretrained.decode([token for token in run if token < self.first_mark])
            for new, run in groupby(ids, lambda token: token >= self.first_piece)
        ]
        return _SPACE_IN_CHINESE.sub("", "".join(parts)).strip()

    def text(self, text: str, limit: int) -> Ids:
        """An encoder's input for a plain text."""
        return (*self._opening, *self.encode(text, self._room(limit)), *self._closing)

    def side(self, sentences: Side, limit: int) -> Ids:
        """[T1; x1; ...; Tm; xm]. Past the limit the longest sentences lose their ends, so all are seen."""
        room = self._room(limit)
        rows = [
            [*([self.first_mark + MARKS.index(mark)] if mark else []), *self.encode(text, room)]
            for mark, text in sentences[:room]
        ]
        longest = bisect_right(range(1, room + 1), room, key=lambda n: sum(min(n, len(row)) for row in rows))
        return (*self._opening, *(token for row in rows for token in row[:longest]), *self._closing)

    def pair(self, a: Side, b: Side, limit: int) -> Ids:
        """The generators' input: the rationales of A, then those of B, each within half the limit."""
        return self.side(rationales(a), limit // 2) + self.side(rationales(b), limit // 2)

    def _room(self, limit: int) -> int:
        return limit - len(self._opening) - len(self._closing)
