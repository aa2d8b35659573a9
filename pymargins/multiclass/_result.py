"""What the searches for a minimum share: their argument, their result, and the meaning of a tie."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pymargins._core import arguments, numbers
from pymargins._core.arguments import Argument
from pymargins._core.labels import Labels, vector
from pymargins._core.numbers import Array


@dataclass(frozen=True)
class RiskMinimum:
    """The least conditional risk, and scores that give it. For a batch, each field has one entry a case."""

    #: A minimiser, or finite scores that nearly reach the infimum if there is none. With names, a dict.
    scores: Any
    #: The infimum of the risk over all scores.
    risk: Any
    #: Whether some finite scores reach the infimum.
    attained: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RiskMinimum):
            return NotImplemented
        ours, theirs = (x.scores if isinstance(x.scores, dict) else {None: x.scores} for x in (self, other))
        return (
            ours.keys() == theirs.keys()
            and all(np.array_equal(ours[label], theirs[label]) for label in ours)
            and np.array_equal(self.risk, other.risk)
            and np.array_equal(self.attained, other.attained)
        )


def probabilities(p: Any) -> tuple[Labels, Argument]:
    return vector("p", p, arguments.orderable(arguments.distribution))


def rounding(p: Argument, block: Array) -> float:
    """The difference below which two probabilities, or two risks relative to their size, are tied."""
    if numbers.is_exact(block):
        return 0
    return {2: 1e-3, 4: 1e-6}.get(getattr(p.coarsest, "itemsize", 8), 1e-12)


def only_likeliest_on_top(p: Array, s: Array, tolerance: float) -> Array:
    """For each row, whether every label with the top score is among the likeliest."""
    return np.asarray((numbers.maximal(p, "p", tolerance) | ~numbers.maximal(s, "s")).all(axis=1))


def like(model: Array, whole: Array) -> Array:
    """Whole numbers, as the kind of number in `model`."""
    return numbers.each(numbers.exact, whole) if numbers.is_exact(model) else whole.astype(float)
