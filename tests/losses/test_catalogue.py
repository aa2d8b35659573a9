import copy
import pickle
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
import sympy as sp
from sklearn.base import clone

from pymargins import MarginLoss, losses
from tests.catalogue import CATALOGUE

every_loss = pytest.mark.parametrize("phi", CATALOGUE, ids=lambda phi: phi.name)
MARGINS = [F(n, 4) for n in (-12, -8, -5, -4, -1, 0, 1, 2, 3, 4, 5, 12)]  # Takes in every kink.
TAILS = [-1e150, -1000, -700, -300, -40, -1e-9, 1e-9, 1 - 2**-30, 20, 40, 300, 700, 1000, 1e150]


@pytest.mark.parametrize(
    ("phi", "expected"),
    [
        (losses.hinge, [3, 1, F(1, 4), 0]),
        (losses.squared, [9, 1, F(1, 16), 1]),
        (losses.squared_hinge, [9, 1, F(1, 16), 0]),
        (losses.modified_huber, [8, 1, F(1, 16), 0]),
        (losses.ramp, [1, 1, F(1, 4), 0]),
        (losses.dwd, [3, 1, F(1, 3), F(1, 8)]),
        (losses.perceptron, [2, 0, 0, 0]),
        (losses.zero_one, [1, 1, 0, 0]),
        (losses.constant, [1, 1, 1, 1]),
        (losses.smooth_hinge(0.5), [F(11, 4), F(3, 4), F(1, 16), 0]),
    ],
)
def test_rational_values(phi, expected):
    assert list(phi([-2, 0, F(3, 4), 2])) == expected


def test_transcendental_values():
    u = sp.log(3)
    assert losses.logistic(u) == sp.log(sp.Rational(4, 3))
    assert losses.exponential(u) == sp.Rational(1, 3)
    assert losses.savage(u) == sp.Rational(1, 16)
    assert losses.sigmoid(u).rewrite(sp.exp) == sp.Rational(1, 5)


@every_loss
def test_floats_agree_with_the_formula_and_its_right_derivative(phi):
    floats = np.array(MARGINS, dtype=float)
    np.testing.assert_allclose(phi(floats), phi(MARGINS).astype(float), rtol=1e-13)
    np.testing.assert_allclose(phi.derivative(floats), phi.derivative(MARGINS).astype(float), rtol=1e-13)


@every_loss
def test_slope_is_the_finite_difference_on_the_right(phi):
    u, h = np.array(MARGINS, dtype=float), 1e-7
    np.testing.assert_allclose(phi.derivative(u), (phi(u + 2 * h) - phi(u + h)) / h, atol=1e-5)


@every_loss
def test_relative_accuracy_in_the_tails(phi):
    (u,) = phi.expr.free_symbols or {sp.Symbol("u", real=True)}
    for ours, formula in ((phi, phi.expr), (phi.derivative, phi.derivative(u))):
        precise = sp.lambdify(u, formula, "mpmath")
        with mpmath.workdps(1000):
            expected = [float(precise(mpmath.mpf(x))) for x in TAILS]
        np.testing.assert_allclose(ours(TAILS), expected, rtol=1e-13, atol=1e-320)


def test_logistic_at_extreme_margins():
    np.testing.assert_allclose(losses.logistic([-1000, 40, 1000]), [1000, 4.248e-18, 0], rtol=1e-4)


@every_loss
def test_rebuilt_from_its_formula(phi):
    rebuilt, u = MarginLoss.from_sympy(phi.expr), np.array(MARGINS, dtype=float)
    np.testing.assert_allclose(rebuilt(u), phi(u), rtol=1e-12)
    np.testing.assert_allclose(rebuilt.derivative(u), phi.derivative(u), rtol=1e-12)


@every_loss
def test_copies_equal_the_original_and_nothing_else(phi):
    for twin in (pickle.loads(pickle.dumps(phi)), copy.copy(phi), clone(phi, safe=False)):
        assert [other for other in CATALOGUE if other == twin] == [phi]
        assert hash(twin) == hash(phi)
    assert b"._" not in pickle.dumps(phi, protocol=0)
    assert MarginLoss(np.abs, name=phi.name) != phi


@every_loss
def test_shows_as_its_formula(phi):
    assert phi._repr_latex_().startswith(r"$\displaystyle \phi(u) = ")


@pytest.mark.parametrize("gamma", [0, -1, np.nan, np.inf, [1, 2], "1", 1j, sp.Symbol("g", positive=True)])
def test_smooth_hinge_refuses_a_bad_width(gamma):
    with pytest.raises((ValueError, TypeError), match="gamma"):
        losses.smooth_hinge(gamma)
