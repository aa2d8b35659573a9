"""What each kind of argument may hold, and the error that it gets otherwise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np

from pymargins._core import numbers
from pymargins._core.numbers import Array

Check: TypeAlias = Callable[["Argument", Array], None]


@dataclass(frozen=True)
class Argument:
    """An input as the caller gave it. It is converted and checked one block at a time."""

    name: str
    values: Array
    check: Check
    #: How many trailing axes make up one case: 0 for a number, 1 for a vector, 2 for a table.
    axes: int = 0
    #: The float type that the caller chose, if any. Lists and Python numbers choose none.
    precision: np.dtype[Any] | None = None
    #: The row names of a pandas object.
    index: Any = None
    #: One value serves the whole batch and is not repeated for each row.
    shared: bool = False
    #: Positions of labels: they stay integers in an exact computation.
    positions: bool = False

    @property
    def batch(self) -> tuple[int, ...]:
        return self.values.shape[: self.values.ndim - self.axes]

    @cached_property
    def exact(self) -> bool:
        return self.values.dtype == object and any(
            isinstance(x, Fraction) or numbers.is_sympy(x) for x in self.values.flat
        )

    @cached_property
    def slack(self) -> float:
        """How far from 1 rounding may have moved a sum of these probabilities."""
        if self.precision is not None:
            return {2: 4e-3, 4: 1e-5}.get(self.precision.itemsize, 1e-6)
        rounded = not self.exact or any(
            isinstance(x, (float, np.floating)) or getattr(x, "is_Float", False) for x in self.values.flat
        )
        return 1e-6 if rounded else 0.0

    def convert(self, block: Array, exact: bool) -> Array:
        """A block of `values` as checked float64 numbers or SymPy values."""
        if exact and not self.positions:
            block = numbers.each(numbers.exact, block)
        else:
            block = np.asarray(block, dtype=np.float64, order="C")
        self.check(self, block)
        return block.astype(np.intp) if self.positions else block

    def refuse(self, block: Array, bad: Array, rule: str) -> None:
        if bad.any():
            raise ValueError(f"{self.name} holds {show(block[bad][0])}, but {rule}.")


def show(value: Any) -> str:
    """A number as an error message quotes it."""
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def is_pandas(value: object) -> bool:
    return hasattr(value, "iloc") and hasattr(value, "index")


def real_array(name: str, value: Any) -> Array:
    """`value` as an array of real numbers of any type. An array is not copied."""
    if isinstance(value, Mapping):
        raise TypeError(
            f"{name} is the mapping {brief(value)}, but it takes a number or an array of numbers."
        )
    if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
        raise ValueError(f"{name} has masked entries. Fill them in or drop their rows.")
    try:
        values = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} is ragged: {brief(value)}. Give every row the same length.") from None
    if values.dtype.kind in "biuf":
        return values
    # NumPy turns [1, "a"] into text throughout, so look for the culprit among the original items.
    for item in (values if values.dtype.kind in "OMm" else np.asarray(value, dtype=object)).flat:
        if isinstance(item, np.timedelta64) or not (
            isinstance(item, (Real, Decimal, np.bool_))
            or (numbers.is_sympy(item) and hasattr(item, "as_coeff_Add") and not callable(item))
        ):
            raise TypeError(
                f"{name} holds {brief(item)} ({type(item).__name__}), but it takes real numbers: "
                "floats, integers, Fractions or SymPy expressions."
            )
    return values


def argument(name: str, value: Any, check: Check, *, axes: int = 0, **options: Any) -> Argument:
    values = real_array(name, value)
    typed = values.dtype.kind == "f" and (hasattr(value, "dtype") or is_pandas(value))
    options.setdefault("precision", values.dtype if typed else None)
    options.setdefault("index", value.index if is_pandas(value) and values.ndim > axes else None)
    return Argument(name, values, check, axes, **options)


def holds_booleans(values: Array) -> bool:
    return values.dtype == bool or (
        values.dtype == object and any(isinstance(x, (bool, np.bool_)) for x in values.flat)
    )


def finite(arg: Argument, block: Array) -> None:
    bad = (
        numbers.undefined(block) | numbers.infinite(block) if numbers.is_exact(block) else ~np.isfinite(block)
    )
    arg.refuse(block, bad, "it must be a finite real number. Replace or drop such entries")


def score(arg: Argument, block: Array) -> None:
    if arg.values.dtype == bool:
        raise TypeError(f"{arg.name} holds booleans, but it takes real-valued scores, not predictions.")
    finite(arg, block)


def orderable(check: Check) -> Check:
    """`check`, and no free symbols."""

    def checked(arg: Argument, block: Array) -> None:
        check(arg, block)
        if numbers.is_exact(block):
            symbolic = numbers.each(lambda x: not x.is_number, block, dtype=bool)
            arg.refuse(block, symbolic, "free symbols cannot be put in order. Substitute numbers for them")

    return checked


def nonnegative(arg: Argument, block: Array) -> None:
    finite(arg, block)
    arg.refuse(block, numbers.negative(block), "it cannot be negative. Pass values of 0 or more")


def probability(arg: Argument, block: Array) -> None:
    finite(arg, block)
    outside = numbers.negative(block) | numbers.negative(1 - block)
    arg.refuse(block, outside, "a probability lies in [0, 1]. Pass probabilities, not scores or percentages")


def differs_from_one(sums: Array, slack: float) -> Array:
    gap = numbers.exact(slack) if numbers.is_exact(sums) else slack
    return numbers.negative(sums - 1 + gap) | numbers.negative(1 - sums + gap)


def distribution(arg: Argument, block: Array) -> None:
    nonnegative(arg, block)
    sums = numbers.total(block)
    bad = differs_from_one(sums, arg.slack)
    if bad.any():
        raise ValueError(
            f"{arg.name} sums to {show(sums[bad][0])}, but probabilities must sum to 1 along the last axis. "
            "Divide them by their sum."
        )


def one_label_per_case(y: Argument, s: Argument) -> None:
    """Labels never broadcast: (n,) against (n, 1) would silently compare every label with every score."""
    if y.batch not in ((), s.batch):
        needed = "n labels need scores of shape (n, K)" if s.axes else "n labels need scores of shape (n,)"
        raise ValueError(
            f"y has shape {y.batch} and s has shape {s.values.shape}, but {needed}. "
            "Pass scores, not predicted labels, with either one label or one for each case."
        )


def binary_labels(y: Any) -> Argument:
    rule = "binary labels are -1 and +1. For labels 0/1 or booleans, pass 2*y - 1"

    def check(arg: Argument, block: Array) -> None:
        finite(arg, block)
        off = block * block - 1
        arg.refuse(block, numbers.negative(off) | numbers.negative(-off), rule)

    labels = argument("y", y, check, precision=None)
    if holds_booleans(labels.values):
        raise ValueError(f"y holds booleans, but {rule}.")
    return labels
