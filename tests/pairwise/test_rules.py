from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pytest
import sympy as sp
from scipy.special import expit

from pymargins.pairwise import aggregate

CYCLE = {("A", "B"): F(4, 5), ("B", "C"): F(7, 10), ("C", "A"): F(3, 5)}
COUPLINGS = ["bradley_terry", "wu_lin_weng"]
METHODS = [*COUPLINGS, "maximal_lottery"]


def random_q(n, k, spread=2):
    logits = np.triu(np.random.default_rng(k).normal(0, spread, (n, k, k)), 1)
    return expit(logits - logits.mT)


@pytest.mark.parametrize("kind", [F, float])
@pytest.mark.parametrize(
    ("method", "scores", "winners"),
    [
        ("votes", [1, 1, 1], "ABC"),
        ("advantage", [2 / 5, -1 / 5, -1 / 5], "A"),
        ("bradley_terry", [3 / 7, 2 / 7, 2 / 7], "A"),
        ("wu_lin_weng", [992 / 2338, 599 / 2338, 747 / 2338], "A"),
        ("maximal_lottery", [1 / 3, 1 / 6, 1 / 2], "C"),
    ],
)
def test_the_cycle(kind, method, scores, winners):
    result = aggregate({pair: kind(chance) for pair, chance in CYCLE.items()}, method)
    assert [float(x) for x in result.scores.values()] == pytest.approx(scores, abs=1e-12)
    assert result.winners == tuple(winners)
    if kind is float or method in ("bradley_terry", "maximal_lottery"):
        assert type(result.scores["A"]) is float


def test_wu_lin_weng_is_exact():
    assert list(aggregate(CYCLE, "wu_lin_weng").scores.values()) == [F(n, 2338) for n in (992, 599, 747)]
    with pytest.raises(ValueError, match="needs fractions"):
        aggregate(CYCLE | {("A", "B"): 1 / sp.sqrt(2)}, "wu_lin_weng")


@pytest.mark.parametrize("method", COUPLINGS)
@pytest.mark.parametrize("k", [2, 3, 10, 30])
@pytest.mark.parametrize("decades", [1, 12, 250])
def test_coherent_q_gives_back_p(method, k, decades):
    p = 10 ** np.random.default_rng(0).uniform(-decades, 0, (100, k))
    p /= p.sum(axis=1, keepdims=True)
    q = p[:, :, None] / (p[:, :, None] + p[:, None, :])
    np.testing.assert_allclose(aggregate(q, method).scores, p, rtol=1e-7)


@pytest.mark.parametrize("k", [3, 4, 10, 30])
@pytest.mark.parametrize("spread", [1, 10, 50, 300])
def test_couplings_solve_their_equations(k, spread):
    q = random_q(100, k, spread) * (1 - np.eye(k))
    p = aggregate(q, "bradley_terry").scores + 1e-300
    fitted = (p[:, :, None] / (p[:, :, None] + p[:, None, :])).sum(axis=2) - 0.5
    np.testing.assert_allclose(fitted[p > 1e-200], q.sum(axis=2)[p > 1e-200], atol=1e-9)
    for r, ours in zip(q, aggregate(q, "wu_lin_weng").scores, strict=True):
        matrix = np.pad(np.diag((r * r).sum(axis=0)) - r * r.T, (0, 1), constant_values=1)
        matrix[k, k] = 0
        np.testing.assert_allclose(ours, np.linalg.solve(matrix, np.eye(k + 1)[k])[:k], atol=1e-12)
        assert ours.min() >= 0


@pytest.mark.parametrize("method", COUPLINGS)
def test_certain_contests_give_the_limit(method):
    a, b = np.triu_indices(4, 1)
    q = np.zeros((3**6, 4, 4))
    q[:, a, b] = list(product([0, 0.3, 1], repeat=6))
    q[:, b, a] = 1 - q[:, a, b]
    near = aggregate(q.clip(1e-30, 1), method).scores
    np.testing.assert_allclose(aggregate(q, method).scores, near, atol=1e-9, equal_nan=False)


