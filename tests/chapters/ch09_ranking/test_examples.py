"""The chapter's experiment."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from pymargins import pairwise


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
