r"""Pairwise preferences that need not come from one score vector.

`q` is a (..., K, K) array in which ``q[a, b]`` is the probability that `a` beats `b`, so that
``q[a, b] + q[b, a] = 1``; the diagonal is ignored. It may also be a DataFrame, or a mapping such as
``{("A", "B"): 0.8}``, whose complements are filled in and whose labels are ordered by first appearance.

A float that differs from ½ by rounding alone (a few units in its last place) counts as no preference.
"""

from pymargins.pairwise._fit import fit_bradley_terry
from pymargins.pairwise._graph import condorcet_winner, find_cycle
from pymargins.pairwise._hodge import HodgeSplit, hodge
from pymargins.pairwise._results import ObservedPairs, from_results
from pymargins.pairwise._rules import Aggregation, advantages, aggregate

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

# Pickles record these public names, so they outlive any change to the private modules.
Aggregation.__module__ = HodgeSplit.__module__ = ObservedPairs.__module__ = __name__
