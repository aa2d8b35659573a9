"""The kinds of problem for chapters 1 to 3. Each function's name is its kind."""

from typing import Any

import sympy as sp

from pymargins import binary
from pymargins.course._calculations import binary as calc
from pymargins.course._forms import Decision, tex
from pymargins.course._graders import Parts
from pymargins.course._problems._setting import (
    Draws,
    Setting,
    applied,
    bullets,
    equals,
    term,
    the_loss,
    weighted_sum,
)
from pymargins.losses import MarginLoss, hinge, logistic, squared


def _eta(draw: Draws, step: str = "0.05") -> Any:
    return sp.S.Half if draw.one_in(12) else draw.multiple(step, 0, 1)


def _score(draw: Draws, step: str = "0.1") -> Any:
    return sp.S.Zero if draw.one_in(8) else draw.multiple(step, -3, 3)


def _loss(draw: Draws) -> MarginLoss:
    return draw.pick([hinge, hinge, squared, logistic])


def _rounding(phi: MarginLoss) -> str:
    return " Round to three decimal places." if phi == logistic else ""


def _decides(s: Any) -> str:
    relation = "<" if s < 0 else r"\ge"
    return f"Since ${tex(s)} {relation} 0$, the score predicts ${int(binary.decide(s)):+}$."


def _errs(eta: Any, s: Any) -> str:
    chance = r"\eta" if s < 0 else r"1 - \eta"
    wrong_when = f"It errs when the label is ${-int(binary.decide(s)):+}$"
    return f"{wrong_when}, which has probability ${chance} = {tex(binary.zero_one_risk(eta, s))}$."


def _bayes(eta: Any) -> str:
    best = "Both decisions are" if 2 * eta == 1 else f"The decision ${int(binary.bayes_decision(eta)):+}$ is"
    return rf"{best} best, with risk $\min({tex(eta)}, {tex(1 - eta)}) = {tex(binary.bayes_risk(eta))}$."


def margin_loss(draw: Draws) -> Setting:
    y, s, phi = draw.pick([-1, 1]), _score(draw, "0.05"), _loss(draw)
    return Setting(
        f"The label is $y = {y:+}$ and the score is $s = {tex(s)}$. Find what the score pays under "
        f"{the_loss(phi)}.{_rounding(phi)}",
        calc.LOSS.of(y, s, phi),
        {
            "The margin": rf"$u = ys = {term(y)} \times {term(s)} = {tex(y * s)}$.",
            "Its loss": f"{applied(phi, y * s)}.",
        },
    )


def conditional_risk(draw: Draws) -> Setting:
    eta, s, phi = _eta(draw), _score(draw), _loss(draw)
    return Setting(
        rf"Let $\eta = {tex(eta)}$ and $s = {tex(s)}$. Find the conditional risk $C_\eta(s)$ under "
        f"{the_loss(phi)}.{_rounding(phi)}",
        calc.CONDITIONAL_RISK.of(eta, s, phi),
        {
            "The loss if the label is $+1$": f"The margin is $s$, and {applied(phi, s)}.",
            "The loss if the label is $-1$": f"The margin is $-s$, and {applied(phi, -s)}.",
            "Weight each by its probability": rf"$C_\eta(s) = {weighted_sum([eta, 1 - eta], phi([s, -s]))}$.",
        },
    )


def decision(draw: Draws) -> Setting:
    eta, s = _eta(draw), _score(draw)
    return Setting(
        rf"Let $\eta = {tex(eta)}$ and $s = {tex(s)}$. Find (a) the decision of the score, (b) its conditional "
        "0-1 risk, and (c) the Bayes risk.",
        Parts(
            {
                "a": calc.DECISION.of(s, form=Decision()),
                "b": calc.ZERO_ONE_RISK.of(eta, s),
                "c": calc.BAYES_RISK.of(eta, s),
            }
        ),
        {"The decision": _decides(s), "Its risk": _errs(eta, s), "The Bayes risk": _bayes(eta)},
    )


