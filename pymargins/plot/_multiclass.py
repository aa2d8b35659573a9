"""Figures for score vectors and the all-pairs loss."""

from collections.abc import Sequence
from itertools import cycle, permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pymargins import multiclass
from pymargins._core import arguments
from pymargins._core.labels import Labels, vector
from pymargins._core.numbers import Array
from pymargins.losses import hinge
from pymargins.losses._loss import Phi, as_defined_loss
from pymargins.plot import _style as style
from pymargins.plot._style import INK, MUTED, floats, grid, label_colour, note, number, panels, styled, tint


def _one_vector(name: str, value: Any, check: arguments.Check) -> tuple[Labels, Array]:
    labels, arg = vector(name, value, check)
    if arg.batch:
        raise ValueError(f"{name} has shape {arg.values.shape}, but a figure shows one vector. Pass one row.")
    return labels, arg.convert(arg.values, exact=False)


def _of_three(name: str, value: Any, check: arguments.Check) -> tuple[Labels, Array]:
    labels, values = _one_vector(name, value, check)
    if len(labels) != 3:
        raise ValueError(f"{name} has {len(labels)} labels, but the plane of differences shows exactly 3.")
    return labels, values


@styled
def score_line(y: Any, s: Any, phi: Phi) -> Figure:
    """The scores on a line with each margin of the true label, and beside them the penalty of each margin."""
    figure, (left, right) = panels(2, height=3.1, width_ratios=(3, 2))
    phi, (labels, scores) = as_defined_loss(phi), _one_vector("s", s, arguments.score)
    true = labels.position(y, "y")
    rivals = [j for j in range(len(labels)) if j != true]
    margins = multiclass.margins(true, scores)
    for j, score in enumerate(scores):
        left.plot(score, 0, "o", ms=11, color=label_colour(j), clip_on=False, zorder=3)
        note(left, f"{labels.names[j]}", (score, 0), (-9, 12), color=label_colour(j), weight="bold")
    left.plot([scores[true]] * 2, [0, len(rivals) + 0.4], color=label_colour(true), lw=1.2)
    note(left, "true label", (scores[true], len(rivals) + 0.4), (0, 8), color=label_colour(true))
    u = grid(min(-0.5, margins.min() - 0.5), max(2, margins.max() + 0.5))
    right.plot(u, floats(phi(u)), color=style.loss_colour(phi))
    for row, (j, margin) in enumerate(zip(rivals, margins, strict=True), start=1):
        colour = label_colour(j)
        left.plot([scores[j]] * 2, [0, row], color=colour, lw=1, ls=":")
        style.arrow(left, (scores[j], row), (scores[true], row), colour)
        note(left, f"margin {number(margin)}", (scores[j] + margin / 2, row), (0, 10), color=colour)
        right.plot(margin, float(phi(margin)), "o", ms=9, color=colour, zorder=3)
        note(
            right,
            f"{labels.names[j]}: {number(phi(margin))}",
            (margin, float(phi(margin))),
            (0, 13),
            ha="left",
            color=colour,
        )
    left.set(xlabel="score", ylim=(0, len(rivals) + 0.8), yticks=[], xmargin=0.18)
    left.spines["left"].set_visible(False)
    style.zero_line(right)
    right.set(xlabel="margin", ylabel=f"{style.title(phi)} penalty")
    right.set_title(f"loss {number(multiclass.loss(true, scores, phi))}")
    return figure


def _plain(name: Any) -> str:
    return str(name).replace("$", r"\$")


def _difference(a: Any, b: Any, rest: str = "") -> str:
    """The difference of two labels' scores. Only simple names are safe, and legible, as subscripts."""
    if all(str(name).isascii() and str(name).isalnum() for name in (a, b)):
        return f"$s_{{{a}}} - s_{{{b}}}{rest}$"
    return f"$s$({_plain(a)}) − $s$({_plain(b)}){rest}"


