"""Our Sinkhorn beside POT's, on the costs between queries and their candidates.

The problems are balanced, the only kind that `ot.solve_batch` takes, and every solver stops at the same
error in the marginals. Search itself solves the relaxed problem, which takes one round.
"""

from itertools import count
from statistics import median

import numpy as np

from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.text.analysis import analyse
from timings.measuring import row, seconds
from timings.setting import SHORT, Setting

TOLERANCE = 1e-3
GROUPS = 4  # of like length, for both batched solvers
QUERIES, REPEATS = 3, 5


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus = setting.corpus(language)
        with CaseIndex.open(setting.filled(language), device="cpu") as index:
            times = [_timed(index, query, setting.depth) for query in corpus.queries[SHORT][:QUERIES]]
        ours, loop, batch = np.mean(times, 0)
        work = f"Transport of {setting.depth} pairs of {corpus.name}"
        row(work, ours, ("a POT loop", loop), faster=10)
        row(work, ours, ("`ot.solve_batch`", batch), faster=2)


def _timed(index: CaseIndex, text: str, depth: int) -> list[float]:
    import ot
    import torch
    from torch.nn.utils.rnn import pad_sequence

    from legalretrieve_reranker.scoring.affinity import ENTROPY
    from legalretrieve_reranker.scoring.alignment import solve
    from legalretrieve_reranker.scoring.transport import sinkhorn

    texts = [hit.case.text for hit in index.search(text, depth, depth, explain=False).hits]
    query, *candidates = index.model.feature_sets([analyse(own) for own in (text, *texts)])
    candidates.sort(key=lambda candidate: len(candidate.masses))
    groups, pairs = [], []
    for places in np.array_split(np.arange(len(candidates)), GROUPS):
        members = [candidates[at] for at in places]
        cost = solve(query, members, index.model.device)[0].clone()
        b = pad_sequence([torch.tensor(member.masses) for member in members], batch_first=True)
        groups.append((cost, torch.tensor(query.masses).repeat(len(members), 1), b))
        for own, member in zip(cost.numpy(), members, strict=True):
            pairs.append((query.masses, member.masses, own[:, : len(member.masses)].copy()))

    def rounds_for(cost: torch.Tensor, a: torch.Tensor, b: torch.Tensor) -> int:
        plans = ((rounds, sinkhorn(cost, a, b, entropy=ENTROPY, rounds=rounds).plan) for rounds in count(1))
        return next(rounds for rounds, plan in plans if (plan.sum(1) - b).norm(dim=1).max() <= TOLERANCE)

    needed = [rounds_for(*group) for group in groups]
    options = {"tol": TOLERANCE, "method": "sinkhorn", "grad": "detach"}
    solvers = (
        lambda: [sinkhorn(*own, entropy=ENTROPY, rounds=n) for own, n in zip(groups, needed, strict=True)],
        lambda: [ot.sinkhorn(*pair, ENTROPY, stopThr=TOLERANCE) for pair in pairs],
        lambda: [ot.solve_batch(cost, ENTROPY, a, b, **options) for cost, a, b in groups],
    )
    with torch.inference_mode():
        return [median(seconds(solver) for _ in range(REPEATS)) for solver in solvers]
