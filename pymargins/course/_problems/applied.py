"""The kinds of problem for chapters 9 and 10. Each function's name is its kind."""

import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.course._calculations import applied as calc
from pymargins.course._forms import Numbers, is_short, tex
from pymargins.course._graders import Parts
from pymargins.course._problems._setting import Draws, Setting, bullets, given, listed, plain_sum


def _flows(ring: list[sp.Rational]) -> str:
    return f"Round the ring they are {given('F', calc.table(calc.flows(ring)))}."


def hodge_split(draw: Draws) -> Setting:
    ring = [draw.multiple("0.05", 0, 1) for _ in range(3)]
    while not is_short(sum(calc.flows(ring)) / 3, 1):  # So that the thirds come out even.
        ring[2] = draw.multiple("0.05", 0, 1)
    scores, cyclic = calc.SCORES.of(ring, form=Numbers("ABC")), calc.CYCLIC_FLOW.of(ring)
    advantages = tuple(pairwise.advantages(calc.table(ring)).values())
    return Setting(
        f"Let {given('q', calc.table(ring))}. On the linear scale, find (a) the least-squares scores of $A$, $B$ and "
        r"$C$, which sum to 0, and (b) the cyclic flow in the direction $A \to B \to C \to A$.",
        Parts({"a": scores, "b": cyclic}),
        {
            "The flows": _flows(ring),
            "The scores": f"The advantages are {scores.form.show(advantages)}. A third of each is "
            f"{scores.form.show(scores.answer)}.",
            "The cyclic flow": f"${plain_sum(calc.flows(ring))}$, and a third of that is ${tex(cyclic.answer)}$.",
        },
    )


def maximal_lottery(draw: Draws) -> Setting:
    way = draw.pick([-1, 1])
    ring = [sp.Rational(10 + way * draw.pick(range(1, 10)), 20) for _ in range(3)]
    if draw.one_in(4):
        turned = draw.pick(range(3))
        ring[turned] = 1 - ring[turned]
    weights, winner = calc.LOTTERY.of(ring, form=Numbers("ABC")), pairwise.condorcet_winner(calc.table(ring))
    ab, bc, ca = map(abs, calc.flows(ring))
    return Setting(
        f"Let {given('q', calc.table(ring))}. Find the weights of $A$, $B$ and $C$ in the maximal lottery.",
        weights,
        {
            "The flows": _flows(ring),
            "The shape of the table": f"${winner}$ beats both rivals, so it takes all the weight."
            if winner
            else f"It is a cycle. The flows opposite $A$, $B$ and $C$ have the sizes "
            f"${tex(bc)}$, ${tex(ca)}$ and ${tex(ab)}$.",
            "The weights": f"Scaled to sum to 1, they are {weights.form.show(weights.answer)}.",
        },
    )


def hinge_gradient(draw: Draws) -> Setting:
    labels = draw.pick(["ABC", "ABCD"])
    s, y = {label: draw.multiple("0.25", -1, 2) for label in labels}, draw.pick(range(len(labels)))
    slopes = calc.SLOPES.of(y, list(s.values()), form=Numbers(labels))
    margins = multiclass.margins(labels[y], s)
    return Setting(
        f"The scores are {given('s', s)}, and the true label is ${labels[y]}$. Find the slope of the all-pairs hinge "
        "loss in each score. At a margin of exactly 1, take the slope of the hinge to be 0.",
        slopes,
        {
            "The margins": f"Against the rivals they are {listed(f'${tex(u)}$' for u in margins.values())}.",
            "The rivals": bullets(
                f"${j}$: the margin is {'below' if u < 1 else 'at least'} 1, so the slope is ${int(bool(u < 1))}$."
                for j, u in margins.items()
            ),
            "The true label": f"Its slope makes the sum 0, which gives {slopes.form.show(slopes.answer)}.",
        },
    )


def noisy_risk(draw: Draws) -> Setting:
    k, rho = sp.Integer(draw.pick([1, 2, 2, 4])), sp.Rational(draw.pick(range(10)), 20)
    clean = draw.multiple("0.1", 0, k)
    noisy, forwards = calc.NOISY_RISK.right(clean, rho, k), draw.one_in(2)
    known, wanted = ("clean", "noisy") if forwards else ("noisy", "clean")
    line = rf"{tex(1 - 2 * rho)}\,R + {tex(rho * k)}"
    return Setting(
        rf"A loss has $\phi(u) + \phi(-u) = {k}$, and each label is flipped with probability ${tex(rho)}$. A score "
        f"function has the risk ${tex(clean if forwards else noisy)}$ on {known} labels. "
        f"Find its risk on {wanted} ones.",
        calc.NOISY_RISK.of(clean, rho, k) if forwards else calc.CLEAN_RISK.of(noisy, rho, k),
        {
            "What the noise does": rf"It turns the clean risk $R$ into $(1 - 2\rho)R + \rho k = {line}$.",
            "Use it": f"With $R = {tex(clean)}$, the noisy risk is ${line} = {tex(noisy)}$."
            if forwards
            else f"Solving ${line} = {tex(noisy)}$ gives $R = {tex(clean)}$.",
        },
    )


KINDS = {9: (hodge_split, maximal_lottery), 10: (hinge_gradient, noisy_risk)}
