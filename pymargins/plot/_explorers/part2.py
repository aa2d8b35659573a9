"""The explorers of chapters 4 to 6."""

from typing import Any

import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.losses import hinge
from pymargins.plot import _style as style
from pymargins.plot._explorers.scene import (
    Choice,
    Mark,
    Panel,
    Scene,
    Slider,
    Words,
    X,
    bar,
    flag,
    largest,
    snap,
    which,
)
from pymargins.plot._style import INK, MUTED

_S = {label: sp.Symbol(f"s_{label}", real=True) for label in "ABC"}
_COLOURS = {label: style.label_colour(i) for i, label in enumerate("ABC")}
_HINGE = style.loss_colour(hinge)

#: The pairs of a ring, with the symbol for the first label's chance.
RING = {(a, b): sp.Symbol(f"q_{a}{b}", real=True) for a, b in ("AB", "BC", "CA")}
TABLE = RING | {(b, a): 1 - chance for (a, b), chance in RING.items()}


def _score_sliders(*values: float, reach: float) -> list[Slider]:
    opening = zip(_S.items(), values, strict=True)
    return [Slider(s, f"Score s_{{{label}}}", -reach, reach, 0.1, value) for (label, s), value in opening]


def margins() -> Scene:
    true = Choice(sp.Symbol("y", real=True), "True label", list(_S), 1)
    line: list[Mark] = []
    penalties = [Mark("curve", [hinge(X)], _HINGE)]
    for i, y in enumerate(_S):
        is_true = sp.Eq(true.symbol, i)
        line.append(Mark("line", (_S[y], 0, _S[y], 2.7), _COLOURS[y], width=1.5, when=is_true))
        line.append(Mark("text", (_S[y], 2.7), _COLOURS[y], ["true"], offset=(0, 8), when=is_true))
        for row, (j, margin) in enumerate(multiclass.margins(y, _S).items(), start=1):
            colour, height = _COLOURS[j], row + 0.1
            line += [
                Mark("line", (_S[j], 0, _S[j], height), colour, dashed=True, width=1, when=is_true),
                Mark("arrow", (_S[j], height, _S[y], height), colour, [margin], offset=(0, 10), when=is_true),
            ]
            note = [f"{j}: ", hinge(margin)]
            penalties.append(
                Mark("dot", (margin, hinge(margin)), colour, note, offset=(14, 14 * row), when=is_true)
            )
    line += [
        Mark("dot", (_S[y], 0), _COLOURS[y], [y], offset=(x, 12))
        for y, x in zip(_S, (-20, -9, 9), strict=True)
    ]
    winners = largest(_S)
    return Scene(
        "Three scores and a true label",
        [*_score_sliders(0.7, 1.5, -0.2, reach=2), true],
        [
            Panel("The margins", (-2.3, 2.3), (0, 3.2), line, "score", has_heights=False),
            Panel("Their hinge penalties", (-4, 4), (0, 5.6), penalties, "margin"),
        ],
        {
            "All-pairs loss": true.select([multiclass.loss(y, _S, hinge) for y in _S]),
            "Winners": which(winners),
            "Prediction": Words(sp.Piecewise((0, winners["A"]), (1, winners["B"]), (2, True)), list(_S)),
        },
    )


def pairs() -> Scene:
    p_a, p_b = sp.symbols("p_A p_B", real=True)
    p = {"A": p_a, "B": p_b, "C": 1 - p_a - p_b}
    terms = multiclass.pair_contributions(p, _S, hinge)
    least = {(a, b): 2 * sp.Min(p[a], p[b]) for a, b in terms}
    panels, top = [], 4.6 * sp.Max(0.5, *p.values())
    for (a, b), term in terms.items():
        risk, d = multiclass.pair_risk(p[a], p[b], X, hinge), _S[a] - _S[b]
        marks = [
            Mark("curve", [least[a, b]], MUTED, dashed=True, width=1),
            Mark("curve", [risk], _HINGE, width=2.5),
            Mark("line", (d, least[a, b], d, term), style.REGRET, width=4),
            Mark("dot", (d, term), INK, [term], offset=(0, 16)),
        ]
        panels.append(Panel(f"Pair {a}, {b}", (-3, 3), (0, top), marks, f"s_{{{a}}} − s_{{{b}}}"))
    content = {a + b: snap(terms[a, b] - least[a, b]) <= 0 for a, b in terms}
    return Scene(
        "Three pairs that share their scores",
        [
            *_score_sliders(1, 0, -1, reach=1.5),
            Slider(p_a, "Probability p_{A}", 0, 1, 0.05, 0.5),
            Slider(p_b, "Probability p_{B}", 0, 1, 0.05, 0.3, cap=1 - p_a),
        ],
        panels,
        {
            "Probability p_{C}": p["C"],
            "Risk": multiclass.conditional_risk(p, _S, hinge),
            "Sum of the minima": sum(least.values()),
            "Pairs at their best": which(content),
        },
    )


def ring_sliders() -> list[Slider]:
    opening = zip(RING.items(), (0.8, 0.7, 0.6), strict=True)
    return [Slider(q, f"{a} over {b}, q_{{{a}{b}}}", 0, 1, 0.05, value) for ((a, b), q), value in opening]


def graph() -> Panel:
    q = TABLE
    corner = {"A": (0.0, 1.0), "B": (1.0, -0.7), "C": (-1.0, -0.7)}
    marks = [Mark("text", at, _COLOURS[label], [label]) for label, at in corner.items()]
    for a, b in [way for pair in RING for way in (pair, pair[::-1])]:
        (x, y), (to_x, to_y) = corner[a], corner[b]
        ends = [round(v, 3) for t in (0.14, 0.84) for v in (x + t * (to_x - x), y + t * (to_y - y))]
        outward = (round(22 * (x + to_x)), 7 if "A" in (a, b) else -13)
        marks.append(
            Mark("arrow", ends, INK, [q[a, b]], width=8 * q[a, b] - 3, offset=outward, when=2 * q[a, b] > 1)
        )
        if a < b:
            marks.append(Mark("line", ends, MUTED, ["draw"], True, 1, outward, when=sp.Eq(2 * q[a, b], 1)))
    return Panel("Who beats whom", (-1.5, 1.5), (-1.15, 1.2), marks)


def votes() -> dict[str, Any]:
    """Each label's wins less its defeats."""
    return {a: sum(sp.sign(2 * TABLE[a, b] - 1) for b in _S if b != a) for a in _S}


def cycle() -> Scene:
    advantages = pairwise.advantages(RING)
    contests = votes()
    forward, backward = (
        flag(sp.And(*(way * (2 * chance - 1) > 0 for chance in RING.values()))) for way in (1, -1)
    )
    reach = 1.3 * sp.Max(1, *map(abs, advantages.values()))
    bars = [mark for i, a in enumerate(_S) for mark in bar(i, advantages[a], _COLOURS[a])]
    return Scene(
        "Three specialists",
        ring_sliders(),
        [graph(), Panel("Signed advantages", (-0.6, 2.6), (-reach, reach), bars, list(_S))],
        {
            "Cycle": Words(forward + 2 * backward, ["none", "A → B → C → A", "A → C → B → A"]),
            "Condorcet winner": which({a: sp.Eq(contests[a], 2) for a in _S}),
            "By advantage": which(largest(advantages)),
            "By votes": which(largest(contests)),
        },
    )


SCENES = (margins, pairs, cycle)
