r"""Many classes: margins, the decoder, the all-pairs loss, its risk and what minimises it.

The last axis of `s` and `p` runs over the K labels, which are 0..K-1. Both may instead be mappings, pandas
Series, or DataFrames with a column for each label. They are then matched by name, and so are results.

`weights` is a (K, K) array with ``weights[y, j]`` in the order of `s`, or a mapping ``{(y, j): w}`` in which
a missing pair weighs 1. The diagonal is never used.
"""

from pymargins.multiclass._definitions import (
    conditional_risk,
    decode,
    differences,
    hinge_pair_minimizers,
    loss,
    loss_and_gradient,
    margins,
    pair_contributions,
    pair_risk,
    winners,
)
from pymargins.multiclass._minimum import is_consistent_at, minimize_risk
from pymargins.multiclass._result import RiskMinimum
from pymargins.multiclass._rivals import RIVALS, rival_is_consistent_at, rival_loss, rival_minimum

__all__ = [
    "RIVALS",
    "RiskMinimum",
    "conditional_risk",
    "decode",
    "differences",
    "hinge_pair_minimizers",
    "is_consistent_at",
    "loss",
    "loss_and_gradient",
    "margins",
    "minimize_risk",
    "pair_contributions",
    "pair_risk",
    "rival_is_consistent_at",
    "rival_loss",
    "rival_minimum",
    "winners",
]

# Pickles record this public name, so they outlive any change to the private modules.
RiskMinimum.__module__ = __name__
