from typing import Any

import sympy as sp

from pymargins import pairwise
from pymargins._style import INK, MUTED
from pymargins.plot._scene import Mark, Panel, Scene, Slider, Words, bar, flag, largest, which
from ..ch04_all_pairs.explorer import COLOURS, S

#: The pairs of a ring, with the symbol for the first label's chance.
RING = {(a, b): sp.Symbol(f"q_{a}{b}", real=True) for a, b in ("AB", "BC", "CA")}
TABLE = RING | {(b, a): 1 - chance for (a, b), chance in RING.items()}


def ring_sliders() -> list[Slider]:
    opening = zip(RING.items(), (0.8, 0.7, 0.6), strict=True)
    return [Slider(q, f"{a} over {b}, q_{{{a}{b}}}", 0, 1, 0.05, value) for ((a, b), q), value in opening]


def graph() -> Panel:
    q = TABLE
    corner = {"A": (0.0, 1.0), "B": (1.0, -0.7), "C": (-1.0, -0.7)}
    marks = [Mark("text", at, COLOURS[label], [label]) for label, at in corner.items()]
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
    return {a: sum(sp.sign(2 * TABLE[a, b] - 1) for b in S if b != a) for a in S}


def cycle() -> Scene:
    advantages = pairwise.advantages(RING)
    contests = votes()
    forward, backward = (
        flag(sp.And(*(way * (2 * chance - 1) > 0 for chance in RING.values()))) for way in (1, -1)
    )
    reach = 1.3 * sp.Max(1, *map(abs, advantages.values()))
    bars = [mark for i, a in enumerate(S) for mark in bar(i, advantages[a], COLOURS[a])]
    return Scene(
        "Three specialists",
        ring_sliders(),
        [graph(), Panel("Signed advantages", (-0.6, 2.6), (-reach, reach), bars, list(S))],
        {
            "Cycle": Words(forward + 2 * backward, ["none", "A → B → C → A", "A → C → B → A"]),
            "Condorcet winner": which({a: sp.Eq(contests[a], 2) for a in S}),
            "By advantage": which(largest(advantages)),
            "By votes": which(largest(contests)),
        },
    )
