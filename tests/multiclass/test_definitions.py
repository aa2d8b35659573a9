import math
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, linprog
from scipy.special import softmax
from sklearn.metrics import hinge_loss, log_loss

from pymargins import binary, multiclass
from pymargins.losses import hinge, logistic, squared_hinge
from tests.catalogue import CATALOGUE

P = {"A": F(1, 2), "B": F(3, 10), "C": F(1, 5)}
any_loss = st.sampled_from(CATALOGUE)
eighths = st.integers(-24, 24).map(lambda n: n / 8)


@st.composite
def problems(draw, sizes=(2, 5)):
    k = draw(st.integers(*sizes))
    counts = np.array(draw(st.lists(st.integers(0, 5), min_size=k, max_size=k).filter(any)))
    s = draw(st.lists(eighths, min_size=k, max_size=k))
    weights = draw(st.lists(st.integers(0, 3), min_size=k * k, max_size=k * k))
    return counts / counts.sum(), np.array(s), np.reshape(weights, (k, k))


def test_margins_worked_example():
    s = {"A": F(7, 10), "B": 1.5, "C": -0.2}
    assert multiclass.margins("B", s) == {"A": F(4, 5), "C": F(17, 10)}
    assert (multiclass.loss("B", s, hinge), multiclass.decode(s)) == (F(1, 5), "B")


def test_risk_worked_example():
    s = {"A": 1, "B": 0, "C": -1}
    pairs = multiclass.pair_contributions(P, s, hinge)
    assert pairs == {("A", "B"): F(3, 5), ("A", "C"): F(3, 5), ("B", "C"): F(2, 5)}
    assert multiclass.conditional_risk(P, s, hinge) == F(8, 5)


def test_questions():
    s = {"A": F(0), "B": 1.2, "C": 1.5}
    assert [hinge(margin) for margin in multiclass.margins("C", s).values()] == [0, F(7, 10)]
    assert multiclass.decode(s) == "C"
    p_a, p_b, d = sp.symbols("p_a p_b d")
    phi = sp.Function("phi")
    assert multiclass.pair_risk(p_a, p_b, d, phi) == p_a * phi(d) + p_b * phi(-d)


def test_pairs_are_coupled():
    minima = [multiclass.pair_risk(P[a], P[b], 1, hinge) for a, b in ("AB", "AC", "BC")]
    assert sum(minima) == F(7, 5)
    assert multiclass.conditional_risk(P, {"A": 1, "B": 0, "C": 0}, hinge) == F(3, 2)
    # Minimise over three scores and one slack for each ordered pair.
    ordered = [(y, j) for y in range(3) for j in range(3) if y != j]
    rows = [np.r_[np.eye(3)[j] - np.eye(3)[y], -np.eye(6)[i]] for i, (y, j) in enumerate(ordered)]
    costs = [0, 0, 0, *(float(P["ABC"[y]]) for y, _ in ordered)]
    best = linprog(costs, rows, -np.ones(6), bounds=[(None, None)] * 3 + [(0, None)] * 6)
    assert best.fun == pytest.approx(1.5)


@pytest.mark.parametrize("kind", [float, F])
@pytest.mark.parametrize(
    ("p_a", "p_b", "interval"),
    [
        (0.5, 0.25, (1, 1)),
        (0.5, 0, (1, math.inf)),
        (0.25, 0.5, (-1, -1)),
        (0, 0.5, (-math.inf, -1)),
        (0.25, 0.25, (-1, 1)),
        (0, 0, (-math.inf, math.inf)),
    ],
)
def test_hinge_pair_minimizers(kind, p_a, p_b, interval):
    assert multiclass.hinge_pair_minimizers(kind(p_a), kind(p_b)) == interval
    d = np.arange(-12, 13) / 4
    least = multiclass.pair_risk(p_a, p_b, d, hinge) == 2 * min(p_a, p_b)
    assert (least == ((interval[0] <= d) & (d <= interval[1]))).all()


def test_conventions_that_other_libraries_differ_on():
    assert multiclass.loss([0, 2], [[2, 0, 0], [0, 0, 2]], hinge).tolist() == [0, 0]
    assert multiclass.loss(0, [[-2, -4, -6], [8, 6, 4]], hinge).tolist() == [0, 0]
    assert multiclass.loss(0, [0, 0, 0], hinge) == 2
    assert multiclass.loss(0, [0, 0], squared_hinge, {(0, 1): 3}) == 3


