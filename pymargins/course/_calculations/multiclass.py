"""The calculations of chapters 4 and 5. Scores and probabilities are dicts, by label."""

from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Any, TypeAlias

import sympy as sp

from pymargins import multiclass
from pymargins.course import _mistakes as slip
from pymargins.course._calculations import with_a_loss
from pymargins.course._graders import Calculation
from pymargins.losses import hinge

Vector: TypeAlias = Mapping[str, Any]


def negated(s: Vector) -> Vector:
    return {label: -score for label, score in s.items()}


def _penalties(y: str, s: Vector, w: Any, phi: Any) -> list[Any]:
    return [w.get((y, j), 1) * phi(margin) for j, margin in multiclass.margins(y, s).items()]


MARGINS = Calculation(
    multiclass.margins,
    (slip.REVERSED_MARGIN, lambda y, s: multiclass.margins(y, negated(s))),
    (
        slip.Mistake("Penalties given for margins", "A margin is a difference of scores, before any loss."),
        lambda y, s: _penalties(y, s, {}, hinge),
    ),
)

PENALTIES = with_a_loss(
    lambda y, s, phi: _penalties(y, s, {}, phi),
    (slip.REVERSED_MARGIN, lambda y, s, phi: _penalties(y, negated(s), {}, phi)),
    (
        slip.Mistake("Margins given for penalties", "Apply the loss to each margin."),
        lambda y, s, phi: multiclass.margins(y, s),
    ),
)

LOSS = with_a_loss(
    lambda y, s, w, phi: multiclass.loss(y, s, phi, w or None),
    (slip.REVERSED_MARGIN, lambda y, s, w, phi: sum(_penalties(y, negated(s), w, phi))),
    (slip.OWN_TERM, lambda y, s, w, phi: sum(_penalties(y, s, w, phi)) + phi(0 * s[y])),
    (slip.MAX_FOR_SUM, lambda *args: max(_penalties(*args))),
    (slip.MEAN_FOR_SUM, lambda y, s, w, phi: sum(_penalties(y, s, w, phi)) / len(s)),
    (slip.MEAN_FOR_SUM, lambda y, s, w, phi: sum(_penalties(y, s, w, phi)) / (len(s) - 1)),
    (slip.WEIGHTS_IGNORED, lambda y, s, w, phi: multiclass.loss(y, s, phi)),
    (slip.WEIGHTS_TRANSPOSED, lambda y, s, w, phi: sum(_penalties(y, s, {k[::-1]: w[k] for k in w}, phi))),
    (
        slip.WEIGHTS_TRANSPOSED,
        lambda y, s, w, phi: sum(_penalties(y, s, w | {k[::-1]: w[k] for k in w}, phi)),
    ),
    (
        slip.WEIGHT_INSIDE,
        lambda y, s, w, phi: sum(phi(w.get((y, j), 1) * (s[y] - s[j])) for j in s if j != y),
    ),
)

WINNERS = Calculation(
    multiclass.winners,
    (slip.TIE_MISSED, multiclass.decode),
    (slip.TIE_MISSED, lambda s: multiclass.winners(s)[-1]),
    (slip.SMALLEST_WINS, lambda s: multiclass.winners(negated(s))),
)

PREDICTION = Calculation(
    multiclass.decode,
    (slip.TIE_RULE, multiclass.winners),
    (slip.TIE_RULE, lambda s: multiclass.winners(s)[-1]),
    (slip.SMALLEST_WINS, lambda s: multiclass.decode(negated(s))),
)

PAIR = with_a_loss(
    multiclass.pair_risk,
    (slip.REVERSED_MARGIN, lambda p_a, p_b, d, phi: multiclass.pair_risk(p_a, p_b, -d, phi)),
    (slip.ONE_DIRECTION, lambda p_a, p_b, d, phi: p_a * phi(d)),
    (slip.ONE_DIRECTION, lambda p_a, p_b, d, phi: p_b * phi(-d)),
    (slip.SAME_MARGIN, lambda p_a, p_b, d, phi: (p_a + p_b) * phi(d)),
    (slip.TWO_LABELS, lambda p_a, p_b, d, phi: multiclass.pair_risk(p_a, 1 - p_a, d, phi)),
    (slip.UNWEIGHTED, lambda p_a, p_b, d, phi: phi(d) + phi(-d)),
)


def _over_pairs(pair: Callable[..., Any]) -> Callable[..., Any]:
    return lambda p, s, phi: sum(pair(p[a], p[b], s[a] - s[b], phi) for a, b in combinations(s, 2))


def _over_labels(loss: Callable[..., Any]) -> Callable[..., Any]:
    return lambda p, s, phi: sum(p[y] * loss(y, s, {}, phi) for y in s)


RISK = Calculation(
    multiclass.conditional_risk,
    (slip.PAIRS_TWICE, lambda p, s, phi: 2 * multiclass.conditional_risk(p, s, phi)),
    *((mistake, _over_pairs(formula)) for mistake, formula in PAIR.slips),
    *(
        (mistake, _over_labels(formula))
        for mistake, formula in LOSS.slips
        if mistake in (slip.OWN_TERM, slip.MAX_FOR_SUM, slip.MEAN_FOR_SUM)
    ),
)


def _corner(p_a: Any, p_b: Any, end: int) -> Any:
    return min(1, max(-1, multiclass.hinge_pair_minimizers(p_a, p_b)[end]))


def _half_line(p_a: Any, p_b: Any) -> Any:
    if p_a == p_b:
        return multiclass.hinge_pair_minimizers(p_a, p_b)
    return (1, sp.oo) if p_a > p_b else (-sp.oo, -1)


PAIR_MINIMIZERS = Calculation(
    multiclass.hinge_pair_minimizers,
    (slip.REVERSED_MARGIN, lambda p_a, p_b: multiclass.hinge_pair_minimizers(p_b, p_a)),
    (slip.FLAT_PART_MISSED, lambda p_a, p_b: _corner(p_a, p_b, 0)),
    (slip.FLAT_PART_MISSED, lambda p_a, p_b: _corner(p_a, p_b, 1)),
    (slip.FLAT_PART_MISSED, lambda p_a, p_b: (_corner(p_a, p_b, 0) + _corner(p_a, p_b, 1)) / 2),
    (slip.FLAT_PART_INVENTED, _half_line),
    (
        slip.Mistake(
            "The minimum given for its place", "This asks for the differences d at which it is reached."
        ),
        lambda p_a, p_b: 2 * min(p_a, p_b),
    ),
)

PAIR_MINIMUM = Calculation(
    lambda p_a, p_b: multiclass.pair_risk(p_a, p_b, _corner(p_a, p_b, 0), hinge),
    (slip.FACTOR_TWO, min),
    (slip.REVERSED_MARGIN, lambda p_a, p_b: multiclass.pair_risk(p_b, p_a, _corner(p_a, p_b, 0), hinge)),
    (slip.ONE_DIRECTION, lambda p_a, p_b: max(p_a, p_b) * hinge(1)),
)
