"""Each calculation of the course, beside the mistaken formulas that students put in its place.

A mistake that cannot arise for some arguments, such as a wrong logarithm under the hinge, gives the right answer.
"""

from typing import Any

import sympy as sp

from pymargins.course import _mistakes as slip
from pymargins.course._graders import Calculation
from pymargins.losses import MarginLoss, hinge, logistic

_U = sp.Symbol("u", real=True)


class _Unclipped(MarginLoss):
    """1 - u, which no loss may be, since it goes below 0."""

    def _values(self, u: Any) -> Any:
        return 1 - u


_MISREAD = [
    (slip.NO_FLOOR, hinge, _Unclipped(lambda u: 1 - u)),
    (slip.LOG_BASE, logistic, MarginLoss.from_sympy(sp.log(1 + sp.exp(-_U), 10))),
    (slip.LOG_BASE, logistic, MarginLoss.from_sympy(sp.log(1 + sp.exp(-_U), 2))),
]


def with_a_loss(right: Any, *slips: tuple[slip.Mistake, Any]) -> Calculation:
    """A calculation whose last argument is the loss, which can itself be misread."""

    def misread(meant: MarginLoss, used: MarginLoss) -> Any:
        return lambda *args: right(*args[:-1], used if args[-1] == meant else args[-1])

    return Calculation(right, *slips, *((mistake, misread(meant, used)) for mistake, meant, used in _MISREAD))
