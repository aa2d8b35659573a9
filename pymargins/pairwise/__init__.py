r"""Pairwise preferences that need not come from one score vector.

`q` is a (..., K, K) array in which ``q[a, b]`` is the probability that `a` beats `b`, so that
``q[a, b] + q[b, a] = 1``; the diagonal is ignored. It may also be a DataFrame, or a mapping such as
``{("A", "B"): 0.8}``, whose complements are filled in and whose labels are ordered by first appearance.

A float that differs from ½ by rounding alone (a few units in its last place) counts as no preference.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from pymargins._core import arguments, numbers
from pymargins._core.labels import same_fields
from pymargins.pairwise._counts import counted
from pymargins.pairwise._fit import fit_bradley_terry
from pymargins.pairwise._graph import condorcet_winner, find_cycle
from pymargins.pairwise._hodge import split_evenly, split_weighted
from pymargins.pairwise._results import tally
from pymargins.pairwise._rules import advantages, apply_rule
from pymargins.typing import ByLabel, ByPair, Expression, Number, Table, Values

__all__ = [
    "Aggregation",
    "HodgeSplit",
    "ObservedPairs",
    "advantages",
    "aggregate",
    "condorcet_winner",
    "find_cycle",
    "fit_bradley_terry",
    "from_results",
    "hodge",
]


@dataclass(frozen=True)
class Aggregation:
    """The outcome of an aggregation rule."""

    #: The rule's name.
    method: str
    #: One score for each label, in an array or, if the labels have names, a dict.
    scores: ByLabel
    #: Every label with the top score. It is None for a batch of `q`.
    winners: tuple[Hashable, ...] | None

    __eq__ = same_fields


def aggregate(q: Table, method: str = "advantage") -> Aggregation:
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
    return Aggregation(method, *apply_rule(q, method))


@dataclass(frozen=True)
class HodgeSplit:
    """A flow as ``scores[a] - scores[b] + cyclic[a, b]``. For a batch, each field has one entry a case."""

    #: The least-squares scores, which sum to 0. With names, a dict.
    scores: ByLabel
    #: What the scores leave unexplained, in a (K, K) table or, with names, a dict with each pair in both orders.
    #: A pair that never met is 0 in the table and absent from the dict.
    cyclic: ByPair
    #: The cyclic part's share of the squared flow, weighted by any counts. It is 0 if there is no flow.
    cyclic_share: Values

    __eq__ = same_fields


def hodge(q: Table, scale: str = "logit", counts: Table | None = None) -> HodgeSplit:
    r"""Split the flow f of `q` by the scores that minimise :math:`\sum_{a < b} n_{ab} (f_{ab} - s_a + s_b)^2`.

    Parameters
    ----------
    q
        The preferences.
    scale
        ``"logit"`` takes :math:`f_{ab} = \ln(q_{ab} / q_{ba})`, gives floats, and refuses a q of 0 or 1.
        ``"linear"`` takes :math:`f_{ab} = q_{ab} - q_{ba}`, and is exact on fractions and symbols.
    counts
        The weight n of each pair, such as its number of games: a symmetric table, or a mapping by pair in
        either order. Pairs that never met may then be left out of both mappings, or have a count of 0 and
        NaN in `q`. The others must connect all the labels, and `q` is one case. By default every n is 1.

    Examples
    --------
    >>> from fractions import Fraction
    >>> split = hodge({("A", "B"): Fraction(4, 5), ("B", "C"): 0.7, ("C", "A"): 0.6}, scale="linear")
    >>> split.scores, split.cyclic["A", "B"], split.cyclic_share
    ({'A': 2/15, 'B': -1/15, 'C': -1/15}, 2/5, 6/7)
    """
    if not isinstance(scale, str) or scale not in ("logit", "linear"):
        raise ValueError(f"scale is {scale!r}, but it must be 'logit' or 'linear'.")
    split = split_evenly(q, scale) if counts is None else split_weighted(counted(q, counts), scale)
    return HodgeSplit(*split)


@dataclass(frozen=True)
class ObservedPairs:
    """What a list of results says about the pairs that met. Each pair appears in one order only."""

    #: ``{(a, b): the smoothed share of their games that a won}``.
    q: dict[tuple[Hashable, Hashable], float | Expression]
    #: ``{(a, b): the number of their games}``, without the smoothing.
    counts: dict[tuple[Hashable, Hashable], int]


def from_results(winners: Iterable[Hashable], losers: Iterable[Hashable], smoothing: Number) -> ObservedPairs:
    """Estimate `q` for the pairs that met, as (wins + smoothing) / (games + 2·smoothing).

    Parameters
    ----------
    winners, losers
        The names of the two sides of each game, in lists, arrays or pandas columns of one length.
    smoothing
        Wins added to each side of every pair that met. With 0, a one-sided pair has q = 0 or 1 and no
        finite logit. A `Fraction` makes `q` exact.

    Examples
    --------
    >>> seen = from_results(["A", "A", "B", "C"], ["B", "B", "C", "B"], smoothing=1)
    >>> seen.q
    {('A', 'B'): 0.75, ('B', 'C'): 0.5}
    >>> seen.counts
    {('A', 'B'): 2, ('B', 'C'): 2}
    """
    extra = arguments.one_float("smoothing", smoothing, arguments.nonnegative)
    record = tally(winners, losers)
    games = record.won + record.lost
    if arguments.argument("smoothing", smoothing, arguments.nonnegative).exact:
        extra = numbers.exact(smoothing)
    q = (record.won + extra) / (games + 2 * extra)
    keys = [
        (record.names[a], record.names[b]) for a, b in zip(record.a.tolist(), record.b.tolist(), strict=True)
    ]
    return ObservedPairs(
        dict(zip(keys, q.tolist(), strict=True)), dict(zip(keys, games.tolist(), strict=True))
    )
