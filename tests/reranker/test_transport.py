import numpy as np
import ot
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from legalretrieve_reranker.scoring.affinity import ENTROPY, RELAXATION, affinity, transport_plan
from legalretrieve_reranker.scoring.transport import sinkhorn

problems = st.tuples(st.integers(0, 10_000), st.integers(1, 9), st.integers(1, 9))


def problem(seed, rows, columns):
    random = np.random.default_rng(seed)
    a, b = random.uniform(0.2, 1, rows), random.uniform(0.2, 1, columns)
    return random.uniform(0, 1.5, (rows, columns)), a / a.sum(), b / b.sum()


def solve(cost, a, b, dtype=torch.float64, **options):
    found = sinkhorn(*(torch.tensor(np.array([part]), dtype=dtype) for part in (cost, a, b)), **options)
    return found.plan[0].numpy(), float(found.residual[0])


@given(problems)
def test_the_balanced_plan_is_pots(shape):
    cost, a, b = problem(*shape)
    plan, residual = solve(cost, a, b, entropy=0.3, rounds=60)
    np.testing.assert_allclose(plan, ot.sinkhorn(a, b, cost, 0.3, stopThr=1e-12), atol=1e-7)
    assert residual < 1e-6


@given(problems)
def test_the_relaxed_plan_is_pots_with_the_iterations_that_search_uses(shape):
    cost, a, b = problem(*shape)
    expected = ot.sinkhorn_unbalanced(a, b, cost, ENTROPY, (float("inf"), RELAXATION), stopThr=1e-12)
    plan = transport_plan(*(torch.tensor(part[None], dtype=torch.float32) for part in (cost, a, b)))[0]
    np.testing.assert_allclose(plan, expected, atol=2e-3)
    np.testing.assert_allclose(plan.sum(1), a, atol=1e-6)


@pytest.mark.parametrize("a", [[0.5, 0.5], [1.0, 0.0]])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_huge_costs_and_zero_weights_keep_their_marginals(a, dtype):
    plan, _ = solve([[900, 950], [950, 900]], a, [0.5, 0.5], dtype, entropy=0.01)
    np.testing.assert_allclose(plan.sum(1), a, atol=1e-5)
    np.testing.assert_allclose(plan.sum(0), [0.5, 0.5], atol=1e-2)


def test_the_residual_tells_of_an_unfinished_plan():
    cost, a, b = problem(1, 8, 8)
    assert solve(cost, a, b, entropy=0.01, rounds=1)[1] > 100 * solve(cost, a, b, entropy=0.01, rounds=400)[1]


@given(problems, st.sampled_from([None, RELAXATION]))
def test_padding_and_batch_mates_change_nothing(shape, relaxation):
    cost, a, b = problem(*shape)
    other, other_a, other_b = problem(shape[0] + 1, 12, 14)
    padded = np.full((12, 14), -7.0)
    padded[: len(a), : len(b)] = cost
    batch = [padded, other], [np.pad(a, (0, 12 - len(a))), other_a], [np.pad(b, (0, 14 - len(b))), other_b]
    plan = sinkhorn(
        *(torch.tensor(np.array(part)) for part in batch), entropy=0.1, relaxation=relaxation
    ).plan
    alone, _ = solve(cost, a, b, entropy=0.1, relaxation=relaxation)
    np.testing.assert_allclose(plan[0], np.pad(alone, ((0, 12 - len(a)), (0, 14 - len(b)))), atol=1e-12)


def test_the_gradient_is_the_numerical_one():
    cost, a, b = (torch.tensor(part[None]) for part in problem(3, 3, 4))
    assert torch.autograd.gradcheck(
        lambda cost: sinkhorn(cost, a, b, entropy=0.2, relaxation=0.2, rounds=12).plan, cost.requires_grad_()
    )


def test_affinity_is_distance_less_a_bonus_for_rationales_of_one_type():
    a, b = functional.normalize(torch.randn(2, 1, 3, 8, generator=torch.Generator().manual_seed(0)), dim=-1)
    types = functional.one_hot(torch.tensor([[0, 1, 2]]), 4).float()
    expected = torch.cdist(a, b) - 0.1 * torch.diag(torch.tensor([0.0, 1, 1]))
    torch.testing.assert_close(affinity(a, b, types, types), expected)