def test_the_true_label_is_never_compared_with_itself():
    def undefined_at_zero(u):
        return abs(u) / abs(u)

    assert multiclass.conditional_risk([0.5, 0.5], [1, 0], undefined_at_zero) == 1


def test_zero_weights_and_probabilities_silence_infinite_losses():
    def barrier(u):
        return math.inf if u < 0 else 1

    assert multiclass.loss(0, [0, 1, -1], barrier, {(0, 1): 0}) == 1
    assert multiclass.conditional_risk([1, 0], [1, 0], barrier) == 1
    assert multiclass.pair_contributions([1, 0], [1, 0], barrier) == {(0, 1): 1}


def test_ties():
    assert (multiclass.decode([1, 3, 3]), multiclass.winners([1, 3, 3])) == (1, (1, 2))
    assert multiclass.winners([sp.log(6), sp.log(2) + sp.log(3), 1]) == (0, 1)
    assert multiclass.winners([F(1, 3), F(1, 3) + F(1, 10**30)]) == (1,)


@pytest.mark.parametrize("function", [multiclass.decode, multiclass.winners])
def test_symbols_cannot_be_ordered(function):
    with pytest.raises(ValueError, match="free symbols"):
        function([sp.Symbol("x", positive=True), 0])


def test_winners_takes_one_vector():
    with pytest.raises(ValueError, match="one score vector"):
        multiclass.winners([[1, 2], [3, 4]])


@pytest.mark.parametrize("y", [3, -1, 1.5, np.nan, np.inf, True, "A", None, F(3, 2), sp.Symbol("y"), 2**70])
def test_bad_labels(y):
    with pytest.raises((ValueError, TypeError), match="y holds"):
        multiclass.loss(y, [0, 1, 2], hinge)


def test_label_k_gets_a_hint():
    with pytest.raises(ValueError, match="start at 0"):
        multiclass.loss([1, 2, 3], np.eye(3), hinge)


@pytest.mark.parametrize(("y", "s"), [([0, 1, 2], [0, 1, 2]), ([[0], [1]], np.eye(2)), ([0], np.eye(2))])
def test_labels_need_a_row_of_scores_each(y, s):
    with pytest.raises(ValueError, match=r"shape \(n, K\)"):
        multiclass.loss(y, s, hinge)


@pytest.mark.parametrize(
    "weights",
    [
        {(0, 1): -1},
        {(0, 2): 1},
        {0: 1},
        {(0, 1): np.nan},
        {(0, 1): [1, 2]},
        [[0, 1], [-1, 0]],
        [1, 1],
        3,
        np.eye(3),
    ],
)
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="weights"):
        multiclass.loss(0, [0, 0], hinge, weights)


def test_names_are_aligned():
    s = pd.DataFrame({"A": [1, 0], "B": [0, 2], "C": [-1, 0]})
    p = pd.Series({"C": 0.2, "A": 0.5, "B": 0.3})
    assert multiclass.conditional_risk(p, s, hinge) == pytest.approx([1.6, 2.8])
    assert multiclass.loss(pd.Series(["C", "B"]), s, hinge).tolist() == [5, 0]
    assert multiclass.decode(s).tolist() == ["A", "B"]
    assert multiclass.margins(["A", "B"], s) == [{"B": 1, "C": 2}, {"A": 2, "C": 2}]
    assert multiclass.margins("A", s)["B"].tolist() == [1, -2]
    assert multiclass.differences(s.iloc[0])["C", "A"] == -2
    assert list(multiclass.pair_contributions(p, s, hinge)) == [("A", "B"), ("A", "C"), ("B", "C")]
    table = pd.DataFrame(1, index=["C", "B", "A"], columns=["B", "A", "C"])
    table.loc["C", "A"] = 10
    for weights in (table, {("C", "A"): 10}, [[1, 1, 1], [1, 1, 1], [10, 1, 1]]):
        assert multiclass.loss("C", s.iloc[0], hinge, weights) == 32


