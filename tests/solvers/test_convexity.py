"""Whoever asks whether a loss is convex gets one answer."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from pymargins import MarginLoss
from pymargins.calibration import analyze
from pymargins.estimators import MarginClassifier
from pymargins.multiclass import minimize_risk

U = sp.Symbol("u")


def bumpy(at, half_width, height=0.5):
    return lambda u: np.maximum(0, 1 - u) + height * np.maximum(0, 1 - np.abs(u - at) / half_width)


def is_refused(call):
    try:
        call()
    except ValueError as error:
        return "not convex" in str(error)
    return False


def verdicts(phi):
    return (
        analyze(phi).convex,
        not is_refused(lambda: minimize_risk([0.5, 0.3, 0.2], phi)),
        not is_refused(lambda: MarginClassifier(phi).fit([[0], [1]], [0, 1])),
    )


@pytest.mark.parametrize(
    "phi",
    [
        bumpy(1.01, 0.008),
        lambda u: max(0, 1 - u) + 0.5 * (abs(u - 1.01) < 0.008),
        MarginLoss.from_sympy(sp.Max(0, 1 - U) + sp.Max(0, 1 - 10**6 * abs(U - sp.Rational(101, 100))) / 2),
        MarginLoss.from_sympy(sp.Max(0, 1 - U) + sp.Piecewise((1, (U > 3.00001) & (U < 3.00002)), (0, True))),
    ],
)
def test_a_narrow_bump_is_not_convex_for_anyone(phi):
    assert verdicts(phi) == (False, False, False)


def test_without_its_bump_the_hinge_is_convex_for_everyone():
    assert verdicts(bumpy(1.01, 0.008, height=0)) == (True, True, True)


@settings(max_examples=12)
@given(st.floats(-3, 3), st.sampled_from([-1, 1]), st.floats(-6, -1))
def test_they_agree_on_any_bump_and_see_one_of_the_stated_width(size, side, width):
    found = set(verdicts(bumpy(side * 10**size, 10 ** (size + width))))
    assert found == {False} if 10**width > 0.0011 else len(found) == 1
