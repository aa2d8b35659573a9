"""The catalogue. Each entry has its formula, and float forms that keep their accuracy in the tails."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from pymargins._core import arguments, numbers
from pymargins._core.numbers import Array
from pymargins.losses._loss import MarginLoss, Phi


class _Catalogued(MarginLoss):
    """A loss whose formula stays text until it is needed, so that floats never load SymPy."""

    def __init__(self, name: str, formula: str, func: Phi, derivative: Phi, gamma: Any = None) -> None:
        super().__init__(func, name=name, derivative=derivative)
        self._text, self._gamma = formula, gamma
        self.__module__ = "pymargins.losses"  # Where pickle looks up the name that __reduce__ returns.

    @cached_property
    def expr(self) -> Any:
        import sympy as sp

        from pymargins.losses._symbolic import U

        return sp.parse_expr(self._text, {"u": U, "gamma": numbers.exact(self._gamma or 0)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Catalogued) and (self._text, self._gamma) == (other._text, other._gamma)

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self.name if self._gamma is None else (smooth_hinge, (self._gamma,))


def _expit(u: Array) -> Array:
    small = np.exp(-np.abs(u))
    return np.where(u >= 0, 1, small) / (1 + small)


hinge: MarginLoss = _Catalogued(
    "hinge", "Max(0, 1 - u)", lambda u: np.maximum(0, 1 - u), lambda u: np.where(u < 1, -1.0, 0.0)
)
logistic: MarginLoss = _Catalogued(
    "logistic", "log(1 + exp(-u))", lambda u: np.logaddexp(0, -u), lambda u: -_expit(-u)
)
squared: MarginLoss = _Catalogued("squared", "(1 - u)**2", lambda u: np.square(1 - u), lambda u: 2 * (u - 1))
exponential: MarginLoss = _Catalogued("exponential", "exp(-u)", lambda u: np.exp(-u), lambda u: -np.exp(-u))
squared_hinge: MarginLoss = _Catalogued(
    "squared_hinge",
    "Max(0, 1 - u)**2",
    lambda u: np.square(np.maximum(0, 1 - u)),
    lambda u: 2 * np.minimum(0, u - 1),
)
modified_huber: MarginLoss = _Catalogued(
    "modified_huber",
    "Piecewise((Max(0, 1 - u)**2, u >= -1), (-4*u, True))",
    lambda u: np.where(u >= -1, np.square(np.maximum(0, 1 - u)), -4 * u),
    lambda u: 2 * np.clip(u - 1, -2, 0),
)
sigmoid: MarginLoss = _Catalogued(
    "sigmoid", "1 - tanh(u)", lambda u: 2 * _expit(-2 * u), lambda u: -4 * _expit(2 * u) * _expit(-2 * u)
)
ramp: MarginLoss = _Catalogued(
    "ramp",
    "Min(1, Max(0, 1 - u))",
    lambda u: np.clip(1 - u, 0, 1),
    lambda u: np.where((u >= 0) & (u < 1), -1.0, 0.0),
)
savage: MarginLoss = _Catalogued(
    "savage",
    "1/(1 + exp(u))**2",
    lambda u: np.square(_expit(-u)),
    lambda u: -2 * np.square(_expit(-u)) * _expit(u),
)
dwd: MarginLoss = _Catalogued(
    "dwd",
    "Piecewise((1 - u, u <= 1/2), (1/(4*u), True))",
    lambda u: np.where(u <= 0.5, 1 - u, 0.25 / u),
    lambda u: np.where(u <= 0.5, -1.0, -np.square(0.5 / u)),
)
perceptron: MarginLoss = _Catalogued(
    "perceptron", "Max(0, -u)", lambda u: np.where(u < 0, -u, 0.0), lambda u: np.where(u < 0, -1.0, 0.0)
)
zero_one: MarginLoss = _Catalogued(
    "zero_one", "Piecewise((1, u <= 0), (0, True))", lambda u: u <= 0, np.zeros_like
)
constant: MarginLoss = _Catalogued("constant", "1", np.ones_like, np.zeros_like)


def smooth_hinge(gamma: Any) -> MarginLoss:
    r"""The hinge with its corner rounded over a width :math:`\gamma > 0`.

    It is :math:`\max(0, 1-u)^2 / (2\gamma)` for :math:`u \ge 1-\gamma`, and :math:`1 - \gamma/2 - u` below.

    Examples
    --------
    >>> smooth_hinge(0.5)([0, 0.75, 2])
    array([0.75  , 0.0625, 0.    ])
    """
    given, width = arguments.real_array("gamma", gamma), np.nan
    with suppress(TypeError, ValueError, OverflowError):
        width = float(str(given)) if given.dtype.kind == "f" else float(given.item())
    if given.ndim or not 0 < width < np.inf:
        raise ValueError(f"gamma is {gamma!r}, but it must be one finite number above 0. For 0, use hinge.")
    gamma = width if given.dtype.kind == "f" else given.item()

    def func(u: Array) -> Array:
        short = np.maximum(0, 1 - u)
        return np.where(short <= width, short * (short / width) / 2, short - width / 2)

    return _Catalogued(
        f"smooth_hinge({gamma})",
        "Piecewise((Max(0, 1 - u)**2/(2*gamma), u >= 1 - gamma), (1 - gamma/2 - u, True))",
        func,
        lambda u: np.clip((u - 1) / width, -1, 0),
        gamma,
    )
