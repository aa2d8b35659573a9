"""Read an answer in the way that a student meant it. Text is matched against patterns, and never evaluated."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from reprlib import repr as brief
from typing import Any

import numpy as np
import sympy as sp

from pymargins._core import numbers
from pymargins._core.arguments import is_pandas


class Unreadable(Exception):
    """An answer cannot be judged as it stands. The text tells the student why."""


def wrong_type(answer: Any, wanted: str) -> Unreadable:
    if answer is ...:
        return Unreadable("No answer yet for part of this. Replace the three dots that are left.")
    got = "a function" if callable(answer) else brief(answer)
    return Unreadable(f"This takes {wanted}, but it got {got}.")


def is_blank(answer: Any) -> bool:
    if isinstance(answer, (tuple, list)) and answer:
        return all(is_blank(item) for item in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(" .…?\n\t"))


def tidy(text: str) -> str:
    """Lower-case text with plain signs and single spaces."""
    # A space keeps the mixed number 1½ from turning into 11/2.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub("[²³¹⁰-⁹]", lambda power: f"^{power[0]}", text)
    plain = str.maketrans({"−": "-", "–": "-", "⁄": "/", "∞": "inf"})
    return " ".join(unicodedata.normalize("NFKC", text).translate(plain).casefold().split())


_DECIMAL = r"(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:e[+-]?\d{1,2})?"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?:(?P<infinite>inf|infinity|oo)|(?:(?P<whole>\d{{1,30}}) (?=\d+/))?"
    rf"(?P<top>{_DECIMAL})(?: ?/ ?(?P<bottom>{_DECIMAL}))? ?(?P<percent>%?))"
)


def _number_in(text: str) -> Any:
    found = _NUMBER.fullmatch(tidy(text).replace("zero", "0"))
    if not found:
        raise Unreadable(
            f'{brief(text)} is not a number such as "0.4" or "2/5". Text is never run as code: to have Python '
            "work something out, leave off the quotes."
        )
    sign = -1 if found["sign"] == "-" else 1
    if found["infinite"]:
        return sign * sp.oo
    top, bottom = (Fraction((found[part] or "1").replace(",", ".")) for part in ("top", "bottom"))
    if not bottom:
        raise Unreadable(f"{brief(text)} divides by zero.")
    return numbers.exact(sign * (int(found["whole"] or 0) + top / bottom) / (100 if found["percent"] else 1))


def unwrapped(answer: Any) -> Any:
    """The item of a list or array that holds just one."""
    if isinstance(answer, np.ndarray) and answer.size == 1:
        return answer.flat[0]
    return next(iter(answer)) if isinstance(answer, (list, tuple, Set)) and len(answer) == 1 else answer


def number(answer: Any) -> Any:
    """One real number or an infinity, as an exact SymPy value."""
    answer = unwrapped(answer)
    if isinstance(answer, str):
        return _number_in(answer)
    if isinstance(answer, bool) or not isinstance(answer, (Real, Decimal, sp.Expr)):
        raise wrong_type(answer, 'one number, such as 0.4 or "2/5"')
    # The last digits of a float are rounding: 1 - 0.95 is meant as 0.05.
    value = numbers.exact(float(f"{answer:.14g}") if isinstance(answer, float) else answer).doit()
    if not value.is_number:
        raise Unreadable(f"This takes a number, but {value} holds a symbol.")
    if not value.is_extended_real:
        raise Unreadable(f"This takes a real number, but it got {value}. Look for a 0/0 or a negative root.")
    if value.has(sp.log) and (near := sp.Rational(str(round(value.evalf(40), 6)))):
        # Logarithms can cancel, as in the logistic loss's gap, where SymPy does not see it.
        return near if abs((value - near).evalf(40)) < 1e-30 else value
    return value


def split(text: str, count: int) -> list[str]:
    """`text` cut into `count` pieces, if that can be done at separators that lie outside any brackets."""
    text = text.strip()
    for body in (text, text[1:-1]) if text[:1] in "([{" and text[-1:] in ")]}" else (text,):
        for separator in (";", r",\s", ",", r"\s+"):  # A bare comma comes late: it may be a decimal point.
            pieces = re.split(rf"{separator}(?![^(\[{{]*[)\]}}])", body)
            if len(pieces) == count:
                return pieces
    return [text]


def items(answer: Any, names: Sequence[str]) -> list[Any]:
    """One item for each name, from a sequence in that order, a mapping by name, or text."""
    if isinstance(answer, Mapping) or is_pandas(answer):
        given = {tidy(str(key)): value for key, value in answer.items()}
        if set(given) != set(map(tidy, names)):
            keys = ", ".join(str(key) for key, _ in answer.items())
            raise Unreadable(f"The keys should be {', '.join(names)}, but they are {keys}.")
        return [given[tidy(name)] for name in names]
    pieces = split(answer, len(names)) if isinstance(answer, str) else answer
    if isinstance(pieces, (np.ndarray, sp.MatrixBase)):
        pieces = list(np.asarray(pieces).flat)
    if not isinstance(pieces, (Sequence, sp.Tuple)) or len(pieces) != len(names):
        order = "" if names[0].isdigit() else f" in this order: ({', '.join(names)})"
        raise wrong_type(answer, f"{len(names)} answers{order}")
    return list(pieces)


def labels(answer: Any, known: str) -> list[str]:
    """Labels that are single letters, in the order given. The word "none" gives no labels."""
    if isinstance(answer, (str, sp.Symbol)):
        words = re.findall(
            r"[\w.]*\w", re.sub(r"\b(labels?|class|and|none|no|nobody)\b", "", tidy(str(answer)))
        )
        letters = list("".join(words).upper())
        if set(letters) <= set(known):
            return letters
    elif isinstance(answer, (Sequence, Set, np.ndarray, sp.FiniteSet)):
        return [letter for item in answer for letter in labels(item, known)]
    raise wrong_type(answer, f"one or more of the letters {', '.join(known)}, in quotes and in either case")


def _as_brackets(text: str) -> str:
    """An inequality in one letter, such as "-1 <= d < 1" or "d >= 1", as an interval in brackets."""
    text = text.replace("≤", "<=").replace("≥", ">=")
    text = re.sub(r"^([a-z]) ?(>=?) ?([^<>]+)$", lambda m: f"{m[3]}{m[2].replace('>', '<')}{m[1]}", text)
    found = re.fullmatch(r"(?:([^<]+?) ?<(=?) ?)?[a-z](?: ?<(=?) ?([^<]+))?", text)
    if not (found and (found[1] or found[4])):
        return re.sub(r"^[a-z] ?= ?", "", text)
    return f"{'[' if found[2] else '('}{found[1] or '-inf'}; {found[4] or 'inf'}{']' if found[3] else ')'}"


def interval(answer: Any) -> Any:
    """A SymPy set. A pair of numbers is a closed interval; in text, a round bracket leaves an end out."""
    if isinstance(answer, sp.Set):
        return answer.xreplace({x: numbers.exact(x) for x in answer.atoms(sp.Float)})
    if isinstance(answer, sp.logic.boolalg.Boolean) and len(answer.free_symbols) == 1:
        return interval(answer.as_set())
    answer, open_ends = unwrapped(answer), (False, False)
    if isinstance(answer, str):
        text = _as_brackets(tidy(answer))
        if text in ("all", "any", "r", "reals", "all reals", "every d"):
            return sp.S.Reals
        open_ends = (text.startswith(("(", "]")), text.endswith((")", "[")))
        answer = unwrapped(split(text.strip("()[]{}"), 2))
        if text.startswith("{") and isinstance(answer, list):
            answer = set(answer)
    if isinstance(answer, Set):
        return sp.FiniteSet(*map(number, answer))
    try:
        ends = answer if isinstance(answer, (tuple, list, np.ndarray)) else (answer, answer)
        low, high = map(number, ends)
    except (Unreadable, ValueError):
        raise wrong_type(answer, 'an interval, such as "[0, 2]" or "[0, inf)", or a single number') from None
    if low > high:
        raise Unreadable(f"An interval starts with its lower end, but {low} is above {high}.")
    return sp.FiniteSet(low) if low == high else sp.Interval(low, high, *open_ends)