def _plane(ax: Axes, names: Sequence[Any], low: float, high: float) -> tuple[Array, Array]:
    """Lay out the plane of two differences. Returns its grid and the score vector at each point."""
    a, b, c = names
    ax.set(aspect="equal", xlim=(low, high), ylim=(low, high))
    ax.set(xlabel=_difference(a, b), ylabel=_difference(b, c))
    ax.locator_params(integer=True)
    axis = np.linspace(low, high, 601)
    first, second = np.meshgrid(axis, axis)
    return axis, np.stack([first + second, second, np.zeros_like(first)], axis=-1)


def draw_regions(ax: Axes, *, zero_loss: bool) -> None:
    axis, s = _plane(ax, "ABC", -3, 3)
    for y, at in enumerate([(2, 1), (-2, 2), (-1.1, -2.1)]):
        # The least margin is positive where y wins, and at least 1 where its hinge loss is 0.
        least, colour = multiclass.margins(y, s).min(axis=-1), label_colour(y)
        ax.contourf(
            axis, axis, least, [0, 1, 9], colors=[tint(colour, 0.2), tint(colour, 0.55 if zero_loss else 0.2)]
        )
        ax.contour(axis, axis, least, [0], colors=INK, linewidths=1)
        note(ax, f"{'ABC'[y]}\n{'no loss' if zero_loss else 'wins'}", at)


@styled
def decoder_regions(s: Any = None) -> Figure:
    """For three labels, where each one wins, and beside it where each one has no hinge loss.

    A dot marks the score vector `s`, if one is given.
    """
    figure, (left, right) = panels(2, height=3.7)
    draw_regions(left, zero_loss=False)
    draw_regions(right, zero_loss=True)
    if s is not None:
        scores = _of_three("s", s, arguments.score)[1]
        for ax in (left, right):
            ax.plot(*-np.diff(scores), "o", ms=6, color=INK)
    left.set_title("no margin below 0")
    right.set_title("no margin below 1")
    return figure


@styled
def pair_table(p: Any, s: Any, phi: Phi) -> Figure:
    """The table of ordered terms of the conditional risk, and the same table folded into pairs."""
    phi, (labels, scores) = as_defined_loss(phi), _one_vector("s", s, arguments.score)
    p, k = labels.align("p", p, arguments.distribution), len(labels)
    chances = p.convert(p.values, exact=False)
    pairs = multiclass.pair_contributions(chances, scores, phi)
    penalties = floats(phi(multiclass.differences(scores)))
    figure, (left, right) = panels(2, height=3.6)
    shade = dict(zip(pairs, cycle(["#56b4e9", "#e69f00", "#999999", "#cc79a7", "#009e73", "#f0e442"])))

    def cell(ax: Axes, row: int, column: int, text: str) -> None:
        colour = tint(shade[min(row, column), max(row, column)], 0.35)
        ax.add_patch(Rectangle((column - 0.47, row - 0.47), 0.94, 0.94, color=colour, lw=0))
        note(ax, text, (column, row), size=min(10.5, 32 / k))

    terms = {(y, j): chances[y] * penalties[y, j] if chances[y] else 0 for y, j in permutations(range(k), 2)}
    for (y, j), term in terms.items():
        cell(left, y, j, f"{number(chances[y])} × {number(penalties[y, j])}\n= {number(term)}")
    for (a, b), contribution in pairs.items():
        cell(right, a, b, f"{number(terms[a, b])} + {number(terms[b, a])}\n= {number(contribution)}")
        right.add_patch(Rectangle((a - 0.47, b - 0.47), 0.94, 0.94, ec=shade[a, b], ls="--", fill=False))
        style.arrow(right, (a - 0.2, b + 0.2), (a + 0.2, b - 0.2), MUTED, lw=1.2)
    names = [str(name) for name in labels.names]
    for ax, rows, columns in ((left, "true label $y$", "rival $j$"), (right, "label $a$", "label $b$")):
        ax.set(aspect="equal", xlim=(-0.5, k - 0.5), ylim=(k - 0.5, -0.5), xlabel=columns, ylabel=rows)
        ax.set(xticks=range(k), xticklabels=names, yticks=range(k), yticklabels=names)
        ax.tick_params(length=0, labelcolor=INK)
        ax.spines[:].set_visible(False)
    left.set_title(r"ordered terms $p_y\,\phi(s_y - s_j)$")
    right.set_title(f"folded into pairs: total {number(sum(pairs.values()))}")
    return figure


