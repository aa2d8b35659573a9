"""The hinge, by a primal-dual interior-point method with a predictor and a corrector.

The primal is min ½‖W‖² + Σ cost · shortfall, where margin + shortfall - surplus = 1 and both are at least 0.
The dual is max Σ cost · alpha - ½‖W(alpha)‖² over 0 ≤ alpha ≤ 1. An intercept adds one balance for each class.
"""

from collections.abc import Iterator

import numpy as np

from pymargins._core.numbers import Array
from pymargins.estimators._problem import Iterate, Problem


def solve_hinge(problem: Problem, tol: float) -> Iterator[Iterate]:
    """The best point so far with its certified gap, for as long as floats allow progress."""
    theta = best = np.zeros(problem.shape)
    margins = problem.margins(theta)
    # Two pairs whose products vanish at the optimum: (alpha, surplus) and (1 - alpha, shortfall).
    duals = np.full((2, *margins.shape), 0.5)
    slacks = np.stack([margins + 1, margins + 2])
    upper, lower = problem.total(1 - margins), 0.0
    while problem.total(duals * slacks) > 1e-17 * upper:
        theta = theta + _advance(problem, theta, margins, duals, slacks)
        margins = problem.margins(theta)
        objective = problem.penalty(theta) + problem.total(np.maximum(0, 1 - margins))
        if objective < upper:
            best, upper = theta, objective
        lower = max(lower, _lower_bound(problem, duals[0]))
        gap = max(1 - lower / upper, np.finfo(float).eps)
        yield Iterate(best, upper, float(gap), gap <= tol)


def _advance(problem: Problem, theta: Array, margins: Array, duals: Array, slacks: Array) -> Array:
    """Moves `duals` and `slacks` in place, and returns the move in theta."""
    ratios = slacks / duals
    curvatures = 1 / ratios.sum(axis=0)
    solve = problem.inverse_hessian(curvatures)
    pull = problem.penalty_gradient(theta)

    def newton(targets: Array) -> tuple[Array, Array, Array, float]:
        """The step towards duals · slacks = duals · targets, and the inverse of its longest length."""
        change = curvatures * (1 - margins + targets[0] - targets[1])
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


def _lower_bound(problem: Problem, alpha: Array) -> float:
    """The dual objective at a feasible point near `alpha`. No W and b have a lower primal objective."""
    alpha = np.minimum(alpha, 1)
    if problem.intercept:
        flows = np.zeros((problem.classes, problem.classes))
        for k, (rows, rivals) in enumerate(zip(problem.rows, problem.rivals, strict=True)):
            flows[k, rivals] = alpha[:, rows] @ problem.costs[rows]
        for rows, factor in zip(problem.rows, _balancing_factors(flows), strict=True):
            alpha[:, rows] *= factor
    return problem.total(alpha) - problem.dual_penalty(problem.gradient(alpha))


def _balancing_factors(flows: Array) -> Array:
    """Factors in (0, 1] for the rows, after which as much flows out of each class as into it.

    They are the stationary distribution of the Markov chain with these rates. Eliminating one state at a time
    needs no subtraction, so small flows balance as accurately as large ones.
    """
    flows = flows.copy()
    for k in range(len(flows) - 1, 0, -1):
        flows[:k, k] /= flows[k, :k].sum()
        flows[:k, :k] += np.outer(flows[:k, k], flows[k, :k])
    factors = np.ones(len(flows))
    for k in range(1, len(flows)):
        factors[k] = factors[:k] @ flows[:k, k]
    return factors / factors.max()
