"""The exercises of chapters 7 and 8. Their statements and solutions are in the notebooks."""

from collections.abc import Callable, Iterator
from fractions import Fraction as F
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from pymargins import binary, calibration, multiclass
from pymargins.course import _mistakes as slip
from pymargins.course._calculations import optimal as calc
from pymargins.course._exercises._shared import INSIDE, PROBABILITIES, S, distribution, exact, rounded
from pymargins.course._forms import Formula, Letters, Numbers, YesOrNo
from pymargins.course._graders import Calculation, Counterexample, Grader, Parts, Program, Proof
from pymargins.course._mistakes import Mistake
from pymargins.losses import MarginLoss, exponential, hinge, logistic, squared

_CANDIDATES = {
    "A": sp.Max(0, 2 - S),
    "B": sp.Max(0, -S) ** 2,
    "C": abs(1 - S),
    "D": sp.exp(-S) + sp.Max(0, -S),
    "E": (1 + S) ** 2,
}
_GAP = {0: 0, 0.2: 0.2, 0.6: 0.3, 1: 0.9}
_PHOTOS = {
    "P": exact(0.6, 0.35, 0.05),
    "Q": exact(0.2, 0.45, 0.35),
    "R": exact(0.3, 0.25, 0.45),
    "S": exact(0.1, 0.2, 0.7),
}
_GAMMA = sp.Symbol("gamma", real=True)

NO_ENVELOPE = Mistake(
    "G read in place of ψ", "Draw the chords first. A population can mix two points of the graph."
)
ANY_CORNER = Mistake("Every corner taken to be fatal", "Only a corner at 0 matters.")
CORNER_MISSED = Mistake("A corner at 0 missed", "Compare the slopes on the two sides of 0.")
LEVEL_ALLOWED = Mistake("A slope of 0 allowed", "The slope at 0 must be strictly negative.")
LOGISTIC_LINK = Mistake(
    "The logistic loss's formula used", "The exponential loss's best score is half as large."
)


def _those(test: Callable[[MarginLoss], Any]) -> Callable[[], list[str]]:
    return lambda: [name for name, expr in _CANDIDATES.items() if test(MarginLoss.from_sympy(expr))]


def _smooth_at(phi: MarginLoss, u: float) -> bool:
    return bool(np.isclose(phi.derivative(u - 1e-9), phi.derivative(u), atol=1e-6))


CALIBRATED = Calculation(
    _those(lambda phi: calibration.analyze(phi).calibrated),
    (CORNER_MISSED, _those(lambda phi: phi.derivative(0) < 0)),
    (LEVEL_ALLOWED, _those(lambda phi: _smooth_at(phi, 0) and phi.derivative(0) <= 0)),
    (
        Mistake("A positive slope allowed", "Which sign does that loss reward?"),
        _those(lambda phi: _smooth_at(phi, 0) and phi.derivative(0) != 0),
    ),
    (ANY_CORNER, _those(lambda phi: phi.derivative(0) < 0 and all(_smooth_at(phi, u) for u in (0, 1, 2)))),
    (
        Mistake("A loss rejected because it rises again", "What it does far from 0 does not matter."),
        _those(lambda phi: _smooth_at(phi, 0) and phi.derivative(0) < 0 and phi.derivative(9) <= 0),
    ),
)


def _envelope() -> list[float]:
    def chords(theta: float) -> Iterator[float]:
        return (
            float(np.interp(theta, [a, b], [_GAP[a], _GAP[b]]))
            for a, b in combinations(_GAP, 2)
            if a <= theta <= b
        )

    return [min(chords(theta)) for theta in _GAP]


def _eta_of(s: Any, phi: MarginLoss) -> Any:
    return phi.derivative(-s) / (phi.derivative(s) + phi.derivative(-s))


PROBABILITY = Calculation(
    _eta_of,
    (LOGISTIC_LINK, lambda s, phi: _eta_of(s, logistic)),
    (slip.SWAPPED_ETA, lambda s, phi: _eta_of(-s, phi)),
)


