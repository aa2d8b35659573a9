"""The explorers of chapters 9 and 10."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pymargins import binary, pairwise
from pymargins._core.numbers import Array
from pymargins.losses import MarginLoss, hinge, logistic, sigmoid, squared
from pymargins.plot import _style as style
from pymargins.plot._explorers.part2 import RING, TABLE, graph, ring_sliders, votes
from pymargins.plot._explorers.scene import Mark, Panel, Scene, Slider, Words, X, Y, largest, snap, which
from pymargins.plot._style import INK, MINUS, PLUS


def _wu_lin_weng() -> dict[str, Any]:
    """Numbers in the ratio of the Wu-Lin-Weng probabilities, which solve a linear system."""
    p = {label: sp.Dummy() for label in "ABC"}
    objective = sum((TABLE[b, a] * p[a] - TABLE[a, b] * p[b]) ** 2 for a, b in RING)
    solution = sp.hessian(objective, list(p.values())).adjugate() * sp.ones(3, 1)
    return dict(zip(p, map(sp.expand, solution), strict=True))


def _lottery() -> dict[str, Any]:
    """Whether each label tops a maximal lottery: it is unbeaten, or faces the largest flow of a ring."""
    flows = [2 * chance - 1 for chance in RING.values()]
    is_ring = sp.Or(*(sp.And(*(way * flow >= 0 for flow in flows)) for way in (1, -1)))
    facing = largest(dict(zip("CAB", map(abs, flows), strict=True)))
    return {
        a: sp.And(*(2 * TABLE[a, b] >= 1 for b in "ABC" if b != a)) | (is_ring & facing[a]) for a in "ABC"
    }


def rules() -> Scene:
    by_advantage = largest(pairwise.advantages(RING))
    winners = {
        "Votes": largest(votes()),
        "Advantage": by_advantage,
        "Bradley-Terry": by_advantage,  # The two have one order on a complete table.
        "Wu-Lin-Weng": largest(_wu_lin_weng()),
        "Lottery": _lottery(),
    }
    marks = [Mark("text", (i, 0), style.label_colour(i), [label]) for i, label in enumerate("ABC")]
    for row, (rule, wins) in enumerate(winners.items(), start=1):
        marks += [
            Mark("text", (-1.6, -row), INK, [rule]),
            Mark("line", (-0.3, -row, 2.3, -row), style.RULE, width=1),
        ]
        marks += [Mark("dot", (i, -row), style.label_colour(i), when=wins[a]) for i, a in enumerate("ABC")]
    return Scene(
        "Five rules on one table",
        [replace(slider, low=0.05, high=0.95) for slider in ring_sliders()],
        [graph(), Panel("The winners", (-2.7, 2.6), (-5.5, 0.4), marks)],
        {rule: which(wins) for rule, wins in winners.items()},
    )


#: Ten points of the class +1. The class -1 is their mirror image through the origin.
_CLOUD = np.c_[
    [0.7, 1.0, 1.3, 1.5, 1.7, 0.4, 2.1, 2.3, 0.6, 1.2],
    [0.9, -0.4, 1.8, 0.4, -1.3, -1.6, 1.1, -0.5, 2.3, -2.2],
]
POINTS, LABELS = np.concatenate([_CLOUD, -_CLOUD]), np.repeat([1, -1], len(_CLOUD))


def boundary(phi: MarginLoss, outlier: Any) -> Array:
    """The (w₁, w₂, b) of the score difference that training gives, with one more point of the class +1."""
    from scipy.optimize import minimize

    from pymargins.estimators import MarginClassifier

    x, y = np.vstack([POINTS, outlier]), np.append(LABELS, 1)
    if phi != sigmoid:
        model = MarginClassifier(loss=phi, tol=1e-6).fit(x, y)
        return np.diff(np.c_[model.coef_, model.intercept_], axis=0)[0]

    def objective(line: Array) -> tuple[float, Array]:
        # Two rows of ±w/2 have the penalty ‖w‖²/4.
        s, w = x @ line[:2] + line[2], line * [1, 1, 0]
        return w @ w / 4 + binary.loss(y, s, phi).sum(), w / 2 + y * phi.derivative(y * s) @ np.c_[x, y * y]

    return minimize(objective, [1.0, 0, 0], jac=True).x  # The local minimum nearest to the clean boundary.


def _ends(line: Array) -> Iterator[float]:
    normal = line[:2] / np.hypot(*line[:2])
    nearest = -line[2] / np.hypot(*line[:2]) * normal
    return (round(float(v), 2) for way in (-30, 30) for v in nearest + way * normal[::-1] * [1, -1])


def outlier() -> Scene:
    across, up = sp.symbols("across up", real=True)
    places = list(product(range(-16, 17, 2), range(-6, 7, 2)))
    place = snap((across + 16) / 2 * 7 + (up + 6) / 2)
    marks = [
        Mark("dot" if y > 0 else "ring", x.tolist(), PLUS if y > 0 else MINUS)
        for x, y in zip(POINTS, LABELS, strict=True)
    ]
    mistakes = {}
    for n, phi in enumerate((hinge, logistic, squared, sigmoid)):
        lines = [boundary(phi, at) for at in places]
        ends = [Words(place, values) for values in zip(*map(_ends, lines), strict=True)]
        marks.append(Mark("line", ends, style.loss_colour(phi), dashed=n % 2 == 1, legend=phi.name))
        wrong = [int(np.sum(binary.decide(POINTS @ line[:2] + line[2]) != LABELS)) for line in lines]
        mistakes[f"Mistakes, {phi.name}"] = Words(place, wrong)
    marks.append(Mark("dot", (across, up), PLUS, ["drag me"], offset=(0, 15)))
    return Scene(
        "One outlier, and the mistakes on the other twenty points",
        [
            Slider(across, "Outlier, across", -16, 16, 2, -12, dragged=X),
            Slider(up, "Outlier, up", -6, 6, 2, 4, dragged=Y),
        ],
        [
            Panel(
                "Filled points are +1, hollow ones −1",
                (-17, 17),
                (-7, 7.5),
                marks,
                "first feature",
                takes_drags=True,
            )
        ],
        mistakes,
    )


SCENES = (rules, outlier)
