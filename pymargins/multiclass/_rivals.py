"""Four other multiclass losses, to compare with the all-pairs loss. Each has its minimum in closed form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymargins._core import numbers
from pymargins._core.arguments import show
from pymargins._core.blocks import evaluate
from pymargins._core.numbers import Array, each, is_exact, maximal, signs, times, total
from pymargins.losses import hinge
from pymargins.multiclass._definitions import _margins, _observed, _rivals
from pymargins.multiclass._result import RiskMinimum, like, only_likeliest_on_top, probabilities, rounding


def _crammer_singer_loss(y: Array, s: Array) -> Array:
    penalties = hinge._values(_margins(y, s))
    if not is_exact(s):
        return penalties.max(axis=1)
    import sympy as sp

    return np.array([sp.Max(*row) for row in penalties], object)


def _one_vs_all_loss(y: Array, s: Array) -> Array:
    return total(hinge._values(np.where(np.arange(s.shape[1]) == y[:, None], s, -s)))


def _lee_lin_wahba_loss(y: Array, s: Array) -> Array:
    sums = total(s)
    slack = 0 if is_exact(s) else 1e-6 * np.maximum(1, total(np.abs(s)))
    if (bad := numbers.negative(slack - sums) | numbers.negative(slack + sums)).any():
        raise ValueError(
            f"s sums to {show(sums[bad][0])}, but Lee-Lin-Wahba scores must sum to 0. Subtract their mean."
        )
    return total(hinge._values(-_rivals(y, s)))


def _softmax_loss(y: Array, s: Array) -> Array:
    if not is_exact(s):
        return np.logaddexp.reduce(-_margins(y, s), axis=1, initial=0)
    import sympy as sp

    return each(sp.log, 1 + total(each(sp.exp, -_margins(y, s))))


def _majority(p: Array, tolerance: float) -> Array:
    """Where a label is likelier than all the others together."""
    return signs(2 * p - total(p)[:, None], "p", tolerance) > 0


def _outside(p: Array, chosen: Array) -> Array:
    """The mass of the other labels, which 1 - p would round away if it is tiny."""
    return total(np.where(chosen, 0, p))


def _crammer_singer_minimum(p: Array, tolerance: float) -> tuple[Array, Array]:
    ahead = _majority(p, tolerance)
    return like(p, ahead), (1 + ahead.any(axis=1)) * _outside(p, ahead)


def _one_vs_all_minimum(p: Array, tolerance: float) -> tuple[Array, Array]:
    scores, risk = _crammer_singer_minimum(p, tolerance)
    return 2 * scores - 1, 2 * risk


def _lee_lin_wahba_minimum(p: Array, tolerance: float) -> tuple[Array, Array]:
    k, likeliest = p.shape[1], maximal(p, "p", tolerance)
    first = np.arange(k) == likeliest.argmax(axis=1)[:, None]
    return k * like(p, likeliest) / likeliest.sum(axis=1, keepdims=True) - 1, k * _outside(p, first)


def _softmax_minimum(p: Array, tolerance: float) -> tuple[Array, Array]:
    possible = signs(p, "p") > 0
    floored = np.where(possible, p, np.where(possible, p, 1).min(axis=1, keepdims=True))
    if is_exact(p):
        import sympy as sp

        logs = each(sp.log, floored)
    else:
        logs = np.log(floored)
    # An impossible label goes 40 below the rest, which leaves e⁻⁴⁰ of excess risk at most.
    return logs - 40 * ~possible, 0 - total(times(p, logs))


@dataclass(frozen=True)
class _Rival:
    loss: Callable[[Array, Array], Array]
    #: The scores and the risk. If any minimiser has a less likely label on top, this one does.
    minimum: Callable[[Array, float], tuple[Array, Array]]
    #: Whether an impossible label's best score is minus infinity.
    fades: bool = False


_BY_NAME = {
    "crammer_singer": _Rival(_crammer_singer_loss, _crammer_singer_minimum),
    "one_vs_all": _Rival(_one_vs_all_loss, _one_vs_all_minimum),
    "lee_lin_wahba": _Rival(_lee_lin_wahba_loss, _lee_lin_wahba_minimum),
    "softmax": _Rival(_softmax_loss, _softmax_minimum, fades=True),
}
RIVALS = tuple(_BY_NAME)


def _named(name: str) -> _Rival:
    if not isinstance(name, str) or name not in _BY_NAME:
        raise ValueError(f"name is {name!r}, but it must be one of {', '.join(map(repr, RIVALS))}.")
    return _BY_NAME[name]


def rival_loss(name: str, y: Any, s: Any) -> Any:
    r"""The loss `name`, one of ``RIVALS``, for the label `y` and the scores `s`. With :math:`\phi` the hinge:

    - ``"crammer_singer"`` is :math:`\max_{j \ne y} \phi(s_y - s_j)`;
    - ``"one_vs_all"`` is :math:`\phi(s_y) + \sum_{j \ne y} \phi(-s_j)`;
    - ``"lee_lin_wahba"`` is :math:`\sum_{j \ne y} \phi(-s_j)`, for scores that sum to 0;
    - ``"softmax"`` is :math:`\ln \sum_j e^{s_j} - s_y`.

    Examples
    --------
    >>> [rival_loss(name, 0, [0, 0, 0]) for name in RIVALS[:3]]
    [1.0, 3.0, 2.0]
    """
    rival, (_, y, s) = _named(name), _observed(y, s)
    return evaluate(rival.loss, y, s)


def rival_minimum(name: str, p: Any) -> RiskMinimum:
    r"""The infimum of the expected `rival_loss`, and scores that reach it. It is exact on fractions.

    Crammer-Singer gives 1 to a label with :math:`p_k > 1/2` and 0 to the others, and one-vs-all gives them 1
    and -1. Lee-Lin-Wahba gives -1 to all but the likeliest labels, which share the rest. Softmax gives
    :math:`\ln p`, and does not attain its infimum if a probability is 0.

    Examples
    --------
    >>> rival_minimum("lee_lin_wahba", {"A": 0.5, "B": 0.25, "C": 0.25})
    RiskMinimum(scores={'A': 2.0, 'B': -1.0, 'C': -1.0}, risk=1.5, attained=True)
    """
    rival, (labels, p) = _named(name), probabilities(p)

    def minimum(block: Array) -> tuple[Array, ...]:
        attained = np.asarray((signs(block, "p") > 0).all(axis=1) | (not rival.fades))
        return *rival.minimum(block, rounding(p, block)), attained

    scores, risk, attained = evaluate(minimum, p)
    return RiskMinimum(labels.restore(scores), risk, attained)


def rival_is_consistent_at(name: str, p: Any) -> Any:
    """Whether forcing any less likely label to share the top score strictly raises `rival_minimum`'s risk.

    It is exact on fractions. Float probabilities within 10⁻¹² of each other (10⁻⁶ for float32) are equal.

    Examples
    --------
    >>> [name for name in RIVALS if rival_is_consistent_at(name, [0.4, 0.35, 0.25])]
    ['lee_lin_wahba', 'softmax']
    """
    rival, (_, p) = _named(name), probabilities(p)

    def consistent(block: Array) -> Array:
        tolerance = rounding(p, block)
        return only_likeliest_on_top(block, rival.minimum(block, tolerance)[0], tolerance)

    return evaluate(consistent, p)
