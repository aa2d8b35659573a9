"""Our side: seeded inputs of any size, and the calls that are timed."""

from importlib import import_module
from typing import Any

import numpy as np
from scipy.special import expit

from pymargins import binary, multiclass, pairwise
from pymargins._core.numbers import Array
from pymargins.losses import hinge, logistic


def labels_and_scores(n: int, k: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return rng.integers(k, size=n), rng.standard_normal((n, k))


def signs_and_scores(n: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return 2 * rng.integers(2, size=n) - 1, rng.standard_normal(n)


def probabilities_and_scores(k: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return rng.dirichlet(np.ones(k)), rng.standard_normal(k)


def probabilities(n: int, k: int) -> tuple[Array]:
    return (np.random.default_rng(0).dirichlet(np.ones(k), size=n),)


def digits() -> tuple[Array, Array]:
    x, y = import_module("sklearn.datasets").load_digits(return_X_y=True)
    return x / 16, y


def overlapping_classes(n: int, features: int, k: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    centres, y = 0.4 * rng.standard_normal((k, features)), rng.integers(k, size=n)
    return centres[y] + rng.standard_normal((n, features)), y


def preferences(n: int, k: int) -> tuple[Array]:
    """Tables whose log-odds are differences of scores, plus noise."""
    rng = np.random.default_rng(0)
    log_odds = rng.standard_normal((n, k, 1)) + 0.5 * rng.standard_normal((n, k, k))
    return (expit(log_odds - log_odds.swapaxes(1, 2)),)


def results(items: int, n: int) -> tuple[Array, Array]:
    """The winners and losers of games between random pairs, under a Bradley-Terry model."""
    rng = np.random.default_rng(0)
    strength, a = rng.standard_normal(items), rng.integers(items, size=n)
    b = (a + rng.integers(1, items, size=n)) % items
    a_wins = rng.random(n) < expit(strength[a] - strength[b])
    return np.where(a_wins, a, b), np.where(a_wins, b, a)


def hinge_loss(y: Array, s: Array) -> Any:
    return multiclass.loss(y, s, hinge)


def hinge_gradient(y: Array, s: Array) -> Any:
    return multiclass.loss_and_gradient(y, s, hinge)


def binary_hinge(y: Array, s: Array) -> Any:
    return binary.loss(y, s, hinge)


def mean_binary_hinge(y: Array, s: Array) -> Any:
    return binary_hinge(y, s).mean()


def binary_logistic(y: Array, s: Array) -> Any:
    return binary.loss(y, s, logistic)


def hinge_risk(p: Array, s: Array) -> Any:
    return multiclass.conditional_risk(p, s, hinge)


def least_hinge_risk(p: Array) -> Any:
    return multiclass.minimize_risk(p, hinge)


def classifier(x: Array, y: Array) -> Any:
    return import_module("pymargins.estimators").MarginClassifier(fit_intercept=False).fit(x, y).coef_


def coupling(q: Array) -> Any:
    return pairwise.aggregate(q, "wu_lin_weng").scores


def bradley_terry(winners: Array, losers: Array) -> Any:
    return pairwise.fit_bradley_terry(winners, losers)
