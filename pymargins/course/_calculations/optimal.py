"""The calculations of chapters 7 and 8."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

import sympy as sp

from pymargins import binary, calibration, multiclass
from pymargins.course import _mistakes as slip
from pymargins.course._graders import Calculation
from pymargins.course._mistakes import Mistake
from pymargins.losses import MarginLoss, hinge

ETA, THETA = sp.symbols("eta theta", real=True)

PSI_FOR_INVERSE = Mistake(
    "ψ applied in place of its inverse", "The excess is a value of ψ. Solve for its argument."
)
INVERSE_FOR_PSI = Mistake("The inverse applied in place of ψ", "Here the regret is given, so put it into ψ.")
EXCESS_FOR_BOUND = Mistake(
    "The excess taken for the regret", "They are on one scale only for the plain hinge."
)
RISK_FOR_EXCESS = Mistake("The risk used in place of the excess", "Subtract the least possible risk first.")
SCALE_IGNORED = Mistake("The factor in the loss left out", "It multiplies every risk, and so ψ too.")
SCALE_MISPLACED = Mistake("The factor in the wrong place", "Write down ψ with its factor, and then solve.")
REFLECTED_BEST = Mistake("The best score reflected", "A timid wrong score may cost less than a bold one.")
BAYES_FOR_H = Mistake(
    "The Bayes risk given for H", "H is the least surrogate risk, on the scale of the loss."
)
SIGN_FOR_SCORE = Mistake(
    "The Bayes decision given for the best score", "That is the hinge's best score alone."
)
PAIRS_UNCOUPLED = Mistake("The pairs' own minima added", "No score vector need reach them all at once.")
FULL_ORDER = Mistake("Every label assumed to get its own level", "A tie may be cheaper. Try every cut.")
WRONG_CUT = Mistake("The risk of other blocks", "Some other way of cutting the labels is cheaper.")
PLUS_ONE = Mistake("G_K given for the risk", "The recursion lets each label count itself as a rival.")
UNSORTED = Mistake("The probabilities left unsorted", "Number the labels from the likeliest down.")
MAJORITY_NEEDED = Mistake("A majority taken to be necessary", "Look at the strength of the runner-up too.")
TIE_EXCUSED = Mistake(
    "A tie at the top overlooked", "Does any best score vector make a less likely label a winner?"
)


@cache
def formulas(phi: MarginLoss) -> dict[str, Any]:
    return calibration.analyze(phi).formulas


def _at(phi: MarginLoss, name: str, eta: Any) -> Any:
    return formulas(phi)[name].subs(ETA, max(eta, 1 - eta))


def _best(eta: Any, phi: MarginLoss) -> Any:
    return binary.bayes_decision(eta) * _at(phi, "minimizer", eta)


BEST_SCORE = Calculation(
    _best,
    (slip.SWAPPED_ETA, lambda eta, phi: -_best(eta, phi)),
    (Mistake("η given for the best score", "The labels are −1 and +1, not 0 and 1."), lambda eta, phi: eta),
    (SIGN_FOR_SCORE, lambda eta, phi: binary.bayes_decision(eta)),
)

# The loss is `scale` times `phi`.
OPTIMAL_RISK = Calculation(
    lambda eta, scale, phi: scale * _at(phi, "optimal_risk", eta),
    (BAYES_FOR_H, lambda eta, scale, phi: binary.bayes_risk(eta)),
    (SCALE_IGNORED, lambda eta, scale, phi: _at(phi, "optimal_risk", eta)),
    (REFLECTED_BEST, lambda eta, scale, phi: scale * binary.conditional_risk(eta, -_best(eta, phi), phi)),
)

WRONG_RISK = Calculation(
    lambda eta, scale, phi: scale * binary.conditional_risk(eta, 0, phi),
    (REFLECTED_BEST, lambda eta, scale, phi: scale * binary.conditional_risk(eta, -_best(eta, phi), phi)),
    (SCALE_IGNORED, lambda eta, scale, phi: binary.conditional_risk(eta, 0, phi)),
    (slip.MISTAKES_FOR_LOSS, lambda eta, scale, phi: 1 - binary.bayes_risk(eta)),
    (
        Mistake("The gap given for H⁻", "This asks for the wrong score's whole risk."),
        lambda eta, scale, phi: scale * psi(abs(2 * eta - 1), phi),
    ),
)


def psi(theta: Any, phi: MarginLoss) -> Any:
    return formulas(phi)["psi"].subs(THETA, theta)


@cache
def inverse(excess: Any, phi: MarginLoss) -> Any:
    """The largest regret that an excess allows, for a loss whose ψ SymPy can invert."""
    return sp.S.One if excess >= psi(1, phi) else max(sp.solve(formulas(phi)["psi"] - excess, THETA))


NEEDED_EXCESS = Calculation(psi, (INVERSE_FOR_PSI, inverse), (EXCESS_FOR_BOUND, lambda theta, phi: theta))

BOUND = Calculation(
    lambda risk, least, scale, phi: inverse((risk - least) / scale, phi),
    (PSI_FOR_INVERSE, lambda risk, least, scale, phi: scale * psi(risk - least, phi)),
    (EXCESS_FOR_BOUND, lambda risk, least, scale, phi: risk - least),
    (RISK_FOR_EXCESS, lambda risk, least, scale, phi: inverse(risk / scale, phi)),
    (SCALE_IGNORED, lambda risk, least, scale, phi: inverse(risk - least, phi)),
    (SCALE_MISPLACED, lambda risk, least, scale, phi: inverse(risk - least, phi) / scale),
    (SCALE_MISPLACED, lambda risk, least, scale, phi: inverse((risk - least) * scale, phi)),
)


def recursion(p: Sequence[Any]) -> list[list[Any]]:
    """For j = 1..K, the candidates for G_j, with `p` in the order given."""
    best: list[Any] = [0]
    candidates = []
    for j in range(1, len(p) + 1):
        candidates.append([best[i] + j * sum(p[i:]) for i in range(j)])
        best.append(min(candidates[-1]))
    return candidates


def _ranks(p: Sequence[Any]) -> list[int]:
    upward = sorted(range(len(p)), key=lambda k: p[k])
    return [upward.index(k) for k in range(len(p))]


LEAST_RISK = Calculation(
    lambda p: multiclass.minimize_risk(p, hinge).risk,
    (PLUS_ONE, lambda p: multiclass.minimize_risk(p, hinge).risk + 1),
    (PAIRS_UNCOUPLED, lambda p: sum(2 * min(pair) for pair in combinations(p, 2))),
    (FULL_ORDER, lambda p: multiclass.conditional_risk(p, _ranks(p), hinge)),
    (UNSORTED, lambda p: min(recursion(p)[-1]) - 1),
    (UNSORTED, lambda p: min(recursion(sorted(p))[-1]) - 1),
    (WRONG_CUT, lambda p: multiclass.conditional_risk(p, [int(r >= len(p) - 2) for r in _ranks(p)], hinge)),
    (WRONG_CUT, lambda p: multiclass.conditional_risk(p, [int(r == len(p) - 1) for r in _ranks(p)], hinge)),
)

BEST_SCORES = Calculation(
    lambda p: multiclass.minimize_risk(p, hinge).scores,
    (FULL_ORDER, _ranks),
    (
        Mistake("Shifted scores", "These are as good. Now shift them so that the lowest is 0."),
        lambda p: multiclass.minimize_risk(p, hinge).scores + 1,
    ),
    (slip.SMALLEST_WINS, lambda p: max(s := multiclass.minimize_risk(p, hinge).scores) - s),
    (UNSORTED, lambda p: sorted(multiclass.minimize_risk(p, hinge).scores, reverse=True)),
)

CONSISTENT = Calculation(
    lambda p: multiclass.is_consistent_at(p, hinge),
    (MAJORITY_NEEDED, lambda p: bool(2 * max(p) > 1)),
    (TIE_EXCUSED, lambda p: True),
)

CRAMMER_SINGER = Calculation(
    lambda y, s: multiclass.rival_loss("crammer_singer", y, s),
    (
        Mistake("A sum taken for the maximum", "Only the strongest rival counts."),
        lambda y, s: multiclass.loss(y, s, hinge),
    ),
    (slip.REVERSED_MARGIN, lambda y, s: max(hinge(s[j] - s[y]) for j in s if j != y)),
    (slip.OWN_TERM, lambda y, s: max(hinge(s[y] - s[j]) for j in s)),
)

ONE_VS_ALL = Calculation(
    lambda y, s: multiclass.rival_loss("one_vs_all", y, s),
    (
        Mistake("The rivals' signs kept", "A rival's right answer is no, so its margin is −s_j."),
        lambda y, s: sum(map(hinge, s.values())),
    ),
    (
        Mistake("The true label's own term left out", "It has a yes or no of its own."),
        lambda y, s: sum(hinge(-s[j]) for j in s if j != y),
    ),
)
