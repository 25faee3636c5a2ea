"""The passage in which the deciding court answers what was asked."""

import re
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.judge.judge import Judge
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.similarities import similarities
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Sentence
from legalretrieve_reranker.scoring.scorer import Match

# Nobody is named as the speaker of a headnote, or of a text with no sections.
ANSWERING_VOICES = ("court", None)
# A match is on the issue, so its court has some answer.
ANSWERED_ABOVE = {"match": 0.0, "partial": 0.3}
# A neighbour joins the passage if it is nearly as likely as the best sentence.
NEIGHBOUR_SHARE = 0.6
# The pair finder's weight. Without it, "We conclude" on a side point beats a plain sentence on the question.
ON_POINT = 0.75
OPENING_WORDS = 8
# Three words in lower case, or four Chinese characters. A page number or a bare citation has neither.
_PROSE = re.compile(r"(?:\b[a-z]{2,}\b.*?){3}|[\u3400-\u9fff]{4}", re.DOTALL)


def answer_inputs(parameters: LanguageParameters, query: QuerySide, case: CaseSide) -> tuple[Tensor, ...]:
    bags = case.bags
    openings = [_opening(case, at) for at in range(len(case.sentences))]
    sizes = np.fromiter(map(len, openings), np.int64)
    words = np.insert(
        bags.words[bags.places], bags.lengths.cumsum().repeat(sizes), hash_words(chain(*openings))
    )
    worded = (
        torch.as_tensor(own.astype(np.int64), device=parameters.device)
        for own in (words, bags.lengths + sizes)
    )
    return similarities(parameters, query.whole, bags)[0], case.traits, *worded


def _opening(case: CaseSide, at: int) -> list[str]:
    """Return features for a sentence's first words. English search words lack "we", "thus" and "here"."""
    if case.language != "en":
        return []
    tokens = case.sentences[at].text[:100].encode("ascii", "replace").decode().lower().split()[:OPENING_WORDS]
    return [f"^{token}" for token in (*tokens, " ".join(tokens[:2]), f"@{10 * at // len(case.sentences)}")]


def _may_answer(sentence: Sentence) -> bool:
    return sentence.voice in ANSWERING_VOICES and bool(_PROSE.search(sentence.text))


@torch.inference_mode()
def answering(
    judge: Judge, parameters: LanguageParameters, query: QuerySide, case: CaseSide, found: Match
) -> tuple[int, int] | None:
    """Return the positions of the answer's first and last sentences, or None if the case has no answer."""
    if not found.similar:
        return None
    inputs = answer_inputs(parameters, query, case)
    logits = judge.answer_finder(*inputs).cpu()
    logits[torch.tensor([not _may_answer(one) for one in case.sentences])] = -torch.inf
    if logits.logsumexp(0).sigmoid() <= ANSWERED_ABOVE[found.verdict]:
        return None
    logits += ON_POINT * judge.pair_finder(inputs[0], case.traits_at(found.score)).cpu()
    best = int(logits.argmax())
    near = [
        at
        for at in range(max(best - 1, 0), min(best + 2, len(logits)))
        if (logits[at] - logits[best]).exp() >= NEIGHBOUR_SHARE
        and case.sentences[at].voice == case.sentences[best].voice
    ]
    return near[0], near[-1]
