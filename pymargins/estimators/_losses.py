"""Which losses can be trained on, which are hinges, and which give probabilities. Only their values count."""

from contextlib import suppress
from dataclasses import dataclass
from reprlib import repr as brief

import numpy as np

from pymargins import losses
from pymargins._solvers.shape import Shape, convex_shape, shape_of
from pymargins.losses import MarginLoss
from pymargins.typing import Phi

_CATALOGUE = {name: phi for name, phi in vars(losses).items() if isinstance(phi, MarginLoss)}
_ADVICE = "Pass the hinge or a differentiable convex loss, such as logistic or smooth_hinge(0.5)."
_SIZES = 2 ** (np.arange(-64, 73) / 8)
#: Where a loss is compared with a known one. The exponential is still finite at the ends.
_MARGINS = np.concatenate([[0], _SIZES, -_SIZES])


@dataclass(frozen=True)
class Corner:
    """A loss that is 0 from the margin 1 on. Below, it is (1 - u)² / (2 · softness) until its slope is -cap."""

    cap: float
    softness: float


def _resolved(loss: object) -> Phi:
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
    corner = corner_of(shape)
    rounded = corner is not None and corner.softness > 0  # Perhaps too tightly to be told from a kink.
    if not (shape.is_hinge or rounded or shape.differentiable):
        fault = f"has a kink at {round(shape.kinks[0], 5) + 0:.4g}" if shape.kinks else "leaps to infinity"
        raise ValueError(f"{subject} is not differentiable and is not the hinge: it {fault}. {_ADVICE}")
    return shape


def corner_of(shape: Shape) -> Corner | None:
    """The form of the hinge, and of multiples of smooth_hinge, squared_hinge and modified_huber."""
    if shape.is_hinge:
        return Corner(1.0, 0.0)
    if _is_multiple(shape, losses.squared_hinge):
        # Any cap keeps the lower bound valid, and no optimum comes near this one.
        return Corner(1e12 * shape.at_zero, 0.5 / shape.at_zero)
    near, far = shape.values(np.array([-255.0, -511.0])).tolist()
    cap = (far - near) / 256
    if 0 < cap < np.inf and (width := 2 * (256 - near / cap)) > 1e-11:
        return Corner(cap, width / cap) if _is_multiple(shape, losses.smooth_hinge(width)) else None
    return None


def log_odds_factor(loss: str | Phi) -> float | None:
    """The t for which the risk's minimiser has p = softmax(t·s): for multiples of two losses, and no others."""
    with suppress(TypeError, ValueError):  # Fitting explains what is wrong with such a loss.
        shape = shape_of(_resolved(loss))
        for phi, factor in ((losses.logistic, 1.0), (losses.exponential, 2.0)):
            if _is_multiple(shape, phi):
                return factor
    return None


def _is_multiple(shape: Shape, phi: MarginLoss) -> bool:
    return 0 < shape.at_zero < np.inf and np.allclose(
        shape.values(_MARGINS) / shape.at_zero, phi(_MARGINS) / phi(0), rtol=1e-11, atol=1e-12
    )
