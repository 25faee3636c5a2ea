"""Quote the passages that were routed to each element."""

import numpy as np
from torch import Tensor

from legalretrieve_reranker.iacn.reading import IacnInput
from legalretrieve_reranker.iacn.records import Passage

PASSAGES_AN_ELEMENT = 3
# In words. An element that gathers less from a sentence has found nothing there to quote.
LEAST_MASS = 0.2


def passages(reading: IacnInput, couplings: Tensor) -> list[list[Passage]]:
    """Return for each row of `couplings` [J, N] the sentences whose words it couples most."""
    owners = np.repeat(np.arange(len(reading.lengths)), reading.lengths)
    text, spans = reading.text, reading.spans
    found = []
    for words in couplings[:, : len(owners)].cpu().numpy():
        masses = np.bincount(owners, words)
        heaviest = np.argsort(-masses, kind="stable")[:PASSAGES_AN_ELEMENT]
        found.append(
            [
                Passage(spans[at][0], spans[at][1], text[slice(*spans[at])], float(masses[at] / masses.sum()))
                for at in heaviest.tolist()
                if masses[at] >= LEAST_MASS
            ]
        )
    return found
