"""Move each explorer, and hold what it shows to the package's numbers."""

import ast
import random
from fractions import Fraction as F
from itertools import combinations

import numpy as np
import pytest
import sympy as sp
from playwright.sync_api import expect
from scipy import special, stats

from pymargins import MarginLoss, binary, calibration, multiclass, pairwise
from pymargins.estimators import MarginClassifier
from pymargins.losses import hinge, logistic, perceptron, sigmoid, squared, squared_hinge, zero_one
from pymargins.plot._explorers.applied import LABELS, POINTS, boundary

pytestmark = pytest.mark.site


def risk(eta, s, loss):
    phi = [hinge, logistic, squared, zero_one][int(loss)]
    best = "either" if 2 * eta == 1 else int(binary.bayes_decision(eta))
    here = binary.conditional_risk(eta, s, phi)
    return [here, int(binary.decide(s)), best, binary.regret(eta, s)], [here, binary.zero_one_risk(eta, s)]


def reflection(eta, s, loss):
    phi = [hinge, logistic, squared, lambda u: int(u < 1), lambda u: max(1 - u, 3 * (u - 1))][int(loss)]
    bars = [binary.reflection_gap(eta, s, phi), binary.regret(eta, s)]
    return [*binary.conditional_risk(eta, [s, -s], phi), *bars], bars


def threshold(t, m):
    t, m = float(t), float(m)
    marginal = stats.Mixture([stats.Normal(mu=-m), stats.Normal(mu=m)])
    problem = (lambda x: special.expit(2 * m * x), lambda x: x - t)
    error, regret = (
        binary.population_risk(*problem, zero_one, marginal),
        binary.population_regret(*problem, marginal),
    )
    return [error, error - regret, regret], []


def margins(s_A, s_B, s_C, y):
    s, y = {"A": s_A, "B": s_B, "C": s_C}, "ABC"[int(y)]
    found = list(multiclass.margins(y, s).values())
    readouts = [multiclass.loss(y, s, hinge), ", ".join(multiclass.winners(s)), multiclass.decode(s)]
    return readouts, [*found, *hinge(found)]


def pairs(s_A, s_B, s_C, p_A, p_B):
    p, s = {"A": p_A, "B": p_B, "C": 1 - p_A - p_B}, {"A": s_A, "B": s_B, "C": s_C}
    least, content = 0, []
    for a, b in combinations("ABC", 2):
        low, high = multiclass.hinge_pair_minimizers(p[a], p[b])
        least += multiclass.pair_risk(p[a], p[b], max(low, -1), hinge)
        content += [a + b] * bool(low <= s[a] - s[b] <= high)
    readouts = [p["C"], multiclass.conditional_risk(p, s, hinge), least, ", ".join(content) or "none"]
    return readouts, list(multiclass.pair_contributions(p, s, hinge).values())


def cycle(q_AB, q_BC, q_CA):
    q = {("A", "B"): q_AB, ("B", "C"): q_BC, ("C", "A"): q_CA}
    ring = pairwise.find_cycle(q)
    readouts = [" → ".join([*ring, "A"]) if ring else "none", pairwise.condorcet_winner(q) or "none"]
    readouts += [", ".join(pairwise.aggregate(q, method).winners) for method in ("advantage", "votes")]
    return readouts, [*(max(x, 1 - x) for x in q.values() if 2 * x != 1), *pairwise.advantages(q).values()]


def bound(r, corner, excess):
    u = sp.Symbol("u", real=True)
    report = calibration.analyze(
        MarginLoss.from_sympy((1 - r) * hinge(u) + r * squared_hinge(u) + corner * perceptron(u))
    )
    return ["yes" if report.calibrated else "no", report.regret_bound(excess)], [report.regret_bound(excess)]


def simplex(p_A, p_B):
    p = [p_A, p_B, 1 - p_A - p_B]
    best = multiclass.minimize_risk(p, hinge).risk
    risks = multiclass.conditional_risk(sorted(p, reverse=True), [(1, 1, 0), (1, 0, 0), (2, 1, 0)], hinge)

    def is_a_minimiser(scores):
        return multiclass.conditional_risk(p, ast.literal_eval(scores), hinge) == best

    return [p[2], is_a_minimiser, best, "yes" if multiclass.is_consistent_at(p, hinge) else "no"], list(risks)


def rules(q_AB, q_BC, q_CA):
    q = {("A", "B"): q_AB, ("B", "C"): q_BC, ("C", "A"): q_CA}
    methods = ("votes", "advantage", "bradley_terry", "wu_lin_weng", "maximal_lottery")
    arrows = [max(x, 1 - x) for x in q.values() if 2 * x != 1]
    return [", ".join(pairwise.aggregate(q, method).winners) for method in methods], arrows


