r"""Whether minimising a loss gives the right decisions, and how fast.

:math:`H(\eta)` is the least conditional risk, and :math:`H^-(\eta)` the least among the scores with
:math:`s(2\eta - 1) \le 0`. A loss is calibrated if :math:`H^- > H` at every :math:`\eta \ne 1/2`. The convex
envelope :math:`\psi` of :math:`\theta \mapsto (H^- - H)((1 + \theta)/2)` gives the tight bound
:math:`\psi(\text{regret}) \le \text{surrogate excess}`.

>>> from pymargins import calibration
>>> report = calibration.analyze(lambda u: max(0, 1 - u) ** 2)
>>> report.calibrated, report.method, round(report.regret_bound(0.01), 4)
(True, 'numeric', 0.1)
"""

from contextlib import suppress as _suppress

from pymargins.calibration import _evidence
from pymargins.calibration._numeric import Profile as _Profile
from pymargins.calibration._result import Analysis
from pymargins.losses._loss import Phi as _Phi
from pymargins.losses._loss import as_defined_loss as _as_defined_loss

__all__ = ["Analysis", "analyze"]


def analyze(phi: _Phi) -> Analysis:
    """Decide whether a finite, piecewise smooth loss is calibrated, and compute its regret bound.

    A loss with a SymPy formula, from the catalogue or `MarginLoss.from_sympy`, gets a proof where one is found,
    and with it any closed forms. Any other gets numerical evidence. A loss that is infinite somewhere is refused.

    Notes
    -----
    **Proofs** cover short formulas of up to 12 pieces made of powers, exponentials, logarithms, hyperbolic
    functions, ``atan`` and ``erf``, when the signs that matter come down to roots of polynomials. The search is
    limited by the size of the expressions, not by a clock, so its result is the same on every machine.
    A closed form is reported only if one formula holds for all of ½ < η < 1.

    **Numbers** come from a table of the loss, whichever the verdict's method, and ψ is good to 10⁻⁶·φ(0).
    The table's resolution:

    - For margins of size 10⁻⁶ to 10⁶, kinks and jumps are located to rounding, but a spike or a dip narrower
      than 0.2% of its distance from 0 can be missed. Nearer to 0, down to 10⁻²¹, that width is 7%.
    - Beyond 10⁶ a tail is followed, to 10⁶⁰, for as long as it keeps rising or keeps falling.
    - Margins at which the formula overflows are left out. So is an infinite tail if the loss has already grown
      to 100·φ(0) halfway there, since that is how ``-log(expit(u))`` runs out of floats.
    - Numerical evidence can miss a failure that is confined to η within 10⁻⁵ of ½, or within 10⁻³ if the loss
      varies by only a small part of φ(0).

    Examples
    --------
    >>> from pymargins.losses import exponential
    >>> analyze(exponential).formulas["psi"]
    1 - sqrt(1 - theta**2)
    >>> kinked = analyze(lambda u: max(0, 1 - u, 1 - 2 * u))
    >>> kinked.calibrated, round(kinked.regret_bound(0), 4)
    (False, 0.3333)
    """
    phi = _as_defined_loss(phi)
    profile = _Profile(phi)
    convex = _evidence.looks_convex(profile.loss)
    if phi.expr is not None:
        from pymargins.calibration import _algebra, _formulas, _pieces, _symbolic

        with _suppress(*_algebra.GIVING_UP):
            pieces = _pieces.Pieces(phi.expr)
            proved_convex = _symbolic.is_convex(pieces)
            convex = convex if proved_convex is None else proved_convex
            if verdict := _symbolic.prove(pieces, proved_convex, _evidence.witness(profile)):
                formulas = _formulas.closed_forms(pieces, profile)
                return Analysis(phi, *verdict, "symbolic", convex, formulas, _profile=profile)
    return Analysis(phi, *_evidence.weigh(profile, convex), "numeric", convex, {}, _profile=profile)
