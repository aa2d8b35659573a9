"""The one numerical test of convexity. It can miss a dent narrower than 0.2% of its distance from 0."""

import numpy as np

from pymargins._core.loss import Loss
from pymargins._core.numbers import Array

#: Tried first, so that a refusal quotes round numbers.
ROUND_MARGINS = np.arange(-8, 9) / 2


def octaves(first: int, last: int, points: int) -> Array:
    return np.outer(2.0 ** np.arange(first, last), 1 + np.arange(points) / points).ravel()


def rounding(u: Array, values: Array, at_zero: float) -> Array:
    """A generous bound on the rounding in these values of a loss, for a formula whose terms may cancel."""
    return 2.0**-44 * (values + (at_zero if np.isfinite(at_zero) else 0) * (1 + np.abs(u))) + 1e-300


def _margins(phi: Loss) -> Array:
    """From 2⁻⁷⁰ to 2²⁰ in size, and on every piece of a user's formula."""
    sizes, joints = np.r_[octaves(-70, -20, 8), octaves(-20, 20, 512), 2.0**20], np.zeros(1)
    if phi.innermost.listed_as is None and phi.expr is not None:
        from pymargins._core import symbolic

        joints = np.unique([0, *symbolic.switches(phi.expr)])
    return np.unique(np.r_[-sizes, sizes, joints, (joints[1:] + joints[:-1]) / 2])


def find_dent(phi: Loss) -> tuple[float, float, float] | None:
    """Three margins with the middle one's loss above the others' chord, or None if the loss looks convex."""
    for u in (ROUND_MARGINS, _margins(phi)):
        values = phi.unchecked(u)
        usable = np.flatnonzero((values >= 0) & (values < 1e300))
        for i in np.flatnonzero(np.diff(usable) > 1):
            return u[usable[i]], u[usable[i] + 1], u[usable[i + 1]]
        u, values = u[usable], values[usable]
        at_zero, floor = values[u == 0].max(initial=0), values.min(initial=np.inf)
        variation = (at_zero if at_zero > floor else values[np.abs(u) <= 1].max(initial=0)) - floor
        for k in 4 ** np.arange(8):  # A wide chord shows a curve that is too gentle for its neighbours.
            before, after = u[k:-k] - u[: -2 * k], u[2 * k :] - u[k:-k]
            chord = after / (before + after) * values[: -2 * k] + before / (before + after) * values[2 * k :]
            excess = values[k:-k] - chord - 4 * rounding(u[k:-k], chord, at_zero)
            if excess.size and excess[i := excess.argmax()] > 1e-9 * max(0, variation):
                return u[i], u[i + k], u[i + 2 * k]
    return None
