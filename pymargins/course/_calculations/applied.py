"""The calculations of chapters 9 and 10. A ring is the three probabilities q_AB, q_BC and q_CA."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.course import _mistakes as slip
from pymargins.course._graders import Calculation
from pymargins.course._mistakes import Mistake
from pymargins.losses import hinge

NOT_DIVIDED = Mistake("A sum given for a mean", "Divide by the number of labels.")
WRONG_WAY_ROUND = Mistake(
    "The ring walked backwards", "Go from A to B to C, and count a flow against you as negative."
)
SIGNS_DROPPED = Mistake("A flow's sign dropped", "A flow that runs against the ring counts as negative.")
CHANCES_FOR_FLOWS = Mistake("Probabilities used in place of flows", "A flow is q_ab − q_ba.")
OWN_WIN = Mistake(
    "Each label given its own win", "Its weight comes from the contest that it takes no part in."
)
ALL_ON_THE_LEADER = Mistake("Everything put on the largest advantage", "Could some reply beat that label?")
GRADIENT_SHARE = Mistake("The gradient's share given", "The cyclic share is what the ranking leaves over.")
ONE_SIDE = Mistake("The cyclic flow counted once", "It runs along all three sides.")
STEP_FOR_SLOPE = Mistake(
    "The step given for the slope", "The slope points uphill, and the step goes against it."
)
FAR_RIVALS = Mistake("Distant rivals counted", "The hinge is flat from the margin 1 on.")
ONLY_THE_STRONGEST = Mistake(
    "Only the strongest rival counted", "Every rival with a margin below 1 has a slope."
)
ONE_PUSH = Mistake("One push for the true label", "It appears in every margin, so its slope is a sum.")
ONE_RHO = Mistake("1 − ρ used for 1 − 2ρ", "A flipped label pays k − φ(u), which takes away a second ρ.")
K_IGNORED = Mistake("The constant k taken as 1", "It is φ(u) + φ(−u), for this loss.")
WRONG_DIRECTION = Mistake("The formula used in the wrong direction", "Which of the two risks are you given?")


def table(ring: Sequence[Any]) -> dict[tuple[str, str], Any]:
    return dict(zip([("A", "B"), ("B", "C"), ("C", "A")], ring, strict=True))


def flows(ring: Sequence[Any]) -> list[Any]:
    return [2 * chance - 1 for chance in ring]


def _split(ring: Sequence[Any]) -> Any:
    return pairwise.hodge(table(ring), scale="linear")


def _shares(values: Sequence[Any]) -> list[Any]:
    return [abs(value) / sum(map(abs, values)) if any(values) else 0 for value in values]


SCORES = Calculation(
    lambda ring: _split(ring).scores,
    (NOT_DIVIDED, lambda ring: pairwise.advantages(table(ring))),
    (slip.REVERSED_PREFERENCE, lambda ring: _split([1 - chance for chance in ring]).scores),
    (slip.HALF_THE_ADVANTAGE, lambda ring: [score / 2 for score in _split(ring).scores.values()]),
)

CYCLIC_FLOW = Calculation(
    lambda ring: _split(ring).cyclic["A", "B"],
    (NOT_DIVIDED, lambda ring: sum(flows(ring))),
    (WRONG_WAY_ROUND, lambda ring: -sum(flows(ring)) / 3),
    (SIGNS_DROPPED, lambda ring: sum(map(abs, flows(ring))) / 3),
    (CHANCES_FOR_FLOWS, lambda ring: sum(ring) / 3),
    (slip.HALF_THE_ADVANTAGE, lambda ring: sum(flows(ring)) / 6),
)

CYCLIC_SHARE = Calculation(
    lambda *ring: _split(ring).cyclic_share,
    (GRADIENT_SHARE, lambda *ring: 1 - _split(ring).cyclic_share if any(flows(ring)) else 0),
    (
        Mistake("The cyclic flow given for its share", "Compare sums of squares."),
        lambda *ring: sum(flows(ring)) / 3,
    ),
    (CHANCES_FOR_FLOWS, lambda *ring: _split([(1 + chance) / 2 for chance in ring]).cyclic_share),
    (ONE_SIDE, lambda *ring: _split(ring).cyclic_share / 3),
)


def lottery(ring: Sequence[Any]) -> list[Any]:
    """The maximal lottery, exactly, for a table with no draw."""
    if (winner := pairwise.condorcet_winner(table(ring))) is not None:
        return [sp.Integer(label == winner) for label in "ABC"]
    ab, bc, ca = flows(ring)
    return _shares([bc, ca, ab])


LOTTERY = Calculation(
    lottery,
    (
        Mistake("Weights that do not sum to 1", "Divide them by their sum."),
        lambda ring: [abs(flows(ring)[i]) for i in (1, 2, 0)],
    ),
    (OWN_WIN, lambda ring: _shares(flows(ring))),
    (CHANCES_FOR_FLOWS, lambda ring: _shares([*ring[1:], ring[0]])),
    (
        ALL_ON_THE_LEADER,
        lambda ring: [int(a == multiclass.decode(pairwise.advantages(table(ring)))) for a in "ABC"],
    ),
)


def _pushes(
    counts: Callable[[Any, Any], Any], own: Callable[[int], int] = lambda n: -n
) -> Callable[..., Any]:
    """Slopes of 1 for the rivals that `counts` picks by their margin and the least margin."""

    def slopes(y: int, s: Sequence[Any]) -> list[int]:
        least = min(multiclass.margins(y, s))
        rivals = [int(j != y and bool(counts(s[y] - score, least))) for j, score in enumerate(s)]
        return [own(sum(rivals)) if j == y else push for j, push in enumerate(rivals)]

    return slopes


SLOPES = Calculation(
    lambda y, s: multiclass.loss_and_gradient(y, s, hinge)[1],
    (STEP_FOR_SLOPE, lambda y, s: -multiclass.loss_and_gradient(y, s, hinge)[1]),
    (FAR_RIVALS, _pushes(lambda margin, least: True)),
    (
        Mistake("The margin 1 counted", "At exactly 1 we take the slope to be 0."),
        _pushes(lambda margin, least: margin <= 1),
    ),
    (
        Mistake("Only rivals that lead counted", "The hinge still slopes between 0 and 1."),
        _pushes(lambda margin, least: margin < 0),
    ),
    (ONLY_THE_STRONGEST, _pushes(lambda margin, least: margin == least < 1)),
    (ONE_PUSH, _pushes(lambda margin, least: margin < 1, lambda n: -min(n, 1))),
)


def _noisy(risk: Any, rho: Any, k: Any) -> Any:
    return (1 - 2 * rho) * risk + rho * k


def _clean(risk: Any, rho: Any, k: Any) -> Any:
    return (risk - rho * k) / (1 - 2 * rho)


NOISY_RISK = Calculation(
    _noisy,
    (ONE_RHO, lambda risk, rho, k: (1 - rho) * risk + rho * k),
    (K_IGNORED, lambda risk, rho, k: _noisy(risk, rho, 1)),
    (WRONG_DIRECTION, _clean),
)

CLEAN_RISK = Calculation(
    _clean,
    (ONE_RHO, lambda risk, rho, k: (risk - rho * k) / (1 - rho)),
    (K_IGNORED, lambda risk, rho, k: _clean(risk, rho, 1)),
    (WRONG_DIRECTION, _noisy),
)
