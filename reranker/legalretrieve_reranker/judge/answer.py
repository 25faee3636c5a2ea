"""The passage in which the deciding court answers what was asked."""

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.judge.finders import AnswerFinder
from legalretrieve_reranker.judge.sides import CaseSide, QuerySide
from legalretrieve_reranker.judge.similarities import similarities
from legalretrieve_reranker.model.parameters import LanguageParameters

# Nobody is named as the speaker of a headnote, or of a text with no sections.
ANSWERING_VOICES = ("court", None)
ANSWERED_FROM = 0.3
# A neighbour joins the passage if it is nearly as likely as the best sentence.
NEIGHBOUR_SHARE = 0.6


def answer_inputs(parameters: LanguageParameters, query: QuerySide, case: CaseSide) -> tuple[Tensor, ...]:
    bags, device = case.bags, parameters.device
    words = torch.as_tensor(bags.words[bags.places].astype(np.int64), device=device)
    near = similarities(parameters, query.whole, bags)[0]
    return near, case.traits, words, torch.as_tensor(bags.lengths, device=device)


@torch.inference_mode()
def answering(
    finder: AnswerFinder, parameters: LanguageParameters, query: QuerySide, case: CaseSide
) -> tuple[int, int] | None:
    """The positions of the passage's first and last sentences."""
    logits = finder(*answer_inputs(parameters, query, case)).cpu()
    logits[torch.tensor([one.voice not in ANSWERING_VOICES for one in case.sentences])] = -torch.inf
    if logits.logsumexp(0).sigmoid() < ANSWERED_FROM:
        return None
    best = int(logits.argmax())
    near = [
        at
        for at in range(max(best - 1, 0), min(best + 2, len(logits)))
        if (logits[at] - logits[best]).exp() >= NEIGHBOUR_SHARE
        and case.sentences[at].voice == case.sentences[best].voice
    ]
    return near[0], near[-1]
