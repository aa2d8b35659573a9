"""The explorers of chapters 7 and 8."""

from itertools import permutations, product
from typing import Any

import sympy as sp

from pymargins import multiclass
from pymargins.losses import hinge, perceptron, squared_hinge
from pymargins.plot import _style as style
from pymargins.plot._explorers.scene import Mark, Panel, Scene, Slider, Words, X, Y, bar, either, flag, snap
from pymargins.plot._style import INK, MUTED, REGRET

_HINGE = style.loss_colour(hinge)


def bound() -> Scene:
    r, corner, excess = sp.symbols("r corner excess", real=True)
    phi = (1 - r) * hinge(X) + r * squared_hinge(X) + corner * perceptron(X)
    # For scores in [0, 1] the risk is 1 - pull·s + r·s², and ψ is the most that it falls below 1.
    pull = sp.Max(0, (1 + r) * X - corner * (1 - X) / 2)
    psi = sp.Piecewise((pull - r, pull >= 2 * r), (pull**2 / (4 * r), True))
    allowed = sp.Piecewise((excess + r, excess >= r), (2 * sp.sqrt(r * excess), True))
    largest = sp.Min(1, (allowed + corner / 2) / (1 + r + corner / 2))
    reading = [
        Mark("curve", [psi], _HINGE, width=3),
        Mark("line", (0, excess, largest, excess), MUTED, dashed=True, width=1.5),
        Mark("line", (0, 0, largest, 0), REGRET, width=6),
        Mark("dot", (largest, excess), REGRET, [largest], offset=(-10, 16)),
    ]
    shape = [Mark("curve", [hinge(X)], MUTED, dashed=True, width=1), Mark("curve", [phi], _HINGE, width=3)]
    return Scene(
        "From the shape of a loss to its bound",
        [
            Slider(r, "Rounding", 0, 1, 0.05, 1),
            Slider(corner, "Corner at 0", 0, 2, 0.1, 0),
            Slider(excess, "Excess risk", 0, 0.5, 0.01, 0.02),
        ],
        [
            Panel("The loss, beside the hinge", (-1, 1.5), (0, 3), shape, "margin"),
            Panel("ψ, and the regret that it allows", (0, 1), (0, 1), reading, "regret θ"),
        ],
        {"Calibrated": either(corner > 0, "no", "yes"), "Largest regret": largest},
    )


def _on_page(p: Any) -> tuple[Any, Any]:
    """The first label is at the top of the triangle, the second at its right and the third at its left."""
    return p[1] - p[2], p[0]


def simplex() -> Scene:
    p_a, p_b = sp.symbols("p_A p_B", real=True)
    p = (p_a, p_b, snap(1 - p_a - p_b))
    first, last = sp.Max(*p), sp.Min(*p)
    second = snap(1 - first - last)
    patterns = [(1, 1, 0), (1, 0, 0), (2, 1, 0)]
    downward = (first, second, last)
    risks = [
        snap(sum(downward[y] * multiclass.loss(y, list(map(sp.Integer, s)), hinge) for y in range(3)))
        for s in patterns
    ]
    is_best = [risk <= sp.Min(*risks) for risk in risks]
    # Each label's place from the top. Among equals, the earlier label goes first.
    places = [sum(flag(p[b] >= p[a] if b < a else p[b] > p[a]) for b in range(3) if b != a) for a in range(3)]
    row = sp.Piecewise((0, is_best[0]), (1, is_best[1]), (2, True))
    scores = [str(tuple(s[i] for i in at)) for s in patterns for at in product(range(3), repeat=3)]

    centre, midpoint = (1 / 3,) * 3, (1 / 2, 1 / 2, 0)
    meeting = (1 / 2, 1 / 3, 1 / 6)  # Where the three risks are equal.
    regions = [
        ([centre, meeting, midpoint], REGRET),
        ([centre, (1, 0, 0), meeting], _HINGE),
        ([midpoint, (1, 0, 0), meeting], style.RULE),
    ]
    marks = [
        Mark("polygon", [round(v, 4) for q in corners for v in _on_page([q[i] for i in order])], colour)
        for corners, colour in regions
        for order in permutations(range(3))
    ]
    marks.append(Mark("line", (0, 1, 1, 0, -1, 0, 0, 1), width=1))
    for i, at in enumerate([(0, 1.07), (1.1, 0), (-1.1, 0)]):
        marks.append(Mark("text", at, style.label_colour(i), ["ABC"[i]]))
    marks.append(Mark("ring", _on_page(p), INK))
    colours = [REGRET, _HINGE, MUTED]
    bars = [mark for i, risk in enumerate(risks) for mark in bar(i, risk, colours[i])]
    return Scene(
        "The best hinge scores over the simplex",
        [
            Slider(p_a, "Probability p_{A}", 0, 1, 0.01, 0.4, dragged=Y),
            Slider(p_b, "Probability p_{B}", 0, 1, 0.01, 0.35, cap=1 - p_a, dragged=(1 - Y + X) / 2),
        ],
        [
            Panel("Drag the point", (-1.25, 1.25), (-0.08, 1.14), marks, takes_drags=True),
            Panel("Risks, likeliest label first", (-0.6, 2.6), (0, 2.7), bars, list(map(str, patterns))),
        ],
        {
            "Probability p_{C}": p[2],
            "Best scores": Words(27 * row + 9 * places[0] + 3 * places[1] + places[2], scores),
            "Least risk": sp.Min(*risks),
            "Consistent": either(is_best[0] & (first > second), "no", "yes"),
        },
    )


SCENES = (bound, simplex)
