"""The training objective from its definition, and its minimiser from cvxpy."""

import cvxpy as cp
import numpy as np

from pymargins import multiclass


def objective(W, b, X, y, phi, C, weights=1):
    return np.square(W).sum() / 2 + C * np.sum(weights * multiclass.loss(y, X @ W.T + b, phi))


def minimizer(X, y, formula, C, intercept, weights=1):
    """W and b, for a loss written in cvxpy."""
    K = y.max() + 1
    W, b = cp.Variable((K, X.shape[1])), cp.Variable(K)
    rows, rivals = np.nonzero(y[:, None] != np.arange(K))
    signs = np.eye(K)[y[rows]] - np.eye(K)[rivals]
    margins = cp.sum(cp.multiply(signs, X[rows] @ W.T), axis=1) + signs @ b
    total = cp.sum_squares(W) / 2 + C * np.broadcast_to(weights, y.shape)[rows] @ formula(margins)
    cp.Problem(cp.Minimize(total), [cp.sum(b) == 0 if intercept else b == 0]).solve("CLARABEL")
    return W.value, b.value


def blobs(n=60, d=4, K=3, spread=1.0):
    rng = np.random.default_rng(0)
    y = np.arange(n) % K
    return spread * rng.normal(size=(K, d))[y] + rng.normal(size=(n, d)), y
