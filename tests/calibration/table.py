"""The closed forms of the course, typed in independently of the package."""

from fractions import Fraction
from functools import cache

import numpy as np
import sympy as sp

from pymargins import MarginLoss, losses
from pymargins.calibration import analyze

u, eta, theta = sp.symbols("u eta theta", real=True)
m = 1 - eta
ENTROPY = -eta * sp.log(eta) - m * sp.log(m)
SQUARE = (2 * eta - 1, 4 * eta * m, theta**2)

# s*, H and ψ, for η > ½.
TABLE = {
    losses.hinge: (1, 2 * m, theta),
    losses.logistic: (sp.log(eta / m), ENTROPY, sp.log(2) - ENTROPY.subs(eta, (1 + theta) / 2)),
    losses.exponential: (sp.log(eta / m) / 2, 2 * sp.sqrt(eta * m), 1 - sp.sqrt(1 - theta**2)),
    losses.squared: SQUARE,
    losses.squared_hinge: SQUARE,
    losses.modified_huber: SQUARE,
    losses.sigmoid: (sp.oo, 2 * m, theta),
    losses.ramp: (1, m, theta),
    losses.savage: (sp.log(eta / m), eta * m, theta**2 / 4),
    losses.dwd: (sp.sqrt(eta / m) / 2, m + sp.sqrt(eta * m), (1 + theta - sp.sqrt(1 - theta**2)) / 2),
    losses.zero_one: (1, m, theta),
    losses.perceptron: (0, 0, 0),
    losses.constant: (0, 1, 0),
    losses.smooth_hinge(Fraction(1, 2)): (
        1 - m / (2 * eta),
        m * (2 - 1 / (4 * eta)),
        theta * (1 + 2 * theta) / (2 + 2 * theta),
    ),
}
NOT_CONVEX = (losses.sigmoid, losses.ramp, losses.savage, losses.zero_one)

KINKED = MarginLoss.from_sympy(sp.Max(0, 1 - u, 1 - 2 * u))
INDICATOR = MarginLoss.from_sympy(sp.Piecewise((1, u < 0), (0, True)))
CLIPPED = MarginLoss.from_sympy(sp.Min(1, sp.Max(0, sp.Rational(3, 4) - u)))


def at(expr, symbol, points):
    return sp.lambdify(symbol, expr)(points) + np.zeros(np.shape(points))


@cache
def analysis(phi, method):
    """The analysis of a loss with its formula, or as a bare function."""
    return analyze(phi if method == "symbolic" else lambda x: phi(x))
