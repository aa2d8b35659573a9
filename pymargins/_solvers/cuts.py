"""The best set of labels to raise together, found as a minimum cut.

The arithmetic is exact, so that a label of probability 10⁻³⁰ is not lost beside one of ½. SciPy's maximum flow
takes only machine integers.
"""

from typing import Any

import numpy as np

from pymargins._core.numbers import Array


def as_integers(x: Array) -> Array:
    """Finite floats as Python integers, all multiplied by one power of 2."""
    mantissa, exponent = np.frexp(x)
    return (mantissa * 2.0**53).astype(np.int64).astype(object) << (exponent - exponent.min(initial=0))


def best_set(cost: Array) -> list[int]:
    """The set S with the least sum of ``cost[a, b]`` over a in S and b outside, or [] if none is negative.

    `cost` holds integers or fractions, with ``cost[a, b] + cost[b, a] >= 0`` up to rounding.
    """
    gain = np.maximum(-cost, 0)
    spare = np.maximum(cost + gain - gain.T, 0).tolist()
    supply = (gain.sum(axis=1) - gain.sum(axis=0)).tolist()
    # Send each label's supply to those with a demand. What cannot get through is the gain of the best set.
    stuck: set[int] = set()
    for source in range(len(cost)):
        while supply[source] > 0 and source not in stuck:
            came_from = _search(source, spare, supply, stuck)
            sink = b = next(reversed(came_from))
            if supply[sink] >= 0:
                stuck.update(came_from)
                break
            path = []
            while b != source:
                path.append((came_from[b], b))
                b = came_from[b]
            amount = min(supply[source], -supply[sink], *(spare[a][b] for a, b in path))
            supply[source] -= amount
            supply[sink] += amount
            for a, b in path:
                spare[a][b] -= amount
                spare[b][a] += amount
    return list(stuck)


def _search(source: int, spare: list[list[Any]], supply: list[Any], stuck: set[int]) -> dict[int, int]:
    """Each label that flow can reach and the one before it, breadth first, ending at the first with a demand."""
    came_from, queue = {source: source}, [source]
    for a in queue:
        for b, room in enumerate(spare[a]):
            if room and b not in came_from and b not in stuck:
                came_from[b] = a
                if supply[b] < 0:
                    return came_from
                queue.append(b)
    return came_from
