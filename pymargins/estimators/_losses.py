"""Which losses can be trained on, and which of them give probabilities."""

from reprlib import repr as brief

import numpy as np

from pymargins import losses
from pymargins.losses._loss import MarginLoss, Phi
from pymargins.losses._shape import Shape, convex_shape, shape_of

_CATALOGUE = {name: phi for name, phi in vars(losses).items() if isinstance(phi, MarginLoss)}
_ADVICE = "Pass the hinge or a differentiable convex loss, such as logistic or smooth_hinge(0.5)."


def _resolved(loss: str | Phi) -> Phi:
    if isinstance(loss, str) and loss in _CATALOGUE:
        return _CATALOGUE[loss]
    if loss is losses.smooth_hinge or (isinstance(loss, str) and loss.startswith("smooth_hinge")):
        raise ValueError(
            f"loss is {getattr(loss, '__name__', loss)!r}, but smooth_hinge is a family of losses. Import it "
            "from pymargins.losses and call it with a width: loss=smooth_hinge(0.5)."
        )
    if not callable(loss):
        raise (ValueError if isinstance(loss, str) else TypeError)(
            f"loss is {brief(loss)}, but it must be a name from pymargins.losses, such as 'hinge' or "
            "'logistic', a MarginLoss or a function of the margin."
        )
    return loss


def trainable_shape(loss: str | Phi) -> Shape:
    """The shape of the hinge, or of a differentiable convex loss that falls at 0. Any other is refused."""
    shape = convex_shape(_resolved(loss))
    subject = f"loss ({shape.phi.name})"
    if not shape.falls_at_zero:
        raise ValueError(
            f"{subject} gives no training signal: no positive margin costs less than the margin 0, so nothing "
            f"rewards a correct label. {_ADVICE}"
        )
    if not shape.is_hinge and not shape.differentiable:
        fault = f"has a kink at {round(shape.kinks[0], 5) + 0:.4g}" if shape.kinks else "leaps to infinity"
        raise ValueError(f"{subject} is not differentiable and is not the hinge: it {fault}. {_ADVICE}")
    return shape


def log_odds_factor(loss: str | Phi) -> float | None:
    """The t for which the risk's minimiser has p = softmax(t·s): for multiples of two losses, and no others."""
    sizes = 2 ** (np.arange(-64, 73) / 8)
    u = np.concatenate([[0], sizes, -sizes])
    try:
        values = shape_of(_resolved(loss)).values(u)
    except (TypeError, ValueError):  # Fitting explains what is wrong with it.
        return None
    for phi, factor in ((losses.logistic, 1.0), (losses.exponential, 2.0)):
        if 0 < values[0] < np.inf and np.allclose(
            values / values[0], phi(u) / phi(0), rtol=1e-10, atol=1e-13
        ):
            return factor
    return None
