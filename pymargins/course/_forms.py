"""The forms that an answer can take: how each is read, compared and typeset."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from pymargins._core import numbers
from pymargins.course import _reading as reading
from pymargins.course._reading import Unreadable, wrong_type


def is_short(value: Any, places: int) -> bool:
    """Whether `value` is a decimal that ends within so many places."""
    return bool((value * 10**places).is_Integer)


def tex(value: Any) -> str:
    """A number as a student would write it: a short decimal, a fraction, or else four decimal places."""
    value = numbers.exact(value)
    if is_short(value, 6):
        return f"{Decimal(value.p) / value.q:f}"
    return sp.latex(value) if value.is_Rational or value.is_infinite else f"{float(value):.4f}"


class Form:
    """As it stands, an answer that only its own judge can read."""

    #: Whether None is an answer, and not the lack of one.
    or_none = False

    @property
    def shape(self) -> str:
        """What stands for this form in a message about several parts."""
        return type(self).__name__.lower()

    def read(self, answer: Any) -> Any:
        """The answer in a standard shape. Raises `Unreadable`."""
        return answer

    def same(self, given: Any, expected: Any) -> bool:
        return bool(given == expected)

    def near_miss(self, given: Any, expected: Any) -> str | None:
        """Advice for a wrong answer that is nearly right."""
        return None

    def show(self, value: Any) -> str:
        """The value in Markdown."""
        return f"${sp.latex(value, ln_notation=True)}$"


class Number(Form):
    """A number. One that does not end within three decimal places may be rounded to three."""

    def read(self, answer: Any) -> Any:
        return reading.number(answer)

    def same(self, given: Any, expected: Any) -> bool:
        if given.is_infinite or expected.is_infinite:
            return bool(given == expected)
        return bool(abs(given - expected).evalf() <= (1e-6 if is_short(expected, 3) else 5.001e-4))

    def near_miss(self, given: Any, expected: Any) -> str | None:
        if given.is_finite and not is_short(expected, 2) and abs(given - expected).evalf() <= 5.001e-3:
            return "That is close. Keep more digits as you work, and give three decimal places."
        return None

    def show(self, value: Any) -> str:
        return f"${tex(value)}$"


ITSELF, NUMBER = Form(), Number()


@dataclass(frozen=True)
class Numbers(Form):
    """One number for each name."""

    names: Sequence[str]

    @property
    def shape(self) -> str:
        return f"({', '.join('number' for _ in self.names)})"

    def read(self, answer: Any) -> Any:
        return tuple(map(reading.number, reading.items(answer, self.names)))

    def same(self, given: Any, expected: Any) -> bool:
        return all(map(NUMBER.same, given, expected))

    def near_miss(self, given: Any, expected: Any) -> str | None:
        off = [name for name, a, b in zip(self.names, given, expected, strict=True) if not NUMBER.same(a, b)]
        return f"Look again at {', '.join(off)}. The rest is right." if len(off) < len(given) else None

    def show(self, value: Any) -> str:
        return f"$({', '.join(map(tex, value))})$"


class Decision(Form):
    def read(self, answer: Any) -> Any:
        with suppress(Unreadable):
            if abs(value := reading.number(answer)) == 1:
                return int(value)
        raise wrong_type(answer, "a decision, which is +1 or -1")

    def show(self, value: Any) -> str:
        return f"${value:+}$"


@dataclass(frozen=True)
class Letters(Form):
    """Labels, or the options of a multiple-choice question, in any order."""

    known: str
    or_none: bool = False
    shape = "labels"

    def read(self, answer: Any) -> Any:
        return tuple(sorted(set(reading.labels(answer, self.known))))

    def show(self, value: Any) -> str:
        return ", ".join(f"${letter}$" for letter in value) or "none"


class YesOrNo(Form):
    shape = "yes or no"

    def read(self, answer: Any) -> Any:
        said = re.match(r"(yes|y|true|no|n|none|false)\b", reading.tidy(str(answer)))
        if not said:
            raise wrong_type(answer, '"yes" or "no"')
        return said[1][0] in "yt"

    def show(self, value: Any) -> str:
        return "yes" if value else "no"


class Interval(Form):
    def read(self, answer: Any) -> Any:
        found = reading.interval(answer)
        return sp.S.Reals if found.is_Interval and found.start == -found.end == -sp.oo else found

    def near_miss(self, given: Any, expected: Any) -> str | None:
        if given.is_Interval and given.closure == expected:
            return "Nearly: you left out an end. Try that point itself. A square bracket includes it."
        return None


def _key(name: str) -> str:
    return (
        reading.tidy(name)
        .replace("η", "eta")
        .replace("φ", "phi")
        .replace("θ", "theta")
        .replace("γ", "gamma")
        .replace("_", "")
        .replace("\\", "")
    )


@dataclass(frozen=True)
class Formula(Form):
    """A SymPy expression. Symbols are matched by name, and two formulas are compared at probe values."""

    probes: Mapping[str, Sequence[Any]]

    def read(self, answer: Any) -> Any:
        wanted = f"a SymPy expression in {', '.join(self.probes)}, written without quotes"
        expr = answer.rhs if isinstance(answer, sp.Eq) else answer
        if not isinstance(expr, sp.Expr):
            try:
                return reading.number(expr)
            except Unreadable:
                raise wrong_type(answer, wanted) from None
        names = {_key(name): sp.Symbol(name, real=True) for name in self.probes}
        for stray in [x.name for x in expr.free_symbols if _key(x.name) not in names] + [
            call.name for call in expr.atoms(AppliedUndef) if _key(call.name) != "phi" or len(call.args) != 1
        ]:
            raise Unreadable(f"This takes {wanted}, but yours also holds {stray}.")
        return numbers.exact(expr.doit()).xreplace({x: names[_key(x.name)] for x in expr.free_symbols})

    def same(self, given: Any, expected: Any) -> bool:
        # A loss with no symmetry stands in for an undefined φ.
        difference = (given - expected).replace(
            lambda part: isinstance(part, AppliedUndef),
            lambda call: sp.exp(call.args[0] / 3) + (call.args[0] - sp.sqrt(2)) ** 4,
        )
        symbols = [sp.Symbol(name, real=True) for name in self.probes]
        points = list(product(*self.probes.values()))
        undefined = 0
        for point in points:
            value = difference.xreplace(dict(zip(symbols, map(numbers.exact, point), strict=True))).evalf(20)
            if value is sp.nan or value is sp.zoo:  # An equivalent form may divide by zero at an edge.
                undefined += 1
            elif not (value.is_number and abs(value) < 1e-9):
                return False
        return undefined < len(points) / 2