def test_integer_and_tuple_names_are_names():
    assert (
        multiclass.loss(1, {2: 0, 1: 5}, hinge) == multiclass.loss((1, 2), {(0, 1): 0, (1, 2): 5}, hinge) == 0
    )
    assert multiclass.decode({(0, 1): 0, (1, 2): 5}) == (1, 2)


@pytest.mark.parametrize(
    ("p", "message"),
    [
        ({"A": 0.5, "X": 0.5}, r"only s has \['B'\] and only p has \['X'\]"),
        ([0.5, 0.5], "p has no names"),
        (pd.Series([0.5, 0.5], index=["A", "A"]), "'A' more than once"),
    ],
)
def test_names_that_do_not_match(p, message):
    with pytest.raises(ValueError, match=message):
        multiclass.conditional_risk(p, {"A": 1, "B": 0}, hinge)


def test_unknown_label():
    with pytest.raises(ValueError, match=r"'D'.*\['A', 'B', 'C'\]"):
        multiclass.loss("D", P, hinge)


@given(problems(), eighths, any_loss)
def test_shift(problem, shift, phi):
    p, s, w = problem
    assert multiclass.conditional_risk(p, s + shift, phi, w) == multiclass.conditional_risk(p, s, phi, w)


@given(problems(), any_loss, st.randoms())
def test_permutation(problem, phi, random):
    p, s, w = problem
    order = random.sample(range(len(s)), len(s))
    shuffled = multiclass.conditional_risk(p[order], s[order], phi, w[np.ix_(order, order)])
    assert shuffled == pytest.approx(multiclass.conditional_risk(p, s, phi, w))


@given(problems(sizes=(2, 2)), any_loss)
def test_two_classes(problem, phi):
    p, s, _ = problem
    assert multiclass.conditional_risk(p, s, phi) == pytest.approx(
        binary.conditional_risk(p[0], s[0] - s[1], phi)
    )


@given(problems(), any_loss)
def test_float_against_exact_against_pairs(problem, phi):
    p, s, w = problem
    risk = multiclass.conditional_risk(p, s, phi, w)
    assert risk == pytest.approx(float(multiclass.conditional_risk(p, [F(x) for x in s], phi, w)))
    assert risk == pytest.approx(sum(multiclass.pair_contributions(p, s, phi, w).values()))


@given(st.integers(0, 1000), st.integers(2, 20), any_loss)
def test_batch_against_single(seed, k, phi):
    rng = np.random.default_rng(seed)
    y, s, p = rng.integers(k, size=5), np.asfortranarray(rng.normal(size=(5, k))), rng.dirichlet(np.ones(k))
    assert multiclass.loss(y, s, phi).tolist() == [
        multiclass.loss(*row, phi) for row in zip(y, s, strict=True)
    ]
    assert multiclass.conditional_risk(p, s, phi).tolist() == [
        multiclass.conditional_risk(p, r, phi) for r in s
    ]


@pytest.mark.parametrize("phi", CATALOGUE, ids=lambda phi: phi.name)
def test_gradient_against_finite_differences(phi):
    rng = np.random.default_rng(1)
    y, s, w = rng.integers(4, size=6), rng.normal(size=(6, 4)), rng.uniform(size=(4, 4))
    value, gradient = multiclass.loss_and_gradient(y, s, phi, w)
    assert (value == multiclass.loss(y, s, phi, w)).all()
    expected = [approx_fprime(s[i], lambda row, i=i: multiclass.loss(y[i], row, phi, w)) for i in range(6)]
    np.testing.assert_allclose(gradient, expected, atol=1e-5)


def test_two_classes_agree_with_scikit_learn():
    rng = np.random.default_rng(2)
    y, s = rng.integers(2, size=300), rng.normal(size=(300, 2))
    assert multiclass.loss(y, s, hinge).mean() == pytest.approx(hinge_loss(y, s[:, 1] - s[:, 0]))
    assert multiclass.loss(y, s, logistic).mean() == pytest.approx(log_loss(y, softmax(s, axis=1)))


def test_scikit_learn_keeps_only_the_largest_of_our_terms():
    rng = np.random.default_rng(3)
    y, s = rng.integers(4, size=300), rng.normal(size=(300, 4))
    assert hinge(multiclass.margins(y, s)).max(axis=1).mean() == pytest.approx(hinge_loss(y, s))
