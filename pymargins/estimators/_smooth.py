"""A differentiable convex loss, by Newton's method with a line search."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.optimize import brentq

from pymargins._core.numbers import Array
from pymargins._solvers.shape import Shape
from pymargins.estimators._problem import Iterate, Problem


def solve_smooth(problem: Problem, shape: Shape, tol: float) -> Iterator[Iterate]:
    """Newton's iterates, for as long as floats allow progress."""
    theta = np.zeros(problem.shape)
    margins = problem.margins(theta)
    objective = problem.total(shape.values(margins))
    gradient = problem.gradient(shape.slopes(margins))
    stalls, least_gap = 0, np.inf
    while stalls < 5:
        step = -problem.inverse_hessian(_curvatures(shape, margins, objective / problem.costs.sum()))(
            gradient
        )
        decrement = -float(np.vdot(gradient, step)) / 2
        theta = theta + _step_length(problem, shape, theta, margins, step, objective, 2 * decrement) * step
        margins = problem.margins(theta)
        previous, objective = objective, problem.penalty(theta) + problem.total(shape.values(margins))
        gradient = problem.penalty_gradient(theta) + problem.gradient(shape.slopes(margins))
        # The penalty's curvature bounds what W can still gain. Newton's model also sees the intercept.
        gap = max(problem.dual_penalty(gradient), decrement) / objective
        stalls = 0 if objective < previous * (1 - 1e-14) or gap < 0.9 * least_gap else stalls + 1
        least_gap = min(least_gap, gap)
        yield Iterate(
            theta, objective, float(gap), gap <= tol and decrement <= max(tol**2, 1e-13) * objective
        )


def _curvatures(shape: Shape, margins: Array, level: float) -> Array:
    """The second derivative, kept above 0 so that the intercept has a step where the loss is straight."""
    width = (1e-6 if shape.has_derivative else 1e-3) * np.maximum(1, np.abs(margins))
    curvatures = (shape.slopes(margins + width) - shape.slopes(margins - width)) / (2 * width)
    return np.maximum(curvatures, 1e-10 * level / (1 + margins**2))


def _step_length(
    problem: Problem, shape: Shape, theta: Array, margins: Array, step: Array, objective: float, fall: float
) -> float:
    """Where the objective nearly stops falling along `step`, given the rate at which it falls at first."""
    if not fall > 0:
        return 0.0
    change = problem.margins(step)

    @cache
    def slope(length: float) -> float:
        """Relative to the first one, and 0 if that is near enough."""
        point, moved = theta + length * step, margins + length * change
        if not problem.penalty(point) + problem.total(shape.values(moved)) <= objective * (1 + 1e-12):
            return 1.0  # Too far, and the loss may have overflowed.
        rate = np.vdot(problem.penalty_gradient(point), step) + problem.total(shape.slopes(moved) * change)
        return 0.0 if abs(rate) < 0.01 * fall else rate / fall

    low = high = 1.0
    while slope(high) < 0:
        low, high = high, 2 * high
    while slope(low) > 0:
        low, high = low / 8, low
        if low < 1e-100:
            return 0.0
    return brentq(slope, low, high, xtol=1e-9 * low, disp=False)
