"""The hinge, sharp or rounded, by a primal-dual interior-point method with a predictor and a corrector.

These losses are φ(u) = max of alpha · (1 - u) - softness · alpha² / 2 over 0 ≤ alpha ≤ cap. So the dual problem
is to maximise Σ cost · (alpha - softness · alpha² / 2) - ½‖W(alpha)‖², and an intercept adds one balance for each
class. At the optimum, margin + softness · alpha + shortfall - surplus = 1, where only an alpha of 0 has a surplus
and only an alpha at the cap has a shortfall.
"""

from collections.abc import Iterator

import numpy as np

from pymargins._core.numbers import Array
from pymargins._solvers.graphs import stationary
from pymargins._solvers.shape import Shape
from pymargins.estimators._losses import Corner
from pymargins.estimators._problem import Iterate, Problem


def solve_hinge(problem: Problem, shape: Shape, corner: Corner, tol: float) -> Iterator[Iterate]:
    """The best point so far with its certified gap, for as long as floats allow progress."""
    theta = best = np.zeros(problem.shape)
    margins = problem.margins(theta)
    upper, lower = problem.total(shape.values(margins)), 0.0
    # Two pairs whose products vanish at the optimum: (alpha, surplus) and (cap - alpha, shortfall).
    alpha = np.full_like(margins, shape.at_zero / 5)
    duals = np.stack([alpha, corner.cap - alpha])
    slacks = alpha / duals
    while True:
        theta = theta + _advance(problem, corner.softness, theta, margins, duals, slacks)
        margins = problem.margins(theta)
        objective = problem.penalty(theta) + problem.total(shape.values(margins))
        if objective < upper:
            best, upper = theta, objective
        lower = max(lower, _lower_bound(problem, corner, duals[0]))
        gap = float(max(1 - lower / upper, np.finfo(float).eps))
        yield Iterate(best, upper, gap, gap <= tol)
        if not problem.total(duals * slacks) > 1e-17 * upper:
            return


def _advance(
    problem: Problem, softness: float, theta: Array, margins: Array, duals: Array, slacks: Array
) -> Array:
    """Moves `duals` and `slacks` in place, and returns the move in theta."""
    ratios = slacks / duals
    curvatures = 1 / (softness + ratios.sum(axis=0))
    solve = problem.inverse_hessian(curvatures)
    pull = problem.penalty_gradient(theta)

    def newton(targets: Array) -> tuple[Array, Array, Array, float]:
        """The step towards duals · slacks = duals · targets, and the inverse of its longest length."""
        change = curvatures * (1 - margins - softness * duals[0] + targets[0] - targets[1])
        d_theta = solve(problem.gradient(duals[0] + change) - pull)
        change -= curvatures * problem.margins(d_theta)
        d_duals = np.stack([change, -change])
        d_slacks = targets - slacks - ratios * d_duals
        return d_theta, d_duals, d_slacks, -min((d_duals / duals).min(), (d_slacks / slacks).min())

    _, d_duals, d_slacks, excess = newton(np.zeros((2, 1, 1)))
    length = 1 / max(1, excess)
    now = problem.total(duals * slacks)
    predicted = problem.total((duals + length * d_duals) * (slacks + length * d_slacks))
    mean = now / (2 * len(margins) * problem.costs.sum())
    d_theta, d_duals, d_slacks, excess = newton(((predicted / now) ** 3 * mean - d_duals * d_slacks) / duals)
    length = 1 / max(1, excess / 0.99)
    duals += length * d_duals
    slacks += length * d_slacks
    return length * d_theta


def _lower_bound(problem: Problem, corner: Corner, alpha: Array) -> float:
    """The dual objective at a feasible point near `alpha`. No W and b have a lower primal objective."""
    alpha = np.minimum(alpha, corner.cap)
    if problem.intercept:
        flows = np.zeros((problem.classes, problem.classes))
        for k, (rows, rivals) in enumerate(zip(problem.rows, problem.rivals, strict=True)):
            flows[k, rivals] = alpha[:, rows] @ problem.costs[rows]
        # Scaled by these, as much flows out of each class as into it.
        factors = stationary(flows.T[None])[0]
        for rows, factor in zip(problem.rows, factors / factors.max(), strict=True):
            alpha[:, rows] *= factor
    return problem.total(alpha - corner.softness * alpha**2 / 2) - problem.dual_penalty(
        problem.gradient(alpha)
    )
