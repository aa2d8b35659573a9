"""Figures for one value of x: losses, conditional risk and regret."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from pymargins import binary
from pymargins._core.arguments import one_float, probability, records, score
from pymargins.losses._loss import Phi, as_defined_loss
from pymargins.plot import _style as style
from pymargins.plot._style import INK, MUTED, REGRET, floats, grid, note, number, panels, styled


@styled
def losses(*phis: Phi) -> Figure:
    """Each loss against the margin."""
    if not phis:
        raise ValueError("There is nothing to draw. Pass one or more losses, as in losses(hinge, logistic).")
    figure, ax = panels()
    u = grid(-2, 3)
    for phi, dashes in zip(map(as_defined_loss, phis), cycle(["-", "--", "-.", ":"])):
        ax.plot(u, floats(phi(u)), ls=dashes, color=style.loss_colour(phi), label=style.title(phi))
        sides = floats(phi([-1e-9, 0, 1e-9]))
        if np.ptp(sides) > 1e-3:  # A jump at 0: show which side it belongs to.
            for height in sides:
                face = style.loss_colour(phi) if np.isclose(height, sides[1]) else "white"
                ax.plot(0, height, "o", ms=7, mec=style.loss_colour(phi), mfc=face, zorder=3)
    ax.axvspan(-2, 0, color=style.tint(REGRET, 0.06), zorder=0)
    ax.set(xlim=(-2, 3), ylim=(-0.1, 4), xlabel="margin $u = ys$", ylabel=r"loss $\phi(u)$")
    ax.set_title("negative margin: a mistake", loc="left", color=REGRET)
    ax.set_title("positive margin: correct", loc="right", color=MUTED)
    ax.legend(loc="upper center", bbox_to_anchor=(0.6, 1))
    return figure


@styled
def risk_mixture(eta: Any, phi: Phi) -> Figure:
    """The conditional risk as a mix of the loss and its mirror image."""
    figure, ax = panels()
    phi, eta, s = as_defined_loss(phi), one_float("eta", eta, probability), grid(-2.5, 2.5)
    risk = floats(binary.conditional_risk(eta, s, phi))
    for y, colour, dashes, weight, term in (
        (1, style.PLUS, "--", eta, "s"),
        (-1, style.MINUS, ":", 1 - eta, "-s"),
    ):
        label = rf"$\phi({term})$: the loss if $Y = {y:+}$, weight {number(weight)}"
        ax.plot(s, floats(binary.loss(y, s, phi)), ls=dashes, lw=1.8, color=colour, label=label)
    ax.plot(s, risk, lw=3, color=style.loss_colour(phi), label=rf"$C_{{{number(eta)}}}(s)$: their mix")
    style.zero_line(ax)
    ax.set(xlim=(-2.5, 2.5), xlabel="score $s$", ylabel=f"{style.title(phi)} loss")
    ax.set_ylim(top=1.25 * ax.get_ylim()[1])
    ax.legend(loc="upper center", frameon=True, edgecolor="none", framealpha=1)
    return figure


@styled
def regret_plane() -> Figure:
    """The regret over the plane of η and s, with the edge s = 0 marked."""
    figure, ax = panels(height=3.7)
    eta, s = np.linspace(0, 1, 201), np.array([-1, 1])
    shades = LinearSegmentedColormap.from_list("regret", ["white", REGRET])
    image = ax.pcolormesh(
        eta, s, binary.regret(eta, s[:, None]), cmap=shades, vmin=0, vmax=1, rasterized=True
    )
    figure.colorbar(image, label=r"regret $\Delta_{01}(\eta, s)$")
    ax.axvline(0.5, color=style.RULE, lw=1)
    ax.plot([0, 0.5], [0, 0], color=INK, lw=3, solid_capstyle="butt")
    ax.plot([0.5, 1], [0, 0], color=INK, lw=1.2, ls="--")
    for text, at in (
        ("predicts +1, wrongly\n" r"regret $1 - 2\eta$", (0.27, 1.1)),
        ("predicts −1, wrongly\n" r"regret $2\eta - 1$", (0.73, -1.1)),
        ("predicts +1, rightly\nno regret", (0.75, 1.1)),
        ("predicts −1, rightly\nno regret", (0.25, -1.1)),
    ):
        note(ax, text, at, bbox={"boxstyle": "round", "fc": "white", "ec": "none"})
    pointer = {"arrowstyle": "->", "color": INK}
    ax.annotate(
        "this edge has regret too", (0.25, 0), (0.25, -0.55), ha="center", size=10, arrowprops=pointer
    )
    ax.annotate("this edge has none", (0.75, 0), (0.75, 0.42), ha="center", size=10, arrowprops=pointer)
    ax.set(xlim=(0, 1), xticks=[0, 0.25, 0.5, 0.75, 1], yticks=range(-2, 3))
    ax.set(xlabel=r"$\eta = P(Y = +1 \mid X = x)$", ylabel="score $s$")
    return figure


def shade_wrong_side(ax: Axes, eta: float, reach: float) -> None:
    if eta != 0.5:
        side = -binary.bayes_decision(eta)
        ax.axvspan(0, side * reach, color=style.tint(REGRET, 0.06), zorder=0)
        ax.text(0.5 + side / 4, 0.03, "wrong sign", color=REGRET, ha="center", transform=ax.transAxes)


@styled
def reflection(eta: Any, s: Any, phi: Phi) -> Figure:
    """The loss at the margins s and -s, and beside it the two scores on one risk curve."""
    figure, (left, right) = panels(2, width_ratios=(2, 3), gridspec_kw={"wspace": 0.08})
    phi, eta, s = as_defined_loss(phi), one_float("eta", eta, probability), one_float("s", s, score)
    colour, reach = style.loss_colour(phi), max(2, 1.5 * abs(s))
    x, both = grid(-reach, reach), np.array([s, -s])
    risks = floats(binary.conditional_risk(eta, both, phi))
    gap = binary.reflection_gap(eta, s, phi)
    for ax, curve, heights in (
        (left, phi(x), phi(both)),
        (right, binary.conditional_risk(eta, x, phi), risks),
    ):
        ax.plot(x, floats(curve), color=colour)
        for at, height, face in zip(both, floats(heights), (colour, "white"), strict=True):
            ax.plot(at, height, "o", ms=9, mfc=face, mec=colour, mew=2, zorder=3)
            slope = np.interp(at + reach / 20, x, floats(curve)) - height
            note(ax, number(height), (at, height), (16 if slope > 0 else -16, -10))
        ax.set(xlim=(-reach, reach), ylim=(0, None))
        style.zero_line(ax)
    style.arrow(
        right, (s, risks[0]), (-s, risks[1]), INK, connectionstyle="arc3,rad=-0.3", shrinkA=8, shrinkB=8
    )
    shade_wrong_side(right, eta, reach)
    verdict = f"{'saves' if gap > 0 else 'costs'} {number(abs(gap))}" if gap else "changes nothing"
    left.set(title=f"{style.title(phi)} loss", xlabel="margin $u$", ylabel=r"$\phi(u)$")
    right.set(
        title=f"reflecting $s$ = {number(s)} {verdict}", xlabel="score", ylabel=f"risk $C_{{{number(eta)}}}$"
    )
    return figure


@styled
def gap_against_regret(examples: Sequence[tuple[Any, Any, Phi]]) -> Figure:
    """For each ``(eta, s, phi)``, the reflection gap and the regret as the score grows with its sign kept."""
    examples = records("examples", examples, "eta", "s", "phi")
    figure, axes = panels(len(examples), height=3.2, sharey=True, squeeze=False)
    for ax, (eta, s, phi) in zip(axes[0], examples, strict=True):
        phi, eta, s = as_defined_loss(phi), one_float("eta", eta, probability), one_float("s", s, score)
        size, colour = grid(0, max(2, 1.2 * abs(s)))[1:], style.loss_colour(phi)
        scores, gap = binary.decide(s) * size, float(binary.reflection_gap(eta, s, phi))
        ax.plot(size, binary.regret(eta, scores), color=REGRET, ls="--", lw=1.8)
        ax.plot(size, floats(binary.reflection_gap(eta, scores, phi)), color=colour)
        ax.plot(abs(s), gap, "o", ms=8, color=colour)
        note(
            ax,
            f"regret {number(binary.regret(eta, s))}",
            (size[-1], binary.regret(eta, s)),
            (0, -10),
            ha="right",
            color=REGRET,
        )
        note(
            ax, f"gap {number(gap)}", (abs(s), gap), (-2, 12), ha="right", color=colour, annotation_clip=False
        )
        ax.set(
            title=rf"{style.title(phi)}, $\eta$ = {number(eta)}",
            xlabel="size of the score $|s|$",
            xlim=(-0.45, None),
        )
        ax.locator_params("x", nbins=5, integer=True)
    axes[0, 0].set_ylabel("reflection gap and regret")
    return figure
