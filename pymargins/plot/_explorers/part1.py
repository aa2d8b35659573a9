"""The explorers of chapters 1 to 3."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from pymargins import binary
from pymargins.losses import MarginLoss, hinge, logistic, squared, zero_one
from pymargins.plot import _style as style
from pymargins.plot._explorers.scene import (
    Choice,
    Mark,
    Panel,
    Scene,
    Slider,
    Words,
    X,
    bar,
    either,
    flag,
    snap,
)
from pymargins.plot._style import INK, MINUS, MUTED, PLUS, REGRET

_ETA, _S, _LOSS, _T = sp.symbols("eta s loss t", real=True)
_M = sp.Symbol("m", positive=True)


class _Message:
    """One value of x: the controls for η, the score and the loss, opened on the spam message."""

    def __init__(self, losses: Sequence[MarginLoss]) -> None:
        self._losses = losses
        self.choice = Choice(_LOSS, "Loss", [style.title(phi) for phi in losses])
        self.controls = (
            Slider(_ETA, "Probability η", 0, 1, 0.05, 0.8),
            Slider(_S, "Score s", -3, 3, 0.1, -0.5),
            self.choice,
        )
        self.colour = Words(_LOSS, [style.loss_colour(phi) for phi in losses])

    def each(self, formula: Callable[[MarginLoss], Any]) -> Any:
        return self.choice.select([formula(phi) for phi in self._losses])

    def risk(self, s: Any) -> Any:
        return self.each(lambda phi: binary.conditional_risk(_ETA, s, phi))

    @property
    def top(self) -> Any:
        return self.each(lambda phi: round(1.12 * max(phi([-3, 3])), 2))


def risk() -> Scene:
    message = _Message([hinge, logistic, squared, zero_one])
    mistake, floor = binary.zero_one_risk(_ETA, X), binary.bayes_risk(_ETA)
    here, chance = message.risk(_S), binary.zero_one_risk(_ETA, _S)
    surrogate = [
        Mark("curve", [message.each(lambda phi: phi(X))], PLUS, ["φ(s)"], dashed=True, width=1.5),
        Mark("curve", [message.each(lambda phi: phi(-X))], MINUS, ["φ(−s)"], dashed=True, width=1.5),
        Mark("curve", [message.risk(X)], message.colour, ["their mix"], width=3),
        Mark("dot", (_S, here), message.colour, [here], offset=(0, 16)),
    ]
    mistakes = [
        Mark("curve", [mistake], INK, ["0-1 risk"]),
        Mark("area", (floor, mistake), REGRET, ["regret"]),
        Mark("dot", (_S, chance), INK, [chance], offset=(0, 14)),
    ]
    return Scene(
        "One score, two verdicts",
        message.controls,
        [
            Panel("What training sees", (-3, 3), (0, message.top), surrogate, "score"),
            Panel("What the user sees", (-3, 3), (0, 1.3), mistakes, "score"),
        ],
        {
            "Conditional risk": here,
            "Decision": either(binary.decide(_S) > 0, "+1", "−1"),
            "Bayes decision": Words(sp.sign(2 * _ETA - 1) + 1, ["−1", "either", "+1"]),
            "Regret": binary.regret(_ETA, _S),
        },
    )


def reflection() -> Scene:
    lopsided = MarginLoss.from_sympy(sp.Max(1 - X, 3 * (X - 1)), name="lopsided")
    flat = MarginLoss.from_sympy(sp.Piecewise((1, X < 1), (0, True)), name="all or nothing")
    message = _Message([hinge, logistic, squared, flat, lopsided])
    here, there = message.risk(_S), message.risk(-_S)
    gap, regret = message.each(lambda phi: binary.reflection_gap(_ETA, _S, phi)), binary.regret(_ETA, _S)
    wrong = flag(binary.regret(_ETA, X) > 0)
    curve = [
        Mark("area", (0, wrong * message.top / 25), REGRET, ["wrong scores"]),
        Mark("curve", [message.risk(X)], message.colour, ["risk"], width=2.5),
        Mark("line", (_S, here, -_S, here), MUTED, dashed=True, width=1),
        Mark("line", (-_S, here, -_S, there), INK, width=3),
        Mark("ring", (-_S, there), message.colour, ["−s"], offset=(0, -14), when=sp.Ne(_S, 0)),
        Mark("dot", (_S, here), message.colour, ["s"], offset=(0, 15)),
    ]
    reach = sp.Max(1, sp.ceiling(snap(abs(gap)))) * 1.25
    return Scene(
        "A score and its reflection",
        message.controls,
        [
            Panel("The gap is the upright step", (-3, 3), (0, message.top), curve, "score"),
            Panel(
                "Gap and regret",
                (-0.6, 1.6),
                (-reach * flag(gap < -1e-9), reach),
                [*bar(0, gap, message.colour), *bar(1, regret, REGRET)],
                ["gap", "regret"],
            ),
        ],
        {"Risk of s": here, "Risk of −s": there, "Gap": gap, "Regret": regret},
    )


def threshold() -> Scene:
    plus, minus = (sp.exp(-((X - y * _M) ** 2) / 2) / sp.sqrt(8 * sp.pi) for y in (1, -1))
    eta, lower = 1 / (1 + sp.exp(-2 * _M * X)), sp.Min(plus, minus)
    regret = binary.regret(_ETA, X - _T).xreplace({_ETA: eta})

    def error_rate(t: Any) -> Any:
        return (sp.erfc((_M - t) / sp.sqrt(2)) + sp.erfc((_M + t) / sp.sqrt(2))) / 4

    densities = [
        Mark("curve", [minus], MINUS, ["Y = −1"], dashed=True),
        Mark("curve", [plus], PLUS, ["Y = +1"]),
        Mark("area", (0, lower), MUTED, ["Bayes error"]),
        Mark("area", (lower, lower + (plus + minus) * regret), REGRET, ["regret"]),
        Mark("line", (_T, 0, _T, 0.22), width=1.5),
    ]
    pointwise = [
        Mark("curve", [eta], INK, ["η(x)"]),
        Mark("area", (0, regret), REGRET, ["regret at x"]),
        Mark("line", (_T, 0, _T, 1), width=1.5),
    ]
    return Scene(
        "Where regret arises",
        [Slider(_T, "Threshold", -3, 3, 0.1, 1), Slider(_M, "Class centres, ±", 0.2, 2.5, 0.1, 1)],
        [
            Panel("Weighted by how common x is", (-4.5, 4.5), (0, 0.34), densities, "feature x"),
            Panel("At each x", (-4.5, 4.5), (0, 1.3), pointwise, "feature x"),
        ],
        {
            "Error rate": error_rate(_T),
            "Bayes error": error_rate(0),
            "Population regret": error_rate(_T) - error_rate(0),
        },
    )


SCENES = (risk, reflection, threshold)
