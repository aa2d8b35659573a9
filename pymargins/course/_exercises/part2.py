"""The exercises of chapters 4 to 6. Their statements and solutions are in the notebooks."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction as F
from itertools import combinations
from typing import Any

import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.course import _mistakes as slip
from pymargins.course import _reading as reading
from pymargins.course._calculations import multiclass as calc
from pymargins.course._calculations import pairwise as votes
from pymargins.course._exercises._shared import (
    INSIDE,
    PHI,
    by_label,
    by_pair,
    choice,
    distribution,
    exact,
    rounded,
)
from pymargins.course._forms import Formula, Interval, Itself, Letters, Numbers, YesOrNo
from pymargins.course._graders import Calculation, Counterexample, Grader, Parts, Program, Proof
from pymargins.course._mistakes import Mistake
from pymargins.losses import hinge, logistic

_THREE, _FOUR = Letters("ABC"), Letters("ABCD")
_K, _D, _X, _Y, _P_A, _P_B, _S_A, _S_B = sp.symbols("K d x y p_a p_b s_a s_b", real=True)

_TIED = by_label(-3, 2, 1.5, 2)
_POINT = by_label(-0.5, -1, 0)
_P, _S = by_label(0.2, 0.5, 0.3), by_label(0, 2, 1.5)
_HIDDEN_PAIR = exact(0.1, 0.4)
_RING = by_pair(AB=0.3, BC=0.4, CA=0.1)
_DRAWN = by_pair(AB=0.5, AC=0.7, BC=0.4)
_GRAPH = by_pair(AB=0.6, BC=0.9, CD=0.6, DA=0.8, AC=0.7, BD=0.7)


def _on_lists(calculation: Calculation, named: Callable[..., tuple[Any, ...]]) -> Calculation:
    """The same calculation for arguments by position, which `named` turns into its own."""

    def adapt(formula: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args: formula(*named(*args))

    return Calculation(adapt(calculation.right), *((m, adapt(formula)) for m, formula in calculation.slips))


def _right_yet_dearer(answer: Any) -> Iterator[str]:
    s, t = (by_label(*Numbers("ABC").read(scores)) for scores in reading.items(answer, "st"))
    if multiclass.winners(s) != ("A",):
        yield f"A should be the only winner of s, but the winners are {', '.join(map(str, multiclass.winners(s)))}."
    if "A" in multiclass.winners(t):
        yield "A should not be a winner of t."
    right, wrong = (multiclass.loss("A", scores, hinge) for scores in (s, t))
    if right <= wrong:
        yield f"s has the loss {rounded(right)}, which is not above the {rounded(wrong)} of t."


def _tie_at_the_top(answer: Any) -> Iterator[str]:
    p = distribution(answer)
    if multiclass.winners(p) != (0,):
        yield "A should be strictly the likeliest label."
    tied = multiclass.conditional_risk(p, (1, 1, 0), hinge)
    for scores in ((1, 0, 0), (2, 1, 0)):
        if (risk := multiclass.conditional_risk(p, scores, hinge)) <= tied:
            yield f"(1, 1, 0) has risk {rounded(tied)}, which is not below the {rounded(risk)} of {scores}."


def _best_logistic(p_a: Any, p_b: Any) -> Any:
    return sp.solve(sp.together(multiclass.pair_risk(p_a, p_b, _D, logistic).diff(_D)), _D)[0]


def _is_a_cycle(answer: Any) -> Iterator[str]:
    ring = reading.labels(answer, "ABCD")
    ring = ring[:-1] if len(ring) > 1 and ring[0] == ring[-1] else ring
    if len(ring) < 3 or len(set(ring)) < len(ring):
        yield 'A cycle lists at least three different labels in order, as in "PQR" for P → Q → R → P.'
    for a, b in zip(ring, [*ring[1:], ring[0]], strict=True):
        if 2 * votes.contests(_GRAPH)[a][b] <= 1:
            yield f"{a} does not beat {b}. An arrow leaves the label that wins."


def _condorcet_comes_third(answer: Any) -> Iterator[str]:
    pairs: list[tuple[str, ...]] = list(combinations("ABCD", 2))
    if isinstance(answer, Mapping):
        pairs, answer = [tuple(reading.labels(pair, "ABCD")) for pair in answer], list(answer.values())
    q = dict(zip(pairs, Numbers(["".join(pair) for pair in pairs]).read(answer), strict=True))
    advantages = pairwise.advantages(q)
    if set(advantages) != set("ABCD"):
        yield "The labels should be A, B, C and D."
    if pairwise.condorcet_winner(q) != "A":
        yield "A is not a Condorcet winner: it must strictly beat each of the others."
    if sum(bool(value > advantages["A"]) for value in advantages.values()) < 2:
        listed = ", ".join(f"{label} {rounded(value)}" for label, value in advantages.items())
        yield f"The advantages are {listed}, and two of them should be strictly above A's."


def _chained(x: Any, y: Any) -> Any:
    odds = x / (1 - x) * y / (1 - y)
    return odds / (1 + odds)


_ODDS = Mistake(
    "Probabilities chained in place of odds", "It is the ratios p_a / p_b that multiply along a path."
)

_ENDS = Mistake("One pair forgotten", "The top and the bottom score form a pair too.")
_IN_K = Formula({"K": (2, 3, 4, 7, 10, 31)})

EXERCISES: dict[str, Grader] = {
    "Q4.1": Parts(
        {
            "penalties": calc.PENALTIES.of("C", by_label(0, 1.2, 1.5), hinge, form=Numbers("AB")),
            "prediction": calc.PREDICTION.of(by_label(0, 1.2, 1.5), form=_THREE),
        }
    ),
    "Q4.2": Calculation(
        lambda d: d["A", "B"] + d["B", "C"] + d["C", "A"],
        (slip.REVERSED_MARGIN, lambda d: d["A", "B"] + d["B", "C"] + d["A", "C"]),
    ).of(
        multiclass.differences(dict(zip("ABC", sp.symbols("s_A s_B s_C", real=True), strict=True))),
        form=Formula({"s_A": (-1, 0.3), "s_B": (0, 2.2), "s_C": (0.7, -4)}),
    ),
    "E4.1": Parts(
        {
            "margins": calc.MARGINS.of("B", by_label(0.4, 1, 1.3), form=Numbers("AC")),
            "loss": calc.LOSS.of("B", by_label(0.4, 1, 1.3), {}, hinge),
        }
    ),
    "E4.2": Parts(
        {
            "winners": calc.WINNERS.of(_TIED, form=_FOUR),
            "prediction": calc.PREDICTION.of(_TIED, form=_FOUR),
            "loss": calc.LOSS.of("D", _TIED, by_pair(DB=2, BD=5, DC=3), hinge),
        }
    ),
    "E4.3": Parts(
        {
            "prediction": calc.PREDICTION.also(
                (
                    Mistake("One contest left out", "A and C meet too. Additivity gives their difference."),
                    lambda s: multiclass.decode({"A": s["A"], "B": s["B"]}),
                )
            ).of(_POINT, form=_THREE),
            "loss if A is true": calc.LOSS.of("A", _POINT, {}, hinge),
            "loss if C is true": calc.LOSS.of("C", _POINT, {}, hinge),
        }
    ),
    "E4.4": Program(
        _on_lists(calc.LOSS, lambda y, s: ("ABCDE"[y], by_label(*s), {}, hinge)),
        ["y", "s"],
        [
            (1, [0.7, 1.5, -0.2]),
            (0, [0.0, 0.0, 0.0]),
            (2, [1.0, 3.0, 0.5]),
            (0, [-2.0, -4.0, -6.0]),
            (1, [0.5, 0.0]),
            (3, [1.0, -1.0, 2.5, 1.0, 0.0]),
        ],
    ),
    "E4.5": Counterexample(_right_yet_dearer, Itself()),
    "E4.6": Proof(
        "Do you split the rivals into those that score at least as high as y, and the rest?",
        "Does your bound on one penalty cover a rival that is exactly level?",
        "Do you say why the rest can be dropped from the sum?",
        "For the last claim, do you use the fact that a count is a whole number?",
    ),
    "E4.7": Parts(
        {
            "least total": Calculation(
                lambda k: k * (k - 1) * hinge(F(0)),
                (slip.OWN_TERM, lambda k: k * k * hinge(F(0))),
                (slip.ONE_DIRECTION, lambda k: k * (k - 1) / 2 * hinge(F(0))),
                (slip.MAX_FOR_SUM, lambda k: k * hinge(F(0))),
                (slip.MEAN_FOR_SUM, lambda k: (k - 1) * hinge(F(0))),
            ).of(_K, form=_IN_K),
            "widest spread": Calculation(
                lambda low, high: high,
                (slip.FLAT_PART_MISSED, lambda low, high: (low + high) / 2),
                (_ENDS, lambda low, high: high - low),
                (_ENDS, lambda low, high: (_K - 1) * high),
            ).of(*multiclass.hinge_pair_minimizers(1, 1), form=_IN_K),
        }
    ),
    "Q5.1": calc.PAIR.of(
        _P_A,
        _P_B,
        _S_A - _S_B,
        PHI,
        form=Formula({"p_a": (0, 0.17, 0.5), "p_b": (0.31, 0.5), "s_a": (-1.3, 0, 2), "s_b": (0, 0.4)}),
    ),
    "Q5.2": calc.PAIR_MINIMIZERS.of(F(2, 5), F(2, 5), form=Interval()),
    "E5.1": calc.PAIR.of(_P["B"], _P["C"], _S["B"] - _S["C"], hinge),
    "E5.2": calc.RISK.also(
        (
            Mistake("A pair left out", "The pair B, C counts too."),
            lambda p, s, phi: sum(list(multiclass.pair_contributions(p, s, phi).values())[:2]),
        )
    ).of(_P, _S, hinge),
    "E5.3": Parts(
        {
            "a": calc.PAIR_MINIMIZERS.of(*exact(0.1, 0.6), form=Interval()),
            "b": calc.PAIR_MINIMIZERS.of(*exact(0.3, 0), form=Interval()),
            "c": Calculation(
                lambda p_a, p_b, w: multiclass.hinge_pair_minimizers(p_a * w, p_b),
                (slip.WEIGHTS_IGNORED, lambda p_a, p_b, w: multiclass.hinge_pair_minimizers(p_a, p_b)),
                (slip.WEIGHTS_TRANSPOSED, lambda p_a, p_b, w: multiclass.hinge_pair_minimizers(p_a, p_b * w)),
                (
                    slip.FLAT_PART_MISSED,
                    lambda p_a, p_b, w: sum(multiclass.hinge_pair_minimizers(p_a * w, p_b)),
                ),
            ).of(*exact(0.2, 0.4, 2), form=Interval()),
        }
    ),
    "E5.4": Calculation(
        lambda p_a, p_b: (p_a, p_b),
        (
            Mistake("The two labels exchanged", "At d = −1, b leads. Which label pays if it is true?"),
            lambda p_a, p_b: (p_b, p_a),
        ),
        (slip.FACTOR_TWO, lambda p_a, p_b: multiclass.pair_risk(p_a, p_b, [-1, 1], hinge)),
    ).of(*_HIDDEN_PAIR, form=Numbers(["p_a", "p_b"])),
    "E5.5": Program(
        _on_lists(calc.RISK, lambda p, s: (by_label(*p), by_label(*s), hinge)),
        ["p", "s"],
        [
            ([0.5, 0.3, 0.2], [1.0, 0.0, -1.0]),
            ([0.25, 0.75], [0.5, 0.0]),
            ([0.25, 0.25, 0.5], [0.0, 0.0, 0.0]),
            ([0.0, 1.0, 0.0], [3.0, -1.0, -1.5]),
            ([0.1, 0.2, 0.3, 0.4], [2.0, -0.5, 2.0, 0.25]),
        ],
    ),
    "E5.6": Counterexample(_tie_at_the_top, Numbers("ABC")),
    "E5.7": Parts(
        {
            "best difference": Calculation(
                _best_logistic,
                (
                    Mistake("One step short", "That is the value of exp(d)."),
                    lambda p_a, p_b: sp.exp(_best_logistic(p_a, p_b)),
                ),
                (slip.REVERSED_MARGIN, lambda p_a, p_b: _best_logistic(p_b, p_a)),
                (
                    slip.TWO_LABELS,
                    lambda p_a, p_b: _best_logistic(p_a, 1 - p_a),
                ),
            ).of(_P_A, _P_B, form=Formula({"p_a": (0.07, 0.3, 0.5), "p_b": (0.11, 0.3, 0.42)})),
            "all at once": Calculation(
                lambda: True,
                (
                    Mistake(
                        "The hinge's conflict assumed", "Add the wishes of A, B and of B, C, and compare."
                    ),
                    lambda: False,
                ),
            ).of(form=YesOrNo()),
        }
    ),
    "E5.8": Proof(
        "Do you write the risk as a sum over true labels, and say what the swap does to each label's loss?",
        "Do you say why a third label's loss does not change?",
        "Have you brought the change in risk to a product of two factors?",
        "When you compare the losses of a and b, do you treat their contest with each other too?",
        "Do you point to where “nonincreasing” is used?",
    ),
    "Q6.1": choice(
        "C",
        A=Mistake("Arithmetic blamed", "Each pair does sum to 1. Does that link one pair with another?"),
        B=Mistake("Three labels taken for an exception", "Theorem 4.2 holds for any number of labels."),
    ),
    "E6.1": Parts(
        {
            "advantages": votes.ADVANTAGES.of(_RING, form=Numbers("ABC")),
            "selected": votes.ADVANTAGE_WINNERS.of(_RING, form=_THREE),
        }
    ),
    "E6.2": Parts(
        {
            "votes": votes.VOTES.of(_DRAWN, form=Numbers("ABC")),
            "Condorcet winner": votes.CONDORCET_WINNER.of(_DRAWN, form=Letters("ABC", or_none=True)),
            "cycle": votes.HAS_CYCLE.of(_DRAWN, form=YesOrNo()),
        }
    ),
    "E6.3": Parts(
        {
            "cycle": Counterexample(_is_a_cycle, Itself(), "Correct."),
            "by votes": votes.VOTE_WINNERS.of(_GRAPH, form=_FOUR),
            "by advantage": votes.ADVANTAGE_WINNERS.of(_GRAPH, form=_FOUR),
        }
    ),
    "E6.4": Program(
        _on_lists(
            votes.ADVANTAGES,
            lambda q: (
                by_pair(**{"ABCD"[a] + "ABCD"[b]: q[a][b] for a, b in combinations(range(len(q)), 2)}),
            ),
        ),
        ["q"],
        [
            ([[0.0, 0.8, 0.4], [0.2, 0.0, 0.7], [0.6, 0.3, 0.0]],),
            ([[0.0, 1.0], [0.0, 0.0]],),
            ([[0.0, 0.5, 0.5], [0.5, 0.0, 0.5], [0.5, 0.5, 0.0]],),
            ([[0.0, 0.1, 0.5, 1.0], [0.9, 0.0, 0.3, 0.6], [0.5, 0.7, 0.0, 0.2], [0.0, 0.4, 0.8, 0.0]],),
        ],
        form=lambda q: Numbers("ABCD"[: len(q)]),
    ),
    "E6.5": Proof(
        "Do you find the sign of every term in the Condorcet winner's advantage?",
        "Do you use what the advantages of all labels sum to?",
        "Do you end with a label whose advantage is strictly smaller?",
    ),
    "E6.6": Counterexample(_condorcet_comes_third, Itself()),
    "E6.7": Parts(
        {
            "q_AC": Calculation(
                _chained,
                (
                    Mistake(
                        "The odds given for the probability",
                        "Odds of a to b are a probability of a / (a + b).",
                    ),
                    lambda x, y: _chained(x, y) / (1 - _chained(x, y)),
                ),
                (_ODDS, lambda x, y: x * y),
                (slip.REVERSED_PREFERENCE, lambda x, y: 1 - _chained(x, y)),
            ).of(_X, _Y, form=Formula({"x": INSIDE, "y": INSIDE})),
            "q_CA": Calculation(
                lambda x, y: 1 - _chained(x, y),
                (_ODDS, lambda x, y: 1 - x * y),
                (slip.REVERSED_PREFERENCE, _chained),
            ).of(*exact(0.8, 0.7)),
        }
    ),
}

FIGURES: dict[str, Callable[[Any], Any]] = {
    "E4.3": lambda plot: plot.point_in_plane(_POINT),
    "E5.4": lambda plot: plot.hinge_pair(*_HIDDEN_PAIR, "$d = s_a - s_b$", "hinge contribution $g(d)$"),
    "E6.3": lambda plot: plot.bare_graph(_GRAPH),
}
