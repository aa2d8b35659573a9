from dataclasses import replace
from typing import Any

import sympy as sp

from pymargins import pairwise
from pymargins._style import INK, RULE, label_colour
from pymargins.plot._scene import Mark, Panel, Scene, largest, which
from ..ch06_cycles.explorer import RING, TABLE, graph, ring_sliders, votes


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
    marks = [Mark("text", (i, 0), label_colour(i), [label]) for i, label in enumerate("ABC")]
    for row, (rule, wins) in enumerate(winners.items(), start=1):
        marks += [
            Mark("text", (-1.6, -row), INK, [rule]),
            Mark("line", (-0.3, -row, 2.3, -row), RULE, width=1),
        ]
        marks += [Mark("dot", (i, -row), label_colour(i), when=wins[a]) for i, a in enumerate("ABC")]
    return Scene(
        "Five rules on one table",
        [replace(slider, low=0.05, high=0.95) for slider in ring_sliders()],
        [graph(), Panel("The winners", (-2.7, 2.6), (-5.5, 0.4), marks)],
        {rule: which(wins) for rule, wins in winners.items()},
    )