@pytest.mark.parametrize("method", METHODS)
def test_batches(method):
    q = random_q(12, 10).reshape(3, 4, 10, 10)
    before, result = q.copy(), aggregate(q, method)
    assert result.winners is None
    np.testing.assert_array_equal(result.scores[1, 2], aggregate(q[1, 2], method).scores)
    np.testing.assert_array_equal(q, before)
    assert aggregate(q[:0], method).scores.shape == (0, 4, 10)
    assert aggregate(q[0, 0].astype(np.float32), method).scores.dtype == np.float32
    assert aggregate({("A", "B"): [1, 0.5]}, method).scores["A"] == pytest.approx([1, 0.5])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", [float, np.float32])
def test_rounding_never_breaks_a_tie(method, kind):
    for tenths in np.random.default_rng(1).choice([3, 4, 5, 6, 7], (15, 6)).tolist():
        exact = dict(zip(combinations("ABCD", 2), (F(n, 10) for n in tenths), strict=True))
        rounded = {pair: kind(chance) for pair, chance in exact.items()}
        assert aggregate(rounded, method).winners == aggregate(exact, method).winners
    for k in (3, 7, 31):
        ring = {
            (a, (a + step) % k): kind(0.5 + 0.4 / step) for a in range(k) for step in range(1, k // 2 + 1)
        }
        assert len(aggregate(ring, method).winners) == k
    assert aggregate({("A", "B"): 0.5 + 1e-12}, method).winners == ("A",)


def test_b_and_c_tie_under_bradley_terry():
    assert aggregate({(b, a): float(x) for (a, b), x in CYCLE.items()}, "bradley_terry").winners == ("B", "C")


@pytest.mark.parametrize("k", [4, 10, 40])
@pytest.mark.parametrize("spread", [1e-6, 1, 30])
def test_no_label_beats_a_maximal_lottery(k, spread):
    q = random_q(15, k, spread)
    p, flow = aggregate(q, "maximal_lottery").scores, q - q.mT
    assert p.min() >= 0
    assert (p[:, None] @ flow).min() > -1e-8 * flow.max()


def test_lotteries_with_payoffs_of_very_different_sizes():
    rng = np.random.default_rng(0)
    upper = np.triu(rng.choice([-0.4, 0, 0.4], (60, 6, 6)) * 10.0 ** rng.integers(-12, 1, (60, 6, 6)), 1)
    flow = upper - upper.mT
    assert (aggregate(0.5 + flow, "maximal_lottery").scores[:, None] @ flow).min() > -1e-6


def test_several_maximal_lotteries():
    # A and B tie, and only A beats C: the lotteries are those on A and B with enough weight on A.
    for loss, scores, winners in (
        (0.4, [0.5, 0.5, 0], "AB"),
        (0.1, [2 / 3, 1 / 3, 0], "A"),
        (0.3, [0.5, 0.5, 0], "AB"),
    ):
        result = aggregate({("A", "B"): 0.5, ("A", "C"): 0.7, ("B", "C"): loss}, "maximal_lottery")
        assert list(result.scores.values()) == pytest.approx(scores)
        assert result.winners == tuple(winners)
    assert aggregate(np.full((4, 4), 0.5), "maximal_lottery").scores == pytest.approx([0.25] * 4)


def test_a_narrow_condorcet_winner_takes_the_lottery():
    q = {("A", "B"): 0.5 + 1e-13, ("A", "C"): 0.5 + 1e-13, ("B", "C"): 1}
    assert aggregate(q, "maximal_lottery").winners == ("A",)


@pytest.mark.parametrize(
    ("method", "k"), [("bradley_terry", 501), ("wu_lin_weng", 2001), ("maximal_lottery", 101)]
)
def test_limits(method, k):
    with pytest.raises(ValueError, match=f"limit of K = {k - 1:,}"):
        aggregate(np.full((k, k), 0.5), method)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -0.1, 1.1, 0.123])
def test_one_bad_entry_in_a_batch_is_found(bad):
    q = random_q(1000, 10)
    q[:, 3, 3] = np.nan
    q[-1, 2, 7] = bad
    with pytest.raises(ValueError, match=r"q\[2, 7\]"):
        aggregate(q, "wu_lin_weng")
