import math
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import hinge_loss, log_loss

from pymargins import binary
from pymargins.losses import constant, exponential, hinge, logistic, squared, zero_one
from tests.catalogue import CATALOGUE


def barrier(u):
    return math.inf if u < 0 else 0


@pytest.mark.parametrize(
    ("phi", "eta", "s", "values", "risks", "regret"),
    [
        (hinge, F(4, 5), F(-1, 2), [F(3, 2), F(1, 2)], [F(13, 10), F(7, 10)], F(3, 5)),
        (squared, F(3, 5), F(-1), [4, 0], [F(12, 5), F(8, 5)], F(1, 5)),
    ],
)
def test_rational_worked_examples(phi, eta, s, values, risks, regret):
    assert list(phi([s, -s])) == values
    assert list(binary.conditional_risk(eta, [s, -s], phi)) == risks
    assert binary.reflection_gap(eta, s, phi) == risks[0] - risks[1]
    assert (binary.zero_one_risk(eta, s), binary.bayes_risk(eta)) == (eta, 1 - eta)
    assert (binary.decide(s), binary.bayes_decision(eta), binary.regret(eta, s)) == (-1, 1, regret)


def test_logistic_worked_example():
    assert logistic([1, -1]).round(4).tolist() == [0.3133, 1.3133]
    assert binary.conditional_risk(0.25, [1, -1], logistic).round(4).tolist() == [1.0633, 0.5633]
    assert (binary.zero_one_risk(F(1, 4), 1), binary.bayes_risk(F(1, 4))) == (F(3, 4), F(1, 4))
    assert sp.simplify(binary.reflection_gap(F(1, 4), 1, logistic)) == binary.regret(F(1, 4), 1) == F(1, 2)


def test_questions():
    s, phi = sp.Symbol("s"), sp.Function("phi")
    assert (binary.regret(F(7, 10), -0.2), binary.bayes_decision(0.7)) == (F(2, 5), 1)
    assert binary.conditional_risk(0.3, s, phi) == 3 * phi(s) / 10 + 7 * phi(-s) / 10
    assert list(binary.regret(F(1, 2), [-1, 0, 1])) == [0, 0, 0]


def test_constant_loss_cannot_see_regret():
    assert list(binary.conditional_risk(F(4, 5), [-3, 3], constant)) == [1, 1]


def test_ties():
    assert binary.decide([0.0, -0.0, -5e-324]).tolist() == [1, 1, -1]
    assert binary.bayes_decision(0.5) == 1
    assert binary.regret(F(3, 10), 0) == F(2, 5)
    assert (binary.conditional_risk(0.75, 0, zero_one), binary.zero_one_risk(0.75, 0)) == (1, 0.25)


def test_symbols_of_open_sign_give_a_formula_that_can_be_substituted():
    eta, s = sp.symbols("eta s", real=True)
    formula = binary.regret(eta, s)
    assert [formula.subs({eta: F(1, 4), s: value}) for value in (-1, 0, 1)] == [0, F(1, 2), F(1, 2)]


@pytest.mark.parametrize("one", [1.0, F(1)])
def test_zero_times_infinity(one):
    assert list(binary.conditional_risk([one, 0, 0.5], [2, -2, 2], barrier)) == [0, 0, math.inf * sp.S.One]
    assert binary.population_risk([one, 0.5], [1, 1], barrier, [1, 0]) == 0
    with pytest.raises(ValueError, match="infinite"):
        binary.reflection_gap(one, 2, barrier)


def test_overflow_is_an_infinite_loss():
    assert binary.conditional_risk([1, 0.5], 1000, exponential).tolist() == [0, math.inf]


def test_one_class_batch():
    assert binary.loss([1, 1], [2, 2], hinge).tolist() == [0, 0]


@pytest.mark.parametrize(
    "y", [[0, 1], [0, 0], [True, True], np.array([True, True], dtype=object), [1, 2], [F(0), 1], [0.5, 1]]
)
def test_other_label_codings_are_refused(y):
    with pytest.raises(ValueError, match=r"2\*y - 1"):
        binary.loss(y, [1, 2], hinge)


@pytest.mark.parametrize(
    ("y", "s"), [([1, -1], [[1], [2]]), ([[1], [-1]], [1, 2]), ([1], [1, 2]), ([1, -1], 2)]
)
def test_labels_do_not_broadcast(y, s):
    with pytest.raises(ValueError, match="y has shape"):
        binary.loss(y, s, hinge)


def test_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, s = rng.choice([-1, 1], 500), rng.normal(size=500) * 3
    assert binary.loss(y, s, hinge).mean() == pytest.approx(hinge_loss(y, s), rel=1e-12)
    assert binary.loss(y, s, logistic).mean() == pytest.approx(log_loss(y, expit(s)), rel=1e-10)


@given(
    st.fractions(0, 1, max_denominator=20), st.fractions(-4, 4, max_denominator=8), st.sampled_from(CATALOGUE)
)
def test_floats_agree_with_exact_values(eta, s, phi):
    for function in (binary.conditional_risk, binary.reflection_gap):
        assert function(float(eta), float(s), phi) == pytest.approx(float(function(eta, s, phi)), abs=1e-12)
    assert binary.regret(float(eta), float(s)) == pytest.approx(float(binary.regret(eta, s)))


def test_finite_population():
    eta, f, masses = [F(1, 5), F(3, 5), F(9, 10)], [-1, -0.5, 2], [0.5, 0.3, 0.2]
    assert binary.population_risk(eta, f, hinge, masses) == F(59, 100)
    assert binary.population_regret(eta, f, masses) == F(3, 50)
    assert list(binary.population_regret(eta, [f, [1, 1, 1]], masses)) == [F(3, 50), F(3, 10)]
    assert binary.population_regret(eta, 0, masses) == F(3, 10)


def test_finite_population_by_name():
    eta, masses = {"a": 0.25, "b": 1}, pd.Series({"b": 0.25, "a": 0.75})
    assert binary.population_regret(eta, {"b": 1, "a": 1}, masses) == 0.375


@pytest.mark.parametrize(
    ("f", "masses", "message"),
    [
        ([1, 1], [0.5, 0.6], "sums to 1.1"),
        ([1, 1], [1.5, -0.5], "-0.5"),
        ([1, 1, 1], [0.5, 0.5], "3 entries"),
    ],
)
def test_bad_finite_population(f, masses, message):
    with pytest.raises(ValueError, match=message):
        binary.population_regret([0.2, 0.7], f, masses)