def _on_the_bound(answer: Any) -> Iterator[str]:
    eta, s = answer
    if abs((regret := binary.regret(eta, s)) - F(3, 5)) > 1e-9:
        yield f"The regret is {rounded(regret)}, and it should be 0.6. Your score predicts {int(binary.decide(s)):+}."
    excess = binary.conditional_risk(eta, s, squared) - calc.OPTIMAL_RISK.right(eta, 1, squared)
    if excess != calc.psi(regret, squared):
        yield f"The excess is above 0.36, by {rounded(excess - calc.psi(regret, squared))}."


def _smooth_hinge_risk(eta: Any) -> Any:
    """H, for a best score on the curved piece."""
    risk = eta * (1 - S) ** 2 / (2 * _GAMMA) + (1 - eta) * (1 - _GAMMA / 2 + S)
    return sp.factor(risk.subs(S, sp.solve(risk.diff(S), S)[0]))


def _failing(test: Callable[[Any], Any]) -> Callable[[], list[str]]:
    return lambda: [name for name, p in _PHOTOS.items() if not test(p)]


def _first_probability(factor: Any) -> Any:
    return 2**factor / sp.Add(2**factor, 1, 1)


def _fails_with_a_weak_runner_up(answer: Any) -> Iterator[str]:
    p = distribution(answer)
    if 3 * sorted(p)[-2] >= 1:
        yield f"The runner-up has {rounded(sorted(p)[-2])}, which is not below 1/3."
    if multiclass.is_consistent_at(p, hinge):
        yield f"The hinge is consistent there. Its best scores are {tuple(multiclass.minimize_risk(p, hinge).scores)}."


_HINGE_FAILS = _failing(calc.CONSISTENT.right)
_CRAMMER_SINGER_FAILS = _failing(lambda p: multiclass.rival_is_consistent_at("crammer_singer", p))
_CLOSE = exact(0.15, 0.45, 0.4)
_FOUR = exact(0.4, 0.3, 0.25, 0.05)

