"""Figures that an exercise asks the student to read. They have a grid, and none of the answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from pymargins import multiclass
from pymargins.losses import hinge
from pymargins.plot import _style as style
from pymargins.plot._pairwise import preference_graphs
from pymargins.plot._style import INK, floats, grid, note, panels, styled


def _graph_paper(ax: Axes, **settings: Any) -> None:
    ax.grid(color=style.RULE, lw=0.6)
    ax.set(axisbelow=True, **settings)


@styled
def hinge_pair(p_a: Any, p_b: Any, across: str, up: str) -> Figure:
    figure, ax = panels()
    d = grid(-2, 2)
    risk = multiclass.pair_risk(float(p_a), float(p_b), d, hinge)
    ax.plot(d, risk, color=style.loss_colour(hinge))
    _graph_paper(ax, xlabel=across, ylabel=up, xlim=(-2, 2), yticks=np.arange(0, risk.max() + 0.1, 0.2))
    return figure


@styled
def broken_line(points: Mapping[Any, Any], across: str, up: str, step: float) -> Figure:
    figure, ax = panels(height=3.4)
    x, y = floats(list(points)), floats(list(points.values()))
    ax.plot(x, y, "o-", color=INK)
    _graph_paper(ax, xlabel=across, ylabel=up, yticks=np.arange(0, y.max() + 1.5 * step, step))
    ax.locator_params(axis="x", nbins=12)
    return figure


@styled
def probabilities(points: Mapping[str, Sequence[Any]]) -> Figure:
    figure, ax = panels(height=4.2)
    for name, p in points.items():
        ax.plot(*floats(p[:2]), "o", ms=8, color=style.REGRET)
        note(ax, name, floats(p[:2]).tolist(), (9, 9), weight="bold")
    _graph_paper(ax, xlabel="$p_A$", ylabel="$p_B$", aspect="equal", xlim=(0, 0.7), ylim=(0, 0.55))
    ax.xaxis.set_minor_locator(MultipleLocator(0.05))
    ax.yaxis.set_minor_locator(MultipleLocator(0.05))
    ax.grid(which="minor", color=style.RULE, lw=0.3)
    return figure


@styled
def stepped_eta(steps: Sequence[Any], threshold: float) -> Figure:
    figure, ax = panels()
    starts = np.arange(len(steps))
    ax.hlines(floats(steps), starts, starts + 1, color=INK, lw=3)
    for y, colour, span in ((-1, style.MINUS, (0, threshold)), (1, style.PLUS, (threshold, len(steps)))):
        ax.axvspan(*span, color=style.tint(colour, 0.1), zorder=0)
        note(ax, f"$f$ predicts ${y:+}$", (sum(span) / 2, 1), (0, 9), color=colour)
    _graph_paper(ax, xlabel="feature $x$", ylabel=r"$\eta(x)$", xlim=(0, len(steps)), ylim=(0, 1))
    ax.set(xticks=range(len(steps) + 1), yticks=np.linspace(0, 1, 11))
    return figure


@styled
def point_in_plane(s: Mapping[str, Any]) -> Figure:
    figure, ax = panels(height=3.9)
    ax.plot(float(s["A"] - s["B"]), float(s["B"] - s["C"]), "o", ms=10, color=style.REGRET)
    for line in (ax.axhline, ax.axvline):
        line(0, color=style.MUTED, lw=1)
    ticks = np.arange(-2.5, 2.6, 0.5)
    _graph_paper(ax, xlabel="$s_A - s_B$", ylabel="$s_B - s_C$", aspect="equal", xticks=ticks, yticks=ticks)
    ax.xaxis.set_major_formatter(lambda x, _: style.number(x) if x == round(x) else "")
    ax.yaxis.set_major_formatter(ax.xaxis.get_major_formatter())
    return figure


def bare_graph(q: Any) -> Figure:
    figure = preference_graphs(q)
    figure.axes[0].set_title("")
    return figure


@styled
def accuracies(found: Mapping[str, Sequence[float]]) -> Figure:
    figure, ax = panels(height=3.3)
    for i, (name, values) in enumerate(found.items()):
        ax.plot(
            np.arange(len(values)) + 1,
            values,
            ["o-", "s--", "^:"][i],
            color=style.label_colour(i),
            lw=1.3,
            label=name,
        )
    _graph_paper(ax, xlabel="split", ylabel="accuracy (%)")
    ax.yaxis.set_major_locator(MultipleLocator(1))
    figure.legend(loc="outside right center")
    return figure
