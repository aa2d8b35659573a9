"""The rules that turn preferences into one score for each label."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymargins._core import numbers
from pymargins._core.blocks import evaluate
from pymargins._core.numbers import Array
from pymargins._core.preferences import Preferences
from pymargins.pairwise._coupling import bradley_terry, wu_lin_weng
from pymargins.pairwise._lottery import lottery_winners, maximal_lottery


@dataclass(frozen=True)
class Aggregation:
    """The outcome of an aggregation rule."""

    #: The rule's name.
    method: str
    #: One score for each label, in an array or, if the labels have names, a dict.
    scores: Any
    #: Every label with the top score. It is None for a batch of `q`.
    winners: tuple[Hashable, ...] | None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Aggregation):
            return NotImplemented
        return (self.method, self.winners) == (other.method, other.winners) and same(
            self.scores, other.scores
        )


def same(first: Any, second: Any) -> bool:
    """Whether two results, each an array or a dict of arrays, are equal."""
    ours, theirs = (x if isinstance(x, dict) else {None: x} for x in (first, second))
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[key], theirs[key]) for key in ours)


def _advantages(q: Preferences, block: Array) -> Array:
    return numbers.total(q.flow(block))


def _votes(q: Preferences, block: Array) -> Array:
    doubled = q.contests(block).sum(axis=-1) + len(q.labels) - 1
    return (numbers.each(numbers.exact, doubled) if numbers.is_exact(block) else doubled) / 2


_RULES = {
    "advantage": _advantages,
    "votes": _votes,
    "bradley_terry": bradley_terry,
    "wu_lin_weng": wu_lin_weng,
    "maximal_lottery": maximal_lottery,
}
_MOST_LABELS = {"bradley_terry": 500, "wu_lin_weng": 2000, "maximal_lottery": 100}


def _top(method: str, q: Preferences, block: Array, scores: Array) -> Array:
    """Where the winners are."""
    if method == "maximal_lottery":
        return lottery_winners(q, block, scores)
    if method == "bradley_terry":  # Its order is that of the advantages, which involve no solver.
        scores = _advantages(q, block)
    tolerance = len(q.labels) * q.rounding
    if method == "wu_lin_weng":  # The scores sum to 1, so their errors do not grow with K.
        tolerance = max(2 * q.rounding, 1e-13)
    return numbers.maximal(scores, "q", min(tolerance, 0.25))


def advantages(q: Any) -> Any:
    r"""Each label's signed advantage, :math:`\sum_{b \ne a} (q_{ab} - q_{ba})`.

    Examples
    --------
    >>> from fractions import Fraction
    >>> advantages({("A", "B"): Fraction(4, 5), ("B", "C"): 0.7, ("C", "A"): 0.6})
    {'A': 2/5, 'B': -1/5, 'C': -1/5}
    """
    q = Preferences(q)
    return q.labels.restore(evaluate(lambda block: _advantages(q, block), q.argument))


def aggregate(q: Any, method: str = "advantage") -> Aggregation:
    r"""Turn pairwise preferences into one score for each label, and name the winners.

    Parameters
    ----------
    q
        The preferences. Free symbols are refused, since the scores must be put in order.
    method
        ``"advantage"`` sums the signed advantages. ``"votes"`` gives one vote for each contest won,
        and half a vote to each side when q = ½. The other three give probabilities p.

        ``"bradley_terry"``, the coupling of Hastie and Tibshirani, solves
        :math:`\sum_{b \ne a} q_{ab} = \sum_{b \ne a} p_a / (p_a + p_b)`, in floats.

        ``"wu_lin_weng"``, those authors' second method, minimises
        :math:`\sum_{a < b} (q_{ba} p_a - q_{ab} p_b)^2`. It is exact on fractions.

        ``"maximal_lottery"`` finds p with :math:`\sum_a p_a (q_{ab} - q_{ba}) \ge 0` for every b, in floats.
        If there are several, the scores are the most even one, and the winners are the labels that top any.

    Notes
    -----
    Float scores that differ by rounding alone are tied.

    Examples
    --------
    >>> cycle = {("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.6}
    >>> aggregate(cycle).winners, aggregate(cycle, "votes").winners
    (('A',), ('A', 'B', 'C'))
    >>> aggregate(cycle, "maximal_lottery").winners
    ('C',)
    >>> from fractions import Fraction
    >>> aggregate(cycle | {("A", "B"): Fraction(4, 5)}, "wu_lin_weng").scores
    {'A': 496/1169, 'B': 599/2338, 'C': 747/2338}
    """
    if not isinstance(method, str) or method not in _RULES:
        raise ValueError(f"method is {method!r}, but it must be one of {list(_RULES)}.")
    q = Preferences(q, ordered=True)
    k, rule = len(q.labels), _RULES[method]
    if k > _MOST_LABELS.get(method, k):
        raise ValueError(
            f"q has K = {k:,} labels, and {method!r} has a limit of K = {_MOST_LABELS[method]:,}. "
            "Use fewer labels, 'advantage', or fit_bradley_terry on the results."
        )
    terms = k**3 if method == "wu_lin_weng" else 1
    if q.argument.batch:
        scores = evaluate(lambda block: rule(q, block), q.argument, terms=terms)
        return Aggregation(method, q.labels.restore(scores), None)

    def outcome(block: Array) -> tuple[Array, Array]:
        scores = rule(q, block)
        return scores, _top(method, q, block, scores)

    scores, top = evaluate(outcome, q.argument, terms=terms)
    return Aggregation(method, q.labels.restore(scores), q.labels.where(top))
