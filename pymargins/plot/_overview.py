"""The course in one picture."""

from matplotlib.figure import Figure

from pymargins import binary
from pymargins.losses import hinge
from pymargins.plot import _style as style
from pymargins.plot._multiclass import draw_regions
from pymargins.plot._style import REGRET, grid, note, panels, styled


@styled
def overview() -> Figure:
    """A surrogate risk above the chance of a mistake, and the regions of three labels."""
    figure, (left, right) = panels(2, height=3.6, width_ratios=(1.1, 1))
    eta, s, colour = 0.8, grid(-2, 2), style.loss_colour(hinge)
    left.plot(s, binary.conditional_risk(eta, s, hinge), color=colour, lw=3)
    for side in (s[s < 0], s[s >= 0]):
        left.plot(side, binary.zero_one_risk(eta, side), color=style.INK)
    left.fill_between(
        s, binary.bayes_risk(eta), binary.zero_one_risk(eta, s), color=style.tint(REGRET, 0.25), lw=0
    )
    note(left, "what we minimise:\nthe surrogate risk", (0.3, 2.05), color=colour)
    note(left, "what we\ncare about:\nmistakes", (-2, 0.82), (4, 2), ha="left", va="bottom", size=10)
    note(left, "regret", (-1, 0.5), color=REGRET)
    left.set(title="Part I: two classes", xlabel="score $s$", ylabel="risk", xlim=(-2, 2), ylim=(0, 2.4))
    draw_regions(right, zero_loss=True)
    right.set_title("Part II: many classes")
    return figure
