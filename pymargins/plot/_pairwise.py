"""Figures for pairwise preferences."""

from collections.abc import Hashable, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pymargins import pairwise
from pymargins._core.blocks import evaluate
from pymargins._core.numbers import Array
from pymargins._core.preferences import Preferences
from pymargins.plot import _style as style
from pymargins.plot._style import INK, MUTED, floats, label_colour, note, number, panels, styled


def _flow(q: Any) -> tuple[Sequence[Hashable], Array]:
    q = Preferences(q, ordered=True)
    if q.argument.batch:
        raise ValueError(f"q is a batch of shape {q.argument.batch}, but a figure shows one table. Pass one.")
    return q.labels.names, floats(evaluate(q.flow, q.argument))


@styled
def preference_graphs(*qs: Any) -> Figure:
    """Each `q` as a graph, with an arrow from the preferred label of each pair to the other."""
    if not qs:
        raise ValueError("There is nothing to draw. Pass one or more q, such as {('A', 'B'): 0.8}.")
    figure, axes = panels(len(qs), height=3.2, squeeze=False)
    for ax, q in zip(axes[0], qs, strict=True):
        names, flow = _flow(q)
        turns = 2 * np.pi * np.arange(len(names)) / len(names)
        x, y = np.sin(turns), np.cos(turns)
        for a, b in permutations(range(len(names)), 2):
            if flow[a, b] > 1e-12:
                style.arrow(ax, (x[a], y[a]), (x[b], y[b]), INK, shrinkA=19, shrinkB=19, mutation_scale=18)
                along = 0.5 if len(names) < 4 else 0.35  # Diagonals cross at their middles.
                at = (x[a] + along * (x[b] - x[a]), y[a] + along * (y[b] - y[a]))
                note(ax, number((1 + flow[a, b]) / 2), at, bbox={"fc": "white", "ec": "none", "pad": 2})
        for a, name in enumerate(names):
            ax.plot(x[a], y[a], "o", ms=30, mfc=style.tint(label_colour(a), 0.25), mec=label_colour(a), mew=2)
            note(ax, str(name), (x[a], y[a]), weight="bold", size=13)
        cycle = pairwise.find_cycle(q)
        ax.set_title(f"a cycle: {' → '.join(map(str, (*cycle, cycle[0])))}" if cycle else "no cycle")
        ax.set(aspect="equal", xlim=(-1.25, 1.25), ylim=(y.min() - 0.25, 1.3))
        ax.set_axis_off()
    return figure


@styled
def advantages(q: Any) -> Figure:
    """Each label's signed advantage as a bar, beside the contests that it is the sum of."""
    names, flow = _flow(q)
    figure, ax = panels()
    k = len(names)
    for a in range(k):
        heights = [*np.delete(flow[a], a), flow[a].sum()]
        colours = [style.tint(label_colour(a), 0.35)] * (k - 1) + [label_colour(a)]
        at = a * (k + 1) + np.arange(k)
        ax.bar_label(ax.bar(at, heights, color=colours), [number(height) for height in heights], padding=2)
        for x, text in zip(
            at, [*(f"vs {name}" for b, name in enumerate(names) if b != a), "sum"], strict=True
        ):
            ax.text(x, 0.01, text, ha="center", va="bottom", color=MUTED, transform=ax.get_xaxis_transform())
    ax.axhline(0, color=MUTED, lw=1)
    ax.set_xticks(
        np.arange(k) * (k + 1) + (k - 1) / 2, [str(name) for name in names], weight="bold", color=INK
    )
    ax.set(xlabel="label $a$", ylabel="$q_{ab} - q_{ba}$", ymargin=0.22)
    return figure
