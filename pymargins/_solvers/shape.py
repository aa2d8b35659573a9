"""What can be known of a loss from its values alone: kinks, straight pieces and tails.

The loss is sampled at 0 and at margins about 2% apart, of either sign, from 2⁻¹⁶ to 2²⁰. A feature that falls
between two samples, lies beyond the last or is as small as rounding can be missed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from pymargins._core.arguments import show
from pymargins._core.loss import Loss, as_defined_loss
from pymargins._core.numbers import Array
from pymargins._solvers.convexity import ROUND_MARGINS, find_dent, rounding
from pymargins.typing import Phi

_SIZES = 2 ** (np.arange(-16 * 32, 20 * 32 + 1) / 32)
_MARGINS = np.concatenate([-_SIZES[::-1], [0], _SIZES])


@dataclass(frozen=True)
class Tail:
    """What a convex loss does as the margin runs to one end of the line."""

    #: It grows without bound, is constant from some margin on, or nears a limit that it never reaches.
    kind: Literal["rises", "levels", "fades"]
    limit: float


@dataclass(frozen=True)
class Shape:
    """The properties of a loss, each found when first asked for. All but `dent` assume that it is convex."""

    phi: Loss

    def values(self, u: Array) -> Array:
        """The loss on floats. It is infinite where computing it overflows."""
        return _unbounded(self.phi.values, u, np.inf)

    def slopes(self, u: Array) -> Array:
        """The derivative on floats. It is infinite where computing it overflows."""
        return _unbounded(self.phi.slopes, u, np.copysign(np.inf, u))

    @property
    def has_derivative(self) -> bool:
        """Whether the slopes come from a formula, and so are as accurate as the values."""
        phi = self.phi
        while phi.inner and phi.derivative is None and phi.given_expr is None:
            phi = phi.inner
        return phi.derivative is not None or phi.given_expr is not None

    @cached_property
    def _samples(self) -> Array:
        return self.values(_MARGINS)

    @property
    def at_zero(self) -> float:
        return float(self._samples[len(_SIZES)])

    def _bends(self, u: Array, values: Array) -> Array:
        """How far each inner point lies below its neighbours' chord, or 0 if rounding could explain that."""
        share = (u[1:-1] - u[:-2]) / (u[2:] - u[:-2])
        with np.errstate(all="ignore"):
            chord = (1 - share) * values[:-2] + share * values[2:]
            depth = chord - values[1:-1]
            return np.where(np.abs(depth) > 4 * rounding(u[1:-1], chord, self.at_zero), depth, 0)

    @cached_property
    def dent(self) -> tuple[float, float, float] | None:
        """Three margins with the middle one's loss above the others' chord, or None for a convex loss."""
        self.values(ROUND_MARGINS)  # Refuses a negative or undefined loss at a round number.
        return find_dent(self.phi)

    @cached_property
    def is_hinge(self) -> bool:
        """Whether the loss is max(0, 1 - u), however it is written."""
        return bool(np.allclose(self._samples, np.maximum(0, 1 - _MARGINS), rtol=1e-14, atol=0))

    @cached_property
    def kinks(self) -> tuple[float, ...]:
        """The margins at which the slope jumps, to about six digits."""
        u = _MARGINS
        with np.errstate(all="ignore"):
            curvature = np.pad(self._bends(u, self._samples) / (u[1:-1] - u[:-2]) / (u[2:] - u[1:-1]), 2)
            before2, before, here, after, after2 = (curvature[i : i + len(u) - 2] for i in range(5))
            peaks = (here > before) & (here >= after) & (here > 1.001 * (before2 + after2) / 2)
        found = (self._kink_between(u[i], u[i + 2]) for i in np.flatnonzero(peaks))
        return tuple(kink for kink in found if kink is not None)

    def _kink_between(self, low: float, high: float) -> float | None:
        """Zoom in on the sharpest bend. A kink keeps its jump in slope, and a curve loses it."""
        jumps = []
        for _ in range(8):
            u = low + (high - low) * np.arange(-1, 10) / 8
            values = self.values(u)
            bends = np.pad(self._bends(u, values), 1)
            i = 1 + int(bends[1:-1].argmax())
            if bends[i] <= 0:
                break
            jumps.append(bends[i - 1 : i + 2].sum() / (high - low))
            low, high = u[i - 1], u[i + 1]
        return float(low + high) / 2 if len(jumps) > 2 and jumps[-1] > 0.7 * jumps[-3] else None

    @cached_property
    def differentiable(self) -> bool:
        """Whether there is no kink, and no leap to infinity other than an overflow far up the side."""
        finite = np.flatnonzero(np.isfinite(self._samples))
        edges = [i for i in (finite[0], finite[-1]) if 0 < i < len(_MARGINS) - 1]
        return not self.kinks and all(self._samples[i] > 100 * self.at_zero for i in edges)

    @cached_property
    def falls_at_zero(self) -> bool:
        """Whether the slope to the right of 0 is negative."""
        return bool((self._samples[_MARGINS > 0] < self.at_zero * (1 - 1e-12)).any())

    @cached_property
    def pieces(self) -> tuple[Array, Array] | None:
        """The slopes and intercepts of the lines whose maximum is the loss, if it is piecewise linear."""
        ends = np.array([_MARGINS[0], *self.kinks, _MARGINS[-1]])
        # Two points well inside each piece, and far apart, since the line is extended from them.
        near = np.clip(0, ends[:-1], ends[1:])
        reach = np.minimum(np.diff(ends), 4 * (1 + np.abs(near))) / 4
        a = np.clip(near - reach, ends[:-1] + reach, ends[1:] - 3 * reach)
        b = a + 2 * reach
        with np.errstate(all="ignore"):
            slopes = (self.values(b) - self.values(a)) / (b - a)
            intercepts = self.values(a) - slopes * a
            lines = (np.outer(_MARGINS, slopes) + intercepts).max(axis=1)
            noise = rounding(_MARGINS, np.abs(lines) + np.abs(intercepts).max(), self.at_zero)
            fits = np.isfinite(lines) & (np.abs(lines - self._samples) <= 16 * noise)
        return (slopes, intercepts) if fits.all() else None

    @cached_property
    def left(self) -> Tail:
        return self._tail(-1)

    @cached_property
    def right(self) -> Tail:
        return self._tail(1)

    def _tail(self, side: int) -> Tail:
        values = self._samples[::side]
        least = float(values.min())
        if np.isinf(values[-1]) or values[-1] > least + rounding(_MARGINS[-1], values[-1], self.at_zero):
            return Tail("rises", np.inf)
        # A fading loss also becomes constant in floats, but only after a long stretch within rounding of that.
        first = int(values.argmin())
        if first < 4 or (first < len(values) - 4 and values[first - 4] - least > 1e-12 * self.at_zero):
            return Tail("levels", least)
        with suppress(ValueError):  # Not every formula survives such margins.
            for power in range(30, 1021, 30):
                least = min(least, float(self.values(np.array([side * 2.0**power]))[0]))
        return Tail("fades", least if least > 1e-100 * self.at_zero else 0.0)


