"""Call a user's function on an array, however it was written."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import isinf
from reprlib import repr as brief
from typing import Any

import numpy as np

from pymargins._core import numbers
from pymargins._core.arguments import show
from pymargins._core.numbers import Array


def on_floats(func: Callable[[Any], Any], x: Array, name: str) -> Array:
    """`func` at each float: in one call if it takes arrays, and otherwise one number at a time."""
    flat = x.reshape(-1)
    flat.flags.writeable = False  # On this view only. It keeps `u *= -1` away from the caller's array.
    if flat.size > 1:
        # Any failure here only means "not vectorised". A real fault shows again below, with its value.
        with suppress(Exception):
            values = np.asarray(func(flat))
            if values.shape == flat.shape and values.dtype.kind in "biuf":
                return values.astype(np.float64, copy=False).reshape(x.shape)
    return numbers.each(lambda one: _on_float(func, one, name), flat, dtype=np.float64).reshape(x.shape)


def _on_float(func: Callable[[Any], Any], x: np.float64, name: str) -> float:
    try:
        value = func(x)
    except OverflowError as error:
        raise ValueError(
            f"{name} overflowed at {show(x)}. Write it with NumPy's functions (np.exp, np.logaddexp), "
            "which carry on where those of math stop."
        ) from error
    except Exception as error:
        with suppress(Exception):  # Some functions take nothing but arrays.
            return float(np.asarray(func(np.array([x]))).item())
        raise ValueError(
            f"{name} failed at {show(x)} with {error!r}. It must take one real number and return one."
        ) from error
    if isinstance(value, (float, int)):
        return value
    if numbers.is_sympy(value) and value.is_Boolean:
        return float(bool(value))
    if not isinstance(value, (str, bytes)) and not np.iscomplexobj(value):
        with suppress(TypeError, ValueError):
            return float(np.asarray(value).item())
    raise ValueError(f"{name} returned {brief(value)} at {show(x)}, but it must return one real number.")


def exactly(func: Callable[[Any], Any], x: Any) -> Any:
    """`func` at one SymPy value, or None if it fails there or its result has been through floats."""
    import sympy as sp

    try:
        value = np.asarray(func(Fraction(x.p, x.q) if x.is_Rational else x)).item()
    except Exception:
        return None
    if value is sp.true or value is sp.false:
        value = bool(value)
    if isinstance(value, sp.Expr):
        return None if value.has(sp.Float) else value
    if isinstance(value, (int, Fraction)) or (isinstance(value, float) and isinf(value)):
        return numbers.exact(value)
    return None
