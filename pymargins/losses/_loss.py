"""The MarginLoss class."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from reprlib import repr as brief
from typing import Any, Self, TypeAlias

import numpy as np

from pymargins._core import arguments, callables, numbers
from pymargins._core.arguments import argument, show
from pymargins._core.blocks import evaluate
from pymargins._core.numbers import Array

Phi: TypeAlias = Callable[[Any], Any]

_USE_SYMPY = "Write the loss in SymPy and pass MarginLoss.from_sympy(expr), or use floats throughout."


class MarginLoss:
    """A loss as a function of the margin, for floats, fractions and symbols.

    Parameters
    ----------
    func
        The loss on floats. It may take an array or one number at a time; the first is much faster.
        Another `MarginLoss` brings its formula and its slope with it.
    expr
        The same loss as a SymPy expression in one symbol, used for fractions and symbols.
        It is compared with `func` at a dozen margins, and refused if they differ.
    name
        What figures call it. Two losses are equal when their functions are, whatever their names.
    derivative
        Its slope on floats. The default is the derivative of `expr`, or else a finite difference.

    Examples
    --------
    >>> wide = MarginLoss(lambda u: max(0, 2 - u), name="wide hinge")
    >>> wide([0, 3])
    array([2., 0.])
    """

    def __init__(
        self, func: Phi, *, expr: Any = None, name: str | None = None, derivative: Phi | None = None
    ) -> None:
        for role, given in (("A loss", func), ("derivative", func if derivative is None else derivative)):
            if not callable(given):
                raise TypeError(
                    f"{role} must be a function of the margin, not {brief(given)}. Pass one from "
                    "pymargins.losses, your own function, or MarginLoss.from_sympy(expr)."
                )
        self._func, self._derivative = func, derivative
        self._inner = func if isinstance(func, MarginLoss) else None
        default = self._inner.name if self._inner else str(getattr(func, "__name__", "loss")).strip("<>")
        self._name = default if name is None else name
        #: Whether even floats are treated exactly, as they are for `sympy.Function("phi")`.
        self._symbolic: bool = self._inner._symbolic if self._inner else numbers.is_sympy(func)
        self._expr: Any = None
        if expr is not None or numbers.is_sympy(func):
            from pymargins.losses import _symbolic

            self._expr = _symbolic.in_margin(func if expr is None else expr)
            if not self._symbolic and func != _symbolic.Numeric(self._expr):
                self._check_agreement()
            self._symbolic |= _symbolic.is_undefined(self._expr)

    @classmethod
    def from_sympy(cls, expr: Any, *, name: str | None = None) -> Self:
        """The loss given by a SymPy expression in one symbol.

        Examples
        --------
        >>> import sympy as sp
        >>> u = sp.Symbol("u")
        >>> cubic = MarginLoss.from_sympy(sp.Max(0, 1 - u) ** 3)
        >>> cubic(0.5), cubic(sp.Rational(1, 2)), cubic.derivative(0)
        (0.125, 1/8, -3.0)
        """
        from pymargins.losses import _symbolic

        expr = _symbolic.in_margin(expr)
        return cls(_symbolic.Numeric(expr), expr=expr, name=str(expr) if name is None else name)

    @property
    def name(self) -> str:
        """What figures and messages call this loss."""
        return self._name

    @property
    def expr(self) -> Any:
        """The loss as a SymPy expression in the real symbol ``u``, or None if it was given none."""
        return self._inner.expr if self._inner and self._expr is None else self._expr

    def __call__(self, u: Any) -> Any:
        """The loss at each margin `u`."""
        return evaluate(self._values, argument("u", u, arguments.score), exact=self._symbolic)

    def derivative(self, u: Any) -> Any:
        """The slope at each margin `u`. At a kink or a jump it is the slope on the right.

        A loss given with neither `derivative` nor `expr` gets a finite difference. That is good to about
        eight digits of the loss's size, and within 3·10⁻¹¹·max(1, abs(u)) to the left of a kink it may give
        the slope on the right. A margin at which the loss is infinite throughout a neighbourhood is refused.

        Examples
        --------
        >>> from pymargins.losses import hinge
        >>> hinge.derivative([0, 1])
        array([-1.,  0.])
        """
        return evaluate(self._slopes, argument("u", u, arguments.score), exact=self._symbolic)

    def _values(self, u: Array) -> Array:
        """The checked loss on a block of margins."""
        if numbers.is_exact(u):
            values = numbers.each(self._exact_value, u)
        else:
            values = callables.on_floats(self._func, u, "phi")
        if numbers.is_exact(u) or not (values >= 0).all():
            _refuse("phi", u, values, numbers.undefined(values), "a loss is a number in [0, ∞]")
            _refuse("phi", u, values, numbers.negative(values), "a loss is never negative")
        return values

    def _slopes(self, u: Array, weights: Array | None = None) -> Array:
        """The checked derivative on a block of margins, times any weights. A weight of 0 needs no slope."""
        if numbers.is_exact(u):
            slopes = numbers.each(self._exact_slope, u)
        else:
            slopes = self._float_slopes(u)
        slopes = slopes if weights is None else numbers.times(weights, slopes)
        if (bad := numbers.undefined(slopes)).any():
            values = self._values(u[bad])
            _refuse("phi", u[bad], values, numbers.infinite(values), "an infinite loss has no slope")
            _refuse("The derivative of phi", u, slopes, bad, "a slope is a real number")
        return slopes

    def _exact_value(self, u: Any) -> Any:
        if self.expr is None and u.is_number:
            value = callables.exactly(self._func, u)
        else:
            value = _substitute(self._formula, u)
        if value is None:
            raise TypeError(f"phi ({self.name}) gives no exact value at the margin {u}. {_USE_SYMPY}")
        return abs(value) if value.is_infinite and not value.is_extended_real else value  # A pole is +∞.

    def _exact_slope(self, u: Any) -> Any:
        if self._inner and self._derivative is None and self._expr is None:
            return self._inner._exact_slope(u)
        slope = _substitute(self._slope_formula, u)
        if slope is None and self._derivative is not None and u.is_number:
            slope = callables.exactly(self._derivative, u)
        if slope is None:
            raise TypeError(f"phi ({self.name}) gives no exact derivative at the margin {u}. {_USE_SYMPY}")
        return slope

    @cached_property
    def _formula(self) -> Any:
        from pymargins.losses import _symbolic

        return self.expr if self.expr is not None else _symbolic.trace(self._func)

    @cached_property
    def _slope_formula(self) -> Any:
        from pymargins.losses import _symbolic

        return None if self._formula is None else _symbolic.right_derivative(self._formula)

    @cached_property
    def _float_slopes(self) -> Callable[[Array], Array]:
        derivative = self._derivative
        if derivative is None:
            if self._expr is None:
                return self._inner._float_slopes if self._inner else self._finite_difference
            from pymargins.losses import _symbolic

            derivative = _symbolic.Numeric(self._slope_formula)
        return partial(callables.on_floats, derivative, name="The derivative of phi")

    def _finite_difference(self, u: Array) -> Array:
        def one_sided(fraction: float) -> Array:
            # Second order, from points strictly to one side, so that a jump at u does not count.
            step = fraction * np.maximum(1, np.abs(u))
            first, second, third = (callables.on_floats(self._func, u + i * step, "phi") for i in (1, 2, 3))
            return (5 * (second - first) - 3 * (third - second)) / (2 * step)

        self._values(u)  # Refuses a negative or undefined loss.
        # A kink spoils the side that it is on. A rough slope from much closer to u tells which side to trust.
        left, right, rough = one_sided(-(2.0**-20)), one_sided(2.0**-20), one_sided(2.0**-37)
        return np.where(np.abs(left - rough) < np.nan_to_num(np.abs(right - rough), nan=np.inf), left, right)

    def _check_agreement(self) -> None:
        from pymargins.losses import _symbolic

        u = np.array(_symbolic.PROBES, dtype=float)
        with np.errstate(all="ignore"):
            ours = callables.on_floats(self._func, u, "func")
            theirs = callables.on_floats(_symbolic.Numeric(self.expr), u, "expr")
        for i in np.flatnonzero(~np.isclose(ours, theirs, rtol=1e-5, atol=1e-12, equal_nan=True))[:1]:
            raise ValueError(
                f"At the margin {show(u[i])}, func gives {show(ours[i])} and expr gives {show(theirs[i])}. "
                "They must be the same loss; MarginLoss.from_sympy(expr) needs only the expression."
            )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MarginLoss):
            return NotImplemented
        return (self._func, self._derivative, self._expr) == (other._func, other._derivative, other._expr)

    def __hash__(self) -> int:
        return hash(self._func) if isinstance(self._func, Hashable) else 0

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # A loss never changes, and a copied functools.partial would not equal its original.

    def __reduce__(self) -> str | tuple[Any, ...]:
        # Public calls only, so that a stored pickle does not depend on private names.
        if self._expr is not None:
            from pymargins.losses import _symbolic

            if isinstance(self._func, _symbolic.Numeric):
                return partial(MarginLoss.from_sympy, name=self.name), (self._expr,)
        return partial(MarginLoss, expr=self._expr, name=self.name, derivative=self._derivative), (
            self._func,
        )

    def __repr__(self) -> str:
        return f"MarginLoss({self.name})"

    def _repr_latex_(self) -> str | None:
        if self.expr is None:
            return None
        import sympy as sp

        return rf"$\displaystyle \phi(u) = {sp.latex(self.expr, ln_notation=True, order='old')}$"


def as_loss(phi: Phi) -> MarginLoss:
    if isinstance(phi, MarginLoss):
        return phi
    if not callable(phi):
        raise TypeError(
            f"phi is {brief(phi)}, but it must be a function of the margin. Pass a loss from "
            "pymargins.losses, your own function, or MarginLoss.from_sympy(expr) for an expression."
        )
    return MarginLoss(phi)


def as_defined_loss(phi: Phi) -> MarginLoss:
    """A loss that has a number for every margin."""
    phi = as_loss(phi)
    if phi._symbolic:
        from pymargins.losses import _symbolic

        if _symbolic.is_undefined(phi.expr):
            raise TypeError(f"phi is the undefined {phi.expr}, but this needs floats. Pass a definite loss.")
    return phi


def _substitute(expr: Any, u: Any) -> Any:
    from pymargins.losses import _symbolic

    return None if expr is None else expr.subs(_symbolic.U, u)


def _refuse(what: str, u: Array, values: Array, bad: Array, rule: str) -> None:
    if bad.any():
        raise ValueError(
            f"{what} is {show(values[bad][0])} at the margin {show(u[bad][0])}, but {rule}. "
            "Check its formula there."
        )
