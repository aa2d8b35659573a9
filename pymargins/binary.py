r"""Two classes: losses, decisions, risks and regret.

Labels are -1 and +1, `s` is a score, and `eta` is :math:`\eta = P(Y = +1 \mid X = x)`.
A score of 0 predicts +1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pymargins._core import arguments as _check
from pymargins._core.arguments import Argument, argument
from pymargins._core.blocks import evaluate
from pymargins._core.labels import vector
from pymargins._core.loss import as_loss
from pymargins._core.numbers import Array, if_nonnegative, infinite, times, total
from pymargins._solvers import fast
from pymargins.typing import Distribution, Numbers, Phi, Pointwise, Values, Vector

__all__ = [
    "bayes_decision",
    "bayes_risk",
    "conditional_risk",
    "decide",
    "loss",
    "population_regret",
    "population_risk",
    "reflection_gap",
    "regret",
    "zero_one_risk",
]


def _eta(eta: Any) -> Argument:
    return argument("eta", eta, _check.probability)


def _score(s: Any) -> Argument:
    return argument("s", s, _check.score)


def loss(y: Numbers, s: Numbers, phi: Phi) -> Values:
    r"""The margin loss :math:`\phi(ys)` of each score.

    `y` is one label, or has exactly the shape of `s`.

    Examples
    --------
    >>> from pymargins.losses import hinge
    >>> loss([1, -1], [0.5, 0.5], hinge)
    array([0.5, 1.5])
    """
    phi, truth, scores = as_loss(phi), _check.binary_labels(y), _score(s)
    _check.one_label_per_case(truth, scores)
    return evaluate(
        lambda y, s: phi.values(y * s), truth, scores, exact=phi.symbolic, fast=fast.form("binary", phi)
    )


def decide(s: Numbers) -> Values:
    r"""The label that a score predicts: +1 if :math:`s \ge 0`, and -1 otherwise.

    Examples
    --------
    >>> decide([-0.2, 0, 3])
    array([-1,  1,  1])
    """
    return evaluate(lambda s: if_nonnegative(s, 1, -1), _score(s))


def bayes_decision(eta: Numbers) -> Values:
    r"""The likelier label. At :math:`\eta = 1/2` both are as good, and this returns +1.

    Examples
    --------
    >>> bayes_decision(0.25)
    -1
    """
    return evaluate(lambda eta: if_nonnegative(2 * eta - 1, 1, -1), _eta(eta))


def _zero_one_risk(eta: Array, s: Array) -> Array:
    return if_nonnegative(s, 1 - eta, eta)


def _bayes_risk(eta: Array) -> Array:
    return if_nonnegative(2 * eta - 1, 1 - eta, eta)


def zero_one_risk(eta: Numbers, s: Numbers) -> Values:
    r"""The chance of a wrong decision: :math:`1 - \eta` if :math:`s \ge 0`, and :math:`\eta` otherwise.

    Examples
    --------
    >>> zero_one_risk(0.25, [-1, 0, 1])
    array([0.25, 0.75, 0.75])
    """
    return evaluate(_zero_one_risk, _eta(eta), _score(s))


def bayes_risk(eta: Numbers) -> Values:
    r"""The least 0-1 risk of any decision, :math:`\min(\eta, 1 - \eta)`.

    Examples
    --------
    >>> bayes_risk(0.75)
    0.25
    """
    return evaluate(_bayes_risk, _eta(eta))


def regret(eta: Numbers, s: Numbers) -> Values:
    r"""The 0-1 risk in excess of the Bayes risk: :math:`|2\eta - 1|` for a wrong decision, and otherwise 0.

    Examples
    --------
    >>> regret(0.25, [-1, 0, 1])
    array([0. , 0.5, 0.5])
    """
    return evaluate(lambda eta, s: _zero_one_risk(eta, s) - _bayes_risk(eta), _eta(eta), _score(s))


def conditional_risk(eta: Numbers, s: Numbers, phi: Phi) -> Values:
    r"""The expected loss of a score, :math:`C_\eta(s) = \eta\,\phi(s) + (1 - \eta)\,\phi(-s)`.

    A label of probability 0 adds nothing, even if its loss is infinite.

    Examples
    --------
    >>> from pymargins.losses import hinge
    >>> conditional_risk(0.8, [-0.5, 0.5], hinge)
    array([1.3, 0.7])
    """
    phi = as_loss(phi)

    def risk(eta: Array, s: Array) -> Array:
        return times(eta, phi.values(s)) + times(1 - eta, phi.values(-s))

    return evaluate(risk, _eta(eta), _score(s), exact=phi.symbolic)


def reflection_gap(eta: Numbers, s: Numbers, phi: Phi) -> Values:
    r"""What reflecting a score saves: :math:`C_\eta(s) - C_\eta(-s) = (2\eta - 1)(\phi(s) - \phi(-s))`.

    A score at which :math:`\phi(s)` or :math:`\phi(-s)` is infinite is refused.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from pymargins.losses import squared
    >>> reflection_gap(Fraction(3, 5), -1, squared)
    4/5
    """
    phi, score = as_loss(phi), _score(s)

    def gap(eta: Array, s: Array) -> Array:
        here, reflected = phi.values(s), phi.values(-s)
        score.refuse(
            s,
            infinite(here) | infinite(reflected),
            "phi is infinite at this score or its reflection, so the gap is undefined. "
            "Compare the two conditional risks instead",
        )
        return (2 * eta - 1) * (here - reflected)

    return evaluate(gap, _eta(eta), score, exact=phi.symbolic, finite=True)


def population_risk(eta: Pointwise, f: Pointwise, phi: Phi, marginal: Vector | Distribution) -> Values:
    r"""The risk of a score function, :math:`R_\phi(f) = E[C_{\eta(X)}(f(X))]`. It may be infinite.

    Parameters
    ----------
    eta, f
        For a finite X, their values at each point, along the last axis or by name. For a continuous X,
        functions of x. A single number stands for a constant function.
    phi
        The loss.
    marginal
        The masses of the points, or a continuous `scipy.stats` distribution of any location and scale.

    Notes
    -----
    The continuous case is numerical quadrature, and gives a float that is usually good to eight digits.
    It finds where `f` changes sign and where `eta` crosses ½, but can miss a feature that holds less than
    10⁻⁴ of the probability. It returns ``inf`` if the loss is infinite, or overflows, short of the outer 10⁻¹³
    of either tail. An integral that does not settle is refused.

    Each tail is followed as far as floats and SciPy's quantiles reach, at most to a probability of 10⁻³⁰⁰,
    and its trend there is taken to go on: if its contributions have stopped shrinking, the result is ``inf``.
    A change of trend further out cannot be seen. So the exponential loss of ``f(x) = x`` under
    ``lognorm(0.1)`` or ``t(1000)`` comes out finite, though it is infinite.

    Examples
    --------
    >>> from scipy import stats
    >>> from pymargins.losses import hinge, squared
    >>> population_risk([0.25, 1], [-1, 0.5], hinge, [0.5, 0.5])
    0.5
    >>> round(population_risk(0.5, lambda x: x, squared, stats.norm()), 8)
    2.0
    """
    phi = as_loss(phi)
    return _mean(lambda eta, s: conditional_risk(eta, s, phi), eta, f, marginal, exact=phi.symbolic)


def population_regret(eta: Pointwise, f: Pointwise, marginal: Vector | Distribution) -> Values:
    r"""The error rate of a score function beyond the Bayes rule's, :math:`E[\Delta_{01}(\eta(X), f(X))]`.

    The arguments and the accuracy are those of `population_risk`.

    Examples
    --------
    >>> population_regret([0.25, 1], [1, 1], [0.5, 0.5])
    0.25
    """
    return _mean(regret, eta, f, marginal, exact=False)


def _mean(pointwise: Callable[[Array, Array], Any], eta: Any, f: Any, marginal: Any, *, exact: bool) -> Any:
    """The expectation over X of `pointwise(eta(X), f(X))`."""
    if callable(eta) or callable(f) or hasattr(marginal, "cdf"):
        from pymargins._solvers.quadrature import continuous_mean

        if exact:
            raise TypeError(
                "phi is a SymPy function, but quadrature needs floats. Use MarginLoss.from_sympy."
            )
        return continuous_mean(pointwise, eta, f, marginal)
    points, masses = vector("marginal", marginal, _check.distribution, least=1)

    def at_points(name: str, value: Any, check: _check.Check) -> Argument:
        return points.align(name, value, check) if np.iterable(value) else argument(name, value, check)

    def mean(eta: Array, f: Array, masses: Array) -> Array:
        return total(times(masses, pointwise(np.c_[eta], np.c_[f])))

    eta, f = at_points("eta", eta, _check.probability), at_points("f", f, _check.score)
    return evaluate(mean, eta, f, masses, exact=exact)
