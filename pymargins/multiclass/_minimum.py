"""The least conditional risk of the all-pairs loss, and whether its minimisers decide correctly."""

from dataclasses import replace
from typing import Any

import numpy as np

from pymargins._core import arguments, limits, numbers
from pymargins._core.arguments import Argument
from pymargins._core.blocks import evaluate
from pymargins._core.labels import Labels
from pymargins._core.numbers import Array, maximal
from pymargins.losses._loss import Phi
from pymargins.losses._shape import Shape, convex_shape
from pymargins.multiclass import _convex, _descent, _hinge
from pymargins.multiclass._result import RiskMinimum, like, only_likeliest_on_top, probabilities, rounding

#: The most labels for which a minimum is searched for. The API reference quotes it.
_SEARCHED_CLASSES = 30
#: The least rise in an infimum found by search that counts, as a share of the risk of equal scores.
_RISK_TOLERANCE = 1e-10


def minimize_risk(p: Any, phi: Phi, weights: Any = None) -> RiskMinimum:
    r"""The infimum of :math:`R_p(s)` over all scores, for a convex loss, and scores that reach it.

    The smallest score is 0. There may be other minimisers, so compare risks, not scores. The result is exact
    for the hinge on fractions, and floats otherwise. `weights` is in the order of `p`.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from pymargins.losses import hinge, logistic
    >>> minimize_risk({"A": Fraction(1, 2), "B": 0.3, "C": 0.2}, hinge)
    RiskMinimum(scores={'A': 1, 'B': 0, 'C': 0}, risk=3/2, attained=True)
    >>> np.exp(minimize_risk([0.5, 0.3, 0.2], logistic).scores).round(6)
    array([2.5, 1.5, 1. ])
    >>> minimize_risk([0.5, 0.5, 0], logistic).attained
    False
    """
    shape, (labels, p) = convex_shape(phi), probabilities(p)
    recursion = weights is None and shape.is_hinge

    def minimum(block: Array, weights: Array | None = None) -> tuple[Array, ...]:
        if recursion:
            return *_hinge.minimum(block, rounding(p, block)), np.ones(len(block), bool)
        masses = _masses(shape, block, weights)
        scores, risk = np.empty(block.shape, masses.dtype), np.empty(len(block), masses.dtype)
        attained = np.empty(len(block), bool)
        for i, mass in enumerate(masses):
            scores[i], risk[i], attained[i] = _infimum(shape, mass)
        return scores, risk, attained

    scores, risk, attained = _run(minimum, shape, labels, p, weights, searched=not recursion)
    return RiskMinimum(labels.restore(scores), risk, attained)


def is_consistent_at(p: Any, phi: Phi, weights: Any = None) -> Any:
    """Whether forcing any less likely label to share the top score strictly raises the infimum of the risk.

    If so, all scores whose risk is close enough to the infimum predict a likeliest label. The loss is convex.

    The answer is exact for the hinge on fractions. Otherwise probabilities within 10⁻¹² of each other are
    equally likely, and a rise must exceed 10⁻¹⁰ of the risk of equal scores or, for the unweighted hinge,
    10⁻¹² of the infimum. For float32 all three are 10⁻⁶. Without weights, a differentiable loss that falls at 0
    keeps the order of `p`, so it needs no tolerance.

    Examples
    --------
    >>> from pymargins.losses import hinge, logistic
    >>> is_consistent_at([[0.5, 0.3, 0.2], [0.4, 0.35, 0.25]], hinge)
    array([ True, False])
    >>> is_consistent_at([0.4, 0.35, 0.25], logistic)
    True
    """
    shape, (labels, p) = convex_shape(phi), probabilities(p)
    recursion = weights is None and shape.is_hinge
    keeps_order = weights is None and not recursion and shape.differentiable and shape.falls_at_zero

    def consistent(block: Array, weights: Array | None = None) -> Array:
        if keeps_order:
            return np.ones(len(block), bool)
        tolerance = rounding(p, block)
        if recursion:
            return only_likeliest_on_top(block, _hinge.minimum(block, tolerance)[0], tolerance)
        cases = zip(_masses(shape, block, weights), ~maximal(block, "p", tolerance), strict=True)
        return np.array([_keeps_out(shape, *case, tolerance) for case in cases], bool)

    return _run(consistent, shape, labels, p, weights, searched=not (recursion or keeps_order))


def _run(formula: Any, shape: Shape, labels: Labels, p: Argument, weights: Any, *, searched: bool) -> Any:
    k = len(labels)
    if searched and k > _SEARCHED_CLASSES:
        raise ValueError(
            f"p has K = {k:,} labels, and the search for a minimum has a limit of K = {_SEARCHED_CLASSES}. "
            "Use fewer labels, or the hinge without weights."
        )
    limits.check_pairs("p", k)
    tables = [replace(table, check=arguments.orderable(table.check)) for table in labels.weights(weights)]
    exact = shape.phi._symbolic and shape.is_hinge
    return evaluate(formula, p, *tables, exact=exact, terms=k * k if shape.is_hinge else k)


def _masses(shape: Shape, p: Array, weights: Array | None) -> Array:
    """The table of p_a·w_ab for each row. Only the hinge keeps exact numbers."""
    k = p.shape[1]
    masses = p[:, :, None] * np.where(np.eye(k, dtype=bool), 0, 1 if weights is None else weights)
    return masses if shape.is_hinge else masses.astype(float)


def _infimum(shape: Shape, mass: Array, top: int | None = None) -> tuple[Array, Any, bool]:
    if not numbers.is_exact(mass):
        return _convex.infimum(shape, mass, top)
    scores, risk = _descent.exact_hinge(mass, top)
    return like(mass, scores), risk, True


def _keeps_out(shape: Shape, mass: Array, unlikely: Array, tolerance: float) -> bool:
    """Whether putting each of the `unlikely` labels on top costs more than the infimum."""
    scores, risk, _ = _infimum(shape, mass)
    if not numbers.is_exact(mass):
        risk += max(tolerance, _RISK_TOLERANCE) * shape.at_zero * mass.sum()
    nearest_first = [j for j in np.argsort(-scores).tolist() if unlikely[j]]
    return all(_infimum(shape, mass, j)[1] > risk for j in nearest_first)
