"""Expectations under a continuous distribution of any location and scale.

The distribution's own quantiles cut the line into panels. The places where a decision flips become panel
edges too, so that a narrow band of regret is never stepped over. SciPy then integrates all panels at once,
as a function of the position within a panel.
"""

from collections.abc import Callable
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np
from scipy.integrate import quad_vec

from pymargins._core import arguments, callables
from pymargins._core.numbers import Array

Function: TypeAlias = Callable[[Array], Array]

#: The mass beyond each edge, from the median outwards. Later stages are used only while a tail still matters.
_STAGES = [
    np.concatenate([np.linspace(1 / 2, 1 / 32, 16), np.exp(-np.arange(4.0, 31))]),
    *np.exp(-np.arange(31.0, 691)).reshape(-1, 30),
]
_PANELS = 16  # Between two quantiles.
_SCAN = 32  # Points in a panel at which flips are looked for.
_TOLERANCE = 1e-5  # The largest relative error estimate that is still returned.


def continuous_mean(pointwise: Callable[[Array, Array], Any], eta: Any, f: Any, marginal: Any) -> float:
    """The expectation of the nonnegative `pointwise(eta(X), f(X))`."""
    lower, upper = _quantile_functions(marginal)
    eta, f = _function("eta", eta, arguments.probability), _function("f", f, arguments.score)

    def value(x: Array) -> Array:
        return np.asarray(pointwise(eta(x), f(x)))

    with np.errstate(all="ignore"):
        (left, left_rest), (right, right_rest) = _tail(lower, value), _tail(upper, value)
        rest = left_rest + right_rest
        if np.isinf(rest[0]):
            return np.inf
        edges = _subdivide(np.union1d(left, right), _PANELS)
        scan = _subdivide(edges, _SCAN)
        flips = [_flips(lambda x: f(x) >= 0, scan), _flips(lambda x: eta(x) >= 0.5, scan)]
        return _integrate(value, marginal.pdf, np.unique(np.concatenate([edges, *flips])), rest)


def _quantile_functions(marginal: Any) -> tuple[Function, Function]:
    for lower, upper in (("ppf", "isf"), ("icdf", "iccdf")):  # SciPy's two families of distributions.
        if hasattr(marginal, lower) and hasattr(marginal, "pdf"):
            try:
                median = getattr(marginal, lower)(0.5)
            except TypeError:
                median = np.nan
            if np.ndim(median) or not np.isfinite(median):
                raise ValueError(
                    f"marginal has the median {median}. Give it one valid value for each parameter, "
                    "as in scipy.stats.t(3, loc=0, scale=2)."
                )
            if not (hasattr(marginal, "pmf") and marginal.pmf(median) > 0):
                return getattr(marginal, lower), getattr(marginal, upper)
    raise TypeError(
        f"marginal is {brief(marginal)}, but functions eta and f need a continuous scipy.stats distribution. "
        "For a finite X, pass eta, f and the masses as three arrays."
    )


def _function(name: str, given: Any, check: arguments.Check) -> Function:
    if not callable(given) and arguments.real_array(name, given).ndim:
        raise TypeError(f"{name} is {brief(given)}, but with a distribution it must be a function of x.")

    def checked(x: Array) -> Array:
        values = callables.on_floats(given, x, name) if callable(given) else np.full(x.shape, float(given))
        return arguments.argument(f"{name}(x)", values, check).convert(values, exact=False)

    return checked


def _tail(quantile: Function, value: Function) -> tuple[Array, Array]:
    """Edges from the median outwards, and the (integral, mass) that lies beyond the last of them."""
    edges, shares = np.empty(0), np.empty(0)
    for stage in _STAGES:
        x = np.asarray(quantile(stage), dtype=float)
        # Stop where floats run out or blur the quantiles, or where these crowd against the end of the support.
        gaps = np.abs(np.diff(x, prepend=edges[-1] if edges.size else np.inf))
        reach = np.minimum(np.abs(x), np.abs(x - (edges if edges.size else x)[0]))
        apart = gaps > np.maximum(1e3 * np.spacing(np.abs(x)), 1e-8 * reach)
        usable = np.logical_and.accumulate(np.isfinite(x) & apart)
        if usable.any():
            edges = np.append(edges, x[usable])
            shares = np.append(shares, stage[usable] * value(x[usable]))
            beyond = stage[usable][-1]
        settled = shares[-1] <= 1e-10 * shares[np.isfinite(shares)].sum()
        if settled or not usable.all() or np.isinf(shares[-1]):
            break
    if edges.size < 16:
        raise ValueError(f"marginal is too narrow for floats to resolve around {edges[0]}. Centre x first.")
    if not settled and np.isfinite(shares[-1]):
        if shares[-1] >= 0.999999 * shares[-6] > 0:
            return edges, np.array([np.inf, beyond])
        levelled = np.allclose(value(edges[-2:]), value(edges[-1:]), rtol=_TOLERANCE)
        if not levelled and shares[-1] > _TOLERANCE * shares.sum():
            raise ValueError("The integral does not settle in the tails of marginal. Truncate it or bound f.")
    return edges, np.array([shares[-1], beyond])


def _subdivide(edges: Array, parts: int) -> Array:
    return np.unique(np.linspace(edges[:-1], edges[1:], parts + 1))


def _flips(test: Function, grid: Array) -> Array:
    """Where a yes-or-no function changes between neighbours of the grid, all bisected together."""
    answers = test(grid)
    changes = np.flatnonzero(answers[:-1] != answers[1:])
    low, high = grid[changes], grid[changes + 1]
    for _ in range(50):
        middle = (low + high) / 2
        before = test(middle) == answers[changes]
        low, high = np.where(before, middle, low), np.where(before, high, middle)
    return high


def _integrate(value: Function, density: Function, edges: Array, rest: Array) -> float:
    starts, widths = edges[:-1], np.diff(edges)

    def across_panels(position: float) -> Array:
        x = starts + position * widths
        masses = np.nan_to_num(widths * density(x), posinf=0)
        inside = masses > 0
        return np.array([masses[inside] @ value(x[inside]), masses.sum()]) + rest

    # Two irrational positions: an infinite loss at an isolated point has no mass, and is not hit by both.
    trial = [across_panels(position)[0] for position in (np.sqrt(0.1), np.sqrt(0.6))]
    if np.isinf(trial).all():
        return np.inf
    scale = np.array([min(trial) or 1.0, 1.0])
    (integral, mass), error = quad_vec(lambda t: across_panels(t) / scale, 0, 1, epsrel=1e-9, limit=100)
    if np.isinf(integral):
        return np.inf
    if not (error <= _TOLERANCE * max(integral, 1) and abs(mass - 1) <= _TOLERANCE):
        raise ValueError(
            f"The integral does not settle: its relative error may be {max(error, abs(mass - 1)):.1g}. "
            "Smooth eta, f or the density, or pass their values on a fine grid as three arrays."
        )
    return float(scale[0] * integral / mass)
