"""The experiments and examples of chapters 9 and 10."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from pymargins import binary, pairwise
from pymargins.estimators import MarginClassifier
from pymargins.losses import ramp, sigmoid


def test_specialists_on_the_digits_cycle():
    X, y = load_digits(return_X_y=True)
    train, test, y_train, y_test = train_test_split(X / 16, y, test_size=0.5, random_state=0, stratify=y)
    q = np.zeros((len(test), 10, 10))
    for a, b in combinations(range(10), 2):
        pair = np.isin(y_train, [a, b])
        q[:, a, b], q[:, b, a] = LogisticRegression().fit(train[pair], y_train[pair]).predict_proba(test).T
    # The specialists' solver stops early, so a contest that is almost level may go either way on another processor.
    assert sum(cycle is not None for cycle in pairwise.find_cycle(q)) == pytest.approx(398, abs=3)
    assert sum(label is None for label in pairwise.condorcet_winner(q)) == pytest.approx(4, abs=1)
    accuracy = [
        np.mean(pairwise.aggregate(q, rule).scores.argmax(1) == y_test) for rule in ("votes", "advantage")
    ]
    assert accuracy == pytest.approx([0.973, 0.959], abs=0.002)


@pytest.mark.parametrize("loss", ["hinge", "logistic", "exponential", "squared"])
def test_a_convex_loss_errs_on_three_of_the_four_points(loss):
    X, y = np.array([[1], [-4], [-1], [-1]]), np.array([1, 1, -1, -1])
    assert MarginClassifier(loss=loss, C=1000, fit_intercept=False).fit(X, y).score(X, y) == 1 / 4
    assert np.mean(binary.decide(X[:, 0]) == y) == 3 / 4


@pytest.mark.parametrize(("phi", "is_symmetric"), [(sigmoid, True), (ramp, False)])
def test_label_noise_shrinks_and_shifts_a_symmetric_risk(phi, is_symmetric):
    eta, f, share, rho = np.array([0.1, 0.6, 1]), [-1.5, 0.3, 2], [0.5, 0.3, 0.2], 0.2
    clean, noisy = (binary.population_risk(x, f, phi, share) for x in (eta, eta + rho * (1 - 2 * eta)))
    assert np.isclose(noisy, (1 - 2 * rho) * clean + rho * 2 * phi(0)) == is_symmetric
