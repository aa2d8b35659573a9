import matplotlib.pyplot as plt
import numpy as np
import pytest

from pymargins.plot import digit_tournament, hodge_split, rules_compared

CYCLE = {("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.6}


def texts(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def test_hodge_split():
    flow, gradient, cyclic = hodge_split(CYCLE).axes
    assert texts(flow)[3:] == ["0.6", "0.2", "0.4"]
    assert texts(gradient)[3:] == ["0.2", "0.2", "0", "$s$ = 0.13", "$s$ = −0.07", "$s$ = −0.07", "="]
    assert texts(cyclic)[3:] == ["0.4", "0.4", "0.4", "+"]
    assert "83%" in hodge_split(CYCLE, "logit").axes[2].get_title()


def test_rules_compared_marks_the_winners():
    stars = [[i for i, x in enumerate(texts(ax)) if "★" in x] for ax in rules_compared(CYCLE).axes]
    assert stars == [[0, 1, 2], [0], [0], [0], [2]]


def test_the_tournament_shows_the_cycle_nearest_the_top():
    q = np.where(np.tri(10), 0.1, 0.9)
    assert digit_tournament(np.eye(8), q).axes[1].get_title() == "no cycle"
    for a, b in ((1, 3), (6, 8)):
        q[a, b], q[b, a] = 0.4, 0.6
    ax = digit_tournament(np.ones(64), q).axes[1]
    assert ax.get_title() == "a cycle: 3 → 1 → 2 → 3"
    assert texts(ax)[10:15] == ["0.60", "0.90", "0.90", "9 votes", "7 votes"]


def test_bad_input():
    with pytest.raises(ValueError, match="image has shape"):
        digit_tournament(np.eye(3), CYCLE)
    with pytest.raises(ValueError, match="batch"):
        rules_compared(np.full((2, 3, 3), 0.5))
    assert not plt.get_fignums()
