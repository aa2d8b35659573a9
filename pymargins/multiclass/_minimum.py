"""The steps of a search for the least risk, and what counts as a tie."""

from dataclasses import replace
from typing import Any

import numpy as np

from pymargins._core import arguments, limits, numbers
from pymargins._core.arguments import Argument
from pymargins._core.blocks import evaluate
from pymargins._core.labels import Labels, vector
from pymargins._core.numbers import Array, like
from pymargins._solvers.descent import exact_hinge
from pymargins._solvers.infimum import infimum
from pymargins._solvers.shape import Shape

#: The most labels for which a minimum is searched for. The API reference quotes it.
_SEARCHED_CLASSES = 30
#: The least rise in an infimum found by search that counts, as a share of the risk of equal scores.
_RISK_TOLERANCE = 1e-10


def probabilities(p: Any) -> tuple[Labels, Argument]:
    return vector("p", p, arguments.orderable(arguments.distribution))


def rounding(p: Argument, block: Array) -> float:
    """The difference below which two probabilities, or two risks relative to their size, are tied."""
    if numbers.is_exact(block):
        return 0
    return {2: 1e-3, 4: 1e-6}.get(getattr(p.coarsest, "itemsize", 8), 1e-12)


def only_likeliest_on_top(p: Array, s: Array, tolerance: float) -> Array:
    """For each row, whether every label with the top score is among the likeliest."""
    return np.asarray((numbers.maximal(p, "p", tolerance) | ~numbers.maximal(s, "s")).all(axis=1))


def run(formula: Any, shape: Shape, labels: Labels, p: Argument, weights: Any, *, searched: bool) -> Any:
    k = len(labels)
    if searched and k > _SEARCHED_CLASSES:
        raise ValueError(
            f"p has K = {k:,} labels, and the search for a minimum has a limit of K = {_SEARCHED_CLASSES}. "
            "Use fewer labels, or the hinge without weights."
        )
    limits.check_pairs("p", k)
    tables = [replace(table, check=arguments.orderable(table.check)) for table in labels.weights(weights)]
    exact = shape.phi.symbolic and shape.is_hinge
    return evaluate(formula, p, *tables, exact=exact, terms=k * k if shape.is_hinge else k)


def masses_of(shape: Shape, p: Array, weights: Array | None) -> Array:
    """The table of p_a·w_ab for each row. Only the hinge keeps exact numbers."""
    k = p.shape[1]
    masses = p[:, :, None] * np.where(np.eye(k, dtype=bool), 0, 1 if weights is None else weights)
    return masses if shape.is_hinge else masses.astype(float)


def least(shape: Shape, mass: Array, top: int | None = None) -> tuple[Array, Any, bool]:
    if not numbers.is_exact(mass):
        return infimum(shape, mass, top)
    scores, risk = exact_hinge(mass, top)
    return like(mass, scores), risk, True


def keeps_out(shape: Shape, mass: Array, unlikely: Array, tolerance: float) -> bool:
    """Whether putting each of the `unlikely` labels on top costs more than the infimum."""
    scores, risk, _ = least(shape, mass)
    if not numbers.is_exact(mass):
        risk += max(tolerance, _RISK_TOLERANCE) * shape.at_zero * mass.sum()
    nearest_first = [j for j in np.argsort(-scores).tolist() if unlikely[j]]
    return all(least(shape, mass, j)[1] > risk for j in nearest_first)