def outlier(across, up):
    x, y = np.vstack([POINTS, [float(across), float(up)]]), [*LABELS, 1]
    fitted = [
        MarginClassifier(loss=phi, tol=1e-6).fit(x, y).predict(POINTS) for phi in (hinge, logistic, squared)
    ]
    line = boundary(sigmoid, x[-1])
    return [np.sum(found != LABELS) for found in (*fitted, binary.decide(POINTS @ line[:2] + line[2]))], []


# For each chapter: what the readouts and the numbers in the picture should be, and how the explorer opens.
EXPLORERS = {
    "01-scores": (risk, ["1.3", "−1", "+1", "0.6"]),
    "02-reflection": (reflection, ["1.3", "0.7", "0.6", "0.6"]),
    "03-population": (threshold, ["0.261", "0.159", "0.103"]),
    "04-all-pairs": (margins, ["0.2", "B", "B"]),
    "05-pair-risk": (pairs, ["0.2", "1.6", "1.4", "AB, BC"]),
    "06-cycles": (cycle, ["A → B → C → A", "none", "A", "A, B, C"]),
    "07-calibration": (bound, ["yes", "0.141"]),
    "08-consistency": (simplex, ["0.25", "(1, 1, 0)", "1.75", "no"]),
    "09-ranking": (rules, ["A, B, C", "A", "A", "A", "C"]),
    "10-training": (outlier, ["0", "6", "6", "0"]),
}


def as_shown(text):
    try:
        return float(text.rpartition(": ")[2].replace("−", "-"))
    except ValueError:
        return text


def agrees(explorer, model):
    state = explorer.locator("form").evaluate("form => Object.fromEntries(new FormData(form))")
    readouts, pictured = model(**{name: F(value) for name, value in state.items()})
    shown = [as_shown(text) for text in explorer.locator("dd").all_text_contents()]
    notes = [as_shown(text) for text in explorer.locator(".note").all_text_contents()]
    numbers = [note for note in notes if isinstance(note, float)]
    for found, wanted in zip([*shown, *numbers], [*readouts, *pictured], strict=True):
        if callable(wanted):
            assert wanted(found), state
        else:
            assert found == (
                wanted if isinstance(wanted, str) else pytest.approx(float(wanted), abs=5.1e-4)
            ), state
    assert "NaN" not in explorer.locator("form").inner_html()
    return state


@pytest.mark.parametrize("chapter", EXPLORERS)
def test_shows_the_numbers_of_the_package(visit, chapter):
    model, opening = EXPLORERS[chapter]
    explorer = visit(f"book/chapters/{chapter}.html").locator("margin-explorer")
    expect(explorer.locator("dd")).to_have_text(opening)
    sliders, options = explorer.locator("[type=range]").all(), explorer.locator("[type=radio]").all()
    rng = random.Random(0)
    for turn in range(12 if model in (threshold, bound) else 40):  # Their models are slow.
        for slider in sliders:
            low, high, step = (F(slider.get_attribute(name)) for name in ("min", "max", "step"))
            steps = int((high - low) / step)
            # The ends and the middle come often: that is where the ties and the edge cases are.
            position = rng.choice([0, steps // 2, steps, *rng.choices(range(steps + 1), k=4)])
            move = "(e, v) => { e.value = v; e.dispatchEvent(new Event('input', {bubbles: true})) }"
            slider.evaluate(move, float(low + position * step))
        if options:
            options[turn % len(options)].check()
        agrees(explorer, model)
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer.locator("dd")).to_have_text(opening)


@pytest.mark.parametrize("chapter", EXPLORERS)
def test_works_by_keyboard_and_touch_and_prints_still(visit, chapter):
    page, model = visit(f"book/chapters/{chapter}.html", 390, has_touch=True), EXPLORERS[chapter][0]
    explorer = page.locator("margin-explorer")
    slider, picture = explorer.locator("[type=range]").first, explorer.locator(".panels")
    seen = [(agrees(explorer, model), picture.inner_html())]
    for move in (lambda: slider.press("ArrowLeft"), lambda: slider.tap(position={"x": 25, "y": 16})):
        move()
        seen.append((agrees(explorer, model), picture.inner_html()))
        assert all(now != before for now, before in zip(seen[-1], seen[-2], strict=True))
    page.emulate_media(media="print")
    expect(slider).to_be_hidden()
    expect(picture.locator("svg").first).to_be_visible()


@pytest.mark.parametrize("chapter", ["08-consistency", "10-training"])
def test_the_point_follows_a_drag(visit, chapter):
    page = visit(f"book/chapters/{chapter}.html")
    explorer = page.locator("margin-explorer")
    explorer.scroll_into_view_if_needed()
    point = explorer.locator(".draggable circle").last

    def centre():
        box = point.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    x, y = centre()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 40, y + 40, steps=5)
    page.mouse.up()
    page.mouse.move(x, y)
    assert centre() == pytest.approx((x - 40, y + 40), abs=9)
    agrees(explorer, EXPLORERS[chapter][0])