def _unbounded(func: Callable[[Array], Array], u: Array, overflow: Array | float) -> Array:
    """`func(u)`, with `overflow` where a function from `math` gives up."""
    try:
        with np.errstate(all="ignore"):
            return func(u)
    except ValueError as error:
        if not isinstance(error.__cause__, OverflowError):
            raise
    cases = zip(u.flat, np.broadcast_to(overflow, u.shape).flat, strict=True)
    values = [_unbounded(func, np.array([x]), big)[0] if u.size > 1 else big for x, big in cases]
    return np.reshape(values, u.shape)


_remembered = lru_cache(maxsize=64)(Shape)


def shape_of(phi: Phi) -> Shape:
    """Only a formula's shape is remembered: a Python function may read a variable that has changed since."""
    phi = as_defined_loss(phi)
    return _remembered(phi) if phi.listed_as or phi.given_expr is not None else Shape(phi)


def convex_shape(phi: Phi) -> Shape:
    """The shape of a loss that is convex, and finite at 0. Any other is refused."""
    shape = shape_of(phi)
    if shape.dent is not None:
        low, middle, high = (f"{u:.6g}" for u in shape.dent)
        value = shape.values(np.array(shape.dent))[1]
        raise ValueError(
            f"phi ({shape.phi.name}) is not convex: at the margin {middle} it is {show(value)}, above its chord "
            f"from {low} to {high}. Pass a convex loss, such as hinge or logistic."
        )
    if np.isinf(shape.at_zero):
        raise ValueError(
            f"phi ({shape.phi.name}) is inf at the margin 0, so no scores give two likely labels a finite risk. "
            "Pass a loss that is finite at 0."
        )
    return shape
