"""The graph of the pairs that met. Time and memory grow with its edges, never with K×K."""

from collections.abc import Hashable, Sequence
from reprlib import repr as brief
from typing import Any

import numpy as np

from pymargins._core.numbers import Array


class Network:
    """Named items joined by distinct edges a < b, sorted by a."""

    def __init__(self, names: Sequence[Hashable], a: Array, b: Array) -> None:
        from scipy.sparse.csgraph import connected_components

        self.names, self.a, self.b, self.size = names, a, b, len(names)
        self._layout = (b.astype(np.int32), np.searchsorted(a, np.arange(self.size + 1)).astype(np.int32))
        #: How many groups never met each other, and the group of each item.
        self.groups, self.group = connected_components(self._upper(np.ones(len(a))), directed=False)

    def members(self, mask: Array) -> str:
        return brief([self.names[i] for i in np.flatnonzero(mask).tolist()])

    def require_connected(self, source: str, remedy: str) -> None:
        if self.groups > 1:
            listed = " and ".join(self.members(self.group == i) for i in range(min(self.groups, 3)))
            raise ValueError(
                f"{source} split the items into {self.groups} groups that never met, "
                f"{'among them ' if self.groups > 3 else ''}{listed}, so no one scale compares them. {remedy}."
            )

    def across(self, s: Array) -> Array:
        """s_a - s_b on each edge."""
        return s.take(self.a) - s.take(self.b)

    def net(self, flow: Array) -> Array:
        """What leaves each item, less what enters it."""
        return np.subtract(*self._sums(flow))

    def degree(self, weights: Array) -> Array:
        return np.add(*self._sums(weights))

    def centred(self, s: Array, shares: Array | None = None) -> Array:
        """`s` summing to 0 in each group, whose items give up equal amounts or these shares."""
        shares = np.ones(self.size) if shares is None else shares
        return s - shares * (np.bincount(self.group, s) / np.bincount(self.group, shares))[self.group]

    def solve(self, weights: Array, right: Array, ridge: float = 0.0) -> Array:
        """The centred x with (L + ridge·I)x = right, for the weighted Laplacian L, to a few digits.

        Conjugate gradients need few steps on a well-mixed graph. On others, such as a long chain, they are
        preconditioned by the heaviest spanning tree, whose factors are as sparse as itself.
        """
        from scipy.sparse import eye_array
        from scipy.sparse.csgraph import minimum_spanning_tree
        from scipy.sparse.linalg import LinearOperator, cg, splu

        diagonal = self.degree(weights) + ridge
        root = np.sqrt(diagonal)
        right = self.centred(right, diagonal) / root
        size = np.abs(right).max() or 1.0
        upper = self._upper(weights / (root.take(self.a) * root.take(self.b)))
        lower = upper.T
        # The slight excess on the diagonal keeps rounding from making the matrix indefinite.
        matrix = LinearOperator(upper.shape, lambda x: (1 + 1e-14) * x - upper @ x - lower @ x, dtype=float)
        x, unfinished = cg(matrix, right / size, rtol=1e-4, maxiter=50)
        if unfinished:
            tree = minimum_spanning_tree(-upper)
            near = (tree + tree.T + (1 + 1e-12) * eye_array(self.size)).tocsc()
            factors = splu(near, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
            inverse = LinearOperator(upper.shape, factors.solve, dtype=float)
            x, _ = cg(matrix, right / size, x, rtol=1e-4, M=inverse)
        return self.centred(x * size / root)

    def _sums(self, values: Array) -> tuple[Array, Array]:
        """The totals over the edges that start, and that end, at each item."""
        upper = self._upper(values)
        return upper.sum(axis=1), upper.sum(axis=0)

    def _upper(self, weights: Array) -> Any:
        from scipy.sparse import csr_array

        return csr_array((weights, *self._layout), shape=(self.size, self.size))