@styled
def pair_risks(cases: Sequence[tuple[Any, Any]]) -> Figure:
    """One pair's hinge risk against the score difference for each ``(p_a, p_b)``, with its minimisers."""
    masses = arguments.as_floats(
        "cases", arguments.records("cases", cases, "p_a", "p_b"), arguments.nonnegative
    )
    figure, axes = panels(len(masses), height=2.9, sharey=True, squeeze=False)
    d = grid(-2.5, 2.5)
    for ax, (p_a, p_b) in zip(axes[0], masses, strict=True):
        ax.plot(d, multiclass.pair_risk(p_a, p_b, d, hinge), color=style.loss_colour(hinge))
        ends = np.array(multiclass.hinge_pair_minimizers(p_a, p_b))
        shown = np.clip(ends, -2.5, 2.5)
        ax.plot(shown, multiclass.pair_risk(p_a, p_b, shown, hinge), color=INK, lw=4)
        for end, at in zip(ends, shown, strict=True):
            marker = "o" if np.isfinite(end) else "<>"[int(end > 0)]
            ax.plot(at, multiclass.pair_risk(p_a, p_b, at, hinge), marker, ms=8, color=INK)
        style.zero_line(ax)
        ax.set(
            title=f"$p_a$ = {number(p_a)}, $p_b$ = {number(p_b)}",
            xlabel="$d = s_a - s_b$",
            xticks=range(-2, 3),
        )
    axes[0, 0].set_ylabel("pair risk")
    return figure


@styled
def risk_contours(p: Any) -> Figure:
    """Contours of the hinge risk of three labels, with the line along which each pair is at its best."""
    labels, chances = _of_three("p", p, arguments.distribution)
    figure, ax = panels(height=4)
    axis, s = _plane(ax, labels.names, -1.5, 2.5)
    risk, colour = multiclass.conditional_risk(chances, s, hinge), style.loss_colour(hinge)
    corners = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]  # The hinge risk is least at one of these.
    risks = [multiclass.conditional_risk(chances, [i + j, j, 0], hinge) for i, j in corners]
    least, best = min(zip(risks, corners, strict=True))
    levels = least + np.array([0.05, 0.15, 0.3, 0.6, 1, 1.5, 2.5])
    shades = [tint(colour, strength) for strength in np.linspace(0.5, 0.02, len(levels) + 1)]
    bands = ax.contourf(axis, axis, risk, [least - 1e-9, *levels], colors=shades, extend="max")
    ax.contour(axis, axis, risk, levels, colors=colour, linewidths=0.6)
    figure.colorbar(bands, ax=ax, label="hinge risk", format=lambda x, _: number(x), pad=0.02)
    wishes = {}
    for (a, b), dashes in zip([(0, 1), (1, 2), (0, 2)], ["-", "--", ":"], strict=True):
        d = wishes[a, b] = np.clip(multiclass.hinge_pair_minimizers(chances[a], chances[b]), -1, 1).mean()
        line = {(0, 1): ([d] * 2, [-9, 9]), (1, 2): ([-9, 9], [d] * 2), (0, 2): ([-9, 9], [d + 9, d - 9])}[
            a, b
        ]
        first, second = labels.names[a], labels.names[b]
        label = f"best for {_plain(first)}, {_plain(second)}:\n" + _difference(
            first, second, f" = {number(d)}"
        )
        ax.plot(*line, color=INK, ls=dashes, lw=1.6, label=label)
    ab, bc, ac = wishes.values()
    for (x, y), offset in (((ab, bc), (30, 11)), ((ac - bc, bc), (-30, -11)), ((ab, ac - ab), (-34, -9))):
        if ab + bc != ac:
            note(ax, f"({number(x + y)}, {number(y)}, 0)", (x, y), offset, size=10)
    ax.plot(*best, "*", ms=18, mfc="white", mec=INK, label=f"least total risk, {number(least)}")
    figure.legend(loc="outside right center", labelspacing=1.2, fontsize=10)
    return figure
