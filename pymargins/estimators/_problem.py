"""The training problem, and the linear algebra that both solvers share.

Margins depend only on differences of scores, so the unknown `theta` holds each class's coefficients minus the
last class's, with any intercept as its last column. Arrays over the margins have shape (K - 1, n).
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, qr

from pymargins._core.numbers import Array

#: The Newton matrix of this many unknowns takes 800 MB.
_MAX_UNKNOWNS = 10_000


@dataclass(frozen=True)
class Iterate:
    """Where a solver stands after one iteration."""

    theta: Array
    objective: float
    #: How far the objective may be above its minimum, as a share of the objective.
    gap: float
    converged: bool


class Problem:
    """Minimise ½‖W‖² + Σ cost · φ(margin). The labels are 0..K-1, each with a row, and costs are positive."""

    def __init__(self, X: Array, y: Array, costs: Array, intercept: bool) -> None:
        X, y, self.costs = _merged(X, y, costs)
        self.intercept = intercept
        self.classes = K = int(y[-1]) + 1
        self.rows = [slice(*ends) for ends in pairwise(np.searchsorted(y, np.arange(K + 1)))]
        self.rivals = [np.delete(np.arange(K), k) for k in range(K)]

        # None of these changes the optimum: the intercept absorbs a shift, and W lies in the span of the rows.
        self._centre = np.average(X, axis=0, weights=self.costs) if intercept else np.zeros(X.shape[1])
        self._used: Array = np.ptp(X, axis=0) > 0 if intercept else np.count_nonzero(X, axis=0) > 0
        X = (X - self._centre)[:, self._used]
        self.features = min(X.shape)
        self.shape = (K - 1, self.features + intercept)
        if (unknowns := (K - 1) * self.shape[1]) > _MAX_UNKNOWNS:
            raise ValueError(
                f"{K} classes and {X.shape[1]} features give {unknowns:,} unknowns, and the limit is "
                f"{_MAX_UNKNOWNS:,}. Reduce the features first, for example with sklearn.decomposition.PCA."
            )
        self._basis = None
        if X.shape[1] > len(X):
            self._basis, triangle = qr(X.T, mode="economic")
            X = triangle.T
        self._columns = np.ones((self.shape[1], len(X)))
        self._columns[: self.features] = X.T

    def coefficients(self, theta: Array) -> tuple[Array, Array]:
        """W and b for the original features. Both sum to 0 over the classes."""
        full = _centred(theta)
        reduced = full[:, : self.features]
        W = np.zeros((self.classes, len(self._used)))
        W[:, self._used] = reduced if self._basis is None else reduced @ self._basis.T
        return W, full[:, -1] - W @ self._centre if self.intercept else np.zeros(self.classes)

    def penalty(self, theta: Array) -> float:
        """½‖W‖²."""
        return float(np.square(_centred(theta)[:, : self.features]).sum() / 2)

    def penalty_gradient(self, theta: Array) -> Array:
        gradient = _centred(theta)[:-1]
        gradient[:, self.features :] = 0
        return gradient

    def dual_penalty(self, gradient: Array) -> float:
        """½‖W‖² for the W at which the penalty has this gradient."""
        W = gradient[:, : self.features]
        return float(np.square(W).sum() + np.square(W.sum(axis=0)).sum()) / 2

    def total(self, terms: Array) -> float:
        """Σ cost · term, over all the margins."""
        return float((terms @ self.costs).sum())

    def margins(self, theta: Array) -> Array:
        full = _padded(theta)
        margins = np.empty((self.classes - 1, len(self.costs)))
        for k, (rows, rivals) in enumerate(zip(self.rows, self.rivals, strict=True)):
            margins[:, rows] = (full[k] - full[rivals]) @ self._columns[:, rows]
        return margins

    def gradient(self, slopes: Array) -> Array:
        """The gradient in theta of Σ cost · slope · margin."""
        gradient = np.zeros((self.classes, self.shape[1]))
        for k, (rows, rivals) in enumerate(zip(self.rows, self.rivals, strict=True)):
            pulls = (slopes[:, rows] * self.costs[rows]) @ self._columns[:, rows].T
            gradient[k] += pulls.sum(axis=0)
            gradient[rivals] -= pulls
        return gradient[:-1]

    def inverse_hessian(self, curvatures: Array) -> Callable[[Array], Array]:
        """Solves with the Hessian of ½‖W‖² + ½ Σ cost · curvature · margin²."""
        for ridge in (0, 1e-14, 1e-11, 1e-8):  # Rounding can make the matrix indefinite.
            matrix = self._hessian(curvatures)
            np.fill_diagonal(matrix, matrix.diagonal() * (1 + ridge))
            try:
                factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
            except LinAlgError:
                continue
            break
        else:
            raise LinAlgError("The Newton matrix is not positive definite.")
        return lambda right: cho_solve(factor, right.ravel(), check_finite=False).reshape(self.shape)

    def _hessian(self, curvatures: Array) -> Array:
        """The blocks on and above the diagonal. A margin touches only those of its two classes."""
        last, width = self.shape
        blocks = np.zeros((last, width, last, width))
        for i in range(self.features):
            blocks[:, i, :, i] = np.eye(last) - 1 / self.classes
        roots = np.sqrt(curvatures * self.costs)
        for k, (rows, rivals) in enumerate(zip(self.rows, self.rivals, strict=True)):
            for j, root in zip(rivals, roots[:, rows], strict=True):
                scaled = self._columns[:, rows] * root
                gram = scaled @ scaled.T
                low, high = (k, j) if k < j else (j, k)
                blocks[low, :, low] += gram
                if high < last:
                    blocks[high, :, high] += gram
                    blocks[low, :, high] -= gram
        return blocks.reshape(last * width, last * width)


def _merged(X: Array, y: Array, costs: Array) -> tuple[Array, Array, Array]:
    """Each distinct row once, sorted by label. So neither order nor repeats in place of weights affect a fit."""
    table = np.empty((len(X), 1 + X.shape[1]), dtype=">f8")  # Big-endian bytes sort as the labels do.
    table[:, 0], table[:, 1:] = y, X
    keys = table.view(f"V{table.strides[0]}").ravel()
    _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    return X[first], y[first], np.bincount(groups, costs)


def _padded(theta: Array) -> Array:
    return np.vstack([theta, np.zeros(theta.shape[1])])


def _centred(theta: Array) -> Array:
    full = _padded(theta)
    return full - full.mean(axis=0)
