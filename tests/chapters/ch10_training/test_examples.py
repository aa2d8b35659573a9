"""The chapter's examples."""

import numpy as np
import pytest

from pymargins import binary
from pymargins.estimators import MarginClassifier
from pymargins.losses import ramp, sigmoid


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
