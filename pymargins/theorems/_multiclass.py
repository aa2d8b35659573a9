"""The theorems of Part II."""

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import Any

import sympy as sp

from pymargins import binary, multiclass, pairwise
from pymargins.losses import hinge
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


def _scores(k: int) -> list[Any]:
    return list(sp.symbols(f"s:{k}", real=True))


def _weights(k: int) -> list[list[Any]]:
    return [[sp.Symbol(f"w{y}{j}", nonnegative=True) for j in range(k)] for y in range(k)]


def _orderings(k: int) -> list[tuple[int, ...]]:
    """Every way to rank k labels with ties, as levels 0, 1, 2... with none skipped."""
    return [levels for levels in product(range(k), repeat=k) if len(set(levels)) == max(levels) + 1]


def decoder() -> TheoremResult:
    """A label has the top score exactly when none of its margins is negative."""

    def agrees(levels: tuple[int, ...]) -> bool:
        base, gaps = sp.Symbol("c", real=True), sp.symbols(f"g:{len(levels)}", positive=True)
        s = [base + sum(gaps[:level]) for level in levels]
        margins = [multiclass.margins(a, s) for a in range(len(s))]
        unbeaten = tuple(a for a, row in enumerate(margins) if all(m.is_nonnegative for m in row))
        ahead = tuple(a for a, row in enumerate(margins) if all(m.is_positive for m in row))
        ranks = [sp.Integer(level) for level in levels]
        top = multiclass.winners(ranks)
        return (
            top == unbeaten and ahead == (top if len(top) == 1 else ()) and multiclass.decode(ranks) == top[0]
        )

    def steps() -> Iterator[Step]:
        for k in range(2, 5):
            orderings = _orderings(k)
            yield Step(
                f"$K = {k}$: in all {len(orderings)} orderings, the winners are the labels with no negative "
                "margin, and a winner is alone exactly when all its margins are positive.",
                all(map(agrees, orderings)),
            )

    return conclude(
        "Decoder",
        r"Label $a$ has the largest score if and only if $s_a - s_j \ge 0$ for all $j \ne a$. "
        "It has it alone if and only if all these margins are positive.",
        "K = 2..4, every ordering with ties; margins on symbolic gaps, the decoder on the ranks",
        steps(),
    )


def shift_invariance() -> TheoremResult:
    """Adding one number to every score changes no margin, loss or risk."""

    def steps() -> Iterator[Step]:
        shift = sp.Symbol("c", real=True)
        for k in range(2, 6):
            p, w = simplex(k, "p"), _weights(k)
            before, after = (
                [
                    *(margin for y in range(k) for margin in multiclass.margins(y, s)),
                    *(multiclass.loss(y, s, PHI, w) for y in range(k)),
                    multiclass.conditional_risk(p, s, PHI, w),
                ]
                for s in (_scores(k), [score + shift for score in _scores(k)])
            )
            yield Step(
                f"$K = {k}$: $s$ and $s + c$ have the same margins, losses and conditional risk.",
                all(map(equal, before, after)),
            )

    return conclude(
        "Shift invariance",
        r"$\ell(y, s + c) = \ell(y, s)$ and $R_p(s + c) = R_p(s)$ for every number $c$.",
        "any φ and any weights, K = 2..5",
        steps(),
    )


def additivity() -> TheoremResult:
    """Score differences add up along a path, so they cannot all be positive round a cycle."""

    def steps() -> Iterator[Step]:
        s = _scores(6)
        d = multiclass.differences(s)
        yield Step(
            "$d_{ab} = s_a - s_b$ and $d_{ab} + d_{bc} = d_{ac}$ for every triple of labels.",
            all(
                equal(d[a, b], s[a] - s[b]) and equal(d[a, b] + d[b, c], d[a, c])
                for a, b, c in permutations(range(6), 3)
            ),
        )
        for n in range(3, 7):
            gaps = sp.symbols(f"g:{n}", positive=True)
            d = multiclass.differences([s[0] - sum(gaps[:i]) for i in range(n)])
            yield Step(
                f"In a ring of {n} labels whose first {n - 1} differences are positive, the last is negative.",
                all(positive(d[i, i + 1]) for i in range(n - 1)) and positive(-d[n - 1, 0]),
            )

    return conclude(
        "Additivity",
        "$(s_a - s_b) + (s_b - s_c) = s_a - s_c$, so strict comparisons of one score vector have no cycle.",
        "any real scores; cycles of 3 to 6 labels",
        steps(),
    )


def two_classes() -> TheoremResult:
    """With K = 2 the all-pairs loss is the binary margin loss of the score difference."""

    def steps() -> Iterator[Step]:
        s, eta = _scores(2), sp.Symbol("eta", real=True)
        d = s[0] - s[1]
        yield Step(
            r"The two losses are $\phi(d)$ and $\phi(-d)$, the binary losses of the score $d = s_1 - s_2$.",
            all(
                equal(multiclass.loss(y, s, PHI), binary.loss(sign, d, PHI)) for y, sign in enumerate((1, -1))
            ),
        )
        yield Step(
            r"If the first label has probability $\eta$, the expected loss is $C_\eta(d)$.",
            equal(multiclass.conditional_risk([eta, 1 - eta], s, PHI), binary.conditional_risk(eta, d, PHI)),
        )
        yield Step(
            "In each of the three orderings, the decoder picks the first label exactly when $d$ predicts $+1$.",
            all((1, -1)[multiclass.decode([a, b])] == binary.decide(a - b) for a, b in _orderings(2)),
        )

    return conclude(
        "Two classes",
        r"For $K = 2$, $R_p(s) = C_{p_1}(s_1 - s_2)$, and the decoder is the sign rule.",
        "any φ, η and scores",
        steps(),
    )


