r"""Margin losses: the class, and a catalogue of the usual ones.

A margin loss is a function :math:`\phi` from a margin :math:`u` to a penalty in :math:`[0, \infty]`.

>>> from pymargins.losses import hinge, logistic
>>> hinge([-1, 0.5, 2])
array([2. , 0.5, 0. ])
>>> logistic(-1000)
1000.0
"""

from pymargins.losses._catalogue import (
    constant,
    dwd,
    exponential,
    hinge,
    logistic,
    modified_huber,
    perceptron,
    ramp,
    savage,
    sigmoid,
    smooth_hinge,
    squared,
    squared_hinge,
    zero_one,
)
from pymargins.losses._loss import MarginLoss

__all__ = [
    "MarginLoss",
    "constant",
    "dwd",
    "exponential",
    "hinge",
    "logistic",
    "modified_huber",
    "perceptron",
    "ramp",
    "savage",
    "sigmoid",
    "smooth_hinge",
    "squared",
    "squared_hinge",
    "zero_one",
]

# Pickles record these public names, so they outlive any change to the private modules.
MarginLoss.__module__ = smooth_hinge.__module__ = __name__
