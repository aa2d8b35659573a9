import math

import numpy as np
import pytest

from pymargins import MarginLoss, losses
from pymargins._solvers.shape import shape_of
from tests.catalogue import CATALOGUE

#: For each convex loss: its kinks, whether it is piecewise linear, and its left and right tails.
CONVEX = {
    "hinge": ([1], True, "rises", "levels"),
    "perceptron": ([0], True, "rises", "levels"),
    "constant": ([], True, "levels", "levels"),
    "squared": ([], False, "rises", "rises"),
    **dict.fromkeys(["logistic", "exponential", "dwd"], ([], False, "rises", "fades")),
    **dict.fromkeys(
        ["squared_hinge", "modified_huber", "smooth_hinge(0.5)", "smooth_hinge(3)"],
        ([], False, "rises", "levels"),
    ),
}


@pytest.mark.parametrize("loss", CATALOGUE, ids=repr)
@pytest.mark.parametrize(
    ("height", "width", "shift", "floor"),
    [(1, 1, 0, 0), (100, 0.01, 0, 0), (0.01, 100, 0, 0), (3, 0.7, 0.3, 2)],
)
def test_the_catalogue_in_disguise(loss, height, width, shift, floor):
    def phi(u):
        return height * loss(u / width - shift) + floor

    shape = shape_of(phi)
    if loss.name not in CONVEX:
        a, m, b = shape.dent
        assert a < m < b
        assert phi(m) > np.interp(m, [a, b], [phi(a), phi(b)])
        return
    kinks, straight, left, right = CONVEX[loss.name]
    assert shape.dent is None
    assert shape.kinks == pytest.approx([(kink + shift) * width for kink in kinks], rel=1e-6, abs=1e-9)
    assert shape.differentiable == (not kinks)
    assert (shape.pieces is not None, shape.left.kind, shape.right.kind) == (straight, left, right)
    assert right == "rises" or shape.right.limit == pytest.approx(floor + height * (loss is losses.constant))
    assert shape.is_hinge == (loss is losses.hinge and height == 1)


def test_pieces():
    pieces = shape_of(lambda u: max(0.1, 0.8 - u, 1 - 3 * u, u / 2 - 7)).pieces
    np.testing.assert_allclose(pieces, [[-3, -1, 0, 0.5], [1, 0.8, 0.1, -7]], atol=1e-12)


@pytest.mark.parametrize("at", [-3.3, 0, 0.013, 0.7, 5])
def test_a_small_kink_on_a_curve(at):
    shape = shape_of(lambda u: math.log1p(math.exp(-u)) + 0.001 * max(0, at - u))
    assert shape.kinks == pytest.approx([at], abs=1e-4)


def test_walls_and_overflow():
    assert shape_of(lambda u: math.exp(-u)).differentiable
    assert not shape_of(lambda u: (1 - u) ** 2 if u > -0.5 else math.inf).differentiable
    assert shape_of(lambda u: math.inf if 0.1 < u < 0.2 else 1).dent is not None


def test_a_derivative_is_a_formula_or_nothing():
    assert shape_of(MarginLoss(losses.logistic, name="mine")).has_derivative
    assert not shape_of(MarginLoss(MarginLoss(math.exp))).has_derivative