def pair_decomposition() -> TheoremResult:
    """The conditional risk is the sum of one contribution from each unordered pair of labels."""

    def regroups(k: int, weighted: bool) -> bool:
        p, s = simplex(k, "p"), _scores(k)
        weights = _weights(k) if weighted else None
        w = weights or [[1] * k] * k
        stated = {
            (a, b): p[a] * w[a][b] * PHI(s[a] - s[b]) + p[b] * w[b][a] * PHI(s[b] - s[a])
            for a, b in combinations(range(k), 2)
        }
        computed = multiclass.pair_contributions(p, s, PHI, weights)
        risk = multiclass.conditional_risk(p, s, PHI, weights)
        return (
            list(computed) == list(stated)
            and all(equal(computed[pair], stated[pair]) for pair in stated)
            and equal(risk, sum(stated.values()))
            and equal(risk, sum(p[y] * multiclass.loss(y, s, PHI, weights) for y in range(k)))
        )

    def steps() -> Iterator[Step]:
        for k in range(2, 9):
            pairs = k * (k - 1) // 2
            yield Step(
                f"$K = {k}$: the {2 * pairs} ordered terms regroup into {pairs} pair{'s' * (pairs > 1)}, "
                "with and without weights.",
                regroups(k, False) and regroups(k, True),
            )

    return conclude(
        "Pair decomposition",
        r"$R_p(s) = \sum_{a < b} [p_a w_{ab}\,\phi(s_a - s_b) + p_b w_{ba}\,\phi(s_b - s_a)]$.",
        "any φ, plain and weighted, K = 2..8",
        steps(),
    )


def hinge_pair() -> TheoremResult:
    """The minimisers and the minimum of one pair's hinge risk, in every case."""
    small, gap, t, v = sp.symbols("p g t v", positive=True)
    zero, one = sp.Integer(0), sp.Integer(1)
    # Five pieces that cover the real line. The middle one takes every value strictly between -1 and 1.
    pieces = (-1 - t, -one, (t - v) / (t + v), one, 1 + t)

    def minimises(p_a: Any, p_b: Any, low: Any, high: Any) -> bool:
        def behaves(d: Any) -> bool:
            excess = multiclass.pair_risk(p_a, p_b, d, hinge) - 2 * sp.Min(p_a, p_b)
            inside = (low == -sp.oo or nonnegative(d - low)) and (high == sp.oo or nonnegative(high - d))
            return equal(excess, 0) if inside else positive(excess)

        return multiclass.hinge_pair_minimizers(p_a, p_b) == (low, high) and all(map(behaves, pieces))

    def steps() -> Iterator[Step]:
        for case, p_a, p_b, low, high, where in (
            ("p_a > p_b > 0", small + gap, small, one, one, "d = 1"),
            ("p_a > p_b = 0", gap, zero, one, sp.oo, r"d \ge 1"),
            ("p_b > p_a > 0", small, small + gap, -one, -one, "d = -1"),
            ("p_b > p_a = 0", zero, gap, -sp.oo, -one, r"d \le -1"),
            ("p_a = p_b > 0", small, small, -one, one, r"-1 \le d \le 1"),
            ("p_a = p_b = 0", zero, zero, -sp.oo, sp.oo, r"-\infty < d < \infty"),
        ):
            yield Step(
                rf"If ${case}$, the risk is $2\min(p_a, p_b)$ for ${where}$, and larger for any other $d$.",
                minimises(p_a, p_b, low, high),
            )

    return conclude(
        "One hinge pair",
        r"The least value of $p_a \max(0, 1 - d) + p_b \max(0, 1 + d)$ is $2\min(p_a, p_b)$, "
        "taken exactly on the interval that `hinge_pair_minimizers` gives.",
        "every pair of nonnegative probabilities and every real d, in 30 cases",
        steps(),
    )


def advantages_sum_to_zero() -> TheoremResult:
    """A signed advantage is twice a label's total of q less K - 1, and the advantages sum to 0."""

    def steps() -> Iterator[Step]:
        for k in range(2, 7):
            q = {(a, b): sp.Symbol(f"q{a}{b}", real=True) for a, b in combinations(range(k), 2)}
            both = q | {(b, a): 1 - chance for (a, b), chance in q.items()}
            computed = pairwise.advantages(q)
            totals = [sum(both[a, b] for b in range(k) if b != a) for a in range(k)]
            yield Step(
                rf"$K = {k}$: each advantage is $2\sum_{{b \ne a}} q_{{ab}} - {k - 1}$, and their sum is $0$.",
                all(equal(computed[a], 2 * totals[a] - (k - 1)) for a in range(k))
                and equal(sum(computed.values()), 0),
            )

    return conclude(
        "Signed advantages",
        r"$\operatorname{adv}(a) = 2\sum_{b \ne a} q_{ab} - (K - 1)$ and $\sum_a \operatorname{adv}(a) = 0$.",
        "any q, K = 2..6",
        steps(),
    )
