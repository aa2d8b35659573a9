"""A loss as a SymPy expression: reading one, differentiating it, and running it on floats."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pymargins._core import callables, numbers
from pymargins._core.numbers import Array

U = sp.Symbol("u", real=True)
SWITCHES = (sp.Max, sp.Min, sp.Abs, sp.sign, sp.Heaviside, sp.Rel)

#: Margins at which two descriptions of one loss are compared.
PROBES = [sp.Rational(n, 4) for n in (-13, -8, -4, -2, -1, 0, 1, 2, 3, 4, 8, 13)]


def in_margin(expr: Any) -> Any:
    """An expression in at most one symbol, or a SymPy function, as an exact expression in `U`."""
    if numbers.is_sympy(expr) and callable(expr):
        try:
            return numbers.exact(expr(U))
        except TypeError:
            raise TypeError(f"The SymPy function {expr} must take one argument, the margin.") from None
    if isinstance(expr, int):
        expr = sp.Integer(expr)
    if not isinstance(expr, sp.Expr):
        raise TypeError(f"expr is {expr!r}, but it must be a SymPy expression, such as sympy.Max(0, 1 - u).")
    if len(expr.free_symbols) > 1:
        raise ValueError(
            f"expr has the symbols {sorted(map(str, expr.free_symbols))}, but a margin loss has only one. "
            "Substitute numbers for its parameters."
        )
    return numbers.exact(expr.subs(dict.fromkeys(expr.free_symbols, U)))


def parse(text: str, **constants: Any) -> Any:
    """A formula of the catalogue. This runs the text, so it is never given a user's."""
    return sp.parse_expr(text, {"u": U, **constants})


def tests_of(switch: Any) -> list[Any]:
    """The expressions whose signs decide which branch one of the `SWITCHES` takes."""
    if isinstance(switch, (sp.Max, sp.Min, sp.Rel)):
        return [a - b for a, b in combinations(switch.args, 2)]
    return [switch.args[0]]


def switches(expr: Any) -> list[float]:
    """The margins at which a formula may change from one piece to another, where polynomials decide that."""
    tests = [test for switch in expr.atoms(*SWITCHES) for test in tests_of(switch)]
    polynomials = [sp.Poly(test, U) for test in tests if test.has(U) and test.is_polynomial(U)]
    return [root.real for poly in polynomials for root in np.roots(np.array(poly.all_coeffs(), float))]


def is_undefined(expr: Any) -> bool:
    """Whether `expr` holds a function, such as ``Function("phi")``, that has no values."""
    return any(not hasattr(call, "_imp_") for call in expr.atoms(AppliedUndef))


def trace(func: Callable[[Any], Any]) -> Any:
    """The expression that `func` builds from a symbol, or None if it builds none."""
    expr = callables.exactly(func, U)
    # A test such as `u == 0` is silently false for a symbol, so compare with the function's own values.
    if expr is not None and all(callables.exactly(func, x) == expr.subs(U, x) for x in PROBES):
        return expr
    return None


def right_derivative(expr: Any) -> Any:
    """The derivative, with each kink or jump taking the slope of the piece on its right."""
    for kinked in (sp.Max, sp.Min, sp.Abs, sp.Heaviside, sp.sign):
        expr = expr.replace(kinked, lambda *args, kinked=kinked: kinked(*args).rewrite(sp.Piecewise))
    expr = sp.piecewise_fold(expr)
    pieces = expr.args if isinstance(expr, sp.Piecewise) else [(expr, True)]
    slope = sp.Piecewise(*((sp.nan if piece is sp.oo else piece.diff(U), where) for piece, where in pieces))
    return slope.xreplace({test: _just_right(test) for test in slope.atoms(sp.Rel)})


def _just_right(test: Any) -> Any:
    """The truth of a comparison a little to the right of `U`, from the first derivative that is not 0."""
    if isinstance(test, (sp.Eq, sp.Ne)):
        return sp.sympify(isinstance(test, sp.Ne))
    gap = test.gts - test.lts
    holds = gap.diff(U, 3) >= 0
    for order in (2, 1, 0):
        term = gap.diff(U, order)
        holds = (term > 0) | ((term >= 0) & holds) if holds is not sp.true else term >= 0
    return holds


@dataclass(frozen=True)
class Numeric:
    """An expression as a function of floats. Unlike a lambdified function, it can be compared."""

    expr: Any

    @cached_property
    def _compiled(self) -> Any:
        return sp.lambdify(U, self.expr)  # On NumPy, and on SciPy unless a browser has not loaded it.

    @cached_property
    def _unbounded(self) -> Any:
        return sp.lambdify(U, self.expr, "mpmath")

    def __call__(self, u: Array) -> Array:
        values = np.array(np.broadcast_to(self._compiled(u), np.shape(u)))
        if values.dtype.kind == "f" and not self.expr.has(sp.oo, sp.nan):
            # An inner step can overflow where the value does not: ln(1 + e^-u) at u = -1000.
            lost = ~np.isfinite(values) & np.isfinite(u)
            if lost.any():
                with suppress(TypeError):  # Long doubles reach further, but SciPy seldom takes them.
                    values[lost] = self._compiled(np.asarray(u, np.longdouble)[lost])
                lost &= ~np.isfinite(values)
                with mpmath.workdps(30):
                    values[lost] = [self._precisely(x) for x in np.asarray(u)[lost]]
        return values

    def _precisely(self, u: float) -> float:
        with suppress(Exception):  # SymPy, which is far slower, settles poles and what mpmath lacks.
            return float(self._unbounded(mpmath.mpf(u)))
        value = self.expr.subs(U, sp.Float(u, 30))
        return np.inf if value is sp.zoo else float(value) if value.is_extended_real else np.nan
