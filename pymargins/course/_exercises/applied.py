"""The exercises of chapters 9 and 10. Their statements and solutions are in the notebooks."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.course import _mistakes as slip
from pymargins.course._calculations import applied as calc
from pymargins.course._exercises._shared import by_pair, exact, rounded
from pymargins.course._forms import Formula, Letters, Numbers
from pymargins.course._graders import Calculation, Counterexample, Grader, Parts, Program, Proof
from pymargins.course._mistakes import Mistake
from pymargins.losses import hinge, logistic

_GRAPH = by_pair(AB=0.55, AC=0.6, AD=0.55, BC=0.9, BD=0.8, CD=0.6)
_SPLITS = {"P": [92, 96, 90, 95, 93, 97], "Q": [91, 95, 89, 94, 92, 96], "R": [93, 92, 91, 91, 94, 93]}
_D, _W, _L = sp.symbols("d w l", real=True)
_THREE = Numbers("ABC")


def _rule(method: str, *slips: tuple[Mistake, str]) -> Grader:
    def winners(name: str) -> Callable[[], Any]:
        return lambda: pairwise.aggregate(_GRAPH, name).winners

    return Calculation(winners(method), *((m, winners(name)) for m, name in slips)).of(form=Letters("ABCD"))


def _whirlpool(ring: Any) -> Iterator[str]:
    if cycle := pairwise.find_cycle(calc.table(ring)):
        yield f"That table has the cycle {', '.join(cycle)}."
    if 5 * (share := calc.CYCLIC_SHARE.right(*ring)) < 3:
        yield f"Its cyclic share is {rounded(share)}, which is below 0.6."


def _slope(wins: Any, defeats: Any) -> Any:
    return sp.together(multiclass.pair_risk(wins, defeats, _D, logistic).diff(_D))


def _penalty(size: Any) -> Any:
    return (-_slope(1, 0) / size.diff(_D)).subs(_D, sp.log(3))


def _after_a_step(y: int, s: Any, rate: Any) -> Any:
    return multiclass.loss(y, s - rate * multiclass.loss_and_gradient(y, s, hinge)[1], hinge)


def _lead(rival: str) -> Any:
    return np.subtract(_SPLITS["P"], _SPLITS[rival])


def _wins_over(rival: str) -> Grader:
    return Calculation(
        lambda: np.sum(_lead(rival) > 0),
        (Mistake("The defeats counted", "Higher is better."), lambda: np.sum(_lead(rival) < 0)),
    ).of()


def _nine_mistakes(products: Any) -> Iterator[str]:
    if 0 in products:
        yield "None of the products may be 0."
    # The risk is convex in w, so the best w has the opposite sign to its slope at 0.
    if not (slope := sum(logistic.derivative(sp.S.Zero) * product for product in products)):
        yield "The products sum to 0, so the best w is 0 and every score is 0."
    if (wrong := sum(bool(slope * product > 0) for product in products)) != 9:
        yield f"The loss chooses w {'<' if slope > 0 else '>'} 0, which errs on {wrong} of them."


EXERCISES: dict[str, Grader] = {
    "Q9.1": Parts(
        {
            "cyclic share": calc.CYCLIC_SHARE.of(*exact(0.7, 0.7, 0.7)),
            "weight": calc.LOTTERY.entry(0).of(exact(0.7, 0.7, 0.7)),
        }
    ),
    "E9.1": Parts(
        {
            "scores": calc.SCORES.of(exact(0.9, 0.6, 0.45), form=_THREE),
            "cyclic flow": calc.CYCLIC_FLOW.of(exact(0.9, 0.6, 0.45)),
        }
    ),
    "E9.2": calc.LOTTERY.of(exact(0.55, 0.8, 0.65), form=_THREE),
    "E9.3": Parts(
        {
            "Bradley-Terry": _rule(
                "bradley_terry",
                (Mistake("Wins counted", "This rule weighs how decisive they were."), "votes"),
            ),
            "lottery": _rule("maximal_lottery", (calc.ALL_ON_THE_LEADER, "advantage")),
        }
    ),
    "E9.4": Program(
        calc.CYCLIC_SHARE,
        ["q_ab", "q_bc", "q_ca"],
        [
            (0.8, 0.7, 0.6),
            (0.9, 0.9, 0.1),
            (0.25, 0.25, 0.25),
            (0.75, 0.75, 0.0),
            (1.0, 0.5, 0.5),
            (0.5, 0.5, 0.5),
        ],
    ),
    "E9.5": Counterexample(_whirlpool, Numbers(["q_AB", "q_BC", "q_CA"])),
    "E9.6": Proof(
        "Do you check the lottery on c against every reply, c itself included?",
        "For the second part, do you start from an arbitrary maximal lottery?",
        "Do you use that c's wins are strict?",
    ),
    "E9.7": Parts(
        {
            "best difference": Calculation(
                lambda w, defeats: sp.solve(_slope(w, defeats), _D)[0],
                (slip.REVERSED_MARGIN, lambda w, defeats: sp.solve(_slope(defeats, w), _D)[0]),
                (
                    Mistake("The odds given for their logarithm", "That is the value of exp(d)."),
                    lambda w, defeats: w / defeats,
                ),
            ).of(_W, _L, form=Formula({"w": (1, 3, 10), "l": (1, 2, 7)})),
            "penalty": Calculation(
                lambda: _penalty(2 * (_D / 2) ** 2),
                (
                    Mistake("The penalty put on d²", "Each strength is only half of d."),
                    lambda: _penalty(_D**2),
                ),
                (Mistake("One strength penalised", "There are two teams."), lambda: _penalty((_D / 2) ** 2)),
            ).of(),
        }
    ),
    "Q10.1": calc.SLOPES.of(1, exact(0.7, 1.5, -0.2), form=_THREE),
    "E10.1": Parts(
        {
            "slopes": calc.SLOPES.of(1, exact(0.8, 1, 1.5), form=_THREE),
            "new loss": Calculation(
                _after_a_step,
                (
                    Mistake("A step uphill", "Subtract the slopes."),
                    lambda y, s, rate: _after_a_step(y, s, -rate),
                ),
                (
                    Mistake("The old loss given", "Move the scores first."),
                    lambda y, s, rate: _after_a_step(y, s, 0),
                ),
            ).of(1, exact(0.8, 1, 1.5), *exact(0.1)),
        }
    ),
    "E10.2": Parts(
        {
            "noisy risk": calc.NOISY_RISK.of(*exact(0.3, 0.2, 2)),
            "clean risk": calc.CLEAN_RISK.of(*exact(0.7, 0.2, 2)),
        }
    ),
    "E10.3": Parts(
        {
            "wins over Q": _wins_over("Q"),
            "wins over R": _wins_over("R"),
            "steady lead": Calculation(
                lambda: [rival for rival in "QR" if _lead(rival).mean() > 2 * _lead(rival).std()],
                (
                    Mistake("The mean lead alone", "Set it against how much the lead varies."),
                    lambda: max("QR", key=lambda rival: _lead(rival).mean()),
                ),
                (
                    Mistake("The ranges compared", "Take the difference within each split."),
                    lambda: [rival for rival in "QR" if min(_SPLITS["P"]) > max(_SPLITS[rival])],
                ),
            ).of(form=Letters("QR")),
        }
    ),
    "E10.4": Program(
        calc.SLOPES,
        ["y", "s"],
        [
            (1, [0.8, 1.0, 1.5]),
            (0, [3.0, 0.0, 1.0]),
            (0, [0.0, 0.0, 0.0, 0.0]),
            (1, [0.0, 1.0]),
            (2, [0.5, -2.0, 0.0, 4.0]),
        ],
        form=lambda y, s: Numbers("ABCD"[: len(s)]),
    ),
    "E10.5": Counterexample(_nine_mistakes, Numbers([str(n) for n in range(1, 11)])),
    "E10.6": Proof(
        "Do you use that a loss is never negative?",
        "Do you treat a supporting line of either slope?",
        "Do you conclude at every point, and not only at 0?",
    ),
    "E10.7": Proof(
        "Do you credit the data, and say what you did with missing values?",
        "Do you give the accuracy of guessing the commonest class?",
        "Were the scaling and the choice of C kept away from each test half?",
        "Do you report the difference within each split, with its spread?",
        "Is every claim of a lead larger than that spread?",
        "Have you looked at the examples with the most negative margins?",
        work="project",
    ),
}

FIGURES: dict[str, Callable[[Any], Any]] = {
    "E9.3": lambda plot: plot.bare_graph(_GRAPH),
    "E10.3": lambda plot: plot.accuracies(_SPLITS),
}
