"""The kinds of problem for chapters 4 to 6. Each function's name is its kind."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import sympy as sp

from pymargins import multiclass, pairwise
from pymargins.course._calculations import multiclass as calc
from pymargins.course._calculations import pairwise as tallies
from pymargins.course._forms import Interval, Letters, Numbers, YesOrNo, tex
from pymargins.course._graders import Parts
from pymargins.course._problems._setting import (
    Draws,
    Setting,
    applied,
    bullets,
    given,
    listed,
    named,
    plain_sum,
    term,
    the_loss,
    weighted_sum,
)
from pymargins.losses import hinge, squared


def _scores(draw: Draws, labels: str, step: str, *, tie_one_in: int = 5) -> dict[str, Any]:
    s = {label: draw.multiple(step, -2, 2) for label in labels}
    if draw.one_in(tie_one_in):
        s[draw.pick(labels)] = max(s.values())
    return s


def all_pairs_loss(draw: Draws) -> Setting:
    labels = draw.pick(["ABC", "ABC", "ABCD"])
    s, y, phi = _scores(draw, labels, "0.1"), draw.pick(labels), draw.pick([hinge, hinge, hinge, squared])
    margins, w, weights = multiclass.margins(y, s), {}, ""
    if draw.one_in(3):
        rival = draw.pick(list(margins))
        w = {(y, rival): draw.pick([2, 3]), (rival, y): draw.pick([4, 5])}
        weights = f" The weights are {given('w', dict(sorted(w.items())))}, and 1 for every other contest."
    penalties = [phi(margin) for margin in margins.values()]
    total = weighted_sum([w.get((y, j), 1) for j in margins], penalties) if w else plain_sum(penalties)
    return Setting(
        f"The scores are {given('s', s)}, and the true label is ${y}$.{weights} Find the all-pairs loss under "
        f"{the_loss(phi)}.",
        calc.LOSS.of(y, s, w, phi),
        {
            "The margins, true label first": bullets(
                f"Against ${j}$: ${tex(s[y])} - {term(s[j])} = {tex(margin)}$."
                for j, margin in margins.items()
            ),
            "The penalties": bullets(f"Against ${j}$: {applied(phi, u)}." for j, u in margins.items()),
            "Add them": rf"$\ell({y}, s) = {total}$.",
        },
    )


def decode(draw: Draws) -> Setting:
    s = _scores(draw, "ABCD", "0.1", tie_one_in=2)
    winners = multiclass.winners(s)
    return Setting(
        f"The scores are {given('s', s)}. Find (a) every winner, and (b) the label that the decoder predicts.",
        Parts(
            {"a": calc.WINNERS.of(s, form=Letters("ABCD")), "b": calc.PREDICTION.of(s, form=Letters("ABCD"))}
        ),
        {
            "The winners": f"The largest score is ${tex(max(s.values()))}$. It belongs to {named(winners)}.",
            "The prediction": f"The decoder takes the first winner, ${winners[0]}$.",
        },
    )


def _uncertain(draw: Draws, step: str) -> tuple[str, dict[str, Any], dict[str, Any]]:
    p = dict(zip("ABC", draw.shares(3, least=0 if draw.one_in(4) else 1), strict=True))
    s = _scores(draw, "ABC", step)
    return f"The probabilities are {given('p', p)}. The scores are {given('s', s)}.", p, s


def pair_contribution(draw: Draws) -> Setting:
    opening, p, s = _uncertain(draw, "0.1")
    (a, b), phi = draw.pick([("A", "B"), ("A", "C"), ("B", "C")]), draw.pick([hinge, hinge, squared])
    d = s[a] - s[b]
    return Setting(
        f"{opening} Find what the pair ${a}, {b}$ contributes to the conditional risk under {the_loss(phi)}.",
        calc.PAIR.of(p[a], p[b], d, phi),
        {
            f"If ${a}$ is true": f"The margin is $s_{a} - s_{b} = {tex(d)}$, and {applied(phi, d)}.",
            f"If ${b}$ is true": f"The margin is $s_{b} - s_{a} = {tex(-d)}$, and {applied(phi, -d)}.",
            "Weight each by its probability": f"${weighted_sum([p[a], p[b]], phi([d, -d]))}$.",
        },
    )


def multiclass_risk(draw: Draws) -> Setting:
    opening, p, s = _uncertain(draw, "0.5")
    steps = {
        f"The pair ${a}, {b}$": rf"${tex(p[a])}\,\phi({tex(s[a] - s[b])}) + {tex(p[b])}\,\phi({tex(s[b] - s[a])}) = "
        f"{weighted_sum([p[a], p[b]], hinge([s[a] - s[b], s[b] - s[a]]))}$."
        for a, b in combinations(s, 2)
    }
    return Setting(
        f"{opening} Find the conditional risk $R_p(s)$ under {the_loss(hinge)}.",
        calc.RISK.of(p, s, hinge),
        steps
        | {"Add the pairs": f"$R_p(s) = {plain_sum(multiclass.pair_contributions(p, s, hinge).values())}$."},
    )


def hinge_pair(draw: Draws) -> Setting:
    first, second = (sp.Rational(draw.pick(range(51)), 100) for _ in range(2))
    zero = sp.S.Zero
    p_a, p_b = draw.pick(
        [(first, second)] * 12 + [(first, first), (first, zero), (zero, second)] * 2 + [(zero, zero)]
    )
    where, least = calc.PAIR_MINIMIZERS.of(p_a, p_b, form=Interval()), calc.PAIR_MINIMUM.of(p_a, p_b)
    slopes = (-p_a, p_b - p_a, p_b)
    moves = listed("is level" if slope == 0 else "rises" if slope > 0 else "falls" for slope in slopes)
    corner = 1 if p_a >= p_b else -1
    return Setting(
        f"Two labels have $p_a = {tex(p_a)}$ and $p_b = {tex(p_b)}$. Find (a) every difference $d = s_a - s_b$ "
        "that minimises their hinge contribution $g(d)$, and (b) its least value.",
        Parts({"a": where, "b": least}),
        {
            "The slopes": f"$g$ bends only at $-1$ and $1$. From left to right its slopes are $-p_a = {tex(-p_a)}$, "
            f"$p_b - p_a = {tex(p_b - p_a)}$ and $p_b = {tex(p_b)}$.",
            "The minimisers": f"In turn it {moves}. So it is least on {where.form.show(where.answer)}.",
            "The least value": f"$g({corner}) = {weighted_sum([p_a, p_b], hinge([corner, -corner]))}$.",
        },
    )


def _preferences(draw: Draws) -> dict[tuple[str, str], Any]:
    if draw.one_in(4):  # A cycle, which chance alone would seldom give.
        tenths = draw.pick([range(1, 5), range(6, 10)])
        return {(a, b): sp.Rational(draw.pick(tenths), 10) for a, b in ("AB", "BC", "CA")}
    pairs = [("A", "B"), ("B", "C"), draw.pick([("C", "A"), ("A", "C")])]
    return {
        pair: sp.S.Half if draw.one_in(10) else sp.Rational(draw.pick(range(1, 10)), 10) for pair in pairs
    }


def _complements(q: Mapping[tuple[str, str], Any]) -> str:
    return f"{given('q', {(b, a): 1 - chance for (a, b), chance in q.items()})}."


def advantages(draw: Draws) -> Setting:
    q = _preferences(draw)
    winners = tallies.ADVANTAGE_WINNERS.of(q, form=Letters("ABC"))
    return Setting(
        f"Three specialists report {given('q', q)}. Find (a) the signed advantages of $A$, $B$ and $C$, and "
        "(b) every label that the advantage rule selects.",
        Parts({"a": tallies.ADVANTAGES.of(q, form=Numbers("ABC")), "b": winners}),
        {
            "The complements": _complements(q),
            "The advantages": bullets(
                rf"$\operatorname{{adv}}({a}) = "
                + " + ".join(f"({tex(chance)} - {tex(1 - chance)})" for chance in rivals.values())
                + f" = {tex(pairwise.advantages(q)[a])}$."
                for a, rivals in tallies.contests(q).items()
            ),
            "The largest": f"The rule selects {named(winners.answer)}.",
        },
    )


def votes(draw: Draws) -> Setting:
    q = _preferences(draw)
    counted = tallies.VOTES.of(q, form=Numbers("ABC"))
    winner, cycle = pairwise.condorcet_winner(q), pairwise.find_cycle(q)
    results = (
        f"${a}$ draws with ${b}$"
        if 2 * chance == 1
        else f"${a}$ beats ${b}$"
        if 2 * chance > 1
        else f"${b}$ beats ${a}$"
        for (a, b), chance in q.items()
    )
    ring = r" \to ".join((*cycle, cycle[0])) if cycle else ""
    return Setting(
        f"Three specialists report {given('q', q)}. Find (a) the votes of $A$, $B$ and $C$, and (b) the Condorcet "
        "winner, or say “none”. (c) Is there a cycle?",
        Parts(
            {
                "a": counted,
                "b": tallies.CONDORCET_WINNER.of(q, form=Letters("ABC", or_none=True)),
                "c": tallies.HAS_CYCLE.of(q, form=YesOrNo()),
            }
        ),
        {
            "The votes": f"{listed(results)}. A win is one vote and a draw is half of one, which gives "
            f"{counted.form.show(counted.answer)}.",
            "The Condorcet winner": f"${winner}$ beats both rivals."
            if winner
            else "No label beats both rivals.",
            "A cycle": f"Yes: ${ring}$."
            if cycle
            else "No: it would take one win and one defeat for each label.",
        },
    )


KINDS = {
    4: (all_pairs_loss, decode),
    5: (pair_contribution, multiclass_risk, hinge_pair),
    6: (advantages, votes),
}
