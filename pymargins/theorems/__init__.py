"""The book's theorems, checked by SymPy on the package's own functions.

Each check feeds symbols to `pymargins.binary`, `pymargins.multiclass` or `pymargins.pairwise`, so a wrong
function makes it fail. Within its scope a check is symbolic, not a sample of numbers. Outside it, for a larger
K or a continuous X, only the book's proof speaks.

>>> from pymargins import theorems
>>> result = theorems.reflection_identity()
>>> result.holds, result.scope
(True, 'any φ, η and s with φ(s) and φ(-s) finite')
"""

from pymargins.theorems._binary import excess_risk, population_risk, reflection_identity, wrong_sign
from pymargins.theorems._calibration import convex_calibration, optimal_scores, regret_bound
from pymargins.theorems._checker import Step, TheoremResult
from pymargins.theorems._consistency import log_scores, order_preserved, three_label_hinge
from pymargins.theorems._multiclass import (
    additivity,
    advantages_sum_to_zero,
    decoder,
    hinge_pair,
    pair_decomposition,
    shift_invariance,
    two_classes,
)
from pymargins.theorems._ranking import coherent_preferences, hodge_decomposition
from pymargins.theorems._training import label_noise, linear_failure

__all__ = [
    "Step",
    "TheoremResult",
    "additivity",
    "advantages_sum_to_zero",
    "coherent_preferences",
    "convex_calibration",
    "decoder",
    "excess_risk",
    "hinge_pair",
    "hodge_decomposition",
    "label_noise",
    "linear_failure",
    "log_scores",
    "optimal_scores",
    "order_preserved",
    "pair_decomposition",
    "population_risk",
    "reflection_identity",
    "regret_bound",
    "shift_invariance",
    "three_label_hinge",
    "two_classes",
    "verify_all",
    "wrong_sign",
]

_IN_BOOK_ORDER = (
    excess_risk,
    reflection_identity,
    wrong_sign,
    population_risk,
    decoder,
    shift_invariance,
    additivity,
    two_classes,
    pair_decomposition,
    hinge_pair,
    advantages_sum_to_zero,
    optimal_scores,
    convex_calibration,
    regret_bound,
    three_label_hinge,
    order_preserved,
    log_scores,
    hodge_decomposition,
    coherent_preferences,
    linear_failure,
    label_noise,
)


def verify_all() -> list[TheoremResult]:
    """Check every theorem, in the order of the book."""
    return [check() for check in _IN_BOOK_ORDER]