def regret(draw: Draws) -> Setting:
    eta, s, phi = _eta(draw), _score(draw), draw.pick([hinge, squared])
    if not binary.regret(eta, s) and not draw.one_in(3):  # Most of these scores should be wrong.
        s = -s
    difference = f"{tex(binary.zero_one_risk(eta, s))} - {tex(binary.bayes_risk(eta))}"
    return Setting(
        rf"A classifier trained with the {phi.name} loss gives the score $s = {tex(s)}$ where $\eta = {tex(eta)}$. "
        r"Find its regret $\Delta_{01}(\eta, s)$.",
        calc.REGRET.of(eta, s, phi),
        {
            "The risk of its decision": f"{_decides(s)} {_errs(eta, s)}",
            "The Bayes risk": _bayes(eta),
            "Subtract": f"The regret is ${difference} = {tex(binary.regret(eta, s))}$. The loss plays no part.",
        },
    )


def reflection_gap(draw: Draws) -> Setting:
    eta, s, phi = _eta(draw), _score(draw), _loss(draw)
    drop = -s if phi == logistic else phi(s) - phi(-s)  # SymPy does not see that the logarithms cancel.
    gap = (2 * eta - 1) * drop
    verdict = "changes nothing" if gap == 0 else "lowers the risk" if gap > 0 else "raises the risk"
    return Setting(
        rf"Let $\eta = {tex(eta)}$ and $s = {tex(s)}$. Find the reflection gap $C_\eta(s) - C_\eta(-s)$ under "
        f"{the_loss(phi)}.",
        calc.GAP.of(eta, s, phi),
        {
            "The factor from the problem": rf"$2\eta - 1 = {tex(2 * eta - 1)}$.",
            "The factor from the loss": f"{applied(phi, s)} and {applied(phi, -s)}, "
            rf"so $\phi(s) - \phi(-s) {equals(drop)}$.",
            "Multiply": rf"By the reflection identity the gap is ${weighted_sum([2 * eta - 1], [drop])}$. "
            f"Reflecting {verdict}.",
        },
    )


def _population(draw: Draws) -> tuple[str, list[Any], list[Any], list[Any]]:
    shares = draw.shares(3)
    eta, f = [_eta(draw, "0.1") for _ in shares], [_score(draw, "0.5") for _ in shares]
    rows = [f"| $x_{i + 1}$ | ${tex(shares[i])}$ | ${tex(eta[i])}$ | ${tex(f[i])}$ |" for i in range(3)]
    table = "\n".join([r"| $x$ | Share | $\eta(x)$ | $f(x)$ |", "|---|---|---|---|", *rows])
    return f"The feature $X$ takes three values.\n\n{table}\n\n", eta, f, shares


def population_risk(draw: Draws) -> Setting:
    (table, eta, f, shares), phi = _population(draw), draw.pick([hinge, hinge, squared])
    return Setting(
        rf"{table}Find the population risk $R_\phi(f)$ under {the_loss(phi)}.",
        calc.POPULATION_RISK.of(eta, f, shares, phi),
        {
            "The two losses at each $x$": bullets(
                f"At $x_{i + 1}$: {applied(phi, s)} and {applied(phi, -s)}." for i, s in enumerate(f)
            ),
            "The conditional risks": bullets(
                f"At $x_{i + 1}$: ${weighted_sum([eta[i], 1 - eta[i]], phi([s, -s]))}$."
                for i, s in enumerate(f)
            ),
            "Weight each by its share": f"${weighted_sum(shares, binary.conditional_risk(eta, f, phi))}$.",
        },
    )


def population_regret(draw: Draws) -> Setting:
    table, eta, f, shares = _population(draw)
    while not binary.population_regret(eta, f, shares) and not draw.one_in(6):  # Mostly, some score is wrong.
        table, eta, f, shares = _population(draw)
    regrets = binary.regret(eta, f)
    return Setting(
        f"{table}Find the population regret of $f$.",
        calc.POPULATION_REGRET.of(eta, f, shares, hinge),
        {
            "The decisions": bullets(
                f"At $x_{i + 1}$: {_decides(s)} {_bayes(eta[i])}" for i, s in enumerate(f)
            ),
            "The regret at each $x$": bullets(
                f"At $x_{i + 1}$: "
                + (
                    rf"wrong, so $|2 \times {tex(eta[i])} - 1| = {tex(cost)}$."
                    if cost
                    else "not wrong, so $0$."
                )
                for i, cost in enumerate(regrets)
            ),
            "Weight each by its share": f"${weighted_sum(shares, regrets)}$.",
        },
    )


KINDS = {
    1: (margin_loss, conditional_risk, decision, regret),
    2: (reflection_gap,),
    3: (population_risk, population_regret),
}
