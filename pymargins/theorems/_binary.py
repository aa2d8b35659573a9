"""The theorems of Part I."""

from collections.abc import Iterator

import sympy as sp

from pymargins import binary
from pymargins.theorems._checker import (
    PHI,
    Step,
    TheoremResult,
    conclude,
    equal,
    nonnegative,
    positive,
    simplex,
)

_ETA, _S = sp.symbols("eta s", real=True)
_T, _LEAD, _REST = sp.symbols("t a b", positive=True)

# As its two symbols range over the positive numbers, _ABOVE takes every value strictly between ½ and 1.
_ABOVE = (_REST + _LEAD) / (2 * _REST + _LEAD)
_BELOW_HALF = {r"\eta = 0": sp.Integer(0), r"0 < \eta < 1/2": 1 - _ABOVE}
_ABOVE_HALF = {r"1/2 < \eta < 1": _ABOVE, r"\eta = 1": sp.Integer(1)}


def excess_risk() -> TheoremResult:
    r"""A wrong decision costs :math:`|2\eta - 1|` more than the Bayes decision, and a right one nothing."""

    def steps() -> Iterator[Step]:
        scores = (-_T, sp.Integer(0), _T)
        for cases, wrong, claim in (
            (
                _BELOW_HALF,
                (0, 1, 1),
                r"the regret is $0$ for $s < 0$, and $1 - 2\eta$ for $s = 0$ and $s > 0$",
            ),
            ({r"\eta = 1/2": sp.S.Half}, (0, 0, 0), "the regret is $0$ for $s < 0$, $s = 0$ and $s > 0$"),
            (
                _ABOVE_HALF,
                (1, 0, 0),
                r"the regret is $2\eta - 1$ for $s < 0$, and $0$ for $s = 0$ and $s > 0$",
            ),
        ):
            for case, eta in cases.items():
                holds = all(
                    equal(excess, abs(2 * eta - 1) * is_wrong)
                    for s, is_wrong in zip(scores, wrong, strict=True)
                    for excess in (
                        binary.regret(eta, s),
                        binary.zero_one_risk(eta, s) - binary.bayes_risk(eta),
                        abs(2 * eta - 1) * abs(binary.decide(s) - binary.bayes_decision(eta)) / 2,
                    )
                )
                yield Step(f"If ${case}$, {claim}.", holds)

    return conclude(
        "Excess 0-1 risk",
        r"$\Delta_{01}(\eta, s) = |2\eta - 1|$ if $\eta > 1/2$ and $s < 0$, or if $\eta < 1/2$ and $s \ge 0$. "
        "Otherwise it is $0$.",
        "every η in [0, 1] and every real s, in 15 cases",
        steps(),
    )


def reflection_identity() -> TheoremResult:
    r""":math:`C_\eta(s) - C_\eta(-s) = (2\eta - 1)(\phi(s) - \phi(-s))` for an arbitrary :math:`\phi`."""

    def steps() -> Iterator[Step]:
        here, reflected = (binary.conditional_risk(_ETA, s, PHI) for s in (_S, -_S))
        average = _ETA * binary.loss(1, _S, PHI) + (1 - _ETA) * binary.loss(-1, _S, PHI)
        product = (2 * _ETA - 1) * (PHI(_S) - PHI(-_S))
        yield Step(
            rf"$C_\eta(s) = {sp.latex(here)}$ is the mean loss over both labels.", equal(here, average)
        )
        yield Step(
            r"$C_\eta(s) - C_\eta(-s) = (2\eta - 1)(\phi(s) - \phi(-s))$.", equal(here - reflected, product)
        )
        yield Step(
            "`reflection_gap` returns this product.", equal(binary.reflection_gap(_ETA, _S, PHI), product)
        )

    return conclude(
        "Reflection identity",
        r"$C_\eta(s) - C_\eta(-s) = (2\eta - 1)(\phi(s) - \phi(-s))$.",
        "any φ, η and s with φ(s) and φ(-s) finite",
        steps(),
    )


def wrong_sign() -> TheoremResult:
    r"""If :math:`\phi(u) \le \phi(-u)` for :math:`u > 0`, reflecting a wrong score never raises the risk."""

    def steps() -> Iterator[Step]:
        low = sp.Symbol("low", nonnegative=True)
        any_drop, real_drop = sp.Symbol("drop", nonnegative=True), sp.Symbol("drop", positive=True)
        for cases, s, side in (
            (_ABOVE_HALF, -_T, r"\eta > 1/2$ and $s < 0"),
            (_BELOW_HALF, _T, r"\eta < 1/2$ and $s > 0"),
        ):
            gaps = [
                binary.conditional_risk(eta, s, PHI) - binary.conditional_risk(eta, -s, PHI)
                for eta in cases.values()
            ]
            for drop, test, relation, sign in (
                (any_drop, nonnegative, r"\le", r"\ge"),
                (real_drop, positive, "<", ">"),
            ):
                yield Step(
                    rf"If ${side}$, and $\phi(|s|) {relation} \phi(-|s|)$, then $C_\eta(s) {sign} C_\eta(-s)$.",
                    all(test(gap.subs({PHI(_T): low, PHI(-_T): low + drop})) for gap in gaps),
                )
        yield Step("At $s = 0$ the gap is $0$.", equal(binary.reflection_gap(_ETA, 0, PHI), 0))

    return conclude(
        "Reflecting a wrong score",
        r"If $\phi(u) \le \phi(-u)$ for all $u > 0$ and $s$ is wrong, then $C_\eta(-s) \le C_\eta(s)$.",
        "any finite φ with φ(u) ≤ φ(-u) for u > 0, every η and every wrong s",
        steps(),
    )


def population_risk() -> TheoremResult:
    """The expected loss over the joint law of (X, Y) is the mean conditional risk, and likewise for regret."""

    def steps() -> Iterator[Step]:
        for n in range(1, 5):
            masses = simplex(n, "m")
            eta, f = sp.symbols(f"eta:{n}", real=True), sp.symbols(f"f:{n}", real=True)
            points = list(zip(masses, eta, f, strict=True))
            joint = [(m * chance, y, s) for m, e, s in points for y, chance in ((1, e), (-1, 1 - e))]
            risk = sum(mass * binary.loss(y, s, PHI) for mass, y, s in joint)
            means = (
                sum(m * binary.conditional_risk(e, s, PHI) for m, e, s in points),
                binary.population_risk(eta, f, PHI, masses),
            )
            yield Step(
                rf"On {n} point{'s' * (n > 1)}, summing $\phi(y f(x))$ over all {2 * n} outcomes $(x, y)$ "
                r"gives $E[C_{\eta(X)}(f(X))]$.",
                all(equal(risk, mean) for mean in means),
            )
        # One point for each way in which the decision and the Bayes decision can meet.
        masses = simplex(4, "m")
        eta, f = (_ABOVE, _ABOVE, 1 - _ABOVE, 1 - _ABOVE), (_T, -_T, _T, -_T)
        errors = sum(m * (1 - e if s is _T else e) for m, e, s in zip(masses, eta, f, strict=True))
        yield Step(
            r"On 4 points, one for each sign of $2\eta - 1$ and of $f$, the error rate minus the Bayes error "
            r"rate is $E[\Delta_{01}(\eta(X), f(X))]$.",
            equal(errors - (1 - _ABOVE), binary.population_regret(eta, f, masses)),
        )

    return conclude(
        "Population risk",
        r"$E[\phi(Y f(X))] = E[C_{\eta(X)}(f(X))]$.",
        "any finite φ, on an X of 1 to 4 points with symbolic masses, η and f",
        steps(),
    )
