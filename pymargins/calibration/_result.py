"""What `analyze` returns, and its report card."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pymargins._core import arguments
from pymargins._core.arguments import Argument
from pymargins._core.blocks import evaluate
from pymargins._core.numbers import Array
from pymargins.calibration._numeric import Profile
from pymargins.losses import MarginLoss

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_VERDICTS = {True: "calibrated", False: "not calibrated", None: "undecided"}
_SYMBOLS = {"minimizer": r"s^*(\eta)", "optimal_risk": r"H(\eta)", "psi": r"\psi(\theta)"}


def _theta(arg: Argument, block: Array) -> None:
    arguments.finite(arg, block)
    arg.refuse(block, (block < 0) | (block > 1), "it lies in [0, 1]. Pass a regret, or abs(2*eta - 1)")


def _on_floats(formula: Callable[[Array], Array], name: str, value: Any, check: arguments.Check) -> Any:
    return evaluate(formula, arguments.argument(name, arguments.as_floats(name, value, check), check))


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """What `analyze` found. A notebook shows it as a report card.

    Each method takes a number or an array of any kind of real number, and returns float64.
    """

    #: The loss.
    phi: MarginLoss
    #: Whether the loss is calibrated, or None if the analysis cannot tell.
    calibrated: bool | None
    #: Why, in a sentence. For a failure it names an η that shows it.
    reason: str
    #: ``"symbolic"`` if the verdict is proved, and ``"numeric"`` if it is evidence.
    method: Literal["symbolic", "numeric"]
    #: Whether the loss is convex. It is proved where SymPy can, and otherwise judged from its values.
    convex: bool
    #: Whichever of ``"minimizer"``, ``"optimal_risk"`` and ``"psi"`` have a closed form, as SymPy expressions
    #: in the real symbols ``eta``, for ½ < η < 1, and ``theta``. Each agrees with the numbers at over 500 points.
    formulas: dict[str, Any]
    _profile: Profile = field(kw_only=True)

    def minimizer(self, eta: Any) -> Any:
        r"""A score :math:`s^*` of least conditional risk, to about seven digits of the loss's own scale.

        It is ``±inf`` if the least risk is only approached at infinity, and a score next to the jump if it is
        only approached at a jump. It is 0 whenever 0 is as good as any score, to within rounding.
        """
        return _on_floats(self._profile.minimizer, "eta", eta, arguments.probability)

    def optimal_risk(self, eta: Any) -> Any:
        r""":math:`H(\eta) = \inf_s C_\eta(s)`."""
        return _on_floats(self._profile.optimal_risk, "eta", eta, arguments.probability)

    def wrong_risk(self, eta: Any) -> Any:
        r""":math:`H^-(\eta)`, the infimum of :math:`C_\eta(s)` over :math:`s(2\eta - 1) \le 0`."""
        return _on_floats(self._profile.wrong_risk, "eta", eta, arguments.probability)

    def gap(self, theta: Any) -> Any:
        r""":math:`H^- - H` at :math:`\eta = (1 + \theta)/2`, for :math:`0 \le \theta \le 1`."""
        return _on_floats(self._profile.gap, "theta", theta, _theta)

    def psi(self, theta: Any) -> Any:
        r""":math:`\psi(\theta)`, the convex envelope of `gap`. A convex loss's gap is its own envelope."""
        return _on_floats(self._profile.gap if self.convex else self._profile.psi, "theta", theta, _theta)

    def regret_bound(self, excess: Any) -> Any:
        r"""The largest regret :math:`\theta` with :math:`\psi(\theta) \le` `excess`, rounded upward.

        An excess of 0 gives 0 if the loss is proved to be calibrated. On numerical evidence it gives the regret
        that rounding could hide, about 10⁻⁷ for a smooth loss. A loss that is not calibrated allows regret even
        then. A loss that is too rough to tabulate gets the trivial bound 1.
        """

        def bound(excess: Array) -> Array:
            regret = self._profile.regret_bound(excess) if self._profile.loss.resolved else 1.0
            return np.where((excess == 0) & bool(self.calibrated and self.method == "symbolic"), 0.0, regret)

        return _on_floats(bound, "excess", excess, arguments.nonnegative)

    def figure(self) -> "Figure":
        r"""The report card's figure: :math:`H` and :math:`H^-`, and beside them :math:`\psi`."""
        from pymargins.plot._calibration import report_card

        return report_card(self)

    def __repr__(self) -> str:
        return f"<{self.phi.name}: {_VERDICTS[self.calibrated]} ({self.method}). {self.reason}>"

    def _repr_markdown_(self) -> str:
        basis = "Proved symbolically." if self.method == "symbolic" else "Numerical evidence, not a proof."
        name = "This loss" if self.phi.name == "lambda" else f"The loss `{self.phi.name}`"
        text = f"**{name} is {_VERDICTS[self.calibrated]}.** {basis}\n\n{self.reason}"
        if not self.formulas:
            return text
        import sympy as sp

        lines = (
            f"- ${_SYMBOLS[key]} = {sp.latex(formula, ln_notation=True, order='old')}$"
            for key, formula in self.formulas.items()
        )
        heading = r"Closed forms for $1/2 < \eta < 1$ and $\theta = 2\eta - 1$, checked numerically:"
        return "\n".join([text, "", heading, "", *lines])

    def _ipython_display_(self) -> None:
        # Two outputs, since a notebook shows only one format of each.
        import matplotlib.pyplot as plt

        display = import_module("IPython.display").display  # Only IPython calls this, so it is no dependency.
        display({"text/markdown": self._repr_markdown_(), "text/plain": repr(self)}, raw=True)
        figure = self.figure()
        display(figure)
        plt.close(figure)
