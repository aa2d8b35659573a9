from fractions import Fraction as F

import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy as sp

from pymargins import plot
from pymargins.estimators import MarginClassifier
from pymargins.losses import hinge, logistic, squared, zero_one

P, S = {"A": F(1, 2), "B": 0.3, "C": 0.2}, {"A": 1, "B": 0, "C": -1}
CYCLE = {("A", "B"): F(4, 5), ("B", "C"): 0.7, ("C", "A"): 0.6}
X, Y = [[0, 2], [2, 0], [-2, -2]], ["p", "q", "r"]
MODELS = [MarginClassifier().fit(X, Y)]

# Each figure, with text that it must have worked out.
FIGURES = {
    "overview": ((), "regret"),
    "losses": ((hinge, logistic, squared, zero_one), "zero one"),
    "risk_mixture": ((F(4, 5), hinge), "weight 0.2"),
    "regret_plane": ((), "has regret too"),
    "reflection": ((0.8, -3, lambda u: max(1 - u, 3 * (u - 1))), "costs 1.2"),
    "gap_against_regret": (([(0.8, -0.5, hinge), (0.25, 1, logistic), (0.6, -1, squared)],), "gap 0.8"),
    "two_gaussians": ((1,), "threshold 1"),
    "sample_means": (([1, -1], [0.5, 2], [0.6, 0.9], hinge, 0.75), "0.75"),
    "score_line": (("B", {"A": 0.7, "B": 1.5, "C": -0.2}, hinge), "margin 1.7"),
    "decoder_regions": ((), "no loss"),
    "pair_table": ((P, S, hinge), "total 1.6"),
    "pair_risks": (([(0.5, 0.3), (0.4, 0.4), (0.5, 0)],), "= 0.4"),
    "risk_contours": ((P,), "least total risk, 1.5"),
    "preference_graphs": ((CYCLE, CYCLE | {("C", "A"): 0.4}), "A → B → C → A"),
    "advantages": ((CYCLE,), "−0.2"),
    "hodge_split": ((CYCLE,), "0.4"),
    "rules_compared": ((CYCLE,), "lottery"),
    "digit_tournament": ((np.eye(8), np.triu(np.full((10, 10), 0.6)) + np.tril(np.full((10, 10), 0.4))), "9"),
    "trained_regions": ((MODELS, X, Y, "PQR", ["length", "depth"]), "depth"),
    "margin_histograms": ((MODELS, X, Y), "hinge: 0 below 0"),
    "training_run": (([0.2, 0.1], [0.5, 0.3]), "the regret"),
    "convexity": ((), "supporting line"),
    "optimal_risks": ((hinge, logistic), "logistic"),
    "psi_curves": ((hinge, squared), "squared"),
    "bound_cloud": ((squared, 50), "bound"),
    "hinge_simplex": ((P,), "(1, 0, 0)"),
    "failing_regions": ((), "fails on 16.7%"),
    "failing_share": (([3, 4], 500), "all-pairs hinge"),
}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"Explorer", "explorer"}))
def test_figure_is_labelled_and_leaves_settings_alone(name):
    arguments, expected = FIGURES[name]
    settings = dict(plt.rcParams)
    figure = getattr(plot, name)(*arguments)
    figure.canvas.draw()
    assert any(expected in text.get_text() for text in figure.findobj(plt.Text))
    assert all(ax.get_xlabel() or ax.get_ylabel() or ax.get_title() for ax in figure.axes if ax.axison)
    assert dict(plt.rcParams) == settings


def test_a_loss_keeps_its_colour_and_its_values():
    alone, second = plot.losses(logistic).axes[0].lines[0], plot.losses(hinge, logistic).axes[0].lines[1]
    assert alone.get_color() == second.get_color()
    np.testing.assert_allclose(alone.get_ydata(), np.log1p(np.exp(-alone.get_xdata())))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.risk_mixture(1.5, hinge), "eta holds 1.5"),
        (lambda: plot.score_line("D", S, hinge), "'D'"),
        (lambda: plot.score_line(0, np.eye(3), hinge), "one vector"),
        (lambda: plot.risk_contours([0.5, 0.5]), "exactly 3"),
        (lambda: plot.advantages({("A", "B"): [0.1, 0.2]}), "batch"),
        (lambda: plot.two_gaussians(0, mean=-1), "mean is -1"),
        (lambda: plot.margin_histograms([MarginClassifier()], X, Y), "Call fit"),
        (lambda: plot.margin_histograms(MODELS, X, [0, 1, 2]), "like the models"),
        (plot.losses, "nothing to draw"),
        (plot.preference_graphs, "nothing to draw"),
        (lambda: plot.pair_risks((0.5, 0.3)), r"list of \(p_a, p_b\)"),
        (lambda: plot.pair_risks([]), r"list of \(p_a, p_b\)"),
        (lambda: plot.gap_against_regret((0.8, -1, hinge)), r"list of \(eta, s, phi\)"),
    ],
)
def test_bad_input_leaves_no_figure(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    "draw",
    [
        lambda x: plot.losses(sp.Function("phi")),
        lambda x: plot.pair_table(P, S, sp.Function("phi")),
        lambda x: plot.risk_mixture(x, hinge),
        lambda x: plot.reflection(0.8, x, hinge),
        lambda x: plot.gap_against_regret([(x, 1, hinge)]),
        lambda x: plot.two_gaussians(x),
        lambda x: plot.sample_means([1], [x], [0.5], hinge, 1),
        lambda x: plot.score_line(0, [x, 0], hinge),
        lambda x: plot.pair_table([x, 1 - x], [1, 0], hinge),
        lambda x: plot.pair_risks([(x, 0.5)]),
        lambda x: plot.risk_contours([x, 1 - x, 0]),
    ],
)
def test_symbols_cannot_be_drawn(draw):
    with pytest.raises(TypeError, match="needs floats"):
        draw(sp.Symbol("x"))


def test_a_large_score_gets_few_ticks():
    assert len(plot.gap_against_regret([(0.8, -300, hinge)]).axes[0].get_xticks()) < 10


@pytest.mark.parametrize("name", ["class #1", "a_b_c", "$5", "50%", "{", ("a", 1)])
def test_any_name_can_label_an_axis(name):
    plot.risk_contours({name: 0.5, "B": 0.3, "C": 0.2}).canvas.draw()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("risk", "Conditional risk: 1.3"),
        ("reflection", "Gap: 0.6"),
        ("threshold", "Population regret: 0.103"),
        ("margins", "All-pairs loss: 0.2"),
        ("pairs", "Risk: 1.6"),
        ("cycle", "By advantage: A"),
        ("bound", "Largest regret: 0.141"),
        ("simplex", "Best scores: (1, 1, 0)"),
        ("rules", "Lottery: C"),
        ("outlier", "Mistakes, sigmoid: 0"),
    ],
)
def test_an_explorer_has_a_still_figure_of_the_worked_example(name, expected):
    explorer = plot.explorer(name)
    assert set(explorer._repr_mimebundle_()) == {"text/html", "image/png"}
    assert plt.get_fignums() == []
    assert expected in explorer.figure().get_supxlabel().replace("\xa0", " ")
    assert "http" not in explorer.html()


def test_an_unknown_explorer():
    with pytest.raises(ValueError, match="'risks', but the explorers are risk, "):
        plot.explorer("risks")
