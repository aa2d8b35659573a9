r"""Pairwise preferences that need not come from one score vector.

`q` is a (..., K, K) array in which ``q[a, b]`` is the probability that `a` beats `b`, so that
``q[a, b] + q[b, a] = 1``; the diagonal is ignored. It may also be a DataFrame, or a mapping such as
``{("A", "B"): 0.8}``, whose complements are filled in and whose labels are ordered by first appearance.

A float that differs from ½ by rounding alone (a few units in its last place) counts as no preference.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from pymargins._core import numbers
from pymargins._core.blocks import evaluate, plain
from pymargins._core.labels import Labels
from pymargins._core.numbers import Array
from pymargins._core.preferences import Preferences

__all__ = ["Aggregation", "advantages", "aggregate", "condorcet_winner", "find_cycle"]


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
        ours, theirs = (x.scores if isinstance(x.scores, dict) else {None: x.scores} for x in (self, other))
        alike = (self.method, self.winners, ours.keys()) == (other.method, other.winners, theirs.keys())
        return alike and all(np.array_equal(ours[key], theirs[key]) for key in ours)


def _advantages(q: Preferences, block: Array) -> Array:
    return numbers.total(q.flow(block))


def _contests(q: Preferences, block: Array) -> Array:
    """1 where a beats b, -1 where it loses, and 0 for no preference."""
    return numbers.signs(q.flow(block), "q", q.rounding)


def _votes(q: Preferences, block: Array) -> Array:
    doubled = _contests(q, block).sum(axis=-1) + len(q.labels) - 1
    return (numbers.each(numbers.exact, doubled) if numbers.is_exact(block) else doubled) / 2


_RULES = {"advantage": _advantages, "votes": _votes}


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
    """Turn pairwise preferences into one score for each label, and name the winners.

    Parameters
    ----------
    q
        The preferences. Free symbols are refused, since the scores must be put in order.
    method
        ``"advantage"`` sums the signed advantages. ``"votes"`` gives one vote for each contest won,
        and half a vote to each side when q = ½.

    Notes
    -----
    Float scores that differ by rounding alone are tied.

    Examples
    --------
    >>> cycle = {("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.6}
    >>> aggregate(cycle).winners, aggregate(cycle, "votes").winners
    (('A',), ('A', 'B', 'C'))
    """
    if not isinstance(method, str) or method not in _RULES:
        raise ValueError(f"method is {method!r}, but it must be one of {list(_RULES)}.")
    q = Preferences(q, ordered=True)

    def outcome(block: Array) -> tuple[Array, Array]:
        scores = _RULES[method](q, block)
        return scores, numbers.maximal(scores, "q", min(len(q.labels) * q.rounding, 0.25))

    scores, top = evaluate(outcome, q.argument)
    return Aggregation(method, q.labels.restore(scores), None if q.argument.batch else q.labels.where(top))


def find_cycle(q: Any) -> Any:
    """A tuple of labels, each strictly preferred to the next and the last to the first, or None.

    It starts from its earliest label. A batch of `q` gives an array of such results.

    Examples
    --------
    >>> find_cycle({("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.6})
    ('A', 'B', 'C')
    """

    def cycle(labels: Labels, beats: Array) -> tuple[Hashable, ...] | None:
        beaten_by = {b: np.flatnonzero(column).tolist() for b, column in enumerate(beats.T)}
        try:
            TopologicalSorter(beaten_by).prepare()
        except CycleError as error:
            loop = error.args[1][:-1]
            first = loop.index(min(loop))
            return tuple(labels.names[i] for i in loop[first:] + loop[:first])
        return None

    return _for_each_graph(cycle, q)


def condorcet_winner(q: Any) -> Any:
    """The label that is strictly preferred to every other, or None.

    A batch of `q` gives an array of such results.

    Examples
    --------
    >>> condorcet_winner({("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.4})
    'A'
    """

    def winner(labels: Labels, beats: Array) -> Hashable:
        return next(iter(labels.where(beats.sum(axis=1) == len(labels) - 1)), None)

    return _for_each_graph(winner, q)


def _for_each_graph(question: Callable[[Labels, Array], Any], q: Any) -> Any:
    q = Preferences(q, ordered=True)
    beats = evaluate(lambda block: _contests(q, block) > 0, q.argument)
    answers = np.empty(q.argument.batch, dtype=object)
    for case in np.ndindex(answers.shape):
        answers[case] = question(q.labels, beats[case])
    return plain(answers)