EXERCISES: dict[str, Grader] = {
    "Q7.1": Parts({phi.name: calc.NEEDED_EXCESS.of(*exact(0.05), phi) for phi in (hinge, squared)}),
    "E7.1": Parts(
        {
            "best score": calc.BEST_SCORE.of(*exact(0.9), squared),
            "optimal risk": calc.OPTIMAL_RISK.of(*exact(0.9, 1), squared),
            "wrong risk": calc.WRONG_RISK.of(*exact(0.9, 1), squared),
        }
    ),
    "E7.2": CALIBRATED.of(form=Letters("ABCDE")),
    "E7.3": Parts(
        {
            name: calc.BOUND.of(*exact(0.34, 0.3, scale), phi)
            for name, scale, phi in (("hinge", 1, hinge), ("squared", 1, squared), ("four times", 4, squared))
        }
    ),
    "E7.4": Parts(
        {
            "psi": Calculation(
                lambda theta: np.interp(theta, list(_GAP), _envelope()),
                (NO_ENVELOPE, lambda theta: _GAP[theta]),
                (
                    Mistake("A chord that passes above the graph", "The envelope is nowhere above G."),
                    lambda theta: theta * _GAP[1],
                ),
            ).of(0.2),
            "largest regret": Calculation(
                lambda excess: np.interp(excess, _envelope(), list(_GAP)),
                (NO_ENVELOPE, lambda excess: np.interp(excess, list(_GAP.values()), list(_GAP))),
                (calc.PSI_FOR_INVERSE, lambda excess: np.interp(excess, list(_GAP), _envelope())),
            ).of(0.25),
        }
    ),
    "E7.5": Program(PROBABILITY, ["s"], [(s,) for s in (0.5, -1.0, 0.0, 2.0, -20.0, 20.0)], (exponential,)),
    "E7.6": Counterexample(_on_the_bound, Numbers(["eta", "s"])),
    "E7.7": Proof(
        "Have you written the conditional risk as a multiple of φ(s), plus a constant?",
        "Do you use an infimum for H, since the loss may have no lowest point?",
        "Do you say why the best wrong score is 0?",
        "Do you say why G is its own envelope?",
        "Do you show that c is not 0, using both the symmetry and “not constant”?",
    ),
    "E7.8": Calculation(
        lambda eta: 1 - _GAMMA / 2 - _smooth_hinge_risk(eta),
        (Mistake("φ(0) taken to be 1", "Put u = 0 into the loss."), lambda eta: 1 - _smooth_hinge_risk(eta)),
        (Mistake("H given for ψ", "Subtract it from the optimal wrong risk."), _smooth_hinge_risk),
    ).of((1 + calc.THETA) / 2, form=Formula({"theta": PROBABILITIES, "gamma": (*INSIDE, 1)})),
    "Q8.1": Parts(
        {
            "least risk": calc.LEAST_RISK.of(exact(0.45, 0.3, 0.25)),
            "consistent": calc.CONSISTENT.of(exact(0.45, 0.3, 0.25), form=YesOrNo()),
        }
    ),
    "E8.1": Parts(
        {
            "scores": calc.BEST_SCORES.of(_CLOSE, form=Numbers("ABC")),
            "risk": calc.LEAST_RISK.of(_CLOSE),
            "consistent": calc.CONSISTENT.of(_CLOSE, form=YesOrNo()),
        }
    ),
    "E8.2": Parts(
        {"risk": calc.LEAST_RISK.of(_FOUR), "scores": calc.BEST_SCORES.of(_FOUR, form=Numbers("ABCD"))}
    ),
    "E8.3": Parts(
        {
            "hinge": Calculation(_HINGE_FAILS, (calc.MAJORITY_NEEDED, _CRAMMER_SINGER_FAILS)).of(
                form=Letters("PQRS")
            ),
            "Crammer-Singer": Calculation(
                _CRAMMER_SINGER_FAILS,
                (
                    Mistake("The hinge's region used", "This loss fails more widely. See Figure 8.2."),
                    _HINGE_FAILS,
                ),
                (
                    Mistake("The third label overlooked", "p_C may be the majority."),
                    _failing(lambda p: 2 * max(p[:2]) > 1),
                ),
            ).of(form=Letters("PQRS")),
        }
    ),
    "E8.4": Parts(
        {
            name: Calculation(
                _first_probability,
                (LOGISTIC_LINK, lambda factor: _first_probability(1)),
                (
                    Mistake("The factor used upside down", "The scores are half of ln p, so double them."),
                    lambda factor: _first_probability(sp.Rational(1, factor)),
                ),
                (
                    Mistake("Two labels assumed", "The three probabilities sum to 1."),
                    lambda factor: F(2**factor, 2**factor + 1),
                ),
            ).of(factor)
            for name, factor in (("logistic", 1), ("exponential", 2))
        }
    ),
    "E8.5": Program(
        calc.LEAST_RISK,
        ["p"],
        [
            ([0.5, 0.3, 0.2],),
            ([0.25, 0.4, 0.35],),
            ([0.1, 0.9],),
            ([0.0, 1.0, 0.0],),
            ([0.25] * 4,),
            ([0.05, 0.3, 0.1, 0.35, 0.2],),
        ],
    ),
    "E8.6": Counterexample(_fails_with_a_weak_runner_up, Numbers("ABCD")),
    "E8.7": Proof(
        "Do you argue about every minimiser, and not just one?",
        "Do you say why you may assume gaps of 0 or 1, with the first label in the top block?",
        "Do you say why the lower blocks cost the same after the split?",
        "Is your inequality strict, even for a top block of two labels?",
    ),
}

FIGURES: dict[str, Callable[[Any], Any]] = {
    "E7.4": lambda plot: plot.broken_line(_GAP, r"regret $\theta$", r"gap $G(\theta)$", 0.1),
    "E8.3": lambda plot: plot.probabilities(_PHOTOS),
}
