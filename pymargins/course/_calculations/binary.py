"""The calculations of Part I."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from pymargins import binary
from pymargins.course import _mistakes as slip
from pymargins.course._calculations import with_a_loss
from pymargins.course._graders import Calculation


def _below_zero(s: Any) -> Any:
    return s or -1


MARGIN = Calculation(lambda y, s: y * s, (slip.LABEL_IGNORED, lambda y, s: s))

LOSS = with_a_loss(
    binary.loss,
    (slip.LABEL_IGNORED, lambda y, s, phi: phi(s)),
    (slip.REVERSED_MARGIN, lambda y, s, phi: phi(-y * s)),
)

CONDITIONAL_RISK = with_a_loss(
    binary.conditional_risk,
    (slip.SWAPPED_ETA, lambda eta, s, phi: binary.conditional_risk(1 - eta, s, phi)),
    (slip.REVERSED_MARGIN, lambda eta, s, phi: binary.conditional_risk(eta, -s, phi)),
    (slip.LABEL_IGNORED, lambda eta, s, phi: phi(s)),
    (slip.ONE_LABEL, lambda eta, s, phi: eta * phi(s)),
    (slip.ONE_LABEL, lambda eta, s, phi: (1 - eta) * phi(-s)),
    (slip.UNWEIGHTED, lambda eta, s, phi: phi(s) + phi(-s)),
    (slip.UNWEIGHTED, lambda eta, s, phi: (phi(s) + phi(-s)) / 2),
    (slip.MISTAKES_FOR_LOSS, lambda eta, s, phi: binary.zero_one_risk(eta, s)),
)

DECISION = Calculation(binary.decide, (slip.ZERO_AS_MINUS, lambda s: binary.decide(_below_zero(s))))

BAYES_DECISION = Calculation(
    lambda eta, s: binary.bayes_decision(eta),
    (slip.SCORE_FOR_ETA, lambda eta, s: binary.decide(s)),
    (slip.SWAPPED_ETA, lambda eta, s: binary.bayes_decision(1 - eta)),
)

ZERO_ONE_RISK = Calculation(
    binary.zero_one_risk,
    (slip.ZERO_AS_MINUS, lambda eta, s: binary.zero_one_risk(eta, _below_zero(s))),
    (slip.SWAPPED_ETA, lambda eta, s: binary.zero_one_risk(1 - eta, s)),
    (slip.REGRET_FOR_RISK, binary.regret),
)

BAYES_RISK = Calculation(
    lambda eta, s: binary.bayes_risk(eta),
    (slip.SWAPPED_ETA, lambda eta, s: 1 - binary.bayes_risk(eta)),
    (slip.SCORE_FOR_ETA, binary.zero_one_risk),
)

#: The loss plays no part in the regret. It is there for the mistakes to use.
REGRET = Calculation(
    lambda eta, s, phi: binary.regret(eta, s),
    (slip.ZERO_AS_MINUS, lambda eta, s, phi: binary.regret(eta, _below_zero(s))),
    (slip.WRONG_SCORE_EXCUSED, lambda eta, s, phi: 0),
    (slip.SWAPPED_ETA, lambda eta, s, phi: binary.regret(1 - eta, s)),
    (slip.RISK_FOR_REGRET, lambda eta, s, phi: binary.zero_one_risk(eta, s)),
    (slip.RISK_FOR_REGRET, binary.conditional_risk),
    (slip.RISK_FOR_REGRET, lambda eta, s, phi: binary.bayes_risk(eta)),
    (
        slip.GAP_FOR_REGRET,
        lambda eta, s, phi: binary.reflection_gap(eta, s, phi) if s else binary.regret(eta, s),
    ),
    (slip.HALF_THE_REGRET, lambda eta, s, phi: binary.regret(eta, s) / 2),
    (slip.UNPRICED, lambda eta, s, phi: int(binary.regret(eta, s) != 0)),
    (slip.SIGNED_REGRET, lambda eta, s, phi: binary.regret(eta, s) * binary.bayes_decision(eta)),
    (slip.RIGHT_SCORE_CHARGED, lambda eta, s, phi: abs(2 * eta - 1)),
    (slip.SIZE_MATTERS, lambda eta, s, phi: binary.regret(eta, s) * (abs(s) or 1)),
)

GAP = with_a_loss(
    binary.reflection_gap,
    (slip.REVERSED_GAP, lambda eta, s, phi: binary.reflection_gap(eta, -s, phi)),
    (slip.SWAPPED_ETA, lambda eta, s, phi: binary.reflection_gap(1 - eta, s, phi)),
    (slip.REGRET_FOR_GAP, lambda eta, s, phi: binary.regret(eta, s)),
    (slip.ONE_FACTOR, lambda eta, s, phi: phi(s) - phi(-s)),
)


def _averaged(pointwise: Calculation) -> Calculation:
    """The mean of a calculation over a finite X. It takes (eta, f, share) and any further arguments."""

    def mean(formula: Callable[..., Any], weigh: Callable[[Any, int], Any] = lambda share, n: share) -> Any:
        def average(eta: Sequence[Any], f: Sequence[Any], shares: Sequence[Any], *rest: Any) -> Any:
            points = zip(eta, f, shares, strict=True)
            return sum(weigh(share, len(f)) * formula(chance, s, *rest) for chance, s, share in points)

        return average

    return Calculation(
        mean(pointwise.right),
        *((mistake, mean(formula)) for mistake, formula in pointwise.slips),
        (slip.SHARES_IGNORED, mean(pointwise.right, lambda share, n: 1)),
        (slip.SHARES_IGNORED, mean(pointwise.right, lambda share, n: Fraction(1, n))),
    )


POPULATION_RISK = _averaged(CONDITIONAL_RISK)
ERROR_RATE = _averaged(ZERO_ONE_RISK)
BAYES_ERROR = _averaged(BAYES_RISK)
POPULATION_REGRET = _averaged(REGRET)
