"""The kinds of problem for chapters 7 and 8. Each function's name is its kind."""

from typing import Any

import sympy as sp

from pymargins import multiclass
from pymargins.course._calculations import optimal as calc
from pymargins.course._forms import YesOrNo, tex
from pymargins.course._graders import Parts
from pymargins.course._problems._setting import (
    Draws,
    Setting,
    applied,
    bullets,
    given,
    listed,
    plain_sum,
    term,
    the_loss,
)
from pymargins.losses import MarginLoss, hinge, squared


def _scaled(draw: Draws) -> tuple[Any, MarginLoss, str]:
    scale, phi = sp.Integer(draw.pick([1, 1, 2, 3, 5, 10])), draw.pick([hinge, squared, squared])
    return scale, phi, the_loss(phi, scale)


def optimal_risk(draw: Draws) -> Setting:
    eta = sp.S.Half if draw.one_in(20) else draw.multiple("0.02", 0, 1)
    scale, phi, loss = _scaled(draw)
    best = calc.BEST_SCORE.right(eta, phi)
    least, wrong = calc.OPTIMAL_RISK.of(eta, scale, phi), calc.WRONG_RISK.of(eta, scale, phi)
    why = (
        r"The risk is a parabola that is lowest at $2\eta - 1$"
        if phi == squared
        else "The risk is lowest at the corner on the likelier label's side"
    )
    terms = rf"{tex(eta)} \times {tex(scale * phi(best))} + {tex(1 - eta)} \times {tex(scale * phi(-best))}"
    return Setting(
        rf"Let $\eta = {tex(eta)}$, and take {loss}. Find (a) the optimal risk $H(\eta)$, and (b) the optimal wrong "
        r"risk $H^-(\eta)$.",
        Parts({"a": least, "b": wrong}),
        {
            "A best score": f"{why}, so take $s = {tex(best)}$.",
            "Its risk": f"$H = {terms} = {tex(least.answer)}$.",
            "The wrong side": "The loss is convex and calibrated, so nothing there beats the score 0. "
            rf"Hence $H^- = \phi(0) = {tex(wrong.answer)}$.",
        },
    )


def regret_bound(draw: Draws) -> Setting:
    scale, phi, loss = _scaled(draw)
    theta, least = sp.Rational(draw.pick(range(8)), 10), scale * sp.Rational(draw.pick(range(1, 16)), 50)
    excess = scale * calc.psi(theta, phi)
    formula = sp.latex(scale * calc.formulas(phi)["psi"])
    return Setting(
        f"A classifier has the population risk ${tex(least + excess)}$ under {loss}. The least possible risk is "
        f"${tex(least)}$. Find the largest regret that the bound allows.",
        calc.BOUND.of(least + excess, least, scale, phi),
        {
            "The excess risk": f"${tex(least + excess)} - {tex(least)} = {tex(excess)}$.",
            r"The function $\psi$": rf"For this loss, $\psi(\theta) = {formula}$.",
            "Solve": rf"$\psi(\theta) = {tex(excess)}$ gives $\theta = {tex(theta)}$.",
        },
    )


def _marked(options: list[Any]) -> list[str]:
    return [rf"\underline{{{tex(x)}}}" if x == min(options) else tex(x) for x in options]


def hinge_minimum(draw: Draws) -> Setting:
    p = draw.shares(draw.pick([3, 3, 4]), least=0 if draw.one_in(5) else 2, parts=20)
    if draw.one_in(3):  # Towards the centre, where the hinge can fail.
        p = draw.shares(len(p), least=12 // len(p), parts=20)
    ordered = sorted(p, reverse=True)
    best, consistent = multiclass.minimize_risk(p, hinge), calc.CONSISTENT.of(p, form=YesOrNo())
    verdict = (
        "No minimiser has a less likely label in its top block, so the hinge is consistent here."
        if consistent.answer
        else "A less likely label is a winner, so the hinge is not consistent here."
    )
    return Setting(
        f"The probabilities are {given('p', dict(zip('ABCD', p, strict=False)))}. Find (a) the least all-pairs hinge "
        "risk. (b) Is the hinge consistent here?",
        Parts({"a": calc.LEAST_RISK.of(p), "b": consistent}),
        {
            "Sort, and add up the tails": f"In order, $p = ({', '.join(map(tex, ordered))})$. So "
            f"{listed(f'$T_{i} = {tex(sum(ordered[i:]))}$' for i in range(len(p)))}.",
            "The recursion": bullets(
                rf"$G_{j} = \min({', '.join(_marked(options))}) = {tex(min(options))}$."
                for j, options in enumerate(calc.recursion(ordered), start=1)
            ),
            "The least risk": f"$G_{len(p)} - 1 = {tex(best.risk)}$. Following the underlined terms back "
            f"gives {given('s', dict(zip('ABCD', best.scores, strict=False)))}. Where two are underlined, "
            "either may be followed, and this is the choice with most labels on top.",
            "The top block": verdict,
        },
    )


def rival_losses(draw: Draws) -> Setting:
    s, y = {label: draw.multiple("0.25", -2, 2) for label in "ABC"}, draw.pick("ABC")
    strongest = max(s[j] for j in s if j != y)
    margins = [score if label == y else -score for label, score in s.items()]
    return Setting(
        f"The scores are {given('s', s)}, and the true label is ${y}$. With the hinge, find (a) the Crammer-Singer "
        "loss, and (b) the one-vs-all loss.",
        Parts({"a": calc.CRAMMER_SINGER.of(y, s), "b": calc.ONE_VS_ALL.of(y, s)}),
        {
            "The strongest rival": f"The least margin is ${tex(s[y])} - {term(strongest)}$, and "
            f"{applied(hinge, s[y] - strongest)}.",
            "Three yes-or-no margins": "The true label keeps its sign and the rivals change theirs, which gives "
            f"{listed(f'${tex(margin)}$' for margin in margins)}.",
            "Add their penalties": f"${plain_sum(hinge(margins))}$.",
        },
    )


KINDS = {7: (optimal_risk, regret_bound), 8: (hinge_minimum, rival_losses)}
