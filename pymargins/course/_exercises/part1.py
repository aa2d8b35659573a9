"""The exercises of chapters 1 to 3. Their statements and solutions are in the notebooks."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction as F
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pymargins import binary
from pymargins.course import _mistakes as slip
from pymargins.course import _reading as reading
from pymargins.course._calculations import binary as calc
from pymargins.course._calculations import with_a_loss
from pymargins.course._exercises._shared import ETA, PHI, PROBABILITIES, SCORES, S, choice, exact, rounded
from pymargins.course._forms import Decision, Formula, Itself, Numbers, YesOrNo
from pymargins.course._graders import Calculation, Counterexample, Grader, Parts, Program, Proof
from pymargins.course._mistakes import Mistake
from pymargins.losses import MarginLoss, exponential, hinge, logistic, squared

_IN_ETA_AND_S = Formula({"eta": PROBABILITIES, "s": SCORES})
_HIDDEN_ETA = F(2, 5)
_HIDDEN_LOSS = dict(zip(range(-3, 4), exact(2, 3, 2.5, 1.5, 0.5, 1, 3), strict=True))
_MAIL = exact(0.1, 0.4, 0.8), exact(-1, 0, -0.5), exact(0.6, 0.3, 0.1)
_STEPS, _THRESHOLD = exact(0.1, 0.7, 0.4, 0.9), 2
_T = sp.Symbol("t", real=True)


def _hidden_loss(u: Any) -> Any:
    return _HIDDEN_LOSS[int(u)]


def _any_regret(measure: Callable[[Any, Any], Any]) -> Callable[[], bool]:
    return lambda: any(measure(F(1, 2), s) for s in (-1, 0, 1))


def _wrong_yet_cheaper(answer: Any) -> Iterator[str]:
    eta, right, wrong = answer
    if binary.regret(eta, right):
        yield f"At η = {rounded(eta)}, your right score {rounded(right)} does not make a Bayes decision."
    if not binary.regret(eta, wrong):
        yield f"At η = {rounded(eta)}, your wrong score {rounded(wrong)} makes a Bayes decision."
    low, high = binary.conditional_risk(eta, [wrong, right], squared)
    if low >= high:
        yield f"The wrong score has risk {rounded(low)}, which is not below the right one's {rounded(high)}."


def _best_squared(eta: Any) -> Any:
    return sp.solve(binary.conditional_risk(eta, S, squared).diff(S), S)[0]


def _excess_squared(eta: Any, best: Any) -> Any:
    return binary.conditional_risk(eta, S, squared) - binary.conditional_risk(eta, best, squared)


def _small_gap_large_regret(answer: Any) -> Iterator[str]:
    eta, s = answer
    regret, gap = binary.regret(eta, s), binary.reflection_gap(eta, s, logistic).evalf(30)
    if regret < F(9, 10):
        yield f"The regret is {rounded(regret)}, and it should be at least 0.9."
    if not 0 < gap <= 0.001 + 1e-15:
        yield f"The gap is {rounded(gap)}, and it should be above 0 and at most 0.001."


def _favours_the_sign_in_vain(answer: Any) -> Iterator[str]:
    if not (callable(answer) or isinstance(answer, sp.Expr)):
        raise reading.wrong_type(answer, "a loss: a function of the margin")
    phi = MarginLoss(answer) if callable(answer) else MarginLoss.from_sympy(answer)
    if callable(answer) and answer(1.0) is ...:
        raise reading.Unreadable("No answer yet. Make the function return your loss at the margin u.")
    u = np.union1d(np.geomspace(1e-4, 10, 201), np.arange(1, 1001) / 100)
    with suppress(OverflowError):  # A piece that falls for ever turns negative somewhere.
        if min(phi._func(far) for far in (1e3, 1e6, 1e12)) < 0:
            yield "Your loss is negative at large margins, and a loss never is."
    if not phi(1) < phi(0):
        yield "The loss should reward a right score: φ(1) must be below φ(0)."
    for size in u[phi(u) >= phi(-u)][:1]:
        yield f"At u = {rounded(size)}, φ(u) = {rounded(phi(size))} is not below φ(−u) = {rounded(phi(-size))}."
    s = np.concatenate([-u, u])
    risks, at_zero = binary.conditional_risk(0.4, s, phi), binary.conditional_risk(0.4, 0, phi)
    if risks.min() < at_zero * (1 - 1e-12):
        yield (
            f"The score {rounded(s[risks.argmin()])} has risk {risks.min():.6g}, which beats the {at_zero:.6g} "
            "of the score 0."
        )


def _with_threshold(threshold: Any) -> tuple[list[Any], ...]:
    middles = [F(2 * i + 1, 2) for i in range(len(_STEPS))]
    return _STEPS, [x - threshold for x in middles], [F(1, len(_STEPS))] * len(_STEPS)


def _best_threshold(measure: Callable[..., Any]) -> Callable[[], int]:
    return lambda: min(range(len(_STEPS) + 1), key=lambda t: measure(*_with_threshold(t)))


def _uniform_error(t: Any) -> Any:
    x = sp.Symbol("x")
    return sp.integrate(x, (x, 0, t)) + sp.integrate(1 - x, (x, t, 1))


def _lower_risk_more_errors(answer: Any) -> Iterator[str]:
    eta, shares = exact(0.9, 0.6), exact(0.5, 0.5)
    f, g = (Numbers(["score at x1", "score at x2"]).read(scores) for scores in reading.items(answer, "fg"))
    if max(map(abs, f + g)) > 1:
        yield "Every score must lie in [−1, 1]."
    risks = [binary.population_risk(eta, scores, hinge, shares) for scores in (f, g)]
    errors = [calc.ERROR_RATE.right(eta, scores, shares) for scores in (f, g)]
    if risks[0] >= risks[1]:
        yield f"f has hinge risk {rounded(risks[0])}, which is not below g's {rounded(risks[1])}."
    if errors[0] <= errors[1]:
        yield f"f has error rate {rounded(errors[0])}, which is not above g's {rounded(errors[1])}."


_EXCESS = Mistake("The excess surrogate risk given for the regret", "No loss function enters a regret.")
_BY_RATE = Mistake(
    "Regret times rate", "That gives the gap of a wrong score. A right score has a negative gap."
)
_ONE_SIDE = Mistake(
    "Only one side of ½ covered", "Try your formula at t = 0.2. The score is wrong there too."
)

EXERCISES: dict[str, Grader] = {
    "Q1.1": Parts(
        {
            "Bayes decision": calc.BAYES_DECISION.of(*exact(0.7, -0.2), form=Decision()),
            "regret": calc.REGRET.of(*exact(0.7, -0.2), hinge),
        }
    ),
    "Q1.2": calc.CONDITIONAL_RISK.of(F(3, 10), S, PHI, form=Formula({"s": SCORES})),
    "Q1.3": Calculation(
        _any_regret(binary.regret), (slip.RISK_FOR_REGRET, _any_regret(binary.zero_one_risk))
    ).of(form=YesOrNo()),
    "E1.1": Parts(
        {
            "margin": calc.MARGIN.of(-1, F(2, 5)),
            "hinge loss": calc.LOSS.of(-1, F(2, 5), hinge),
            "squared loss": calc.LOSS.of(-1, F(2, 5), squared),
        }
    ),
    "E1.2": Parts(
        {f"{phi.name} risk": calc.CONDITIONAL_RISK.of(*exact(0.3, 0.5), phi) for phi in (hinge, logistic)}
    ),
    "E1.3": Parts(
        {
            part: calc.REGRET.of(*exact(*case), hinge)
            for part, case in zip("abcd", [(0.9, -2), (0.2, -0.1), (0.15, 0), (0.5, -3)], strict=True)
        }
    ),
    "E1.4": Parts(
        {
            "eta": Calculation(
                lambda eta: eta,
                (slip.SWAPPED_ETA, lambda eta: 1 - eta),
                (slip.FACTOR_TWO, lambda eta: binary.conditional_risk(eta, -1, hinge)),
            ).of(_HIDDEN_ETA),
            "regret": calc.REGRET.also(
                (_EXCESS, lambda eta, s, phi: np.ptp(binary.conditional_risk(eta, [-1, s], phi)))
            ).of(_HIDDEN_ETA, 2, hinge),
        }
    ),
    "E1.5": Program(
        calc.REGRET,
        ["eta", "s"],
        list(product([0.8, 0.25, 0.5, 0.0, 1.0], [-1.5, 2.0, 0.0, -0.0, -0.01])),
        (hinge,),
    ),
    "E1.6": Counterexample(_wrong_yet_cheaper, Numbers(["eta", "right", "wrong"])),
    "E1.7": Proof(
        "Do you treat s ≥ 0 and s < 0 separately, and name the label on which each decision errs?",
        "Is that label's margin at most 0, even when s = 0?",
        "Do you say why the other label's term can be dropped?",
        "For the logistic loss, do you compare the two risks at s = 0 when the label −1 is certain?",
    ),
    "E1.8": Parts(
        {
            "best score": Calculation(
                _best_squared,
                (slip.SWAPPED_ETA, lambda eta: _best_squared(1 - eta)),
                (Mistake("Labels 0 and 1 assumed", "Here the labels are −1 and +1."), lambda eta: eta),
            ).of(ETA, form=Formula({"eta": PROBABILITIES})),
            "excess": Calculation(
                lambda eta: _excess_squared(eta, _best_squared(eta)),
                (slip.SWAPPED_ETA, lambda eta: _excess_squared(1 - eta, _best_squared(1 - eta))),
                (
                    Mistake("The risk given for its excess", "Subtract the risk of the best score."),
                    lambda eta: binary.conditional_risk(eta, S, squared),
                ),
            ).of(ETA, form=_IN_ETA_AND_S),
        }
    ),
    "Q2.1": choice(
        "A",
        B=Mistake("Both signs reversed", "Work out the two factors for the hinge at η = 0.8 and s = −0.5."),
        C=Mistake("The loss taken to rise with the margin", "Which is the smaller margin, s or −s?"),
    ),
    "Q2.2": choice(
        "B",
        A=Mistake(
            "A common scale assumed", "Multiply the loss by 100. Which of the two differences changes?"
        ),
        C=Mistake("η left out", "Look at the two factors of the reflection identity, and at Theorem 1.1."),
    ),
    "E2.1": Parts({"gap": calc.GAP.of(F(9, 10), -2, hinge), "regret": calc.REGRET.of(F(9, 10), -2, hinge)}),
    "E2.2": Parts(
        {
            "gap at -0.5": calc.GAP.of(*exact(0.3, -0.5), squared),
            "gap at 0": calc.GAP.of(F(3, 10), 0, squared),
            "regret at 0": calc.REGRET.of(F(3, 10), 0, squared),
        }
    ),
    "E2.3": Parts({f"gap at {s}": calc.GAP.of(F(3, 4), s, _hidden_loss) for s in (-1, -3)}),
    "E2.4": calc.GAP.also((_BY_RATE, lambda eta, s, phi: abs(binary.reflection_gap(eta, s, phi)))).of(
        ETA, S, exponential, form=_IN_ETA_AND_S
    ),
    "E2.5": Program(
        with_a_loss(
            lambda t, phi: binary.reflection_gap(1, -t, phi),
            (slip.REVERSED_GAP, lambda t, phi: binary.reflection_gap(1, t, phi)),
            (Mistake("φ(t) taken as 0", "A right score still pays if it is small."), lambda t, phi: phi(-t)),
        ),
        ["t"],
        [(t,) for t in (0.5, 3.0, 1.0, 0.0, 0.99, 1.01, 100.0)],
        (hinge,),
    ),
    "E2.6": Counterexample(_small_gap_large_regret, Numbers(["eta", "s"])),
    "E2.7": Proof(
        "Do you start from an arbitrary u > 0, and choose the score from it?",
        "Do you say why that score is wrong at this η?",
        "Do you say why the reflection identity applies?",
        "When you divide, do you say why the inequality keeps its direction?",
    ),
    "E2.8": Counterexample(
        _favours_the_sign_in_vain,
        Itself(),
        "Correct at every margin tried, from 0.0001 to 10 in size. That is evidence: now prove it for all.",
    ),
    "Q3.1": calc.POPULATION_REGRET.also(
        (
            Mistake("The other kinds left out", "They still have the regret that they had."),
            lambda eta, f, share, phi: share[0] * binary.regret(eta[0], f[0]),
        )
    ).of(exact(0.2, 0.6, 0.9), exact(0, -0.5, 2), exact(0.5, 0.3, 0.2), hinge),
    "E3.1": calc.POPULATION_RISK.of(*_MAIL, hinge),
    "E3.2": Parts(
        {
            "error rate": calc.ERROR_RATE.of(*_MAIL),
            "Bayes error": calc.BAYES_ERROR.of(*_MAIL),
            "regret": calc.POPULATION_REGRET.of(*_MAIL, hinge),
        }
    ),
    "E3.3": Parts(
        {
            "regret": calc.POPULATION_REGRET.of(*_with_threshold(_THRESHOLD), hinge),
            "best threshold": Calculation(
                _best_threshold(binary.population_regret),
                (
                    Mistake(
                        "The least regret given for the threshold", "This asks for the t that reaches it."
                    ),
                    lambda: min(binary.population_regret(*_with_threshold(t)) for t in range(len(_STEPS))),
                ),
                (
                    slip.UNPRICED,
                    _best_threshold(lambda eta, f, shares: (np.count_nonzero(binary.regret(eta, f)), f[0])),
                ),
            ).of(),
        }
    ),
    "E3.4": Program(
        calc.POPULATION_REGRET,
        ["eta", "f", "share"],
        [
            ([0.2, 0.6, 0.9], [-1.0, -0.5, 2.0], [0.5, 0.3, 0.2]),
            ([0.25, 0.75], [3.0, 1.0], [0.75, 0.25]),
            ([0.1, 0.7], [0.0, 0.0], [0.4, 0.6]),
            ([0.5, 0.0, 1.0, 0.3], [-1.0, 2.0, -0.5, 1.0], [0.5, 0.125, 0.375, 0.0]),
            ([0.9], [-2.0], [1.0]),
        ],
        (hinge,),
    ),
    "E3.5": Calculation(
        lambda t: _uniform_error(t) - _uniform_error(sp.S.Half),
        (slip.RISK_FOR_REGRET, _uniform_error),
        (slip.UNPRICED, lambda t: abs(t - sp.S.Half)),
        (_ONE_SIDE, lambda t: (t - sp.S.Half) * abs(t - sp.S.Half)),
        (_ONE_SIDE, lambda t: sp.Max(0, t - sp.S.Half) ** 2),
        (
            Mistake("The regret at one point given for its mean", "Integrate over the x where f is wrong."),
            lambda t: abs(2 * t - 1),
        ),
    ).of(_T, form=Formula({"t": PROBABILITIES})),
    "E3.6": Counterexample(_lower_risk_more_errors, Itself()),
    "E3.7": Proof(
        "Do you first prove an inequality for one η and one s?",
        "For a right score, do you show that the hinge risk is at least 2 min(η, 1 − η)?",
        "For a wrong score, do you show that it is at least 1, on both sides of η = ½ and at s = 0?",
        "Do you name the results that turn the pointwise inequality into one between means?",
        "Does your argument survive an infinite hinge risk?",
    ),
}

FIGURES: dict[str, Callable[[Any], Any]] = {
    "E1.4": lambda plot: plot.hinge_pair(
        _HIDDEN_ETA, 1 - _HIDDEN_ETA, "score $s$", r"hinge risk $C_\eta(s)$"
    ),
    "E2.3": lambda plot: plot.broken_line(_HIDDEN_LOSS, "margin $u$", r"loss $\phi(u)$", 0.5),
    "E3.3": lambda plot: plot.stepped_eta(_STEPS, _THRESHOLD),
}
