"""Inputs that several chapters' figures are tried on."""

from fractions import Fraction as F

from pymargins.estimators import MarginClassifier

P, S = {"A": F(1, 2), "B": 0.3, "C": 0.2}, {"A": 1, "B": 0, "C": -1}
CYCLE = {("A", "B"): F(4, 5), ("B", "C"): 0.7, ("C", "A"): 0.6}
X, Y = [[0, 2], [2, 0], [-2, -2]], ["p", "q", "r"]
MODELS = [MarginClassifier().fit(X, Y)]
